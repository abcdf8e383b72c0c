"""A convolution by fewer multiplications keeps the rules on error and on values that are not finite."""

import os
import subprocess
from pathlib import Path

import kiln
import numpy as np
import pytest

KILN = Path(os.environ["KILN_BUILD"], "kiln")
CPUS = [None, "x86-64-v3", "x86-64"] if os.uname().machine == "x86_64" else [None] * 3


def text_for(x, w, is_dynamic=False):
    def tensor(*sizes):
        return f"tensor<{''.join(f'{size}x' for size in sizes)}f{8 * x.itemsize}>"

    places = ["?"] * 3 if is_dynamic else (x.shape[0], x.shape[1] - 2, x.shape[2] - 2)
    image = tensor(*(places if is_dynamic else x.shape[:3]), x.shape[3])
    result = tensor(*places, w.shape[3])
    return f"""func.func @conv(%x: {image}, %w: {tensor(*w.shape)}, %start: {result}) -> {result} {{
        %y = linalg.conv_2d_nhwc_hwcf ins(%x, %w : {image}, {tensor(*w.shape)}) outs(%start : {result}) -> {result}
        return %y : {result} }}"""


def directly(x, w):
    with np.errstate(invalid="ignore"):
        windows = np.lib.stride_tricks.sliding_window_view(x.astype("f8"), (3, 3), (1, 2))
        return np.einsum("nhwcij,ijcf->nhwf", windows, w.astype("f8"), optimize=True)


def plan_of(text, *options):
    return subprocess.run([KILN, "opt", "-", "--emit=kernels", *options], input=text, text=True,
                          capture_output=True, check=True).stdout


def compiled(x, w, cpu=None, is_dynamic=False):
    text = text_for(x, w, is_dynamic)
    assert "Winograd" in plan_of(text, *(["--cpu", cpu] if cpu else []))
    return kiln.Engine(threads=2, cpu=cpu).load(text).conv


def normal(*shape, dtype="f4"):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def check(conv, x, w):
    wanted = directly(x, w)
    start = normal(*wanted.shape, dtype=x.dtype) * abs(wanted).max() / 100
    bound = 1e-5 if x.itemsize == 4 else 1e-13
    assert abs(conv(x, w, start) - (wanted + start)).max() <= bound * directly(abs(x), abs(w)).max()


@pytest.mark.parametrize("shape, features, cpu, is_dynamic, dtype", [
    ((1, 58, 58, 32), 64, 0, False, "f4"), ((2, 31, 45, 37), 43, 1, False, "f4"), ((6, 9, 10, 64), 96, 2, False, "f4"),
    ((3, 23, 30, 32), 32, 0, True, "f4"), ((1, 29, 27, 24), 24, 0, False, "f8")])
def test_any_size_gives_the_sums(shape, features, cpu, is_dynamic, dtype):
    x, w = normal(*shape, dtype=dtype), normal(3, 3, shape[3], features, dtype=dtype)
    check(compiled(x, w, CPUS[cpu], is_dynamic), x, w)


@pytest.fixture(scope="module", params=[16, 256])
def case(request):
    x, w = normal(1, 34, 34, request.param), normal(3, 3, request.param, 64)
    return compiled(x, w), x, w


def test_the_error_is_bounded_where_nothing_cancels_or_one_term_is_all(case):
    conv, x, w = case
    check(conv, abs(x), abs(w))
    check(conv, np.full_like(x, 0.1), np.full_like(w, 0.3))
    for i, j in np.ndindex(3, 3):
        one_tap = np.zeros_like(w)
        one_tap[i, j, 0] = w[i, j, 0]
        check(conv, np.sign(x) + x / 100, np.sign(one_tap) + one_tap / 100)


def test_an_infinity_or_a_nan_reaches_only_its_windows(case):
    conv, x, w = case
    x = x.copy()
    x[0, 5, 6, 1], x[0, 20, 33, 2], x[0, 30, 9, 0] = np.inf, np.nan, 2e38
    wanted = directly(x, w / 8)
    np.testing.assert_allclose(conv(x, w / 8, np.zeros(wanted.shape, "f4")), wanted, rtol=1e-5, atol=1e-4)


def test_strict_arithmetic_is_direct(case):
    assert "Winograd" not in plan_of(text_for(*case[1:]), "--strict-fp")
