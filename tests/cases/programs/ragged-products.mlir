// RUN: kiln run %s | FileCheck %s

// Products that leave rows, columns and steps over from their tiles, each beside the same sums made by plain loops.
// A line counts the elements that differ.
// CHECK-COUNT-4: {{^0$}}

!a = tensor<23x76xi8>
!b = tensor<76x39xi8>
!c = tensor<23x39xi32>

func.func private @byte(%i: index, %j: index) -> i8 {
  %x = affine.apply affine_map<(i, j) -> (i * 101 + j * 37 + (i + j) floordiv 7)>(%i, %j)
  %y = arith.index_cast %x : index to i8
  return %y : i8
}

// `mask` is -1 for signed bytes, and 255 for unsigned ones.
func.func private @compare(%c: !c, %depth: index, %mask: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %c, %c0 : !c
  %columns = tensor.dim %c, %c1 : !c
  %zero = arith.constant 0 : i32
  %count = affine.for %i = 0 to %rows iter_args(%before = %zero) -> i32 {
    %after = affine.for %j = 0 to %columns iter_args(%so_far = %before) -> i32 {
      %sum = scf.for %k = %c0 to %depth step %c1 iter_args(%partial = %zero) -> i32 {
        %a = func.call @byte(%i, %k) : (index, index) -> i8
        %b = func.call @byte(%k, %j) : (index, index) -> i8
        %wide_a = arith.extsi %a : i8 to i32
        %wide_b = arith.extsi %b : i8 to i32
        %x = arith.andi %wide_a, %mask : i32
        %y = arith.andi %wide_b, %mask : i32
        %term = arith.muli %x, %y : i32
        %next = arith.addi %partial, %term : i32
        scf.yield %next : i32
      }
      %got = tensor.extract %c[%i, %j] : !c
      %differs = arith.cmpi ne, %got, %sum : i32
      %one = arith.extui %differs : i1 to i32
      %next = arith.addi %so_far, %one : i32
      affine.yield %next : i32
    }
    affine.yield %after : i32
  }
  vector.print %count : i32
  return
}

func.func private @in_floats(%a: !a, %b: !b, %depth: index) -> !c attributes {no_inline} {
  %x = arith.sitofp %a : !a to tensor<23x76xf32>
  %y = arith.sitofp %b : !b to tensor<76x39xf32>
  %left = tensor.extract_slice %x[0, 0] [23, %depth] [1, 1] : tensor<23x76xf32> to tensor<23x?xf32>
  %top = tensor.extract_slice %y[0, 0] [%depth, 39] [1, 1] : tensor<76x39xf32> to tensor<?x39xf32>
  %zeros = arith.constant dense<0.0> : tensor<23x39xf32>
  %z = linalg.matmul ins(%left, %top : tensor<23x?xf32>, tensor<?x39xf32>) outs(%zeros : tensor<23x39xf32>) -> tensor<23x39xf32>
  %c = arith.fptosi %z : tensor<23x39xf32> to !c
  return %c : !c
}

func.func private @in_signed_bytes(%a: !a, %b: !b) -> !c attributes {no_inline} {
  %zeros = arith.constant dense<0> : !c
  %c = linalg.matmul ins(%a, %b : !a, !b) outs(%zeros : !c) -> !c
  return %c : !c
}

func.func private @in_unsigned_bytes(%a: !a, %b: !b) -> !c attributes {no_inline} {
  %zeros = arith.constant dense<0> : !c
  %c = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : !a, !b) outs(%zeros : !c) -> !c
  return %c : !c
}

func.func @main() {
  %a = tensor.generate {
  ^bb0(%i: index, %k: index):
    %x = func.call @byte(%i, %k) : (index, index) -> i8
    tensor.yield %x : i8
  } : !a
  %b = tensor.generate {
  ^bb0(%k: index, %j: index):
    %x = func.call @byte(%k, %j) : (index, index) -> i8
    tensor.yield %x : i8
  } : !b
  %all = arith.constant 76 : index
  %most = arith.constant 75 : index
  %few = arith.constant 3 : index
  %signed = arith.constant -1 : i32
  %unsigned = arith.constant 255 : i32
  %s = call @in_signed_bytes(%a, %b) : (!a, !b) -> !c
  call @compare(%s, %all, %signed) : (!c, index, i32) -> ()
  %u = call @in_unsigned_bytes(%a, %b) : (!a, !b) -> !c
  call @compare(%u, %all, %unsigned) : (!c, index, i32) -> ()
  %deep = call @in_floats(%a, %b, %most) : (!a, !b, index) -> !c
  call @compare(%deep, %most, %signed) : (!c, index, i32) -> ()
  %shallow = call @in_floats(%a, %b, %few) : (!a, !b, index) -> !c
  call @compare(%shallow, %few, %signed) : (!c, index, i32) -> ()
  return
}
