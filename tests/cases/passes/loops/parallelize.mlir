// RUN: kiln opt %s --passes=parallelize | FileCheck %s --check-prefixes=CHECK,LOOSE --implicit-check-not=kiln.parallel --implicit-check-not=scf.parallel --implicit-check-not=scf.forall
// RUN: kiln opt %s --passes=parallelize --strict-fp | FileCheck %s --implicit-check-not=kiln.parallel
// RUN: kiln opt %s --passes=parallelize -O0 | FileCheck %s --check-prefix=QUICK --implicit-check-not=.parallel

// QUICK: scf.for

// CHECK-LABEL: func.func @only_the_outermost(
// CHECK:         kiln.parallel
func.func @only_the_outermost(%m: memref<?x?xf32>, %n: index, %x: f32) {
  scf.forall (%i) in (%n) {
    scf.forall (%j) in (%n) {
      memref.store %x, %m[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @small_work_stays(
func.func @small_work_stays(%m: memref<8xf32>, %x: f32) {
  scf.forall (%i) in (8) {
    memref.store %x, %m[%i] : memref<8xf32>
  }
  return
}

func.func private @unknown()
func.func private @prints(%i: index) {
  vector.print %i : index
  return
}
func.func private @prints_in_turn(%i: index) {
  call @prints(%i) : (index) -> ()
  return
}
func.func private @quiet() { return }

// CHECK-LABEL: func.func @order_that_shows(
func.func @order_that_shows(%n: index) {
  scf.forall (%i) in (%n) { func.call @unknown() : () -> () }
  scf.forall (%i) in (%n) { func.call @prints_in_turn(%i) : (index) -> () }
  return
}

// CHECK-LABEL: func.func @quiet_call(
// CHECK:         kiln.parallel
func.func @quiet_call(%n: index) {
  scf.forall (%i) in (%n) { func.call @quiet() : () -> () }
  return
}

// CHECK-LABEL: func.func @float_sum(
// LOOSE:         kiln.parallel
func.func @float_sum(%zero: index, %one: index, %n: index, %x: f32) -> f32 {
  %r = scf.parallel (%i) = (%zero) to (%n) step (%one) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %r : f32
}
