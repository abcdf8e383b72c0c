// A function returns a constant table. The caller updates one element of the result
// and asks for the table again, which must be unchanged.
func.func @table() -> tensor<4xi32> {
  %t = arith.constant dense<[2, 3, 5, 7]> : tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %c1 = arith.constant 1 : index
  %new = arith.constant 99 : i32
  %a = call @table() : () -> tensor<4xi32>
  %b = tensor.insert %new into %a[%c1] : tensor<4xi32>
  %v1 = vector.transfer_read %b[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v1 : vector<4xi32>
  %again = call @table() : () -> tensor<4xi32>
  %v2 = vector.transfer_read %again[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v2 : vector<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 2, 99, 5, 7 )
// CHECK-NEXT: ( 2, 3, 5, 7 )
