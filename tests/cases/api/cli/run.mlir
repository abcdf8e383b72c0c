// RUN: kiln run %s | FileCheck %s --match-full-lines
// RUN: kiln run - -e answer -entry-point-result=f32 -O3 --threads 1 < %s | grep -x 4.200000e+01
// RUN: kiln run %s -e=answer --entry-point-result f32 -shared-libs=/absent/libmlir_runner_utils.so,/absent/libmlir_c_runner_utils.so | grep -x 4.200000e+01
// RUN: test -z "$(kiln run %s -e answer -entry-point-result=void)"
// RUN: kiln run %s -e answer -entry-point-result=i32 2>%t; test $? = 1 && grep -q 'has the type' %t
// RUN: kiln run %s -e anser 2>%t; test $? = 1 && grep -q "did you mean.*answer" %t
// RUN: kiln run %s -e trap 2>%t; test $? = 1 && FileCheck %s --check-prefix=TRAP < %t
// RUN: kiln run %s --threads many 2>%t; test $? = 2

// CHECK:      -1
// CHECK-NEXT: 1
// CHECK-NEXT: {{\[}}[0.1, 100], [-2.5, 1e+30]]
// CHECK-NEXT: [(1,-2)]
func.func @main() -> (i8, i1, tensor<2x2xf32>, tensor<1xcomplex<f64>>) {
  %byte = arith.constant -1 : i8
  %true = arith.constant true
  %floats = arith.constant dense<[[0.1, 100.0], [-2.5, 1.0e30]]> : tensor<2x2xf32>
  %pairs = arith.constant dense<(1.0, -2.0)> : tensor<1xcomplex<f64>>
  return %byte, %true, %floats, %pairs : i8, i1, tensor<2x2xf32>, tensor<1xcomplex<f64>>
}

func.func private @answer() -> f32 {
  %x = arith.constant 42.0 : f32
  return %x : f32
}

func.func @trap() {
  %false = arith.constant false
  // TRAP:      run.mlir:[[@LINE+3]]:3: error: {{.*}}not so
  // TRAP-NEXT: cf.assert %false
  // TRAP-NEXT: ^
  cf.assert %false, "not so"
  return
}
