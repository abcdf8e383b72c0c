// What has no one op to become keeps its meaning.
// RUN: kiln run %O %s | FileCheck %s
// RUN: kiln opt %s | mlir-opt -o %t

func.func @main() -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xi32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  // CHECK: ( 1, 3, 5, 2, 4, 6 )
  %flat = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<6xf32>
  %transposed = vector.flat_transpose %flat {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> -> vector<6xf32>
  vector.print %transposed : vector<6xf32>

  // CHECK-NEXT: ( 22, 28, 49, 64 )
  %product = vector.matrix_multiply %flat, %flat {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32}
      : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
  vector.print %product : vector<4xf32>

  // CHECK-NEXT: {{\[}}[10, 14], [14, 20]]
  // CHECK-NEXT: {{\[}}[5, 11], [11, 25]]
  %a = arith.constant dense<((1.0, 2.0), (3.0, 4.0))> : tensor<2x2xf32>
  %zero = arith.constant dense<0.0> : tensor<2x2xf32>
  %ata = linalg.matmul_transpose_a ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %aat = linalg.matmul_transpose_b ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>

  // CHECK-NEXT: [510, 2]
  %bytes = arith.constant dense<[255, 1]> : tensor<2xi8>
  %two = arith.constant 2 : i32
  %ints = tensor.empty() : tensor<2xi32>
  %doubled = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>, cast = #linalg.type_fn<cast_unsigned>}
      ins(%bytes, %two : tensor<2xi8>, i32) outs(%ints : tensor<2xi32>) -> tensor<2xi32>

  // CHECK-NEXT: [2, 2]
  // CHECK-NEXT: [-2, -2]
  // CHECK-NEXT: [4, 4]
  %floats = tensor.empty() : tensor<2xf32>
  %filled = linalg.fill ins(%two : i32) outs(%floats : tensor<2xf32>) -> tensor<2xf32>
  %negated = linalg.elemwise_unary {fun = #linalg.unary_fn<negf>} ins(%filled : tensor<2xf32>) outs(%floats : tensor<2xf32>) -> tensor<2xf32>
  %squared = linalg.map ins(%negated : tensor<2xf32>) outs(%floats : tensor<2xf32>) (%x: f32) {
    %y = arith.mulf %x, %x : f32
    linalg.yield %y : f32
  }
  return %ata, %aat, %doubled, %filled, %negated, %squared
      : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xi32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
