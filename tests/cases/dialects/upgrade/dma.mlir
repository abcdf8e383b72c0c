// RUN: not kiln run %O %s 2>&1 | FileCheck %s
// RUN: mlir-opt %s --mlir-print-op-generic | not kiln run -O0 - 2>&1 | FileCheck %s

memref.global @slow : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %slow = memref.get_global @slow : memref<3x4xi32>
  %fast = memref.alloc() : memref<4xi32, 1>
  %tag = memref.alloc() : memref<1xi32>

  // A run goes on into the next row.
  memref.dma_start %slow[%c0, %c2], %fast[%c0], %c4, %tag[%c0] : memref<3x4xi32>, memref<4xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c4 : memref<1xi32>
  %run = vector.load %fast[%c0] : memref<4xi32, 1>, vector<4xi32>
  vector.print %run : vector<4xi32> // CHECK: ( 2, 3, 4, 5 )

  // The stride is that of the slower memory, whichever way the copy goes.
  memref.dma_start %slow[%c1, %c1], %fast[%c0], %c4, %tag[%c0], %c4, %c2
    : memref<3x4xi32>, memref<4xi32, 1>, memref<1xi32>
  %tile = vector.load %fast[%c0] : memref<4xi32, 1>, vector<4xi32>
  vector.print %tile : vector<4xi32> // CHECK-NEXT: ( 5, 6, 9, 10 )
  memref.dma_start %fast[%c0], %slow[%c0, %c0], %c4, %tag[%c0], %c4, %c2
    : memref<4xi32, 1>, memref<3x4xi32>, memref<1xi32>
  %row = vector.load %slow[%c1, %c0] : memref<3x4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32> // CHECK-NEXT: ( 9, 10, 6, 7 )

  // CHECK-NEXT: error: {{.*}}out of bounds
  memref.dma_start %slow[%c2, %c2], %fast[%c0], %c4, %tag[%c0] : memref<3x4xi32>, memref<4xi32, 1>, memref<1xi32>
  return
}
