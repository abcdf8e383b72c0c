"""What a user at a prompt expects of a function: names, help, other arrays, settings and its code."""

import copy
import gc
import inspect
import os
import pydoc
import subprocess
import sys
from pathlib import Path

import kiln
import numpy as np
import pytest

TEXT = """
func.func @less(%left: tensor<?xf32>, %right: tensor<?xf32>) -> tensor<?xf32> {
  %c = arith.subf %left, %right : tensor<?xf32>
  return %c : tensor<?xf32>
}
func.func @copy(%in: memref<?xf32>, %out: memref<?xf32>) {
  memref.copy %in, %out : memref<?xf32> to memref<?xf32>
  return
}
func.func @odd(%0: i32, %a.b: i32, %a_b: i32, %self: i32) -> i32 { return %a.b : i32 }
func.func @pixels(%a: tensor<?xi8>, %b: tensor<?xi8>, %c: tensor<?xi32>, %d: tensor<?xsi8>)
    -> (tensor<?xi8>, tensor<?xi32>, tensor<?xsi8>, tensor<?xi16>) {
  %wide = arith.extui %a : tensor<?xi8> to tensor<?xi16>
  return %a, %c, %d, %wide : tensor<?xi8>, tensor<?xi32>, tensor<?xsi8>, tensor<?xi16>
}"""
A, B = np.float32([5, 7]), np.float32([1, 2])


@pytest.fixture(scope="module")
def module():
    return kiln.Engine(opt_level=0).load(TEXT, "m")


def test_arguments_are_passed_by_name(module):
    out = np.empty_like(A)
    assert module.less(right=B, left=A).tolist() == [4, 5]
    assert module.less(B, right=A, out=out) is out and out.tolist() == [-4, -5]
    module.copy(A, out=out)
    assert out.tolist() == [5, 7]
    assert module.odd(arg0=1, a_b_=2, a_b=3, self=4) == 2
    with pytest.raises(TypeError, match="no argument 'rihgt'; it takes .left, right."):
        module.less(A, rihgt=B)
    with pytest.raises(TypeError, match="two values for the argument 'left'"):
        module.less(A, left=B)
    with pytest.raises(kiln.Error, match="lacks its argument 'left'"):
        module.less(right=B)


def test_signature_help_and_repr_have_the_names(module):
    spelt = "(left: tensor<?xf32>, right: tensor<?xf32>, *, out=None) -> tensor<?xf32>"
    assert str(inspect.signature(module.less)) == spelt
    assert list(inspect.signature(module.copy).parameters) == ["in_", "out"]
    assert repr(module.less) == f"<kiln.Function less{spelt} of 'm'>"
    for subject in module.less, module:
        assert f"less{spelt}" in pydoc.render_doc(subject, renderer=pydoc.plaintext)
    assert copy.deepcopy(module.less) is module.less


def test_names_follow_reloads_fixing_and_the_cache(tmp_path):
    for _ in range(2):
        with kiln.Engine(opt_level=0, cache_dir=tmp_path) as engine:
            less = engine.specialize(TEXT, "less", [A], "m")
            assert engine.context().call(less, right=B).tolist() == [4, 5]
            engine.specialize(TEXT.replace("%right", "%other"), "less", [A], "m")
            assert less.signature.names == ("other",) and less(other=B).tolist() == [4, 5]
        assert repr(less) == "<kiln.Function less of 'm'>"


class Column:
    def __init__(self, give):
        self.give = give

    def __array__(self, dtype=None, copy=None):
        return self.give()


def test_an_object_with_an_array_is_taken_but_a_copy_is_never_written(module):
    own = np.zeros_like(A)
    module.copy(Column(A.copy), Column(lambda: own))
    assert own.tolist() == [5, 7]
    with pytest.raises(kiln.Error, match="read-only"):
        module.copy(A, Column(own.copy))
    with pytest.raises(kiln.Error, match="argument 0 needs an array of numbers"):
        module.less(Column(lambda: np.array([None])), B)


@pytest.mark.parametrize("given, wanted", [("u1 u1 i4", "u1 i4"), ("u1 i1 u4", "i1 u4"), ("i1 u1 i4", "i1 i4")])
def test_a_width_goes_back_unsigned_if_all_of_it_came_so(module, given, wanted):
    results = module.pixels(*(np.uint8([200]).astype(dtype) for dtype in given.split()), np.int8([1]))
    assert [each.dtype for each in results] == [*wanted.split(), "i1", "i2"]
    assert results[0][0] == (200 if wanted.startswith("u1") else -56)


def test_a_list_has_no_say_in_signedness(module):
    assert module.pixels(np.uint8([200]), [1], [1], [1])[0].tolist() == [200]


def test_a_load_overrides_the_engines_settings_and_shows_its_code(engine):
    text = """func.func @get(%a: tensor<?xf32>, %i: index) -> f32 {
      %x = tensor.extract %a[%i] : tensor<?xf32>
      return %x : f32
    }"""
    beyond = np.float32([1, 2, 3])[:2]
    assert engine.load(text, bounds_checks=False).get(beyond, 2) == 3
    get = engine.load(text).get
    with pytest.raises(kiln.Error, match="out of bounds"):
        get(beyond, 2)
    with pytest.raises(TypeError, match="no setting 'threads'"):
        engine.load(text, threads=2)
    assert "tensor.extract" in get.ir("mlir") and "memref.load" in get.ir("bufferized")
    assert "memref.load" in get.ir() and "load float" in get.ir("llvm") and "\tret" in get.asm()
    with pytest.raises(kiln.Error, match="one of mlir, bufferized"):
        get.ir("best")


def test_a_failed_constructor_leaves_nothing_to_complain_of(monkeypatch):
    complaints = []
    monkeypatch.setattr(sys, "unraisablehook", complaints.append)
    for arguments in (), (None, 0, 0):
        with pytest.raises(TypeError):
            kiln.Context(*arguments)
    gc.collect()
    assert not complaints


def test_small_results_are_distinct_and_right_whatever_the_last_shape_was(engine):
    fill = engine.load("""func.func @fill(%x: i8, %like: tensor<?xi8>, %rows: index, %columns: index)
        -> tensor<?x?xi8> {
      %0 = tensor.splat %x[%rows, %columns] : tensor<?x?xi8>
      return %0 : tensor<?x?xi8>
    }""").fill
    shapes = [(2, 3), (2, 3), (3, 2), (3, 2), (1, 1), (0, 4), (50, 50), (2, 3), (2, 3), (2, 3)]
    likes = [np.int8([1]), np.uint8([1]), np.uint8([1, 2, 3, 4])[::2]] * 4
    results = [fill(i, like, *shape) for i, (shape, like) in enumerate(zip(shapes, likes))]
    for i, result in enumerate(results):
        assert result.dtype == likes[i].dtype and result.shape == shapes[i] and (result == i).all()


def test_a_memref_result_stays_a_view_at_every_call(engine):
    same = engine.load("func.func @same(%a: memref<2xf32>) -> memref<2xf32> { return %a : memref<2xf32> }").same
    a = A.copy()
    assert all(np.shares_memory(same(a), a) for _ in range(3))


def test_a_plugins_ops_load_and_are_pickled():
    script = """if True:
        import kiln, pickle, sys
        engine = kiln.Engine(opt_level=0)
        engine.add_plugin(sys.argv[1])
        f = engine.load('''func.func @f() -> tensor<1x2xf64> {
          %a = toy.constant dense<[[1.0, 2.0]]> : tensor<1x2xf64>
          return %a : tensor<1x2xf64>
        }''').f
        print(f().tolist(), pickle.loads(pickle.dumps(f))().tolist())"""
    build = Path(os.environ.get("KILN_BUILD", "build")).resolve()
    shown = subprocess.check_output(  # Apart, since this makes the library's symbols global.
        [sys.executable, "-c", script, build / "samples/toy/toy.so"], text=True, cwd=build / "api/python", timeout=120)
    assert shown == "[[1.0, 2.0]] [[1.0, 2.0]]\n"
