// A sum in blocks that overhang the edges.
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 5 : index
  %columns = arith.constant 28 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %rows {
    scf.for %j = %c0 to %n step %columns {
      %x = vector.transfer_read %a[%i, %j], %zero : memref<?x?xf32>, vector<5x28xf32>
      %y = vector.transfer_read %b[%i, %j], %zero : memref<?x?xf32>, vector<5x28xf32>
      %sum = arith.addf %x, %y : vector<5x28xf32>
      vector.transfer_write %sum, %c[%i, %j] : vector<5x28xf32>, memref<?x?xf32>
    }
  }
  return
}
