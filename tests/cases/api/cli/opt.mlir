// RUN: kiln opt - < %s | FileCheck %s --check-prefix=MLIR
// RUN: cp %s %t && kiln opt %t -o %t && FileCheck %s --check-prefix=MLIR < %t
// RUN: kiln opt %s --emit=generic | FileCheck %s --check-prefix=GENERIC
// RUN: kiln opt %s --emit=bufferized | FileCheck %s --check-prefix=BUFFERS
// RUN: kiln opt %s --emit=llvm -O0 | FileCheck %s --check-prefix=LLVM
// RUN: kiln opt %s --emit=asm | FileCheck %s --check-prefix=ASM
// RUN: kiln opt %s --passes=cse,dce --print-ir-after=cse --time-passes 2>&1 | FileCheck %s --check-prefix=PASSES
// RUN: kiln opt %s --passes=canonicalise 2>%t; test $? = 2 && FileCheck %s --check-prefix=TYPO < %t
// RUN: kiln opt %s --emit=c 2>%t; test $? = 2
// RUN: kiln opt %s --no-such-option 2>%t; test $? = 2
// RUN: kiln opt 2>%t; test $? = 2
// RUN: kiln opt %t.absent 2>%t; test $? = 1 && grep -q 'cannot read' %t
// RUN: kiln opt %s -o %t.absent/out 2>%t; test $? = 1 && grep -q 'cannot write' %t
// RUN: kiln otp %s 2>%t; test $? = 2
// RUN: kiln opt --help | grep canonicalize

// MLIR: %sum = arith.addf %t, %t : tensor<4xf32>
// GENERIC: %sum = "arith.addf"(%t, %t)
// BUFFERS: func.func @twice(%{{.*}}: memref<4xf32
// LLVM: define {{.*}}twice
// ASM: .text
// PASSES: IR after cse
// PASSES: ms cse
// PASSES-NEXT: ms dce
// TYPO: unknown pass 'canonicalise'; did you mean 'canonicalize'?
func.func @twice(%t: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %t, %t : tensor<4xf32>
  return %sum : tensor<4xf32>
}
