// RUN: kiln opt %s --passes=inline | FileCheck %s

// CHECK-NOT:   @square
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func private @kept(%x: i32) -> i32 attributes {no_inline} {
  return %x : i32
}
func.func private @takes_stack(%x: i32) {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  return
}

// CHECK-LABEL: func.func @recursion_stays(
// CHECK-NEXT:  arith.muli
// CHECK-NEXT:  call @recursion_stays
// CHECK-NEXT:  call @kept
func.func @recursion_stays(%x: i32) -> i32 {
  %0 = call @square(%x) : (i32) -> i32
  %1 = call @recursion_stays(%0) : (i32) -> i32
  %2 = call @kept(%1) : (i32) -> i32
  return %2 : i32
}

// CHECK-LABEL: func.func @no_stack_grows_with_a_loop(
// CHECK:       arith.muli
// CHECK-NEXT:  call @takes_stack
func.func @no_stack_grows_with_a_loop(%n: index, %x: i32) {
  scf.for %i = %n to %n step %n {
    %0 = func.call @square(%x) : (i32) -> i32
    func.call @takes_stack(%0) : (i32) -> ()
  }
  return
}
