// RUN: not kiln opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: 'complex.abs' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.abs %a : complex<i32> return }
// -----
// CHECK: error: 'complex.add' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.add %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.angle' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.angle %a : complex<i32> return }
// -----
// CHECK: error: 'complex.atan2' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.atan2 %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.bitcast' needs a complex type and an integer or float of the same width, but casts 'complex<f32>' to 'i32'
func.func @f(%a: complex<f32>) { %0 = complex.bitcast %a : complex<f32> to i32 return }
// -----
// CHECK: error: 'complex.conj' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.conj %a : complex<i32> return }
// -----
// CHECK: error: 'complex.constant' needs a complex type and its two parts, got [1.000000e+00 : f64, 2.000000e+00 : f64] for 'complex<f32>'
func.func @f() { %0 = complex.constant [1.0, 2.0] : complex<f32> return }
// -----
// CHECK: error: 'complex.cos' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.cos %a : complex<i32> return }
// -----
// CHECK: error: 'complex.create' operand 'imaginary' must be the element type of 'complex', which is 'f32', but is 'f64'
func.func @f(%a: f32, %b: f64) { %0 = "complex.create"(%a, %b) : (f32, f64) -> complex<f32> return }
// -----
// CHECK: error: 'complex.div' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.div %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.eq' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.eq %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.exp' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.exp %a : complex<i32> return }
// -----
// CHECK: error: 'complex.expm1' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.expm1 %a : complex<i32> return }
// -----
// CHECK: error: 'complex.im' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.im %a : complex<i32> return }
// -----
// CHECK: error: 'complex.log' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.log %a : complex<i32> return }
// -----
// CHECK: error: 'complex.log1p' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.log1p %a : complex<i32> return }
// -----
// CHECK: error: 'complex.mul' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.mul %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.neg' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.neg %a : complex<i32> return }
// -----
// CHECK: error: 'complex.neq' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.neq %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.pow' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.pow %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.powi' operand 'rhs' must be a signless integer, but is 'complex<f32>'
func.func @f(%a: complex<f32>) { %0 = complex.powi %a, %a : complex<f32>, complex<f32> return }
// -----
// CHECK: error: 'complex.re' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.re %a : complex<i32> return }
// -----
// CHECK: error: 'complex.rsqrt' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.rsqrt %a : complex<i32> return }
// -----
// CHECK: error: 'complex.sign' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.sign %a : complex<i32> return }
// -----
// CHECK: error: 'complex.sin' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.sin %a : complex<i32> return }
// -----
// CHECK: error: 'complex.sqrt' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.sqrt %a : complex<i32> return }
// -----
// CHECK: error: 'complex.sub' operand 'lhs' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.sub %a, %a : complex<i32> return }
// -----
// CHECK: error: 'complex.tan' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.tan %a : complex<i32> return }
// -----
// CHECK: error: 'complex.tanh' operand 'complex' must be a complex of floats, but is 'complex<i32>'
func.func @f(%a: complex<i32>) { %0 = complex.tanh %a : complex<i32> return }
