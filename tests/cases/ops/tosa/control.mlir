// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | kiln run - -O0 | FileCheck %s --match-full-lines
// Regions, variables, quantized types, and TOSA within other dialects' ops.

!n = tensor<1xi32>
!q = tensor<2x!quant.uniform<u8:f32, 0.5:128>>

tosa.variable @total = dense<100> : !n
tosa.variable @blank : !n

func.func @main() -> (!n, !n, !n, !q, i32, i32) {
  %one = "tosa.const"() <{values = dense<1> : !n}> : () -> !n
  %five = "tosa.const"() <{values = dense<5> : !n}> : () -> !n
  %end = tosa.while_loop (%i = %one) : (!n) -> !n {
    %more = tosa.greater %five, %i : (!n, !n) -> tensor<1xi1>
    tosa.yield %more : tensor<1xi1>
  } do {
  ^bb0(%i: !n):
    %old = tosa.variable_read @total : !n
    %new = tosa.add %old, %i : (!n, !n) -> !n
    tosa.variable_write @total, %new : !n
    %next = tosa.add %i, %one : (!n, !n) -> !n
    tosa.yield %next : !n
  }
  // CHECK: [110]
  %total = tosa.variable_read @total : !n
  // CHECK-NEXT: [0]
  %blank = tosa.variable_read @blank : !n
  %done = tosa.equal %end, %five : (!n, !n) -> tensor<1xi1>
  // CHECK-NEXT: [111]
  %picked = tosa.cond_if %done (%a = %total) : tensor<1xi1> (!n) -> !n {
  ^bb0(%a: !n):
    %sum = tosa.add %a, %one : (!n, !n) -> !n
    tosa.yield %sum : !n
  } else {
  ^bb0(%a: !n):
    tosa.yield %a : !n
  }
  %stored = "tosa.const"() <{values = dense<[3, -6]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %bytes = quant.scast %stored : tensor<2xi8> to !q
  // CHECK-NEXT: [10, 200]
  %clamped = tosa.clamp %bytes {min_val = 10 : ui8, max_val = 200 : ui8} : (!q) -> !q
  %x = arith.constant -3 : i32
  %half = arith.constant 1073741824 : i32
  %shift = arith.constant 32 : i8
  // CHECK-NEXT: -1
  %scaled = tosa.apply_scale %x, %half, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  %xs = arith.constant dense<[-2, 6]> : vector<2xi32>
  %halves = vector.broadcast %half : i32 to vector<2xi32>
  %shifts = vector.broadcast %shift : i8 to vector<2xi8>
  // CHECK-NEXT: 2
  %lanes = tosa.apply_scale %xs, %halves, %shifts {rounding_mode = SINGLE_ROUND}
    : (vector<2xi32>, vector<2xi32>, vector<2xi8>) -> vector<2xi32>
  %lane = vector.extract %lanes[1] : i32 from vector<2xi32>
  return %total, %blank, %picked, %clamped, %scaled, %lane : !n, !n, !n, !q, i32, i32
}
