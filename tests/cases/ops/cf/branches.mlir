// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @factorial(%n: i64) -> i64 attributes {no_inline} {
  %one = arith.constant 1 : i64
  cf.br ^test(%n, %one : i64, i64)
^test(%left: i64, %product: i64):
  %more = arith.cmpi sgt, %left, %one : i64
  cf.cond_br %more weights([9, 1]), ^step, ^done(%product : i64)
^step:
  %next = arith.muli %product, %left : i64
  %fewer = arith.subi %left, %one : i64
  cf.br ^test(%fewer, %next : i64, i64)
^done(%result: i64):
  %is_positive = arith.cmpi sge, %result, %one : i64
  cf.assert %is_positive, "the product overflowed"
  return %result : i64
}

func.func private @name(%key: i8) -> i32 attributes {no_inline} {
  %a = arith.constant 10 : i32
  %b = arith.constant 20 : i32
  %c = arith.constant 30 : i32
  cf.switch %key : i8, [
    default: ^one(%c : i32),
    1: ^one(%a : i32),
    -2: ^two(%a, %b : i32, i32),
    3: ^one(%b : i32)
  ]
^one(%x: i32):
  return %x : i32
^two(%y: i32, %z: i32):
  %product = arith.muli %y, %z : i32
  return %product : i32
}

func.func @main() {
  // CHECK: 3628800
  %ten = arith.constant 10 : i64
  %big = call @factorial(%ten) : (i64) -> i64
  vector.print %big : i64

  // CHECK-NEXT: 200
  // CHECK-NEXT: 20
  // CHECK-NEXT: 30
  %minus_two = arith.constant -2 : i8
  %three = arith.constant 3 : i8
  %nine = arith.constant 9 : i8
  %first = call @name(%minus_two) : (i8) -> i32
  %second = call @name(%three) : (i8) -> i32
  %third = call @name(%nine) : (i8) -> i32
  vector.print %first : i32
  vector.print %second : i32
  vector.print %third : i32

  // CHECK-NEXT: 9
  cf.switch %three : i8, [default: ^print(%three : i8), 3: ^print(%nine : i8)]
^print(%x: i8):
  vector.print %x : i8
  return
}
