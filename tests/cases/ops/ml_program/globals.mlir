// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln opt - | mlir-opt | kiln run -O0 - | FileCheck %s --match-full-lines

ml_program.global private @step(dense<[1, 10]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @total(dense<0> : tensor<2xi32>) : tensor<?xi32>
ml_program.global private mutable @calls(5 : i64) : i64

// Returns the total as it was.
func.func private @advance() -> tensor<?xi32> attributes {no_inline} {
  %step = ml_program.global_load_const @step : tensor<2xi32>
  %loose = tensor.cast %step : tensor<2xi32> to tensor<?xi32>
  %old = ml_program.global_load @total : tensor<?xi32>
  %new = arith.addi %old, %loose : tensor<?xi32>
  ml_program.global_store @total = %new : tensor<?xi32>
  %calls = ml_program.global_load @calls : i64
  %twice = arith.addi %calls, %calls : i64
  ml_program.global_store @calls = %twice : i64
  return %old : tensor<?xi32>
}

func.func private @show(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %v = vector.transfer_read %t[%c0], %none : tensor<?xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}

func.func @main() {
  %first = call @advance() : () -> tensor<?xi32>
  %between = ml_program.global_load @total : tensor<?xi32>
  %second = call @advance() : () -> tensor<?xi32>
  %last = ml_program.global_load @total : tensor<?xi32>
  call @show(%first) : (tensor<?xi32>) -> ()   // CHECK: ( 0, 0 )
  call @show(%between) : (tensor<?xi32>) -> () // CHECK-NEXT: ( 1, 10 )
  call @show(%second) : (tensor<?xi32>) -> ()  // CHECK-NEXT: ( 1, 10 )
  call @show(%last) : (tensor<?xi32>) -> ()    // CHECK-NEXT: ( 2, 20 )
  %calls = ml_program.global_load @calls : i64
  vector.print %calls : i64 // CHECK-NEXT: 20
  return
}
