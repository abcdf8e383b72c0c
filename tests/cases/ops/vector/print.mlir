// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed s/no_inline/may_inline/ %s | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | diff - <(mlir-opt %s)
// RUN: mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt | diff - <(mlir-opt %s)

func.func private @test(%n: i8, %w: i128, %f: vector<3xf16>, %u: vector<2xui8>) attributes {no_inline} {
  vector.print %n : i8
  // CHECK: -1
  %index = arith.index_cast %n : i8 to index
  vector.print %index : index
  // CHECK-NEXT: 18446744073709551615
  vector.print %w : i128
  // CHECK-NEXT: -170141183460469231731687303715884105728
  vector.print %f : vector<3xf16>
  // CHECK-NEXT: ( 0.0999756, inf, -0 )
  vector.print %u : vector<2xui8>
  // CHECK-NEXT: ( 255, 1 )
  vector.print str "pair "
  vector.print punctuation <open>
  vector.print %u : vector<2xui8> punctuation <comma>
  vector.print %n : i8 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print
  // CHECK-NEXT: pair ( ( 255, 1 ), -1 )
  return
}

func.func @main() {
  %n = arith.constant -1 : i8
  %w = arith.constant -170141183460469231731687303715884105728 : i128
  %f = arith.constant dense<[0.1, 0x7C00, -0.0]> : vector<3xf16>
  %u = arith.constant dense<[255, 1]> : vector<2xui8>
  call @test(%n, %w, %f, %u) : (i8, i128, vector<3xf16>, vector<2xui8>) -> ()
  return
}
