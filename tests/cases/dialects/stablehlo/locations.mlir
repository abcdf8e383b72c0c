// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// The innermost frame that is not in an installed package.
// CHECK: model.py:7:11: error: 'stablehlo.not'
func.func @f(%x: tensor<f32>) {
  %0 = stablehlo.not %x : tensor<f32> loc(#op)
  return
}
#layer = loc("apply"("env/site-packages/layers/dense.py":90:4 to :20))
#model = loc("predict"("model.py":7:11 to :30))
#callers = loc(callsite(#model at "main"("train.py":3:1)))
#op = loc("jit(f)/not"(callsite(#layer at #callers)))

// -----

// An op that has just a name takes the place of its function.
// CHECK: model.py:9:2: error: 'stablehlo.not'
func.func private @helper(%x: tensor<f32>) {
  %0 = stablehlo.not %x : tensor<f32> loc(#op)
  return
} loc(#call)
#op = loc("not")
#call = loc("jit(f)/jit"("model.py":9:2))

// -----

// CHECK: model.py:4:1: error: 'stablehlo.infeed' is not supported: data comes in as arguments
func.func @f(%token: !stablehlo.token) {
  %0:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token) loc("model.py":4:1)
  return
}
