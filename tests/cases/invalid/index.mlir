// RUN: not kiln opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: 'index.add' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.add"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.and' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.and"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.bool.constant' attribute 'value' must be true or false, but is 1 : i32
func.func @f() { %0 = "index.bool.constant"() <{value = 1 : i32}> : () -> i1 return }
// -----
// CHECK: error: 'index.casts' needs index on one side and an integer on the other, but casts 'i32' to 'i64'
func.func @f(%a: i32) { %0 = index.casts %a : i32 to i64 return }
// -----
// CHECK: error: 'index.castu' needs index on one side and an integer on the other, but casts 'i32' to 'i64'
func.func @f(%a: i32) { %0 = index.castu %a : i32 to i64 return }
// -----
// CHECK: error: 'index.ceildivs' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.ceildivs"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.ceildivu' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.ceildivu"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.cmp' needs the attribute 'pred'
func.func @f(%a: index, %b: index) { %0 = "index.cmp"(%a, %b) : (index, index) -> i1 return }
// -----
// CHECK: error: 'index.constant' attribute 'value' must be an index, but is 1 : i32
func.func @f() { %0 = "index.constant"() <{value = 1 : i32}> : () -> index return }
// -----
// CHECK: error: 'index.divs' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.divs"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.divu' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.divu"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.floordivs' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.floordivs"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.maxs' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.maxs"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.maxu' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.maxu"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.mins' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.mins"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.minu' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.minu"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.mul' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.mul"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.or' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.or"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.rems' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.rems"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.remu' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.remu"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.shl' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.shl"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.shrs' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.shrs"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.shru' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.shru"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.sizeof' result 'result' must be index, but is 'i32'
func.func @f() { %0 = "index.sizeof"() : () -> i32 return }
// -----
// CHECK: error: 'index.sub' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.sub"(%a, %b) : (index, i32) -> index return }
// -----
// CHECK: error: 'index.xor' operand 'rhs' must be index, but is 'i32'
func.func @f(%a: index, %b: i32) { %0 = "index.xor"(%a, %b) : (index, i32) -> index return }
