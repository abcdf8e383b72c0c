// Depending on a flag, a private function returns either its argument or a new tensor.
// A loop feeds the result back in; each buffer must be freed exactly once.
func.func @count_from(%first: i32) -> tensor<4xi32> {
  %t = tensor.generate {
  ^bb0(%i: index):
    %k = arith.index_cast %i : index to i32
    %v = arith.addi %first, %k : i32
    tensor.yield %v : i32
  } : tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func private @maybe_double(%t: tensor<4xi32>, %c: i1) -> tensor<4xi32> {
  %r = scf.if %c -> tensor<4xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %d = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %d : tensor<4xi32>
  } else {
    scf.yield %t : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i32
  %a = call @count_from(%one) : (i32) -> tensor<4xi32>
  %r = scf.for %i = %c0 to %c5 step %c1 iter_args(%t = %a) -> tensor<4xi32> {
    %low = arith.andi %i, %c1 : index
    %odd = arith.cmpi eq, %low, %c1 : index
    %n = func.call @maybe_double(%t, %odd) : (tensor<4xi32>, i1) -> tensor<4xi32>
    scf.yield %n : tensor<4xi32>
  }
  %v1 = vector.transfer_read %r[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v1 : vector<4xi32>
  %v2 = vector.transfer_read %a[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v2 : vector<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 4, 8, 12, 16 )
// CHECK-NEXT: ( 1, 2, 3, 4 )
