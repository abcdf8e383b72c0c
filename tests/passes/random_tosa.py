"""Makes a function of one TOSA op, with seeded random shapes, types, attributes and arguments.

Its results are unranked, so that whoever reads it infers their shapes.
"""

import numpy as np

DTYPES = {"i1": "?", "i8": "i1", "i16": "i2", "i32": "i4", "f16": "f2", "f32": "f4"}
INTEGERS, FLOATS = ["i8", "i16", "i32"], ["f32", "f32", "f16"]
MAKERS = {}


def tensor(shape, element):
    return "tensor<" + "".join(f"{size}x" for size in shape) + f"{element}>"


def listed(values, element="i64"):
    return f"array<{element}: {', '.join(map(str, values))}>"


class Case:
    def __init__(self, op, seed):
        self.op, self.rng = op, np.random.default_rng([seed, *op.encode()])
        self.arguments, self.operands, self.lines, self.attributes = [], [], [], {}
        self.results = MAKERS[op](self).split()

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def ints(self, low, high, count=None):
        return self.rng.integers(low, high + 1, count).tolist()

    def shape(self, lowest=0):
        return [self.pick(1, 2, 3, 5, 19) for _ in range(self.ints(lowest, 3))]

    def values(self, shape, element, bounds=None):
        if element[0] == "f":
            return self.rng.uniform(*bounds or (-4, 4), shape).astype(DTYPES[element])
        half = 2 ** (int(element[1:]) - 1)
        low, high = bounds or ((0, 1) if element == "i1" else (1 - half, half - 1))
        return np.array(self.rng.integers(low, high + 1, shape)).astype(DTYPES[element])

    def argument(self, shape, element, bounds=None, static=()):
        """`static` lists the dimensions that may not be dynamic."""
        loose = [size if d in static or self.pick(0, 1) else "?" for d, size in enumerate(shape)]
        self.operands.append((f"%a{len(self.arguments)}", tensor(shape, element), tensor(loose, element)))
        self.arguments.append(np.array(self.values(shape, element, bounds)))
        return self.arguments[-1]

    def define(self, op, values, element, kind):
        name, values = f"%c{len(self.lines)}", np.asarray(values)
        text = f"dense<{values.tolist() if values.size else ''}> : {tensor(values.shape, element)}"
        kind = kind or tensor(values.shape, element)
        self.lines.append(f'{name} = "tosa.{op}"() <{{values = {text}}}> : () -> {kind}')
        self.operands.append((name, kind, kind))

    def constant(self, values, element):
        self.define("const", np.asarray(values, DTYPES[element]), element, None)

    def sizes(self, values):
        self.define("const_shape", values, "index", f"!tosa.shape<{len(values)}>")

    def zero_point(self, element):
        self.constant([self.pick(0, -128, self.ints(-128, 127)) if element == "i8" else 0], element)

    def broadcast(self, shape, element, bounds=None):
        return self.argument([self.pick(size, size, 1) for size in shape], element, bounds)

    def nans(self, *arrays):
        self.attributes["nan_mode"] = self.pick("PROPAGATE", "IGNORE")
        for array in arrays:
            if array.dtype.kind == "f":
                array[self.rng.random(array.shape) < 0.2] = np.nan

    def text(self, name, is_dynamic=False):
        operands = [(operand[0], operand[1 + is_dynamic]) for operand in self.operands]
        results = ", ".join(f"tensor<*x{element}>" for element in self.results)
        names = ", ".join(f"%r{i}" for i in range(len(self.results)))
        attributes = ", ".join(f"{key} = {str(value).lower() if isinstance(value, bool) else value}"
                               for key, value in self.attributes.items())
        return "\n  ".join([
            f"func.func @{name}({', '.join(f'{n}: {t}' for n, t in operands if n[1] == 'a')}) -> ({results}) {{",
            *self.lines,
            f"{names} = tosa.{self.op} {', '.join(n for n, _ in operands)} {{{attributes}}}"
            f" : ({', '.join(t for _, t in operands)}) -> ({results})",
            f"return {names} : {results}\n}}\n"])


def makes(names):
    return lambda maker: MAKERS.update(dict.fromkeys(names.split(), maker))


def elementwise(names, elements, *bounds, result=None):
    @makes(names)
    def _(c):
        element, shape = c.pick(*elements), c.shape()
        arrays = [c.broadcast(shape, element, each) for each in bounds]
        if c.op in ("maximum", "minimum"):
            c.nans(*arrays)
        if c.op == "arithmetic_right_shift":
            c.attributes["round"] = c.pick(True, False)
        return result or element


elementwise("ceil floor cos sin erf exp sigmoid tanh identity", FLOATS, None)
elementwise("log reciprocal rsqrt", FLOATS, (0.1, 9))
elementwise("abs", FLOATS + ["i32"], None)
elementwise("bitwise_not clz", INTEGERS, None)
elementwise("logical_not", ["i1"], None)
elementwise("add sub maximum minimum", FLOATS + ["i32"], None, None)
elementwise("pow", FLOATS, (0.1, 4), (-2, 2))
elementwise("intdiv", ["i32"], None, (1, 999))
elementwise("bitwise_and bitwise_or bitwise_xor", INTEGERS, None, None)
elementwise("logical_and logical_or logical_xor", ["i1"], None, None)
elementwise("logical_left_shift logical_right_shift arithmetic_right_shift", INTEGERS, None, (0, 7))
elementwise("equal greater greater_equal", FLOATS + ["i32"], (-2, 2), (-2, 2), result="i1")


@makes("select")
def _(c):
    element, shape = c.pick(*DTYPES), c.shape()
    for each in ("i1", element, element):
        c.broadcast(shape, each)
    return element


@makes("mul")
def _(c):
    element, shape = c.pick(*INTEGERS, "i32", "f32"), c.shape()
    for _ in range(2):
        c.broadcast(shape, element, (-40000, 40000) if element == "i32" else None)
    c.constant([c.ints(0, 31) if element == "i32" else 0], "i8")
    return "i32" if element in INTEGERS else element


@makes("negate")
def _(c):
    element = c.pick("i8", *INTEGERS, "f32")
    c.argument(c.shape(), element)
    c.zero_point(element), c.zero_point(element)
    return element


@makes("clamp")
def _(c):
    element = c.pick("i8", "i16", *FLOATS)
    c.nans(c.argument(c.shape(), element))
    low, high = sorted(c.ints(-100, 100, 2)) if element[0] == "i" else (-1.5, 2.0)
    c.attributes.update(min_val=f"{low} : {element}", max_val=f"{high} : {element}")
    return element


@makes("cast")
def _(c):
    source = c.pick(*DTYPES)
    array = c.argument(c.shape(), source, (-300, 300) if source[0] == "f" else None)
    if source[0] == "f":
        array[...] = np.round(array * 2) / 2
    return c.pick(*(each for each in DTYPES if each != source))


@makes("table")
def _(c):
    element = c.pick("i8", "i16")
    c.argument(c.shape(), element)
    c.argument([256 if element == "i8" else 513], element, None if element == "i8" else (-16000, 16000))
    return "i8" if element == "i8" else "i32"


@makes("rescale")
def _(c):
    source, result, shape = c.pick(*INTEGERS, "i32"), c.pick("i8", *INTEGERS), c.shape(1)
    is_wide, per_channel = c.pick(True, True, False), c.pick(True, False)
    bits, count = 31 if is_wide else 15, shape[-1] if per_channel else 1
    magnitude = {"i8": 7, "i16": 15, "i32": c.pick(10, 20, 30)}[source]
    c.argument(shape, source, (-2**magnitude, 2**magnitude - 1))
    c.constant(c.ints(2 ** (bits - 1), 2**bits - 1, count), "i32" if is_wide else "i16")
    c.constant(c.ints(bits + magnitude - 9, bits + magnitude - 5, count), "i8")
    c.zero_point(source), c.zero_point(result)
    unsigned = c.pick("", "", "input", "output") if source == result == "i8" else ""
    c.attributes.update(scale32=is_wide, per_channel=per_channel, input_unsigned=unsigned == "input",
                        output_unsigned=unsigned == "output",
                        rounding_mode=c.pick("SINGLE_ROUND", "DOUBLE_ROUND") if is_wide else "SINGLE_ROUND")
    return result


@makes("reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum argmax")
def _(c):
    element, shape = "i1" if c.op[-3:] in ("all", "any") else c.pick("f32", "i32"), c.shape(1)
    array = c.argument(shape, element, None if element == "i1" else (-2, 2))
    c.attributes["axis"] = f"{c.ints(0, len(shape) - 1)} : i32"
    if c.op[-3:] in ("max", "min"):
        c.nans(array)
    return "i32" if c.op == "argmax" else element


def window(c, kernel, dilation):
    """Sets a stride and a padding, and gives the sizes of an input that the window fits exactly."""
    stride, pad = c.ints(1, 3, len(kernel)), [c.ints(0, (size - 1) // 2) for size in kernel for _ in range(2)]
    c.attributes.update(stride=listed(stride), pad=listed(pad))
    return [c.ints(0, 5) * s + (k - 1) * d + 1 - low - high
            for k, s, d, low, high in zip(kernel, stride, dilation, pad[::2], pad[1::2])]


@makes("conv2d conv3d depthwise_conv2d transpose_conv2d")
def _(c):
    element, result = c.pick(("i8", "i32"), ("i8", "i32"), ("f32", "f32"))
    count, channels, filters = 3 if c.op == "conv3d" else 2, c.pick(1, 3, 8, 36), c.pick(1, 2, 20)
    kernel, dilation = c.ints(1, 3, count), c.ints(1, 2, count)
    if c.op == "transpose_conv2d":
        sizes = c.ints(2, 5, 2)
        c.attributes.update(stride=listed(c.ints(1, 3, 2)), out_pad=listed(c.ints(0, 2, 4)))
    else:
        sizes = window(c, kernel, dilation)
        c.attributes["dilation"] = listed(dilation)
    c.argument([c.ints(1, 2), *sizes, channels], element, static=[3])
    is_depthwise = c.op == "depthwise_conv2d"
    weight = [*kernel, channels, c.pick(1, 1, 2)] if is_depthwise else [filters, *kernel, channels]
    if c.pick(0, 1):
        c.argument(weight, element)
    else:
        c.constant(c.values(weight, element), element)
    c.argument([c.pick(1, channels * weight[3] if is_depthwise else filters)], result, (-999, 999))
    c.zero_point(element), c.zero_point(element)
    c.attributes["acc_type"] = result
    return result


@makes("avg_pool2d max_pool2d")
def _(c):
    element, kernel = c.pick("i8", "i8", "i16", "f32"), c.ints(1, 5, 2)
    c.argument([c.ints(1, 2), *window(c, kernel, [1, 1]), c.pick(1, 3, 18)], element)
    c.attributes["kernel"] = listed(kernel)
    if c.op == "avg_pool2d":
        c.zero_point(element), c.zero_point(element)
        c.attributes["acc_type"] = "f32" if element == "f32" else "i32"
    return element


@makes("matmul")
def _(c):
    element, (m, k, n) = c.pick("i8", "i8", "f32"), (c.pick(1, 6, 35, 64) for _ in range(3))
    batch = c.ints(1, 3)
    c.argument([batch, m, k], element), c.argument([batch, k, n], element)
    c.zero_point(element), c.zero_point(element)
    return "i32" if element == "i8" else element


@makes("fft2d rfft2d")
def _(c):
    shape = [c.ints(1, 3), c.pick(1, 2, 8), c.pick(2, 4, 16)]
    c.argument(shape, "f32", static=[1, 2])
    if c.op == "fft2d":
        c.argument(shape, "f32", static=[1, 2])
        c.attributes["inverse"] = c.pick(True, False)
    return "f32 f32"


@makes("resize")
def _(c):
    element, mode, sizes = c.pick("i8", "f32"), c.pick("BILINEAR", "NEAREST_NEIGHBOR"), c.ints(2, 6, 2)
    c.argument([c.ints(1, 2), *sizes, c.pick(1, 3, 16)], element)
    up, down = c.ints(2, 6, 2), c.ints(1, 3, 2)
    is_exact = (element, mode) == ("i8", "BILINEAR")  # and then upstream is wrong before the first pixel
    offset = [c.ints(0 if is_exact else 1 - n, 1) for n in up]
    c.sizes([up[0], down[0], up[1], down[1]]), c.sizes(offset)
    c.sizes([-(((size - 1) * n - o) % d) for size, n, d, o in zip(sizes, up, down, offset)])
    c.attributes["mode"] = mode
    return "i32" if is_exact else element


@makes("gather scatter")
def _(c):
    element, (batch, rows, width) = c.pick("i8", "f32"), c.ints(1, 9, 3)
    count = c.ints(1, rows)
    c.argument([batch, rows, width], element)
    c.argument([batch, count], "i32")[...] = [c.rng.permutation(rows)[:count] for _ in range(batch)]
    if c.op == "scatter":
        c.argument([batch, count, width], element)
    return element


@makes("concat pad reshape reverse slice tile transpose")
def _(c):
    element, shape = c.pick(*DTYPES), c.shape(1)
    axis = c.ints(0, len(shape) - 1)
    c.argument(shape, element)
    if c.op in ("concat", "reverse"):
        c.attributes["axis"] = f"{axis} : i32"
    if c.op == "concat":
        for _ in range(c.ints(0, 2)):
            c.argument(shape[:axis] + [c.ints(1, 4)] + shape[axis + 1:], element)
    elif c.op == "pad":
        c.sizes(c.ints(0, 2, 2 * len(shape))), c.argument([1], element, static=[0])
    elif c.op == "reshape":
        c.sizes(c.pick([-1], [1, *shape[::-1]], [shape[axis], -1], [*shape[:-1], 1, -1]))
    elif c.op == "slice":
        start = [c.ints(0, size - 1) for size in shape]
        c.sizes(start), c.sizes([c.ints(1, size - first) for size, first in zip(shape, start)])
    elif c.op == "tile":
        c.sizes(c.ints(1, 3, len(shape)))
    elif c.op == "transpose":
        c.attributes["perms"] = listed(c.rng.permutation(len(shape)), "i32")
    return element
