// RUN: kiln run %O %s | FileCheck %s --match-full-lines
// RUN: kiln opt %s | mlir-opt --mlir-print-op-generic | kiln run -O0 - | FileCheck %s --match-full-lines
// RUN: mlir-opt %s | kiln opt --emit=generic - | mlir-opt -o /dev/null

llvm.func @main() {
  %a = llvm.mlir.constant(-20 : index) : i32
  %b = llvm.mlir.constant(3 : i32) : i32
  %x = llvm.mlir.constant(0.75 : f32) : f32
  %y = llvm.mlir.constant(2.5 : f32) : f32
  %d = llvm.mlir.constant(0.75 : f64) : f64
  %ints = llvm.mlir.constant(dense<[5, -2, 3, 1]> : vector<4xi32>) : vector<4xi32>
  %floats = llvm.mlir.constant(dense<[4.0, -1.0]> : vector<2xf32>) : vector<2xf32>
  %1 = llvm.add %a, %b overflow<nsw> : i32
  vector.print %1 : i32 // CHECK: -17
  %2 = llvm.sub %a, %b : i32
  vector.print %2 : i32 // CHECK-NEXT: -23
  %3 = llvm.mul %a, %b : i32
  vector.print %3 : i32 // CHECK-NEXT: -60
  %4 = llvm.sdiv %a, %b : i32
  vector.print %4 : i32 // CHECK-NEXT: -6
  %5 = llvm.udiv %a, %b : i32
  vector.print %5 : i32 // CHECK-NEXT: 1431655758
  %6 = llvm.srem %a, %b : i32
  vector.print %6 : i32 // CHECK-NEXT: -2
  %7 = llvm.urem %a, %b : i32
  vector.print %7 : i32 // CHECK-NEXT: 2
  %8 = llvm.shl %a, %b : i32
  vector.print %8 : i32 // CHECK-NEXT: -160
  %9 = llvm.lshr %a, %b : i32
  vector.print %9 : i32 // CHECK-NEXT: 536870909
  %10 = llvm.ashr %a, %b : i32
  vector.print %10 : i32 // CHECK-NEXT: -3
  %11 = llvm.xor %a, %b : i32
  vector.print %11 : i32 // CHECK-NEXT: -17
  %12 = llvm.and %a, %b : i32
  vector.print %12 : i32 // CHECK-NEXT: 0
  %13 = llvm.or %a, %b : i32
  vector.print %13 : i32 // CHECK-NEXT: -17
  %14 = llvm.fadd %x, %y {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  vector.print %14 : f32 // CHECK-NEXT: 3.25
  %15 = llvm.fsub %x, %y : f32
  vector.print %15 : f32 // CHECK-NEXT: -1.75
  %16 = llvm.fmul %x, %y : f32
  vector.print %16 : f32 // CHECK-NEXT: 1.875
  %17 = llvm.fdiv %x, %y : f32
  vector.print %17 : f32 // CHECK-NEXT: 0.3
  %18 = llvm.frem %x, %y : f32
  vector.print %18 : f32 // CHECK-NEXT: 0.75
  %19 = llvm.fneg %x : f32
  vector.print %19 : f32 // CHECK-NEXT: -0.75
  %20 = llvm.icmp "ult" %a, %b : i32
  vector.print %20 : i1 // CHECK-NEXT: 0
  %21 = llvm.fcmp "olt" %x, %y : f32
  vector.print %21 : i1 // CHECK-NEXT: 1
  %22 = llvm.select %21, %a, %b : i1, i32
  vector.print %22 : i32 // CHECK-NEXT: -20
  %23 = llvm.freeze %a : i32
  vector.print %23 : i32 // CHECK-NEXT: -20
  %24 = llvm.trunc %a : i32 to i8
  vector.print %24 : i8 // CHECK-NEXT: -20
  %25 = llvm.sext %a : i32 to i64
  vector.print %25 : i64 // CHECK-NEXT: -20
  %26 = llvm.zext %a : i32 to i64
  vector.print %26 : i64 // CHECK-NEXT: 4294967276
  %27 = llvm.fptrunc %x : f32 to f16
  vector.print %27 : f16 // CHECK-NEXT: 0.75
  %28 = llvm.fpext %x : f32 to f64
  vector.print %28 : f64 // CHECK-NEXT: 0.75
  %29 = llvm.sitofp %a : i32 to f32
  vector.print %29 : f32 // CHECK-NEXT: -20
  %30 = llvm.uitofp %a : i32 to f32
  vector.print %30 : f32 // CHECK-NEXT: 4.29497e+09
  %31 = llvm.fptosi %y : f32 to i32
  vector.print %31 : i32 // CHECK-NEXT: 2
  %32 = llvm.fptoui %y : f32 to i32
  vector.print %32 : i32 // CHECK-NEXT: 2
  %33 = llvm.bitcast %y : f32 to i32
  vector.print %33 : i32 // CHECK-NEXT: 1075838976
  %34 = llvm.intr.acos(%d) : (f64) -> f64
  vector.print %34 : f64 // CHECK-NEXT: 0.722734
  %35 = llvm.intr.asin(%d) : (f64) -> f64
  vector.print %35 : f64 // CHECK-NEXT: 0.848062
  %36 = llvm.intr.atan(%d) : (f64) -> f64
  vector.print %36 : f64 // CHECK-NEXT: 0.643501
  %37 = llvm.intr.cos(%d) : (f64) -> f64
  vector.print %37 : f64 // CHECK-NEXT: 0.731689
  %38 = llvm.intr.cosh(%d) : (f64) -> f64
  vector.print %38 : f64 // CHECK-NEXT: 1.29468
  %39 = llvm.intr.exp(%d) : (f64) -> f64
  vector.print %39 : f64 // CHECK-NEXT: 2.117
  %40 = llvm.intr.log(%d) : (f64) -> f64
  vector.print %40 : f64 // CHECK-NEXT: -0.287682
  %41 = llvm.intr.log10(%d) : (f64) -> f64
  vector.print %41 : f64 // CHECK-NEXT: -0.124939
  %42 = llvm.intr.log2(%d) : (f64) -> f64
  vector.print %42 : f64 // CHECK-NEXT: -0.415037
  %43 = llvm.intr.sin(%d) : (f64) -> f64
  vector.print %43 : f64 // CHECK-NEXT: 0.681639
  %44 = llvm.intr.sinh(%d) : (f64) -> f64
  vector.print %44 : f64 // CHECK-NEXT: 0.822317
  %45 = llvm.intr.sqrt(%d) : (f64) -> f64
  vector.print %45 : f64 // CHECK-NEXT: 0.866025
  %46 = llvm.intr.tan(%d) : (f64) -> f64
  vector.print %46 : f64 // CHECK-NEXT: 0.931596
  %47 = llvm.intr.tanh(%d) : (f64) -> f64
  vector.print %47 : f64 // CHECK-NEXT: 0.635149
  %48 = llvm.intr.exp2(%d) : (f64) -> f64
  vector.print %48 : f64 // CHECK-NEXT: 1.68179
  %49 = llvm.intr.ceil(%y) : (f32) -> f32
  vector.print %49 : f32 // CHECK-NEXT: 3
  %50 = llvm.intr.fabs(%y) : (f32) -> f32
  vector.print %50 : f32 // CHECK-NEXT: 2.5
  %51 = llvm.intr.floor(%y) : (f32) -> f32
  vector.print %51 : f32 // CHECK-NEXT: 2
  %52 = llvm.intr.nearbyint(%y) : (f32) -> f32
  vector.print %52 : f32 // CHECK-NEXT: 2
  %53 = llvm.intr.rint(%y) : (f32) -> f32
  vector.print %53 : f32 // CHECK-NEXT: 2
  %54 = llvm.intr.round(%y) : (f32) -> f32
  vector.print %54 : f32 // CHECK-NEXT: 3
  %55 = llvm.intr.roundeven(%y) : (f32) -> f32
  vector.print %55 : f32 // CHECK-NEXT: 2
  %56 = llvm.intr.trunc(%y) : (f32) -> f32
  vector.print %56 : f32 // CHECK-NEXT: 2
  %57 = llvm.intr.atan2(%x, %y) : (f32, f32) -> f32
  vector.print %57 : f32 // CHECK-NEXT: 0.291457
  %58 = llvm.intr.copysign(%x, %y) : (f32, f32) -> f32
  vector.print %58 : f32 // CHECK-NEXT: 0.75
  %59 = llvm.intr.pow(%x, %y) : (f32, f32) -> f32
  vector.print %59 : f32 // CHECK-NEXT: 0.487139
  %60 = llvm.intr.maximum(%x, %y) : (f32, f32) -> f32
  vector.print %60 : f32 // CHECK-NEXT: 2.5
  %61 = llvm.intr.maxnum(%x, %y) : (f32, f32) -> f32
  vector.print %61 : f32 // CHECK-NEXT: 2.5
  %62 = llvm.intr.minimum(%x, %y) : (f32, f32) -> f32
  vector.print %62 : f32 // CHECK-NEXT: 0.75
  %63 = llvm.intr.minnum(%x, %y) : (f32, f32) -> f32
  vector.print %63 : f32 // CHECK-NEXT: 0.75
  %64 = llvm.intr.fma(%x, %y, %y) : (f32, f32, f32) -> f32
  vector.print %64 : f32 // CHECK-NEXT: 4.375
  %65 = llvm.intr.fmuladd(%x, %y, %y) : (f32, f32, f32) -> f32
  vector.print %65 : f32 // CHECK-NEXT: 4.375
  %66 = llvm.intr.powi(%y, %b) : (f32, i32) -> f32
  vector.print %66 : f32 // CHECK-NEXT: 15.625
  %67 = "llvm.intr.is.fpclass"(%y) <{bit = 256 : i32}> : (f32) -> i1
  vector.print %67 : i1 // CHECK-NEXT: 1
  %68 = llvm.intr.smax(%a, %b) : (i32, i32) -> i32
  vector.print %68 : i32 // CHECK-NEXT: 3
  %69 = llvm.intr.smin(%a, %b) : (i32, i32) -> i32
  vector.print %69 : i32 // CHECK-NEXT: -20
  %70 = llvm.intr.umax(%a, %b) : (i32, i32) -> i32
  vector.print %70 : i32 // CHECK-NEXT: -20
  %71 = llvm.intr.umin(%a, %b) : (i32, i32) -> i32
  vector.print %71 : i32 // CHECK-NEXT: 3
  %72 = llvm.intr.sadd.sat(%a, %b) : (i32, i32) -> i32
  vector.print %72 : i32 // CHECK-NEXT: -17
  %73 = llvm.intr.uadd.sat(%a, %b) : (i32, i32) -> i32
  vector.print %73 : i32 // CHECK-NEXT: -17
  %74 = llvm.intr.ssub.sat(%a, %b) : (i32, i32) -> i32
  vector.print %74 : i32 // CHECK-NEXT: -23
  %75 = llvm.intr.usub.sat(%a, %b) : (i32, i32) -> i32
  vector.print %75 : i32 // CHECK-NEXT: -23
  %76 = llvm.intr.ctpop(%b) : (i32) -> i32
  vector.print %76 : i32 // CHECK-NEXT: 2
  %77 = llvm.intr.bitreverse(%b) : (i32) -> i32
  vector.print %77 : i32 // CHECK-NEXT: -1073741824
  %78 = llvm.intr.bswap(%b) : (i32) -> i32
  vector.print %78 : i32 // CHECK-NEXT: 50331648
  %79 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
  vector.print %79 : i32 // CHECK-NEXT: 20
  %80 = "llvm.intr.ctlz"(%b) <{is_zero_poison = false}> : (i32) -> i32
  vector.print %80 : i32 // CHECK-NEXT: 30
  %81 = "llvm.intr.cttz"(%a) <{is_zero_poison = false}> : (i32) -> i32
  vector.print %81 : i32 // CHECK-NEXT: 2
  %82 = llvm.intr.fshl(%b, %a, %b) : (i32, i32, i32) -> i32
  vector.print %82 : i32 // CHECK-NEXT: 31
  %83 = llvm.intr.fshr(%a, %b, %b) : (i32, i32, i32) -> i32
  vector.print %83 : i32 // CHECK-NEXT: -2147483648
  %sadd = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %84 = llvm.extractvalue %sadd[1] : !llvm.struct<(i32, i1)>
  vector.print %84 : i1 // CHECK-NEXT: 0
  %uadd = "llvm.intr.uadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %85 = llvm.extractvalue %uadd[1] : !llvm.struct<(i32, i1)>
  vector.print %85 : i1 // CHECK-NEXT: 1
  %ssub = "llvm.intr.ssub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %86 = llvm.extractvalue %ssub[1] : !llvm.struct<(i32, i1)>
  vector.print %86 : i1 // CHECK-NEXT: 0
  %usub = "llvm.intr.usub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %87 = llvm.extractvalue %usub[1] : !llvm.struct<(i32, i1)>
  vector.print %87 : i1 // CHECK-NEXT: 0
  %smul = "llvm.intr.smul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %88 = llvm.extractvalue %smul[1] : !llvm.struct<(i32, i1)>
  vector.print %88 : i1 // CHECK-NEXT: 0
  %umul = "llvm.intr.umul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %89 = llvm.extractvalue %umul[1] : !llvm.struct<(i32, i1)>
  vector.print %89 : i1 // CHECK-NEXT: 1
  %90 = "llvm.intr.vector.reduce.add"(%ints) : (vector<4xi32>) -> i32
  vector.print %90 : i32 // CHECK-NEXT: 7
  %91 = "llvm.intr.vector.reduce.mul"(%ints) : (vector<4xi32>) -> i32
  vector.print %91 : i32 // CHECK-NEXT: -30
  %92 = "llvm.intr.vector.reduce.xor"(%ints) : (vector<4xi32>) -> i32
  vector.print %92 : i32 // CHECK-NEXT: -7
  %93 = "llvm.intr.vector.reduce.smax"(%ints) : (vector<4xi32>) -> i32
  vector.print %93 : i32 // CHECK-NEXT: 5
  %94 = "llvm.intr.vector.reduce.smin"(%ints) : (vector<4xi32>) -> i32
  vector.print %94 : i32 // CHECK-NEXT: -2
  %95 = "llvm.intr.vector.reduce.umax"(%ints) : (vector<4xi32>) -> i32
  vector.print %95 : i32 // CHECK-NEXT: -2
  %96 = "llvm.intr.vector.reduce.umin"(%ints) : (vector<4xi32>) -> i32
  vector.print %96 : i32 // CHECK-NEXT: 1
  %97 = "llvm.intr.vector.reduce.and"(%ints) : (vector<4xi32>) -> i32
  vector.print %97 : i32 // CHECK-NEXT: 0
  %98 = "llvm.intr.vector.reduce.or"(%ints) : (vector<4xi32>) -> i32
  vector.print %98 : i32 // CHECK-NEXT: -1
  %99 = llvm.intr.vector.reduce.fmax(%floats) : (vector<2xf32>) -> f32
  vector.print %99 : f32 // CHECK-NEXT: 4
  %100 = llvm.intr.vector.reduce.fmin(%floats) : (vector<2xf32>) -> f32
  vector.print %100 : f32 // CHECK-NEXT: -1
  %101 = llvm.intr.vector.reduce.fmaximum(%floats) : (vector<2xf32>) -> f32
  vector.print %101 : f32 // CHECK-NEXT: 4
  %102 = llvm.intr.vector.reduce.fminimum(%floats) : (vector<2xf32>) -> f32
  vector.print %102 : f32 // CHECK-NEXT: -1
  %103 = "llvm.intr.vector.reduce.fadd"(%y, %floats) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<2xf32>) -> f32
  vector.print %103 : f32 // CHECK-NEXT: 5.5
  %104 = "llvm.intr.vector.reduce.fmul"(%y, %floats) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<2xf32>) -> f32
  vector.print %104 : f32 // CHECK-NEXT: -10
  %105 = llvm.extractelement %ints[%b : i32] : vector<4xi32>
  vector.print %105 : i32 // CHECK-NEXT: 1
  %106 = llvm.insertelement %a, %ints[%b : i32] : vector<4xi32>
  vector.print %106 : vector<4xi32> // CHECK-NEXT: ( 5, -2, 3, -20 )
  %107 = llvm.shufflevector %ints, %106 [7, 0] : vector<4xi32>
  vector.print %107 : vector<2xi32> // CHECK-NEXT: ( -20, 5 )
  %108 = llvm.intr.expect %a, %b : i32
  vector.print %108 : i32 // CHECK-NEXT: -20
  llvm.return
}
