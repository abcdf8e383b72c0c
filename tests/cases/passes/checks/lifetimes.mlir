// A buffer that may still be used outlives its dealloc or its scope, and a stale memref traps.
// RUN: split-file %s %t
// RUN: kiln run %t/held.mlir %O --arg 10000 | FileCheck %s --check-prefix=HELD
// RUN: not kiln run %t/stale.mlir %O -e returned 2>&1 | FileCheck %s --check-prefix=RETURNED
// RUN: for f in stored unstored scoped; do not kiln run %t/stale.mlir %O -e $f 2>&1 | grep "never stored, or whose buffer is gone" || exit 1; done
// RUN: not kiln opt %t/sure.mlir --emit=llvm 2>&1 | FileCheck %s --check-prefix=SURE

//--- held.mlir
// Writes 1s to memory that was freed last, if any was.
func.func private @scribble(%n: index) -> memref<?xi32> attributes {no_inline} {
  %one = arith.constant 1 : i32
  %stack = memref.alloca(%n) : memref<?xi32>
  %heap = memref.alloc(%n) : memref<?xi32>
  linalg.fill ins(%one : i32) outs(%stack : memref<?xi32>)
  memref.copy %stack, %heap : memref<?xi32> to memref<?xi32>
  return %heap : memref<?xi32>
}
func.func private @set(%m: memref<?xi32>, %x: i32) attributes {no_inline} {
  affine.store %x, %m[50] : memref<?xi32>
  return
}
func.func private @show(%m: memref<?xi32>, %n: index) attributes {no_inline} {
  %other = call @scribble(%n) : (index) -> memref<?xi32>
  %x = affine.load %m[50] : memref<?xi32>
  vector.print %x : i32
  return
}
func.func private @free(%m: memref<?xi32>) attributes {no_inline} {
  memref.dealloc %m : memref<?xi32>
  return
}
func.func private @on_stack(%n: index, %x: i32) -> memref<?xi32> attributes {no_inline} {
  %m = memref.alloca(%n) : memref<?xi32>
  call @set(%m, %x) : (memref<?xi32>, i32) -> ()
  return %m : memref<?xi32>
}
func.func @main(%n: index) {
  %x = arith.constant 7 : i32
  // HELD-COUNT-5: 7
  %a = memref.alloc(%n) : memref<?xi32>
  call @set(%a, %x) : (memref<?xi32>, i32) -> ()
  memref.dealloc %a : memref<?xi32>
  call @show(%a, %n) : (memref<?xi32>, index) -> ()

  %b = call @scribble(%n) : (index) -> memref<?xi32>
  call @set(%b, %x) : (memref<?xi32>, i32) -> ()
  call @free(%b) : (memref<?xi32>) -> ()
  call @show(%b, %n) : (memref<?xi32>, index) -> ()

  %c = memref.alloc(%n) : memref<?xi32>
  %moved = memref.realloc %c(%n) : memref<?xi32> to memref<?xi32>
  call @set(%c, %x) : (memref<?xi32>, i32) -> ()
  call @show(%c, %n) : (memref<?xi32>, index) -> ()

  %d = call @on_stack(%n, %x) : (index, i32) -> memref<?xi32>
  call @show(%d, %n) : (memref<?xi32>, index) -> ()

  %e = memref.alloca_scope -> memref<?xi32> {
    %m = memref.alloca(%n) : memref<?xi32>
    func.call @set(%m, %x) : (memref<?xi32>, i32) -> ()
    memref.alloca_scope.return %m : memref<?xi32>
  }
  call @show(%e, %n) : (memref<?xi32>, index) -> ()
  return
}

//--- stale.mlir
func.func private @freed() -> memref<9xi32> attributes {no_inline} {
  %m = memref.alloc() : memref<9xi32>
  memref.dealloc %m : memref<9xi32>
  return %m : memref<9xi32>
}
func.func @returned() -> i32 {
  // RETURNED: error: returns a buffer that has been freed
  %m = call @freed() : () -> memref<9xi32>
  %x = affine.load %m[0] : memref<9xi32>
  return %x : i32
}
func.func private @first(%box: memref<memref<9xi32>>) -> i32 attributes {no_inline} {
  %m = memref.load %box[] : memref<memref<9xi32>>
  %x = affine.load %m[0] : memref<9xi32>
  return %x : i32
}
func.func @stored() -> i32 {
  %box = memref.alloc() : memref<memref<9xi32>>
  %m = memref.alloc() : memref<9xi32>
  memref.store %m, %box[] : memref<memref<9xi32>>
  memref.dealloc %m : memref<9xi32>
  %x = call @first(%box) : (memref<memref<9xi32>>) -> i32
  return %x : i32
}
func.func @unstored() -> i32 {
  %box = memref.alloca() : memref<memref<9xi32>>
  %x = call @first(%box) : (memref<memref<9xi32>>) -> i32
  return %x : i32
}
func.func @scoped() -> i32 {
  %box = memref.alloc() : memref<memref<9xi32>>
  memref.alloca_scope {
    %m = memref.alloca() : memref<9xi32>
    memref.store %m, %box[] : memref<memref<9xi32>>
  }
  %x = call @first(%box) : (memref<memref<9xi32>>) -> i32
  return %x : i32
}

//--- sure.mlir
func.func @main(%n: index, %x: f32) {
  %m = memref.alloc(%n) : memref<?xf32>
  %moved = memref.realloc %m(%n) : memref<?xf32> to memref<?xf32>
  // SURE: error: 'memref.store' uses a buffer that has been freed
  // SURE: note: it is freed here
  affine.store %x, %m[0] : memref<?xf32>
  return
}
