// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// A running sum of rows, from the last.

func.func @main() -> (
    tensor<3x2xi32>, tensor<2xi32>) {
  %x = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %start = stablehlo.constant dense<[100, 0]> : tensor<2xi32>
  // CHECK{LITERAL}: [[109, 12], [108, 10], [105, 6]]
  // CHECK-NEXT: [109, 12]
  %r0:2 = "chlo.scan"(%x, %start) <{dimension = 0 : i64, is_reverse = true, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%row: tensor<2xi32>, %sum: tensor<2xi32>):
    %next = stablehlo.add %row, %sum : tensor<2xi32>
    stablehlo.return %next, %next : tensor<2xi32>, tensor<2xi32>
  }) : (tensor<3x2xi32>, tensor<2xi32>) -> (tensor<3x2xi32>, tensor<2xi32>)
  return %r0#0, %r0#1
    : tensor<3x2xi32>, tensor<2xi32>
}
