// Mixes a column of keys into the hashes of the columns before it, as a join does.
func.func @kernel(%keys: memref<?xi64>, %hashes: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = arith.constant 32 : i64
  %odd = arith.constant 0x2545F4914F6CDD1D : i64
  %n = memref.dim %keys, %c0 : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : memref<?xi64>
    %old = memref.load %hashes[%i] : memref<?xi64>
    %a = arith.xori %key, %old : i64
    %b = arith.muli %a, %odd : i64
    %c = arith.shrui %b, %half : i64
    %d = arith.xori %b, %c : i64
    %e = arith.muli %d, %odd : i64
    %f = arith.shrui %e, %half : i64
    %hash = arith.xori %e, %f : i64
    memref.store %hash, %hashes[%i] : memref<?xi64>
  }
  return
}
