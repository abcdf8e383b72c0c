// RUN: kiln run %O %s -e main --arg 3 | FileCheck %s

!long = vector<1023xi32>
!mask = vector<1023xi1>

func.func @choose(%mask: !mask, %scale: i32, %a: !long, %b: !long) -> !long attributes {no_inline} {
  %scales = vector.broadcast %scale : i32 to !long
  %chosen = arith.select %mask, %a, %b : !mask, !long
  %scaled = arith.muli %chosen, %scales : !long
  return %scaled : !long
}

// CHECK: 20430
func.func @main(%count: index) -> i32 {
  %mask = vector.create_mask %count : !mask
  %ones = arith.constant dense<1> : !long
  %twos = arith.constant dense<2> : !long
  %ten = arith.constant 10 : i32
  %choose = func.constant @choose : (!mask, i32, !long, !long) -> !long
  %v = func.call_indirect %choose(%mask, %ten, %ones, %twos) : (!mask, i32, !long, !long) -> !long
  %sum = vector.reduction <add>, %v : !long into i32
  return %sum : i32
}

// RUN: kiln run %O %s -e corner --arg 9 | FileCheck %s --check-prefix=CORNER
func.func @turn(%v: vector<340x3xi32>) -> vector<3x340xi32> attributes {no_inline} {
  %turned = vector.transpose %v, [1, 0] : vector<340x3xi32> to vector<3x340xi32>
  return %turned : vector<3x340xi32>
}

// CORNER:      {{^}}9
// CORNER-NEXT: {{^}}1
func.func @corner(%x: i32) -> (i32, i32) {
  %ones = arith.constant dense<1> : vector<340x3xi32>
  %v = vector.insert %x, %ones[338, 2] : i32 into vector<340x3xi32>
  %turned = call @turn(%v) : (vector<340x3xi32>) -> vector<3x340xi32>
  %moved = vector.extract %turned[2, 338] : i32 from vector<3x340xi32>
  %next = vector.extract %turned[2, 339] : i32 from vector<3x340xi32>
  return %moved, %next : i32, i32
}
