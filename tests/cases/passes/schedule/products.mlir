// RUN: kiln opt %s --cpu=x86-64-v4 --passes=generalize,canonicalize,schedule,canonicalize,cse | FileCheck %s
// RUN: kiln opt %s --cpu=x86-64-v4 --strict-fp --passes=generalize,canonicalize,schedule | FileCheck %s --check-prefix=STRICT
// STRICT-NOT: math.fma

// A loop in the body is the reduction, and what follows it finishes the totals in their registers.
// CHECK-LABEL: func.func @dense_layer(
// CHECK:       kiln.parallel
// CHECK:       kiln.scratch
// CHECK:       math.fma {{.*}} : vector<16xf32>
// CHECK:       arith.maximumf {{.*}} : vector<16xf32>
// CHECK-NOT:   kiln.parallel
// CHECK-NOT:   linalg
func.func @dense_layer(%x: memref<96x256xf32>, %w: memref<256x128xf32>) -> memref<96x128xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %depth = arith.constant 256 : index
  %y = kiln.alloc_result 0 () : memref<96x128xf32>
  linalg.map outs(%y : memref<96x128xf32>) (%out: f32) {
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = scf.for %k = %c0 to %depth step %c1 iter_args(%partial = %zero) -> f32 {
      %a = memref.load %x[%i, %k] : memref<96x256xf32>
      %b = memref.load %w[%k, %j] : memref<256x128xf32>
      %product = arith.mulf %a, %b : f32
      %next = arith.addf %partial, %product : f32
      scf.yield %next : f32
    } {kiln.reduction}
    %r = arith.maximumf %sum, %zero : f32
    linalg.yield %r : f32
  }
  return %y : memref<96x128xf32>
}

// Arguments may overlap, so the fill must finish before the product starts.
// CHECK-LABEL: func.func @fill_may_hit_an_input(
// CHECK:       vector.store
// CHECK:       kiln.scratch
// CHECK:       math.fma
func.func @fill_may_hit_an_input(%x: memref<96x256xf32>, %w: memref<256x128xf32>, %y: memref<96x128xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%y : memref<96x128xf32>)
  linalg.matmul ins(%x, %w : memref<96x256xf32>, memref<256x128xf32>) outs(%y : memref<96x128xf32>)
  return
}

// CHECK-LABEL: func.func @an_even_depth_goes_in_pairs(
// CHECK:       vector.bitcast {{.*}} : vector<16xi32> to vector<32xi16>
func.func @an_even_depth_goes_in_pairs(%x: memref<64x200xi16>, %w: memref<200x64xi16>, %y: memref<64x64xi32>) {
  linalg.matmul ins(%x, %w : memref<64x200xi16>, memref<200x64xi16>) outs(%y : memref<64x64xi32>)
  return
}

// CHECK-LABEL: func.func @bytes_multiply_as_floats(
// CHECK:       math.fma {{.*}} : vector<16xf32>
// CHECK:       arith.fptosi
// STRICT-LABEL: func.func @bytes_multiply_as_floats(
func.func @bytes_multiply_as_floats(%x: memref<64x2001xi8>, %w: memref<2001x64xi8>, %y: memref<64x64xi32>) {
  linalg.matmul ins(%x, %w : memref<64x2001xi8>, memref<2001x64xi8>) outs(%y : memref<64x64xi32>)
  return
}

// Products of 16-bit integers would not be exact.
// CHECK-LABEL: func.func @shorts_do_not(
// CHECK-NOT:   f32
// CHECK:       arith.muli {{.*}} : vector<16xi32>
func.func @shorts_do_not(%x: memref<64x201xi16>, %w: memref<201x64xi16>, %y: memref<64x64xi32>) {
  linalg.matmul ins(%x, %w : memref<64x201xi16>, memref<201x64xi16>) outs(%y : memref<64x64xi32>)
  return
}
