// The functions that test_checks.py calls: once with the `good` arguments, and once with the `bad`,
// which must trap at the op after `traps`. f(...) is an array of f32 with those sizes.

// good: f(1, 4), 3
// bad: f(1, 4), 7
func.func @load(%m: memref<?x?xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  // traps: OUT_OF_BOUNDS index 7 is out of bounds for dimension 1 of size 4
  %r = memref.load %m[%c0, %i] : memref<?x?xf32>
  return %r : f32
}

// good: f(4), 0
// bad: f(4), -1
func.func @store(%m: memref<?xf32>, %i: index) {
  %x = arith.constant 1.0 : f32
  // traps: OUT_OF_BOUNDS index -1 is out of bounds for dimension 0 of size 4
  memref.store %x, %m[%i] : memref<?xf32>
  return
}

// good: f(4), 3
// bad: f(4), 4
func.func @atomic(%m: memref<?xf32>, %i: index) -> f32 {
  %x = arith.constant 1.0 : f32
  // traps: OUT_OF_BOUNDS index 4
  %r = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<?xf32>) -> f32
  return %r : f32
}

// good: f(4), 3
// bad: f(4), 4
func.func @generic_atomic(%m: memref<?xf32>, %i: index) -> f32 {
  %x = arith.constant 1.0 : f32
  // traps: OUT_OF_BOUNDS index 4
  %r = memref.generic_atomic_rmw %m[%i] : memref<?xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %x : f32
  }
  return %r : f32
}

// good: f(4), 3
// bad: f(0), 0
func.func @extract(%t: tensor<?xf32>, %i: index) -> f32 {
  // traps: OUT_OF_BOUNDS index 0 is out of bounds for dimension 0 of size 0
  %r = tensor.extract %t[%i] : tensor<?xf32>
  return %r : f32
}

// good: 3
// bad: 4
func.func @extract_of_splat(%i: index) -> f32 {
  %t = arith.constant dense<2.0> : tensor<4xf32>
  // traps: OUT_OF_BOUNDS index 4
  %r = tensor.extract %t[%i] : tensor<4xf32>
  return %r : f32
}

// good: f(4), 3
// bad: f(4), 4
func.func @extract_of_fill(%e: tensor<?xf32>, %i: index) -> f32 {
  %x = arith.constant 1.0 : f32
  %t = linalg.fill ins(%x : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  // traps: OUT_OF_BOUNDS index 4
  %r = tensor.extract %t[%i] : tensor<?xf32>
  return %r : f32
}

// good: f(4), 3
// bad: f(4), 4
func.func @insert(%t: tensor<?xf32>, %i: index) -> tensor<?xf32> {
  %x = arith.constant 1.0 : f32
  // traps: OUT_OF_BOUNDS index 4
  %r = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(5), f(3)
// bad: f(4), f(3)
func.func @extract_in_generic(%t: tensor<?xf32>, %o: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%o : tensor<?xf32>) {
  ^bb0(%p: f32):
    %i = linalg.index 0 : index
    %j = arith.addi %i, %i : index
    // traps: OUT_OF_BOUNDS index 4
    %e = tensor.extract %t[%j] : tensor<?xf32>
    linalg.yield %e : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(2, 3), 2
// bad: f(2, 3), 3
func.func @load_across_rows(%m: memref<?x?xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  // traps: OUT_OF_BOUNDS element 6 is out of bounds for a memref that spans 6
  %lanes = vector.load %m[%c0, %i] : memref<?x?xf32>, vector<4xf32>
  %r = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %r : f32
}

// good: f(3, 5)[::-1], 1
// bad: f(3, 5)[::-1], 2
func.func @store_in_reversed_rows(%m: memref<?x?xf32, strided<[?, 1], offset: ?>>, %i: index) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  // traps: OUT_OF_BOUNDS element 15
  vector.store %v, %m[%c0, %i] : memref<?x?xf32, strided<[?, 1], offset: ?>>, vector<4xf32>
  return
}

// good: f(3), 2
// bad: f(3), 3
func.func @tail_mask(%m: memref<?xf32>, %k: index) {
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %mask = vector.create_mask %k : vector<4xi1>
  // traps: OUT_OF_BOUNDS element 3
  vector.maskedstore %m[%c1], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

// good: f(0), -5
// bad: f(0), 1
func.func @empty_mask(%m: memref<?xf32>, %k: index) {
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %mask = vector.create_mask %k : vector<4xi1>
  // traps: OUT_OF_BOUNDS element 1
  vector.maskedstore %m[%c1], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

// good: f(2), -1, 6
// bad: f(2), -1, 7
func.func @any_mask(%m: memref<?xf32>, %i: index, %k: index) -> f32 {
  %v = arith.constant dense<1.0> : vector<4xf32>
  %bits = arith.index_cast %k : index to i4
  %one = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %one : vector<1xi4> to vector<4xi1>
  // traps: OUT_OF_BOUNDS element -1
  %lanes = vector.maskedload %m[%i], %mask, %v
      : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %r = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %r : f32
}

// good: f(2), 12
// bad: f(2), 7
func.func @expand(%m: memref<?xf32>, %k: index) -> f32 {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %bits = arith.index_cast %k : index to i4
  %one = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %one : vector<1xi4> to vector<4xi1>
  // traps: OUT_OF_BOUNDS element 2
  %lanes = vector.expandload %m[%c0], %mask, %v
      : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %r = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %r : f32
}

// good: f(2), 9
// bad: f(2), 11
func.func @compress(%m: memref<?xf32>, %k: index) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %bits = arith.index_cast %k : index to i4
  %one = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %one : vector<1xi4> to vector<4xi1>
  // traps: OUT_OF_BOUNDS element 2
  vector.compressstore %m[%c0], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

// good: f(4), 9
// bad: f(4), 13
func.func @gather(%m: memref<?xf32>, %k: index) -> f32 {
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %bits = arith.index_cast %k : index to i4
  %one = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %one : vector<1xi4> to vector<4xi1>
  %at = arith.constant dense<[0, 9, -3, 2]> : vector<4xi32>
  // traps: OUT_OF_BOUNDS element -2
  %lanes = vector.gather %m[%c1] [%at], %mask, %v
      : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %r = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %r : f32
}

// good: f(11), 11
// bad: f(10), 11
func.func @scatter(%m: memref<?xf32>, %k: index) {
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %bits = arith.index_cast %k : index to i4
  %one = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %one : vector<1xi4> to vector<4xi1>
  %at = arith.constant dense<[0, 9, -3, 2]> : vector<4xi32>
  // traps: OUT_OF_BOUNDS element 10
  vector.scatter %m[%c1] [%at], %mask, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// good: f(5, 1), 1
// bad: f(5, 1), 2
func.func @transfer_in_bounds(%m: memref<?x?xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  // traps: OUT_OF_BOUNDS index 5 is out of bounds for dimension 0 of size 5
  vector.transfer_write %v, %m[%i, %c0] {in_bounds = [true], permutation_map = affine_map<(a, b) -> (a)>} : vector<4xf32>, memref<?x?xf32>
  return
}

// good: f(2), 3
// bad: f(2), 5
func.func @transfer_masked(%m: memref<?xf32>, %k: index) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  %bits = arith.index_cast %k : index to i4
  %one = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %one : vector<1xi4> to vector<4xi1>
  // traps: OUT_OF_BOUNDS index 2
  vector.transfer_write %v, %m[%c0], %mask {in_bounds = [true]} : vector<4xf32>, memref<?xf32>
  return
}

// good: f(2), 9
// bad: f(2), -1
func.func @transfer_start(%t: tensor<?xf32>, %i: index) -> f32 {
  %x = arith.constant 1.0 : f32
  // traps: OUT_OF_BOUNDS index -1 is before the start of dimension 0
  %lanes = vector.transfer_read %t[%i], %x : tensor<?xf32>, vector<4xf32>
  %r = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %r : f32
}

// good: f(2, 2), 1
// bad: f(2, 2), 2
func.func @transfer_row(%m: memref<?x?xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1.0> : vector<4xf32>
  // traps: OUT_OF_BOUNDS index 2
  vector.transfer_write %v, %m[%i, %c0] : vector<4xf32>, memref<?x?xf32>
  return
}

// good: f(4), 3
// bad: f(4), 4
func.func @lane(%m: memref<?xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %all = vector.load %m[%c0] : memref<?xf32>, vector<4xf32>
  // traps: OUT_OF_BOUNDS index 4 is out of bounds for dimension 0 of size 4
  %r = vector.extract %all[%i] : f32 from vector<4xf32>
  return %r : f32
}

// good: 2.0, 3
// bad: 2.0, 4
func.func @new_lane(%y: f32, %i: index) -> f32 {
  %v = arith.constant dense<1.0> : vector<4xf32>
  // traps: OUT_OF_BOUNDS index 4
  %lanes = vector.insert %y, %v[%i] : f32 into vector<4xf32>
  %r = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %r : f32
}

// good: f(6), 2
// bad: f(6), 3
func.func @reinterpret(%m: memref<?xf32>, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  // traps: OUT_OF_BOUNDS the view reaches element 8 of a buffer that has 6
  %view = memref.reinterpret_cast %m to offset: [0], sizes: [%n, 3], strides: [3, 1]
      : memref<?xf32> to memref<?x3xf32>
  %r = memref.load %view[%c1, %c1] : memref<?x3xf32>
  return %r : f32
}

// good: misaligned(4)
// bad: misaligned(1)
func.func @alignment(%m: memref<?xf32>) {
  // traps: MISALIGNED the buffer starts 4 bytes past the promised alignment of 16
  %r = memref.assume_alignment %m, 16 : memref<?xf32>
  return
}

// good: f(4), 4, 9
// bad: f(4), 4, 0
func.func @step(%m: memref<?xf32>, %n: index, %s: index) {
  %c0 = arith.constant 0 : index
  %x = arith.constant 1.0 : f32
  // traps: LOOP_STEP step is 0
  scf.parallel (%i) = (%c0) to (%n) step (%s) { memref.store %x, %m[%i] : memref<?xf32> }
  return
}

// good: f(2, 3), f(3, 4), f(2, 4)
// bad: f(2, 3), f(5, 4), f(2, 4)
func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  // traps: SHAPE_MISMATCH has size
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// good: f(3), f(3)
// bad: f(3), f(4)
func.func @elementwise(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH has size
  %r = arith.addf %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(6), f(3), f(4)
// bad: f(5), f(3), f(4)
func.func @window(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH index 5 is out of bounds for dimension 0 of operand #0
  %r = linalg.conv_1d ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(0), f(3), f(0)
// bad: f(0), f(1), f(1)
func.func @empty_window(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH index 0
  %r = linalg.conv_1d ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(4), f(4)
// bad: f(9), f(5)
func.func @reversed_map(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH index -1
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) {
  ^bb0(%p: f32, %q: f32):
    linalg.yield %p : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(5), f(9)
// bad: f(4), f(9)
func.func @map_with_remainder(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH index 4
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> ((i * 2) mod 6)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) {
  ^bb0(%p: f32, %q: f32):
    linalg.yield %p : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(3), f(3)
// bad: f(3), f(2)
func.func @softmax(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH dimension 0 of the destination has size 2, but must have size 3
  %r = linalg.softmax dimension(0) ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(6), f(2, 3), 3
// bad: f(5), f(2, 3), 3
func.func @pack(%a: tensor<?xf32>, %b: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  // traps: SHAPE_MISMATCH tiles of 3 cannot cover
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%n] into %b
      : tensor<?xf32> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// good: f(5), f(2, 3), 3
// bad: f(5), f(2, 0), 0
func.func @tile_size(%a: tensor<?xf32>, %b: tensor<?x?xf32>, %n: index) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH the tile size 0 is not positive
  %r = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [%n] into %a
      : tensor<?x?xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(6), f(2, 3), 3
// bad: f(7), f(2, 3), 3
func.func @tile_count(%a: tensor<?xf32>, %b: tensor<?x?xf32>, %n: index) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH has size 2, but must have size 3
  %r = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [%n] into %a
      : tensor<?x?xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(4)
// bad: f(5)
func.func @tensor_cast(%t: tensor<?xf32>) -> tensor<4xf32> {
  // traps: SHAPE_MISMATCH dimension 0 of the source has size 5, but must have size 4
  %r = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// good: f(1, 2)
// bad: f(2)
func.func @cast_rank(%t: tensor<*xf32>) -> tensor<?x?xf32> {
  // traps: SHAPE_MISMATCH the source has rank 1, but must have rank 2
  %r = tensor.cast %t : tensor<*xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// good: f(4, 4)[:1, :2]
// bad: f(4, 4)[:2, :2]
func.func @cast_stride(%m: memref<?x?xf32, strided<[?, ?], offset: ?>>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // traps: SHAPE_MISMATCH dimension 0 of the source has stride 4, but must have stride 2
  %dense = memref.cast %m : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32>
  %r = memref.load %dense[%c0, %c1] : memref<?x?xf32>
  return %r : f32
}

// good: f(4), 0
// bad: f(4), 2
func.func @cast_offset(%m: memref<?xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %part = memref.subview %m[%i] [1] [1] : memref<?xf32> to memref<1xf32, strided<[1], offset: ?>>
  // traps: SHAPE_MISMATCH offset 2, but must have offset 0
  %dense = memref.cast %part : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32>
  %r = memref.load %dense[%c0] : memref<1xf32>
  return %r : f32
}

// good: f(3), f(3)
// bad: f(3), f(2)
func.func @copy(%a: memref<?xf32>, %b: memref<?xf32>) {
  // traps: SHAPE_MISMATCH has size 2
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
}

// good: f(3, 2), f(3, 2)
// bad: f(3, 2), f(3, 1)
func.func @unranked_copy(%a: memref<*xf32>, %b: memref<*xf32>) {
  // traps: SHAPE_MISMATCH dimension 1 of the destination has size 1
  memref.copy %a, %b : memref<*xf32> to memref<*xf32>
  return
}

// good: f(3), f(3)
// bad: f(3), f(2)
func.func @materialize(%a: tensor<?xf32>, %b: memref<?xf32>) {
  // traps: SHAPE_MISMATCH has size 2
  bufferization.materialize_in_destination %a in writable %b : (tensor<?xf32>, memref<?xf32>) -> ()
  return
}

// good: f(5), 2, 3
// bad: f(5), 3, 3
func.func @slice(%t: tensor<?xf32>, %i: index, %n: index) -> tensor<?xf32> {
  // traps: OUT_OF_BOUNDS a slice of size 3 at offset 3 is out of bounds for dimension 0 of size 5
  %r = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(5), 9, 0
// bad: f(5), 1, -1
func.func @slice_size(%t: tensor<?xf32>, %i: index, %n: index) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH the size -1 is negative
  %r = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: f(5), -1
// bad: f(5), 2 ** 62
func.func @subview_stride(%m: memref<?xf32>, %s: index) -> f32 {
  %c1 = arith.constant 1 : index
  // traps: OUT_OF_BOUNDS the slice's index
  %part = memref.subview %m[4] [5] [%s] : memref<?xf32> to memref<5xf32, strided<[?], offset: 4>>
  %r = memref.load %part[%c1] : memref<5xf32, strided<[?], offset: 4>>
  return %r : f32
}

// good: f(2), f(1, 3), 2
// bad: f(2), f(1, 3), 3
func.func @insert_slice(%a: tensor<?xf32>, %b: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  // traps: SHAPE_MISMATCH dimension 0 of the source has size 2, but must have size 3
  %r = tensor.insert_slice %a into %b[0, 0] [1, %n] [1, 1] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// good: f(2), f(5), 4
// bad: f(2), f(5), 5
func.func @parallel_insert(%a: tensor<2xf32>, %b: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %r = scf.forall (%i) = (0) to (%n) step (2) shared_outs(%o = %b) -> tensor<?xf32> {
    scf.forall.in_parallel {
      // traps: OUT_OF_BOUNDS at offset 4
      tensor.parallel_insert_slice %a into %o[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}

// good: f(9), 3
// bad: f(0), 2 ** 32
func.func @reshape(%t: tensor<?xf32>, %n: index) -> tensor<?x?xf32> {
  %s = tensor.from_elements %n, %n : tensor<2xindex>
  // traps: SHAPE_MISMATCH cannot reshape 0 elements
  %r = tensor.reshape %t(%s) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// good: f(8), 2
// bad: f(9), 2
func.func @expand_shape(%t: tensor<?xf32>, %n: index) -> tensor<?x4xf32> {
  // traps: SHAPE_MISMATCH has size 9, but must have size 8
  %r = tensor.expand_shape %t [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// good: f(3, 4)[:, ::2]
// bad: f(3, 4)[:, :2]
func.func @collapse_shape(%m: memref<?x?xf32, strided<[?, ?], offset: ?>>) -> f32 {
  %c1 = arith.constant 1 : index
  // traps: SHAPE_MISMATCH has stride 4, but must have stride 2
  %flat = memref.collapse_shape %m [[0, 1]]
      : memref<?x?xf32, strided<[?, ?], offset: ?>> into memref<?xf32, strided<[?], offset: ?>>
  %r = memref.load %flat[%c1] : memref<?xf32, strided<[?], offset: ?>>
  return %r : f32
}

// good: f(1, 2), f(3, 2)
// bad: f(1, 2), f(3, 1)
func.func @concat(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  // traps: SHAPE_MISMATCH dimension 1 of operand #1 has size 1
  %r = tensor.concat dim(0) %a, %b : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// good: f(3)
// bad: f(4)
func.func @concat_result(%a: tensor<?xf32>) -> tensor<6xf32> {
  // traps: SHAPE_MISMATCH the result has size 8
  %r = tensor.concat dim(0) %a, %a : (tensor<?xf32>, tensor<?xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// good: f(3), 0
// bad: f(3), -1
func.func @pad(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %x = arith.constant 1.0 : f32
  // traps: SHAPE_MISMATCH the padding -1 is negative
  %r = tensor.pad %t low[%n] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// good: np.zeros(12, np.int8), 4
// bad: np.zeros(12, np.int8), 8
func.func @view(%m: memref<?xi8>, %i: index) -> f32 {
  %c1 = arith.constant 1 : index
  // traps: OUT_OF_BOUNDS a view of 8 bytes at offset 8 is out of bounds for a buffer of 12 bytes
  %view = memref.view %m[%i][] : memref<?xi8> to memref<2xf32>
  %r = memref.load %view[%c1] : memref<2xf32>
  return %r : f32
}

// good: f(1, 1), 1
// bad: f(1, 1), 2
func.func @dim(%t: tensor<?x?xf32>, %i: index) -> index {
  // traps: OUT_OF_BOUNDS dimension 2 is out of bounds for an array of rank 2
  %r = tensor.dim %t, %i : tensor<?x?xf32>
  return %r : index
}

// good: 0
// bad: -2
func.func @new_size(%n: index) -> index {
  %c0 = arith.constant 0 : index
  // traps: ALLOCATION the size -2 is negative
  %t = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.dim %t, %c0 : tensor<?xf32>
  return %r : index
}

// good: f(3), np.array([[0], [2]])
// bad: f(3), np.array([[0], [3]])
func.func @tensor_gather(%t: tensor<?xf32>, %at: tensor<2x1xi64>) -> tensor<2xf32> {
  // traps: OUT_OF_BOUNDS index 3
  %r = tensor.gather %t[%at] gather_dims([0]) : (tensor<?xf32>, tensor<2x1xi64>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// good: f(1), f(3), np.array([[2]])
// bad: f(2), f(3), np.array([[2]])
func.func @tensor_scatter(%s: tensor<?xf32>, %t: tensor<?xf32>, %at: tensor<?x1xi64>) -> tensor<?xf32> {
  // traps: SHAPE_MISMATCH the source has size 2
  %r = tensor.scatter %s into %t[%at] scatter_dims([0]) unique
      : (tensor<?xf32>, tensor<?xf32>, tensor<?x1xi64>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
