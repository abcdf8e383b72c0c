// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Products, convolutions and batch norms.

func.func @main() -> (
    tensor<2xf32>, tensor<3xf32>, tensor<2x2xf32>, tensor<bf16>, tensor<1x2x6xf32>,
    tensor<1x2x2xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>,
    tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %m = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %v = stablehlo.constant dense<[1.0, 10.0, 100.0]> : tensor<3xf32>
  // CHECK: [321, 654]
  %r0 = stablehlo.dot %m, %v : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [17, 29, 45]
  %r1 = stablehlo.dot_general %m, %m, batching_dims = [1] x [1], contracting_dims = [0] x [0] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<3xf32>
  // CHECK-NEXT{LITERAL}: [[14, 32], [32, 77]]
  %r2 = stablehlo.einsum %m, %m, config = "ab,cb->ca" : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
  // In bf16 itself the sum would stop at 256.
  %ones = stablehlo.constant dense<1.0> : tensor<600xbf16>
  // CHECK-NEXT: 600
  %r3 = stablehlo.dot %ones, %ones : (tensor<600xbf16>, tensor<600xbf16>) -> tensor<bf16>
  %x = stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<1x2x3xf32>
  %k = stablehlo.constant dense<[[[1.0, 10.0, 100.0]], [[2.0, 0.0, -1.0]]]> : tensor<2x1x3xf32>
  // CHECK-NEXT{LITERAL}: [[[1, 10, 102, 20, 203, 30], [8, 0, 6, 0, 7, 0]]]
  %r4 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {pad = [[2, 1]], lhs_dilate = [2], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x3xf32>, tensor<2x1x3xf32>) -> tensor<1x2x6xf32>
  // CHECK-NEXT{LITERAL}: [[[200, 20], [-5, 0]]]
  %r5 = stablehlo.convolution(%x, %k) dim_numbers = [f, b, 0]x[o, i, 0]->[b, f, 0], window = {stride = [2], pad = [[3, 2]], rhs_dilate = [2]} {batch_group_count = 2 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3xf32>, tensor<2x1x3xf32>) -> tensor<1x2x2xf32>
  %scale = stablehlo.constant dense<[2.0, 4.0, 8.0]> : tensor<3xf32>
  %variance = stablehlo.constant dense<2.25> : tensor<3xf32>
  // CHECK-NEXT{LITERAL}: [[-0.5, 7, 94], [2.5, 13, 106]]
  // CHECK-NEXT: [2.5, 3.5, 4.5]
  // CHECK-NEXT: [2.25, 2.25, 2.25]
  %r6:3 = "stablehlo.batch_norm_training"(%m, %scale, %v) {epsilon = 1.75 : f32, feature_index = 1 : i64} : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  // CHECK-NEXT{LITERAL}: [[1, -6, -288], [4, 0, -276]]
  %r9 = "stablehlo.batch_norm_inference"(%m, %scale, %v, %v, %variance) {epsilon = 1.75 : f32, feature_index = 1 : i64} : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  // CHECK-NEXT{LITERAL}: [[-0.625, -2.5, -73.5], [-0.25, 2.75, -21]]
  // CHECK-NEXT: [3.5, 0.5, -13.5]
  // CHECK-NEXT: [5, 7, 9]
  %r10:3 = "stablehlo.batch_norm_grad"(%m, %scale, %scale, %variance, %m) {epsilon = 1.75 : f32, feature_index = 1 : i64} : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6#0, %r6#1, %r6#2, %r9, %r10#0, %r10#1, %r10#2
    : tensor<2xf32>, tensor<3xf32>, tensor<2x2xf32>, tensor<bf16>, tensor<1x2x6xf32>,
      tensor<1x2x2xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>,
      tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>
}
