// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: mlir-opt %s | kiln opt --emit=generic - | mlir-opt -o /dev/null

!raw = !ptr.ptr<#ptr.generic_space>
!row = memref<?xi32, #ptr.generic_space>

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %five = arith.constant 5 : i32
  %buffer = memref.alloc(%c3) : !row
  %first = ptr.to_ptr %buffer : !row -> !raw
  %step = ptr.type_offset i32 : index
  %bytes = arith.muli %step, %c2 : index
  %last = ptr.ptr_add inbounds %first, %bytes : !raw, index
  ptr.store %five, %last alignment = 4 : i32, !raw
  %stored = memref.load %buffer[%c2] : !row
  vector.print %stored : i32 // CHECK: 5

  %metadata = ptr.get_metadata %buffer : !row
  %same = ptr.from_ptr %first metadata %metadata : !raw -> !row
  %ten = arith.addi %stored, %five : i32
  memref.store %ten, %same[%c2] : !row
  %read = ptr.load volatile %last : !raw -> i32
  vector.print %read : i32 // CHECK-NEXT: 10

  %null = ptr.constant #ptr.null : !raw
  %fixed = ptr.constant #ptr.address<0x40> : !raw
  %distance = ptr.ptr_diff %fixed, %null : !raw -> i64
  vector.print %distance : i64 // CHECK-NEXT: 64
  return
}
