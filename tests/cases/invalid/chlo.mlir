// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'chlo.acos' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.acos %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.acosh' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.acosh %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.asin' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.asin %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.asinh' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.asinh %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.atan' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.atan %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.atanh' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.atanh %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.bessel_i1e' operand 'operand' must be a tensor of floats, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.bessel_i1e %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.conj' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.conj %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.cosh' operand 'operand' must be a tensor of floats or complex numbers, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.cosh %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.digamma' operand 'operand' must be a tensor of floats, but is 'tensor<4xi32>'
func.func @f(%n: tensor<4xi32>) {
  chlo.digamma %n : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'chlo.erf' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.erf %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.erf_inv' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.erf_inv %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.erfc' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.erfc %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.lgamma' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.lgamma %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.sinh' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.sinh %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.square' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.square %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.tan' needs a result of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.tan %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.is_inf' result 'result' must be a tensor of i1, but is 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.is_inf %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.is_neg_inf' result 'result' must be a tensor of i1, but is 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.is_neg_inf %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.is_pos_inf' result 'result' must be a tensor of i1, but is 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  chlo.is_pos_inf %v : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'chlo.mulhi' operand 'lhs' must be a tensor of integers, but is 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  chlo.mulhi %v, %w : tensor<4xf32>, tensor<3xf32> -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'chlo.next_after' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  chlo.next_after %v, %w : tensor<4xf32>, tensor<3xf32> -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'chlo.polygamma' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  chlo.polygamma %v, %w : tensor<4xf32>, tensor<3xf32> -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'chlo.zeta' needs an operand of shape [4], but has 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>, %w: tensor<3xf32>) {
  chlo.zeta %v, %w : tensor<4xf32>, tensor<3xf32> -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_add' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_add %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_and' operand 'lhs' must be a tensor of booleans or integers, but is 'tensor<4x3xf32>'
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_and %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_atan2' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_atan2 %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_divide' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_divide %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_maximum' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_maximum %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_minimum' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_minimum %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_multiply' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_multiply %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_next_after' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_next_after %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_or' operand 'lhs' must be a tensor of booleans or integers, but is 'tensor<4x3xf32>'
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_or %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_polygamma' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_polygamma %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_power' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_power %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_remainder' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_remainder %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_shift_left' operand 'lhs' must be a tensor of integers, but is 'tensor<4x3xf32>'
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_shift_left %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_shift_right_arithmetic' operand 'lhs' must be a tensor of integers, but is 'tensor<4x3xf32>'
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_shift_right_arithmetic %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_shift_right_logical' operand 'lhs' must be a tensor of integers, but is 'tensor<4x3xf32>'
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_shift_right_logical %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_xor' operand 'lhs' must be a tensor of booleans or integers, but is 'tensor<4x3xf32>'
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_xor %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_zeta' cannot broadcast the sizes 3 and 4 together
func.func @f(%v: tensor<4xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_zeta %m, %v : (tensor<4x3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_subtract' cannot broadcast the sizes 4 and 3 together
func.func @f(%w: tensor<3xf32>, %m: tensor<4x3xf32>) {
  chlo.broadcast_subtract %m, %w {broadcast_dimensions = array<i64: 0>} : (tensor<4x3xf32>, tensor<3xf32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_complex' needs a result with elements of type 'complex<f32>', but has 'tensor<4xcomplex<f64>>'
func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  chlo.broadcast_complex %v, %f : (tensor<4xf32>, tensor<f32>) -> tensor<4xcomplex<f64>>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_compare' needs an operand with elements of type 'i32', but has 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>, %i: tensor<i32>) {
  chlo.broadcast_compare %v, %i {comparison_direction = #chlo<comparison_direction LT>} : (tensor<4xf32>, tensor<i32>) -> tensor<4xi1>
  return
}

// -----

// CHECK: error: 'chlo.broadcast_select' needs a result of rank 1, but has 'tensor<f32>'
func.func @f(%f: tensor<f32>, %b: tensor<4xi1>) {
  chlo.broadcast_select %b, %f, %f : (tensor<4xi1>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'chlo.constant' needs a tensor of booleans or numbers, but has 'vector<2xi32>'
func.func @f() {
  chlo.constant dense<1> : vector<2xi32>
  return
}

// -----

// CHECK: error: 'chlo.constant_like' needs a result with elements of type 'i32', but has 'tensor<4xf32>'
func.func @f(%v: tensor<4xf32>) {
  "chlo.constant_like"(%v) {value = 1 : i32}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'chlo.ragged_dot' needs 1 item in 'rhs_group_dimensions', but has 0
func.func @f(%m: tensor<4x3xf32>, %n: tensor<4xi32>, %q: tensor<4x4xf32>) {
  "chlo.ragged_dot"(%q, %m, %n) {ragged_dot_dimension_numbers = #chlo.ragged_dot<
      lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [0]>}
      : (tensor<4x4xf32>, tensor<4x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
  return
}

// -----

// CHECK: error: 'chlo.scan' needs block argument #0 to be 'tensor<3xf32>', but it is 'tensor<f32>'
func.func @f(%m: tensor<4x3xf32>, %f: tensor<f32>) {
  chlo.scan(%m) inits (%f) dimension=0 {
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  } : (tensor<4x3xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'chlo.top_k' needs a last dimension of at least 4, but has 'tensor<3xf32>'
func.func @f(%w: tensor<3xf32>) {
  chlo.top_k(%w, k = 4) : tensor<3xf32> -> (tensor<4xf32>, tensor<4xi32>)
  return
}
