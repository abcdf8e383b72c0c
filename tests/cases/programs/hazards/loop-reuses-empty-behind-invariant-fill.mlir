// A fill made before a loop and a map inside it share one tensor.empty.
// Every iteration must still see the filled values.
func.func @run(%x: tensor<4xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ten = arith.constant 10 : i32
  %e = tensor.empty() : tensor<4xi32>
  %base = linalg.fill ins(%ten : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  scf.for %i = %c0 to %n step %c1 {
    %s = linalg.map { arith.addi } ins(%base, %x : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>)
    %v = vector.transfer_read %s[%c0], %ten : tensor<4xi32>, vector<4xi32>
    vector.print %v : vector<4xi32>
  }
  return
}
func.func @main() {
  %x = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %n = arith.constant 3 : index
  call @run(%x, %n) : (tensor<4xi32>, index) -> ()
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 11, 12, 13, 14 )
// CHECK-NEXT: ( 11, 12, 13, 14 )
// CHECK-NEXT: ( 11, 12, 13, 14 )
