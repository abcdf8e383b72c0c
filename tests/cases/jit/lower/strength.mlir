// RUN: kiln opt %s --emit=llvm --cpu x86-64-v3 | FileCheck %s

// The rows of %b are 64 bytes apart, so a counter steps by that. Both it and the index are hidden.
// The rows of %a share one address.
// CHECK:       define {{.*}}@entry.product({{.*}} #[[SHORT:[0-9]+]]
// CHECK:       load <8 x float>
// CHECK:       %[[COUNTER:[0-9]+]] = phi i64 [ 0, %{{[0-9]+}} ], [ %[[NEXT_COUNTER:[0-9]+]], %[[LOOP:[0-9]+]] ]
// CHECK-NEXT:  %[[INDEX:[0-9]+]] = phi i64 [ 0, %{{[0-9]+}} ], [ %[[NEXT_INDEX:[0-9]+]], %[[LOOP]] ]
// CHECK-NOT:   {{ (mul|shl) }}
// CHECK:       %[[ROW:[0-9]+]] = getelementptr {{.*}}, i64 %[[INDEX]]{{$}}
// CHECK-NOT:   {{ (mul|shl) }}
// CHECK:       getelementptr {{.*}}, ptr %[[ROW]], i64 256
// CHECK-NOT:   {{ (mul|shl) }}
// CHECK:       %[[SUM:[0-9]+]] = add i64 %[[COUNTER]], 64
// CHECK-NEXT:  %[[NEXT_COUNTER]] = call i64 @llvm.expect.i64(i64 %[[SUM]],
// CHECK:       %[[NEXT_INDEX]] = call i64 @llvm.expect.i64
func.func @product(%a: tensor<96x64xf32>, %b: tensor<64x16xf32>, %c: tensor<96x16xf32>) -> tensor<96x16xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<96x64xf32>, tensor<64x16xf32>) outs(%c : tensor<96x16xf32>) -> tensor<96x16xf32>
  return %r : tensor<96x16xf32>
}

// A loop around scheduled loops needs no more passes than they do.
// CHECK:       define {{.*}}@entry.repeated({{.*}} #[[SHORT]]
func.func @repeated(%a: memref<1024xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    linalg.mul ins(%a, %a : memref<1024xf32>, memref<1024xf32>) outs(%a : memref<1024xf32>)
  }
  return
}

// A loop written by hand is left to LLVM.
// CHECK:       define {{.*}}@entry.written({{.*}} #[[LOOPS:[0-9]+]]
// CHECK-NOT:   call i64 @llvm.expect
// CHECK-DAG:   attributes #[[SHORT]] = {{.*}}"kiln-passes"="short"
// CHECK-DAG:   attributes #[[LOOPS]] = {{.*}}"kiln-passes"="loops"
func.func @written(%a: memref<1024xf32>) {
  %c1 = arith.constant 1 : index
  %end = arith.constant 1024 : index
  scf.for %i = %c1 to %end step %c1 {
    %h = arith.subi %i, %c1 : index
    %x = memref.load %a[%h] : memref<1024xf32>
    %y = arith.mulf %x, %x : f32
    memref.store %y, %a[%i] : memref<1024xf32>
  }
  return
}
