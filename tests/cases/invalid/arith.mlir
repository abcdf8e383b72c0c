// RUN: not kiln opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: 'arith.addf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.addf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.addi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.addi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.addui_extended' result 'overflow' must be i1 in the shape of 'lhs', which is 'i1', but is 'i8'
func.func @f(%a: i32) { %0:2 = arith.addui_extended %a, %a : i32, i8 return }
// -----
// CHECK: error: 'arith.andi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.andi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.bitcast' needs signless integers or floats of one width, but casts 'f32' to 'i16'
func.func @f(%a: f32) { %0 = arith.bitcast %a : f32 to i16 return }
// -----
// CHECK: error: 'arith.ceildivsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.ceildivsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.ceildivui' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.ceildivui %a, %a : f32 return }
// -----
// CHECK: error: 'arith.cmpf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.cmpf oeq, %a, %a : i32 return }
// -----
// CHECK: error: 'arith.cmpi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.cmpi eq, %a, %a : f32 return }
// -----
// CHECK: error: 'arith.constant' needs a signless integer type, got 'ui8'
func.func @f() { %0 = arith.constant 1 : ui8 return }
// -----
// CHECK: error: 'arith.divf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.divf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.divsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.divsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.divui' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.divui %a, %a : f32 return }
// -----
// CHECK: error: 'arith.extf' needs a wider result, but casts 'f16' to 'bf16'
func.func @f(%a: f16) { %0 = arith.extf %a : f16 to bf16 return }
// -----
// CHECK: error: 'arith.extsi' needs a wider result, but casts 'i32' to 'i32'
func.func @f(%a: i32) { %0 = arith.extsi %a : i32 to i32 return }
// -----
// CHECK: error: 'arith.extui' operand 'in' must be a signless integer, or a vector or tensor of them, but is 'index'
func.func @f(%a: index) { %0 = arith.extui %a : index to i128 return }
// -----
// CHECK: error: 'arith.floordivsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.floordivsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.fptosi' result 'out' must be a signless integer, or a vector or tensor of them, but is 'index'
func.func @f(%a: f32) { %0 = arith.fptosi %a : f32 to index return }
// -----
// CHECK: error: 'arith.fptoui' needs operands and results of one shape, but has (vector<2xf32>) -> (vector<3xi32>)
func.func @f(%a: vector<2xf32>) { %0 = arith.fptoui %a : vector<2xf32> to vector<3xi32> return }
// -----
// CHECK: error: 'arith.index_cast' needs index on one side and a signless integer on the other, but casts 'i32' to 'i64'
func.func @f(%a: i32) { %0 = arith.index_cast %a : i32 to i64 return }
// -----
// CHECK: error: 'arith.index_castui' needs index on one side and a signless integer on the other, but casts 'index' to 'f32'
func.func @f(%a: index) { %0 = arith.index_castui %a : index to f32 return }
// -----
// CHECK: error: 'arith.maximumf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.maximumf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.maxnumf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.maxnumf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.maxsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.maxsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.maxui' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.maxui %a, %a : f32 return }
// -----
// CHECK: error: 'arith.minimumf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.minimumf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.minnumf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.minnumf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.minsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.minsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.minui' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.minui %a, %a : f32 return }
// -----
// CHECK: error: 'arith.mulf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.mulf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.muli' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.muli %a, %a : f32 return }
// -----
// CHECK: error: 'arith.mulsi_extended' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0:2 = arith.mulsi_extended %a, %a : f32 return }
// -----
// CHECK: error: 'arith.mului_extended' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0:2 = arith.mului_extended %a, %a : f32 return }
// -----
// CHECK: error: 'arith.negf' operand 'operand' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.negf %a : i32 return }
// -----
// CHECK: error: 'arith.ori' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.ori %a, %a : f32 return }
// -----
// CHECK: error: 'arith.remf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.remf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.remsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.remsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.remui' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.remui %a, %a : f32 return }
// -----
// CHECK: error: 'arith.select' needs operands and results of one shape, but has (vector<2xi1>, vector<3xf32>, vector<3xf32>) -> (vector<3xf32>)
func.func @f(%c: vector<2xi1>, %a: vector<3xf32>) { %0 = arith.select %c, %a, %a : vector<2xi1>, vector<3xf32> return }
// -----
// CHECK: error: 'arith.shli' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.shli %a, %a : f32 return }
// -----
// CHECK: error: 'arith.shrsi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.shrsi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.shrui' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.shrui %a, %a : f32 return }
// -----
// CHECK: error: 'arith.sitofp' operand 'in' must be a signless integer, or a vector or tensor of them, but is 'si32'
func.func @f(%a: si32) { %0 = arith.sitofp %a : si32 to f32 return }
// -----
// CHECK: error: 'arith.subf' operand 'lhs' must be a float, or a vector or tensor of them, but is 'i32'
func.func @f(%a: i32) { %0 = arith.subf %a, %a : i32 return }
// -----
// CHECK: error: 'arith.subi' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.subi %a, %a : f32 return }
// -----
// CHECK: error: 'arith.truncf' needs a narrower result, but casts 'f32' to 'f64'
func.func @f(%a: f32) { %0 = arith.truncf %a : f32 to f64 return }
// -----
// CHECK: error: 'arith.trunci' needs a narrower result, but casts 'i8' to 'i16'
func.func @f(%a: i8) { %0 = arith.trunci %a : i8 to i16 return }
// -----
// CHECK: error: 'arith.uitofp' needs operands and results of one shape, but has (tensor<2xi8>) -> (vector<2xf32>)
func.func @f(%a: tensor<2xi8>) { %0 = arith.uitofp %a : tensor<2xi8> to vector<2xf32> return }
// -----
// CHECK: error: 'arith.xori' operand 'lhs' must be a signless integer or index, or a vector or tensor of them, but is 'f32'
func.func @f(%a: f32) { %0 = arith.xori %a, %a : f32 return }

// -----

// CHECK: error: 'arith.constant' cannot make a memref; use memref.global
%0 = arith.constant dense<1.0> : memref<2xf32>
