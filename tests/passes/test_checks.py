"""Each check that check-shapes and check-bounds insert lets one call of traps.mlir through, and stops
its neighbour with the right code, place and message."""

import re
from pathlib import Path

import kiln
import numpy as np
import pytest

TEXT = Path(__file__).with_name("traps.mlir").read_text()
CASE = r"// good: ([^\n]*)\n// bad: ([^\n]*)\nfunc.func @(\w+).*?// traps: (\w+) ([^\n]*)\n"
CASES = {match[3]: match for match in re.finditer(CASE, TEXT, re.DOTALL)}


def ones(*shape):
    return np.ones(shape, np.float32)


def misaligned(by):
    raw = ones(64)
    return raw[(-raw.ctypes.data % 64) // 4 + by:][:8]


def arguments(text):
    return eval(f"[{text}]", {"f": ones, "misaligned": misaligned, "np": np})


@pytest.fixture(scope="module", params=[0, 2], ids=["O0", "O2"])
def module(request):
    with kiln.Engine(opt_level=request.param, threads=2) as engine:
        yield engine.load(TEXT, name="traps")


def test_each_function_is_a_case():
    assert len(CASES) == TEXT.count("func.func")


@pytest.mark.parametrize("name", CASES)
def test_only_the_wrong_call_traps(module, name):
    good, bad, _, code, message = CASES[name].groups()
    with pytest.raises(kiln.Error) as raised:
        module[name](*arguments(bad))
    assert raised.value.code == kiln.Code[f"TRAP_{code}"]
    assert raised.value.line == TEXT.count("\n", 0, CASES[name].end()) + 1
    assert message in raised.value.message
    module[name](*arguments(good))


@pytest.mark.parametrize("level", [0, 2])
def test_what_is_computed_in_a_slice_waits_for_the_slices_check(level):
    put = kiln.Engine(opt_level=level).load("""
      func.func @put(%whole: tensor<?xf32> {bufferization.writable = true}, %x: tensor<4xf32>, %i: index)
          -> tensor<?xf32> {
        %empty = tensor.empty() : tensor<4xf32>
        %y = linalg.negf ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
        %r = tensor.insert_slice %y into %whole[%i] [4] [1] : tensor<4xf32> into tensor<?xf32>
        return %r : tensor<?xf32>
      }""").put
    memory = ones(16)
    with pytest.raises(kiln.Error, match="out of bounds"):
        put(memory[:8], ones(4), 10)
    assert (memory == 1).all()
    assert put(memory[:8], ones(4), 4).tolist() == [1] * 4 + [-1] * 4


@pytest.mark.parametrize("level", [0, 2])
def test_a_gathers_slice_must_fit_even_if_only_part_of_it_is_read(level):
    first = kiln.Engine(opt_level=level).load("""
      func.func @first(%table: tensor<3x?xf32>, %rows: tensor<2x1xi32>) -> tensor<2x1xf32> {
        %all = "stablehlo.gather"(%table, %rows) {slice_sizes = array<i64: 1, 5>,
          dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
                                                index_vector_dim = 1>}
          : (tensor<3x?xf32>, tensor<2x1xi32>) -> tensor<2x5xf32>
        %r = stablehlo.slice %all [0:2, 0:1] : (tensor<2x5xf32>) -> tensor<2x1xf32>
        return %r : tensor<2x1xf32>
      }""").first
    rows = np.int32([[2], [0]])
    assert first(np.arange(15, dtype="f4").reshape(3, 5), rows).tolist() == [[10], [0]]
    with pytest.raises(kiln.Error, match="slice of size 5 does not fit a dimension of size 4"):
        first(ones(3, 4), rows)
