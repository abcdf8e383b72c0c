// RUN: kiln opt %s --passes=legalize-frontends | FileCheck %s
// RUN: kiln opt %s --emit=bufferized | FileCheck %s --check-prefix=IN-PLACE
// RUN: kiln opt %s --emit=llvm | FileCheck %s --check-prefix=SAFE

// No index below can be out of bounds, and nothing is copied or allocated.
// SAFE-NOT: out of bounds
// SAFE: define
// SAFE-NOT: out of bounds
// IN-PLACE-NOT: memref.{{copy|alloc}}
// IN-PLACE: func.func @not_counted
// IN-PLACE-NOT: memref.{{copy|alloc}}

// The counter and what the body leaves alone are not carried, and the callee is inlined.
// CHECK-LABEL: func.func @counted(
// CHECK-SAME:  bufferization.writable = true
// CHECK:       scf.for {{.*}} -> (tensor<8x4xf32>, f32) {
// CHECK-NOT:   call
// CHECK:       tensor.insert_slice
func.func @counted(%table: tensor<8x4xf32> {tf.aliasing_output = 0 : i32}, %n: tensor<i32>, %start: tensor<f32>)
    -> tensor<8x4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:4 = stablehlo.while(%i = %zero, %limit = %n, %t = %table, %x = %start)
      : tensor<i32>, tensor<i32>, tensor<8x4xf32>, tensor<f32>
  cond {
    %goes = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %twice = stablehlo.add %x, %x : tensor<f32>
    %updated = func.call @set_row(%t, %x, %i) : (tensor<8x4xf32>, tensor<f32>, tensor<i32>) -> tensor<8x4xf32>
    stablehlo.return %next, %limit, %updated, %twice : tensor<i32>, tensor<i32>, tensor<8x4xf32>, tensor<f32>
  }
  return %0#2 : tensor<8x4xf32>
}

func.func private @set_row(%t: tensor<8x4xf32>, %x: tensor<f32>, %i: tensor<i32>) -> tensor<8x4xf32> {
  %row = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> tensor<1x4xf32>
  %0 = stablehlo.dynamic_update_slice %t, %row, %i, %i : (tensor<8x4xf32>, tensor<1x4xf32>, tensor<i32>, tensor<i32>) -> tensor<8x4xf32>
  return %0 : tensor<8x4xf32>
}

// CHECK-LABEL: func.func @scatter(
// CHECK:       scf.for
// CHECK:       scf.if
// CHECK:       linalg.generic {{.*}} outs(%{{.*}} : tensor<64xf32>)
func.func @scatter(%table: tensor<100x64xf32> {jax.buffer_donor = true}, %at: tensor<30x1xi32>, %rows: tensor<30x64xf32>)
    -> tensor<100x64xf32> {
  %0 = "stablehlo.scatter"(%table, %at, %rows) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %sum = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
    : (tensor<100x64xf32>, tensor<30x1xi32>, tensor<30x64xf32>) -> tensor<100x64xf32>
  return %0 : tensor<100x64xf32>
}

// The limit changes, so this is no counted loop.
// CHECK-LABEL: func.func @not_counted(
// CHECK:       scf.while {{.*}} : (i32, i32) -> (i32, i32) {
func.func @not_counted(%low: i32, %high: i32) -> i32 {
  %first = tensor.from_elements %low : tensor<i32>
  %last = tensor.from_elements %high : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %first, %j = %last) : tensor<i32>, tensor<i32>
  cond {
    %goes = stablehlo.compare LT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes : tensor<i1>
  } do {
    %up = stablehlo.add %i, %one : tensor<i32>
    %down = stablehlo.subtract %j, %one : tensor<i32>
    stablehlo.return %up, %down : tensor<i32>, tensor<i32>
  }
  %middle = tensor.extract %0#0[] : tensor<i32>
  return %middle : i32
}
