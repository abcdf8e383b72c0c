// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Ops that make and rearrange arrays.

func.func @main() -> (
    tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3x1x2xf32>, tensor<3x2xf32>,
    tensor<2x3xf32>, tensor<1x2xf32>, tensor<2x6xf32>, tensor<2x5xf32>, tensor<2x3xf32>,
    tensor<2x2x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>) {
  %m = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %v = stablehlo.constant dense<[7.0, 8.0]> : tensor<2xf32>
  %nine = stablehlo.constant dense<9.0> : tensor<f32>
  %far = stablehlo.constant dense<5> : tensor<i32>
  %before = stablehlo.constant dense<-4> : tensor<i32>
  // CHECK{LITERAL}: [[0, 1, 2], [0, 1, 2]]
  %r0 = stablehlo.iota dim = 1 : tensor<2x3xf32>
  // CHECK-NEXT{LITERAL}: [[7, 8], [7, 8]]
  %r1 = stablehlo.broadcast %v, sizes = [2] : (tensor<2xf32>) -> tensor<2x2xf32>
  // CHECK-NEXT{LITERAL}: [[7, 7, 7], [8, 8, 8]]
  %r2 = stablehlo.broadcast_in_dim %v, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32>
  // CHECK-NEXT{LITERAL}: [[[1, 2]], [[3, 4]], [[5, 6]]]
  %r3 = stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<3x1x2xf32>
  // CHECK-NEXT{LITERAL}: [[1, 4], [2, 5], [3, 6]]
  %r4 = stablehlo.transpose %m, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  // CHECK-NEXT{LITERAL}: [[3, 2, 1], [6, 5, 4]]
  %r5 = stablehlo.reverse %m, dims = [1] : tensor<2x3xf32>
  // CHECK-NEXT{LITERAL}: [[4, 6]]
  %r6 = stablehlo.slice %m [1:2, 0:3:2] : (tensor<2x3xf32>) -> tensor<1x2xf32>
  // CHECK-NEXT{LITERAL}: [[1, 2, 3, 1, 2, 3], [4, 5, 6, 4, 5, 6]]
  %r7 = stablehlo.concatenate %m, %m, dim = 1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  // CHECK-NEXT{LITERAL}: [[9, 9, 9, 9, 9], [9, 2, 9, 3, 9]]
  %r8 = stablehlo.pad %m, %nine, low = [1, -1], high = [-1, 1], interior = [0, 1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x5xf32>
  %part = stablehlo.dynamic_slice %m, %before, %far, sizes = [1, 2] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  // CHECK-NEXT{LITERAL}: [[1, 2, 3], [2, 3, 6]]
  %r9 = stablehlo.dynamic_update_slice %m, %part, %far, %before : (tensor<2x3xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  %at = stablehlo.constant dense<[[2, -1], [9, 1]]> : tensor<2x2xi32>
  // CHECK-NEXT{LITERAL}: [[[2, 3], [1, 2]], [[5, 6], [5, 6]]]
  %r10 = "stablehlo.gather"(%m, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [2], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 2>} : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<2x2x2xf32>
  %columns = stablehlo.constant dense<[2, 0]> : tensor<2xi32>
  // CHECK-NEXT{LITERAL}: [[3, 1], [6, 4]]
  %r11 = "stablehlo.torch_index_select"(%m, %columns) {dim = 1 : i64, batch_dims = 0 : i64} : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  // The third window is partly out of bounds, and is dropped.
  %starts = stablehlo.constant dense<[[1], [0], [2], [1]]> : tensor<4x1xi32>
  %updates = stablehlo.constant dense<10.0> : tensor<4x2x2xf32>
  // CHECK-NEXT{LITERAL}: [[11, 32, 23], [14, 35, 26]]
  %r12 = "stablehlo.scatter"(%m, %starts, %updates) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1, 2], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>} : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<4x2x2xf32>) -> tensor<2x3xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12
    : tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3x1x2xf32>, tensor<3x2xf32>,
      tensor<2x3xf32>, tensor<1x2xf32>, tensor<2x6xf32>, tensor<2x5xf32>, tensor<2x3xf32>,
      tensor<2x2x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>
}
