// Explicit vectors, with a branch to a masked tail.
func.func @kernel(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %zeros = arith.constant dense<0.0> : vector<32xf32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %k = %c0 to %n step %c1 {
      %x = memref.load %a[%i, %k] : memref<?x?xf32>
      %xs = vector.broadcast %x : f32 to vector<32xf32>
      scf.for %j = %c0 to %n step %c32 {
        %left = arith.subi %n, %j : index
        %is_whole = arith.cmpi sge, %left, %c32 : index
        scf.if %is_whole {
          %y = vector.load %b[%k, %j] : memref<?x?xf32>, vector<32xf32>
          %z = vector.load %c[%i, %j] : memref<?x?xf32>, vector<32xf32>
          %s = vector.fma %xs, %y, %z : vector<32xf32>
          vector.store %s, %c[%i, %j] : memref<?x?xf32>, vector<32xf32>
        } else {
          %mask = vector.create_mask %left : vector<32xi1>
          %y = vector.maskedload %b[%k, %j], %mask, %zeros
              : memref<?x?xf32>, vector<32xi1>, vector<32xf32> into vector<32xf32>
          %z = vector.maskedload %c[%i, %j], %mask, %zeros
              : memref<?x?xf32>, vector<32xi1>, vector<32xf32> into vector<32xf32>
          %s = vector.fma %xs, %y, %z : vector<32xf32>
          vector.maskedstore %c[%i, %j], %mask, %s : memref<?x?xf32>, vector<32xi1>, vector<32xf32>
        }
      }
    }
  }
  return
}
