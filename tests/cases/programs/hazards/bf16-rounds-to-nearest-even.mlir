// f32 to bf16 rounds to nearest even (ties, overflow, minus zero; printed as bit patterns),
// and a chain of bf16 additions rounds after every step.
func.func @narrow(%bits: vector<6xi32>) -> vector<6xi32> {
  %f = arith.bitcast %bits : vector<6xi32> to vector<6xf32>
  %h = arith.truncf %f : vector<6xf32> to vector<6xbf16>
  %i = arith.bitcast %h : vector<6xbf16> to vector<6xi16>
  %r = arith.extui %i : vector<6xi16> to vector<6xi32>
  return %r : vector<6xi32>
}
func.func @add_twice(%a: bf16, %b: bf16) -> f32 {
  %s = arith.addf %a, %b : bf16
  %t = arith.addf %s, %b : bf16
  %r = arith.extf %t : bf16 to f32
  return %r : f32
}
func.func @main() {
  %bits = arith.constant dense<[0x3F808000, 0x3F818000, 0x3F808001, 0xBF81FFFF, 0x7F7FFFFF, 0x80000000]> : vector<6xi32>
  %r = call @narrow(%bits) : (vector<6xi32>) -> vector<6xi32>
  vector.print %r : vector<6xi32>
  %big = arith.constant 256.0 : bf16
  %one = arith.constant 1.0 : bf16
  %s = call @add_twice(%big, %one) : (bf16, bf16) -> f32
  vector.print %s : f32
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 16256, 16258, 16257, 49026, 32640, 32768 )
// CHECK-NEXT: 256
