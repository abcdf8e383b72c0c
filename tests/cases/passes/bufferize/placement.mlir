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
// CHECK:       %[[V:.+]] = memref.alloc(%i)
// CHECK:       kiln.release %[[V]]
// CHECK:       }
// CHECK-NEXT:  kiln.release %[[U]]
func.func @invariant_size_is_hoisted(%x: f32, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    %u = tensor.splat %x[%n] : tensor<?xf32>
    %v = tensor.splat %x[%i] : tensor<?xf32>
    %first = tensor.extract %u[%one] : tensor<?xf32>
    %second = tensor.extract %v[%one] : tensor<?xf32>
    vector.print %first : f32
    vector.print %second : f32
  }
  return
}

// CHECK-LABEL: func.func @dead_buffer_is_reused(
// CHECK:       %[[A:.+]] = memref.alloc(
// CHECK:       %[[B:.+]] = memref.alloc(
// CHECK:       ins(%[[B]] : memref<4096xf32>) outs(%[[A]] :
// CHECK:       kiln.release %[[B]]
// CHECK:       kiln.release %[[A]]
func.func @dead_buffer_is_reused(%t: !large, %i: index) -> f32 {
  %a = math.exp %t : !large
  %b = math.log %a : !large
  %c = math.sin %b : !large
  %seen = tensor.extract %c[%i] : !large
  return %seen : f32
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
