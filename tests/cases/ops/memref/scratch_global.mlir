// A private global with no contents starts as zeros. A public or constant one waits for the host's.
// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed 's/global "private" @/global @/' %s | not kiln run - 2>&1 | FileCheck %s --check-prefix=UNBOUND
// RUN: sed 's/"private" @/"private" constant @/; /memref.store/d' %s | not kiln run - 2>&1 | FileCheck %s --check-prefix=UNBOUND
// UNBOUND: 'scratch' has no contents

memref.global "private" @scratch : memref<4xi32>

func.func @main() {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %item = arith.constant 41 : i32
  %scratch = memref.get_global @scratch : memref<4xi32>
  memref.store %item, %scratch[%two] : memref<4xi32>
  %all = vector.load %scratch[%zero] : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32> // CHECK: ( 0, 0, 41, 0 )
  return
}
