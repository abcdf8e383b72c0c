// RUN: kiln opt %s --emit=llvm --cpu x86-64-v3 | FileCheck %s --check-prefix=CODE
// RUN: kiln run %s --cpu x86-64-v3 | FileCheck %s

// The running sum, which LLVM may vectorize, is compiled apart from the products, and hands its
// result back.
// CODE:     define {{.*}}@kernel.{{.*}} #[[LOOPS:[0-9]+]]
// CODE:     define {{.*}}@entry.main({{.*}} #[[SHORT:[0-9]+]]
// CODE-DAG: attributes #[[LOOPS]] = {{.*}}"kiln-passes"="loops"
// CODE-DAG: attributes #[[SHORT]] = {{.*}}"kiln-passes"="short"
// CHECK: 3.686400e+04
func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = arith.constant 192 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() : memref<192x8xf32>
  %b = memref.alloc() : memref<8x16xf32>
  %c = memref.alloc() : memref<192x16xf32>
  %eight = arith.constant 8.0 : f32
  linalg.fill ins(%one : f32) outs(%a : memref<192x8xf32>)
  linalg.fill ins(%eight : f32) outs(%b : memref<8x16xf32>)
  linalg.fill ins(%zero : f32) outs(%c : memref<192x16xf32>)
  linalg.matmul ins(%a, %b : memref<192x8xf32>, memref<8x16xf32>) outs(%c : memref<192x16xf32>)
  linalg.matmul ins(%a, %b : memref<192x8xf32>, memref<8x16xf32>) outs(%c : memref<192x16xf32>)
  linalg.matmul ins(%a, %b : memref<192x8xf32>, memref<8x16xf32>) outs(%c : memref<192x16xf32>)
  %sum = scf.for %i = %c0 to %rows step %c1 iter_args(%so_far = %zero) -> f32 {
    %x = memref.load %c[%i, %c1] : memref<192x16xf32>
    %next = arith.addf %so_far, %x fastmath<reassoc> : f32
    scf.yield %next : f32
  }
  return %sum : f32
}
