"""Hands the host's arrays to a load: weights by name, and fixed arguments."""

import contextlib
import ctypes
import numbers
import operator
import weakref
from typing import Any, Callable, SupportsIndex

import numpy as np

from . import _values
from . import _native
from ._errors import Code, Error, c_string, check
from ._library import DYNAMIC, SCALAR, lib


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


class Lent:
    """A weight or a fixed argument. Unless it is to be kept, it lasts only while kiln or the host has it."""

    def __init__(self, given: object, keep: bool) -> None:
        self._get: Callable[[], object] = lambda: given
        if not keep:
            with contextlib.suppress(TypeError):
                self._get = weakref.ref(given)
        self._is_weak = isinstance(self._get, weakref.ref)
        self._role, self._shape, self._element = "", [0], 0

    def _is_gone(self, given: object) -> bool:
        return self._is_weak and given is None

    def check_kept(self) -> None:
        if self._is_gone(self._get()):
            raise Error(Code.NOT_FOUND, f"{self._role} has been freed; hold on to it, or load with keep=True")

    def __reduce__(self) -> tuple[Any, ...]:
        given = self._get()
        self.check_kept()
        if not isinstance(given, (Sizes, numbers.Number, np.generic)) and type(given) is not np.ndarray:
            value, _lender = _values.borrow(given, 0, self._role)
            given = _values.view(value).copy()
        return Lent, (given, True)

    def _lend(self, entry: Any, where: tuple[object, ...], role: str, takes_numbers: bool) -> None:
        """Zeros stand in for an array that is gone, since no code depends on what it held."""
        given = self._get()
        if self._is_gone(given):
            given = np.zeros(self._shape, _values.dtype_of(self._element))
        is_number = takes_numbers and isinstance(given, (numbers.Number, np.generic))
        value, lender = _values.borrow(np.asarray(given) if is_number else given, self._element, role)
        self._role, self._shape, self._element = role, value.sizes[:value.rank], value.element
        if is_number:
            value.kind = SCALAR
            ctypes.memmove(value.scalar, value.data, np.asarray(given).nbytes)
        release, user = _native.hand_over((given, lender))
        error = entry(*where, ctypes.byref(value), release, user)
        if error:
            ctypes.CFUNCTYPE(None, ctypes.c_void_p)(release)(user)
        check(error)

    def bind(self, options: int, name: str) -> None:
        self._lend(lib.kiln_load_options_bind, (options, c_string(name)), f"the weight '{name}'", False)

    def fix(self, options: int, function: str, position: int) -> None:
        where, given = (options, c_string(function), position), self._get()
        if isinstance(given, Sizes):
            sizes = (ctypes.c_int64 * len(given))(*(DYNAMIC if size is None else size for size in given))
            check(lib.kiln_load_options_fix_sizes(*where, len(given), sizes))
        else:
            self._lend(lib.kiln_load_options_fix, where, f"argument {position}", True)
