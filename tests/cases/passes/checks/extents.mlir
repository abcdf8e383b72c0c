// A view is checked against its buffer even where only the running program knows which that is.
// RUN: kiln run %s %O -e strided --arg '[1,2]' --arg 2 | FileCheck %s --check-prefix=TWO
// RUN: not kiln run %s %O -e strided --arg '[1,2]' --arg 3 2>&1 | FileCheck %s
// RUN: kiln run %s %O -e each --arg 4 --arg 4 --arg 4 | FileCheck %s --check-prefix=TWO
// RUN: not kiln run %s -e each --arg 5 --arg 4 --arg 4 2>&1 | FileCheck %s
// RUN: not kiln run %s -e each --arg 4 --arg 5 --arg 4 2>&1 | FileCheck %s
// RUN: not kiln run %s -e each --arg 4 --arg 4 --arg 5 2>&1 | FileCheck %s
// RUN: not kiln run %s %O -e reshape 2>&1 | FileCheck %s
// RUN: not kiln run %s %O -e dense --arg 0 2>&1 | FileCheck %s --check-prefix=DENSE
// RUN: not kiln run %s %O -e base --arg 0 2>&1 | FileCheck %s --check-prefix=BASE
// RUN: not kiln run %s %O -e gap 2>&1 | FileCheck %s --check-prefix=GAP
// CHECK: error: the view reaches outside its buffer
// TWO: {{^}}2

func.func private @last(%m: memref<*xf32>, %n: index) -> f32 attributes {no_inline} {
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1]
    : memref<*xf32> to memref<?xf32>
  %x = affine.load %v[symbol(%n) - 1] : memref<?xf32>
  return %x : f32
}

func.func @strided(%m: memref<?xf32, strided<[1], offset: ?>>, %n: index) -> f32 {
  %u = memref.cast %m : memref<?xf32, strided<[1], offset: ?>> to memref<*xf32>
  %x = call @last(%u, %n) : (memref<*xf32>, index) -> f32
  return %x : f32
}

memref.global "private" constant @g : memref<4xf32> = dense<[5.0, 4.0, 3.0, 2.0]>

func.func @each(%i: index, %j: index, %k: index) -> f32 {
  %global = memref.get_global @g : memref<4xf32>
  %heap = memref.alloc() : memref<4xf32>
  %stack = memref.alloca() : memref<4xf32>
  memref.copy %global, %heap : memref<4xf32> to memref<4xf32>
  memref.copy %heap, %stack : memref<4xf32> to memref<4xf32>
  %a = memref.cast %global : memref<4xf32> to memref<*xf32>
  %b = memref.cast %heap : memref<4xf32> to memref<*xf32>
  %c = memref.cast %stack : memref<4xf32> to memref<*xf32>
  %x = call @last(%a, %i) : (memref<*xf32>, index) -> f32
  %y = call @last(%b, %j) : (memref<*xf32>, index) -> f32
  %z = call @last(%c, %k) : (memref<*xf32>, index) -> f32
  return %z : f32
}

memref.global "private" constant @shape : memref<1xindex> = dense<100000000>

func.func @reshape() -> f32 {
  %g = memref.get_global @g : memref<4xf32>
  %shape = memref.get_global @shape : memref<1xindex>
  %long = memref.reinterpret_cast %g to offset: [0], sizes: [100000000], strides: [0]
    : memref<4xf32> to memref<100000000xf32, strided<[0]>>
  %u = memref.cast %long : memref<100000000xf32, strided<[0]>> to memref<*xf32>
  %v = memref.reshape %u(%shape) : (memref<*xf32>, memref<1xindex>) -> memref<?xf32>
  %x = affine.load %v[99999999] : memref<?xf32>
  return %x : f32
}

func.func @dense(%stride: index) -> memref<?x?xf32> {
  %g = memref.get_global @g : memref<4xf32>
  %c4 = arith.constant 4 : index
  // DENSE: error: the view has a stride of 0, where its type implies 4
  %v = memref.reinterpret_cast %g to offset: [0], sizes: [%c4, %c4], strides: [%stride, 1]
    : memref<4xf32> to memref<?x?xf32>
  return %v : memref<?x?xf32>
}

func.func @base(%n: index) -> f32 {
  %x = arith.constant 1.0 : f32
  %m = memref.alloc(%n) : memref<?xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
    : memref<?xf32> -> memref<f32>, index, index, index
  // BASE: error: the base of this memref is not an element
  memref.store %x, %base[] : memref<f32>
  return %x : f32
}

func.func private @overrun(%m: memref<2x2xf32, strided<[4, 1]>>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %x = arith.constant dense<1.0> : vector<4xf32>
  // GAP: error: index 3 is out of bounds for dimension 1 of size 2
  vector.store %x, %m[%c0, %c0] : memref<2x2xf32, strided<[4, 1]>>, vector<4xf32>
  return
}

func.func @gap() {
  %m = memref.alloc() : memref<2x2xf32, strided<[4, 1]>>
  call @overrun(%m) : (memref<2x2xf32, strided<[4, 1]>>) -> ()
  return
}
