// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Groups of rows, and groups of the summed dimension.

func.func @main() -> (
    tensor<4x1xf32>, tensor<2x2x2xf32>) {
  %x = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]> : tensor<4x2xf32>
  %w = stablehlo.constant dense<[[[1.0], [1.0]], [[10.0], [0.0]]]> : tensor<2x2x1xf32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  // CHECK{LITERAL}: [[3], [30], [50], [0]]
  %r0 = "chlo.ragged_dot"(%x, %w, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<4x2xf32>, tensor<2x2x1xf32>, tensor<2xi32>) -> tensor<4x1xf32>
  // CHECK-NEXT{LITERAL}: [[[1, 2], [2, 4]], [[34, 42], [42, 52]]]
  %r1 = "chlo.ragged_dot"(%x, %x, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [0]>} : (tensor<4x2xf32>, tensor<4x2xf32>, tensor<2xi32>) -> tensor<2x2x2xf32>
  return %r0, %r1
    : tensor<4x1xf32>, tensor<2x2x2xf32>
}
