// RUN: not kiln run %O %s -e assertion --arg 0 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not kiln run %O %s -e step --arg 0 2>&1 | FileCheck %s --check-prefix=STEP -DN=0
// RUN: not kiln run %O %s -e step --arg=-3 2>&1 | FileCheck %s --check-prefix=STEP -DN=-3
// RUN: not kiln run %O %s -e allocate --arg=-1 --arg=-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not kiln run %O %s -e allocate --arg 4294967296 --arg 4294967296 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: not kiln run %O %s -e allocate --arg 1073741824 --arg 1073741824 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: not kiln run %O %s -e on_stack --arg 1152921504606846976 2>&1 | FileCheck %s --check-prefix=ALLOCA
// RUN: not kiln run %O %s -e free_twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not kiln run %O %s -e free_stack 2>&1 | FileCheck %s --check-prefix=FOREIGN
// RUN: not kiln run %O %s -e recurse --arg 0 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: not kiln run %O %s -e recurse_wide --arg 0 2>&1 | FileCheck %s --check-prefix=WIDE

func.func @assertion(%holds: i1) {
  // ASSERT: traps.mlir:[[@LINE+1]]:3: error: {{.*}}100%s {} wrong
  cf.assert %holds, "100%s {} wrong"
  return
}

func.func @step(%step: index) -> index {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  // STEP: traps.mlir:[[@LINE+1]]:{{.*}} step is [[N]], and must be positive
  %last = scf.for %i = %c0 to %c9 step %step iter_args(%x = %c0) -> index {
    scf.yield %i : index
  }
  return %last : index
}

func.func @allocate(%rows: index, %columns: index) -> memref<?x?xf32> {
  // NEGATIVE: traps.mlir:[[@LINE+2]]:{{.*}} negative size -1
  // HUGE: traps.mlir:[[@LINE+1]]:{{.*}} allocate
  %m = memref.alloc(%rows, %columns) : memref<?x?xf32>
  return %m : memref<?x?xf32>
}

func.func private @touch(%m: memref<?xi8>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i8
  memref.store %one, %m[%c0] : memref<?xi8>
  return
}

func.func @on_stack(%bytes: index) {
  // ALLOCA: traps.mlir:[[@LINE+1]]:{{.*}} allocate
  %m = memref.alloca(%bytes) : memref<?xi8>
  call @touch(%m) : (memref<?xi8>) -> ()
  return
}

func.func private @free(%m: memref<4xf32>) attributes {no_inline} {
  // TWICE: traps.mlir:[[@LINE+2]]:3: error: {{.*}}free
  // FOREIGN: traps.mlir:[[@LINE+1]]:3: error: {{.*}}free
  memref.dealloc %m : memref<4xf32>
  return
}

func.func @free_twice() {
  %m = memref.alloc() : memref<4xf32>
  call @free(%m) : (memref<4xf32>) -> ()
  call @free(%m) : (memref<4xf32>) -> ()
  return
}

func.func @free_stack() {
  %m = memref.alloca() : memref<4xf32>
  call @free(%m) : (memref<4xf32>) -> ()
  return
}

// DEEP: traps.mlir:[[@LINE+1]]:1: error: {{.*}}stack is about to overflow
func.func @recurse(%n: i64) -> i64 {
  %deeper = call @recurse(%n) : (i64) -> i64
  %sum = arith.addi %deeper, %n : i64
  return %sum : i64
}

// WIDE: traps.mlir:[[@LINE+1]]:1: error: {{.*}}stack is about to overflow
func.func @recurse_wide(%n: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %fixed = memref.alloca() : memref<16000xi8>
  %m = memref.cast %fixed : memref<16000xi8> to memref<?xi8>
  call @touch(%m) : (memref<?xi8>) -> ()
  %deeper = call @recurse_wide(%n) : (i8) -> i8
  %kept = memref.load %m[%c0] : memref<?xi8>
  %sum = arith.addi %deeper, %kept : i8
  return %sum : i8
}
