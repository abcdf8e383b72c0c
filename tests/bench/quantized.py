"""Times an int8 MobileNetV2 as TOSA on kiln, and as quantized ONNX on ONNX Runtime.

Both come from the same seeded weights and scales. The TOSA is what LiteRT's converter writes, and kiln must match
its definition to the bit. The ONNX has the fused ops and unsigned activations that ONNX Runtime is fastest with;
it rescales in floats, so its result is only close. The ratio is its time over kiln's.
"""

import argparse
import os
import sys
from dataclasses import dataclass
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--rounds", type=int, default=8)
parser.add_argument("--cpu", help="compile kiln's code for this CPU")
parser.add_argument("--save", type=Path, help="write the TOSA to this file")
options = parser.parse_args()
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])

import kiln  # noqa: E402
import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
from harness import seconds, windows  # noqa: E402
from onnx import TensorProto, helper, numpy_helper  # noqa: E402

# The expansion, channels, repeats and first stride of each stage.
STAGES = [(1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)]
rng = np.random.default_rng(0)
lines: list[str] = []
nodes: list = []
initializers: list = []


@dataclass
class Tensor:
    name: str
    values: np.ndarray  # as TOSA defines them
    scale: float = 1
    zero: int = 0

    @property
    def type(self) -> str:
        return f"tensor<{'x'.join(map(str, self.values.shape))}xi{8 * self.values.itemsize}>"


def tosa(op: str, operands: list[Tensor], attributes: str, values: np.ndarray) -> Tensor:
    result = Tensor(f"v{len(lines)}", values)
    lines.append(f'%{result.name} = "tosa.{op}"({", ".join("%" + x.name for x in operands)}) <{{{attributes}}}>'
                 f' : ({", ".join(x.type for x in operands)}) -> {result.type}')
    return result


def const(values: object, dtype: str) -> Tensor:
    array = np.array(values, dtype, ndmin=1)
    return tosa("const", [], f'values = dense<"0x{array.tobytes().hex()}"> : {Tensor("", array).type}', array)


def rescale(x: Tensor, factors: object, zero: int = 0, dtype: str = "i1") -> Tensor:
    fractions, exponents = np.frexp(np.array(factors, ndmin=1))
    multipliers, shifts = (fractions * 2**31).astype("i8"), 31 - exponents.astype("i8")
    values = x.values.astype("i8") - x.zero
    nudge = np.where(shifts > 31, np.where(values < 0, -2**30, 2**30), 0)
    values = ((values * multipliers + (1 << shifts - 1) + nudge) >> shifts) + zero
    operands = [x, const(multipliers, "i4"), const(shifts, "i1"), const(x.zero, x.values.dtype), const(zero, dtype)]
    attributes = (f"scale32 = true, per_channel = {str(len(shifts) > 1).lower()}, input_unsigned = false, "
                  "output_unsigned = false, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>")
    return tosa("rescale", operands, attributes, values.clip(np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype))


def calibrated(real: np.ndarray) -> tuple[float, int]:
    low, high = min(real.min(), 0), max(real.max(), 0)
    return (high - low) / 255, round(-128 - low * 255 / (high - low))


def given(values: object, dtype: str) -> str:
    initializers.append(numpy_helper.from_array(np.array(values, dtype), f"w{len(initializers)}"))
    return initializers[-1].name


def quantized(x: Tensor) -> list[str]:
    return [x.name, given(x.scale, "f4"), given(x.zero + 128, "u1")]


def conv(x: Tensor, filters: int, size: int = 1, stride: int = 1, relu: bool = True, depthwise: bool = False) -> Tensor:
    channels, pad = x.values.shape[3], (0, 0) if size == 1 else (2 - stride, 1)
    weight = rng.normal(0, 40, (filters, size, size, 1 if depthwise else channels)).clip(-127, 127).astype("i1")
    scales = rng.uniform(0.8, 1.6, filters) / 40 / weight[0].size ** 0.5
    bias = (rng.normal(0, 0.2, filters) / scales / x.scale).astype("i4")
    padded = np.pad(x.values.astype("f8") - x.zero, [(0, 0), pad, pad, (0, 0)])
    patches = windows(padded, (1, 2), size)[:, ::stride, ::stride]
    sums = bias + (np.einsum("nyxchw,chw->nyxc", patches, weight[..., 0]) if depthwise
                   else np.tensordot(patches, weight, ([4, 5, 3], [1, 2, 3])))
    operands = [x, const(weight.transpose(1, 2, 0, 3) if depthwise else weight, "i1"), const(bias, "i4"),
                const(x.zero, "i1"), const(0, "i1")]
    y = tosa("depthwise_conv2d" if depthwise else "conv2d", operands,
             f"pad = array<i64: {str(pad * 2)[1:-1]}>, stride = array<i64: {stride}, {stride}>, "
             "dilation = array<i64: 1, 1>, acc_type = i32", sums.astype("i4"))
    scale, zero = (6 / 255, -128) if relu else calibrated(sums * scales * x.scale)
    y = rescale(y, scales * x.scale / scale, zero)
    if relu:
        y = tosa("clamp", [y], "min_val = -128 : i8, max_val = 127 : i8", y.values)
    y.scale, y.zero = scale, zero
    inputs = [*quantized(x), given(weight.transpose(0, 3, 1, 2), "i1"), given(scales, "f4"),
              given(np.zeros(filters), "i1"), *quantized(y)[1:], given(bias, "i4")]
    nodes.append(helper.make_node("QLinearConv", inputs, [y.name], strides=[stride] * 2,
                                  pads=np.repeat(pad, 2).tolist(), group=filters if depthwise else 1))
    return y


def add(a: Tensor, b: Tensor) -> Tensor:
    unit = 2 * max(a.scale, b.scale) / 2**20
    wide = [rescale(x, x.scale / unit, dtype="i4") for x in (a, b)]
    total = tosa("add", wide, "", wide[0].values + wide[1].values)
    scale, zero = calibrated(total.values * unit)
    y = rescale(total, unit / scale, zero)
    y.scale, y.zero = scale, zero
    nodes.append(helper.make_node("QLinearAdd", quantized(a) + quantized(b) + quantized(y)[1:], [y.name],
                                  domain="com.microsoft"))
    return y


def mean(x: Tensor) -> Tensor:
    sums = (x.values.astype("i8") - x.zero).sum((1, 2), keepdims=True)
    values = (sums * (((2**30 + 1) << 6) // 49) + 2**35 >> 36) + x.zero
    y = tosa("avg_pool2d", [x, const(x.zero, "i1"), const(x.zero, "i1")], "kernel = array<i64: 7, 7>, "
             "stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32", values.astype("i1"))
    y.scale, y.zero = x.scale, x.zero
    nodes.append(helper.make_node("QLinearGlobalAveragePool", quantized(x) + quantized(y)[1:], [y.name],
                                  domain="com.microsoft", channels_last=0))
    return y


def mobilenet(x: Tensor) -> Tensor:
    x = conv(x, 32, 3, 2)
    for expansion, filters, repeats, stride in STAGES:
        for i in range(repeats):
            width = expansion * x.values.shape[3]
            y = conv(conv(x, width) if expansion > 1 else x, width, 3, 1 if i else stride, depthwise=True)
            y = conv(y, filters, relu=False)
            x = add(x, y) if i else y
    return conv(mean(conv(x, 1280)), 1000, relu=False)


image = Tensor("x", rng.integers(-128, 128, (1, 224, 224, 3), "i1"), 1 / 128, -1)
logits = mobilenet(image)
text = "\n  ".join([f"func.func @main(%x: {image.type}) -> {logits.type} {{", *lines,
                    f"return %{logits.name} : {logits.type}\n}}\n"])
if options.save:
    options.save.write_text(text)

# ONNX Runtime cancels this transpose against its own, since it computes with the channels last too.
nodes.insert(0, helper.make_node("Transpose", ["image"], ["x"], perm=[0, 3, 1, 2]))
graph = helper.make_graph(nodes, "mobilenet",
                          [helper.make_tensor_value_info("image", TensorProto.UINT8, image.values.shape)],
                          [helper.make_tensor_value_info(logits.name, TensorProto.UINT8, None)], initializers)
model = helper.make_model(graph, ir_version=9,
                          opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)])
settings = onnxruntime.SessionOptions()
settings.intra_op_num_threads = options.threads
session = onnxruntime.InferenceSession(model.SerializeToString(), settings, ["CPUExecutionProvider"])
feed = {"image": image.values.view("u1") ^ 128}
main = kiln.Engine(threads=options.threads, cpu=options.cpu).load(text).main

if not np.array_equal(main(image.values), logits.values):
    sys.exit("wrong result from kiln")
if np.corrcoef(session.run(None, feed)[0].ravel(), logits.values.ravel())[0, 1] < 0.99:
    sys.exit("wrong result from ONNX Runtime")
calls = [lambda: session.run(None, feed), lambda: main(image.values)]
peer, own = np.min([[seconds(call, options.threads) for call in calls] for _ in range(options.rounds)], axis=0)
print(f"ONNX Runtime {peer * 1e3:.2f} ms, kiln {own * 1e3:.2f} ms, ratio {peer / own:.2f}")
