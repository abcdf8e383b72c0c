import numpy as np
import pytest

import kiln

TEXT = """\
func.func @f(%x: tensor<?xi32>, %y: tensor<?xf32>) -> (tensor<?xi32>, tensor<?xf32>) {
  %ones = arith.divsi %x, %x : tensor<?xi32>
  %square = arith.mulf %y, %y : tensor<?xf32>
  %sum = arith.addf %square, %y : tensor<?xf32>
  return %ones, %sum : tensor<?xi32>, tensor<?xf32>
}
"""
ARGUMENTS = np.ones(10, np.int32), np.ones(1000, np.float32)


def test_a_profile_adds_up_calls_and_outlives_their_code(engine):
    module, context = engine.load(TEXT, name="m", profile=True, opt_level=2), engine.context()
    for _ in range(3):
        assert context.call(module.f, *ARGUMENTS)[1][0] == 2
    engine.load(TEXT, name="m")
    engine.collect()
    rows = context.take_profile()
    assert sum(row.share for row in rows) == pytest.approx(1)
    fused, = (row for row in rows if row.flops)
    assert (fused.op, fused.file, fused.lines) == ("arith.addf", "m", (3, 4))
    assert (fused.runs, fused.flops, fused.iterations) == (3, 6000, 3000)
    context.call(module.f, *ARGUMENTS)
    assert context.take_profile() == []


def test_a_profile_goes_on_after_a_trap(engine):
    module, context = engine.load(TEXT, profile=True), engine.context()
    with pytest.raises(kiln.Error, match="zero"):
        context.call(module.f, np.zeros(10, np.int32), ARGUMENTS[1])
    context.take_profile()
    context.call(module.f, *ARGUMENTS)
    assert {row.line: row.runs for row in context.take_profile()} == {1: 1, 2: 1, 3: 1, 4: 1}
