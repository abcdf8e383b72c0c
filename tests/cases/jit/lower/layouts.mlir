// RUN: kiln run %O %s | FileCheck %s

#tiles = affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>

func.func private @number(%m: memref<?x3xindex, #tiles>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %rows = memref.dim %m, %c0 : memref<?x3xindex, #tiles>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %c3 step %c1 {
      %row = arith.muli %i, %c3 : index
      %n = arith.addi %row, %j : index
      memref.store %n, %m[%i, %j] : memref<?x3xindex, #tiles>
    }
  }
  return
}

func.func private @tiled(%rows: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %m = memref.alloc(%rows) : memref<?x3xindex, #tiles>
  call @number(%m) : (memref<?x3xindex, #tiles>) -> ()
  %dense = memref.alloc() : memref<3x3xindex>
  memref.copy %m, %dense : memref<?x3xindex, #tiles> to memref<3x3xindex>
  %flat = memref.collapse_shape %dense [[0, 1]] : memref<3x3xindex> into memref<9xindex>
  %all = vector.load %flat[%c0] : memref<9xindex>, vector<9xindex>
  vector.print %all : vector<9xindex>
  return
}

func.func private @with_symbols(%offset: index, %stride: index) attributes {no_inline} {
  %c2 = arith.constant 2 : index
  %m = memref.alloc()[%offset, %stride] : memref<3xindex, strided<[?], offset: ?>, 1>
  memref.store %c2, %m[%c2] : memref<3xindex, strided<[?], offset: ?>, 1>
  %base, %o, %size, %s = memref.extract_strided_metadata %m
      : memref<3xindex, strided<[?], offset: ?>, 1> -> memref<index, 1>, index, index, index
  vector.print %o : index
  vector.print %s : index
  return
}

func.func private @pass_on(%m: memref<*xf32>) -> memref<*xf32> attributes {no_inline} {
  return %m : memref<*xf32>
}

func.func private @unranked(%dim: index) attributes {no_inline} {
  %m = memref.alloca() : memref<2x3x5xf32>
  %any = memref.cast %m : memref<2x3x5xf32> to memref<*xf32>
  %back = call @pass_on(%any) : (memref<*xf32>) -> memref<*xf32>
  %rank = memref.rank %back : memref<*xf32>
  %size = memref.dim %back, %dim : memref<*xf32>
  vector.print %rank : index
  vector.print %size : index
  return
}

func.func private @nested(%i: index) attributes {no_inline} {
  %rows = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi7>
  %inner = memref.alloc() : memref<3xvector<2x3xi7>>
  %outer = memref.alloca() : memref<3xmemref<3xvector<2x3xi7>>>
  memref.store %inner, %outer[%i] : memref<3xmemref<3xvector<2x3xi7>>>
  %found = memref.load %outer[%i] : memref<3xmemref<3xvector<2x3xi7>>>
  memref.store %rows, %found[%i] : memref<3xvector<2x3xi7>>
  %seen = memref.load %inner[%i] : memref<3xvector<2x3xi7>>
  vector.print %seen : vector<2x3xi7>
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  // CHECK: ( 0, 1, 2, 3, 4, 5, 6, 7, 8 )
  call @tiled(%c3) : (index) -> ()
  // CHECK-NEXT: 2
  // CHECK-NEXT: 3
  call @with_symbols(%c2, %c3) : (index, index) -> ()
  // CHECK-NEXT: 3
  // CHECK-NEXT: 5
  call @unranked(%c2) : (index) -> ()
  // CHECK-NEXT: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
  call @nested(%c2) : (index) -> ()
  return
}
