// Booleans stored one at a time are read back as a vector, and the other way round.
// Scalar and vector accesses must agree on where each element lives.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %no = arith.constant false
  %bits = arith.constant dense<[true, false, true, true, false, false, true, false]> : vector<8xi1>
  %m = memref.alloca() : memref<8xi1>
  scf.for %i = %c0 to %c8 step %c1 {
    %b = vector.extract %bits[%i] : i1 from vector<8xi1>
    memref.store %b, %m[%i] : memref<8xi1>
  }
  %v = vector.transfer_read %m[%c0], %no : memref<8xi1>, vector<8xi1>
  vector.print %v : vector<8xi1>
  %ones = arith.constant dense<true> : vector<8xi1>
  %flipped = arith.xori %bits, %ones : vector<8xi1>
  vector.transfer_write %flipped, %m[%c0] : vector<8xi1>, memref<8xi1>
  scf.for %i = %c0 to %c8 step %c1 {
    %b = memref.load %m[%i] : memref<8xi1>
    vector.print %b : i1
  }
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 1, 0, 1, 1, 0, 0, 1, 0 )
// CHECK-NEXT: 0
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 1
