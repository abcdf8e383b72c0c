// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | kiln run - -O0 | FileCheck %s --match-full-lines
// Arithmetic on shapes, which leave a function as tensors of index.

!pair = !tosa.shape<2>

func.func @main() -> (!pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair) {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !pair
  %b = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !pair
  // CHECK: [9, 7]
  %0 = tosa.add_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [5, 1]
  %1 = tosa.sub_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [14, 12]
  %2 = tosa.mul_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [4, 2]
  %3 = tosa.div_ceil_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [3, 1]
  %4 = tosa.div_floor_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [1, 1]
  %5 = tosa.mod_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [7, 4]
  %6 = tosa.max_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [2, 3]
  %7 = tosa.min_shape %a, %b : (!pair, !pair) -> !pair
  // CHECK-NEXT: [128, 16]
  %8 = tosa.exp2_shape %a : (!pair) -> !pair
  // CHECK-NEXT: [3, 2]
  %9 = tosa.log2_ceil_shape %a : (!pair) -> !pair
  // CHECK-NEXT: [2, 2]
  %10 = tosa.log2_floor_shape %a : (!pair) -> !pair
  %one = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %size = tosa.dim %one {axis = 0 : i32} : (tensor<1xi32>) -> !tosa.shape<1>
  %last = tosa.slice_shape %a, %one, %one : (!pair, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  // CHECK-NEXT: [1, 4]
  %11 = tosa.concat_shape %size, %last : (!tosa.shape<1>, !tosa.shape<1>) -> !pair
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11
    : !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair, !pair
}
