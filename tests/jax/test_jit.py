"""kiln.jax.jit against jax.jit. Skipped where JAX is missing."""

import collections
import gc
import re
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

jax = pytest.importorskip("jax")
jnp, kiln = pytest.importorskip("jax.numpy"), pytest.importorskip("kiln")

ROOT = Path(__file__).resolve().parents[2]
Point = collections.namedtuple("Point", "x y")


class CountingEngine(kiln.Engine):
    def __init__(self):
        super().__init__(opt_level=0)
        self.loaded = 0

    def specialize(self, text, *arguments):
        function = super().specialize(text, *arguments)
        self.loaded, self.text, self.last = self.loaded + 1, text, weakref.ref(function)
        return function


@pytest.fixture
def engine():
    with CountingEngine() as engine:
        yield engine


def assert_as_in_jax(function, *args, options={}, **kwargs):
    got, wanted = (jit(function, **options)(*args, **kwargs) for jit in (kiln.jax.jit, jax.jit))
    assert jax.tree.structure(got) == jax.tree.structure(wanted)
    for a, b in zip(jax.tree.leaves(got), jax.tree.leaves(wanted)):
        assert isinstance(a, jax.Array) == isinstance(b, jax.Array) and jax.typeof(a) == jax.typeof(b)
        if jax.dtypes.issubdtype(a.dtype, jax.dtypes.prng_key):
            a, b = jax.random.key_data(a), jax.random.key_data(b)
        if a.dtype != jax.dtypes.float0:
            exact = not jnp.issubdtype(a.dtype, jnp.inexact)
            np.testing.assert_allclose(*(np.asarray(each, complex) for each in (a, b)), rtol=0 if exact else 1e-5)


def test_jax_is_imported_only_when_it_is_used():
    script = "import kiln, sys; assert 'jax' not in sys.modules; kiln.jax.jit; assert 'jax' in sys.modules"
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0


def test_pytrees_keywords_and_unused_arguments():
    def f(point, unused, *, scale, shift=None):
        return {"sum": point.x + point.y["a"] * scale, "rest": [None, (point.x,), 2]}

    assert_as_in_jax(f, Point(np.arange(6, dtype="f")[::-2], {"a": jnp.ones(3)}), np.zeros(0), scale=2)


@pytest.mark.parametrize("result", [None, (), 1.5, (1,)])
def test_any_number_of_results(result):
    assert_as_in_jax(lambda: result)


@pytest.mark.parametrize("value", [3, 2.5, True, 1j, np.float64(2), np.arange(3), np.uint8(200)], ids=repr)
def test_scalars_and_wide_arrays_take_the_types_that_jax_gives_them(value):
    assert_as_in_jax(lambda x, half: (x, x * half), value, jnp.float16(2))


@pytest.mark.parametrize("dtype", ["uint32", "bfloat16", "float8_e4m3fn", "float4_e2m1fn", "int4", "uint2"])
def test_unsigned_and_narrow_types(dtype):
    x = np.array([0, 1, 1]).astype(getattr(jnp, dtype))
    assert_as_in_jax(lambda a, b: a + b, x, jnp.asarray(x))


def test_typed_keys_go_in_and_come_out():
    assert_as_in_jax(lambda key: (jax.random.split(key), jax.random.uniform(key, (3,))), jax.random.key(7))


def test_the_gradient_of_an_integer():
    assert_as_in_jax(jax.grad(lambda x, n: x * n, argnums=(0, 1), allow_int=True), 2.0, 3)


def test_it_compiles_once_for_each_set_of_shapes_and_types(engine):
    f = kiln.jax.jit(lambda x: x + 1, engine=engine)
    groups = [[np.ones(2, "f"), jnp.zeros(2), np.ones(2)], [np.ones(3, "f")], [1.0, 2.0], [np.float32(1)], [1]]
    for count, group in enumerate(groups, 1):
        assert all(np.all(f(x) == x + 1) for x in group) and engine.loaded == count
    with jax.enable_x64():
        assert f(1.0).dtype == np.float64


@pytest.mark.parametrize("options", [{"static_argnums": 1}, {"static_argnames": "n"}, {"static_argnums": [1]}])
def test_static_arguments_by_position_or_name(engine, options):
    @kiln.jax.jit(engine=engine, **options)
    def repeat(x, n, y=0):
        """Its own words."""
        return jnp.full(int(n), x + y) * n

    assert repeat(1, 2).tolist() == repeat(1, n=2).tolist() == [2, 2] and repeat(1, 3, 1).tolist() == [6, 6, 6]
    assert repeat(5, 2).tolist() == [10, 10] and engine.loaded == 3
    assert repeat(1, 2.0).dtype == np.float32
    assert (repeat.__name__, repeat.__doc__) == ("repeat", "Its own words.")
    with pytest.raises(ValueError, match="hashable"):
        repeat(1, [2])


def test_it_decorates_a_method():
    class Scaler:
        @kiln.jax.jit(static_argnums=0)
        def apply(self, x):
            return 3 * x

    assert Scaler().apply(2) == 6


def test_arrays_cross_with_no_copy(engine, monkeypatch):
    seen, call = [], kiln.jax._Program._call

    def watch(program, arrays):
        results = call(program, arrays)
        seen.extend(each.ctypes.data for each in (*arrays, *results))
        return results

    monkeypatch.setattr(kiln.jax._Program, "_call", watch)
    x, y = np.ones(100, "f"), jnp.ones(100)
    z = kiln.jax.jit(jnp.add, engine=engine)(x, y)
    assert seen == [x.ctypes.data, y.unsafe_buffer_pointer(), z.unsafe_buffer_pointer()]


@pytest.fixture
def mark():
    return kiln.jax.jit(lambda x, i: jax.lax.dynamic_update_slice(x, jnp.ones(1), [i]), donate_argnums=0)


def test_a_donated_array_is_deleted_and_its_memory_reused(mark):
    first = jnp.zeros(1000)
    x = mark(first, 0)
    address = x.unsafe_buffer_pointer()
    index = np.array(1, np.int32)
    x, watcher = mark(x, index), weakref.ref(index)
    del index
    assert first.is_deleted() and x.unsafe_buffer_pointer() == address and x.sum() == 2 and watcher() is None
    with pytest.raises(RuntimeError, match="deleted"):
        mark(first, 0)


def test_a_donation_never_changes_what_another_array_shows(mark):
    given = np.zeros(1000, "f")
    x = mark(given, 0)
    view = np.asarray(x)
    assert (mark(x, 1).sum(), view.sum(), given.sum()) == (2, 1, 0)


@pytest.mark.parametrize("start", [0, 16])
def test_results_of_one_donation_are_apart(mark, start):
    whole, part = kiln.jax.jit(lambda x: (x, x[start:]), donate_argnums=0)(jnp.zeros(1000))
    assert (mark(part, 0).sum(), whole.sum()) == (1, 0)


def test_under_a_transformation_it_is_jax_jit(engine):
    cube = kiln.jax.jit(lambda x: x**3, engine=engine)
    assert jax.grad(cube)(2.0) == 12 and jax.vmap(cube)(jnp.arange(3)).tolist() == [0, 1, 8]
    assert jax.jit(lambda x: kiln.jax.jit(lambda: x + cube(2))())(1) == 9 and engine.loaded == 0
    assert kiln.jax.jit(jax.grad(cube), engine=engine)(2.0) == 12 and engine.loaded == 1


def test_an_error_points_at_the_python_line():
    def f(x):
        return jax.ffi.ffi_call("no_such_target", jax.typeof(x))(x)

    with pytest.raises(kiln.Error, match="no_such_target") as raised:
        kiln.jax.jit(f)(jnp.ones(2))
    assert (raised.value.file, raised.value.line) == (__file__, f.__code__.co_firstlineno + 1)
    with pytest.raises(TypeError, match="at path x"):
        kiln.jax.jit(f)("text")


def test_threads_share_one_compilation_which_is_freed_with_the_function(engine):
    f = kiln.jax.jit(lambda x: x * 2, engine=engine)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(f, range(8))) == list(range(0, 16, 2))
    del f
    gc.collect()
    assert (engine.loaded, engine.last()) == (1, None)


def test_closed_over_arrays_are_fixed_arguments_and_not_text(engine):
    w, b = jax.random.normal(jax.random.key(0), (200, 200)), np.arange(200.0)

    def layer(x, state):
        return {"y": x @ w + b, "state": state + 1}

    x = jnp.ones((2, 200))
    f, wanted = kiln.jax.jit(layer, engine=engine, donate_argnums=1), layer(x, 1.0)
    f(x, jnp.float32(0))
    b += 1
    got = f(x, jnp.float32(1))
    np.testing.assert_allclose(got["y"], wanted["y"], atol=1e-3)
    assert got["state"] == 2 and len(engine.text) < w.size


def test_the_example_in_the_manual():
    names = {}
    exec(re.search("```python\n(.*?)```", (ROOT / "docs/jax.md").read_text(), re.DOTALL)[1], names)
    assert np.isfinite(names["weights"]["w"]).all() and (names["weights"]["w"] != 1).any()


def test_a_callback_is_refused_with_the_way_out():
    with pytest.raises(kiln.Error, match="Keep that part outside"):
        kiln.jax.jit(lambda x: jax.debug.print("{}", x) or x)(np.ones(2))
