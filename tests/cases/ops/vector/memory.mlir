// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed s/no_inline/may_inline/ %s | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | diff - <(mlir-opt %s)
// RUN: mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt | diff - <(mlir-opt %s)

func.func private @test(%v: vector<4xi32>, %i: index, %x: i32, %k: vector<4xi1>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<8xi32>
  %nines = vector.broadcast %x : i32 to vector<4xi32>
  %b = memref.alloca() {alignment = 32} : memref<8xi32>
  vector.store %zeros, %b[%c0] {alignment = 32, nontemporal = true} : memref<8xi32>, vector<8xi32>
  vector.store %v, %b[%i] : memref<8xi32>, vector<4xi32>
  %load = vector.load %b[%c0] : memref<8xi32>, vector<3xi32>
  vector.print %load : vector<3xi32>
  // CHECK: ( 0, 1, 2 )
  %masked = vector.maskedload %b[%i], %k, %nines : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %masked : vector<4xi32>
  // CHECK-NEXT: ( 1, 9, 3, 9 )
  %expanded = vector.expandload %b[%i], %k, %nines : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %expanded : vector<4xi32>
  // CHECK-NEXT: ( 1, 9, 2, 9 )
  %gathered = vector.gather %b[%i] [%v], %k, %nines : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %gathered : vector<4xi32>
  // CHECK-NEXT: ( 2, 9, 4, 9 )
  vector.maskedstore %b[%c0], %k, %nines : memref<8xi32>, vector<4xi1>, vector<4xi32>
  %c4 = arith.constant 4 : index
  vector.scatter %b[%c4] [%v], %k, %v : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  %written = vector.load %b[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %written : vector<8xi32>
  // CHECK-NEXT: ( 9, 1, 9, 3, 4, 1, 0, 3 )
  vector.compressstore %b[%c0], %k, %v : memref<8xi32>, vector<4xi1>, vector<4xi32>
  %view = vector.type_cast %b : memref<8xi32> to memref<vector<8xi32>>
  %whole = memref.load %view[] : memref<vector<8xi32>>
  vector.print %whole : vector<8xi32>
  // CHECK-NEXT: ( 1, 3, 9, 3, 4, 1, 0, 3 )
  return
}

func.func @main() {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %i = arith.constant 1 : index
  %x = arith.constant 9 : i32
  %k = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  call @test(%v, %i, %x, %k) : (vector<4xi32>, index, i32, vector<4xi1>) -> ()
  return
}
