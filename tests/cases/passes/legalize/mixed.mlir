// RUN: kiln run %s %O --arg '[200, 100]' | FileCheck %s
// Other dialects' ops hold StableHLO's, take their results, and give them operands.

// CHECK: [32, 144]
// CHECK-NEXT: 32
func.func @main(%x: tensor<2xui8>) -> (tensor<2xui8>, ui8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  cf.br ^first
^second:
  %head = stablehlo.slice %four_times [0:1] : (tensor<2xui8>) -> tensor<1xui8>
  %single = stablehlo.reshape %head : (tensor<1xui8>) -> tensor<ui8>
  %item = tensor.extract %single[] : tensor<ui8>
  return %four_times, %item : tensor<2xui8>, ui8
^first:
  %four_times = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %x) -> tensor<2xui8> {
    %twice = stablehlo.add %sum, %sum : tensor<2xui8>
    scf.yield %twice : tensor<2xui8>
  }
  cf.br ^second
}
