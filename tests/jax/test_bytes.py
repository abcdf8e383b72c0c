"""kiln reads the bytes that jaxlib writes as the module that jaxlib itself reads from them."""

import contextlib
import io
import re

import numpy as np
import pytest

pytest.importorskip("jax.numpy")  # Without JAX, this folder would pass for the package.
jax, kiln = pytest.importorskip("jax"), pytest.importorskip("kiln")

import test_round_trip as programs  # noqa: E402
from jax.interpreters import mlir  # noqa: E402
from jaxlib.mlir.dialects import stablehlo  # noqa: E402
from round_trip import ROOT, any_dialect, as_jaxlib_reads, opt  # noqa: E402

FUNCTIONS = [programs.elementwise, programs.indexing, programs.windows, programs.algebra, programs.control,
             programs.sharded]
NEWEST = stablehlo.get_current_version()
VERSIONS = [f"1.{minor}.0" for minor in range(int(NEWEST.split(".")[1]) + 1)]
CASES = [*sorted((ROOT / "tests/cases/dialects/stablehlo").glob("*-forms.mlir")),
         *sorted((ROOT / "tests/cases/ops").glob("*hlo/*.mlir"))]


def printed(data):
    done = opt(data, "--emit=generic")
    assert done.stderr == "", done.stderr
    return done.stdout


def artifact_of(text, version):
    with any_dialect():
        return stablehlo.serialize_portable_artifact(mlir.ir.Module.parse(text), version, True)


def deserialized(artifact):
    """As jaxlib reads its own print of it, which loses lists of empty dictionaries, as kiln's does."""
    with any_dialect() as context:
        return as_jaxlib_reads(str(stablehlo.deserialize_portable_artifact(context, artifact)), any_dialect)


def without_hints(text):
    return re.sub(r", sdy.sharding_rule = #sdy.op_sharding_rule<.*?custom>", "", text)


def assert_reads_the_artifact(artifact):
    """Another trip through VHLO evens out which defaults are written."""
    assert deserialized(artifact_of(printed(artifact), NEWEST)) == without_hints(deserialized(artifact))


def assert_reads_plain_bytecode(text):
    for version in 0, 5, 6:
        with any_dialect(), io.BytesIO() as file:
            mlir.ir.Module.parse(text).operation.write_bytecode(file, desired_version=version)
            got = as_jaxlib_reads(printed(file.getvalue()), any_dialect)
        assert got == without_hints(as_jaxlib_reads(text, any_dialect))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_an_export_is_read(function):
    assert_reads_the_artifact(jax.export.export(jax.jit(function))(programs.MATRIX).mlir_module_serialized)
    assert_reads_plain_bytecode(programs.lowered(function))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_every_op_is_read_in_every_version_that_has_it(case):
    text = printed(case.read_text())
    assert_reads_plain_bytecode(text)
    artifacts = {}
    for version in VERSIONS:
        with contextlib.suppress(ValueError):
            artifact = artifact_of(text, version)
            artifacts[artifact.partition(b"\0")[2]] = artifact  # The name of the version comes first.
    assert artifacts or "chlo.scan" in text  # jaxlib cannot put that op in an artifact.
    for artifact in artifacts.values():
        assert_reads_the_artifact(artifact)


def test_an_artifact_of_version_1_0_runs():
    def function(x):
        return jax.numpy.exp(x @ x[::-1])[jax.numpy.argsort(x[0])].at[1].add(2)
    x = np.random.default_rng(0).uniform(size=(4, 4)).astype(np.float32)
    with kiln.Engine() as engine:
        got = engine.load(artifact_of(jax.jit(function).lower(x).as_text(), "1.0.0")).main(x)
    np.testing.assert_allclose(got, function(x), 1e-5)


def test_an_error_points_at_the_python_line():
    def function(x):
        return jax.numpy.sin(x)
    artifact = bytes(jax.export.export(jax.jit(function))(programs.MATRIX).mlir_module_serialized)
    said = opt(artifact.replace(b"sine_v2", b"sine_v9")).stderr
    assert said.startswith(f"{__file__}:{function.__code__.co_firstlineno + 1}:") and "'vhlo.sine_v9'" in said
