// Rounding divisions with negative operands and the most negative integer,
// through arith and through affine maps. Every quotient is representable.
func.func @divide(%a: vector<8xi8>, %b: vector<8xi8>) {
  %c = arith.ceildivsi %a, %b : vector<8xi8>
  %f = arith.floordivsi %a, %b : vector<8xi8>
  %u = arith.ceildivui %a, %b : vector<8xi8>
  %uw = arith.extui %u : vector<8xi8> to vector<8xi32>
  vector.print %c : vector<8xi8>
  vector.print %f : vector<8xi8>
  vector.print %uw : vector<8xi32>
  return
}
func.func @by_seven(%x: i64) {
  %i = arith.index_cast %x : i64 to index
  %c = affine.apply affine_map<()[s] -> (s ceildiv 7)>()[%i]
  %f = affine.apply affine_map<()[s] -> (s floordiv 7)>()[%i]
  %m = affine.apply affine_map<()[s] -> (s mod 7)>()[%i]
  %v = vector.from_elements %c, %f, %m : vector<3xindex>
  %w = arith.index_cast %v : vector<3xindex> to vector<3xi64>
  vector.print %w : vector<3xi64>
  return
}
func.func @main() {
  %a = arith.constant dense<[-128, -128, 127, -7, 7, -7, 0, 1]> : vector<8xi8>
  %b = arith.constant dense<[3, -3, -128, 2, -2, -2, -5, -128]> : vector<8xi8>
  call @divide(%a, %b) : (vector<8xi8>, vector<8xi8>) -> ()
  %small = arith.constant -20 : i64
  %least = arith.constant -9223372036854775808 : i64
  call @by_seven(%small) : (i64) -> ()
  call @by_seven(%least) : (i64) -> ()
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( -42, 43, 0, -3, -3, 4, 0, 0 )
// CHECK-NEXT: ( -43, 42, -1, -4, -4, 3, 0, -1 )
// CHECK-NEXT: ( 43, 1, 1, 125, 1, 1, 0, 1 )
// CHECK-NEXT: ( -2, -3, 1 )
// CHECK-NEXT: ( -1317624576693539401, -1317624576693539402, 6 )
