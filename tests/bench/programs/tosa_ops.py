"""Each TOSA op on tensors by itself. A row is the same computation in JAX; its arguments as in single_ops.py, where
%n asks for integers below n; and the constant operands and attributes. The op is the first word of the name."""

import re

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

ELEMENTWISE = {
    "f32[m,n]": dict(abs=abs, ceil=jnp.ceil, cos=jnp.cos, erf=lax.erf, exp=jnp.exp, floor=jnp.floor, log=jnp.log,
                     identity=jnp.copy, reciprocal=jnp.reciprocal, rsqrt=lax.rsqrt, sigmoid=lax.logistic,
                     sin=jnp.sin, tanh=jnp.tanh),
    "f16[m,n]": dict(exp=jnp.exp, sigmoid=lax.logistic),
    "i32[m,n]": dict(abs=abs, bitwise_not=jnp.invert, clz=lax.clz),
    "bool[m,n]": dict(logical_not=jnp.invert),
    "f32[m,n] f32[m,n]": dict(add=jnp.add, equal=jnp.equal, greater=jnp.greater, greater_equal=jnp.greater_equal,
                              maximum=jnp.maximum, minimum=jnp.minimum, pow=jnp.power),
    "f32[m,1] f32[1,n]": dict(sub=jnp.subtract),
    "i32[m,n] i32[m,n]": dict(add=jnp.add, bitwise_and=jnp.bitwise_and, bitwise_or=jnp.bitwise_or,
                              bitwise_xor=jnp.bitwise_xor, intdiv=lax.div, maximum=jnp.maximum),
    "i8[m,n] i8[m,n]%8": dict(logical_left_shift=lax.shift_left, logical_right_shift=lax.shift_right_logical),
    "bool[m,n] bool[m,n]": dict(logical_and=jnp.logical_and, logical_or=jnp.logical_or, logical_xor=jnp.logical_xor),
    "bool[m,n] f32[m,n] f32[m,n]": dict(select=jnp.where),
}
REDUCTIONS = {"bool": dict(all=jnp.all, any=jnp.any), "f32": dict(max=jnp.max, product=jnp.prod, sum=jnp.sum),
              "i8": dict(min=jnp.min), "i32": dict(sum=lambda x, **how: x.sum(dtype="i4", **how))}
CASTS = "bool:i8 i8:bool i8:f32 i32:i8 i32:f32 f32:i8 f32:i16 f32:i32 f32:f16 f32:bf16 f16:i8 f16:f32".split()
DTYPES = {"bool": "?", "i8": "i1", "i16": "i2", "i32": "i4", "bf16": jnp.bfloat16, "f16": "f2", "f32": "f4"}
SUMS, ZERO_POINTS = {"i8": "i32", "f16": "f16", "f32": "f32"}, {"i8": -3, "f16": 0, "f32": 0}


def listed(**attributes):
    return ", ".join(f"{name} = array<i64: {', '.join(map(str, values))}>" for name, values in attributes.items())


def cast(source, result):
    def function(x):
        if source[0] == "f" and result[0] == "i":
            x = jnp.round(x)  # XLA saturates, as TOSA does.
        return x.astype(DTYPES[result])

    return function, f"{source}[m,n]", ""


def scale(x, multiplier, shift, twice=False):
    half = (1 << shift - 1) + (jnp.where(x >= 0, 1 << 30, -1 << 30) if twice else 0)
    return (x.astype("i8") * multiplier + half >> shift).astype("i4")


def rescale(source, result, shift, rounding="SINGLE", channels=1):
    def function(x):
        multipliers, limits = 1518500250 + np.arange(x.shape[-1] if channels == "n" else 1), np.iinfo(DTYPES[result])
        y = scale(x, multipliers, shift, rounding == "DOUBLE") + 5 * (result == "i8")
        return y.clip(limits.min, limits.max).astype(DTYPES[result])

    return function, f"{source}[m,n]", (
        f"i32[*range(1518500250,1518500250+{channels})] i8[*({shift},)*{channels}] {source}[0] "
        f"{result}[{5 * (result == 'i8')}] {{scale32 = true, rounding_mode = {rounding}_ROUND, "
        f"per_channel = {str(channels == 'n').lower()}, input_unsigned = false, output_unsigned = false}}")


def interpolate(x, table):
    x, table = x.astype("i4") + 32768, table.astype("i4")
    low, high = table[x >> 7], table[(x >> 7) + 1]
    return (low << 7) + (high - low) * (x & 127)


def convolution(t, image, weight, kind="", stride=1, dilation=1):
    count, sums = image.count(",") - 1, DTYPES[SUMS[t]]
    edge = 0 if ",1,1," in weight else dilation

    def function(x, w, bias):
        x, w, axes, more = x.astype(sums) - ZERO_POINTS[t], w.astype(sums), "DHW"[-count:], {}
        strides, layout = (stride,) * count, (f"N{axes}C", f"O{axes}I", f"N{axes}C")
        if kind == "transpose":
            return bias + lax.conv_transpose(x, w[:, ::-1, ::-1], strides, "VALID", dimension_numbers=layout)
        if kind == "depthwise":
            w, more = w.reshape(*w.shape[:2], -1, 1).transpose(2, 0, 1, 3), {"feature_group_count": x.shape[-1]}
        return bias + lax.conv_general_dilated(x, w, strides, [(edge, edge)] * count, None, (dilation,) * count,
                                               layout, **more)

    window = dict(out_pad=[0] * 4) if kind == "transpose" else dict(pad=[edge] * 2 * count, dilation=[dilation] * count)
    return function, f"{t}[{image}] {t}[{weight}] {SUMS[t]}[32]", (
        f"{t}[{ZERO_POINTS[t]}] {t}[0] {{{listed(stride=[stride] * count, **window)}, acc_type = {SUMS[t]}}}")


def pool(t, is_mean, size=3, stride=2, edge=1):
    def windows(x, start, op):
        pads = [(0, 0), (edge, edge), (edge, edge), (0, 0)]
        return lax.reduce_window(x, np.array(start, x.dtype), op, (1, size, size, 1), (1, stride, stride, 1), pads)

    def mean(x):
        sums = windows(x.astype(DTYPES[SUMS[t]]), 0, lax.add)
        counts = windows(jnp.ones_like(x[:1, ..., :1], sums.dtype), 0, lax.add)
        return ((sums + counts // 2) // counts if t == "i8" else sums / counts).astype(x.dtype)

    image, window = f"{t}[2,k,k,32]", listed(kernel=[size] * 2, stride=[stride] * 2, pad=[edge] * 4)
    if is_mean:
        return mean, image, f"{t}[0] {t}[0] {{{window}, acc_type = {SUMS[t]}}}"
    return lambda x: windows(x, -128 if t == "i8" else -np.inf, lax.max), image, f"{{{window}}}"


def matmul(t, shapes):
    def function(a, b):
        return (a.astype(DTYPES[SUMS[t]]) - ZERO_POINTS[t]) @ (b.astype(DTYPES[SUMS[t]]) - ZERO_POINTS[t])

    return function, " ".join(f"{t}[{shape}]" for shape in shapes), f"{t}[{ZERO_POINTS[t]}] " * 2


def resize(t, shape, mode):
    """To twice the size, less one."""

    def function(x):
        x = x.astype("i4") if (t, mode) == ("i8", "BILINEAR") else x
        for axis in (1, 2):
            at = np.arange(2 * x.shape[axis] - 1)
            low, high = x.take(at // 2, axis), x.take((at + 1) // 2, axis)
            x = high if mode != "BILINEAR" else low + high if t == "i8" else (low + high) / 2
        return x

    return function, f"{t}[{shape}]", f"shape[2,1,2,1] shape[0,0] shape[0,0] {{mode = {mode}}}"


def parts(z):
    return z.real, z.imag


IMAGE, WAVES = "2,k,k,32", "f32[k,32,64]"
OPS = {
    **{f"{op} {written.split('[')[0]}": (function, written, "")
       for written, ops in ELEMENTWISE.items() for op, function in ops.items()},
    **{f"reduce_{op} {t} axis {axis}": (lambda x, f=f, axis=axis: f(x, axis=axis, keepdims=True), f"{t}[m,n]",
                                        f"{{axis = {axis} : i32}}")
       for t, ops in REDUCTIONS.items() for op, f in ops.items() for axis in (0, 1)},
    **{f"argmax {t} axis {axis}": (lambda x, axis=axis: lax.argmax(x, axis, "i4"), f"{t}[m,n]",
                                   f"{{axis = {axis} : i32}}") for t in ("i8", "f32") for axis in (0, 1)},
    **{f"cast {pair.replace(':', ' to ')}": cast(*pair.split(":")) for pair in CASTS},
    **{f"clamp {t}": (lambda x: x.clip(0, 60), f"{t}[m,n]", f"{{min_val = {zero} : {t}, max_val = 6{zero} : {t}}}")
       for t, zero in (("i8", 0), ("f32", 0.0))},
    "maximum ignoring NaN": (jnp.fmax, "f32[m,n] f32[m,n]", "{nan_mode = IGNORE}"),
    "reduce_max ignoring NaN": (lambda x: jnp.nanmax(x, 1, keepdims=True), "f32[m,n]",
                                "{axis = 1 : i32, nan_mode = IGNORE}"),
    "argmax ignoring NaN": (lambda x: jnp.nanargmax(x, 1).astype("i4"), "f32[m,n]",
                            "{axis = 1 : i32, nan_mode = IGNORE}"),
    "arithmetic_right_shift": (lambda x, by: (x >> by) + (by > 0) * (x >> by - 1 & 1), "i32[m,n] i32[m,n]%8",
                               "{round = true}"),
    "mul f32": (jnp.multiply, "f32[m,n] f32[m,n]", "i8[0]"),
    "mul i8": (lambda x, y: x.astype("i4") * y, "i8[m,n] i8[m,n]", "i8[0]"),
    "mul i32 shifted": (lambda x, y: scale(x, y, 5), "i32[m,n] i32[m,n]", "i8[5]"),
    "negate f32": (jnp.negative, "f32[m,n]", "f32[0] f32[0]"),
    "negate i8": (lambda x: (8 - x.astype("i4")).clip(-128, 127).astype("i1"), "i8[m,n]", "i8[3] i8[5]"),
    "rescale i32 to i8": rescale("i32", "i8", 31),
    "rescale i32 to i8 by channel": rescale("i32", "i8", 33, "DOUBLE", "n"),
    "rescale i8 to i32": rescale("i8", "i32", 11),
    "rescale i16 to i16": rescale("i16", "i16", 30),
    "table i8": (lambda x, table: table[x.astype("i4") + 128], "i8[m,n] i8[256]", ""),
    "table i16": (interpolate, "i16[m,n] i16[513]", ""),
    **{f"{name} {t}": convolution(t, *row) for t in SUMS for name, row in {
        "conv2d": (IMAGE, "32,3,3,32"),
        "conv2d 1x1": (IMAGE, "32,1,1,32"),
        "conv2d RGB": ("1,2*k+1,2*k+1,3", "32,3,3,3", "", 2),
        "conv2d dilated": (IMAGE, "32,3,3,32", "", 1, 2),
        "conv3d": ("1,4,k,k,8", "32,3,3,3,8"),
        "depthwise_conv2d": (IMAGE, "3,3,32,1", "depthwise"),
        "depthwise_conv2d doubling": ("2,k,k,16", "3,3,16,2", "depthwise"),
        "transpose_conv2d": ("1,k,k,16", "32,4,4,16", "transpose", 2)}.items()},
    **{f"{op}_pool2d {t}": pool(t, op == "avg") for op in ("avg", "max") for t in SUMS},
    **{f"matmul {t}": matmul(t, ["2,3*k,n", "2,n,2*k"]) for t in SUMS},
    **{f"matmul {t} one row": matmul(t, ["1,1,m", "1,m,n"]) for t in SUMS},
    "fft2d": (lambda x, y: parts(jnp.fft.fft2(lax.complex(x, y))), f"{WAVES} {WAVES}", "{inverse = false}"),
    "rfft2d": (lambda x: parts(jnp.fft.rfft2(x)), WAVES, ""),
    **{f"resize {t} {mode.lower()}{name}": resize(t, shape, mode) for t in ("i8", "f32")
       for mode in ("NEAREST_NEIGHBOR", "BILINEAR") for name, shape in (("", IMAGE), (" RGB", "1,3*k,3*k,3"))},
    **{f"{name} {t}": (function, written.replace("T", t), rest.replace("T", t)) for t in ("i8", "f32")
       for name, (function, written, rest) in {
        "concat": (lambda x, y: jnp.concatenate([x, y], 1), "T[m,n] T[m,k]", "{axis = 1 : i32}"),
        "gather rows": (lambda x, i: x[:, i[0]], "T[1,m,n] i32[1,m]%m", ""),
        "gather elements": (lambda x, i: jnp.take_along_axis(x, i[..., None], 1), "T[m,n,1] i32[m,n]%n", ""),
        "scatter": (lambda x, i, rows: x.at[:, i[0]].set(rows), "T[1,m,n] i32[1,k]%m T[1,k,n]", ""),
        "pad": (lambda x: jnp.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)]), "T[1,m,n,3]", "shape[0,0,1,1,1,1,0,0] T[0]"),
        "reshape": (jnp.ravel, "T[m,n]", "shape[m*n]"),
        "reverse": (lambda x: x[:, ::-1], "T[m,n]", "{axis = 1 : i32}"),
        "slice": (lambda x: x[1:-1, 3:], "T[m,n]", "shape[1,3] shape[m-2,n-3]"),
        "tile": (lambda x: jnp.tile(x, (2, 3)), "T[m,n//4]", "shape[2,3]"),
        "tile short rows": (lambda x: jnp.tile(x, (1, 4)), "T[m*k,3]", "shape[1,4]"),
        "transpose": (lambda x: x.transpose(0, 3, 1, 2), f"T[{IMAGE}]", "{perms = array<i32: 0, 3, 1, 2>}")}.items()},
}


def type_of(array):
    element = next(name for name, dtype in DTYPES.items() if array.dtype == dtype).replace("bool", "i1")
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}{element}>"


def module(name, inputs, sizes):
    function, _, rest = OPS[name]
    constants, brace, attributes = rest.partition("{")
    types, lines = list(map(type_of, inputs)), []
    header = ", ".join(f"%{i}: {each}" for i, each in enumerate(types))
    for element, written in re.findall(r"(\w+)(\[.*?\])", constants):
        values, is_shape = np.array(eval(written, dict(sizes)), DTYPES.get(element)), element == "shape"
        held = f"tensor<{len(values)}x{'index' if is_shape else element}>"
        types.append(f"!tosa.shape<{len(values)}>" if is_shape else held)
        lines.append(f'%{len(types) - 1} = "tosa.const{"_shape" * is_shape}"() '
                     f"<{{values = dense<{values.tolist()}> : {held}}}> : () -> {types[-1]}")
    results = list(map(type_of, jax.tree.leaves(jax.eval_shape(function, *inputs))))
    names, returned = ", ".join(f"%r{i}" for i in range(len(results))), ", ".join(results)
    return "\n".join([f"func.func @main({header}) -> ({returned}) {{", *lines,
                      f"{names} = tosa.{name.split()[0]} {', '.join(f'%{i}' for i in range(len(types)))}",
                      f"{brace}{attributes} : ({', '.join(types)}) -> ({returned})", f"return {names} : {returned} }}"])
