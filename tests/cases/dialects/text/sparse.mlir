// RUN: kiln run %O %s | FileCheck %s --match-full-lines

func.func @main() {
  // Of a position that is given twice, the first value stays.
  %sparse = arith.constant sparse<[[1], [3], [1]], [7, 2, 9]> : vector<4xi32>
  vector.print %sparse : vector<4xi32> // CHECK: ( 0, 7, 0, 2 )
  return
}
