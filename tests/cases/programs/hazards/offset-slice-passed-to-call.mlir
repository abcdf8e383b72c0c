// Slices with a run-time offset and stride are passed to a function that sums them.
func.func @sum(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> i32 {
    %v = tensor.extract %t[%i] : tensor<?xi32>
    %a = arith.addi %s, %v : i32
    scf.yield %a : i32
  }
  return %r : i32
}
func.func @window(%t: tensor<8xi32>, %at: index, %len: index, %step: index) -> i32 {
  %w = tensor.extract_slice %t[%at] [%len] [%step] : tensor<8xi32> to tensor<?xi32>
  %r = call @sum(%w) : (tensor<?xi32>) -> i32
  return %r : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[1, 2, 4, 8, 16, 32, 64, 128]> : tensor<8xi32>
  %a = call @window(%t, %c3, %c2, %c1) : (tensor<8xi32>, index, index, index) -> i32
  vector.print %a : i32
  %b = call @window(%t, %c1, %c3, %c3) : (tensor<8xi32>, index, index, index) -> i32
  vector.print %b : i32
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: 24
// CHECK-NEXT: 146
