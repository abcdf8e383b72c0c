// RUN: kiln opt %s | FileCheck %s

// The custom form has one list of types, so it cannot say that a size becomes dynamic.
// CHECK: "stablehlo.while"(%x) ({
// CHECK: }) : (tensor<4xf32>) -> tensor<?xf32>
func.func @f(%x: tensor<4xf32>, %go: tensor<i1>) {
  %0 = "stablehlo.while"(%x) ({
  ^bb0(%v: tensor<?xf32>):
    stablehlo.return %go : tensor<i1>
  }, {
  ^bb0(%v: tensor<?xf32>):
    stablehlo.return %v : tensor<?xf32>
  }) : (tensor<4xf32>) -> tensor<?xf32>
  return
}
