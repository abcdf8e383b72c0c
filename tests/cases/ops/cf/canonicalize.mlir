// RUN: kiln opt %s --passes=canonicalize | FileCheck %s

// CHECK-LABEL: func.func @decided_branches_merge(
// CHECK-NEXT:    return %y
func.func @decided_branches_merge(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %two = arith.constant 2 : i32
  cf.assert %true, "holds"
  cf.br ^first(%true : i1)
^first(%flag: i1):
  cf.cond_br %flag, ^second, ^last(%x : i32)
^second:
  cf.switch %two : i32, [default: ^last(%x : i32), 2: ^last(%y : i32)]
^last(%r: i32):
  return %r : i32
}

// CHECK-LABEL: func.func @open_branches_stay(
// CHECK-NEXT:    cf.assert %c
// CHECK-NEXT:    cf.cond_br %c
func.func @open_branches_stay(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.assert %c, "may fail"
  cf.cond_br %c, ^last(%x : i32), ^last(%y : i32)
^last(%r: i32):
  return %r : i32
}
