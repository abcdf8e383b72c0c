// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Ops that broadcast their operands, and CHLO's other exact ops.

func.func @main() -> (
    tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>,
    tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>,
    tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>,
    tensor<2xf32>, tensor<2xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xf32>,
    tensor<3xi32>) {
  %a = chlo.constant dense<[[6], [-9]]> : tensor<2x1xi32>
  %b = stablehlo.constant dense<[1, 2, 4]> : tensor<3xi32>
  // CHECK{LITERAL}: [[7, 8, 10], [-8, -7, -5]]
  %r0 = chlo.broadcast_add %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[5, 4, 2], [-10, -11, -13]]
  %r1 = chlo.broadcast_subtract %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[6, 12, 24], [-9, -18, -36]]
  %r2 = chlo.broadcast_multiply %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[6, 3, 1], [-9, -4, -2]]
  %r3 = chlo.broadcast_divide %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[0, 0, 2], [0, -1, -1]]
  %r4 = chlo.broadcast_remainder %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[6, 36, 1296], [-9, 81, 6561]]
  %r5 = chlo.broadcast_power %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[6, 6, 6], [1, 2, 4]]
  %r6 = chlo.broadcast_maximum %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[1, 2, 4], [-9, -9, -9]]
  %r7 = chlo.broadcast_minimum %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[0, 2, 4], [1, 2, 4]]
  %r8 = chlo.broadcast_and %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[7, 6, 6], [-9, -9, -9]]
  %r9 = chlo.broadcast_or %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[7, 4, 2], [-10, -11, -13]]
  %r10 = chlo.broadcast_xor %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[12, 24, 96], [-18, -36, -144]]
  %r11 = chlo.broadcast_shift_left %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[3, 1, 0], [2147483643, 1073741821, 268435455]]
  %r12 = chlo.broadcast_shift_right_logical %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  // CHECK-NEXT{LITERAL}: [[3, 1, 0], [-5, -3, -1]]
  %r13 = chlo.broadcast_shift_right_arithmetic %a, %b : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  %less = chlo.broadcast_compare %a, %b {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi1>
  // CHECK-NEXT{LITERAL}: [[1, 2, 4], [-9, -9, -9]]
  %r14 = chlo.broadcast_select %less, %a, %b : (tensor<2x3xi1>, tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  %x = stablehlo.constant dense<[0x7F800000, 0xFF800000, 1.0]> : tensor<3xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  // CHECK-NEXT: [0, 0]
  %r15 = chlo.broadcast_atan2 %zero, %one : (tensor<f32>, tensor<2xf32>) -> tensor<2xf32>
  %z = chlo.broadcast_complex %zero, %one : (tensor<f32>, tensor<2xf32>) -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [1, 2]
  %r16 = stablehlo.imag %z : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 1, 0]
  %r17 = chlo.is_inf %x : tensor<3xf32> -> tensor<3xi1>
  // CHECK-NEXT: [1, 0, 0]
  %r18 = chlo.is_pos_inf %x : tensor<3xf32> -> tensor<3xi1>
  // CHECK-NEXT: [0, 1, 0]
  %r19 = chlo.is_neg_inf %x : tensor<3xf32> -> tensor<3xi1>
  // CHECK-NEXT: [2.5, 2.5, 2.5]
  %r20 = "chlo.constant_like"(%x) {value = 2.5 : f32} : (tensor<3xf32>) -> tensor<3xf32>
  %big = stablehlo.constant dense<[1073741824, -1073741824, 5]> : tensor<3xi32>
  // CHECK-NEXT: [0, -1, 0]
  %r21 = "chlo.mulhi"(%big, %b) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15, %r16,
    %r17, %r18, %r19, %r20, %r21
    : tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>,
      tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>,
      tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>,
      tensor<2xf32>, tensor<2xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xf32>,
      tensor<3xi32>
}
