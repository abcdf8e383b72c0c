// A compressed sparse matrix times a vector: one index comes from memory, so its check stays.
func.func @kernel(%y: memref<?xf32>, %starts: memref<?xindex>, %columns: memref<?xindex>,
                  %values: memref<?xf32>, %x: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %c1 {
    %next = arith.addi %i, %c1 : index
    %first = memref.load %starts[%i] : memref<?xindex>
    %end = memref.load %starts[%next] : memref<?xindex>
    %total = scf.for %k = %first to %end step %c1 iter_args(%sum = %zero) -> f32 {
      %j = memref.load %columns[%k] : memref<?xindex>
      %a = memref.load %values[%k] : memref<?xf32>
      %b = memref.load %x[%j] : memref<?xf32>
      %p = arith.mulf %a, %b : f32
      %s = arith.addf %sum, %p : f32
      scf.yield %s : f32
    }
    memref.store %total, %y[%i] : memref<?xf32>
  }
  return
}
