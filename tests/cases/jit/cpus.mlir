// RUN: kiln opt %s --emit=asm --cpu=x86-64 | FileCheck %s --check-prefix=SSE
// RUN: kiln opt %s --emit=asm --cpu=haswell | FileCheck %s --check-prefix=AVX2
// RUN: kiln opt %s --emit=asm --cpu=sapphirerapids | FileCheck %s --check-prefix=AVX512
// RUN: kiln opt %s --emit=asm --cpu=armv8-a | FileCheck %s --check-prefix=NEON
// RUN: kiln opt %s --emit=asm --cpu=neoverse-v2 | FileCheck %s --check-prefix=NEON
// RUN: not kiln opt %s --emit=asm --cpu=haswel 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// A loop of unknown length is vectorized at the CPU's full width, though it can be cancelled.
// SSE: addps {{.*}}%xmm
// AVX2: vaddps {{.*}}%ymm
// AVX512: vaddps {{.*}}%zmm
// NEON: fadd v{{[0-9]+}}.4s
// UNKNOWN: unknown CPU 'haswel'; did you mean 'haswell'?
func.func @double(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %m[%i] : memref<?xf32>
    %y = arith.addf %x, %x : f32
    memref.store %y, %m[%i] : memref<?xf32>
  }
  return
}
