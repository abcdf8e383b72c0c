// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed s/no_inline/may_inline/ %s | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | diff - <(mlir-opt %s)
// RUN: mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt | diff - <(mlir-opt %s)

func.func private @test(%m: vector<2x3xi32>, %i: index, %x: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %b = memref.alloca() : memref<2x3xi32>
  vector.transfer_write %m, %b[%c0, %c0] {in_bounds = [true, true]} : vector<2x3xi32>, memref<2x3xi32>
  %padded = vector.transfer_read %b[%i, %i], %x : memref<2x3xi32>, vector<2x3xi32>
  vector.print %padded : vector<2x3xi32>
  // CHECK: ( ( 5, 6, 9 ), ( 9, 9, 9 ) )
  %column = vector.transfer_read %b[%c0, %i], %x {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<2x3xi32>, vector<3x2xi32>
  vector.print %column : vector<3x2xi32>
  // CHECK-NEXT: ( ( 2, 2 ), ( 5, 5 ), ( 9, 9 ) )
  vector.transfer_write %m, %b[%c0, %i] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x3xi32>, memref<2x3xi32>
  // The rows of this vector are padded in memory, and those of the memref are not.
  %view = vector.type_cast %b : memref<2x3xi32> to memref<vector<2x3xi32>>
  %whole = memref.load %view[] : memref<vector<2x3xi32>>
  vector.print %whole : vector<2x3xi32>
  // CHECK-NEXT: ( ( 1, 1, 4 ), ( 4, 2, 5 ) )

  %rows = memref.alloca() : memref<2xvector<3xi32>>
  %nines = vector.broadcast %x : i32 to vector<3xi32>
  vector.transfer_write %m, %rows[%c0] : vector<2x3xi32>, memref<2xvector<3xi32>>
  %elements = vector.transfer_read %rows[%i], %nines : memref<2xvector<3xi32>>, vector<2x3xi32>
  vector.print %elements : vector<2x3xi32>
  // CHECK-NEXT: ( ( 4, 5, 6 ), ( 9, 9, 9 ) )

  %t = arith.constant dense<0> : tensor<2x3xi32>
  %u = vector.transfer_write %m, %t[%i, %c0] : vector<2x3xi32>, tensor<2x3xi32>
  %new = vector.transfer_read %u[%i, %c0], %x : tensor<2x3xi32>, vector<3xi32>
  vector.print %new : vector<3xi32>
  // CHECK-NEXT: ( 1, 2, 3 )
  %old = vector.transfer_read %t[%i, %c0], %x : tensor<2x3xi32>, vector<i32>
  vector.print %old : vector<i32>
  // CHECK-NEXT: ( 0 )

  // Integers narrower than a byte take one each, as they do for scalar access.
  %nibbles = memref.alloca() : memref<2x3xi4>
  %narrow = arith.trunci %m : vector<2x3xi32> to vector<2x3xi4>
  vector.transfer_write %narrow, %nibbles[%c0, %c0] : vector<2x3xi4>, memref<2x3xi4>
  %nibble = memref.load %nibbles[%i, %i] : memref<2x3xi4>
  vector.print %nibble : i4
  // CHECK-NEXT: 5
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %i = arith.constant 1 : index
  %x = arith.constant 9 : i32
  call @test(%m, %i, %x) : (vector<2x3xi32>, index, i32) -> ()
  return
}
