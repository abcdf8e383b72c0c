// A product of each block and a vector.
#product = {
  indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
  iterator_types = ["parallel", "reduction"]
}
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 8 : index
  %columns = arith.constant 32 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %rows {
    scf.for %j = %c0 to %n step %columns {
      %x = vector.transfer_read %a[%i, %j], %zero {in_bounds = [true, true]} : memref<?x?xf32>, vector<8x32xf32>
      %y = vector.load %b[%c0, %j] : memref<?x?xf32>, vector<32xf32>
      %start = vector.load %c[%c0, %i] : memref<?x?xf32>, vector<8xf32>
      %sums = vector.contract #product %x, %y, %start : vector<8x32xf32>, vector<32xf32> into vector<8xf32>
      vector.store %sums, %c[%c0, %i] : memref<?x?xf32>, vector<8xf32>
    }
  }
  return
}
