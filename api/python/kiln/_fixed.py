"""Hands the host's arrays to a load: weights by name, and fixed arguments."""

import ctypes
import numbers
import operator
from typing import Any, SupportsIndex

import numpy as np

from . import _values
from . import _native
from ._errors import Code, Error, c_string, check
from ._library import DYNAMIC, SCALAR, Value, lib


class Sizes(tuple[int | None, ...]):
    """For `Engine.specialize`: an argument that stays one, with these sizes. None leaves a size dynamic."""

    def __new__(cls, *sizes: SupportsIndex | None) -> "Sizes":
        if not all(size is None or isinstance(size, numbers.Integral) and 0 <= int(size) < 2**63 for size in sizes):
            raise Error(Code.BAD_ARGUMENT, f"each size must be None or a whole number that is not negative: {sizes}")
        plain: list[Any] = [None if size is None else operator.index(size) for size in sizes]
        return super().__new__(cls, plain)

    def __getnewargs__(self) -> tuple[int | None, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"kiln.Sizes({', '.join(map(str, self))})"


def is_value(given: object) -> bool:
    return given is not None and not isinstance(given, Sizes)


def _lend(entry: Any, where: tuple[object, ...], value: Value, lender: object) -> None:
    release, user = _native.hand_over(lender)
    error = entry(*where, ctypes.byref(value), release, user)
    if error:
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(release)(user)
    check(error)


def bind(options: int, name: str, array: object) -> None:
    _lend(lib.kiln_load_options_bind, (options, c_string(name)), *_values.borrow(array, 0, f"the weight '{name}'"))


def fix(options: int, function: str, position: int, given: object) -> None:
    where = (options, c_string(function), position)
    if isinstance(given, Sizes):
        sizes = (ctypes.c_int64 * len(given))(*(DYNAMIC if size is None else size for size in given))
        check(lib.kiln_load_options_fix_sizes(*where, len(given), sizes))
        return
    is_number = isinstance(given, (numbers.Number, np.generic))
    value, lender = _values.borrow(np.asarray(given) if is_number else given, 0, f"argument {position}")
    if is_number:
        value.kind = SCALAR
        ctypes.memmove(value.scalar, value.data, np.asarray(given).nbytes)
    _lend(lib.kiln_load_options_fix, where, value, lender)
