// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// Softmax, pack and unpack.

!any2 = tensor<?x?xi32>
!any3 = tensor<?x?x?xi32>

func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %v = vector.transfer_read %t[%c0], %pad : tensor<?xi32>, vector<16xi32>
  vector.print %v : vector<16xi32>
  return
}

func.func private @static_tiles(%x: tensor<3x4xi32>) attributes {no_inline} {
  %pad = arith.constant 99 : i32
  %e = tensor.empty() : tensor<2x2x2x2xi32>
  %packed = linalg.pack %x padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
      inner_tiles = [2, 2] into %e : tensor<3x4xi32> -> tensor<2x2x2x2xi32>
  %flat = tensor.collapse_shape %packed [[0, 1, 2, 3]] : tensor<2x2x2x2xi32> into tensor<16xi32>
  %any = tensor.cast %flat : tensor<16xi32> to tensor<?xi32>
  // CHECK: ( 0, 4, 1, 5, 8, 99, 9, 99, 2, 6, 3, 7, 10, 99, 11, 99 )
  call @show(%any) : (tensor<?xi32>) -> ()

  // In another order than it was packed in, and with part of the last tiles left out.
  %small = tensor.empty() : tensor<3x3xi32>
  %unpacked = linalg.unpack %packed inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %small
      : tensor<2x2x2x2xi32> -> tensor<3x3xi32>
  %nine = tensor.collapse_shape %unpacked [[0, 1]] : tensor<3x3xi32> into tensor<9xi32>
  %any_nine = tensor.cast %nine : tensor<9xi32> to tensor<?xi32>
  // CHECK-NEXT: ( 0, 4, 8, 1, 5, 9, 2, 6, 10, -1, -1, -1, -1, -1, -1, -1 )
  call @show(%any_nine) : (tensor<?xi32>) -> ()
  return
}

func.func private @dynamic_tiles(%x: !any2, %tile: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 99 : i32
  %rows = tensor.dim %x, %c0 : !any2
  %columns = tensor.dim %x, %c1 : !any2
  %count = arith.ceildivui %rows, %tile : index
  %e = tensor.empty(%count, %columns, %tile) : !any3
  %packed = linalg.pack %x padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [%tile] into %e : !any2 -> !any3
  %flat = tensor.collapse_shape %packed [[0, 1, 2]] : !any3 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  %back = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [%tile] into %x : !any3 -> !any2
  %flat_back = tensor.collapse_shape %back [[0, 1]] : !any2 into tensor<?xi32>
  call @show(%flat_back) : (tensor<?xi32>) -> ()
  return
}

func.func private @show_percent(%t: tensor<2x?xf32>) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xf32> into tensor<?xf32>
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %hundred = arith.constant dense<100.0> : vector<4xf32>
  %v = vector.transfer_read %flat[%c0], %pad : tensor<?xf32>, vector<4xf32>
  %scaled = arith.mulf %v, %hundred : vector<4xf32>
  %rounded = math.round %scaled : vector<4xf32>
  vector.print %rounded : vector<4xf32>
  return
}

func.func private @softmax(%x: tensor<2x?xf32>, %m: memref<2xf32>) attributes {no_inline} {
  %rows = linalg.softmax dimension(1) ins(%x : tensor<2x?xf32>) outs(%x : tensor<2x?xf32>) -> tensor<2x?xf32>
  call @show_percent(%rows) : (tensor<2x?xf32>) -> ()
  %columns = linalg.softmax dimension(0) ins(%x : tensor<2x?xf32>) outs(%x : tensor<2x?xf32>) -> tensor<2x?xf32>
  call @show_percent(%columns) : (tensor<2x?xf32>) -> ()
  linalg.softmax dimension(0) ins(%m : memref<2xf32>) outs(%m : memref<2xf32>)
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<2xf32>, vector<2xf32>
  vector.print %v : vector<2xf32>
  return
}

memref.global @equal : memref<2xf32> = dense<-1000.0>

func.func @main() {
  %x = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  call @static_tiles(%x) : (tensor<3x4xi32>) -> ()

  %c2 = arith.constant 2 : index
  %any = tensor.cast %x : tensor<3x4xi32> to !any2
  // CHECK-NEXT: ( 0, 4, 1, 5, 2, 6, 3, 7, 8, 99, 9, 99, 10, 99, 11, 99 )
  // CHECK-NEXT: ( 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, -1, -1, -1, -1 )
  call @dynamic_tiles(%any, %c2) : (!any2, index) -> ()
  %none = tensor.empty() : tensor<0x4xi32>
  %any_none = tensor.cast %none : tensor<0x4xi32> to !any2
  // CHECK-COUNT-2: ( -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1 )
  call @dynamic_tiles(%any_none, %c2) : (!any2, index) -> ()

  // The exponentials of these overflow unless the greatest is taken off first.
  %large = arith.constant dense<[[1000.0, 1001.0], [1002.0, 1001.0]]> : tensor<2x2xf32>
  %any_large = tensor.cast %large : tensor<2x2xf32> to tensor<2x?xf32>
  %equal = memref.get_global @equal : memref<2xf32>
  // CHECK-NEXT: ( 27, 73, 73, 27 )
  // CHECK-NEXT: ( 12, 50, 88, 50 )
  // CHECK-NEXT: ( 0.5, 0.5 )
  call @softmax(%any_large, %equal) : (tensor<2x?xf32>, memref<2xf32>) -> ()
  return
}
