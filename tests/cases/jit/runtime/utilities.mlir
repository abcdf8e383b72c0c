// RUN: kiln run %O %s 2>%t | FileCheck %s --match-full-lines && FileCheck %s --check-prefix=STDERR <%t
// RUN: not kiln run -O0 %s -e sort_too_many 2>&1 | FileCheck %s --check-prefix=SORT

func.func private @printOpen()
func.func private @printClose()
func.func private @printComma()
func.func private @printNewline()
func.func private @print_f32(f32)
func.func private @printI64(i64)
func.func private @printU64(index)
func.func private @printF16(i16)
func.func private @printBF16(i16)
func.func private @printF32(f32)
func.func private @printF64(f64)
func.func private @printString(memref<3xi8>)
func.func private @printFlops(f64)
func.func private @rtclock() -> f64
func.func private @_mlir_ciface_nanoTime() -> i64
func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64
func.func private @memrefCopy(i64, memref<3xf32>, memref<3xf32>)
func.func private @stdSortF32(index, memref<3xf32>) attributes {llvm.emit_c_interface}

memref.global "private" constant @name : memref<3xi8> = dense<[104, 105, 0]>
memref.global "private" constant @mixed : memref<3xf32> = dense<[2.0, 1.0, 3.0]>

func.func private @scalars() {
  %minus = arith.constant -1 : i64
  %all = arith.constant -1 : index
  %bits = arith.constant 0x3E00 : i16
  %third = arith.constant 0.333333333 : f32
  %large = arith.constant 2.5e9 : f64
  %name = memref.get_global @name : memref<3xi8>
  call @printOpen() : () -> ()
  call @printI64(%minus) : (i64) -> ()
  call @printComma() : () -> ()
  call @printU64(%all) : (index) -> ()
  call @printComma() : () -> ()
  call @printF16(%bits) : (i16) -> ()
  call @printComma() : () -> ()
  call @printBF16(%bits) : (i16) -> ()
  call @printComma() : () -> ()
  call @printF32(%third) : (f32) -> ()
  call @printComma() : () -> ()
  call @printF64(%large) : (f64) -> ()
  call @printComma() : () -> ()
  call @printString(%name) : (memref<3xi8>) -> ()
  call @printClose() : () -> ()
  call @printNewline() : () -> ()
  // CHECK: ( -1, 18446744073709551615, 1.5, 0.125, 0.333333, 2.5e+09, hi )
  call @print_f32(%third) : (f32) -> ()
  call @printNewline() : () -> ()
  // CHECK-NEXT: 0.333333
  call @printFlops(%large) : (f64) -> ()
  // STDERR: 2.500000 GFLOPS
  return
}

func.func private @clocks() {
  %before = call @_mlir_ciface_nanoTime() : () -> i64
  %now = call @rtclock() : () -> f64
  %after = call @_mlir_ciface_nanoTime() : () -> i64
  %year_2001 = arith.constant 1.0e9 : f64
  %is_recent = arith.cmpf ogt, %now, %year_2001 : f64
  %has_advanced = arith.cmpi sge, %after, %before : i64
  %both = arith.andi %is_recent, %has_advanced : i1
  vector.print %both : i1
  // CHECK-NEXT: 1
  return
}

func.func private @arrays() {
  %c3 = arith.constant 3 : index
  %size = arith.constant 4 : i64
  %mixed = memref.get_global @mixed : memref<3xf32>
  %copy = memref.alloca() : memref<3xf32>
  %expected = memref.cast %mixed : memref<3xf32> to memref<*xf32>
  %actual = memref.cast %copy : memref<3xf32> to memref<*xf32>
  call @memrefCopy(%size, %mixed, %copy) : (i64, memref<3xf32>, memref<3xf32>) -> ()
  %none = call @verifyMemRefF32(%actual, %expected) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %none : i64
  // CHECK-NEXT: 0
  call @stdSortF32(%c3, %copy) : (index, memref<3xf32>) -> ()
  %two = call @verifyMemRefF32(%actual, %expected) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %two : i64
  // CHECK-NEXT: 2
  // STDERR-NEXT: 1 != 2 offset = 0
  // STDERR-NEXT: 2 != 1 offset = 1
  return
}

func.func @main() {
  call @scalars() : () -> ()
  call @clocks() : () -> ()
  call @arrays() : () -> ()
  return
}

// SORT: error: {{.*}}cannot sort 4 elements of 3
func.func @sort_too_many() {
  %c4 = arith.constant 4 : index
  %items = memref.alloca() : memref<3xf32>
  call @stdSortF32(%c4, %items) : (index, memref<3xf32>) -> ()
  return
}
