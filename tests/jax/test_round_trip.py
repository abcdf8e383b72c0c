"""What kiln prints of the texts that JAX emits, jaxlib reads as the same module."""

import re

import numpy as np
import pytest

pytest.importorskip("jax.numpy")  # Without JAX, this folder would pass for the package.
jax = pytest.importorskip("jax")
jnp, lax = jax.numpy, jax.lax
special = pytest.importorskip("jax.scipy.special")

from round_trip import ROOT, as_jaxlib_reads, assert_prints_the_same_module, opt  # noqa: E402

MATRIX = np.ones((4, 4), np.float32)


def elementwise(x):
    bits = lax.bitcast_convert_type(x, jnp.uint32)
    return (jnp.clip(jnp.where(x > 0, jnp.tanh(x), special.erfinv(x)), 0, 1), lax.reduce_precision(x, 5, 10),
            lax.exp(x, accuracy=lax.Tolerance(atol=1e-5, ulps=2)), abs(lax.complex(x, x)), bits >> 3 ^ bits,
            special.zeta(x, x), jnp.isfinite(x), lax.optimization_barrier((x, bits)))


def indexing(x):
    rows = jnp.argsort(x[:, 0])
    return (x[rows], jax.vmap(lambda row, at: row.at[at].add(1))(x, rows), x[::-1, 1::2].T, jnp.argmax(x),
            lax.pad(x, 0.0, [(1, -1, 2), (0, 0, 0)]), lax.dynamic_slice(x, rows[:2], (2, 2)), lax.top_k(x, 2))


def windows(x):
    def pooled(image):
        image = lax.conv_general_dilated(image, image, (1, 2), "SAME", rhs_dilation=(2, 1))
        return lax.reduce_window(image, -np.inf, lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "SAME").sum()
    return jax.grad(pooled)(x[None, None])


def algebra(x):
    return (jnp.einsum("bi,bj->bij", x, x, precision="highest"), jnp.fft.irfft(jnp.fft.rfft(x)),
            lax.dot(x, x, precision=lax.DotAlgorithmPreset.F32_F32_F32), jnp.linalg.solve(x, x))


def control(x):
    def step(carry, row):
        return lax.switch(row[0].astype(int), [jnp.sin, jnp.cos], carry), row
    return lax.scan(step, x, x), lax.composite(lambda y: y * y, "kiln.square")(x)


def sharded(x):
    mesh = jax.sharding.Mesh(np.array(jax.devices()[:1]), ("x",))
    rows = jax.sharding.PartitionSpec("x")
    x = lax.with_sharding_constraint(x, jax.sharding.NamedSharding(mesh, rows))
    return jax.shard_map(lambda y: lax.psum(y, "x") + lax.all_gather(y, "x", tiled=True),
                         mesh=mesh, in_specs=rows, out_specs=rows)(x)


def lowered(function):
    return jax.jit(function).lower(MATRIX).as_text(debug_info=True)


def assert_round_trips(text):
    for given in text, as_jaxlib_reads(text):
        for form in "--emit=mlir", "--emit=generic":
            assert_prints_the_same_module(given, form)


@pytest.mark.parametrize("function", [elementwise, indexing, windows, algebra, control, sharded])
def test_a_lowered_function_round_trips(function):
    assert_round_trips(lowered(function))


def test_an_export_with_symbolic_sizes_round_trips():
    def function(x):
        return jnp.pad(x, 1)[1:].reshape(-1) + jnp.arange(x.shape[0]).sum(), x[jnp.argmax(x[:, 0]), None]
    given = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 2*m"), np.float32)
    assert_round_trips(jax.export.export(jax.jit(function))(given).mlir_module())


def test_the_hand_written_forms_round_trip():
    for case in sorted((ROOT / "tests/cases/dialects/stablehlo").glob("*-forms.mlir")):
        assert_round_trips(case.read_text())


@pytest.mark.parametrize("damaged", ["stablehlo.sine", "stablehlo.sqrt"])
def test_an_error_points_at_the_python_line(damaged):
    def inner(x):
        return jnp.linalg.norm(jnp.sin(x))
    text = re.sub(damaged, "stablehlo.popcnt", lowered(lambda x: inner(x) + 1))
    assert opt(text).stderr.startswith(f"{__file__}:{inner.__code__.co_firstlineno + 1}:")
