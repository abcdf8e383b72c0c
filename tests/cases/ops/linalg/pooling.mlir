// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// Each pooling op, with strides and dilations that all differ. The expected values are upstream MLIR's.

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

  %a2x3x8x8 = call @array4(%c2, %c3, %c8, %c8) : (index, index, index, index) -> !t4
  %a2x3 = call @array2(%c2, %c3) : (index, index) -> !t2
  %a2x3x3x4 = call @array4(%c2, %c3, %c3, %c4) : (index, index, index, index) -> !t4
  %pooling_nchw_max = linalg.pooling_nchw_max
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x3x8x8, %a2x3 : !t4, !t2) outs(%a2x3x3x4 : !t4) -> !t4
  // CHECK: -1416075791
  call @show4(%pooling_nchw_max) : (!t4) -> ()

  %pooling_nchw_sum = linalg.pooling_nchw_sum
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x3x8x8, %a2x3 : !t4, !t2) outs(%a2x3x3x4 : !t4) -> !t4
  // CHECK-NEXT: 1446767651
  call @show4(%pooling_nchw_sum) : (!t4) -> ()

  %a2x3x13 = call @array3(%c2, %c3, %c13) : (index, index, index) -> !t3
  %a3 = call @array1(%c3) : (index) -> !t1
  %a2x3x4 = call @array3(%c2, %c3, %c4) : (index, index, index) -> !t3
  %pooling_ncw_max = linalg.pooling_ncw_max
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x3x13, %a3 : !t3, !t1) outs(%a2x3x4 : !t3) -> !t3
  // CHECK-NEXT: -529450541
  call @show3(%pooling_ncw_max) : (!t3) -> ()

  %pooling_ncw_sum = linalg.pooling_ncw_sum
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x3x13, %a3 : !t3, !t1) outs(%a2x3x4 : !t3) -> !t3
  // CHECK-NEXT: 284095992
  call @show3(%pooling_ncw_sum) : (!t3) -> ()

  %a2x6x5x12x3 = call @array5(%c2, %c6, %c5, %c12, %c3) : (index, index, index, index, index) -> !t5
  %a2x2x3 = call @array3(%c2, %c2, %c3) : (index, index, index) -> !t3
  %a2x2x3x4x3 = call @array5(%c2, %c2, %c3, %c4, %c3) : (index, index, index, index, index) -> !t5
  %pooling_ndhwc_max = linalg.pooling_ndhwc_max
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x3, %a2x2x3 : !t5, !t3) outs(%a2x2x3x4x3 : !t5) -> !t5
  // CHECK-NEXT: -43644921
  call @show5(%pooling_ndhwc_max) : (!t5) -> ()

  %pooling_ndhwc_min = linalg.pooling_ndhwc_min
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x3, %a2x2x3 : !t5, !t3) outs(%a2x2x3x4x3 : !t5) -> !t5
  // CHECK-NEXT: -1572853296
  call @show5(%pooling_ndhwc_min) : (!t5) -> ()

  %pooling_ndhwc_sum = linalg.pooling_ndhwc_sum
      {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : tensor<3xi64>}
      ins(%a2x6x5x12x3, %a2x2x3 : !t5, !t3) outs(%a2x2x3x4x3 : !t5) -> !t5
  // CHECK-NEXT: 891101578
  call @show5(%pooling_ndhwc_sum) : (!t5) -> ()

  %a2x8x8x3 = call @array4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !t4
  %a2x3x4x3 = call @array4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !t4
  %pooling_nhwc_max = linalg.pooling_nhwc_max
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3 : !t4, !t2) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: -1351134481
  call @show4(%pooling_nhwc_max) : (!t4) -> ()

  %pooling_nhwc_max_unsigned = linalg.pooling_nhwc_max_unsigned
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3 : !t4, !t2) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 581776048
  call @show4(%pooling_nhwc_max_unsigned) : (!t4) -> ()

  %pooling_nhwc_min = linalg.pooling_nhwc_min
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3 : !t4, !t2) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 1602475060
  call @show4(%pooling_nhwc_min) : (!t4) -> ()

  %pooling_nhwc_min_unsigned = linalg.pooling_nhwc_min_unsigned
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3 : !t4, !t2) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: -2131018088
  call @show4(%pooling_nhwc_min_unsigned) : (!t4) -> ()

  %pooling_nhwc_sum = linalg.pooling_nhwc_sum
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}
      ins(%a2x8x8x3, %a2x3 : !t4, !t2) outs(%a2x3x4x3 : !t4) -> !t4
  // CHECK-NEXT: 953336698
  call @show4(%pooling_nhwc_sum) : (!t4) -> ()

  %a2x13x3 = call @array3(%c2, %c13, %c3) : (index, index, index) -> !t3
  %a2x4x3 = call @array3(%c2, %c4, %c3) : (index, index, index) -> !t3
  %pooling_nwc_max = linalg.pooling_nwc_max
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3 : !t3, !t1) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: 1775451870
  call @show3(%pooling_nwc_max) : (!t3) -> ()

  %pooling_nwc_max_unsigned = linalg.pooling_nwc_max_unsigned
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3 : !t3, !t1) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: 372248651
  call @show3(%pooling_nwc_max_unsigned) : (!t3) -> ()

  %pooling_nwc_min = linalg.pooling_nwc_min
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3 : !t3, !t1) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: -587417356
  call @show3(%pooling_nwc_min) : (!t3) -> ()

  %pooling_nwc_min_unsigned = linalg.pooling_nwc_min_unsigned
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3 : !t3, !t1) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: 680928343
  call @show3(%pooling_nwc_min_unsigned) : (!t3) -> ()

  %pooling_nwc_sum = linalg.pooling_nwc_sum
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a2x13x3, %a3 : !t3, !t1) outs(%a2x4x3 : !t3) -> !t3
  // CHECK-NEXT: -160276123
  call @show3(%pooling_nwc_sum) : (!t3) -> ()
  return
}
