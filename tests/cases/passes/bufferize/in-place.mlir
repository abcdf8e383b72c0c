// RUN: kiln opt %s --passes=bufferize,canonicalize | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=memref.alloc

!t = tensor<8xf32>
!half = tensor<4xf32>

// CHECK-LABEL: func.func @writable_argument(
// CHECK-NEXT:  memref.store %x, %t[%i]
// CHECK-NEXT:  return %t
func.func @writable_argument(%t: !t {bufferization.writable = true}, %x: f32, %i: index) -> !t {
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}

// CHECK-LABEL: func.func @borrowed_argument(
// CHECK-NEXT:  %[[U:.+]] = kiln.alloc_result 0
// CHECK-NEXT:  memref.copy %t, %[[U]]
// CHECK-NEXT:  memref.store %x, %[[U]][%i]
func.func @borrowed_argument(%t: !t, %x: f32, %i: index) -> !t {
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}

// CHECK-LABEL: func.func @read_later_through_a_slice(
// CHECK:       %[[HALF:.+]] = memref.alloc{{.*}} : memref<4xf32>
// CHECK-NEXT:  memref.copy %s, %[[HALF]]
// CHECK-NEXT:  memref.store %x, %t[%i]
// CHECK-NEXT:  memref.load %[[HALF]][%i]
func.func @read_later_through_a_slice(%t: !t {bufferization.writable = true}, %x: f32, %i: index) -> (!t, f32) {
  %s = tensor.extract_slice %t[0] [4] [1] : !t to !half
  %u = tensor.insert %x into %t[%i] : !t
  %old = tensor.extract %s[%i] : !half
  return %u, %old : !t, f32
}

// CHECK-LABEL: func.func @read_only_in_the_other_branch(
func.func @read_only_in_the_other_branch(%t: !t {bufferization.writable = true}, %x: f32, %i: index, %c: i1) -> !t {
  %r = scf.if %c -> !t {
    %u = tensor.insert %x into %t[%i] : !t
    scf.yield %u : !t
  } else {
    %old = tensor.extract %t[%i] : !t
    vector.print %old : f32
    scf.yield %t : !t
  }
  return %r : !t
}

// CHECK-LABEL: func.func @one_half_from_the_other(
func.func @one_half_from_the_other(%t: !t {bufferization.writable = true}) -> !t {
  %low = tensor.extract_slice %t[0] [4] [1] : !t to !half
  %high = tensor.extract_slice %t[4] [4] [1] : !t to !half
  %sum = linalg.add ins(%low, %high : !half, !half) outs(%high : !half) -> !half
  %u = tensor.insert_slice %sum into %t[4] [4] [1] : !half into !t
  return %u : !t
}

// CHECK-LABEL: func.func @halves_that_overlap(
// CHECK:       %[[SUM:.+]] = memref.alloc
// CHECK:       memref.copy %[[SUM]],
func.func @halves_that_overlap(%t: !t {bufferization.writable = true}) -> !t {
  %low = tensor.extract_slice %t[1] [4] [1] : !t to !half
  %high = tensor.extract_slice %t[4] [4] [1] : !t to !half
  %sum = linalg.add ins(%low, %high : !half, !half) outs(%high : !half) -> !half
  %u = tensor.insert_slice %sum into %t[4] [4] [1] : !half into !t
  return %u : !t
}

// CHECK-LABEL: func.func @reshaped_pieces_are_computed_where_they_go(
func.func @reshaped_pieces_are_computed_where_they_go(%a: !t, %b: tensor<1x2x4xf32>) -> tensor<2x8xf32> {
  %x = math.exp %a : !t
  %y = math.log %b : tensor<1x2x4xf32>
  %top = tensor.expand_shape %x [[0, 1]] output_shape [1, 8] : !t into tensor<1x8xf32>
  %bottom = tensor.collapse_shape %y [[0], [1, 2]] : tensor<1x2x4xf32> into tensor<1x8xf32>
  %r = tensor.concat dim(0) %top, %bottom : (tensor<1x8xf32>, tensor<1x8xf32>) -> tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}

// CHECK-LABEL: func.func @computed_in_the_programs_buffer(
// CHECK:       %m = memref.alloc
// CHECK:       outs(%m :
func.func @computed_in_the_programs_buffer(%a: !t) -> memref<8xf32> {
  %x = math.exp %a : !t
  %m = memref.alloc() : memref<8xf32>
  bufferization.materialize_in_destination %x in writable %m : (!t, memref<8xf32>) -> ()
  return %m : memref<8xf32>
}

// CHECK-LABEL: func.func @freed_buffer_is_no_output(
// CHECK:       %m = memref.alloc
// CHECK:       %[[OWN:.+]] = kiln.alloc_result
// CHECK:       outs(%[[OWN]] :
func.func @freed_buffer_is_no_output(%a: !t) -> !t {
  %m = memref.alloc() : memref<8xf32>
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32> to !t
  memref.dealloc %m : memref<8xf32>
  %x = linalg.exp ins(%a : !t) outs(%t : !t) -> !t
  return %x : !t
}

// CHECK-LABEL: func.func @a_fill_is_made_again_and_not_copied(
// CHECK-COUNT-2: linalg.fill
func.func @a_fill_is_made_again_and_not_copied(%x: f32, %y: f32, %i: index) -> (!t, !t) {
  %empty = tensor.empty() : !t
  %t = linalg.fill ins(%x : f32) outs(%empty : !t) -> !t
  %u = tensor.insert %y into %t[%i] : !t
  return %t, %u : !t, !t
}

// CHECK-LABEL: func.func private @count_down(
func.func private @count_down(%t: !t, %x: f32, %i: index) -> !t {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %is_done = arith.cmpi eq, %i, %zero : index
  %r = scf.if %is_done -> !t {
    scf.yield %t : !t
  } else {
    %u = tensor.insert %x into %t[%i] : !t
    %next = arith.subi %i, %one : index
    %v = func.call @count_down(%u, %x, %next) : (!t, f32, index) -> !t
    scf.yield %v : !t
  }
  return %r : !t
}
