"""Modules, their functions, and the descriptions of both."""

import collections
import contextlib
import ctypes
import sys
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from . import _values
from . import _native
from ._errors import Code, Error, MissingFunction, c_string, check, create
from ._host import Failures
from ._library import ARRAY, DYNAMIC, TENSOR, WRITTEN, FunctionInfo, TypeInfo, Version, lib, text_of

_ARRAY_BIT = 0x80


@dataclass(frozen=True)
class Type:
    """Of an argument or result. `shape` has None for a dynamic size, and is None if unranked."""

    text: str
    is_array: bool
    is_tensor: bool
    is_written: bool
    dtype: Any
    shape: tuple[int | None, ...] | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Signature:
    text: str
    arguments: tuple[Type, ...]
    results: tuple[Type, ...]

    def __str__(self) -> str:
        return self.text


class Session:
    """What an engine's modules and functions keep alive: the engine, and all that it may call."""

    def __init__(self, engine: int, printer: object) -> None:
        self.lifetime = _native.Lifetime(engine)
        self.callbacks = [printer]
        self.closers: set[Callable[[], None]] = set()
        self.failures = Failures()
        self._orphans: collections.deque[int] = collections.deque()

    def release(self, module: int) -> None:
        """Frees a module that Python no longer refers to, once no other module imports from it."""
        self._orphans.append(module)
        self.free_orphans()

    def free_orphans(self) -> None:
        """Freeing one may let another go. The collector may run this on any thread, also within itself."""
        with contextlib.suppress(Error, IndexError), self.lifetime:  # A closed engine has freed them.
            untried = len(self._orphans)
            while untried:
                module = self._orphans.popleft()
                if refusal := lib.kiln_module_release(module):
                    lib.kiln_error_free(refusal)
                    self._orphans.append(module)
                untried = untried - 1 if refusal else len(self._orphans)


@dataclass(frozen=True)
class Handle:
    """A module's state, which is kept out of the way of its functions' names."""

    session: Session
    address: int
    name: str

    @contextlib.contextmanager
    def pinned(self) -> Iterator[Version]:
        with self.session.lifetime:
            version = create(lib.kiln_pin, self.address)
            try:
                yield Version.from_address(version)
            finally:
                lib.kiln_unpin(version)

    def function_names(self) -> list[str]:
        with self.pinned() as version:
            return [text_of(version.functions[i][0].name) for i in range(version.function_count)]


class SoleHandle(Handle):
    """Of a module with no name, which nothing else can reach."""

    def __del__(self) -> None:
        if not sys.is_finalizing():
            self.session.release(self.address)


def _types_of(info: FunctionInfo) -> list[TypeInfo]:
    arguments = [info.arguments[i][0] for i in range(info.argument_count)]
    return arguments + [info.results[i][0] for i in range(info.result_count)]


def _describe(info: TypeInfo) -> Type:
    sizes = (info.sizes[d] for d in range(info.rank))
    shape = None if info.rank < 0 else tuple(None if size == DYNAMIC else size for size in sizes)
    is_tensor, is_written = bool(info.flags & TENSOR), bool(info.flags & WRITTEN)
    dtype = _values.dtype_of(info.element)
    return Type(text_of(info.text), info.kind == ARRAY, is_tensor, is_written, dtype, shape)


class Function(_native.Callable):
    """A compiled function, which follows its module through every reload."""

    __slots__ = ("_module", "__name__", "__weakref__")
    _module: Handle
    __name__: str

    def __new__(cls, module: Handle, name: str) -> "Function":
        with module.session.lifetime:
            function = create(lib.kiln_lookup, module.address, c_string(name), kind=MissingFunction)
        self: Function = super().__new__(cls, module.session.lifetime, module.address, function)
        self._module, self.__name__ = module, name
        return self

    @contextlib.contextmanager
    def _info(self) -> Iterator[FunctionInfo]:
        with self._module.pinned() as version:
            info = lib.kiln_find_function(ctypes.byref(version), c_string(self.__name__))
            if not info:
                raise Error(Code.NOT_FOUND, f"'{self._module.name}' has no function '{self.__name__}'")
            yield FunctionInfo.from_address(info)

    @property
    def signature(self) -> Signature:
        with self._info() as info:
            types = tuple(_describe(each) for each in _types_of(info))
            count = info.argument_count
            return Signature(text_of(info.signature), types[:count], types[count:])

    def _layout(self, given: int) -> tuple[int, bytes]:
        """For the extension: the number of arguments, and a byte for each argument and result."""
        with self._info() as info:
            if given != info.argument_count:
                wanted = f"{info.argument_count} argument{'s' * (info.argument_count != 1)}"
                raise Error(Code.BAD_ARGUMENT, f"'{self.__name__}' takes {wanted}, got {given}")
            types = _types_of(info)
            return given, bytes(each.element | _ARRAY_BIT * (each.kind == ARRAY) for each in types)

    def _fail(self, failure: int) -> None:
        try:
            check(failure)
        except Error as error:
            cause = self._module.session.failures.cause_of(error)
            if cause is not None and not isinstance(cause, Exception):
                raise cause from None  # Such as KeyboardInterrupt.
            raise error from cause

    def __repr__(self) -> str:
        return f"<kiln.Function {self.__name__!r} of {self._module.name!r}>"


class Module:
    """Its functions, by attribute or by subscript. Iterating gives their names."""

    __slots__ = ("__kiln__", "__dict__", "__weakref__")

    def __init__(self, handle: Handle) -> None:
        self.__kiln__ = handle

    def __getitem__(self, name: str) -> Function:
        return Function(self.__kiln__, name)

    def __getattr__(self, name: str) -> Function:
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        function = self.__dict__[name] = self[name]
        return function

    def __iter__(self) -> Iterator[str]:
        return iter(self.__kiln__.function_names())

    def __dir__(self) -> list[str]:
        return self.__kiln__.function_names()

    def __repr__(self) -> str:
        return f"<kiln.Module {self.__kiln__.name!r}>"
