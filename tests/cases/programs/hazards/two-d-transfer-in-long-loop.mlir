// Reads and writes a 2-D vector in a loop of 200000 iterations.
// Stack use must not grow with the trip count.
func.func @bump(%m: memref<4x8xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %ones = arith.constant dense<1> : vector<2x8xi32>
  scf.for %i = %c0 to %n step %c1 {
    %row = arith.andi %i, %c1 : index
    %v = vector.transfer_read %m[%row, %c0], %zero {in_bounds = [true, true]} : memref<4x8xi32>, vector<2x8xi32>
    %w = arith.addi %v, %ones : vector<2x8xi32>
    vector.transfer_write %w, %m[%row, %c0] {in_bounds = [true, true]} : vector<2x8xi32>, memref<4x8xi32>
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 200000 : index
  %zero = arith.constant 0 : i32
  %m = memref.alloca() : memref<4x8xi32>
  linalg.fill ins(%zero : i32) outs(%m : memref<4x8xi32>)
  call @bump(%m, %n) : (memref<4x8xi32>, index) -> ()
  scf.for %i = %c0 to %c4 step %c1 {
    %x = memref.load %m[%i, %c4] : memref<4x8xi32>
    vector.print %x : i32
  }
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: 100000
// CHECK-NEXT: 200000
// CHECK-NEXT: 100000
// CHECK-NEXT: 0
