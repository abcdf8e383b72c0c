// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines

// The loops are long enough to be shared among threads.
func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c300 = arith.constant 300 : index
  %n = call @hide(%c300) : (index) -> index

  %cube = memref.alloc(%n, %n) : memref<7x?x?xindex>
  scf.parallel (%i, %j, %k) = (%c0, %c0, %c0) to (%c7, %n, %n) step (%c1, %c1, %c1) {
    %value = affine.apply affine_map<(i, j, k) -> (i * 1000000 + j * 1000 + k)>(%i, %j, %k)
    memref.store %value, %cube[%i, %j, %k] : memref<7x?x?xindex>
  }

  // CHECK: 141779205000
  // CHECK-NEXT: 5299298
  %folded:2 = scf.parallel (%i, %j, %k) = (%c1, %c2, %c0) to (%c7, %n, %n) step (%c2, %c3, %c2)
      init (%c0, %c3) -> (index, index) {
    %value = memref.load %cube[%i, %j, %k] : memref<7x?x?xindex>
    scf.reduce(%value, %value : index, index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: index, %b: index):
      %is_greater = arith.cmpi sgt, %a, %b : index
      %greater = arith.select %is_greater, %a, %b : index
      scf.reduce.return %greater : index
    }
  }
  vector.print %folded#0 : index
  vector.print %folded#1 : index

  // An empty loop gives its initial value.
  // CHECK-NEXT: 7
  %empty = scf.parallel (%i, %j) = (%c0, %n) to (%n, %c3) step (%c1, %c1) init (%c7) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  vector.print %empty : index

  // CHECK-NEXT: 7
  // CHECK-NEXT: 1298
  scf.forall (%j, %k) = (1, 3) to (%n, 300) step (2, 4) {
    memref.store %c7, %cube[%c0, %j, %k] : memref<7x?x?xindex>
  }
  %written = affine.load %cube[0, 299, 299] : memref<7x?x?xindex>
  %skipped = affine.load %cube[0, 1, 298] : memref<7x?x?xindex>
  vector.print %written : index
  vector.print %skipped : index
  memref.dealloc %cube : memref<7x?x?xindex>

  // CHECK-NEXT: ( 0, 0, 1, 1, 2, 2 )
  %blank = tensor.empty() : tensor<6xindex>
  %pairs = scf.forall (%i) in (3) shared_outs(%all = %blank) -> tensor<6xindex> {
    %pair = tensor.splat %i : tensor<2xindex>
    %at = arith.muli %i, %c2 : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %pair into %all[%at] [2] [1] : tensor<2xindex> into tensor<6xindex>
    }
  }
  %lanes = vector.transfer_read %pairs[%c0], %c0 : tensor<6xindex>, vector<6xindex>
  vector.print %lanes : vector<6xindex>
  return
}
