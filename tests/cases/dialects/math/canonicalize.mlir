// RUN: kiln opt %s --passes=canonicalize | FileCheck %s

// CHECK-LABEL: @only_small_powers_multiply(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: f32
// CHECK:       %[[SQUARE:.+]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT:  %[[CUBE:.+]] = arith.mulf %[[SQUARE]], %[[X]]
// CHECK-NEXT:  %[[LARGE:.+]] = math.fpowi
// CHECK-NEXT:  %[[ROOT:.+]] = math.powf
// CHECK-NEXT:  return %[[CUBE]], %[[LARGE]], %[[ROOT]]
func.func @only_small_powers_multiply(%x: f32) -> (f32, f32, f32) {
  %three = arith.constant 3.0 : f32
  %half = arith.constant 0.5 : f32
  %forty = arith.constant 40 : i32
  %0 = math.powf %x, %three : f32
  %1 = math.fpowi %x, %forty : f32, i32
  %2 = math.powf %x, %half : f32
  return %0, %1, %2 : f32, f32, f32
}
