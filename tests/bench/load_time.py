#!/usr/bin/env python3
"""Times text to callable, in process, beside upstream's C API with its stock passes. Each time is
the least of several runs. Needs libmlir-22-dev."""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from loops import HERE, kiln

UPSTREAM_PIPELINE = """builtin.module(
    func.func(llvm-request-c-wrappers), canonicalize, linalg-generalize-named-ops,
    linalg-fuse-elementwise-ops, lower-affine,
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops
                       function-boundary-type-conversion=identity-layout-map},
    canonicalize, convert-bufferization-to-memref, convert-linalg-to-loops, convert-vector-to-scf,
    expand-strided-metadata, lower-affine, convert-vector-to-llvm, convert-scf-to-cf,
    convert-math-to-llvm, convert-math-to-libm, convert-to-llvm, reconcile-unrealized-casts)"""
COLUMNS = ("mlir -O0", "kiln -O0", "speed-up", "mlir -O3", "kiln -O2", "speed-up")


def build_upstream(folder: str) -> str:
    llvm = subprocess.check_output(["llvm-config-22", "--prefix"], text=True).strip()
    archives = [f"{llvm}/lib/libMLIRCAPI{name}.a"
                for name in ("RegisterEverything", "ExecutionEngine", "IR")]
    libraries = "mlir_c_runner_utils mlir_runner_utils MLIRExecutionEngineShared MLIR LLVM stdc++ m"
    subprocess.run(
        ["cc", "-O2", f"-I{llvm}/include", HERE / "upstream_jit.c", "-o", f"{folder}/jit", *archives,
         "-Wl,--no-as-needed", f"-L{llvm}/lib", f"-Wl,-rpath,{llvm}/lib",
         *(f"-l{name}" for name in libraries.split())], check=True)
    return f"{folder}/jit"


def upstream_seconds(jit: str, text: str, level: int, options: argparse.Namespace) -> float:
    function = re.findall(r"func\.func @(\w+)", text)[-1]
    command = [jit, " ".join(UPSTREAM_PIPELINE.split()), str(level), function, str(options.runs)]
    wall, cpu = subprocess.check_output(command, input=text, text=True).split()
    return float(cpu if options.cpu_time else wall)


def kiln_seconds(text: str, level: int, options: argparse.Namespace) -> float:
    clock: Callable[[], float] = time.process_time if options.cpu_time else time.perf_counter
    times = []
    for _ in range(options.runs):
        with kiln.Engine(threads=options.threads, opt_level=level) as engine:
            engine.load("func.func @warm_up() { return }", name="warm_up")
            start = clock()
            engine.load(text, name="timed")
            times.append(clock() - start)
    return min(times)


def show(name: str, row: list[float]) -> None:
    print(f"{name:24}" + "".join(f"{value:10.2f}" for value in row), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, all of kernels/")
    parser.add_argument("--threads", type=int, default=1, help="that kiln may compile on")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    print(f"{'ms':24}" + "".join(f"{column:>10}" for column in COLUMNS))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        jit = build_upstream(folder)
        for path in options.files or sorted((HERE / "kernels").glob("*.mlir")):
            text, row = path.read_text(), []
            for their_level, our_level in (0, 0), (3, 2):
                theirs = upstream_seconds(jit, text, their_level, options)
                ours = kiln_seconds(text, our_level, options)
                row += [1e3 * theirs, 1e3 * ours, theirs / ours]
            show(path.stem, row)
            rows.append(row)
    show("geometric mean", [statistics.geometric_mean(column) for column in zip(*rows)])


if __name__ == "__main__":
    main()
