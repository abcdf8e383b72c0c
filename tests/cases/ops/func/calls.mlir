// RUN: kiln run %O %s | FileCheck %s
// RUN: kiln opt %s --emit=generic | mlir-opt | kiln opt - | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s

func.func private @divide(%a: i32, %b: i32) -> (i32, i32) attributes {no_inline} {
  %quotient = arith.divsi %a, %b : i32
  %remainder = arith.remsi %a, %b : i32
  return %quotient, %remainder : i32, i32
}

func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func private @apply(%f: (i32) -> i32, %x: i32) -> i32 attributes {no_inline} {
  %y = call_indirect %f(%x) : (i32) -> i32
  return %y : i32
}

// CHECK:      {{^}}3
// CHECK-NEXT: {{^}}4
// CHECK-NEXT: {{^}}34
func.func @main() -> (i32, i32, i32) {
  %a = arith.constant 17 : i32
  %b = arith.constant 5 : i32
  %quotient, %remainder = call @divide(%a, %b) : (i32, i32) -> (i32, i32)
  %twice = constant @twice : (i32) -> i32
  %opaque = call @apply(%twice, %remainder) : ((i32) -> i32, i32) -> i32
  %known = call_indirect %twice(%a) : (i32) -> i32
  return %quotient, %opaque, %known : i32, i32, i32
}
