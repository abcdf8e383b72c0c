// RUN: kiln opt %s --fix-sizes random:4x6 --passes=generalize,canonicalize,refine-shapes | FileCheck %s
// RUN: kiln run %s --fix-sizes '[[1, 2], [3, 4]]' --fix 2 | FileCheck %s --check-prefix=RESULT

// Only the tensor that grows in its loop stays dynamic.
// CHECK-LABEL: func.func @main(%x: tensor<4x6xf32>, %turns: index) -> (tensor<?xf32>, index)
// CHECK-NOT:   ?
// CHECK:       scf.for {{.*}} -> (tensor<60xf32>) {
// CHECK-NOT:   ?
// CHECK:       scf.yield
// CHECK:       scf.for {{.*}} -> (tensor<?xf32>) {
// RESULT:      [0, 0, 4, 8, 12, 16, 0, 0, 4, 8, 12, 16]
// RESULT-NEXT: 48
func.func @main(%x: tensor<?x?xf32>, %turns: index) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[%c1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %rows = tensor.dim %padded, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %padded, %c1 : tensor<?x?xf32>
  %deep = tensor.expand_shape %padded [[0, 1], [2]] output_shape [1, %rows, %columns] : tensor<?x?xf32> into tensor<1x?x?xf32>
  %flat = tensor.collapse_shape %deep [[0, 1, 2]] : tensor<1x?x?xf32> into tensor<?xf32>
  %both = tensor.concat dim(0) %flat, %flat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %doubled = scf.for %i = %c0 to %turns step %c1 iter_args(%t = %both) -> tensor<?xf32> {
    %next = arith.addf %t, %t : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %grown = scf.for %i = %c0 to %turns step %c1 iter_args(%t = %doubled) -> tensor<?xf32> {
    %next = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %length = tensor.dim %grown, %c0 : tensor<?xf32>
  return %doubled, %length : tensor<?xf32>, index
}
