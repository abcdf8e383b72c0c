// RUN: kiln run %s | FileCheck %s
// A row of three vectors is updated once, and not again as a remainder.
// CHECK: {{^}}20{{$}}
func.func @update(%a: memref<?x18xf64>, %b: memref<?x24xf64>, %c: memref<?x24xf64>) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 24 {
      %old = affine.load %c[%i, %j] : memref<?x24xf64>
      %twice = arith.addf %old, %old : f64
      affine.store %twice, %c[%i, %j] : memref<?x24xf64>
      affine.for %k = 0 to 18 {
        %x = affine.load %a[%i, %k] : memref<?x18xf64>
        %y = affine.load %b[%k, %j] : memref<?x24xf64>
        %product = arith.mulf %x, %y : f64
        %sum = affine.load %c[%i, %j] : memref<?x24xf64>
        %next = arith.addf %sum, %product : f64
        affine.store %next, %c[%i, %j] : memref<?x24xf64>
      }
    }
  }
  return
}

memref.global "private" @a : memref<16x18xf64> = dense<1.0>
memref.global "private" @b : memref<18x24xf64> = dense<1.0>
memref.global "private" @c : memref<16x24xf64> = dense<1.0>

func.func @main() {
  %a = memref.get_global @a : memref<16x18xf64>
  %b = memref.get_global @b : memref<18x24xf64>
  %c = memref.get_global @c : memref<16x24xf64>
  %any_a = memref.cast %a : memref<16x18xf64> to memref<?x18xf64>
  %any_b = memref.cast %b : memref<18x24xf64> to memref<?x24xf64>
  %any_c = memref.cast %c : memref<16x24xf64> to memref<?x24xf64>
  call @update(%any_a, %any_b, %any_c) : (memref<?x18xf64>, memref<?x24xf64>, memref<?x24xf64>) -> ()
  %c0 = arith.constant 0 : index
  %row = vector.load %c[%c0, %c0] : memref<16x24xf64>, vector<24xf64>
  %most = vector.reduction <maximumf>, %row : vector<24xf64> into f64
  vector.print %most : f64
  return
}
