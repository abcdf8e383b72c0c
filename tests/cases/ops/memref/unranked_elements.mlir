// A memref may hold unranked memrefs, which outlive the memory that they were first stored in.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: not kiln run %O %s -e unwritten --arg 1 2>&1 | FileCheck %s --check-prefix=UNWRITTEN

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %item = arith.constant 7 : i32
  %row = memref.alloc() : memref<3xi32>
  %table = memref.alloc() : memref<4x5xi32>
  memref.store %item, %table[%one, %one] : memref<4x5xi32>
  %a = memref.cast %row : memref<3xi32> to memref<*xi32>
  %b = memref.cast %table : memref<4x5xi32> to memref<*xi32>
  %first = memref.alloc() : memref<2xmemref<*xi32>>
  %second = memref.alloca() : memref<2xmemref<*xi32>>
  memref.store %a, %first[%zero] : memref<2xmemref<*xi32>>
  memref.store %b, %first[%one] : memref<2xmemref<*xi32>>
  memref.copy %first, %second : memref<2xmemref<*xi32>> to memref<2xmemref<*xi32>>
  memref.store %a, %first[%one] : memref<2xmemref<*xi32>>

  %c = memref.load %second[%zero] : memref<2xmemref<*xi32>>
  %size = memref.dim %c, %zero : memref<*xi32>
  vector.print %size : index // CHECK: 3
  %d = memref.load %second[%one] : memref<2xmemref<*xi32>>
  %ranked = memref.cast %d : memref<*xi32> to memref<4x5xi32>
  %found = memref.load %ranked[%one, %one] : memref<4x5xi32>
  vector.print %found : i32 // CHECK-NEXT: 7
  return
}

// UNWRITTEN: unranked_elements.mlir:{{.*}} error: loads a memref that was never stored
func.func @unwritten(%i: index) -> i8 {
  %zero = arith.constant 0 : index
  %junk = arith.constant 1 : i64
  %bytes = memref.alloc() : memref<464xi8>
  %words = memref.view %bytes[%zero][] : memref<464xi8> to memref<58xi64>
  linalg.fill ins(%junk : i64) outs(%words : memref<58xi64>)
  %all = memref.view %bytes[%zero][] : memref<464xi8> to memref<2xmemref<*xi8>>
  %any = memref.load %all[%i] : memref<2xmemref<*xi8>>
  %ranked = memref.cast %any : memref<*xi8> to memref<?xi8, strided<[?], offset: ?>>
  %found = memref.load %ranked[%zero] : memref<?xi8, strided<[?], offset: ?>>
  return %found : i8
}
