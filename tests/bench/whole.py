"""Times whole JAX programs on kiln, XLA and ONNX Runtime in one run, after checking each result.

A ratio is the best peer's time over kiln's, and none counts for more than 4 in the mean. Weights are fixed
at load, for kiln as for ONNX Runtime. Run it through ./dev bench whole.
"""

import argparse
import os
import runpy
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
options = parser.parse_args()

# The peers size their thread pools when they are imported.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])

import floors  # noqa: E402
import jax  # noqa: E402
import kiln  # noqa: E402
import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
import roofline  # noqa: E402
from harness import seconds  # noqa: E402

# For the expected results and XLA's peak. YNNPACK rounds a float that it converts to a byte, where StableHLO
# truncates, and XLA does not count that library's buffers.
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


def memory_of(main, inputs):
    """Of a warm call: the allocations beyond its results, and its peak."""
    context = engine.context()
    for _ in range(2):
        results = jax.tree.leaves(context.call(main, *inputs))
    return max(context.statistics.allocations - len(results), 0), context.statistics.peak_bytes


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
    extra, peak = memory_of(main, inputs)
    needs = reference.memory_analysis()
    times = " | ".join(f"{best[who] * 1e3:.2f}" if who in best else "-" for who in ("xla", "onnx", "kiln"))
    print(f"| `{name}` | {times} | {ratio:.2f} | {best[floor] / best['kiln']:.0%} {floor} "
          f"| {xla_compile * 1e3:.0f}, {kiln_compile * 1e3:.0f} "
          f"| {(needs.temp_size_in_bytes + needs.output_size_in_bytes) / 1e6:.2f}, {peak / 1e6:.2f} | {extra} |",
          flush=True)
    return ratio, xla_compile / kiln_compile


print("| Program | XLA | ONNX Runtime | kiln | Ratio | Share of the floor | Compile ms: XLA, kiln "
      "| Peak MB: XLA, kiln | Other allocations |")
print("|---" + "|--:" * 8 + "|")
ratios, compiles = {}, {}
for suite in options.suite.split(","):
    for make in runpy.run_path(str(Path(__file__).parent / f"programs/{suite}.py"))["PROGRAMS"]:
        if not options.only or make.__name__ in options.only.split(","):
            made = make()
            with jax.enable_x64(any(x.dtype == "f8" for x in jax.tree.leaves(made.inputs))):
                ratios[make.__name__], compiles[make.__name__] = measure(make.__name__, made)

worst = min(ratios, key=ratios.get)
print(f"\nGeometric mean {geometric_mean(min(ratio, 4) for ratio in ratios.values()):.2f}, "
      f"median {median(ratios.values()):.2f}; worst is {worst} at {ratios[worst]:.2f}. "
      f"They compile {geometric_mean(compiles.values()):.1f} times as fast as on XLA.")
