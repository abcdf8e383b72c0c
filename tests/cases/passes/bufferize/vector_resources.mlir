// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/pair: "0x0400000001/pair: "0x04000000/' %s | not kiln run %O - 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: {{.*}}needs 8 bytes, but its contents have 7

func.func @main() {
  %pair = arith.constant dense_resource<pair> : vector<2xi32>
  vector.print %pair : vector<2xi32> // CHECK: ( 1, 2 )
  %second = vector.extract %pair[1] : i32 from vector<2xi32>
  vector.print %second : i32 // CHECK-NEXT: 2
  %rows = arith.constant dense_resource<rows> : vector<2x3xui8>
  vector.print %rows : vector<2x3xui8> // CHECK-NEXT: ( ( 1, 2, 3 ), ( 4, 5, 255 ) )
  %lone = arith.constant dense_resource<lone> : vector<f32>
  vector.print %lone : vector<f32> // CHECK-NEXT: ( 1.5 )
  return
}

{-# dialect_resources: {builtin: {
  pair: "0x040000000100000002000000", rows: "0x010000000102030405FF", lone: "0x040000000000C03F"}} #-}
