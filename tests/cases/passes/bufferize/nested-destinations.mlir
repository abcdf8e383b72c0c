// RUN: kiln opt %s --explain-copies -O2 -o /dev/null 2>&1 | grep -c 'copy of' | FileCheck %s --check-prefix=COPIES
// RUN: kiln run %s %O -e grow --arg '[1, 2]' --arg 9 --arg 1 | FileCheck %s

// Each pad is computed within the next, as deep as the analysis sees. Past that, one copy starts a
// new nest.
// COPIES: {{^2$}}
// CHECK: [1, 2, 9, 9, 9, 9, 9, 9, 9, 9, 9]

!t = tensor<?xf32>

func.func @grow(%v0: !t, %x: f32, %n: index) -> !t {
  %v1 = tensor.pad %v0 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v2 = tensor.pad %v1 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v3 = tensor.pad %v2 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v4 = tensor.pad %v3 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v5 = tensor.pad %v4 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v6 = tensor.pad %v5 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v7 = tensor.pad %v6 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v8 = tensor.pad %v7 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  %v9 = tensor.pad %v8 low[0] high[%n] { ^bb0(%k: index): tensor.yield %x : f32 } : !t to !t
  return %v9 : !t
}
