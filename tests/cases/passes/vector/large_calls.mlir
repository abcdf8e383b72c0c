// RUN: kiln opt %s --passes=lower-vectors | FileCheck %s --check-prefix=TYPES
// RUN: kiln run %O %s | FileCheck %s --match-full-lines

// TYPES: @double({{.*}}: memref<64x64xi32>, {{.*}}: i32, {{.*}}: memref<64x64xi32>, {{.*}}: memref<64x64xi32>) -> i32
func.func private @double(%v: vector<64x64xi32>, %x: i32) -> (vector<64x64xi32>, i32, vector<64x64xi32>) attributes {no_inline} {
  %twice = arith.addi %v, %v : vector<64x64xi32>
  return %twice, %x, %v : vector<64x64xi32>, i32, vector<64x64xi32>
}

// TYPES: @small({{.*}}: vector<4x4xi32>) -> vector<4x4xi32>
func.func private @small(%v: vector<4x4xi32>) -> vector<4x4xi32> {
  return %v : vector<4x4xi32>
}

func.func @main() {
  %three = arith.constant 3 : i32
  %threes = vector.broadcast %three : i32 to vector<64x64xi32>
  %a:3 = call @double(%threes, %three) : (vector<64x64xi32>, i32) -> (vector<64x64xi32>, i32, vector<64x64xi32>)
  %b:3 = call @double(%a#0, %a#1) : (vector<64x64xi32>, i32) -> (vector<64x64xi32>, i32, vector<64x64xi32>)
  %0 = vector.extract %b#0[63, 63] : i32 from vector<64x64xi32>
  %1 = vector.extract %b#2[0, 0] : i32 from vector<64x64xi32>
  %2 = vector.extract %a#2[5, 7] : i32 from vector<64x64xi32>
  %all = vector.from_elements %0, %1, %2, %b#1 : vector<4xi32>
  vector.print %all : vector<4xi32> // CHECK: ( 12, 6, 3, 3 )
  return
}
