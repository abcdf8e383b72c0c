// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt -o /dev/null
// TOSA as LLVM 18 to 21 print it.

!image = tensor<1x2x2x1xi8>
!row = tensor<1x4xi8>
!pixel = tensor<1x1x1x1xi8>
!pair = tensor<1x2xi32>

func.func @main() -> (!pixel, tensor<1x1xi32>, tensor<3x2xi8>, !pixel, !pair) {
  %x = "tosa.const"() <{value = dense<[[[[1], [2]], [[3], [9]]]]> : !image}> : () -> !image
  %bias = "tosa.const"() <{value = dense<100> : tensor<1xi32>}> : () -> tensor<1xi32>
  %sum = tosa.conv2d %x, %x, %bias {dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
    quantization_info = #tosa.conv_quant<input_zp = -1, weight_zp = 2>} : (!image, !image, tensor<1xi32>) -> tensor<1x1x1x1xi32>
  %small = tosa.rescale %sum {double_round = true, input_zp = 0 : i32, multiplier = array<i32: 1073741824>, output_zp = -3 : i32,
    per_channel = false, scale32 = true, shift = array<i8: 32>} : (tensor<1x1x1x1xi32>) -> !pixel
  // CHECK{LITERAL}: [[[[40]]]]
  %clamped = tosa.clamp %small {min_int = 0 : i64, max_int = 300 : i64, min_fp = 0.0 : f32, max_fp = 6.0 : f32} : (!pixel) -> !pixel
  %row = tosa.reshape %x {new_shape = array<i64: 1, -1>} : (!image) -> !row
  // CHECK-NEXT{LITERAL}: [[180]]
  %dense = tosa.fully_connected %row, %row, %bias {quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 0>}
    : (!row, !row, tensor<1xi32>) -> tensor<1x1xi32>
  %part = tosa.slice %row {start = array<i64: 0, 2>, size = array<i64: 1, 2>} : (!row) -> tensor<1x2xi8>
  %edges = "tosa.const"() <{value = dense<[[1, 0], [0, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %padded = tosa.pad %part, %edges {quantization_info = #tosa.pad_quant<input_zp = 7>}
    : (tensor<1x2xi8>, tensor<2x2xi32>) -> tensor<2x3xi8>
  %perms = "tosa.const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  // CHECK-NEXT{LITERAL}: [[7, 3], [7, 9], [7, 7]]
  %turned = tosa.transpose %padded, %perms : (tensor<2x3xi8>, tensor<2xi32>) -> tensor<3x2xi8>
  // CHECK-NEXT{LITERAL}: [[[[13]]]]
  %mean = tosa.avg_pool2d %x {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
    quantization_info = #tosa.unary_quant<input_zp = 1, output_zp = 10>} : (!image) -> !pixel
  %squares = tosa.mul %part, %part {shift = 0 : i8} : (tensor<1x2xi8>, tensor<1x2xi8>) -> !pair
  %twice = tosa.tile %dense {multiples = array<i64: 1, 2>} : (tensor<1x1xi32>) -> !pair
  %ratio = tosa.int_div %twice, %squares : (!pair, !pair) -> !pair
  // CHECK-NEXT{LITERAL}: [[20, 2]]
  %least = tosa.minimum %ratio, %twice {nan_mode = "IGNORE"} : (!pair, !pair) -> !pair
  return %clamped, %dense, %turned, %mean, %least : !pixel, tensor<1x1xi32>, tensor<3x2xi8>, !pixel, !pair
}
