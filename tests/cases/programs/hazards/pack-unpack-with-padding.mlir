// Packs a 3x4 matrix into padded 2x2 tiles and unpacks it again.
func.func @to_tiles(%t: tensor<3x4xi32>) -> tensor<2x2x2x2xi32> {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<2x2x2x2xi32>
  %p = linalg.pack %t padding_value(%zero : i32) inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %e : tensor<3x4xi32> -> tensor<2x2x2x2xi32>
  return %p : tensor<2x2x2x2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %m = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %p = call @to_tiles(%m) : (tensor<3x4xi32>) -> tensor<2x2x2x2xi32>
  %v1 = vector.transfer_read %p[%c0, %c0, %c0, %c0], %pad_i32 : tensor<2x2x2x2xi32>, vector<2x2x2x2xi32>
  vector.print %v1 : vector<2x2x2x2xi32>
  %e = tensor.empty() : tensor<3x4xi32>
  %u = linalg.unpack %p inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %e : tensor<2x2x2x2xi32> -> tensor<3x4xi32>
  %v2 = vector.transfer_read %u[%c0, %c0], %pad_i32 : tensor<3x4xi32>, vector<3x4xi32>
  vector.print %v2 : vector<3x4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( ( ( ( 1, 2 ), ( 5, 6 ) ), ( ( 3, 4 ), ( 7, 8 ) ) ), ( ( ( 9, 10 ), ( 0, 0 ) ), ( ( 11, 12 ), ( 0, 0 ) ) ) )
// CHECK-NEXT: ( ( 1, 2, 3, 4 ), ( 5, 6, 7, 8 ), ( 9, 10, 11, 12 ) )
