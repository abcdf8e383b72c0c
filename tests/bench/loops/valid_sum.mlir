// A sum of the values below a limit, in a column whose nulls are the clear bits of a bitmap.
func.func @kernel(%values: memref<?xi64>, %validity: memref<?xi8>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %zero = arith.constant 0 : i64
  %limit = arith.constant 5000 : i64
  %n = memref.dim %values, %c0 : memref<?xi64>
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i64 {
    %at = arith.shrui %i, %c3 : index
    %place = arith.andi %i, %c7 : index
    %shift = arith.index_cast %place : index to i8
    %byte = memref.load %validity[%at] : memref<?xi8>
    %bits = arith.shrui %byte, %shift : i8
    %is_valid = arith.trunci %bits : i8 to i1
    %x = memref.load %values[%i] : memref<?xi64>
    %is_below = arith.cmpi slt, %x, %limit : i64
    %counts = arith.andi %is_below, %is_valid : i1
    %term = arith.select %counts, %x, %zero : i64
    %next = arith.addi %sum, %term : i64
    scf.yield %next : i64
  }
  return %total : i64
}
