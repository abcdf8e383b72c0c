// Memory that is surely read before it is written holds zeros, with a warning at the read.
// RUN: kiln run %s %O --arg 100 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning: <%t

func.func private @dirty(%n: index) attributes {no_inline} {
  %x = arith.constant 5.0 : f32
  %m = memref.alloc(%n, %n) : memref<?x?xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<?x?xf32>)
  memref.dealloc %m : memref<?x?xf32>
  return
}

func.func private @product(%t: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> attributes {no_inline} {
  call @dirty(%n) : (index) -> ()
  %e = tensor.empty(%n, %n) : tensor<?x?xf32>
  // WARN: :[[@LINE+1]]:{{.*}} warning: this reads memory from line [[@LINE-1]] that was never written
  %m = linalg.matmul ins(%t, %t : tensor<?x?xf32>, tensor<?x?xf32>) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %m : tensor<?x?xf32>
}

func.func private @count(%m: memref<?x?xf32>) attributes {no_inline} {
  %one = arith.constant 1.0 : f32
  affine.for %i = 0 to 3 {
    // WARN: :[[@LINE+1]]:{{.*}} warning:
    %old = affine.load %m[9, 9] : memref<?x?xf32>
    %new = arith.addf %old, %one : f32
    affine.store %new, %m[9, 9] : memref<?x?xf32>
  }
  return
}

func.func @main(%n: index) {
  %c9 = arith.constant 9 : index
  %one = arith.constant 1.0 : f32
  %t = tensor.splat %one[%n, %n] : tensor<?x?xf32>
  %p = call @product(%t, %n) : (tensor<?x?xf32>, index) -> tensor<?x?xf32>
  %x = tensor.extract %p[%c9, %c9] : tensor<?x?xf32>
  // CHECK: {{^}}100{{$}}
  vector.print %x : f32

  call @dirty(%n) : (index) -> ()
  %m = memref.alloc(%n, %n) : memref<?x?xf32>
  call @count(%m) : (memref<?x?xf32>) -> ()
  %y = affine.load %m[9, 9] : memref<?x?xf32>
  // CHECK-NEXT: {{^}}3{{$}}
  vector.print %y : f32

  // The read comes first in the text, but sees only what earlier turns wrote.
  %sums = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 4 {
    %sum = affine.for %j = 0 to affine_map<(i) -> (i)>(%i) iter_args(%s = %one) -> f32 {
      %earlier = affine.load %sums[%j] : memref<4xf32>
      %next = arith.addf %s, %earlier : f32
      affine.yield %next : f32
    }
    affine.store %sum, %sums[%i] : memref<4xf32>
  }
  %z = affine.load %sums[3] : memref<4xf32>
  // CHECK-NEXT: {{^}}8{{$}}
  vector.print %z : f32
  return
}

func.func @tiled(%t: tensor<8x4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = affine.for %i = 0 to 8 iter_args(%sum = %e) -> tensor<4xf32> {
    %row = tensor.extract_slice %t[%i, 0] [1, 4] [1, 1] : tensor<8x4xf32> to tensor<4xf32>
    // WARN: :[[@LINE+1]]:{{.*}} warning:
    %next = linalg.add ins(%sum, %row : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    affine.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
