// RUN: kiln opt %s | FileCheck %s
// RUN: kiln opt %s --emit=generic | kiln opt - | FileCheck %s

!v = tensor<4xf32>
!m = tensor<4x4xf32>
!f = tensor<f32>
!i = tensor<i32>

// CHECK-LABEL: @short_types
// CHECK: stablehlo.add %x, %x : tensor<4xf32>
// CHECK: stablehlo.add %x, %y : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
// CHECK: stablehlo.complex %x, %x : tensor<4xcomplex<f32>>
// CHECK: stablehlo.compare LT, %x, %x, TOTALORDER :
// CHECK: stablehlo.select %less, %x, %x : tensor<4xi1>, tensor<4xf32>
// CHECK: stablehlo.reduce_precision %x, format = e5m10 : tensor<4xf32>
// CHECK: <rtol = {{.*}}, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>
func.func @short_types(%x: !v, %y: tensor<?xf32>) {
  %0 = stablehlo.add %x, %x : (!v, !v) -> !v
  %1 = stablehlo.add %x, %y : (!v, tensor<?xf32>) -> !v
  %2 = stablehlo.complex %x, %x : tensor<4xcomplex<f32>>
  %less = stablehlo.compare LT, %x, %x, TOTALORDER : (!v, !v) -> tensor<4xi1>
  %3 = stablehlo.select %less, %x, %x : tensor<4xi1>, !v
  %4 = stablehlo.reduce_precision %x, format = e5m10 : !v
  %5 = stablehlo.log %x {result_accuracy = #stablehlo.result_accuracy<atol = 0.0, rtol = 0.5, ulps = 2,
      mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : !v
  return
}

// CHECK-LABEL: @dimension_numbers
// CHECK: batching_dims = [0] x [1], contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32,
// CHECK: stablehlo.dot %m, %m, precision = [HIGH, DEFAULT] :
// CHECK: dim_numbers = [b, 0, f]x[o, i, 0]->[f, b, 0], window = {stride = [2], pad = {{\[}}[1, -1]], reverse = [true]}
// CHECK: #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>
// CHECK: stablehlo.slice %m [1:4:2, 0:4] :
func.func @dimension_numbers(%m: !m, %image: tensor<1x8x2xf32>, %kernel: tensor<3x2x2xf32>, %at: tensor<2xi32>) {
  %0 = stablehlo.dot_general %m, %m, batching_dims = [0] x [1], contracting_dims = [1] x [0],
      algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
      allow_imprecise_accumulation = false> : (!m, !m) -> !v
  %1 = stablehlo.dot %m, %m, precision = [HIGH, DEFAULT] : (!m, !m) -> !m
  %2 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[o, i, 0]->[f, b, 0],
      window = {reverse = [1], pad = [[1, -1]], stride = [2]} {batch_group_count = 1, feature_group_count = 1}
      : (tensor<1x8x2xf32>, tensor<3x2x2xf32>) -> tensor<3x1x4xf32>
  %3 = "stablehlo.gather"(%m, %at) {slice_sizes = array<i64: 1, 4>, dimension_numbers = #stablehlo.gather<
      index_vector_dim = 1, start_index_map = [0], operand_batching_dims = [], collapsed_slice_dims = [0],
      offset_dims = [1]>} : (!m, tensor<2xi32>) -> tensor<2x4xf32>
  %4 = stablehlo.slice %m [1:4:2, 0:4:1] : (!m) -> tensor<2x4xf32>
  return
}

// CHECK-LABEL: @regions
// CHECK: stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [0] :
// CHECK: reducer(%a: tensor<f32>, %c: tensor<f32>) (%b: tensor<i32>, %d: tensor<i32>) {
// CHECK: stablehlo.while(%v = %x) : tensor<4xf32>
// CHECK: } do {
// CHECK-NEXT: stablehlo.negate %v :
// CHECK: chlo.scan(%x) inits (%zero) dimension=0 attributes {is_reverse = true} {
func.func @regions(%x: !v, %n: tensor<4xi32>, %zero: !f, %none: !i, %go: tensor<i1>) {
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [0] : (!v, !f) -> !f
  %1:2 = stablehlo.reduce(%x init: %zero), (%n init: %none) across dimensions = [0]
      : (!v, tensor<4xi32>, !f, !i) -> (!f, !i) reducer(%a: !f, %c: !f) (%b: !i, %d: !i) {
    stablehlo.return %c, %b : !f, !i
  }
  %2 = stablehlo.while(%v = %x) : !v cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.negate %v : !v
    stablehlo.return %next : !v
  }
  %3:2 = chlo.scan(%x) inits (%zero) dimension=0 attributes {is_reverse = true} {
  ^bb0(%item: !f, %sum: !f):
    %next = stablehlo.add %item, %sum : !f
    stablehlo.return %next, %next : !f, !f
  } : (!v, !f) -> (!v, !f)
  return
}

// CHECK-LABEL: @tuples_and_tokens
// CHECK: stablehlo.after_all : !stablehlo.token
// CHECK: stablehlo.tuple %x, %token : tuple<tensor<4xf32>, !stablehlo.token>
// CHECK: stablehlo.get_tuple_element %pair[0] :
// CHECK: stablehlo.optimization_barrier ()
// CHECK: stablehlo.custom_call @"my.kernel-2"(%x) {output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0,
// CHECK: -> tensor<?xf32, #stablehlo.bounds<4>>
func.func @tuples_and_tokens(%x: !v, %size: !i) {
  %token = stablehlo.after_all : !stablehlo.token
  %pair = stablehlo.tuple %x, %token : tuple<!v, !stablehlo.token>
  %0 = stablehlo.get_tuple_element %pair[0] : (tuple<!v, !stablehlo.token>) -> !v
  stablehlo.optimization_barrier()
  %1 = stablehlo.custom_call @"my.kernel-2"(%x) {output_operand_aliases = [#stablehlo.output_operand_alias<
      output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (!v) -> !v
  %2 = stablehlo.set_dimension_size %x, %size, dim = 0 : (!v, !i) -> tensor<?xf32, #stablehlo.bounds<4>>
  return
}
