// RUN: kiln opt %s | FileCheck %s
// RUN: kiln opt %s | mlir-opt -o %t

// CHECK: func.func private @declared(memref<?x4xf32, strided<[4, 1], offset: ?>>)
!strided = type memref<?x4xf32, offset: ?, strides: [4, 1]>
func @declared(!strided)

// CHECK-LABEL: func.func @scalars
// CHECK-NEXT: arith.constant 1 : i32
// CHECK-NEXT: arith.constant true
// CHECK-NEXT: = constant @declared
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: arith.extsi
// CHECK-NEXT: arith.cmpi slt
// CHECK-NEXT: math.ceil
// CHECK-NEXT: arith.addf
// CHECK-NEXT: cf.cond_br
builtin.func @scalars(%i: i32, %x: f32) {
  %one = constant 1 : i32
  %true = constant true
  %f = constant @declared : (!strided) -> ()
  %0 = divi_signed %i, %one : i32
  %1 = sexti %0 : i32 to i64
  %2 = cmpi "slt", %0, %one : i32
  %3 = ceilf %x : f32
  %4 = "std.addf"(%3, %x) : (f32, f32) -> f32
  cond_br %2, ^end, ^end
^end:
  std.return
}

// CHECK-LABEL: func.func @arrays
// CHECK-NEXT: %m = memref.alloc(%n) : memref<?xf32>
// CHECK-NEXT: memref.dim %m
// CHECK-NEXT: tensor.dim %t
// CHECK-NEXT: tensor.dim %t
// CHECK-NEXT: tensor.rank %t
// CHECK-NEXT: bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
// CHECK-NEXT: bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
// CHECK-NEXT: bufferization.materialize_in_destination %t in writable %m
// CHECK-NEXT: tensor.splat %x : tensor<4xf32>
// CHECK-NEXT: vector.broadcast %x : f32 to vector<4xf32>
// CHECK-NEXT: tensor.empty(%n) : tensor<?x2xf32>
// CHECK-NEXT: linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
// CHECK-NEXT: linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: linalg.copy ins(%view : memref<?xf32>) outs(%m : memref<?xf32>)
// CHECK-NEXT: tensor.collapse_shape %empty {{\[}}[0, 1]]
// CHECK-NEXT: tensor.pad %t low[1] high[%n]
// CHECK:        tensor.yield %x
// CHECK:      linalg.generic
// CHECK-NEXT: ^bb0(%old: f32):
// CHECK-NEXT:   linalg.index 0
func @arrays(%t: tensor<?xf32>, %n: index, %x: f32) {
  %m = alloc(%n) : memref<?xf32>
  %0 = dim %m, %n : memref<?xf32>
  %1 = dim %t, %n : tensor<?xf32>
  %2 = memref.dim %t, %n : tensor<?xf32>
  %3 = rank %t : tensor<?xf32>
  %4 = memref.tensor_load %m : memref<?xf32>
  %view = memref.buffer_cast %t : memref<?xf32>
  memref.tensor_store %t, %m : memref<?xf32>
  %5 = splat %x : tensor<4xf32>
  %6 = splat %x : vector<4xf32>
  %empty = linalg.init_tensor [%n, 2] : tensor<?x2xf32>
  linalg.fill(%m, %x) : memref<?xf32>, f32
  %7 = linalg.fill(%x, %t) : f32, tensor<?xf32> -> tensor<?xf32>
  linalg.copy(%view, %m) : memref<?xf32>, memref<?xf32>
  %8 = linalg.tensor_reshape %empty [affine_map<(i, j) -> (i, j)>] : tensor<?x2xf32> into tensor<?xf32>
  %9 = linalg.pad_tensor %t low[1] high[%n] {
  ^bb0(%i: index):
    linalg.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  linalg.indexed_generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%m : memref<?xf32>) {
  ^bb0(%i: index, %old: f32):
    %item = load %view[%i] : memref<?xf32>
    linalg.yield %item : f32
  }
  return
}

// CHECK-LABEL: func.func @generic
// CHECK-NEXT: memref.subview %m[1] [%n] [1]
// CHECK-NEXT: linalg.generic {{.*}}iterator_types = ["parallel"]
"builtin.func"() ({
^bb0(%m: memref<?xf32>, %n: index):
  %0 = "memref.subview"(%m, %n) {operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>,
      static_offsets = [1], static_sizes = [-1], static_strides = [1]}
      : (memref<?xf32>, index) -> memref<?xf32, offset: 1, strides: [1]>
  "linalg.generic"(%m) ({
  ^bb0(%x: f32):
    "linalg.yield"(%x) : (f32) -> ()
  }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"],
      operand_segment_sizes = array<i32: 0, 1>} : (memref<?xf32>) -> ()
  "std.return"() : () -> ()
}) {sym_name = "generic", type = (memref<?xf32>, index) -> ()} : () -> ()
