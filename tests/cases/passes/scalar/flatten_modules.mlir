// RUN: split-file %s %t
// RUN: kiln run %O %t/lone.mlir | FileCheck %s --check-prefix=LONE
// RUN: kiln opt %t/clash.mlir --passes=flatten-modules | FileCheck %s --check-prefix=CLASH
// RUN: kiln run %O %t/clash.mlir | FileCheck %s --check-prefix=RESULT
// RUN: not kiln run %t/disagree.mlir 2>&1 | FileCheck %s --check-prefix=DISAGREE

//--- lone.mlir
// LONE: 7
module @outer {
  module @inner {
    func.func @main() -> i32 {
      %0 = arith.constant 7 : i32
      return %0 : i32
    }
  }
}

//--- clash.mlir
// CLASH:      func.func private @part()
// CLASH-NOT:  module
// CLASH:      func.func private @"library::part"()
// CLASH:      func.func @offered()
// CLASH-NEXT: call @"library::part"()
// RESULT: 21
func.func private @offered() -> i32
func.func private @part() -> i32 {
  %0 = arith.constant 1 : i32
  return %0 : i32
}
func.func @main() -> i32 {
  %0 = call @part() : () -> i32
  %1 = call @offered() : () -> i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
module @library {
  func.func private @part() -> i32 {
    %0 = arith.constant 20 : i32
    return %0 : i32
  }
  func.func @offered() -> i32 {
    %0 = call @part() : () -> i32
    return %0 : i32
  }
}

//--- disagree.mlir
// DISAGREE: error: 'func.func' declares @hook as '(f32) -> ()', but another module has it as '(i32) -> ()'
module { func.func private @hook(i32) }
module { func.func private @hook(f32) }
func.func @main() { return }
