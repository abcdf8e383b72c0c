// Operands that overlap give what the loops give in their order.
// RUN: kiln run %s %O --arg 1 | FileCheck %s

!row = memref<64xf32, strided<[?], offset: ?>>
!block = memref<8x8xf32, strided<[?, 1], offset: ?>>

func.func private @add(%a: !row, %b: !row) attributes {no_inline} {
  linalg.add ins(%a, %b : !row, !row) outs(%b : !row)
  return
}
func.func private @copy(%a: !row, %b: !row) attributes {no_inline} {
  linalg.copy ins(%a : !row) outs(%b : !row)
  return
}
func.func private @product(%a: !block, %c: !block) attributes {no_inline} {
  linalg.matmul ins(%a, %a : !block, !block) outs(%c : !block)
  return
}
func.func private @increase(%c: !block) attributes {no_inline} {
  linalg.map ins(%c : !block) outs(%c : !block) (%x: f32, %unused: f32) {
    %one = arith.constant 1.0 : f32
    %y = arith.addf %x, %one : f32
    linalg.yield %y : f32
  }
  return
}
func.func private @row(%m: memref<128xf32>, %at: index) -> !row {
  %one = arith.constant 1 : index
  %v = memref.subview %m[%at] [64] [%one] : memref<128xf32> to !row
  return %v : !row
}
func.func private @block(%m: memref<128xf32>, %at: index, %pitch: index) -> !block {
  %v = memref.reinterpret_cast %m to offset: [%at], sizes: [8, 8], strides: [%pitch, 1]
    : memref<128xf32> to !block
  return %v : !block
}
func.func private @show_and_reset(%m: memref<128xf32>) attributes {no_inline} {
  %sum = memref.alloca() : memref<f32>
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  memref.store %zero, %sum[] : memref<f32>
  linalg.reduce {arith.addf} ins(%m : memref<128xf32>) outs(%sum : memref<f32>) dimensions = [0]
  %x = memref.load %sum[] : memref<f32>
  vector.print %x : f32
  linalg.fill ins(%one : f32) outs(%m : memref<128xf32>)
  return
}

func.func @main(%c1: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %m = memref.alloc() : memref<128xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<128xf32>)
  %a = call @row(%m, %c0) : (memref<128xf32>, index) -> !row
  %b = call @row(%m, %c1) : (memref<128xf32>, index) -> !row

  // CHECK: {{^}}2208{{$}}
  call @add(%a, %b) : (!row, !row) -> ()
  call @show_and_reset(%m) : (memref<128xf32>) -> ()
  // CHECK-NEXT: {{^}}192{{$}}
  call @add(%a, %a) : (!row, !row) -> ()
  call @show_and_reset(%m) : (memref<128xf32>) -> ()
  // CHECK-NEXT: {{^}}63{{$}}
  memref.store %zero, %m[%c0] : memref<128xf32>
  call @copy(%a, %b) : (!row, !row) -> ()
  call @show_and_reset(%m) : (memref<128xf32>) -> ()

  // Two blocks of columns share no element.
  // CHECK-NEXT: {{^}}640{{$}}
  %left = call @block(%m, %c0, %c16) : (memref<128xf32>, index, index) -> !block
  %right = call @block(%m, %c8, %c16) : (memref<128xf32>, index, index) -> !block
  call @product(%left, %right) : (!block, !block) -> ()
  call @show_and_reset(%m) : (memref<128xf32>) -> ()

  // The rows of one output overlap.
  // CHECK-NEXT: {{^}}192{{$}}
  %windows = call @block(%m, %c0, %c1) : (memref<128xf32>, index, index) -> !block
  call @increase(%windows) : (!block) -> ()
  call @show_and_reset(%m) : (memref<128xf32>) -> ()
  return
}
