// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: text.mlir:[[@LINE+2]]:8: error: unknown op 'arith.adddi'; did you mean 'arith.addi'?
func.func @f(%value: i32) {
  %0 = arith.adddi %value, %value : i32
  return
}

// -----

// CHECK: error: unknown op 'arith.sqrt'; did you mean 'math.sqrt'?
func.func @f(%value: i32) {
  %0 = arith.sqrt %value : i32
  return
}

// -----

// CHECK: error: unknown op 'my.op': there is no dialect 'my'
"my.op"() : () -> ()

// -----

// CHECK: [[@LINE+2]]:27: error: use of undefined value '%valeu'; did you mean '%value'?
func.func @f(%value: i32) {
  %0 = arith.addi %value, %valeu : i32
  return
}

// -----

// CHECK: error: '%inner' is undefined here: its definition is in another region
func.func @f(%value: i32) {
  scf.execute_region {
    %inner = arith.constant 1 : i32
    scf.yield
  }
  %0 = arith.addi %inner, %inner : i32
  return
}

// -----

// CHECK: error: '%value' has type 'i32', but is used as 'i64'
func.func @f(%value: i32) {
  %0 = arith.addi %value, %value : i64
  return
}

// -----

// CHECK: error: redefinition of '%value'
func.func @f(%value: i32) {
  %value = arith.constant 1 : i32
  return
}

// -----

// CHECK: error: '%value' has no result #1
func.func @f(%value: i32) {
  %0 = arith.addi %value#1, %value : i32
  return
}

// -----

// CHECK: error: 'arith.constant' has 1 result, but 2 are named
func.func @f(%value: i32) {
  %0:2 = arith.constant 1 : i32
  return
}

// -----

// CHECK: [[@LINE+2]]:33: error: expected ':', found 'return'
func.func @f(%value: i32) {
  %0 = arith.addi %value, %value
  return
}

// -----

// CHECK: error: expected one of eq, ne,
func.func @f(%value: i32) {
  %0 = arith.cmpi less, %value, %value : i32
  return
}

// -----

// CHECK: error: reference to undefined block '^exti'; did you mean '^exit'?
func.func @f(%value: i32) {
  cf.br ^exti
  ^exit:
  return
}

// -----

// CHECK: error: 'arith.addi' operand #0 (%1) is used where its definition does not dominate it
func.func @f(%value: i32) {
  %0 = arith.addi %1, %1 : i32
  %1 = arith.addi %0, %0 : i32
  return
}

// -----

// CHECK: error: 'arith.addi' needs 2 operands, but has 1
func.func @f(%value: i32) {
  %0 = "arith.addi"(%value) : (i32) -> i32
  return
}

// -----

// CHECK: error: 'arith.cmpi' needs the attribute 'predicate', and has 'predicat'
func.func @f(%value: i32) {
  %0 = "arith.cmpi"(%value, %value) {predicat = 0} : (i32, i32) -> i1
  return
}

// -----

// CHECK: error: 'arith.addf' {{.*}} must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%value: i32) {
  %0 = arith.addf %value, %value : i32
  return
}

// -----

// CHECK: error: 'arith.sitofp' needs operands and results of one shape
func.func @f(%v: vector<2xi32>) {
  %0 = arith.sitofp %v : vector<2xi32> to vector<3xf32>
  return
}

// -----

// CHECK: error: 'memref.alloc' has an 'operandSegmentSizes' that disagrees with its operands
func.func @f(%value: i32) {
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: -1, 1>}> : () -> memref<f32>
  return
}

// -----

// CHECK: error: 'cf.br' has 0 block arguments, but its successor needs 1
func.func @f(%value: i32) {
  cf.br ^next
  ^next(%x: i32):
  return
}

// -----

// CHECK: error: 'func.return' must be the last op in its block
func.func @f(%value: i32) {
  return
  return
}

// -----

// CHECK: error: expected '}', found the end of the text
func.func @f() {
  return

// -----

// CHECK: error: this string has no closing quote on its line
module attributes {my.a = "open} {}

// -----

// CHECK: error: 256 is out of range for 'i8'
module attributes {my.a = 256 : i8} {}

// -----

// CHECK: error: 1 is not a value of 'f32'; a float has a decimal point
module attributes {my.a = 1 : f32} {}

// -----

// CHECK: error: this list has too many items
module attributes {my.a = dense<[1, 2, 3]> : tensor<2xi8>} {}

// -----

// CHECK: error: this string has 3 bytes, but 'tensor<2xi16>' takes 4
module attributes {my.a = dense<"0x010203"> : tensor<2xi16>} {}

// -----

// CHECK: error: the attribute 'k' is given twice
module attributes {my.a = {k, k}} {}

// -----

// CHECK: error: the alias '#mapp' is not defined above; did you mean '#map'?
#map = affine_map<() -> ()>
module attributes {my.a = #mapp} {}

// -----

// CHECK: error: this is not affine
module attributes {my.a = affine_map<(i, j) -> (i * j)>} {}

// -----

// CHECK: error: this layout is for rank 1, but the memref has rank 2
module attributes {my.a = memref<2x2xf32, strided<[1]>>} {}

// -----

// CHECK: error: unknown type 'tensr'; did you mean 'tensor'?
func.func private @f(tensr<2xf32>)
