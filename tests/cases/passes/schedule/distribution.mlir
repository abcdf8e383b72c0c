// Outputs that are indexed by different loops get a kernel each, unless one overwrites an input.
// RUN: kiln run %s %O | FileCheck %s

#each = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>

func.func private @double_and_sum(%a: memref<?xf32>, %sum: memref<f32>) attributes {no_inline} {
  linalg.generic {indexing_maps = [#each, #each, #all], iterator_types = ["reduction"]}
      ins(%a : memref<?xf32>) outs(%a, %sum : memref<?xf32>, memref<f32>) {
  ^bb0(%x: f32, %unused: f32, %so_far: f32):
    %double = arith.addf %x, %x : f32
    %next = arith.addf %so_far, %x : f32
    linalg.yield %double, %next : f32, f32
  }
  return
}

// CHECK: {{^}}65{{$}}
func.func @main() {
  %size = arith.constant 64 : index
  %one = arith.constant 1.0 : f32
  %a = memref.alloc(%size) : memref<?xf32>
  %sum = memref.alloc() : memref<f32>
  linalg.fill ins(%one : f32) outs(%a : memref<?xf32>)
  memref.store %one, %sum[] : memref<f32>
  call @double_and_sum(%a, %sum) : (memref<?xf32>, memref<f32>) -> ()
  %total = memref.load %sum[] : memref<f32>
  vector.print %total : f32
  return
}
