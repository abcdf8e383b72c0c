// In a pipe, mlir-runner's result follows what printMemref flushed and precedes the rest.
// RUN: kiln run %s -entry-point-result=i32 | FileCheck %s --check-prefix=RUNNER
// RUN: kiln run %s | FileCheck %s --check-prefix=PLAIN
// RUNNER:      [5]
// RUNNER-NEXT: 7
// RUNNER-NEXT: after
// PLAIN:       [5]
// PLAIN-NEXT:  after
// PLAIN-NEXT:  7
func.func private @printMemrefI32(tensor<1xi32>)

func.func @main() -> i32 {
  %five = arith.constant dense<5> : tensor<1xi32>
  call @printMemrefI32(%five) : (tensor<1xi32>) -> ()
  vector.print str "after\n"
  %seven = arith.constant 7 : i32
  return %seven : i32
}
