// A five-point stencil.
func.func @kernel(%to: memref<?x?xf64>, %from: memref<?x?xf64>, %n: index) {
  %fifth = arith.constant 0.2 : f64
  affine.for %t = 0 to 20 {
    affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      affine.for %j = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
        %c = affine.load %from[%i, %j] : memref<?x?xf64>
        %w = affine.load %from[%i, %j - 1] : memref<?x?xf64>
        %e = affine.load %from[%i, %j + 1] : memref<?x?xf64>
        %u = affine.load %from[%i - 1, %j] : memref<?x?xf64>
        %d = affine.load %from[%i + 1, %j] : memref<?x?xf64>
        %0 = arith.addf %c, %w : f64
        %1 = arith.addf %0, %e : f64
        %2 = arith.addf %1, %u : f64
        %3 = arith.addf %2, %d : f64
        %mean = arith.mulf %3, %fifth : f64
        affine.store %mean, %to[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
