// A function makes its results from tensor.empty, one of them with a run-time size.
// Each must be able to become a buffer that the caller supplies, with no copy.
func.func @ramps(%n: index) -> (tensor<4xi32>, tensor<?xi32>) {
  %fixed = tensor.empty() : tensor<4xi32>
  %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%fixed : tensor<4xi32>) {
  ^bb0(%unused: i32):
    %i = linalg.index 0 : index
    %v = arith.index_cast %i : index to i32
    linalg.yield %v : i32
  } -> tensor<4xi32>
  %seven = arith.constant 7 : i32
  %sized = tensor.empty(%n) : tensor<?xi32>
  %b = linalg.fill ins(%seven : i32) outs(%sized : tensor<?xi32>) -> tensor<?xi32>
  return %a, %b : tensor<4xi32>, tensor<?xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant -1 : i32
  %a, %b = call @ramps(%c3) : (index) -> (tensor<4xi32>, tensor<?xi32>)
  %va = vector.transfer_read %a[%c0], %pad : tensor<4xi32>, vector<4xi32>
  %vb = vector.transfer_read %b[%c0], %pad : tensor<?xi32>, vector<4xi32>
  vector.print %va : vector<4xi32>
  vector.print %vb : vector<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 0, 1, 2, 3 )
// CHECK-NEXT: ( 7, 7, 7, -1 )
