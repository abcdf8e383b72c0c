// Fibonacci on tensors: each iteration yields the two carried tensors in swapped positions.
func.func @fib(%a0: tensor<3xi32>, %b0: tensor<3xi32>, %n: index) -> (tensor<3xi32>, tensor<3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %a0, %b = %b0) -> (tensor<3xi32>, tensor<3xi32>) {
    %s = linalg.add ins(%a, %b : tensor<3xi32>, tensor<3xi32>) outs(%a : tensor<3xi32>) -> tensor<3xi32>
    scf.yield %b, %s : tensor<3xi32>, tensor<3xi32>
  }
  return %r#0, %r#1 : tensor<3xi32>, tensor<3xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %a = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %b = arith.constant dense<[1, 1, 5]> : tensor<3xi32>
  %n = arith.constant 7 : index
  %x, %y = call @fib(%a, %b, %n) : (tensor<3xi32>, tensor<3xi32>, index) -> (tensor<3xi32>, tensor<3xi32>)
  %v1 = vector.transfer_read %x[%c0], %pad_i32 : tensor<3xi32>, vector<3xi32>
  vector.print %v1 : vector<3xi32>
  %v2 = vector.transfer_read %y[%c0], %pad_i32 : tensor<3xi32>, vector<3xi32>
  vector.print %v2 : vector<3xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 13, 29, 73 )
// CHECK-NEXT: ( 21, 47, 118 )
