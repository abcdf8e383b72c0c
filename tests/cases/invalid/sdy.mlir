// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'sdy.manual_computation' splits its tensors among several devices, and kiln runs on one
func.func @f(%v: tensor<4xf32>) {
  sdy.manual_computation(%v) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[] manual_axes={"x"}
      (%half: tensor<2xf32>) {
    sdy.return
  } : (tensor<4xf32>) -> ()
  return
}

// -----

// CHECK: error: 'sdy.mesh' defines a symbol, so it must be directly in a module
func.func @f() {
  sdy.mesh @mesh = <["x"=1]>
  return
}

// -----

// CHECK: error: 'sdy.reshard' attribute 'sharding' must be a #sdy.sharding, but is 1 : i64
func.func @f(%v: tensor<4xf32>) {
  "sdy.reshard"(%v) {sharding = 1}
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'sdy.return' must be directly in 'sdy.manual_computation'
func.func @f() {
  sdy.return
  return
}

// -----

// CHECK: error: 'sdy.sharding_constraint' result 'result' must be the type of 'input', which is 'tensor<4xf32>', but is 'tensor<3xf32>'
func.func @f(%v: tensor<4xf32>) {
  "sdy.sharding_constraint"(%v) {sharding = #sdy.sharding<@mesh, [{}]>}
      : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: error: 'sdy.sharding_group' operand 'input' must be a ranked tensor, but is '!stablehlo.token'
func.func @f(%t: !stablehlo.token) {
  sdy.sharding_group %t group_id=0 : !stablehlo.token
  return
}
