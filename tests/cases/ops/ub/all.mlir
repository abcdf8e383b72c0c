// Poison of any type is harmless, and unreachable code traps if it is reached.
// RUN: not kiln run %O %s 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=TRAP < %t
// RUN: diff <(kiln opt %s | mlir-opt) <(mlir-opt %s)

func.func private @unless(%fails: i1, %x: f32) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %lanes = ub.poison : vector<2xf32>
  %filled = vector.insert %x, %lanes[1] : f32 into vector<2xf32>
  %lane = vector.extract %filled[1] : f32 from vector<2xf32>

  %items = ub.poison : tensor<2xf32>
  %i = arith.index_castui %fails : i1 to index
  %set = tensor.insert %lane into %items[%i] : tensor<2xf32>
  %item = tensor.extract %set[%i] : tensor<2xf32>

  %buffer = ub.poison : memref<2xf32>
  memref.store %item, %buffer[%c1] : memref<2xf32>
  %loaded = memref.load %buffer[%c1] : memref<2xf32>
  vector.print %loaded : f32
  cf.cond_br %fails, ^never, ^done
^never:
  // TRAP: all.mlir:[[@LINE+1]]:3: error: {{.*}}unreachable
  ub.unreachable
^done:
  return
}

func.func @main() {
  %no = arith.constant false
  %yes = arith.constant true
  %first = arith.constant 1.5 : f32
  %second = arith.constant 2.5 : f32
  call @unless(%no, %first) : (i1, f32) -> () // CHECK: 1.5
  call @unless(%yes, %second) : (i1, f32) -> () // CHECK-NEXT: 2.5
  return
}
