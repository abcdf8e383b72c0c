"""Compares what `kiln opt` prints with what it was given, as jaxlib reads both."""

import os
import subprocess
from pathlib import Path

from jax.interpreters import mlir

ROOT = Path(__file__).resolve().parents[2]
KILN = Path(os.environ.get("KILN_BUILD", ROOT / "build"), "kiln")


def opt(source, *options):
    data = source.encode() if isinstance(source, str) else source
    done = subprocess.run([KILN, "opt", *options, "-"], input=data, capture_output=True)
    return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())


def any_dialect():
    context = mlir.make_ir_context()
    context.allow_unregistered_dialects = True
    return context


def as_jaxlib_reads(text, context=mlir.make_ir_context):
    with context():
        return mlir.ir.Module.parse(text).operation.get_asm(print_generic_op_form=True)


def assert_prints_the_same_module(text, *options):
    done = opt(text, *options)
    assert done.stderr == "", done.stderr
    assert as_jaxlib_reads(done.stdout) == as_jaxlib_reads(text)
