// RUN: kiln opt %s --passes=lower-vectors,canonicalize | FileCheck %s

// CHECK-LABEL: func.func @a_loop_carries_rows(
// CHECK-COUNT-2: vector.load {{.*}}, vector<8xf32>
// CHECK:         scf.for {{.*}} -> (vector<8xf32>, vector<8xf32>)
// CHECK-COUNT-2:   vector.fma {{.*}} : vector<8xf32>
// CHECK-COUNT-2: vector.store
func.func @a_loop_carries_rows(%c: memref<2x8xf32>, %a: vector<2xf32>, %b: vector<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = vector.load %c[%c0, %c0] : memref<2x8xf32>, vector<2x8xf32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %start) -> vector<2x8xf32> {
    %next = vector.outerproduct %a, %b, %acc : vector<2xf32>, vector<8xf32>
    scf.yield %next : vector<2x8xf32>
  }
  vector.store %sum, %c[%c0, %c0] : memref<2x8xf32>, vector<2x8xf32>
  return
}

// CHECK-LABEL: func.func @only_a_transfer_that_may_overrun_is_masked(
// CHECK:      vector.load
// CHECK:      vector.create_mask
// CHECK-NEXT: vector.maskedstore
func.func @only_a_transfer_that_may_overrun_is_masked(%m: memref<?xf32>, %i: index, %pad: f32) {
  %v = vector.transfer_read %m[%i], %pad {in_bounds = [true]} : memref<?xf32>, vector<8xf32>
  vector.transfer_write %v, %m[%i] : vector<8xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: func.func @only_long_rows_are_cut(
// CHECK:      arith.negf {{.*}} : vector<128xf32>
// CHECK-NEXT: arith.negf {{.*}} : vector<2xf32>
// CHECK:      math.absf {{.*}} : vector<128xf32>
// CHECK-NEXT: return
func.func @only_long_rows_are_cut(%m: memref<130xf32>, %short: vector<128xf32>) -> vector<128xf32> {
  %c0 = arith.constant 0 : index
  %long = vector.load %m[%c0] : memref<130xf32>, vector<130xf32>
  %negated = arith.negf %long : vector<130xf32>
  vector.store %negated, %m[%c0] : memref<130xf32>, vector<130xf32>
  %size = math.absf %short : vector<128xf32>
  return %size : vector<128xf32>
}

// CHECK-LABEL: func.func @a_transposition_takes_n_log_n_shuffles(
// CHECK-COUNT-24: vector.shuffle
// CHECK-NOT:      vector.shuffle
func.func @a_transposition_takes_n_log_n_shuffles(%m: memref<8x8xf32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0, %c0] : memref<8x8xf32>, vector<8x8xf32>
  %t = vector.transpose %v, [1, 0] : vector<8x8xf32> to vector<8x8xf32>
  vector.store %t, %m[%c0, %c0] : memref<8x8xf32>, vector<8x8xf32>
  return
}
