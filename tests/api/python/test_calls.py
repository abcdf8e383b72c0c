"""Arguments, results and errors of the Python binding."""

import array
import ctypes
import gc
import pickle
import weakref

import kiln
import numpy as np
import pytest

DOUBLE = """
func.func @double(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = arith.addf %x, %x : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}"""
GRID = np.arange(12, dtype=np.float32).reshape(3, 4)
STORE = """
func.func @store(%m: memref<?xi32>, %i: index) {
  %seven = arith.constant 7 : i32
  memref.store %seven, %m[%i] : memref<?xi32>
  return
}"""


def identity(engine, type):
    return engine.load(f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}").f


class OnlyDlpack:
    def __init__(self, wrapped):
        self.__dlpack__ = wrapped.__dlpack__


@pytest.mark.parametrize("given", [GRID, GRID.T, GRID[::-1, ::2], GRID[:0], np.broadcast_to(GRID[0], (5, 4))])
def test_a_tensor_takes_any_strides(engine, given):
    result = engine.load(DOUBLE).double(given)
    assert type(result) is np.ndarray and result.flags.writeable
    np.testing.assert_array_equal(result, 2 * given, strict=True)


@pytest.mark.parametrize("element, dtype", [
    ("i1", bool), ("i8", np.int8), ("ui8", np.uint8), ("i16", np.int16), ("i32", np.int32),
    ("ui64", np.uint64), ("index", np.int64), ("f16", np.float16), ("f64", np.float64),
    ("complex<f32>", np.complex64), ("complex<f64>", np.complex128),
])
def test_each_element_type_comes_back_as_it_went(engine, element, dtype):
    given = np.array([0, 1, 100]).astype(dtype)
    np.testing.assert_array_equal(identity(engine, f"tensor<3x{element}>")(given), given, strict=True)
    scalar = identity(engine, element)
    assert scalar(given[2]) == scalar(given[2].item()) == given[2]


def test_bf16_is_rounded_as_a_scalar_and_is_bits_in_an_array(engine):
    assert identity(engine, "bf16")(1.01) == 1.0078125
    bits = np.array([0x3F80, 0xC000], np.uint16)
    assert identity(engine, "tensor<2xbf16>")(bits).tobytes() == bits.tobytes()


def test_rank_zero_and_unranked(engine):
    assert identity(engine, "tensor<f32>")(np.array(2, np.float32)).shape == ()
    np.testing.assert_array_equal(identity(engine, "tensor<*xf32>")(GRID), GRID)


def test_any_buffer_or_dlpack_array_is_written_in_place(engine):
    store = engine.load(STORE).store
    items, raw, exported = array.array("i", [0, 0]), (ctypes.c_int32 * 2)(), np.zeros(2, np.int32)
    for given in items, raw, OnlyDlpack(exported):
        assert store(given, 1) is None
    assert list(items) == list(raw) == list(exported) == [0, 7]


def test_a_list_is_converted_unless_it_would_be_written(engine):
    assert engine.load(DOUBLE).double([[1, 2.5]]).tolist() == [[2, 5]]
    with pytest.raises(kiln.Error, match="read-only"):
        engine.load(STORE).store([0, 0], 1)


def test_out_is_computed_into_and_returned(engine):
    double, out = engine.load(DOUBLE).double, np.zeros((4, 3), np.float32).T
    assert double(GRID, out=out) is out
    np.testing.assert_array_equal(out, 2 * GRID)


def test_several_results_are_a_tuple(engine):
    both = engine.load("""func.func @both(%x: tensor<2xi32>, %y: f32) -> (tensor<2xi32>, f32) {
      return %x, %y : tensor<2xi32>, f32 }""").both
    out = np.zeros(2, np.int32)
    first, second = both([1, 2], 0.5, out=(out, None))
    assert first is out and out.tolist() == [1, 2] and second == 0.5


@pytest.mark.parametrize("arguments, out, message", [
    ((), None, "takes 1 argument, got 0"),
    ((GRID.astype(np.float64),), None, "f64"),
    ((GRID[0],), None, "argument"),
    (("text",), None, "needs an array, got str"),
    ((GRID.astype(">f4"),), None, "byte order"),
    ((np.zeros((2, 2), "f4, i1")["f0"],), None, "not whole elements"),
    ((np.zeros((1,) * 13, np.float32),), None, "more dimensions"),
    ((GRID,), (None, None), "each of 1 results, got 2"),
    ((GRID,), np.broadcast_to(GRID, (3, 4)), "read-only"),
])
def test_a_wrong_argument_is_refused(engine, arguments, out, message):
    double = engine.load(DOUBLE).double
    with pytest.raises(kiln.Error, match=message) as caught:
        double(*arguments, out=out)
    assert caught.value.code == kiln.Code.BAD_ARGUMENT
    assert double(GRID)[0, 1] == 2


@pytest.mark.parametrize("type, given", [
    ("i32", 2**32), ("i8", -129), ("ui8", -1), ("i1", 2), ("i64", 10**5000), ("i32", 1.5), ("f32", 1j),
    ("f64", 10**400), ("f32", GRID), ("f32", "1"),
], ids=lambda item: item if isinstance(item, str) else "")
def test_a_scalar_that_would_lose_its_value_is_refused(engine, type, given):
    with pytest.raises(kiln.Error, match=f"needs {type}, got"):
        identity(engine, type)(given)


@pytest.mark.parametrize("type, least, greatest", [
    ("si4", -8, 7), ("ui4", 0, 15), ("si16", -2**15, 2**15 - 1), ("ui32", 0, 2**32 - 1), ("si64", -2**63, 2**63 - 1),
    ("ui64", 0, 2**64 - 1),
])
def test_an_integer_crosses_alone_or_in_a_list_only_if_it_fits(engine, type, least, greatest):
    scalar, array = identity(engine, type), identity(engine, f"tensor<2x{type}>")
    assert (scalar(least), scalar(greatest), array([0, greatest])[1]) == (least, greatest, greatest)
    for wrong in least - 1, greatest + 1, 0.5:
        with pytest.raises(kiln.Error):
            scalar(wrong)
        with pytest.raises(kiln.Error):
            array([0, wrong])


def test_only_a_signless_integer_may_be_given_as_unsigned(engine):
    assert identity(engine, "i32")(0xFFFFFFFF) == -1
    assert identity(engine, "tensor<2xi8>")([255, 1]).tolist() == [-1, 1]
    with pytest.raises(kiln.Error, match="must be si8"):
        identity(engine, "si8")(200)


@pytest.mark.parametrize("type", ["i3", "i96", "vector<2xf32>"])
def test_a_type_that_a_host_cannot_pass_is_named(engine, type):
    with pytest.raises(kiln.Error, match=f"no values of type {type}"):
        identity(engine, type)(1)


def test_a_view_keeps_its_argument_alive_and_read_only(engine):
    view_of, given = identity(engine, "memref<?xi8>"), np.arange(4, dtype=np.int8)
    given.flags.writeable = False
    view, watcher = view_of(given), weakref.ref(given)
    assert np.shares_memory(view, given) and not view.flags.writeable
    del given
    assert watcher() is not None and view.tolist() == [0, 1, 2, 3]
    del view
    assert watcher() is None


def test_an_error_has_a_code_and_a_location(engine):
    with pytest.raises(kiln.Error) as caught:
        engine.load(STORE, name="store.mlir").store(np.zeros(2, np.int32), 2)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.file, error.line) == (kiln.Code.TRAP_OUT_OF_BOUNDS, "store.mlir", 4)
    assert str(error).startswith("store.mlir:4:3: error: ")


def test_a_result_outlives_its_engine_and_a_function_says_it_is_closed():
    def use_and_close():
        with kiln.Engine(opt_level=0) as engine:
            module = engine.load(DOUBLE)
            double, result, context = module.double, module.double(GRID), engine.context()
        for use in lambda: double(GRID), lambda: module["double"], lambda: engine.load(""), context.cancel:
            with pytest.raises(kiln.Error, match="closed"):
                use()
        return result

    result = use_and_close()
    gc.collect()
    np.testing.assert_array_equal(result, 2 * GRID)


def test_a_function_keeps_an_open_engine_alive():
    double = kiln.Engine(opt_level=0).load(DOUBLE).double
    gc.collect()
    np.testing.assert_array_equal(double(GRID), 2 * GRID)
