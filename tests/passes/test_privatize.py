"""A loop that combines values into private arrays, chunk by chunk, gives what it does as written."""

import kiln
import numpy as np
import pytest

TEXT = """
func.func @f(%keys: tensor<?xi32>, %start: tensor<100xi64>, %from: index) -> tensor<100xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %keys, %c0 : tensor<?xi32>
  %all = scf.for %i = %from to %n step %c1 iter_args(%bins = %start) -> tensor<100xi64> {
    %key = tensor.extract %keys[%i] : tensor<?xi32>
    %bin = arith.index_cast %key : i32 to index
    %weight = arith.index_cast %i : index to i64
    %old = tensor.extract %bins[%bin] : tensor<100xi64>
    %new = arith.addi %old, %weight : i64
    %next = tensor.insert %new into %bins[%bin] : tensor<100xi64>
    scf.yield %next : tensor<100xi64>
  }
  return %all : tensor<100xi64>
}"""
START = np.arange(100)


@pytest.fixture(scope="module", params=[1, 3])
def histogram(request):
    with kiln.Engine(threads=request.param) as engine:
        yield engine.load(TEXT).f


@pytest.mark.parametrize("length", [0, 9, 65_541, 200_003, 1_300_007])
def test_each_key_counts_once(histogram, length):
    keys = np.random.default_rng(length).integers(0, 100, length, "i4")
    expected = START + np.bincount(keys[5:], np.arange(length)[5:], 100).astype("i8")
    np.testing.assert_array_equal(histogram(keys, START, 5), expected)


def test_the_first_bad_key_is_reported(histogram):
    keys = np.zeros(1_000_000, "i4")
    keys[[400_000, 900_000]] = 100, 777
    with pytest.raises(kiln.Error, match="index 100 is out of bounds"):
        histogram(keys, START, 0)


TWO_TABLES = """
!t = tensor<?x?xi32>
func.func @f(%keys: tensor<?xindex>, %sums: !t, %tops: !t, %rounds: index) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %keys, %c0 : tensor<?xindex>
  %all:2 = scf.for %r = %c0 to %rounds step %c1 iter_args(%a = %sums, %b = %tops) -> (!t, !t) {
    %some:2 = scf.for %i = %r to %n step %c1 iter_args(%s = %a, %t = %b) -> (!t, !t) {
      %key = tensor.extract %keys[%i] : tensor<?xindex>
      %x = arith.index_cast %i : index to i32
      %sum = tensor.extract %s[%key, %r] : !t
      %more = arith.addi %x, %sum : i32
      %next_s = tensor.insert %more into %s[%key, %r] : !t
      %top = tensor.extract %t[%r, %key] : !t
      %higher = arith.maxsi %top, %x : i32
      %next_t = tensor.insert %higher into %t[%r, %key] : !t
      scf.yield %next_s, %next_t : !t, !t
    }
    %first = tensor.extract %some#0[%c0, %r] : !t
    %marked = tensor.insert %first into %some#1[%r, %c0] : !t
    scf.yield %some#0, %marked : !t, !t
  }
  return %all#0, %all#1 : !t, !t
}"""


def test_tables_of_any_size_get_what_the_loop_as_written_gives():
    with kiln.Engine(opt_level=0) as plain, kiln.Engine(threads=2) as tuned:
        functions = [engine.load(TWO_TABLES).f for engine in (plain, tuned)]
        for length, bins in [(0, 1), (50, 7), (300_007, 7), (300_007, 200_000)]:
            keys = np.random.default_rng(bins).integers(0, bins, length)
            tables = np.ones((bins + 1, 3), "i4"), np.full((3, bins + 1), -5, "i4")
            np.testing.assert_equal(*(f(keys, *tables, 3) for f in functions))


SCATTER = """
func.func @f(%table: tensor<50{row}xf32>, %keys: tensor<{n}x1xi32>, %rows: tensor<{n}{row}xf32>)
    -> tensor<50{row}xf32> {{
  %all = "stablehlo.scatter"(%table, %keys, %rows) ({{
  ^bb0(%old: tensor<f32>, %given: tensor<f32>):
    %new = stablehlo.{op} %old, %given : tensor<f32>
    stablehlo.return %new : tensor<f32>
  }}) {{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [{window}],
       inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}}
    : (tensor<50{row}xf32>, tensor<{n}x1xi32>, tensor<{n}{row}xf32>) -> tensor<50{row}xf32>
  return %all : tensor<50{row}xf32>
}}"""


def scatter(op, row, **options):
    """Gives kiln's result, and NumPy's from one update after another."""
    random, n = np.random.default_rng(0), 100_003
    table, rows = random.random((50, *row), "f4"), random.random((n, *row), "f4")
    keys = random.integers(-1, 51, (n, 1), "i4")
    text = SCATTER.format(op=op, n=n, row="".join(f"x{size}" for size in row), window="1" * len(row))
    with kiln.Engine(**options) as engine:
        actual = engine.load(text).f(table, keys, rows)
    is_kept = (keys[:, 0] >= 0) & (keys[:, 0] < 50)
    getattr(np, op).at(table, keys[is_kept, 0], rows[is_kept])
    return actual, table


@pytest.mark.parametrize("row", [(), (5,)])
def test_a_segment_sum_is_regrouped_alike_on_any_number_of_threads(row):
    actual, in_order = scatter("add", row, threads=1)
    np.testing.assert_allclose(actual, in_order, rtol=1e-5)
    assert not np.array_equal(actual, in_order)
    np.testing.assert_array_equal(scatter("add", row, threads=3)[0], actual)


def test_strict_fp_keeps_the_order_of_a_segment_sum():
    np.testing.assert_array_equal(*scatter("add", (), strict_fp=True))


def test_a_segment_maximum_is_exact():
    np.testing.assert_array_equal(*scatter("maximum", (5,)))
