// A transposition in blocks.
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 16 : index
  %columns = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %rows {
    scf.for %j = %c0 to %n step %columns {
      %x = vector.transfer_read %a[%i, %j], %zero {in_bounds = [true, true]} : memref<?x?xf32>, vector<16x16xf32>
      %t = vector.transpose %x, [1, 0] : vector<16x16xf32> to vector<16x16xf32>
      vector.transfer_write %t, %c[%j, %i] {in_bounds = [true, true]} : vector<16x16xf32>, memref<?x?xf32>
    }
  }
  return
}
