// RUN: kiln run %O %s --arg '[3, 200, 7, 100]' --arg '[-3, -100, 7, 5]' | FileCheck %s

// Upstream's maxs and maxu reduce only integers that have a sign.
// CHECK:      54
// CHECK-NEXT: 200
// CHECK-NEXT: -100
func.func @main(%u: memref<4xui8>, %s: memref<4xsi8>) -> (ui8, ui8, si8) {
  %r:3 = affine.parallel (%i) = (0) to (4) reduce ("addi", "maxu", "mins") -> (ui8, ui8, si8) {
    %x = affine.load %u[%i] : memref<4xui8>
    %y = affine.load %s[%i] : memref<4xsi8>
    affine.yield %x, %x, %y : ui8, ui8, si8
  }
  return %r#0, %r#1, %r#2 : ui8, ui8, si8
}
