"""Engine.specialize: fixed values and sizes, and the work that moves to the load."""

import gc
import weakref

import numpy as np
import pytest

import kiln

DENSE = """
func.func @main(%w: tensor<24x40xf32>, %scale: f32, %x: tensor<3x40xf32>) -> tensor<3x24xf32> {
  %e = math.exp %w : tensor<24x40xf32>
  %s = tensor.splat %scale : tensor<24x40xf32>
  %scaled = arith.mulf %e, %s : tensor<24x40xf32>
  %t = stablehlo.transpose %scaled, dims = [1, 0] : (tensor<24x40xf32>) -> tensor<40x24xf32>
  %y = stablehlo.dot %x, %t : (tensor<3x40xf32>, tensor<40x24xf32>) -> tensor<3x24xf32>
  return %y : tensor<3x24xf32>
}
"""

RANDOM = np.random.default_rng(0)


def random(*shape):
    return RANDOM.uniform(-1, 1, shape).astype(np.float32)


def assert_close(got, wanted):
    np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-4)


@pytest.fixture
def tuned():
    with kiln.Engine(threads=2) as engine:
        yield engine


@pytest.mark.parametrize("opt_level", [0, 2])
def test_fixed_values_leave_the_signature(opt_level):
    w, x = random(40, 24).T, random(3, 40)
    with kiln.Engine(opt_level=opt_level) as engine:
        f = engine.specialize(DENSE, "main", [w, 2, None])
        assert str(f.signature) == "(tensor<3x40xf32>) -> tensor<3x24xf32>"
        assert_close(f(x), x @ (2 * np.exp(w)).T)


def test_an_array_lasts_only_while_calls_read_it(tuned, engine):
    for each, is_read in (tuned, False), (engine, True):
        w = random(24, 40)
        alive = weakref.ref(w)
        f = each.specialize(DENSE, "main", [w, 1.0, None])
        del w
        assert (alive() is not None) == is_read
        del f
        gc.collect()
        assert alive() is None


def test_new_weights_of_the_same_shapes_are_a_hit_and_replace_the_old(tmp_path):
    x = random(3, 40)
    with kiln.Engine(cache_dir=tmp_path) as engine:
        first = engine.specialize(DENSE, "main", [random(24, 40), 1.0, None], "model")
        for scale, entries in (1.0, 1), (3.0, 2):
            w = random(24, 40)
            engine.specialize(DENSE, "main", [w, scale, None], "model")
            assert_close(first(x), x @ (scale * np.exp(w)).T)
            assert sum(each.is_file() for each in tmp_path.rglob("*")) == entries


def test_modules_with_no_name_share_code_and_not_weights(tmp_path):
    x, weights = random(3, 40), [random(24, 40), random(24, 40)]
    with kiln.Engine(cache_dir=tmp_path) as engine:
        functions = [engine.specialize(DENSE, "main", [w, 1.0, None]) for w in weights]
        assert sum(each.is_file() for each in tmp_path.rglob("*")) == 1
        for f, w in zip(functions, weights):
            assert_close(f(x), x @ np.exp(w).T)


@pytest.mark.parametrize("arguments, message", [
    ([random(24, 41)], r"argument 0 of '@main' must be tensor<24x40xf32>, but .* f32 of sizes \[24, 41\]"),
    ([np.zeros((24, 40))], "argument 0 of '@main' must be tensor<24x40xf32>, but .* of f64"),
    ([1.0], "argument 0 of '@main' must be tensor<24x40xf32>, but .* scalar"),
    ([None, 1j], "argument 1 of '@main' must be f32"),
    ([None, "2"], "argument 1 needs an array, got str"),
    ([None, None, kiln.Sizes(4, None)], r"argument 2 of '@main' must be tensor<3x40xf32>, but .* \[4, \?\]"),
    ([None, None, None, 1], "argument 3 of '@main' is fixed, but it takes 3"),
    ([None] * 4, "'main' takes 3 arguments"),
    (random(24, 40), "needs a list"),
])
def test_a_mistake_names_the_argument(engine, arguments, message):
    with pytest.raises(kiln.Error, match=message) as caught:
        engine.specialize(DENSE, "main", arguments)
    assert caught.value.code == kiln.Code.BAD_ARGUMENT


def test_an_unknown_function_gets_a_suggestion(engine):
    with pytest.raises(kiln.Error, match="did you mean 'main'"):
        engine.specialize(DENSE, "mian", [None, 1])


def test_scalars_keep_their_values(engine):
    text = """func.func private @f(%a: i8, %b: index, %c: complex<f32>, %d: tensor<f16>, %e: i1, %g: f64)
        -> (i8, index, complex<f32>, tensor<f16>, i1, f64) {
      return %a, %b, %c, %d, %e, %g : i8, index, complex<f32>, tensor<f16>, i1, f64
    }"""
    values = [-128, np.int32(7), 1 - 2j, 0.5, True, np.array(0.1)]
    assert list(engine.specialize(text, "f", values)()) == values
    for wrong in 256, 1.0:
        with pytest.raises(kiln.Error, match="argument 0 of '@f' must be i8"):
            engine.specialize(text, "f", [wrong])


def test_other_callers_keep_all_arguments_and_a_memref_stays_constant(engine):
    text = """
    func.func @at(%table: memref<?xi32>, %i: index) -> i32 {
      %v = memref.load %table[%i] : memref<?xi32>
      return %v : i32
    }
    func.func @clear(%table: memref<?xi32>, %i: index) -> i32 {
      %old = call @at(%table, %i) : (memref<?xi32>, index) -> i32
      %zero = arith.constant 0 : i32
      memref.store %zero, %table[%i] : memref<?xi32>
      return %old : i32
    }"""
    table = np.arange(5, dtype=np.int32)
    at = engine.specialize(text, "at", [table[::-1], None], "m")
    assert at(1) == 3
    with pytest.raises(kiln.Error, match="out of bounds"):
        at(5)
    with pytest.raises(kiln.Error, match="constant"):
        engine.specialize(text, "clear", [table, None])(1)
    assert table[1] == 1


def test_what_may_trap_stays_in_the_call(tuned):
    text = """func.func @f(%a: tensor<32xi32>, %b: tensor<32xi32>, %divides: i1) -> tensor<32xi32> {
      %r = scf.if %divides -> tensor<32xi32> {
        %q = arith.divsi %a, %b : tensor<32xi32>
        scf.yield %q : tensor<32xi32>
      } else {
        scf.yield %a : tensor<32xi32>
      }
      return %r : tensor<32xi32>
    }"""
    a = np.arange(32, dtype=np.int32)
    f = tuned.specialize(text, "f", [a, a, None])
    assert f(False).tolist() == a.tolist()
    with pytest.raises(kiln.Error, match="zero"):
        f(True)


def test_fixed_sizes_are_checked_by_each_call(tuned):
    text = """func.func @twice(%x: tensor<*xf32>) -> tensor<?x?xf32> {
      %m = tensor.cast %x : tensor<*xf32> to tensor<?x?xf32>
      %y = arith.addf %m, %m : tensor<?x?xf32>
      return %y : tensor<?x?xf32>
    }"""
    f = tuned.specialize(text, "twice", [kiln.Sizes(None, 5)])
    assert f.signature.arguments[0].shape == (None, 5)
    x = random(2, 5)
    assert_close(f(x), 2 * x)
    with pytest.raises(kiln.Error, match="argument 0"):
        f(random(2, 6))


def test_bound_weights_may_change_unless_they_are_fixed(tuned):
    text = """func.func @f(%x: tensor<64xf32>) -> tensor<64xf32> {
      %w = arith.constant dense_resource<w> : tensor<64xf32>
      %e = math.exp %w : tensor<64xf32>
      %y = arith.addf %x, %e : tensor<64xf32>
      return %y : tensor<64xf32>
    }"""
    w, x = random(64), random(64)
    free, fixed = tuned.load(text, weights={"w": w}).f, tuned.specialize(text, "f", [], weights={"w": w})
    before = x + np.exp(w)
    w += 1
    assert_close(free(x), x + np.exp(w))
    assert_close(fixed(x), before)


def product(rows, depth, columns, stored, is_transposed):
    w = f"tensor<{columns}x{depth}x{stored}>" if is_transposed else f"tensor<{depth}x{columns}x{stored}>"
    wide, x, y = w.replace(stored, "f32"), f"tensor<{rows}x{depth}xf32>", f"tensor<{rows}x{columns}xf32>"
    return f"""func.func @f(%w: {w}, %x: {x}) -> {y} {{
      %wide = stablehlo.convert %w : ({w}) -> {wide}
      %y = stablehlo.dot_general %x, %wide, contracting_dims = [1] x [{int(is_transposed)}] : ({x}, {wide}) -> {y}
      return %y : {y}
    }}"""


@pytest.mark.parametrize("rows, depth, columns, stored, is_transposed", [
    (1, 300, 333, "f32", False), (1, 2100, 40, "i8", False), (3, 130, 257, "f16", True),
    (13, 1100, 70, "f32", False), (50, 131, 203, "f32", True), (40, 600, 150, "i8", False),
    ("?", 200, 100, "f32", False),
])
def test_packed_weights_give_the_product_and_replace_the_original(tuned, rows, depth, columns, stored, is_transposed):
    w = (9 * random(depth, columns)).astype({"f32": np.float32, "f16": np.float16, "i8": np.int8}[stored])
    given, x = w.T.copy() if is_transposed else w.copy(), random(7 if rows == "?" else rows, depth)
    alive = weakref.ref(given)
    f = tuned.specialize(product(rows, depth, columns, stored, is_transposed), "f", [given, None])
    del given
    np.testing.assert_allclose(f(x), x.astype(float) @ w, atol=2e-3)
    assert alive() is None


@pytest.mark.parametrize("last, traps", [(3, False), (5, True)])
def test_weights_are_packed_for_each_turn_of_a_loop(tuned, last, traps):
    text = """
    !x = tensor<2x128xf32>
    func.func @f(%w: tensor<4x128x128xf32>, %last: index, %x: !x) -> !x {
      %c1 = arith.constant 1 : index
      %y = scf.for %i = %c1 to %last step %c1 iter_args(%t = %x) -> !x {
        %layer = tensor.extract_slice %w[%i, 0, 0] [1, 128, 128] [1, 1, 1]
            : tensor<4x128x128xf32> to tensor<128x128xf32>
        %next = linalg.matmul ins(%t, %layer : !x, tensor<128x128xf32>) outs(%x : !x) -> !x
        scf.yield %next : !x
      }
      return %y : !x
    }"""
    w, x = random(4, 128, 128), random(2, 128)
    wanted, alive = x + (x + x @ w[1]) @ w[2], weakref.ref(w)
    f = tuned.specialize(text, "f", [w, last, None])
    del w
    assert alive() is None
    if traps:
        pytest.raises(kiln.Error, f, x).match("out of bounds")
    else:
        assert_close(f(x), wanted)


def test_weights_are_packed_for_each_tile(tuned):
    text = """
    #size = affine_map<(i) -> (64, 150 - i)>
    !y = tensor<20x150xf32>
    func.func @f(%w: tensor<200x150xf32>, %x: tensor<20x200xf32>, %start: !y) -> !y {
      %y = scf.forall (%i) = (0) to (150) step (64) shared_outs(%out = %start) -> !y {
        %n = affine.min #size(%i)
        %part = tensor.extract_slice %w[0, %i] [200, %n] [1, 1] : tensor<200x150xf32> to tensor<200x?xf32>
        %old = tensor.extract_slice %out[0, %i] [20, %n] [1, 1] : !y to tensor<20x?xf32>
        %new = linalg.matmul ins(%x, %part : tensor<20x200xf32>, tensor<200x?xf32>)
                             outs(%old : tensor<20x?xf32>) -> tensor<20x?xf32>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %new into %out[0, %i] [20, %n] [1, 1] : tensor<20x?xf32> into !y
        }
      }
      return %y : !y
    }"""
    w, x, start = random(200, 150), random(20, 200), random(20, 150)
    wanted, alive = start + x @ w, weakref.ref(w)
    f = tuned.specialize(text, "f", [w, None, None])
    del w
    assert_close(f(x, start), wanted)
    assert alive() is None


def test_a_convolution_with_fixed_weights_gives_what_it_gave(tuned):
    text = """
    !y = tensor<1x24x24x64xf32>
    func.func @f(%w: tensor<3x3x64x64xf32>, %x: tensor<1x26x26x64xf32>, %start: !y) -> !y {
      %y = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x26x26x64xf32>, tensor<3x3x64x64xf32>) outs(%start : !y) -> !y
      return %y : !y
    }"""
    w, x, start = random(3, 3, 64, 64), random(1, 26, 26, 64), random(1, 24, 24, 64)
    wanted = start + sum(x[:, i:i + 24, j:j + 24] @ w[i, j] for i in range(3) for j in range(3))
    np.testing.assert_allclose(tuned.specialize(text, "f", [w, None, None])(x, start), wanted, atol=2e-3)


def test_bf16_may_come_as_its_bits(engine):
    text = "func.func @f(%w: tensor<2xbf16>) -> tensor<2xbf16> { return %w : tensor<2xbf16> }"
    bits = np.array([0x3F80, 0xC000], np.uint16)
    assert engine.specialize(text, "f", [bits])().view(np.uint16).tolist() == bits.tolist()
