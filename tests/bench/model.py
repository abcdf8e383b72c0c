"""Times a convolutional network with seeded random weights, beside OpenBLAS's rate on a product.

The file's largest function is the network. Each splat constant named NAME.kernel or NAME.bias is
replaced by random numbers, and the result is checked against opt_level 0.
"""

import argparse
import math
import os
import re
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--rounds", type=int, default=15)
parser.add_argument("--no-check", action="store_true", help="skip the slow run at opt_level 0")
options = parser.parse_args()
os.environ["OPENBLAS_NUM_THREADS"] = str(options.threads)  # read on import

import kiln  # noqa: E402
import numpy as np  # noqa: E402
from harness import normal, seconds  # noqa: E402

SHAPE = r"tensor<([\dx]+)xf32>"


def sizes(shape):
    return [int(size) for size in shape.split("x")]


def random_weights(match):
    """Scaled so that activations neither vanish nor saturate the final softmax."""
    shape = sizes(match[3])
    scale = math.sqrt(1 / math.prod(shape[:-1])) if match[2] == "kernel" else 0.05
    return f'{match[1]}"0x{(normal(*shape) * scale).tobytes().hex()}"> : tensor<{match[3]}xf32>'


def count_flops(text):
    """Of convolutions with HWCF filters, and products: two for each result and step of its sum."""
    pattern = rf"linalg\.(?:conv_2d_nhwc_hwcf|matmul).*, {SHAPE}\) outs\(.* -> {SHAPE}"
    return sum(2 * math.prod(sizes(w)[:-1] + sizes(y)) for w, y in re.findall(pattern, text))


def load(text, opt_level):
    start = time.perf_counter()
    module = kiln.Engine(threads=options.threads, opt_level=opt_level).load(text, name="model")
    print(f"opt_level {opt_level}: loaded {len(text) / 1e6:.0f} MB in {time.perf_counter() - start:.2f} s")
    return module[name]


text = options.file.read_text()
flops = count_flops(text)
name, shape = re.match(rf"[^@]*@(\w+)\(\S+ {SHAPE}", max(text.split("func.func")[1:], key=len)).groups()
text = re.sub(r"func\.func (private )?", "func.func ", text.split("func.func @check")[0])
text = re.sub(rf"(\.(kernel|bias) = arith.constant dense<)[^>]*> : {SHAPE}", random_weights, text)
image, a, b = normal(*sizes(shape)), normal(1024, 1024), normal(1024, 1024)

network = load(text, 2)
if not options.no_check:
    tuned, plain = network(image), load(text, 0)(image)
    print(f"results from {plain.min():.2g} to {plain.max():.2g} differ by {np.abs(tuned / plain - 1).max():.1e}")
    np.testing.assert_allclose(tuned, plain, rtol=1e-3)

laps = [[seconds(call, options.threads) for call in (lambda: network(image), lambda: a @ b)]
        for _ in range(options.rounds)]
ours, theirs = np.min(laps, axis=0)
rate, peer = flops / ours / 1e9, 2 * 1024**3 / theirs / 1e9
print(f"{flops / 1e9:.2f} GFLOP in {ours * 1e3:.1f} ms: {rate:.1f} GFLOP/s")
print(f"that is {rate / peer:.0%} of OpenBLAS's {peer:.1f} on a 1024x1024x1024 product")
