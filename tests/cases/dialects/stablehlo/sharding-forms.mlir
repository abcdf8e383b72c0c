// RUN: kiln opt %s | FileCheck %s
// RUN: kiln opt %s --emit=generic | kiln opt - | FileCheck %s

!v = tensor<4xf32>

// CHECK: sdy.mesh @mesh = <["x"=1]>
sdy.mesh @mesh = <["x"=1]>

// CHECK: {mhlo.sharding = "{replicated}"}
// CHECK: sdy.sharding_constraint %x <@mesh, [{"x", ?}]> : tensor<4xf32>
// CHECK: sdy.reshard %x <@mesh, [{}]> : tensor<4xf32>
// CHECK: sdy.sharding_group %x group_id=3 : tensor<4xf32>
// CHECK: sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%share: tensor<4xf32>) {
func.func @f(%x: !v {mhlo.sharding = "{replicated}"}) -> !v {
  %0 = sdy.sharding_constraint %x <@mesh, [{"x", ?}]> : !v
  %1 = sdy.reshard %x <@mesh, [{}]> : !v
  sdy.sharding_group %x group_id=3 : !v
  %2 = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
      manual_axes={"x"} (%share: !v) {
    sdy.return %share : !v
  } : (!v) -> !v
  return %2 : !v
}
