// A filter with no branch: each row's number is stored, and kept only if the row passes.
func.func @kernel(%values: memref<?xi32>, %selection: memref<?xi32>, %limit: i32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %values, %c0 : memref<?xi32>
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> index {
    %row = arith.index_cast %i : index to i32
    memref.store %row, %selection[%count] : memref<?xi32>
    %x = memref.load %values[%i] : memref<?xi32>
    %passes = arith.cmpi slt, %x, %limit : i32
    %gain = arith.index_castui %passes : i1 to index
    %next = arith.addi %count, %gain : index
    scf.yield %next : index
  }
  return %total : index
}
