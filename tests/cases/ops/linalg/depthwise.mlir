// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// Each depthwise convolution, with strides and dilations that all differ. The expected values are upstream MLIR's.

!t2 = tensor<?x?xi32>
!t3 = tensor<?x?x?xi32>
!t4 = tensor<?x?x?x?xi32>
!t5 = tensor<?x?x?x?x?xi32>
!t6 = tensor<?x?x?x?x?x?xi32>

// Prints a hash of the elements, in order.
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %prime = arith.constant 16777619 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %hash = scf.for %i = %c0 to %n step %c1 iter_args(%h = %prime) -> i32 {
    %v = tensor.extract %t[%i] : tensor<?xi32>
    %sum = arith.addi %h, %v : i32
    %next = arith.muli %sum, %prime : i32
    scf.yield %next : i32
  }
  vector.print %hash : i32
  return
}

func.func private @array2(%n0: index, %n1: index) -> !t2 attributes {no_inline} {
  %t = tensor.generate %n0, %n1 {
  ^bb0(%i0: index, %i1: index):
    %h = affine.apply affine_map<(d0, d1) -> ((d0 * 131 + d1 * 71 + 5) mod 23 - 11)>(%i0, %i1)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t2
  return %t : !t2
}

func.func private @show2(%t: !t2) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1]] : !t2 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array3(%n0: index, %n1: index, %n2: index) -> !t3 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2 {
  ^bb0(%i0: index, %i1: index, %i2: index):
    %h = affine.apply affine_map<(d0, d1, d2) -> ((d0 * 131 + d1 * 71 + d2 * 37 + 5) mod 23 - 11)>(%i0, %i1, %i2)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t3
  return %t : !t3
}

func.func private @show3(%t: !t3) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : !t3 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array4(%n0: index, %n1: index, %n2: index, %n3: index) -> !t4 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2, %n3 {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    %h = affine.apply affine_map<(d0, d1, d2, d3) -> ((d0 * 131 + d1 * 71 + d2 * 37 + d3 * 17 + 5) mod 23 - 11)>(%i0, %i1, %i2, %i3)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t4
  return %t : !t4
}

func.func private @show4(%t: !t4) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2, 3]] : !t4 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array5(%n0: index, %n1: index, %n2: index, %n3: index, %n4: index) -> !t5 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2, %n3, %n4 {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index, %i4: index):
    %h = affine.apply affine_map<(d0, d1, d2, d3, d4) -> ((d0 * 131 + d1 * 71 + d2 * 37 + d3 * 17 + d4 * 7 + 5) mod 23 - 11)>(%i0, %i1, %i2, %i3, %i4)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t5
  return %t : !t5
}

func.func private @show5(%t: !t5) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2, 3, 4]] : !t5 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array6(%n0: index, %n1: index, %n2: index, %n3: index, %n4: index, %n5: index) -> !t6 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2, %n3, %n4, %n5 {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index, %i4: index, %i5: index):
    %h = affine.apply affine_map<(d0, d1, d2, d3, d4, d5) -> ((d0 * 131 + d1 * 71 + d2 * 37 + d3 * 17 + d4 * 7 + d5 * 3 + 5) mod 23 - 11)>(%i0, %i1, %i2, %i3, %i4, %i5)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t6
  return %t : !t6
}

func.func private @show6(%t: !t6) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2, 3, 4, 5]] : !t6 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %c13 = arith.constant 13 : index
  %x0 = arith.constant 3 : i32
  %y0 = arith.constant -2 : i32

  %a2x3x13 = call @array3(%c2, %c3, %c13) : (index, index, index) -> !t3
  %a3x3 = call @array2(%c3, %c3) : (index, index) -> !t2
  %a2x3x4 = call @array3(%c2, %c3, %c4) : (index, index, index) -> !t3
  %depthwise_conv_1d_ncw_cw = linalg.depthwise_conv_1d_ncw_cw
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x3x13, %a3x3 : !t3, !t2) outs(%a2x3x4 : !t3) -> !t3
  // CHECK: -1585822934
  call @show3(%depthwise_conv_1d_ncw_cw) : (!t3) -> ()

  %a2x13x3 = call @array3(%c2, %c13, %c3) : (index, index, index) -> !t3
  %a2x4x3 = call @array3(%c2, %c4, %c3) : (index, index, index) -> !t3
  %depthwise_conv_1d_nwc_wc = linalg.depthwise_conv_1d_nwc_wc
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3x3 : !t3, !t2) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: 611947363
  call @show3(%depthwise_conv_1d_nwc_wc) : (!t3) -> ()

  %a3x3x2 = call @array3(%c3, %c3, %c2) : (index, index, index) -> !t3
  %a2x4x3x2 = call @array4(%c2, %c4, %c3, %c2) : (index, index, index, index) -> !t4
  %depthwise_conv_1d_nwc_wcm = linalg.depthwise_conv_1d_nwc_wcm
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3x3x2 : !t3, !t3) outs(%a2x4x3x2 : !t4) -> !t4
  // CHECK-NEXT: -84540627
  call @show4(%depthwise_conv_1d_nwc_wcm) : (!t4) -> ()

  %a2x3x8x8 = call @array4(%c2, %c3, %c8, %c8) : (index, index, index, index) -> !t4
  %a3x2x3 = call @array3(%c3, %c2, %c3) : (index, index, index) -> !t3
  %a2x3x3x4 = call @array4(%c2, %c3, %c3, %c4) : (index, index, index, index) -> !t4
  %depthwise_conv_2d_nchw_chw = linalg.depthwise_conv_2d_nchw_chw
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x3x8x8, %a3x2x3 : !t4, !t3) outs(%a2x3x3x4 : !t4) -> !t4
  // CHECK-NEXT: 448201207
  call @show4(%depthwise_conv_2d_nchw_chw) : (!t4) -> ()

  %a2x8x8x3 = call @array4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !t4
  %a2x3x3 = call @array3(%c2, %c3, %c3) : (index, index, index) -> !t3
  %a2x3x4x3 = call @array4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !t4
  %depthwise_conv_2d_nhwc_hwc = linalg.depthwise_conv_2d_nhwc_hwc
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3x3 : !t4, !t3) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 1984106723
  call @show4(%depthwise_conv_2d_nhwc_hwc) : (!t4) -> ()

  %depthwise_conv_2d_nhwc_hwc_q = linalg.depthwise_conv_2d_nhwc_hwc_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3x3, %x0, %y0 : !t4, !t3, i32, i32) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 1282764019
  call @show4(%depthwise_conv_2d_nhwc_hwc_q) : (!t4) -> ()

  %a2x3x3x2 = call @array4(%c2, %c3, %c3, %c2) : (index, index, index, index) -> !t4
  %a2x3x4x3x2 = call @array5(%c2, %c3, %c4, %c3, %c2) : (index, index, index, index, index) -> !t5
  %depthwise_conv_2d_nhwc_hwcm = linalg.depthwise_conv_2d_nhwc_hwcm
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3x3x2 : !t4, !t4) outs(%a2x3x4x3x2 : !t5) -> !t5
  // CHECK-NEXT: -1224033050
  call @show5(%depthwise_conv_2d_nhwc_hwcm) : (!t5) -> ()

  %depthwise_conv_2d_nhwc_hwcm_q = linalg.depthwise_conv_2d_nhwc_hwcm_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3x3x2, %x0, %y0 : !t4, !t4, i32, i32) outs(%a2x3x4x3x2 : !t5) -> !t5
  // CHECK-NEXT: -1364715610
  call @show5(%depthwise_conv_2d_nhwc_hwcm_q) : (!t5) -> ()

  %a2x3x6x5x12 = call @array5(%c2, %c3, %c6, %c5, %c12) : (index, index, index, index, index) -> !t5
  %a3x2x2x3 = call @array4(%c3, %c2, %c2, %c3) : (index, index, index, index) -> !t4
  %a2x3x2x3x4 = call @array5(%c2, %c3, %c2, %c3, %c4) : (index, index, index, index, index) -> !t5
  %depthwise_conv_3d_ncdhw_cdhw = linalg.depthwise_conv_3d_ncdhw_cdhw
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x3x6x5x12, %a3x2x2x3 : !t5, !t4) outs(%a2x3x2x3x4 : !t5) -> !t5
  // CHECK-NEXT: -213862180
  call @show5(%depthwise_conv_3d_ncdhw_cdhw) : (!t5) -> ()

  %a2x6x5x12x3 = call @array5(%c2, %c6, %c5, %c12, %c3) : (index, index, index, index, index) -> !t5
  %a2x2x3x3 = call @array4(%c2, %c2, %c3, %c3) : (index, index, index, index) -> !t4
  %a2x2x3x4x3 = call @array5(%c2, %c2, %c3, %c4, %c3) : (index, index, index, index, index) -> !t5
  %depthwise_conv_3d_ndhwc_dhwc = linalg.depthwise_conv_3d_ndhwc_dhwc
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x3, %a2x2x3x3 : !t5, !t4) outs(%a2x2x3x4x3 : !t5) -> !t5
  // CHECK-NEXT: -52527135
  call @show5(%depthwise_conv_3d_ndhwc_dhwc) : (!t5) -> ()

  %a2x2x3x3x2 = call @array5(%c2, %c2, %c3, %c3, %c2) : (index, index, index, index, index) -> !t5
  %a2x2x3x4x3x2 = call @array6(%c2, %c2, %c3, %c4, %c3, %c2) : (index, index, index, index, index, index) -> !t6
  %depthwise_conv_3d_ndhwc_dhwcm = linalg.depthwise_conv_3d_ndhwc_dhwcm
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x3, %a2x2x3x3x2 : !t5, !t5) outs(%a2x2x3x4x3x2 : !t6) -> !t6
  // CHECK-NEXT: 1317251290
  call @show6(%depthwise_conv_3d_ndhwc_dhwcm) : (!t6) -> ()
  return
}
