// The same on flat buffers, as a C frontend leaves it.
func.func @kernel(%c: memref<?xf64>, %a: memref<?xf64>, %b: memref<?xf64>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %k = 0 to %n {
      affine.for %j = 0 to %n {
        %x = affine.load %a[%i * symbol(%n) + %k] : memref<?xf64>
        %y = affine.load %b[%k * symbol(%n) + %j] : memref<?xf64>
        %z = affine.load %c[%i * symbol(%n) + %j] : memref<?xf64>
        %p = arith.mulf %x, %y : f64
        %s = arith.addf %z, %p : f64
        affine.store %s, %c[%i * symbol(%n) + %j] : memref<?xf64>
      }
    }
  }
  return
}
