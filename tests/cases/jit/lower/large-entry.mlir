// An entry with a large frame is reached through a guard, which begins the call to learn the
// stack's limit, and hands the arguments on as they came.
// RUN: kiln opt %s -O0 --emit=llvm | FileCheck %s --implicit-check-not=define

// CHECK:      define i32 @entry.f(ptr %0, ptr %1, ptr %2)
// CHECK:      call i32 @rt_enter(
// CHECK:      icmp ugt
// CHECK:      call i32 @body.entry.f(ptr %0, ptr %1, ptr %2)
// CHECK-NEXT: call i32 @rt_leave(
// CHECK:      define internal i32 @body.entry.f(
func.func @f(%a: vector<1024xi32>) -> vector<1024xi32> {
  %b = arith.addi %a, %a : vector<1024xi32>
  %c = arith.muli %b, %a : vector<1024xi32>
  return %c : vector<1024xi32>
}
