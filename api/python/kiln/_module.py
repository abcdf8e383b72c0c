"""Modules, their functions, and the descriptions of both."""

import collections
import contextlib
import ctypes
import inspect
import itertools
import keyword
import re
import sys
from dataclasses import dataclass
from typing import Any, Callable, Iterator, NamedTuple

from numpy.typing import NDArray

from . import _values
from . import _native
from ._errors import Code, Error, MissingFunction, c_string, check, create
from ._host import Failures
from ._library import ARRAY, DYNAMIC, TENSOR, WRITTEN, FunctionInfo, TypeInfo, Value, Version, lib, text_of
from ._source import Source

_ARRAY_BIT, _SIGNLESS_BIT = 0x80, 0x40
_SIGNLESS_ARRAY = re.compile(rb"\w+<([\d?*]+x)*i\d")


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
    names: tuple[str, ...] = ()  # of the arguments, as Python spells them

    def __str__(self) -> str:
        return self.text


class Definition(NamedTuple):
    """A call of the Engine method that gave it a host function, a library or a plug-in."""

    method: str
    name: str
    options: dict[str, Any]


class Origin(NamedTuple):
    """How a version of a module came about."""

    source: Source
    definitions: tuple[Definition, ...]
    generation: int


class Session:
    """What an engine's modules and functions keep alive: the engine, and all that it may call."""

    def __init__(self, engine: int, printer: object, settings: dict[str, Any]) -> None:
        self.lifetime = _native.Lifetime(engine)
        self.settings = settings  # of the engine, apart from those of its loads
        self.definitions: list[Definition] = []
        self.origins: dict[int, Origin] = {}  # by module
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
        if not self._orphans:
            return
        with contextlib.suppress(Error, IndexError), self.lifetime:  # A closed engine has freed them.
            untried = len(self._orphans)
            while untried:
                module = self._orphans.popleft()
                origin = self.origins.pop(module, None)  # First, since a new module may get the address.
                if refusal := lib.kiln_module_release(module):
                    self.origins.update({module: origin} if origin else {})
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

    def import_names(self) -> list[str]:
        with self.pinned() as version:
            names = (lib.kiln_import_name(ctypes.byref(version), i) for i in itertools.count())
            return [text_of(name) for name in itertools.takewhile(lambda name: name is not None, names)]

    def view_of_global(self, name: str) -> NDArray[Any]:
        value = Value()
        with self.session.lifetime:
            check(lib.kiln_global(self.address, c_string(name), ctypes.byref(value)))
        return _values.wrap(value)

    def origin(self) -> Origin:
        with self.pinned() as version:
            origin = self.session.origins.get(self.address)
            if not origin or origin.generation != version.generation:
                raise Error(Code.NOT_FOUND, f"the text of this version of '{self.name}' is not at hand")
            return origin


class SoleHandle(Handle):
    """Of a module with no name, which nothing else can reach."""

    def __del__(self) -> None:
        if not sys.is_finalizing():
            self.session.release(self.address)


def _types_of(info: FunctionInfo) -> list[TypeInfo]:
    arguments = [info.arguments[i][0] for i in range(info.argument_count)]
    return arguments + [info.results[i][0] for i in range(info.result_count)]


def describe_type(info: TypeInfo) -> Type:
    sizes = (info.sizes[d] for d in range(info.rank))
    shape = None if info.rank < 0 else tuple(None if size == DYNAMIC else size for size in sizes)
    is_tensor, is_written = bool(info.flags & TENSOR), bool(info.flags & WRITTEN)
    dtype = _values.dtype_of(info.element)
    return Type(text_of(info.text), info.kind == ARRAY, is_tensor, is_written, dtype, shape)


def describe_signature(info: FunctionInfo) -> Signature:
    types = tuple(describe_type(each) for each in _types_of(info))
    count = info.argument_count
    names = _python_names([text_of(lib.kiln_argument_name(ctypes.byref(info), i)) for i in range(count)])
    return Signature(text_of(info.signature), types[:count], types[count:], names)


def _layout_byte(info: TypeInfo) -> int:
    is_signless = bool(_SIGNLESS_ARRAY.match(info.text))
    return int(info.element | _ARRAY_BIT * (info.kind == ARRAY) | _SIGNLESS_BIT * is_signless)


def _python_names(written: list[str]) -> tuple[str, ...]:
    """%x is x, %in is in_, %a.b is a_b, and a first argument with a number or no name is arg0."""
    def is_fit(name: str) -> bool:
        return name.isidentifier() and not keyword.iskeyword(name)

    names: list[str] = []
    taken = set(filter(is_fit, written))
    for position, name in enumerate(written):
        if not is_fit(name):
            name = re.sub(r"\W", "_", name) if re.match(r"\D", name) else f"arg{position}"
            while not is_fit(name) or name in taken:
                name += "_"
            taken.add(name)
        names.append(name)
    return tuple(names)


class _Spelling(str):
    """An MLIR type as an annotation, which shows with no quotes."""

    def __repr__(self) -> str:
        return str(self)


class _Documented:
    """A `__doc__` that is fixed for the class, and computed for each object."""

    def __init__(self, of_class: str) -> None:
        self._of_class = of_class

    def __get__(self, instance: Any, owner: type) -> str:
        with contextlib.suppress(Error):
            if instance is not None:
                return str(owner.__dict__["__describe__"](instance))
        return self._of_class


class Function(_native.Callable):
    __doc__: Any = _Documented("A compiled function, which follows its module through every reload.")

    __slots__ = ("_module", "_keywords", "__name__", "__weakref__")
    _module: Handle
    _keywords: tuple[int, tuple[str, ...]]  # a generation, and its names
    __name__: str

    def __new__(cls, module: Handle, name: str) -> "Function":
        with module.session.lifetime:
            function = create(lib.kiln_lookup, module.address, c_string(name), kind=MissingFunction)
        self: Function = super().__new__(cls, module.session.lifetime, module.address, function)
        self._module, self._keywords, self.__name__ = module, (-1, ()), name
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
            return describe_signature(info)

    def _parameters(self) -> inspect.Signature:
        signature, parameter = self.signature, inspect.Parameter
        parameters = [
            parameter(name, parameter.POSITIONAL_OR_KEYWORD, annotation=_Spelling(type.text))
            for name, type in zip(signature.names, signature.arguments)
        ]
        if "out" not in signature.names and any(type.is_array for type in signature.results):
            parameters.append(parameter("out", parameter.KEYWORD_ONLY, default=None))
        results = ", ".join(type.text for type in signature.results)
        returned = _Spelling(results if len(signature.results) == 1 else f"({results})") if results else None
        return inspect.Signature(parameters, return_annotation=returned)

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__":  # As a property, inspect would take it for the class's own.
            with contextlib.suppress(Error):
                return self._parameters()
        raise AttributeError(f"'kiln.Function' object has no attribute {name!r}")

    def _call_by_name(self, context: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """`out` names the results, unless an argument of that name is still wanted."""
        with self._module.session.lifetime:
            generation = lib.kiln_generation(self._module.address)
        if self._keywords[0] != generation:
            self._keywords = generation, self.signature.names
        names, keywords = self._keywords[1], dict(keywords)
        wanted = names[len(arguments):]
        out = None if "out" in wanted else keywords.pop("out", None)
        for name in keywords:
            if name not in wanted:
                fault = "two values for the" if name in names else "no"
                raise TypeError(f"'{self.__name__}' has {fault} argument '{name}'; it takes ({', '.join(names)})")
        if keywords and (missing := [name for name in wanted if name not in keywords]):
            raise Error(Code.BAD_ARGUMENT, f"'{self.__name__}' lacks its argument '{missing[0]}'")
        return self._call_in(context, (*arguments, *(keywords[name] for name in wanted if keywords)), out)

    def ir(self, stage: str = "lowered") -> str:
        """The text of its module at "mlir", "bufferized", "lowered", "llvm" or "asm", compiled afresh."""
        with self._module.session.lifetime as engine:
            return self._module.origin().source.emit(engine, stage)

    def asm(self) -> str:
        """The machine code of its module."""
        return self.ir("asm")

    def _layout(self, given: int) -> tuple[int, bytes]:
        """For the extension: the number of arguments, and a byte for each argument and result."""
        with self._info() as info:
            if given != info.argument_count:
                wanted = f"{info.argument_count} argument{'s' * (info.argument_count != 1)}"
                raise Error(Code.BAD_ARGUMENT, f"'{self.__name__}' takes {wanted}, got {given}")
            types = _types_of(info)
            return given, bytes(map(_layout_byte, types))

    def _fail(self, failure: int) -> None:
        try:
            check(failure)
        except Error as error:
            cause = self._module.session.failures.cause_of(error)
            if cause is not None and not isinstance(cause, Exception):
                raise cause from None  # Such as KeyboardInterrupt.
            raise error from cause

    def __repr__(self) -> str:
        return f"<kiln.Function {self.__name__}{getattr(self, '__signature__', '')} of {self._module.name!r}>"

    def __describe__(self) -> str:
        return f"The function @{self.__name__} of the MLIR module {self._module.name!r}."

    def __get__(self, instance: object, owner: object = None) -> "Function":
        """Makes `help` and `inspect` take it for a function. As a built-in one does, it binds to nothing."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self._module, self.__name__)

    def __deepcopy__(self, memo: object) -> "Function":
        return self


class Module(_native.Namespace):
    __doc__: Any = _Documented("Its functions, by attribute or by subscript. Iterating gives their names.")

    __slots__ = ("__kiln__", "__dict__", "__weakref__")

    def __init__(self, handle: Handle) -> None:
        self.__kiln__ = handle

    def __getitem__(self, name: str) -> Function:
        return Function(self.__kiln__, name)

    def __find__(self, name: str) -> Function:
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

    def __describe__(self) -> str:
        return "\n".join(f"{name}{self[name]._parameters()}" for name in self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self.__kiln__,)

    def __deepcopy__(self, memo: object) -> "Module":
        return self
