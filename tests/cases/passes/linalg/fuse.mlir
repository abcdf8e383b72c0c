// RUN: kiln opt %s --passes=generalize,canonicalize,decompose,fuse,canonicalize | FileCheck %s --implicit-check-not=linalg.generic

!row = tensor<8xf32>
!matrix = tensor<8x8xf32>

// CHECK-LABEL: func.func @chain_and_diamond_into_a_reduction(
// CHECK:       linalg.generic {{.*}} ins(%{{[a-z0-9]+}} : tensor<8x8xf32>)
// CHECK-COUNT-1: math.exp
// CHECK-NOT:   math.exp
// CHECK:       return
func.func @chain_and_diamond_into_a_reduction(%x: !matrix, %start: !row) -> !row {
  %e = math.exp %x : !matrix
  %a = arith.addf %e, %x : !matrix
  %b = arith.mulf %e, %x : !matrix
  %c = arith.subf %a, %b : !matrix
  %r = linalg.reduce { arith.addf } ins(%c : !matrix) outs(%start : !row) dimensions = [1]
  return %r : !row
}

// CHECK-LABEL: func.func @no_recomputing_through_a_broadcast(
// CHECK:       linalg.generic {{.*}} outs(%{{.*}} : tensor<8xf32>)
// CHECK:       math.exp
// CHECK:       linalg.generic {{.*}} ins(%{{.*}} : tensor<8x8xf32>, tensor<8xf32>)
func.func @no_recomputing_through_a_broadcast(%x: !matrix, %v: !row) -> !matrix {
  %e = math.exp %v : !row
  %rows = linalg.broadcast ins(%e : !row) outs(%x : !matrix) dimensions = [0]
  %r = arith.addf %x, %rows : !matrix
  return %r : !matrix
}

// CHECK-LABEL: func.func @a_product_takes_views_but_no_arithmetic(
// CHECK:       linalg.generic
// CHECK:       arith.negf
// CHECK:       linalg.generic {{.*}} ins(%{{.*}} : tensor<8x8xf32>, tensor<8x8xbf16>)
// CHECK:       arith.extf
func.func @a_product_takes_views_but_no_arithmetic(%x: !matrix, %w: tensor<8x8xbf16>, %c: !matrix) -> !matrix {
  %negated = arith.negf %x : !matrix
  %wide = arith.extf %w : tensor<8x8xbf16> to !matrix
  %transposed = linalg.transpose ins(%wide : !matrix) outs(%x : !matrix) permutation = [1, 0]
  %r = linalg.matmul ins(%negated, %transposed : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  return %r : !matrix
}

// CHECK-LABEL: func.func @cheap_work_is_repeated(
// CHECK:       linalg.generic
// CHECK:       arith.negf
// CHECK:       linalg.generic
// CHECK:       arith.negf
func.func @cheap_work_is_repeated(%x: !matrix, %start: !row) -> (!row, !matrix) {
  %shared = arith.negf %x : !matrix
  %sums = linalg.reduce { arith.addf } ins(%shared : !matrix) outs(%start : !row) dimensions = [1]
  %roots = math.sqrt %shared : !matrix
  return %sums, %roots : !row, !matrix
}

// Each fill is directly before its reduction, and the exponentials are stored.
// CHECK-LABEL: func.func @expensive_work_is_not(
// CHECK:       linalg.generic
// CHECK:       linalg.generic {{.*}}"reduction"
// CHECK:       linalg.generic
// CHECK:       math.exp
// CHECK:       linalg.generic
// CHECK:       linalg.generic {{.*}}"reduction"
// CHECK:       linalg.generic
// CHECK-NOT:   math.exp
// CHECK:       arith.divf
func.func @expensive_work_is_not(%x: !matrix) -> !matrix {
  %r = linalg.softmax dimension(1) ins(%x : !matrix) outs(%x : !matrix) -> !matrix
  return %r : !matrix
}

// CHECK-LABEL: func.func @uniform_inputs_become_scalars(
// CHECK:       linalg.generic {{.*}} ins(%{{[a-z0-9]+}} : tensor<8xf32>)
func.func @uniform_inputs_become_scalars(%x: !row, %value: f32) -> !row {
  %twos = arith.constant dense<2.0> : !row
  %filled = tensor.splat %value : !row
  %a = arith.mulf %x, %twos : !row
  %r = arith.addf %a, %filled : !row
  return %r : !row
}

// CHECK-LABEL: func.func @a_loop_keeps_its_extent(
// CHECK:       linalg.generic {{.*}} ins(%{{.*}} : tensor<?xi8>)
func.func @a_loop_keeps_its_extent(%value: f32, %count: index, %start: tensor<f32>) -> tensor<f32> {
  %filled = tensor.splat %value[%count] : tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%filled : tensor<?xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// CHECK-LABEL: func.func @unit_dimensions_are_no_obstacle(
// CHECK-NOT:   _shape
// CHECK:       linalg.generic {{.*}} iterator_types = ["parallel"]}
func.func @unit_dimensions_are_no_obstacle(%x: tensor<1x?xf32>) -> tensor<?x1xf32> {
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c1 : tensor<1x?xf32>
  %e = math.exp %x : tensor<1x?xf32>
  %flat = tensor.collapse_shape %e [[0, 1]] : tensor<1x?xf32> into tensor<?xf32>
  %column = tensor.expand_shape %flat [[0, 1]] output_shape [%size, 1] : tensor<?xf32> into tensor<?x1xf32>
  %r = math.tanh %column : tensor<?x1xf32>
  return %r : tensor<?x1xf32>
}

// CHECK-LABEL: func.func @reshapes_sink_below_a_product_s_consumer(
// CHECK:       %[[PRODUCT:.*]] = linalg.generic {{.*}}"reduction"
// CHECK:       linalg.generic {{.*}} ins(%[[PRODUCT]] : tensor<8x8xf32>)
// CHECK:       tensor.collapse_shape
// CHECK-NEXT:  return
func.func @reshapes_sink_below_a_product_s_consumer(%x: !matrix, %c: !matrix) -> tensor<64xf32> {
  %product = linalg.matmul ins(%x, %x : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  %split = tensor.expand_shape %product [[0, 1], [2]] output_shape [2, 4, 8] : !matrix into tensor<2x4x8xf32>
  %e = math.exp %split : tensor<2x4x8xf32>
  %flat = tensor.collapse_shape %e [[0, 1, 2]] : tensor<2x4x8xf32> into tensor<64xf32>
  %r = math.tanh %flat : tensor<64xf32>
  return %r : tensor<64xf32>
}

// The reduction keeps one half of the split and not the other, so its loops cannot merge.
// CHECK-LABEL: func.func @an_expansion_rises_above_a_producer(
// CHECK:       tensor.expand_shape
// CHECK:       linalg.generic {{.*}}"reduction"
// CHECK:       math.exp
func.func @an_expansion_rises_above_a_producer(%x: tensor<64xf32>, %start: !row) -> !row {
  %e = math.exp %x : tensor<64xf32>
  %split = tensor.expand_shape %e [[0, 1]] output_shape [8, 8] : tensor<64xf32> into !matrix
  %r = linalg.reduce { arith.addf } ins(%split : !matrix) outs(%start : !row) dimensions = [1]
  return %r : !row
}

// CHECK-LABEL: func.func @updates_in_place_fuse_and_keep_their_place(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: tensor<8xf32>, %[[PLACE:[a-z0-9]+]]: tensor
// CHECK:       linalg.generic {{.*}} ins(%[[X]] : tensor<8xf32>) outs(%[[PLACE]] :
func.func @updates_in_place_fuse_and_keep_their_place(%x: !row, %place: !row) -> !row {
  %e = linalg.exp ins(%x : !row) outs(%place : !row) -> !row
  %r = linalg.map outs(%e : !row) (%old: f32) {
    %new = math.tanh %old : f32
    linalg.yield %new : f32
  }
  return %r : !row
}

// CHECK-LABEL: func.func @each_product_is_between_its_fill_and_its_consumer(
// CHECK:       %[[FILL:.*]] = linalg.generic
// CHECK:       %[[FIRST:.*]] = linalg.generic {{.*}} outs(%[[FILL]] :
// CHECK:       linalg.generic {{.*}} ins(%[[FIRST]] :
// CHECK:       %[[OTHER_FILL:.*]] = linalg.generic
// CHECK:       %[[SECOND:.*]] = linalg.generic {{.*}} outs(%[[OTHER_FILL]] :
// CHECK:       linalg.generic {{.*}} ins(%[[SECOND]] :
func.func @each_product_is_between_its_fill_and_its_consumer(%x: !matrix, %y: !matrix) -> (!matrix, !matrix) {
  %zeros = arith.constant dense<0.0> : !matrix
  %first = linalg.matmul ins(%x, %y : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %second = linalg.matmul ins(%y, %x : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %a = math.exp %first : !matrix
  %b = math.exp %second : !matrix
  return %a, %b : !matrix, !matrix
}

func.func private @clock()

// CHECK-LABEL: func.func @nothing_moves_past_a_call_or_into_a_loop(
// CHECK:       linalg.generic
// CHECK:       call @clock
// CHECK:       linalg.generic
// CHECK:       scf.for
// CHECK:       linalg.generic
func.func @nothing_moves_past_a_call_or_into_a_loop(%x: !row, %count: index) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = math.exp %x : !row
  call @clock() : () -> ()
  %t = math.tanh %e : !row
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %x) -> !row {
    %next = arith.addf %sum, %t : !row
    scf.yield %next : !row
  }
  return %r : !row
}

// Without the loop that runs once, the window would claim to span all 5 elements.
// CHECK-LABEL: func.func @a_window_keeps_its_unit_loop(
// CHECK:       linalg.generic {{.*}} iterator_types = ["parallel", "reduction"]}
func.func @a_window_keeps_its_unit_loop(%x: tensor<5xf32>, %w: tensor<3xf32>, %out: tensor<1xf32>) -> tensor<1xf32> {
  %r = linalg.conv_1d ins(%x, %w : tensor<5xf32>, tensor<3xf32>) outs(%out : tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// CHECK-LABEL: func.func @transpositions_around_elementwise_work_cancel(
// CHECK:       linalg.generic {{.*}} ins(%{{.*}} : tensor<8x4xf32>) outs(%{{.*}} : tensor<8x4xf32>)
// CHECK:       linalg.generic {{.*}}"reduction"
func.func @transpositions_around_elementwise_work_cancel(%x: tensor<8x4xf32>, %w: tensor<4x8xf32>, %c: !matrix) -> !matrix {
  %there = linalg.transpose ins(%x : tensor<8x4xf32>) outs(%w : tensor<4x8xf32>) permutation = [1, 0]
  %e = math.exp %there : tensor<4x8xf32>
  %back = linalg.transpose ins(%e : tensor<4x8xf32>) outs(%x : tensor<8x4xf32>) permutation = [1, 0]
  %r = linalg.matmul ins(%back, %w : tensor<8x4xf32>, tensor<4x8xf32>) outs(%c : !matrix) -> !matrix
  return %r : !matrix
}
