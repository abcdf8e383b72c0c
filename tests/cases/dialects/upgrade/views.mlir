// Views and vector ops that older verifiers let pass.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt -o %t

memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %grid = memref.get_global @grid : memref<3x4xi32>

  %vague = memref.subview %grid[1, 1] [2, 2] [1, 1] : memref<3x4xi32> to memref<2x2xi32, offset: ?, strides: [?, 1]>
  %0 = memref.load %vague[%c1, %c1] : memref<2x2xi32, offset: ?, strides: [?, 1]>
  vector.print %0 : i32 // CHECK: 10

  %rows = memref.subview %grid[1] [2] [1] : memref<3x4xi32> to memref<2x4xi32, offset: 4, strides: [4, 1]>
  %flat = memref.collapse_shape %rows [[0, 1]]
      : memref<2x4xi32, offset: 4, strides: [4, 1]> into memref<8xi32, affine_map<(d0) -> (d0 + 4)>>
  %1 = memref.load %flat[%c2] : memref<8xi32, affine_map<(d0) -> (d0 + 4)>>
  vector.print %1 : i32 // CHECK-NEXT: 6

  %square = memref.reinterpret_cast %grid to offset: [%c0], sizes: [%c2, %c2], strides: [%c2, %c1]
      : memref<3x4xi32> to memref<2x2xi32>
  %2 = memref.load %square[%c1, %c1] : memref<2x2xi32>
  vector.print %2 : i32 // CHECK-NEXT: 3

  %unsized = memref.cast %grid : memref<3x4xi32> to memref<3x?xi32>
  %whole = bufferization.to_tensor %unsized : memref<3x?xi32>
  %last = tensor.extract_slice %whole[2] [1] [1] : tensor<3x?xi32> to tensor<1x?xi32>
  %3 = tensor.dim %last, %c1 : tensor<1x?xi32>
  vector.print %3 : index // CHECK-NEXT: 4

  %floats = arith.constant dense<[1.5, -2.0, 0.5]> : vector<3xf32>
  %ints = arith.constant dense<[1, -2, 3]> : vector<3xi32>
  %4 = vector.reduction "max", %floats : vector<3xf32> into f32
  vector.print %4 : f32 // CHECK-NEXT: 1.5
  %5 = vector.reduction "min", %ints : vector<3xi32> into i32
  vector.print %5 : i32 // CHECK-NEXT: -2

  %lane = vector.extract %ints[2] : vector<i32> from vector<3xi32>
  %6 = vector.insert %lane, %ints[0] : vector<i32> into vector<3xi32>
  vector.print %6 : vector<3xi32> // CHECK-NEXT: ( 3, -2, 3 )

  %tall = vector.load %grid[%c1, %c1] : memref<3x4xi32>, vector<1x1x2xi32>
  vector.store %tall, %grid[%c0, %c0] : memref<3x4xi32>, vector<1x1x2xi32>
  %box = memref.alloca() : memref<vector<3xi32>>
  vector.store %ints, %box[] : memref<vector<3xi32>>, vector<3xi32>
  %7 = vector.load %box[] : memref<vector<3xi32>>, vector<3xi32>
  vector.print %7 : vector<3xi32> // CHECK-NEXT: ( 1, -2, 3 )
  %8 = memref.load %grid[%c0, %c1] : memref<3x4xi32>
  vector.print %8 : i32 // CHECK-NEXT: 6

  %pair = arith.constant dense<[1.0, 4.0]> : tensor<2xf32>
  %least = arith.constant dense<0.0> : tensor<f32>
  %greatest = linalg.reduce { arith.maxf } ins(%pair : tensor<2xf32>) outs(%least : tensor<f32>) dimensions = [0]
  %9 = tensor.extract %greatest[] : tensor<f32>
  vector.print %9 : f32 // CHECK-NEXT: 4
  return
}
