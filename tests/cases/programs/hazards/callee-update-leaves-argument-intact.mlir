// A function builds its result on top of its argument and also returns that argument.
// Neither the returned original nor the caller's tensor may change.
#id = affine_map<(i) -> (i)>
func.func @count_from(%first: i32) -> tensor<4xi32> {
  %t = tensor.generate {
  ^bb0(%i: index):
    %k = arith.index_cast %i : index to i32
    %v = arith.addi %first, %k : i32
    tensor.yield %v : i32
  } : tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func @square(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%t : tensor<4xi32>) {
  ^bb0(%v: i32):
    %m = arith.muli %v, %v : i32
    linalg.yield %m : i32
  } -> tensor<4xi32>
  return %r, %t : tensor<4xi32>, tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %c3 = arith.constant 3 : index
  %two = arith.constant 2 : i32
  %a = call @count_from(%two) : (i32) -> tensor<4xi32>
  %s, %same = call @square(%a) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %edited = tensor.insert %two into %same[%c3] : tensor<4xi32>
  %v1 = vector.transfer_read %s[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v1 : vector<4xi32>
  %v2 = vector.transfer_read %edited[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v2 : vector<4xi32>
  %v3 = vector.transfer_read %a[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v3 : vector<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 4, 9, 16, 25 )
// CHECK-NEXT: ( 2, 3, 4, 2 )
// CHECK-NEXT: ( 2, 3, 4, 5 )
