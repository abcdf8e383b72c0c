// RUN: kiln opt %s | FileCheck %s
// RUN: kiln opt %s | mlir-opt -o %t

// CHECK-LABEL: func.func @buffers
// CHECK-NEXT: bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
// CHECK-NEXT: bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
// CHECK-NEXT: bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
// CHECK-NEXT: materialize_in_destination %t in %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: = memref.assume_alignment %m, 16
// CHECK-NEXT: memref.atomic_rmw maximumf
// CHECK:      %[[SIZE:.*]] = memref.dim %m
// CHECK:      %[[ROWS:.*]] = arith.divui %[[SIZE]], %c4
// CHECK-NEXT: output_shape [%[[ROWS]], 4]
func.func @buffers(%m: memref<?xf32>, %x: f32, %i: index) {
  %t = bufferization.to_tensor %m restrict writable : memref<?xf32>
  %0 = bufferization.to_memref %t read_only : memref<?xf32>
  %1 = bufferization.to_memref %t : tensor<?xf32> to memref<?xf32>
  %2 = bufferization.materialize_in_destination %t in %t : tensor<?xf32>
  memref.assume_alignment %m, 16 : memref<?xf32>
  %3 = memref.atomic_rmw maxf %x, %m[%i] : (f32, memref<?xf32>) -> f32
  %4 = memref.expand_shape %m [[0, 1]] : memref<?xf32> into memref<?x4xf32>
  return
}

// CHECK-LABEL: func.func @loops
// CHECK:      arith.maximumf
// CHECK-NEXT: scf.reduce(%x, %y : f32, f32) {
// CHECK:        arith.addf
// CHECK:      }, {
// CHECK:        arith.mulf
// CHECK:      scf.forall (%j) in (%n) shared_outs(%shared = %t)
// CHECK-NEXT:   scf.forall.in_parallel
func.func @loops(%n: index, %x: f32, %t: tensor<4xf32>) {
  %0:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %x) -> (f32, f32) {
    scf.reduce(%x) : f32 {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
    %y = arith.maxf %x, %x : f32
    scf.reduce(%y) : f32 {
    ^bb0(%a: f32, %b: f32):
      %product = arith.mulf %a, %b : f32
      scf.reduce.return %product : f32
    }
    scf.yield
  }
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  %1 = scf.foreach_thread (%j) in (%n) shared_outs(%shared = %t) -> (tensor<4xf32>) {
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %t into %shared[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @vectors
// CHECK-NEXT: vector.extract %m[1] : vector<4xf32> from vector<2x4xf32>
// CHECK-NEXT: vector.extract %m[1, 2] : f32 from vector<2x4xf32>
// CHECK-NEXT: vector.insert %x, %row {{ ?}}[3]
// CHECK-NEXT: %[[AT:.*]] = arith.index_cast %i : i32 to index
// CHECK-NEXT: vector.extract %row[%[[AT]]] : f32
// CHECK-NEXT: vector.broadcast %x : f32 to vector<f32>
// CHECK-NEXT: vector.insert %x, %one {{ ?}}[] : f32 into vector<f32>
// CHECK-NEXT: vector.reduction <maxnumf>
// CHECK-NEXT: vector.reduction <add>
// CHECK-NEXT: vector<4xf32> -> vector<8xf32>
// CHECK-NEXT: %[[ONES:.*]] = arith.constant dense<1.000000e+00> : vector<2xf32>
// CHECK-NEXT: vector.multi_reduction <mul>, %m, %[[ONES]] [1]
// CHECK-NEXT: vector.transfer_read {{.*}} {in_bounds = [true]}
// CHECK-NEXT: vector.extract %m[1]
// CHECK-NEXT: vector.transpose %m, [1, 0]
func.func @vectors(%m: vector<2x4xf32>, %i: i32, %n: index, %buffer: memref<?xf32>) {
  %row = vector.extract %m[1] : vector<2x4xf32>
  %x = vector.extract %m[1 : i32, 2 : i32] : vector<2x4xf32>
  %0 = vector.insert %x, %row[3 : i32] : f32 into vector<4xf32>
  %1 = vector.extractelement %row[%i : i32] : vector<4xf32>
  %one = vector.splat %x : vector<f32>
  %2 = vector.insertelement %x, %one[] : vector<f32>
  %3 = vector.reduction <maxf>, %row : vector<4xf32> into f32
  %4 = vector.reduction "add", %row : vector<4xf32> into f32
  %5 = vector.interleave %row, %row : vector<4xf32>
  %6 = vector.multi_reduction #vector.kind<mul>, %m [1] : vector<2x4xf32> to vector<2xf32>
  %7 = vector.transfer_read %buffer[%n], %x {masked = [false]} : memref<?xf32>, vector<4xf32>
  %8 = "vector.extract"(%m) {position = [1]} : (vector<2x4xf32>) -> vector<4xf32>
  %9 = "vector.transpose"(%m) {transp = [1, 0]} : (vector<2x4xf32>) -> vector<4x2xf32>
  return
}
