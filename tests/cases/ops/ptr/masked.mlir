// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: mlir-opt %s | kiln opt --emit=generic - | mlir-opt -o /dev/null

!raw = !ptr.ptr<#ptr.generic_space>
!raws = vector<4x!ptr.ptr<#ptr.generic_space>>
!row = memref<4xi32, #ptr.generic_space>

func.func @main() {
  %buffer = memref.alloc() : !row
  %first = ptr.to_ptr %buffer : !row -> !raw
  %all = arith.constant dense<true> : vector<4xi1>
  %some = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %idle = arith.constant dense<-1> : vector<4xi32>
  %counts = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  ptr.masked_store %counts, %first, %all alignment = 4 : vector<4xi32>, !raw
  %loaded = ptr.masked_load %first, %some, %idle : !raw -> vector<4xi32>
  vector.print %loaded : vector<4xi32> // CHECK: ( 1, -1, 3, 4 )

  // The lane that is masked off points nowhere.
  %offsets = arith.constant dense<[0, 1000000000, -8, -12]> : vector<4xi32>
  %twelve = arith.constant 12 : index
  %spread = ptr.ptr_add %first, %offsets : !raw, vector<4xi32>
  %each = ptr.ptr_add %spread, %twelve : !raws, index
  %gathered = ptr.gather %each, %some, %idle alignment = 4 : !raws -> vector<4xi32>
  vector.print %gathered : vector<4xi32> // CHECK-NEXT: ( 4, -1, 2, 1 )

  %none = arith.constant dense<0> : vector<4xindex>
  %same = ptr.ptr_add %each, %none : !raws, vector<4xindex>
  ptr.scatter %counts, %same, %some : vector<4xi32>, !raws
  %after = ptr.masked_load %first, %all, %idle : !raw -> vector<4xi32>
  vector.print %after : vector<4xi32> // CHECK-NEXT: ( 4, 3, 3, 1 )
  return
}
