#!/usr/bin/env python3
"""Times the REPL's answer to each of 1,000 lines, and compares the 1,000th with the 10th.

Every line adds a name to the session and uses the value of the line before. Each figure is the median
over several sessions. Exits with 1 if the 1,000th takes more than twice as long.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

KILN = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "kiln"
SESSIONS, LINES = 5, 1000
TYPE = "tensor<f32>"


def line(n: int) -> str:
    """Lines 10 and 1,000 are of one kind; definitions and calls lie between."""
    if n % 5 == 1:
        return f"%v{n} = 0.5 : {TYPE}"
    if n % 5 == 2:
        return f"func.func @f{n}(%x: {TYPE}) -> {TYPE} {{ %y = math.tanh %x : {TYPE} return %y : {TYPE} }}"
    if n % 5 == 3:
        return f"%v{n} = @f{n - 1}(%v{n - 2})"
    return f"%v{n} = arith.addf %v{n - 1}, %v1 : {TYPE}"


def session() -> list[float]:
    seconds = []
    with subprocess.Popen([KILN, "repl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, bufsize=1) as repl:
        assert repl.stdin and repl.stdout
        for n in range(1, LINES + 1):
            start = time.perf_counter()
            print(line(n), file=repl.stdin)
            answer = repl.stdout.readline()
            seconds.append(time.perf_counter() - start)
            assert answer.startswith(("%v", "defined")), answer
    return seconds


def main() -> int:
    sessions = [session() for _ in range(SESSIONS)]
    early, late = (statistics.median(seconds[n - 1] for seconds in sessions) for n in (10, LINES))
    print(f"line 10: {early * 1e3:.2f} ms; line {LINES}: {late * 1e3:.2f} ms; ratio {late / early:.2f}")
    return int(late > 2 * early)


if __name__ == "__main__":
    sys.exit(main())
