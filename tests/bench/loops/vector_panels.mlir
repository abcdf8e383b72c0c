// Explicit vectors, accumulating in registers.
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %zeros = arith.constant dense<0.0> : vector<64xf32>
  affine.for %j = 0 to %n step 64 {
    affine.for %i = 0 to %n step 2 {
      %rows:2 = affine.for %k = 0 to %n iter_args(%s0 = %zeros, %s1 = %zeros)
          -> (vector<64xf32>, vector<64xf32>) {
        %y = affine.vector_load %b[%k, %j] : memref<?x?xf32>, vector<64xf32>
        %x0 = affine.load %a[%i, %k] : memref<?x?xf32>
        %x1 = affine.load %a[%i + 1, %k] : memref<?x?xf32>
        %xs0 = vector.broadcast %x0 : f32 to vector<64xf32>
        %xs1 = vector.broadcast %x1 : f32 to vector<64xf32>
        %t0 = vector.fma %xs0, %y, %s0 : vector<64xf32>
        %t1 = vector.fma %xs1, %y, %s1 : vector<64xf32>
        affine.yield %t0, %t1 : vector<64xf32>, vector<64xf32>
      }
      affine.vector_store %rows#0, %c[%i, %j] : memref<?x?xf32>, vector<64xf32>
      affine.vector_store %rows#1, %c[%i + 1, %j] : memref<?x?xf32>, vector<64xf32>
    }
  }
  return
}
