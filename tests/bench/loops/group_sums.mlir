// A sum and a count for each group, by the group's number in each row.
func.func @kernel(%groups: memref<?xi32>, %values: memref<?xi64>, %sums: memref<?xi64>,
                  %counts: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %n = memref.dim %groups, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %number = memref.load %groups[%i] : memref<?xi32>
    %group = arith.index_cast %number : i32 to index
    %x = memref.load %values[%i] : memref<?xi64>
    %sum = memref.load %sums[%group] : memref<?xi64>
    %new_sum = arith.addi %sum, %x : i64
    memref.store %new_sum, %sums[%group] : memref<?xi64>
    %count = memref.load %counts[%group] : memref<?xi64>
    %new_count = arith.addi %count, %one : i64
    memref.store %new_count, %counts[%group] : memref<?xi64>
  }
  return
}
