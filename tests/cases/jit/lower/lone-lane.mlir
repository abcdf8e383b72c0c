// RUN: kiln run %O %s --arg 65543 | FileCheck %s

// A narrowed store of one lane leaves the next element alone.
// CHECK: ( 7, 5, 5, 5 )
func.func @main(%x: i32) {
  %c0 = arith.constant 0 : index
  %row = memref.get_global @row : memref<16xi16>
  %mask = vector.constant_mask [1] : vector<16xi1>
  %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]> : vector<16xi32>
  %same = vector.broadcast %x : i32 to vector<16xi32>
  %wide = arith.addi %same, %steps : vector<16xi32>
  %narrow = arith.trunci %wide : vector<16xi32> to vector<16xi16>
  vector.maskedstore %row[%c0], %mask, %narrow : memref<16xi16>, vector<16xi1>, vector<16xi16>
  %first = vector.load %row[%c0] : memref<16xi16>, vector<4xi16>
  vector.print %first : vector<4xi16>
  return
}

memref.global @row : memref<16xi16> = dense<5>
