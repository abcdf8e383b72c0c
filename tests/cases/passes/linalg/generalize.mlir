// RUN: kiln opt %s --passes=generalize | FileCheck %s --check-prefix=IR
// RUN: kiln run %O %s | FileCheck %s
// RUN: not kiln run %O %s -e unranked_shapes_differ 2>&1 | FileCheck %s --check-prefix=TRAP

// IR-LABEL: func.func private @scalar_inputs_are_captured(
// IR-SAME:  %[[SCALAR:[a-z0-9]+]]: f32
// IR:       linalg.generic
// IR-NOT:   ins(
// IR:       linalg.yield %[[SCALAR]]
func.func private @scalar_inputs_are_captured(%x: f32, %out: memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%out : memref<4xf32>)
  return
}

// IR-LABEL: func.func private @two_results(
// IR:       linalg.generic
// IR:       arith.addui_extended %{{.*}} : i8, i1
func.func private @two_results(%x: tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi1>) attributes {no_inline} {
  %sum, %carry = arith.addui_extended %x, %x : tensor<?xi8>, tensor<?xi1>
  return %sum, %carry : tensor<?xi8>, tensor<?xi1>
}

// IR-LABEL: func.func private @vectors_stay(
// IR-NEXT:  arith.addf %{{.*}} : vector<4xf32>
func.func private @vectors_stay(%x: vector<4xf32>) -> vector<4xf32> {
  %sum = arith.addf %x, %x : vector<4xf32>
  return %sum : vector<4xf32>
}

// IR-LABEL: func.func private @one_condition(
// IR:       linalg.generic
// IR:       arith.select %{{.*}} : i8
// IR:       arith.select %{{.*}} : tensor<?xi8>
func.func private @one_condition(%c: i1, %x: tensor<2xi8>, %y: tensor<2xi8>, %z: tensor<?xi8>)
    -> tensor<?xi8> attributes {no_inline} {
  %alike = arith.select %c, %x, %y : tensor<2xi8>
  %any = tensor.cast %alike : tensor<2xi8> to tensor<?xi8>
  %unlike = arith.select %c, %z, %any : tensor<?xi8>
  return %unlike : tensor<?xi8>
}

// IR-LABEL: func.func private @unranked(
// IR:       tensor.reshape
// IR:       arith.muli %{{.*}} : i8
func.func private @unranked(%x: tensor<*xi8>, %y: tensor<*xi8>) -> tensor<*xi8> attributes {no_inline} {
  // TRAP: :[[@LINE+1]]:{{.*}} sizes 2 and 1
  %product = arith.muli %x, %y : tensor<*xi8>
  return %product : tensor<*xi8>
}

func.func private @show(%t: tensor<?xi8>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 99 : i8
  %v = vector.transfer_read %t[%c0], %pad : tensor<?xi8>, vector<3xi8>
  vector.print %v : vector<3xi8>
  return
}

func.func @main() {
  %x = arith.constant dense<[1, 2]> : tensor<2xi8>
  %y = arith.constant dense<[3, -4]> : tensor<2xi8>
  %three = arith.constant dense<[5, -128, 7]> : tensor<3xi8>
  %z = tensor.cast %three : tensor<3xi8> to tensor<?xi8>
  %sum, %carry = call @two_results(%z) : (tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi1>)
  %carried = arith.extui %carry : tensor<?xi1> to tensor<?xi8>
  // CHECK: ( 10, 0, 14 )
  call @show(%sum) : (tensor<?xi8>) -> ()
  // CHECK-NEXT: ( 0, 1, 0 )
  call @show(%carried) : (tensor<?xi8>) -> ()

  %false = arith.constant false
  %picked = call @one_condition(%false, %x, %y, %z) : (i1, tensor<2xi8>, tensor<2xi8>, tensor<?xi8>) -> tensor<?xi8>
  // CHECK-NEXT: ( 3, -4, 99 )
  call @show(%picked) : (tensor<?xi8>) -> ()

  %matrix = arith.constant dense<[[2], [3], [4]]> : tensor<3x1xi8>
  %unranked = tensor.cast %matrix : tensor<3x1xi8> to tensor<*xi8>
  %squares = call @unranked(%unranked, %unranked) : (tensor<*xi8>, tensor<*xi8>) -> tensor<*xi8>
  %ranked = tensor.cast %squares : tensor<*xi8> to tensor<?x1xi8>
  %flat = tensor.collapse_shape %ranked [[0, 1]] : tensor<?x1xi8> into tensor<?xi8>
  // CHECK-NEXT: ( 4, 9, 16 )
  call @show(%flat) : (tensor<?xi8>) -> ()
  return
}

func.func @unranked_shapes_differ() -> tensor<*xi8> {
  %tall = arith.constant dense<1> : tensor<2x1xi8>
  %wide = arith.constant dense<1> : tensor<1x2xi8>
  %x = tensor.cast %tall : tensor<2x1xi8> to tensor<*xi8>
  %y = tensor.cast %wide : tensor<1x2xi8> to tensor<*xi8>
  %product = call @unranked(%x, %y) : (tensor<*xi8>, tensor<*xi8>) -> tensor<*xi8>
  return %product : tensor<*xi8>
}
