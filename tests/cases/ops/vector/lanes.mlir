// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed s/no_inline/may_inline/ %s | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | diff - <(mlir-opt %s)
// RUN: mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt | diff - <(mlir-opt %s)

func.func private @test(%v: vector<4xi32>, %m: vector<2x3xi32>, %i: index, %x: i32) attributes {no_inline} {
  %broadcast = vector.broadcast %v : vector<4xi32> to vector<2x4xi32>
  vector.print %broadcast : vector<2x4xi32>
  // CHECK: ( ( 1, 2, 3, 4 ), ( 1, 2, 3, 4 ) )
  %rank0 = vector.broadcast %x : i32 to vector<i32>
  vector.print %rank0 : vector<i32>
  // CHECK-NEXT: ( 9 )
  %row = vector.extract %m[%i] : vector<3xi32> from vector<2x3xi32>
  vector.print %row : vector<3xi32>
  // CHECK-NEXT: ( 4, 5, 6 )
  %item = vector.extract %m[1, 2] : i32 from vector<2x3xi32>
  vector.print %item : i32
  // CHECK-NEXT: 6
  %insert = vector.insert %x, %m[0, %i] : i32 into vector<2x3xi32>
  vector.print %insert : vector<2x3xi32>
  // CHECK-NEXT: ( ( 1, 9, 3 ), ( 4, 5, 6 ) )
  %block = vector.extract_strided_slice %m {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi32> to vector<1x2xi32>
  vector.print %block : vector<1x2xi32>
  // CHECK-NEXT: ( ( 5, 6 ) )
  %moved = vector.insert_strided_slice %block, %m {offsets = [0, 0], strides = [1, 1]} : vector<1x2xi32> into vector<2x3xi32>
  vector.print %moved : vector<2x3xi32>
  // CHECK-NEXT: ( ( 5, 6, 3 ), ( 4, 5, 6 ) )
  %shuffle = vector.shuffle %v, %row [6, 0, 4] : vector<4xi32>, vector<3xi32>
  vector.print %shuffle : vector<3xi32>
  // CHECK-NEXT: ( 6, 1, 4 )
  %transpose = vector.transpose %m, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  vector.print %transpose : vector<3x2xi32>
  // CHECK-NEXT: ( ( 1, 4 ), ( 2, 5 ), ( 3, 6 ) )
  %cast = vector.shape_cast %m : vector<2x3xi32> to vector<3x2xi32>
  vector.print %cast : vector<3x2xi32>
  // CHECK-NEXT: ( ( 1, 2 ), ( 3, 4 ), ( 5, 6 ) )
  %bits = vector.bitcast %v : vector<4xi32> to vector<2xi64>
  vector.print %bits : vector<2xi64>
  // CHECK-NEXT: ( 8589934593, 17179869187 )
  %even, %odd = vector.deinterleave %v : vector<4xi32> -> vector<2xi32>
  %woven = vector.interleave %odd, %even : vector<2xi32> -> vector<4xi32>
  vector.print %woven : vector<4xi32>
  // CHECK-NEXT: ( 2, 1, 4, 3 )
  %e:4 = vector.to_elements %v : vector<4xi32>
  %joined = vector.from_elements %e#3, %x, %e#1, %e#0 : vector<2x2xi32>
  vector.print %joined : vector<2x2xi32>
  // CHECK-NEXT: ( ( 4, 9 ), ( 2, 1 ) )
  %step = vector.step : vector<3xindex>
  vector.print %step : vector<3xindex>
  // CHECK-NEXT: ( 0, 1, 2 )
  %fixed = vector.constant_mask [1, 2] : vector<2x3xi1>
  vector.print %fixed : vector<2x3xi1>
  // CHECK-NEXT: ( ( 1, 1, 0 ), ( 0, 0, 0 ) )
  %huge = arith.constant 4294967296 : index
  %mask = vector.create_mask %i, %huge : vector<2x3xi1>
  vector.print %mask : vector<2x3xi1>
  // CHECK-NEXT: ( ( 1, 1, 1 ), ( 0, 0, 0 ) )
  return
}

func.func @main() {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %i = arith.constant 1 : index
  %x = arith.constant 9 : i32
  call @test(%v, %m, %i, %x) : (vector<4xi32>, vector<2x3xi32>, index, i32) -> ()
  return
}
