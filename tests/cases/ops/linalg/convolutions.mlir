// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// Each convolution, with strides and dilations that all differ. The expected values are upstream MLIR's.

!t1 = tensor<?xi32>
!t2 = tensor<?x?xi32>
!t3 = tensor<?x?x?xi32>
!t4 = tensor<?x?x?x?xi32>
!t5 = tensor<?x?x?x?x?xi32>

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

func.func private @array1(%n0: index) -> !t1 attributes {no_inline} {
  %t = tensor.generate %n0 {
  ^bb0(%i0: index):
    %h = affine.apply affine_map<(d0) -> ((d0 * 131 + 5) mod 23 - 11)>(%i0)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t1
  return %t : !t1
}

func.func private @show1(%t: !t1) attributes {no_inline} {
  %flat = tensor.cast %t : !t1 to tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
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

  %a6 = call @array1(%c6) : (index) -> !t1
  %a3 = call @array1(%c3) : (index) -> !t1
  %a4 = call @array1(%c4) : (index) -> !t1
  %conv_1d = linalg.conv_1d
      ins(%a6, %a3 : !t1, !t1) outs(%a4 : !t1) -> !t1
  // CHECK: -1778609547
  call @show1(%conv_1d) : (!t1) -> ()

  %a2x2x13 = call @array3(%c2, %c2, %c13) : (index, index, index) -> !t3
  %a3x2x3 = call @array3(%c3, %c2, %c3) : (index, index, index) -> !t3
  %a2x3x4 = call @array3(%c2, %c3, %c4) : (index, index, index) -> !t3
  %conv_1d_ncw_fcw = linalg.conv_1d_ncw_fcw
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x2x13, %a3x2x3 : !t3, !t3) outs(%a2x3x4 : !t3) -> !t3
  // CHECK-NEXT: -1980577774
  call @show3(%conv_1d_ncw_fcw) : (!t3) -> ()

  %a2x13x2 = call @array3(%c2, %c13, %c2) : (index, index, index) -> !t3
  %a2x4x3 = call @array3(%c2, %c4, %c3) : (index, index, index) -> !t3
  %conv_1d_nwc_wcf = linalg.conv_1d_nwc_wcf
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x2, %a3x2x3 : !t3, !t3) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: -901519970
  call @show3(%conv_1d_nwc_wcf) : (!t3) -> ()

  %a4x6 = call @array2(%c4, %c6) : (index, index) -> !t2
  %a2x3 = call @array2(%c2, %c3) : (index, index) -> !t2
  %a3x4 = call @array2(%c3, %c4) : (index, index) -> !t2
  %conv_2d = linalg.conv_2d
      ins(%a4x6, %a2x3 : !t2, !t2) outs(%a3x4 : !t2) -> !t2
  // CHECK-NEXT: 2040295081
  call @show2(%conv_2d) : (!t2) -> ()

  %a2x2x8x8 = call @array4(%c2, %c2, %c8, %c8) : (index, index, index, index) -> !t4
  %a3x2x2x3 = call @array4(%c3, %c2, %c2, %c3) : (index, index, index, index) -> !t4
  %a2x3x3x4 = call @array4(%c2, %c3, %c3, %c4) : (index, index, index, index) -> !t4
  %conv_2d_nchw_fchw = linalg.conv_2d_nchw_fchw
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x2x8x8, %a3x2x2x3 : !t4, !t4) outs(%a2x3x3x4 : !t4) -> !t4
  // CHECK-NEXT: 514493558
  call @show4(%conv_2d_nchw_fchw) : (!t4) -> ()

  %conv_2d_nchw_fchw_q = linalg.conv_2d_nchw_fchw_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x2x8x8, %a3x2x2x3, %x0, %y0 : !t4, !t4, i32, i32) outs(%a2x3x3x4 : !t4) -> !t4
  // CHECK-NEXT: -1638478498
  call @show4(%conv_2d_nchw_fchw_q) : (!t4) -> ()

  %a2x2x2x8x8 = call @array5(%c2, %c2, %c2, %c8, %c8) : (index, index, index, index, index) -> !t5
  %a3x2x2x2x3 = call @array5(%c3, %c2, %c2, %c2, %c3) : (index, index, index, index, index) -> !t5
  %a2x2x3x3x4 = call @array5(%c2, %c2, %c3, %c3, %c4) : (index, index, index, index, index) -> !t5
  %conv_2d_ngchw_fgchw = linalg.conv_2d_ngchw_fgchw
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x2x2x8x8, %a3x2x2x2x3 : !t5, !t5) outs(%a2x2x3x3x4 : !t5) -> !t5
  // CHECK-NEXT: 752862013
  call @show5(%conv_2d_ngchw_fgchw) : (!t5) -> ()

  %a2x3x2x2x3 = call @array5(%c2, %c3, %c2, %c2, %c3) : (index, index, index, index, index) -> !t5
  %conv_2d_ngchw_gfchw = linalg.conv_2d_ngchw_gfchw
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x2x2x8x8, %a2x3x2x2x3 : !t5, !t5) outs(%a2x2x3x3x4 : !t5) -> !t5
  // CHECK-NEXT: 374019276
  call @show5(%conv_2d_ngchw_gfchw) : (!t5) -> ()

  %conv_2d_ngchw_gfchw_q = linalg.conv_2d_ngchw_gfchw_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x2x2x8x8, %a2x3x2x2x3, %x0, %y0 : !t5, !t5, i32, i32) outs(%a2x2x3x3x4 : !t5) -> !t5
  // CHECK-NEXT: 648013514
  call @show5(%conv_2d_ngchw_gfchw_q) : (!t5) -> ()

  %a2x8x8x2 = call @array4(%c2, %c8, %c8, %c2) : (index, index, index, index) -> !t4
  %a3x2x3x2 = call @array4(%c3, %c2, %c3, %c2) : (index, index, index, index) -> !t4
  %a2x3x4x3 = call @array4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !t4
  %conv_2d_nhwc_fhwc = linalg.conv_2d_nhwc_fhwc
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x2, %a3x2x3x2 : !t4, !t4) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: -533179711
  call @show4(%conv_2d_nhwc_fhwc) : (!t4) -> ()

  %conv_2d_nhwc_fhwc_q = linalg.conv_2d_nhwc_fhwc_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x2, %a3x2x3x2, %x0, %y0 : !t4, !t4, i32, i32) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 440408893
  call @show4(%conv_2d_nhwc_fhwc_q) : (!t4) -> ()

  %a2x3x2x3 = call @array4(%c2, %c3, %c2, %c3) : (index, index, index, index) -> !t4
  %conv_2d_nhwc_hwcf = linalg.conv_2d_nhwc_hwcf
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x2, %a2x3x2x3 : !t4, !t4) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 441164423
  call @show4(%conv_2d_nhwc_hwcf) : (!t4) -> ()

  %conv_2d_nhwc_hwcf_q = linalg.conv_2d_nhwc_hwcf_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x2, %a2x3x2x3, %x0, %y0 : !t4, !t4, i32, i32) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 2036397619
  call @show4(%conv_2d_nhwc_hwcf_q) : (!t4) -> ()

  %a2x8x8x2x2 = call @array5(%c2, %c8, %c8, %c2, %c2) : (index, index, index, index, index) -> !t5
  %a2x3x2x3x2 = call @array5(%c2, %c3, %c2, %c3, %c2) : (index, index, index, index, index) -> !t5
  %a2x3x4x2x3 = call @array5(%c2, %c3, %c4, %c2, %c3) : (index, index, index, index, index) -> !t5
  %conv_2d_nhwgc_gfhwc = linalg.conv_2d_nhwgc_gfhwc
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x2x2, %a2x3x2x3x2 : !t5, !t5) outs(%a2x3x4x2x3 : !t5) -> !t5
  // CHECK-NEXT: -61636979
  call @show5(%conv_2d_nhwgc_gfhwc) : (!t5) -> ()

  %conv_2d_nhwgc_gfhwc_q = linalg.conv_2d_nhwgc_gfhwc_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x2x2, %a2x3x2x3x2, %x0, %y0 : !t5, !t5, i32, i32) outs(%a2x3x4x2x3 : !t5) -> !t5
  // CHECK-NEXT: -94751647
  call @show5(%conv_2d_nhwgc_gfhwc_q) : (!t5) -> ()

  %a3x4x6 = call @array3(%c3, %c4, %c6) : (index, index, index) -> !t3
  %a2x2x3 = call @array3(%c2, %c2, %c3) : (index, index, index) -> !t3
  %conv_3d = linalg.conv_3d
      ins(%a3x4x6, %a2x2x3 : !t3, !t3) outs(%a2x3x4 : !t3) -> !t3
  // CHECK-NEXT: 1925559143
  call @show3(%conv_3d) : (!t3) -> ()

  %a2x2x6x5x12 = call @array5(%c2, %c2, %c6, %c5, %c12) : (index, index, index, index, index) -> !t5
  %a2x3x2x3x4 = call @array5(%c2, %c3, %c2, %c3, %c4) : (index, index, index, index, index) -> !t5
  %conv_3d_ncdhw_fcdhw = linalg.conv_3d_ncdhw_fcdhw
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x2x6x5x12, %a3x2x2x2x3 : !t5, !t5) outs(%a2x3x2x3x4 : !t5) -> !t5
  // CHECK-NEXT: 2040302171
  call @show5(%conv_3d_ncdhw_fcdhw) : (!t5) -> ()

  %a2x6x5x12x2 = call @array5(%c2, %c6, %c5, %c12, %c2) : (index, index, index, index, index) -> !t5
  %a2x2x3x2x3 = call @array5(%c2, %c2, %c3, %c2, %c3) : (index, index, index, index, index) -> !t5
  %a2x2x3x4x3 = call @array5(%c2, %c2, %c3, %c4, %c3) : (index, index, index, index, index) -> !t5
  %conv_3d_ndhwc_dhwcf = linalg.conv_3d_ndhwc_dhwcf
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x2, %a2x2x3x2x3 : !t5, !t5) outs(%a2x2x3x4x3 : !t5) -> !t5
  // CHECK-NEXT: -902883804
  call @show5(%conv_3d_ndhwc_dhwcf) : (!t5) -> ()

  %conv_3d_ndhwc_dhwcf_q = linalg.conv_3d_ndhwc_dhwcf_q
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x2, %a2x2x3x2x3, %x0, %y0 : !t5, !t5, i32, i32) outs(%a2x2x3x4x3 : !t5) -> !t5
  // CHECK-NEXT: 431511918
  call @show5(%conv_3d_ndhwc_dhwcf_q) : (!t5) -> ()
  return
}
