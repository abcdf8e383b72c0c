// The spellings from before the standard dialect was split up: bare func, constant and
// arithmetic, memref.dim on a tensor, and the tensor/buffer bridges in the memref dialect.
#each = affine_map<(d0) -> (d0)>
#first = affine_map<(d0) -> (0)>
func @total(%arg0: tensor<?xi64>, %arg1: i64) -> i64 {
  %c0 = constant 0 : index
  %cell = memref.alloc() : memref<1xi64>
  memref.store %arg1, %cell[%c0] : memref<1xi64>
  %init = memref.tensor_load %cell : memref<1xi64>
  %count = memref.dim %arg0, %c0 : tensor<?xi64>
  %sum = linalg.generic {indexing_maps = [#each, #first], iterator_types = ["reduction"]}
      ins(%arg0 : tensor<?xi64>) outs(%init : tensor<1xi64>) {
  ^bb0(%x: i64, %acc: i64):  // no predecessors
    %n = unrealized_conversion_cast %count : index to i64
    %scaled = muli %x, %n : i64
    %next = addi %acc, %scaled : i64
    linalg.yield %next : i64
  } -> tensor<1xi64>
  %buffer = memref.buffer_cast %sum : memref<1xi64>
  %r = memref.load %buffer[%c0] : memref<1xi64>
  return %r : i64
}
func @main() {
  %c1 = constant 1 : index
  %ten = constant 10 : i64
  %fixed = constant dense<[1, 2, 3]> : tensor<3xi64>
  %values = tensor.cast %fixed : tensor<3xi64> to tensor<?xi64>
  %r = call @total(%values, %ten) : (tensor<?xi64>, i64) -> i64
  vector.print %r : i64
  %copy = memref.alloca() : memref<3xi64>
  memref.tensor_store %fixed, %copy : memref<3xi64>
  %second = memref.load %copy[%c1] : memref<3xi64>
  vector.print %second : i64
  %any = tensor.cast %fixed : tensor<3xi64> to tensor<*xi64>
  %rank = rank %any : tensor<*xi64>
  %small = index_cast %rank : index to i32
  vector.print %small : i32
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: 28
// CHECK-NEXT: 2
// CHECK-NEXT: 1
