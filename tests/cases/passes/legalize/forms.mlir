// RUN: kiln opt %s --passes=legalize-frontends | FileCheck %s
// RUN: kiln opt %s --emit=llvm | FileCheck %s --check-prefix=SAFE

// SAFE-NOT: out of bounds
// SAFE: define
// SAFE-NOT: out of bounds

// CHECK-LABEL: func.func @flat_and_unsigned(
// CHECK-SAME:  : tensor<4xui8>, %{{.*}}: tensor<f32>) -> tensor<4xui8> {
// CHECK:       arith.muli {{.*}} : i8
func.func @flat_and_unsigned(%all: tuple<tensor<4xui8>, tuple<!stablehlo.token, tensor<f32>>>) -> tuple<tensor<4xui8>> {
  %x = stablehlo.get_tuple_element %all[0] : (tuple<tensor<4xui8>, tuple<!stablehlo.token, tensor<f32>>>) -> tensor<4xui8>
  %square = stablehlo.multiply %x, %x : tensor<4xui8>
  %0 = stablehlo.tuple %square : tuple<tensor<4xui8>>
  return %0 : tuple<tensor<4xui8>>
}

// CHECK-LABEL: func.func @gather(
// CHECK:       linalg.generic
// CHECK:       arith.minsi
// CHECK-NEXT:  tensor.extract
func.func @gather(%table: tensor<100x64xf32>, %at: tensor<32x1xi32>) -> tensor<32x64xf32> {
  %0 = "stablehlo.gather"(%table, %at) {slice_sizes = array<i64: 1, 64>,
      dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                            start_index_map = [0], index_vector_dim = 1>}
    : (tensor<100x64xf32>, tensor<32x1xi32>) -> tensor<32x64xf32>
  return %0 : tensor<32x64xf32>
}

// CHECK-LABEL: func.func @dynamic_slice(
// CHECK:       arith.minui
// CHECK-NEXT:  tensor.extract_slice
func.func @dynamic_slice(%x: tensor<100xf32>, %at: tensor<ui64>) -> tensor<8xf32> {
  %0 = stablehlo.dynamic_slice %x, %at, sizes = [8] : (tensor<100xf32>, tensor<ui64>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: func.func @cumulative_sum(
// CHECK-NOT:   linalg.generic
// CHECK:       scf.for {{.*}} -> (tensor<1000xf32>, f64) {
func.func @cumulative_sum(%x: tensor<1000xf32>) -> tensor<1000xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %sum = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 1000>, padding = dense<[[999, 0]]> : tensor<1x2xi64>}
    : (tensor<1000xf32>, tensor<f32>) -> tensor<1000xf32>
  return %0 : tensor<1000xf32>
}

// Each of the two phases takes two of the four taps, and the input is never dilated.
// CHECK-LABEL: func.func @transposed_convolution(
// CHECK-COUNT-2: ins({{.*}} : tensor<1x11x8xf32>, tensor<2x8x8xf32>) outs({{.*}} : tensor<1x10x8xf32>)
func.func @transposed_convolution(%x: tensor<1x10x8xf32>, %k: tensor<4x8x8xf32>) -> tensor<1x20x8xf32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {pad = [[2, 2]], lhs_dilate = [2]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x10x8xf32>, tensor<4x8x8xf32>) -> tensor<1x20x8xf32>
  return %0 : tensor<1x20x8xf32>
}

// CHECK-LABEL: func.func @shape_arithmetic(
// CHECK-NOT:   tensor<{{[12]}}xi32>
// CHECK:       return
func.func @shape_arithmetic(%x: tensor<?xf32>) -> tensor<?x?xi32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %one = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %two = stablehlo.concatenate %one, %one, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %shape = stablehlo.add %two, %two : tensor<2xi32>
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<2xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
