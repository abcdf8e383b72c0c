// RUN: kiln opt %s --emit=kernels --cpu native+tiny-caches | FileCheck %s

// The factor does not merge with its sibling, which would put it after the start of the blocks.
// CHECK: stores %factor
// CHECK: blocks of
// CHECK: stores %r
!scores = tensor<6x900xf32>
!rows = tensor<6xf32>
func.func @weighted(%s: !scores, %y: !rows) -> (!rows, !rows, !rows) {
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %factor = math.exp %y : !rows
  %most = stablehlo.reduce(%s init: %least) applies stablehlo.maximum across dimensions = [1] : (!scores, tensor<f32>) -> !rows
  %sibling = math.cos %y : !rows
  %mosts = stablehlo.broadcast_in_dim %most, dims = [0] : (!rows) -> !scores
  %shifted = arith.subf %s, %mosts : !scores
  %powers = math.exp %shifted : !scores
  %factors = stablehlo.broadcast_in_dim %factor, dims = [0] : (!rows) -> !scores
  %terms = arith.mulf %powers, %factors : !scores
  %a = stablehlo.reduce(%terms init: %zero) applies stablehlo.add across dimensions = [1] : (!scores, tensor<f32>) -> !rows
  %b = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [1] : (!scores, tensor<f32>) -> !rows
  %r = arith.divf %a, %b : !rows
  return %r, %sibling, %factor : !rows, !rows, !rows
}
