"""Pointers and arrays of i128 cross between Python and a kernel."""

import ctypes

import kiln
import numpy as np
import pytest

TEXT = """
llvm.mlir.global @calls(0 : i64) : i64
llvm.func @second(%p: !llvm.ptr) -> i32 {
  %at = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32)>
  %x = llvm.load %at : !llvm.ptr -> i32
  llvm.return %x : i32
}
llvm.func @same(%p: !llvm.ptr) -> !llvm.ptr {
  llvm.return %p : !llvm.ptr
}
llvm.func @apply(%f: !llvm.ptr, %x: i32) -> i32 {
  %y = llvm.call %f(%x) : !llvm.ptr, (i32) -> i32
  llvm.return %y : i32
}
llvm.func @count() -> i64 {
  %calls = llvm.mlir.addressof @calls : !llvm.ptr
  %one = llvm.mlir.constant(1 : i64) : i64
  %before = llvm.atomicrmw add %calls, %one monotonic : !llvm.ptr, i64
  llvm.return %before : i64
}
func.func @double(%x: tensor<?xi128>, %y: i128) -> (tensor<?xi128>, i128) {
  %xx = arith.addi %x, %x : tensor<?xi128>
  %yy = arith.addi %y, %y : i128
  return %xx, %yy : tensor<?xi128>, i128
}
"""


class Pair(ctypes.Structure):
    _fields_ = [("first", ctypes.c_int32), ("second", ctypes.c_int32)]


@pytest.fixture(scope="module")
def pointers():
    with kiln.Engine() as engine:
        yield engine.load(TEXT)


def test_a_pointer_is_an_address_a_ctypes_object_or_a_buffer(pointers):
    pair = Pair(1, 7)
    forms = [pair, ctypes.pointer(pair), ctypes.byref(pair), ctypes.addressof(pair), bytes(pair),
             ctypes.c_void_p(ctypes.addressof(pair)), np.array([[1, 7], [0, 0]], np.int32), np.int32([1, 7]).ctypes]
    assert [pointers.second(form) for form in forms] == [7] * len(forms)
    assert (pointers.same(pair), pointers.same(None)) == (ctypes.addressof(pair), 0)


@pytest.mark.parametrize("given", [1.5, np.float64(1.5), "text", -1, np.arange(8)[::2]])
def test_what_is_no_pointer_is_refused(pointers, given):
    with pytest.raises(kiln.Error, match="needs"):
        pointers.same(given)


def test_a_kernel_calls_a_c_function_through_its_pointer(pointers):
    square = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int32)(lambda x: x * x)
    assert pointers.apply(square, 9) == 81


def test_integers_of_128_bits_keep_every_bit(pointers):
    numbers = [2**100 + 1, -3]
    once, scalar = pointers.double(numbers, -(2**90))
    twice, _ = pointers.double(once, 0)
    assert scalar == -(2**91)
    assert [int.from_bytes(x.tobytes(), "little", signed=True) for x in twice] == [4 * x for x in numbers]


def test_a_global_keeps_its_contents_through_a_reload():
    with kiln.Engine(opt_level=0) as engine:
        assert [engine.load(TEXT + "\n" * i, name="m").count() for i in range(2)] == [0, 1]


def test_a_load_can_refuse_raw_accesses():
    with kiln.Engine(refuse_raw_accesses=True) as engine:
        with pytest.raises(kiln.Error, match="'llvm.load' uses a raw pointer"):
            engine.load(TEXT)
        passed_on = "func.func @same(%p: !llvm.ptr) -> !llvm.ptr { return %p : !llvm.ptr }"
        assert engine.load(passed_on).same(64) == 64
