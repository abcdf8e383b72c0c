// RUN: kiln opt %s --passes=results-to-out-params | FileCheck %s
// RUN: kiln opt %s --passes=results-to-out-params | kiln run - %O | FileCheck %s --check-prefix=PRINTS
// RUN: kiln opt %s --passes=bufferize,results-to-out-params | FileCheck %s --check-prefix=BUFFERS
// RUN: kiln opt %s --passes=bufferize,results-to-out-params | kiln run - %O | FileCheck %s --check-prefix=PRINTS

// CHECK-LABEL: func.func @doubled(
// CHECK-SAME:  %empty: tensor<?xf32> {bufferization.writable = true}) -> tensor<?xf32>
// CHECK-NOT:   tensor.empty
// BUFFERS:     func.func @doubled(%t: memref<?xf32> {{[^,]*}}, %{{.+}}: memref<?xf32> {{[^)]*}}) {
// BUFFERS-NOT: alloc
// BUFFERS:     return{{$}}
func.func @doubled(%t: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %n = tensor.dim %t, %zero : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.add ins(%t, %t : tensor<?xf32>, tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @filled(%n: index, %x: f32, %m: memref<?xf32>) -> f32
func.func @filled(%n: index, %x: f32) -> (memref<?xf32>, f32) {
  %m = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  return %m, %x : memref<?xf32>, f32
}

// CHECK-LABEL: func.func @size_that_no_caller_knows(%size: memref<index>) -> tensor<?xf32>
func.func @size_that_no_caller_knows(%size: memref<index>) -> tensor<?xf32> {
  %n = memref.load %size[] : memref<index>
  %empty = tensor.empty(%n) : tensor<?xf32>
  return %empty : tensor<?xf32>
}

// CHECK-LABEL: func.func @main(
// CHECK:       %[[M:.+]] = memref.alloc(%three)
// CHECK-NEXT:  call @filled(%three, %x, %[[M]])
// CHECK:       %[[N:.+]] = tensor.dim %t
// CHECK-NEXT:  %[[EMPTY:.+]] = tensor.empty(%[[N]])
// CHECK-NEXT:  call @doubled(%t, %[[EMPTY]])
// PRINTS:      ( 3, 3, 3 )
func.func @main() {
  %zero = arith.constant 0 : index
  %three = arith.constant 3 : index
  %x = arith.constant 1.5 : f32
  %m, %y = call @filled(%three, %x) : (index, f32) -> (memref<?xf32>, f32)
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %r = call @doubled(%t) : (tensor<?xf32>) -> tensor<?xf32>
  %v = vector.transfer_read %r[%zero], %y : tensor<?xf32>, vector<3xf32>
  vector.print %v : vector<3xf32>
  memref.dealloc %m : memref<?xf32>
  return
}
