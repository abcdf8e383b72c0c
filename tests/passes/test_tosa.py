"""Each op of TOSA agrees with upstream's lowering of it. KILN_SEEDS sets the number of cases of each."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import kiln
import numpy as np
import pytest
from random_tosa import DTYPES, MAKERS, Case, tensor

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


RESCALE = """
func.func @main(%x: tensor<?x16x{0}>) -> tensor<?x16x{1}> {{
  %m = "tosa.const"() <{{values = dense<{2}> : tensor<16xi32>}}> : () -> tensor<16xi32>
  %s = "tosa.const"() <{{values = dense<{3}> : tensor<16xi8>}}> : () -> tensor<16xi8>
  %from = "tosa.const"() <{{values = dense<{4}> : tensor<1x{0}>}}> : () -> tensor<1x{0}>
  %to = "tosa.const"() <{{values = dense<{5}> : tensor<1x{1}>}}> : () -> tensor<1x{1}>
  %y = tosa.rescale %x, %m, %s, %from, %to {{scale32 = true, rounding_mode = {6}, per_channel = true,
    input_unsigned = false, output_unsigned = false}}
    : (tensor<?x16x{0}>, tensor<16xi32>, tensor<16xi8>, tensor<1x{0}>, tensor<1x{1}>) -> tensor<?x16x{1}>
  return %y : tensor<?x16x{1}>
}}
"""


@pytest.mark.parametrize("mode", ["SINGLE_ROUND", "DOUBLE_ROUND"])
@pytest.mark.parametrize("source, bits, result, shifts, zeros", [
    ("i32", 11, "i8", (33, 36), (0, -128)), ("i32", 11, "i8", (33, 36), (0, 5)), ("i32", 31, "i32", (33, 62), (0, 0)),
    ("i32", 20, "i32", (29, 34), (0, 0)), ("i8", 7, "i32", (10, 14), (127, 0)), ("i8", 7, "i32", (9, 14), (-128, 0))])
def test_rescale_rounds_as_the_specification_does(engines, mode, source, bits, result, shifts, zeros):
    """Constant shifts allow shorter formulas, whose limits these straddle. The first multiplier makes ties."""
    rng = np.random.default_rng(0)
    x = rng.integers(-2**bits, 2**bits, (2000, 16))
    multiplier = np.append(2**30, rng.integers(0, 2**31, 15))
    shift = np.append(shifts, rng.integers(*shifts, 14))
    nudge = np.where((shift > 31) & (mode == "DOUBLE_ROUND"), np.where(x < zeros[0], -2**30, 2**30), 0)
    exact = ((x - zeros[0]) * multiplier + (1 << shift - 1) + nudge >> shift) + zeros[1]
    text = RESCALE.format(source, result, multiplier.tolist(), shift.tolist(), *zeros, mode)
    got = engines[1].load(text, name="case").main(x.astype(DTYPES[source]))
    np.testing.assert_array_equal(got, exact.clip(np.iinfo(got.dtype).min, np.iinfo(got.dtype).max))


DYNAMIC = """
!matrix = tensor<?x?xf32>
func.func @main(%x: !matrix, %y: !matrix) -> !matrix {
  %sum = tosa.add %x, %y : (!matrix, !matrix) -> !matrix
  %rows = tosa.dim %x {axis = 1 : i32} : (!matrix) -> !tosa.shape<1>
  %rest = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %shape = tosa.concat_shape %rows, %rest : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %turned = tosa.reshape %sum, %shape : (!matrix, !tosa.shape<2>) -> !matrix
  return %turned : !matrix
}
"""


@pytest.mark.parametrize("level", [0, 1])
def test_dynamic_sizes_broadcast_or_trap(engines, level):
    main = engines[level].load(DYNAMIC, name="case").main
    whole = np.arange(120, dtype="f4").reshape(3, 40)
    for x, y in [(whole, whole), (whole, whole[:1]), (whole[:, :1], whole), (whole[:0], whole[:1])]:
        np.testing.assert_array_equal(main(x, y), (x + y).reshape(x.shape[1], -1))
    with pytest.raises(kiln.Error, match="a size of 2 cannot be broadcast to 3"):
        main(whole, whole[:2])


def test_a_rank_that_nothing_implies_is_refused(engines):
    with pytest.raises(kiln.Error, match="'tosa.add' has the type .*, whose rank nothing implies"):
        engines[0].load(DYNAMIC.replace("?x?", "*"))


@pytest.mark.parametrize("unsigned_side", [0, 1])
@pytest.mark.parametrize("rows, is_transposed", [(37, False), (37, True), (1, True)])
def test_products_of_unsigned_and_signed_bytes_are_exact(engines, unsigned_side, rows, is_transposed):
    """Some CPUs take four of their steps at once, from words of memory where the steps lie side by side."""
    rng, types = np.random.default_rng(0), ["i8", "i8"]
    types[unsigned_side] = "ui8"
    x, w = (rng.integers(0, 256, shape, "u1").view("u1" if each == "ui8" else "i1")
            for each, shape in zip(types, [(rows, 200), (150, 200) if is_transposed else (200, 150)]))
    a, b, c = tensor(x.shape, types[0]), tensor(w.shape, types[1]), tensor((rows, 150), "i32")
    text = f"""func.func @main(%w: {b}, %x: {a}) -> {c} {{
      %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [{int(is_transposed)}] : ({a}, {b}) -> {c}
      return %y : {c} }}"""
    wanted = x.astype("i4") @ (w.T if is_transposed else w)
    np.testing.assert_array_equal(engines[1].load(text, name="case").main(w, x), wanted)
    np.testing.assert_array_equal(engines[1].specialize(text, "main", [w, None])(x), wanted)


@pytest.mark.parametrize("cpu, way", [("znver4", "in fours"), ("neoverse-n1", "in fours"), ("haswell", "in pairs")])
def test_a_quantized_layer_is_one_kernel_of_dot_products(cpu, way):
    weights = np.random.default_rng(0).bytes(64 * 96).hex()
    text = f"""func.func @main(%x: tensor<1x14x14x96xi8>, %bias: tensor<64xi32>) -> tensor<*xi8> {{
      %w = "tosa.const"() <{{values = dense<"0x{weights}"> : tensor<64x1x1x96xi8>}}> : () -> tensor<64x1x1x96xi8>
      %sums = tosa.conv2d %x, %w, %bias {{pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
        dilation = array<i64: 1, 1>, quantization_info = #tosa.conv_quant<input_zp = 7, weight_zp = 0>}}
        : (tensor<1x14x14x96xi8>, tensor<64x1x1x96xi8>, tensor<64xi32>) -> tensor<*xi32>
      %y = tosa.rescale %sums {{multiplier = array<i32: 1234567890>, shift = array<i8: 40>, output_zp = -128 : i32,
        scale32 = true, double_round = true, per_channel = false}} : (tensor<*xi32>) -> tensor<*xi8>
      return %y : tensor<*xi8> }}"""
    command = [Path(os.environ["KILN_BUILD"], "kiln"), "opt", "-", "--cpu", cpu, "--emit=kernels"]
    report = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    assert re.search(rf"loops 14x14x64, reducing 96\n.*1x14x14x64xi8.*\n.*{way}", report), report
