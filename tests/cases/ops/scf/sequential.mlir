// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

func.func private @sum(%lower: index, %upper: index, %step: index) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %sum = scf.for %i = %lower to %upper step %step iter_args(%acc = %c0) -> index {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  return %sum : index
}

func.func private @count_bytes(%lower: i8, %upper: i8) -> (i32, i32) attributes {no_inline} {
  %step = arith.constant 50 : i8
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %signed = scf.for %i = %lower to %upper step %step iter_args(%n = %zero) -> i32 : i8 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  %unsigned = scf.for unsigned %i = %lower to %upper step %step iter_args(%n = %zero) -> i32 : i8 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  return %signed, %unsigned : i32, i32
}

func.func private @pick(%key: index) -> i32 attributes {no_inline} {
  %picked = scf.index_switch %key -> i32
  case 2 {
    %c = arith.constant 20 : i32
    scf.yield %c : i32
  }
  case 5 {
    %c = arith.constant 50 : i32
    scf.yield %c : i32
  }
  default {
    %c = arith.constant -1 : i32
    scf.yield %c : i32
  }
  return %picked : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c27 = arith.constant 27 : index
  %five = call @hide(%c5) : (index) -> index

  // CHECK: 124
  // CHECK-NEXT: 0
  %some = call @sum(%c5, %c27, %c3) : (index, index, index) -> index
  %none = call @sum(%c27, %c5, %c3) : (index, index, index) -> index
  vector.print %some : index
  vector.print %none : index

  // CHECK-NEXT: 0
  // CHECK-NEXT: 5
  %low = arith.constant 10 : i8
  %high = arith.constant 250 : i8
  %counts:2 = call @count_bytes(%low, %high) : (i8, i8) -> (i32, i32)
  vector.print %counts#0 : i32
  vector.print %counts#1 : i32

  // CHECK-NEXT: 8
  %fib:2 = scf.for %i = %c0 to %five step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %c = arith.addi %a, %b : index
    scf.yield %b, %c : index, index
  }
  vector.print %fib#1 : index

  // CHECK-NEXT: 25
  // CHECK-NEXT: 3
  %is_big = arith.cmpi sgt, %five, %c3 : index
  %square = scf.if %is_big -> index {
    %product = arith.muli %five, %five : index
    scf.yield %product : index
  } else {
    scf.yield %c0 : index
  }
  vector.print %square : index
  scf.if %is_big { vector.print %c3 : index }

  // CHECK-NEXT: 111
  %start = call @hide(%c27) : (index) -> index
  %collatz:2 = scf.while (%n = %start, %steps = %c0) : (index, index) -> (index, index) {
    %more = arith.cmpi ne, %n, %c1 : index
    scf.condition(%more) %steps, %n : index, index
  } do {
  ^bb0(%steps: index, %n: index):
    %odd = arith.index_cast %n : index to i1
    %half = arith.divui %n, %c2 : index
    %triple = arith.muli %n, %c3 : index
    %up = arith.addi %triple, %c1 : index
    %next = arith.select %odd, %up, %half : index
    %more_steps = arith.addi %steps, %c1 : index
    scf.yield %next, %more_steps : index, index
  }
  vector.print %collatz#0 : index

  // CHECK-NEXT: 50
  // CHECK-NEXT: -1
  // CHECK-NEXT: 2
  %hit = call @pick(%c5) : (index) -> i32
  %miss = call @pick(%c3) : (index) -> i32
  vector.print %hit : i32
  vector.print %miss : i32
  scf.index_switch %five
  case 5 {
    vector.print %c2 : index
    scf.yield
  }
  default {
  }

  // CHECK-NEXT: 27
  %chosen = scf.execute_region -> index {
    cf.cond_br %is_big, ^big, ^small
  ^big:
    scf.yield %c27 : index
  ^small:
    scf.yield %c1 : index
  }
  vector.print %chosen : index
  return
}
