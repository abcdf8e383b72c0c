// maxnumf and minnumf skip a NaN; maximumf and minimumf return it and order the zeros.
// A NaN result is shown as 1 by an unordered compare, so its sign does not matter.
func.func @check(%nan: f32, %v: vector<4xf32>, %zero: f32, %minus_zero: f32) {
  %low = arith.constant 0xFF800000 : f32
  %high = arith.constant 0x7F800000 : f32
  %a = arith.maxnumf %nan, %low : f32
  vector.print %a : f32
  %b = arith.minnumf %nan, %high : f32
  vector.print %b : f32
  %c = arith.maximumf %nan, %high : f32
  %c_nan = arith.cmpf uno, %c, %c : f32
  vector.print %c_nan : i1
  %d = vector.reduction <maxnumf>, %v : vector<4xf32> into f32
  vector.print %d : f32
  %e = vector.reduction <minimumf>, %v : vector<4xf32> into f32
  %e_nan = arith.cmpf uno, %e, %e : f32
  vector.print %e_nan : i1
  %f = arith.minimumf %zero, %minus_zero : f32
  vector.print %f : f32
  return
}
func.func @main() {
  %nan = arith.constant 0x7FC00000 : f32
  %v = arith.constant dense<[-3.0, 0x7FC00000, 2.5, -8.0]> : vector<4xf32>
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  call @check(%nan, %v, %zero, %minus_zero) : (f32, vector<4xf32>, f32, f32) -> ()
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: -inf
// CHECK-NEXT: inf
// CHECK-NEXT: 1
// CHECK-NEXT: 2.5
// CHECK-NEXT: 1
// CHECK-NEXT: -0
