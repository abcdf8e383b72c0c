"""The conversions that the extension leaves to Python: rare element types, and every refusal."""

import contextlib
import ctypes
import functools
import importlib
import numbers
import sys
from typing import Any, NamedTuple, NoReturn, cast

import numpy as np
from numpy.typing import NDArray

from ._errors import Code, Error
from ._library import ElementInfo, Value, lib
from . import _native  # After _library, which says where it is.

SIGNED, UNSIGNED, FLOAT, COMPLEX = 1, 2, 3, 4
POINTER = 32
_CTYPES_POINTERS = (
    ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p, ctypes.CFUNCTYPE(None).__mro__[1],
    type(ctypes.byref(ctypes.c_int())),
)


class Element(NamedTuple):
    """A row of the library's table. One that NumPy lacks is stored as the bits of an unsigned integer."""

    name: str
    dtype_name: str
    family: int
    bits: int
    is_in_numpy: bool
    storage: np.dtype[Any]


def _read_elements() -> dict[int, Element]:
    elements: dict[int, Element] = {}
    while address := lib.kiln_describe_element(number := len(elements) + 1):
        row = ElementInfo.from_address(address)
        dtype = row.dtype.decode()
        storage = np.dtype(dtype if row.format or row.bits == 128 else f"u{row.bytes}")
        elements[number] = Element(row.name.decode(), dtype, row.family, row.bits, bool(row.format), storage)
    return elements


_ELEMENTS = _read_elements()
_OF_ML_DTYPES = {row.dtype_name: element for element, row in _ELEMENTS.items() if not row.is_in_numpy}
_UNSIGNED_OF_WIDTH = {
    row.bits: element for element, row in _ELEMENTS.items() if row.family == UNSIGNED and element != POINTER
}


def refuse(role: str, position: int, fault: str) -> NoReturn:
    name = role if position < 0 else f"{role} {position}"
    raise Error(Code.BAD_ARGUMENT, f"{name} {fault}") from None


def refuse_outputs(wanted: int, given: int) -> NoReturn:
    refuse("out", -1, f"needs an array or None for each of {wanted} results, got {given}")


def refuse_results(wanted: int) -> NoReturn:
    refuse("a host function", -1, f"must return a tuple of {wanted} results")


def refuse_closed() -> NoReturn:
    raise Error(Code.BAD_ARGUMENT, "the engine is closed")


@functools.cache
def dtype_of(element: int) -> Any:
    """None for an element that no array can hold."""
    row = _ELEMENTS.get(element)
    if row and not row.is_in_numpy:
        with contextlib.suppress(ImportError, AttributeError):
            return np.dtype(getattr(importlib.import_module("ml_dtypes"), row.dtype_name))
    return row and row.storage


def _element_of_ml_dtypes(given: object) -> int:
    """0 unless it is an array or a number of a type that NumPy lacks."""
    return _OF_ML_DTYPES.get(getattr(getattr(given, "dtype", None), "name", ""), 0)


def _number_for(given: Any, element: int) -> Any:
    """What to store for `given`, or None if it would not keep its value. Floats may be rounded."""
    row = _ELEMENTS[element]
    if isinstance(given, (np.ndarray, np.generic)) and given.ndim == 0:
        given = given.item()
    kind: Any = {FLOAT: numbers.Real, COMPLEX: numbers.Complex}.get(row.family, numbers.Integral)
    if not isinstance(given, kind):
        return None
    if row.family in (FLOAT, COMPLEX):
        return given if row.is_in_numpy else lib.kiln_float_to_bits(element, float(given))
    number, span = int(given), 1 << row.bits
    if not 0 <= number + span // 2 * (row.family == SIGNED) < span:
        return None
    if row.bits == 128:
        return (number % span).to_bytes(16, sys.byteorder)
    return number if row.is_in_numpy else number % span


def _stored(items: list[Any], element: int, role: str, position: int) -> NDArray[Any]:
    array = np.empty(len(items), _ELEMENTS[element].storage)
    with np.errstate(over="ignore"):
        for i, item in enumerate(items):
            with contextlib.suppress(OverflowError):
                if (number := _number_for(item, element)) is not None:
                    array[i] = number
                    continue
            is_short = isinstance(item, (int, float, np.number)) and -1e40 < item < 1e40
            shown = item if is_short else type(item).__name__
            refuse(role, position, f"needs {_ELEMENTS[element].name}, got {shown}")
    return array


def _element_holding(items: list[Any], element: int) -> int:
    """As in MLIR's text, a signless integer may be given as unsigned. The call refuses that for siN."""
    row = _ELEMENTS[element]
    if row.family != SIGNED or row.name == "index":
        return element
    half = 1 << (row.bits - 1)
    is_unsigned = any(isinstance(item, numbers.Integral) and half <= int(item) < 2 * half for item in items)
    return _UNSIGNED_OF_WIDTH[row.bits] if is_unsigned else element


def _address_of(given: Any, role: str, position: int) -> Any:
    """What a pointer is given as: None, an address, a ctypes pointer or a contiguous buffer."""
    given = getattr(given, "_as_parameter_", given)  # As ctypes does, for an array's `.ctypes` and the like.
    if given is None or isinstance(given, numbers.Integral):
        return given or 0
    if isinstance(given, _CTYPES_POINTERS):
        return ctypes.cast(cast(Any, given), ctypes.c_void_p).value or 0
    if isinstance(given, (ctypes.Structure, ctypes.Union, ctypes.Array)):
        return ctypes.addressof(given)
    if not isinstance(given, np.generic):
        with contextlib.suppress(BufferError, TypeError, ValueError):
            return np.frombuffer(given, np.uint8).ctypes.data
    wanted = "an address, a ctypes pointer or a contiguous buffer"
    refuse(role, position, f"needs {wanted}, got {type(given).__name__}")


def encode(given: object, address: int, role: str, position: int) -> None:
    """Fills in the scalar of the kiln_value at `address`, whose element type is set."""
    value = Value.from_address(address)
    if value.element == POINTER:
        given = _address_of(given, role, position)
    if value.element:  # Otherwise the call refuses the function's type.
        value.element = _element_holding([given], value.element)
        raw = _stored([given], value.element, role, position).tobytes()
        ctypes.memmove(value.scalar, raw, len(raw))


def decode_wide(address: int) -> int:
    """The integer of 128 bits in the kiln_value at `address`."""
    value = Value.from_address(address)
    return int.from_bytes(bytes(value.scalar), sys.byteorder, signed=_ELEMENTS[value.element].family == SIGNED)


def _export(array: Any) -> object:
    try:
        return array.__dlpack__(max_version=(1, 0))
    except TypeError:
        return array.__dlpack__()


def _convert(given: Any, element: int, role: str, position: int) -> tuple[object, int]:
    """What `__array__` gives may be a copy, to which a write would be lost. Then it is read-only."""
    array = np.asarray(given)
    if array.dtype.kind in "OMm":
        refuse(role, position, f"needs an array of numbers, got one of {array.dtype}")
    if array.flags.writeable and array.size and not np.may_share_memory(array, np.asarray(given)):
        array = array.view()
        array.flags.writeable = False
    return adapt(array, element, role, position) if _element_of_ml_dtypes(array) else (array, element)


def _from_plain_list(given: Any, element: int) -> tuple[NDArray[Any], int] | None:
    """Has NumPy convert all the numbers at once. None unless they are of the element's kind, and all fit."""
    row = _ELEMENTS[element]
    try:
        plain = np.array(given)
    except (TypeError, ValueError):
        return None
    kinds = {FLOAT: "biuf", COMPLEX: "biufc"}.get(row.family, "biu")
    if not (row.is_in_numpy and plain.size and plain.dtype.kind in kinds):
        return None
    if row.family in (FLOAT, COMPLEX):
        with np.errstate(over="ignore"):
            return plain.astype(row.storage), element
    element = _element_holding([plain.max()], element)
    array = plain.astype(_ELEMENTS[element].storage)
    return (array, element) if np.array_equal(array, plain) else None


def _from_any_list(given: Any, element: int, role: str, position: int) -> tuple[NDArray[Any], int]:
    nested = np.array(given, object)
    items = list(nested.flat)
    element = _element_holding(items, element)
    return _stored(items, element, role, position).reshape(nested.shape), element


def adapt(given: Any, element: int, role: str, position: int) -> tuple[object, int]:
    """For an object that is not a buffer itself: a buffer or a DLPack capsule, and the element whose
    bits it holds if it has unsigned integers."""
    if held := _element_of_ml_dtypes(given):
        return np.asarray(given).view(_ELEMENTS[held].storage), held
    if hasattr(given, "__dlpack__"):
        try:
            return _export(given), element
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            refuse(role, position, f"cannot be shared: {error}")
    if hasattr(given, "__array__") and not isinstance(given, (np.ndarray, np.generic)):
        return _convert(given, element, role, position)
    if not element or not isinstance(given, (list, tuple, numbers.Number)):
        refuse(role, position, f"needs an array, got {type(given).__name__}")
    array, element = _from_plain_list(given, element) or _from_any_list(given, element, role, position)
    array.flags.writeable = False  # A write to this copy would be lost.
    return array, element


def borrow(array: object, element: int, role: str) -> tuple[Value, object]:
    """A description of the array, and the object that keeps it good."""
    value = Value()
    return value, _native.borrow(array, element, ctypes.addressof(value), role)


def wrap(value: Value) -> NDArray[Any]:
    """Takes over the array in `value`, which is left empty."""
    return _native.wrap(ctypes.addressof(value))


def view(value: Value) -> NDArray[Any]:
    """An array that is good only while `value` is."""
    unowned = Value.from_buffer_copy(value)
    unowned.owner = None
    return wrap(unowned)


def write_back(memref: NDArray[Any], copy: NDArray[Any]) -> None:
    if memref.tobytes() != copy.tobytes():
        memref[...] = copy


_numpy = importlib.import_module(f"numpy.{'core' if np.__version__.startswith('1.') else '_core'}._multiarray_umath")
_native.connect(lib._handle, _numpy._ARRAY_API, sys.modules[__name__])
