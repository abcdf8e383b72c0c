"""One kernel for each way in which the scheduler can run one, against NumPy. Inputs are small whole
numbers, so sums are exact in any order."""

import sys
from pathlib import Path

import kiln
import numpy as np
import pytest

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from graph import kernel_text  # noqa: E402

CONTRACTIONS = {
    "split_product": ("ki,kj->ij", (2051, 17), (2051, 32)),
    "split_columns": ("k,kj->j", (1100,), (1100, 300)),
    "streamed_rows": ("ik,kj->ij", (3, 21), (21, 2100)),
    "short_side_as_rows": ("ik,jk->ij", (3, 300), (41, 300)),
    "staged_results": ("ik,jk->ij", (64, 200), (700, 200)),
    "tail_of_two_vectors": ("ik,kj->ij", (31, 300), (300, 64 + 37)),
    "interleaved_stores": ("ci,i->ic", (3, 1001), (1001,)),
    "strided_lanes": ("ijc,i->ji", (37, 9, 5), (37,)),
    "empty_reduction": ("ik,kj->ij", (40, 0), (0, 70)),
}


@pytest.fixture(scope="module")
def run():
    with kiln.Engine(threads=2) as engine:
        yield lambda build, inputs, is_dynamic: engine.load(
            kernel_text(build, inputs, is_dynamic), name="plan"
        ).kernel(*inputs)


def whole_numbers(shape):
    return np.random.default_rng(len(shape)).integers(-3, 4, shape).astype("f4")


@pytest.mark.parametrize("name", CONTRACTIONS)
def test_a_contraction_is_exact(run, name):
    spec, *shapes = CONTRACTIONS[name]
    inputs = [whole_numbers(shape) for shape in shapes]

    def build(g, a, b):
        is_reduction = set(spec.split("->")[0]) - set(spec.split("->")[1]) != {","}
        return g.einsum(spec, a, b) if is_reduction else g.map(spec, lambda a, b: a * b, a, b)

    np.testing.assert_array_equal(run(build, inputs, name == "tail_of_two_vectors"), np.einsum(spec, *inputs))


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_a_search_that_skips_finds_the_first_of_equals_and_passes_over_nans(run, is_dynamic):
    x = np.stack([whole_numbers((5003,)), np.arange(5003, dtype="f4"), np.zeros(5003, "f4")])
    x[2, [5, 4000]], x[2, [2500, 2501, 5002]] = np.nan, 1

    def build(g, x):
        def body(x, most, where):
            wins = x > most
            return [wins.select(x, most), wins.select(g.index(1).cast("index_cast", "i32"), where)]

        return g.generic("ij->i", body, [x], [g.filled(x.sizes[:1], kind, -9) for kind in ("f32", "i32")])[1]

    np.testing.assert_array_equal(run(build, [x], is_dynamic), np.nanargmax(x, 1))


@pytest.mark.parametrize("shape", [(0, 5), (5, 0), (300, 3), (7, 9000)])
def test_a_chain_fits_its_tile_to_dynamic_sizes(run, shape):
    def build(g, x):
        squares = g.map("ij,i->ij", lambda x, total: (x - total) * x, x, g.sum("ij->i", x))
        return g.map("ij,i->ij", lambda x, total: x + total, squares, g.sum("ij->i", squares))

    x = whole_numbers(shape)
    squares = (x - x.sum(1, keepdims=True)) * x
    np.testing.assert_array_equal(run(build, [x], True), squares + squares.sum(1, keepdims=True))
