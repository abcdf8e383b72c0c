// RUN: kiln run %s %O -e no_keys --arg random:2x0 --arg random:0x3 | FileCheck %s --check-prefix=KEYS
// RUN: kiln run %s %O -e one_step --arg '[[1,2],[3,4]]' | FileCheck %s --check-prefix=STEP
// RUN: kiln run %s %O -e filled_piece --arg '[[1,2],[3,4]]' --arg '[5,6]' | FileCheck %s --check-prefix=FILL

!pair = tensor<2xf32>
!square = tensor<2x2xf32>

// The sum of the powers is 0 too, and must not divide the product.
// KEYS: {{\[\[}}0, 0, 0], [0, 0, 0]]
func.func @no_keys(%s: tensor<2x?xf32>, %v: tensor<?x3xf32>) -> tensor<2x3xf32> {
  %p = linalg.softmax dimension(1) ins(%s : tensor<2x?xf32>) outs(%s : tensor<2x?xf32>) -> tensor<2x?xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x3xf32>
  %r = linalg.matmul ins(%p, %v : tensor<2x?xf32>, tensor<?x3xf32>) outs(%zeros : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// Only the graph knows that the reduction has one step.
// STEP: [9, 7, 9, 7]
func.func @one_step(%x: !square) -> tensor<4xf32> {
  %negated = arith.negf %x : !square
  %column = tensor.extract_slice %negated[0, 0] [2, 1] [1, 1] : !square to tensor<2x1xf32>
  %both = tensor.concat dim(0) %column, %column : (tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<4x?xf32>
  %tens = arith.constant dense<10.0> : tensor<4xf32>
  %r = linalg.reduce { arith.addf } ins(%both : tensor<4x?xf32>) outs(%tens : tensor<4xf32>) dimensions = [1]
  return %r : tensor<4xf32>
}

// The fill's destination is made later than the fill, once the sum has joined its negation.
// FILL:      [2, 2, 5, 6]
// FILL-NEXT: [-8, -13]
// FILL-NEXT: [8, 13]
func.func @filled_piece(%x: !square, %b: !pair) -> (tensor<4xf32>, !pair, !pair) {
  %two = arith.constant 2.0 : f32
  %sum = linalg.reduce { arith.addf } ins(%x : !square) outs(%b : !pair) dimensions = [1]
  %twos = linalg.fill ins(%two : f32) outs(%sum : !pair) -> !pair
  %joined = tensor.concat dim(0) %twos, %b : (!pair, !pair) -> tensor<4xf32>
  %negated = arith.negf %sum : !pair
  return %joined, %negated, %sum : tensor<4xf32>, !pair, !pair
}
