// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// Each product of arrays. The expected values are upstream MLIR's.

!t1 = tensor<?xi32>
!t2 = tensor<?x?xi32>
!t3 = tensor<?x?x?xi32>
!t4 = tensor<?x?x?x?xi32>
!t5 = tensor<?x?x?x?x?xi32>

// Prints a hash of the elements, in order.
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %prime = arith.constant 16777619 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %hash = scf.for %i = %c0 to %n step %c1 iter_args(%h = %prime) -> i32 {
    %v = tensor.extract %t[%i] : tensor<?xi32>
    %sum = arith.addi %h, %v : i32
    %next = arith.muli %sum, %prime : i32
    scf.yield %next : i32
  }
  vector.print %hash : i32
  return
}

func.func private @array1(%n0: index) -> !t1 attributes {no_inline} {
  %t = tensor.generate %n0 {
  ^bb0(%i0: index):
    %h = affine.apply affine_map<(d0) -> ((d0 * 131 + 5) mod 23 - 11)>(%i0)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t1
  return %t : !t1
}

func.func private @show1(%t: !t1) attributes {no_inline} {
  %flat = tensor.cast %t : !t1 to tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array2(%n0: index, %n1: index) -> !t2 attributes {no_inline} {
  %t = tensor.generate %n0, %n1 {
  ^bb0(%i0: index, %i1: index):
    %h = affine.apply affine_map<(d0, d1) -> ((d0 * 131 + d1 * 71 + 5) mod 23 - 11)>(%i0, %i1)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t2
  return %t : !t2
}

func.func private @show2(%t: !t2) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1]] : !t2 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array3(%n0: index, %n1: index, %n2: index) -> !t3 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2 {
  ^bb0(%i0: index, %i1: index, %i2: index):
    %h = affine.apply affine_map<(d0, d1, d2) -> ((d0 * 131 + d1 * 71 + d2 * 37 + 5) mod 23 - 11)>(%i0, %i1, %i2)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t3
  return %t : !t3
}

func.func private @show3(%t: !t3) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : !t3 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array4(%n0: index, %n1: index, %n2: index, %n3: index) -> !t4 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2, %n3 {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    %h = affine.apply affine_map<(d0, d1, d2, d3) -> ((d0 * 131 + d1 * 71 + d2 * 37 + d3 * 17 + 5) mod 23 - 11)>(%i0, %i1, %i2, %i3)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t4
  return %t : !t4
}

func.func private @show4(%t: !t4) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2, 3]] : !t4 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func private @array5(%n0: index, %n1: index, %n2: index, %n3: index, %n4: index) -> !t5 attributes {no_inline} {
  %t = tensor.generate %n0, %n1, %n2, %n3, %n4 {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index, %i4: index):
    %h = affine.apply affine_map<(d0, d1, d2, d3, d4) -> ((d0 * 131 + d1 * 71 + d2 * 37 + d3 * 17 + d4 * 7 + 5) mod 23 - 11)>(%i0, %i1, %i2, %i3, %i4)
    %v = arith.index_cast %h : index to i32
    tensor.yield %v : i32
  } : !t5
  return %t : !t5
}

func.func private @show5(%t: !t5) attributes {no_inline} {
  %flat = tensor.collapse_shape %t [[0, 1, 2, 3, 4]] : !t5 into tensor<?xi32>
  call @show(%flat) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %x0 = arith.constant 3 : i32
  %y0 = arith.constant -2 : i32

  %a2x5 = call @array2(%c2, %c5) : (index, index) -> !t2
  %a5 = call @array1(%c5) : (index) -> !t1
  %a2 = call @array1(%c2) : (index) -> !t1
  %matvec = linalg.matvec
      ins(%a2x5, %a5 : !t2, !t1) outs(%a2 : !t1) -> !t1
  // CHECK: 847766525
  call @show1(%matvec) : (!t1) -> ()

  %a5x2 = call @array2(%c5, %c2) : (index, index) -> !t2
  %vecmat = linalg.vecmat
      ins(%a5, %a5x2 : !t1, !t2) outs(%a2 : !t1) -> !t1
  // CHECK-NEXT: 1737684201
  call @show1(%vecmat) : (!t1) -> ()

  %a2x2 = call @array2(%c2, %c2) : (index, index) -> !t2
  %matmul = linalg.matmul
      ins(%a2x5, %a5x2 : !t2, !t2) outs(%a2x2 : !t2) -> !t2
  // CHECK-NEXT: 461761373
  call @show2(%matmul) : (!t2) -> ()

  %a2x5x3x2 = call @array4(%c2, %c5, %c3, %c2) : (index, index, index, index) -> !t4
  %a2x5x4x2 = call @array4(%c2, %c5, %c4, %c2) : (index, index, index, index) -> !t4
  %a2x2x3x4 = call @array4(%c2, %c2, %c3, %c4) : (index, index, index, index) -> !t4
  %mmt4d = linalg.mmt4d
      ins(%a2x5x3x2, %a2x5x4x2 : !t4, !t4) outs(%a2x2x3x4 : !t4) -> !t4
  // CHECK-NEXT: 47853832
  call @show4(%mmt4d) : (!t4) -> ()

  %a3x2x5 = call @array3(%c3, %c2, %c5) : (index, index, index) -> !t3
  %a3x5 = call @array2(%c3, %c5) : (index, index) -> !t2
  %a3x2 = call @array2(%c3, %c2) : (index, index) -> !t2
  %batch_matvec = linalg.batch_matvec
      ins(%a3x2x5, %a3x5 : !t3, !t2) outs(%a3x2 : !t2) -> !t2
  // CHECK-NEXT: 1132674580
  call @show2(%batch_matvec) : (!t2) -> ()

  %a3x5x2 = call @array3(%c3, %c5, %c2) : (index, index, index) -> !t3
  %batch_vecmat = linalg.batch_vecmat
      ins(%a3x5, %a3x5x2 : !t2, !t3) outs(%a3x2 : !t2) -> !t2
  // CHECK-NEXT: 1244503101
  call @show2(%batch_vecmat) : (!t2) -> ()

  %a3x2x2 = call @array3(%c3, %c2, %c2) : (index, index, index) -> !t3
  %batch_matmul = linalg.batch_matmul
      ins(%a3x2x5, %a3x5x2 : !t3, !t3) outs(%a3x2x2 : !t3) -> !t3
  // CHECK-NEXT: 1953952733
  call @show3(%batch_matmul) : (!t3) -> ()

  %a3x2x5x3x2 = call @array5(%c3, %c2, %c5, %c3, %c2) : (index, index, index, index, index) -> !t5
  %a3x2x5x4x2 = call @array5(%c3, %c2, %c5, %c4, %c2) : (index, index, index, index, index) -> !t5
  %a3x2x2x3x4 = call @array5(%c3, %c2, %c2, %c3, %c4) : (index, index, index, index, index) -> !t5
  %batch_mmt4d = linalg.batch_mmt4d
      ins(%a3x2x5x3x2, %a3x2x5x4x2 : !t5, !t5) outs(%a3x2x2x3x4 : !t5) -> !t5
  // CHECK-NEXT: -1199947172
  call @show5(%batch_mmt4d) : (!t5) -> ()

  %batch_reduce_matmul = linalg.batch_reduce_matmul
      ins(%a3x2x5, %a3x5x2 : !t3, !t3) outs(%a2x2 : !t2) -> !t2
  // CHECK-NEXT: -748328213
  call @show2(%batch_reduce_matmul) : (!t2) -> ()

  %quantized_matmul = linalg.quantized_matmul
      ins(%a2x5, %a5x2, %x0, %y0 : !t2, !t2, i32, i32) outs(%a2x2 : !t2) -> !t2
  // CHECK-NEXT: -1321032545
  call @show2(%quantized_matmul) : (!t2) -> ()

  %quantized_batch_matmul = linalg.quantized_batch_matmul
      ins(%a3x2x5, %a3x5x2, %x0, %y0 : !t3, !t3, i32, i32) outs(%a3x2x2 : !t3) -> !t3
  // CHECK-NEXT: 1605745471
  call @show3(%quantized_batch_matmul) : (!t3) -> ()
  return
}
