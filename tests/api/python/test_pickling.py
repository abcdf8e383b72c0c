import multiprocessing
import pickle

import kiln
import numpy as np
import pytest

SCALE = """
memref.global constant @bias : memref<2xf32> = dense_resource<bias>
func.func @scale(%by: tensor<2xf32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = memref.get_global @bias : memref<2xf32>
  %bias = bufferization.to_tensor %0 restrict : memref<2xf32> to tensor<2xf32>
  %1 = tensor.cast %x : tensor<?xf32> to tensor<2xf32>
  %2 = arith.mulf %1, %by : tensor<2xf32>
  %3 = arith.addf %2, %bias : tensor<2xf32>
  %4 = tensor.cast %3 : tensor<2xf32> to tensor<?xf32>
  return %4 : tensor<?xf32>
}"""
COUNTER = """
memref.global @count : memref<i32> = dense<10>
func.func @next(%by: i32) -> i32 {
  %count = memref.get_global @count : memref<i32>
  %old = memref.atomic_rmw addi %by, %count[] : (i32, memref<i32>) -> i32
  return %old : i32
}"""


def calling(name, callee):
    return f"""func.func private @{callee}(i32) -> i32
    func.func @{name}(%x: i32) -> i32 {{
      %y = call @{callee}(%x) : (i32) -> i32
      return %y : i32
    }}"""


def triple(x):
    return 3 * x


def copied(given):
    return pickle.loads(pickle.dumps(given))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_get_fixed_arguments_weights_and_imports(engine, method):
    weights = {"bias": np.float32([10, 20])}
    scale = engine.specialize(SCALE, "scale", [np.float32([2, 3]), kiln.Sizes(2)], weights=weights, keep=True)
    engine.define("host", abs)
    engine.define("unused", lambda: 0)
    engine.load(calling("middle", "host"), "middle")
    top = engine.load(calling("top", "middle")).top
    with multiprocessing.get_context(method).Pool(1) as pool:
        results = pool.map_async(scale, [np.float32([1, 1]), np.float32([0, 2])], 1).get(120)
        assert pool.apply_async(top, [-4]).get(120) == 4
    assert [each.tolist() for each in results] == [[12, 23], [10, 26]]


def test_a_copy_has_its_own_state_and_outlives_the_engine(engine):
    module = engine.load(COUNTER)
    module.next(5)
    (first, same), second = copied((module.next, module)), copied(module.next)
    assert module.next(0) == 15
    engine.close()
    assert [first(1), same.next(1), second(1), copied(second)(by=0)] == [15, 16, 15, 16]


def test_a_copy_has_the_weights_as_they_were(engine):
    bias, ones = np.float32([1, 2]), np.ones(2, np.float32)
    scale = engine.load(SCALE, weights={"bias": bias}).scale
    before = copied(scale)
    bias += 10
    assert before(ones, ones).tolist() == [2, 3] and copied(scale)(ones, ones).tolist() == [12, 13]


def test_a_copy_is_of_the_current_version_and_its_definitions(engine):
    engine.define("host", triple)
    f = engine.load(calling("f", "host"), "m").f
    engine.define("host", abs)
    assert copied(f)(-2) == -6
    engine.add_library("libc.so.6", abi="c")
    engine.load(calling("f", "toupper"), "m")
    assert copied(f)(97) == 65


def test_what_cannot_be_carried_is_refused(engine, tmp_path):
    path = tmp_path / "counter.mlir"
    path.write_text(COUNTER)
    module = engine.load_file(path)
    assert copied(module).next(0) == 10
    path.write_text("")
    with pytest.raises(pickle.PicklingError, match="no longer holds the text"):
        pickle.dumps(module.next)
    unread = engine.specialize("func.func @f(%a: tensor<2xf32>) { return }", "f", [np.float32([1, 2])])
    assert "func.func @f" in unread.ir()
    with pytest.raises(kiln.Error, match="argument 0 has been freed.*keep=True"):
        pickle.dumps(unread)
    engine.define("host", lambda x: x)
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(engine.load(calling("f", "host")).f)
