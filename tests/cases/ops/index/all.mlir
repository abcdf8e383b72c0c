// Every op of index, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)
// RUN: diff <(mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt) <(mlir-opt %s)

func.func private @ops(%a: index, %b: index, %n: i8) attributes {no_inline} {
  %r0 = index.add %a, %b
  vector.print %r0 : index // CHECK: 18446744073709551611
  %r1 = index.sub %a, %b
  vector.print %r1 : index // CHECK-NEXT: 18446744073709551607
  %r2 = index.mul %a, %b
  vector.print %r2 : index // CHECK-NEXT: 18446744073709551602
  %r3 = index.divs %a, %b
  vector.print %r3 : index // CHECK-NEXT: 18446744073709551613
  %r4 = index.divu %a, %b
  vector.print %r4 : index // CHECK-NEXT: 9223372036854775804
  %r5 = index.ceildivs %a, %b
  vector.print %r5 : index // CHECK-NEXT: 18446744073709551613
  %r6 = index.ceildivu %a, %b
  vector.print %r6 : index // CHECK-NEXT: 9223372036854775805
  %r7 = index.floordivs %a, %b
  vector.print %r7 : index // CHECK-NEXT: 18446744073709551612
  %r8 = index.rems %a, %b
  vector.print %r8 : index // CHECK-NEXT: 18446744073709551615
  %r9 = index.remu %a, %b
  vector.print %r9 : index // CHECK-NEXT: 1
  %r10 = index.maxs %a, %b
  vector.print %r10 : index // CHECK-NEXT: 2
  %r11 = index.maxu %a, %b
  vector.print %r11 : index // CHECK-NEXT: 18446744073709551609
  %r12 = index.mins %a, %b
  vector.print %r12 : index // CHECK-NEXT: 18446744073709551609
  %r13 = index.minu %a, %b
  vector.print %r13 : index // CHECK-NEXT: 2
  %r14 = index.shl %a, %b
  vector.print %r14 : index // CHECK-NEXT: 18446744073709551588
  %r15 = index.shrs %a, %b
  vector.print %r15 : index // CHECK-NEXT: 18446744073709551614
  %r16 = index.shru %a, %b
  vector.print %r16 : index // CHECK-NEXT: 4611686018427387902
  %r17 = index.and %a, %b
  vector.print %r17 : index // CHECK-NEXT: 0
  %r18 = index.or %a, %b
  vector.print %r18 : index // CHECK-NEXT: 18446744073709551611
  %r19 = index.xor %a, %b
  vector.print %r19 : index // CHECK-NEXT: 18446744073709551611
  %r20 = index.cmp slt(%a, %b)
  vector.print %r20 : i1 // CHECK-NEXT: 1
  %r21 = index.cmp ult(%a, %b)
  vector.print %r21 : i1 // CHECK-NEXT: 0
  %r22 = index.casts %n : i8 to index
  vector.print %r22 : index // CHECK-NEXT: 18446744073709551613
  %r23 = index.castu %n : i8 to index
  vector.print %r23 : index // CHECK-NEXT: 253
  %r24 = index.casts %a : index to i16
  vector.print %r24 : i16 // CHECK-NEXT: -7
  %r25 = index.castu %a : index to ui8
  vector.print %r25 : ui8 // CHECK-NEXT: 249
  %r26 = index.sizeof
  vector.print %r26 : index // CHECK-NEXT: 64
  %r27 = index.constant 42
  vector.print %r27 : index // CHECK-NEXT: 42
  %r28 = index.bool.constant true
  vector.print %r28 : i1 // CHECK-NEXT: 1
  return
}

func.func @main() {
  %a = arith.constant -7 : index
  %b = arith.constant 2 : index
  %n = arith.constant -3 : i8
  call @ops(%a, %b, %n)
      : (index, index, i8) -> ()
  return
}
