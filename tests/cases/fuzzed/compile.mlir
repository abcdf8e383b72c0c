// Texts that once broke the compiler. Each must get through it.
// RUN: kiln opt %s --split-input-file --emit=asm %O -o %t

func.func @buffer_of_an_argument(%t: tensor<?xf32>, %i: index) -> f32 {
  %m = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %x = memref.load %m[%i] : memref<?xf32>
  return %x : f32
}

// -----

// A masked access, in a layout that has no strides.
#map = affine_map<(d0) -> (d0 floordiv 2)>
func.func @f(%arg0: memref<?xf32, #map>, %arg1: index, %arg2: vector<33xi1>, %arg3: vector<33xf32>) {
  vector.maskedstore %arg0[%arg1], %arg2, %arg3 : memref<?xf32, #map>, vector<33xi1>, vector<33xf32>
  return
}

// -----

// A rank that is past the limit, and constant.
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func @reshape_ranked_memref_to_unranked(%input: memref<2147483648x3xf32>, %shape: memref<2147483648xindex>) {
  %dyn_size_shape = memref.cast %shape : memref<2147483648xindex> to memref<?xindex>
  %output = memref.reshape %input(%dyn_size_shape) : (memref<2147483648x3xf32>, memref<?xindex>) -> memref<*xf32>
  call @printMemrefF32(%output) : (memref<*xf32>) -> ()
  return
}

// -----

// Slices that are sure to trap.
func.func @f(%arg0: tensor<1099511627776x?xi32>, %arg1: tensor<1x1x1xi32>, %arg2: index) -> tensor<1x1x1xi32> {
  %pad = arith.constant 99 : i32
  %packed = linalg.pack %arg0 padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [%arg2] into %arg1 : tensor<1099511627776x?xi32> -> tensor<1x1x1xi32>
  return %packed : tensor<1x1x1xi32>
}

// -----

// One of a negative size.
func.func @f(%arg0: tensor<2147483648x129xi32>, %arg1: tensor<129x129x129xi32>, %arg2: index, %arg3: i1, %arg4: i32) -> tensor<129x129x129xi32> {
  %0 = scf.if %arg3 -> (i32) {
    %1 = scf.if %arg3 -> (i32) {
      %pad = arith.constant 99 : i32
      scf.yield %pad : i32
    } else {
      scf.yield %arg4 : i32
    }
    scf.yield %1 : i32
  } else {
    scf.yield %arg4 : i32
  }
  %packed = linalg.pack %arg0 padding_value(%0 : i32) inner_dims_pos = [0] inner_tiles = [%arg2] into %arg1 : tensor<2147483648x129xi32> -> tensor<129x129x129xi32>
  return %packed : tensor<129x129x129xi32>
}

// -----

!halved = memref<?x?xf32, affine_map<(i, j) -> (i, j floordiv 2)>>
func.func @gather_without_strides(%m: !halved, %i: index, %at: vector<4xi32>, %k: vector<4xi1>, %v: vector<4xf32>) -> vector<4xf32> {
  %r = vector.gather %m[%i, %i] [%at], %k, %v : !halved, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %r : vector<4xf32>
}

// -----

// A cast that is sure to trap.
func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<4x4xf32>, %arg2: index) -> tensor<4x4xf32> {
  %r = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [%arg2] into %arg1 : tensor<4xf32> -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// -----

// Lane offsets with a sign.
func.func @f(%arg0: index, %arg1: vector<4xsi32>, %arg2: vector<4xi1>) {
  %b = memref.alloca() {alignment = 32 : i64} : memref<8xsi32>
  %gathered = vector.gather %b[%arg0] [%arg1], %arg2, %arg1 : memref<8xsi32>, vector<4xsi32>, vector<4xi1>, vector<4xsi32> into vector<4xsi32>
  vector.print %gathered : vector<4xsi32>
  return
}

// -----

// A reduction that uses the loop's index.
func.func @f(%arg0: index) -> index {
  %r = scf.parallel (%i) = (%arg0) to (%arg0) step (%arg0) init (%arg0) -> index {
    scf.reduce(%arg0 : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %i : index
    }
  }
  return %r : index
}

// -----

// A parallel loop within a reduction's region.
func.func @f(%arg0: index, %arg1: index, %arg2: f32) -> f32 {
  %r = scf.parallel (%i) = (%arg0) to (%arg0) step (%arg1) init (%arg2) -> f32 {
    scf.reduce(%arg2 : f32) {
    ^bb0(%a: f32, %b: f32):
      %0 = scf.parallel (%arg3) = (%i) to (%arg0) step (%i) init (%b) -> f32 {
        scf.reduce(%b : f32) {
        ^bb0(%arg4: f32, %arg5: f32):
          %sum = arith.addf %arg4, %arg5 : f32
          scf.reduce.return %sum : f32
        }
      }
      %sum = arith.addf %a, %0 : f32
      scf.reduce.return %sum : f32
    }
  }
  return %r : f32
}

// -----

// An argument that is a vector of one i1.
func.func private @keep(%bit: vector<i1>) attributes {no_inline} { return }
func.func @f(%c: i1, %v: vector<8xi32>, %mask: vector<8xi1>, %m: memref<8xi32>, %bit: vector<i1>) {
  scf.if %c {
    func.call @keep(%bit) : (vector<i1>) -> ()
    vector.print %v : vector<8xi32>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %c1 step %c1 {
      vector.compressstore %m[%i], %mask, %v : memref<8xi32>, vector<8xi1>, vector<8xi32>
    }
  }
  return
}
