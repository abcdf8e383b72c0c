// RUN: kiln opt %s --emit=llvm | FileCheck %s --check-prefix=CODE
// RUN: kiln run %O %s --arg 1 --arg 1 | FileCheck %s --check-prefix=RESULT
// RUN: not kiln run %O %s --arg 0 --arg 1 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: not kiln run %O %s --arg 1 --arg 0 2>&1 | FileCheck %s --check-prefix=SECOND

// The first two loops share their code, yet each traps at its own line. The third differs.
// CODE-COUNT-2: define {{.*}} @kernel.
// CODE-NOT: define {{.*}} @kernel.

// RESULT: 7
// RESULT-NEXT: 7
// RESULT-NEXT: 8
func.func @main(%first: i1, %second: i1) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000000 : index
  %seven = arith.constant 7 : i32
  %eight = arith.constant 8 : i32
  %a = memref.alloc() : memref<1000000xi32>
  %b = memref.alloc() : memref<1000000xi32>
  %c = memref.alloc() : memref<1000000xi32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    // FIRST: kernels.mlir:[[@LINE+1]]:5: error: {{.*}}refused
    cf.assert %first, "refused"
    memref.store %seven, %a[%i] : memref<1000000xi32>
  }
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    // SECOND: kernels.mlir:[[@LINE+1]]:5: error: {{.*}}refused
    cf.assert %second, "refused"
    memref.store %seven, %b[%i] : memref<1000000xi32>
  }
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    cf.assert %second, "refused"
    memref.store %eight, %c[%i] : memref<1000000xi32>
  }
  %x = memref.load %a[%c1] : memref<1000000xi32>
  %y = memref.load %b[%c1] : memref<1000000xi32>
  %z = memref.load %c[%c1] : memref<1000000xi32>
  return %x, %y, %z : i32, i32, i32
}
