// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Ops that combine elements with a region.

func.func @main() -> (
    tensor<3xf32>, tensor<f32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>,
    tensor<5xf32>, tensor<5xf32>, tensor<2x3xf32>) {
  %m = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  // CHECK: [5, 7, 9]
  %r0 = stablehlo.reduce(%m init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
  // CHECK-NEXT: 6
  %r1 = stablehlo.reduce(%m init: %zero) applies stablehlo.maximum across dimensions = [0, 1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<f32>
  // CHECK-NEXT{LITERAL}: [[7, 9]]
  %r2 = "stablehlo.reduce_window"(%m, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 1, 2>, base_dilations = array<i64: 1, 2>, window_dilations = array<i64: 1, 3>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>} : (tensor<2x3xf32>, tensor<f32>) -> tensor<1x2xf32>
  // Cumulative sums: along rows, and backwards along columns.
  // CHECK-NEXT{LITERAL}: [[1, 3, 6], [4, 9, 15]]
  %r3 = "stablehlo.reduce_window"(%m, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {window_dimensions = array<i64: 1, 3>, padding = dense<[[0, 0], [2, 0]]> : tensor<2x2xi64>} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  // CHECK-NEXT{LITERAL}: [[5, 7, 9], [4, 5, 6]]
  %r4 = "stablehlo.reduce_window"(%m, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {window_dimensions = array<i64: 2, 1>, padding = dense<[[0, 1], [0, 0]]> : tensor<2x2xi64>} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  // Windows that tile the array, and windows that overlap. Padding is never picked.
  %peaks = stablehlo.constant dense<[-3.0, -1.0, -5.0, -2.0, -2.0]> : tensor<5xf32>
  %source = stablehlo.constant dense<[1.0, 10.0, 100.0]> : tensor<3xf32>
  // CHECK-NEXT: [1, 10, 0, 100, 0]
  %r5 = "stablehlo.select_and_scatter"(%peaks, %source, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %keeps = stablehlo.compare GE, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>} : (tensor<5xf32>, tensor<3xf32>, tensor<f32>) -> tensor<5xf32>
  // CHECK-NEXT: [0, 11, 0, 100, 0]
  %r6 = "stablehlo.select_and_scatter"(%peaks, %source, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %keeps = stablehlo.compare GE, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {window_dimensions = array<i64: 3>, window_strides = array<i64: 2>, padding = dense<1> : tensor<1x2xi64>} : (tensor<5xf32>, tensor<3xf32>, tensor<f32>) -> tensor<5xf32>
  // CHECK-NEXT{LITERAL}: [[1, 4, 9], [16, 25, 36]]
  %r7 = "stablehlo.map"(%m, %m) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.multiply %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {dimensions = array<i64: 0, 1>} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7
    : tensor<3xf32>, tensor<f32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>,
      tensor<5xf32>, tensor<5xf32>, tensor<2x3xf32>
}
