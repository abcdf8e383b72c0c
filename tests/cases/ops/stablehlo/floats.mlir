// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Float ops whose results are exact.

func.func @main() -> (
    tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>,
    tensor<6xf32>, tensor<6xf32>, tensor<6xi1>, tensor<6xi32>, tensor<6xui8>, tensor<6xi1>,
    tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>) {
  %x = stablehlo.constant dense<[2.5, -0.5, 3.0e10, -3.0e10, 0x7FC00000, -0.0]> : tensor<6xf32>
  %y = stablehlo.constant dense<[2.0, 0.25, 4.0, 1.0, 1.0, 0.0]> : tensor<6xf32>
  // CHECK: [3, -0, 30000000000, -30000000000, nan, -0]
  %r0 = stablehlo.ceil %x : tensor<6xf32>
  // CHECK-NEXT: [2, -1, 30000000000, -30000000000, nan, -0]
  %r1 = stablehlo.floor %x : tensor<6xf32>
  // CHECK-NEXT: [3, -1, 30000000000, -30000000000, nan, -0]
  %r2 = stablehlo.round_nearest_afz %x : tensor<6xf32>
  // CHECK-NEXT: [2, -0, 30000000000, -30000000000, nan, -0]
  %r3 = stablehlo.round_nearest_even %x : tensor<6xf32>
  // CHECK-NEXT: [1, -1, 1, -1, nan, -0]
  %r4 = stablehlo.sign %x : tensor<6xf32>
  // CHECK-NEXT: [1.25, -2, 7500000000, -30000000000, nan, nan]
  %r5 = stablehlo.divide %x, %y : tensor<6xf32>
  // CHECK-NEXT: [0.5, -0, 0, -0, nan, nan]
  %r6 = stablehlo.remainder %x, %y : tensor<6xf32>
  // CHECK-NEXT: [2.5, 0.25, 30000000000, 1, nan, 0]
  %r7 = stablehlo.maximum %x, %y : tensor<6xf32>
  // CHECK-NEXT: [1, 1, 1, 1, 0, 1]
  %r8 = stablehlo.is_finite %x : (tensor<6xf32>) -> tensor<6xi1>
  // CHECK-NEXT: [2, 0, 2147483647, -2147483648, 0, 0]
  %r9 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xi32>
  // CHECK-NEXT: [2, 0, 255, 0, 0, 0]
  %r10 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xui8>
  // CHECK-NEXT: [0, 1, 0, 1, 0, 1]
  %r11 = stablehlo.compare LT, %x, %y, TOTALORDER : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %less = stablehlo.compare LT, %x, %y, FLOAT : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  // CHECK-NEXT: [2, -0.5, 4, -30000000000, 1, 0]
  %r12 = stablehlo.select %less, %x, %y : (tensor<6xi1>, tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  // CHECK-NEXT: [2, -0.5, inf, -inf, nan, -0]
  %r13 = stablehlo.reduce_precision %x, format = e5m1 : tensor<6xf32>
  %z = stablehlo.complex %y, %x : tensor<6xcomplex<f32>>
  // CHECK-NEXT: [2, 0.25, 4, 1, 1, 0]
  %r14 = stablehlo.real %z : (tensor<6xcomplex<f32>>) -> tensor<6xf32>
  // CHECK-NEXT: [2.5, -0.5, 30000000000, -30000000000, nan, -0]
  %r15 = stablehlo.imag %z : (tensor<6xcomplex<f32>>) -> tensor<6xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15
    : tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>,
      tensor<6xf32>, tensor<6xf32>, tensor<6xi1>, tensor<6xi32>, tensor<6xui8>, tensor<6xi1>,
      tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>
}
