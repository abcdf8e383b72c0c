// A utility reads any array whose elements have the size of its own.
// RUN: split-file %s %t
// RUN: kiln run %t/same.mlir | FileCheck %s --check-prefix=SAME
// RUN: not kiln run %t/smaller.mlir 2>&1 | FileCheck %s --check-prefix=SMALLER

//--- same.mlir
// SAME: [1065353216]
func.func private @printMemrefI32(tensor<1xf32>)
func.func @main() {
  %one = arith.constant dense<1.0> : tensor<1xf32>
  call @printMemrefI32(%one) : (tensor<1xf32>) -> ()
  return
}

//--- smaller.mlir
// SMALLER: error: '@printMemrefI32' is declared as (tensor<1xi8>) -> ()
func.func private @printMemrefI32(tensor<1xi8>)
func.func @main() {
  %one = arith.constant dense<1> : tensor<1xi8>
  call @printMemrefI32(%one) : (tensor<1xi8>) -> ()
  return
}
