// Float arithmetic, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @ops(%a: f32, %b: f32, %v: vector<4xf32>, %w: vector<4xf32>, %h: f16,
    %brain: bf16) attributes {no_inline} {
  %r0 = arith.addf %a, %b : f32
  vector.print %r0 : f32 // CHECK: -5.5
  %r1 = arith.subf %a, %b : f32
  vector.print %r1 : f32 // CHECK-NEXT: -9.5
  %r2 = arith.mulf %a, %b : f32
  vector.print %r2 : f32 // CHECK-NEXT: -15
  %r3 = arith.divf %a, %b : f32
  vector.print %r3 : f32 // CHECK-NEXT: -3.75
  %r4 = arith.remf %a, %b : f32
  vector.print %r4 : f32 // CHECK-NEXT: -1.5
  %r5 = arith.maximumf %a, %b : f32
  vector.print %r5 : f32 // CHECK-NEXT: 2
  %r6 = arith.minimumf %a, %b : f32
  vector.print %r6 : f32 // CHECK-NEXT: -7.5
  %r7 = arith.maxnumf %a, %b : f32
  vector.print %r7 : f32 // CHECK-NEXT: 2
  %r8 = arith.minnumf %a, %b : f32
  vector.print %r8 : f32 // CHECK-NEXT: -7.5
  %r9 = arith.negf %a : f32
  vector.print %r9 : f32 // CHECK-NEXT: 7.5
  %r10 = arith.mulf %a, %b fastmath<nnan,contract> : f32
  vector.print %r10 : f32 // CHECK-NEXT: -15
  %r11 = arith.addf %a, %b fastmath<fast> : f32
  vector.print %r11 : f32 // CHECK-NEXT: -5.5
  %r12 = arith.maximumf %v, %w : vector<4xf32>
  vector.print %r12 : vector<4xf32> // CHECK-NEXT: ( 0, 0, {{-?nan}}, {{-?nan}} )
  %r13 = arith.minimumf %v, %w : vector<4xf32>
  vector.print %r13 : vector<4xf32> // CHECK-NEXT: ( -0, -0, {{-?nan}}, {{-?nan}} )
  %r14 = arith.mulf %h, %h : f16
  %r14_wide = arith.extf %r14 : f16 to f32
  vector.print %r14_wide : f32 // CHECK-NEXT: 1.00195
  %r15 = arith.mulf %brain, %brain : bf16
  %r15_wide = arith.extf %r15 : bf16 to f32
  vector.print %r15_wide : f32 // CHECK-NEXT: 1.01562
  %r16 = arith.negf %brain : bf16
  %r16_wide = arith.extf %r16 : bf16 to f32
  vector.print %r16_wide : f32 // CHECK-NEXT: -1.00781
  %r17 = arith.cmpf oeq, %v, %w : vector<4xf32>
  vector.print %r17 : vector<4xi1> // CHECK-NEXT: ( 1, 1, 0, 0 )
  %r18 = arith.cmpf une, %v, %w : vector<4xf32>
  vector.print %r18 : vector<4xi1> // CHECK-NEXT: ( 0, 0, 1, 1 )
  %r19 = arith.cmpf ult, %v, %w : vector<4xf32>
  vector.print %r19 : vector<4xi1> // CHECK-NEXT: ( 0, 0, 1, 1 )
  %r20 = arith.cmpf ord, %v, %w : vector<4xf32>
  vector.print %r20 : vector<4xi1> // CHECK-NEXT: ( 1, 1, 0, 0 )
  return
}

func.func @main() {
  %a = arith.constant -7.5 : f32
  %b = arith.constant 2.0 : f32
  %v = arith.constant dense<[0.0, -0.0, 0x7FC00000, 1.0]> : vector<4xf32>
  %w = arith.constant dense<[-0.0, 0.0, 2.0, 0x7FC00000]> : vector<4xf32>
  %h = arith.constant 1.0009765625 : f16
  %brain = arith.constant 1.0078125 : bf16
  call @ops(%a, %b, %v, %w, %h, %brain)
      : (f32, f32, vector<4xf32>, vector<4xf32>, f16, bf16) -> ()
  return
}
