// RUN: kiln opt %s --passes=dce,symbol-dce | FileCheck %s

// CHECK-NOT:   @ping
// CHECK-NOT:   @pong
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// CHECK-LABEL: func.func private @used(
func.func private @used()

// CHECK-LABEL: func.func @keeps_only_effects(
// CHECK-NEXT:  memref.store
// CHECK-NEXT:  call @used
// CHECK-NEXT:  return
// CHECK-NEXT:  }
func.func @keeps_only_effects(%x: f32, %m: memref<f32>) {
  %0 = memref.load %m[] : memref<f32>
  %1 = arith.addf %0, %x : f32
  memref.store %x, %m[] : memref<f32>
  call @used() : () -> ()
  return
^unreachable:
  call @ping() : () -> ()
  cf.br ^unreachable
}
