// Casts, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @ops(%n: i8, %big: i64, %i: index, %x: f32, %y: f64, %above_tie: f64,
    %ties: vector<4xf32>, %count: i32) attributes {no_inline} {
  %r0 = arith.extsi %n : i8 to i32
  vector.print %r0 : i32 // CHECK: -3
  %r1 = arith.extui %n : i8 to i32
  vector.print %r1 : i32 // CHECK-NEXT: 253
  %r2 = arith.trunci %big : i64 to i16
  vector.print %r2 : i16 // CHECK-NEXT: 257
  %r3 = arith.index_cast %n : i8 to index
  vector.print %r3 : index // CHECK-NEXT: 18446744073709551613
  %r4 = arith.index_castui %n : i8 to index
  vector.print %r4 : index // CHECK-NEXT: 253
  %r5 = arith.index_cast %i : index to i16
  vector.print %r5 : i16 // CHECK-NEXT: -2
  %r6 = arith.sitofp %n : i8 to f32
  vector.print %r6 : f32 // CHECK-NEXT: -3
  %r7 = arith.uitofp %n : i8 to f64
  vector.print %r7 : f64 // CHECK-NEXT: 253
  %r8 = arith.fptosi %x : f32 to i32
  vector.print %r8 : i32 // CHECK-NEXT: -2
  %r9 = arith.fptoui %y : f64 to i8
  vector.print %r9 : i8 // CHECK-NEXT: -56
  %r10 = arith.bitcast %x : f32 to i32
  vector.print %r10 : i32 // CHECK-NEXT: -1070596096
  %r11 = arith.extf %x : f32 to f64
  vector.print %r11 : f64 // CHECK-NEXT: -2.75
  %r12 = arith.truncf %y : f64 to f16
  %r12_wide = arith.extf %r12 : f16 to f32
  vector.print %r12_wide : f32 // CHECK-NEXT: 200.875
  %r13 = arith.truncf %above_tie : f64 to bf16
  %r13_wide = arith.extf %r13 : bf16 to f32
  vector.print %r13_wide : f32 // CHECK-NEXT: 1.00781
  %r14 = arith.sitofp %count : i32 to bf16
  %r14_wide = arith.extf %r14 : bf16 to f32
  vector.print %r14_wide : f32 // CHECK-NEXT: 1.69083e+07
  %r15 = arith.truncf %ties to_nearest_even : vector<4xf32> to vector<4xbf16>
  %r15_wide = arith.extf %r15 : vector<4xbf16> to vector<4xf32>
  vector.print %r15_wide : vector<4xf32> // CHECK-NEXT: ( 256, -256, 258, 3 )
  %r16 = arith.truncf %ties downward : vector<4xf32> to vector<4xbf16>
  %r16_wide = arith.extf %r16 : vector<4xbf16> to vector<4xf32>
  vector.print %r16_wide : vector<4xf32> // CHECK-NEXT: ( 256, -258, 258, 3 )
  %r17 = arith.truncf %ties upward : vector<4xf32> to vector<4xbf16>
  %r17_wide = arith.extf %r17 : vector<4xbf16> to vector<4xf32>
  vector.print %r17_wide : vector<4xf32> // CHECK-NEXT: ( 258, -256, 260, 3 )
  %r18 = arith.truncf %ties toward_zero : vector<4xf32> to vector<4xbf16>
  %r18_wide = arith.extf %r18 : vector<4xbf16> to vector<4xf32>
  vector.print %r18_wide : vector<4xf32> // CHECK-NEXT: ( 256, -256, 258, 3 )
  %r19 = arith.truncf %ties to_nearest_away : vector<4xf32> to vector<4xbf16>
  %r19_wide = arith.extf %r19 : vector<4xbf16> to vector<4xf32>
  vector.print %r19_wide : vector<4xf32> // CHECK-NEXT: ( 258, -258, 258, 3 )
  return
}

func.func @main() {
  %n = arith.constant -3 : i8
  %big = arith.constant 0x100000101 : i64
  %i = arith.constant -2 : index
  %x = arith.constant -2.75 : f32
  %y = arith.constant 200.9 : f64
  %above_tie = arith.constant 1.00390625000001 : f64
  %ties = arith.constant dense<[257.0, -257.0, 258.5, 3.0]> : vector<4xf32>
  %count = arith.constant 0x1010001 : i32
  call @ops(%n, %big, %i, %x, %y, %above_tie, %ties, %count)
      : (i8, i64, index, f32, f64, f64, vector<4xf32>, i32) -> ()
  return
}
