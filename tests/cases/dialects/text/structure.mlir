// RUN: kiln opt %s --allow-unregistered-dialect --print-locations 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARNING < %t
// RUN: kiln opt %s --allow-unregistered-dialect 2>%t | mlir-opt --allow-unregistered-dialect -o %t

#early = loc("model.py":3:4)

// CHECK-LABEL: func.func @locations(%x: i32)
// CHECK-NEXT: loc("model.py":3:4)
// CHECK-NEXT: loc("layer"("model.py":7:1 to :9))
// CHECK-NEXT: loc(callsite("f"("model.py":3:4) at fused<"cse">["a",unknown]))
func.func @locations(%x: i32 loc(#late)) {
  %0 = arith.addi %x, %x : i32 loc(#early)
  %1 = arith.addi %x, %x : i32 loc(#late)
  return loc(callsite("f"(#early) at fused<"cse">["a", unknown]))
}

// CHECK-LABEL: func.func @uses_before_definitions
// CHECK:      ^bb1:
// CHECK-NEXT:   return %late#1 : i32
// CHECK:      %late:2 = "my.pair"() <{p = 1 : i64}> ({
// CHECK-NEXT: ^bb0(%a: f32):
// CHECK:      }) {q} : () -> (i1, i32)
func.func @uses_before_definitions() -> i32 {
  cf.br ^define
^use:
  return %late#1 : i32
^define:
  %late:2 = "my.pair"() <{p = 1}> ({
  ^entry(%a: f32):
    "my.end"() : () -> ()
  }) {q} : () -> (i1, i32)
  cf.br ^use
}

// CHECK-LABEL: func.func @generic_form
// CHECK-NEXT: memref.alloc(%n) {alignment = 64 : i64} : memref<?xf32>
"func.func"() <{sym_name = "generic_form", function_type = (index) -> ()}> ({
^bb0(%n: index):
  %0 = "memref.alloc"(%n) <{alignment = 64, operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<?xf32>
  "func.return"() : () -> ()
}) : () -> ()

// WARNING: warning: 'memref.alloc' ignores the attribute 'alignmnt'; did you mean 'alignment'?
func.func @near_miss() {
  %0 = memref.alloc() {alignmnt = 64} : memref<f32>
  return
}

// WARNING: structure.mlir:[[@LINE+5]]:3: warning: skipping 'transform.named_sequence'
// CHECK:      module @inner attributes {transform.with_named_sequence} {
// CHECK-NEXT:   func.func private @locations()
// CHECK-NEXT: }
module @inner attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly})
      -> !transform.any_op {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.yield %0 : !transform.any_op
  }
  func.func private @locations()
}

#late = loc("layer"("model.py":7:1 to :9))
