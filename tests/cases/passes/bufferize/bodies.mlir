// RUN: kiln opt %s --allow-unregistered-dialect --passes=bufferize | FileCheck %s
// RUN: kiln opt %s --allow-unregistered-dialect --emit=bufferized %O | FileCheck %s

// CHECK-LABEL: func.func @body_is_left_alone(
// CHECK-NOT:   memref.copy
// CHECK:       linalg.generic {{.*}} ins(%t : memref<8xi32>) outs(%{{.+}} : memref<8xf32>)
// CHECK:       builtin.unrealized_conversion_cast %{{.+}} : i32 to !field.element
// CHECK-NEXT:  "field.invert"
// CHECK-NEXT:  builtin.unrealized_conversion_cast
// CHECK-NEXT:  arith.sitofp
func.func @body_is_left_alone(%t: tensor<8xi32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%t : tensor<8xi32>) outs(%empty : tensor<8xf32>) {
  ^bb0(%in: i32, %out: f32):
    %element = builtin.unrealized_conversion_cast %in : i32 to !field.element
    %inverse = "field.invert"(%element) : (!field.element) -> !field.element
    %bits = builtin.unrealized_conversion_cast %inverse : !field.element to i32
    %number = arith.sitofp %bits : i32 to f32
    linalg.yield %number : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @unknown_op_keeps_its_tensors(
// CHECK:       %[[IN:.+]] = bufferization.to_tensor %t
// CHECK:       %[[OUT:.+]] = "other.op"(%[[IN]])
// CHECK:       %[[BUFFER:.+]] = bufferization.to_buffer %[[OUT]] read_only
// CHECK:       memref.copy %[[BUFFER]],
func.func @unknown_op_keeps_its_tensors(%t: tensor<8xi32>, %x: i32, %i: index) -> tensor<8xi32> {
  %u = "other.op"(%t) : (tensor<8xi32>) -> tensor<8xi32>
  %v = tensor.insert %x into %u[%i] : tensor<8xi32>
  return %v : tensor<8xi32>
}
