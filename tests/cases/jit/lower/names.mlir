// RUN: kiln run %O %s | FileCheck %s

func.func @malloc(%x: f32) -> f32 attributes {no_inline} {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  %y = memref.load %m[] : memref<f32>
  return %y : f32
}

func.func @sinf(%x: f32) -> f32 attributes {no_inline} {
  %sine = math.sin %x : f32
  %one = arith.constant 1.0 : f32
  %y = arith.addf %sine, %one : f32
  return %y : f32
}

func.func @llvm.trap(%x: f32) -> f32 attributes {no_inline} {
  %y = arith.addf %x, %x : f32
  return %y : f32
}

func.func @rt_enter(%x: f32) -> f32 attributes {no_inline} {
  %y = arith.addf %x, %x : f32
  return %y : f32
}

memref.global @"\01a\00b@V1" : memref<f32> = dense<10.0>
memref.global @"\01a\00c@V1" : memref<f32> = dense<100.0>

func.func @"\01a\00b \FF\22"(%x: f32) -> f32 attributes {no_inline} {
  %m = memref.get_global @"\01a\00b@V1" : memref<f32>
  %ten = memref.load %m[] : memref<f32>
  %y = arith.addf %x, %ten : f32
  return %y : f32
}

func.func @"\01a\00c \FF\22"(%x: f32) -> f32 attributes {no_inline} {
  %m = memref.get_global @"\01a\00c@V1" : memref<f32>
  %hundred = memref.load %m[] : memref<f32>
  %y = arith.addf %x, %hundred : f32
  return %y : f32
}

func.func @main() {
  %0 = arith.constant 0.0 : f32
  %1 = call @malloc(%0) : (f32) -> f32
  %2 = call @sinf(%1) : (f32) -> f32
  %3 = call @llvm.trap(%2) : (f32) -> f32
  %4 = call @rt_enter(%3) : (f32) -> f32
  %5 = call @"\01a\00b \FF\22"(%4) : (f32) -> f32
  %6 = call @"\01a\00c \FF\22"(%5) : (f32) -> f32
  // CHECK: 114
  vector.print %6 : f32
  return
}
