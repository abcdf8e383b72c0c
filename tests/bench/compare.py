"""Times kernels on kiln and on its peers in one run, after checking each result.

The peers are NumPy on OpenBLAS, XLA, and Numba with fast-math. A ratio is the best peer's time over
kiln's, so above 1 kiln is ahead. Run it through ./dev bench.
"""

import argparse
import importlib
import os
import sys
from pathlib import Path
from statistics import geometric_mean

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--suite", default="cases", help="cases (the default), or variants")
parser.add_argument("--only", help="comma-separated kernel names")
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--rounds", type=int, default=15)
parser.add_argument("--cpu", help="compile kiln's code for this CPU")
parser.add_argument("--chart", type=Path, help="draw the ratios in this SVG file")
options = parser.parse_args()

# The peers size their thread pools when they are imported.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = str(options.threads)
os.environ["JAX_ENABLE_X64"] = "1"

import chart  # noqa: E402
import jax  # noqa: E402
import kiln  # noqa: E402
import numba  # noqa: E402
import numpy as np  # noqa: E402
import roofline  # noqa: E402
from harness import seconds  # noqa: E402

COLUMNS = ("numpy", "xla", "numba", "kiln")
engine = kiln.Engine(threads=options.threads, cpu=options.cpu)


def contenders(name, case):
    xla = jax.jit(case.xla or (lambda *inputs: case.array(jax.numpy, *inputs)))
    placed = jax.device_put(case.inputs)
    text = case.text or (Path(__file__).parent / f"kernels/{name}.mlir").read_text()
    kernel = engine.load(text, name=name).kernel
    calls = {
        "numpy": lambda: case.array(np, *case.inputs),
        "xla": lambda: xla(*placed).block_until_ready(),
        "kiln": lambda: kernel(*case.inputs),
    }
    if case.loops:
        threaded = options.threads > 1 and "prange" in case.loops.__code__.co_names
        loops = numba.njit(case.loops, fastmath=True, parallel=threaded, error_model="numpy")
        calls["numba"] = lambda: loops(*case.inputs)
    return calls


def check(name, calls, expected):
    tolerance = (1e-11 if expected.dtype == np.float64 else 2e-5) * np.abs(expected).max()
    for who, call in calls.items():
        got = np.asarray(call())
        if got.shape != expected.shape or not np.abs(got - expected).max() <= tolerance:
            sys.exit(f"{name}: wrong result from {who}")


def best_peer(best):
    return min(best[who] for who in COLUMNS[:-1] if who in best)


def race(calls):
    """Interleaves the contenders; a peer that is far behind is timed only twice."""
    best = dict.fromkeys(calls, float("inf"))
    for lap in range(options.rounds):
        for who, call in calls.items():
            if lap < 2 or who in ("kiln", "limit") or best[who] < 2.5 * best_peer(best):
                best[who] = min(best[who], seconds(call, options.threads))
    return best


print("| ms | " + " | ".join(COLUMNS) + " | ratio | share of the limit |")
print("|---" + "|--:" * (len(COLUMNS) + 2) + "|")
ratios = {}
for name, case in importlib.import_module(options.suite).CASES.items():
    if options.only and name not in options.only.split(","):
        continue
    expected = np.asarray(case.array(np, *case.inputs))
    calls = contenders(name, case)
    check(name, calls, expected)
    limit, calls["limit"] = roofline.limit_for(engine, case, expected)
    best = race(calls)
    ratios[name] = best_peer(best) / best["kiln"]
    times = " | ".join(f"{best[who] * 1e3:.3f}" if who in best else "-" for who in COLUMNS)
    share = f"{best['limit'] / best['kiln']:.0%} {limit}"
    print(f"| {name} | {times} | {ratios[name]:.2f} | {share} |", flush=True)

worst = min(ratios, key=ratios.get)
print(f"\nGeometric mean {geometric_mean(ratios.values()):.2f}; worst is {worst} at {ratios[worst]:.2f}.")
if options.chart:
    options.chart.write_text(chart.bars(ratios, "best peer's time / kiln's time"))
