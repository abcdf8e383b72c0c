"""What a call costs from Python, beside NumPy's own add of the same four elements."""

import timeit

import kiln
import numpy as np

TEXT = """
func.func @number(%x: f32) -> f32 { return %x : f32 }
func.func @add(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %c = arith.addf %a, %b : tensor<?xf32>
  return %c : tensor<?xf32>
}"""
CALLS = ["np.add(a, b)", "np.add(a, b, out=c)", "module.add(a, b)", "module.add(a, b, out=c)",
         "module.number(1.5)"]

with kiln.Engine() as engine:
    names = {"np": np, "module": engine.load(TEXT), **{name: np.ones(4, np.float32) for name in "abc"}}
    rounds = [[timeit.timeit(call, number=200, globals=names) for call in CALLS] for _ in range(500)]
for call, seconds in zip(CALLS, zip(*rounds)):
    print(f"{call:26}{min(seconds) / 200 * 1e9:6.0f} ns")
