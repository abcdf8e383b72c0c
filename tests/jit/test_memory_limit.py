"""LLVM ends the process when it runs out of memory, so a load that may not fit is refused first."""

import subprocess
import sys

import pytest

# Loads a module under a limit that leaves more and more room, and prints what became of each load.
SCRIPT = """
import resource, sys
import kiln

limit, word = getattr(resource, sys.argv[1]), int(sys.argv[2])
steps = "".join(f"%v{i + 1} = arith.divf %x, %v{i} : f32 " for i in range(400))
text = f"func.func @f(%x: f32, %v0: f32) -> f32 {{ {steps} return %v400 : f32 }}"
unlimited = resource.getrlimit(limit)
with kiln.Engine(threads=2) as engine:
    for megabytes in 2, 4, 8, 16, 32, 64, 128:
        with open("/proc/self/statm") as statm:
            used = int(statm.read().split()[word]) * resource.getpagesize()
        resource.setrlimit(limit, (used + (megabytes << 20), unlimited[1]))
        try:
            outcome = engine.load(text).f(6, 2)
        except kiln.Error as error:
            outcome = error
        resource.setrlimit(limit, unlimited)
        print(outcome)
"""


@pytest.mark.parametrize("limit, word", [("RLIMIT_AS", "0"), ("RLIMIT_DATA", "5")])
def test_a_load_is_refused_until_there_is_room(limit, word):
    done = subprocess.run([sys.executable, "-c", SCRIPT, limit, word], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert "the process's memory limit leaves" in done.stdout
    assert done.stdout.splitlines()[-1] == "2.0"
