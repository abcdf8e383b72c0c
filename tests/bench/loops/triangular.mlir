// A product of lower triangles: the inner bounds move with the outer indices.
func.func @kernel(%c: memref<?x?xf64>, %a: memref<?x?xf64>, %b: memref<?x?xf64>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %k = 0 to affine_map<(i) -> (i + 1)>(%i) {
      affine.for %j = 0 to affine_map<(k) -> (k + 1)>(%k) {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %y = affine.load %b[%k, %j] : memref<?x?xf64>
        %z = affine.load %c[%i, %j] : memref<?x?xf64>
        %p = arith.mulf %x, %y : f64
        %s = arith.addf %z, %p : f64
        affine.store %s, %c[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
