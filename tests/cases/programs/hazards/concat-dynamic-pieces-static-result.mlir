// Rotates columns by concatenating two run-time sized pieces into a static result.
// In the second call one piece is empty.
func.func @rotate(%t: tensor<3x4xi32>, %k: index) -> tensor<3x4xi32> {
  %c4 = arith.constant 4 : index
  %rest = arith.subi %c4, %k : index
  %head = tensor.extract_slice %t[0, 0] [3, %k] [1, 1] : tensor<3x4xi32> to tensor<3x?xi32>
  %tail = tensor.extract_slice %t[0, %k] [3, %rest] [1, 1] : tensor<3x4xi32> to tensor<3x?xi32>
  %r = tensor.concat dim(1) %tail, %head : (tensor<3x?xi32>, tensor<3x?xi32>) -> tensor<3x4xi32>
  return %r : tensor<3x4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %c1 = arith.constant 1 : index
  %m = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %a = call @rotate(%m, %c1) : (tensor<3x4xi32>, index) -> tensor<3x4xi32>
  %b = call @rotate(%m, %c0) : (tensor<3x4xi32>, index) -> tensor<3x4xi32>
  %v1 = vector.transfer_read %a[%c0, %c0], %pad_i32 : tensor<3x4xi32>, vector<3x4xi32>
  vector.print %v1 : vector<3x4xi32>
  %v2 = vector.transfer_read %b[%c0, %c0], %pad_i32 : tensor<3x4xi32>, vector<3x4xi32>
  vector.print %v2 : vector<3x4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( ( 2, 3, 4, 1 ), ( 6, 7, 8, 5 ), ( 10, 11, 12, 9 ) )
// CHECK-NEXT: ( ( 1, 2, 3, 4 ), ( 5, 6, 7, 8 ), ( 9, 10, 11, 12 ) )
