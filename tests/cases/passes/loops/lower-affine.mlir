// RUN: kiln opt %s --passes=lower-affine,canonicalize | FileCheck %s --implicit-check-not=affine.

// CHECK-LABEL: func.func @loop_that_carries_a_tensor(
// CHECK:         %[[END:.+]] = arith.minsi %n, %{{.+}}
// CHECK:         scf.for %i = %{{.+}} to %[[END]] step %{{.+}} iter_args(%acc = %t)
func.func @loop_that_carries_a_tensor(%t: tensor<8xf32>, %n: index, %x: f32) -> tensor<8xf32> {
  %r = affine.for %i = 0 to min affine_map<()[n] -> (n, 8)>()[%n] iter_args(%acc = %t) -> tensor<8xf32> {
    %next = tensor.insert %x into %acc[%i] : tensor<8xf32>
    affine.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @only_powers_of_two_become_bit_ops(
// CHECK:         arith.shrsi
// CHECK:         arith.andi
// CHECK:         arith.floordivsi
// CHECK:         arith.remsi
func.func @only_powers_of_two_become_bit_ops(%m: memref<?x?x?x?xf32>, %i: index) -> f32 {
  %r = affine.load %m[%i floordiv 4, %i mod 4, %i floordiv 6, %i mod 6] : memref<?x?x?x?xf32>
  return %r : f32
}
