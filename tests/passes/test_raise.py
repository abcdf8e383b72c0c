"""Linalg ops on memrefs are fused as those on tensors are, and give what they give one by one."""

import os
import random

import kiln
import numpy as np
import pytest

N = 256
SEEDS = int(os.environ.get("KILN_SEEDS", 8))


def function(size, body):
    """%x and %y are arguments. The result %r, and those of %a, %b and %v that the body names, are allocated."""
    types = {name: kind for name, kind in (("%a", "!m"), ("%b", "!m"), ("%v", "!v"), ("%r", "!m")) if name in body}
    sizes = {"!m": "%n, %n", "!v": "%n"} if size == "?" else {}
    return f"""!m = memref<{size}x{size}xf32>  !v = memref<{size}xf32>
      func.func @f(%x: !m, %y: !m) -> !m {{
        %c0 = arith.constant 0 : index  %n = memref.dim %x, %c0 : !m  %z = arith.constant 0.0 : f32
        {" ".join(f"{name} = memref.alloc({sizes.get(kind, '')}) : {kind}" for name, kind in types.items())}
        {body}
        {" ".join(f"memref.dealloc {name} : {kind}" for name, kind in types.items() if name != "%r")}
        return %r : !m }}"""


def call(text, level, overlaps=False):
    """The result, what the arguments hold afterwards, and the statistics."""
    memory = np.random.default_rng(0).integers(-2, 3, 2 * N * N).astype(np.float32)
    start = 3 if overlaps else N * N
    x, y = memory[:N * N].reshape(N, N), memory[start:start + N * N].reshape(N, N)
    with kiln.Engine(threads=1, opt_level=level) as engine:
        context = engine.context()
        return context.call(engine.load(text).f, x, y), memory, context.statistics


FUSED = {
    "dense_layer": """linalg.fill ins(%z : f32) outs(%a : !m)
        linalg.matmul ins(%x, %y : !m, !m) outs(%a : !m)
        linalg.map ins(%a : !m) outs(%r : !m) (%in: f32, %out: f32) {
          %relu = arith.maximumf %in, %z : f32  linalg.yield %relu : f32 }""",
    "softmax": "linalg.exp ins(%x : !m) outs(%a : !m)  linalg.softmax dimension(1) ins(%a : !m) outs(%r : !m)",
    "row_sums": """linalg.exp ins(%x : !m) outs(%a : !m)  linalg.fill ins(%z : f32) outs(%v : !v)
        linalg.reduce { arith.addf } ins(%a : !m) outs(%v : !v) dimensions = [1]
        linalg.broadcast ins(%v : !v) outs(%r : !m) dimensions = [1]""",
    "through_views": """linalg.abs ins(%x : !m) outs(%a : !m)
        %flat = memref.collapse_shape %a [[0, 1]] : !m into memref<ALLxf32>
        %square = memref.expand_shape %flat [[0, 1]] output_shape [SIZE, SIZE] : memref<ALLxf32> into !m
        linalg.transpose ins(%square : !m) outs(%r : !m) permutation = [1, 0]""",
    "argument_in_place": """linalg.abs ins(%y : !m) outs(%a : !m)  linalg.add ins(%a, %y : !m, !m) outs(%y : !m)
        linalg.negf ins(%y : !m) outs(%r : !m)""",
}


@pytest.mark.parametrize("size", [N, "?"])
@pytest.mark.parametrize("name", FUSED)
def test_a_local_buffer_is_neither_allocated_nor_copied(name, size):
    text = function(size, FUSED[name].replace("ALL", str(N * N if size == N else "?"))
                    .replace("SIZE", str(N if size == N else "%n")))
    (got, memory, statistics), (wanted, wanted_memory, _) = call(text, 2), call(text, 0)
    assert np.allclose(got, wanted, rtol=1e-5) and np.array_equal(memory, wanted_memory)
    assert (statistics.allocations, statistics.bytes_copied) == (1, 0)


STEPS = [
    "linalg.fill ins(%z : f32) outs({0} : !m)",
    "linalg.copy ins({1} : !m) outs({0} : !m)",
    "linalg.negf ins({1} : !m) outs({0} : !m)",
    "linalg.max ins({1}, {2} : !m, !m) outs({0} : !m)",
    "linalg.sub ins({1}, {2} : !m, !m) outs({0} : !m)",
    "linalg.transpose ins({1} : !m) outs({0} : !m) permutation = [1, 0]",
    """linalg.fill ins(%z : f32) outs(%v : !v)
       linalg.reduce {{ arith.maximumf }} ins({1} : !m) outs(%v : !v) dimensions = [1]
       linalg.broadcast ins(%v : !v) outs({0} : !m) dimensions = [0]""",
    "%e{3} = memref.load {1}[%c0, %c0] : !m  memref.store %e{3}, {0}[%c0, %c0] : !m",
]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_runs_give_what_they_give_unfused(seed):
    chance = random.Random(seed)
    body = "".join(f"linalg.negf ins(%x : !m) outs({name} : !m)\n" for name in ("%a", "%b", "%r"))
    for i in range(8):
        body += chance.choice(STEPS).format(*chance.choices(["%a", "%b", "%r", "%r", "%x", "%y"], k=3), i) + "\n"
    text, overlaps = function(chance.choice([N, "?"]), body), chance.random() < 0.5
    for got, wanted in zip(call(text, 2, overlaps)[:2], call(text, 0, overlaps)):
        assert np.array_equal(got, wanted)
