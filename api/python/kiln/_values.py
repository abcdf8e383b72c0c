"""The conversions that the extension leaves to Python: rare element types, and every refusal."""

import contextlib
import ctypes
import functools
import importlib
import math
import numbers
import sys
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._errors import Code, Error
from ._library import Value, lib
from . import _native  # After _library, which says where it is.

I8, I64, U8, BF16 = 2, 5, 6, 12
# By kiln_element. NumPy has no bf16, so that is held as its bits.
_NAMES = "? i1 i8 i16 i32 i64 ui8 ui16 ui32 ui64 index f16 bf16 f32 f64".split()
_NAMES += ["complex<f32>", "complex<f64>"]
_DTYPES = [np.dtype(code) for code in "V1 ? i1 i2 i4 i8 u1 u2 u4 u8 i8 f2 u2 f4 f8 c8 c16".split()]


def refuse(role: str, position: int, fault: str) -> NoReturn:
    name = role if position < 0 else f"{role} {position}"
    raise Error(Code.BAD_ARGUMENT, f"{name} {fault}") from None


def refuse_outputs(wanted: int, given: int) -> NoReturn:
    refuse("out", -1, f"needs an array or None for each of {wanted} results, got {given}")


def refuse_closed() -> NoReturn:
    raise Error(Code.BAD_ARGUMENT, "the engine is closed")


@functools.cache
def _bfloat16() -> Any:
    try:
        return importlib.import_module("ml_dtypes").bfloat16
    except ImportError:
        return np.uint16


def dtype_of(element: int) -> Any:
    """None for an element that no array can hold."""
    return np.dtype(_bfloat16()) if element == BF16 else _DTYPES[element] if element else None


def as_bfloat16(bits: Any) -> NDArray[Any]:
    return np.asarray(bits).view(_bfloat16())


def _bfloat16_bits(number: float) -> int:
    """Rounds once, to nearest even."""
    if math.isfinite(number) and abs(number) < 2.0**128:
        unit = 2.0 ** (max(math.frexp(number)[1], -125) - 8)
        number = math.copysign(round(number / unit) * unit, number)
    return int(np.array(number, np.float32).view(np.uint32)) >> 16


def _number_for(given: Any, element: int) -> Any:
    """What to store for `given`, or None if it would not keep its value. Floats may be rounded."""
    dtype = _DTYPES[element]
    if isinstance(given, (np.ndarray, np.generic)) and given.ndim == 0:
        given = given.item()
    if element == BF16:
        return _bfloat16_bits(float(given)) if isinstance(given, numbers.Real) else None
    if dtype.kind in "fc":
        kind = numbers.Real if dtype.kind == "f" else numbers.Complex
        return given if isinstance(given, kind) else None
    if not isinstance(given, numbers.Integral):
        return None
    number, span = int(given), 2 if dtype.kind == "b" else 256**dtype.itemsize
    if dtype.kind != "i":
        return number if 0 <= number < span else None
    return number if -span // 2 <= number < span // 2 else None


def _stored(items: list[Any], element: int, role: str, position: int) -> NDArray[Any]:
    array = np.empty(len(items), _DTYPES[element])
    with np.errstate(over="ignore"):
        for i, item in enumerate(items):
            with contextlib.suppress(OverflowError):
                if (number := _number_for(item, element)) is not None:
                    array[i] = number
                    continue
            is_short = isinstance(item, (int, float, np.number)) and -1e40 < item < 1e40
            shown = item if is_short else type(item).__name__
            refuse(role, position, f"needs {_NAMES[element]}, got {shown}")
    return array


def _element_holding(items: list[Any], element: int) -> int:
    """As in MLIR's text, a signless integer may be given as unsigned. The call refuses that for siN."""
    if not I8 <= element <= I64:
        return element
    half = 256**_DTYPES[element].itemsize // 2
    is_unsigned = any(isinstance(item, numbers.Integral) and half <= int(item) < 2 * half for item in items)
    return element - I8 + U8 if is_unsigned else element


def encode(given: object, address: int, role: str, position: int) -> None:
    """Fills in the scalar of the kiln_value at `address`, whose element type is set."""
    value = Value.from_address(address)
    if value.element:  # Otherwise the call refuses the function's type.
        value.element = _element_holding([given], value.element)
        raw = _stored([given], value.element, role, position).tobytes()
        ctypes.memmove(value.scalar, raw, len(raw))


def decode(address: int) -> Any:
    value = Value.from_address(address)
    number = np.frombuffer(bytes(value.scalar), _DTYPES[value.element], 1)
    if value.element == BF16:
        return (number.astype(np.uint32) << 16).view(np.float32).item()
    return number.item()


def _export(array: Any) -> object:
    try:
        return array.__dlpack__(max_version=(1, 0))
    except TypeError:
        return array.__dlpack__()


def adapt(given: Any, element: int, role: str, position: int) -> object:
    """A buffer or a DLPack capsule, for an object that is not a buffer itself."""
    if isinstance(given, np.ndarray) and given.dtype.name == "bfloat16":
        if element not in (0, BF16):
            refuse(role, position, f"needs elements of {_NAMES[element]}, got bf16")
        return given.view(np.uint16)
    if hasattr(given, "__dlpack__"):
        try:
            return _export(given)
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            refuse(role, position, f"cannot be shared: {error}")
    if not element or not isinstance(given, (list, tuple, numbers.Number)):
        refuse(role, position, f"needs an array, got {type(given).__name__}")
    nested = np.array(given, object)
    items = list(nested.flat)
    array = _stored(items, _element_holding(items, element), role, position)
    array.flags.writeable = False  # A write to this copy would be lost.
    return array.reshape(nested.shape)


def borrow(array: object, element: int, role: str) -> tuple[Value, object]:
    """A description of the array, and the object that keeps it good."""
    value = Value()
    if isinstance(array, np.ndarray) and array.dtype.name == "bfloat16":
        element = element or BF16
    return value, _native.borrow(array, element, ctypes.addressof(value), role)


def wrap(value: Value) -> NDArray[Any]:
    """Takes over the array in `value`, which is left empty."""
    return _native.wrap(ctypes.addressof(value))


def view(value: Value) -> NDArray[Any]:
    """An array that is good only while `value` is."""
    unowned = Value.from_buffer_copy(value)
    unowned.owner = None
    return wrap(unowned)


_native.connect(lib._handle, np.asarray, sys.modules[__name__])
