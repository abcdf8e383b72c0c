// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Transforms and factorizations whose results are exact.

!batch = tensor<2x2x2xf32>
!matrix = tensor<2x2xf32>

func.func @main() -> (tensor<3xf32>, tensor<3xf32>, tensor<4xf32>, !batch, !matrix) {
  %signal = stablehlo.constant dense<[1.0, 2.0, 4.0, 8.0]> : tensor<4xf32>
  %spectrum = stablehlo.fft %signal, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  // CHECK: [15, -3, -5]
  %re = stablehlo.real %spectrum : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  // CHECK-NEXT: [0, 6, 0]
  %im = stablehlo.imag %spectrum : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  // CHECK-NEXT: [1, 2, 4, 8]
  %back = stablehlo.fft %spectrum, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> tensor<4xf32>
  // The second matrix is not positive definite. The 99s are never read.
  %a = stablehlo.constant dense<[[[4.0, 99.0], [6.0, 25.0]], [[1.0, 99.0], [2.0, 1.0]]]> : !batch
  // CHECK-NEXT{LITERAL}: [[[2, 0], [3, 4]], [[nan, nan], [nan, nan]]]
  %factors = stablehlo.cholesky %a, lower = true : !batch
  %lower = stablehlo.constant dense<[[2.0, 99.0], [3.0, 4.0]]> : !matrix
  %sides = stablehlo.constant dense<[[2.0, 4.0], [15.0, 22.0]]> : !matrix
  // CHECK-NEXT{LITERAL}: [[1, 2], [3, 4]]
  %solved = "stablehlo.triangular_solve"(%lower, %sides) {left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (!matrix, !matrix) -> !matrix
  return %re, %im, %back, %factors, %solved : tensor<3xf32>, tensor<3xf32>, tensor<4xf32>, !batch, !matrix
}
