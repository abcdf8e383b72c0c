// A recursive function passes down an updated tensor and reads its own version after the call.
// The base case returns its argument.
func.func @descend(%t: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %hundred = arith.constant 100 : i32
  %stop = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %stop -> tensor<4xi32> {
    scf.yield %t : tensor<4xi32>
  } else {
    %k = arith.index_cast %n : index to i32
    %v = arith.muli %k, %hundred : i32
    %u = tensor.insert %v into %t[%n] : tensor<4xi32>
    %m = arith.subi %n, %c1 : index
    %below = func.call @descend(%u, %m) : (tensor<4xi32>, index) -> tensor<4xi32>
    %s = linalg.add ins(%below, %t : tensor<4xi32>, tensor<4xi32>) outs(%below : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %s : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad_i32 = arith.constant -1 : i32
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @descend(%t, %c3) : (tensor<4xi32>, index) -> tensor<4xi32>
  %v1 = vector.transfer_read %r[%c0], %pad_i32 : tensor<4xi32>, vector<4xi32>
  vector.print %v1 : vector<4xi32>
  return
}

// RUN: kiln run %s %O | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: ( 4, 106, 406, 904 )
