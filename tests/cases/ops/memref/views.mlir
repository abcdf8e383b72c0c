// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln opt - | mlir-opt | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

memref.global "private" constant @ramp : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
memref.global "private" constant @shape : memref<2xindex> = dense<[6, 2]>
memref.global "private" constant @bytes : memref<8xi8> = dense<[0, 0, 0, 0, 1, 1, 0, 0]> {alignment = 8 : i64}

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

// Prints the sizes, and the element at [1, 1].
func.func private @show(%unranked: memref<*xi32>) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %view = memref.cast %unranked : memref<*xi32> to !any
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %view
      : !any -> memref<i32>, index, index, index, index, index
  %element = memref.load %view[%c1, %c1] : !any
  %wide = arith.index_cast %element : i32 to index
  %rank = memref.rank %unranked : memref<*xi32>
  %all = vector.from_elements %rank, %offset, %sizes#0, %sizes#1, %strides#0, %strides#1, %wide : vector<7xindex>
  vector.print %all : vector<7xindex>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %one = call @hide(%c1) : (index) -> index
  %two = call @hide(%c2) : (index) -> index
  %ramp = memref.get_global @ramp : memref<3x4xi32>

  %part = memref.subview %ramp[%one, 0] [2, %two] [1, %two] : memref<3x4xi32> to memref<2x?xi32, strided<[4, ?], offset: ?>>
  %0 = memref.cast %part : memref<2x?xi32, strided<[4, ?], offset: ?>> to memref<*xi32>
  call @show(%0) : (memref<*xi32>) -> () // CHECK: ( 2, 4, 2, 2, 4, 2, 10 )

  %turned = memref.transpose %ramp (i, j) -> (j, i) : memref<3x4xi32> to memref<4x3xi32, strided<[1, 4]>>
  %1 = memref.cast %turned : memref<4x3xi32, strided<[1, 4]>> to memref<*xi32>
  call @show(%1) : (memref<*xi32>) -> () // CHECK-NEXT: ( 2, 0, 4, 3, 1, 4, 5 )

  %flat = memref.collapse_shape %ramp [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %loose = memref.cast %flat : memref<12xi32> to memref<?xi32>
  %wide = memref.expand_shape %loose [[0, 1]] output_shape [%two, 6] : memref<?xi32> into memref<?x6xi32>
  %2 = memref.cast %wide : memref<?x6xi32> to memref<*xi32>
  call @show(%2) : (memref<*xi32>) -> () // CHECK-NEXT: ( 2, 0, 2, 6, 6, 1, 7 )

  %shape = memref.get_global @shape : memref<2xindex>
  %tall = memref.reshape %ramp(%shape) : (memref<3x4xi32>, memref<2xindex>) -> memref<?x?xi32>
  %3 = memref.cast %tall : memref<?x?xi32> to memref<*xi32>
  call @show(%3) : (memref<*xi32>) -> () // CHECK-NEXT: ( 2, 0, 6, 2, 2, 1, 3 )

  %skewed = memref.reinterpret_cast %ramp to offset: [%one], sizes: [2, %two], strides: [5, 3]
      : memref<3x4xi32> to memref<2x?xi32, strided<[5, 3], offset: ?>>
  %4 = memref.cast %skewed : memref<2x?xi32, strided<[5, 3], offset: ?>> to memref<*xi32>
  call @show(%4) : (memref<*xi32>) -> () // CHECK-NEXT: ( 2, 1, 2, 2, 5, 3, 9 )

  %column = memref.subview %ramp[0, 2] [3, 1] [1, 1] : memref<3x4xi32> to memref<3xi32, strided<[4], offset: 2>>
  %far = memref.memory_space_cast %column : memref<3xi32, strided<[4], offset: 2>> to memref<3xi32, strided<[4], offset: 2>, 1>
  %ten = memref.load %far[%two] : memref<3xi32, strided<[4], offset: 2>, 1>
  vector.print %ten : i32 // CHECK-NEXT: 10

  %bytes = memref.get_global @bytes : memref<8xi8>
  %word = memref.view %bytes[%c4][] : memref<8xi8> to memref<i32>
  %joined = memref.load %word[] : memref<i32>
  vector.print %joined : i32 // CHECK-NEXT: 257
  return
}
