"""jax.jit, with kiln as the compiler.

    @kiln.jax.jit
    def step(weights, x): ...

JAX traces the function and lowers it to StableHLO, once for each set of shapes and dtypes. kiln compiles
that module. Arrays cross in both directions with no copy.
"""

import contextlib
import functools
import inspect
import io
import sys
import threading
import types
import weakref
from typing import Any, Callable, Hashable, Iterable, Sequence, overload

import jax  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

# What JAX's own jit uses. The public ways to the same ends take longer than a whole call.
from jax._src.config import trace_context  # type: ignore[import]
from jax._src.core import trace_state_clean  # type: ignore[import]
from jaxlib._jax import batched_device_put, collect_garbage  # type: ignore[import]

from ._engine import Engine
from ._errors import Code, Error

__all__ = ["Jitted", "jit"]

Array = NDArray[Any]
_FEWEST_FIXED = 16
_ALIGNMENT = 64  # JAX copies an array that has less.

# The memory behind the results of functions that take donations, by its address.
_donatable: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()


@functools.cache
def _shared_engine() -> Engine:
    return Engine()


def _is_key(aval: Any) -> bool:
    return bool(jax.dtypes.issubdtype(aval.dtype, jax.dtypes.prng_key))


def _reader(aval: Any) -> Callable[[Any], Array]:
    """From an argument to the array that compiled code takes, which is a view if the dtype is right."""
    if _is_key(aval):
        return lambda key: np.asarray(jax.random.key_data(key))
    if aval.dtype == jax.dtypes.float0:
        return lambda _: np.zeros(aval.shape, bool)
    return functools.partial(np.asarray, dtype=aval.dtype)


def _writer(aval: Any) -> Callable[[Array], Any]:
    """From a result to a JAX array that shares its memory."""
    if _is_key(aval):
        data = jax.eval_shape(jax.random.key_data, aval)
        write = _writer(jax.core.ShapedArray(data.shape, data.dtype))
        return lambda array: jax.random.wrap_key_data(write(array), dtype=aval.dtype)
    if aval.dtype == jax.dtypes.float0:
        return lambda _: np.zeros(aval.shape, aval.dtype)
    devices = jax.devices("cpu")[:1]
    sharding = jax.sharding.SingleDeviceSharding(devices[0])
    return lambda array: batched_device_put(aval, sharding, [array], devices, False)


def _address(array: Any) -> int:
    return int(array.ctypes.data)


def _aligned_copy(array: Array) -> Array:
    raw = np.empty(array.nbytes + _ALIGNMENT, np.uint8)
    copy: Array = np.ndarray(array.shape, array.dtype, raw.data, -_address(raw) % _ALIGNMENT)
    copy[...] = array
    return copy


def _note_result(result: Array, taken: dict[int, Any]) -> Array:
    """Notes that a result may be donated in its turn. A view of an argument keeps all the arguments alive,
    and through them those of every earlier step, so the argument itself takes its place."""
    argument = taken.get(_address(result))
    if argument is not None:
        is_whole = (argument.shape, argument.strides, argument.dtype) == (result.shape, result.strides, result.dtype)
        result = argument if is_whole else _aligned_copy(result)
    _donatable[_address(result)] = result
    return result


def _take_over(given: Any, read: Callable[[Any], Array]) -> Array:
    """An array that may be written: a donated one's own memory if nothing else sees it, or else a copy."""
    is_plain = isinstance(given, jax.Array) and not _is_key(given) and len(given.devices()) == 1
    memory = _donatable.get(given.unsafe_buffer_pointer()) if is_plain else None
    if memory is None or (memory.shape, memory.dtype) != (given.shape, given.dtype):
        return _aligned_copy(read(given))
    given.delete()
    collect_garbage()  # JAX now lets go of `memory`, unless a view or a running computation needs it.
    references = sys.getrefcount(memory)
    control = np.empty(0)
    return memory if references == sys.getrefcount(control) else _aligned_copy(memory)


def _is_weight(constant: Any, aval: Any) -> bool:
    """A few numbers are better off in the text, where they can be folded."""
    is_array = isinstance(aval, jax.core.ShapedArray) and not isinstance(constant, jax.core.Tracer)
    return is_array and aval.size >= _FEWEST_FIXED and not _is_key(aval) and aval.dtype != jax.dtypes.float0


def _lift_weights(traced: Any, leaves: list[Any], donated: list[int]) -> tuple[Any, list[Array]]:
    """The same function with the arrays that it closes over as its first arguments, and those arrays."""
    jaxpr, constants = traced.jaxpr.jaxpr, traced.jaxpr.consts
    lifted = [i for i, each in enumerate(constants) if _is_weight(each, jaxpr.constvars[i].aval)]
    if not lifted:
        return traced, []

    def opened(*arguments: Any) -> Any:
        given = dict(zip(lifted, arguments))
        return jax.core.eval_jaxpr(jaxpr, [given.get(i, each) for i, each in enumerate(constants)],
                                   *arguments[len(lifted):])

    # As in jax.jit, later writes to a NumPy array have no effect. A JAX array needs no copy.
    weights = [_reader(jaxpr.constvars[i].aval)(constants[i]) for i in lifted]
    weights = [each if isinstance(constants[i], jax.Array) else _aligned_copy(each) for i, each in zip(lifted, weights)]
    jitted = jax.jit(opened, keep_unused=True, donate_argnums=[len(lifted) + i for i in donated])
    return jitted.trace(*weights, *leaves), weights


class _Program:
    """The function, compiled for one set of shapes, dtypes and static arguments."""

    def __init__(self, traced: Any, leaves: list[Any], engine: Engine) -> None:
        self.donated = [i for i, info in enumerate(jax.tree.leaves(traced.args_info)) if info.donated]
        opened, weights = _lift_weights(traced, leaves, self.donated)
        bytecode = io.BytesIO()  # It is quicker than text both to write and to read.
        opened.lower(lowering_platforms=("cpu",)).compiler_ir("stablehlo").operation.write_bytecode(bytecode)
        try:
            self.main, self.result_tree = engine.specialize(bytecode.getvalue(), "main", weights), traced.out_tree
        except Error as error:
            if error.code == Code.LINK_ERROR:
                error.add_note("The function calls back into Python, as jax.debug.print does, or needs a routine of "
                               "jaxlib's that kiln lacks. Keep that part outside kiln.jax.jit.")
            raise
        self.readers = [_reader(aval) for aval in traced.jaxpr.in_avals]
        self.writers = [_writer(aval) for aval in traced.jaxpr.out_avals]
        self.written = {i for i, each in enumerate(self.main.signature.arguments) if each.is_written}

    def _call(self, arrays: list[Any]) -> Sequence[Array]:
        results: Any = self.main(*arrays)
        return (results,) if len(self.writers) == 1 else results or ()

    def _call_with_donations(self, leaves: list[Any]) -> Sequence[Array]:
        # The others are read first. Their views then keep an array that is given twice from being written.
        arrays = [None if i in self.written else self.readers[i](leaf) for i, leaf in enumerate(leaves)]
        for i in self.written:
            arrays[i] = _take_over(leaves[i], self.readers[i])
        taken = {_address(arrays[i]): arrays[i] for i in self.written}
        results = [_note_result(result, taken) for result in self._call(arrays)]
        for i in self.donated:
            if isinstance(leaves[i], jax.Array) and not leaves[i].is_deleted():
                leaves[i].delete()
        return results

    def run(self, leaves: list[Any]) -> Any:
        if self.donated:
            results = self._call_with_donations(leaves)
        else:
            results = self._call([read(leaf) for read, leaf in zip(self.readers, leaves)])
        return self.result_tree.unflatten([write(array) for write, array in zip(self.writers, results)])


def _static_parameters(function: Any, numbers: Any, names: Any) -> tuple[set[int], set[str]]:
    """As in jax.jit, when only positions or only names are given, the signature supplies the others."""
    positions = set(() if numbers is None else numbers if isinstance(numbers, Iterable) else [numbers])
    keywords = set([names] if isinstance(names, str) else names or ())
    if (numbers is None) != (names is None):
        with contextlib.suppress(TypeError, ValueError):  # It has no signature.
            for i, parameter in enumerate(inspect.signature(function).parameters.values()):
                if parameter.kind == parameter.POSITIONAL_OR_KEYWORD and {i, parameter.name} & {*positions, *keywords}:
                    positions.add(i)
                    keywords.add(parameter.name)
    return positions, keywords


class Jitted:
    """What `jit` returns. `trace`, `lower` and `eval_shape` are those of jax.jit."""

    # Wrappers such as jax.grad copy what is in __dict__ to themselves, so the state is kept out of it.
    __slots__ = ("trace", "lower", "eval_shape", "_in_jax", "_positions", "_keywords", "_engine", "_compiling",
                 "_programs", "__dict__", "__weakref__")

    def __init__(self, function: Callable[..., Any], engine: Engine | None, options: dict[str, Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        self._in_jax = jax.jit(function, **{**options, "keep_unused": True})
        self.trace, self.lower, self.eval_shape = self._in_jax.trace, self._in_jax.lower, self._in_jax.eval_shape
        self._positions, self._keywords = _static_parameters(
            function, options.get("static_argnums"), options.get("static_argnames"))
        self._engine, self._compiling = engine, threading.RLock()
        self._programs: dict[Hashable, _Program] = {}

    def _split(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[Hashable, Any]:
        """The static arguments, each with its type since 1 == 1.0, and the other arguments."""
        static: dict[int | str, Any] = {i % len(args): args[i] for i in self._positions if -len(args) <= i < len(args)}
        static.update((name, kwargs[name]) for name in self._keywords if name in kwargs)
        rest = [each for i, each in enumerate(args) if i not in static]
        named = {name: each for name, each in kwargs.items() if name not in static}
        return tuple((where, type(each), each) for where, each in static.items()), (rest, named)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not trace_state_clean() or jax.config.jax_disable_jit:
            return self._in_jax(*args, **kwargs)
        static, dynamic = self._split(args, kwargs) if self._positions or self._keywords else ((), (args, kwargs))
        leaves, tree = jax.tree_util.tree_flatten(dynamic)
        try:
            key = (tree, static, trace_context(), *map(jax.typeof, leaves))
            program = self._programs.get(key)
        except TypeError:
            self.trace(*args, **kwargs)  # JAX's own error names the argument.
            raise
        if program is None:
            with self._compiling:
                if key not in self._programs:
                    engine = self._engine or _shared_engine()
                    self._programs[key] = _Program(self.trace(*args, **kwargs), leaves, engine)
                program = self._programs[key]
        return program.run(leaves)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self, instance)

    def clear_cache(self) -> None:
        """Frees the compiled code. Later calls trace and compile again."""
        with self._compiling:
            self._programs.clear()
            self._in_jax.clear_cache()


@overload
def jit(function: Callable[..., Any], /, *, engine: Engine | None = None, **options: Any) -> Jitted: ...
@overload
def jit(*, engine: Engine | None = None, **options: Any) -> Callable[[Callable[..., Any]], Jitted]: ...


def jit(function: Callable[..., Any] | None = None, /, *, engine: Engine | None = None, **options: Any) -> Any:
    """Takes the options of jax.jit. Without `engine`, all functions share one with the default settings."""
    if function is None:
        return functools.partial(jit, engine=engine, **options)
    return Jitted(function, engine, options)
