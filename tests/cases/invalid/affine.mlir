// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'affine.apply' needs a map with one result, got 2
func.func @f(%n: index) {
  %r = affine.apply affine_map<(i) -> (i, i)>(%n)
  return
}

// -----

// CHECK: error: the map takes 1 dimensions and 1 symbols, got 2 and 0
func.func @f(%n: index) {
  %r = affine.min affine_map<(i)[s] -> (i, s)>(%n, %n)
  return
}

// -----

// CHECK: error: 'affine.min' needs at least one result
func.func @f(%n: index) {
  %r = affine.min affine_map<(i) -> ()>(%n)
  return
}

// -----

// CHECK: error: 'affine.max' needs 1 operands for its map, got 0
func.func @f() {
  %r = "affine.max"() <{map = affine_map<(i) -> (i)>}> : () -> index
  return
}

// -----

// CHECK: error: 'affine.delinearize_index' needs a positive basis, got 0
func.func @f(%n: index) {
  %r:2 = affine.delinearize_index %n into (2, 0) : index, index
  return
}

// -----

// CHECK: error: 'affine.linearize_index' needs 3 or 4 indices for its basis, got 1
func.func @f(%n: index) {
  %r = affine.linearize_index [%n] by (2, 3, 4) : index
  return
}

// -----

// CHECK: error: 'affine.for' needs a positive step, got 0
func.func @f() {
  affine.for %i = 0 to 4 step 0 {}
  return
}

// -----

// CHECK: error: a bound with several results needs 'min' before it
func.func @f() {
  affine.for %i = 0 to affine_map<() -> (4, 5)>() {}
  return
}

// -----

// CHECK: error: 'affine.if' needs an else region
func.func @f(%n: index, %x: f32) {
  %r = affine.if affine_set<(i) : (i >= 0)>(%n) -> f32 { affine.yield %x : f32 }
  return
}

// -----

// CHECK: error: 'affine.load' needs 2 subscripts, got 1
func.func @f(%n: index, %m: memref<4x4xf32>) {
  %r = affine.load %m[%n] : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'affine.store' needs 2 subscripts, got 3
func.func @f(%x: f32, %m: memref<4x4xf32>) {
  affine.store %x, %m[0, 0, 0] : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'affine.vector_load' needs a vector of f32
func.func @f(%m: memref<4x4xf32>) {
  %r = affine.vector_load %m[0, 0] : memref<4x4xf32>, vector<4xi32>
  return
}

// -----

// CHECK: error: 'affine.vector_store' needs a vector of f32
func.func @f(%m: memref<4x4xf32>, %v: vector<4xi32>) {
  affine.vector_store %v, %m[0, 0] : memref<4x4xf32>, vector<4xi32>
  return
}

// -----

// CHECK: error: 'affine.prefetch' needs a locality from 0 to 3, got 4
func.func @f(%m: memref<4x4xf32>) {
  affine.prefetch %m[0, 0], read, locality<4>, data : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'affine.parallel' cannot reduce f32 by "addi"
func.func @f(%x: f32) {
  %r = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}

// -----

// CHECK: error: 'affine.yield' needs 0 operands, got 1
func.func @f(%x: f32) {
  affine.for %i = 0 to 4 { affine.yield %x : f32 }
  return
}
