// RUN: kiln opt %s --passes=generalize,canonicalize,precompute | FileCheck %s
// RUN: kiln opt %s -e layer --fix random --fix random --passes=generalize,canonicalize,precompute | FileCheck %s --check-prefix=FIXED

// A narrow weight is widened where it is used, and the scale is finished at load.
// FIXED-LABEL: func.func @layer(%x: tensor<64xf32>)
// FIXED-NOT:   math.rsqrt
// FIXED:       arith.sitofp
// FIXED-NOT:   math.rsqrt
// FIXED:       func.func @kiln.load()
// FIXED-NOT:   arith.sitofp
// FIXED:       math.rsqrt
// CHECK-LABEL: func.func @layer(
// CHECK:       math.rsqrt
func.func @layer(%w: tensor<64xi8>, %variance: tensor<64xf32>, %x: tensor<64xf32>) -> tensor<64xf32> {
  %scale = math.rsqrt %variance : tensor<64xf32>
  %wide = arith.sitofp %w : tensor<64xi8> to tensor<64xf32>
  %y = arith.mulf %x, %wide : tensor<64xf32>
  %z = arith.mulf %y, %scale : tensor<64xf32>
  return %z : tensor<64xf32>
}

// A table is kept. The indices that it is made from cost nothing to make again.
// CHECK-LABEL: func.func @table(
// CHECK-NOT:   math.sin
// CHECK:       arith.index_cast
// CHECK-NOT:   math.sin
// CHECK:       func.func @kiln.load()
// CHECK:       math.sin
func.func @table(%x: tensor<64xf32>) -> tensor<64xf32> {
  %angles = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    %angle = arith.sitofp %n : i32 to f32
    tensor.yield %angle : f32
  } : tensor<64xf32>
  %sines = math.sin %angles : tensor<64xf32>
  %y = arith.mulf %x, %sines : tensor<64xf32>
  %z = arith.addf %y, %angles : tensor<64xf32>
  return %z : tensor<64xf32>
}
