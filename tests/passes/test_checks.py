"""Each check that check-shapes and check-bounds insert: a call that is just right, and one that is not."""

import re

import kiln
import numpy as np
import pytest

BOUNDS, SHAPE = kiln.Code.TRAP_OUT_OF_BOUNDS, kiln.Code.TRAP_SHAPE_MISMATCH
TYPES = {
    "M1": "memref<?xf32>",
    "M2": "memref<?x?xf32>",
    "S1": "memref<?xf32, strided<[?], offset: ?>>",
    "S2": "memref<?x?xf32, strided<[?, ?], offset: ?>>",
    "T1": "tensor<?xf32>",
    "T2": "tensor<?x?xf32>",
    "V4": "vector<4xf32>",
    "K4": "vector<4xi1>",
}
PRELUDE = """%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%x = arith.constant 1.0 : f32
%v = arith.constant dense<1.0> : V4"""
BITS = "%bits = arith.index_cast %k : index to i4\n%one = vector.broadcast %bits : i4 to vector<1xi4>\n" \
       "%mask = vector.bitcast %one : vector<1xi4> to K4\n"
SUM = "\n%r = vector.reduction <add>, %lanes : V4 into f32"
COPY_BY = """%r = linalg.generic {{indexing_maps = [affine_map<(i) -> ({})>, affine_map<(i) -> (i)>], \
iterator_types = ["parallel"]}} ins(%a : T1) outs(%b : T1) {{ ^bb0(%p: f32, %q: f32): linalg.yield %p : f32 }} -> T1"""


def f(*shape):
    return np.ones(shape, np.float32)


def misaligned(by):
    raw = f(64)
    return raw[(-raw.ctypes.data % 64) // 4 + by:][:8]


# name: (parameters, the type of %r, body, good arguments, bad arguments, code, message)
# The line that traps is the one that ends in !, or else the last.
CASES = {
    "load": ("%m: M2, %i: index", "f32", "%r = memref.load %m[%c0, %i] : M2",
             (f(1, 4), 3), (f(1, 4), 7), BOUNDS, "index 7 is out of bounds for dimension 1 of size 4"),
    "store": ("%m: M1, %i: index", "", "memref.store %x, %m[%i] : M1",
              (f(4), 0), (f(4), -1), BOUNDS, "index -1 is out of bounds for dimension 0 of size 4"),
    "atomic": ("%m: M1, %i: index", "f32", "%r = memref.atomic_rmw addf %x, %m[%i] : (f32, M1) -> f32",
               (f(4), 3), (f(4), 4), BOUNDS, "index 4"),
    "generic_atomic": ("%m: M1, %i: index", "f32", "%r = memref.generic_atomic_rmw %m[%i] : M1 {"
                       " ^bb0(%old: f32): memref.atomic_yield %x : f32 }", (f(4), 3), (f(4), 4), BOUNDS, "index 4"),
    "extract": ("%t: T1, %i: index", "f32", "%r = tensor.extract %t[%i] : T1",
                (f(4), 3), (f(0), 0), BOUNDS, "index 0 is out of bounds for dimension 0 of size 0"),
    "extract_of_splat": ("%i: index", "f32", "%t = arith.constant dense<2.0> : tensor<4xf32>\n"
                         "%r = tensor.extract %t[%i] : tensor<4xf32>", (3,), (4,), BOUNDS, "index 4"),
    "extract_of_fill": ("%e: T1, %i: index", "f32", "%t = linalg.fill ins(%x : f32) outs(%e : T1) -> T1\n"
                        "%r = tensor.extract %t[%i] : T1", (f(4), 3), (f(4), 4), BOUNDS, "index 4"),
    "insert": ("%t: T1, %i: index", "T1", "%r = tensor.insert %x into %t[%i] : T1",
               (f(4), 3), (f(4), 4), BOUNDS, "index 4"),
    "extract_in_generic": ("%t: T1, %o: T1", "T1", '%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], '
                           'iterator_types = ["parallel"]} outs(%o : T1) { ^bb0(%p: f32): %i = linalg.index 0 : index '
                           "%j = arith.addi %i, %i : index %e = tensor.extract %t[%j] : T1 linalg.yield %e : f32 } -> T1",
                           (f(5), f(3)), (f(4), f(3)), BOUNDS, "index 4"),
    "load_across_rows": ("%m: M2, %i: index", "f32", "%lanes = vector.load %m[%c0, %i] : M2, V4!" + SUM,
                         (f(2, 3), 2), (f(2, 3), 3), BOUNDS, "element 6 is out of bounds for a memref that spans 6"),
    "store_in_reversed_rows": ("%m: memref<?x?xf32, strided<[?, 1], offset: ?>>, %i: index", "",
                               "vector.store %v, %m[%c0, %i] : memref<?x?xf32, strided<[?, 1], offset: ?>>, V4",
                               (f(3, 5)[::-1], 1), (f(3, 5)[::-1], 2), BOUNDS, "element 15"),
    "tail_mask": ("%m: M1, %k: index", "", "%mask = vector.create_mask %k : K4\n"
                  "vector.maskedstore %m[%c1], %mask, %v : M1, K4, V4", (f(3), 2), (f(3), 3), BOUNDS, "element 3"),
    "empty_mask": ("%m: M1, %k: index", "", "%mask = vector.create_mask %k : K4\n"
                   "vector.maskedstore %m[%c1], %mask, %v : M1, K4, V4", (f(0), -5), (f(0), 1), BOUNDS, "element 1"),
    "any_mask": ("%m: M1, %i: index, %k: index", "f32",
                 BITS + "%lanes = vector.maskedload %m[%i], %mask, %v : M1, K4, V4 into V4!" + SUM,
                 (f(2), -1, 0b0110), (f(2), -1, 0b0111), BOUNDS, "element -1"),
    "expand": ("%m: M1, %k: index", "f32",
               BITS + "%lanes = vector.expandload %m[%c0], %mask, %v : M1, K4, V4 into V4!" + SUM,
               (f(2), 0b1100), (f(2), 0b0111), BOUNDS, "element 2"),
    "compress": ("%m: M1, %k: index", "", BITS + "vector.compressstore %m[%c0], %mask, %v : M1, K4, V4",
                 (f(2), 0b1001), (f(2), 0b1011), BOUNDS, "element 2"),
    "gather": ("%m: M1, %k: index", "f32", BITS + "%at = arith.constant dense<[0, 9, -3, 2]> : vector<4xi32>\n"
               "%lanes = vector.gather %m[%c1] [%at], %mask, %v : M1, vector<4xi32>, K4, V4 into V4!" + SUM,
               (f(4), 0b1001), (f(4), 0b1101), BOUNDS, "element -2"),
    "scatter": ("%m: M1, %k: index", "", BITS + "%at = arith.constant dense<[0, 9, -3, 2]> : vector<4xi32>\n"
                "vector.scatter %m[%c1] [%at], %mask, %v : M1, vector<4xi32>, K4, V4",
                (f(11), 0b1011), (f(10), 0b1011), BOUNDS, "element 10"),
    "transfer_in_bounds": ("%m: M2, %i: index", "", "vector.transfer_write %v, %m[%i, %c0] {in_bounds = [true], "
                           "permutation_map = affine_map<(a, b) -> (a)>} : V4, M2",
                           (f(5, 1), 1), (f(5, 1), 2), BOUNDS, "index 5 is out of bounds for dimension 0 of size 5"),
    "transfer_masked": ("%m: M1, %k: index", "", BITS + "vector.transfer_write %v, %m[%c0], %mask {in_bounds = [true]} : V4, M1",
                        (f(2), 0b0011), (f(2), 0b0101), BOUNDS, "index 2"),
    "transfer_start": ("%t: T1, %i: index", "f32", "%lanes = vector.transfer_read %t[%i], %x : T1, V4!" + SUM,
                       (f(2), 9), (f(2), -1), BOUNDS, "index -1 is before the start of dimension 0"),
    "transfer_row": ("%m: M2, %i: index", "", "vector.transfer_write %v, %m[%i, %c0] : V4, M2",
                     (f(2, 2), 1), (f(2, 2), 2), BOUNDS, "index 2"),
    "lane": ("%m: M1, %i: index", "f32", "%all = vector.load %m[%c0] : M1, V4\n%r = vector.extract %all[%i] : f32 from V4",
             (f(4), 3), (f(4), 4), BOUNDS, "index 4 is out of bounds for dimension 0 of size 4"),
    "new_lane": ("%y: f32, %i: index", "f32", "%lanes = vector.insert %y, %v[%i] : f32 into V4!" + SUM,
                 (2.0, 3), (2.0, 4), BOUNDS, "index 4"),
    "reinterpret": ("%m: M1, %n: index", "f32", "%view = memref.reinterpret_cast %m to offset: [0], sizes: [%n, 3], "
                    "strides: [3, 1] : M1 to memref<?x3xf32>!\n%r = memref.load %view[%c1, %c1] : memref<?x3xf32>",
                    (f(6), 2), (f(6), 3), BOUNDS, "the view reaches element 8 of a buffer that has 6"),
    "alignment": ("%m: M1", "", "%r = memref.assume_alignment %m, 16 : M1", (misaligned(4),), (misaligned(1),),
                  kiln.Code.TRAP_MISALIGNED, "the buffer starts 4 bytes past the promised alignment of 16"),
    "step": ("%m: M1, %n: index, %s: index", "", "scf.parallel (%i) = (%c0) to (%n) step (%s) { memref.store %x, %m[%i] : M1 }",
             (f(4), 4, 9), (f(4), 4, 0), kiln.Code.TRAP_LOOP_STEP, "step is 0"),

    "matmul": ("%a: T2, %b: T2, %c: T2", "T2", "%r = linalg.matmul ins(%a, %b : T2, T2) outs(%c : T2) -> T2",
               (f(2, 3), f(3, 4), f(2, 4)), (f(2, 3), f(5, 4), f(2, 4)), SHAPE, r"has size \d, but must have size \d"),
    "elementwise": ("%a: T1, %b: T1", "T1", "%r = arith.addf %a, %b : T1", (f(3), f(3)), (f(3), f(4)), SHAPE, "has size"),
    "window": ("%a: T1, %b: T1, %c: T1", "T1", "%r = linalg.conv_1d ins(%a, %b : T1, T1) outs(%c : T1) -> T1",
               (f(6), f(3), f(4)), (f(5), f(3), f(4)), SHAPE, "index 5 is out of bounds for dimension 0 of operand #0"),
    "empty_window": ("%a: T1, %b: T1, %c: T1", "T1", "%r = linalg.conv_1d ins(%a, %b : T1, T1) outs(%c : T1) -> T1",
                     (f(0), f(3), f(0)), (f(0), f(1), f(1)), SHAPE, "index 0"),
    "reversed_map": ("%a: T1, %b: T1", "T1", COPY_BY.format("3 - i"),
                     (f(4), f(4)), (f(9), f(5)), SHAPE, "index -1"),
    "map_with_remainder": ("%a: T1, %b: T1", "T1", COPY_BY.format("(i * 2) mod 6"),
                           (f(5), f(9)), (f(4), f(9)), SHAPE, "index 4"),
    "softmax": ("%a: T1, %b: T1", "T1", "%r = linalg.softmax dimension(0) ins(%a : T1) outs(%b : T1) -> T1",
                (f(3), f(3)), (f(3), f(2)), SHAPE, "dimension 0 of the destination has size 2, but must have size 3"),
    "pack": ("%a: T1, %b: T2, %n: index", "T2", "%r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%n] into %b : T1 -> T2",
             (f(6), f(2, 3), 3), (f(5), f(2, 3), 3), SHAPE, "tiles of 3 cannot cover"),
    "tile_size": ("%a: T1, %b: T2, %n: index", "T1", "%r = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [%n] into %a : T2 -> T1",
                  (f(5), f(2, 3), 3), (f(5), f(2, 0), 0), SHAPE, "the tile size 0 is not positive"),
    "tile_count": ("%a: T1, %b: T2, %n: index", "T1", "%r = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [%n] into %a : T2 -> T1",
                   (f(6), f(2, 3), 3), (f(7), f(2, 3), 3), SHAPE, "has size 2, but must have size 3"),
    "tensor_cast": ("%t: T1", "tensor<4xf32>", "%r = tensor.cast %t : T1 to tensor<4xf32>",
                    (f(4),), (f(5),), SHAPE, "dimension 0 of the source has size 5, but must have size 4"),
    "cast_rank": ("%t: tensor<*xf32>", "T2", "%r = tensor.cast %t : tensor<*xf32> to T2",
                  (f(1, 2),), (f(2),), SHAPE, "the source has rank 1, but must have rank 2"),
    "cast_stride": ("%m: S2", "f32", "%dense = memref.cast %m : S2 to M2!\n%r = memref.load %dense[%c0, %c1] : M2",
                    (f(4, 4)[:1, :2],), (f(4, 4)[:2, :2],), SHAPE, "dimension 0 of the source has stride 4, but must have stride 2"),
    "cast_offset": ("%m: M1, %i: index", "f32", "%part = memref.subview %m[%i] [1] [1] : M1 to memref<1xf32, strided<[1], offset: ?>>\n"
                    "%dense = memref.cast %part : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32>!\n"
                    "%r = memref.load %dense[%c0] : memref<1xf32>", (f(4), 0), (f(4), 2), SHAPE, "offset 2, but must have offset 0"),
    "copy": ("%a: M1, %b: M1", "", "memref.copy %a, %b : M1 to M1", (f(3), f(3)), (f(3), f(2)), SHAPE, "has size 2"),
    "unranked_copy": ("%a: memref<*xf32>, %b: memref<*xf32>", "", "memref.copy %a, %b : memref<*xf32> to memref<*xf32>",
                      (f(3, 2), f(3, 2)), (f(3, 2), f(3, 1)), SHAPE, "dimension 1 of the destination has size 1"),
    "materialize": ("%a: T1, %b: M1", "", "bufferization.materialize_in_destination %a in writable %b : (T1, M1) -> ()",
                    (f(3), f(3)), (f(3), f(2)), SHAPE, "has size 2"),
    "slice": ("%t: T1, %i: index, %n: index", "T1", "%r = tensor.extract_slice %t[%i] [%n] [1] : T1 to T1",
              (f(5), 2, 3), (f(5), 3, 3), BOUNDS, "a slice of size 3 at offset 3 is out of bounds for dimension 0 of size 5"),
    "slice_size": ("%t: T1, %i: index, %n: index", "T1", "%r = tensor.extract_slice %t[%i] [%n] [1] : T1 to T1",
                   (f(5), 9, 0), (f(5), 1, -1), SHAPE, "the size -1 is negative"),
    "subview_stride": ("%m: M1, %s: index", "f32", "%part = memref.subview %m[4] [5] [%s] : M1 to memref<5xf32, strided<[?], offset: 4>>!\n"
                       "%r = memref.load %part[%c1] : memref<5xf32, strided<[?], offset: 4>>",
                       (f(5), -1), (f(5), 2**62), BOUNDS, "the slice's index"),
    "insert_slice": ("%a: T1, %b: T2, %n: index", "T2", "%r = tensor.insert_slice %a into %b[0, 0] [1, %n] [1, 1] : T1 into T2",
                     (f(2), f(1, 3), 2), (f(2), f(1, 3), 3), SHAPE, "dimension 0 of the source has size 2, but must have size 3"),
    "parallel_insert": ("%a: tensor<2xf32>, %b: T1, %n: index", "T1", "%r = scf.forall (%i) = (0) to (%n) step (2) shared_outs(%o = %b) -> T1 {"
                        " scf.forall.in_parallel { tensor.parallel_insert_slice %a into %o[%i] [2] [1] : tensor<2xf32> into T1 } }",
                        (f(2), f(5), 4), (f(2), f(5), 5), BOUNDS, "at offset 4"),
    "reshape": ("%t: T1, %n: index", "T2", "%s = tensor.from_elements %n, %n : tensor<2xindex>\n"
                "%r = tensor.reshape %t(%s) : (T1, tensor<2xindex>) -> T2", (f(9), 3), (f(0), 2**32), SHAPE, "cannot reshape 0 elements"),
    "expand_shape": ("%t: T1, %n: index", "tensor<?x4xf32>", "%r = tensor.expand_shape %t [[0, 1]] output_shape [%n, 4] : T1 into tensor<?x4xf32>",
                     (f(8), 2), (f(9), 2), SHAPE, "has size 9, but must have size 8"),
    "collapse_shape": ("%m: S2", "f32", "%flat = memref.collapse_shape %m [[0, 1]] : S2 into S1!\n%r = memref.load %flat[%c1] : S1",
                       (f(3, 4)[:, ::2],), (f(3, 4)[:, :2],), SHAPE, "has stride 4, but must have stride 2"),
    "concat": ("%a: T2, %b: T2", "T2", "%r = tensor.concat dim(0) %a, %b : (T2, T2) -> T2",
               (f(1, 2), f(3, 2)), (f(1, 2), f(3, 1)), SHAPE, "dimension 1 of operand #1 has size 1"),
    "concat_result": ("%a: T1", "tensor<6xf32>", "%r = tensor.concat dim(0) %a, %a : (T1, T1) -> tensor<6xf32>",
                      (f(3),), (f(4),), SHAPE, "the result has size 8"),
    "pad": ("%t: T1, %n: index", "T1", "%r = tensor.pad %t low[%n] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : T1 to T1",
            (f(3), 0), (f(3), -1), SHAPE, "the padding -1 is negative"),
    "view": ("%m: memref<?xi8>, %i: index", "f32", "%view = memref.view %m[%i][] : memref<?xi8> to memref<2xf32>!\n"
             "%r = memref.load %view[%c1] : memref<2xf32>", (np.zeros(12, np.int8), 4), (np.zeros(12, np.int8), 8),
             BOUNDS, "a view of 8 bytes at offset 8 is out of bounds for a buffer of 12 bytes"),
    "dim": ("%t: T2, %i: index", "index", "%r = tensor.dim %t, %i : T2",
            (f(1, 1), 1), (f(1, 1), 2), BOUNDS, "dimension 2 is out of bounds for an array of rank 2"),
    "new_size": ("%n: index", "index", "%t = tensor.empty(%n) : T1!\n%r = tensor.dim %t, %c0 : T1",
                 (0,), (-2,), kiln.Code.TRAP_ALLOCATION, "the size -2 is negative"),
    "tensor_gather": ("%t: T1, %at: tensor<2x1xi64>", "tensor<2xf32>",
                      "%r = tensor.gather %t[%at] gather_dims([0]) : (T1, tensor<2x1xi64>) -> tensor<2xf32>",
                      (f(3), np.array([[0], [2]])), (f(3), np.array([[0], [3]])), BOUNDS, "index 3"),
    "tensor_scatter": ("%s: T1, %t: T1, %at: tensor<?x1xi64>", "T1",
                       "%r = tensor.scatter %s into %t[%at] scatter_dims([0]) unique : (T1, T1, tensor<?x1xi64>) -> T1",
                       (f(1), f(3), np.array([[2]])), (f(2), f(3), np.array([[2]])), SHAPE, "the source has size 2"),
}


def source_of(parameters, result, body):
    """The function's text, and the line that traps."""
    header = f"func.func @f({parameters}) -> ({result}) {{"
    lines = [header, *PRELUDE.split("\n"), *body.split("\n")]
    line = next((number for number, text in enumerate(lines, 1) if text.endswith("!")), len(lines))
    text = "\n".join([*lines, f"return %r : {result}" if result else "return", "}"]).replace("!", "")
    return re.sub(r"\b[A-Z]\d\b", lambda name: TYPES[name[0]], text), line


@pytest.fixture(scope="module", params=[0, 2], ids=["O0", "O2"])
def engine(request):
    with kiln.Engine(opt_level=request.param, threads=2) as engine:
        yield engine


@pytest.mark.parametrize("name", CASES)
def test_only_the_wrong_call_traps(engine, name):
    parameters, result, body, good, bad, code, message = CASES[name]
    text, line = source_of(parameters, result, body)
    function = engine.load(text, name="checks").f
    with pytest.raises(kiln.Error) as raised:
        function(*bad)
    assert (raised.value.code, raised.value.line) == (code, line)
    assert re.search(message, raised.value.message)
    function(*good)
