"""Random views of one buffer, as arguments and outputs, against NumPy on copies."""

import random

import kiln
import numpy as np
import pytest

TEXT = """
!t = tensor<?x?xi32>
!m = memref<?x?xi32, strided<[?, ?], offset: ?>>
func.func @pair(%a: !t, %b: !t) -> (!t, !t) {
  %difference = arith.subi %a, %b : !t
  return %difference, %a : !t, !t
}
func.func @flip(%a: !t, %shape: !t) -> !t {
  %flipped = linalg.transpose ins(%a : !t) outs(%shape : !t) permutation = [1, 0]
  return %flipped : !t
}
func.func @clear(%a: !t, %m: !m) -> !t {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%m : !m)
  %twice = arith.addi %a, %a : !t
  return %twice : !t
}
func.func @into(%a: !t {bufferization.writable = true}, %b: !t) -> !t {
  %sum = linalg.add ins(%a, %b : !t, !t) outs(%a : !t) -> !t
  return %sum : !t
}"""


def random_view(rng, memory, rows, columns):
    """Half are dense. No two elements of one view are the same memory."""
    if rng.random() < 0.5:
        start = rng.randrange(len(memory) - rows * columns)
        return memory[start:start + rows * columns].reshape(rows, columns)
    grid = memory.reshape(12, 12)
    view = rng.choice([grid, grid.T])[::rng.choice([1, -1, 2]), ::rng.choice([1, -1, -2])]
    return view[rng.randrange(3):, rng.randrange(3):][:rows, :columns]


@pytest.mark.parametrize("opt_level", [0, 2])
def test_tensors_have_value_semantics_whatever_overlaps(opt_level):
    rng = random.Random(opt_level)
    with kiln.Engine(opt_level=opt_level) as engine:
        module = engine.load(TEXT)
        for trial in range(600):
            memory, expected = np.arange(144, dtype=np.int32), np.arange(144, dtype=np.int32)
            size = rng.randrange(5), rng.randrange(5)
            shapes, seeds = [size] * 3 + [size[::-1]] * 2, [rng.random() for _ in range(5)]
            (a, b, out, shape, turned), twins = (
                [random_view(random.Random(seed), whole, *each) for seed, each in zip(seeds, shapes)]
                for whole in (memory, expected)
            )
            old_a, old_b, kind = a.copy(), b.copy(), trial % 4
            if kind == 0:
                twins[2][...] = old_a - old_b
                assert np.array_equal(module.pair(a, b, out=(out, None))[1], old_a), trial
            elif kind == 1:
                twins[4][...] = old_a.T
                module.flip(a, shape, out=turned)
            elif kind == 2:
                twins[1][...] = 0
                twins[2][...] = 2 * old_a
                module.clear(a, b, out=out)
            else:
                assert np.array_equal(module.into(a, b), old_a + old_b), trial
                twins[0][...] = a  # What a writable argument holds afterwards is unspecified.
            assert np.array_equal(memory, expected), trial
