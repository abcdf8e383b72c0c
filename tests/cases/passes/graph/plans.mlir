// RUN: kiln opt %s --emit=kernels | FileCheck %s --implicit-check-not="kernel of"
// RUN: kiln opt %s --passes=generalize,canonicalize,fuse,canonicalize | FileCheck %s --check-prefix=PLACE

!row = tensor<8xf32>
!matrix = tensor<8x8xf32>

// CHECK:      kernel of @chain_and_diamond_into_a_reduction,
// CHECK-NEXT: loops 8, reducing 8{{$}}
func.func @chain_and_diamond_into_a_reduction(%x: !matrix, %start: !row) -> !row {
  %e = math.exp %x : !matrix
  %a = arith.addf %e, %x : !matrix
  %b = arith.mulf %e, %x : !matrix
  %c = arith.subf %a, %b : !matrix
  %r = linalg.reduce { arith.addf } ins(%c : !matrix) outs(%start : !row) dimensions = [1]
  return %r : !row
}

// CHECK:      kernel of @no_recomputing_through_a_broadcast,
// CHECK-NEXT: loops 8{{$}}
// CHECK-NEXT: stores %e: 8xf32 whole, because each element is read several times
// CHECK:      kernel of @no_recomputing_through_a_broadcast,
// CHECK-NEXT: loops 8x8{{$}}
func.func @no_recomputing_through_a_broadcast(%x: !matrix, %v: !row) -> !matrix {
  %e = math.exp %v : !row
  %rows = linalg.broadcast ins(%e : !row) outs(%x : !matrix) dimensions = [0]
  %r = arith.addf %x, %rows : !matrix
  return %r : !matrix
}

// CHECK:      kernel of @a_product_takes_views_but_no_arithmetic,
// CHECK-NEXT: loops 8x8{{$}}
// CHECK-NEXT: stores %negated
// CHECK:      kernel of @a_product_takes_views_but_no_arithmetic,
// CHECK-NEXT: loops 8x8, reducing 8{{$}}
func.func @a_product_takes_views_but_no_arithmetic(%x: !matrix, %w: tensor<8x8xbf16>, %c: !matrix) -> !matrix {
  %negated = arith.negf %x : !matrix
  %wide = arith.extf %w : tensor<8x8xbf16> to !matrix
  %transposed = linalg.transpose ins(%wide : !matrix) outs(%x : !matrix) permutation = [1, 0]
  %r = linalg.matmul ins(%negated, %transposed : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  return %r : !matrix
}

// CHECK:      kernel of @cheap_work_is_repeated,
// CHECK-NEXT: loops 8, reducing 8{{$}}
// CHECK-NEXT: stores %sums
// CHECK:      kernel of @cheap_work_is_repeated,
// CHECK-NEXT: loops 8x8{{$}}
// CHECK-NEXT: stores %roots
func.func @cheap_work_is_repeated(%x: !matrix, %start: !row) -> (!row, !matrix) {
  %shared = arith.negf %x : !matrix
  %sums = linalg.reduce { arith.addf } ins(%shared : !matrix) outs(%start : !row) dimensions = [1]
  %roots = math.sqrt %shared : !matrix
  return %sums, %roots : !row, !matrix
}

// CHECK:      kernel of @expensive_work_is_not,
// CHECK-NEXT: loops 8, reducing 8{{$}}
// CHECK:      kernel of @expensive_work_is_not,
// CHECK-NEXT: loops 8x8{{$}}
// CHECK-NEXT: stores 8x8xf32 whole, because computing it for each reader would cost more
// CHECK:      kernel of @expensive_work_is_not,
// CHECK-NEXT: loops 8, reducing 8{{$}}
// CHECK:      kernel of @expensive_work_is_not,
// CHECK-NEXT: loops 8x8{{$}}
func.func @expensive_work_is_not(%x: !matrix) -> !matrix {
  %r = linalg.softmax dimension(1) ins(%x : !matrix) outs(%x : !matrix) -> !matrix
  return %r : !matrix
}

// CHECK:      kernel of @uniform_inputs_become_scalars,
// CHECK-NEXT: loops 8{{$}}
func.func @uniform_inputs_become_scalars(%x: !row, %value: f32) -> !row {
  %twos = arith.constant dense<2.0> : !row
  %filled = tensor.splat %value : !row
  %a = arith.mulf %x, %twos : !row
  %r = arith.addf %a, %filled : !row
  return %r : !row
}

// CHECK:      kernel of @a_loop_keeps_its_extent,
// CHECK-NEXT: loops reducing ?{{$}}
func.func @a_loop_keeps_its_extent(%value: f32, %count: index, %start: tensor<f32>) -> tensor<f32> {
  %filled = tensor.splat %value[%count] : tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%filled : tensor<?xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// CHECK:      kernel of @unit_dimensions_are_no_obstacle,
// CHECK-NEXT: loops ?{{$}}
func.func @unit_dimensions_are_no_obstacle(%x: tensor<1x?xf32>) -> tensor<?x1xf32> {
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c1 : tensor<1x?xf32>
  %e = math.exp %x : tensor<1x?xf32>
  %flat = tensor.collapse_shape %e [[0, 1]] : tensor<1x?xf32> into tensor<?xf32>
  %column = tensor.expand_shape %flat [[0, 1]] output_shape [%size, 1] : tensor<?xf32> into tensor<?x1xf32>
  %r = math.tanh %column : tensor<?x1xf32>
  return %r : tensor<?x1xf32>
}

// CHECK:      kernel of @a_product_is_finished_through_reshapes,
// CHECK-NEXT: loops 64, reducing 8{{$}}
func.func @a_product_is_finished_through_reshapes(%x: !matrix, %c: !matrix) -> tensor<64xf32> {
  %product = linalg.matmul ins(%x, %x : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  %split = tensor.expand_shape %product [[0, 1], [2]] output_shape [2, 4, 8] : !matrix into tensor<2x4x8xf32>
  %e = math.absf %split : tensor<2x4x8xf32>
  %flat = tensor.collapse_shape %e [[0, 1, 2]] : tensor<2x4x8xf32> into tensor<64xf32>
  %r = arith.negf %flat : tensor<64xf32>
  return %r : tensor<64xf32>
}

// CHECK:      kernel of @a_reduction_reads_through_a_reshape,
// CHECK-NEXT: loops 8, reducing 8{{$}}
func.func @a_reduction_reads_through_a_reshape(%x: tensor<64xf32>, %start: !row) -> !row {
  %e = math.exp %x : tensor<64xf32>
  %split = tensor.expand_shape %e [[0, 1]] output_shape [8, 8] : tensor<64xf32> into !matrix
  %r = linalg.reduce { arith.addf } ins(%split : !matrix) outs(%start : !row) dimensions = [1]
  return %r : !row
}

// CHECK:      kernel of @updates_in_place_fuse_and_keep_their_place,
// CHECK-NEXT: loops 8{{$}}
// PLACE:      func.func @updates_in_place_fuse_and_keep_their_place(
// PLACE-SAME: %[[X:[a-z0-9]+]]: tensor<8xf32>, %[[PLACE:[a-z0-9]+]]: tensor
// PLACE:      linalg.generic {{.*}} ins(%[[X]] : tensor<8xf32>) outs(%[[PLACE]] :
func.func @updates_in_place_fuse_and_keep_their_place(%x: !row, %place: !row) -> !row {
  %e = linalg.exp ins(%x : !row) outs(%place : !row) -> !row
  %r = linalg.map outs(%e : !row) (%old: f32) {
    %new = math.tanh %old : f32
    linalg.yield %new : f32
  }
  return %r : !row
}

// CHECK:      kernel of @each_product_takes_its_start_and_its_finish,
// CHECK-NEXT: loops 8x8, reducing 8{{$}}
// CHECK-NEXT: stores %a
// CHECK:      kernel of @each_product_takes_its_start_and_its_finish,
// CHECK-NEXT: loops 8x8, reducing 8{{$}}
// CHECK-NEXT: stores %b
func.func @each_product_takes_its_start_and_its_finish(%x: !matrix, %y: !matrix) -> (!matrix, !matrix) {
  %zeros = arith.constant dense<0.0> : !matrix
  %first = linalg.matmul ins(%x, %y : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %second = linalg.matmul ins(%y, %x : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %a = math.exp %first : !matrix
  %b = math.exp %second : !matrix
  return %a, %b : !matrix, !matrix
}

func.func private @clock()

// CHECK:      kernel of @nothing_moves_past_a_call_or_into_a_loop,
// CHECK-NEXT: loops 8{{$}}
// CHECK-NEXT: stores %e
// CHECK:      kernel of @nothing_moves_past_a_call_or_into_a_loop,
// CHECK-NEXT: loops 8{{$}}
// CHECK-NEXT: stores %t
// CHECK:      kernel of @nothing_moves_past_a_call_or_into_a_loop,
// CHECK-NEXT: loops 8{{$}}
// CHECK-NEXT: stores %next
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

// CHECK:      kernel of @a_window_may_have_one_place,
// CHECK-NEXT: loops reducing 3{{$}}
func.func @a_window_may_have_one_place(%x: tensor<5xf32>, %w: tensor<3xf32>, %out: tensor<1xf32>) -> tensor<1xf32> {
  %r = linalg.conv_1d ins(%x, %w : tensor<5xf32>, tensor<3xf32>) outs(%out : tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// CHECK:      kernel of @transpositions_around_elementwise_work_cancel,
// CHECK-NEXT: loops 8x16{{$}}
// CHECK-NEXT: stores %e: 8x16xf32 whole, with dimension 0 last
// CHECK:      kernel of @transpositions_around_elementwise_work_cancel,
// CHECK-NEXT: loops 8x8, reducing 16{{$}}
func.func @transpositions_around_elementwise_work_cancel(%x: tensor<8x16xf32>, %w: tensor<16x8xf32>, %c: !matrix) -> !matrix {
  %there = linalg.transpose ins(%x : tensor<8x16xf32>) outs(%w : tensor<16x8xf32>) permutation = [1, 0]
  %e = math.exp %there : tensor<16x8xf32>
  %back = linalg.transpose ins(%e : tensor<16x8xf32>) outs(%x : tensor<8x16xf32>) permutation = [1, 0]
  %r = linalg.matmul ins(%back, %w : tensor<8x16xf32>, tensor<16x8xf32>) outs(%c : !matrix) -> !matrix
  return %r : !matrix
}
