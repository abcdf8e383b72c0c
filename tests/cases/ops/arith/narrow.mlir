// The f8, f6 and f4 families and narrow integers, on run-time values and then folded.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/attributes {no_inline}//' %s | kiln run - | FileCheck %s --match-full-lines
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)

func.func private @scalars(%zero: f8E4M3FNUZ, %huge: f8E8M0FNU, %x: f6E3M2FN)
    attributes {no_inline} {
  %0 = arith.negf %zero : f8E4M3FNUZ
  vector.print %0 : f8E4M3FNUZ // CHECK: 0
  %1 = arith.extf %huge : f8E8M0FNU to f16
  %2 = arith.extf %1 : f16 to f32
  vector.print %2 : f32 // CHECK-NEXT: inf
  %3 = arith.mulf %x, %x : f6E3M2FN
  vector.print %3 : f6E3M2FN // CHECK-NEXT: 28
  %4 = math.sqrt %x : f6E3M2FN
  vector.print %4 : f6E3M2FN // CHECK-NEXT: 2.5
  %5 = arith.bitcast %x : f6E3M2FN to i6
  vector.print %5 : i6 // CHECK-NEXT: 23
  %6 = arith.fptosi %x : f6E3M2FN to i4
  vector.print %6 : i4 // CHECK-NEXT: 7
  return
}

func.func private @vectors(%v: vector<4xf4E2M1FN>, %w: vector<3xf8E4M3FN>, %mask: vector<3xi1>)
    attributes {no_inline} {
  %0 = vector.fma %v, %v, %v : vector<4xf4E2M1FN>
  vector.print %0 : vector<4xf4E2M1FN> // CHECK-NEXT: ( 1, 0, 4, 6 )
  %1 = vector.bitcast %v : vector<4xf4E2M1FN> to vector<2xi8>
  vector.print %1 : vector<2xi8> // CHECK-NEXT: ( -95, -13 )
  %2 = vector.mask %mask { vector.reduction <maximumf>, %w : vector<3xf8E4M3FN> into f8E4M3FN }
      : vector<3xi1> -> f8E4M3FN
  vector.print %2 : f8E4M3FN // CHECK-NEXT: -3
  return
}

func.func private @tensors(%a: tensor<2x3xf8E5M2FNUZ>, %b: tensor<3x2xf4E2M1FN>,
    %n: tensor<2x3xi4>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xf8E5M2FNUZ>, tensor<3x2xf4E2M1FN>)
      outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = tensor.extract %0[%c0, %c0] : tensor<2x2xf32>
  vector.print %1 : f32 // CHECK-NEXT: 15.5
  %low = arith.constant dense<-100.0> : tensor<2xf8E5M2FNUZ>
  %negated = arith.negf %a : tensor<2x3xf8E5M2FNUZ>
  %2 = linalg.reduce { arith.maximumf } ins(%negated : tensor<2x3xf8E5M2FNUZ>)
      outs(%low : tensor<2xf8E5M2FNUZ>) dimensions = [1]
  %3 = tensor.extract %2[%c0] : tensor<2xf8E5M2FNUZ>
  vector.print %3 : f8E5M2FNUZ // CHECK-NEXT: -1
  %4 = arith.muli %n, %n : tensor<2x3xi4>
  %5 = tensor.extract %4[%c0, %c0] : tensor<2x3xi4>
  vector.print %5 : i4 // CHECK-NEXT: -7
  return
}

func.func @main() {
  %zero = arith.constant -0.0 : f8E4M3FNUZ
  %huge = arith.constant 1.0e10 : f8E8M0FNU
  %x = arith.constant 7.0 : f6E3M2FN
  call @scalars(%zero, %huge, %x) : (f8E4M3FNUZ, f8E8M0FNU, f6E3M2FN) -> ()
  %v = arith.constant dense<"0x010A030F"> : vector<4xf4E2M1FN>
  %w = arith.constant dense<[-3.0, 0x7F, -448.0]> : vector<3xf8E4M3FN>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  call @vectors(%v, %w, %mask) : (vector<4xf4E2M1FN>, vector<3xf8E4M3FN>, vector<3xi1>) -> ()
  %a = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf8E5M2FNUZ>
  %b = arith.constant dense<[[0.5, 1.0], [1.5, 2.0], [4.0, 6.0]]> : tensor<3x2xf4E2M1FN>
  %n = arith.constant dense<[[-3, 1, 2], [3, 4, 5]]> : tensor<2x3xi4>
  %unused = arith.constant dense<[0.0, 7.0e-39, 3.0, 0xFF]> : tensor<4xf8E8M0FNU>
  call @tensors(%a, %b, %n) : (tensor<2x3xf8E5M2FNUZ>, tensor<3x2xf4E2M1FN>, tensor<2x3xi4>) -> ()
  return
}
