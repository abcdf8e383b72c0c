// RUN: kiln opt %s --passes=bufferize,canonicalize | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=memref.alloc

!t = tensor<8xf32>
!m = tensor<8x8xf32>

// CHECK-LABEL: func.func @copied_once_before(
// CHECK:       memref.copy %t,
// CHECK-NEXT:  scf.for
func.func @copied_once_before(%t: !t {bufferization.writable = true}, %one: index, %n: index) -> !t {
  %r = scf.for %i = %one to %n step %one iter_args(%now = %t) -> !t {
    %old = tensor.extract %t[%one] : !t
    %next = tensor.insert %old into %now[%i] : !t
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: func.func @elementwise_state(
// CHECK:       scf.for
// CHECK-NEXT:  outs(%v :
// CHECK:       outs(%x :
func.func @elementwise_state(%x: tensor<?xf32> {bufferization.writable = true},
                             %v: tensor<?xf32> {bufferization.writable = true}, %one: index, %n: index) -> tensor<?xf32> {
  %r:2 = scf.for %i = %one to %n step %one iter_args(%a = %x, %b = %v) -> (tensor<?xf32>, tensor<?xf32>) {
    %speed = arith.subf %b, %a : tensor<?xf32>
    %place = arith.addf %speed, %a : tensor<?xf32>
    scf.yield %place, %speed : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0 : tensor<?xf32>
}

// CHECK-LABEL: func.func @elementwise_state_of_a_while(
func.func @elementwise_state_of_a_while(%x: !t {bufferization.writable = true}, %i: index, %limit: f32) -> !t {
  %r = scf.while (%now = %x) : (!t) -> !t {
    %seen = tensor.extract %now[%i] : !t
    %is_small = arith.cmpf olt, %seen, %limit : f32
    scf.condition(%is_small) %now : !t
  } do {
  ^bb0(%now: !t):
    %next = arith.addf %now, %now : !t
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: func.func @fresh_state_takes_turns_with_a_spare(
// CHECK:       %[[SPARE:.+]] = {{memref.alloc|kiln.alloc_result}}
// CHECK-NEXT:  scf.for {{.*}} iter_args(%now = %m, %[[NEXT:.+]] = %[[SPARE]])
// CHECK:       scf.yield %[[NEXT]], %now
func.func @fresh_state_takes_turns_with_a_spare(%m: !m {bufferization.writable = true}, %one: index, %n: index) -> !m {
  %r = scf.for %i = %one to %n step %one iter_args(%now = %m) -> !m {
    %empty = tensor.empty() : !m
    %next = linalg.transpose ins(%now : !m) outs(%empty : !m) permutation = [1, 0]
    scf.yield %next : !m
  }
  return %r : !m
}

// CHECK-LABEL: func.func @three_rotate(
func.func @three_rotate(%x: !t {bufferization.writable = true}, %y: !t {bufferization.writable = true},
                        %z: !t {bufferization.writable = true}, %one: index, %n: index) -> !t {
  %r:3 = scf.for %i = %one to %n step %one iter_args(%a = %x, %b = %y, %c = %z) -> (!t, !t, !t) {
    %sum = linalg.add ins(%b, %c : !t, !t) outs(%a : !t) -> !t
    scf.yield %b, %c, %sum : !t, !t, !t
  }
  return %r#2 : !t
}

// CHECK-LABEL: func.func @rows_in_parallel(
func.func @rows_in_parallel(%m: !m) -> !m {
  %empty = tensor.empty() : !m
  %r = scf.forall (%i) in (8) shared_outs(%out = %empty) -> !m {
    %row = tensor.extract_slice %m[%i, 0] [1, 8] [1, 1] : !m to !t
    %new = math.exp %row : !t
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i, 0] [1, 8] [1, 1] : !t into !m
    }
  }
  return %r : !m
}

// CHECK-LABEL: func.func @loop_of_blocks(
// CHECK:       kiln.alloc_result
func.func @loop_of_blocks(%x: f32, %i: index) -> !t {
  %start = tensor.splat %x : !t
  cf.br ^head(%start : !t)
^head(%now: !t):
  %next = linalg.add ins(%now, %now : !t, !t) outs(%now : !t) -> !t
  %seen = tensor.extract %next[%i] : !t
  %is_small = arith.cmpf olt, %seen, %x : f32
  cf.cond_br %is_small, ^head(%next : !t), ^done
^done:
  return %next : !t
}
