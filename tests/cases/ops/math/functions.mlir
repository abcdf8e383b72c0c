// Functions of floats, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @ops(%x: f64, %y: f64, %z: f64, %n: i32, %v: vector<3xf32>, %h: f16) attributes {no_inline} {
  %r0 = math.acos %x : f64
  vector.print %r0 : f64 // CHECK: 0.895665
  %r1 = math.asin %x : f64
  vector.print %r1 : f64 // CHECK-NEXT: 0.675132
  %r2 = math.asinh %x : f64
  vector.print %r2 : f64 // CHECK-NEXT: 0.590144
  %r3 = math.atan %x : f64
  vector.print %r3 : f64 // CHECK-NEXT: 0.558599
  %r4 = math.atanh %x : f64
  vector.print %r4 : f64 // CHECK-NEXT: 0.733169
  %r5 = math.cbrt %x : f64
  vector.print %r5 : f64 // CHECK-NEXT: 0.854988
  %r6 = math.cos %x : f64
  vector.print %r6 : f64 // CHECK-NEXT: 0.810963
  %r7 = math.cosh %x : f64
  vector.print %r7 : f64 // CHECK-NEXT: 1.20175
  %r8 = math.erf %x : f64
  vector.print %r8 : f64 // CHECK-NEXT: 0.623241
  %r9 = math.erfc %x : f64
  vector.print %r9 : f64 // CHECK-NEXT: 0.376759
  %r10 = math.exp %x : f64
  vector.print %r10 : f64 // CHECK-NEXT: 1.86825
  %r11 = math.exp2 %x : f64
  vector.print %r11 : f64 // CHECK-NEXT: 1.54221
  %r12 = math.expm1 %x : f64
  vector.print %r12 : f64 // CHECK-NEXT: 0.868246
  %r13 = math.log %x : f64
  vector.print %r13 : f64 // CHECK-NEXT: -0.470004
  %r14 = math.log10 %x : f64
  vector.print %r14 : f64 // CHECK-NEXT: -0.20412
  %r15 = math.log1p %x : f64
  vector.print %r15 : f64 // CHECK-NEXT: 0.485508
  %r16 = math.log2 %x : f64
  vector.print %r16 : f64 // CHECK-NEXT: -0.678072
  %r17 = math.rsqrt %x : f64
  vector.print %r17 : f64 // CHECK-NEXT: 1.26491
  %r18 = math.sin %x : f64
  vector.print %r18 : f64 // CHECK-NEXT: 0.585097
  %r19 = math.sinh %x : f64
  vector.print %r19 : f64 // CHECK-NEXT: 0.666492
  %r20 = math.sqrt %x : f64
  vector.print %r20 : f64 // CHECK-NEXT: 0.790569
  %r21 = math.tan %x : f64
  vector.print %r21 : f64 // CHECK-NEXT: 0.721484
  %r22 = math.tanh %x : f64
  vector.print %r22 : f64 // CHECK-NEXT: 0.5546
  %r23 = math.acosh %z : f64
  vector.print %r23 : f64 // CHECK-NEXT: 1.76275
  %r24 = math.atan2 %x, %y : f64
  vector.print %r24 : f64 // CHECK-NEXT: 2.89661
  %r25 = math.powf %y, %z : f64
  vector.print %r25 : f64 // CHECK-NEXT: -15.625
  %r26 = math.fpowi %y, %n : f64, i32
  vector.print %r26 : f64 // CHECK-NEXT: -0.064
  %r27, %r28 = math.sincos %x : f64
  vector.print %r27 : f64 // CHECK-NEXT: 0.585097
  vector.print %r28 : f64 // CHECK-NEXT: 0.810963
  %r29 = math.exp %v fastmath<afn> : vector<3xf32>
  vector.print %r29 : vector<3xf32> // CHECK-NEXT: ( 1, 2.71828, 54.5981 )
  %r30 = math.log %v : vector<3xf32>
  vector.print %r30 : vector<3xf32> // CHECK-NEXT: ( -inf, 0, 1.38629 )
  %r31 = math.log %h : f16
  %r31_wide = arith.extf %r31 : f16 to f32
  vector.print %r31_wide : f32 // CHECK-NEXT: 0.693359
  return
}

func.func @main() {
  %x = arith.constant 0.625 : f64
  %y = arith.constant -2.5 : f64
  %z = arith.constant 3.0 : f64
  %n = arith.constant -3 : i32
  %v = arith.constant dense<[0.0, 1.0, 4.0]> : vector<3xf32>
  %h = arith.constant 2.0 : f16
  call @ops(%x, %y, %z, %n, %v, %h)
      : (f64, f64, f64, i32, vector<3xf32>, f16) -> ()
  return
}
