// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: mlir-opt %s | kiln opt --emit=generic - | mlir-opt -o /dev/null

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @snprintf(!llvm.ptr, i64, !llvm.ptr, ...) -> i32
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @qsort(!llvm.ptr, i64, i64, !llvm.ptr)

llvm.mlir.global private constant @format("%d and %.1f\0A\00")
llvm.mlir.global internal @numbers(dense<[3, 1, 2]> : tensor<3xi32>) : !llvm.array<3 x i32>
llvm.mlir.global internal constant @table() : !llvm.struct<(ptr, ptr)> {
  %blank = llvm.mlir.poison : !llvm.struct<(ptr, ptr)>
  %function = llvm.mlir.addressof @compare : !llvm.ptr
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
  %last = llvm.getelementptr %numbers[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i32>
  %half = llvm.insertvalue %function, %blank[0] : !llvm.struct<(ptr, ptr)>
  %whole = llvm.insertvalue %last, %half[1] : !llvm.struct<(ptr, ptr)>
  llvm.return %whole : !llvm.struct<(ptr, ptr)>
}

llvm.func internal @compare(%p: !llvm.ptr {llvm.noundef}, %q: !llvm.ptr) -> i32 {
  %a = llvm.load %p : !llvm.ptr -> i32
  %b = llvm.load %q : !llvm.ptr -> i32
  %order = llvm.sub %a, %b : i32
  llvm.return %order : i32
}

llvm.func @tenfold(%x: i32) -> i32 {
  %ten = llvm.mlir.constant(10 : i32) : i32
  %twenty = llvm.mlir.constant(20 : i32) : i32
  llvm.switch %x : i32, ^other [
    1: ^done(%ten : i32),
    2: ^two
  ]
^two:
  llvm.br ^done(%twenty : i32)
^other:
  %is_small = llvm.icmp "slt" %x, %ten : i32
  llvm.cond_br %is_small, ^done(%x : i32), ^never
^never:
  llvm.intr.trap
  llvm.unreachable
^done(%result: i32):
  llvm.return %result : i32
}

llvm.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
  %address = llvm.mlir.addressof @table : !llvm.ptr
  %table = llvm.load %address : !llvm.ptr -> !llvm.struct<(ptr, ptr)>
  %compare = llvm.extractvalue %table[0] : !llvm.struct<(ptr, ptr)>
  %last = llvm.extractvalue %table[1] : !llvm.struct<(ptr, ptr)>
  %three = llvm.mlir.constant(3 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %room = llvm.mlir.constant(32 : i64) : i64
  %half = llvm.mlir.constant(0.5 : f64) : f64
  llvm.call @qsort(%numbers, %three, %four, %compare) : (!llvm.ptr, i64, i64, !llvm.ptr) -> ()
  %spread = llvm.call %compare(%last, %numbers) : !llvm.ptr, (!llvm.ptr, !llvm.ptr) -> i32
  %more = llvm.call @tenfold(%spread) : (i32) -> i32
  // CHECK: 20 and 0.5
  llvm.call @printf(%format, %more, %half) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64) -> i32
  %text = llvm.call @malloc(%room) : (i64) -> !llvm.ptr
  llvm.call @snprintf(%text, %room, %format, %spread, %half) vararg(!llvm.func<i32 (ptr, i64, ptr, ...)>)
    : (!llvm.ptr, i64, !llvm.ptr, i32, f64) -> i32
  // CHECK-NEXT: 2 and 0.5
  llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.call @free(%text) : (!llvm.ptr) -> ()
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.call @free(%null) : (!llvm.ptr) -> ()
  llvm.return
}
