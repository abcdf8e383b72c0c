#!/usr/bin/env python3
"""Times the hand-written loops of loops/ and nests.py on kiln, with and without bounds checks, beside
clang -O3 for this CPU. clang is given a kernel's twin in loops/twins.c, or else what upstream's stock
passes make of it. Each time is the least of several interleaved runs, and the results must agree.
The name `hosts` stands for the ten kernels of databases, audio and games, `sparse` and `triangular`."""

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
import timeit
from collections.abc import Callable
from functools import cache, partial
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
CLANG = "clang-22 -O3 -march=native -ffp-contract=off -w -shared -fPIC".split()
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


def integers(count: int, end: int, dtype: str) -> np.ndarray:
    return RANDOM.integers(0, end, count).astype(dtype)


def signal(*shape: int) -> np.ndarray:
    return RANDOM.random(shape, np.float32) * 2 - 1


def strings(count: int) -> list[Any]:
    words = b"DELIVER IN PERSON,DELIVER BY PARCEL,TAKE BACK RETURN,COLLECT COD,NONE".split(b",")
    rows = [words[i] for i in RANDOM.integers(0, len(words), count)]
    offsets = np.cumsum([0, *map(len, rows)]).astype("i4")
    return [offsets, np.frombuffer(b"".join(rows), "i1"), np.frombuffer(words[0], "i1"), len(words[0])]


ROWS = 50_000
WITH_TWINS: dict[str, list[Any]] = {
    "valid_sum": [integers(ROWS, 10_000, "i8"), integers(ROWS // 8, 256, "i1")],
    "filter": [integers(ROWS, 10_000, "i4"), np.zeros(ROWS, "i4"), 5000],
    "equal_strings": strings(ROWS),
    "group_sums": [integers(ROWS, 1000, "i4"), integers(ROWS, 10_000, "i8"), *np.zeros((2, 1000), "i8")],
    "hash_keys": [integers(ROWS, 1 << 40, "i8"), integers(ROWS, 1 << 62, "i8")],
    "mix_to_pcm": [1.2 * signal(ROWS), signal(ROWS), np.zeros(ROWS, "i2"), 1 / ROWS],
    "biquad": [signal(ROWS), signal(ROWS), signal(2), 0.2, 0.4, 0.2, -0.4, 0.2],
    "wavetable": [signal(ROWS), signal(2049), 39_370_534],
    "particles": [signal(ROWS) + 1, signal(ROWS), signal(ROWS), 0.1],
    "cull_spheres": [signal(ROWS, 4), np.zeros(ROWS, "i4"), 0.6, 0.0, 0.8, 0.5],
}
ARGUMENTS: dict[str, list[Any]] = {
    **WITH_TWINS,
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
            [*CLANG, "-x", "ir", "-", "-o", f"{folder}/kernel.so"],
        ):
            code = subprocess.run(command, input=code, stdout=subprocess.PIPE, check=True).stdout
        function = ctypes.CDLL(f"{folder}/kernel.so")._mlir_ciface_kernel
    function.restype = None

    def passed(x: Any) -> Any:
        if isinstance(x, int):
            return ctypes.c_int64(x)
        if isinstance(x, float):
            return ctypes.c_double(x)
        fields = x.ctypes.data, x.ctypes.data, 0, *x.shape, *(s // x.itemsize for s in x.strides)
        return (ctypes.c_int64 * len(fields))(*fields)

    return lambda *arguments: partial(function, *map(passed, arguments))


@cache
def twins() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*CLANG, HERE / "loops/twins.c", "-o", f"{folder}/twins.so"], check=True)
        return ctypes.CDLL(f"{folder}/twins.so")


def twin(name: str, text: str) -> Callable[..., Any]:
    function = twins()[name]
    function.restype = ctypes.c_int64 if re.search(r"return %", text) else None

    def passed(x: Any) -> Any:
        if isinstance(x, float):
            return ctypes.c_float(x)
        return ctypes.c_int64(x if isinstance(x, int) else x.ctypes.data)

    return lambda *arguments: partial(function, *map(passed, [*arguments, len(arguments[0])]))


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
            result = bound()
            times[i] = min(times[i], time.perf_counter() - start)
            if run == 0:
                outputs.append([np.array(result or 0), *(array.copy() for array, _ in arrays)])
    for output in outputs[1:]:
        for actual, expected in zip(output, outputs[0]):
            if actual.dtype.kind == "f":
                np.testing.assert_allclose(actual, expected, rtol=1e-5)
            else:
                np.testing.assert_array_equal(actual, expected)
    return times


def on_kiln(engine: kiln.Engine, text: str) -> Callable[..., Any]:
    kernel = engine.load(text, name="timed").kernel
    return lambda *arguments: partial(kernel, *arguments)


def load_time(text: str) -> float:
    """In milliseconds of CPU time, from text to a function that can be called."""
    with kiln.Engine(threads=1) as engine:
        return 1e3 * min(timeit.repeat(partial(engine.load, text), timer=time.process_time, number=1))


def load_time_in(build: str, text: str) -> float:
    """In a process of its own, so that two builds are timed alike."""
    program = "import loops, sys; print(loops.load_time(sys.stdin.read()))"
    environment = os.environ | {"KILN_BUILD": build, "KILN_LIBRARY": f"{build}/libkiln.so"}
    return float(subprocess.run([sys.executable, "-c", program], input=text, text=True, cwd=HERE,
                                env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    names = [*ARGUMENTS, *NESTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help=f"files, hosts, or any of {', '.join(names)}")
    parser.add_argument("--before", type=os.path.abspath, metavar="BUILD", help="time its loads too")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--static", action="store_true", help="give the nests constant sizes")
    parser.add_argument("--element", choices=["f32", "f64"], default="f64", help="of the nests")
    options = parser.parse_args()
    engines = [kiln.Engine(threads=options.threads, bounds_checks=on) for on in (True, False)]
    titles = ["clang us", "kiln us", "unchecked", "speed-up", "load ms"]
    titles += ["before ms", "share"] if options.before else []
    print(" " * 20 + "".join(f"{title:>11}" for title in titles))
    hosts, rows = [*WITH_TWINS, "sparse", "triangular"], []
    for name in hosts if options.kernels == ["hosts"] else options.kernels or names:
        text, arguments = find_case(name, options)
        peer = twin(name, text) if name in WITH_TWINS else upstream(text)
        calls = [peer, *(on_kiln(engine, text) for engine in engines)]
        row = [1e6 * t for t in least_times(calls, arguments, options.runs)]
        builds = [str(BUILD), *filter(None, [options.before])]
        loads = np.min([[load_time_in(build, text) for build in builds] for _ in range(3)], 0)
        row += [row[0] / row[1], *loads, *(loads[0] / loads[1:])]
        rows.append(row)
        print(f"{Path(name).stem:20}" + "".join(f"{x:11.2f}" for x in row))
    print(f"{'geometric mean':20}" + "".join(f"{statistics.geometric_mean(x):11.2f}" for x in zip(*rows)))


if __name__ == "__main__":
    main()
