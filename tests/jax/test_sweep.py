"""kiln against XLA, on the functions of sweep_table.py and on models from Flax and Equinox.

Each function becomes two programs. One has static sizes, and gives the function's value, its gradient and
its value under vmap. The other has symbolic sizes, if JAX allows them. Both run at -O0 and -O2,
and again from the bytes of jax.export.
A run takes a sample, which KILN_SWEEP=<number> chooses. KILN_SWEEP=all takes everything.
"""

import contextlib
import os
import random
import zlib
from typing import NamedTuple

import numpy as np
import pytest

pytest.importorskip("jax.numpy")  # Without JAX, this folder would pass for the package.
jax, kiln = pytest.importorskip("jax"), pytest.importorskip("kiln")
jnp = jax.numpy

from round_trip import assert_prints_the_same_module  # noqa: E402
from sweep_table import REFUSED, ROWS, SIZES  # noqa: E402

SAMPLE, BATCH = 10, 3
# XLA's optimiser takes most of its time, and its YNN fusions round conversions to integers wrongly.
XLA_OPTIONS = {"xla_backend_optimization_level": 0, "xla_cpu_experimental_ynn_fusion_type": ""}


class Program(NamedTuple):
    text: str
    exported: bytes
    arguments: list
    wanted: dict  # XLA's results, by their paths
    slack: float


def is_inexact(array):
    return jnp.issubdtype(array.dtype, jnp.inexact)


def gradient(function, arguments, weights):
    """Of a weighted sum of the inexact results, by each inexact argument."""
    def total(*arguments):
        results = filter(is_inexact, jax.tree.leaves(function(*arguments)))
        return sum(jnp.real(result * weight).sum() for result, weight in zip(results, weights))
    return jax.grad(total, [i for i, each in enumerate(arguments) if is_inexact(each)])(*arguments)


def in_forms(function):
    """Each form has arguments of its own, so that a compiler cannot share their work."""
    forms = {"value": function, "vmap": jax.vmap(function), "grad": lambda *both: gradient(function, *both)}
    return jax.jit(lambda given: {form: forms[form](*given[form]) for form in given}, keep_unused=True)


def weights_for(function, arguments):
    return [each for each in jax.tree.leaves(function.eval_shape(*arguments)) if is_inexact(each)]


def static_arguments(row, function):
    generator = np.random.default_rng(zlib.crc32(row.name.encode()))
    given = {"value": [each.make(generator) for each in row.arguments]}
    if "vmap" not in row.lacks:
        given["vmap"] = [np.stack([each.make(generator) for _ in range(BATCH)]) for each in row.arguments]
    weights = [np.asarray(generator.uniform(0.5, 1.5, each.shape), each.dtype)
               for each in weights_for(function, given["value"])]
    if weights and any(map(is_inexact, given["value"])) and "grad" not in row.lacks:
        given["grad"] = [given["value"], weights]
    return given


def symbolic_export(row, function, forms, names):
    """Leaves the sizes in `names` open, with a lower bound that lets JAX compare them with small numbers."""
    sizes = jax.export.symbolic_shape(",".join(names), constraints=[f"{name} >= {SIZES[name] - 2}" for name in names])
    sizes = {**SIZES, **dict(zip(names, sizes))}
    given = {"value": [jax.ShapeDtypeStruct(each.shape(sizes), each.dtype) for each in row.arguments]}
    if "grad" in forms:
        given["grad"] = [given["value"], weights_for(function, given["value"])]
    return jax.export.export(in_forms(function))(given)


def programs_of(row):
    def program(exported, forms, text=None):
        results = jax.tree.leaves_with_path({form: wanted[form] for form in forms})
        return Program(text or exported.mlir_module(), bytes(exported.mlir_module_serialized),
                       jax.tree.leaves({form: given[form] for form in forms}),
                       {jax.tree_util.keystr(path): np.asarray(each) for path, each in results}, row.slack)

    with jax.enable_x64(row.needs_x64):
        function = jax.jit(lambda *arguments: row.function(*arguments))
        given = static_arguments(row, function)
        lowered = in_forms(function).lower(given)
        wanted = lowered.compile(XLA_OPTIONS)(given)
        programs = {"static": program(jax.export.export(in_forms(function))(given), given, lowered.as_text())}
        names = [name for name in SIZES if any(name in each.sizes for each in row.arguments)]
        forms = {"value", "grad"} & set(given)
        for count in range(len(names), 0, -1):
            with contextlib.suppress(Exception):  # JAX refuses a symbolic size with errors of many types.
                return {**programs, "symbolic": program(symbolic_export(row, function, forms, names[:count]), forms)}
        return programs


def assert_agrees(got, wanted, slack, path):
    """Integers, infinities and NaNs are exact. Another error is measured against its value plus a typical one."""
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), path
    if not is_inexact(wanted):
        return np.testing.assert_array_equal(got, wanted, path)
    limits = jnp.finfo(wanted.dtype)
    tolerance = slack * float(limits.eps) * {16: 3, 32: 32, 64: 256}.get(limits.bits, 0)
    got, wanted = (each.astype(complex if each.dtype.kind == "c" else float) for each in (got, wanted))
    sizes = abs(wanted[np.isfinite(wanted) & (wanted != 0)])
    typical = np.median(sizes) if sizes.size else 1
    np.testing.assert_allclose(got, wanted, tolerance, tolerance * typical, err_msg=path)


def assert_runs_as_in_xla(program, source, level):
    with kiln.Engine(opt_level=level) as engine:
        results = engine.load(source).main(*program.arguments)
    results = results if isinstance(results, tuple) else (results,)
    for got, (path, wanted) in zip(results, program.wanted.items(), strict=True):
        assert_agrees(got, wanted, program.slack, f"{path} at -O{level}")


def chosen(rows):
    seed = os.environ.get("KILN_SWEEP", "0")
    return rows if seed == "all" else random.Random(int(seed)).sample(rows, SAMPLE)


@pytest.mark.parametrize("row", chosen(ROWS), ids=lambda row: row.name)
def test_a_function_agrees_with_xla(row, record_property):
    for kind, program in programs_of(row).items():
        record_property(kind, sorted({path.split("'")[1] for path in program.wanted}))
        assert_prints_the_same_module(program.text)
        for source, level in (program.text, 0), (program.text, 2), (program.exported, 0):
            assert_runs_as_in_xla(program, source, level)


@pytest.mark.parametrize("routine", REFUSED)
def test_a_routine_that_kiln_lacks_is_refused_by_name(routine):
    with pytest.raises(kiln.Error, match=routine):
        kiln.jax.jit(REFUSED[routine])(np.eye(3, dtype=np.float32))
