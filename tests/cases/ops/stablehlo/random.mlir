// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// The generators' bits for a key and a counter of zero are those that their authors publish.

func.func @main() -> (tensor<2xui64>, tensor<2xui32>, tensor<3xui64>, tensor<4xui32>, tensor<3xi32>) {
  %two = stablehlo.constant dense<0> : tensor<2xui64>
  // CHECK: [0, 1]
  // CHECK-NEXT: {{\[}}[[#%u,0x6B200159]], [[#%u,0x99BA4EFE]]]
  %fry:2 = stablehlo.rng_bit_generator %two, algorithm = THREE_FRY
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2xui32>)
  %three = stablehlo.constant dense<0> : tensor<3xui64>
  // CHECK-NEXT: [0, 1, 0]
  // CHECK-NEXT: {{\[}}[[#%u,0x6627E8D5]], [[#%u,0xE169C58D]], [[#%u,0xBC57AC4C]], [[#%u,0x9B00DBD8]]]
  %philox:2 = stablehlo.rng_bit_generator %three, algorithm = PHILOX
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  %low = stablehlo.constant dense<-5> : tensor<i32>
  %high = stablehlo.constant dense<-4> : tensor<i32>
  %shape = stablehlo.constant dense<[3]> : tensor<1xi64>
  // CHECK-NEXT: [-5, -5, -5]
  %only = stablehlo.rng %low, %high, %shape, distribution = UNIFORM
      : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<3xi32>
  return %fry#0, %fry#1, %philox#0, %philox#1, %only
      : tensor<2xui64>, tensor<2xui32>, tensor<3xui64>, tensor<4xui32>, tensor<3xi32>
}
