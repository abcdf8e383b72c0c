"""Engines and call contexts."""

import codecs
import contextlib
import ctypes
import dataclasses
import itertools
import os
import sys
import threading
import warnings
import weakref
from typing import Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence, TextIO, TypeVar

from numpy.typing import NDArray

from . import _fixed
from . import _native
from ._errors import Code, CompileWarning, Error, c_string, check, create, read_error
from ._library import KernelInfo, PrintCallback, WarningCallback, lib, text_of
from ._module import Definition, Function, Handle, Module, Origin, Session, SoleHandle
from ._reload import Carry, Review, Reviewer
from ._source import UNNAMED, File, Source, WeightsFile, set_numbers
from ._watch import OnLoad, Watch

Path = str | os.PathLike[str]
Weights = Mapping[str, object] | Path | list[Path] | tuple[Path, ...]
_Result = TypeVar("_Result")

_THREADS, _WATCH_MAY_BREAK = 1, 7
_ABIS = {None: 0, "c": 1, "mlir": 2}
_THREAD_LIMIT, _MEMORY_LIMIT = 1, 2

_loading = threading.local()  # Its `remarks` are the warnings of the load that this thread is in.
_ON_WARNING = WarningCallback(lambda _, warning: _loading.remarks.append(read_error(warning)))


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
    if UNNAMED.fullmatch(name):
        raise Error(Code.BAD_ARGUMENT, f"names such as '{name}' are kept for modules that have none")
    return name


def _found_anywhere(path: Path) -> str:
    """A library's path, which no longer depends on the current folder."""
    name = os.fsdecode(path)
    return os.path.abspath(name) if "/" in name else name


def _with_fixed(source: Source, function: str, arguments: Sequence[object], keep: bool) -> Source:
    if not isinstance(arguments, (list, tuple)) or isinstance(arguments, _fixed.Sizes):
        raise Error(Code.BAD_ARGUMENT, f"fixing needs a list of arguments, got {type(arguments).__name__}")
    fixed = {i: _fixed.Lent(given, keep) for i, given in enumerate(arguments) if given is not None}
    return dataclasses.replace(source, function=text_of(c_string(function)), fixed=fixed)


def _check_callable(given: object) -> None:
    if not callable(given):
        raise Error(Code.BAD_ARGUMENT, f"a callable is needed, got {type(given).__name__}")


class Statistics(NamedTuple):
    allocations: int
    bytes_copied: int
    peak_bytes: int


class KernelProfile(NamedTuple):
    """A row of a profile. `flops` and `iterations` are 0 where they depend on the data."""

    op: str
    file: str
    line: int
    lines: tuple[int, ...]
    share: float
    seconds: float
    runs: int
    flops: int
    iterations: int

    @property
    def gflops(self) -> float:
        return 1e-9 * self.flops / self.seconds if self.seconds else 0.0


class Context:
    """Runs one call at a time within limits, counts what it does, and lets another thread cancel it."""

    _address = 0

    def __init__(self, session: Session, threads: int, memory_limit: int) -> None:
        if not isinstance(session, Session):
            raise TypeError("a kiln.Context is made by Engine.context")
        self._session, self._running = session, threading.Lock()
        with session.lifetime as engine:
            self._address = create(lib.kiln_context_create, engine)
            limits = {_THREAD_LIMIT: threads, _MEMORY_LIMIT: memory_limit}
            set_numbers(lib.kiln_context_set, self._address, limits)

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._running.acquire(blocking=False):
            raise Error(Code.BAD_ARGUMENT, "the context is running a call")
        try:
            with self._session.lifetime:
                yield
        finally:
            self._running.release()

    def call(self, function: Function, /, *arguments: Any, **keywords: Any) -> Any:
        if not isinstance(function, Function) or function._module.session is not self._session:
            raise Error(Code.BAD_ARGUMENT, f"{function!r} is not a function of this engine")
        with self._alone():
            if keywords:
                return function._call_by_name(self._address, arguments, keywords)
            return function._call_in(self._address, arguments, None)

    @property
    def statistics(self) -> Statistics:
        """Of the last call."""
        with self._alone():
            return Statistics(*(lib.kiln_context_statistic(self._address, which) for which in (1, 2, 3)))

    def take_profile(self) -> list[KernelProfile]:
        """The kernels, loaded with `profile=True`, that it has run since this was last called; slowest first."""
        rows = []
        with self._alone():
            address = lib.kiln_context_profile(self._address)
            while address:
                row = KernelInfo.from_address(address)
                place = text_of(row.op), text_of(row.file), row.line, tuple(row.lines[:row.line_count])
                rows.append(KernelProfile(*place, row.share, row.seconds, row.runs, row.flops, row.iterations))
                address = row.next
            check(lib.kiln_context_clear_profile(self._address))
        return rows

    def cancel(self) -> None:
        """Ends the running call at its next loop, or else the next call."""
        with self._session.lifetime:
            lib.kiln_context_cancel(self._address)

    def __reduce__(self) -> Any:
        raise TypeError("a kiln.Context cannot be copied")

    def __del__(self) -> None:
        if self._address and not sys.is_finalizing():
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
        refuse_raw_accesses: bool = False,
        profile: bool = False,
    ) -> None:
        self._settings: dict[str, object] = {
            "opt_level": opt_level, "bounds_checks": bounds_checks, "strict_fp": strict_fp, "cpu": cpu,
            "debug_info": debug_info, "perf_map": perf_map, "profile": profile,
            "refuse_raw_accesses": refuse_raw_accesses,
        }
        self._serial = itertools.count(1)
        self._modules: dict[int, Module] = {}
        # Every load that asks for nothing more shares these, since making them takes longer than a cache hit.
        self._options = create(lib.kiln_load_options_create)
        weakref.finalize(self, lib.kiln_load_options_destroy, self._options).atexit = False
        Source("", b"", self._settings).fill_in(self._options)
        lib.kiln_load_options_on_warning(self._options, _ON_WARNING, None)
        printer = _printer(output)
        options = create(lib.kiln_engine_options_create)
        try:
            set_numbers(lib.kiln_engine_options_set, options, {_THREADS: threads})
            if cache_dir is not None:
                check(lib.kiln_engine_options_set_cache(options, c_string(cache_dir)))
            lib.kiln_engine_options_on_print(options, printer, None)
            own = {"threads": threads, "cache_dir": None if cache_dir is None else os.path.abspath(cache_dir)}
            self._session = Session(create(lib.kiln_engine_create, options), printer, own)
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

    def _source(
        self, name: str, text: bytes | File, weights: Weights | None, keep: bool, settings: Mapping[str, object]
    ) -> Source:
        source = Source(name, text, {**self._settings, **settings} if settings else self._settings)
        if weights is None:
            return source
        if isinstance(weights, Mapping):
            lent = {name: _fixed.Lent(array, keep) for name, array in weights.items()}
            return dataclasses.replace(source, weights=lent)
        paths = weights if isinstance(weights, (list, tuple)) else [weights]
        files = tuple(WeightsFile(os.fsdecode(c_string(path))) for path in paths)
        return dataclasses.replace(source, weight_files=files)

    def _run_load(
        self, load: Callable[[int, int], _Result], source: Source, review: Review | None = None,
        carry: Carry | None = None, depth: int = 3
    ) -> _Result:
        """Gives `load` the engine and the options, and issues its warnings `depth` frames up."""
        remarks: list[Error] = []
        outer, _loading.remarks = getattr(_loading, "remarks", None), remarks
        try:
            with self._session.lifetime as engine:
                if review is None and carry is None and source.has_only(self._settings):
                    result = load(engine, self._options)
                else:
                    with source.options() as options, Reviewer(review, carry).installed(options):
                        lib.kiln_load_options_on_warning(options, _ON_WARNING, None)
                        result = load(engine, options)
        finally:
            _loading.remarks = outer
        for remark in remarks:
            warnings.warn(str(remark), CompileWarning, stacklevel=depth)
        return result

    def _compile(self, entry: Any, source: Source, review: Review | None = None, carry: Carry | None = None) -> int:
        """Returns the handle that one of the library's loading functions gives."""
        text = () if isinstance(source.text, File) else (source.text, len(source.text))
        return self._run_load(lambda engine, options: create(entry, engine, c_string(source.name), *text, options),
                              source, review, carry, depth=4)

    def _loaded(self, source: Source, address: int) -> Module:
        session = self._session
        with session.lifetime:
            session.origins[address] = Origin(source, tuple(session.definitions), lib.kiln_generation(address))
        if UNNAMED.fullmatch(source.name):
            return Module(SoleHandle(session, address, source.name))
        module = self._modules.setdefault(address, Module(Handle(session, address, source.name)))
        vars(module).clear()  # Forgets the functions that may be gone.
        session.free_orphans()
        return module

    def _name_for(self, name: str | None) -> str:
        return f"<module {next(self._serial)}>" if name is None else _module_name(name)

    def load(
        self, text: str | bytes, name: str | None = None, *, weights: Weights | None = None, keep: bool = False,
        review: Review | None = None, carry: Carry | None = None, **settings: object
    ) -> Module:
        """Compiles MLIR text or bytecode, replacing any module of that name.

        Without a name it is a new module, which lasts until nothing refers to it or to its functions.
        `settings` override the engine's opt_level, bounds_checks, strict_fp, cpu, debug_info, perf_map, profile
        and refuse_raw_accesses.
        `weights` gives arrays by name, or is a .safetensors file or a list of them.
        `keep` holds on to the weights even if calls do not read them, so that the module can be pickled.
        `review(draft)` may refuse the load by raising. `carry(name, old, new)` fills in each global whose
        type changes; calls wait for it, and it must not use the engine.
        """
        source = self._source(self._name_for(name), _encode(text), weights, keep, settings)
        return self._loaded(source, self._compile(lib.kiln_load, source, review, carry))

    def specialize(
        self, text: str | bytes, function: str, arguments: Sequence[object], name: str | None = None, *,
        weights: Weights | None = None, keep: bool = False, **settings: object
    ) -> Function:
        """Loads the text with some of a function's arguments fixed, and returns that function.

        Each of `arguments` is a value, which must not change afterwards; a Sizes; or None. The function
        takes those of the last two kinds, and those after the end of the list. `weights` are fixed too.
        """
        source = self._source(self._name_for(name), _encode(text), weights, keep, settings)
        source = _with_fixed(source, function, arguments, keep)
        result = self._loaded(source, self._compile(lib.kiln_load, source))[function]
        count = len(result.signature.arguments) + sum(_fixed.is_value(given) for given in arguments)
        if len(arguments) > count:
            raise Error(Code.BAD_ARGUMENT, f"'{function}' takes {count} arguments, got {len(arguments)}")
        return result

    def export(
        self, text: str | bytes, path: Path, name: str = "<module>", *, function: str | None = None,
        arguments: Sequence[object] = (), weights: Weights | None = None, **settings: object
    ) -> None:
        """Compiles the text into a file that any load takes in its place, and that needs no compiler.

        A `path` that ends in ".o" gets an object to link in, with a header beside it. Traps give `name` as their
        file. `function` and `arguments` are as for `specialize`. The setting `cpu` may list several, with commas.
        """
        encoded = _encode(text)
        source = self._source(name, encoded, weights, True, settings)
        if function is not None:
            source = _with_fixed(source, function, arguments, True)
        elif len(arguments):
            raise Error(Code.BAD_ARGUMENT, "arguments to fix need a function")

        def write(engine: int, options: int) -> None:
            check(lib.kiln_export(engine, c_string(name), encoded, len(encoded), options, c_string(path)))

        self._run_load(write, source)

    def load_file(
        self, path: Path, *, weights: Weights | None = None, keep: bool = False,
        review: Review | None = None, carry: Carry | None = None, **settings: object
    ) -> Module:
        """The same for a file, whose path is the module's name."""
        name = _module_name(path)
        source = self._source(name, File(name), weights, keep, settings)
        return self._loaded(source, self._compile(lib.kiln_load_file, source, review, carry))

    def revert(self, module: Module, *, review: Review | None = None, carry: Carry | None = None) -> None:
        """Goes back to the version before the current one. A second call undoes the first."""
        handle = self._handle_of(module)

        def go_back(_: int, options: int) -> None:
            check(lib.kiln_revert(handle.address, options))
            vars(module).clear()

        self._run_load(go_back, Source(handle.name, b"", {}), review, carry)

    def _load_together(self, sources: Iterable[Source]) -> list[Module]:
        prepared: list[tuple[Source, int]] = []
        with self._session.lifetime as engine:
            with contextlib.ExitStack() as on_failure:
                for source in sources:
                    prepared.append((source, self._compile(lib.kiln_prepare, source)))
                    on_failure.callback(lib.kiln_draft_destroy, prepared[-1][1])
                on_failure.pop_all()
            handles = ctypes.c_void_p * len(prepared)
            addresses = handles()
            check(lib.kiln_commit(engine, handles(*(draft for _, draft in prepared)), len(prepared), addresses))
        return [self._loaded(source, address) for (source, _), address in zip(prepared, addresses)]

    def load_together(self, texts: Mapping[str, str | bytes], **settings: object) -> dict[str, Module]:
        """Replaces the modules of those names in one step, or none of them. They may call each other."""
        sources = [self._source(_module_name(name), _encode(texts[name]), None, False, settings) for name in texts]
        return dict(zip(texts, self._load_together(sources)))

    def watch(
        self, path: Path, on_load: OnLoad, *, weights: Weights | None = None, may_break: bool = False,
        review: Review | None = None, carry: Carry | None = None, **settings: object
    ) -> Watch:
        """Loads the file whenever its text changes, and gives `on_load` the module or the Error.

        Without `may_break`, a save is refused if it removes or retypes a function that has been used.
        """
        _check_callable(on_load)
        name = _module_name(path)
        source = self._source(name, File(name), weights, False, settings)

        def module_at(address: int) -> Module:
            return self._loaded(dataclasses.replace(source, text=File(name)), address)

        with source.options() as options:
            set_numbers(lib.kiln_load_options_set, options, {_WATCH_MAY_BREAK: bool(may_break)})
            return Watch(self._session, name, options, module_at, on_load, Reviewer(review, carry))

    def _handle_of(self, module: Module) -> Handle:
        if not isinstance(module, Module) or module.__kiln__.session is not self._session:
            raise Error(Code.BAD_ARGUMENT, f"{module!r} is not a module of this engine")
        return module.__kiln__

    def unload(self, module: Module) -> None:
        """Its functions raise Error until its name is loaded again."""
        with self._session.lifetime:
            check(lib.kiln_unload(self._handle_of(module).address))
        vars(module).clear()
        self._session.origins.pop(module.__kiln__.address, None)
        self._session.free_orphans()

    def globals(self, module: Module) -> dict[str, NDArray[Any]]:
        """Views of the module's globals, through which the mutable ones can be written."""
        handle, views = self._handle_of(module), {}
        with handle.pinned() as version:
            for info in (version.globals[i][0] for i in range(version.global_count)):
                if info.type[0].element:
                    views[text_of(info.name)] = handle.view_of_global(text_of(info.name))
        return views

    def define(self, name: str, function: Callable[..., Any], signature: str | None = None) -> None:
        """Binds declarations of that name, in later loads, to a Python callable."""
        _check_callable(function)
        entry, callback = _native.host_callback(), (function, self._session.failures.record)
        self._session.callbacks.append(callback)
        raw_signature = None if signature is None else c_string(signature)
        with self._session.lifetime as engine:
            check(lib.kiln_define_callback(engine, c_string(name), raw_signature, entry, id(callback)))
        self._session.definitions.append(Definition("define", name, {"function": function, "signature": signature}))

    def add_library(self, path: Path, *, abi: str | None = None) -> None:
        """Lets declarations in later loads bind to a shared library's functions.

        `abi` says what compiled it, "c" or "mlir". Without it, a call that depends on that is refused.
        """
        if abi not in tuple(_ABIS):
            raise Error(Code.BAD_ARGUMENT, f'abi must be "c" or "mlir", not {abi!r}')
        with self._session.lifetime as engine:
            check(lib.kiln_add_library_with_abi(engine, c_string(path), _ABIS[abi]))
        self._session.definitions.append(Definition("add_library", _found_anywhere(path), {"abi": abi}))

    def add_plugin(self, path: Path) -> None:
        """Lets later loads use the dialects, passes and functions of a plug-in."""
        name = os.fsdecode(c_string(path))
        name = os.path.abspath(name) if os.path.isfile(name) else _found_anywhere(name)
        with self._session.lifetime as engine:
            try:
                check(lib.kiln_add_plugin(engine, os.fsencode(name)))
            except Error as error:
                if "undefined symbol: kiln_" not in error.message:
                    raise
                # It does not link the library, which is opened privately until a plug-in needs otherwise.
                ctypes.CDLL(lib._name, ctypes.RTLD_GLOBAL)
                check(lib.kiln_add_plugin(engine, os.fsencode(name)))
        self._session.definitions.append(Definition("add_plugin", name, {}))

    def context(self, *, threads: int = 0, memory_limit: int = 0) -> Context:
        """A limit of 0 is no limit."""
        return Context(self._session, threads, memory_limit)

    def collect(self) -> int:
        """Frees replaced code and spare memory. Returns how many replaced versions are still in use."""
        with self._session.lifetime as engine:
            return int(lib.kiln_collect(engine))
