"""The functions of test_sweep.py, each with the arguments that it is tried on."""

import functools
import operator
from typing import Callable, NamedTuple

import jax
import jax.numpy as jnp
import jax.scipy as jsp
import numpy as np
from jax import lax, nn, random

# A named size is left open in the symbolic program, the first ones for preference.
SIZES = {"n": 7, "m": 19, "w": 333}


class Array(NamedTuple):
    """Random elements in [low, high), which `adjust` then changes."""
    dtype: type
    sizes: tuple
    low: float
    high: float
    adjust: Callable = np.asarray

    def shape(self, named=SIZES):
        return tuple(named.get(size, size) for size in self.sizes)

    def make(self, generator):
        if not jnp.issubdtype(self.dtype, jnp.inexact):
            values = generator.integers(self.low, self.high, self.shape())
        else:
            real, imaginary = generator.uniform(self.low, self.high, (2, *self.shape()))
            values = real + 1j * imaginary if jnp.issubdtype(self.dtype, jnp.complexfloating) else real
        return np.array(self.adjust(np.array(values))).astype(self.dtype, order="C")


class Row(NamedTuple):
    name: str
    function: Callable
    arguments: tuple
    slack: float = 1  # multiplies the tolerance, where the problem is ill-conditioned or XLA is inexact
    lacks: str = ""  # the forms that are left out, which JAX does not define

    @property
    def needs_x64(self):
        return any(each.dtype in (np.float64, np.int64, np.uint64, np.complex128) for each in self.arguments)


def arrays(dtype, low, high):
    return lambda *sizes, **changes: Array(dtype, sizes, low, high)._replace(**changes)


f16, bf16, f32, f64 = (arrays(dtype, -3, 3) for dtype in (np.float16, jnp.bfloat16, np.float32, np.float64))
c64, c128, bools = arrays(np.complex64, -2, 2), arrays(np.complex128, -2, 2), arrays(np.bool_, 0, 2)
i8, i16, i32 = arrays(np.int8, -128, 128), arrays(np.int16, -2**15, 2**15), arrays(np.int32, -50, 50)
u8, u32, i64 = arrays(np.uint8, 0, 256), arrays(np.uint32, 0, 2**32), arrays(np.int64, -2**40, 2**40)
positive, unit, indices = arrays(np.float32, 0.2, 5), arrays(np.float32, 0.03, 0.97), arrays(np.int32, 0, 7)
wild = arrays(np.int32, -9, 12)  # indices, some out of bounds


def placed(*specials):
    """Puts the special values at scattered places, which depend on the data."""
    def adjust(values):
        values.flat[np.argsort(values.real, axis=None)[::3][:len(specials)]] = specials
        return values
    return adjust


def dominant(matrix):
    """Well conditioned, yet in need of pivoting."""
    return matrix + 12 * np.roll(np.eye(matrix.shape[-1]), 2, 0)


def definite(matrix):
    return matrix @ matrix.conj().mT + 8 * np.eye(matrix.shape[-1])


X, V, N, S = f32("n", "m"), f32("m"), f32("n"), f32()
T, P, U, Z = f32("n", 4, "m"), positive("n", "m"), unit("n", "m"), c64("n", "m")
INTS, BITS, MASK, KEY = i32("n", "m"), u32("n", "m"), bools("n", "m"), u32(2)
EDGES = f32("n", "m", adjust=placed(0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 0.5, 2.5, -1.5, 100, -100, 1e-20))
NANS, TIES = f32("n", "m", adjust=placed(*[np.nan] * 9)), f32("n", "m", adjust=np.round)
SORTED, COUNTS = f32("m", adjust=np.sort), positive("n", "m", low=1, high=9, adjust=np.round)
SQUARE, DEFINITE = f32("n", "n", adjust=dominant), f32("n", "n", adjust=definite)
IMAGES = f32("n", 11, "m", 3)

ROWS = []
MODULES = {"jnp": jnp, "lax": lax, "nn": nn, "random": random, "jsp": jsp, "jax": jax}


def row(name, function, *arguments, **options):
    ROWS.append(Row(name, function, arguments, **options))


def each(module, names, *arguments, call=lambda function, *given: function(*given), tag="", **options):
    """A row for each of the module's functions in `names`. `call` is given the function and the arguments."""
    first, *rest = module.split(".")
    for name in names.split():
        function = operator.attrgetter(".".join([*rest, name]))(MODULES[first])
        row(f"{module}.{name}{tag and '-' + tag}", functools.partial(call, function), *arguments, **options)


def given(*constants, **keywords):
    return lambda function, *arguments: function(*arguments, *constants, **keywords)


# Elementwise functions.
each("jnp", "sin cos tan arctan sinh cosh arcsinh exp exp2 expm1 log log2 log10 log1p sqrt cbrt square reciprocal abs "
     "sign floor ceil rint trunc deg2rad isnan isinf isfinite isneginf signbit nan_to_num modf frexp", EDGES)
each("jnp", "spacing", X, lacks="grad")
each("jnp", "tanh sinc i0", X, slack=4)
each("jnp", "arcsin arccos arctanh", U)
each("jnp", "arccosh", P._replace(low=1.1))
each("jnp", "maximum minimum fmax fmin copysign heaviside less_equal not_equal isclose arctan2", EDGES, EDGES)
each("jnp", "subtract true_divide hypot logaddexp logaddexp2 floor_divide remainder fmod", X, V, slack=2)
each("jnp", "power float_power", P, X)
each("jnp", "nextafter", EDGES, X, lacks="grad")
each("jnp", "ldexp", X, INTS)
each("jnp", "round", X, call=given(2))
each("jnp", "clip", X, V, S)
each("jnp", "divmod gcd lcm", INTS, i32("m", low=-6, high=7), tag="i32")
each("jnp", "floor_divide remainder multiply maximum", i8("n", "m"), i8("m"), tag="i8")
each("jnp", "floor_divide greater subtract", u8("n", "m"), u8("m"), tag="u8")
each("jnp", "power", INTS, indices("m"), tag="i32")
each("jnp", "left_shift right_shift", INTS, i32("m", low=0, high=40))
each("jnp", "bitwise_xor", BITS, BITS)
each("jnp", "bitwise_count invert", i16("n", "m"))
each("jnp", "logical_xor", MASK, X)
each("jnp", "exp log sqrt tanh sin abs angle sign log1p expm1 conj arcsin arctan", Z, tag="c64", slack=4)
each("jnp", "divide power", Z, Z, tag="c64", slack=4)
each("jnp", "exp log1p tanh sin arcsinh", f64("n", "m"), tag="f64")
each("lax", "rsqrt logistic erf erfc", X)
each("lax", "integer_pow", X, call=given(-3))
each("lax", "clz population_count", BITS)
each("lax", "shift_right_logical shift_right_arithmetic rem div", INTS, i32("n", "m", low=-2, high=35))
each("lax", "round", f32("n", "m", adjust=lambda x: np.round(x * 2) / 2))
each("lax", "reduce_precision", EDGES, call=given(5, 7))
each("lax", "select_n", indices("n", "m", high=3), X, X, X)
each("lax", "complex", X, X)
row("lax.bitcast_convert_type", lambda x: [lax.bitcast_convert_type(x, to) for to in ("int32", "uint8", "uint16")], X)
row("lax.convert_element_type", lambda x: [(x * 50).astype(to) for to in (
    "int8", "uint8", "int32", "uint32", "bool", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "int4")],
    EDGES, lacks="grad")
row("jnp.astype-i64", lambda x: [x.astype(to) for to in ("int8", "uint32", "uint64", "float32", "float64")], i64("m"))

# Reductions and scans.
each("jnp", "sum mean var std ptp argmax average", T, call=given(axis=1), slack=2)
each("jnp", "max argmin prod count_nonzero", TIES, call=given(axis=-1))
# XLA's gradient is 0 where the text multiplies 0 by infinity.
each("jnp", "min argmax", EDGES, call=given(axis=0), tag="edges", lacks="grad")
each("jnp", "nansum nanprod nanmax nanmean nanvar nanargmin nancumsum nanmedian", NANS, call=given(axis=1), slack=2)
each("jnp", "all any", bools("n", 3, 2), call=given(axis=(1, 2)))
each("jnp", "cumsum cumprod diff gradient unwrap trapezoid median", X, call=given(axis=0), slack=2)
each("jnp", "sum max cumsum", i8("n", "w"), call=given(axis=1), tag="i8")
each("jnp", "sum mean var", bf16("n", "w", low=0), call=given(axis=1), tag="bf16")
each("jnp", "sum cumsum std", f64("n", "w"), tag="f64")
each("jnp", "sum cumprod", c64("n", 5), call=given(axis=0), tag="c64")
each("jnp", "cov corrcoef ediff1d trace", X, slack=4)
each("jnp", "quantile percentile", X, unit(3), call=given(axis=1), slack=2)
each("jnp", "allclose array_equal", TIES, TIES)
each("lax", "cummax cummin cumlogsumexp cumsum cumprod", X, call=given(axis=1, reverse=True), slack=2)
row("jnp.sum-where", lambda x, mask: (x.sum(where=mask), x.max(0, where=mask, initial=-1.0)), P, MASK)
row("jnp.ufunc.accumulate", lambda x: jnp.subtract.accumulate(x), X)
row("lax.reduce", lambda x, k: lax.reduce((x, k), (np.float32(0), np.int32(0)),
                                          lambda a, b: (a[0] + b[0], a[1] | b[1]), (1,)), P, INTS, lacks="grad")
row("lax.associative_scan", lambda a, b: lax.associative_scan(
    lambda p, q: (p[0] * q[0], q[0] * p[1] + q[1]), (a, b), axis=1), U, X)

# Shapes.
each("jnp", "ravel transpose flip fliplr rot90 tril triu diag diagonal atleast_3d", X)
each("jnp", "diagflat vander", N)
each("jnp", "concatenate stack hstack dstack column_stack", X, X, call=lambda f, x, y: f([x, y * 2, x]))
each("jnp", "append", X, V)
each("jnp", "meshgrid", N, V)
each("jnp", "moveaxis swapaxes", T, call=given(0, 2))
each("jnp", "tile", X, call=given((2, 1, 3)))
each("jnp", "repeat roll array_split delete", X, call=given(3, axis=1))
each("jnp", "resize", X, call=given((11, 30)))
each("jnp", "packbits", MASK, call=given(axis=1))
each("jnp", "unpackbits", u8("n", 3), call=given(axis=1))
each("jnp", "linspace geomspace logspace", positive("n"), positive("n"), call=given(9), slack=4)
for mode in "constant edge reflect symmetric wrap linear_ramp mean".split():
    each("jnp", "pad", X, call=given(((2, 3), (4, 1)), mode), tag=mode)
row("jnp.reshape", lambda x: jnp.tanh(x.transpose(2, 0, 1).reshape(-1, 2)).reshape(x.shape, order="F"), T, slack=2)
row("jnp.roll-traced", lambda x, k: jnp.roll(x, k, (0, 1)), X, wild(2))
row("jnp.repeat-traced", lambda x, k: jnp.repeat(x, k, 0, total_repeat_length=20), X, indices("n"))
row("jnp.insert", lambda x, v: jnp.insert(x, 2, v, 0), X, V)
row("jnp.block", lambda x, y: jnp.block([[x, y], [-y, x]]), X, X)
row("jnp.split", lambda x: functools.reduce(jnp.multiply, jnp.split(x, 4, 1)), T)
row("jnp.eye", lambda x: x * jnp.eye(*x.shape, k=1) + jnp.tri(*x.shape), X)
row("jnp.arange", lambda x: x + jnp.arange(2, 2 + 3 * x.shape[1], 3), X)
row("jnp.indices", lambda x: jnp.indices(x.shape) * x, X)
row("jnp.zeros-empty", lambda x: (jnp.concatenate([x[:0], x]), x[:, :0].sum(1), x[:, :0] @ x.T[:0]), X)
row("lax.pad", lambda x, s: lax.pad(x, s, [(2, -1, 1), (-3, 2, 2)]), X, S)
row("lax.slice", lambda x: x[1::2, ::-3] * x[1::2, :1], X)
row("lax.broadcast_in_dim", lambda x: lax.broadcast_in_dim(x, (2, x.shape[0], 3, x.shape[1]), (1, 3)), X)
row("lax.dynamic_slice", lambda x, k: lax.dynamic_slice(x, k, (3, 4)), X, wild(2))
row("lax.dynamic_update_slice", lax.dynamic_update_slice, X, f32(3, 4), wild(2))

# Indexing.
for mode in "fill clip wrap".split():
    each("jnp", "take", X, wild(3, 5), call=given(axis=0, mode=mode), tag=mode)
for update in "add subtract min max".split():
    row(f"jnp.at.{update}", lambda x, k, y, update=update: getattr(x.at[k], update)(y), X, wild(11), f32(11, "m"))
each("jnp", "take_along_axis", X, wild("n", 5), call=given(axis=1))
each("jnp", "where", MASK, X, V)
each("jnp", "nonzero flatnonzero argwhere", MASK, call=given(size=70, fill_value=-1))
each("jnp", "extract", MASK, X, call=given(size=70))
each("jnp", "bincount", wild("m"), V, call=given(length=9))
each("jnp", "unravel_index", wild("m"), call=given((3, 4)))
each("jnp", "fill_diagonal", X, S, call=given(inplace=False))
each("jnp", "interp", X, SORTED, V, slack=8)
each("jnp", "digitize", X, SORTED)
each("jnp", "histogram", X, call=given(6, (-2, 2)))
each("jnp", "histogram2d", f32("w"), f32("w"), call=given(4, [(-2, 2), (-3, 3)]))
each("jnp", "isin", INTS, i32(11))
each("jax.ops", "segment_sum segment_max segment_min", X, wild("n"), call=given(5))
each("jax.ops", "segment_prod", X, wild("n"), call=given(5), lacks="grad")
for method in "scan sort compare_all".split():
    each("jnp", "searchsorted", SORTED, X, call=given(side="right", method=method), tag=method)
row("jnp.getitem-pairs", lambda x, i, j: x[i[:, None], :, j], T, wild(5), wild(3))
row("jnp.getitem-mixed", lambda x, i, j: x[None, ::-2, i, ..., j], T, wild(), wild(2, 3))
row("jnp.at.set", lambda x, k, y: x.at[k, 1:4].set(y), X, wild(5, adjust=lambda k: k[0] + 2 * np.arange(5)), f32(5, 3))
row("jnp.at.set-slices", lambda x: x.at[1::2, ::3].set(2.0).at[0].multiply(3.0).at[:, -1].add(x[:, 0]), X)
row("jnp.at.add-points", lambda x, i, j, y: x.at[i, j].add(y, mode="clip"), X, wild("w"), wild("w"), f32("w"), slack=4)
row("jnp.at.apply", lambda x, k: x.at[k].apply(jnp.sin), X, wild(3), lacks="grad")
row("jnp.put_along_axis", lambda x, k, y: jnp.put_along_axis(x, k, y, 1, inplace=False), X, wild("n", 1), f32("n", 1))
row("jnp.choose", lambda k, x: jnp.choose(k, [x, -x, x * x], mode="wrap"), INTS, X)
row("jnp.select", lambda x: jnp.select([x < -1, x < 1], [x * x, -x], 4.0), X)
row("jnp.piecewise", lambda x: jnp.piecewise(x, [x < -1, x > 1], [jnp.cos, jnp.exp, 2.0]), X)
row("jnp.triu_indices", lambda x: x[jnp.triu_indices(5, 1)], X)

# Sorting.
each("jnp", "sort argsort", EDGES)
each("jnp", "sort argsort", TIES, call=given(axis=0, descending=True), tag="ties")
each("jnp", "sort", i8("w"), tag="i8")
each("jnp", "sort_complex", c64("m", adjust=np.round), lacks="grad")
each("jnp", "partition argpartition", X, call=given(4))
each("jnp", "lexsort", indices(3, "m"))
each("jnp", "unique", TIES, call=given(True, True, True, size=9))
each("jnp", "union1d intersect1d setdiff1d", wild("m"), wild("n"), call=given(size=8))
each("lax", "top_k approx_max_k", X, call=given(3))
each("lax", "approx_min_k", X, call=given(2, 0))
each("lax", "top_k", INTS, call=given(5), tag="i32")
each("lax", "sort_key_val", indices("n", "m"), X)

# Products.
each("jnp", "matmul dot", T, f32("m", 37), slack=2)
each("jnp", "inner vecdot vdot", X, X, slack=4)
each("jnp", "outer kron", f32("n", 3), f32(2, "m"))
each("jnp", "cross", f32("n", 3), f32(3))
each("jnp", "tensordot", T, f32("m", 5, "n"), call=given(((0, 2), (2, 0))), slack=2)
each("jnp", "convolve correlate polymul polyval", f32(5), V, slack=4)
each("jnp", "polyder polyint poly", N, slack=4)
each("jnp.linalg", "multi_dot", X, f32("m", 5), f32(5, 33), call=lambda f, *three: f(three), slack=2)
for tag, make in {"bf16": bf16, "f16": f16, "f64": f64, "c64": c64, "i32": i32, "bool": bools}.items():
    each("jnp", "matmul", make("n", "m"), make("m", 21), tag=tag, slack=2)
for formula, *sizes in [("bij,bjk->bik", (3, "n", "m"), (3, "m", 5)), ("iij,kj->ki", ("n", "n", 3), ("m", 3)),
                        ("ab,bc,cd->da", ("n", "m"), ("m", 5), (5, 4)), ("abc,abc->b", ("n", 3, "m"), ("n", 3, "m"))]:
    row(f"jnp.einsum-{formula}", functools.partial(jnp.einsum, formula), *(f32(*s) for s in sizes), slack=4)
row("lax.dot_general-i8", lambda a, b: lax.dot(a, b, preferred_element_type=np.int32), i8("n", "w"), i8("w", "m"))
row("lax.ragged_dot", lax.ragged_dot, f32("m", 5), f32(3, 5, "n"), indices(3), lacks="vmap")


# Convolutions, pooling and images.
def convolve(x, kernel, strides=(1, 1), padding="SAME", **options):
    return lax.conv_general_dilated(x, kernel, strides, padding, dimension_numbers=("NHWC", "HWIO", "NHWC"), **options)


def pool(x, start, combine, window, strides, padding="VALID", *dilations):
    return lax.reduce_window(x, start, combine, (1, *window, 1), (1, *strides, 1), padding, *dilations)


for tag, (kernel, options) in {
    "same": (f32(3, 3, 3, 17), {}), "strided": (f32(4, 3, 3, 5), {"strides": (2, 3), "padding": "VALID"}),
    "dilated": (f32(2, 3, 3, 4), {"lhs_dilation": (2, 1), "rhs_dilation": (1, 3), "padding": ((2, -1), (0, 3))}),
    "depthwise": (f32(3, 3, 1, 6), {"feature_group_count": 3}), "pointwise": (f32(1, 1, 3, 8), {"strides": (2, 2)}),
}.items():
    row(f"lax.conv_general_dilated-{tag}", functools.partial(convolve, **options), IMAGES, kernel, slack=8)
row("lax.conv_general_dilated-bf16", convolve, bf16("n", 6, 5, 3), bf16(3, 3, 3, 4))
each("lax", "conv", f32("n", 2, 5, 6, "m"), f32(3, 2, 2, 3, 2), call=given((1, 2, 1), "SAME"), slack=8)
each("lax", "conv_transpose", IMAGES, f32(3, 3, 3, 4), call=given((2, 2), "SAME"), slack=8)
each("lax", "conv_general_dilated_patches", f32("n", 2, 6, "m"), call=given((2, 3), (1, 2), "SAME"))
row("lax.reduce_window-max", lambda x: pool(x, -np.inf, lax.max, (2, 2), (2, 2)), IMAGES._replace(adjust=np.round))
row("lax.reduce_window-overlap", lambda x: pool(x, np.inf, lax.min, (3, 3), (2, 2), "SAME"), IMAGES)
row("lax.reduce_window-sum", lambda x: pool(x, 0.0, lax.add, (3, 2), (2, 1), "SAME"), IMAGES)
row("lax.reduce_window-dilated", lambda x: pool(x, 0.0, lax.add, (2, 2), (1, 2), "VALID", (1, 2, 1, 1), (1, 1, 3, 1)),
    IMAGES)
for method in "nearest linear cubic lanczos3".split():
    row(f"jax.image.resize-{method}", lambda x, how=method: jax.image.resize(x, (len(x[0]), 30, 3), how),
        f32(11, "m", 3), slack=16)
each("jsp.signal", "convolve2d correlate2d fftconvolve", X, f32(3, 4), call=given("same"), slack=4)
each("jsp.signal", "welch stft", f32("w"), call=given(nperseg=32), slack=4)
each("jsp.signal", "detrend", X, call=given(type="constant"))
each("jsp.ndimage", "map_coordinates", X, f32(2, "w", high=9), call=given(1, "mirror"), slack=4)

# Fourier transforms.
each("jnp.fft", "fft ifft fft2 ifftn irfft irfft2 hfft", Z, slack=2)
each("jnp.fft", "rfft rfft2 ihfft fftshift", X, slack=2)
each("jnp.fft", "fft", c128("n", 64), call=given(n=210), tag="c128")
each("jnp.fft", "rfftn", f32("n", 6, 16), slack=2)
each("jsp.fft", "dct idct dctn", X, slack=4)

# Linear algebra.
each("jnp.linalg", "inv det slogdet qr", SQUARE, slack=8)
each("jnp.linalg", "cholesky", DEFINITE, slack=4)
each("jnp.linalg", "cholesky inv", c128("n", "n", adjust=definite), tag="c128")
each("jnp.linalg", "solve", SQUARE, X, slack=8)
each("jnp.linalg", "qr", f64("m", 5), tag="tall")
each("jnp.linalg", "matrix_power", f32("n", "n"), call=given(5), slack=8)
each("jnp.linalg", "norm", X)
each("jnp.linalg", "vector_norm", X, call=given(axis=1, ord=3))
each("jnp.linalg", "eigvalsh svdvals cond matrix_rank", SQUARE, slack=16)
each("jnp.linalg", "pinv", X, slack=16)
each("jnp.linalg", "lstsq", f32("m", 5), f32("m", 2), slack=16)
each("jnp", "polyfit", V, V, call=given(3), slack=64)
each("jsp.linalg", "polar", f64("n", "n", adjust=dominant), call=given(method="svd"), slack=16)
# The vectors' signs are free.
each("jnp.linalg", "eigh", f64("n", "n"), call=lambda f, x: jax.tree.map(abs, f(x)), slack=64)
each("jnp.linalg", "svd", c128("m", 4), call=lambda f, x: jax.tree.map(abs, f(x, full_matrices=False)), slack=64)
each("jsp.linalg", "lu lu_factor", SQUARE, slack=8)
each("jsp.linalg", "expm", f32("n", "n", low=-1, high=1), slack=16)
each("jsp.linalg", "solve_triangular", DEFINITE, X, call=given(trans=1, lower=True), slack=8)
each("jsp.linalg", "block_diag toeplitz", N, V)
row("jsp.linalg.cho_solve", lambda a, b: jsp.linalg.cho_solve(jsp.linalg.cho_factor(a), b), DEFINITE, X, slack=8)
each("jsp.sparse.linalg", "cg bicgstab", f64("n", "n", adjust=definite), f64("n"), call=given(tol=1e-14), slack=64)

# Special functions and densities.
each("jsp.special", "gammaln digamma gamma entr exp1 spence factorial", P, slack=8)
each("jsp.special", "erfinv logit ndtri", U, slack=4)
each("jsp.special", "ndtr log_ndtr expit i0e i1 i1e", X, slack=4)
each("jsp.special", "gammainc gammaincc betaln beta xlogy xlog1py rel_entr kl_div poch", P, P, slack=32)
each("jsp.special", "betainc", P, P, U, slack=32, lacks="grad")
each("jsp.special", "zeta", P._replace(low=1.5), P, slack=8, lacks="grad")
each("jsp.special", "polygamma", indices("n", "m", high=4), P, slack=8)
each("jsp.special", "gammaln digamma erfc erfinv", f64("n", "m", low=-0.99, high=0.99), tag="f64", slack=4)
each("jsp.special", "logsumexp", T, call=given(axis=(0, 2)))
each("jsp.stats", "norm.logpdf norm.cdf laplace.cdf cauchy.logpdf logistic.sf uniform.pdf expon.logpdf", X, V, P,
     slack=8)
each("jsp.stats", "gamma.logpdf chi2.logpdf t.logpdf pareto.logpdf vonmises.logpdf", P, P, slack=32)
each("jsp.stats", "beta.logpdf", U, P, P, slack=32)
each("jsp.stats", "poisson.logpmf geom.logpmf", COUNTS, U, slack=8)
each("jsp.stats", "multivariate_normal.logpdf", f32("m", "n"), N, DEFINITE, slack=8)
each("jsp.stats", "rankdata sem", TIES, call=given(axis=1))

# Neural networks.
each("nn", "relu relu6 sigmoid softplus soft_sign silu log_sigmoid leaky_relu hard_sigmoid hard_silu hard_tanh elu "
     "celu selu gelu mish squareplus sparse_plus softmax log_softmax standardize", X, slack=4)
each("nn", "softmax gelu", bf16("n", "m"), tag="bf16", slack=4)
each("nn", "softmax", f32(130, 1031), call=given(axis=0), tag="large", slack=64)
each("nn", "glu", T, call=given(axis=1))
each("nn", "one_hot", wild("n", "m"), call=given(9))
each("nn", "dot_product_attention", f32(2, "n", 4, 8), *[f32(2, "n", 2, 8)] * 2, call=given(is_causal=True), slack=16)
each("nn", "dot_product_attention", *[f32(1, "w", 2, 24, low=-1, high=1)] * 3, tag="long", slack=16)
row("nn.softmax-where", lambda x, mask: nn.softmax(x, where=mask), X, MASK, slack=2)

# Random numbers. A key is given as its two words.
each("random", "split", KEY, call=given(5))
each("random", "fold_in", KEY, i32())
each("random", "bits uniform normal exponential gumbel laplace logistic cauchy rademacher maxwell", KEY, X,
     call=lambda f, key, x: f(key, x.shape), slack=8)
each("random", "uniform normal bits", KEY, f64("m"), call=lambda f, key, x: f(key, x.shape), tag="x64", slack=4)
each("random", "bernoulli geometric", KEY, U)
each("random", "gamma loggamma chisquare dirichlet pareto rayleigh wald lognormal", KEY, positive("m"), slack=32)
each("random", "t", KEY, positive("m"), call=lambda f, key, df: f(key, df, df.shape), slack=32)
each("random", "beta", KEY, positive("m"), positive("m"), slack=32)
each("random", "poisson", KEY, positive("m", high=40))
each("random", "binomial", KEY, positive("m", high=90, adjust=np.ceil), unit("m"), lacks="grad")
each("random", "categorical permutation", KEY, X)
each("random", "truncated_normal", KEY, f32("m", low=-2, high=0), positive("m", high=2), slack=16)
each("random", "multivariate_normal", KEY, N, DEFINITE, slack=8)
row("random.randint", lambda key, k: random.randint(key, k.shape, k, 1000), KEY, INTS)
row("random.choice", lambda key, x, p: [random.choice(key, x, (4,), again, p) for again in (True, False)],
    KEY, V, unit("m"))
row("random.uniform-bf16", lambda key, x: random.uniform(key, x.shape, x.dtype), KEY, bf16("m"))
row("random.key-rbg", lambda seed, x: random.uniform(random.key(seed, impl="rbg"), x.shape), i32(), X)


# Control flow and transformations.
def recurrent(weights, rows, **options):
    def step(state, x):
        state = jnp.tanh(weights @ state / 8 + x)
        return state, (state.sum(), state[::2])
    return lax.scan(step, rows[0], rows, **options)


def collatz(start):
    def step(state):
        return jnp.where(state[0] % 2, 3 * state[0] + 1, state[0] // 2), state[1] + 1
    return lax.while_loop(lambda state: state[0] > 1, step, (start, 0))


def newton(x):
    return lax.while_loop(lambda y: abs(y * y - x).max() > 1e-3, lambda y: (y + x / y) / 2, x)


def diffuse(grid):
    def step(_, u):
        return u.at[1:-1, 1:-1].set((u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]) / 4)
    return lax.fori_loop(0, 5, step, grid)


def edit_distance(first, second):
    def next_row(above, letter):
        def cell(left, rest):
            cost = jnp.minimum(jnp.minimum(left, rest[0]) + 1, rest[1] + (rest[2] != letter))
            return cost, cost
        cells = lax.scan(cell, above[0] + 1, (above[1:], above[:-1], second))[1]
        return jnp.append(above[0] + 1, cells), None
    return lax.scan(next_row, jnp.arange(second.shape[0] + 1), first)[0]


@jax.custom_vjp
def clip_gradient(x):
    return x


clip_gradient.defvjp(lambda x: (x, x), lambda x, slope: (jnp.clip(slope, -abs(x), abs(x)),))
WEIGHTS = f32("m", "m")
row("lax.scan", recurrent, WEIGHTS, X, slack=32)
row("lax.scan-reversed", functools.partial(recurrent, reverse=True, unroll=3), WEIGHTS, X, slack=32)
row("lax.scan-swap", lambda x, y: lax.scan(lambda c, _: ((c[1], c[0] + c[1][::-1]), c[0]), (x, y), length=5), X, X)
row("lax.scan-nested", edit_distance, indices("n"), indices("m"))
row("lax.while_loop", collatz, i32(low=5, high=99))
row("lax.while_loop-newton", newton, P, lacks="grad")
row("lax.fori_loop", diffuse, X)
row("lax.fori_loop-traced", lambda x, k: lax.fori_loop(1, k, lambda i, y: y.at[i].add(y[i - 1]), x),
    X, indices(low=3), lacks="grad")
row("lax.fori_loop-transpose", lambda x: lax.fori_loop(0, 3, lambda i, y: y.T * 0.5 + y[i], x), f32("n", "n"))
row("lax.cond", lambda s, x: lax.cond(s > 0, lambda: (x, x.sum(0)), lambda: (x[::-1] * s, x[0])), S, X)
row("lax.switch", lambda k, x: lax.switch(k, [jnp.sin, lambda y: y, lambda y: y.at[2].set(0)], x),
    wild(low=-1, high=4), X)
row("lax.map", lambda x: lax.map(lambda y: jnp.outer(y, y).max(0), x, batch_size=3), X)
row("lax.stop_gradient", lambda x: x + lax.stop_gradient(jnp.round(x) - x), X)
row("lax.optimization_barrier", lambda x: lax.optimization_barrier((x, x * 2)), X)
row("jax.custom_vjp", lambda x: clip_gradient(x) ** 2, X)
row("jax.checkpoint", jax.checkpoint(recurrent), WEIGHTS, X, slack=32)
row("jax.jacfwd", jax.jacfwd(nn.softmax), V, slack=4)
row("jax.hessian", jax.hessian(lambda x: jnp.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)), N, slack=2)
row("jnp.vectorize", jnp.vectorize(lambda a, b: a @ b - a.max(), signature="(k),(k)->()"), T, V, slack=2)
row("jnp.apply_along_axis", lambda x: jnp.apply_along_axis(lambda y: y[1:] / y.max(), 0, x), P)


# Programs that are large enough to be tiled and shared between threads.
def layer_norm(x):
    return (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)


def k_means_step(points, centres):
    nearest = ((points[:, None] - centres) ** 2).sum(-1).argmin(1)
    return jax.ops.segment_sum(points, nearest, centres.shape[0]), nearest


def gravity(places, masses):
    offsets = places[:, None] - places
    return (offsets * (masses * ((offsets ** 2).sum(-1) + 0.1) ** -1.5)[..., None]).sum(1)


def life(cells):
    def step(_, x):
        count = sum(jnp.roll(x, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return ((count == 3) | ((count == 4) & (x == 1))).astype(x.dtype)
    return lax.fori_loop(0, 3, step, cells)


def harris(image):
    def box(x):
        return sum(x[i:i + x.shape[0] - 2, j:j + x.shape[1] - 2] for i in range(3) for j in range(3))
    dx, dy = image[1:-1, 2:] - image[1:-1, :-2], image[2:, 1:-1] - image[:-2, 1:-1]
    return box(dx * dx) * box(dy * dy) - box(dx * dy) ** 2


def rotary(x):
    angles = jnp.arange(x.shape[0])[:, None] * 0.01 ** (jnp.arange(1, 17) / 8)
    even, odd = x[..., ::2], x[..., 1::2]
    return jnp.stack([even * jnp.cos(angles) - odd * jnp.sin(angles), odd * jnp.cos(angles)], -1).reshape(x.shape)


def decode(queries, keys):
    def step(cache, given):
        i, query, key = given
        cache = lax.dynamic_update_slice(cache, key[None], (i, 0))
        return cache, nn.softmax(cache @ query / 8, where=jnp.arange(cache.shape[0]) <= i) @ cache
    return lax.scan(step, jnp.zeros_like(keys), (jnp.arange(keys.shape[0]), queries, keys))


def experts(x, gate, weights):
    scores, chosen = lax.top_k(x @ gate, 2)
    return jnp.einsum("tk,td,tkde->te", nn.softmax(scores), x, weights[chosen])


def convolutions(x, first, second):
    x = pool(jnp.tanh(convolve(x, first) / 8), 0.0, lax.add, (2, 2), (2, 2))
    return (x + convolve(x, second)).mean((1, 2))


def symmetric_product(x, y):
    return jnp.where(x.T > 0, x.T @ y, (x @ y.T).T)


WIDE = f32("w", 301)
row("program.mlp", lambda x, a, b: layer_norm(x + nn.gelu(layer_norm(x) @ a / 16) @ b / 8),
    WIDE, f32(301, 70), f32(70, 301), slack=32)
row("program.cross_entropy", lambda x, w, k: jnp.take_along_axis(nn.log_softmax(x @ w / 32), k, 1).mean(),
    WIDE, f32(301, 515), indices("w", 1), slack=32)
row("program.embedding", lambda table, k: layer_norm(table[k]).sum(1), WIDE, i32(40, 9, high=333), slack=8)
row("program.k_means", k_means_step, f32("w", 33), f32("m", 33), slack=4)
row("program.gravity", gravity, f32("w", 3), positive("w"), slack=64)
row("program.life", life, u8("w", 301, high=2))
row("program.harris", harris, f32("w", 1030), slack=16)
row("program.rotary", rotary, f32("w", 32), slack=64)
row("program.decode", decode, f32("m", 24), f32("m", 24), slack=16)
row("program.experts", experts, f32("m", 12), f32(12, 5), f32(5, 12, 17), slack=64)
row("program.convolutions", convolutions, f32("n", 18, 22, 16), f32(3, 3, 16, 32), f32(3, 3, 32, 32), slack=64)
row("program.symmetric_product", symmetric_product, f32("w", "w"), f32("w", "w"), slack=16)

# By the LAPACK routine that each needs.
REFUSED = {"geev": jnp.linalg.eig, "gees": jsp.linalg.schur, "gtsv": lambda x: lax.linalg.tridiagonal_solve(*x, x)}
