"""Times each op by itself on kiln and on XLA, on a small and a large input, after checking the result.

A ratio is XLA's time over kiln's. Exits with 1 if one is below --worst. Run it through ./dev bench ops.
"""

import argparse
import os
import re
import sys
from statistics import geometric_mean

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--tosa", action="store_true", help="TOSA's ops, in place of StableHLO's")
parser.add_argument("--only", default="", help="a regular expression for the names")
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--rounds", type=int, default=2)
parser.add_argument("--worst", type=float, default=0.5)
options = parser.parse_args()

# XLA sizes its thread pool when it is imported.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-options.threads:])

import jax  # noqa: E402
import kiln  # noqa: E402
import ml_dtypes  # noqa: E402
import numpy as np  # noqa: E402
from harness import seconds  # noqa: E402
from programs import single_ops, tosa_ops  # noqa: E402

SIZES = {"small": {"m": 40, "n": 72, "k": 5}, "large": {"m": 600, "n": 1100, "k": 75}}
NAMED_TYPES = {"bool": bool, "bf16": ml_dtypes.bfloat16, "f8e4m3": ml_dtypes.float8_e4m3fn}
jax.config.update("jax_enable_x64", True)
engine = kiln.Engine(threads=options.threads)


def arguments(written, sizes):
    random = np.random.default_rng(1)
    for name, shape, limit in re.findall(r"(\w+)\[(.*?)\](?:%(\w+))?", written):
        dtype = np.dtype(NAMED_TYPES.get(name) or f"{name[0]}{int(name[1:]) // 8}")
        x = random.uniform(0.1, 0.9, eval(f"[{shape}]", dict(sizes)))
        by_kind = {"b": x > 0.5, "i": x * 100, "u": x * 250, "c": x + 1j * x * x}
        x = random.integers(eval(limit, dict(sizes)), size=x.shape) if limit else by_kind.get(dtype.kind, x)
        yield np.asarray(x).astype(dtype)


def agree(got, want):
    got, want = np.asarray(got).astype("c16"), np.asarray(want)
    share = 0 if want.dtype.kind in "biu" else 1e-3 if want.itemsize >= 4 else 0.13
    want = want.astype("c16")
    return np.allclose(got, want, 0, share * abs(want[np.isfinite(want)]).max(initial=0), equal_nan=True)


def measure(name, function, written, sizes):
    inputs = list(arguments(written, sizes))
    lowered, placed = jax.jit(function, keep_unused=True).lower(*inputs), jax.device_put(inputs)
    # YNNPACK rounds a float that it converts to a byte, where StableHLO truncates.
    xla = lowered.compile({"xla_cpu_experimental_ynn_fusion_type": ""} if name.startswith("convert to") else {})
    text = tosa_ops.module(name, inputs, sizes) if options.tosa else lowered.as_text()
    main, views = engine.load(text, name="op").main, [np.asarray(each) for each in placed]
    wanted = np.arctan(*views) if function is jax.lax.atan else xla(*placed)  # XLA 0.10's is wrong.
    if not all(map(agree, jax.tree.leaves(main(*views)), jax.tree.leaves(wanted))):
        sys.exit(f"{name}: wrong result")
    calls = [lambda: jax.block_until_ready(xla(*placed)), lambda: main(*views)]
    return np.min([[seconds(call, options.threads, 0.005) for call in calls] for _ in range(options.rounds)], 0)


print("| Op | Small: XLA us | kiln us | Ratio | Large: XLA us | kiln us | Ratio |\n|---" + "|--:" * 6 + "|")
ratios = {}
for name, (function, written, *_) in (tosa_ops if options.tosa else single_ops).OPS.items():
    if re.search(options.only, name):
        row = f"| {name} "
        for size, sizes in SIZES.items():
            theirs, ours = measure(name, function, written, sizes)
            ratios[f"{name} ({size})"] = theirs / ours
            row += f"| {theirs * 1e6:.1f} | {ours * 1e6:.1f} | {theirs / ours:.2f} "
        print(row + "|", flush=True)

for size in SIZES:
    own = {name: ratio for name, ratio in ratios.items() if name.endswith(f"({size})")}
    worst = min(own, key=own.get)
    mean = geometric_mean(own.values())
    print(f"\n{len(own)} {size}: geometric mean {mean:.2f}; worst is {worst} at {own[worst]:.2f}.")
sys.exit(min(ratios.values()) < options.worst)
