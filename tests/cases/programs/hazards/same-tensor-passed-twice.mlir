// One tensor is passed as both the source and the destination of a reversing copy,
// and as both operands and the accumulator of a matmul.
func.func @count_from(%first: i32) -> tensor<4xi32> {
  %t = tensor.generate {
  ^bb0(%i: index):
    %k = arith.index_cast %i : index to i32
    %v = arith.addi %first, %k : i32
    tensor.yield %v : i32
  } : tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func @reverse_into(%src: tensor<4xi32>, %dst: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%d = %dst) -> tensor<4xi32> {
    %j = arith.subi %c3, %i : index
    %v = tensor.extract %src[%j] : tensor<4xi32>
    %n = tensor.insert %v into %d[%i] : tensor<4xi32>
    scf.yield %n : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %one = arith.constant 1 : i32
  %a = call @count_from(%one) : (i32) -> tensor<4xi32>
  %r = call @reverse_into(%a, %a) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %v1 = vector.transfer_read %r[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v1 : vector<4xi32>
  %b = call @count_from(%one) : (i32) -> tensor<4xi32>
  %m = tensor.expand_shape %b [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %p = linalg.matmul ins(%m, %m : tensor<2x2xi32>, tensor<2x2xi32>) outs(%m : tensor<2x2xi32>) -> tensor<2x2xi32>
  %v2 = vector.transfer_read %p[%c0, %c0], %pad_i32 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %v2 : vector<2x2xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 4, 3, 2, 1 )
// CHECK-NEXT: ( ( 8, 12 ), ( 18, 26 ) )
