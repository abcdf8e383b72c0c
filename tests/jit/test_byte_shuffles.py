"""LLVM 22's x86 back end never finishes some shuffles of 64 bytes, unless they are fenced off."""

import numpy as np
import pytest

import kiln


def spreading(count, group):
    """Repeats each of `count` bytes `group` times, and takes negative ones to zero."""
    x, y = f"memref<{count}xi8>", f"memref<{count * group}xi8>"
    lanes = 64 * group
    return f"""func.func @f(%x: {x}, %y: {y}) {{
        %c0 = arith.constant 0 : index
        %none = arith.constant dense<0> : vector<64xi8>
        %zero = arith.constant dense<0> : vector<{lanes}xi8>
        %read = vector.constant_mask [{count}] : vector<64xi1>
        %written = vector.constant_mask [{count * group}] : vector<{lanes}xi1>
        %v = vector.maskedload %x[%c0], %read, %none : {x}, vector<64xi1>, vector<64xi8> into vector<64xi8>
        %s = vector.shuffle %v, %v {[i // group for i in range(lanes)]} : vector<64xi8>, vector<64xi8>
        %r = arith.maxsi %s, %zero : vector<{lanes}xi8>
        vector.maskedstore %y[%c0], %written, %r : {y}, vector<{lanes}xi1>, vector<{lanes}xi8>
        return }}"""


@pytest.mark.parametrize("count, group", [(45, 3), (43, 3), (41, 5), (53, 5)])
def test_bytes_are_spread_into_groups(count, group):
    x, y = np.arange(count, dtype="i1") - 9, np.zeros(count * group, "i1")
    with kiln.Engine() as engine:
        engine.load(spreading(count, group)).f(x, y)
    assert np.array_equal(y, np.maximum(x, 0).repeat(group))
