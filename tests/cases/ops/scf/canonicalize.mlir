// RUN: kiln opt %s --passes=canonicalize | FileCheck %s

func.func private @effect(index) -> index

// CHECK-LABEL: func.func @short_loops(
// CHECK:         %[[ONCE:.+]] = {{.*}}call @effect(%x)
// CHECK-NEXT:    %[[TWICE:.+]] = scf.for
// CHECK:         return %x, %[[ONCE]], %[[TWICE]]
func.func @short_loops(%x: index) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %never = scf.for %i = %c5 to %c0 step %c4 iter_args(%a = %x) -> index {
    %b = func.call @effect(%a) : (index) -> index
    scf.yield %b : index
  }
  %once = scf.for %i = %c0 to %c4 step %c4 iter_args(%a = %x) -> index {
    %b = func.call @effect(%a) : (index) -> index
    scf.yield %b : index
  }
  %twice = scf.for %i = %c0 to %c5 step %c4 iter_args(%a = %x) -> index {
    %b = func.call @effect(%a) : (index) -> index
    scf.yield %b : index
  }
  return %never, %once, %twice : index, index, index
}

// CHECK-LABEL: func.func @idle_carried_values(
// CHECK:         %[[R:.+]] = scf.for {{.*}} iter_args(%live = %x) -> (index)
// CHECK:         return %x, %[[R]]
func.func @idle_carried_values(%x: index, %n: index) -> (index, index) {
  %r:3 = scf.for %i = %x to %n step %n iter_args(%same = %x, %unread = %x, %live = %x)
      -> (index, index, index) {
    %b = func.call @effect(%live) : (index) -> index
    scf.yield %same, %i, %b : index, index, index
  }
  return %r#0, %r#2 : index, index
}

// CHECK-LABEL: func.func @branches(
// CHECK-NEXT:    %[[TAKEN:.+]] = {{.*}}call @effect(%y)
// CHECK-NEXT:    %[[PICKED:.+]] = arith.select %c, %x, %y
// CHECK-NEXT:    %[[KEPT:.+]] = scf.if %c -> (index)
// CHECK:         return %[[TAKEN]], %[[PICKED]], %[[KEPT]]
func.func @branches(%c: i1, %x: index, %y: index) -> (index, index, index) {
  %false = arith.constant false
  %taken = scf.if %false -> index {
    scf.yield %x : index
  } else {
    %b = func.call @effect(%y) : (index) -> index
    scf.yield %b : index
  }
  %r:2 = scf.if %c -> (index, index) {
    %b = func.call @effect(%x) : (index) -> index
    scf.yield %x, %b : index, index
  } else {
    scf.yield %y, %y : index, index
  }
  return %taken, %r#0, %r#1 : index, index, index
}

// CHECK-LABEL: func.func @regions_that_run_once(
// CHECK-NEXT:    %[[KEPT:.+]] = scf.execute_region -> index no_inline
// CHECK:         return %y, %x, %[[KEPT]], %x
func.func @regions_that_run_once(%x: index, %y: index) -> (index, index, index, index) {
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  %case = scf.index_switch %c2 -> index
  case 2 { scf.yield %y : index }
  default { scf.yield %x : index }
  %plain = scf.execute_region -> index { scf.yield %x : index }
  %kept = scf.execute_region -> index no_inline { scf.yield %x : index }
  %stopped = scf.while (%a = %x) : (index) -> index {
    scf.condition(%false) %a : index
  } do {
  ^bb0(%a: index):
    %b = func.call @effect(%a) : (index) -> index
    scf.yield %b : index
  }
  return %case, %plain, %kept, %stopped : index, index, index, index
}

// CHECK-LABEL: func.func @invariant_in_while(
// CHECK:         %[[R:.+]] = scf.while (%i = %x) : (index) -> index
// CHECK:         arith.cmpi slt, %i, %n
// CHECK:         return %[[R]], %n
func.func @invariant_in_while(%x: index, %n: index) -> (index, index) {
  %r:2 = scf.while (%i = %x, %limit = %n) : (index, index) -> (index, index) {
    %more = arith.cmpi slt, %i, %limit : index
    scf.condition(%more) %i, %limit : index, index
  } do {
  ^bb0(%j: index, %end: index):
    %next = func.call @effect(%j) : (index) -> index
    scf.yield %next, %end : index, index
  }
  return %r#0, %r#1 : index, index
}
