// The sums of the rows of each block.
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 8 : index
  %columns = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %rows {
    scf.for %j = %c0 to %n step %columns {
      %x = vector.transfer_read %a[%i, %j], %zero {in_bounds = [true, true]} : memref<?x?xf32>, vector<8x16xf32>
      %start = arith.constant dense<0.0> : vector<8xf32>
      %sums = vector.multi_reduction <add>, %x, %start [1] : vector<8x16xf32> to vector<8xf32>
      vector.store %sums, %c[%i, %j] : memref<?x?xf32>, vector<8xf32>
    }
  }
  return
}
