// RUN: not kiln opt %s --split-input-file --passes=legalize-frontends 2>&1 | FileCheck %s

func.func @main(%a: tensor<3xf32>) -> tensor<3xf32> {
  // CHECK: [[@LINE+1]]:{{.*}} has operands or results that '@lapack_sgetrf_ffi' does not take
  %0 = stablehlo.custom_call @lapack_sgetrf_ffi(%a) : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

func.func @main(%a: tensor<3x3xf32>) {
  // CHECK: [[@LINE+1]]:{{.*}} gives 'tensor<3xf32>', not 'tensor<4xf32>'
  %0:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%a) : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<4xf32>)
  return
}

// -----

func.func @main(%a: tensor<3x3xf32>) {
  // CHECK: [[@LINE+1]]:{{.*}} needs the option 'uplo', as the code of one of the letters LU
  %0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<i32>)
  return
}

// -----

func.func @main(%state: tensor<1xui64>) {
  // CHECK: [[@LINE+1]]:{{.*}} needs a state of 2 or 3 integers of 64 bits
  %0:2 = stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<1xui64>) -> (tensor<1xui64>, tensor<4xui32>)
  return
}

// -----

func.func @main(%x: tensor<?xcomplex<f32>>) {
  // CHECK: [[@LINE+1]]:{{.*}} has a length past the limit of 1073741824
  %0 = stablehlo.fft %x, type = FFT, length = [1073741825] : (tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>>
  return
}
