"""Functions on tensors are inlined, so that fusion sees through them, while a budget lasts."""

import kiln
import numpy as np

T = "tensor<65536xi32>"


def doubling(depth):
    """@f0 takes 70 ops to add 70 times %w, and each later function calls the one before it twice."""
    adds = "".join(f"%v{i + 1} = arith.addi %v{i}, %w : {T}\n" for i in range(70))
    text = f"func.func private @f0(%v0: {T}, %w: {T}) -> {T} {{ {adds} return %v70 : {T} }}"
    for i in range(depth):
        text += f"""func.func {'private' if i + 1 < depth else ''} @f{i + 1}(%x: {T}, %w: {T}) -> {T} {{
            %y = call @f{i}(%x, %w) : ({T}, {T}) -> {T}
            %z = call @f{i}(%y, %w) : ({T}, {T}) -> {T}
            return %z : {T} }}"""
    return text


def test_a_large_callee_that_is_called_twice_is_fused():
    x = np.arange(65536, dtype=np.int32)
    with kiln.Engine(threads=1) as engine:
        context = engine.context()
        assert np.array_equal(context.call(engine.load(doubling(1)).f1, x, x), 141 * x)
        assert context.statistics.peak_bytes < 1.1 * x.nbytes


def test_calls_that_double_at_each_level_load():
    with kiln.Engine(threads=1) as engine:
        assert engine.load(doubling(60)).f60
