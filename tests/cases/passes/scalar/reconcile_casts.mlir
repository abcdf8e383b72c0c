// RUN: split-file %s %t
// RUN: kiln opt %t/chains.mlir --passes=reconcile-casts | FileCheck %s
// RUN: kiln run %O %t/same_form.mlir --arg=-1 | FileCheck %s --check-prefix=SAME
// RUN: not kiln run %O %t/left.mlir --arg 1 2>&1 | FileCheck %s --check-prefix=LEFT

//--- chains.mlir
// CHECK-LABEL: @cancel(
// CHECK-SAME:  %[[X:[a-z0-9]+]]: f32, %[[N:[a-z0-9]+]]: i8
// CHECK-NEXT:  return %[[X]], %[[X]], %[[N]]
func.func @cancel(%x: f32, %n: i8) -> (f32, f32, i8) {
  %0 = builtin.unrealized_conversion_cast %x : f32 to i64
  %1 = builtin.unrealized_conversion_cast %0 : i64 to vector<2xi1>
  %2 = builtin.unrealized_conversion_cast %1 : vector<2xi1> to f32
  %pair = builtin.unrealized_conversion_cast %x, %n : f32, i8 to tuple<f32, i8>
  %3:2 = builtin.unrealized_conversion_cast %pair : tuple<f32, i8> to f32, i8
  return %2, %3#0, %3#1 : f32, f32, i8
}

// CHECK-LABEL: @arrays(
// CHECK-NEXT:  memref.cast
// CHECK-NEXT:  tensor.bitcast
func.func @arrays(%m: memref<?xf32>, %t: tensor<2xi8>) -> (memref<4xf32>, tensor<2xui8>) {
  %0 = builtin.unrealized_conversion_cast %m : memref<?xf32> to memref<4xf32>
  %1 = builtin.unrealized_conversion_cast %t : tensor<2xi8> to tensor<2xui8>
  return %0, %1 : memref<4xf32>, tensor<2xui8>
}

//--- same_form.mlir
// SAME: 255
func.func @main(%n: i8) {
  %0 = builtin.unrealized_conversion_cast %n : i8 to f64
  %1 = builtin.unrealized_conversion_cast %0 : f64 to ui8
  vector.print %1 : ui8
  return
}

//--- left.mlir
// LEFT: left.mlir:3:{{.*}} from 'i32' to 'f32' is left unresolved{{.*}} it was in the input
func.func @main(%n: i32) -> f32 {
  %0 = builtin.unrealized_conversion_cast %n : i32 to f32
  return %0 : f32
}
