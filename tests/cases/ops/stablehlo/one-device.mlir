// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Collectives and sharding annotations change nothing on one device.

sdy.mesh @mesh = <["x"=1]>

func.func @main() -> (
    tensor<ui32>, tensor<ui32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
    tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
    tensor<2xf32>, tensor<2xf32>) {
  %v = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  // CHECK: 0
  %r0 = stablehlo.replica_id : tensor<ui32>
  // CHECK-NEXT: 0
  %r1 = stablehlo.partition_id : tensor<ui32>
  // CHECK-NEXT: [1, 2]
  %r2 = "stablehlo.all_gather"(%v) {all_gather_dim = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r3 = "stablehlo.all_to_all"(%v) {split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 1 : i64, replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r4 = "stablehlo.collective_broadcast"(%v) {replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r5 = "stablehlo.cross-replica-sum"(%v) {replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r6 = "stablehlo.collective_permute"(%v) {source_target_pairs = dense<0> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [0, 0]
  %r7 = "stablehlo.collective_permute"(%v) {source_target_pairs = dense<> : tensor<0x2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r8 = "stablehlo.all_reduce"(%v) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r9 = "stablehlo.reduce_scatter"(%v) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %both = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %both : tensor<f32>
  }) {scatter_dimension = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r10 = stablehlo.custom_call @Sharding(%v) {mhlo.sharding = "{replicated}"} : (tensor<2xf32>) -> tensor<2xf32>
  sdy.sharding_group %v group_id=0 : tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r11 = sdy.sharding_constraint %v <@mesh, [{"x"}]> : tensor<2xf32>
  // CHECK-NEXT: [1, 2]
  %r12 = sdy.reshard %v <@mesh, [{}]> : tensor<2xf32>
  // CHECK-NEXT: [-1, -2]
  %r13 = sdy.manual_computation(%v) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%part: tensor<2xf32>) {
    %negated = stablehlo.negate %part : tensor<2xf32>
    sdy.return %negated : tensor<2xf32>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13
    : tensor<ui32>, tensor<ui32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>, tensor<2xf32>
}
