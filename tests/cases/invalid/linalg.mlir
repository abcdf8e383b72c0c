// RUN: not kiln opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: 'linalg.dot' needs dimension 0 of operand #1 to be 5
func.func @f(%x: memref<5xf32>, %y: memref<9xf32>, %o: memref<f32>) {
  linalg.dot ins(%x, %y : memref<5xf32>, memref<9xf32>) outs(%o : memref<f32>)
  return
}

// -----
// CHECK: error: 'linalg.matvec' needs dimension 0 of operand #2 to be 2
func.func @f(%x: memref<2x5xf32>, %y: memref<5xf32>, %o: memref<3xf32>) {
  linalg.matvec ins(%x, %y : memref<2x5xf32>, memref<5xf32>) outs(%o : memref<3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.vecmat' needs dimension 0 of operand #2 to be 2
func.func @f(%x: memref<5xf32>, %y: memref<5x2xf32>, %o: memref<3xf32>) {
  linalg.vecmat ins(%x, %y : memref<5xf32>, memref<5x2xf32>) outs(%o : memref<3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.matmul' needs dimension 1 of operand #2 to be 2
func.func @f(%x: memref<2x5xf32>, %y: memref<5x2xf32>, %o: memref<2x3xf32>) {
  linalg.matmul ins(%x, %y : memref<2x5xf32>, memref<5x2xf32>) outs(%o : memref<2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.mmt4d' needs dimension 3 of operand #2 to be 4
func.func @f(%x: memref<2x5x3x2xf32>, %y: memref<2x5x4x2xf32>, %o: memref<2x2x3x5xf32>) {
  linalg.mmt4d ins(%x, %y : memref<2x5x3x2xf32>, memref<2x5x4x2xf32>) outs(%o : memref<2x2x3x5xf32>)
  return
}

// -----
// CHECK: error: 'linalg.batch_matvec' needs dimension 1 of operand #2 to be 2
func.func @f(%x: memref<3x2x5xf32>, %y: memref<3x5xf32>, %o: memref<3x3xf32>) {
  linalg.batch_matvec ins(%x, %y : memref<3x2x5xf32>, memref<3x5xf32>) outs(%o : memref<3x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.batch_vecmat' needs dimension 1 of operand #2 to be 2
func.func @f(%x: memref<3x5xf32>, %y: memref<3x5x2xf32>, %o: memref<3x3xf32>) {
  linalg.batch_vecmat ins(%x, %y : memref<3x5xf32>, memref<3x5x2xf32>) outs(%o : memref<3x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.batch_matmul' needs dimension 2 of operand #2 to be 2
func.func @f(%x: memref<3x2x5xf32>, %y: memref<3x5x2xf32>, %o: memref<3x2x3xf32>) {
  linalg.batch_matmul ins(%x, %y : memref<3x2x5xf32>, memref<3x5x2xf32>) outs(%o : memref<3x2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.batch_mmt4d' needs dimension 4 of operand #2 to be 4
func.func @f(%x: memref<3x2x5x3x2xf32>, %y: memref<3x2x5x4x2xf32>, %o: memref<3x2x2x3x5xf32>) {
  linalg.batch_mmt4d ins(%x, %y : memref<3x2x5x3x2xf32>, memref<3x2x5x4x2xf32>) outs(%o : memref<3x2x2x3x5xf32>)
  return
}

// -----
// CHECK: error: 'linalg.batch_reduce_matmul' needs dimension 1 of operand #2 to be 2
func.func @f(%x: memref<3x2x5xf32>, %y: memref<3x5x2xf32>, %o: memref<2x3xf32>) {
  linalg.batch_reduce_matmul ins(%x, %y : memref<3x2x5xf32>, memref<3x5x2xf32>) outs(%o : memref<2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.quantized_matmul' needs dimension 1 of operand #4 to be 2
func.func @f(%x: memref<2x5xf32>, %y: memref<5x2xf32>, %x0: f32, %y0: f32, %o: memref<2x3xf32>) {
  linalg.quantized_matmul ins(%x, %y, %x0, %y0 : memref<2x5xf32>, memref<5x2xf32>, f32, f32) outs(%o : memref<2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.quantized_batch_matmul' needs dimension 2 of operand #4 to be 2
func.func @f(%x: memref<3x2x5xf32>, %y: memref<3x5x2xf32>, %x0: f32, %y0: f32, %o: memref<3x2x3xf32>) {
  linalg.quantized_batch_matmul ins(%x, %y, %x0, %y0 : memref<3x2x5xf32>, memref<3x5x2xf32>, f32, f32) outs(%o : memref<3x2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_1d' needs dimension 0 of operand #0 to be at least 6
func.func @f(%x: memref<5xf32>, %y: memref<3xf32>, %o: memref<4xf32>) {
  linalg.conv_1d ins(%x, %y : memref<5xf32>, memref<3xf32>) outs(%o : memref<4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_1d_ncw_fcw' needs dimension 2 of operand #0 to be at least 6
func.func @f(%x: memref<2x2x5xf32>, %y: memref<3x2x3xf32>, %o: memref<2x3x4xf32>) {
  linalg.conv_1d_ncw_fcw ins(%x, %y : memref<2x2x5xf32>, memref<3x2x3xf32>) outs(%o : memref<2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_1d_nwc_wcf' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x2xf32>, %y: memref<3x2x3xf32>, %o: memref<2x4x3xf32>) {
  linalg.conv_1d_nwc_wcf ins(%x, %y : memref<2x5x2xf32>, memref<3x2x3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d' needs dimension 0 of operand #0 to be at least 4
func.func @f(%x: memref<3x6xf32>, %y: memref<2x3xf32>, %o: memref<3x4xf32>) {
  linalg.conv_2d ins(%x, %y : memref<3x6xf32>, memref<2x3xf32>) outs(%o : memref<3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nchw_fchw' needs dimension 2 of operand #0 to be at least 4
func.func @f(%x: memref<2x2x3x6xf32>, %y: memref<3x2x2x3xf32>, %o: memref<2x3x3x4xf32>) {
  linalg.conv_2d_nchw_fchw ins(%x, %y : memref<2x2x3x6xf32>, memref<3x2x2x3xf32>) outs(%o : memref<2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nchw_fchw_q' needs dimension 2 of operand #0 to be at least 4
func.func @f(%x: memref<2x2x3x6xf32>, %y: memref<3x2x2x3xf32>, %x0: f32, %y0: f32, %o: memref<2x3x3x4xf32>) {
  linalg.conv_2d_nchw_fchw_q ins(%x, %y, %x0, %y0 : memref<2x2x3x6xf32>, memref<3x2x2x3xf32>, f32, f32) outs(%o : memref<2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_ngchw_fgchw' needs dimension 3 of operand #0 to be at least 4
func.func @f(%x: memref<2x2x2x3x6xf32>, %y: memref<3x2x2x2x3xf32>, %o: memref<2x2x3x3x4xf32>) {
  linalg.conv_2d_ngchw_fgchw ins(%x, %y : memref<2x2x2x3x6xf32>, memref<3x2x2x2x3xf32>) outs(%o : memref<2x2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_ngchw_gfchw' needs dimension 3 of operand #0 to be at least 4
func.func @f(%x: memref<2x2x2x3x6xf32>, %y: memref<2x3x2x2x3xf32>, %o: memref<2x2x3x3x4xf32>) {
  linalg.conv_2d_ngchw_gfchw ins(%x, %y : memref<2x2x2x3x6xf32>, memref<2x3x2x2x3xf32>) outs(%o : memref<2x2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_ngchw_gfchw_q' needs dimension 3 of operand #0 to be at least 4
func.func @f(%x: memref<2x2x2x3x6xf32>, %y: memref<2x3x2x2x3xf32>, %x0: f32, %y0: f32, %o: memref<2x2x3x3x4xf32>) {
  linalg.conv_2d_ngchw_gfchw_q ins(%x, %y, %x0, %y0 : memref<2x2x2x3x6xf32>, memref<2x3x2x2x3xf32>, f32, f32) outs(%o : memref<2x2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nhwc_fhwc' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x2xf32>, %y: memref<3x2x3x2xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.conv_2d_nhwc_fhwc ins(%x, %y : memref<2x3x6x2xf32>, memref<3x2x3x2xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nhwc_fhwc_q' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x2xf32>, %y: memref<3x2x3x2xf32>, %x0: f32, %y0: f32, %o: memref<2x3x4x3xf32>) {
  linalg.conv_2d_nhwc_fhwc_q ins(%x, %y, %x0, %y0 : memref<2x3x6x2xf32>, memref<3x2x3x2xf32>, f32, f32) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nhwc_hwcf' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x2xf32>, %y: memref<2x3x2x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.conv_2d_nhwc_hwcf ins(%x, %y : memref<2x3x6x2xf32>, memref<2x3x2x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nhwc_hwcf_q' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x2xf32>, %y: memref<2x3x2x3xf32>, %x0: f32, %y0: f32, %o: memref<2x3x4x3xf32>) {
  linalg.conv_2d_nhwc_hwcf_q ins(%x, %y, %x0, %y0 : memref<2x3x6x2xf32>, memref<2x3x2x3xf32>, f32, f32) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nhwgc_gfhwc' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x2x2xf32>, %y: memref<2x3x2x3x2xf32>, %o: memref<2x3x4x2x3xf32>) {
  linalg.conv_2d_nhwgc_gfhwc ins(%x, %y : memref<2x3x6x2x2xf32>, memref<2x3x2x3x2xf32>) outs(%o : memref<2x3x4x2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_2d_nhwgc_gfhwc_q' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x2x2xf32>, %y: memref<2x3x2x3x2xf32>, %x0: f32, %y0: f32, %o: memref<2x3x4x2x3xf32>) {
  linalg.conv_2d_nhwgc_gfhwc_q ins(%x, %y, %x0, %y0 : memref<2x3x6x2x2xf32>, memref<2x3x2x3x2xf32>, f32, f32) outs(%o : memref<2x3x4x2x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_3d' needs dimension 0 of operand #0 to be at least 3
func.func @f(%x: memref<2x4x6xf32>, %y: memref<2x2x3xf32>, %o: memref<2x3x4xf32>) {
  linalg.conv_3d ins(%x, %y : memref<2x4x6xf32>, memref<2x2x3xf32>) outs(%o : memref<2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_3d_ncdhw_fcdhw' needs dimension 2 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x2x4x6xf32>, %y: memref<3x2x2x2x3xf32>, %o: memref<2x3x2x3x4xf32>) {
  linalg.conv_3d_ncdhw_fcdhw ins(%x, %y : memref<2x2x2x4x6xf32>, memref<3x2x2x2x3xf32>) outs(%o : memref<2x3x2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_3d_ndhwc_dhwcf' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x2xf32>, %y: memref<2x2x3x2x3xf32>, %o: memref<2x2x3x4x3xf32>) {
  linalg.conv_3d_ndhwc_dhwcf ins(%x, %y : memref<2x2x4x6x2xf32>, memref<2x2x3x2x3xf32>) outs(%o : memref<2x2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_3d_ndhwc_dhwcf_q' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x2xf32>, %y: memref<2x2x3x2x3xf32>, %x0: f32, %y0: f32, %o: memref<2x2x3x4x3xf32>) {
  linalg.conv_3d_ndhwc_dhwcf_q ins(%x, %y, %x0, %y0 : memref<2x2x4x6x2xf32>, memref<2x2x3x2x3xf32>, f32, f32) outs(%o : memref<2x2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_1d_ncw_cw' needs dimension 2 of operand #0 to be at least 6
func.func @f(%x: memref<2x3x5xf32>, %y: memref<3x3xf32>, %o: memref<2x3x4xf32>) {
  linalg.depthwise_conv_1d_ncw_cw ins(%x, %y : memref<2x3x5xf32>, memref<3x3xf32>) outs(%o : memref<2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_1d_nwc_wc' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3x3xf32>, %o: memref<2x4x3xf32>) {
  linalg.depthwise_conv_1d_nwc_wc ins(%x, %y : memref<2x5x3xf32>, memref<3x3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_1d_nwc_wcm' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3x3x2xf32>, %o: memref<2x4x3x2xf32>) {
  linalg.depthwise_conv_1d_nwc_wcm ins(%x, %y : memref<2x5x3xf32>, memref<3x3x2xf32>) outs(%o : memref<2x4x3x2xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_2d_nchw_chw' needs dimension 2 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x3x6xf32>, %y: memref<3x2x3xf32>, %o: memref<2x3x3x4xf32>) {
  linalg.depthwise_conv_2d_nchw_chw ins(%x, %y : memref<2x3x3x6xf32>, memref<3x2x3xf32>) outs(%o : memref<2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_2d_nhwc_hwc' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_2d_nhwc_hwc_q' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3x3xf32>, %x0: f32, %y0: f32, %o: memref<2x3x4x3xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc_q ins(%x, %y, %x0, %y0 : memref<2x3x6x3xf32>, memref<2x3x3xf32>, f32, f32) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_2d_nhwc_hwcm' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3x3x2xf32>, %o: memref<2x3x4x3x2xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3x3x2xf32>) outs(%o : memref<2x3x4x3x2xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_2d_nhwc_hwcm_q' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3x3x2xf32>, %x0: f32, %y0: f32, %o: memref<2x3x4x3x2xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%x, %y, %x0, %y0 : memref<2x3x6x3xf32>, memref<2x3x3x2xf32>, f32, f32) outs(%o : memref<2x3x4x3x2xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_3d_ncdhw_cdhw' needs dimension 2 of operand #0 to be at least 3
func.func @f(%x: memref<2x3x2x4x6xf32>, %y: memref<3x2x2x3xf32>, %o: memref<2x3x2x3x4xf32>) {
  linalg.depthwise_conv_3d_ncdhw_cdhw ins(%x, %y : memref<2x3x2x4x6xf32>, memref<3x2x2x3xf32>) outs(%o : memref<2x3x2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_3d_ndhwc_dhwc' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x3xf32>, %y: memref<2x2x3x3xf32>, %o: memref<2x2x3x4x3xf32>) {
  linalg.depthwise_conv_3d_ndhwc_dhwc ins(%x, %y : memref<2x2x4x6x3xf32>, memref<2x2x3x3xf32>) outs(%o : memref<2x2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.depthwise_conv_3d_ndhwc_dhwcm' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x3xf32>, %y: memref<2x2x3x3x2xf32>, %o: memref<2x2x3x4x3x2xf32>) {
  linalg.depthwise_conv_3d_ndhwc_dhwcm ins(%x, %y : memref<2x2x4x6x3xf32>, memref<2x2x3x3x2xf32>) outs(%o : memref<2x2x3x4x3x2xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nchw_max' needs dimension 2 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x3x6xf32>, %y: memref<2x3xf32>, %o: memref<2x3x3x4xf32>) {
  linalg.pooling_nchw_max ins(%x, %y : memref<2x3x3x6xf32>, memref<2x3xf32>) outs(%o : memref<2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nchw_sum' needs dimension 2 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x3x6xf32>, %y: memref<2x3xf32>, %o: memref<2x3x3x4xf32>) {
  linalg.pooling_nchw_sum ins(%x, %y : memref<2x3x3x6xf32>, memref<2x3xf32>) outs(%o : memref<2x3x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_ncw_max' needs dimension 2 of operand #0 to be at least 6
func.func @f(%x: memref<2x3x5xf32>, %y: memref<3xf32>, %o: memref<2x3x4xf32>) {
  linalg.pooling_ncw_max ins(%x, %y : memref<2x3x5xf32>, memref<3xf32>) outs(%o : memref<2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_ncw_sum' needs dimension 2 of operand #0 to be at least 6
func.func @f(%x: memref<2x3x5xf32>, %y: memref<3xf32>, %o: memref<2x3x4xf32>) {
  linalg.pooling_ncw_sum ins(%x, %y : memref<2x3x5xf32>, memref<3xf32>) outs(%o : memref<2x3x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_ndhwc_max' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x3xf32>, %y: memref<2x2x3xf32>, %o: memref<2x2x3x4x3xf32>) {
  linalg.pooling_ndhwc_max ins(%x, %y : memref<2x2x4x6x3xf32>, memref<2x2x3xf32>) outs(%o : memref<2x2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_ndhwc_min' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x3xf32>, %y: memref<2x2x3xf32>, %o: memref<2x2x3x4x3xf32>) {
  linalg.pooling_ndhwc_min ins(%x, %y : memref<2x2x4x6x3xf32>, memref<2x2x3xf32>) outs(%o : memref<2x2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_ndhwc_sum' needs dimension 1 of operand #0 to be at least 3
func.func @f(%x: memref<2x2x4x6x3xf32>, %y: memref<2x2x3xf32>, %o: memref<2x2x3x4x3xf32>) {
  linalg.pooling_ndhwc_sum ins(%x, %y : memref<2x2x4x6x3xf32>, memref<2x2x3xf32>) outs(%o : memref<2x2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nhwc_max' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.pooling_nhwc_max ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nhwc_max_unsigned' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.pooling_nhwc_max_unsigned ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nhwc_min' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.pooling_nhwc_min ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nhwc_min_unsigned' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.pooling_nhwc_min_unsigned ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nhwc_sum' needs dimension 1 of operand #0 to be at least 4
func.func @f(%x: memref<2x3x6x3xf32>, %y: memref<2x3xf32>, %o: memref<2x3x4x3xf32>) {
  linalg.pooling_nhwc_sum ins(%x, %y : memref<2x3x6x3xf32>, memref<2x3xf32>) outs(%o : memref<2x3x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nwc_max' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3xf32>, %o: memref<2x4x3xf32>) {
  linalg.pooling_nwc_max ins(%x, %y : memref<2x5x3xf32>, memref<3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nwc_max_unsigned' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3xf32>, %o: memref<2x4x3xf32>) {
  linalg.pooling_nwc_max_unsigned ins(%x, %y : memref<2x5x3xf32>, memref<3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nwc_min' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3xf32>, %o: memref<2x4x3xf32>) {
  linalg.pooling_nwc_min ins(%x, %y : memref<2x5x3xf32>, memref<3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nwc_min_unsigned' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3xf32>, %o: memref<2x4x3xf32>) {
  linalg.pooling_nwc_min_unsigned ins(%x, %y : memref<2x5x3xf32>, memref<3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pooling_nwc_sum' needs dimension 1 of operand #0 to be at least 6
func.func @f(%x: memref<2x5x3xf32>, %y: memref<3xf32>, %o: memref<2x4x3xf32>) {
  linalg.pooling_nwc_sum ins(%x, %y : memref<2x5x3xf32>, memref<3xf32>) outs(%o : memref<2x4x3xf32>)
  return
}

// -----
// CHECK: error: 'linalg.abs' cannot apply abs to i32
func.func @f(%x: memref<4xi32>) {
  linalg.abs ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.ceil' cannot apply ceil to i32
func.func @f(%x: memref<4xi32>) {
  linalg.ceil ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.erf' cannot apply erf to i32
func.func @f(%x: memref<4xi32>) {
  linalg.erf ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.exp' cannot apply exp to i32
func.func @f(%x: memref<4xi32>) {
  linalg.exp ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.floor' cannot apply floor to i32
func.func @f(%x: memref<4xi32>) {
  linalg.floor ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.log' cannot apply log to i32
func.func @f(%x: memref<4xi32>) {
  linalg.log ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.negf' cannot apply negf to i32
func.func @f(%x: memref<4xi32>) {
  linalg.negf ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.reciprocal' cannot apply reciprocal to i32
func.func @f(%x: memref<4xi32>) {
  linalg.reciprocal ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.round' cannot apply round to i32
func.func @f(%x: memref<4xi32>) {
  linalg.round ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.rsqrt' cannot apply rsqrt to i32
func.func @f(%x: memref<4xi32>) {
  linalg.rsqrt ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.sqrt' cannot apply sqrt to i32
func.func @f(%x: memref<4xi32>) {
  linalg.sqrt ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.square' cannot apply square to i32
func.func @f(%x: memref<4xi32>) {
  linalg.square ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.tanh' cannot apply tanh to i32
func.func @f(%x: memref<4xi32>) {
  linalg.tanh ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.add' cannot apply add to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.add ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.sub' cannot apply sub to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.sub ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.mul' cannot apply mul to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.mul ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.div' cannot apply div to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.div ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.max' cannot apply max_signed to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.max ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.min' cannot apply min_signed to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.min ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.powf' cannot apply powf to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.powf ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.div_unsigned' cannot apply div_unsigned to f32, i32
func.func @f(%x: memref<4xf32>, %y: memref<4xi32>) {
  linalg.div_unsigned ins(%x, %y : memref<4xf32>, memref<4xi32>) outs(%y : memref<4xi32>)
  return
}

// -----
// CHECK: error: 'linalg.generic' needs 2 indexing maps, one for each operand, got 1
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' cannot have symbols in indexing map #0
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i + s)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' has 1 loops, but indexing map #0 takes 2
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' needs operand #0 to have rank 2
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' has no operand dimension that gives the extent of loop d1
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' needs dimension 0 of operand #0 to have an index that is never negative
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: an iterator type is "parallel" or "reduction", not "sideways"
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["sideways"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' needs 2 arguments in its body, one for each operand, got 1
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' needs argument #1 of its body to be f32, got i32
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: i32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' must yield its outputs' element types (f32), got ()
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' cannot mix tensors and memrefs
func.func @f(%x: tensor<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.generic' needs a result for each tensor output
func.func @f(%x: tensor<4xf32>, %o: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%o : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.index' names loop 1 of an op with 1 loops
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%o : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %i = linalg.index 1 : index
    linalg.yield %a : f32
  }
  return
}

// -----
// CHECK: error: 'linalg.index' must be directly in the body of a linalg op
func.func @f() {
  %i = linalg.index 0 : index
  return
}

// -----
// CHECK: error: 'linalg.yield' must be directly in the body of a linalg op
func.func @f() {
  linalg.yield
}

// -----
// CHECK: error: 'linalg.select' needs 3 inputs and 1 output, got 2 and 1
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.select ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.elementwise' needs 1 input and 1 output, got 2 and 1
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.copy' cannot convert f16 to bf16
func.func @f(%x: memref<4xf16>, %o: memref<4xbf16>) {
  linalg.copy ins(%x : memref<4xf16>) outs(%o : memref<4xbf16>)
  return
}

// -----
// CHECK: error: 'linalg.fill' needs a scalar input
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.fill ins(%x : memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.fill_rng_2d' needs operand #3 to have rank 2
func.func @f(%r: f64, %seed: i32, %o: memref<4xf32>) {
  linalg.fill_rng_2d ins(%r, %r, %seed : f64, f64, i32) outs(%o : memref<4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.conv_1d_nwc_wcf' needs 1 elements in 'strides', got 2
func.func @f(%x: memref<?x?x?xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>}
      ins(%x, %x : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%x : memref<?x?x?xf32>)
  return
}

// -----
// CHECK: error: 'linalg.matmul' needs indexing map #0 to transpose or broadcast
func.func @f(%x: memref<4x4xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %x : memref<4x4xf32>, memref<4x4xf32>) outs(%x : memref<4x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.contract' has a loop that is in one input and not in the output
func.func @f(%x: memref<4x4xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %x : memref<4x4xf32>, memref<4x4xf32>) outs(%x : memref<4x4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.map' needs dimension 0 of operand #1 to be 4
func.func @f(%x: memref<4xf32>, %o: memref<?xf32>) {
  linalg.map { math.exp } ins(%x : memref<4xf32>) outs(%o : memref<?xf32>)
  return
}

// -----
// CHECK: error: 'linalg.reduce' has 2 in 'dimensions', but the rank is 2
func.func @f(%x: memref<4x4xf32>, %o: memref<4xf32>) {
  linalg.reduce { arith.addf } ins(%x : memref<4x4xf32>) outs(%o : memref<4xf32>) dimensions = [2]
  return
}

// -----
// CHECK: error: 'linalg.transpose' has 0 twice in 'permutation'
func.func @f(%x: memref<4x4xf32>, %o: memref<4xf32>) {
  linalg.transpose ins(%x : memref<4x4xf32>) outs(%x : memref<4x4xf32>) permutation = [0, 0]
  return
}

// -----
// CHECK: error: 'linalg.broadcast' needs operand #0 to have rank 0
func.func @f(%x: memref<4x4xf32>, %o: memref<4xf32>) {
  linalg.broadcast ins(%o : memref<4xf32>) outs(%x : memref<4x4xf32>) dimensions = [0, 1]
  return
}

// -----
// CHECK: error: 'linalg.softmax' has dimension 1, but the rank is 1
func.func @f(%x: memref<4xf32>, %o: memref<4xf32>) {
  linalg.softmax dimension(1) ins(%x : memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// -----
// CHECK: error: 'linalg.pack' needs a padding value, as 4 does not divide 7
func.func @f(%x: tensor<7xf32>, %o: tensor<2x4xf32>) {
  %r = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %o : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----
// CHECK: error: 'linalg.pack' needs positive tile sizes
func.func @f(%x: tensor<7xf32>, %o: tensor<2x4xf32>) {
  %r = linalg.pack %x inner_dims_pos = [0] inner_tiles = [0] into %o : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----
// CHECK: error: 'linalg.unpack' needs the packed tensor to be tensor<3x3xf32>
func.func @f(%x: tensor<7xf32>, %o: tensor<2x4xf32>) {
  %r = linalg.unpack %o inner_dims_pos = [0] inner_tiles = [3] into %x : tensor<2x4xf32> -> tensor<7xf32>
  return
}
