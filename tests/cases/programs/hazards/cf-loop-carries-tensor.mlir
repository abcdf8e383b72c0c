// A loop written with cf branches carries a tensor and allocates a new one per iteration.
func.func @double_n_times(%t: tensor<3xi32>, %n: i32) -> tensor<3xi32> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^head(%n, %t : i32, tensor<3xi32>)
^head(%left: i32, %cur: tensor<3xi32>):
  %more = arith.cmpi sgt, %left, %zero : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %e = tensor.empty() : tensor<3xi32>
  %d = linalg.add ins(%cur, %cur : tensor<3xi32>, tensor<3xi32>) outs(%e : tensor<3xi32>) -> tensor<3xi32>
  %k = arith.subi %left, %one : i32
  cf.br ^head(%k, %d : i32, tensor<3xi32>)
^exit:
  return %cur : tensor<3xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %t = arith.constant dense<[1, -3, 5]> : tensor<3xi32>
  %four = arith.constant 4 : i32
  %none = arith.constant 0 : i32
  %a = call @double_n_times(%t, %four) : (tensor<3xi32>, i32) -> tensor<3xi32>
  %b = call @double_n_times(%t, %none) : (tensor<3xi32>, i32) -> tensor<3xi32>
  %v1 = vector.transfer_read %a[%c0], %pad_i32 : tensor<3xi32>, vector<3xi32>
  vector.print %v1 : vector<3xi32>
  %v2 = vector.transfer_read %b[%c0], %pad_i32 : tensor<3xi32>, vector<3xi32>
  vector.print %v2 : vector<3xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 16, -48, 80 )
// CHECK-NEXT: ( 1, -3, 5 )
