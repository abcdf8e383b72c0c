// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: sed s/no_inline/may_inline/ %s | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt | diff - <(mlir-opt %s)
// RUN: mlir-opt --mlir-print-op-generic %s | kiln opt - | mlir-opt | diff - <(mlir-opt %s)

func.func private @test(
    %v: vector<4xi32>, %m: vector<2x3xi32>, %x: i32, %k: vector<4xi1>, %f: vector<4xf32>, %h: vector<2xbf16>) attributes {no_inline} {
  %sum = vector.reduction <add>, %v, %x : vector<4xi32> into i32
  vector.print %sum : i32
  // CHECK: 19
  %in_order = vector.reduction <add>, %f : vector<4xf32> into f32
  vector.print %in_order : f32
  // CHECK-NEXT: 0.5
  %as_tree = vector.reduction <add>, %f fastmath<reassoc> : vector<4xf32> into f32
  vector.print %as_tree : f32
  // CHECK-NEXT: 1.5
  %least = vector.reduction <minimumf>, %h : vector<2xbf16> into bf16
  vector.print %least : bf16
  // CHECK-NEXT: 1.5
  %any = vector.reduction <or>, %k : vector<4xi1> into i1
  vector.print %any : i1
  // CHECK-NEXT: 1
  %fma = vector.fma %h, %h, %h : vector<2xbf16>
  vector.print %fma : vector<2xbf16>
  // CHECK-NEXT: ( 3.75, 6 )
  %start = arith.constant dense<[10, 20]> : vector<2xi32>
  %rows = vector.multi_reduction <mul>, %m, %start [1] : vector<2x3xi32> to vector<2xi32>
  vector.print %rows : vector<2xi32>
  // CHECK-NEXT: ( 60, 2400 )
  %scan, %last = vector.scan <add>, %m, %start {inclusive = false, reduction_dim = 1 : i64} : vector<2x3xi32>, vector<2xi32>
  vector.print %scan : vector<2x3xi32>
  // CHECK-NEXT: ( ( 10, 11, 13 ), ( 20, 24, 29 ) )
  vector.print %last : vector<2xi32>
  // CHECK-NEXT: ( 13, 29 )
  %outer = vector.outerproduct %start, %v : vector<2xi32>, vector<4xi32>
  vector.print %outer : vector<2x4xi32>
  // CHECK-NEXT: ( ( 10, 20, 30, 40 ), ( 20, 40, 60, 80 ) )
  %wide = arith.constant dense<1> : vector<2x2xi64>
  %gram = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %m, %m, %wide : vector<2x3xi32>, vector<2x3xi32> into vector<2x2xi64>
  vector.print %gram : vector<2x2xi64>
  // CHECK-NEXT: ( ( 15, 33 ), ( 33, 78 ) )
  %whole = vector.reduction <maxsi>, %v : vector<4xi32> into i32
  vector.print %whole : i32
  // CHECK-NEXT: 4
  %masked = vector.mask %k { vector.reduction <maxsi>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
  vector.print %masked : i32
  // CHECK-NEXT: 3
  %nines = vector.broadcast %x : i32 to vector<4xi32>
  %chosen = vector.mask %k, %nines { vector.yield %v : vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %chosen : vector<4xi32>
  // CHECK-NEXT: ( 1, 9, 3, 9 )
  return
}

func.func @main() {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %x = arith.constant 9 : i32
  %k = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %f = arith.constant dense<[1.0e8, 1.0, -1.0e8, 0.5]> : vector<4xf32>
  %h = arith.constant dense<[1.5, 2.0]> : vector<2xbf16>
  call @test(%v, %m, %x, %k, %f, %h) : (vector<4xi32>, vector<2x3xi32>, i32, vector<4xi1>, vector<4xf32>, vector<2xbf16>) -> ()
  return
}
