"""An allocator for a context that knows what is live, spoils what is freed, and can run out."""

import ctypes
from ctypes import CFUNCTYPE, c_size_t, c_void_p

from kiln._library import lib

Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_size_t)
Release = CFUNCTYPE(None, c_void_p, c_void_p)
FENCE = b"\xf5" * 64
IN_USE = []  # A result can outlive its test, and calls its allocator when it goes.


class Allocator(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("allocate", Allocate), ("release", Release), ("user", c_void_p)]


class WatchedHeap:
    def __init__(self, context):
        self.live, self.freed, self.faults = {}, [], []
        self.count, self.fail_at = 0, None
        self.table = Allocator(ctypes.sizeof(Allocator), Allocate(self.allocate), Release(self.release))
        install = CFUNCTYPE(c_void_p, c_void_p, c_void_p)(("kiln_context_set_allocator", lib))
        assert not install(context._address, ctypes.addressof(self.table))
        IN_USE.append(self)

    def allocate(self, _, size, alignment):
        self.count += 1
        if self.count == self.fail_at:
            return None
        block = ctypes.create_string_buffer(b"\xa5" * (size + alignment) + FENCE)
        address = ctypes.addressof(block) + -ctypes.addressof(block) % alignment
        self.live[address] = block
        return address

    def release(self, _, address):
        block = self.live.pop(address, None)
        if block is None or not block.raw[:-1].endswith(FENCE):
            self.faults.append("a block was freed twice, or written past its end")
            return
        ctypes.memset(block, 0xDD, len(block))
        self.freed.append(block)

    def check_all_freed(self):
        assert not self.faults and not self.live
        assert all(block.raw.count(0xDD) == len(block) for block in self.freed), "written once freed"
        self.freed.clear()
