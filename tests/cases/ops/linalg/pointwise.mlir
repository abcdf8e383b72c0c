// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: diff <(mlir-opt %s) <(kiln opt %s | mlir-opt)
// RUN: diff <(mlir-opt %s --mlir-print-op-generic) <(kiln opt %s --emit=generic | mlir-opt --mlir-print-op-generic)
// Each op that works element by element. The expected values are upstream MLIR's.

!floats = tensor<4xf32>
!ints = tensor<4xi32>
!bools = tensor<4xi1>

// Prints thousandths, so that the last bits of a function do not matter.
func.func private @show(%t: !floats) attributes {no_inline} {
  %scale = arith.constant dense<1000.0> : !floats
  %scaled = arith.mulf %t, %scale : !floats
  %rounded = math.round %scaled : !floats
  %whole = arith.fptosi %rounded : !floats to !ints
  call @show_ints(%whole) : (!ints) -> ()
  return
}

func.func private @show_ints(%t: !ints) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : !ints, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func private @on_floats(%x: !floats, %positive: !floats, %which: !bools) attributes {no_inline} {
  %e = tensor.empty() : !floats
  %abs = linalg.abs ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK: ( 2500, 750, 500, 1250 )
  call @show(%abs) : (!floats) -> ()
  %ceil = linalg.ceil ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -2000, 0, 1000, 2000 )
  call @show(%ceil) : (!floats) -> ()
  %erf = linalg.erf ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -1000, -711, 520, 923 )
  call @show(%erf) : (!floats) -> ()
  %exp = linalg.exp ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 82, 472, 1649, 3490 )
  call @show(%exp) : (!floats) -> ()
  %floor = linalg.floor ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -3000, -1000, 0, 1000 )
  call @show(%floor) : (!floats) -> ()
  %log = linalg.log ins(%positive : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -1386, 0, 693, 2197 )
  call @show(%log) : (!floats) -> ()
  %negf = linalg.negf ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 2500, 750, -500, -1250 )
  call @show(%negf) : (!floats) -> ()
  %reciprocal = linalg.reciprocal ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -400, -1333, 2000, 800 )
  call @show(%reciprocal) : (!floats) -> ()
  %round = linalg.round ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -3000, -1000, 1000, 1000 )
  call @show(%round) : (!floats) -> ()
  %rsqrt = linalg.rsqrt ins(%positive : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 2000, 1000, 707, 333 )
  call @show(%rsqrt) : (!floats) -> ()
  %sqrt = linalg.sqrt ins(%positive : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 500, 1000, 1414, 3000 )
  call @show(%sqrt) : (!floats) -> ()
  %square = linalg.square ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 6250, 563, 250, 1563 )
  call @show(%square) : (!floats) -> ()
  %tanh = linalg.tanh ins(%x : !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -987, -635, 462, 848 )
  call @show(%tanh) : (!floats) -> ()
  %add = linalg.add ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -2250, 250, 2500, 10250 )
  call @show(%add) : (!floats) -> ()
  %sub = linalg.sub ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 2750, 1750, 1500, 7750 )
  call @show(%sub) : (!floats) -> ()
  %mul = linalg.mul ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -625, -750, 1000, 11250 )
  call @show(%mul) : (!floats) -> ()
  %div = linalg.div ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -100, -1333, 4000, 7200 )
  call @show(%div) : (!floats) -> ()
  %max = linalg.max ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 250, 1000, 2000, 9000 )
  call @show(%max) : (!floats) -> ()
  %min = linalg.min ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -2500, -750, 500, 1250 )
  call @show(%min) : (!floats) -> ()
  %powf = linalg.powf ins(%positive, %x : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 32000, 1000, 1414, 15588 )
  call @show(%powf) : (!floats) -> ()
  %select = linalg.select ins(%which, %x, %positive : !bools, !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -2500, 1000, 2000, 1250 )
  call @show(%select) : (!floats) -> ()
  %half = arith.constant 0.5 : f32
  %fill = linalg.fill ins(%half : f32) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 500, 500, 500, 500 )
  call @show(%fill) : (!floats) -> ()
  %with_scalar = linalg.sub ins(%half, %x : f32, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( 3000, 1250, 0, -750 )
  call @show(%with_scalar) : (!floats) -> ()
  %by_kind = linalg.elementwise kind=#linalg.elementwise_kind<min_signed>
      ins(%x, %positive : !floats, !floats) outs(%e : !floats) -> !floats
  // CHECK-NEXT: ( -2500, -750, 500, 1250 )
  call @show(%by_kind) : (!floats) -> ()
  return
}

func.func private @on_ints(%x: !ints, %y: !ints, %bytes: tensor<4xi8>, %f: !floats) attributes {no_inline} {
  %e = tensor.empty() : !ints
  %add = linalg.add ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -5, 5, 107, 2 )
  call @show_ints(%add) : (!ints) -> ()
  %sub = linalg.sub ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -9, 9, 93, -4 )
  call @show_ints(%sub) : (!ints) -> ()
  %mul = linalg.mul ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -14, -14, 700, -3 )
  call @show_ints(%mul) : (!ints) -> ()
  %div = linalg.div ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -3, -3, 14, 0 )
  call @show_ints(%div) : (!ints) -> ()
  %div_unsigned = linalg.div_unsigned ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( 2147483644, 0, 14, 1431655765 )
  call @show_ints(%div_unsigned) : (!ints) -> ()
  %max = linalg.max ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( 2, 7, 100, 3 )
  call @show_ints(%max) : (!ints) -> ()
  %min = linalg.min ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -7, -2, 7, -1 )
  call @show_ints(%min) : (!ints) -> ()
  %max_unsigned = linalg.elementwise kind=#linalg.elementwise_kind<max_unsigned>
      ins(%x, %y : !ints, !ints) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -7, -2, 100, -1 )
  call @show_ints(%max_unsigned) : (!ints) -> ()
  %signed = linalg.copy ins(%bytes : tensor<4xi8>) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -128, -1, 0, 127 )
  call @show_ints(%signed) : (!ints) -> ()
  %unsigned = linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
      ins(%bytes : tensor<4xi8>) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( 128, 255, 0, 127 )
  call @show_ints(%unsigned) : (!ints) -> ()
  %truncated = linalg.copy ins(%f : !floats) outs(%e : !ints) -> !ints
  // CHECK-NEXT: ( -2, 0, 0, 1 )
  call @show_ints(%truncated) : (!ints) -> ()
  return
}

func.func @main() {
  %x = arith.constant dense<[-2.5, -0.75, 0.5, 1.25]> : !floats
  %positive = arith.constant dense<[0.25, 1.0, 2.0, 9.0]> : !floats
  %which = arith.constant dense<[true, false, false, true]> : !bools
  call @on_floats(%x, %positive, %which) : (!floats, !floats, !bools) -> ()
  %i = arith.constant dense<[-7, 7, 100, -1]> : !ints
  %j = arith.constant dense<[2, -2, 7, 3]> : !ints
  %bytes = arith.constant dense<[-128, -1, 0, 127]> : tensor<4xi8>
  call @on_ints(%i, %j, %bytes, %x) : (!ints, !ints, tensor<4xi8>, !floats) -> ()
  return
}
