// RUN: kiln opt %s --passes=hoist | FileCheck %s

// CHECK-LABEL: func.func @each_op_rises_as_far_as_it_can(
// CHECK-NEXT:    arith.muli %n, %n
// CHECK-NEXT:    scf.for %i
// CHECK-NEXT:      arith.addi %square, %i
// CHECK-NEXT:      scf.for %j
// CHECK-NEXT:        arith.divsi
// CHECK-NEXT:        memref.load
// CHECK-NEXT:        arith.addi %row, %j
func.func @each_op_rises_as_far_as_it_can(%m: memref<?xindex>, %zero: index, %n: index) {
  scf.for %i = %zero to %n step %n {
    scf.for %j = %zero to %n step %n {
      %square = arith.muli %n, %n : index
      %row = arith.addi %square, %i : index
      %may_trap = arith.divsi %zero, %n : index
      %may_change = memref.load %m[%may_trap] : memref<?xindex>
      %at = arith.addi %row, %j : index
      memref.store %may_change, %m[%at] : memref<?xindex>
    }
  }
  return
}
