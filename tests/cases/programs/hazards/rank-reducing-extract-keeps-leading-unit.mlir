// A rank-reducing slice drops its trailing unit dimension but keeps the leading one.
// Folding the constant offset must not change which dimension is dropped.
func.func @pick(%t: tensor<2x3x2xi32>) -> tensor<1x3xi32> {
  %c1 = arith.constant 1 : index
  %s = tensor.extract_slice %t[%c1, 0, %c1] [1, 3, 1] [1, 1, 1] : tensor<2x3x2xi32> to tensor<1x3xi32>
  return %s : tensor<1x3xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %t = arith.constant dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
  %s = call @pick(%t) : (tensor<2x3x2xi32>) -> tensor<1x3xi32>
  %v1 = vector.transfer_read %s[%c0, %c0], %pad_i32 : tensor<1x3xi32>, vector<1x3xi32>
  vector.print %v1 : vector<1x3xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( ( 8, 10, 12 ) )
