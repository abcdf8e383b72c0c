#!/usr/bin/env python3
"""Loads a module with 1 GB of resources from text and from bytecode, each in a process of its own.

Fails unless the load from bytecode is ten times as fast, and adds less than 100 MB of private memory. That is
anonymous and shared memory at the peak, which leaves out the file's pages. Both files are in the page cache.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

PARTS = 16


def write_text(path: Path, megabytes: int) -> None:
    count = (megabytes << 20) // PARTS // 4
    with open(path, "w") as out:
        out.write("func.func @main(%i: index) -> i32 {\n  %s0 = arith.constant 0 : i32\n")
        for k in range(PARTS):
            out.write(f"  %w{k} = arith.constant dense_resource<w{k}> : tensor<{count}xi32>\n"
                      f"  %x{k} = tensor.extract %w{k}[%i] : tensor<{count}xi32>\n"
                      f"  %s{k + 1} = arith.addi %s{k}, %x{k} : i32\n")
        out.write(f"  return %s{PARTS} : i32\n}}\n{{-# dialect_resources: {{builtin: {{")
        for k in range(PARTS):
            out.write(f'{"," * (k > 0)}w{k}: "0x04000000{(np.arange(count, dtype="i4") + k).tobytes().hex()}"')
        out.write("}} #-}\n")


def private_megabytes() -> float:
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return sum(int(fields[name].split()[0]) for name in ("RssAnon", "RssShmem")) / 1024


def load(path: str) -> None:
    import kiln

    with kiln.Engine() as engine:
        samples, is_done = [private_megabytes()], threading.Event()

        def sample() -> None:
            while not is_done.wait(0.005):
                samples.append(private_megabytes())

        threading.Thread(target=sample, daemon=True).start()
        start = time.perf_counter()
        module = engine.load_file(path)
        seconds = time.perf_counter() - start
        is_done.set()
        assert module["main"](1000) == sum(1000 + k for k in range(PARTS))
        print(seconds, max(*samples, private_megabytes()) - samples[0])


def measure(path: Path) -> tuple[float, float]:
    runs = [subprocess.check_output([sys.executable, __file__, "--load", path]).split() for _ in range(2)]
    seconds, megabytes = min(float(run[0]) for run in runs), max(float(run[1]) for run in runs)
    print(f"{path.name}: {seconds:.2f} s, {megabytes:.0f} MB of private memory", flush=True)
    return seconds, megabytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("--load", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.load:
        load(options.load)
        return 0
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as folder:
        text, bytecode = Path(folder, "text"), Path(folder, "bytecode")
        write_text(text, options.megabytes)
        subprocess.run(["mlir-opt-22", "--emit-bytecode", text, "-o", bytecode], check=True)
        (slow, _), (fast, megabytes) = measure(text), measure(bytecode)
    return 0 if slow >= 10 * fast and megabytes < 100 else 1


if __name__ == "__main__":
    sys.exit(main())
