// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Ops that take their sizes from values.

func.func @main() -> (
    tensor<?x?xf32>, tensor<?x?xi32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x?xf32>,
    tensor<2x?xf32>, tensor<1x1x?xf32>, tensor<?xf32>) {
  %m = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %any = tensor.cast %m : tensor<2x3xf32> to tensor<?x?xf32>
  %nine = stablehlo.constant dense<9.0> : tensor<f32>
  %rows = stablehlo.get_dimension_size %any, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %length = stablehlo.reshape %rows : (tensor<i32>) -> tensor<1xi32>
  %three = stablehlo.constant dense<[3]> : tensor<1xi32>
  %shape = stablehlo.concatenate %three, %length, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  // CHECK{LITERAL}: [[1, 2], [3, 4], [5, 6]]
  %r0 = stablehlo.dynamic_reshape %any, %shape : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  // CHECK-NEXT{LITERAL}: [[0, 0], [1, 1], [2, 2]]
  %r1 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<2xi32>) -> tensor<?x?xi32>
  %starts = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %limits = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %strides = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %corners = stablehlo.real_dynamic_slice %any, %starts, %limits, %strides : (tensor<?x?xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  // CHECK-NEXT{LITERAL}: [[4, 6], [4, 6], [4, 6]]
  %r2 = stablehlo.dynamic_broadcast_in_dim %corners, %shape, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %crop = stablehlo.constant dense<[-1, 0]> : tensor<2xi32>
  // CHECK-NEXT{LITERAL}: [[9, 9, 9], [4, 5, 6], [9, 9, 9]]
  %r3 = stablehlo.dynamic_pad %any, %nine, %crop, %starts, %starts : (tensor<?x?xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  // CHECK-NEXT{LITERAL}: [[1, 2], [4, 5]]
  %r4 = stablehlo.set_dimension_size %m, %rows, dim = 1 : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x?xf32>
  // CHECK-NEXT{LITERAL}: [[4, 5], [1, 2]]
  %r5 = "stablehlo.dynamic_gather"(%any, %starts, %strides) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<?x?xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x?xf32>
  %x = stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<1x2x3xf32>
  %edges = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  // CHECK-NEXT{LITERAL}: [[[58, 91]]]
  %r6 = "stablehlo.dynamic_conv"(%x, %x, %edges) {batch_group_count = 1 : i64, feature_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>} : (tensor<1x2x3xf32>, tensor<1x2x3xf32>, tensor<1x2xi32>) -> tensor<1x1x?xf32>
  // CHECK-NEXT: [5, 7, 9]
  %r7 = stablehlo.unary_einsum %any, config = "ab->b" : (tensor<?x?xf32>) -> tensor<?xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7
    : tensor<?x?xf32>, tensor<?x?xi32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x?xf32>,
      tensor<2x?xf32>, tensor<1x1x?xf32>, tensor<?xf32>
}
