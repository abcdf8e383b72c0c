// RUN: kiln opt %s --passes=canonicalize | FileCheck %s

// CHECK-LABEL: func.func @only_positions_in_bounds_fold(
// CHECK-DAG:     %[[SIX:.+]] = arith.constant 6 : i32
// CHECK-DAG:     %[[UNKNOWN:.+]] = tensor.extract %pair[%i]
// CHECK-DAG:     %[[PAST:.+]] = tensor.extract %table[%c2]
// CHECK:         return %y, %[[SIX]], %[[UNKNOWN]], %[[PAST]]
func.func @only_positions_in_bounds_fold(%x: i32, %y: i32, %i: index) -> (i32, i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pair = tensor.from_elements %x, %y : tensor<2xi32>
  %table = arith.constant dense<[5, 6]> : tensor<2xi32>
  %0 = tensor.extract %pair[%c1] : tensor<2xi32>
  %1 = tensor.extract %table[%c1] : tensor<2xi32>
  %2 = tensor.extract %pair[%i] : tensor<2xi32>
  %3 = tensor.extract %table[%c2] : tensor<2xi32>
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: func.func @sizes_need_no_tensors(
// CHECK-NOT:     tensor.
// CHECK:         return
func.func @sizes_need_no_tensors(%x: f32, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %flat = tensor.collapse_shape %filled [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %padded = tensor.pad %flat low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %both = tensor.concat dim(0) %flat, %padded : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %both, %c0 : tensor<?xf32>
  return %size : index
}

// CHECK-LABEL: func.func @only_equal_slices_cancel(
// CHECK:         %[[MOVED:.+]] = tensor.insert_slice %part into %t[%j]
// CHECK-NEXT:    return %t, %[[MOVED]], %part
func.func @only_equal_slices_cancel(%t: tensor<8xf32>, %i: index, %j: index)
    -> (tensor<8xf32>, tensor<8xf32>, tensor<2xf32>) {
  %part = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %0 = tensor.insert_slice %part into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %1 = tensor.insert_slice %part into %t[%j] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %2 = tensor.extract_slice %1[%j] [2] [1] : tensor<8xf32> to tensor<2xf32>
  return %0, %1, %2 : tensor<8xf32>, tensor<8xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @an_expansion_may_choose_other_sizes(
// CHECK:         %[[OTHER:.+]] = tensor.expand_shape
// CHECK-NEXT:    return %[[OTHER]], %flat
func.func @an_expansion_may_choose_other_sizes(%t: tensor<?x?xf32>, %m: index, %n: index)
    -> (tensor<?x?xf32>, tensor<?xf32>) {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %0 = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?xf32>
}
