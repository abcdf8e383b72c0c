// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | kiln run - -O0 | FileCheck %s --match-full-lines
// The ops that work element by element, with their ties, NaNs and limits.

func.func @main() -> (
    tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>,
    tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>,
    tensor<4xi32>, tensor<4xi1>, tensor<4xf32>, tensor<4xi32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>,
    tensor<4xi8>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>,
    tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi1>,
    tensor<4xi1>, tensor<4xi1>, tensor<4xi32>, tensor<6xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>,
    tensor<4xi8>) {
  %x = "tosa.const"() <{values = dense<[-1.5, 0.0, 0.25, 4.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %p = "tosa.const"() <{values = dense<[0.25, 1.0, 4.0, 16.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %n = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %i = "tosa.const"() <{values = dense<[12, -7, 5, 100]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %b = "tosa.const"() <{values = dense<[true, true, false, false]> : tensor<4xi1>}> : () -> tensor<4xi1>
  %two = "tosa.const"() <{values = dense<2.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s1 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %q = "tosa.const"() <{values = dense<[-128, -3, 5, 127]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %z8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c = "tosa.const"() <{values = dense<[true, false, true, false]> : tensor<4xi1>}> : () -> tensor<4xi1>
  %nan = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 3.0, 3.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %ties = "tosa.const"() <{values = dense<[0.5, 1.5, -2.5, 300.0, -300.0, 0x7FC00000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %tab = "tosa.const"() <{values = dense<[0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48, 51, 54, 57, 60, 63, 66, 69, 72, 75, 78, 81, 84, 87, 90, 93, 96, 99, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32, 35, 38, 41, 44, 47, 50, 53, 56, 59, 62, 65, 68, 71, 74, 77, 80, 83, 86, 89, 92, 95, 98, 1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 43, 46, 49, 52, 55, 58, 61, 64, 67, 70, 73, 76, 79, 82, 85, 88, 91, 94, 97, 0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48, 51, 54, 57, 60, 63, 66, 69, 72, 75, 78, 81, 84, 87, 90, 93, 96, 99, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32, 35, 38, 41, 44, 47, 50, 53, 56, 59, 62, 65, 68, 71, 74, 77, 80, 83, 86, 89, 92, 95, 98, 1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 43, 46, 49, 52, 55, 58, 61, 64, 67, 70, 73, 76, 79, 82, 85, 88, 91, 94, 97, 0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48, 51, 54, 57, 60, 63, 66, 69, 72, 75, 78, 81, 84, 87, 90, 93, 96, 99, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32, 35, 38, 41, 44, 47, 50, 53, 56, 59, 62, 65]> : tensor<256xi8>}> : () -> tensor<256xi8>
  %m = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s33 = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  // CHECK: [1.5, 0, 0.25, 4]
  %0 = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [-1, 0, 1, 4]
  %1 = tosa.ceil %x : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [-2, 0, 0, 4]
  %2 = tosa.floor %x : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [1]
  %3 = tosa.cos %z : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [0]
  %4 = tosa.sin %z : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [1]
  %5 = tosa.exp %z : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [0]
  %6 = tosa.log %one : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [0]
  %7 = tosa.erf %z : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [0]
  %8 = tosa.tanh %z : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [0.5]
  %9 = tosa.sigmoid %z : (tensor<1xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [4, 1, 0.25, 0.0625]
  %10 = tosa.reciprocal %p : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [2, 1, 0.5, 0.25]
  %11 = tosa.rsqrt %p : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [1, 2, 3, 4]
  %12 = tosa.identity %n : (tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [-13, 6, -6, -101]
  %13 = tosa.bitwise_not %i : (tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [28, 0, 29, 25]
  %14 = tosa.clz %i : (tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [0, 0, 1, 1]
  %15 = tosa.logical_not %b : (tensor<4xi1>) -> tensor<4xi1>
  // CHECK-NEXT: [-0.5, 1, 1.25, 5]
  %16 = tosa.add %x, %one : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [11, -9, 2, 96]
  %17 = tosa.sub %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [0.0625, 1, 16, 256]
  %18 = tosa.pow %p, %two : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [12, -3, 1, 25]
  %19 = tosa.intdiv %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [6, -7, 8, 200]
  %20 = tosa.mul %i, %n, %s1 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  // CHECK-NEXT: [127, 4, -4, -126]
  %21 = tosa.negate %q, %z8, %s1 : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  // CHECK-NEXT: [0, 0, 1, 4]
  %22 = tosa.bitwise_and %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [13, -5, 7, 100]
  %23 = tosa.bitwise_or %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [13, -5, 6, 96]
  %24 = tosa.bitwise_xor %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [1, 0, 0, 0]
  %25 = tosa.logical_and %b, %c : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  // CHECK-NEXT: [1, 1, 1, 0]
  %26 = tosa.logical_or %b, %c : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  // CHECK-NEXT: [0, 1, 1, 0]
  %27 = tosa.logical_xor %b, %c : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  // CHECK-NEXT: [24, -28, 40, 1600]
  %28 = tosa.logical_left_shift %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [6, 1073741822, 0, 6]
  %29 = tosa.logical_right_shift %i, %n : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [6, -2, 1, 6]
  %30 = tosa.arithmetic_right_shift %i, %n {round = true} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [2, 2, 3, 3]
  %31 = tosa.maximum %nan, %two {nan_mode = IGNORE} : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [1, nan, 2, 2]
  %32 = tosa.minimum %nan, %two : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [1, 0, 2, 2]
  %33 = tosa.clamp %nan {min_val = 0.0 : f32, max_val = 2.0 : f32, nan_mode = IGNORE}
    : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: [0, 1, 0, 0]
  %34 = tosa.equal %x, %z : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xi1>
  // CHECK-NEXT: [0, 0, 1, 1]
  %35 = tosa.greater %x, %z : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xi1>
  // CHECK-NEXT: [0, 1, 1, 1]
  %36 = tosa.greater_equal %x, %z : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xi1>
  // CHECK-NEXT: [12, 2, 5, 4]
  %37 = tosa.select %c, %i, %n : (tensor<4xi1>, tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: [0, 2, -2, 127, -128, 0]
  %38 = tosa.cast %ties : (tensor<6xf32>) -> tensor<6xi8>
  // CHECK-NEXT: [0, 75, 99, 65]
  %39 = tosa.table %q, %tab : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
  // CHECK-NEXT: [3, 0, 2, 14]
  %40 = tosa.rescale %i, %m, %s33, %z32, %s1 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND}
    : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  // CHECK-NEXT: [0, 0, 1, 1]
  %41 = tosa.rescale %n, %m, %s33, %z32, %z8 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = DOUBLE_ROUND}
    : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  // CHECK-NEXT: [0, 0, 0, 1]
  %42 = tosa.rescale %n, %m, %s33, %z32, %z8 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = INEXACT_ROUND}
    : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23,
    %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42
    : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>,
    tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>,
    tensor<4xi32>, tensor<4xi1>, tensor<4xf32>, tensor<4xi32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>,
    tensor<4xi8>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>,
    tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi1>,
    tensor<4xi1>, tensor<4xi1>, tensor<4xi32>, tensor<6xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>,
    tensor<4xi8>
}
