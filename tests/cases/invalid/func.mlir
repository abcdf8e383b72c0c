// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'func.call' refers to the undefined symbol '@helpr'; did you mean '@helper'?
func.func private @helper()
func.func @f(%value: i32) {
  call @helpr() : () -> ()
  return
}

// -----

// CHECK: error: 'func.call' argument #0 has type 'i32', but the callee needs 'f32'
func.func private @g(f32)
func.func @f(%value: i32) {
  call @g(%value) : (i32) -> ()
  return
}

// -----

// CHECK: error: 'func.call' needs a function, but names a 'memref.global'
memref.global @g : memref<f32>
func.func @f(%value: i32) {
  call @g() : () -> ()
  return
}

// -----

// CHECK: error: 'func.call_indirect' has 0 arguments, but the callee needs 1
func.func @f(%g: (i32) -> ()) {
  "func.call_indirect"(%g) : ((i32) -> ()) -> ()
  return
}

// -----

// CHECK: error: 'func.constant' result #0 has type '() -> ()'
func.func @f(%value: i32) {
  %0 = func.constant @f : () -> ()
  return
}

// -----

// CHECK: error: 'func.func' has no body, so it must be private
func.func @f()

// -----

// CHECK: error: 'func.func' has 0 entry arguments, but its type needs 1
func.func @f(i32) {
  return
}

// -----

// CHECK: error: 'func.func' attribute 'flag' of an argument or result needs a dialect's prefix
func.func private @f(i32 {flag})

// -----

// CHECK: error: redefinition of symbol '@f'
func.func private @f()
func.func private @f()

// -----

// CHECK: error: 'func.return' has 0 operands, but the function's type needs 1
func.func @f() -> i32 {
  return
}

// -----

// CHECK: error: 'func.return' must be directly in 'func.func'
func.return

// -----

// CHECK: is a 'return' missing?
func.func @f() {
  %0 = arith.constant 1 : i32
}
