// RUN: kiln run %O %s | FileCheck %s
// RUN: kiln opt %s --emit=generic | mlir-opt | kiln opt - | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s

module @named {
  func.func private @there_and_back(%x: i32) -> i32 attributes {no_inline} {
    %there = builtin.unrealized_conversion_cast %x : i32 to f64
    %back = builtin.unrealized_conversion_cast %there : f64 to i32
    return %back : i32
  }

  // CHECK: {{^}}42
  func.func @main() -> i32 {
    %x = arith.constant 42 : i32
    %y = call @there_and_back(%x) : (i32) -> i32
    return %y : i32
  }
}
