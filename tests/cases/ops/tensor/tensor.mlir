// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln opt - | mlir-opt | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

// Prints the elements in row-major order, then -1 for each lane that is left.
func.func private @show(%t: tensor<?x?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %v = vector.transfer_read %flat[%c0], %none : tensor<?xi32>, vector<8xi32>
  vector.print %v : vector<8xi32>
  return
}

!grid = tensor<?x?xi32>

func.func private @ramp(%rows: index, %columns: index) -> !grid attributes {no_inline} {
  %t = tensor.generate %rows, %columns {
  ^bb0(%i: index, %j: index):
    %before = arith.muli %i, %columns : index
    %place = arith.addi %before, %j : index
    %element = arith.index_cast %place : index to i32
    tensor.yield %element : i32
  } : !grid
  return %t : !grid
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i32
  %one = call @hide(%c1) : (index) -> index
  %two = call @hide(%c2) : (index) -> index
  %ramp = call @ramp(%c2, %c3) : (index, index) -> !grid

  %five = tensor.extract %ramp[%one, %two] : !grid
  vector.print %five : i32 // CHECK: 5
  %inserted = tensor.insert %nine into %ramp[%c0, %one] : !grid
  call @show(%inserted) : (!grid) -> () // CHECK-NEXT: ( 0, 9, 2, 3, 4, 5, -1, -1 )

  %sides = tensor.extract_slice %ramp[0, 0] [%two, %two] [1, 2] : !grid to !grid
  call @show(%sides) : (!grid) -> () // CHECK-NEXT: ( 0, 2, 3, 5, -1, -1, -1, -1 )
  %pair = tensor.from_elements %five, %nine : tensor<2xi32>
  %column = tensor.insert_slice %pair into %ramp[0, %one] [2, 1] [1, 1] : tensor<2xi32> into !grid
  call @show(%column) : (!grid) -> () // CHECK-NEXT: ( 0, 5, 2, 3, 9, 5, -1, -1 )

  %fives = tensor.splat %five[%two, %one] : !grid
  %joined = tensor.concat dim(1) %fives, %ramp : (!grid, !grid) -> !grid
  call @show(%joined) : (!grid) -> () // CHECK-NEXT: ( 5, 0, 1, 2, 5, 3, 4, 5 )
  %padded = tensor.pad %fives low[0, %one] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %element = arith.index_cast %j : index to i32
    tensor.yield %element : i32
  } : !grid to !grid
  call @show(%padded) : (!grid) -> () // CHECK-NEXT: ( 0, 5, 2, 3, 0, 5, 2, 3 )

  %shape = tensor.from_elements %c3, %two : tensor<2xindex>
  %tall = tensor.reshape %ramp(%shape) : (!grid, tensor<2xindex>) -> !grid
  %four = tensor.extract %tall[%two, %c0] : !grid
  vector.print %four : i32 // CHECK-NEXT: 4
  %cube = tensor.expand_shape %tall [[0], [1, 2]] output_shape [%c3, 1, %two] : !grid into tensor<?x1x?xi32>
  %unranked = tensor.cast %cube : tensor<?x1x?xi32> to tensor<*xi32>
  %rank = tensor.rank %unranked : tensor<*xi32>
  %size = tensor.dim %unranked, %two : tensor<*xi32>
  vector.print %rank : index // CHECK-NEXT: 3
  vector.print %size : index // CHECK-NEXT: 2

  %exact = tensor.cast %ramp : !grid to tensor<2x3xi32>
  %where = tensor.from_elements %two, %c0 : tensor<2x1xindex>
  %gathered = tensor.gather %exact[%where] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %0 = tensor.cast %gathered : tensor<2x2xi32> to !grid
  call @show(%0) : (!grid) -> () // CHECK-NEXT: ( 2, 5, 0, 3, -1, -1, -1, -1 )
  %elsewhere = tensor.from_elements %c0, %one : tensor<2x1xindex>
  %scattered = tensor.scatter %gathered into %exact[%elsewhere] scatter_dims([1]) unique
      : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  %1 = tensor.cast %scattered : tensor<2x3xi32> to !grid
  call @show(%1) : (!grid) -> () // CHECK-NEXT: ( 2, 0, 2, 5, 3, 5, -1, -1 )

  %empty = tensor.empty(%two, %c3) : !grid
  %swapped = scf.forall (%row) in (%two) shared_outs(%out = %empty) -> (!grid) {
    %other = arith.subi %one, %row : index
    %line = tensor.extract_slice %ramp[%other, 0] [1, 3] [1, 1] : !grid to tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%row, 0] [1, 3] [1, 1] : tensor<3xi32> into !grid
    }
  }
  call @show(%swapped) : (!grid) -> () // CHECK-NEXT: ( 3, 4, 5, 0, 1, 2, -1, -1 )

  %halves = arith.constant dense<[0.5, 2.0]> : tensor<2xf32>
  %bits = tensor.bitcast %halves : tensor<2xf32> to tensor<2xi32>
  %word = tensor.extract %bits[%one] : tensor<2xi32>
  vector.print %word : i32 // CHECK-NEXT: 1073741824
  return
}
