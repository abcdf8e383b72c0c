// RUN: not kiln opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: 'ub.poison' needs a poison attribute as its value, got 1 : i32
func.func @f() { %0 = "ub.poison"() <{value = 1 : i32}> : () -> i32 return }
// -----
// CHECK: error: 'ub.unreachable' needs 0 operands, but has 1
func.func @f(%a: i32) { "ub.unreachable"(%a) : (i32) -> () }
