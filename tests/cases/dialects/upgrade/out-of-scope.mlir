// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'tosa.custom' is not supported; call a host function
func.func @f(%t: tensor<f32>) {
  %0 = tosa.custom %t, %t : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'mhlo.copy' is not supported{{.*}}hlo-legalize-to-stablehlo
func.func @f(%t: tensor<f32>) {
  %0 = "mhlo.copy"(%t) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK: error: 'gpu.module' is not supported: kiln does not compile the gpu dialect
gpu.module @kernels {}

// -----

// CHECK: error: 'llvm.inline_asm' is not supported{{.*}}no inline assembly
llvm.inline_asm "nop", "" : () -> ()

// -----

// CHECK: error: 'llvm.invoke' is not supported{{.*}}no exceptions
llvm.invoke @f() to ^done unwind ^caught : () -> ()

// -----

// CHECK: error: 'sparse_tensor.encoding' is not supported
#csr = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

// -----

// CHECK: error: scalable vectors are not supported
func.func private @f(vector<2x[4]xf32>)

// -----

// CHECK: error: 'vector.vscale' is not supported; scalable vectors
func.func @f(%value: i32) {
  %0 = vector.vscale
  return
}

// -----

// CHECK: error: the type 'tf32' is not supported
func.func private @f(tensor<2xtf32>)

// -----

// CHECK: error: the type 'f128' is not supported
func.func private @f(f128)

// -----

// CHECK: error: this constant's elements were elided
func.func @f(%value: i32) {
  %0 = arith.constant dense_resource<__elided__> : tensor<2xf32>
  return
}

// -----

// CHECK: error: 'tensor.expand_shape' needs an output_shape
func.func @f(%t: tensor<?xf32>) {
  %0 = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

// CHECK: error: 'vector.extractelement' cannot be upgraded
func.func @f(%value: i32) {
  "vector.extractelement"() : () -> ()
  return
}

// -----

// CHECK: error: 'async.execute' is not supported: {{.*}}use scf.parallel or scf.forall
func.func @f() {
  %token = async.execute { async.yield }
  return
}

// -----

// CHECK: error: 'omp.parallel' is not supported: {{.*}}use scf.parallel or scf.forall
func.func @f() {
  omp.parallel { omp.terminator }
  return
}
