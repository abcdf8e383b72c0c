// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Sorts keep equal elements in order.

func.func @main() -> (tensor<2x4xi32>, tensor<2x4xi32>, tensor<2x4xi32>, tensor<3xf32>, tensor<3xi32>) {
  %keys = stablehlo.constant dense<[[3, -1, 3, 0], [2, 2, -7, 0]]> : tensor<2x4xi32>
  %at = stablehlo.iota dim = 1 : tensor<2x4xi32>
  // CHECK{LITERAL}: [[3, 3, 0, -1], [2, 2, 0, -7]]
  // CHECK-NEXT{LITERAL}: [[0, 2, 3, 1], [0, 1, 3, 2]]
  %down:2 = "stablehlo.sort"(%keys, %at) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %i: tensor<i32>, %j: tensor<i32>):
    %before = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %before : tensor<i1>
  }) : (tensor<2x4xi32>, tensor<2x4xi32>) -> (tensor<2x4xi32>, tensor<2x4xi32>)
  // The two sides of this comparison are different functions, so it has no key.
  // CHECK-NEXT{LITERAL}: [[3, -1, -7, 0], [2, 2, 3, 0]]
  %roughly = "stablehlo.sort"(%keys) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %two = stablehlo.constant dense<2> : tensor<i32>
    %more = stablehlo.add %a, %two : tensor<i32>
    %before = stablehlo.compare LT, %more, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %before : tensor<i1>
  }) {dimension = 0} : (tensor<2x4xi32>) -> tensor<2x4xi32>
  %x = stablehlo.constant dense<[1.0, 5.0, 0x7FC00000, -2.0, 5.0]> : tensor<5xf32>
  // CHECK-NEXT: [nan, 5, 5]
  // CHECK-NEXT: [2, 1, 4]
  %top:2 = chlo.top_k(%x, k = 3) : tensor<5xf32> -> (tensor<3xf32>, tensor<3xi32>)
  return %down#0, %down#1, %roughly, %top#0, %top#1
      : tensor<2x4xi32>, tensor<2x4xi32>, tensor<2x4xi32>, tensor<3xf32>, tensor<3xi32>
}
