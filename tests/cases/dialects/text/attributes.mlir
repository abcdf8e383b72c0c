// RUN: kiln opt %s | FileCheck %s
// RUN: kiln opt %s --emit=generic | mlir-opt --allow-unregistered-dialect | kiln opt - | FileCheck %s

// CHECK-DAG: #[[MAP:.*]] = affine_map<(d0, d1)[s0] -> (d0 - d1 * 2 + s0, -d0, (d0 + 1) floordiv 4 - 3)>
// CHECK-DAG: #[[SET:.*]] = affine_set<(d0)[s0] : (d0 - s0 >= 0, -d0 + 9 >= 0, d0 mod 2 == 0)>
#map = affine_map<(i, j)[n] -> (i - 2 * j + n, -i, (i + 1) floordiv 4 - 3)>
#set = affine_set<(i)[n] : (i >= n, i <= 9, i mod 2 == 0)>
!row = tensor<?xf32>

// CHECK: @numbers() attributes {a = -1 : i8, b = 255 : ui8, c = true, d = -170141183460469231731687303715884105728 : i128, e = 16 : i64, f = 1.000000e-01 : f32, g = 0x7FC00000 : f32, h = -0.000000e+00 : f64, i = 3.3333334e-01 : f32, j = 6.550400e+04 : f16}
func.func private @numbers() attributes {
  a = 255 : i8, b = 255 : ui8, c = 1 : i1, d = -170141183460469231731687303715884105728 : i128,
  e = 0x10, f = 0.1 : f32, g = 0x7FC00000 : f32, h = -0., i = 0.333333333 : f32, j = 65500.0 : f16}

// CHECK: @others() attributes {a = "tab\09\22\\\C3\A9", b = @m::@"x y", c = [1, [unit], {k = i1}], d = array<i8: -1, 2>, e = array<f32>, "f g", m = #[[MAP]], s = #[[SET]]}
func.func private @others() attributes {
  a = "tab\t\"\\é", b = @m::@"x y", c = [1, [unit], {k = i1}], d = array<i8: -1, 2>, e = array<f32>,
  "f g", m = #map, s = #set}

// CHECK: @dense() attributes
// CHECK-SAME: a = dense<{{\[}}[1, 2], [3, 4]]> : tensor<2x2xi32>
// CHECK-SAME: b = dense<[1.000000e+00, 2.000000e+00]> : vector<2xf32>
// CHECK-SAME: c = dense<[true, false, true, false, false, false, false, false, true]> : tensor<9xi1>
// CHECK-SAME: d = dense<7> : tensor<3xi16>
// CHECK-SAME: e = dense<[1, -2]> : tensor<2xi24>
// CHECK-SAME: f = dense<(1.000000e+00,-2.000000e+00)> : tensor<2xcomplex<f32>>
// CHECK-SAME: g = dense<> : tensor<0x4xf32>
// CHECK-SAME: h = sparse<{{\[}}[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>
// CHECK-SAME: i = dense<true> : tensor<20xi1>
// CHECK-SAME: j = dense_resource<weights> : tensor<2xi16>
// CHECK-SAME: k = dense_resource<bound_by_the_host> : tensor<2xi16>
func.func private @dense() attributes {
  a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>,
  b = dense<"0x0000803F00000040"> : vector<2xf32>,
  c = dense<"0x0501"> : tensor<9xi1>,
  d = dense<"0x0700"> : tensor<3xi16>,
  e = dense<"0x010000FEFFFF"> : tensor<2xi24>,
  f = dense<(1.0, -2.0)> : tensor<2xcomplex<f32>>,
  g = dense<> : tensor<0x4xf32>,
  h = sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>,
  i = dense<"0xFF"> : tensor<20xi1>,
  j = dense_resource<weights> : tensor<2xi16>,
  k = dense_resource<bound_by_the_host> : tensor<2xi16>}

// CHECK: @types(tensor<?xf32>, tensor<*xbf16>, tensor<0xf32>, memref<2x?xi4, strided<[?, -1], offset: ?>, 3>, memref<4xf32>, memref<*xf32, "fast">, vector<index>, tuple<si8, none>, (i1) -> (() -> ()))
func.func private @types(!row, tensor<*xbf16>, tensor<0xf32>,
  memref<2 x ? x i4, strided<[?, -1], offset: ?>, 3>, memref<4xf32, affine_map<(i) -> (i)>, 0>,
  memref<*xf32, "fast">, vector<index>, tuple<si8, none>, (i1) -> (() -> ()))

// CHECK: @unknown_dialects(!my.box<tensor<?xf32>, "a>b"> {my.flag = #my.on}) attributes {a = #my.tiles<[2, 4], (d) -> (d)>, b = #my<kind x> : i8}
func.func private @unknown_dialects(!my.box<!row, "a>b"> {my.flag = #my.on})
  attributes {a = #my.tiles<[2, 4], (d) -> (d)>, b = #my<kind x> : i8}

// CHECK: weights: "0x0200000001000200"
{-#
  dialect_resources: { builtin: { weights: "0x0200000001000200" } },
  external_resources: { mlir_reproducer: { pipeline: "builtin.module()", verify_each: true } }
#-}
