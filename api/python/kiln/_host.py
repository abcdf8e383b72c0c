"""Python callables as host functions."""

import ctypes
import threading
from typing import Any, Callable

from . import _values
from ._errors import Code, Error, check
from ._library import ARRAY, READ_ONLY, Value, lib


class Failures:
    """Carries exceptions from host functions, on any thread, to the calls that they end."""

    KEPT = 16

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._raised: list[tuple[str, BaseException]] = []

    def record(self, exception: BaseException) -> int:
        """Returns the kiln_error that stands for it."""
        text = f"{type(exception).__name__}: {exception}".replace("\0", " ").encode(errors="replace")
        with self._lock:
            self._raised = [*self._raised[1 - self.KEPT:], (text.decode(), exception)]
        return int(lib.kiln_error_create(text))

    def cause_of(self, error: Error) -> BaseException | None:
        with self._lock:
            for index, (text, _) in reversed(list(enumerate(self._raised))):
                if error.code == Code.HOST_ERROR and text in error.message:
                    return self._raised.pop(index)[1]
        return None


def _receive(value: Value) -> Any:
    """An array is copied, because the callable may keep it after the call has freed it."""
    if value.kind != ARRAY:
        return _values.decode(ctypes.addressof(value))
    array = _values.view(value).copy()
    array.flags.writeable = not value.flags & READ_ONLY
    return array


def _write_back(value: Value, array: Any) -> None:
    if value.kind == ARRAY and not value.flags & READ_ONLY:
        if _values.view(value).tobytes() != array.tobytes():
            _values.view(value)[...] = array


def _give(context: int, result: object, slot: Value, position: int) -> None:
    if slot.kind != ARRAY:
        _values.encode(result, ctypes.addressof(slot), "result", position)
        return
    given, lender = _values.borrow(result, slot.element, f"result {position}")
    check(lib.kiln_allocate(context, given.element, given.rank, given.sizes, ctypes.byref(slot)))
    _values.view(slot)[...] = _values.view(given)
    del lender


def _values_at(address: int, count: int) -> list[Value]:
    return [Value.from_address(address + i * ctypes.sizeof(Value)) for i in range(count)]


def _run(function: Callable[..., Any], context: int, arguments: list[Value], slots: list[Value]) -> None:
    received = [_receive(value) for value in arguments]
    returned = function(*received)
    for value, array in zip(arguments, received):
        _write_back(value, array)
    results = returned if len(slots) > 1 else (returned,)[:len(slots)]
    if not isinstance(results, tuple) or len(results) != len(slots):
        raise Error(Code.BAD_ARGUMENT, f"a host function must return a tuple of {len(slots)} results")
    for position, (result, slot) in enumerate(zip(results, slots)):
        _give(context, result, slot, position)


def callback_for(function: Callable[..., Any], failures: Failures) -> object:
    """The `user` of _native.host_callback()."""

    def run(context: int, inputs: int, given: int, slots: int, wanted: int) -> None:
        _run(function, context, _values_at(inputs, given), _values_at(slots, wanted))

    return run, failures.record
