// The textbook order, on static sizes, accumulating in memory.
func.func @kernel(%c: memref<200x200xf64>, %a: memref<200x200xf64>, %b: memref<200x200xf64>) {
  affine.for %i = 0 to 200 {
    affine.for %j = 0 to 200 {
      affine.for %k = 0 to 200 {
        %x = affine.load %a[%i, %k] : memref<200x200xf64>
        %y = affine.load %b[%k, %j] : memref<200x200xf64>
        %z = affine.load %c[%i, %j] : memref<200x200xf64>
        %p = arith.mulf %x, %y : f64
        %s = arith.addf %z, %p : f64
        affine.store %s, %c[%i, %j] : memref<200x200xf64>
      }
    }
  }
  return
}
