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
    tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>,
    tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %x = stablehlo.constant dense<[0.3, 0.8]> : tensor<2xf32>
  %y = stablehlo.constant dense<[1.5, 2.25]> : tensor<2xf32>
  %z = stablehlo.constant dense<[(0.5, -1.5), (-2.0, 0.25)]> : tensor<2xcomplex<f32>>
  %r0 = chlo.acos %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK: [1266, 644]
  %m0 = call @shown(%r0) : (tensor<2xf32>) -> tensor<2xi32>
  %r1 = chlo.asin %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [305, 927]
  %m1 = call @shown(%r1) : (tensor<2xf32>) -> tensor<2xi32>
  %r2 = chlo.asinh %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [296, 733]
  %m2 = call @shown(%r2) : (tensor<2xf32>) -> tensor<2xi32>
  %r3 = chlo.atan %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [291, 675]
  %m3 = call @shown(%r3) : (tensor<2xf32>) -> tensor<2xi32>
  %r4 = chlo.atanh %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [310, 1099]
  %m4 = call @shown(%r4) : (tensor<2xf32>) -> tensor<2xi32>
  %r5 = chlo.cosh %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [1045, 1337]
  %m5 = call @shown(%r5) : (tensor<2xf32>) -> tensor<2xi32>
  %r6 = chlo.sinh %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [305, 888]
  %m6 = call @shown(%r6) : (tensor<2xf32>) -> tensor<2xi32>
  %r7 = chlo.tan %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [309, 1030]
  %m7 = call @shown(%r7) : (tensor<2xf32>) -> tensor<2xi32>
  %r8 = chlo.erf %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [329, 742]
  %m8 = call @shown(%r8) : (tensor<2xf32>) -> tensor<2xi32>
  %r9 = chlo.erfc %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [671, 258]
  %m9 = call @shown(%r9) : (tensor<2xf32>) -> tensor<2xi32>
  %r10 = chlo.square %x : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [90, 640]
  %m10 = call @shown(%r10) : (tensor<2xf32>) -> tensor<2xi32>
  %r11 = chlo.acosh %y : tensor<2xf32> -> tensor<2xf32>
  // CHECK-NEXT: [962, 1451]
  %m11 = call @shown(%r11) : (tensor<2xf32>) -> tensor<2xi32>
  %r12 = chlo.acos %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [1297, 2999, 1226, -1329]
  %m12 = call @shown_complex(%r12) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r13 = chlo.acosh %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [1226, 1329, -1297, 2999]
  %m13 = call @shown_complex(%r13) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r14 = chlo.asin %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [273, -1428, -1226, 1329]
  %m14 = call @shown_complex(%r14) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r15 = chlo.asinh %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [1069, -1449, -1171, 111]
  %m15 = call @shown_complex(%r15) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r16 = chlo.atan %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [1277, -1112, -641, 50]
  %m16 = call @shown_complex(%r16) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r17 = chlo.atanh %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [147, -536, -1017, 1490]
  %m17 = call @shown_complex(%r17) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r18 = chlo.cosh %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [80, 3645, -520, -897]
  %m18 = call @shown_complex(%r18) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r19 = chlo.sinh %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [37, -3514, -1125, 931]
  %m19 = call @shown_complex(%r19) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  %r20 = chlo.conj %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  // CHECK-NEXT: [500, -2000, 1500, -250]
  %m20 = call @shown_complex(%r20) : (tensor<2xcomplex<f32>>) -> tensor<4xi32>
  return %m0, %m1, %m2, %m3, %m4, %m5, %m6, %m7, %m8, %m9, %m10, %m11, %m12, %m13, %m14, %m15, %m16,
    %m17, %m18, %m19, %m20
    : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>,
      tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>,
      tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>,
      tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
