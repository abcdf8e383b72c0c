// The math ops whose results are exact, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @ops(%v: vector<4xf32>, %kinds: vector<4xf32>, %a: f32, %b: f32, %c: f32,
    %n: vector<4xi16>, %bases: vector<4xi32>, %powers: vector<4xi32>) attributes {no_inline} {
  %r0 = math.absf %v : vector<4xf32>
  vector.print %r0 : vector<4xf32> // CHECK: ( 2.5, 0.5, 1.5, 0.25 )
  %r1 = math.ceil %v : vector<4xf32>
  vector.print %r1 : vector<4xf32> // CHECK-NEXT: ( -2, 1, 2, -0 )
  %r2 = math.floor %v : vector<4xf32>
  vector.print %r2 : vector<4xf32> // CHECK-NEXT: ( -3, 0, 1, -1 )
  %r3 = math.round %v : vector<4xf32>
  vector.print %r3 : vector<4xf32> // CHECK-NEXT: ( -3, 1, 2, -0 )
  %r4 = math.roundeven %v : vector<4xf32>
  vector.print %r4 : vector<4xf32> // CHECK-NEXT: ( -2, 0, 2, -0 )
  %r5 = math.trunc %v : vector<4xf32>
  vector.print %r5 : vector<4xf32> // CHECK-NEXT: ( -2, 0, 1, -0 )
  %r6 = math.copysign %b, %a : f32
  vector.print %r6 : f32 // CHECK-NEXT: -3
  %r7 = math.fma %a, %b, %c : f32
  vector.print %r7 : f32 // CHECK-NEXT: -1
  %r8 = math.clampf %c to [%a, %b] : f32
  vector.print %r8 : f32 // CHECK-NEXT: 3
  %r9 = math.clampf %a to [%b, %c] : f32
  vector.print %r9 : f32 // CHECK-NEXT: 3
  %r10 = math.isfinite %kinds : vector<4xf32>
  vector.print %r10 : vector<4xi1> // CHECK-NEXT: ( 1, 1, 0, 0 )
  %r11 = math.isinf %kinds : vector<4xf32>
  vector.print %r11 : vector<4xi1> // CHECK-NEXT: ( 0, 0, 1, 0 )
  %r12 = math.isnan %kinds : vector<4xf32>
  vector.print %r12 : vector<4xi1> // CHECK-NEXT: ( 0, 0, 0, 1 )
  %r13 = math.isnormal %kinds : vector<4xf32>
  vector.print %r13 : vector<4xi1> // CHECK-NEXT: ( 1, 0, 0, 0 )
  %r14 = math.absi %n : vector<4xi16>
  vector.print %r14 : vector<4xi16> // CHECK-NEXT: ( -32768, 0, 12, 1 )
  %r15 = math.ctlz %n : vector<4xi16>
  vector.print %r15 : vector<4xi16> // CHECK-NEXT: ( 0, 16, 12, 0 )
  %r16 = math.cttz %n : vector<4xi16>
  vector.print %r16 : vector<4xi16> // CHECK-NEXT: ( 15, 16, 2, 0 )
  %r17 = math.ctpop %n : vector<4xi16>
  vector.print %r17 : vector<4xi16> // CHECK-NEXT: ( 1, 0, 2, 16 )
  %r18 = math.ipowi %bases, %powers : vector<4xi32>
  vector.print %r18 : vector<4xi32> // CHECK-NEXT: ( 243, -8, -1, 0 )
  return
}

func.func @main() {
  %v = arith.constant dense<[-2.5, 0.5, 1.5, -0.25]> : vector<4xf32>
  %kinds = arith.constant dense<[1.0, 1.0e-40, 0xFF800000, 0x7FC00000]> : vector<4xf32>
  %a = arith.constant -2.0 : f32
  %b = arith.constant 3.0 : f32
  %c = arith.constant 5.0 : f32
  %n = arith.constant dense<[-32768, 0, 12, -1]> : vector<4xi16>
  %bases = arith.constant dense<[3, -2, -1, 2]> : vector<4xi32>
  %powers = arith.constant dense<[5, 3, -3, -1]> : vector<4xi32>
  call @ops(%v, %kinds, %a, %b, %c, %n, %bases, %powers)
      : (vector<4xf32>, vector<4xf32>, f32, f32, f32, vector<4xi16>, vector<4xi32>, vector<4xi32>) -> ()
  return
}
