// RUN: kiln run -O0 %s | sed -E 's/0x[0-9a-f]+/ADDRESS/; s/ +$//' | FileCheck %s --strict-whitespace --match-full-lines
// The expected text is what upstream prints.

func.func private @printMemrefI8(tensor<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI16(tensor<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefI64(tensor<*xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefInd(tensor<*xindex>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF16(tensor<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(tensor<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefF64(tensor<*xf64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC32(tensor<*xcomplex<f32>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC64(tensor<*xcomplex<f64>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeF32(tensor<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref0dF32(memref<f32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI32(tensor<2xi32>) attributes {llvm.emit_c_interface}
func.func private @printMemref2dF32(memref<2x2xf32, strided<[6, 1], offset: 1>>) attributes {llvm.emit_c_interface}
func.func private @printMemref3dF32(memref<2x3x2xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefVector4x4xf32(memref<1x1xvector<4x4xf32>>) attributes {llvm.emit_c_interface}
memref.global "private" @single : memref<f32> = dense<7.0>
memref.global "private" @cube : memref<2x3x2xf32> =
    dense<[[[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]], [[6.0, 7.0], [8.0, 9.0], [10.0, 11.0]]]>

func.func @main() {
  %i8 = arith.constant dense<[72, 105]> : tensor<2xi8>
  %any_i8 = tensor.cast %i8 : tensor<2xi8> to tensor<*xi8>
  call @printMemrefI8(%any_i8) : (tensor<*xi8>) -> ()
  %i16 = arith.constant dense<[-1, 2]> : tensor<2xi16>
  %any_i16 = tensor.cast %i16 : tensor<2xi16> to tensor<*xi16>
  call @printMemrefI16(%any_i16) : (tensor<*xi16>) -> ()
  %i32 = arith.constant dense<[-1, 2]> : tensor<2xi32>
  %any_i32 = tensor.cast %i32 : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%any_i32) : (tensor<*xi32>) -> ()
  %i64 = arith.constant dense<[-1, 2]> : tensor<2xi64>
  %any_i64 = tensor.cast %i64 : tensor<2xi64> to tensor<*xi64>
  call @printMemrefI64(%any_i64) : (tensor<*xi64>) -> ()
  %ind = arith.constant dense<[-1, 2]> : tensor<2xindex>
  %any_ind = tensor.cast %ind : tensor<2xindex> to tensor<*xindex>
  call @printMemrefInd(%any_ind) : (tensor<*xindex>) -> ()
  %f16 = arith.constant dense<[0.1, 2.0]> : tensor<2xf16>
  %any_f16 = tensor.cast %f16 : tensor<2xf16> to tensor<*xf16>
  call @printMemrefF16(%any_f16) : (tensor<*xf16>) -> ()
  %bf16 = arith.constant dense<[0.1, 2.0]> : tensor<2xbf16>
  %any_bf16 = tensor.cast %bf16 : tensor<2xbf16> to tensor<*xbf16>
  call @printMemrefBF16(%any_bf16) : (tensor<*xbf16>) -> ()
  %f32 = arith.constant dense<[0.1, 0xFFC00000]> : tensor<2xf32>
  %any_f32 = tensor.cast %f32 : tensor<2xf32> to tensor<*xf32>
  call @printMemrefF32(%any_f32) : (tensor<*xf32>) -> ()
  %f64 = arith.constant dense<[1.0e100, 2.0]> : tensor<2xf64>
  %any_f64 = tensor.cast %f64 : tensor<2xf64> to tensor<*xf64>
  call @printMemrefF64(%any_f64) : (tensor<*xf64>) -> ()
  %c32 = arith.constant dense<[(1.0, 2.5), (0.0, -1.0)]> : tensor<2xcomplex<f32>>
  %any_c32 = tensor.cast %c32 : tensor<2xcomplex<f32>> to tensor<*xcomplex<f32>>
  call @printMemrefC32(%any_c32) : (tensor<*xcomplex<f32>>) -> ()
  %c64 = arith.constant dense<[(1.0, 2.5), (0.0, -1.0)]> : tensor<2xcomplex<f64>>
  %any_c64 = tensor.cast %c64 : tensor<2xcomplex<f64>> to tensor<*xcomplex<f64>>
  call @printMemrefC64(%any_c64) : (tensor<*xcomplex<f64>>) -> ()
  call @printMemrefShapeF32(%any_f32) : (tensor<*xf32>) -> ()

  %single = memref.get_global @single : memref<f32>
  call @printMemref0dF32(%single) : (memref<f32>) -> ()
  %pair = arith.constant dense<[3, 4]> : tensor<2xi32>
  call @printMemref1dI32(%pair) : (tensor<2xi32>) -> ()
  %cube = memref.get_global @cube : memref<2x3x2xf32>
  %view = memref.reinterpret_cast %cube to offset: [1], sizes: [2, 2], strides: [6, 1]
      : memref<2x3x2xf32> to memref<2x2xf32, strided<[6, 1], offset: 1>>
  call @printMemref2dF32(%view) : (memref<2x2xf32, strided<[6, 1], offset: 1>>) -> ()
  call @printMemref3dF32(%cube) : (memref<2x3x2xf32>) -> ()

  %c0 = arith.constant 0 : index
  %tile = arith.constant dense<1.5> : vector<4x4xf32>
  %tiles = memref.alloca() : memref<1x1xvector<4x4xf32>>
  memref.store %tile, %tiles[%c0, %c0] : memref<1x1xvector<4x4xf32>>
  call @printMemrefVector4x4xf32(%tiles) : (memref<1x1xvector<4x4xf32>>) -> ()
  return
}

// CHECK:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[H,  i]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[-1,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[-1,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[-1,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[18446744073709551615,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[0.0999756,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[0.100098,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[0.1,  -nan]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[1e+100,  2]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[(1,2.5),  (0,-1)]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[(1,2.5),  (0,-1)]
// CHECK-NEXT:Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1]
// CHECK-NEXT:Memref base@ = ADDRESS rank = 0 offset = 0 sizes = [] strides = [] data =
// CHECK-NEXT:[7]
// CHECK-NEXT:Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data =
// CHECK-NEXT:[3,  4]
// CHECK-NEXT:Memref base@ = ADDRESS rank = 2 offset = 1 sizes = [2, 2] strides = [6, 1] data =
// CHECK-NEXT{LITERAL}:[[1,   2],
// CHECK-NEXT: [7,   8]]
// CHECK-NEXT:Memref base@ = ADDRESS rank = 3 offset = 0 sizes = [2, 3, 2] strides = [6, 2, 1] data =
// CHECK-NEXT{LITERAL}:[[[0,    1],
// CHECK-NEXT:  [2,    3],
// CHECK-NEXT:  [4,    5]],
// CHECK-NEXT{LITERAL}: [[6,    7],
// CHECK-NEXT:  [8,    9],
// CHECK-NEXT:  [10,    11]]]
// CHECK-NEXT:Memref base@ = ADDRESS rank = 2 offset = 0 sizes = [1, 1] strides = [1, 1] data =
// CHECK-NEXT{LITERAL}:[[((1.5, 1.5, 1.5, 1.5),   (1.5, 1.5, 1.5, 1.5),   (1.5, 1.5, 1.5, 1.5),  (1.5, 1.5, 1.5, 1.5))]]
