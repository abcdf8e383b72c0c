// RUN: kiln opt %s | FileCheck %s

!m = tensor<4x4xf32>

// CHECK: %token: !stablehlo.token
// CHECK: stablehlo.abs %m : tensor<4x4xf32>
// CHECK: chlo.erf %m : tensor<4x4xf32> -> tensor<4x4xf32>
// CHECK: stablehlo.transpose %m, dims = [1, 0] :
// CHECK: stablehlo.slice %m [0:4, 0:4] :
// CHECK: stablehlo.compare GT, %m, %m, FLOAT :
// CHECK: stablehlo.compare LE, %m, %m :
// CHECK: stablehlo.dot_general %m, %m, contracting_dims = [1] x [0], precision = [HIGH, DEFAULT] :
// CHECK: stablehlo.dot_general %m, %m, contracting_dims = [0] x [1] :
// CHECK: applies stablehlo.add across dimensions = [1] :
// CHECK: dim_numbers = [b, f]x[i, o]->[b, f], window = {}
func.func @f(%m: !m, %zero: tensor<f32>, %token: !mhlo.token) {
  %0 = mhlo.abs(%m) : (!m) -> !m
  %1 = mhlo.erf %m : !m
  %2 = "stablehlo.transpose"(%m) {permutation = dense<[1, 0]> : tensor<2xi64>} : (!m) -> !m
  %3 = "mhlo.slice"(%m) {start_indices = dense<0> : tensor<2xi64>, limit_indices = dense<4> : tensor<2xi64>,
      strides = dense<1> : tensor<2xi64>} : (!m) -> !m
  %4 = "mhlo.compare"(%m, %m) {comparison_direction = "GT", compare_type = #mhlo<comparison_type FLOAT>}
      : (!m, !m) -> tensor<4x4xi1>
  %5 = "mhlo.compare"(%m, %m) {comparison_direction = #mhlo<"comparison_direction LE">} : (!m, !m) -> tensor<4x4xi1>
  %6 = "mhlo.dot_general"(%m, %m) {precision_config = ["HIGH", #mhlo<"precision DEFAULT">], dot_dimension_numbers = {
      lhs_batching_dimensions = dense<> : tensor<0xi64>, lhs_contracting_dimensions = dense<1> : tensor<1xi64>,
      rhs_contracting_dimensions = dense<0> : tensor<1xi64>}} : (!m, !m) -> !m
  %7 = "mhlo.dot_general"(%m, %m) {dot_dimension_numbers =
      #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [1]>} : (!m, !m) -> !m
  %8 = mhlo.reduce(%m init: %zero) applies mhlo.add across dimensions = [1] : (!m, tensor<f32>) -> tensor<4xf32>
  %9 = "mhlo.convolution"(%m, %m) {batch_group_count = 1, feature_group_count = 1, dimension_numbers = #mhlo.conv<raw
      input_feature_dimension = 1, kernel_output_feature_dimension = 1, output_feature_dimension = 1>} : (!m, !m) -> !m
  return
}
