"""Mistakes with memory that involve the host's arrays, or more than one module or call."""

import kiln
import numpy as np
import pytest

LIBRARY = """
memref.global "private" constant @table : memref<400xi32> = dense<3>
func.func @table_view() -> memref<400xi32> {
  %g = memref.get_global @table : memref<400xi32>
  return %g : memref<400xi32>
}
func.func @same(%m: memref<400xi32>) -> memref<400xi32> { return %m : memref<400xi32> }
func.func @get(%m: memref<400xi32>) -> i32 {
  %x = affine.load %m[0] : memref<400xi32>
  return %x : i32
}
func.func @set(%m: memref<400xi32>) {
  %x = arith.constant 9 : i32
  affine.store %x, %m[0] : memref<400xi32>
  return
}
func.func @free(%m: memref<400xi32>) {
  memref.dealloc %m : memref<400xi32>
  return
}"""
CLIENT = """
!m = memref<400xi32>
memref.global "private" constant @own : !m = dense<4>
func.func private @table_view() -> !m
func.func private @same(!m) -> !m
func.func private @get(!m) -> i32
func.func private @set(!m)
func.func private @free(!m)
func.func @main() -> i32 {
  %nine = arith.constant 9 : i32
  %own = memref.get_global @own : !m
  BODY
  %x = call @get(%m) : (!m) -> i32
  return %x : i32
}"""
OWN = "%m = call @same(%own) : (!m) -> !m\n"
THEIRS = "%m = call @table_view() : () -> !m\n"


@pytest.fixture(params=[0, 2])
def engine(request):
    with kiln.Engine(opt_level=request.param, threads=1) as engine:
        yield engine


@pytest.mark.parametrize("source, value", [(OWN, 4), (THEIRS, 3)])
def test_a_constant_stays_one_in_another_module(engine, source, value):
    engine.load(LIBRARY, name="library")
    for write in ["call @set(%m) : (!m) -> ()", "affine.store %nine, %m[0] : !m"]:
        with pytest.raises(kiln.Error, match="constant"):
            engine.load(CLIENT.replace("BODY", source + write), name="client").main()
    assert engine.load(CLIENT.replace("BODY", source), name="client").main() == value


def test_a_buffer_that_another_module_frees_outlives_its_uses(engine):
    engine.load(LIBRARY, name="library")
    body = """%m = memref.alloc() : !m
      affine.store %nine, %m[0] : !m
      call @free(%m) : (!m) -> ()
      %next = memref.alloc() : !m
      memref.copy %own, %next : !m to !m
      %y = call @get(%next) : (!m) -> i32"""
    assert engine.load(CLIENT.replace("BODY", body), name="client").main() == 9


def test_a_view_that_another_module_returns_keeps_a_tensor_alive(engine):
    engine.load(LIBRARY.replace("400", "4000"), name="library")
    body = """%t = tensor.splat %nine : tensor<400xi32>
      %b = bufferization.to_buffer %t : tensor<400xi32> to !m
      %m = call @same(%b) : (!m) -> !m
      %next = memref.alloc() : !m
      memref.copy %own, %next : !m to !m
      %y = call @get(%next) : (!m) -> i32"""
    text = CLIENT.replace("BODY", body).replace("400", "4000")
    assert engine.load(text, name="client").main() == 9


def test_a_stored_memref_lasts_only_as_long_as_its_buffer(engine):
    module = engine.load("""
      !m = memref<4xi32>
      memref.global "private" @box : memref<90000x!m> = uninitialized
      memref.global "private" @kept : !m = dense<5>
      func.func @keep(%is_global: i1) {
        %box = memref.get_global @box : memref<90000x!m>
        %kept = memref.get_global @kept : !m
        %new = memref.alloc() : !m
        %m = arith.select %is_global, %kept, %new : !m
        affine.store %m, %box[89999] : memref<90000x!m>
        return
      }
      func.func @use() -> i32 {
        %box = memref.get_global @box : memref<90000x!m>
        %m = affine.load %box[89999] : memref<90000x!m>
        %x = affine.load %m[0] : !m
        return %x : i32
      }""")
    module.keep(True)
    assert module.use() == 5
    module.keep(False)
    with pytest.raises(kiln.Error, match="buffer is gone"):
        module.use()


def test_a_view_may_reach_only_the_elements_of_an_argument(engine):
    module = engine.load("""
      !grid = memref<?x?xi32, strided<[?, ?], offset: ?>>
      !line = memref<?xi32, strided<[?], offset: ?>>
      func.func @mark(%m: !grid, %offset: index, %size: index, %stride: index) {
        %v = memref.reinterpret_cast %m to offset: [%offset], sizes: [%size], strides: [%stride]
          : !grid to !line
        %one = arith.constant 1 : i32
        linalg.fill ins(%one : i32) outs(%v : !line)
        return
      }""")
    random = np.random.default_rng(0)
    positions = np.arange(64).reshape(8, 8)
    for part in [np.s_[2:6, 1:5], np.s_[6:1:-1, ::2], np.s_[1:7, ::-1]]:
        for offset, size, stride in random.integers([-9, 1, -10], [20, 5, 10], (300, 3)):
            whole = np.zeros((8, 8), np.int32)
            reached = set(positions[part][0, 0] + offset + stride * np.arange(size))
            if reached <= set(positions[part].flat):
                module.mark(whole[part], offset, size, stride)
                assert set(np.flatnonzero(whole)) == reached
            else:
                with pytest.raises(kiln.Error, match="outside its buffer"):
                    module.mark(whole[part], offset, size, stride)


def test_overlapping_arguments_give_the_same_at_both_levels():
    text = """
      !m = memref<?x?xi32, strided<[?, 1], offset: ?>>
      func.func @linalg(%a: !m, %b: !m) {
        linalg.copy ins(%a : !m) outs(%b : !m)
        return
      }
      func.func @memref(%a: !m, %b: !m) {
        memref.copy %a, %b : !m to !m
        return
      }
      func.func @product(%a: !m, %b: !m) {
        linalg.matmul ins(%a, %a : !m, !m) outs(%b : !m)
        return
      }"""
    random = np.random.default_rng(0)
    with kiln.Engine(opt_level=0) as plain, kiln.Engine() as tuned:
        modules = [plain.load(text), tuned.load(text)]
        for name in ["linalg", "memref", "product"] * 100:
            size, i, j, k, m = random.integers([1, 0, 0, 0, 0], [24, 12, 24, 12, 24])
            order = random.choice([1, -1])
            grids = [np.arange(48 * 48, dtype=np.int32).reshape(48, 48) for _ in modules]
            for module, grid in zip(modules, grids):
                module[name](grid[i:, j:][:size, :size][::order], grid[k:, m:][:size, :size])
            np.testing.assert_array_equal(*grids)
