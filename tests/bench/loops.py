#!/usr/bin/env python3
"""Times the hand-written loops of loops/ and nests.py on kiln, with and without bounds checks, beside
upstream's stock passes and clang -O3 for this CPU. Each time is the least of several interleaved
runs, and the results must agree."""

import argparse
import ctypes
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from nests import NESTS, Writer

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("KILN_BUILD", HERE.parents[1] / "build"))
sys.path.insert(0, str(BUILD / "api/python"))
os.environ.setdefault("KILN_LIBRARY", str(BUILD / "libkiln.so"))

import kiln  # noqa: E402

UPSTREAM_PASSES = """--lower-affine --canonicalize --cse --loop-invariant-code-motion
    --convert-vector-to-llvm --convert-scf-to-cf --llvm-request-c-wrappers --convert-to-llvm
    --reconcile-unrealized-casts""".split()
RANDOM = np.random.default_rng(0)


def aligned(array: np.ndarray) -> np.ndarray:
    raw = np.empty(array.nbytes + 64, np.uint8)
    copy = raw[-raw.ctypes.data % 64:][:array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def squares(count: int, n: int, dtype: str) -> list[np.ndarray]:
    scale = 1000 if dtype[0] == "i" else 1
    return [(RANDOM.random((n, n)) * scale).astype(dtype) for _ in range(count)]


def sparse(n: int) -> list[Any]:
    starts = np.concatenate([[0], RANDOM.integers(4, 40, n).cumsum()])
    values, x = RANDOM.random(starts[-1], np.float32), RANDOM.random(n, np.float32)
    return [np.zeros(n, "f4"), starts, RANDOM.integers(0, n, starts[-1]), values, x, n]


ARGUMENTS: dict[str, list[Any]] = {
    "gemm_ikj": [*squares(3, 200, "f8"), 200],
    "gemm_ijk": squares(3, 200, "f8"),
    "gemm_flat": [*(square.ravel() for square in squares(3, 200, "f8")), 200],
    "triangular": [*squares(3, 300, "f8"), 300],
    "jacobi": [*squares(2, 200, "f8"), 200],
    "seidel": [*squares(1, 200, "f8"), 200],
    "shortest_paths": [*squares(1, 150, "i4"), 150],
    "padded_conv": [*squares(2, 400, "f4"), *squares(1, 3, "f4"), 400],
    "vector_gemm": [*squares(3, 240, "f4"), 240],
    "vector_panels": [*squares(3, 320, "f4"), 320],
    "sparse": sparse(4000),
    "parallel_map": [*squares(2, 600, "f4"), 600],
}


def find_case(name: str, options: argparse.Namespace) -> tuple[str, list[Any]]:
    if name in ARGUMENTS:
        return (HERE / "loops" / f"{name}.mlir").read_text(), ARGUMENTS[name]
    if name not in NESTS:
        return read_case(Path(name))
    function, side = NESTS[name]
    nest = Writer(function, side if options.static else None, options.element)
    dtype = {"f32": "f4", "f64": "f8"}[options.element]
    return nest.text, [*(RANDOM.random([side] * r, dtype) for r in nest.ranks.values()), side]


def read_case(path: Path) -> tuple[str, list[Any]]:
    """The first function of a file, which must return nothing. A size that is open is 64, and an
    integer is 25."""
    text = path.read_text()
    found = re.search(r"^( *)func\.func @\w+(\((.*?)\).*?^\1})", text, re.M | re.S)
    assert found, f"{path} has no function"
    arguments: list[Any] = []
    for shape, kind, bits in re.findall(r": (?:memref<([?\dx]*)x)?([if])(\d+|ndex)", found[3]):
        if shape:
            values = RANDOM.random([int(size) for size in shape.replace("?", "64").split("x")])
            arguments.append((values * (1000 if kind == "i" else 1)).astype(f"{kind}{int(bits) // 8}"))
        else:
            arguments.append(25 if kind == "i" else 0.5)
    aliases = "".join(re.findall(r"^#.*\n", text, re.M))
    return f"{aliases}func.func @kernel{found[2]}", arguments


def upstream(text: str) -> Callable[..., Any]:
    """Like on_kiln, it gives what binds arguments to a call."""
    code = text.encode()
    with tempfile.TemporaryDirectory() as folder:
        for command in (
            ["mlir-opt-22", *UPSTREAM_PASSES],
            ["mlir-translate-22", "--mlir-to-llvmir"],
            f"clang-22 -O3 -march=native -w -shared -fPIC -x ir - -o {folder}/kernel.so".split(),
        ):
            code = subprocess.run(command, input=code, stdout=subprocess.PIPE, check=True).stdout
        function = ctypes.CDLL(f"{folder}/kernel.so")._mlir_ciface_kernel

    def passed(x: Any) -> Any:
        if isinstance(x, int):
            return ctypes.c_int64(x)
        if isinstance(x, float):
            return ctypes.c_double(x)
        fields = x.ctypes.data, x.ctypes.data, 0, *x.shape, *(s // x.itemsize for s in x.strides)
        return (ctypes.c_int64 * len(fields))(*fields)

    return lambda *arguments: partial(function, *map(passed, arguments))


def least_times(calls: list[Callable[..., Any]], given: list[Any], runs: int) -> list[float]:
    arguments = [aligned(x) if isinstance(x, np.ndarray) else x for x in given]
    arrays = [pair for pair in zip(arguments, given) if isinstance(pair[0], np.ndarray)]
    times, outputs = [math.inf] * len(calls), []
    for run in range(runs):
        for i, call in enumerate(calls):
            for array, original in arrays:
                array[...] = original
            bound = call(*arguments)
            start = time.perf_counter()
            bound()
            times[i] = min(times[i], time.perf_counter() - start)
            if run == 0:
                outputs.append(np.concatenate([array.ravel() for array, _ in arrays]))
    for output in outputs[1:]:
        np.testing.assert_allclose(output, outputs[0], rtol=1e-5)
    return times


def on_kiln(engine: kiln.Engine, text: str) -> Callable[..., Any]:
    kernel = engine.load(text, name="timed").kernel
    return lambda *arguments: partial(kernel, *arguments)


def main() -> None:
    names = [*ARGUMENTS, *NESTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help=f"files, or any of {', '.join(names)}")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--static", action="store_true", help="give the nests constant sizes")
    parser.add_argument("--element", choices=["f32", "f64"], default="f64", help="of the nests")
    options = parser.parse_args()
    engines = [kiln.Engine(threads=options.threads, bounds_checks=on) for on in (True, False)]
    print(f"{'us':26}{'upstream':>10}{'kiln':>10}{'unchecked':>10}{'speed-up':>10}")
    ratios = []
    for name in options.kernels or names:
        text, arguments = find_case(name, options)
        calls = [upstream(text), *(on_kiln(engine, text) for engine in engines)]
        theirs, ours, bare = (1e6 * t for t in least_times(calls, arguments, options.runs))
        ratios.append(theirs / ours)
        print(f"{Path(name).stem:26}{theirs:10.1f}{ours:10.1f}{bare:10.1f}{ratios[-1]:10.2f}")
    print(f"{'geometric mean':56}{statistics.geometric_mean(ratios):10.2f}")


if __name__ == "__main__":
    main()
