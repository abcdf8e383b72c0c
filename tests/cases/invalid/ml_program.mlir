// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'ml_program.global' needs a value, since it is not mutable
ml_program.global private @g : tensor<2xf32>

// -----

// CHECK: error: 'ml_program.global_load' needs the global's type i64, got i32
ml_program.global private mutable @g : i64
func.func @f() {
  %0 = ml_program.global_load @g : i32
  return
}

// -----

// CHECK: error: 'ml_program.global_load_const' needs a global that is not mutable
ml_program.global private mutable @g : i64
func.func @f() {
  %0 = ml_program.global_load_const @g : i64
  return
}

// -----

// CHECK: error: 'ml_program.global_store' needs a global that is mutable
ml_program.global private @g(1) : i64
func.func @f(%x: i64) {
  ml_program.global_store @g = %x : i64
  return
}
