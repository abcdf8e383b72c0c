// RUN: kiln run %O %s -e at --arg '[10, 20, 30]' --arg 2 | FileCheck %s --check-prefix=WITHIN
// RUN: not kiln run %O %s -e at --arg '[10, 20, 30]' --arg 3 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: not kiln run %O %s -e call_it --arg null 2>&1 | FileCheck %s --check-prefix=NULL
// RUN: not kiln run %O %s -e give_up 2>&1 | FileCheck %s --check-prefix=ABORT
// RUN: not kiln run %O %s -e recurse 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: not kiln run --no-raw-accesses %s -e give_up 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: kiln run %O %s -e negate --arg '[-170141183460469231731687303715884105727, 18446744073709551616]' | FileCheck %s --check-prefix=WIDE

// WITHIN: 30
func.func @at(%data: !llvm.ptr, %i: index) -> i64 {
  // REFUSED: :[[@LINE+1]]:{{[0-9]+}}: error: 'ptr.from_ptr' uses a raw pointer
  %start = ptr.from_ptr %data : !llvm.ptr -> memref<i64>
  %row = memref.reinterpret_cast %start to offset: [0], sizes: [3], strides: [1] : memref<i64> to memref<3xi64>
  // PAST: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}out of bounds
  %x = memref.load %row[%i] : memref<3xi64>
  return %x : i64
}

llvm.func @call_it(%function: !llvm.ptr) {
  // NULL: :[[@LINE+1]]:{{[0-9]+}}: error: calls a null pointer
  llvm.call %function() : !llvm.ptr, () -> ()
  llvm.return
}

llvm.func @abort()

llvm.func @give_up() {
  // ABORT: :[[@LINE+1]]:{{[0-9]+}}: error: the program called abort
  llvm.call @abort() : () -> ()
  llvm.unreachable
}

// DEEP: error: {{.*}}stack
llvm.func @recurse() {
  %self = llvm.mlir.addressof @recurse : !llvm.ptr
  llvm.call @call_it(%self) : (!llvm.ptr) -> ()
  llvm.return
}

// WIDE: [170141183460469231731687303715884105727, -18446744073709551616]
func.func @negate(%x: tensor<2xi128>) -> tensor<2xi128> {
  %zero = arith.constant dense<0> : tensor<2xi128>
  %y = arith.subi %zero, %x : tensor<2xi128>
  return %y : tensor<2xi128>
}
