"""Other shapes, layouts, types and spellings than the headline kernels have."""

import math

import numpy as np
from cases import distances_loops, layer_norm, layer_norm_loops, row_sum_loops, softmax
from graph import kernel_text
from harness import Case, normal, windows
from jax import lax
from numba import prange

LOWEST = -3e38


def case(shapes, build, array, dtype="f4", is_dynamic=False, **more):
    scale = 30 if dtype == "i1" else 1
    inputs = [(normal(*shape) * scale).astype(dtype) for shape in shapes]
    return Case(inputs, array, text=kernel_text(build, inputs, is_dynamic), **more)


def einsum(spec, a, b, array=lambda xp, a, b: a @ b, **more):
    sizes = dict(zip(spec.split("->")[0].replace(",", ""), a + b))
    flops = 2 * math.prod(sizes.values())
    is_reused = flops > 16 * (math.prod(a) + math.prod(b))
    return case([a, b], lambda g, a, b: g.einsum(spec, a, b), array, flops=flops * is_reused, **more)


def matmul(m, k, n, **more):
    return einsum("ik,kj->ij", (m, k), (k, n), **more)


def widening_matmul(dtype, op, element):
    def body(a, b, total):
        return total + a.cast(op, element) * b.cast(op, element)

    return case(
        [(384, 512), (512, 384)], lambda g, a, b: g.reduce("ik,kj->ij", body, a, b, element=element),
        lambda xp, a, b: a.astype("f4") @ b.astype("f4"), dtype, flops=2 * 384 * 512 * 384,
        xla=lambda a, b: lax.dot(a, b, preferred_element_type=element[0] + "4"),
    )


def conv(layout, size, channels, filters, window, stride, pad=0, batch=1):
    out, rows = (size + 2 * pad - window) // stride + 1, f"h*{stride}+p w*{stride}+q"
    if layout == "NHWC":
        shapes = [(batch, size, size, channels), (window, window, channels, filters)]
        spec, sizes, pads = f"n {rows} c,pqcf->nhwf", (batch, out, out, filters), [0, pad, pad, 0]
    else:
        shapes = [(batch, channels, size, size), (filters, channels, window, window)]
        spec, sizes, pads = f"n c {rows},fcpq->nfhw", (batch, filters, out, out), [0, 0, pad, pad]

    def array(xp, x, w):
        x = np.pad(x, [(width, width) for width in pads]) if pad else x
        if layout == "NHWC":
            return np.tensordot(windows(x, (1, 2), window)[:, ::stride, ::stride], w, ([4, 5, 3], [0, 1, 2]))
        patches = windows(x, (2, 3), window)[:, :, ::stride, ::stride]
        return np.tensordot(w, patches, ([1, 2, 3], [1, 4, 5])).swapaxes(0, 1)

    numbers = (layout, "HWIO" if layout == "NHWC" else "OIHW", layout)
    return case(
        shapes, lambda g, x, w: g.einsum(spec, g.pad(x, pads) if pad else x, w, sizes=sizes), array,
        xla=lambda x, w: lax.conv_general_dilated(x, w, [stride] * 2, [(pad, pad)] * 2, None, None, numbers),
        flops=2 * math.prod(sizes) * channels * window * window,
    )


def planes(channels, size, window, stride, combine=None):
    """A depthwise convolution in NCHW; with `combine`, a pooling."""
    out = (size - window) // stride + 1
    spec, sizes = f"c h*{stride}+p w*{stride}+q,cpq->chw", (channels, out, out)

    def array(xp, x, w):
        taps = [(x[:, p::stride, q::stride][:, :out, :out], w[:, p, q, None, None])
                for p in range(window) for q in range(window)]
        total = taps[0][0] if combine else taps[0][0] * taps[0][1]
        for x, w in taps[1:]:
            total = xp.maximum(total, x) if combine else total + x * w
        return total

    def build(g, x, w):
        if combine:
            return g.reduce(spec, combine, x, w, sizes=sizes, start=LOWEST)
        return g.einsum(spec, x, w, sizes=sizes)

    return case([(channels, size, size), (channels, window, window)], build, array)


def min_plus_loops(a, b):
    y = np.full((a.shape[0], b.shape[1]), np.float32(1e30))
    for i in prange(a.shape[0]):
        for k in range(a.shape[1]):
            for j in range(b.shape[1]):
                y[i, j] = min(y[i, j], a[i, k] + b[k, j])
    return y


def distances(count, width, **more):
    return case(
        [(count, width)] * 2, lambda g, a, b: g.reduce("ik,jk->ij", lambda a, b, d: d + (a - b) * (a - b), a, b),
        lambda xp, a, b: ((a[:, None] - b[None]) ** 2).sum(-1), loops=distances_loops, **more,
    )


def argmax(rows, columns):
    def build(g, x):
        def body(x, most, where):
            wins = x > most
            return [wins.select(x, most), wins.select(g.index(1).cast("index_cast", "i32"), where)]

        outputs = [g.filled([rows], "f32", LOWEST), g.filled([rows], "i32", 0)]
        return g.generic("ij->i", body, [x], outputs)[1]

    return case([(rows, columns)], build, lambda xp, x: x.argmax(1))


def total(spec, shape, axes, **more):
    return case([shape], lambda g, x: g.sum(spec, x), lambda xp, x: x.sum(axes), **more)


def build_softmax(g, x, axis=-1):
    output = g.empty(x.sizes, x.element)
    return g.named(f"softmax dimension({axis % len(x.sizes)})", [x], output)


def softmax_along(shape, axis, **more):
    return case([shape], lambda g, x: build_softmax(g, x, axis),
                lambda xp, x: softmax(xp, x.swapaxes(axis, -1)).swapaxes(axis, -1), **more)


def norm(rows, width, **more):
    def build(g, x, gain, bias):
        d = g.map("ij,i->ij", lambda x, total: x - total / width, x, g.sum("ij->i", x))
        scale = g.map("i->i", lambda squares: (squares / width + 1e-5).math("rsqrt"), g.einsum("ij,ij->i", d, d))
        return g.map("ij,i,j,j->ij", lambda d, scale, gain, bias: d * scale * gain + bias, d, scale, gain, bias)

    return case([(rows, width), (width,), (width,)], build, layer_norm, loops=layer_norm_loops, **more)


def batch_norm(g, x):
    count = math.prod(x.sizes) // x.sizes[1]
    d = g.map("nchw,c->nchw", lambda x, total: x - total / count, x, g.sum("nchw->c", x))
    return g.map("nchw,c->nchw", lambda d, s: d * (s / count).math("rsqrt"), d, g.einsum("nchw,nchw->c", d, d))


def attention(heads, queries, keys, width, **more):
    def build(g, q, k, v):
        scores = g.map("hij->hij", lambda s: s * 0.125, g.einsum("hid,hjd->hij", q, k))
        return g.einsum("hij,hjd->hid", build_softmax(g, scores), v)

    return case(
        [(heads, queries, width), (heads, keys, width), (heads, keys, width)], build,
        lambda xp, q, k, v: softmax(xp, q @ k.transpose(0, 2, 1) * 0.125) @ v,
        flops=4 * heads * queries * keys * width * (queries > 8), **more,
    )


def permute(spec, shape, **more):
    source, result = spec.split("->")
    order = [source.index(index) for index in result]

    def build(g, x):
        output = g.empty([x.sizes[dim] for dim in order], x.element)
        return g.named("transpose", [x], output, f"permutation = {order}")

    return case([shape], build, lambda xp, x: x.transpose(order).copy(), **more)


def gated_layer(g, x, gate, up):
    def body(a, b):
        return a / ((a * -0.05).math("exp") + 1) * b

    return g.map("ij,ij->ij", body, g.einsum("ik,jk->ij", x, gate), g.einsum("ik,jk->ij", x, up))


def lookup(g, table, rows):
    def body(row, _):
        row = row.max(0).cast("index_cast", "index")
        return [row.emit(f"tensor.extract {table.name}[{row.name}, {g.index(1).name}] : {table}", "f32")]

    return g.generic("i->ij", body, [rows], [g.empty([rows.sizes[0], table.sizes[1]], "f32")])[0]


LOOKUP_INPUTS = [normal(2000, 256), (normal(4096) * 1e4).astype("i4") % 2000]

CASES = {
    "matmul_small": matmul(96, 96, 96),
    "matmul_odd": matmul(383, 509, 257),
    "matmul_deep": matmul(256, 4096, 256),
    "matmul_shallow": matmul(1024, 16, 1024),
    "matmul_f64": matmul(768, 768, 768, dtype="f8"),
    "matmul_few_rows": matmul(8, 2048, 1024),
    "matmul_few_rows_dynamic": matmul(8, 2048, 1024, is_dynamic=True),
    "matmul_few_columns": matmul(4096, 512, 10),
    "matmul_few_columns_dynamic": matmul(4096, 512, 10, is_dynamic=True),
    "matmul_bt": einsum("ik,jk->ij", (512, 768), (1024, 768), lambda xp, a, b: a @ b.T),
    "matmul_bt_few_rows": einsum("ik,jk->ij", (4, 1024), (2048, 1024), lambda xp, a, b: a @ b.T),
    "matmul_at": einsum("ki,kj->ij", (1024, 512), (1024, 512), lambda xp, a, b: a.T @ b),
    "matmul_gram": einsum("ki,kj->ij", (32768, 32), (32768, 32), lambda xp, a, b: a.T @ b),
    "matmul_i8": widening_matmul("i1", "extsi", "i32"),
    "matmul_f16": widening_matmul("f2", "extf", "f32"),
    "batch_tiny": einsum("bik,bkj->bij", (16384, 4, 4), (16384, 4, 4)),
    "batch_odd": einsum("bik,bkj->bij", (96, 50, 70), (96, 70, 41)),
    "batch_dynamic": einsum("bik,bkj->bij", (256, 24, 24), (256, 24, 24), is_dynamic=True),
    "batch_matvec": einsum("bik,bk->bi", (256, 64, 64), (256, 64), lambda xp, a, x: (a @ x[..., None])[..., 0]),
    "vecmat": einsum("k,kj->j", (2048,), (2048, 2048)),
    "matvec_dynamic": einsum("ik,k->i", (1000, 1500), (1500,), dtype="f8", is_dynamic=True),
    "dot": einsum("k,k->", (1 << 21,), (1 << 21,), dtype="f8"),
    "min_plus": case(
        [(256, 256)] * 2, lambda g, a, b: g.reduce("ik,kj->ij", lambda a, b, y: y.min(a + b), a, b, start=1e30),
        lambda xp, a, b: (a[:, :, None] + b).min(1), loops=min_plus_loops,
    ),
    "distances_3d": distances(1000, 3),
    "conv_nchw": conv("NCHW", 30, 128, 128, 3, 1),
    "conv_nchw_padded": conv("NCHW", 14, 256, 256, 3, 1, pad=1),
    "conv_nchw_strided": conv("NCHW", 57, 64, 128, 3, 2),
    "conv_nchw_1x1": conv("NCHW", 56, 64, 256, 1, 1),
    "conv_nchw_narrow": conv("NCHW", 32, 3, 8, 5, 1, batch=16),
    "conv_stem": conv("NHWC", 230, 3, 64, 7, 2),
    "conv_deep": conv("NHWC", 9, 512, 512, 3, 1),
    "conv_padded": conv("NHWC", 28, 32, 24, 3, 1, pad=1, batch=4),
    "conv_1d": case(
        [(200_000 + 63,), (64,)], lambda g, x, w: g.einsum("i+k,k->i", x, w, sizes=[200_000]),
        lambda xp, x, w: xp.correlate(x, w), flops=2 * 64 * 200_000,
    ),
    "depthwise_nchw": planes(96, 58, 3, 1),
    "depthwise_nchw_strided": planes(96, 113, 3, 2),
    "depthwise_nchw_small": planes(960, 9, 3, 1),
    "pool_nchw": planes(64, 112, 2, 2, lambda x, _, most: most.max(x)),
    "blur": planes(1, 1028, 5, 1),
    "column_sum": total("ij->j", (2048, 1024), 0),
    "column_sum_narrow": total("ij->j", (200_000, 6), 0),
    "middle_sum": total("ijk->ik", (64, 512, 48), 1),
    "short_sums": total("ij->i", (65536, 12), 1, loops=row_sum_loops),
    "plane_sums": total("nchw->nc", (8, 1024, 7, 7), (2, 3)),
    "argmax": argmax(2048, 1000),
    "argmax_long": argmax(4, 250_000),
    "softmax_rows": softmax_along((16, 256, 197), 2),
    "softmax_short": softmax_along((65536, 10), 1),
    "softmax_long": softmax_along((8, 128_000), 1),
    "softmax_columns": softmax_along((512, 2048), 0),
    "softmax_dynamic": softmax_along((777, 1001), 1, dtype="f8", is_dynamic=True),
    "norm_short": norm(8192, 64),
    "norm_dynamic": norm(500, 1000, is_dynamic=True),
    "batch_norm": case(
        [(16, 64, 28, 28)], batch_norm,
        lambda xp, x: (x - x.mean((0, 2, 3), keepdims=True)) / x.std((0, 2, 3), keepdims=True),
    ),
    "attention_long": attention(2, 1024, 1024, 64),
    "attention_one_query": attention(16, 1, 1024, 64),
    "attention_dynamic": attention(8, 197, 197, 48, is_dynamic=True),
    "gated_layer": case(
        [(64, 512), (1024, 512), (1024, 512)], gated_layer,
        lambda xp, x, gate, up: (a := x @ gate.T) / (1 + xp.exp(-0.05 * a)) * (x @ up.T),
        flops=4 * 64 * 512 * 1024,
    ),
    "to_nhwc": permute("nchw->nhwc", (4, 64, 56, 56)),
    "to_planes": permute("hwc->chw", (600, 800, 3)),
    "to_pixels": permute("chw->hwc", (3, 600, 800)),
    "split_heads": permute("bshd->bhsd", (4, 256, 12, 64)),
    "transpose_f64": permute("ij->ji", (1001, 777), dtype="f8"),
    "transpose_bytes": permute("ij->ji", (1500, 2000), dtype="i1"),
    "sigmoid": case(
        [(1000, 1001)], lambda g, x: g.map("ij->ij", lambda x: x.like(1) / ((x * -1).math("exp") + 1), x),
        lambda xp, x: 1 / (1 + xp.exp(-x)),
    ),
    "add_bias": case(
        [(4096, 250), (250,)], lambda g, x, b: g.map("ij,j->ij", lambda x, b: x + b, x, b), lambda xp, x, b: x + b
    ),
    "scale_pixels": case(
        [(300_000, 3), (3,)], lambda g, x, s: g.map("ij,j->ij", lambda x, s: x * s, x, s), lambda xp, x, s: x * s
    ),
    "lookup": Case(LOOKUP_INPUTS, lambda xp, table, rows: table[rows], text=kernel_text(lookup, LOOKUP_INPUTS, False)),
}
