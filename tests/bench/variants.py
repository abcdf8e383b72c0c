"""Other shapes, layouts, types and spellings than the headline kernels have."""

import numpy as np
from cases import product, softmax
from harness import Case, normal, windows
from jax import lax
from numba import prange

ELEMENTS = {"float32": "f32", "float64": "f64", "int8": "i8", "int32": "i32"}
MULTIPLY_ADD = "%p = arith.mulf %x0, %x1 : T\n %r = arith.addf %acc, %p : T"
ADD = "%r = arith.addf %acc, %x0 : T"


def tensor(shape, element):
    return f"tensor<{'x'.join([*map(str, shape), element])}>"


def function(inputs, result, body):
    types = [tensor(x.shape, ELEMENTS[x.dtype.name]) for x in inputs]
    arguments = ", ".join(f"%a{i}: {t}" for i, t in enumerate(types))
    names = ", ".join(f"%a{i}" for i in range(len(inputs)))
    body = body.replace("INS", f"ins({names} : {', '.join(types)})").replace("OUT", result)
    return f"""func.func @kernel({arguments}) -> {result} {{
      %empty = tensor.empty() : {result}
      {body}
      return %y : {result}
    }}"""


def generic(inputs, shape, dims, maps, body, array, start="0.0", element=None, **more):
    """`maps` lists each input's indices, then the output's; the loops that it lacks reduce."""
    elements = [ELEMENTS[x.dtype.name] for x in inputs]
    element = element or elements[0]
    indices = maps.split(" | ")
    affine = ", ".join(f"affine_map<({', '.join(dims)}) -> ({m})>" for m in indices)
    kinds = ", ".join('"parallel"' if d in indices[-1] else '"reduction"' for d in dims)
    scalars = "".join(f"%x{i}: {e}, " for i, e in enumerate(elements))
    text = f"""%start = arith.constant {start} : {element}
      %init = linalg.fill ins(%start : {element}) outs(%empty : OUT) -> OUT
      %y = linalg.generic {{indexing_maps = [{affine}], iterator_types = [{kinds}]}}
          INS outs(%init : OUT) {{
      ^bb0({scalars}%acc: {element}):
        {body.replace('T', element)}
        linalg.yield %r : {element}
      }} -> OUT"""
    return Case(inputs, array, text=function(inputs, tensor(shape, element), text), **more)


def matmul(m, k, n, dtype="f4"):
    inputs = [normal(m, k, dtype=dtype), normal(k, n, dtype=dtype)]
    flops = 2 * m * k * n if min(m, n) > 16 else 0
    return generic(inputs, (m, n), "ijk", "i, k | k, j | i, j", MULTIPLY_ADD, product, flops=flops)


def conv(layout, size, channels, filters, window, stride):
    out = (size - window) // stride + 1
    rows = f"h * {stride} + p, w * {stride} + q"
    if layout == "NHWC":
        inputs = [normal(1, size, size, channels), normal(window, window, channels, filters)]
        shape, loops, maps = (1, out, out, filters), "nhwfpqc", f"n, {rows}, c | p, q, c, f | n, h, w, f"
    else:
        inputs = [normal(1, channels, size, size), normal(filters, channels, window, window)]
        shape, loops, maps = (1, filters, out, out), "nfhwcpq", f"n, c, {rows} | f, c, p, q | n, f, h, w"

    def array(xp, x, w):
        if layout == "NHWC":
            patches = windows(x, (1, 2), window)[:, ::stride, ::stride]
            return np.tensordot(patches, w, ([4, 5, 3], [0, 1, 2]))
        patches = windows(x, (2, 3), window)[0, :, ::stride, ::stride]
        return np.tensordot(w, patches, ([1, 2, 3], [0, 3, 4]))[None]

    numbers = (layout, "HWIO" if layout == "NHWC" else "OIHW", layout)
    return generic(
        inputs, shape, loops, maps, MULTIPLY_ADD, array,
        xla=lambda x, w: lax.conv_general_dilated(x, w, (stride,) * 2, "VALID", None, None, numbers),
        flops=2 * out * out * filters * channels * window * window,
    )


def min_plus_loops(a, b):
    y = np.full((a.shape[0], b.shape[1]), np.float32(1e30))
    for i in prange(a.shape[0]):
        for k in range(a.shape[1]):
            for j in range(b.shape[1]):
                y[i, j] = min(y[i, j], a[i, k] + b[k, j])
    return y


def small_integers(*shape):
    return (normal(*shape) * 30).astype("i1")


def softmax_op(shape, axis):
    inputs = [normal(*shape)]
    body = f"%y = linalg.softmax dimension({axis}) INS outs(%empty : OUT) -> OUT"
    return Case(
        inputs, lambda xp, x: softmax(xp, x.swapaxes(axis, -1)).swapaxes(axis, -1),
        text=function(inputs, tensor(shape, "f32"), body),
    )


def argmax(rows, columns):
    inputs, best = [normal(rows, columns)], tensor([rows], "f32")
    body = f"""%lowest = arith.constant dense<0xFF800000> : {best}
      %zero = arith.constant dense<0> : OUT
      %top, %y = linalg.generic {{iterator_types = ["parallel", "reduction"], indexing_maps = [
          affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>]}}
          INS outs(%lowest, %zero : {best}, OUT) {{
      ^bb0(%x: f32, %most: f32, %where: i32):
        %j = linalg.index 1 : index
        %here = arith.index_cast %j : index to i32
        %wins = arith.cmpf ogt, %x, %most : f32
        %m = arith.select %wins, %x, %most : f32
        %w = arith.select %wins, %here, %where : i32
        linalg.yield %m, %w : f32, i32
      }} -> ({best}, OUT)"""
    return Case(inputs, lambda xp, x: x.argmax(1), text=function(inputs, tensor([rows], "i32"), body))


CASES = {
    "matmul_small": matmul(96, 96, 96),
    "matmul_odd": matmul(383, 509, 257),
    "matmul_deep": matmul(256, 4096, 256),
    "matmul_f64": matmul(768, 768, 768, "f8"),
    "matmul_few_rows": matmul(8, 2048, 1024),
    "matmul_few_columns": matmul(4096, 512, 10),
    "matmul_bt": generic(
        [normal(512, 768), normal(1024, 768)], (512, 1024), "ijk", "i, k | j, k | i, j",
        MULTIPLY_ADD, lambda xp, a, b: a @ b.T, flops=2 * 512 * 768 * 1024,
    ),
    "matmul_at": generic(
        [normal(1024, 512), normal(1024, 512)], (512, 512), "kij", "k, i | k, j | i, j",
        MULTIPLY_ADD, lambda xp, a, b: a.T @ b, flops=2 * 512 * 512 * 1024,
    ),
    "matmul_i8": generic(
        [small_integers(384, 512), small_integers(512, 384)], (384, 384), "ijk", "i, k | k, j | i, j",
        """%a = arith.extsi %x0 : i8 to T\n %b = arith.extsi %x1 : i8 to T
        %p = arith.muli %a, %b : T\n %r = arith.addi %acc, %p : T""",
        lambda xp, a, b: a.astype("f4") @ b.astype("f4"), start="0", element="i32",
        xla=lambda a, b: lax.dot(a, b, preferred_element_type="i4"),
    ),
    "vecmat": generic(
        [normal(2048), normal(2048, 2048)], (2048,), "jk", "k | k, j | j", MULTIPLY_ADD, product
    ),
    "dot": generic([normal(1 << 21, dtype="f8") for _ in "ab"], (), "k", "k | k | ", MULTIPLY_ADD, product),
    "min_plus": generic(
        [normal(256, 256), normal(256, 256)], (256, 256), "ijk", "i, k | k, j | i, j",
        "%s = arith.addf %x0, %x1 : T\n %r = arith.minimumf %acc, %s : T",
        lambda xp, a, b: (a[:, :, None] + b).min(1), start="1.0e30", loops=min_plus_loops,
    ),
    "conv_nchw": conv("NCHW", 30, 128, 128, 3, 1),
    "conv_nchw_strided": conv("NCHW", 57, 64, 128, 3, 2),
    "conv_nchw_1x1": conv("NCHW", 56, 64, 256, 1, 1),
    "conv_stem": conv("NHWC", 230, 3, 64, 7, 2),
    "conv_deep": conv("NHWC", 9, 512, 512, 3, 1),
    "depthwise_nchw": generic(
        [normal(96, 58, 58), normal(96, 3, 3)], (96, 56, 56), "chwpq",
        "c, h + p, w + q | c, p, q | c, h, w", MULTIPLY_ADD,
        lambda xp, x, w: sum(
            x[:, p : p + 56, q : q + 56] * w[:, p, q, None, None] for p in range(3) for q in range(3)
        ),
    ),
    "pool_nchw": generic(
        [normal(64, 112, 112), normal(2, 2)], (64, 56, 56), "chwpq",
        "c, h * 2 + p, w * 2 + q | p, q | c, h, w", ADD,
        lambda xp, x, _: x[:, ::2, ::2] + x[:, ::2, 1::2] + x[:, 1::2, ::2] + x[:, 1::2, 1::2],
    ),
    "blur": generic(
        [normal(1028, 1028), normal(5, 5)], (1024, 1024), "hwpq", "h + p, w + q | p, q | h, w",
        MULTIPLY_ADD,
        lambda xp, x, w: sum(x[p : p + 1024, q : q + 1024] * w[p, q] for p in range(5) for q in range(5)),
    ),
    "column_sum": generic([normal(2048, 1024)], (1024,), "ij", "i, j | j", ADD, lambda xp, x: x.sum(0)),
    "short_sums": generic([normal(65536, 12)], (65536,), "ij", "i, j | i", ADD, lambda xp, x: x.sum(1)),
    "argmax": argmax(2048, 1000),
    "softmax_rows": softmax_op((16, 256, 197), 2),
    "softmax_columns": softmax_op((512, 2048), 0),
    "to_nhwc": generic(
        [normal(4, 64, 56, 56)], (4, 56, 56, 64), "nhwc", "n, c, h, w | n, h, w, c",
        "%r = arith.addf %x0, %x0 : T", lambda xp, x: (x + x).transpose(0, 2, 3, 1).copy(),
    ),
    "sigmoid": generic(
        [normal(1000, 1001)], (1000, 1001), "ij", "i, j | i, j",
        """%one = arith.constant 1.0 : T\n %n = arith.negf %x0 : T\n %e = math.exp %n : T
        %d = arith.addf %e, %one : T\n %r = arith.divf %one, %d : T""",
        lambda xp, x: 1 / (1 + xp.exp(-x)),
    ),
    "add_bias": generic(
        [normal(4096, 250), normal(250)], (4096, 250), "ij", "i, j | j | i, j",
        "%r = arith.addf %x0, %x1 : T", lambda xp, x, bias: x + bias,
    ),
}
