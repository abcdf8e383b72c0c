// RUN: kiln opt %s --passes=linalg-to-loops | FileCheck %s
// RUN: kiln opt %s --passes=cse,linalg-to-loops | FileCheck %s

// The batch runs once, and the window gives only its size.
// CHECK-LABEL: func.func @loops_in_order(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: memref<1x?x8xf32>, %{{.*}}: memref<3xf32>, %[[OUT:[a-z0-9]+]]: memref
// CHECK:       memref.dim %[[OUT]]
// CHECK-COUNT-3: scf.for
// CHECK-NOT:   scf.for
// CHECK:       memref.load %[[X]]
// CHECK-NEXT:  memref.load %[[OUT]]
// CHECK-NEXT:  %[[MOST:.*]] = arith.maximumf
// CHECK-NEXT:  memref.store %[[MOST]], %[[OUT]]
func.func @loops_in_order(%x: memref<1x?x8xf32>, %window: memref<3xf32>, %out: memref<1x?x8xf32>) {
  linalg.pooling_nwc_max ins(%x, %window : memref<1x?x8xf32>, memref<3xf32>) outs(%out : memref<1x?x8xf32>)
  return
}

// CHECK-LABEL: func.func @each_index_belongs_to_its_own_nest(
// CHECK:       scf.for %[[I:[a-z0-9_]+]] =
// CHECK:       scf.for %[[J:[a-z0-9_]+]] =
// CHECK:       arith.subi %[[I]], %[[J]]
func.func @each_index_belongs_to_its_own_nest(%outer: memref<4xindex>, %inner: memref<5xindex>) {
  linalg.map outs(%outer : memref<4xindex>) (%unused: index) {
    %i = linalg.index 0 : index
    linalg.map outs(%inner : memref<5xindex>) (%also_unused: index) {
      %j = linalg.index 0 : index
      %difference = arith.subi %i, %j : index
      linalg.yield %difference : index
    }
    linalg.yield %i : index
  }
  return
}

// CHECK-LABEL: func.func @tensors_stay(
// CHECK-NEXT:  linalg.exp
func.func @tensors_stay(%x: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
