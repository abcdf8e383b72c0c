// RUN: split-file %s %t
// RUN: not kiln run %O %t/tuple.mlir 2>&1 | FileCheck %s --check-prefix=TUPLE
// RUN: not kiln run %O %t/cast.mlir 2>&1 | FileCheck %s --check-prefix=CAST
// RUN: not kiln run %O %t/atomic.mlir 2>&1 | FileCheck %s --check-prefix=ATOMIC

// TUPLE: tuple.mlir:1:1: error: {{.*}}tuple<i32>, which has no form at run time
//--- tuple.mlir
func.func @main(%t: tuple<i32>) {
  return
}

// CAST: cast.mlir:2:{{.*}}unrealized_conversion_cast{{.*}}f32
//--- cast.mlir
func.func @main(%x: f32) -> i64 {
  %y = builtin.unrealized_conversion_cast %x : f32 to i64
  return %y : i64
}

// ATOMIC: atomic.mlir:2:{{.*}}at most 8 bytes
//--- atomic.mlir
func.func @main(%m: memref<i128>, %x: i128) {
  %old = memref.atomic_rmw addi %x, %m[] : (i128, memref<i128>) -> i128
  return
}
