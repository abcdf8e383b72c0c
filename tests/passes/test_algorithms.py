"""StableHLO's sorts, transforms, factorizations and special functions against NumPy and Python."""

import math

import kiln
import numpy as np
import pytest

NAMES = {"float32": "f32", "float64": "f64", "complex64": "complex<f32>", "complex128": "complex<f64>",
         "int32": "i32", "int64": "i64"}


def run(op, arguments, results, opt_level=2, dynamic=0):
    """`op` reads %a and %b, and has its types appended. The results are like the arrays `results`.
    The first `dynamic` sizes of each are left open."""
    def types(arrays):
        return ["tensor<%s%s>" % ("".join(f"{'?' if d < dynamic else n}x" for d, n in enumerate(x.shape)),
                                  NAMES[x.dtype.name]) for x in arrays]

    taken, given = types(arguments), ", ".join(types(results))
    text = f"""func.func @main({", ".join(f"%{n}: {t}" for n, t in zip("ab", taken))}) -> ({given}) {{
      %r:{len(results)} = {op} : ({", ".join(taken)}) -> ({given})
      return {", ".join(f"%r#{i}" for i in range(len(results)))} : {given}
    }}"""
    return kiln.Engine(opt_level=opt_level).load(text).main(*arguments)


def normal(shape, dtype):
    real, imaginary = np.random.default_rng(0).normal(size=(2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def assert_near(got, wanted, ulps):
    assert got.shape == wanted.shape
    assert abs(got - wanted).max(initial=0) <= ulps * np.finfo(got.dtype).eps * abs(wanted).max(initial=0)


@pytest.mark.parametrize("shape, order, dynamic", [
    ((3, 37), "TOTALORDER", 0), ((2, 300), "TOTALORDER", 2), ((2, 131), "FLOAT", 2), ((2, 0), "FLOAT", 2)])
def test_a_sort_is_stable(shape, order, dynamic):
    keys = (normal(shape, "f4") * 5).round() + 0
    positions = np.indices(shape, "i4")[1]
    op = f""""stablehlo.sort"(%a, %b) ({{
      ^bb0(%x: tensor<f32>, %y: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
        %less = stablehlo.compare LT, %x, %y, {order} : (tensor<f32>, tensor<f32>) -> tensor<i1>
        stablehlo.return %less : tensor<i1>
    }})"""
    values, moved = run(op, [keys, positions], [keys, positions], dynamic=dynamic)
    assert np.array_equal(values, np.sort(keys))
    assert np.array_equal(moved, np.argsort(keys, kind="stable"))


@pytest.mark.parametrize("k", [1, 70, 200])
def test_top_k_prefers_the_first_of_equal_elements(k):
    x = (normal((3, 333), "f8") * 9).astype("i4")
    x[0] = np.iinfo("i4").min
    wanted = np.argsort(~x, kind="stable")[:, :k].astype("i4")
    values, positions = run(f'"chlo.top_k"(%a) {{k = {k}}}', [x], [wanted, wanted], dynamic=1)
    assert np.array_equal(positions, wanted)
    assert np.array_equal(values, np.take_along_axis(x, wanted, 1))


@pytest.mark.parametrize("shape, dtype, opt_level", [
    ((19, 120), "c8", 2), ((2, 1001), "c16", 0), ((3, 17), "c16", 0), ((1, 2053), "c8", 0),
    ((1, 3 << 15), "c8", 0), ((3, 4 * 7 * 11 * 15), "c16", 2), ((0, 8), "c8", 0)])
def test_a_transform_of_any_length_is_accurate(shape, dtype, opt_level):
    x = normal(shape, dtype)
    got = run(f"stablehlo.fft %a, type = FFT, length = [{shape[1]}]", [x], [x], opt_level, dynamic=1)
    assert_near(got, np.fft.fft(x.astype("c16")), 8)


@pytest.mark.parametrize("shape", [(3, 4, 6), (2, 1, 7)])
def test_real_transforms_have_three_dimensions(shape):
    x = normal(shape, "f8")
    spectrum = normal(np.fft.rfftn(x).shape, "c16")
    op = f"stablehlo.fft %a, type = KIND, length = {list(shape)}"
    assert_near(run(op.replace("KIND", "RFFT"), [x], [spectrum], 0), np.fft.rfftn(x), 8)
    assert_near(run(op.replace("KIND", "IRFFT"), [spectrum], [x], 0), np.fft.irfftn(spectrum, shape, (0, 1, 2)), 8)


def lapack(name, operands, **options):
    config = ", ".join(f"{key} = {ord(letter)} : ui8" for key, letter in options.items())
    return f"stablehlo.custom_call @lapack_{name}_ffi({operands}) {{mhlo.backend_config = {{{config}}}}}"


@pytest.mark.parametrize("name, dtype, shape", [("sgetrf", "f4", (2, 37, 50)), ("zgetrf", "c16", (2, 40, 35))])
def test_lu_factors_multiply_back_and_a_zero_pivot_is_reported(name, dtype, shape):
    a, steps = normal(shape, dtype), min(shape[1:])
    a[1, :, 2] = 0
    results = [a, np.empty((2, steps), "i4"), np.empty(2, "i4")]
    factors, pivots, failures = run(lapack(name, "%a"), [a], results, dynamic=3)
    assert list(failures) == [0, 3]
    for matrix, rows in zip(a, pivots - 1):
        for i, row in enumerate(rows):
            matrix[[i, row]] = matrix[[row, i]]
    lower = np.tril(factors, -1)[..., :steps] + np.eye(shape[1], steps, dtype=dtype)
    assert abs(lower).max() < 1.5
    assert_near(lower @ np.triu(factors)[:, :steps], a, 50)


def assert_orthonormal(columns):
    products = columns.conj().swapaxes(1, 2) @ columns
    assert_near(products, np.broadcast_to(np.eye(columns.shape[2]), products.shape), 100)


@pytest.mark.parametrize("name, dtype, uplo, scale", [("ssyevd", "f4", "U", 1), ("zheevd", "c16", "L", 1e-250)])
def test_eigenvectors_are_orthonormal_even_where_values_repeat_or_differ_in_sign(name, dtype, uplo, scale):
    a = normal((6, 18, 18), dtype)
    a[1], a[2], a[3], a[4] = np.eye(18)[::-1], 1, 0, np.diag(10.0 ** -np.arange(18))
    a *= scale
    a[5, 3, 3] = np.nan
    results = [a, a[:, 0].real, np.empty(6, "i4")]
    vectors, values, failures = run(lapack(name, "%a", mode="V", uplo=uplo), [a], results, dynamic=3)
    assert list(failures) == [0, 0, 0, 0, 0, 1]
    assert list(values[4]) == sorted(a[4].diagonal().real)
    assert_orthonormal(vectors[:5])
    for matrix, v, w in zip(a[:5], vectors, values):
        assert_near(w, np.linalg.eigvalsh(matrix, uplo), 100)
        triangle = np.tril if uplo == "L" else np.triu
        np.fill_diagonal(matrix, matrix.diagonal().real)
        assert_near(triangle(v * w @ v.conj().T), triangle(matrix), 200)


@pytest.mark.parametrize("name, dtype, mode, shape, dynamic, scale", [
    ("dgesdd", "f8", "A", (19, 6), 3, 1e250), ("cgesvd", "c8", "S", (6, 19), 0, 1)])
def test_singular_vectors_are_orthonormal_at_any_rank(name, dtype, mode, shape, dynamic, scale):
    a = normal((6, *shape), dtype)
    a[1], a[2], a[3], a[4] = a[1, :, :2] @ a[1, :2], 1, 0, np.eye(*shape, 1)
    a[5] *= 1e-7 ** np.arange(shape[1])[::-1]
    a *= scale
    u, s, vt = np.linalg.svd(a, full_matrices=mode == "A")
    results = [a, s, u, vt, np.empty(6, "i4")]
    _, values, left, right, failures = run(lapack(name, "%a", mode=mode), [a], results, dynamic=dynamic)
    assert (left.shape, right.shape, failures.any()) == (u.shape, vt.shape, False)
    assert_near(values, s, 50)
    assert_near(left[..., :6] * values[:, None] @ right[:, :6], a, 50)
    assert_orthonormal(left)
    assert_orthonormal(right.swapaxes(1, 2))


@pytest.mark.parametrize("names, dtype, scale", [(("sgeqrf", "sorgqr"), "f4", 1e25), (("zgeqrf", "zungqr"), "c16", 1)])
def test_qr_gives_what_lapack_does(names, dtype, scale):
    a = normal((2, 21, 18), dtype) * np.float32(scale)
    reflectors, scales = run(lapack(names[0], "%a"), [a], [a, a[:, 0]], dynamic=1)
    q, r = np.linalg.qr(a)
    assert_near(np.triu(reflectors)[:, :18], r, 50)
    assert_near(run(lapack(names[1], "%a, %b"), [reflectors, scales], [a], 0), q, 50)


@pytest.mark.parametrize("triangle", "LU")
def test_cholesky_keeps_the_other_triangle(triangle):
    x = normal((2, 9, 30), "c16")
    a = x @ x.conj().swapaxes(1, 2)
    lower = np.linalg.cholesky(a[0])
    a[1, 4, 4] = -1
    got, failures = run(lapack("zpotrf", "%a", uplo=triangle), [a], [a, np.empty(2, "i4")], 0)
    assert list(failures) == [0, 5]
    assert_near(got[0] if triangle == "L" else got[0].conj().T, lower + np.triu(a[0], 1), 8)


@pytest.mark.parametrize("side", "LR")
@pytest.mark.parametrize("triangle, diagonal", ["LN", "UU"])
@pytest.mark.parametrize("transpose", "NTC")
def test_a_triangular_solve_has_all_options(side, triangle, diagonal, transpose):
    a, b = normal((4, 4), "c16"), normal((4, 3) if side == "L" else (3, 4), "c16")
    x = run(lapack("ztrsm", "%a, %b", side=side, uplo=triangle, diag=diagonal, trans_x=transpose), [a, b], [b], 0)
    a = np.tril(a) if triangle == "L" else np.triu(a, 1) + np.eye(4)
    a = {"N": a, "T": a.T, "C": a.conj().T}[transpose]
    assert_near(a @ x if side == "L" else x @ a, b, 200)


def test_sizes_that_disagree_trap_at_the_users_op():
    op = lapack("strsm", "%a, %b", side="L", uplo="L", diag="N", trans_x="N")
    b = normal((3, 2), "f4")
    with pytest.raises(kiln.Error, match=r":2:\d+: .*sizes 4 and 3 must be equal"):
        run(op, [normal((4, 4), "f4"), b], [b], 0, dynamic=2)


def test_each_draw_differs_and_has_its_distribution():
    draw = kiln.Engine(opt_level=0).load("""
      func.func @main(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<9999xf32>, tensor<9999xf32>) {
        %shape = stablehlo.constant dense<[9999]> : tensor<1xi64>
        %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM
            : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<9999xf32>
        %1 = stablehlo.rng %a, %b, %shape, distribution = NORMAL
            : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<9999xf32>
        return %0, %1 : tensor<9999xf32>, tensor<9999xf32>
      }""").main
    parameters = np.array(1, "f4"), np.array(3, "f4")
    flat, bell = draw(*parameters)
    assert 1 <= flat.min() < 1.01 and 2.99 < flat.max() < 3 and abs(flat.mean() - 2) < 0.03
    assert abs(bell.mean() - 1) < 0.1 and abs(bell.std() - 3) < 0.1
    for other in bell, draw(*parameters)[0]:
        assert abs(np.corrcoef(flat, other)[0, 1]) < 0.05


def test_special_functions_are_accurate_in_f64():
    x = np.r_[np.geomspace(1e-300, 0.7, 50), np.geomspace(2.7, 1e300, 50), np.linspace(3, 20, 99), -0.3, -7.6]
    assert np.allclose(run('"chlo.lgamma"(%a)', [x], [x]), [math.lgamma(t) for t in x], 1e-14, 0)
    tails = np.geomspace(2**-52, 0.9, 200)
    x = 1 - tails
    assert np.allclose([math.erfc(t) for t in run('"chlo.erf_inv"(%a)', [x], [x])], 1 - x, 5e-14, 0)


@pytest.mark.parametrize("dtype", ["c8", "c16"])
def test_the_size_of_a_complex_number_neither_overflows_nor_vanishes(dtype):
    limits = np.finfo(dtype)
    parts = np.array([0, -3, 4, limits.tiny, limits.max / 2, -np.inf, np.nan], limits.dtype)
    z = np.stack(np.meshgrid(parts, parts), -1).view(dtype).ravel()
    assert np.allclose(run("stablehlo.abs %a", [z], [z.real]), np.hypot(z.real, z.imag), limits.eps, 0, equal_nan=True)


@pytest.mark.parametrize("dtype", ["c8", "c16"])
@pytest.mark.parametrize("name", """cosine divide exponential exponential_minus_one log log_plus_one power rsqrt sign
                                    sine sqrt tan tanh""".split())
def test_a_complex_function_in_vectors_agrees_with_the_c_library(name, dtype):
    limits = np.finfo(dtype)
    parts = np.array([0, -0.0, 1, -1, 2, 1e-9, 300, -720, limits.tiny, limits.max, np.inf, np.nan], limits.dtype)
    usual = normal((200,), dtype)
    z = np.concatenate([np.stack(np.meshgrid(parts, parts), -1).view(dtype).ravel(), usual, usual / abs(usual)])
    arguments = [z, np.roll(z, 61)] if name in ("divide", "power") else [z]
    op = f"stablehlo.{name} {', '.join(['%a', '%b'][:len(arguments)])}"
    got, wanted = (run(op, arguments, [z], level) for level in (2, 0))
    ulps = 2000 if (name, dtype) == ("power", "c16") else 8  # It magnifies the error of its logarithm.
    with np.errstate(all="ignore"):
        for a, b in ((got.real, wanted.real), (got.imag, wanted.imag)):
            size = abs(b) if name in ("log", "sqrt", "tanh") else np.fmax(abs(wanted.real), abs(wanted.imag))
            is_near = np.isfinite(b) & (abs(a - b) <= ulps * limits.eps * size)
            assert list(z[~(is_near | (a == b) | (np.isnan(a) & np.isnan(b)))]) == []
