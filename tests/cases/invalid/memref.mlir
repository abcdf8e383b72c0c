// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'memref.alloc' needs 1 dynamic sizes for memref<?xf32>, got 0
func.func @f() {
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

// CHECK: error: 'memref.alloc' needs an alignment that is a power of two, got 3
func.func @f() {
  %0 = memref.alloc() {alignment = 3} : memref<4xf32>
  return
}

// -----

// CHECK: error: 'memref.alloca' needs 0 symbols for its layout, got 1
func.func @f(%i: index) {
  %0 = memref.alloca()[%i] : memref<4xf32>
  return
}

// -----

// CHECK: error: 'memref.alloca_scope' needs a body with no arguments
func.func @f() {
  "memref.alloca_scope"() ({
  ^bb0(%i: index):
    memref.alloca_scope.return
  }) : () -> ()
  return
}

// -----

// CHECK: error: 'memref.alloca_scope.return' must give (f32), got (index)
func.func @f(%i: index) {
  %0 = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %i : index
  }
  return
}

// -----

// CHECK: error: 'memref.alloca_scope.return' must be directly in 'memref.alloca_scope'
func.func @f() {
  memref.alloca_scope.return
}

// -----

// CHECK: error: 'memref.assume_alignment' needs an alignment that is a power of two, got 12
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.assume_alignment %m, 12 : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.atomic_rmw' cannot apply 'addi' to f32
func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  %0 = memref.atomic_rmw addi %x, %m[%i, %i] : (f32, memref<4x4xf32>) -> f32
  return
}

// -----

// CHECK: error: 'memref.atomic_yield' must give (f32), got (index)
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x4xf32> {
  ^bb0(%x: f32):
    memref.atomic_yield %i : index
  }
  return
}

// -----

// CHECK: error: 'memref.generic_atomic_rmw' needs a body that takes one f32
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x4xf32> {
  ^bb0(%x: i32):
    %y = arith.bitcast %x : i32 to f32
    memref.atomic_yield %y : f32
  }
  return
}

// -----

// CHECK: error: 'memref.store' has effects, which the body of an atomic update must not
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x4xf32> {
  ^bb0(%x: f32):
    memref.store %x, %m[%i, %i] : memref<4x4xf32>
    memref.atomic_yield %x : f32
  }
  return
}

// -----

// CHECK: error: 'memref.cast' cannot cast memref<4x4xf32> to memref<4x4xf32, strided<[8, 1]>>
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, strided<[8, 1]>>
  return
}

// -----

// CHECK: error: 'memref.collapse_shape' cannot collapse dimensions of memref<4x4xf32, strided<[8, 1]>> that are not contiguous
func.func @f(%m: memref<4x4xf32, strided<[8, 1]>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32, strided<[1]>>
  return
}

// -----

// CHECK: error: 'memref.copy' needs shapes that agree, got memref<4x4xf32> and memref<4x5xf32>
func.func @f(%m: memref<4x4xf32>, %n: memref<4x5xf32>) {
  memref.copy %m, %n : memref<4x4xf32> to memref<4x5xf32>
  return
}

// -----

// CHECK: error: 'memref.dealloc' operand 'memref' must be a memref, but is 'tensor<4x4xf32>'
func.func @f(%t: tensor<4x4xf32>) {
  memref.dealloc %t : tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.dim' needs a source of rank 1 or more, got memref<f32>
func.func @f(%m: memref<f32>, %i: index) {
  %0 = memref.dim %m, %i : memref<f32>
  return
}

// -----

// CHECK: error: 'memref.distinct_objects' needs one or more memrefs, and a result of the type of each
func.func @f() {
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

// CHECK: error: 'memref.expand_shape' needs memref<4x2x3xf32> to collapse to memref<4x6xf32>, got memref<4x4xf32>
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x4xf32> into memref<4x2x3xf32>
  return
}

// -----

// CHECK: error: 'memref.extract_aligned_pointer_as_index' result 'address' must be index, but is 'i64'
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.extract_aligned_pointer_as_index %m : memref<4x4xf32> -> i64
  return
}

// -----

// CHECK: error: 'memref.extract_strided_metadata' needs the results memref<f32>, index, index, index, index, index
func.func @f(%m: memref<4x4xf32>) {
  %0:4 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index, index, index
  return
}

// -----

// CHECK: error: 'memref.get_global' needs the global's type memref<2xf32>, got memref<3xf32>
memref.global @g : memref<2xf32> = uninitialized
func.func @f() {
  %0 = memref.get_global @g : memref<3xf32>
  return
}

// -----

// CHECK: error: 'memref.global' needs a memref of static shape, got memref<?xf32>
memref.global @g : memref<?xf32>

// -----

// CHECK: error: 'memref.global' needs an initial value that matches memref<2xf32>, got tensor<2xi32>
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1> : tensor<2xi32>}> : () -> ()

// -----

// CHECK: error: 'memref.load' needs 2 indices, got 1
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %0 = memref.load %m[%i] : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.memory_space_cast' may change only the memory space, got memref<4x4xf32> and memref<?x4xf32, 1>
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.memory_space_cast %m : memref<4x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

// CHECK: error: 'memref.prefetch' needs a locality from 0 to 3
func.func @f(%m: memref<4x4xf32>, %i: index) {
  memref.prefetch %m[%i, %i], read, locality<4>, data : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.rank' operand 'memref' must be a memref, but is 'tensor<4x4xf32>'
func.func @f(%t: tensor<4x4xf32>) {
  %0 = memref.rank %t : tensor<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.realloc' needs memrefs of rank 1 and identity layout, got memref<4x4xf32> and memref<8xf32>
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.realloc %m : memref<4x4xf32> to memref<8xf32>
  return
}

// -----

// CHECK: error: 'memref.reinterpret_cast' has an offset other than memref<4xf32> has
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [4], strides: [1] : memref<4x4xf32> to memref<4xf32>
  return
}

// -----

// CHECK: error: 'memref.reshape' needs a shape of 1 sizes, got memref<2xindex>
func.func @f(%m: memref<4x4xf32>, %s: memref<2xindex>) {
  %0 = memref.reshape %m(%s) : (memref<4x4xf32>, memref<2xindex>) -> memref<16xf32>
  return
}

// -----

// CHECK: error: 'memref.store' needs 2 indices, got 0
func.func @f(%m: memref<4x4xf32>, %x: f32) {
  memref.store %x, %m[] : memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.subview' needs its slice to be memref<2x2xf32, strided<[4, 1], offset: 5>>, or that without some sizes of 1, got memref<2x2xf32>
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}

// -----

// CHECK: error: 'memref.subview' has a slice that is out of bounds along dimension 1 of memref<4x4xf32>
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.subview %m[0, 3] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 3>>
  return
}

// -----

// CHECK: error: 'memref.transpose' needs a permutation of 2 dimensions
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<4x4xf32> to memref<4x4xf32>
  return
}

// -----

// CHECK: error: 'memref.view' needs a source of rank 1 and of i8, got memref<4x4xf32>
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %0 = memref.view %m[%i][] : memref<4x4xf32> to memref<2xi32>
  return
}

// -----

// CHECK: error: 'memref.alloca_scope' has an empty block
func.func @f() {
  "memref.alloca_scope"() ({ ^empty: }) : () -> ()
  return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'memref.dma_start' needs a source, a target, a count and a tag
func.func @f(%a: memref<4x4xf32>, %tag: memref<1xi32>, %i: index) {
  memref.dma_start %a[%i], %a[%i, %i], %i, %tag[%i] : memref<4x4xf32>, memref<4x4xf32>, memref<1xi32>
  return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'memref.dma_start' needs a source and a target of one element type
func.func @f(%a: memref<4xf32>, %tag: memref<1xi32>, %i: index) {
  memref.dma_start %a[%i], %tag[%i], %i, %tag[%i] : memref<4xf32>, memref<1xi32>, memref<1xi32>
  return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'memref.dma_wait' needs a tag
func.func @f(%tag: memref<1xi32>, %i: index) {
  memref.dma_wait %tag[%i] : memref<1xi32>
  return
}
