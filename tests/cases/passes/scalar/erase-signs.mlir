// RUN: split-file %s %t
// RUN: kiln opt %t/casts.mlir --passes=erase-signs,simplify-casts,canonicalize | FileCheck %s
// RUN: kiln run %O %t/casts.mlir --arg '[1, 2]' | FileCheck %s --check-prefix=RESULT
// RUN: kiln run %O %t/prints.mlir | FileCheck %s --check-prefix=PRINTED

// CHECK:      func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
// CHECK-NEXT:   arith.constant dense<[-2, 5]> : tensor<2xi32>
// CHECK-NEXT:   %[[SUM:.+]] = arith.addi %x,
// CHECK-NEXT:   return %[[SUM]]
// RESULT: [4294967295, 7]
// PRINTED: 200

//--- casts.mlir
func.func @main(%x: tensor<2xui32>) -> tensor<2xui32> {
  %y = arith.constant dense<[4294967294, 5]> : tensor<2xui32>
  %a = builtin.unrealized_conversion_cast %x : tensor<2xui32> to tensor<2xi32>
  %b = tensor.bitcast %y : tensor<2xui32> to tensor<2xi32>
  %sum = arith.addi %a, %b : tensor<2xi32>
  %result = tensor.bitcast %sum : tensor<2xi32> to tensor<2xui32>
  return %result : tensor<2xui32>
}

//--- prints.mlir
func.func @main() {
  %bits = arith.constant dense<-56> : tensor<i8>
  %x = tensor.bitcast %bits : tensor<i8> to tensor<ui8>
  %number = tensor.extract %x[] : tensor<ui8>
  vector.print %number : ui8
  return
}
