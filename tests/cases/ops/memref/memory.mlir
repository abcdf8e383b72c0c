// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln opt - | mlir-opt | kiln run -O0 - | FileCheck %s --match-full-lines

func.func private @hide(%x: index) -> index attributes {no_inline} { return %x : index }

memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" @counter : memref<i32> = dense<40> {alignment = 64 : i64}
memref.global "private" @blank : memref<2xf32> = uninitialized

func.func @globals() {
  %c1 = arith.constant 1 : index
  %i = call @hide(%c1) : (index) -> index
  %table = memref.get_global @table : memref<2x3xi32>
  memref.prefetch %table[%i, %i], read, locality<3>, data : memref<2x3xi32>
  %five = memref.load %table[%i, %i] : memref<2x3xi32>
  vector.print %five : i32 // CHECK: 5

  %counter = memref.get_global @counter : memref<i32>
  %before = memref.atomic_rmw addi %five, %counter[] : (i32, memref<i32>) -> i32
  vector.print %before : i32 // CHECK-NEXT: 40
  %between = memref.generic_atomic_rmw %counter[] : memref<i32> {
  ^bb0(%now: i32):
    %twice = arith.addi %now, %now : i32
    memref.atomic_yield %twice : i32
  }
  vector.print %between : i32 // CHECK-NEXT: 45
  %after = memref.load %counter[] : memref<i32>
  vector.print %after : i32 // CHECK-NEXT: 90

  %blank = memref.get_global @blank : memref<2xf32>
  %low = arith.constant 1.5 : f32
  %high = arith.constant 2.5 : f32
  memref.store %low, %blank[%i] {nontemporal = true} : memref<2xf32>
  %old = memref.atomic_rmw maximumf %high, %blank[%i] : (f32, memref<2xf32>) -> f32
  %new = memref.load %blank[%i] : memref<2xf32>
  vector.print %old : f32 // CHECK-NEXT: 1.5
  vector.print %new : f32 // CHECK-NEXT: 2.5
  return
}

func.func @allocations() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c64 = arith.constant 64 : index
  %c100 = arith.constant 100 : index
  %n = call @hide(%c2) : (index) -> index
  %small = memref.alloc(%n) {alignment = 64} : memref<?xindex>
  %aligned = memref.assume_alignment %small, 64 : memref<?xindex>
  %address = memref.extract_aligned_pointer_as_index %aligned : memref<?xindex> -> index
  %excess = arith.remui %address, %c64 : index
  vector.print %excess : index // CHECK-NEXT: 0

  memref.store %c64, %aligned[%c0] : memref<?xindex>
  %large = memref.realloc %small(%c100) : memref<?xindex> to memref<?xindex>
  %kept = memref.load %large[%c0] : memref<?xindex>
  vector.print %kept : index // CHECK-NEXT: 64
  %size = memref.dim %large, %c0 : memref<?xindex>
  vector.print %size : index // CHECK-NEXT: 100

  %copied = memref.alloca_scope -> (index) {
    %stack = memref.alloca(%size) : memref<?xindex>
    %from, %to = memref.distinct_objects %large, %stack : memref<?xindex>, memref<?xindex>
    memref.copy %from, %to : memref<?xindex> to memref<?xindex>
    %first = memref.load %to[%c0] : memref<?xindex>
    memref.alloca_scope.return %first : index
  }
  vector.print %copied : index // CHECK-NEXT: 64
  memref.dealloc %large : memref<?xindex>
  return
}

func.func @main() {
  call @globals() : () -> ()
  call @allocations() : () -> ()
  return
}
