"""Engines and call contexts."""

import codecs
import contextlib
import ctypes
import functools
import itertools
import numbers
import os
import re
import sys
import threading
import warnings
from typing import Any, Callable, Iterator, Mapping, NamedTuple, Sequence, TextIO

from numpy.typing import NDArray

from . import _fixed, _values
from . import _native
from ._errors import Code, CompileWarning, Error, c_string, check, create, read_error
from ._host import callback_for
from ._library import PrintCallback, Value, WarningCallback, lib, text_of
from ._module import Function, Handle, Module, Session, SoleHandle
from ._watch import OnLoad, Watch

Path = str | os.PathLike[str]
Weights = Mapping[str, object]
Fixed = tuple[str, Sequence[object]]

_UNNAMED = re.compile(r"<module \d+>")
_THREADS = 1
_OPT_LEVEL, _BOUNDS_CHECKS, _STRICT_FP, _DEBUG_INFO, _PERF_MAP = 1, 2, 3, 4, 5
_WATCH_MAY_BREAK, _FIX_WEIGHTS = 7, 8
_ABIS = {None: 0, "c": 1, "mlir": 2}
_THREAD_LIMIT, _MEMORY_LIMIT = 1, 2


def _set(setter: Any, target: int, settings: Mapping[int, int]) -> None:
    for setting, value in settings.items():
        if not isinstance(value, numbers.Integral) or int(value).bit_length() > 63:
            raise Error(Code.BAD_ARGUMENT, "a setting must be an integer of at most 63 bits")
        check(setter(target, setting, int(value)))


def _printer(output: TextIO | None) -> object:
    """Writes through Python's own stream, so that what the two print stays in order."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def write(_: int, text: int, length: int) -> None:
        print(decoder.decode(ctypes.string_at(text, length)), end="", file=output)

    return PrintCallback(write)


def _encode(text: str | bytes) -> bytes:
    if not isinstance(text, (str, bytes)):
        raise Error(Code.BAD_ARGUMENT, f"load needs MLIR text, got {type(text).__name__}")
    try:
        return text.encode(errors="surrogateescape") if isinstance(text, str) else text
    except UnicodeEncodeError as error:
        raise Error(Code.BAD_ARGUMENT, str(error)) from None


def _module_name(given: Path) -> str:
    name = text_of(c_string(given)) if isinstance(given, str) else os.fsdecode(c_string(given))
    if _UNNAMED.fullmatch(name):
        raise Error(Code.BAD_ARGUMENT, f"names such as '{name}' are kept for modules that have none")
    return name


def _check_callable(given: object) -> None:
    if not callable(given):
        raise Error(Code.BAD_ARGUMENT, f"a callable is needed, got {type(given).__name__}")


class Statistics(NamedTuple):
    allocations: int
    bytes_copied: int
    peak_bytes: int


class Context:
    """Runs one call at a time within limits, counts what it does, and lets another thread cancel it."""

    def __init__(self, session: Session, threads: int, memory_limit: int) -> None:
        self._session, self._running, self._address = session, threading.Lock(), 0
        with session.lifetime as engine:
            self._address = create(lib.kiln_context_create, engine)
            limits = {_THREAD_LIMIT: threads, _MEMORY_LIMIT: memory_limit}
            _set(lib.kiln_context_set, self._address, limits)

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._running.acquire(blocking=False):
            raise Error(Code.BAD_ARGUMENT, "the context is running a call")
        try:
            with self._session.lifetime:
                yield
        finally:
            self._running.release()

    def call(self, function: Function, *arguments: Any, out: Any = None) -> Any:
        if not isinstance(function, Function) or function._module.session is not self._session:
            raise Error(Code.BAD_ARGUMENT, f"{function!r} is not a function of this engine")
        with self._alone():
            return function._call_in(self._address, arguments, out)

    @property
    def statistics(self) -> Statistics:
        """Of the last call."""
        with self._alone():
            return Statistics(*(lib.kiln_context_statistic(self._address, which) for which in (1, 2, 3)))

    def cancel(self) -> None:
        """Ends the running call at its next loop, or else the next call."""
        with self._session.lifetime:
            lib.kiln_context_cancel(self._address)

    def __reduce__(self) -> Any:
        raise TypeError("a kiln.Context cannot be copied")

    def __del__(self) -> None:
        if not sys.is_finalizing():
            with contextlib.suppress(Error), self._session.lifetime:  # A closed engine has freed it.
                lib.kiln_context_destroy(self._address)


class Engine:
    """Compiles modules and runs their functions. Any thread may use it."""

    def __init__(
        self,
        threads: int = 0,
        opt_level: int = 2,
        cache_dir: Path | None = None,
        bounds_checks: bool = True,
        strict_fp: bool = False,
        cpu: str | None = None,
        *,
        output: TextIO | None = None,
        debug_info: bool = False,
        perf_map: bool = False,
    ) -> None:
        self._settings = {
            _OPT_LEVEL: opt_level, _BOUNDS_CHECKS: bool(bounds_checks), _STRICT_FP: bool(strict_fp),
            _DEBUG_INFO: bool(debug_info), _PERF_MAP: bool(perf_map),
        }
        self._cpu = None if cpu is None else c_string(cpu)
        self._serial = itertools.count(1)
        self._modules: dict[int, Module] = {}
        with self._load_options({}):
            pass  # A wrong setting is refused now, and not at the first load.
        printer = _printer(output)
        options = create(lib.kiln_engine_options_create)
        try:
            _set(lib.kiln_engine_options_set, options, {_THREADS: threads})
            if cache_dir is not None:
                check(lib.kiln_engine_options_set_cache(options, c_string(cache_dir)))
            lib.kiln_engine_options_on_print(options, printer, None)
            self._session = Session(create(lib.kiln_engine_create, options), printer)
        finally:
            lib.kiln_engine_options_destroy(options)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the engine once its running calls end. Results stay valid, and functions raise Error."""
        for stop in list(self._session.closers):
            stop()
        self._session.lifetime.close()

    @contextlib.contextmanager
    def _load_options(self, weights: Weights, fixed: Fixed | None = None) -> Iterator[int]:
        options = create(lib.kiln_load_options_create)
        try:
            _set(lib.kiln_load_options_set, options, self._settings)
            check(lib.kiln_load_options_set_cpu(options, self._cpu))
            for name, array in weights.items():
                _fixed.bind(options, name, array)
            if fixed:
                _set(lib.kiln_load_options_set, options, {_FIX_WEIGHTS: True})
                check(lib.kiln_load_options_expose(options, c_string(fixed[0])))
                for position, given in enumerate(fixed[1]):
                    if given is not None:
                        _fixed.fix(options, fixed[0], position, given)
            yield options
        finally:
            lib.kiln_load_options_destroy(options)

    def _compile(
        self, entry: Any, name: str, weights: Weights | None, *source: object, fixed: Fixed | None = None
    ) -> int:
        """Returns the handle that one of the library's loading functions gives."""
        remarks: list[Error] = []
        on_warning = WarningCallback(lambda _, warning: remarks.append(read_error(warning)))
        with self._session.lifetime as engine, self._load_options(weights or {}, fixed) as options:
            lib.kiln_load_options_on_warning(options, on_warning, None)
            if fixed and _UNNAMED.fullmatch(name):  # Its serial number would make each a miss in the cache.
                check(lib.kiln_load_options_set_source_name(options, b"<module>"))
            address = create(entry, engine, c_string(name), *source, options)
        for remark in remarks:
            warnings.warn(str(remark), CompileWarning, stacklevel=3)
        return address

    def _loaded(self, name: str, address: int) -> Module:
        module = self._modules.setdefault(address, Module(Handle(self._session, address, name)))
        vars(module).clear()  # Forgets the functions that may be gone.
        self._session.free_orphans()
        return module

    def _name_for(self, name: str | None) -> str:
        return f"<module {next(self._serial)}>" if name is None else _module_name(name)

    def _adopt(self, name: str | None, known_as: str, address: int) -> Module:
        if name is not None:
            return self._loaded(known_as, address)
        return Module(SoleHandle(self._session, address, known_as))

    def load(
        self, text: str | bytes, name: str | None = None, *, weights: Weights | None = None
    ) -> Module:
        """Compiles MLIR text, replacing any module of that name.

        Without a name it is a new module, which lasts until nothing refers to it or to its functions.
        """
        raw, known_as = _encode(text), self._name_for(name)
        return self._adopt(name, known_as, self._compile(lib.kiln_load, known_as, weights, raw, len(raw)))

    def specialize(
        self, text: str | bytes, function: str, arguments: Sequence[object], name: str | None = None, *,
        weights: Weights | None = None
    ) -> Function:
        """Loads the text with some of a function's arguments fixed, and returns that function.

        Each of `arguments` is a value, which must not change afterwards; a Sizes; or None. The function
        takes those of the last two kinds, and those after the end of the list. `weights` are fixed too.
        """
        if not isinstance(arguments, (list, tuple)) or isinstance(arguments, _fixed.Sizes):
            raise Error(Code.BAD_ARGUMENT, f"specialize needs a list of arguments, got {type(arguments).__name__}")
        raw, known_as = _encode(text), self._name_for(name)
        address = self._compile(lib.kiln_load, known_as, weights, raw, len(raw), fixed=(function, arguments))
        result = self._adopt(name, known_as, address)[function]
        count = len(result.signature.arguments) + sum(_fixed.is_value(given) for given in arguments)
        if len(arguments) > count:
            raise Error(Code.BAD_ARGUMENT, f"'{function}' takes {count} arguments, got {len(arguments)}")
        return result

    def load_file(self, path: Path, *, weights: Weights | None = None) -> Module:
        """The same for a file, whose path is the module's name."""
        name = _module_name(path)
        return self._loaded(name, self._compile(lib.kiln_load_file, name, weights))

    def load_together(self, texts: Mapping[str, str | bytes]) -> dict[str, Module]:
        """Replaces the modules of those names in one step, or none of them. They may call each other."""
        drafts, addresses = ((ctypes.c_void_p * len(texts))() for _ in range(2))
        with self._session.lifetime as engine:
            with contextlib.ExitStack() as on_failure:
                for i, (name, text) in enumerate(texts.items()):
                    raw = _encode(text)
                    drafts[i] = self._compile(lib.kiln_prepare, _module_name(name), None, raw, len(raw))
                    on_failure.callback(lib.kiln_draft_destroy, drafts[i])
                on_failure.pop_all()
            check(lib.kiln_commit(engine, drafts, len(drafts), addresses))
        return {name: self._loaded(name, address) for name, address in zip(texts, addresses)}

    def watch(
        self, path: Path, on_load: OnLoad, *, weights: Weights | None = None, may_break: bool = False
    ) -> Watch:
        """Loads the file whenever its text changes, and gives `on_load` the module or the Error.

        Without `may_break`, a save is refused if it removes or retypes a function that has been used.
        """
        _check_callable(on_load)
        name = _module_name(path)
        with self._load_options(weights or {}) as options:
            _set(lib.kiln_load_options_set, options, {_WATCH_MAY_BREAK: bool(may_break)})
            return Watch(self._session, name, options, functools.partial(self._loaded, name), on_load)

    def _handle_of(self, module: Module) -> Handle:
        if not isinstance(module, Module) or module.__kiln__.session is not self._session:
            raise Error(Code.BAD_ARGUMENT, f"{module!r} is not a module of this engine")
        return module.__kiln__

    def unload(self, module: Module) -> None:
        """Its functions raise Error until its name is loaded again."""
        with self._session.lifetime:
            check(lib.kiln_unload(self._handle_of(module).address))
        vars(module).clear()
        self._session.free_orphans()

    def globals(self, module: Module) -> dict[str, NDArray[Any]]:
        """Views of the module's globals, through which the mutable ones can be written."""
        handle, views = self._handle_of(module), {}
        with handle.pinned() as version:
            for info in (version.globals[i][0] for i in range(version.global_count)):
                if info.type[0].element:
                    value = Value()
                    check(lib.kiln_global(handle.address, info.name, ctypes.byref(value)))
                    views[text_of(info.name)] = _values.wrap(value)
        return views

    def define(self, name: str, function: Callable[..., Any], signature: str | None = None) -> None:
        """Binds declarations of that name, in later loads, to a Python callable."""
        _check_callable(function)
        entry, callback = _native.host_callback(), callback_for(function, self._session.failures)
        self._session.callbacks.append(callback)
        raw_signature = None if signature is None else c_string(signature)
        with self._session.lifetime as engine:
            check(lib.kiln_define_callback(engine, c_string(name), raw_signature, entry, id(callback)))

    def add_library(self, path: Path, *, abi: str | None = None) -> None:
        """Lets declarations in later loads bind to a shared library's functions.

        `abi` says what compiled it, "c" or "mlir". Without it, a call that depends on that is refused.
        """
        if abi not in tuple(_ABIS):
            raise Error(Code.BAD_ARGUMENT, f'abi must be "c" or "mlir", not {abi!r}')
        with self._session.lifetime as engine:
            check(lib.kiln_add_library_with_abi(engine, c_string(path), _ABIS[abi]))

    def context(self, *, threads: int = 0, memory_limit: int = 0) -> Context:
        """A limit of 0 is no limit."""
        return Context(self._session, threads, memory_limit)

    def collect(self) -> int:
        """Frees replaced code and spare memory. Returns how many replaced versions are still in use."""
        with self._session.lifetime as engine:
            return int(lib.kiln_collect(engine))
