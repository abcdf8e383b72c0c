// RUN: kiln opt %s --passes=generalize,check-shapes,canonicalize | FileCheck %s --implicit-check-not=kiln.check

// CHECK-LABEL: func.func @static_sizes_need_nothing(
func.func @static_sizes_need_nothing(%in: tensor<8xf32>, %filter: tensor<3xf32>, %out: tensor<6xf32>)
    -> tensor<?xf32> {
  %r = linalg.conv_1d ins(%in, %filter : tensor<8xf32>, tensor<3xf32>) outs(%out : tensor<6xf32>)
      -> tensor<6xf32>
  %part = tensor.extract_slice %r[1] [3] [2] : tensor<6xf32> to tensor<3xf32>
  %any = tensor.cast %part : tensor<3xf32> to tensor<?xf32>
  return %any : tensor<?xf32>
}

// CHECK-LABEL: func.func @one_check_for_each_open_size(
// CHECK:         kiln.check {{.*}}"dimension 0 of operand #1 has size {}, but must have size {}"
// CHECK-NEXT:    linalg.generic
func.func @one_check_for_each_open_size(%a: tensor<4x?xf32>, %x: tensor<?xf32>, %y: tensor<4xf32>)
    -> tensor<4xf32> {
  %r = linalg.matvec ins(%a, %x : tensor<4x?xf32>, tensor<?xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
