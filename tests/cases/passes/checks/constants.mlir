// No way of reaching a constant writes to it. Each function writes to one if %c is true.
// RUN: split-file %s %t
// RUN: for f in select carried call indirect stored fill copy vector atomic builtin; do not kiln run %t/traps.mlir %O -e $f --arg true 2>&1 | grep "writes to a constant" || exit 1; done
// RUN: kiln run %t/traps.mlir -e allowed | FileCheck %s --check-prefix=ALLOWED
// RUN: not kiln run %t/sure.mlir %O 2>&1 | FileCheck %s --check-prefix=SURE
// RUN: kiln run %t/read_only.mlir %O | FileCheck %s --check-prefix=READ-ONLY
// RUN: kiln opt %t/right.mlir --emit=llvm | not grep -E "rt_is_writable|rt_in_buffer|rt_re(tain|port)"

//--- traps.mlir
memref.global "private" constant @g : memref<4xf32> = dense<[4.0, 3.0, 2.0, 1.0]>
func.func private @stdSortF32(i64, memref<4xf32>)

func.func private @pick(%c: i1) -> memref<4xf32> {
  %g = memref.get_global @g : memref<4xf32>
  %a = memref.alloc() : memref<4xf32>
  %m = arith.select %c, %g, %a : memref<4xf32>
  return %m : memref<4xf32>
}
func.func private @set(%m: memref<4xf32>) attributes {no_inline} {
  %x = arith.constant 9.0 : f32
  affine.store %x, %m[1] : memref<4xf32>
  return
}
func.func @select(%c: i1) {
  %x = arith.constant 9.0 : f32
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  %v = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 1>>
  affine.store %x, %v[1] : memref<2xf32, strided<[1], offset: 1>>
  return
}
func.func @carried(%c: i1) {
  %x = arith.constant 9.0 : f32
  %a = memref.alloc() : memref<4xf32>
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  affine.for %i = 0 to 4 iter_args(%p = %a, %q = %m) -> (memref<4xf32>, memref<4xf32>) {
    affine.store %x, %p[%i] : memref<4xf32>
    affine.yield %q, %p : memref<4xf32>, memref<4xf32>
  }
  return
}
func.func @call(%c: i1) {
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  call @set(%m) : (memref<4xf32>) -> ()
  return
}
func.func private @apply(%f: (memref<4xf32>) -> (), %m: memref<4xf32>) attributes {no_inline} {
  call_indirect %f(%m) : (memref<4xf32>) -> ()
  return
}
func.func private @clear(%m: memref<4xf32>) {
  %x = arith.constant 0.0 : f32
  affine.store %x, %m[0] : memref<4xf32>
  return
}
func.func @indirect(%c: i1) {
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  %f = constant @clear : (memref<4xf32>) -> ()
  call @apply(%f, %m) : ((memref<4xf32>) -> (), memref<4xf32>) -> ()
  return
}
func.func @stored(%c: i1) {
  %x = arith.constant 9.0 : f32
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  %box = memref.alloca() : memref<memref<4xf32>>
  memref.store %m, %box[] : memref<memref<4xf32>>
  %l = memref.load %box[] : memref<memref<4xf32>>
  affine.store %x, %l[1] : memref<4xf32>
  return
}
func.func @fill(%c: i1) {
  %x = arith.constant 9.0 : f32
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}
func.func @copy(%c: i1) {
  %g = memref.get_global @g : memref<4xf32>
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  memref.copy %g, %m : memref<4xf32> to memref<4xf32>
  return
}
func.func @vector(%c: i1) {
  %x = arith.constant dense<9.0> : vector<4xf32>
  %i = arith.constant 0 : index
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  vector.transfer_write %x, %m[%i] : vector<4xf32>, memref<4xf32>
  return
}
func.func @atomic(%c: i1) {
  %x = arith.constant 9.0 : f32
  %i = arith.constant 0 : index
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  %old = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<4xf32>) -> f32
  return
}
func.func @builtin(%c: i1) {
  %n = arith.constant 4 : i64
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  call @stdSortF32(%n, %m) : (i64, memref<4xf32>) -> ()
  return
}
// ALLOWED: 9
func.func @allowed() -> f32 {
  %c = arith.constant false
  call @carried(%c) : (i1) -> ()
  call @stored(%c) : (i1) -> ()
  call @indirect(%c) : (i1) -> ()
  %m = call @pick(%c) : (i1) -> memref<4xf32>
  call @set(%m) : (memref<4xf32>) -> ()
  %x = affine.load %m[1] : memref<4xf32>
  return %x : f32
}

//--- sure.mlir
memref.global "private" constant @g : memref<4xf32> = dense<1.0>
func.func @main() {
  %x = arith.constant 9.0 : f32
  %g = memref.get_global @g : memref<4xf32>
  // SURE: sure.mlir:[[#]]:3: error: {{.*}} writes to a constant
  linalg.fill ins(%x : f32) outs(%g : memref<4xf32>)
  return
}

//--- read_only.mlir
// READ-ONLY: 9
func.func @main() -> f32 {
  %x = arith.constant 9.0 : f32
  %t = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %m = bufferization.to_buffer %t read_only : tensor<2xf32> to memref<2xf32>
  affine.store %x, %m[1] : memref<2xf32>
  %r = affine.load %m[1] : memref<2xf32>
  return %r : f32
}

//--- right.mlir
memref.global "private" constant @g : memref<4xf32> = dense<[4.0, 3.0, 2.0, 1.0]>
func.func private @copy(%from: memref<4xf32>, %to: memref<4xf32>) attributes {no_inline} {
  %square = memref.reinterpret_cast %to to offset: [0], sizes: [2, 2], strides: [2, 1]
    : memref<4xf32> to memref<2x2xf32>
  %x = affine.load %from[1] : memref<4xf32>
  affine.store %x, %square[1, 1] : memref<2x2xf32>
  return
}
func.func @main() -> f32 {
  %g = memref.get_global @g : memref<4xf32>
  %a = memref.alloc() : memref<4xf32>
  call @copy(%g, %a) : (memref<4xf32>, memref<4xf32>) -> ()
  %x = affine.load %a[3] : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return %x : f32
}
