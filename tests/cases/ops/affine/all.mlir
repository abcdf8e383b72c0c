// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

func.func private @show(%x: index) attributes {no_inline} {
  %wide = arith.index_cast %x : index to i64
  vector.print %wide : i64
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %c_7 = arith.constant -7 : index
  %five = call @hide(%c5) : (index) -> index
  %minus_seven = call @hide(%c_7) : (index) -> index

  // Division rounds down or up, and a remainder is never negative.
  // CHECK: -321
  // CHECK-NEXT: -209
  // CHECK-NEXT: 3
  // CHECK-NEXT: -321
  %thirds = affine.apply affine_map<(x) -> ((x floordiv 3) * 100 + (x ceildiv 3) * 10 - x mod 3 + 1)>(%minus_seven)
  %fourths = affine.apply affine_map<(x) -> ((x floordiv 4) * 100 + (x ceildiv 4) * 10 + x mod 4)>(%minus_seven)
  %fifths = affine.apply affine_map<(x)[n] -> (x mod n)>(%minus_seven)[%five]
  %folded = affine.apply affine_map<(x) -> ((x floordiv 3) * 100 + (x ceildiv 3) * 10 - x mod 3 + 1)>(%c_7)
  call @show(%thirds) : (index) -> ()
  call @show(%fourths) : (index) -> ()
  call @show(%fifths) : (index) -> ()
  call @show(%folded) : (index) -> ()

  // CHECK-NEXT: -7
  // CHECK-NEXT: 10
  %least = affine.min affine_map<(x)[n] -> (x, n * 2, 0)>(%minus_seven)[%five]
  %most = affine.max affine_map<(x)[n] -> (x, n * 2, 0)>(%minus_seven)[%five]
  call @show(%least) : (index) -> ()
  call @show(%most) : (index) -> ()

  // CHECK-NEXT: -1
  // CHECK-NEXT: 2
  // CHECK-NEXT: 2
  // CHECK-NEXT: -7
  %digits:3 = affine.delinearize_index %minus_seven into (%five, 3) : index, index, index
  %joined = affine.linearize_index [%digits#0, %digits#1, %digits#2] by (9, %five, 3) : index
  call @show(%digits#0) : (index) -> ()
  call @show(%digits#1) : (index) -> ()
  call @show(%digits#2) : (index) -> ()
  call @show(%joined) : (index) -> ()

  %grid = memref.alloc() : memref<4x8xindex>
  affine.parallel (%i, %j) = (0, max(0, symbol(%minus_seven))) to (4, min(8, symbol(%five) * 2)) {
    %cell = affine.linearize_index disjoint [%i, %j] by (4, 8) : index
    affine.store %cell, %grid[%i, %j] : memref<4x8xindex>
  }

  // Cells 10, 12 and 14, of which the first is left out.
  // CHECK-NEXT: 26
  %sum = affine.for %j = max affine_map<()[n] -> (n, 1)>()[%minus_seven] to
      min affine_map<()[n] -> (n + 1, 8)>()[%five] step 2 iter_args(%acc = %c0) -> index {
    affine.prefetch %grid[2, %j], read, locality<3>, data : memref<4x8xindex>
    %cell = affine.if affine_set<(j)[n] : (j - 2 >= 0, n - 5 == 0)>(%j)[%five] -> index {
      %loaded = affine.load %grid[symbol(%five) - 4, %j + 1] : memref<4x8xindex>
      affine.yield %loaded : index
    } else {
      affine.yield %c0 : index
    }
    %next = arith.addi %acc, %cell : index
    affine.yield %next : index
  }
  call @show(%sum) : (index) -> ()

  // CHECK-NEXT: ( 0, 29, 30, 31 )
  %tail = affine.vector_load %grid[3, symbol(%five)] : memref<4x8xindex>, vector<3xindex>
  affine.vector_store %tail, %grid[0, 1] : memref<4x8xindex>, vector<3xindex>
  %head = affine.vector_load %grid[0, 0] : memref<4x8xindex>, vector<4xindex>
  vector.print %head : vector<4xindex>
  memref.dealloc %grid : memref<4x8xindex>

  // CHECK-NEXT: 15
  // CHECK-NEXT: 5
  // CHECK-NEXT: 9
  %folds:3 = affine.parallel (%i) = (1) to (symbol(%five) + 1) step (2)
      reduce ("muli", "maximumf", "addf") -> (i32, f32, f32) {
    %int = arith.index_cast %i : index to i32
    %float = arith.sitofp %int : i32 to f32
    affine.yield %int, %float, %float : i32, f32, f32
  }
  vector.print %folds#0 : i32
  vector.print %folds#1 : f32
  vector.print %folds#2 : f32
  return
}
