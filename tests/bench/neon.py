#!/usr/bin/env python3
"""Compiles kernels for AArch64, and has llvm-mca estimate the cycles of their inner loops."""

import argparse
import os
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
KILN = Path(os.environ.get("KILN_BUILD", HERE.parents[1] / "build"), "kiln")
ITERATIONS = 1000
PIPES = 2  # for vector arithmetic, on Neoverse N1 and N2
LOOP = re.compile(r"^(\.LBB\w+):.*\n(?:[\t ].*\n)*?\t(?:b\.\w+|cbn?z)\t.*\1\n", re.MULTILINE)
ARITHMETIC = re.compile(r"^\t(?!f?mov|dup|ld|st)\w+\tv\d", re.MULTILINE)


def one_op(op: str, inputs: list[str], output: str) -> str:
    arguments = ", ".join(f"%x{i}: tensor<{shape}>" for i, shape in enumerate(inputs))
    values = ", ".join(f"%x{i}" for i in range(len(inputs)))
    types, result = ", ".join(f"tensor<{shape}>" for shape in inputs), f"tensor<{output}>"
    return f"""func.func @kernel({arguments}, %y: {result}) -> {result} {{
      %z = {op} ins({values} : {types}) outs(%y : {result}) -> {result}
      return %z : {result}
    }}"""


def stored(name: str) -> str:
    return (HERE / "kernels" / f"{name}.mlir").read_text()


STRIDED = "linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}"
# The text, and an instruction. The loop that has the most of it is the one that is judged.
KERNELS = {
    "f32 product": (stored("matmul"), "fmla"),
    "f64 product, dynamic": (stored("matmul_dynamic"), "fmla"),
    "i8 product": (one_op("linalg.matmul", ["512x512xi8"] * 2, "512x512xi32"), "sdot"),
    "convolution, stride 2": (one_op(STRIDED, ["1x57x57x64xf32", "3x3x64x128xf32"], "1x28x28x128xf32"), "fmla"),
    "convolution, Winograd": (stored("conv2d"), "fmla"),
    "convolution, depthwise": (stored("conv_depthwise"), "fmla"),
    "exp": (one_op("linalg.exp", ["4096xf32"], "4096xf32"), "fmla"),
    "softmax: maximum": (stored("softmax"), "fmax"),
    "softmax: exp": (stored("softmax"), "fmla"),
    "softmax: sum": (stored("softmax"), "fadd"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", default="neoverse-n1", help="one that has dot products")
    parser.add_argument("--mca", default="llvm-mca-22")
    options = parser.parse_args()
    print(f"{'':24}{'':10}{'least':>8}{'cycles':>8}")
    for name, (text, mark) in KERNELS.items():
        command = [str(KILN), "opt", "-", "--emit=asm", "--cpu", options.cpu]
        assembly = subprocess.check_output(command, input=text, text=True)
        count, loop = max((found[0].count(f"\t{mark}\t"), found[0]) for found in LOOP.finditer(assembly))
        command = [options.mca, "-mtriple=aarch64", f"-mcpu={options.cpu}", f"-iterations={ITERATIONS}"]
        report = subprocess.check_output(command, input=loop, text=True)
        cycles = int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS
        print(f"{name:24}{count:5} {mark}{len(ARITHMETIC.findall(loop)) / PIPES:8.1f}{cycles:8.1f}")


if __name__ == "__main__":
    main()
