"""Has jaxlib write the seeds beside this file, which hold what mlir-opt cannot write: VHLO, StableHLO and sdy."""

import subprocess
from pathlib import Path

from jax.interpreters import mlir  # type: ignore[import]
from jaxlib.mlir.dialects import stablehlo  # type: ignore[import]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
CASES = ["algebra", "control", "dynamic", "movement", "one-device", "products", "random", "reductions", "sorts"]
ROW_SUMS = """
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %square = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0]
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %sums = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
  %rows = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<2xf32>) -> tensor<2x2xf32>
  return %rows : tensor<2x2xf32>
}"""

with mlir.make_ir_context() as context:
    context.allow_unregistered_dialects = True
    oldest = stablehlo.serialize_portable_artifact(mlir.ir.Module.parse(ROW_SUMS), "1.0.0")
    (HERE / "row-sums.mlirbc").write_bytes(oldest)
    for case in ["dialects/stablehlo/sharding-forms", *(f"ops/stablehlo/{name}" for name in CASES)]:
        text = subprocess.check_output(["build/kiln", "opt", "--emit=generic", f"tests/cases/{case}.mlir"], cwd=ROOT)
        artifact = stablehlo.serialize_portable_artifact(mlir.ir.Module.parse(text), "1.17.0", True)
        (HERE / f"{Path(case).name}.mlirbc").write_bytes(artifact)
    with open(HERE / "unversioned.mlirbc", "wb") as file:
        text = (ROOT / "tests/cases/dialects/stablehlo/custom-forms.mlir").read_bytes()
        mlir.ir.Module.parse(text).operation.write_bytecode(file)
