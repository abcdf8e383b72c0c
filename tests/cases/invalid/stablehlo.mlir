// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'stablehlo.cbrt' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.cbrt %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.cosine' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.cosine %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.exponential' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.exponential %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.exponential_minus_one' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.exponential_minus_one %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.log' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.log %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.log_plus_one' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.log_plus_one %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.logistic' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.logistic %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.rsqrt' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.rsqrt %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.sine' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.sine %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.sqrt' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.sqrt %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.tan' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.tan %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.tanh' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.tanh %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.ceil' operand 'operand' must be a tensor of floats, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.ceil %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.floor' operand 'operand' must be a tensor of floats, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.floor %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.round_nearest_afz' operand 'operand' must be a tensor of floats, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.round_nearest_afz %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.round_nearest_even' operand 'operand' must be a tensor of floats, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  stablehlo.round_nearest_even %n : tensor<4xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.count_leading_zeros' operand 'operand' must be a tensor of integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.count_leading_zeros %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.not' operand 'operand' must be a tensor of booleans or integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.not %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.popcnt' operand 'operand' must be a tensor of integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.popcnt %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.negate' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.negate %v : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.sign' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.sign %v : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.abs' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.abs %v : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.convert' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.convert %v : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.imag' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.imag %v : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.real' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.real %v : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.is_finite' needs a result of shape [4], but has 'tensor<3xi1>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.is_finite %v : (tensor<4xf32>) -> tensor<3xi1>
  return
}

// -----

// CHECK: error: 'stablehlo.add' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  stablehlo.add %v, %w : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.atan2' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  stablehlo.atan2 %v, %w : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.divide' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  stablehlo.divide %v, %w : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.maximum' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  stablehlo.maximum %v, %w : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.minimum' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  stablehlo.minimum %v, %w : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.multiply' needs an operand with elements of type 'f32', but has 'tensor<4xi32>'
func.func @f(%v: tensor<4xf32>, %n: tensor<4xi32>) {
  stablehlo.multiply %v, %n : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.power' needs an operand with elements of type 'f32', but has 'tensor<4xi32>'
func.func @f(%v: tensor<4xf32>, %n: tensor<4xi32>) {
  stablehlo.power %v, %n : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.remainder' needs an operand with elements of type 'f32', but has 'tensor<4xi32>'
func.func @f(%v: tensor<4xf32>, %n: tensor<4xi32>) {
  stablehlo.remainder %v, %n : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.subtract' needs an operand with elements of type 'f32', but has 'tensor<4xi32>'
func.func @f(%v: tensor<4xf32>, %n: tensor<4xi32>) {
  stablehlo.subtract %v, %n : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.and' operand 'lhs' must be a tensor of booleans or integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.and %v, %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.or' operand 'lhs' must be a tensor of booleans or integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.or %v, %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.xor' operand 'lhs' must be a tensor of booleans or integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.xor %v, %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.shift_left' operand 'lhs' must be a tensor of integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.shift_left %v, %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.shift_right_arithmetic' operand 'lhs' must be a tensor of integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.shift_right_arithmetic %v, %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.shift_right_logical' operand 'lhs' must be a tensor of integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.shift_right_logical %v, %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.bitcast_convert' needs a result of shape [4, 4], but has 'tensor<4xi8>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.bitcast_convert %v : (tensor<4xf32>) -> tensor<4xi8>
  return
}

// -----

// CHECK: error: 'stablehlo.clamp' needs an operand of shape [3], but has 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>, %f: tensor<f32>) {
  stablehlo.clamp %w, %v, %f : (tensor<3xf32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.compare' cannot compare elements of type 'f32' as UNSIGNED
func.func @f(%v: tensor<4xf32>) {
  stablehlo.compare LT, %v, %v, UNSIGNED : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return
}

// -----

// CHECK: error: 'stablehlo.complex' needs a result with elements of type 'complex<f32>', but has 'tensor<4xcomplex<f64>>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.complex %v, %v : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xcomplex<f64>>
  return
}

// -----

// CHECK: error: 'stablehlo.reduce_precision' needs 'exponent_bits' to be at least 1, but has 0
func.func @f(%v: tensor<4xf32>) {
  stablehlo.reduce_precision %v, format = e0m3 : tensor<4xf32>
  return
}

// -----

// CHECK: error: expected a format such as 'e5m10', found 'e5'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.reduce_precision %v, format = e5 : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.select' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%w: tensor<3xf32>, %b: tensor<4xi1>) {
  stablehlo.select %b, %w, %w : tensor<4xi1>, tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.constant' needs a tensor of booleans or numbers, but has 'vector<2xi32>'
func.func @f() {
  stablehlo.constant dense<1> : vector<2xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_iota' needs 1 item in 'output_shape', but has 2
func.func @f(%s: tensor<2xi64>) {
  stablehlo.dynamic_iota %s, dim = 0 : (tensor<2xi64>) -> tensor<?xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_reshape' needs a result of shape [2, 2], but has 'tensor<1x4xf32>'
func.func @f(%v: tensor<4xf32>) {
  %shape = stablehlo.constant dense<[2, 2]> : tensor<2xi64>
  stablehlo.dynamic_reshape %v, %shape : (tensor<4xf32>, tensor<2xi64>) -> tensor<1x4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.iota' has dimension 1 in 'iota_dimension', but the rank is 1
func.func @f() {
  stablehlo.iota dim = 1 : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.rng' cannot draw elements of type 'i32' from that distribution
func.func @f(%i: tensor<i32>, %s: tensor<2xi64>) {
  stablehlo.rng %i, %i, %s, distribution = NORMAL : (tensor<i32>, tensor<i32>, tensor<2xi64>) -> tensor<2x2xi32>
  return
}

// -----

// CHECK: error: 'stablehlo.rng_bit_generator' needs an output state of type 'tensor<2xi64>', but has 'tensor<4xi32>'
func.func @f(%s: tensor<2xi64>) {
  stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<2xi64>) -> (tensor<4xi32>, tensor<4xi32>)
  return
}

// -----

// CHECK: error: 'stablehlo.broadcast' needs a result of shape [2, 3], but has 'tensor<4x3xf32>'
func.func @f(%w: tensor<3xf32>) {
  stablehlo.broadcast %w, sizes = [2] : (tensor<3xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.broadcast_in_dim' cannot broadcast dimension 0 from size 4 to 3
func.func @f(%v: tensor<4xf32>) {
  stablehlo.broadcast_in_dim %v, dims = [1] : (tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.broadcast_in_dim' names dimension 1 a second time in 'broadcast_dimensions'
func.func @f(%q: tensor<4x4xf32>) {
  stablehlo.broadcast_in_dim %q, dims = [1, 1] : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.concatenate' needs a result of shape [7], but has 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  stablehlo.concatenate %v, %w, dim = 0 : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_broadcast_in_dim' has dimension 2 in 'broadcast_dimensions', but the rank is 2
func.func @f(%v: tensor<4xf32>, %s: tensor<2xi64>) {
  stablehlo.dynamic_broadcast_in_dim %v, %s, dims = [2] : (tensor<4xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_pad' needs 1 item in 'edge_padding_low', but has 2
func.func @f(%v: tensor<4xf32>, %f: tensor<f32>, %s: tensor<2xi64>) {
  stablehlo.dynamic_pad %v, %f, %s, %s, %s : (tensor<4xf32>, tensor<f32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.get_dimension_size' has dimension -1 in 'dimension', but the rank is 1
func.func @f(%v: tensor<4xf32>) {
  stablehlo.get_dimension_size %v, dim = -1 : (tensor<4xf32>) -> tensor<i32>
  return
}

// -----

// CHECK: error: 'stablehlo.pad' gives dimension 0 a size that is negative
func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  stablehlo.pad %v, %f, low = [-3], high = [-2], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.pad' gives dimension 0 a size that is too large
func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  stablehlo.pad %v, %f, low = [0], high = [0], interior = [9223372036854775807] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.reshape' has an operand of 4 elements, but a result of 12
func.func @f(%v: tensor<4xf32>) {
  stablehlo.reshape %v : (tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.reshape' needs a result of static shape, but has 'tensor<?xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.reshape %v : (tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.reverse' has dimension 1 in 'dimensions', but the rank is 1
func.func @f(%v: tensor<4xf32>) {
  stablehlo.reverse %v, dims = [1] : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.set_dimension_size' has dimension 1 in 'dimension', but the rank is 1
func.func @f(%v: tensor<4xf32>, %i: tensor<i32>) {
  stablehlo.set_dimension_size %v, %i, dim = 1 : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.transpose' needs a result of shape [3, 4], but has 'tensor<4x3xf32>'
func.func @f(%m: tensor<4x3xf32>) {
  stablehlo.transpose %m, dims = [1, 0] : (tensor<4x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_gather' needs a result of rank 2, but has 'tensor<4xf32>'
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>, %s: tensor<2xi64>) {
  "stablehlo.dynamic_gather"(%m, %n, %s) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
      start_index_map = [0], index_vector_dim = 1>}
      : (tensor<4x3xf32>, tensor<4xi32>, tensor<2xi64>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_slice' has 5 in 'slice_sizes', but dimension 0 has size 4
func.func @f(%v: tensor<4xf32>, %i: tensor<i32>) {
  stablehlo.dynamic_slice %v, %i, sizes = [5] : (tensor<4xf32>, tensor<i32>) -> tensor<5xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_update_slice' has 4 in 'update', but dimension 0 has size 3
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>, %i: tensor<i32>) {
  stablehlo.dynamic_update_slice %w, %v, %i : (tensor<3xf32>, tensor<4xf32>, tensor<i32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.gather' drops dimension 0 from each slice, but its size is 2
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>) {
  "stablehlo.gather"(%m, %n) {slice_sizes = array<i64: 2, 3>, dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
      start_index_map = [0], index_vector_dim = 1>}
      : (tensor<4x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.gather' needs an 'index_vector_dim' from 0 to 1, but has 2
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>) {
  "stablehlo.gather"(%m, %n) {slice_sizes = array<i64: 1, 3>, dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
      start_index_map = [0], index_vector_dim = 2>}
      : (tensor<4x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: expected one of the fields offset_dims, collapsed_slice_dims, operand_batching_dims, start_indices_batching_dims, start_index_map, index_vector_dim, found 'offset_dim'
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>) {
  "stablehlo.gather"(%m, %n) {dimension_numbers = #stablehlo.gather<offset_dim = [1]>}
      : (tensor<4x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.real_dynamic_slice' needs 1 item in 'start_indices', but has 2
func.func @f(%v: tensor<4xf32>, %s: tensor<2xi64>) {
  stablehlo.real_dynamic_slice %v, %s, %s, %s : (tensor<4xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.scatter' has a window of size 4 in a dimension of size 3
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>, %q: tensor<4x4xf32>) {
  "stablehlo.scatter"(%m, %n, %q) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
      inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<4x3xf32>, tensor<4xi32>, tensor<4x4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.slice' has 5 in 'limit_indices', but dimension 0 has size 4
func.func @f(%v: tensor<4xf32>) {
  stablehlo.slice %v [1:5] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.slice' needs 'strides' to be at least 1, but has 0
func.func @f(%v: tensor<4xf32>) {
  stablehlo.slice %v [0:4:0] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.torch_index_select' needs a result of shape [4, 4], but has 'tensor<4x3xf32>'
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>) {
  "stablehlo.torch_index_select"(%m, %n) {dim = 1, batch_dims = 0}
      : (tensor<4x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.batch_norm_grad' needs an operand of shape [4, 3], but has 'tensor<4x4xf32>'
func.func @f(%w: tensor<3xf32>, %m: tensor<4x3xf32>, %q: tensor<4x4xf32>) {
  "stablehlo.batch_norm_grad"(%m, %w, %w, %w, %q) {epsilon = 0.1 : f32, feature_index = 1}
      : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<4x4xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

// -----

// CHECK: error: 'stablehlo.batch_norm_inference' needs an operand of shape [3], but has 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>, %m: tensor<4x3xf32>) {
  "stablehlo.batch_norm_inference"(%m, %w, %w, %w, %v) {epsilon = 0.1 : f32, feature_index = 1}
      : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.batch_norm_training' has dimension 2 in 'feature_index', but the rank is 2
func.func @f(%w: tensor<3xf32>, %m: tensor<4x3xf32>) {
  "stablehlo.batch_norm_training"(%m, %w, %w) {epsilon = 0.1 : f32, feature_index = 2}
      : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

// -----

// CHECK: error: 'stablehlo.cholesky' needs square matrices, but has 'tensor<4x3xf32>'
func.func @f(%m: tensor<4x3xf32>) {
  stablehlo.cholesky %m : tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.convolution' needs a result of shape [1, 2, 3], but has 'tensor<1x3x3xf32>'
func.func @f(%c: tensor<1x4x2xf32>, %k: tensor<2x2x3xf32>) {
  stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x2xf32>, tensor<2x2x3xf32>) -> tensor<1x3x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.convolution' cannot divide 3 output features into 2 groups
func.func @f(%c: tensor<1x4x2xf32>, %k: tensor<2x2x3xf32>) {
  stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1, feature_group_count = 2} : (tensor<1x4x2xf32>, tensor<2x2x3xf32>) -> tensor<1x3x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.convolution' needs 'rhs_dilation' to be at least 1, but has 0
func.func @f(%c: tensor<1x4x2xf32>, %k: tensor<2x2x3xf32>) {
  stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {rhs_dilate = [0]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x2xf32>, tensor<2x2x3xf32>) -> tensor<1x3x3xf32>
  return
}

// -----

// CHECK: error: expected 'b', 'f', and spatial dimensions that count up from 0
func.func @f(%c: tensor<1x4x2xf32>, %k: tensor<2x2x3xf32>) {
  stablehlo.convolution(%c, %k) dim_numbers = [b, 1, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x2xf32>, tensor<2x2x3xf32>) -> tensor<1x3x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dot' has contracting dimensions of different sizes, 3 and 4
func.func @f(%m: tensor<4x3xf32>) {
  stablehlo.dot %m, %m : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dot_general' names dimension 0 a second time in 'lhs_contracting_dimensions'
func.func @f(%q: tensor<4x4xf32>) {
  stablehlo.dot_general %q, %q, batching_dims = [0] x [0], contracting_dims = [0] x [1] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.dynamic_conv' needs padding of shape [1, 2], but has 'tensor<2xi64>'
func.func @f(%s: tensor<2xi64>, %c: tensor<1x4x2xf32>, %k: tensor<2x2x3xf32>) {
  "stablehlo.dynamic_conv"(%c, %k, %s) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      batch_group_count = 1, feature_group_count = 1}
      : (tensor<1x4x2xf32>, tensor<2x2x3xf32>, tensor<2xi64>) -> tensor<1x?x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.einsum' gives 'b' the sizes 3 and 4
func.func @f(%m: tensor<4x3xf32>) {
  stablehlo.einsum %m, %m, config = "ab,bc->ac" : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.fft' needs a result of shape [3], but has 'tensor<4xcomplex<f32>>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.fft %v, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  return
}

// -----

// CHECK: error: 'stablehlo.triangular_solve' needs a right-hand side of shape [?, 4], but has 'tensor<4x3xf32>'
func.func @f(%m: tensor<4x3xf32>, %q: tensor<4x4xf32>) {
  "stablehlo.triangular_solve"(%q, %m) {left_side = false, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
      : (tensor<4x4xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.unary_einsum' needs 'c' in an operand, and just once in the result
func.func @f(%m: tensor<4x3xf32>) {
  stablehlo.unary_einsum %m, config = "ab->c" : (tensor<4x3xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.map' needs 1 block argument, but has 2
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.map"(%v) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {dimensions = array<i64: 0>}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.reduce' needs a result of shape [3], but has 'tensor<4xf32>'
func.func @f(%m: tensor<4x3xf32>, %f: tensor<f32>) {
  stablehlo.reduce(%m init: %f) applies stablehlo.add across dimensions = [0] : (tensor<4x3xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.subtract' is not a commutative op of StableHLO, so it needs a 'reducer'
func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  stablehlo.reduce(%v init: %f) applies stablehlo.subtract across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'stablehlo.reduce' cannot combine elements of type 'i32' as 'f32'
func.func @f(%n: tensor<4xi32>, %i: tensor<i32>) {
  "stablehlo.reduce"(%n, %i) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {dimensions = array<i64: 0>}
      : (tensor<4xi32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'stablehlo.reduce_window' needs a result of shape [3], but has 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  "stablehlo.reduce_window"(%v, %f) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {window_dimensions = array<i64: 2>}
      : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.select_and_scatter' needs returned value #0 to be 'tensor<i1>', but it is 'tensor<f32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>, %f: tensor<f32>) {
  "stablehlo.select_and_scatter"(%v, %w, %f) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }, {
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {window_dimensions = array<i64: 2>}
      : (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.sort' sorts along dimension -2, but the rank is 1
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.sort"(%v) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {dimension = -2}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.case' needs a branch
func.func @f(%i: tensor<i32>) {
  "stablehlo.case"(%i)
      : (tensor<i32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.if' needs returned value #0 to be 'tensor<4xf32>', but it is 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>, %p: tensor<i1>) {
  "stablehlo.if"(%p) ({
    stablehlo.return %v : tensor<4xf32>
  }, {
    stablehlo.return %w : tensor<3xf32>
  })
      : (tensor<i1>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.return' must be the last op in its block
func.func @f(%v: tensor<4xf32>) {
  stablehlo.return %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.while' needs returned value #0 to be 'tensor<i1>', but it is 'tensor<4xi1>'
func.func @f(%v: tensor<4xf32>, %b: tensor<4xi1>) {
  stablehlo.while(%x = %v) : tensor<4xf32> cond {
    stablehlo.return %b : tensor<4xi1>
  } do {
    stablehlo.return %v : tensor<4xf32>
  }
  return
}

// -----

// CHECK: error: 'stablehlo.after_all' operand 'inputs' must be !stablehlo.token, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  stablehlo.after_all %v : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.composite' has 1 result, but its decomposition needs 0
func.func @f(%v: tensor<4xf32>) {
  stablehlo.composite "my.op" %v {decomposition = @f} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.create_token' result 'output' must be !stablehlo.token, but is 'tensor<4xf32>'
func.func @f() {
  stablehlo.create_token : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.custom_call' has a layout of rank 1 for 'tensor<4x3xf32>'
func.func @f(%m: tensor<4x3xf32>) {
  stablehlo.custom_call @g(%m) {operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = []} : (tensor<4x3xf32>) -> ()
  return
}

// -----

// CHECK: error: 'stablehlo.get_tuple_element' takes member 1 of a tuple of 1
func.func @f(%u: tuple<tensor<f32>>) {
  stablehlo.get_tuple_element %u[1] : (tuple<tensor<f32>>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'stablehlo.optimization_barrier' result #0 has type 'tensor<3xf32>', but its operand needs 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.optimization_barrier"(%v)
      : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.tuple' needs operand #0 to be 'tensor<f32>', but it is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.tuple"(%v)
      : (tensor<4xf32>) -> tuple<tensor<f32>>
  return
}

// -----

// CHECK: error: 'stablehlo.all_gather' needs a result of shape [4], but has 'tensor<8xf32>'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.all_gather"(%v) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<4xf32>) -> tensor<8xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.all_reduce' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.all_reduce"(%v) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.all_to_all' cannot divide 4 elements into 3 groups
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.all_to_all"(%v) {split_dimension = 0, concat_dimension = 0, split_count = 3,
      replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.collective_broadcast' names replica 0 a second time in 'replica_groups'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.collective_broadcast"(%v) {replica_groups = dense<0> : tensor<1x2xi64>}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.collective_permute' names replica 0 a second time in 'source_target_pairs'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.collective_permute"(%v) {source_target_pairs = dense<[[0, 1], [0, 0]]> : tensor<2x2xi64>}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.cross-replica-sum' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.cross-replica-sum"(%v) {replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.partition_id' result 'result' must be tensor<ui32>, but is 'tensor<i32>'
func.func @f() {
  stablehlo.partition_id : tensor<i32>
  return
}

// -----

// CHECK: error: 'stablehlo.reduce_scatter' has dimension 1 in 'scatter_dimension', but the rank is 1
func.func @f(%v: tensor<4xf32>) {
  "stablehlo.reduce_scatter"(%v) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {scatter_dimension = 1, replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.replica_id' result 'result' must be tensor<ui32>, but is 'tensor<i32>'
func.func @f() {
  stablehlo.replica_id : tensor<i32>
  return
}

// -----

// CHECK: error: 'stablehlo.convert' has the quantized type 'tensor<4x!quant.uniform<i8:f32, 0.5>>', which is not supported; convert it first with `stablehlo-opt --stablehlo-legalize-quant-to-math`
func.func @f(%v: tensor<4xf32>) {
  stablehlo.convert %v : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

// CHECK: error: 'stablehlo.uniform_quantize' is not supported; convert quantized types first, with `stablehlo-opt --stablehlo-legalize-quant-to-math`
func.func @f(%v: tensor<4xf32>) {
  stablehlo.uniform_quantize %v : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

// CHECK: error: 'stablehlo.abs' has the unranked type 'tensor<*xf32>', which is not supported; state its rank
func.func @f(%v: tensor<4xf32>) {
  stablehlo.abs %v : (tensor<4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK: error: 'stablehlo.send' is not supported: data comes in as arguments and goes out as results, or through a custom_call
func.func @f(%v: tensor<4xf32>, %t: !stablehlo.token) {
  "stablehlo.send"(%v, %t)
      : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
  return
}
