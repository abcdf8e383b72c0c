// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'tosa.abs' needs a result of shape
func.func @f(%x: tensor<4xf32>) {
  tosa.abs %x : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.ceil' needs a result of shape
func.func @f(%x: tensor<4xf32>) {
  tosa.ceil %x : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.floor' needs a result of shape
func.func @f(%x: tensor<4xf32>) {
  tosa.floor %x : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.cos' needs a result of shape
func.func @f(%z: tensor<1xf32>) {
  tosa.cos %z : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.sin' needs a result of shape
func.func @f(%z: tensor<1xf32>) {
  tosa.sin %z : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.exp' needs a result of shape
func.func @f(%z: tensor<1xf32>) {
  tosa.exp %z : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.log' needs a result of shape
func.func @f(%one: tensor<1xf32>) {
  tosa.log %one : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.erf' needs a result of shape
func.func @f(%z: tensor<1xf32>) {
  tosa.erf %z : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.tanh' needs a result of shape
func.func @f(%z: tensor<1xf32>) {
  tosa.tanh %z : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.sigmoid' needs a result of shape
func.func @f(%z: tensor<1xf32>) {
  tosa.sigmoid %z : (tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.reciprocal' needs a result of shape
func.func @f(%p: tensor<4xf32>) {
  tosa.reciprocal %p : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.rsqrt' needs a result of shape
func.func @f(%p: tensor<4xf32>) {
  tosa.rsqrt %p : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.identity' needs a result of shape
func.func @f(%n: tensor<4xi32>) {
  tosa.identity %n : (tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.bitwise_not' needs a result of shape
func.func @f(%i: tensor<4xi32>) {
  tosa.bitwise_not %i : (tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.clz' needs a result of shape
func.func @f(%i: tensor<4xi32>) {
  tosa.clz %i : (tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.logical_not' needs a result of shape
func.func @f(%b: tensor<4xi1>) {
  tosa.logical_not %b : (tensor<4xi1>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.add' has a size to broadcast of both 4 and 6
func.func @f(%x: tensor<4xf32>, %ties: tensor<6xf32>) {
  tosa.add %x, %ties : (tensor<4xf32>, tensor<6xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'tosa.sub' needs 'input2' with elements of type 'i32'
func.func @f(%i: tensor<4xi32>, %q: tensor<4xi8>) {
  tosa.sub %i, %q : (tensor<4xi32>, tensor<4xi8>) -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'tosa.pow' needs a result of shape
func.func @f(%p: tensor<4xf32>, %two: tensor<1xf32>) {
  tosa.pow %p, %two : (tensor<4xf32>, tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.intdiv' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.intdiv %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.mul' needs 'shift' with elements of type 'i8'
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>, %z32: tensor<1xi32>) {
  tosa.mul %i, %n, %z32 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi32>) -> tensor<4xi32>
  return
}

// -----

// CHECK: error: 'tosa.negate' needs a result of shape
func.func @f(%q: tensor<4xi8>, %z8: tensor<1xi8>, %s1: tensor<1xi8>) {
  tosa.negate %q, %z8, %s1 : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<9xi8>
  return
}

// -----

// CHECK: error: 'tosa.bitwise_and' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.bitwise_and %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.bitwise_or' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.bitwise_or %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.bitwise_xor' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.bitwise_xor %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.logical_and' needs a result of shape
func.func @f(%b: tensor<4xi1>, %c: tensor<4xi1>) {
  tosa.logical_and %b, %c : (tensor<4xi1>, tensor<4xi1>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.logical_or' needs a result of shape
func.func @f(%b: tensor<4xi1>, %c: tensor<4xi1>) {
  tosa.logical_or %b, %c : (tensor<4xi1>, tensor<4xi1>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.logical_xor' needs a result of shape
func.func @f(%b: tensor<4xi1>, %c: tensor<4xi1>) {
  tosa.logical_xor %b, %c : (tensor<4xi1>, tensor<4xi1>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.logical_left_shift' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.logical_left_shift %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.logical_right_shift' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.logical_right_shift %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.arithmetic_right_shift' needs a result of shape
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.arithmetic_right_shift %i, %n {round = true} : (tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.maximum' needs a result of shape
func.func @f(%nan: tensor<4xf32>, %two: tensor<1xf32>) {
  tosa.maximum %nan, %two {nan_mode = IGNORE} : (tensor<4xf32>, tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.minimum' needs a result of shape
func.func @f(%nan: tensor<4xf32>, %two: tensor<1xf32>) {
  tosa.minimum %nan, %two : (tensor<4xf32>, tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.clamp' needs 'min_val' to be at most 'max_val'
func.func @f(%nan: tensor<4xf32>) {
  tosa.clamp %nan {min_val = 3.0 : f32, max_val = 2.0 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'tosa.equal' needs a result of shape
func.func @f(%x: tensor<4xf32>, %z: tensor<1xf32>) {
  tosa.equal %x, %z : (tensor<4xf32>, tensor<1xf32>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.greater' needs a result of shape
func.func @f(%x: tensor<4xf32>, %z: tensor<1xf32>) {
  tosa.greater %x, %z : (tensor<4xf32>, tensor<1xf32>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.greater_equal' needs a result of shape
func.func @f(%x: tensor<4xf32>, %z: tensor<1xf32>) {
  tosa.greater_equal %x, %z : (tensor<4xf32>, tensor<1xf32>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.select' needs a result of shape
func.func @f(%c: tensor<4xi1>, %i: tensor<4xi32>, %n: tensor<4xi32>) {
  tosa.select %c, %i, %n : (tensor<4xi1>, tensor<4xi32>, tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.cast' needs a result of shape
func.func @f(%ties: tensor<6xf32>) {
  tosa.cast %ties : (tensor<6xf32>) -> tensor<9xi8>
  return
}

// -----

// CHECK: error: 'tosa.table' needs a table of shape [256]
func.func @f(%q: tensor<4xi8>) {
  tosa.table %q, %q : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi8>
  return
}

// -----

// CHECK: error: 'tosa.rescale' has a number of multipliers of both 1 and 4
func.func @f(%i: tensor<4xi32>, %n: tensor<4xi32>, %s33: tensor<1xi8>, %z32: tensor<1xi32>, %s1: tensor<1xi8>) {
  tosa.rescale %i, %n, %s33, %z32, %s1 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND}
    : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  return
}

// -----

// CHECK: error: 'tosa.reduce_all' needs a result of shape
func.func @f(%b: tensor<4xi1>) {
  tosa.reduce_all %b {axis = 0 : i32} : (tensor<4xi1>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.reduce_any' needs a result of shape
func.func @f(%b: tensor<4xi1>) {
  tosa.reduce_any %b {axis = 0 : i32} : (tensor<4xi1>) -> tensor<9xi1>
  return
}

// -----

// CHECK: error: 'tosa.reduce_max' needs a result of shape
func.func @f(%nan: tensor<4xf32>) {
  tosa.reduce_max %nan {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.reduce_min' needs a result of shape
func.func @f(%nan: tensor<4xf32>) {
  tosa.reduce_min %nan {axis = 0 : i32} : (tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

// CHECK: error: 'tosa.reduce_product' needs a result of shape
func.func @f(%n: tensor<4xi32>) {
  tosa.reduce_product %n {axis = 0 : i32} : (tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.reduce_sum' has dimension 2 in 'axis', but the rank is 2
func.func @f(%grid: tensor<2x3xi32>) {
  tosa.reduce_sum %grid {axis = 2 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  return
}

// -----

// CHECK: error: 'tosa.argmax' has dimension -1 in 'axis'
func.func @f(%nan: tensor<4xf32>) {
  tosa.argmax %nan {axis = -1 : i32} : (tensor<4xf32>) -> tensor<i32>
  return
}

// -----

// CHECK: error: 'tosa.conv2d' needs 'stride' to be at least 1
func.func @f(%img: tensor<1x2x2x1xi8>, %w: tensor<1x2x2x1xi8>, %bias: tensor<1xi32>, %s1: tensor<1xi8>, %z8: tensor<1xi8>) {
  tosa.conv2d %img, %w, %bias, %s1, %z8 {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 0>, dilation = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi32>
  return
}

// -----

// CHECK: error: 'tosa.depthwise_conv2d' has a number of input channels of both 1 and 2
func.func @f(%img: tensor<1x2x2x1xi8>, %w2: tensor<2x2x2x1xi8>, %bias: tensor<1xi32>, %z8: tensor<1xi8>) {
  tosa.depthwise_conv2d %img, %w2, %bias, %z8, %z8 {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<2x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi32>
  return
}

// -----

// CHECK: error: 'tosa.conv3d' needs 6 items in 'pad', but has 4
func.func @f(%vol: tensor<1x1x1x2x1xf32>, %one: tensor<1xf32>, %z: tensor<1xf32>) {
  tosa.conv3d %vol, %vol, %one, %z, %z {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x1x1x2x1xf32>, tensor<1x1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1x1xf32>
  return
}

// -----

// CHECK: error: 'tosa.transpose_conv2d' needs a result of shape
func.func @f(%img: tensor<1x2x2x1xi8>, %w: tensor<1x2x2x1xi8>, %z32: tensor<1xi32>, %z8: tensor<1xi8>) {
  tosa.transpose_conv2d %img, %w, %z32, %z8, %z8 {out_pad = array<i64: -1, -1, 0, 0>, stride = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<9x1x3x1xi32>
  return
}

// -----

// CHECK: error: 'tosa.avg_pool2d' needs padding that is less than its kernel
func.func @f(%img: tensor<1x2x2x1xi8>, %z8: tensor<1xi8>) {
  tosa.avg_pool2d %img, %z8, %z8 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 2, 0, 0>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1x1xi8>
  return
}

// -----

// CHECK: error: 'tosa.max_pool2d' has a window that does not fit in dimension 2
func.func @f(%img: tensor<1x2x2x1xi8>) {
  tosa.max_pool2d %img {kernel = array<i64: 2, 3>, stride = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 0>}
    : (tensor<1x2x2x1xi8>) -> tensor<1x2x1x1xi8>
  return
}

// -----

// CHECK: error: 'tosa.matmul' cannot give elements of type 'i32' from 'f32'
func.func @f(%mat: tensor<1x2x2xf32>, %z: tensor<1xf32>) {
  tosa.matmul %mat, %mat, %z, %z
    : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xi32>
  return
}

// -----

// CHECK: error: 'tosa.fft2d' needs a result of shape
func.func @f(%mat: tensor<1x2x2xf32>) {
  tosa.fft2d %mat, %mat {inverse = true}
    : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> (tensor<9x2x2xf32>, tensor<1x2x2xf32>)
  return
}

// -----

// CHECK: error: 'tosa.rfft2d' needs a result of shape
func.func @f(%mat: tensor<1x2x2xf32>) {
  tosa.rfft2d %mat : (tensor<1x2x2xf32>) -> (tensor<9x2x2xf32>, tensor<1x2x2xf32>)
  return
}

// -----

// CHECK: error: 'tosa.resize' needs 'scale' to be at least 1
func.func @f(%img: tensor<1x2x2x1xi8>) {
  %z4 = tosa.const_shape {values = dense<[0, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zz = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.resize %img, %z4, %zz, %zz {mode = BILINEAR}
    : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3x2x1xi32>
  return
}

// -----

// CHECK: error: 'tosa.concat' needs an operand of shape [?]
func.func @f(%n: tensor<4xi32>, %grid: tensor<2x3xi32>) {
  tosa.concat %n, %grid {axis = 0 : i32} : (tensor<4xi32>, tensor<2x3xi32>) -> tensor<8xi32>
  return
}

// -----

// CHECK: error: 'tosa.gather' operand 'indices' must be a tensor of numbers of rank 2
func.func @f(%mat: tensor<1x2x2xf32>, %n: tensor<4xi32>) {
  tosa.gather %mat, %n : (tensor<1x2x2xf32>, tensor<4xi32>) -> tensor<1x2x2xf32>
  return
}

// -----

// CHECK: error: 'tosa.scatter' needs a result of shape
func.func @f(%mat: tensor<1x2x2xf32>, %at: tensor<1x2xi32>) {
  tosa.scatter %mat, %at, %mat
    : (tensor<1x2x2xf32>, tensor<1x2xi32>, tensor<1x2x2xf32>) -> tensor<9x2x2xf32>
  return
}

// -----

// CHECK: error: 'tosa.pad' needs 'padding' to be at least 0
func.func @f(%grid: tensor<2x3xi32>, %z32: tensor<1xi32>) {
  %neg = tosa.const_shape {values = dense<[0, -1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  tosa.pad %grid, %neg, %z32 : (tensor<2x3xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<3x4xi32>
  return
}

// -----

// CHECK: error: 'tosa.reshape' cannot give the 6 elements
func.func @f(%grid: tensor<2x3xi32>) {
  %four = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  tosa.reshape %grid, %four : (tensor<2x3xi32>, !tosa.shape<1>) -> tensor<6xi32>
  return
}

// -----

// CHECK: error: 'tosa.reverse' needs a result of shape
func.func @f(%n: tensor<4xi32>) {
  tosa.reverse %n {axis = 0 : i32} : (tensor<4xi32>) -> tensor<9xi32>
  return
}

// -----

// CHECK: error: 'tosa.slice' reaches past the end of dimension 0
func.func @f(%grid: tensor<2x3xi32>) {
  %o = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %big = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.slice %grid, %o, %big : (tensor<2x3xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi32>
  return
}

// -----

// CHECK: error: 'tosa.tile' needs 2 items in 'multiples', but has 1
func.func @f(%grid: tensor<2x3xi32>) {
  %four = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  tosa.tile %grid, %four : (tensor<2x3xi32>, !tosa.shape<1>) -> tensor<2x6xi32>
  return
}

// -----

// CHECK: error: 'tosa.transpose' names dimension 1 a second time
func.func @f(%grid: tensor<2x3xi32>) {
  tosa.transpose %grid {perms = array<i32: 1, 1>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  return
}

// -----

// CHECK: error: 'tosa.add_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.add_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.sub_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.sub_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.mul_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.mul_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.div_ceil_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.div_ceil_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.div_floor_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.div_floor_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.mod_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.mod_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.max_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.max_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.min_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.min_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.exp2_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.exp2_shape %s : (!tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.log2_ceil_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.log2_ceil_shape %s : (!tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.log2_floor_shape' needs 2 items in 'output', but has 1
func.func @f(%s: !tosa.shape<2>) {
  tosa.log2_floor_shape %s : (!tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.concat_shape' needs 4 items in 'output'
func.func @f(%s: !tosa.shape<2>) {
  tosa.concat_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  return
}

// -----

// CHECK: error: 'tosa.const_shape' needs 2 items in 'values'
func.func @f() {
  tosa.const_shape {values = dense<1> : tensor<3xindex>} : () -> !tosa.shape<2>
  return
}

// -----

// CHECK: error: 'tosa.dim' has dimension 1 in 'axis'
func.func @f(%x: tensor<4xf32>) {
  tosa.dim %x {axis = 1 : i32} : (tensor<4xf32>) -> !tosa.shape<1>
  return
}

// -----

// CHECK: error: 'tosa.slice_shape' needs a start and a size that are constants
func.func @f(%s: !tosa.shape<2>, %n: tensor<1xi32>) {
  tosa.slice_shape %s, %n, %n : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  return
}

// -----

// CHECK: error: 'tosa.const' needs a result with elements of type 'i32'
func.func @f() {
  "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

// CHECK: error: 'tosa.apply_scale' needs a shift with elements of type 'i8'
func.func @f(%n: i32) {
  tosa.apply_scale %n, %n, %n {rounding_mode = SINGLE_ROUND} : (i32, i32, i32) -> i32
  return
}

// -----

// CHECK: error: 'tosa.cond_if' needs a condition that is a tensor of one i1
func.func @f(%c: tensor<2xi1>) {
  tosa.cond_if %c : tensor<2xi1> -> () {
  } else {
  }
  return
}

// -----

// CHECK: error: 'tosa.while_loop' needs a yielded value like 'tensor<i1>'
func.func @f(%c: tensor<i1>, %x: tensor<2xi1>) {
  tosa.while_loop (%a = %c) : (tensor<i1>) -> tensor<i1> {
    tosa.yield %a : tensor<i1>
  } do {
  ^bb0(%a: tensor<i1>):
    tosa.yield %x : tensor<2xi1>
  }
  return
}

// -----

// CHECK: error: 'tosa.yield' must be directly in 'tosa.cond_if'
func.func @f(%c: tensor<i1>) {
  tosa.yield %c : tensor<i1>
  return
}

// -----

// CHECK: error: 'tosa.variable' must be directly in 'builtin.module'
func.func @f() {
  tosa.variable @v : tensor<2xi32>
  return
}

// -----

// CHECK: error: 'tosa.variable_read' names 'v', which is not a tosa.variable
func.func @f() {
  tosa.variable_read @v : tensor<2xi32>
  return
}

// -----

// CHECK: error: 'tosa.variable_write' needs a value like 'tensor<2xi32>'
tosa.variable @v : tensor<2xi32>
func.func @f(%x: tensor<3xi32>) {
  tosa.variable_write @v, %x : tensor<3xi32>
  return
}
