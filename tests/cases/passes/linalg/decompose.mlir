// RUN: kiln opt %s --passes=decompose | FileCheck %s --check-prefix=IR
// RUN: kiln run %O %s | FileCheck %s

!any = tensor<?x?xi32>

// The source is inserted into an empty tensor, and then each border that is there is filled.
// IR-LABEL: func.func @large_pad_writes_each_element_once(
// IR:       %[[EMPTY:.*]] = tensor.empty() : tensor<65x66xf32>
// IR-NEXT:  tensor.insert_slice %{{.*}} into %[[EMPTY]][1, 0] [64, 64]
// IR:       tensor.insert_slice %{{.*}}[0, 0] [1, 66]
// IR:       tensor.insert_slice %{{.*}}[1, 64] [64, 2]
// IR-NEXT:  return
func.func @large_pad_writes_each_element_once(%x: tensor<64x64xf32>, %value: f32) -> tensor<65x66xf32> {
  %r = tensor.pad %x low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : f32
  } : tensor<64x64xf32> to tensor<65x66xf32>
  return %r : tensor<65x66xf32>
}

// IR-LABEL: func.func @small_pad_is_one_fill(
// IR:       linalg.generic {{.*}} outs(%{{.*}} : tensor<5x6xf32>)
// IR:       tensor.insert_slice
// IR-NEXT:  return
func.func @small_pad_is_one_fill(%x: tensor<4x4xf32>, %value: f32) -> tensor<5x6xf32> {
  %r = tensor.pad %x low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : f32
  } : tensor<4x4xf32> to tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}

// IR-LABEL: func.func @whole_tiles_need_no_padding(
// IR-NOT:   tensor.insert_slice
// IR:       tensor.expand_shape
// IR-NEXT:  linalg.generic
func.func @whole_tiles_need_no_padding(%x: tensor<8x4xf32>, %out: tensor<4x4x2xf32>, %value: f32) -> tensor<4x4x2xf32> {
  %r = linalg.pack %x padding_value(%value : f32) inner_dims_pos = [0] inner_tiles = [2] into %out
      : tensor<8x4xf32> -> tensor<4x4x2xf32>
  return %r : tensor<4x4x2xf32>
}

func.func private @show(%t: !any) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %v = vector.transfer_read %t[%c0, %c0], %pad : !any, vector<3x4xi32>
  vector.print %v : vector<3x4xi32>
  return
}

// The body would divide by zero if it ran for the element at (1, 1), which the source gives.
func.func private @pad_by_position(%x: !any, %low: index, %high: index) attributes {no_inline} {
  %r = tensor.pad %x low[%low, 1] high[%high, %high] {
  ^bb0(%i: index, %j: index):
    %offset = affine.apply affine_map<(i, j) -> (i * 4 + j - 5)>(%i, %j)
    %divisor = arith.index_cast %offset : index to i32
    %sixty = arith.constant 60 : i32
    %quotient = arith.divsi %sixty, %divisor : i32
    tensor.yield %quotient : i32
  } : !any to !any
  call @show(%r) : (!any) -> ()
  return
}

func.func private @pad_and_join(%x: !any, %y: !any, %value: i32, %amount: index) attributes {no_inline} {
  %padded = tensor.pad %x low[0, %amount] high[%amount, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : i32
  } : !any to !any
  %joined = tensor.concat dim(1) %padded, %y, %padded : (!any, !any, !any) -> !any
  call @show(%joined) : (!any) -> ()
  return
}

func.func private @move_rows(%x: tensor<3x2xi32>, %rows: tensor<2x1xi32>) attributes {no_inline} {
  %gathered = tensor.gather %x[%rows] gather_dims([0]) : (tensor<3x2xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  %zeros = arith.subi %gathered, %gathered : tensor<2x2xi32>
  %any_gathered = tensor.cast %gathered : tensor<2x2xi32> to !any
  call @show(%any_gathered) : (!any) -> ()
  %slices = tensor.expand_shape %zeros [[0, 1], [2]] output_shape [2, 1, 2] : tensor<2x2xi32> into tensor<2x1x2xi32>
  %scattered = tensor.scatter %slices into %x[%rows] scatter_dims([0]) unique
      : (tensor<2x1x2xi32>, tensor<3x2xi32>, tensor<2x1xi32>) -> tensor<3x2xi32>
  %any_scattered = tensor.cast %scattered : tensor<3x2xi32> to !any
  call @show(%any_scattered) : (!any) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %eight = arith.constant 8 : i32
  %one = tensor.splat %seven[%c1, %c1] : !any
  // CHECK: ( ( -12, -15, -20, -1 ), ( -60, 7, 60, -1 ), ( 20, 15, 12, -1 ) )
  call @pad_by_position(%one, %c1, %c1) : (!any, index, index) -> ()
  %none = tensor.splat %seven[%c2, %c0] : !any
  // CHECK-NEXT: ( ( 8, 7, 8, 7 ), ( 8, 8, 8, 8 ), ( -1, -1, -1, -1 ) )
  call @pad_and_join(%one, %none, %eight, %c1) : (!any, !any, i32, index) -> ()
  // CHECK-NEXT: ( ( 7, 7, 7, -1 ), ( -1, -1, -1, -1 ), ( -1, -1, -1, -1 ) )
  call @pad_and_join(%one, %one, %eight, %c0) : (!any, !any, i32, index) -> ()
  %x = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %rows = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  // CHECK-NEXT: ( ( 5, 6, -1, -1 ), ( 1, 2, -1, -1 ), ( -1, -1, -1, -1 ) )
  // CHECK-NEXT: ( ( 0, 0, -1, -1 ), ( 3, 4, -1, -1 ), ( 0, 0, -1, -1 ) )
  call @move_rows(%x, %rows) : (tensor<3x2xi32>, tensor<2x1xi32>) -> ()
  return
}
