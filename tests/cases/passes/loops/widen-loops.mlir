// RUN: kiln opt %s --cpu=icelake-server --passes=widen-loops | FileCheck %s

// CHECK-LABEL: func.func @a_sum_becomes_lanes_of_the_loop_around_it
// CHECK:       scf.if
// CHECK:         scf.for {{.*}} iter_args({{.*}}) -> (vector<16xf32>, vector<16xf32>)
// CHECK:       } else {
// CHECK:         memref.store
// CHECK-NEXT:    } {kiln.rare}
func.func @a_sum_becomes_lanes_of_the_loop_around_it(%y: memref<32xf32>, %a: memref<99x32xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c99 = arith.constant 99 : index
  scf.for %j = %c0 to %c32 step %c1 {
    scf.for %k = %c0 to %c99 step %c1 {
      %x = memref.load %a[%k, %j] : memref<99x32xf32>
      %old = memref.load %y[%j] : memref<32xf32>
      %new = arith.addf %old, %x : f32
      memref.store %new, %y[%j] : memref<32xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @rows_are_summed_side_by_side
// CHECK:       scf.for {{.*}} iter_args({{.*}}) -> (f32, f32, f32, f32)
func.func @rows_are_summed_side_by_side(%y: memref<32xf32>, %a: memref<32x99xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c99 = arith.constant 99 : index
  scf.for %j = %c0 to %c32 step %c1 {
    scf.for %k = %c0 to %c99 step %c1 {
      %x = memref.load %a[%j, %k] : memref<32x99xf32>
      %old = memref.load %y[%j] : memref<32xf32>
      %new = arith.addf %old, %x : f32
      memref.store %new, %y[%j] : memref<32xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @one_memref_needs_no_second_version
// CHECK:       vector.load
// CHECK:       vector.maskedstore
// CHECK-NOT:   memref.store
func.func @one_memref_needs_no_second_version(%y: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %j = %c0 to %n step %c1 {
    %x = memref.load %y[%j] : memref<?xf32>
    %square = arith.mulf %x, %x : f32
    memref.store %square, %y[%j] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @a_recurrence_stays
// CHECK-NOT:   vector
// CHECK:       return
func.func @a_recurrence_stays(%y: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %j = %c0 to %n step %c1 {
    %next = arith.addi %j, %c1 : index
    %x = memref.load %y[%j] : memref<?xf32>
    memref.store %x, %y[%next] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @the_pivot_is_read_once_on_either_side
// CHECK:       memref.load
// CHECK:       vector.store
// CHECK:       memref.store
// CHECK:       memref.load
// CHECK:       vector.store
func.func @the_pivot_is_read_once_on_either_side(%y: memref<?xf32>, %k: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %j = %c0 to %n step %c1 {
    %pivot = memref.load %y[%k] : memref<?xf32>
    %x = memref.load %y[%j] : memref<?xf32>
    %scaled = arith.divf %x, %pivot : f32
    memref.store %scaled, %y[%j] : memref<?xf32>
  }
  return
}
