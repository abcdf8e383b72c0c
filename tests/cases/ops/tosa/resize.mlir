// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// A sample before the first pixel is that pixel, since the specification rounds its place down.
// Upstream's lowering rounds toward zero for integers, and so extrapolates.

func.func @main() -> tensor<1x1x4x1xi32> {
  %x = "tosa.const"() <{values = dense<[[[[10], [50]]]]> : tensor<1x1x2x1xi8>}> : () -> tensor<1x1x2x1xi8>
  %scale = tosa.const_shape {values = dense<[1, 1, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK{LITERAL}: [[[[40], [80], [160], [200]]]]
  %y = tosa.resize %x, %scale, %offset, %border {mode = BILINEAR}
    : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>
  return %y : tensor<1x1x4x1xi32>
}
