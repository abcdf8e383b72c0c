"""Compares what `kiln opt` prints with what it was given, as jaxlib reads both."""

import os
import subprocess
from pathlib import Path

from jax.interpreters import mlir

ROOT = Path(__file__).resolve().parents[2]
KILN = Path(os.environ.get("KILN_BUILD", ROOT / "build"), "kiln")


def opt(text, *options):
    return subprocess.run([KILN, "opt", *options, "-"], input=text, capture_output=True, text=True)


def as_jaxlib_reads(text):
    with mlir.make_ir_context():
        return mlir.ir.Module.parse(text).operation.get_asm(print_generic_op_form=True)


def assert_prints_the_same_module(text, *options):
    done = opt(text, *options)
    assert done.stderr == "", done.stderr
    assert as_jaxlib_reads(done.stdout) == as_jaxlib_reads(text)
