"""Times whole JAX programs on kiln, XLA and ONNX Runtime in one run, after checking each result.

A ratio is the best peer's time over kiln's, and none counts for more than 4 in the mean. Weights are fixed
at load, for kiln as for ONNX Runtime. Run it through ./dev bench whole.
"""

import argparse
import ctypes
import os
import runpy
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--suite", default="inference,science,training", help="files of tests/bench/programs")
parser.add_argument("--only", help="comma-separated program names")
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--rounds", type=int, default=8)
parser.add_argument("--cpu", help="compile kiln's code for this CPU")
parser.add_argument("--memory", action="store_true", help="give the peaks of warm calls, and no times")
options = parser.parse_args()

if options.memory and "LD_PRELOAD" not in os.environ:
    counter = Path(os.environ["KILN_BUILD"]) / "heap_peak.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", Path(__file__).parent / "heap_peak.c", "-o", counter], check=True)
    os.execve(sys.executable, sys.orig_argv, {**os.environ, "LD_PRELOAD": str(counter)})

# The peers size their thread pools when they are imported.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])

import floors  # noqa: E402
import jax  # noqa: E402
import kiln  # noqa: E402
import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
import roofline  # noqa: E402
from harness import seconds  # noqa: E402

# For the expected results. YNNPACK rounds a float that it converts to a byte, where StableHLO truncates.
WITHOUT_YNNPACK = {"xla_cpu_experimental_ynn_fusion_type": ""}
engine = kiln.Engine(threads=options.threads, cpu=options.cpu)


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def on_onnx_runtime(program):
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = options.threads
    model, x = program.onnx()
    session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
    return lambda: session.run(None, {"x": x})


def text_of(program, jitted):
    if not program.symbolic:
        return jitted.lower(program.weights, *program.inputs).as_text()
    shapes = jax.export.symbolic_args_specs(program.inputs, program.symbolic)
    return jax.export.export(jitted)(program.weights, *shapes).mlir_module()


def agrees(got, want, tolerance):
    got, want = np.asarray(got, "f8"), np.asarray(want)
    slack = tolerance * abs(want).max() if want.dtype.kind == "f" else 0
    return got.shape == want.shape and abs(got - want).max() <= slack


def check(name, program, calls, wanted):
    for who in calls.keys() - {"xla"}:
        pairs = zip(jax.tree.leaves(calls[who]()), jax.tree.leaves(wanted), strict=True)
        if not all(agrees(*pair, program.tolerance) for pair in pairs):
            sys.exit(f"{name}: wrong result from {who}")


def heap_peak(call):
    """Of a warm call. The results are kept, since XLA would free them during the next."""
    in_use, peak = (ctypes.c_long.in_dll(ctypes.CDLL(None), name) for name in ("heap_in_use", "heap_peak"))
    kept = []
    for _ in range(3):
        time.sleep(0.05)
        before = peak.value = in_use.value
        kept.append(call())
    return peak.value - before


def weigh(name, program):
    """Prints the program's row of peaks, and says whether kiln's is as low as XLA's."""
    jitted = jax.jit(program.function, keep_unused=True)
    placed = jax.device_put((program.weights, *program.inputs))
    xla, context = jitted.lower(*placed).compile(), engine.context()
    main = engine.specialize(text_of(program, jitted), "main", jax.tree.leaves(program.weights))
    for _ in range(2):
        results = jax.tree.leaves(context.call(main, *jax.tree.leaves(program.inputs)))
    plan, own = xla.memory_analysis(), context.statistics
    peaks = (plan.temp_size_in_bytes + plan.output_size_in_bytes,
             heap_peak(lambda: jax.block_until_ready(xla(*placed))), own.peak_bytes)
    others = max(own.allocations - len(results), 0)
    print(f"| `{name}` | {' | '.join(f'{peak / 1e6:.2f}' for peak in peaks)} | {others} |", flush=True)
    return own.peak_bytes <= peaks[1] and not others


def measure(name, program):
    """Prints the program's row, and gives its ratios of run time and of compile time."""
    jitted = jax.jit(program.function, keep_unused=True)
    text, placed = text_of(program, jitted), jax.device_put((program.weights, *program.inputs))
    weights, inputs = jax.tree.leaves(program.weights), jax.tree.leaves(program.inputs)
    xla, xla_compile = timed(jitted.lower(*placed).compile)
    main, kiln_compile = timed(lambda: engine.specialize(text, "main", weights))
    calls = {"xla": lambda: jax.block_until_ready(xla(*placed)), "kiln": lambda: main(*inputs)}
    if program.onnx:
        calls["onnx"] = on_onnx_runtime(program)
    reference = jitted.lower(*placed).compile(WITHOUT_YNNPACK)
    check(name, program, calls, reference(*placed))
    jaxpr = jax.make_jaxpr(program.function)(*placed).jaxpr
    calls["FMA"] = roofline.arithmetic(engine, floors.flops_of(jaxpr))
    calls["memory"] = roofline.traffic(engine, *floors.traffic_of(jaxpr))
    laps = [{who: seconds(call, options.threads) for who, call in calls.items()} for _ in range(options.rounds)]
    best = {who: min(lap[who] for lap in laps) for who in calls}
    ratio = min(best["xla"], best.get("onnx", best["xla"])) / best["kiln"]
    floor = max("FMA", "memory", key=best.get)
    times = " | ".join(f"{best[who] * 1e3:.2f}" if who in best else "-" for who in ("xla", "onnx", "kiln"))
    print(f"| `{name}` | {times} | {ratio:.2f} | {best[floor] / best['kiln']:.0%} {floor} "
          f"| {xla_compile * 1e3:.0f}, {kiln_compile * 1e3:.0f} |", flush=True)
    return ratio, xla_compile / kiln_compile


def for_each_program(action, columns):
    print(f"| Program | {' | '.join(columns)} |\n|---" + "|--:" * len(columns) + "|")
    for suite in options.suite.split(","):
        for make in runpy.run_path(str(Path(__file__).parent / f"programs/{suite}.py"))["PROGRAMS"]:
            if not options.only or make.__name__ in options.only.split(","):
                made = make()
                with jax.enable_x64(any(x.dtype == "f8" for x in jax.tree.leaves(made.inputs))):
                    yield make.__name__, action(make.__name__, made)


if options.memory:
    rows = dict(for_each_program(weigh, ["XLA's plan, MB", "XLA's heap", "kiln", "Other allocations"]))
    sys.exit(not all(rows.values()))

rows = dict(for_each_program(measure, ["XLA", "ONNX Runtime", "kiln", "Ratio", "Share of the floor",
                                       "Compile ms: XLA, kiln"]))
ratios, compiles = ({name: row[i] for name, row in rows.items()} for i in range(2))
worst = min(ratios, key=ratios.get)
print(f"\nGeometric mean {geometric_mean(min(ratio, 4) for ratio in ratios.values()):.2f}, "
      f"median {median(ratios.values()):.2f}; worst is {worst} at {ratios[worst]:.2f}. "
      f"They compile {geometric_mean(compiles.values()):.1f} times as fast as on XLA.")
