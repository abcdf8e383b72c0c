// linalg.softmax on large and minus-infinite inputs, chosen so that the results are exact.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_f32 = arith.constant -1.0 : f32
  %x = arith.constant dense<[[1000.0, 1000.0, 1000.0, 1000.0], [3.0, 0xFF800000, 3.0, 0xFF800000]]> : tensor<2x4xf32>
  %e = tensor.empty() : tensor<2x4xf32>
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x4xf32>) outs(%e : tensor<2x4xf32>) -> tensor<2x4xf32>
  %v1 = vector.transfer_read %r[%c0, %c0], %pad_f32 : tensor<2x4xf32>, vector<2x4xf32>
  vector.print %v1 : vector<2x4xf32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( ( 0.25, 0.25, 0.25, 0.25 ), ( 0.5, 0, 0.5, 0 ) )
