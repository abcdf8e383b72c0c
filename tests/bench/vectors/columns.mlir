// Reads that run down the columns.
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 16 : index
  %columns = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %rows {
    scf.for %j = %c0 to %n step %columns {
      %x = vector.transfer_read %a[%i, %j], %zero {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>}
          : memref<?x?xf32>, vector<16xf32>
      vector.store %x, %c[%j, %i] : memref<?x?xf32>, vector<16xf32>
    }
  }
  return
}
