#!/usr/bin/env python3
"""Times the hand-written loops in loops/ on kiln, with and without bounds checks, beside upstream's
stock passes and clang -O3 for this CPU. Each time is the least of several interleaved runs."""

import argparse
import ctypes
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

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


# The first argument is the output.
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


def upstream(text: str) -> Callable[..., None]:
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
        fields = x.ctypes.data, x.ctypes.data, 0, *x.shape, *(s // x.itemsize for s in x.strides)
        return (ctypes.c_int64 * len(fields))(*fields)

    return lambda *arguments: function(*map(passed, arguments))


def least_times(calls: list[Callable[..., Any]], given: list[Any], runs: int) -> list[float]:
    arguments = [x if isinstance(x, int) else aligned(x) for x in given]
    times, outputs = [math.inf] * len(calls), []
    for run in range(runs):
        for i, call in enumerate(calls):
            arguments[0][...] = given[0]
            start = time.perf_counter()
            call(*arguments)
            times[i] = min(times[i], time.perf_counter() - start)
            if run == 0:
                outputs.append(arguments[0].copy())
    for output in outputs[1:]:
        np.testing.assert_allclose(output, outputs[0], rtol=1e-5)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help=", ".join(ARGUMENTS))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    checked = kiln.Engine(threads=options.threads)
    unchecked = kiln.Engine(threads=options.threads, bounds_checks=False)
    print(f"{'kernel':16}{'upstream':>10}{'kiln':>10}{'unchecked':>11}{'speed-up':>10}")
    ratios = []
    for name in options.kernels or ARGUMENTS:
        text = (HERE / "loops" / f"{name}.mlir").read_text()
        calls = [upstream(text), *(e.load(text, name=name).kernel for e in (checked, unchecked))]
        theirs, ours, bare = (1e3 * t for t in least_times(calls, ARGUMENTS[name], options.runs))
        ratios.append(theirs / ours)
        print(f"{name:16}{theirs:7.3f} ms{ours:7.3f} ms{bare:8.3f} ms{ratios[-1]:10.2f}")
    print(f"{'geometric mean':47}{math.prod(ratios) ** (1 / len(ratios)):10.2f}")


if __name__ == "__main__":
    main()
