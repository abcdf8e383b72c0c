// Bufferization leaves the body of a linalg.generic alone, whatever is in it.
// A cast there and back cancels; a cast between types of one machine form does nothing.
func.func @weigh(%values: tensor<3xi64>, %start: i64) -> i64 {
  %init = tensor.from_elements %start : tensor<1xi64>
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0)>],
      iterator_types = ["reduction"]} ins(%values : tensor<3xi64>) outs(%init : tensor<1xi64>) {
  ^bb0(%value: i64, %acc: i64):
    %i = linalg.index 0 : index
    %weight = builtin.unrealized_conversion_cast %i : index to i64
    %there = builtin.unrealized_conversion_cast %value : i64 to f32
    %back = builtin.unrealized_conversion_cast %there : f32 to i64
    %term = arith.muli %back, %weight : i64
    %next = arith.addi %acc, %term : i64
    linalg.yield %next : i64
  } -> tensor<1xi64>
  %c0 = arith.constant 0 : index
  %r = tensor.extract %sum[%c0] : tensor<1xi64>
  return %r : i64
}
func.func @main() {
  %values = arith.constant dense<[5, 6, 7]> : tensor<3xi64>
  %start = arith.constant 100 : i64
  %r = call @weigh(%values, %start) : (tensor<3xi64>, i64) -> i64
  vector.print %r : i64
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: 120
