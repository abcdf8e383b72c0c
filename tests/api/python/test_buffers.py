"""Arrays that are not NumPy's, on the way in and on the way out."""

import ctypes
import sys

import numpy as np
import pytest

import kiln

STRIDED = "memref<?xf32, strided<[?], offset: ?>>"
SAME = f"func.func @same(%x: {STRIDED}) -> {STRIDED} {{ return %x : {STRIDED} }}"


@pytest.mark.skipif(sys.version_info < (3, 12), reason="a class could not be a buffer before")
def test_a_result_keeps_the_very_buffer_that_it_views(engine):
    released = []

    class Fresh:
        def __buffer__(self, flags):
            return memoryview(np.arange(3, dtype=np.float32))

        def __release_buffer__(self, view):
            released.append(view)

    view = engine.load(SAME).same(Fresh())
    assert view.tolist() == [0, 1, 2] and not released
    del view
    assert len(released) == 1


def grants(exporter, flags):
    view = ctypes.create_string_buffer(256)
    try:
        ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(exporter), view, flags)
    except BufferError:
        return False
    ctypes.pythonapi.PyBuffer_Release(view)
    return True


@pytest.mark.parametrize("flags", [0, 0x38, 0x58, 0x98], ids=["bytes", "C", "Fortran", "either"])
def test_only_a_contiguous_result_is_given_as_contiguous(engine, flags):
    same, x = engine.load(SAME).same, np.arange(4, dtype=np.float32)
    assert grants(same(x).base, flags)
    assert not grants(same(x[::-1]).base, flags)


class OnDevice:
    """A NumPy array whose DLPack tensor names another kind of memory."""

    def __init__(self, array, device):
        self.array, self.device = array, device

    def __dlpack__(self):
        capsule = self.array.__dlpack__()
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + 8).value = self.device
        return capsule


def test_pinned_host_memory_is_taken_and_a_gpus_is_not(engine):
    same, x = engine.load(SAME).same, np.arange(3, dtype=np.float32)
    for pinned in (3, 11):
        assert same(OnDevice(x, pinned)).tolist() == [0, 1, 2]
    with pytest.raises(kiln.Error, match="not in the CPU's memory"):
        same(OnDevice(x, 2))


@pytest.mark.parametrize("level", [0, 2])
def test_every_byte_but_zero_is_true(level):
    flags = np.arange(256, dtype=np.uint8).view(bool)
    with kiln.Engine(opt_level=level) as engine:
        negated, counted = engine.load("""
          func.func @f(%x: tensor<256xi1>) -> (tensor<256xi1>, tensor<256xi32>) {
            %true = arith.constant dense<true> : tensor<256xi1>
            %negated = arith.xori %x, %true : tensor<256xi1>
            %counted = arith.extui %x : tensor<256xi1> to tensor<256xi32>
            return %negated, %counted : tensor<256xi1>, tensor<256xi32>
          }""").f(flags)
    assert negated.view(np.uint8).tolist() == [1] + [0] * 255 and counted.tolist() == [0] + [1] * 255
