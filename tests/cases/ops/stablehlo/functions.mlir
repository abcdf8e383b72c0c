// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Functions of real and complex numbers, shown in thousandths.

func.func private @shown(%x: tensor<2xf32>) -> tensor<2xi32> {
  %thousand = stablehlo.constant dense<1000.0> : tensor<2xf32>
  %scaled = stablehlo.multiply %x, %thousand : tensor<2xf32>
  %whole = stablehlo.round_nearest_even %scaled : tensor<2xf32>
  %shown = stablehlo.convert %whole : (tensor<2xf32>) -> tensor<2xi32>
  return %shown : tensor<2xi32>
}

func.func private @shown_complex(%z: tensor<2xcomplex<f32>>) -> tensor<4xi32> {
  %re = stablehlo.real %z : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %im = stablehlo.imag %z : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %0 = call @shown(%re) : (tensor<2xf32>) -> tensor<2xi32>
  %1 = call @shown(%im) : (tensor<2xf32>) -> tensor<2xi32>
  %both = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %both : tensor<4xi32>
}

func.func @main() -> (
    tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>,
    tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>,
    tensor<2xi32>, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %x = stablehlo.constant dense<[0.3, 0.8]> : tensor<2xf32>
  %y = stablehlo.constant dense<[1.5, 2.25]> : tensor<2xf32>
  %z = stablehlo.constant dense<[(0.5, -1.5), (-2.0, 0.25)]> : tensor<2xcomplex<f32>>
  %r0 = stablehlo.cbrt %x : tensor<2xf32>
  // CHECK: [669, 928]
  %m0 = call @shown(%r0) : (tensor<2xf32>) -> tensor<2xi32>
  %r1 = stablehlo.cosine %x : tensor<2xf32>
  // CHECK-NEXT: [955, 697]
  %m1 = call @shown(%r1) : (tensor<2xf32>) -> tensor<2xi32>
  %r2 = stablehlo.exponential %x : tensor<2xf32>
  // CHECK-NEXT: [1350, 2226]
  %m2 = call @shown(%r2) : (tensor<2xf32>) -> tensor<2xi32>
  %r3 = stablehlo.exponential_minus_one %x : tensor<2xf32>
  // CHECK-NEXT: [350, 1226]
  %m3 = call @shown(%r3) : (tensor<2xf32>) -> tensor<2xi32>
  %r4 = stablehlo.log %x : tensor<2xf32>
  // CHECK-NEXT: [-1204, -223]
  %m4 = call @shown(%r4) : (tensor<2xf32>) -> tensor<2xi32>
  %r5 = stablehlo.log_plus_one %x : tensor<2xf32>
  // CHECK-NEXT: [262, 588]
  %m5 = call @shown(%r5) : (tensor<2xf32>) -> tensor<2xi32>
  %r6 = stablehlo.logistic %x : tensor<2xf32>
  // CHECK-NEXT: [574, 690]
  %m6 = call @shown(%r6) : (tensor<2xf32>) -> tensor<2xi32>
  %r7 = stablehlo.rsqrt %x : tensor<2xf32>
  // CHECK-NEXT: [1826, 1118]
  %m7 = call @shown(%r7) : (tensor<2xf32>) -> tensor<2xi32>
  %r8 = stablehlo.sine %x : tensor<2xf32>
  // CHECK-NEXT: [296, 717]
  %m8 = call @shown(%r8) : (tensor<2xf32>) -> tensor<2xi32>
  %r9 = stablehlo.sqrt %x : tensor<2xf32>
  // CHECK-NEXT: [548, 894]
  %m9 = call @shown(%r9) : (tensor<2xf32>) -> tensor<2xi32>
  %r10 = stablehlo.tan %x : tensor<2xf32>
  // CHECK-NEXT: [309, 1030]
  %m10 = call @shown(%r10) : (tensor<2xf32>) -> tensor<2xi32>
  %r11 = stablehlo.tanh %x : tensor<2xf32>
  // CHECK-NEXT: [291, 664]
  %m11 = call @shown(%r11) : (tensor<2xf32>) -> tensor<2xi32>
  %r12 = stablehlo.atan2 %x, %y : tensor<2xf32>
  // CHECK-NEXT: [197, 342]
  %m12 = call @shown(%r12) : (tensor<2xf32>) -> tensor<2xi32>
  %r13 = stablehlo.power %x, %y : tensor<2xf32>
  // CHECK-NEXT: [164, 605]
  %m13 = call @shown(%r13) : (tensor<2xf32>) -> tensor<2xi32>
  %r14 = stablehlo.logistic %z : tensor<2xcomplex<f32>>
  // CHECK-NEXT: [717, 117, -416, 26]
  %m14 = call @shown_complex(%r14) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r15 = stablehlo.sign %z : tensor<2xcomplex<f32>>
  // CHECK-NEXT: [316, -992, -949, 124]
  %m15 = call @shown_complex(%r15) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r16 = stablehlo.sqrt %z : tensor<2xcomplex<f32>>
  // CHECK-NEXT: [1020, 88, -735, 1417]
  %m16 = call @shown_complex(%r16) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  return %m0, %m1, %m2, %m3, %m4, %m5, %m6, %m7, %m8, %m9, %m10, %m11, %m12, %m13, %m14, %m15, %m16
    : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>,
      tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>,
      tensor<2xi32>, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
