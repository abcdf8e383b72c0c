// RUN: kiln opt %s --passes=canonicalize | FileCheck %s

// CHECK-LABEL: @constants_gather(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: i32
// CHECK-DAG:   %[[MINUS_2:.+]] = arith.constant -2 : i32
// CHECK-DAG:   %[[C15:.+]] = arith.constant 15 : i32
// CHECK-DAG:   %[[C2:.+]] = arith.constant 2 : i32
// CHECK-DAG:   %[[SUM:.+]] = arith.addi %[[X]], %[[MINUS_2]] :
// CHECK-DAG:   %[[PRODUCT:.+]] = arith.muli %[[X]], %[[C15]]
// CHECK-DAG:   %[[REST:.+]] = arith.subi %[[C2]], %[[X]]
// CHECK:       return %[[SUM]], %[[PRODUCT]], %[[REST]], %[[MINUS_2]]
func.func @constants_gather(%x: i32) -> (i32, i32, i32, i32) {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %plus3 = arith.addi %c3, %x overflow<nsw> : i32
  %plus5 = arith.addi %x, %c5 : i32
  %sum = arith.subi %plus3, %c5 : i32
  %triple = arith.muli %x, %c3 : i32
  %product = arith.muli %c5, %triple : i32
  %rest = arith.subi %c5, %plus3 : i32
  %gap = arith.subi %plus3, %plus5 : i32
  return %sum, %product, %rest, %gap : i32, i32, i32, i32
}

// CHECK-LABEL: @terms_cancel(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: i32, %[[Y:[a-z0-9]+]]: i32
// CHECK-NEXT:  return %[[Y]], %[[X]], %[[Y]], %[[X]]
func.func @terms_cancel(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %sum = arith.addi %x, %y : i32
  %gap = arith.subi %x, %y : i32
  %mix = arith.xori %x, %y : i32
  %0 = arith.subi %sum, %x : i32
  %1 = arith.addi %y, %gap : i32
  %2 = arith.subi %x, %gap : i32
  %3 = arith.xori %mix, %y : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @traps_stay(
// CHECK-COUNT-3: arith.divsi
func.func @traps_stay(%x: i32) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0 = arith.divsi %c1, %c0 : i32
  %1 = arith.divsi %c0, %x : i32
  %2 = arith.divsi %x, %x : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @only_fastmath_forgets_zeros_and_nan(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: f32
// CHECK:       %[[ZERO:.+]] = arith.constant 0.0
// CHECK-NEXT:  %[[SUM:.+]] = arith.addf
// CHECK-NEXT:  %[[PRODUCT:.+]] = arith.mulf
// CHECK-NEXT:  return %[[SUM]], %[[X]], %[[PRODUCT]], %[[ZERO]]
func.func @only_fastmath_forgets_zeros_and_nan(%x: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.addf %x, %zero fastmath<nsz> : f32
  %2 = arith.mulf %x, %zero fastmath<nsz> : f32
  %3 = arith.mulf %x, %zero fastmath<fast> : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @only_lossless_casts_cancel(
// CHECK-SAME:  %[[N:[a-z0-9]+]]: i8, %[[I:[a-z0-9]+]]: index
// CHECK-NEXT:  %[[SHORT:.+]] = arith.extui %[[N]] : i8 to i16
// CHECK-NEXT:  %[[NARROW:.+]] = arith.index_cast %[[I]]
// CHECK-NEXT:  %[[BACK:.+]] = arith.index_cast %[[NARROW]]
// CHECK-NEXT:  return %[[SHORT]], %[[N]], %[[BACK]]
func.func @only_lossless_casts_cancel(%n: i8, %i: index) -> (i16, i8, index) {
  %0 = arith.extui %n : i8 to i32
  %1 = arith.extsi %0 : i32 to i64
  %2 = arith.trunci %1 : i64 to i16
  %3 = arith.index_cast %n : i8 to index
  %4 = arith.index_cast %3 : index to i8
  %5 = arith.index_cast %i : index to i32
  %6 = arith.index_cast %5 : i32 to index
  return %2, %4, %6 : i16, i8, index
}

// CHECK-LABEL: @conditions(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: i32, %[[Y:[a-z0-9]+]]: i32, %[[C:[a-z0-9]+]]: i1
// CHECK:       %[[ORDER:.+]] = arith.cmpi sle, %[[X]], %
// CHECK-NEXT:  %[[CHOICE:.+]] = arith.select %[[C]], %[[Y]], %[[X]]
// CHECK-NEXT:  return %[[ORDER]], %[[CHOICE]], %[[Y]]
func.func @conditions(%x: i32, %y: i32, %c: i1) -> (i1, i32, i32) {
  %c3 = arith.constant 3 : i32
  %true = arith.constant true
  %above = arith.cmpi slt, %c3, %x : i32
  %order = arith.xori %above, %true : i1
  %not = arith.xori %c, %true : i1
  %choice = arith.select %not, %x, %y : i32
  %same = arith.cmpi eq, %x, %y : i32
  %either = arith.select %same, %x, %y : i32
  return %order, %choice, %either : i1, i32, i32
}

// CHECK-LABEL: @a_splat_stays_one(
// CHECK-DAG:   arith.constant dense<6> : tensor<1000000000000xi32>
// CHECK-DAG:   arith.constant dense<[3, 6]> : tensor<2xi32>
// CHECK-NEXT:  return
func.func @a_splat_stays_one() -> (tensor<1000000000000xi32>, tensor<2xi32>) {
  %huge = arith.constant dense<3> : tensor<1000000000000xi32>
  %threes = arith.constant dense<3> : tensor<2xi32>
  %steps = arith.constant dense<[1, 2]> : tensor<2xi32>
  %0 = arith.addi %huge, %huge : tensor<1000000000000xi32>
  %1 = arith.muli %threes, %steps : tensor<2xi32>
  return %0, %1 : tensor<1000000000000xi32>, tensor<2xi32>
}
