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
