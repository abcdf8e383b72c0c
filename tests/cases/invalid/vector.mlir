// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'vector.bitcast' needs the same rows
func.func @f(%v: vector<4xf32>) {
  %r = vector.bitcast %v : vector<4xf32> to vector<4xi16>
  return
}

// -----

// CHECK: error: 'vector.broadcast' cannot stretch
func.func @f(%v: vector<4xf32>) {
  %r = vector.broadcast %v : vector<4xf32> to vector<4x3xf32>
  return
}

// -----

// CHECK: error: 'vector.compressstore' needs 1 indices, got 2
func.func @f(%v: vector<4xf32>, %i: index, %k: vector<4xi1>, %b: memref<8xf32>) {
  vector.compressstore %b[%i, %i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.constant_mask' has the bound 5
func.func @f() {
  %r = vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

// CHECK: error: 'vector.constant_mask' needs all of its bounds to be 0
func.func @f() {
  %r = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

// CHECK: error: 'vector.contract' needs a reduction loop
func.func @f(%v: vector<4xf32>) {
  %r = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.contract' needs an operand of type
func.func @f(%v: vector<4xf32>, %w: vector<2x3xf32>, %x: f32) {
  %r = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} %w, %v, %x : vector<2x3xf32>, vector<4xf32> into f32
  return
}

// -----

// CHECK: error: 'vector.create_mask' needs 2 bounds, got 1
func.func @f(%i: index) {
  %r = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

// CHECK: error: 'vector.deinterleave' needs a source of type
func.func @f(%w: vector<2x3xf32>) {
  %p, %q = vector.deinterleave %w : vector<2x3xf32> -> vector<2x1xf32>
  return
}

// -----

// CHECK: error: 'vector.expandload' cannot access
func.func @f(%i: index, %k: vector<4xi1>, %b: memref<8xf32>, %n: vector<4xi32>) {
  %r = vector.expandload %b[%i], %k, %n : memref<8xf32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return
}

// -----

// CHECK: error: 'vector.extract' has the index 4
func.func @f(%v: vector<4xf32>) {
  %r = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.extract_strided_slice' has a slice of size 2 at 3
func.func @f(%v: vector<4xf32>) {
  %r = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

// CHECK: error: 'vector.fma' {{.*}}a vector of floats
func.func @f(%n: vector<4xi32>) {
  %r = vector.fma %n, %n, %n : vector<4xi32>
  return
}

// -----

// CHECK: error: 'vector.from_elements' needs 2 elements, got 1
func.func @f(%x: f32) {
  %r = vector.from_elements %x : vector<2xf32>
  return
}

// -----

// CHECK: error: 'vector.gather' needs indices of type
func.func @f(%w: vector<2x3xf32>, %i: index, %k: vector<4xi1>, %b: memref<8xf32>, %n: vector<4xi32>) {
  %r = vector.gather %b[%i] [%n], %k, %w : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<2x3xf32> into vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.insert' needs a part of type vector<3xf32>
func.func @f(%v: vector<4xf32>, %w: vector<2x3xf32>) {
  %r = vector.insert %v, %w[0] : vector<4xf32> into vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.insert_strided_slice' needs strides of 1
func.func @f(%v: vector<4xf32>) {
  %r = vector.insert_strided_slice %v, %v {offsets = [0], strides = [2]} : vector<4xf32> into vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.interleave' needs a result of type vector<8xf32>
func.func @f(%v: vector<4xf32>) {
  %r = vector.interleave %v, %v : vector<4xf32> -> vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.load' needs a last dimension of stride 1
func.func @f(%i: index, %s: memref<8xf32, strided<[2]>>) {
  %r = vector.load %s[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.mask' cannot mask this 'arith.addf'
func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  %r = vector.mask %k { arith.addf %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.mask' needs a mask of type vector<2x3xi1>
func.func @f(%w: vector<2x3xf32>, %x: f32, %k: vector<4xi1>) {
  %r = vector.mask %k { vector.multi_reduction <add>, %w, %x [0, 1] : vector<2x3xf32> to f32 } : vector<4xi1> -> f32
  return
}

// -----

// CHECK: error: 'vector.maskedload' needs a mask of type
func.func @f(%w: vector<2x3xf32>, %i: index, %k: vector<4xi1>, %g: memref<4x4xf32>) {
  %r = vector.maskedload %g[%i, %i], %k, %w : memref<4x4xf32>, vector<4xi1>, vector<2x3xf32> into vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.maskedstore' needs an alignment that is a power of two
func.func @f(%v: vector<4xf32>, %i: index, %k: vector<4xi1>, %b: memref<8xf32>) {
  vector.maskedstore %b[%i], %k, %v {alignment = 3} : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.multi_reduction' reduces dimension 1
func.func @f(%v: vector<4xf32>, %x: f32) {
  %r = vector.multi_reduction <add>, %v, %x [1] : vector<4xf32> to f32
  return
}

// -----

// CHECK: error: 'vector.outerproduct' needs a 1-D vector
func.func @f(%v: vector<4xf32>, %w: vector<2x3xf32>) {
  %r = vector.outerproduct %w, %v : vector<2x3xf32>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.print' takes no value
func.func @f(%x: f32) {
  vector.print %x : f32 str "a"
  return
}

// -----

// CHECK: error: 'vector.reduction' cannot combine f32 with 'xor'
func.func @f(%v: vector<4xf32>) {
  %r = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

// CHECK: error: 'vector.scan' needs an initial value of type
func.func @f(%v: vector<4xf32>, %w: vector<2x3xf32>) {
  %p, %q = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0 : i64} : vector<2x3xf32>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.scatter' has a result exactly if
func.func @f(%v: vector<4xf32>, %i: index, %k: vector<4xi1>, %n: vector<4xi32>, %t: tensor<8xf32>) {
  vector.scatter %t[%i] [%n], %k, %v : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.shape_cast' cannot make 6 elements of 4
func.func @f(%v: vector<4xf32>) {
  %r = vector.shape_cast %v : vector<4xf32> to vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.shuffle' picks position 8 of 8
func.func @f(%v: vector<4xf32>) {
  %r = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.step' {{.*}}a 1-D vector of indices
func.func @f() {
  %r = vector.step : vector<4xi32>
  return
}

// -----

// CHECK: error: 'vector.store' needs a memref of at least the rank
func.func @f(%w: vector<2x3xf32>, %i: index, %b: memref<8xf32>) {
  vector.store %w, %b[%i] : memref<8xf32>, vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.to_elements' needs 4 elements, got 1
func.func @f(%v: vector<4xf32>) {
  %r = "vector.to_elements"(%v) : (vector<4xf32>) -> f32
  return
}

// -----

// CHECK: error: 'vector.transfer_read' needs 1 in_bounds flags, got 2
func.func @f(%x: f32, %i: index, %b: memref<8xf32>) {
  %r = vector.transfer_read %b[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.transfer_write' needs each result of its permutation map
func.func @f(%v: vector<4xf32>, %i: index, %b: memref<8xf32>) {
  vector.transfer_write %v, %b[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32>
  return
}

// -----

// CHECK: error: 'vector.transpose' needs a permutation of 2 dimensions
func.func @f(%w: vector<2x3xf32>) {
  %r = vector.transpose %w, [0, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.type_cast' cannot view
func.func @f(%b: memref<8xf32>) {
  %r = vector.type_cast %b : memref<8xf32> to memref<vector<4xf32>>
  return
}

// -----

// CHECK: error: 'vector.yield' {{.*}}vector.mask
func.func @f() {
  vector.yield
}
