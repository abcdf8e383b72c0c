// Tensors with no elements: padding gives only padding, and a matmul whose
// inner dimension is zero leaves the accumulator as it was.
func.func @frame(%t: tensor<?x2xi32>, %v: i32) -> tensor<?x3xi32> {
  %p = tensor.pad %t low[1, 0] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : i32
  } : tensor<?x2xi32> to tensor<?x3xi32>
  return %p : tensor<?x3xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %seven = arith.constant 7 : i32
  %none = tensor.empty() : tensor<0x2xi32>
  %dyn = tensor.cast %none : tensor<0x2xi32> to tensor<?x2xi32>
  %p = call @frame(%dyn, %seven) : (tensor<?x2xi32>, i32) -> tensor<?x3xi32>
  %ps = tensor.cast %p : tensor<?x3xi32> to tensor<2x3xi32>
  %v1 = vector.transfer_read %ps[%c0, %c0], %pad_i32 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %v1 : vector<2x3xi32>
  %lhs = tensor.empty() : tensor<2x0xi32>
  %acc = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %m = linalg.matmul ins(%lhs, %none : tensor<2x0xi32>, tensor<0x2xi32>) outs(%acc : tensor<2x2xi32>) -> tensor<2x2xi32>
  %v2 = vector.transfer_read %m[%c0, %c0], %pad_i32 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %v2 : vector<2x2xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( ( 7, 7, 7 ), ( 7, 7, 7 ) )
// CHECK-NEXT: ( ( 1, 2 ), ( 3, 4 ) )
