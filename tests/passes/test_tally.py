"""A histogram that is counted in chunks has the counts of the loop as written."""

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
def tally(request):
    with kiln.Engine(threads=request.param) as engine:
        yield engine.load(TEXT).f


@pytest.mark.parametrize("length", [0, 9, 65_541, 200_003, 1_300_007])
def test_each_key_counts_once(tally, length):
    keys = np.random.default_rng(length).integers(0, 100, length, "i4")
    expected = START + np.bincount(keys[5:], np.arange(length)[5:], 100).astype("i8")
    np.testing.assert_array_equal(tally(keys, START, 5), expected)


def test_the_first_bad_key_is_reported(tally):
    keys = np.zeros(1_000_000, "i4")
    keys[[400_000, 900_000]] = 100, 777
    with pytest.raises(kiln.Error, match="index 100 is out of bounds"):
        tally(keys, START, 0)
