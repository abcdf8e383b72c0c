// RUN: not kiln opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: 'math.absf' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.absf %a : i32 return }
// -----
// CHECK: error: 'math.absi' operand 'operand' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = math.absi %a : f32 return }
// -----
// CHECK: error: 'math.acos' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.acos %a : i32 return }
// -----
// CHECK: error: 'math.acosh' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.acosh %a : i32 return }
// -----
// CHECK: error: 'math.asin' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.asin %a : i32 return }
// -----
// CHECK: error: 'math.asinh' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.asinh %a : i32 return }
// -----
// CHECK: error: 'math.atan' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.atan %a : i32 return }
// -----
// CHECK: error: 'math.atan2' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.atan2 %a, %a : i32 return }
// -----
// CHECK: error: 'math.atanh' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.atanh %a : i32 return }
// -----
// CHECK: error: 'math.cbrt' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.cbrt %a : i32 return }
// -----
// CHECK: error: 'math.ceil' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.ceil %a : i32 return }
// -----
// CHECK: error: 'math.clampf' operand 'value' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.clampf %a to [%a, %a] : i32 return }
// -----
// CHECK: error: 'math.copysign' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.copysign %a, %a : i32 return }
// -----
// CHECK: error: 'math.cos' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.cos %a : i32 return }
// -----
// CHECK: error: 'math.cosh' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.cosh %a : i32 return }
// -----
// CHECK: error: 'math.ctlz' operand 'operand' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = math.ctlz %a : f32 return }
// -----
// CHECK: error: 'math.ctpop' operand 'operand' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = math.ctpop %a : f32 return }
// -----
// CHECK: error: 'math.cttz' operand 'operand' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = math.cttz %a : f32 return }
// -----
// CHECK: error: 'math.erf' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.erf %a : i32 return }
// -----
// CHECK: error: 'math.erfc' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.erfc %a : i32 return }
// -----
// CHECK: error: 'math.exp' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.exp %a : i32 return }
// -----
// CHECK: error: 'math.exp2' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.exp2 %a : i32 return }
// -----
// CHECK: error: 'math.expm1' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.expm1 %a : i32 return }
// -----
// CHECK: error: 'math.floor' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.floor %a : i32 return }
// -----
// CHECK: error: 'math.fma' operand 'a' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.fma %a, %a, %a : i32 return }
// -----
// CHECK: error: 'math.fpowi' needs operands of one shape, got 'vector<2xf32>' and 'i32'
func.func @f(%a: vector<2xf32>, %n: i32) { %0 = math.fpowi %a, %n : vector<2xf32>, i32 return }
// -----
// CHECK: error: 'math.ipowi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = math.ipowi %a, %a : f32 return }
// -----
// CHECK: error: 'math.isfinite' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.isfinite %a : i32 return }
// -----
// CHECK: error: 'math.isinf' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.isinf %a : i32 return }
// -----
// CHECK: error: 'math.isnan' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.isnan %a : i32 return }
// -----
// CHECK: error: 'math.isnormal' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.isnormal %a : i32 return }
// -----
// CHECK: error: 'math.log' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.log %a : i32 return }
// -----
// CHECK: error: 'math.log10' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.log10 %a : i32 return }
// -----
// CHECK: error: 'math.log1p' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.log1p %a : i32 return }
// -----
// CHECK: error: 'math.log2' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.log2 %a : i32 return }
// -----
// CHECK: error: 'math.powf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.powf %a, %a : i32 return }
// -----
// CHECK: error: 'math.round' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.round %a : i32 return }
// -----
// CHECK: error: 'math.roundeven' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.roundeven %a : i32 return }
// -----
// CHECK: error: 'math.rsqrt' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.rsqrt %a : i32 return }
// -----
// CHECK: error: 'math.sin' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.sin %a : i32 return }
// -----
// CHECK: error: 'math.sincos' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0:2 = math.sincos %a : i32 return }
// -----
// CHECK: error: 'math.sinh' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.sinh %a : i32 return }
// -----
// CHECK: error: 'math.sqrt' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.sqrt %a : i32 return }
// -----
// CHECK: error: 'math.tan' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.tan %a : i32 return }
// -----
// CHECK: error: 'math.tanh' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.tanh %a : i32 return }
// -----
// CHECK: error: 'math.trunc' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = math.trunc %a : i32 return }
