// RUN: kiln opt %s --passes=privatize | FileCheck %s

!keys = memref<?xindex>

// CHECK-LABEL: func.func @each_chunk_has_its_own_sums_and_counts
// CHECK:       scf.parallel
// CHECK:         %[[SUMS:.+]] = memref.view {{.*}} to memref<?xf32>
// CHECK:         %[[COUNTS:.+]] = memref.view {{.*}} to memref<?xi32>
// CHECK:         memref.store {{.*}}, %[[SUMS]][
// CHECK:         memref.store {{.*}}, %[[COUNTS]][
func.func @each_chunk_has_its_own_sums_and_counts(%keys: !keys, %n: index, %bins: index, %x: f32, %one: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sums = memref.alloc(%bins) : memref<?xf32>
  %counts = memref.alloc(%bins) : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : !keys
    %sum = memref.load %sums[%key] : memref<?xf32>
    %more = arith.addf %sum, %x fastmath<reassoc> : f32
    memref.store %more, %sums[%key] : memref<?xf32>
    %count = memref.load %counts[%key] : memref<?xi32>
    %next = arith.addi %count, %one : i32
    memref.store %next, %counts[%key] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: func.func @floats_keep_their_order
// CHECK-NOT:   scf.parallel
func.func @floats_keep_their_order(%keys: !keys, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sums = memref.alloc() : memref<9xf32>
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : !keys
    %sum = memref.load %sums[%key] : memref<9xf32>
    %more = arith.addf %sum, %x : f32
    memref.store %more, %sums[%key] : memref<9xf32>
  }
  return
}

// CHECK-LABEL: func.func @a_count_so_far_is_read
// CHECK-NOT:   scf.parallel
func.func @a_count_so_far_is_read(%keys: !keys, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %counts = memref.alloc() : memref<9xi32>
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : !keys
    %first = memref.load %counts[%c0] : memref<9xi32>
    %count = memref.load %counts[%key] : memref<9xi32>
    %next = arith.addi %count, %first : i32
    memref.store %next, %counts[%key] : memref<9xi32>
  }
  return
}

// CHECK-LABEL: func.func @one_update_may_overwrite_another
// CHECK-NOT:   scf.parallel
func.func @one_update_may_overwrite_another(%keys: !keys, %n: index, %one: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %counts = memref.alloc() : memref<9xi32>
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : !keys
    %a = memref.load %counts[%key] : memref<9xi32>
    %b = memref.load %counts[%c0] : memref<9xi32>
    %next_a = arith.addi %a, %one : i32
    %next_b = arith.addi %b, %one : i32
    memref.store %next_a, %counts[%key] : memref<9xi32>
    memref.store %next_b, %counts[%c0] : memref<9xi32>
  }
  return
}

// CHECK-LABEL: func.func @the_keys_may_be_the_counts
// CHECK-NOT:   scf.parallel
func.func @the_keys_may_be_the_counts(%keys: !keys, %counts: !keys, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : !keys
    %count = memref.load %counts[%key] : !keys
    %next = arith.addi %count, %c1 : index
    memref.store %next, %counts[%key] : !keys
  }
  return
}
