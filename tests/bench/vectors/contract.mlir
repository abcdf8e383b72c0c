// A matrix product in register tiles.
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 8 : index
  %columns = arith.constant 32 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %rows {
    scf.for %j = %c0 to %n step %columns {
      %depth = arith.constant 4 : index
      %start = vector.transfer_read %c[%i, %j], %zero {in_bounds = [true, true]} : memref<?x?xf32>, vector<8x32xf32>
      %sum = scf.for %k = %c0 to %n step %depth iter_args(%acc = %start) -> vector<8x32xf32> {
        %x = vector.transfer_read %a[%i, %k], %zero {in_bounds = [true, true]} : memref<?x?xf32>, vector<8x4xf32>
        %y = vector.transfer_read %b[%k, %j], %zero {in_bounds = [true, true]} : memref<?x?xf32>, vector<4x32xf32>
        %next = vector.contract #product %x, %y, %acc : vector<8x4xf32>, vector<4x32xf32> into vector<8x32xf32>
        scf.yield %next : vector<8x32xf32>
      }
      vector.transfer_write %sum, %c[%i, %j] {in_bounds = [true, true]} : vector<8x32xf32>, memref<?x?xf32>
    }
  }
  return
}
