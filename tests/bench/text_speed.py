#!/usr/bin/env python3
"""Times `kiln opt` beside mlir-opt on generated modules of 10,000 and 100,000 ops.

Fails unless, on the larger one, kiln is twice as fast and uses less memory, and ten times the ops
cost at most twelve times the time and memory. Times are the least CPU time of several runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, TextIO

OPS_IN_STEP = 10
HEADER = "#id = affine_map<(d0) -> (d0)>\n"
STEP = """\
  %k{i} = arith.constant {i}.5 : f32
  %l{i} = memref.load %buffer[%n] : memref<?xf32>
  %s{i} = scf.for %i = %n to %n step %n iter_args(%sum = %l{i}) -> (f32) {{
    %product = arith.mulf %sum, %k{i} fastmath<contract> : f32
    scf.yield %product : f32
  }}
  %u{i} = tensor.insert %s{i} into %t{i}[%n] : tensor<64xf32>
  %t{next} = linalg.generic {{indexing_maps = [#id, #id], iterator_types = ["parallel"]}}
      ins(%u{i} : tensor<64xf32>) outs(%t{i} : tensor<64xf32>) {{
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32
    linalg.yield %e : f32
  }} -> tensor<64xf32>
  memref.store %s{i}, %buffer[%n] : memref<?xf32>
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def write_module(out: TextIO, ops: int, functions: int) -> None:
    steps = ops // OPS_IN_STEP // functions
    out.write(HEADER)
    for function in range(functions):
        out.write(f"func.func @f{function}(%t0: tensor<64xf32>, %buffer: memref<?xf32>, %n: index)")
        out.write(" -> tensor<64xf32> {\n")
        out.writelines(STEP.format(i=i, next=i + 1) for i in range(steps))
        out.write(f"  return %t{steps} : tensor<64xf32>\n}}\n")


def cost_of(command: list[str], runs: int) -> Cost:
    costs = []
    for _ in range(runs):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command[0]} failed")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kiln", default="build/kiln")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    has_passed = True
    for shape, ops_in_function in (("one function", None), ("many functions", 100)):
        costs = {}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "module.mlir")
            for ops in (10_000, 100_000):
                with path.open("w") as out:
                    write_module(out, ops, ops // (ops_in_function or ops))
                costs[ops] = cost_of([options.kiln, "opt", str(path)], 3 * options.runs)
            peer = cost_of([options.mlir_opt, "--mlir-disable-threading", str(path)], options.runs)
        small, large = costs.values()
        speedup = peer.seconds / large.seconds
        growth = Cost(large.seconds / small.seconds, large.megabytes / small.megabytes)
        print(f"{shape}: kiln {large.seconds:.3f} s, {large.megabytes:.0f} MB; "
              f"mlir-opt {peer.seconds:.3f} s, {peer.megabytes:.0f} MB; {speedup:.1f}x as fast; "
              f"10x the ops cost {growth.seconds:.1f}x the time, {growth.megabytes:.1f}x the memory")
        has_passed &= speedup >= 2 and large.megabytes < peer.megabytes and max(growth) <= 12
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
