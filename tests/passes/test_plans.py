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


NARROW_PRODUCTS = {
    "pairs": ("ik,kj->ij", (37, 2500), (2500, 150)),
    "odd_depth": ("ik,kj->ij", (37, 301), (301, 150)),
    "few_columns": ("ik,kj->ij", (37, 600), (600, 11)),
    "rows_transposed": ("ki,kj->ij", (300, 37), (300, 150)),
    "columns_transposed": ("ik,jk->ij", (37, 300), (150, 300)),
    "outer_loop_paired": ("ikl,lkj->ij", (37, 50, 7), (7, 50, 150)),
}


def narrow_numbers(shape, dtype):
    """Half of them are the type's extremes."""
    random, limits = np.random.default_rng(shape), np.iinfo(dtype)
    numbers = random.integers(2 * limits.min - limits.max // 2, limits.max * 3 // 2, shape)
    return numbers.clip(limits.min, limits.max).astype(dtype)


def narrow_sum(spec, extension, **options):
    def body(a, b, total):
        return total + a.cast(extension, "i32") * b.cast(extension, "i32")

    return lambda g, a, b: g.reduce(spec, body, a, b, element="i32", **options)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("name", NARROW_PRODUCTS)
def test_narrow_products_wrap_as_32_bit_ones_do(run, name, dtype):
    spec, *shapes = NARROW_PRODUCTS[name]
    inputs = [narrow_numbers(shape, dtype) for shape in shapes]
    build = narrow_sum(spec, "extsi" if dtype[0] == "i" else "extui")
    np.testing.assert_array_equal(run(build, [x.view("i" + dtype[1]) for x in inputs], False),
                                  np.einsum(spec, *(x.astype("i4") for x in inputs)))


@pytest.mark.parametrize("channels", [3, 20])
def test_a_convolution_of_bytes_is_exact(run, channels):
    x, w = narrow_numbers((13, 12, channels), "i1"), narrow_numbers((2, 3, channels, 70), "i1")
    patches = np.lib.stride_tricks.sliding_window_view(x.astype("i4"), (2, 3), (0, 1))
    build = narrow_sum("h+p w+q c,pqcf->hwf", "extsi", sizes=(12, 10, 70))
    np.testing.assert_array_equal(run(build, [x, w], False), np.einsum("hwcpq,pqcf->hwf", patches, w))


@pytest.mark.parametrize("size", [5003, 9003])
@pytest.mark.parametrize("is_dynamic", [False, True])
def test_a_search_that_skips_finds_the_first_of_equals_and_passes_over_nans(run, is_dynamic, size):
    x = np.stack([whole_numbers((size,)), np.arange(size, dtype="f4"), np.zeros(size, "f4")])
    x[2, [5, 4000]], x[2, [2500, 2501, size - 1]] = np.nan, 1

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
