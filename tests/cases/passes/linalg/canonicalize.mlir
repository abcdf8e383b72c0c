// RUN: kiln opt %s --passes=generalize,canonicalize | FileCheck %s

!any = tensor<?xf32>
#all = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>

// CHECK-LABEL: func.func @size_comes_from_the_output(
// CHECK-SAME:  %{{.*}}: tensor<?xf32>, %[[OUT:.*]]: tensor
// CHECK-NOT:   linalg
// CHECK:       tensor.dim %[[OUT]]
func.func @size_comes_from_the_output(%x: !any, %out: !any) -> index {
  %c0 = arith.constant 0 : index
  %r = linalg.exp ins(%x : !any) outs(%out : !any) -> !any
  %size = tensor.dim %r, %c0 : !any
  return %size : index
}

// CHECK-LABEL: func.func @repeated_and_unused_inputs_go(
// CHECK:       ins(%{{[a-z0-9]+}} : tensor<?xf32>)
func.func @repeated_and_unused_inputs_go(%x: !any, %y: !any) -> !any {
  %r = linalg.map ins(%x, %y, %x : !any, !any, !any) outs(%y : !any) (%a: f32, %b: f32, %c: f32, %out: f32) {
    %product = arith.mulf %a, %c : f32
    linalg.yield %product : f32
  }
  return %r : !any
}

// CHECK-LABEL: func.func @a_window_stays(
// CHECK:       ins(%{{.*}} : tensor<?x?x?xf32>, tensor<?xf32>)
func.func @a_window_stays(%x: tensor<?x?x?xf32>, %window: !any, %out: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %r = linalg.pooling_nwc_sum ins(%x, %window : tensor<?x?x?xf32>, !any) outs(%out : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return %r : tensor<?x?x?xf32>
}

// The position needs the greatest value, but not the other way round.
// CHECK-LABEL: func.func @unused_results_go_unless_others_need_them(
// CHECK:       outs(%{{[a-z0-9]+}} : tensor<f32>)
// CHECK:       outs(%{{.*}} : tensor<f32>, tensor<index>)
func.func @unused_results_go_unless_others_need_them(%x: !any, %low: tensor<f32>, %zero: tensor<index>)
    -> (tensor<f32>, tensor<index>) {
  %value:2 = linalg.generic {indexing_maps = [#all, #none, #none], iterator_types = ["reduction"]}
      ins(%x : !any) outs(%low, %zero : tensor<f32>, tensor<index>) {
  ^bb0(%a: f32, %most: f32, %at: index):
    %i = linalg.index 0 : index
    %wins = arith.cmpf ogt, %a, %most : f32
    %m = arith.maximumf %a, %most : f32
    %p = arith.select %wins, %i, %at : index
    linalg.yield %m, %p : f32, index
  } -> (tensor<f32>, tensor<index>)
  %position:2 = linalg.generic {indexing_maps = [#all, #none, #none], iterator_types = ["reduction"]}
      ins(%x : !any) outs(%low, %zero : tensor<f32>, tensor<index>) {
  ^bb0(%a: f32, %most: f32, %at: index):
    %i = linalg.index 0 : index
    %wins = arith.cmpf ogt, %a, %most : f32
    %m = arith.maximumf %a, %most : f32
    %p = arith.select %wins, %i, %at : index
    linalg.yield %m, %p : f32, index
  } -> (tensor<f32>, tensor<index>)
  return %value#0, %position#1 : tensor<f32>, tensor<index>
}

// CHECK-LABEL: func.func @only_copies_of_tensors_go(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: tensor
// CHECK:       linalg.generic {{.*}} memref
// CHECK:       %[[TRANSPOSED:.*]] = linalg.generic
// CHECK:       return %[[X]], %[[TRANSPOSED]]
func.func @only_copies_of_tensors_go(%x: tensor<4x4xf32>, %out: tensor<4x4xf32>, %a: memref<4xf32>, %b: memref<4xf32>)
    -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %copy = linalg.copy ins(%x : tensor<4x4xf32>) outs(%out : tensor<4x4xf32>) -> tensor<4x4xf32>
  linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  %transposed = linalg.transpose ins(%x : tensor<4x4xf32>) outs(%out : tensor<4x4xf32>) permutation = [1, 0]
  return %copy, %transposed : tensor<4x4xf32>, tensor<4x4xf32>
}

// CHECK-LABEL: func.func @casts_go_unless_the_sizes_disagree(
// CHECK:       ins(%{{.*}} : tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>)
// CHECK:       ins(%{{.*}} : tensor<?xf32>) outs(%{{.*}} : tensor<?xf32>)
func.func @casts_go_unless_the_sizes_disagree(%four: tensor<4xf32>, %five: tensor<5xf32>) -> (!any, !any) {
  %x = tensor.cast %four : tensor<4xf32> to !any
  %y = tensor.cast %five : tensor<5xf32> to !any
  %right = linalg.exp ins(%x : !any) outs(%x : !any) -> !any
  %wrong = linalg.exp ins(%x : !any) outs(%y : !any) -> !any
  return %right, %wrong : !any, !any
}
