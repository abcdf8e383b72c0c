"""Each op of TOSA agrees with upstream's lowering of it. KILN_SEEDS sets the number of cases of each."""

import os
import shutil
import subprocess

import kiln
import numpy as np
import pytest
from random_tosa import MAKERS, Case

SEEDS = range(int(os.environ.get("KILN_SEEDS", 1)))
LOWERING = ("--pass-pipeline=builtin.module(func.func(tosa-infer-shapes,tosa-optional-decompositions,"
            "tosa-infer-shapes,tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},"
            "tosa-to-tensor,canonicalize))")


@pytest.fixture(scope="module")
def engines():
    with kiln.Engine(opt_level=0) as quick, kiln.Engine(opt_level=2) as tuned:
        yield quick, tuned


@pytest.fixture(scope="module", params=SEEDS)
def lowered(request):
    """For each op, a case and what upstream makes of it."""
    if not shutil.which("mlir-opt-22"):
        pytest.skip("needs mlir-opt-22")
    cases = [Case(op, request.param) for op in MAKERS]
    text = "// -----\n".join(case.text("main") for case in cases)
    done = subprocess.run(["mlir-opt-22", "--split-input-file", LOWERING], input=text, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(MAKERS, zip(cases, done.stdout.split("// -----"), strict=True)))


def results_of(engine, text, case):
    results = engine.load(text, name="case").main(*case.arguments)
    return [np.asarray(each) for each in (results if isinstance(results, tuple) else [results])]


@pytest.mark.parametrize("op", MAKERS)
def test_an_op_agrees_with_upstream(engines, lowered, op):
    case, oracle = lowered[op]
    assert "tosa." not in oracle
    wanted = results_of(engines[0], oracle, case)
    forms = [(0, True), (1, False)] + [(0, False), (1, True)] * (len(SEEDS) > 1)
    for level, is_dynamic in forms:
        text = case.text("main", is_dynamic)
        for got, want in zip(results_of(engines[level], text, case), wanted, strict=True):
            assert (got.shape, got.dtype) == (want.shape, want.dtype), text
            if want.dtype.kind == "f":
                slack = 20 * np.finfo(want.dtype).eps * abs(want[np.isfinite(want)]).max(initial=1)
                np.testing.assert_allclose(got, want, atol=slack, rtol=0, err_msg=text)
            else:
                np.testing.assert_array_equal(got, want, err_msg=text)
