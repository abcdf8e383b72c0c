// RUN: kiln opt %s --passes=canonicalize | FileCheck %s

// CHECK-LABEL: func.func @sizes(
// CHECK:         %[[UNKNOWN:.+]] = memref.dim %m,
// CHECK:         return %n, %k, %c4{{.*}}, %[[UNKNOWN]]
func.func @sizes(%m: memref<?x4xf32>, %n: index, %k: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %new = memref.alloc(%n) : memref<3x?xf32>
  %row = memref.subview %m[0, 0] [1, %k] [1, 1] : memref<?x4xf32> to memref<?xf32, strided<[1]>>
  %loose = memref.cast %m : memref<?x4xf32> to memref<?x?xf32>
  %0 = memref.dim %new, %c1 : memref<3x?xf32>
  %1 = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  %c4 = memref.dim %loose, %c1 : memref<?x?xf32>
  %3 = memref.dim %loose, %c0 : memref<?x?xf32>
  return %0, %1, %c4, %3 : index, index, index, index
}

// CHECK-LABEL: func.func @only_a_cast_that_cannot_fail_cancels(
// CHECK-NEXT:    memref.cast %loose : memref<?xf32> to memref<4xf32>
// CHECK-NEXT:    %[[CHECKED:.+]] = memref.cast
// CHECK-NEXT:    return %exact, %[[CHECKED]]
func.func @only_a_cast_that_cannot_fail_cancels(%exact: memref<4xf32>, %loose: memref<?xf32>)
    -> (memref<4xf32>, memref<?xf32>) {
  %0 = memref.cast %exact : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<4xf32>
  %2 = memref.cast %loose : memref<?xf32> to memref<4xf32>
  %3 = memref.cast %2 : memref<4xf32> to memref<?xf32>
  return %1, %3 : memref<4xf32>, memref<?xf32>
}

// CHECK-LABEL: func.func @only_constants_in_bounds_become_static(
// CHECK:         memref.subview %m[2] [2] [1]
// CHECK:         memref.subview %m[%c7] [2] [1]
func.func @only_constants_in_bounds_become_static(%m: memref<8xf32>) {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %0 = memref.subview %m[%c2] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  %1 = memref.subview %m[%c7] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  memref.copy %0, %1 : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return
}

// CHECK-LABEL: func.func @copy_through_views_of_the_whole(
// CHECK-NEXT:    return
func.func @copy_through_views_of_the_whole(%m: memref<8xf32>) {
  %0 = memref.subview %m[0] [8] [1] : memref<8xf32> to memref<8xf32, strided<[1]>>
  %1 = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %2 = memref.collapse_shape %1 [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  memref.copy %0, %2 : memref<8xf32, strided<[1]>> to memref<8xf32>
  return
}
