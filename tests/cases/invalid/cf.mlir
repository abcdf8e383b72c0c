// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'cf.assert' {{.*}}must be i1
func.func @f(%k: i32) {
  "cf.assert"(%k) <{msg = "no"}> : (i32) -> ()
  return
}

// -----

// CHECK: error: 'cf.br' 
func.func @f(%x: f32) {
  cf.br ^next(%x : f32)
^next(%a: i32):
  return
}

// -----

// CHECK: error: 'cf.cond_br' needs a weight for each of its 2 successors, got 3
func.func @f(%c: i1) {
  cf.cond_br %c weights([1, 2, 3]), ^next, ^next
^next:
  return
}

// -----

// CHECK: error: 'cf.switch' needs a value for each of its 1 cases
func.func @f(%k: i32) {
  "cf.switch"(%k)[^next, ^next] <{case_operand_segments = array<i32: 0>,
      operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

// CHECK: error: 'cf.switch' needs 'case_operand_segments' to share
func.func @f(%k: i32) {
  "cf.switch"(%k)[^next, ^next] <{case_operand_segments = array<i32: 3>,
      case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
