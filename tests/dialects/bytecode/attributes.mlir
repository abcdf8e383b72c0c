// One of each kind of type and attribute that has a form of its own in bytecode.
module attributes {
  t.scalars = [i1, si7, ui128, index, bf16, f16, f32, f64, f8E5M2, none, complex<f32>],
  t.tensors = [tensor<f32>, tensor<2x?xi8>, tensor<*xf32>, tensor<4xf32, "tag">, vector<2x3xi4>],
  t.memrefs = [memref<f32>, memref<?x2xf32, 3>, memref<*xf32>, memref<*xf32, "far">,
               memref<4x4xf32, strided<[?, 2], offset: 1>>,
               memref<4x4xf32, affine_map<(i, j) -> (j, i)>, 1 : i32>],
  t.others = [tuple<>, tuple<i1, tuple<f32>>, (i32, f32) -> (), () -> (() -> i1), !my.type<"a">,
              !llvm.struct<(i8, ptr)>],
  t.quantized = [!quant.any<i8>, !quant.any<u4<1:9>:f32>, !quant.calibrated<f32<-1.5:2.0>>,
                 !quant.uniform<i8<-127:127>:f32, 0.1:-3>, !quant.uniform<u8:f16, 2.0>,
                 tensor<2x4x!quant.uniform<i8:f32:0, {0.25:1, 0.3}>>,
                 tensor<2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0:1}, {3.0, 4.0}}>>],
  a.integers = [true, -3 : i4, 255 : ui8, -300 : i16, 4294967295 : ui32, -9223372036854775808,
                -1 : index, -2 : i65, 5 : i128, 170141183460469231731687303715884105727 : i128],
  a.floats = [-1.5 : f16, 0x7FC1 : bf16, 0.1 : f32, -0.0, 2.0 : f8E4M3FN, 1.5 : f4E2M1FN],
  a.strings = ["", "a\00b\22", "typed" : i32, @f, @"a b"::@c::@d],
  a.containers = [[], {}, {b = [unit], a}, distinct[0]<3>, #my.attr<[1]>, affine_set<(i) : (i >= 0)>],
  a.arrays = [array<i1: true, false>, array<i8: -1>, array<i32>, array<i64: -2, 3>,
              array<f32: 1.5>, array<f64: -2.5>],
  a.bits = [dense<true> : tensor<20xi1>, dense<false> : tensor<3xi1>, dense<true> : tensor<i1>,
            dense<[true, false, false, true, true, false, true, false, true]> : tensor<9xi1>,
            dense<[true, false, false]> : vector<3xi1>],
  a.dense = [dense<> : tensor<0xf32>, dense<[1, -2]> : tensor<2xi4>, dense<[1, -2]> : tensor<2xi24>,
             dense<[3, 4]> : tensor<2xindex>, dense<1.5> : tensor<1000000000000xbf16>,
             dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>],
  a.sparse = [sparse<[[0, 1], [2, 0]], [1.5, 2.5]> : tensor<3x2xf32>, sparse<> : tensor<4xi32>,
              sparse<[[1], [3]], 7> : tensor<4xi8>],
  a.resources = [dense_resource<small> : tensor<2xi16>, dense_resource<aligned> : tensor<1xf32>,
                 dense_resource<bound> : tensor<9xf32>]
} {}

{-#
  dialect_resources: {builtin: {small: "0x0200000001000200", aligned: "0x400000000000803F"}},
  external_resources: {tool: {flag: true, text: "a", blob: "0x0400000001020304"}}
#-}
