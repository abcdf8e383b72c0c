// RUN: kiln run %O %s 2>%t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=WARNING < %t
// RUN: test $(grep -c warning: %t) = 2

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
  // WARNING-DAG: :[[@LINE+1]]:{{.*}} warning: 'tensor.extract' reads an empty tensor{{.*}} on line 6
  %read = tensor.extract %empty[%c0] : tensor<2xf32>
  vector.print %read : f32 // CHECK: 2

  %allocated = bufferization.alloc_tensor() : tensor<2xf32>
  %ones = call @fill(%one, %allocated) : (f32, tensor<2xf32>) -> tensor<2xf32>
  %first = tensor.extract %ones[%c0] : tensor<2xf32>
  // WARNING-DAG: :[[@LINE+1]]:{{.*}} warning: 'vector.transfer_read' reads an empty tensor
  %lanes = vector.transfer_read %allocated[%c0], %first : tensor<2xf32>, vector<2xf32>
  vector.print %lanes : vector<2xf32> // CHECK-NEXT: ( 1, 1 )

  // A tensor whose contents are specified keeps them.
  %sevens = arith.constant dense<7.0> : tensor<2xf32>
  %dropped = call @fill(%one, %sevens) : (f32, tensor<2xf32>) -> tensor<2xf32>
  %kept = tensor.extract %sevens[%c0] : tensor<2xf32>
  vector.print %kept : f32 // CHECK-NEXT: 7
  return
}
