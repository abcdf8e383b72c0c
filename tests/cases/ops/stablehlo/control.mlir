// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Loops, branches, calls, tuples and tokens.

func.func private @twice(%x: tensor<2xi32>) -> tensor<2xi32> {
  %twice = stablehlo.add %x, %x : tensor<2xi32>
  return %twice : tensor<2xi32>
}

func.func @main() -> (
    tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<2xi32>, tensor<2xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %v = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  // CHECK: 12
  // CHECK-NEXT: 18
  %r0:2 = stablehlo.while(%i = %zero, %sum = %zero) : tensor<i32>, tensor<i32>
  cond {
    %goes = stablehlo.compare LT, %i, %ten : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes : tensor<i1>
  } do {
    %next = stablehlo.add %i, %three : tensor<i32>
    %more = stablehlo.add %sum, %i : tensor<i32>
    stablehlo.return %next, %more : tensor<i32>, tensor<i32>
  }
  // CHECK-NEXT: 27
  %r2 = stablehlo.while(%n = %one) : tensor<i32>
  cond {
    %goes = stablehlo.compare LE, %n, %ten : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes : tensor<i1>
  } do {
    %next = stablehlo.multiply %n, %three : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  // CHECK-NEXT: 10
  %r3 = "stablehlo.case"(%r2) ({
    stablehlo.return %zero : tensor<i32>
  }, {
    stablehlo.return %one : tensor<i32>
  }, {
    stablehlo.return %ten : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  %is_less = stablehlo.compare LT, %r2, %ten : (tensor<i32>, tensor<i32>) -> tensor<i1>
  // CHECK-NEXT: [2, 4]
  %r4 = "stablehlo.if"(%is_less) ({
    stablehlo.return %v : tensor<2xi32>
  }, {
    %twice = stablehlo.composite "my.twice" %v {decomposition = @twice} : (tensor<2xi32>) -> tensor<2xi32>
    stablehlo.return %twice : tensor<2xi32>
  }) : (tensor<i1>) -> tensor<2xi32>
  %first = stablehlo.create_token : !stablehlo.token
  %token = stablehlo.after_all %first : !stablehlo.token
  %all = stablehlo.tuple %one, %token, %v : tuple<tensor<i32>, !stablehlo.token, tensor<2xi32>>
  %last = stablehlo.get_tuple_element %all[2] : (tuple<tensor<i32>, !stablehlo.token, tensor<2xi32>>) -> tensor<2xi32>
  // CHECK-NEXT: [1, 2]
  %r5 = stablehlo.optimization_barrier %last : tensor<2xi32>
  return %r0#0, %r0#1, %r2, %r3, %r4, %r5
    : tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<2xi32>, tensor<2xi32>
}
