// An enum attribute may be written with its name after a dot, or inside the dialect's brackets.
// RUN: kiln opt %s --emit=generic | FileCheck %s
// RUN: mlir-opt %s --allow-unregistered-dialect | kiln opt - --emit=generic | FileCheck %s
// RUN: sed 's/kind<mul>/kind<mull>/' %s | not kiln opt - 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: error: expected one of add, mul

#flags = #arith<overflow<nsw, nuw>>

func.func @long_forms(%x: f32, %i: index) attributes {
  a = #linalg<iterator_type<reduction>>, b = #vector<kind<mul>>, c = #other<kind mul>} {
  // CHECK: fastmath = #arith.fastmath<nnan,ninf>
  %sum = "arith.addf"(%x, %x) <{fastmath = #arith<fastmath<nnan, ninf>>}> : (f32, f32) -> f32
  // CHECK: overflowFlags = #arith.overflow<nsw,nuw>
  %twice = "arith.addi"(%i, %i) <{overflowFlags = #flags}> : (index, index) -> index
  // CHECK: pred = #index<cmp_predicate ult>
  %less = "index.cmp"(%i, %twice) <{pred = #index< cmp_predicate   ult >}> : (index, index) -> i1
  return
}
// CHECK: a = #linalg.iterator_type<reduction>, b = #vector.kind<mul>, c = #other<kind mul>
