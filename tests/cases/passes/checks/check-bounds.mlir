// RUN: kiln opt %s --passes=lower-affine,check-shapes,canonicalize,cse,check-bounds | FileCheck %s --implicit-check-not=kiln.check
// RUN: kiln opt %s --passes=lower-affine,check-shapes,check-bounds --no-bounds-checks | FileCheck %s --check-prefix=OFF --implicit-check-not="out of bounds"

// OFF: but must have size

// CHECK-LABEL: func.func @triangle_within_its_own_sizes(
func.func @triangle_within_its_own_sizes(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 1 to %n {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %x = affine.load %m[%i - %j - 1] : memref<?xf32>
      affine.store %x, %m[symbol(%n) - %j - 2] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @tiles_steps_and_remainders(
func.func @tiles_steps_and_remainders(%m: memref<?xf32>, %fixed: memref<64xf32>, %any: index) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %tile = 0 to %n step 32 {
    %size = affine.min affine_map<(t)[n] -> (32, n - t)>(%tile)[%n]
    %part = memref.subview %m[%tile] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    affine.for %i = 0 to %size {
      %x = affine.load %m[%tile + %i] : memref<?xf32>
      affine.store %x, %fixed[symbol(%any) mod 61 + %i floordiv 8] : memref<64xf32>
      affine.store %x, %part[%i] : memref<?xf32, strided<[1], offset: ?>>
    }
  }
  affine.for %i = 0 to 64 step 8 {
    %v = affine.vector_load %fixed[%i] : memref<64xf32>, vector<8xf32>
    affine.vector_store %v, %fixed[56 - %i] : memref<64xf32>, vector<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @masked_tail(
func.func @masked_tail(%m: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<8xi1>
    vector.maskedstore %m[%i], %mask, %v : memref<?xf32>, vector<8xi1>, vector<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @only_the_guarded_branch(
// CHECK:         } else {
// CHECK:           kiln.check
func.func @only_the_guarded_branch(%m: memref<4xf32>, %table: memref<256xf32>, %i: index, %byte: i8) {
  %at = arith.index_castui %byte : i8 to index
  %x = memref.load %table[%at] : memref<256xf32>
  affine.if affine_set<()[i] : (i >= 0, 3 - i >= 0)>()[%i] {
    memref.store %x, %m[%i] : memref<4xf32>
  } else {
    memref.store %x, %m[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func.func @repeats_merge(
// CHECK:         kiln.check {{.*}}"index {} is out of bounds for dimension 0 of size {}"
func.func @repeats_merge(%m: memref<?xf32>, %i: index) {
  %x = memref.load %m[%i] : memref<?xf32>
  %y = arith.addf %x, %x : f32
  memref.store %y, %m[%i] : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @linear_index_leaves_the_nest(
// CHECK:         kiln.check
// CHECK:         scf.for
// CHECK:           scf.for
func.func @linear_index_leaves_the_nest(%m: memref<?xf32>, %rows: index, %cols: index, %x: f32) {
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %cols {
      affine.store %x, %m[%i * symbol(%cols) + %j] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @clamped_index_gets_an_unchecked_copy(
// CHECK:         scf.if
// CHECK:           memref.store
// CHECK:         } else {
// CHECK:           scf.for
// CHECK:             kiln.check
func.func @clamped_index_gets_an_unchecked_copy(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    %next = affine.min affine_map<(i)[n] -> (i + 1, n - 1)>(%i)[%n]
    memref.store %x, %m[%next] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @print_holds_it_back(
// CHECK:         scf.for
// CHECK:           kiln.check
func.func @print_holds_it_back(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %x = affine.load %m[%i] : memref<?xf32>
    vector.print %x : f32
  }
  return
}

// CHECK-LABEL: func.func @shapes_are_checked_once_and_first(
// CHECK-COUNT-2: kiln.check
// CHECK-COUNT-3: linalg.generic
#id = affine_map<(i) -> (i)>
#copy = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
func.func @shapes_are_checked_once_and_first(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  linalg.generic #copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  }
  linalg.generic #copy ins(%b : memref<?xf32>) outs(%c : memref<?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  }
  linalg.generic #copy ins(%c : memref<?xf32>) outs(%a : memref<?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  }
  return
}
