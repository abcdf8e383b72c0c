// RUN: kiln opt %s --emit=asm --cpu=neoverse-n1 | FileCheck %s --check-prefixes=CHECK,DOT
// RUN: kiln opt %s --emit=asm --cpu=cortex-a72 | FileCheck %s --implicit-check-not=sdot

// One load gives a row its operands for four steps, and each multiply picks its lane.
// CHECK-DAG: fmla v{{[0-9]+}}.4s, v{{[0-9]+}}.4s, v{{[0-9]+}}.s[3]
func.func @floats(%a: tensor<20x64xf32>, %b: tensor<64x16xf32>, %c: tensor<20x16xf32>) -> tensor<20x16xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<20x64xf32>, tensor<64x16xf32>) outs(%c : tensor<20x16xf32>) -> tensor<20x16xf32>
  return %y : tensor<20x16xf32>
}

// DOT-DAG: sdot v{{[0-9]+}}.4s, v{{[0-9]+}}.16b, v{{[0-9]+}}.4b[3]
func.func @bytes(%a: tensor<20x64xi8>, %b: tensor<64x16xi8>, %c: tensor<20x16xi32>) -> tensor<20x16xi32> {
  %y = linalg.matmul ins(%a, %b : tensor<20x64xi8>, tensor<64x16xi8>) outs(%c : tensor<20x16xi32>) -> tensor<20x16xi32>
  return %y : tensor<20x16xi32>
}
