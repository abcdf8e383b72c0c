// One function mixes a hand-managed buffer with tensor temporaries.
// The explicit dealloc must be accepted and nothing may be freed twice.
func.func @count_from(%first: i32) -> tensor<4xi32> {
  %t = tensor.generate {
  ^bb0(%i: index):
    %k = arith.index_cast %i : index to i32
    %v = arith.addi %first, %k : i32
    tensor.yield %v : i32
  } : tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %t = call @count_from(%three) : (i32) -> tensor<4xi32>
  %e = tensor.empty() : tensor<4xi32>
  %s = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %m = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %s in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  memref.dealloc %m : memref<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 9, 16, 25, 36 )
