// A loop of a contraction may be in its output alone.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines

func.func @main() {
  %zero = arith.constant 0 : index
  %none = arith.constant 0.0 : f32
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %b = arith.constant dense<[5.0, 6.0]> : tensor<2xf32>
  %start = arith.constant dense<[[0.0, 100.0, 200.0], [300.0, 400.0, 500.0]]> : tensor<2x3xf32>
  %sums = linalg.contract
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : tensor<2x2xf32>, tensor<2xf32>) outs(%start : tensor<2x3xf32>) -> tensor<2x3xf32>
  %all = vector.transfer_read %sums[%zero, %zero], %none : tensor<2x3xf32>, vector<2x3xf32>
  vector.print %all : vector<2x3xf32> // CHECK: ( ( 17, 117, 217 ), ( 339, 439, 539 ) )
  return
}
