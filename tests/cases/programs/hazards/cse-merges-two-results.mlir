// A function returns two separately built zero tensors, which CSE merges into one value.
// Updating the first result in the caller must leave the second at zero.
func.func @two_counters(%n: index) -> (tensor<?xi32>, tensor<?xi32>) {
  %zero = arith.constant 0 : i32
  %e0 = tensor.empty(%n) : tensor<?xi32>
  %e1 = tensor.empty(%n) : tensor<?xi32>
  %a = linalg.fill ins(%zero : i32) outs(%e0 : tensor<?xi32>) -> tensor<?xi32>
  %b = linalg.fill ins(%zero : i32) outs(%e1 : tensor<?xi32>) -> tensor<?xi32>
  return %a, %b : tensor<?xi32>, tensor<?xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %a, %b = call @two_counters(%c3) : (index) -> (tensor<?xi32>, tensor<?xi32>)
  %u = tensor.insert %seven into %a[%c1] : tensor<?xi32>
  %vu = vector.transfer_read %u[%c0], %seven : tensor<?xi32>, vector<3xi32>
  %vb = vector.transfer_read %b[%c0], %seven : tensor<?xi32>, vector<3xi32>
  vector.print %vu : vector<3xi32>
  vector.print %vb : vector<3xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 0, 7, 0 )
// CHECK-NEXT: ( 0, 0, 0 )
