// RUN: kiln opt %s --cpu=icelake-server --passes=widen-loops | FileCheck %s

// CHECK-LABEL: func.func @a_sum_becomes_lanes_of_the_loop_around_it
// CHECK:       scf.if
// CHECK:         scf.for {{.*}} iter_args({{.*}}) -> (vector<16xf32>, vector<16xf32>)
// CHECK:       } else {
// CHECK:       scf.for
// CHECK:         memref.store
// CHECK-NEXT:  } {kiln.settled}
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
// CHECK:       scf.for {{.*}} to %c2
// CHECK:         memref.load
// CHECK:         scf.for
// CHECK-NOT:       memref.load
// CHECK:           vector.store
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

// CHECK-LABEL: func.func @a_filter_compresses_what_passes
// CHECK:       vector.compressstore
// CHECK:       math.ctpop
// CHECK:       memref.store
func.func @a_filter_compresses_what_passes(%x: memref<?xf32>, %kept: memref<?xf32>, %limit: f32, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> index {
    %item = memref.load %x[%i] : memref<?xf32>
    memref.store %item, %kept[%count] : memref<?xf32>
    %passes = arith.cmpf olt, %item, %limit : f32
    %gain = arith.index_castui %passes : i1 to index
    %next = arith.addi %count, %gain : index
    scf.yield %next : index
  }
  return %total : index
}

// CHECK-LABEL: func.func @a_cursor_that_may_leap_stays
// CHECK-NOT:   vector
// CHECK:       return
func.func @a_cursor_that_may_leap_stays(%x: memref<?xi32>, %kept: memref<?xi32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> index {
    %item = memref.load %x[%i] : memref<?xi32>
    memref.store %item, %kept[%count] : memref<?xi32>
    %gain = arith.index_castui %item : i32 to index
    %next = arith.addi %count, %gain : index
    scf.yield %next : index
  }
  return %total : index
}

// CHECK-LABEL: func.func @a_bitmap_is_read_a_byte_at_a_time
// CHECK:       iter_args({{.*}}vector<64xi8>
// CHECK:         memref.load
// CHECK-NEXT:    vector.broadcast
// CHECK:       vector.reduction <or>
func.func @a_bitmap_is_read_a_byte_at_a_time(%bits: memref<?xi8>, %n: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %none = arith.constant 0 : i8
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%seen = %none) -> i8 {
    %at = arith.shrui %i, %c3 : index
    %byte = memref.load %bits[%at] : memref<?xi8>
    %next = arith.ori %seen, %byte : i8
    scf.yield %next : i8
  }
  return %all : i8
}

// CHECK-LABEL: func.func @a_sum_of_floats_keeps_its_order
// CHECK-NOT:   vector
// CHECK:       } {kiln.settled}
func.func @a_sum_of_floats_keeps_its_order(%x: memref<?xf32>, %start: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %start) -> f32 {
    %item = memref.load %x[%i] : memref<?xf32>
    %next = arith.addf %sum, %item : f32
    scf.yield %next : f32
  }
  return %total : f32
}
