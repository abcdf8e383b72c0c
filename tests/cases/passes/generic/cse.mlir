// RUN: kiln opt %s --passes=cse | FileCheck %s

// CHECK-LABEL: func.func @operands_commute_only_where_the_op_does(
// CHECK-COUNT-1: arith.addi
// CHECK-NOT:   arith.addi
// CHECK-COUNT-2: arith.subi
func.func @operands_commute_only_where_the_op_does(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: func.func @one_branch_does_not_serve_the_other(
// CHECK-COUNT-2: arith.muli
// CHECK-NOT:   arith.muli
func.func @one_branch_does_not_serve_the_other(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = arith.muli %a, %a : i32
  return %0 : i32
^right:
  %1 = arith.muli %a, %a : i32
  cf.br ^last
^last:
  %2 = arith.muli %a, %a : i32
  return %2 : i32
}

// CHECK-LABEL: func.func @effects_never_merge(
// CHECK-COUNT-2: memref.alloc
// CHECK-COUNT-2: memref.load
func.func @effects_never_merge(%x: f32) -> (f32, f32, memref<f32>) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %0 = memref.load %a[] : memref<f32>
  memref.store %x, %a[] : memref<f32>
  %1 = memref.load %a[] : memref<f32>
  return %0, %1, %b : f32, f32, memref<f32>
}

func.func private @clock()

// CHECK-LABEL: func.func @equal_bodies_merge_until_a_call(
// CHECK:       call @clock
// CHECK:       return %a, %a, %c, %d
func.func @equal_bodies_merge_until_a_call(%x: tensor<4xf32>, %y: tensor<4xf32>)
    -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %a = linalg.map { arith.addf } ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>)
  %b = linalg.map { arith.addf } ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>)
  %c = linalg.map { arith.subf } ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>)
  call @clock() : () -> ()
  %d = linalg.map { arith.addf } ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>)
  return %a, %b, %c, %d : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
