"""Measures the work that this thread does: its instructions, or its CPU time on a machine that has no
counter for them, as many virtual ones have not."""

import ctypes
import os
import platform
import struct
import time

PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}


def open_counter() -> int:
    """A file that counts this thread's instructions in user space, or -1."""
    hardware, size, instructions, user_only = 0, 64, 1, 0b1100000
    attributes = struct.pack("IIQ24xQ16x", hardware, size, instructions, user_only)
    return int(ctypes.CDLL(None).syscall(PERF_EVENT_OPEN[platform.machine()], attributes, 0, -1, -1, 0))


class Meter:
    def __init__(self) -> None:
        self.counter = open_counter()
        self.unit = "millions of instructions" if self.counter >= 0 else "milliseconds of CPU time"

    def read(self) -> float:
        if self.counter < 0:
            return time.thread_time() * 1e3
        return int.from_bytes(os.read(self.counter, 8), "little") / 1e6
