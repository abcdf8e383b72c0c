// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: mlir-opt %s | kiln opt --emit=generic - | mlir-opt -o /dev/null

!entity = !llvm.struct<"entity", (i8, array<2 x i32>, ptr)>

llvm.mlir.global internal @counter(40 : i64) : i64

func.func private @structs() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %memory = llvm.alloca %seven x !entity {alignment = 32 : i64} : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %memory : !llvm.ptr
  %blank = llvm.mlir.undef : !entity
  %filled = llvm.insertvalue %seven, %blank[1, 1] : !entity
  %second = llvm.getelementptr inbounds %memory[%one] : (!llvm.ptr, i32) -> !llvm.ptr, !entity
  llvm.store %filled, %second : !entity, !llvm.ptr
  %field = llvm.getelementptr %memory[1, 1, %one] : (!llvm.ptr, i32) -> !llvm.ptr, !entity
  %read = llvm.load volatile %field : !llvm.ptr -> i32
  vector.print %read : i32 // CHECK: 7
  %from = llvm.ptrtoint %memory : !llvm.ptr to i64
  %to = llvm.ptrtoint %field : !llvm.ptr to i64
  %offset = llvm.sub %to, %from : i64
  vector.print %offset : i64 // CHECK-NEXT: 32
  %again = llvm.inttoptr %to : i64 to !llvm.ptr<1>
  %home = llvm.addrspacecast %again : !llvm.ptr<1> to !llvm.ptr
  %same = llvm.icmp "eq" %home, %field : !llvm.ptr
  llvm.intr.assume %same : i1
  vector.print %same : i1 // CHECK-NEXT: 1
  llvm.intr.lifetime.end %memory : !llvm.ptr
  return
}

func.func private @atomics() {
  %counter = llvm.mlir.addressof @counter : !llvm.ptr
  %two = llvm.mlir.constant(2 : i64) : i64
  %old = llvm.atomicrmw add %counter, %two monotonic : !llvm.ptr, i64
  vector.print %old : i64 // CHECK-NEXT: 40
  llvm.fence syncscope("singlethread") seq_cst
  %pair = llvm.cmpxchg %counter, %old, %two acq_rel monotonic : !llvm.ptr, i64
  %swapped = llvm.extractvalue %pair[1] : !llvm.struct<(i64, i1)>
  vector.print %swapped : i1 // CHECK-NEXT: 0
  %now = llvm.load %counter atomic acquire {alignment = 8 : i64} : !llvm.ptr -> i64
  vector.print %now : i64 // CHECK-NEXT: 42
  return
}

func.func private @show(%at: !llvm.ptr) {
  %all = llvm.load %at : !llvm.ptr -> vector<4xi8>
  vector.print %all : vector<4xi8>
  return
}

func.func private @blocks_and_lanes() {
  %four = arith.constant 4 : i64
  %two = arith.constant 2 : i64
  %nine = arith.constant 9 : i8
  %lanes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %mask = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  %backwards = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %mark = llvm.intr.stacksave : !llvm.ptr
  %a = llvm.alloca %four x i8 : (i64) -> !llvm.ptr
  %b = llvm.alloca %four x i8 : (i64) -> !llvm.ptr
  "llvm.intr.prefetch"(%a) <{rw = 0 : i32, hint = 3 : i32, cache = 1 : i32}> : (!llvm.ptr) -> ()
  "llvm.intr.memset"(%a, %nine, %four) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.intr.masked.store %lanes, %a, %mask {alignment = 1 : i32} : vector<4xi8>, vector<4xi1> into !llvm.ptr
  "llvm.intr.memcpy"(%b, %a, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  call @show(%b) : (!llvm.ptr) -> () // CHECK-NEXT: ( 9, 2, 9, 4 )
  %next = llvm.getelementptr %b[1] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memmove"(%next, %b, %two) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %some = llvm.intr.masked.load %b, %mask, %lanes {alignment = 1 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xi8>) -> vector<4xi8>
  vector.print %some : vector<4xi8> // CHECK-NEXT: ( 1, 9, 3, 4 )
  %each = llvm.getelementptr %a[%backwards] : (!llvm.ptr, vector<4xi32>) -> vector<4x!llvm.ptr>, i8
  llvm.intr.masked.scatter %lanes, %each, %mask {alignment = 1 : i32} : vector<4xi8>, vector<4xi1> into vector<4x!llvm.ptr>
  call @show(%a) : (!llvm.ptr) -> () // CHECK-NEXT: ( 4, 2, 2, 4 )
  %picked = llvm.intr.masked.gather %each, %mask, %lanes {alignment = 1 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xi8>) -> vector<4xi8>
  vector.print %picked : vector<4xi8> // CHECK-NEXT: ( 1, 2, 3, 4 )
  "llvm.intr.masked.compressstore"(%lanes, %b, %mask) : (vector<4xi8>, !llvm.ptr, vector<4xi1>) -> ()
  call @show(%b) : (!llvm.ptr) -> () // CHECK-NEXT: ( 2, 4, 2, 4 )
  %spread = "llvm.intr.masked.expandload"(%a, %mask, %lanes) : (!llvm.ptr, vector<4xi1>, vector<4xi8>) -> vector<4xi8>
  vector.print %spread : vector<4xi8> // CHECK-NEXT: ( 1, 4, 3, 2 )
  llvm.intr.stackrestore %mark : !llvm.ptr
  return
}

// No load of the memref may be forwarded or hoisted past a store through its descriptor.
func.func private @a_raw_store_reaches_a_memref() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i64
  %buffer = memref.alloc() : memref<1xi64>
  memref.store %one, %buffer[%c0] : memref<1xi64>
  %parts = builtin.unrealized_conversion_cast %buffer
    : memref<1xi64> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %data = llvm.extractvalue %parts[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %alias = builtin.unrealized_conversion_cast %parts
    : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> to memref<?xi64>
  scf.for %i = %c0 to %c5 step %c1 {
    %old = memref.load %buffer[%c0] : memref<1xi64>
    %doubled = arith.addi %old, %old : i64
    llvm.store %doubled, %data : i64, !llvm.ptr
  }
  scf.for %i = %c0 to %c5 step %c1 {
    %old = memref.load %buffer[%c0] : memref<1xi64>
    %more = arith.addi %old, %one : i64
    memref.store %more, %alias[%c0] : memref<?xi64>
  }
  %last = llvm.load %data : !llvm.ptr -> i64
  vector.print %last : i64 // CHECK-NEXT: 37
  return
}

func.func @main() {
  call @structs() : () -> ()
  call @atomics() : () -> ()
  call @blocks_and_lanes() : () -> ()
  call @a_raw_store_reaches_a_memref() : () -> ()
  return
}
