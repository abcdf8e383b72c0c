// RUN: kiln run %O %s | FileCheck %s

func.func private @trips(%from: i64, %to: i64, %step: i64) attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count, %last = scf.for %i = %from to %to step %step iter_args(%n = %zero, %x = %zero) -> (i64, i64) : i64 {
    %next = arith.addi %n, %one : i64
    scf.yield %next, %i : i64, i64
  }
  vector.print %count : i64
  vector.print %last : i64
  return
}

func.func private @unsigned_bytes(%from: i8, %to: i8, %step: i8) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = scf.for unsigned %i = %from to %to step %step iter_args(%n = %zero) -> i32 : i8 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  vector.print %count : i32
  return
}

// Long enough to run in several strips.
func.func private @sum_of_indices(%n: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %zero = arith.constant 0 : i64
  %sum = scf.for %i = %c0 to %n step %c3 iter_args(%s = %zero) -> i64 : i32 {
    %wide = arith.extsi %i : i32 to i64
    %next = arith.addi %s, %wide : i64
    scf.yield %next : i64
  }
  vector.print %sum : i64
  return
}

func.func @main() {
  %min = arith.constant -9223372036854775808 : i64
  %max = arith.constant 9223372036854775807 : i64
  %near = arith.constant 9223372036854775800 : i64
  %five = arith.constant 5 : i64
  // CHECK: 2
  // CHECK-NEXT: 9223372036854775805
  call @trips(%near, %max, %five) : (i64, i64, i64) -> ()
  // CHECK-NEXT: 3
  // CHECK-NEXT: 9223372036854775806
  call @trips(%min, %max, %max) : (i64, i64, i64) -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 0
  call @trips(%max, %min, %five) : (i64, i64, i64) -> ()

  %b100 = arith.constant 100 : i8
  %b255 = arith.constant 255 : i8
  // CHECK-NEXT: 2
  call @unsigned_bytes(%b100, %b255, %b100) : (i8, i8, i8) -> ()

  %two_strips = arith.constant 393216 : i32
  %and_one = arith.constant 393217 : i32
  // CHECK-NEXT: 25769607168
  call @sum_of_indices(%two_strips) : (i32) -> ()
  // CHECK-NEXT: 25770000384
  call @sum_of_indices(%and_one) : (i32) -> ()
  return
}
