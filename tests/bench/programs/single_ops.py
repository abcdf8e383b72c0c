"""Each StableHLO and CHLO op by itself. A row is a JAX function and its arguments, written as an element type
and a shape in the sizes m and n, and k, which is m/8."""

import jax
import jax.numpy as jnp
from jax import lax

FLOAT_UNARY = """abs acos acosh asin asinh atan atanh bessel_i1e cbrt ceil cos cosh digamma erf erf_inv erfc exp expm1
    floor is_finite lgamma log log1p logistic neg round rsqrt sign sin sinh sqrt square tan tanh""".split()
FLOAT_BINARY = "add atan2 complex div lt max mul nextafter polygamma pow rem zeta".split()
INTEGER_UNARY = "bitwise_not clz population_count".split()
INTEGER_BINARY = "bitwise_and div max mul rem shift_left shift_right_arithmetic".split()
COMPLEX_UNARY = "abs acos cos exp expm1 log log1p logistic rsqrt sign sqrt tan tanh".split()
TYPES = "bool i8 u8 i16 i32 i64 f8e4m3 bf16 f16 f32 f64 c64".split()
ONE, TWO = "f32[m,n]", "f32[m,n] f32[m,n]"
IMAGE, SQUARE = "f32[2,k,k,32]", "f32[3*k,3*k]"


def convolve(strides=(1, 1), layout=("NHWC", "HWIO", "NHWC"), **more):
    return lambda x, w: lax.conv_general_dilated(x, w, strides, [(1, 1)] * 2, dimension_numbers=layout, **more)


def pool(x, start=-jnp.inf, op=lax.max):
    return lax.reduce_window(x, start, op, (1, 3, 3, 1), (1, 2, 2, 1), "SAME")


def definite(a):
    return a * 0.001 + jnp.eye(a.shape[-1], dtype=a.dtype)


def indices(i, x):
    return i % len(x)


OPS = {
    **{name: (getattr(lax, name), ONE) for name in FLOAT_UNARY},
    **{name: (getattr(lax, name), TWO) for name in FLOAT_BINARY},
    **{f"{name} i32": (getattr(lax, name), "i32[m,n]") for name in INTEGER_UNARY},
    **{f"{name} i32": (getattr(lax, name), "i32[m,n] i32[m,n]") for name in INTEGER_BINARY},
    **{f"{name} c64": (getattr(lax, name), "c64[m,n]") for name in COMPLEX_UNARY},
    **{f"{name} c64": (getattr(lax, name), "c64[m,n] c64[m,n]") for name in ("mul", "div", "pow")},
    **{f"{name} f64": (getattr(lax, name), "f64[m,n]") for name in "exp log sin tanh erf cbrt atan".split()},
    **{f"add {t}": (jnp.add, f"{t}[m,n] {t}[m,n]") for t in TYPES if t != "f32"},
    **{f"convert from {t}": (lambda x: x.astype("f4"), f"{t}[m,n]") for t in TYPES if t not in ("f32", "c64")},
    **{f"convert to {t}": (lambda x, like: x.astype(like.dtype), f"f32[m,n] {t}[]") for t in TYPES if t != "f32"},
    **{f"sum {t}": (lambda x: x.sum(1, x.dtype), f"{t}[m,n]") for t in "i8 i32 bf16 f16 f32 f64 c64".split()},
    **{f"transpose {t}": (jnp.transpose, f"{t}[m,n]") for t in "u8 f16 f32 f64 c64".split()},
    **{f"dot {t}": (jnp.dot, f"{t}[3*k,n] {t}[n,2*k]") for t in "i8 i32 bf16 f16 f32 f64 c64".split()},
    **{f"sort {t}": (jnp.sort, f"{t}[k,n]") for t in "u8 i32 f32 f64".split()},
    "power i32": (jnp.power, "i32[m,n] i32[m,n]"),
    "select": (lax.select, "bool[m,n] " + TWO),
    "clamp": (lambda x: lax.clamp(jnp.float32(0.3), x, jnp.float32(0.6)), ONE),
    "reduce_precision": (lambda x: lax.reduce_precision(x, 5, 10), ONE),
    "bitcast_convert": (lambda x: lax.bitcast_convert_type(x, jnp.uint8), ONE),
    "iota": (lambda x: lax.broadcasted_iota("f4", x.shape, 1), ONE),
    "broadcast rows": (lambda x: jnp.broadcast_to(x, (500, len(x))), "f32[n]"),
    "broadcast columns": (lambda x: jnp.broadcast_to(x[:, None], (len(x), 3)), "f32[m*n]"),
    "reshape": (jnp.ravel, ONE),
    "transpose NHWC": (lambda x: x.transpose(0, 3, 1, 2), IMAGE),
    "transpose RGB": (lambda x: x.transpose(2, 0, 1), "u8[m,n,3]"),
    "reverse": (jnp.flip, ONE),
    "slice": (lambda x: x[1:-1, 3:], ONE),
    "slice strided": (lambda x: lax.slice(x, (0, 0), x.shape, (2, 3)), ONE),
    "concatenate": (lambda x, y: jnp.concatenate([x, y], 1), TWO),
    "stack": (lambda x, y: jnp.stack([x, y], -1), TWO),
    "pad": (lambda x: jnp.pad(x, 3), ONE),
    "pad interior": (lambda x: lax.pad(x, jnp.float32(0), [(0, 0, 0), (1, 1, 1)]), ONE),
    "dynamic_slice": (lambda x, i: lax.dynamic_slice(x, (i, i), (len(x) // 2, len(x))), "f32[m,n] i32[]"),
    "dynamic_update_slice": (lambda x, y, i: lax.dynamic_update_slice(x, y, (i, i)), "f32[m,n] f32[k,k] i32[]"),
    "gather rows": (lambda x, i: x[indices(i, x)], "f32[m,n] i32[m]"),
    "gather elements": (lambda x, i: x[indices(i, x)], "f32[n] i32[m*n]"),
    "gather along": (lambda x, i: jnp.take_along_axis(x, indices(i, x), 1), "f32[m,n] i32[m,n]"),
    "scatter rows": (lambda x, y, i: x.at[indices(i, x)].set(y), TWO + " i32[m]"),
    "scatter columns": (lambda x, y, i: x.at[:, indices(i, x)].add(y), TWO + " i32[n]"),
    "scatter elements": (lambda x, y, i: x.at[indices(i, x)].add(y), "f32[n] f32[m*n] i32[m*n]"),
    "scatter count": (lambda i: jnp.bincount(i, length=100), "i32[m*n]"),
    "sum columns": (lambda x: x.sum(0), ONE),
    "sum all": (jnp.sum, ONE),
    "sum short": (lambda x: x.sum(1), "f32[k*n,5]"),
    "max rows": (lambda x: x.max(1), ONE),
    "product rows": (lambda x: x.prod(1), ONE),
    "any rows": (lambda x: x.any(1), "bool[m,n]"),
    "argmax rows": (lambda x: x.argmax(1), ONE),
    "argmax columns": (lambda x: x.argmax(0), ONE),
    "cumsum rows": (lambda x: x.cumsum(1), ONE),
    "cumsum columns": (lambda x: x.cumsum(0), ONE),
    "cummax all": (lax.cummax, "f32[m*n]"),
    "max pool": (pool, IMAGE),
    "sum pool": (lambda x: pool(x, 0.0, lax.add), IMAGE),
    "moving sum": (lambda x: lax.reduce_window(x, 0.0, lax.add, (1, 17), (1, 1), "VALID"), ONE),
    "select_and_scatter": (jax.grad(lambda x: pool(x).sum()), IMAGE),
    "dot vector": (jnp.dot, "f32[m,n] f32[n]"),
    "dot transposed": (lambda x, y: x.T @ y, "f32[n,3*k] f32[n,2*k]"),
    "dot batch of 3x3": (jnp.matmul, "f32[k*n,3,3] f32[k*n,3,3]"),
    "convolution": (convolve(), IMAGE + " f32[3,3,32,48]"),
    "convolution NCHW": (convolve((2, 2), ("NCHW", "OIHW", "NCHW")), "f32[2,32,k,k] f32[48,32,3,3]"),
    "convolution grouped": (convolve(feature_group_count=4), IMAGE + " f32[3,3,8,48]"),
    "convolution dilated": (convolve(rhs_dilation=(2, 2)), IMAGE + " f32[3,3,32,48]"),
    "convolution transposed": (convolve(lhs_dilation=(2, 2)), IMAGE + " f32[3,3,32,48]"),
    "convolution of a signal": (jnp.convolve, "f32[k*n] f32[31]"),
    "argsort": (jnp.argsort, "f32[k*n]"),
    "sort columns": (lambda x: jnp.sort(x, 0), "f32[k,n]"),
    "sort two keys": (lambda x, y: lax.sort((x, y), num_keys=2), "i32[k*n] f32[k*n]"),
    "top_k": (lambda x: lax.top_k(x, 10), ONE),
    "top_k of half": (lambda x: lax.top_k(x, x.shape[1] // 2), "f32[k,n]"),
    "fft": (jnp.fft.fft, "c64[m,n]"),
    "fft long": (jnp.fft.fft, "c64[4096*k]"),
    "fft of a prime length": (jnp.fft.fft, "c64[k,1009]"),
    "fft2": (jnp.fft.fft2, "c64[m,m]"),
    "rfft": (jnp.fft.rfft, ONE),
    "irfft": (jnp.fft.irfft, "c64[m,n+1]"),
    "cholesky": (lambda a: lax.linalg.cholesky(definite(a)), SQUARE),
    "triangular_solve": (lambda a, b: lax.linalg.triangular_solve(definite(a), b, left_side=True),
                         f"{SQUARE} {SQUARE}"),
    "lu": (lambda a: lax.linalg.lu(definite(a))[0], SQUARE),
    "qr": (lambda a: jnp.linalg.qr(definite(a)), SQUARE),
    "eigh": (jnp.linalg.eigvalsh, "f32[k,k]"),
    "svd": (lambda a: jnp.linalg.svd(a, compute_uv=False), "f32[k,k]"),
    "solve batch": (lambda a, b: jnp.linalg.solve(definite(a), b), "f32[m,8,8] f32[m,8,1]"),
    "rng_bit_generator": (lambda key, x: lax.rng_bit_generator(key, x.shape), "u32[4] " + ONE),
    "threefry": (lambda key, x: jax.random.bits(key, x.shape, "u4"), "u32[2] " + ONE),
    "while": (lambda x: lax.while_loop(lambda y: y[0, 0] < 9, lambda y: y + 1, x), ONE),
    "case": (lambda i, x: lax.switch(i, [jnp.abs, jnp.negative], x), "i32[] " + ONE),
    "scan": (lambda x: lax.scan(lambda a, b: (a * 0.5 + b,) * 2, x[0], x)[1], ONE),
    "swaps in a loop": (lambda x: lax.fori_loop(0, len(x), lambda i, y: y.at[i].set(y[i // 2]).at[i // 2].set(y[i]), x),
                        "f32[k*n]"),
}
