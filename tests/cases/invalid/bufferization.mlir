// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'bufferization.alloc_tensor' takes no sizes beside a tensor to copy
func.func @f(%t: tensor<4x4xf32>, %i: index) {
  %0 = bufferization.alloc_tensor(%i) copy(%t) : tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'bufferization.clone' cannot clone memref<4x4xf32> as memref<16xf32>
func.func @f(%m: memref<4x4xf32>) {
  %0 = bufferization.clone %m : memref<4x4xf32> to memref<16xf32>
  return
}

// -----

// CHECK: error: 'bufferization.dealloc' needs a condition for each memref
func.func @f(%m: memref<4x4xf32>, %c: i1) {
  bufferization.dealloc (%m : memref<4x4xf32>) if (%c, %c)
  return
}

// -----

// CHECK: error: 'bufferization.dealloc_tensor' operand 'tensor' must be a tensor, but is 'memref<4x4xf32>'
func.func @f(%m: memref<4x4xf32>) {
  bufferization.dealloc_tensor %m : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'bufferization.materialize_in_destination' must say 'writable' if and only if its destination is a memref
func.func @f(%t: tensor<4x4xf32>, %m: memref<4x4xf32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
  return
}

// -----

// CHECK: error: 'bufferization.to_buffer' must keep the shape, got tensor<4x4xf32> and memref<?x4xf32>
func.func @f(%t: tensor<4x4xf32>) {
  %0 = bufferization.to_buffer %t : tensor<4x4xf32> to memref<?x4xf32>
  return
}

// -----

// CHECK: error: 'bufferization.to_tensor' needs one element type, got memref<4x4xf32> and tensor<4x4xi32>
func.func @f(%m: memref<4x4xf32>) {
  %0 = bufferization.to_tensor %m : memref<4x4xf32> to tensor<4x4xi32>
  return
}
