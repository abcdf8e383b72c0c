// Allocation, globals and every kind of view, each read back through one element.
memref.global "private" @grid : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %grid = memref.get_global @grid : memref<2x3xi32>
  memref.prefetch %grid[%c1, %c0], read, locality<3>, data : memref<2x3xi32>

  %flipped = memref.transpose %grid (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %a = memref.load %flipped[%c2, %c0] : memref<3x2xi32, strided<[1, 3]>>
  vector.print %a : i32

  %column = memref.subview %grid[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  %b = memref.load %column[%c1] : memref<2xi32, strided<[3], offset: 1>>
  vector.print %b : i32

  %odd = memref.reinterpret_cast %grid to offset: [1], sizes: [3], strides: [2] : memref<2x3xi32> to memref<3xi32, strided<[2], offset: 1>>
  %c = memref.load %odd[%c2] : memref<3xi32, strided<[2], offset: 1>>
  vector.print %c : i32

  %three = arith.constant 3 : index
  %shape = memref.alloca() : memref<2xindex>
  memref.store %three, %shape[%c0] : memref<2xindex>
  memref.store %c2, %shape[%c1] : memref<2xindex>
  %tall = memref.reshape %grid(%shape) : (memref<2x3xi32>, memref<2xindex>) -> memref<?x?xi32>
  %d = memref.load %tall[%c1, %c1] : memref<?x?xi32>
  vector.print %d : i32

  %any = memref.cast %tall : memref<?x?xi32> to memref<*xi32>
  %rank = memref.rank %any : memref<*xi32>
  %rows = memref.dim %any, %c0 : memref<*xi32>
  vector.print %rank : index
  vector.print %rows : index

  %raw = memref.alloc() {alignment = 64} : memref<16xi8>
  %bytes = memref.assume_alignment %raw, 64 : memref<16xi8>
  %words = memref.view %bytes[%c4][%c2] : memref<16xi8> to memref<?xi32>
  %word = arith.constant 0x01010101 : i32
  memref.store %word, %words[%c0] : memref<?xi32>
  %e = memref.load %bytes[%c4] : memref<16xi8>
  vector.print %e : i8
  memref.dealloc %raw : memref<16xi8>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: 3
// CHECK-NEXT: 5
// CHECK-NEXT: 6
// CHECK-NEXT: 4
// CHECK-NEXT: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 1
