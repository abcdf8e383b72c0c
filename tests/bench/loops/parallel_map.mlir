// A polynomial of each element, in a loop that may use threads.
func.func @kernel(%to: memref<?x?xf32>, %from: memref<?x?xf32>, %n: index) {
  affine.parallel (%i, %j) = (0, 0) to (symbol(%n), symbol(%n)) {
    %x = affine.load %from[%i, %j] : memref<?x?xf32>
    %y = affine.for %term = 0 to 16 iter_args(%sum = %x) -> f32 {
      %p = arith.mulf %sum, %x : f32
      %s = arith.addf %p, %x : f32
      affine.yield %s : f32
    }
    affine.store %y, %to[%i, %j] : memref<?x?xf32>
  }
  return
}
