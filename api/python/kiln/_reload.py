"""The host's part in a reload: it reviews a draft, and carries state into a global of another type."""

import contextlib
import enum
import functools
import gc
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from numpy.typing import NDArray

from . import _values
from ._errors import Code, Error
from ._host import Failures
from ._library import CarryCallback, ReviewCallback, StateInfo, Value, Version, lib, text_of
from ._module import Signature, Type, describe_signature, describe_type


class Fate(enum.IntEnum):
    """What a load does with the contents of a mutable global."""

    KEPT = 1
    KEPT_DESPITE_EDIT = 2
    CARRIED_BY_MODULE = 3
    CARRIED_BY_HOST = 4
    DROPPED = 5


@dataclass(frozen=True)
class Draft:
    """A compiled module that is not yet in place. `states` has the mutable globals of the one that is."""

    name: str
    functions: dict[str, Signature]
    globals: dict[str, Type]
    states: dict[str, Fate]


Review = Callable[[Draft], object]
Carry = Callable[[str, NDArray[Any], NDArray[Any]], object]


def _describe(version: Version) -> Draft:
    functions = (version.functions[i][0] for i in range(version.function_count))
    variables = (version.globals[i][0] for i in range(version.global_count))
    states: Iterator[StateInfo] = (version.states[i][0] for i in range(version.state_count))
    return Draft(
        text_of(version.name),
        {text_of(info.name): describe_signature(info) for info in functions},
        {text_of(info.name): describe_type(info.type[0]) for info in variables},
        {text_of(info.name): Fate(info.fate) for info in states},
    )


def _review(review: Review, draft: int) -> None:
    review(_describe(Version.from_address(draft)))


def _carry(carry: Carry, name: bytes, source: int, target: int) -> None:
    """Gives it copies, which it may keep. The collector is off, since freeing a module would wait for this load."""
    old, new = (_values.view(Value.from_address(address)) for address in (source, target))
    filled, was_enabled = new.copy(), gc.isenabled()
    gc.disable()
    try:
        carry(text_of(name), old.copy(), filled)
    finally:
        if was_enabled:
            gc.enable()
    new[...] = filled


class Reviewer:
    """The callbacks of a load, which must last until it is committed."""

    def __init__(self, review: Review | None = None, carry: Carry | None = None) -> None:
        if not all(given is None or callable(given) for given in (review, carry)):
            raise Error(Code.BAD_ARGUMENT, "review and carry must be callable")
        self._failures = Failures()
        self._review = review and self._guarded(ReviewCallback, functools.partial(_review, review))
        self._carry = carry and self._guarded(CarryCallback, functools.partial(_carry, carry))

    def _guarded(self, kind: Any, function: Callable[..., object]) -> object:
        failures = self._failures

        def run(_: int, *arguments: object) -> int | None:
            try:
                function(*arguments)
            except BaseException as exception:
                return failures.record(exception)
            return None

        return kind(run)

    def install(self, options: int) -> None:
        lib.kiln_load_options_on_review(options, self._review, None)
        lib.kiln_load_options_on_carry(options, self._carry, None)

    @contextlib.contextmanager
    def installed(self, options: int) -> Iterator[None]:
        """An Error from within has what a callback raised as its cause."""
        self.install(options)
        try:
            yield
        except Error as error:
            cause = self._failures.cause_of(error)
            if cause is not None and not isinstance(cause, Exception):
                raise cause from None  # Such as KeyboardInterrupt.
            raise error from cause
