// Tensors that travel in ways which the generated programs leave out.
// RUN: kiln run %s %O | FileCheck %s

!t = tensor<2x2xf32>
!any = tensor<*xf32>

func.func private @show(%t: !t) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0.0 : f32
  %v = vector.transfer_read %t[%c0, %c0], %padding : !t, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  return
}

func.func private @same(%t: !any) -> !any attributes {no_inline} {
  return %t : !any
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9.0 : f32
  %whole = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %slice = tensor.extract_slice %whole[0, 1] [2, 2] [1, 1] : tensor<2x3xf32> to !t

  // CHECK:      ( ( 29, 3 ), ( 5, 6 ) )
  // CHECK-NEXT: ( ( 2, 3 ), ( 5, 6 ) )
  %unranked = tensor.cast %slice : !t to !any
  %looped = scf.for %i = %c0 to %c3 step %c1 iter_args(%now = %unranked) -> !any {
    %passed = func.call @same(%now) : (!any) -> !any
    %ranked = tensor.cast %passed : !any to !t
    %old = tensor.extract %ranked[%c0, %c0] : !t
    %new = arith.addf %old, %nine : f32
    %changed = tensor.insert %new into %ranked[%c0, %c0] : !t
    %next = tensor.cast %changed : !t to !any
    scf.yield %next : !any
  }
  %last = tensor.cast %looped : !any to !t
  call @show(%last) : (!t) -> ()
  call @show(%slice) : (!t) -> ()

  // CHECK-NEXT: ( ( 8, 30 ), ( 20, 24 ) )
  %total = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init(%slice) -> !t {
    %term = tensor.insert %nine into %slice[%c0, %c1] : !t
    scf.reduce(%term : !t) {
    ^bb0(%left: !t, %right: !t):
      %sum = arith.addf %left, %right : !t
      scf.reduce.return %sum : !t
    }
  }
  call @show(%total) : (!t) -> ()

  // CHECK-NEXT: ( ( 30, 30 ), ( 20, 24 ) )
  %mapped = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%total : !t) {
  ^bb0(%element: f32):
    %row = linalg.index 0 : index
    %own = tensor.insert %element into %total[%c1, %c1] : !t
    %picked = tensor.extract %own[%row, %c1] : !t
    linalg.yield %picked : f32
  } -> !t
  call @show(%mapped) : (!t) -> ()

  // CHECK-NEXT: {{^}}9
  // CHECK-NEXT: {{^}}9
  // CHECK-NEXT: {{^}}18
  %m = memref.alloc() : memref<2x2xf32>
  linalg.fill ins(%nine : f32) outs(%m : memref<2x2xf32>)
  %first = bufferization.to_tensor %m : memref<2x2xf32> to !t
  scf.for %i = %c0 to %c3 step %c1 iter_args(%earlier = %first) -> !t {
    %now = bufferization.to_tensor %m writable : memref<2x2xf32> to !t
    %old = memref.load %m[%c0, %c0] : memref<2x2xf32>
    %new = arith.addf %old, %old : f32
    memref.store %new, %m[%c0, %c0] : memref<2x2xf32>
    %seen = tensor.extract %earlier[%c0, %c0] : !t
    vector.print %seen : f32
    scf.yield %now : !t
  }
  return
}
