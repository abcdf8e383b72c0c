// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln opt - | mlir-opt | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %v = vector.transfer_read %t[%c0], %none : tensor<?xi32>, vector<3xi32>
  vector.print %v : vector<3xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %eight = arith.constant 8 : i32
  %n = call @hide(%c2) : (index) -> index

  %blank = bufferization.alloc_tensor(%n) : tensor<?xi32>
  %sevens = linalg.fill ins(%seven : i32) outs(%blank : tensor<?xi32>) -> tensor<?xi32>
  %copy = bufferization.alloc_tensor() copy(%sevens) : tensor<?xi32>
  %changed = tensor.insert %eight into %copy[%c1] : tensor<?xi32>
  call @show(%sevens) : (tensor<?xi32>) -> () // CHECK: ( 7, 7, -1 )
  %placed = bufferization.materialize_in_destination %changed in %sevens : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  call @show(%placed) : (tensor<?xi32>) -> () // CHECK-NEXT: ( 7, 8, -1 )

  // A write to a tensor's buffer is not seen through the tensor, nor one to a buffer that has been read.
  %buffer = bufferization.to_buffer %placed : tensor<?xi32> to memref<?xi32>
  %before = bufferization.to_tensor %buffer : memref<?xi32> to tensor<?xi32>
  memref.store %eight, %buffer[%c0] : memref<?xi32>
  call @show(%placed) : (tensor<?xi32>) -> () // CHECK-NEXT: ( 7, 8, -1 )
  call @show(%before) : (tensor<?xi32>) -> () // CHECK-NEXT: ( 7, 8, -1 )

  %clone = bufferization.clone %buffer : memref<?xi32> to memref<?xi32>
  bufferization.materialize_in_destination %sevens in writable %buffer : (tensor<?xi32>, memref<?xi32>) -> ()
  %cloned = bufferization.to_tensor %clone restrict : memref<?xi32> to tensor<?xi32>
  call @show(%cloned) : (tensor<?xi32>) -> () // CHECK-NEXT: ( 8, 8, -1 )
  %stored = memref.load %buffer[%c1] : memref<?xi32>
  vector.print %stored : i32 // CHECK-NEXT: 7
  bufferization.dealloc_tensor %sevens : tensor<?xi32>

  %unranked = memref.cast %clone : memref<?xi32> to memref<*xi32>
  %unranked_clone = bufferization.clone %unranked : memref<*xi32> to memref<*xi32>
  %ranked = memref.cast %unranked_clone : memref<*xi32> to memref<?xi32>
  %element = memref.load %ranked[%c1] : memref<?xi32>
  vector.print %element : i32 // CHECK-NEXT: 8

  // The clone is listed twice and freed once; the other is retained, and so is still there to free.
  %true = arith.constant true
  %owned:2 = bufferization.dealloc (%clone, %unranked, %ranked : memref<?xi32>, memref<*xi32>, memref<?xi32>)
      if (%true, %true, %true) retain (%ranked, %buffer : memref<?xi32>, memref<?xi32>)
  vector.print %owned#0 : i1 // CHECK-NEXT: 1
  vector.print %owned#1 : i1 // CHECK-NEXT: 0
  memref.dealloc %ranked : memref<?xi32>
  memref.dealloc %buffer : memref<?xi32>
  return
}
