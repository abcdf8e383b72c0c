// RUN: kiln run %O %s | FileCheck %s

func.func private @swap(%m: memref<?xi64>, %at: index, %new: i64) -> i64 attributes {no_inline} {
  memref.store %new, %m[%at] : memref<?xi64>
  %seen = memref.load %m[%at] : memref<?xi64>
  return %seen : i64
}

// Would take 800 GB if an iteration kept its memory.
func.func private @each_iteration(%size: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> i64 {
    %m = memref.alloca(%size) : memref<?xi64>
    %seen = func.call @swap(%m, %c0, %one) : (memref<?xi64>, index, i64) -> i64
    %next = arith.addi %s, %seen : i64
    scf.yield %next : i64
  }
  vector.print %sum : i64
  return
}

// Each iteration reads the memory of the one before.
func.func private @fibonacci(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %start = memref.alloca() : memref<i64>
  memref.store %one, %start[] : memref<i64>
  %x, %y = scf.for %i = %c0 to %n step %c1 iter_args(%a = %start, %b = %start) -> (memref<i64>, memref<i64>) {
    %c = memref.alloca() : memref<i64>
    %left = memref.load %a[] : memref<i64>
    %right = memref.load %b[] : memref<i64>
    %sum = arith.addi %left, %right : i64
    memref.store %sum, %c[] : memref<i64>
    scf.yield %b, %c : memref<i64>, memref<i64>
  }
  %last = memref.load %y[] : memref<i64>
  vector.print %last : i64
  return
}

func.func @main() {
  %million = arith.constant 1000000 : index
  %ten = arith.constant 10 : index
  %seven = arith.constant 7 : i64
  // CHECK: 100000
  call @each_iteration(%million) : (index) -> ()
  // CHECK-NEXT: 144
  call @fibonacci(%ten) : (index) -> ()

  %large = memref.alloca() {alignment = 4096} : memref<12500000xi64>
  %m = memref.cast %large : memref<12500000xi64> to memref<?xi64>
  %seen = call @swap(%m, %million, %seven) : (memref<?xi64>, index, i64) -> i64
  // CHECK-NEXT: 7
  vector.print %seen : i64
  %page = arith.constant 4096 : index
  %address = memref.extract_aligned_pointer_as_index %large : memref<12500000xi64> -> index
  %excess = arith.remui %address, %page : index
  // CHECK-NEXT: 0
  vector.print %excess : index
  return
}
