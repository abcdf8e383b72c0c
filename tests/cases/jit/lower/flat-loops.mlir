// A loop with nothing to hoist is spared LLVM's code motion, and a light one its masked tail.
// RUN: kiln opt %s --emit=llvm --cpu icelake-server | FileCheck %s

// The scalar loop is there for memrefs that overlap, and takes the last few iterations too.
// CHECK:      define {{.*}}@entry.light({{.*}} #[[FLAT:[0-9]+]]
// CHECK:      store <{{[0-9]+}} x i64>
// CHECK-NOT:  llvm.masked
// CHECK:      store i64
func.func @light(%a: memref<?xi64>, %b: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xi64>
    %y = arith.muli %x, %x : i64
    memref.store %y, %b[%i] : memref<?xi64>
  }
  return
}

// With one memref there is no scalar loop.
// CHECK:      define {{.*}}@entry.in_place({{.*}} #[[FLAT]]
// CHECK:      llvm.masked.store
func.func @in_place(%a: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xi64>
    %y = arith.muli %x, %x : i64
    memref.store %y, %a[%i] : memref<?xi64>
  }
  return
}

// LLVM may be able to keep the sum in a register.
// CHECK:      define {{.*}}@entry.one_place({{.*}} #[[OTHER:[0-9]+]]
// CHECK-DAG:  attributes #[[FLAT]] = {{.*}}"kiln-passes"="flat"
// CHECK-DAG:  attributes #[[OTHER]] = {{.*}}"kiln-passes"="{{short|loops}}"
func.func @one_place(%a: memref<?xf32>, %at: memref<?xindex>, %sum: memref<f32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %j = memref.load %at[%i] : memref<?xindex>
    %x = memref.load %a[%j] : memref<?xf32>
    %old = memref.load %sum[] : memref<f32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %sum[] : memref<f32>
  }
  return
}
