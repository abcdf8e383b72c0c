// RUN: kiln opt %s --passes=bufferize,canonicalize,place-buffers,free-buffers | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=kiln.re

!small = tensor<8xf32>
!large = tensor<4096xf32>

func.func private @use(memref<4096xf32>)

// CHECK-LABEL: func.func @small_goes_on_the_stack_once(
// CHECK-NEXT:  memref.alloca
// CHECK-NEXT:  scf.for
func.func @small_goes_on_the_stack_once(%t: !small, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    %u = math.exp %t : !small
    %seen = tensor.extract %u[%i] : !small
    vector.print %seen : f32
  }
  return
}

// CHECK-LABEL: func.func @invariant_size_is_hoisted(
// CHECK:       %[[U:.+]] = memref.alloc(
// CHECK:       scf.for
// CHECK:       vector.print
// CHECK-NEXT:  }
// CHECK-NEXT:  kiln.release %[[U]]
func.func @invariant_size_is_hoisted(%x: f32, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    %u = tensor.splat %x[%n] : tensor<?xf32>
    %first = tensor.extract %u[%one] : tensor<?xf32>
    vector.print %first : f32
  }
  return
}

// CHECK-LABEL: func.func @only_static_sizes_are_planned(
// CHECK:       %[[ARENA:.+]] = memref.alloc() {{.*}}kiln.local{{.*}} : memref<16384xi8>
// CHECK-NEXT:  scf.for
// CHECK-NEXT:  kiln.place %[[ARENA]] at 0
// CHECK:       %[[V:.+]] = memref.alloc(%i) {{.*}}kiln.local
// CHECK:       kiln.release %[[V]]
// CHECK:       }
// CHECK-NEXT:  kiln.release %[[ARENA]]
func.func @only_static_sizes_are_planned(%x: f32, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    %u = tensor.splat %x : !large
    %v = tensor.splat %x[%i] : tensor<?xf32>
    %first = tensor.extract %u[%one] : !large
    %second = tensor.extract %v[%one] : tensor<?xf32>
    vector.print %first : f32
    vector.print %second : f32
  }
  return
}

// CHECK-LABEL: func.func @dead_buffer_is_reused(
// CHECK:       %[[ARENA:.+]] = memref.alloc(
// CHECK:       kiln.place %[[ARENA]] at 0 {{.*}} to memref<4096xf32>
// CHECK:       kiln.place %[[ARENA]] at 17472 {{.*}} to memref<4096xf32>
// CHECK:       kiln.place %[[ARENA]] at 0 {{.*}} to memref<4096xi16>
// CHECK:       kiln.release %[[ARENA]]
func.func @dead_buffer_is_reused(%t: !large, %i: index) -> i16 {
  %a = math.exp %t : !large
  %b = math.log %a : !large
  %c = arith.fptosi %b : !large to tensor<4096xi16>
  %seen = tensor.extract %c[%i] : tensor<4096xi16>
  return %seen : i16
}

// CHECK-LABEL: func.func @a_result_lends_its_buffer(
// CHECK:       %[[RESULT:.+]] = kiln.alloc_result
// CHECK-NEXT:  kiln.place %[[RESULT]] at 0
// CHECK:       %[[ARENA:.+]] = memref.alloc() {{.*}} : memref<16384xi8>
// CHECK:       %[[C:.+]] = kiln.place %[[RESULT]] at 0
// CHECK:       kiln.release %[[ARENA]]
// CHECK-NEXT:  return %[[C]]
func.func @a_result_lends_its_buffer(%t: !large) -> !large {
  %a = math.exp %t : !large
  %b = math.log %a : !large
  %c = math.sin %b : !large
  return %c : !large
}

// CHECK-LABEL: func.func @freed_on_each_path(
// CHECK:       %[[U:.+]] = memref.alloc(
// CHECK:       cf.cond_br
// CHECK:       memref.load
// CHECK-NEXT:  kiln.release %[[U]]
// CHECK:       ^
// CHECK-NEXT:  kiln.release %[[U]]
func.func @freed_on_each_path(%t: !large, %x: f32, %i: index, %c: i1) -> f32 {
  %u = math.exp %t : !large
  cf.cond_br %c, ^reads, ^ignores
^reads:
  %seen = tensor.extract %u[%i] : !large
  return %seen : f32
^ignores:
  return %x : f32
}

// CHECK-LABEL: func.func @programs_own_buffer_is_left_to_it(
// CHECK-NEXT:  memref.alloc(
// CHECK-NEXT:  call @use
// CHECK-NEXT:  memref.dealloc
func.func @programs_own_buffer_is_left_to_it() {
  %m = memref.alloc() : memref<4096xf32>
  call @use(%m) : (memref<4096xf32>) -> ()
  memref.dealloc %m : memref<4096xf32>
  return
}
