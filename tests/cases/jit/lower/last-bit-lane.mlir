// RUN: kiln run %O %s --arg '[66, 16, 34, 32, 23, 27, 70, 41]' --arg 1 | FileCheck %s

// The lowest bit of one lane chooses between whole vectors.
// CHECK: [66, 16, 34, 32, 23, 27, 70, 41]
func.func @main(%m: memref<8xi32>, %n: index) -> memref<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : vector<8xi32>
  scf.for %i = %c0 to %n step %c1 {
    %v = vector.load %m[%c0] : memref<8xi32>, vector<8xi32>
    %fifth = vector.extract %v[4] : i32 from vector<8xi32>
    %is_odd = arith.trunci %fifth : i32 to i1
    %chosen = arith.select %is_odd, %v, %ones : vector<8xi32>
    vector.store %chosen, %m[%c0] : memref<8xi32>, vector<8xi32>
  }
  return %m : memref<8xi32>
}
