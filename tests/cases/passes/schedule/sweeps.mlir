// RUN: kiln opt %s --cpu=x86-64-v3 --passes=generalize,canonicalize,schedule,canonicalize,cse | FileCheck %s

// CHECK-LABEL: func.func @transposes_in_registers(
// CHECK-NOT:   vector.gather
// CHECK:       vector.shuffle {{.*}} : vector<8xf32>, vector<8xf32>
func.func @transposes_in_registers(%x: memref<64x32xf32>, %y: memref<32x64xf32>) {
  linalg.transpose ins(%x : memref<64x32xf32>) outs(%y : memref<32x64xf32>) permutation = [1, 0]
  return
}

// CHECK-LABEL: func.func @masks_the_edge(
// CHECK:       vector.maskedstore
func.func @masks_the_edge(%x: memref<5x7xf32>, %y: memref<5x7xf32>) {
  linalg.exp ins(%x : memref<5x7xf32>) outs(%y : memref<5x7xf32>)
  return
}

// CHECK-LABEL: func.func @threads_share_one_long_sum(
// CHECK:       kiln.parallel
// CHECK:       vector.reduction <add>
// CHECK:       vector.reduction <add>
func.func @threads_share_one_long_sum(%x: memref<1000000xf32>, %y: memref<f32>) {
  linalg.reduce { arith.addf } ins(%x : memref<1000000xf32>) outs(%y : memref<f32>) dimensions = [0]
  return
}

// Each element is the one just written, so the order shows.
// CHECK-LABEL: func.func @leaves_a_shift_in_place_alone(
// CHECK:       linalg.generic
func.func @leaves_a_shift_in_place_alone(%x: memref<100xf32>) {
  %from = memref.subview %x[0] [99] [1] : memref<100xf32> to memref<99xf32, strided<[1]>>
  %to = memref.subview %x[1] [99] [1] : memref<100xf32> to memref<99xf32, strided<[1], offset: 1>>
  linalg.exp ins(%from : memref<99xf32, strided<[1]>>) outs(%to : memref<99xf32, strided<[1], offset: 1>>)
  return
}

// CHECK-LABEL: func.func @tests_a_dynamic_stride(
// CHECK:       scf.if
// CHECK:       vector.store
// CHECK:       else
// CHECK:       vector.maskedstore {{.*}} strided<[?], offset: ?>>
// CHECK-NOT:   linalg.generic
func.func @tests_a_dynamic_stride(%y: memref<?xf32, strided<[?]>>, %value: f32) {
  linalg.fill ins(%value : f32) outs(%y : memref<?xf32, strided<[?]>>)
  return
}
