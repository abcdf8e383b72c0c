// RUN: not kiln opt %s --split-input-file --passes=legalize-frontends 2>&1 | FileCheck %s

// CHECK: [[@LINE+1]]:1: error: 'builtin.module' is for mhlo.num_replicas = 2, and kiln runs one device
module attributes {mhlo.num_replicas = 2 : i32} {
  func.func @main() -> tensor<ui32> {
    %0 = stablehlo.replica_id : tensor<ui32>
    return %0 : tensor<ui32>
  }
}

// -----

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  // CHECK: error: 'stablehlo.collective_broadcast' names replica 1, and kiln runs one replica
  %0 = "stablehlo.collective_broadcast"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}
    : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main(%z: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  // CHECK: error: 'stablehlo.remainder' is not supported for elements of type 'complex<f32>'
  %0 = stablehlo.remainder %z, %z : tensor<2xcomplex<f32>>
  return %0 : tensor<2xcomplex<f32>>
}

// -----

func.func @main(%holds: i1) {
  %token = stablehlo.create_token : !stablehlo.token
  // CHECK: error: 'arith.select' cannot take '!stablehlo.token'
  %0 = arith.select %holds, %token, %token : !stablehlo.token
  return
}

// -----

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  // CHECK: error: 'stablehlo.custom_call' needs inputs, their initial values
  %0 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main(%x: tensor<2xf32>) {
  // CHECK: error: 'stablehlo.custom_call' of '@shape_assertion' needs a condition
  stablehlo.custom_call @shape_assertion(%x) : (tensor<2xf32>) -> ()
  return
}

// -----

func.func @main(%x: tensor<2xf32>, %i: tensor<2xi32>) {
  stablehlo.custom_call @show(%x) : (tensor<2xf32>) -> ()
  // CHECK: error: 'stablehlo.custom_call' calls '@show' as '(tensor<2xi32>) -> ()', but elsewhere that is '(tensor<2xf32>) -> ()'
  stablehlo.custom_call @show(%i) : (tensor<2xi32>) -> ()
  return
}

// -----

module attributes {mhlo.num_partitions = 4 : i32} {
  func.func @main() -> (tensor<ui32>, tensor<ui32>) {
    %0 = stablehlo.replica_id : tensor<ui32>
    // CHECK: error: 'stablehlo.partition_id' is for mhlo.num_partitions = 4, and kiln runs one device
    %1 = stablehlo.partition_id : tensor<ui32>
    return %0, %1 : tensor<ui32>, tensor<ui32>
  }
}

// -----

func.func @main(%x: tensor<6xf32>) -> tensor<?x?xf32> {
  %two = stablehlo.constant dense<2> : tensor<2xi32>
  %shape = stablehlo.add %two, %two : tensor<2xi32>
  // CHECK: error: 'tensor<6xf32>' cannot be reshaped to 'tensor<4x4xf32>'
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @main(%x: tensor<3xf32>) -> tensor<?xf32> {
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %shape = stablehlo.add %two, %two : tensor<1xi32>
  // CHECK: error: a size of 3 cannot be broadcast to 4
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0]
    : (tensor<3xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
