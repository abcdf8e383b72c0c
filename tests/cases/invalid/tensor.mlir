// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'tensor.bitcast' needs integers or floats of one width, got f32 and i16
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.bitcast %t : tensor<4x4xf32> to tensor<4x4xi16>
  return
}

// -----

// CHECK: error: 'tensor.cast' needs shapes that agree, got tensor<4x4xf32> and tensor<5x?xf32>
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.cast %t : tensor<4x4xf32> to tensor<5x?xf32>
  return
}

// -----

// CHECK: error: 'tensor.collapse_shape' needs groups that list the 2 dimensions of tensor<4x4xf32> in order
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<4x4xf32> into tensor<16xf32>
  return
}

// -----

// CHECK: error: 'tensor.concat' needs shapes that agree, got tensor<8x4xf32> and tensor<9x4xf32>
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.concat dim(0) %t, %t : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<9x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.concat' needs a dimension below 2, got 2
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.concat dim(2) %t : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.dim' needs a source of rank 1 or more, got tensor<f32>
func.func @f(%t: tensor<f32>, %i: index) {
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

// CHECK: error: 'tensor.empty' needs 0 dynamic sizes for tensor<4xf32>, got 1
func.func @f(%t: tensor<4x4xf32>, %i: index) {
  %0 = tensor.empty(%i) : tensor<4xf32>
  return
}

// -----

// CHECK: error: 'tensor.expand_shape' has an output_shape that disagrees with tensor<4x2x2xf32> in dimension 1
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.expand_shape %t [[0], [1, 2]] output_shape [4, 1, 4] : tensor<4x4xf32> into tensor<4x2x2xf32>
  return
}

// -----

// CHECK: error: 'tensor.extract' needs 2 indices, got 1
func.func @f(%t: tensor<4x4xf32>, %i: index) {
  %0 = tensor.extract %t[%i] : tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.extract_slice' needs its slice to be tensor<2x2xf32>, or that without some sizes of 1, got tensor<2xf32>
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

// CHECK: error: 'tensor.extract_slice' needs 2 entries in its offsets, got 3
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.extract_slice %t[0, 0, 0] [2, 2, 2] [1, 1, 1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

// CHECK: error: 'tensor.from_elements' needs an element for each place in tensor<2xindex>, got 1
func.func @f(%t: tensor<4x4xf32>, %i: index) {
  %0 = tensor.from_elements %i : tensor<2xindex>
  return
}

// -----

// CHECK: error: 'tensor.gather' needs a piece of tensor<4x4xf32> for each coordinate in tensor<3x1xindex>, got tensor<3x5xf32>
func.func @f(%t: tensor<4x4xf32>, %at: tensor<3x1xindex>) {
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>
  return
}

// -----

// CHECK: error: 'tensor.generate' needs a body that takes 2 indices
func.func @f() {
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2x2xindex>
  return
}

// -----

// CHECK: error: 'tensor.yield' must give f32, got index
func.func @f() {
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xf32>
  return
}

// -----

// CHECK: error: 'tensor.insert' needs 2 indices, got 1
func.func @f(%t: tensor<4x4xf32>, %i: index, %x: f32) {
  %0 = tensor.insert %x into %t[%i] : tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.insert_slice' has a slice that is out of bounds along dimension 0 of tensor<4x4xf32>
func.func @f(%t: tensor<4x4xf32>) {
  %0 = tensor.insert_slice %t into %t[1, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.pad' needs a result of size 5 in dimension 0, got tensor<4x4xf32>
func.func @f(%t: tensor<4x4xf32>, %x: f32) {
  %0 = tensor.pad %t low[1, 0] high[0, 0] {
  ^bb0(%j: index, %k: index):
    tensor.yield %x : f32
  } : tensor<4x4xf32> to tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.parallel_insert_slice' must be directly in 'scf.forall.in_parallel'
func.func @f(%t: tensor<4x4xf32>) {
  tensor.parallel_insert_slice %t into %t[0, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.rank' operand 'tensor' must be a tensor, but is 'memref<4x4xf32>'
func.func @f(%m: memref<4x4xf32>) {
  %0 = tensor.rank %m : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.reshape' must keep the number of elements, got tensor<4x4xf32> and tensor<15xf32>
func.func @f(%t: tensor<4x4xf32>, %s: tensor<1xindex>) {
  %0 = tensor.reshape %t(%s) : (tensor<4x4xf32>, tensor<1xindex>) -> tensor<15xf32>
  return
}

// -----

// CHECK: error: 'tensor.scatter' must promise that its coordinates are 'unique'
func.func @f(%t: tensor<4x4xf32>, %at: tensor<4x1xindex>) {
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0])
      : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x1xindex>) -> tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.splat' needs 1 dynamic sizes for tensor<?xindex>, got 0
func.func @f(%t: tensor<4x4xf32>, %i: index) {
  %0 = tensor.splat %i : tensor<?xindex>
  return
}
