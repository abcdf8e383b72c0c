// RUN: kiln run %O %s 2>%t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning: < %t

func.func private @fill(%x: f32, %into: tensor<2xf32>) -> tensor<2xf32> {
  %filled = linalg.fill ins(%x : f32) outs(%into : tensor<2xf32>) -> tensor<2xf32>
  return %filled : tensor<2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %empty = tensor.empty() : tensor<2xf32>
  %lost = call @fill(%one, %empty) : (f32, tensor<2xf32>) -> tensor<2xf32>
  %latest = call @fill(%two, %empty) : (f32, tensor<2xf32>) -> tensor<2xf32>
  // WARNING: :[[@LINE+1]]:{{.*}} warning: 'tensor.extract' reads a tensor.empty{{.*}} on line 5
  %read = tensor.extract %empty[%c0] : tensor<2xf32>
  vector.print %read : f32 // CHECK: 2

  // A tensor whose contents are specified keeps them.
  %sevens = arith.constant dense<7.0> : tensor<2xf32>
  %dropped = call @fill(%one, %sevens) : (f32, tensor<2xf32>) -> tensor<2xf32>
  %kept = tensor.extract %sevens[%c0] : tensor<2xf32>
  vector.print %kept : f32 // CHECK-NEXT: 7
  return
}
