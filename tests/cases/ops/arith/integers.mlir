// Integer arithmetic, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @ops(%a: i32, %b: i32, %least: i32, %minus_one: i32, %wide: i128, %odd: i128,
    %v: vector<2x2xi8>, %w: vector<2x2xi8>, %yes: i1) attributes {no_inline} {
  %r0 = arith.addi %a, %b : i32
  vector.print %r0 : i32 // CHECK: -5
  %r1 = arith.subi %a, %b : i32
  vector.print %r1 : i32 // CHECK-NEXT: -9
  %r2 = arith.muli %a, %b : i32
  vector.print %r2 : i32 // CHECK-NEXT: -14
  %r3 = arith.divsi %a, %b : i32
  vector.print %r3 : i32 // CHECK-NEXT: -3
  %r4 = arith.divui %a, %b : i32
  vector.print %r4 : i32 // CHECK-NEXT: 2147483644
  %r5 = arith.ceildivsi %a, %b : i32
  vector.print %r5 : i32 // CHECK-NEXT: -3
  %r6 = arith.ceildivui %a, %b : i32
  vector.print %r6 : i32 // CHECK-NEXT: 2147483645
  %r7 = arith.floordivsi %a, %b : i32
  vector.print %r7 : i32 // CHECK-NEXT: -4
  %r8 = arith.remsi %a, %b : i32
  vector.print %r8 : i32 // CHECK-NEXT: -1
  %r9 = arith.remui %a, %b : i32
  vector.print %r9 : i32 // CHECK-NEXT: 1
  %r10 = arith.andi %a, %b : i32
  vector.print %r10 : i32 // CHECK-NEXT: 0
  %r11 = arith.ori %a, %b : i32
  vector.print %r11 : i32 // CHECK-NEXT: -5
  %r12 = arith.xori %a, %b : i32
  vector.print %r12 : i32 // CHECK-NEXT: -5
  %r13 = arith.shli %a, %b : i32
  vector.print %r13 : i32 // CHECK-NEXT: -28
  %r14 = arith.shrsi %a, %b : i32
  vector.print %r14 : i32 // CHECK-NEXT: -2
  %r15 = arith.shrui %a, %b : i32
  vector.print %r15 : i32 // CHECK-NEXT: 1073741822
  %r16 = arith.maxsi %a, %b : i32
  vector.print %r16 : i32 // CHECK-NEXT: 2
  %r17 = arith.maxui %a, %b : i32
  vector.print %r17 : i32 // CHECK-NEXT: -7
  %r18 = arith.minsi %a, %b : i32
  vector.print %r18 : i32 // CHECK-NEXT: -7
  %r19 = arith.minui %a, %b : i32
  vector.print %r19 : i32 // CHECK-NEXT: 2
  %r20 = arith.addi %a, %b overflow<nsw, nuw> : i32
  vector.print %r20 : i32 // CHECK-NEXT: -5
  %r21 = arith.divsi %least, %b exact : i32
  vector.print %r21 : i32 // CHECK-NEXT: -1073741824
  %r22 = arith.remsi %least, %minus_one : i32
  vector.print %r22 : i32 // CHECK-NEXT: 0
  %r23, %r24 = arith.addui_extended %a, %least : i32, i1
  vector.print %r23 : i32 // CHECK-NEXT: 2147483641
  vector.print %r24 : i1 // CHECK-NEXT: 1
  %r25, %r26 = arith.mulsi_extended %a, %least : i32
  vector.print %r25 : i32 // CHECK-NEXT: -2147483648
  vector.print %r26 : i32 // CHECK-NEXT: 3
  %r27, %r28 = arith.mului_extended %a, %least : i32
  vector.print %r27 : i32 // CHECK-NEXT: -2147483648
  vector.print %r28 : i32 // CHECK-NEXT: 2147483644
  %r29 = arith.remui %wide, %odd : i128
  vector.print %r29 : i128 // CHECK-NEXT: 730288687
  %r30, %r31 = arith.mului_extended %wide, %odd : i128
  vector.print %r30 : i128 // CHECK-NEXT: -136203697091653488021497080188355790967
  vector.print %r31 : i128 // CHECK-NEXT: 71111111
  %r32 = arith.addi %v, %w : vector<2x2xi8>
  vector.print %r32 : vector<2x2xi8> // CHECK-NEXT: ( ( -125, 124 ), ( -5, 5 ) )
  %r33 = arith.floordivsi %v, %w : vector<2x2xi8>
  vector.print %r33 : vector<2x2xi8> // CHECK-NEXT: ( ( -43, -43 ), ( -4, -4 ) )
  %r34 = arith.remsi %v, %w : vector<2x2xi8>
  vector.print %r34 : vector<2x2xi8> // CHECK-NEXT: ( ( -2, 1 ), ( -1, 1 ) )
  %r35 = arith.ceildivsi %v, %w : vector<2x2xi8>
  vector.print %r35 : vector<2x2xi8> // CHECK-NEXT: ( ( -42, -42 ), ( -3, -3 ) )
  %r36 = arith.cmpi slt, %a, %b : i32
  vector.print %r36 : i1 // CHECK-NEXT: 1
  %r37 = arith.cmpi ult, %a, %b : i32
  vector.print %r37 : i1 // CHECK-NEXT: 0
  %r38 = arith.cmpi sge, %v, %w : vector<2x2xi8>
  vector.print %r38 : vector<2x2xi1> // CHECK-NEXT: ( ( 0, 1 ), ( 0, 1 ) )
  %r39 = arith.select %yes, %a, %b : i32
  vector.print %r39 : i32 // CHECK-NEXT: -7
  %r40 = arith.select %yes, %v, %w : vector<2x2xi8>
  vector.print %r40 : vector<2x2xi8> // CHECK-NEXT: ( ( -128, 127 ), ( -7, 7 ) )
  %r41 = arith.select %r38, %v, %w : vector<2x2xi1>, vector<2x2xi8>
  vector.print %r41 : vector<2x2xi8> // CHECK-NEXT: ( ( 3, 127 ), ( 2, 7 ) )
  return
}

func.func @main() {
  %a = arith.constant -7 : i32
  %b = arith.constant 2 : i32
  %least = arith.constant -2147483648 : i32
  %minus_one = arith.constant -1 : i32
  %wide = arith.constant 0x1234567890abcdef0123456789abcdef : i128
  %odd = arith.constant 1000000007 : i128
  %v = arith.constant dense<[[-128, 127], [-7, 7]]> : vector<2x2xi8>
  %w = arith.constant dense<[[3, -3], [2, -2]]> : vector<2x2xi8>
  %yes = arith.constant true
  call @ops(%a, %b, %least, %minus_one, %wide, %odd, %v, %w, %yes)
      : (i32, i32, i32, i32, i128, i128, vector<2x2xi8>, vector<2x2xi8>, i1) -> ()
  return
}
