// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | kiln run - -O0 | FileCheck %s --match-full-lines
// Reductions, windows and movement. An index out of range is clamped by a gather, and skipped by a scatter.

func.func @main() -> (
    tensor<1xi1>, tensor<1xi1>, tensor<1xf32>, tensor<1xf32>, tensor<1xi32>, tensor<1x3xi32>, tensor<i32>,
    tensor<i32>, tensor<1x1x1x1xi32>, tensor<1x1x1x1xi32>, tensor<1x1x1x1x1xf32>, tensor<1x1x3x1xi32>,
    tensor<1x2x1x1xi8>, tensor<1x2x1x1xi8>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>,
    tensor<1x3x2x1xi32>, tensor<3xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<3x4xi32>, tensor<6xi32>,
    tensor<4xi32>, tensor<1x2xi32>, tensor<2x6xi32>, tensor<3x2xi32>) {
  %b = "tosa.const"() <{values = dense<[true, true, false, false]> : tensor<4xi1>}> : () -> tensor<4xi1>
  %nan = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 3.0, 3.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %n = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %grid = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %img = "tosa.const"() <{values = dense<[[[[1], [2]], [[3], [9]]]]> : tensor<1x2x2x1xi8>}> : () -> tensor<1x2x2x1xi8>
  %w = "tosa.const"() <{values = dense<[[[[1], [1]], [[1], [-1]]]]> : tensor<1x2x2x1xi8>}> : () -> tensor<1x2x2x1xi8>
  %bias = "tosa.const"() <{values = dense<100> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s1 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %dw = "tosa.const"() <{values = dense<2> : tensor<2x2x1x1xi8>}> : () -> tensor<2x2x1x1xi8>
  %vol = "tosa.const"() <{values = dense<[[[[[3.0], [4.0]]]]]> : tensor<1x1x1x2x1xf32>}> : () -> tensor<1x1x1x2x1xf32>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %z32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %mat = "tosa.const"() <{values = dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
  %sc = tosa.const_shape {values = dense<[2, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zz = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %two = "tosa.const"() <{values = dense<2.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %far = "tosa.const"() <{values = dense<[[7, -1]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %at = "tosa.const"() <{values = dense<[[7, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %e = tosa.const_shape {values = dense<[1, 0, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %flat = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %o = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %sz = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: [0]
  %0 = tosa.reduce_all %b {axis = 0 : i32} : (tensor<4xi1>) -> tensor<1xi1>
  // CHECK-NEXT: [1]
  %1 = tosa.reduce_any %b {axis = 0 : i32} : (tensor<4xi1>) -> tensor<1xi1>
  // CHECK-NEXT: [3]
  %2 = tosa.reduce_max %nan {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [nan]
  %3 = tosa.reduce_min %nan {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
  // CHECK-NEXT: [24]
  %4 = tosa.reduce_product %n {axis = 0 : i32} : (tensor<4xi32>) -> tensor<1xi32>
  // CHECK-NEXT{LITERAL}: [[5, 7, 9]]
  %5 = tosa.reduce_sum %grid {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  // CHECK-NEXT: 1
  %6 = tosa.argmax %nan {axis = 0 : i32} : (tensor<4xf32>) -> tensor<i32>
  // CHECK-NEXT: 2
  %7 = tosa.argmax %nan {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<i32>
  // CHECK-NEXT{LITERAL}: [[[[95]]]]
  %8 = tosa.conv2d %img, %w, %bias, %s1, %z8 {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi32>
  // CHECK-NEXT{LITERAL}: [[[[130]]]]
  %9 = tosa.depthwise_conv2d %img, %dw, %bias, %z8, %z8 {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<2x2x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi32>
  // CHECK-NEXT{LITERAL}: [[[[[26]]]]]
  %10 = tosa.conv3d %vol, %vol, %one, %z, %z {pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>, acc_type = f32}
    : (tensor<1x1x1x2x1xf32>, tensor<1x1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1x1xf32>
  // CHECK-NEXT{LITERAL}: [[[[4], [13], [7]]]]
  %11 = tosa.transpose_conv2d %img, %w, %z32, %z8, %z8 {out_pad = array<i64: -1, -1, 0, 0>, stride = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x3x1xi32>
  // CHECK-NEXT{LITERAL}: [[[[4]], [[6]]]]
  %12 = tosa.avg_pool2d %img, %z8, %z8 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 0>, acc_type = i32}
    : (tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1x1xi8>
  // CHECK-NEXT{LITERAL}: [[[[9]], [[9]]]]
  %13 = tosa.max_pool2d %img {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 0>}
    : (tensor<1x2x2x1xi8>) -> tensor<1x2x1x1xi8>
  // CHECK-NEXT{LITERAL}: [[[7, 10], [15, 22]]]
  %14 = tosa.matmul %mat, %mat, %z, %z
    : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  // CHECK-NEXT{LITERAL}: [[[10, -2], [-4, 0]]]
  %15, %imag15 = tosa.fft2d %mat, %mat {inverse = true}
    : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  // CHECK-NEXT{LITERAL}: [[[10, -2], [-4, 0]]]
  %16, %imag16 = tosa.rfft2d %mat : (tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  // CHECK-NEXT{LITERAL}: [[[[2], [4]], [[4], [11]], [[6], [18]]]]
  %17 = tosa.resize %img, %sc, %zz, %zz {mode = BILINEAR}
    : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3x2x1xi32>
  // CHECK-NEXT: [0, 1, 2]
  %18 = tosa.concat %z, %one, %two {axis = 0 : i32}
    : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3xf32>
  // CHECK-NEXT{LITERAL}: [[[3, 4], [1, 2]]]
  %19 = tosa.gather %mat, %far : (tensor<1x2x2xf32>, tensor<1x2xi32>) -> tensor<1x2x2xf32>
  // CHECK-NEXT{LITERAL}: [[[3, 4], [3, 4]]]
  %20 = tosa.scatter %mat, %at, %mat
    : (tensor<1x2x2xf32>, tensor<1x2xi32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  // CHECK-NEXT{LITERAL}: [[0, 0, 0, 0], [1, 2, 3, 0], [4, 5, 6, 0]]
  %21 = tosa.pad %grid, %e, %z32 : (tensor<2x3xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<3x4xi32>
  // CHECK-NEXT: [1, 2, 3, 4, 5, 6]
  %22 = tosa.reshape %grid, %flat : (tensor<2x3xi32>, !tosa.shape<1>) -> tensor<6xi32>
  // CHECK-NEXT: [4, 3, 2, 1]
  %23 = tosa.reverse %n {axis = 0 : i32} : (tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT{LITERAL}: [[5, 6]]
  %24 = tosa.slice %grid, %o, %sz : (tensor<2x3xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi32>
  // CHECK-NEXT{LITERAL}: [[1, 2, 3, 1, 2, 3], [4, 5, 6, 4, 5, 6]]
  %25 = tosa.tile %grid, %sz : (tensor<2x3xi32>, !tosa.shape<2>) -> tensor<2x6xi32>
  // CHECK-NEXT{LITERAL}: [[1, 4], [2, 5], [3, 6]]
  %26 = tosa.transpose %grid {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23,
    %24, %25, %26
    : tensor<1xi1>, tensor<1xi1>, tensor<1xf32>, tensor<1xf32>, tensor<1xi32>, tensor<1x3xi32>, tensor<i32>,
    tensor<i32>, tensor<1x1x1x1xi32>, tensor<1x1x1x1xi32>, tensor<1x1x1x1x1xf32>, tensor<1x1x3x1xi32>,
    tensor<1x2x1x1xi8>, tensor<1x2x1x1xi8>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>,
    tensor<1x3x2x1xi32>, tensor<3xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<3x4xi32>, tensor<6xi32>,
    tensor<4xi32>, tensor<1x2xi32>, tensor<2x6xi32>, tensor<3x2xi32>
}
