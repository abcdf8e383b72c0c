// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// The ops whose maps or bodies are written out. The expected values are upstream MLIR's.

!row = tensor<3xf32>
!column = tensor<2xf32>
!wide = tensor<2x3xf32>
!tall = tensor<3x2xf32>
#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#k = affine_map<(m, n, k) -> (k)>

func.func private @show(%t: !wide) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %t[%c0, %c0], %pad : !wide, vector<2x3xf32>
  vector.print %v : vector<2x3xf32>
  return
}

func.func private @primitives(%w: !wide, %t: !tall, %row: !row, %column: !column) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : !wide
  %transposed = linalg.transpose ins(%t : !tall) outs(%e : !wide) permutation = [1, 0]
  // CHECK: ( ( 7, 9, 11 ), ( 8, 10, 12 ) )
  call @show(%transposed) : (!wide) -> ()
  %rows = linalg.broadcast ins(%row : !row) outs(%e : !wide) dimensions = [0]
  // CHECK-NEXT: ( ( 0.5, 2, 4 ), ( 0.5, 2, 4 ) )
  call @show(%rows) : (!wide) -> ()
  %short = linalg.map { arith.subf {fastmath = #arith.fastmath<nnan>} } ins(%w, %rows : !wide, !wide) outs(%e : !wide)
  // CHECK-NEXT: ( ( 0.5, -4, -1 ), ( 3.5, 3, -10 ) )
  call @show(%short) : (!wide) -> ()
  %long = linalg.map ins(%w : !wide) outs(%e : !wide) (%x: f32, %unused: f32) {
    %j = linalg.index 1 : index
    %other = tensor.extract %t[%j, %c1] : !tall
    %r = arith.mulf %x, %other : f32
    linalg.yield %r : f32
  }
  // CHECK-NEXT: ( ( 8, -20, 36 ), ( 32, 50, -72 ) )
  call @show(%long) : (!wide) -> ()
  %sums = linalg.reduce { arith.addf } ins(%w : !wide) outs(%column : !column) dimensions = [1]
  %columns = linalg.broadcast ins(%sums : !column) outs(%e : !wide) dimensions = [1]
  // CHECK-NEXT: ( ( 102, 102, 102 ), ( 203, 203, 203 ) )
  call @show(%columns) : (!wide) -> ()
  %two:2 = linalg.reduce ins(%w, %rows : !wide, !wide) outs(%row, %row : !row, !row) dimensions = [0]
      (%x: f32, %y: f32, %most: f32, %product: f32) {
    %m = arith.maximumf %x, %most : f32
    %p = arith.mulf %y, %product : f32
    linalg.yield %m, %p : f32, f32
  }
  %both = tensor.concat dim(0) %two#0, %two#1 : (!row, !row) -> tensor<6xf32>
  %stacked = tensor.expand_shape %both [[0, 1]] output_shape [2, 3] : tensor<6xf32> into !wide
  // CHECK-NEXT: ( ( 4, 5, 4 ), ( 0.125, 8, 64 ) )
  call @show(%stacked) : (!wide) -> ()
  %mapped = linalg.elementwise kind=#linalg.elementwise_kind<sub>
      indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>]
      ins(%t, %column : !tall, !column) outs(%e : !wide) -> !wide
  // CHECK-NEXT: ( ( -93, -91, -89 ), ( -192, -190, -188 ) )
  call @show(%mapped) : (!wide) -> ()
  return
}

func.func private @products(%w: !wide, %t: !tall, %column: !column, %bytes: tensor<2x2xi8>) attributes {no_inline} {
  %signed = linalg.matmul indexing_maps = [#km, #nk, #mn] ins(%bytes, %t : tensor<2x2xi8>, !tall) outs(%w : !wide) -> !wide
  // CHECK-NEXT: ( ( 18, 19, 28 ), ( -1006, -1257, -1520 ) )
  call @show(%signed) : (!wide) -> ()
  %unsigned = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%bytes, %w : tensor<2x2xi8>, !wide) outs(%w : !wide) -> !wide
  // CHECK-NEXT: ( ( 264, -502, 756 ), ( 519, 639, -765 ) )
  call @show(%unsigned) : (!wide) -> ()
  %broadcast = linalg.matmul indexing_maps = [#k, #kn, #mn] ins(%column, %w : !column, !wide) outs(%w : !wide) -> !wide
  // CHECK-NEXT: ( ( 901, 798, -897 ), ( 904, 805, -906 ) )
  call @show(%broadcast) : (!wide) -> ()
  %contracted = linalg.contract indexing_maps = [#mk, #nk, #mn] ins(%bytes, %t : tensor<2x2xi8>, !tall) outs(%w : !wide) -> !wide
  // CHECK-NEXT: ( ( 10, 9, 16 ), ( -999, -1248, -1509 ) )
  call @show(%contracted) : (!wide) -> ()
  %start = arith.constant dense<0.5> : tensor<f32>
  %dot = linalg.dot ins(%column, %column : !column, !column) outs(%start : tensor<f32>) -> tensor<f32>
  %scalar = tensor.extract %dot[] : tensor<f32>
  // CHECK-NEXT: 50000.5
  vector.print %scalar : f32
  return
}

func.func private @generics(%w: !wide, %scale: f32) attributes {no_inline} {
  %e = tensor.empty() : !wide
  %reversed = linalg.generic {
      doc = "Reverses each row, scales it, and adds the row's number.",
      indexing_maps = [affine_map<(i, j) -> (i, 2 - j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%w, %scale : !wide, f32) outs(%e : !wide) attrs = {note = "kept"} {
  ^bb0(%x: f32, %s: f32, %unused: f32):
    %i = linalg.index 0 : index
    %int = arith.index_cast %i : index to i32
    %float = arith.sitofp %int : i32 to f32
    %r = math.fma %x, %s, %float : f32
    linalg.yield %r : f32
  } -> !wide
  // CHECK-NEXT: ( ( 30, -20, 10 ), ( -59, 51, 41 ) )
  call @show(%reversed) : (!wide) -> ()

  // Elements that the map does not reach keep their values.
  %diagonal = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i + 1)>], iterator_types = ["parallel"]} outs(%w : !wide) {
  ^bb0(%unused: f32):
    linalg.yield %scale : f32
  } -> !wide
  // CHECK-NEXT: ( ( 1, 10, 3 ), ( 4, 5, 10 ) )
  call @show(%diagonal) : (!wide) -> ()

  %least = arith.constant -1000.0 : f64
  %greatest = arith.constant 1000.0 : f64
  %seed = arith.constant 42 : i32
  %random = linalg.fill_rng_2d ins(%least, %greatest, %seed : f64, f64, i32) outs(%e : !wide) -> !wide
  // CHECK-NEXT: ( ( -480.181, 33.6831, 547.547 ), ( -959.594, -445.73, 68.1346 ) )
  call @show(%random) : (!wide) -> ()
  return
}

func.func private @other_elements(%z: memref<2xcomplex<f32>>, %x: memref<2xf32>, %b: memref<2xi1>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  linalg.copy ins(%x : memref<2xf32>) outs(%z : memref<2xcomplex<f32>>)
  %sum = memref.alloca() : memref<complex<f32>>
  %unit = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  linalg.fill ins(%unit : complex<f32>) outs(%sum : memref<complex<f32>>)
  linalg.dot ins(%z, %z : memref<2xcomplex<f32>>, memref<2xcomplex<f32>>) outs(%sum : memref<complex<f32>>)
  %total = memref.load %sum[] : memref<complex<f32>>
  %re = complex.re %total : complex<f32>
  %im = complex.im %total : complex<f32>
  // CHECK-NEXT: 25
  vector.print %re : f32
  // CHECK-NEXT: 1
  vector.print %im : f32
  // Booleans add by `or`.
  linalg.add ins(%b, %b : memref<2xi1>, memref<2xi1>) outs(%b : memref<2xi1>)
  %first = memref.load %b[%c0] : memref<2xi1>
  // CHECK-NEXT: 1
  vector.print %first : i1
  return
}

memref.global @pair : memref<2xf32> = dense<[3.0, -4.0]>
memref.global @flags : memref<2xi1> = dense<[true, false]>

func.func @main() {
  %w = arith.constant dense<[[1.0, -2.0, 3.0], [4.0, 5.0, -6.0]]> : !wide
  %t = arith.constant dense<[[7.0, 8.0], [9.0, 10.0], [11.0, 12.0]]> : !tall
  %row = arith.constant dense<[0.5, 2.0, 4.0]> : !row
  %column = arith.constant dense<[100.0, 200.0]> : !column
  %bytes = arith.constant dense<[[-1, 2], [3, -128]]> : tensor<2x2xi8>
  %scale = arith.constant 10.0 : f32
  call @primitives(%w, %t, %row, %column) : (!wide, !tall, !row, !column) -> ()
  call @products(%w, %t, %column, %bytes) : (!wide, !tall, !column, tensor<2x2xi8>) -> ()
  call @generics(%w, %scale) : (!wide, f32) -> ()
  %z = memref.alloca() : memref<2xcomplex<f32>>
  %pair = memref.get_global @pair : memref<2xf32>
  %flags = memref.get_global @flags : memref<2xi1>
  call @other_elements(%z, %pair, %flags) : (memref<2xcomplex<f32>>, memref<2xf32>, memref<2xi1>) -> ()
  return
}
