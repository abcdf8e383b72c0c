// Three loops over tensors. @bump needs no copy, @bump_and_keep needs exactly one, before
// its loop, and @fibonacci swaps its two buffers with no copy or allocation in the loop.
func.func private @bump(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%now = %t) -> tensor<4xi32> {
    %old = tensor.extract %now[%i] : tensor<4xi32>
    %new = arith.addi %old, %one : i32
    %next = tensor.insert %new into %now[%i] : tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
func.func private @bump_and_keep(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %r = call @bump(%t) : (tensor<4xi32>) -> tensor<4xi32>
  return %t, %r : tensor<4xi32>, tensor<4xi32>
}
func.func private @fibonacci(%a: tensor<4xi32>, %b: tensor<4xi32>, %steps: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %steps step %c1 iter_args(%x = %a, %y = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %sum = linalg.add ins(%x, %y : tensor<4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %y, %sum : tensor<4xi32>, tensor<4xi32>
  }
  return %r#1 : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %pad = arith.constant -1 : i32
  %start = arith.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
  %before, %after = call @bump_and_keep(%start) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %v0 = vector.transfer_read %before[%c0], %pad : tensor<4xi32>, vector<4xi32>
  %v1 = vector.transfer_read %after[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %v0 : vector<4xi32>
  vector.print %v1 : vector<4xi32>
  %f = call @fibonacci(%before, %after, %c5) : (tensor<4xi32>, tensor<4xi32>, index) -> tensor<4xi32>
  %v2 = vector.transfer_read %f[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %v2 : vector<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 0, 1, 2, 3 )
// CHECK-NEXT: ( 1, 2, 3, 4 )
// CHECK-NEXT: ( 8, 21, 34, 47 )
