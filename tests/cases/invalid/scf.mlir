// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'scf.condition' needs 1 forwarded values, got 0
func.func @f(%c: i1) {
  %r = scf.while : () -> f32 {
    scf.condition(%c)
  } do {
^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

// CHECK: error: 'scf.while' needs region #0 to end in 'scf.condition'
func.func @f() {
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

// CHECK: error: 'scf.execute_region' needs 0 region arguments, got 1
func.func @f() {
  scf.execute_region {
^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

// CHECK: error: 'scf.yield' needs #0 of its operands to be f32, got index
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 { scf.yield %i : index }
  return
}

// -----

// CHECK: error: 'scf.for' needs 1 region arguments, got 0
func.func @f(%n: index) {
  "scf.for"(%n, %n, %n) ({ scf.yield }) : (index, index, index) -> ()
  return
}

// -----

// CHECK: error: 'scf.forall' needs 2 entries in 'staticUpperBound', got 1
func.func @f() {
  scf.forall (%i, %j) in (4) {}
  return
}

// -----

// CHECK: error: 'scf.forall.in_parallel' may hold only
func.func @f(%x: f32) {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel { %y = arith.addf %x, %x : f32 }
  }
  return
}

// -----

// CHECK: error: 'tensor.parallel_insert_slice' may only insert into a shared output
func.func @f(%t: tensor<4xf32>) {
  %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %o into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}

// -----

// CHECK: error: 'scf.if' needs an else region
func.func @f(%c: i1, %x: f32) {
  %r = scf.if %c -> f32 { scf.yield %x : f32 }
  return
}

// -----

// CHECK: error: 'scf.index_switch' has the case 1 twice
func.func @f(%n: index) {
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default { scf.yield }
  return
}

// -----

// CHECK: error: 'scf.parallel' needs as many lower bounds, upper bounds and steps
func.func @f(%n: index) {
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {}
  return
}

// -----

// CHECK: error: 'scf.reduce' needs a region for each of its 1 operands, got 0
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 { scf.reduce(%x : f32) }
  return
}

// -----

// CHECK: error: 'scf.reduce.return' needs #0 of its operands to be f32, got index
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %i : index
    }
  }
  return
}
