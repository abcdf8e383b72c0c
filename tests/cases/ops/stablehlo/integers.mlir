// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Integer ops give what XLA gives where StableHLO leaves a choice, and never trap.

func.func @main() -> (
    tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>,
    tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>,
    tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>,
    tensor<6xi32>, tensor<6xi32>, tensor<4xui8>, tensor<4xui8>, tensor<4xui8>, tensor<4xi1>,
    tensor<4xf32>, tensor<6xi1>, tensor<6xi32>, tensor<i32>, tensor<2xi16>) {
  %a = stablehlo.constant dense<[7, -7, -2147483648, 5, 0, -1]> : tensor<6xi32>
  %b = stablehlo.constant dense<[2, 2, -1, 0, -3, 33]> : tensor<6xi32>
  %u = stablehlo.constant dense<[200, 7, 255, 3]> : tensor<4xui8>
  %w = stablehlo.constant dense<[3, 0, 8, 129]> : tensor<4xui8>
  // CHECK: [9, -5, 2147483647, 5, -3, 32]
  %r0 = stablehlo.add %a, %b : tensor<6xi32>
  // CHECK-NEXT: [5, -9, -2147483647, 5, 3, -34]
  %r1 = stablehlo.subtract %a, %b : tensor<6xi32>
  // CHECK-NEXT: [14, -14, -2147483648, 0, 0, -33]
  %r2 = stablehlo.multiply %a, %b : tensor<6xi32>
  // CHECK-NEXT: [3, -3, -2147483648, -1, 0, 0]
  %r3 = stablehlo.divide %a, %b : tensor<6xi32>
  // CHECK-NEXT: [1, -1, 0, 5, 0, -1]
  %r4 = stablehlo.remainder %a, %b : tensor<6xi32>
  // CHECK-NEXT: [49, 49, 0, 1, 0, -1]
  %r5 = stablehlo.power %a, %b : tensor<6xi32>
  // CHECK-NEXT: [7, 2, -1, 5, 0, 33]
  %r6 = stablehlo.maximum %a, %b : tensor<6xi32>
  // CHECK-NEXT: [2, -7, -2147483648, 0, -3, -1]
  %r7 = stablehlo.minimum %a, %b : tensor<6xi32>
  // CHECK-NEXT: [2, 0, -2147483648, 0, 0, 33]
  %r8 = stablehlo.and %a, %b : tensor<6xi32>
  // CHECK-NEXT: [7, -5, -1, 5, -3, -1]
  %r9 = stablehlo.or %a, %b : tensor<6xi32>
  // CHECK-NEXT: [5, -5, 2147483647, 5, -3, -34]
  %r10 = stablehlo.xor %a, %b : tensor<6xi32>
  // CHECK-NEXT: [28, -28, 0, 5, 0, 0]
  %r11 = stablehlo.shift_left %a, %b : tensor<6xi32>
  // CHECK-NEXT: [1, 1073741822, 0, 5, 0, 0]
  %r12 = stablehlo.shift_right_logical %a, %b : tensor<6xi32>
  // CHECK-NEXT: [1, -2, -1, 5, 0, -1]
  %r13 = stablehlo.shift_right_arithmetic %a, %b : tensor<6xi32>
  // CHECK-NEXT: [7, 7, -2147483648, 5, 0, 1]
  %r14 = stablehlo.abs %a : tensor<6xi32>
  // CHECK-NEXT: [-7, 7, -2147483648, -5, 0, 1]
  %r15 = stablehlo.negate %a : tensor<6xi32>
  // CHECK-NEXT: [-8, 6, 2147483647, -6, -1, 0]
  %r16 = stablehlo.not %a : tensor<6xi32>
  // CHECK-NEXT: [1, -1, -1, 1, 0, -1]
  %r17 = stablehlo.sign %a : tensor<6xi32>
  // CHECK-NEXT: [3, 30, 1, 2, 0, 32]
  %r18 = stablehlo.popcnt %a : tensor<6xi32>
  // CHECK-NEXT: [29, 0, 0, 29, 32, 0]
  %r19 = stablehlo.count_leading_zeros %a : tensor<6xi32>
  // CHECK-NEXT: [66, 255, 31, 0]
  %r20 = stablehlo.divide %u, %w : tensor<4xui8>
  // CHECK-NEXT: [2, 7, 7, 3]
  %r21 = stablehlo.remainder %u, %w : tensor<4xui8>
  // CHECK-NEXT: [200, 7, 255, 129]
  %r22 = stablehlo.maximum %u, %w : tensor<4xui8>
  // CHECK-NEXT: [0, 0, 0, 1]
  %r23 = stablehlo.compare LT, %u, %w, UNSIGNED : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xi1>
  // CHECK-NEXT: [200, 7, 255, 3]
  %r24 = stablehlo.convert %u : (tensor<4xui8>) -> tensor<4xf32>
  // CHECK-NEXT: [1, 1, 1, 1, 0, 1]
  %r25 = stablehlo.convert %a : (tensor<6xi32>) -> tensor<6xi1>
  %low = stablehlo.constant dense<-3> : tensor<i32>
  %high = stablehlo.constant dense<6> : tensor<i32>
  // CHECK-NEXT: [6, -3, -3, 5, 0, -1]
  %r26 = stablehlo.clamp %low, %a, %high : (tensor<i32>, tensor<6xi32>, tensor<i32>) -> tensor<6xi32>
  // CHECK-NEXT: 67045320
  %r27 = stablehlo.bitcast_convert %u : (tensor<4xui8>) -> tensor<i32>
  // CHECK-NEXT: [6, 0]
  %r28 = stablehlo.bitcast_convert %high : (tensor<i32>) -> tensor<2xi16>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15, %r16,
    %r17, %r18, %r19, %r20, %r21, %r22, %r23, %r24, %r25, %r26, %r27, %r28
    : tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>,
      tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>,
      tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>,
      tensor<6xi32>, tensor<6xi32>, tensor<4xui8>, tensor<4xui8>, tensor<4xui8>, tensor<4xi1>,
      tensor<4xf32>, tensor<6xi1>, tensor<6xi32>, tensor<i32>, tensor<2xi16>
}
