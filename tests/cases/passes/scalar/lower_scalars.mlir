// RUN: kiln opt %s --passes=lower-scalars | FileCheck %s

// CHECK-LABEL: @index_becomes_arith(
// CHECK-NEXT:  arith.constant 3 : index
// CHECK-NEXT:  arith.ceildivsi
// CHECK-NEXT:  arith.cmpi ult
// CHECK-NEXT:  ub.poison : i32
func.func @index_becomes_arith(%i: index) -> (i1, i32) {
  %c3 = index.constant 3
  %third = index.ceildivs %i, %c3
  %less = index.cmp ult(%third, %i)
  %any = ub.poison : i32
  return %less, %any : i1, i32
}
