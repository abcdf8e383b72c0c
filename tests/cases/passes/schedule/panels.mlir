// RUN: kiln run %s %O -e finished_apart --arg '[[1,2],[3,4]]' --arg '[[0,1],[2,0]]' | FileCheck %s
// RUN: kiln run %s %O -e checked_steps --arg '[1,2]' --arg '[[0,1],[0,1]]' --arg '[1,0]' | FileCheck %s --check-prefix=STEPS

!matrix = memref<?x?xf32>

// The lanes run down the result's columns, so another kernel finishes it and takes over the load of
// the last term. The panels must still hold the operands that they were made for.
// CHECK: {{\[\[}}4, 5], [6, 8]]
func.func @finished_apart(%a: !matrix, %b: !matrix) -> !matrix {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : !matrix
  %result = memref.alloc(%n, %n) : !matrix
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]} ins(%a : !matrix) outs(%result : !matrix) {
  ^bb0(%term: f32, %unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%partial = %zero) -> f32 {
      %x = memref.load %a[%k, %i] {kiln.in_bounds} : !matrix
      %y = memref.load %b[%j, %k] {kiln.in_bounds} : !matrix
      %product = arith.mulf %x, %y : f32
      %next = arith.addf %partial, %product : f32
      scf.yield %next : f32
    } {kiln.reduction}
    %sum = arith.addf %total, %term : f32
    linalg.yield %sum : f32
  }
  return %result : !matrix
}

// The second check needs a checked load, so it stays in the reduction. It has no value to pack.
// STEPS: [5, 4]
func.func @checked_steps(%x: tensor<?xf32>, %at: tensor<?x?xindex>, %next: tensor<?xindex>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%at : tensor<?x?xindex>) outs(%x : tensor<?xf32>) {
  ^bb0(%first: index, %partial: f32):
    %second = tensor.extract %next[%first] : tensor<?xindex>
    %item = tensor.extract %x[%second] : tensor<?xf32>
    %sum = arith.addf %partial, %item : f32
    linalg.yield %sum : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
