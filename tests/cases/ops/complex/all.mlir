// Every op of complex, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @show(%z: complex<f32>) {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %both = vector.from_elements %re, %im : vector<2xf32>
  vector.print %both : vector<2xf32>
  return
}

func.func private @ops(%a: complex<f32>, %b: complex<f32>, %x: f32, %n: i32) attributes {no_inline} {
  %r0 = complex.add %a, %b : complex<f32>
  call @show(%r0) : (complex<f32>) -> () // CHECK: ( 3.5, -3.75 )
  %r1 = complex.sub %a, %b : complex<f32>
  call @show(%r1) : (complex<f32>) -> () // CHECK-NEXT: ( 2.5, -4.25 )
  %r2 = complex.mul %a, %b : complex<f32>
  call @show(%r2) : (complex<f32>) -> () // CHECK-NEXT: ( 2.5, -1.25 )
  %r3 = complex.div %a, %b : complex<f32>
  call @show(%r3) : (complex<f32>) -> () // CHECK-NEXT: ( 1.6, -8.8 )
  %r4 = complex.pow %a, %b : complex<f32>
  call @show(%r4) : (complex<f32>) -> () // CHECK-NEXT: ( 2.81416, -0.172691 )
  %r5 = complex.atan2 %a, %b : complex<f32>
  call @show(%r5) : (complex<f32>) -> () // CHECK-NEXT: ( 1.55055, -0.110402 )
  %r6 = complex.conj %b : complex<f32>
  call @show(%r6) : (complex<f32>) -> () // CHECK-NEXT: ( 0.5, -0.25 )
  %r7 = complex.cos %b : complex<f32>
  call @show(%r7) : (complex<f32>) -> () // CHECK-NEXT: ( 0.90515, -0.121109 )
  %r8 = complex.exp %b : complex<f32>
  call @show(%r8) : (complex<f32>) -> () // CHECK-NEXT: ( 1.59747, 0.4079 )
  %r9 = complex.expm1 %b : complex<f32>
  call @show(%r9) : (complex<f32>) -> () // CHECK-NEXT: ( 0.597467, 0.4079 )
  %r10 = complex.log %b : complex<f32>
  call @show(%r10) : (complex<f32>) -> () // CHECK-NEXT: ( -0.581575, 0.463648 )
  %r11 = complex.log1p %b : complex<f32>
  call @show(%r11) : (complex<f32>) -> () // CHECK-NEXT: ( 0.419165, 0.165149 )
  %r12 = complex.neg %b : complex<f32>
  call @show(%r12) : (complex<f32>) -> () // CHECK-NEXT: ( -0.5, -0.25 )
  %r13 = complex.rsqrt %b : complex<f32>
  call @show(%r13) : (complex<f32>) -> () // CHECK-NEXT: ( 1.3017, -0.30729 )
  %r14 = complex.sign %b : complex<f32>
  call @show(%r14) : (complex<f32>) -> () // CHECK-NEXT: ( 0.894427, 0.447214 )
  %r15 = complex.sin %b : complex<f32>
  call @show(%r15) : (complex<f32>) -> () // CHECK-NEXT: ( 0.494486, 0.221688 )
  %r16 = complex.sqrt %b : complex<f32>
  call @show(%r16) : (complex<f32>) -> () // CHECK-NEXT: ( 0.727673, 0.17178 )
  %r17 = complex.tan %b : complex<f32>
  call @show(%r17) : (complex<f32>) -> () // CHECK-NEXT: ( 0.504501, 0.312421 )
  %r18 = complex.tanh %b : complex<f32>
  call @show(%r18) : (complex<f32>) -> () // CHECK-NEXT: ( 0.485487, 0.198055 )
  %r19 = complex.abs %a : complex<f32>
  vector.print %r19 : f32 // CHECK-NEXT: 5
  %r20 = complex.angle %a : complex<f32>
  vector.print %r20 : f32 // CHECK-NEXT: -0.927295
  %r21 = complex.re %a : complex<f32>
  vector.print %r21 : f32 // CHECK-NEXT: 3
  %r22 = complex.im %a : complex<f32>
  vector.print %r22 : f32 // CHECK-NEXT: -4
  %r23 = complex.eq %a, %b : complex<f32>
  vector.print %r23 : i1 // CHECK-NEXT: 0
  %r24 = complex.neq %a, %b : complex<f32>
  vector.print %r24 : i1 // CHECK-NEXT: 1
  %r25 = complex.powi %a, %n : complex<f32>, i32
  call @show(%r25) : (complex<f32>) -> () // CHECK-NEXT: ( -117, -44 )
  %r26 = complex.create %x, %x : complex<f32>
  call @show(%r26) : (complex<f32>) -> () // CHECK-NEXT: ( 1.5, 1.5 )
  %r27 = complex.bitcast %a : complex<f32> to i64
  vector.print %r27 : i64 // CHECK-NEXT: -4575657220330487808
  %r28 = complex.bitcast %r27 : i64 to complex<f32>
  call @show(%r28) : (complex<f32>) -> () // CHECK-NEXT: ( 3, -4 )
  return
}

func.func @main() {
  %a = complex.constant [3.0 : f32, -4.0 : f32] : complex<f32>
  %b = complex.constant [0.5 : f32, 0.25 : f32] : complex<f32>
  %x = arith.constant 1.5 : f32
  %n = arith.constant 3 : i32
  call @ops(%a, %b, %x, %n)
      : (complex<f32>, complex<f32>, f32, i32) -> ()
  return
}
