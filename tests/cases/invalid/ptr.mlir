// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'ptr.from_ptr' needs metadata
llvm.func @f(%p: !ptr.ptr<#ptr.generic_space>) {
  %0 = ptr.from_ptr %p : !ptr.ptr<#ptr.generic_space> -> memref<?xf32, #ptr.generic_space>
  llvm.return
}

// -----

// CHECK: error: 'ptr.ptr_add'
%0:2 = "ptr.ptr_add"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.constant'
%0:2 = "ptr.constant"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.ptr_diff'
%0:2 = "ptr.ptr_diff"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.get_metadata'
%0:2 = "ptr.get_metadata"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.load'
%0:2 = "ptr.load"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.store'
%0:2 = "ptr.store"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.to_ptr'
%0:2 = "ptr.to_ptr"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.type_offset'
%0:2 = "ptr.type_offset"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.gather'
%0:2 = "ptr.gather"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.masked_load'
%0:2 = "ptr.masked_load"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.masked_store'
%0:2 = "ptr.masked_store"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.scatter'
%0:2 = "ptr.scatter"() : () -> (index, index)

// -----

// CHECK: error: 'ptr.gather' needs as many lanes
func.func @f(%ps: vector<2x!ptr.ptr<#ptr.generic_space>>, %mask: vector<4xi1>, %idle: vector<4xf32>) {
  %0 = ptr.gather %ps, %mask, %idle : vector<2x!ptr.ptr<#ptr.generic_space>> -> vector<4xf32>
  return
}
