// A dense layer, max(x * weights + bias, 0), for any sizes.
//
//   kiln run samples/dense.mlir -e dense --arg '[[1, 2]]' --arg '[[1, -1], [1, 0]]' --arg '[0.5, 2]'
func.func @dense(%x: tensor<?x?xf32>, %weights: tensor<?x?xf32>, %bias: tensor<?xf32>)
    -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %weights, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xf32>

  %biases = linalg.broadcast ins(%bias : tensor<?xf32>) outs(%empty : tensor<?x?xf32>)
      dimensions = [0]
  %sums = linalg.matmul ins(%x, %weights : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%biases : tensor<?x?xf32>) -> tensor<?x?xf32>
  %y = linalg.map ins(%sums : tensor<?x?xf32>) outs(%empty : tensor<?x?xf32>)
    (%sum: f32, %unused: f32) {
      %positive = arith.maximumf %sum, %zero : f32
      linalg.yield %positive : f32
    }
  return %y : tensor<?x?xf32>
}
