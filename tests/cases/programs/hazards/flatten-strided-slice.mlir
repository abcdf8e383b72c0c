// A non-contiguous block is flattened with collapse_shape and with reshape,
// and a strided column is expanded. All must follow the slice's logical order.
func.func @views(%t: tensor<3x4xi32>) -> (tensor<6xi32>, tensor<2x3xi32>, tensor<1x3xi32>) {
  %block = tensor.extract_slice %t[0, 1] [3, 2] [1, 1] : tensor<3x4xi32> to tensor<3x2xi32>
  %flat = tensor.collapse_shape %block [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  %shape = arith.constant dense<[2, 3]> : tensor<2xindex>
  %wide = tensor.reshape %block(%shape) : (tensor<3x2xi32>, tensor<2xindex>) -> tensor<2x3xi32>
  %col = tensor.extract_slice %t[0, 3] [3, 1] [1, 1] : tensor<3x4xi32> to tensor<3xi32>
  %row = tensor.expand_shape %col [[0, 1]] output_shape [1, 3] : tensor<3xi32> into tensor<1x3xi32>
  return %flat, %wide, %row : tensor<6xi32>, tensor<2x3xi32>, tensor<1x3xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %m = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %a, %b, %c = call @views(%m) : (tensor<3x4xi32>) -> (tensor<6xi32>, tensor<2x3xi32>, tensor<1x3xi32>)
  %v1 = vector.transfer_read %a[%c0], %pad_i32 : tensor<6xi32>, vector<6xi32>
  vector.print %v1 : vector<6xi32>
  %v2 = vector.transfer_read %b[%c0, %c0], %pad_i32 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %v2 : vector<2x3xi32>
  %v3 = vector.transfer_read %c[%c0, %c0], %pad_i32 : tensor<1x3xi32>, vector<1x3xi32>
  vector.print %v3 : vector<1x3xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 2, 3, 6, 7, 10, 11 )
// CHECK-NEXT: ( ( 2, 3, 6 ), ( 7, 10, 11 ) )
// CHECK-NEXT: ( ( 4, 8, 12 ) )
