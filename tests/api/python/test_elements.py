"""The narrow element types, on every value that they have.

The reference is a list of each format's numbers, which is searched. Where ml_dtypes is installed,
the reference is itself checked against that.
"""

import ctypes
import importlib.util

import numpy as np
import pytest

import kiln

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


class Format:
    def __init__(self, name, bias):
        self.name, self.bits = name, int(name[1])
        self.dtype_name = f"float{name[1]}_{name[2:].lower()}"
        exponent_bits, fraction_bits = int(name[3]), int(name[5])
        self.sign = 0 if name.endswith("FNU") else 1 << (self.bits - 1)
        self.has_infinity, self.has_one_zero = "FN" not in name, name.endswith("UZ")
        count = 1 << (exponent_bits + fraction_bits)
        exponent, fraction = np.divmod(np.arange(count + 1), 1 << fraction_bits)
        is_normal = (exponent > 0) | (fraction_bits == 0)
        ladder = (is_normal + fraction / 2**fraction_bits) * 2.0 ** (exponent + ~is_normal - bias)
        self.least_normal = ladder[is_normal][0]
        reserved = 1 << fraction_bits if self.has_infinity else self.bits == 8 and not self.has_one_zero
        self.greatest = count - 1 - reserved
        self.ladder = ladder[:self.greatest + 2]  # with one step past the greatest number
        self.nan = self.greatest + 1 + self.has_infinity * (1 << fraction_bits) // 2
        magnitudes = np.where(np.arange(count) <= self.greatest, ladder[:count], np.nan)
        if self.has_infinity:
            magnitudes[self.greatest + 1] = np.inf
        self.values = np.concatenate([magnitudes, -magnitudes]) if self.sign else magnitudes
        if self.has_one_zero:
            self.values[self.sign] = np.nan
        self.codes = np.arange(len(self.values), dtype=np.uint8)

    def encode(self, x, mode="to_nearest_even"):
        size, is_negative = np.abs(x, dtype=np.float64), np.signbit(x)
        low = np.clip(np.searchsorted(self.ladder, size, "right") - 1, 0, self.greatest)
        middle, is_odd = (self.ladder[low] + self.ladder[low + 1]) / 2, low % 2 == 1
        if not self.sign:  # Every significand is 1, and ml_dtypes takes the least number for a tie.
            middle, is_odd = np.where(low == 0, np.nextafter(self.ladder[0], 1), middle), True
        is_inexact = size > self.ladder[low]
        steps = {"to_nearest_even": (size > middle) | (size == middle) & is_odd,
                 "to_nearest_away": size >= middle, "toward_zero": False,
                 "upward": is_inexact & ~is_negative, "downward": is_inexact & is_negative}
        code = np.minimum(low + (steps[mode] | np.isinf(x)), self.greatest + (self.bits == 8))
        code = np.where(np.isnan(x) | (not self.sign) & ~(x > 0), self.nan, code)
        is_negative &= (not self.has_one_zero) | (code % 128 != 0)
        return (code ^ is_negative * self.sign).astype(np.uint8)

    def edges(self, dtype):
        """Every number, every tie, the neighbours of both, and what is out of range."""
        points = np.concatenate([self.ladder, (self.ladder[1:] + self.ladder[:-1]) / 2, [0, 1e-40, 3e38]])
        points = points.astype(dtype)
        points = np.concatenate([points, np.nextafter(points, dtype(0)), np.nextafter(points, dtype(np.inf))])
        points = np.append(points, [dtype(np.inf), dtype(np.nan)])
        return np.concatenate([points, -points])

    def __repr__(self):
        return self.name


BIASES = {"f8E3M4": 3, "f8E4M3": 7, "f8E4M3FN": 7, "f8E4M3FNUZ": 8, "f8E4M3B11FNUZ": 11, "f8E5M2": 15,
          "f8E5M2FNUZ": 16, "f8E8M0FNU": 127, "f6E2M3FN": 1, "f6E3M2FN": 3, "f4E2M1FN": 1}
each_format = pytest.mark.parametrize("f", [Format(*row) for row in BIASES.items()], ids=repr)
needs_ml_dtypes = pytest.mark.skipif(not importlib.util.find_spec("ml_dtypes"), reason="needs ml_dtypes")
MODES = ["to_nearest_even", "to_nearest_away", "toward_zero", "upward", "downward"]
HALVES = np.arange(1 << 16, dtype=np.uint16)


def run(level, inputs, steps):
    """`inputs` maps types to arrays, which are %0, %1 and so on. Each step is an op and its result's type."""
    types = ", ".join(f"tensor<?x{result}>" for _, result in steps)
    arguments = ", ".join(f"%{i}: tensor<?x{name}>" for i, (name, _) in enumerate(inputs))
    body = [f"%r{i} = {op}".replace("<", "tensor<?x") for i, (op, _) in enumerate(steps)]
    results = ", ".join(f"%r{i}" for i in range(len(steps)))
    text = "\n".join([f"func.func @f({arguments}) -> ({types}) {{", *body, f"return {results} : {types}", "}"])
    with kiln.Engine(opt_level=level, threads=1) as engine:
        return engine.load(text).f(*(array for _, array in inputs))


def assert_same_floats(got, wanted):
    np.testing.assert_array_equal(got, wanted)
    np.testing.assert_array_equal(np.signbit(got) | np.isnan(got), np.signbit(wanted) | np.isnan(wanted))


def every_cast(f, level):
    singles, doubles = f.edges(np.float32), f.edges(np.float64)
    integers = np.concatenate([np.arange(-600, 600), *(3 * 2**np.arange(8, 30) + d for d in (-1, 0, 1))])
    brains = (HALVES.astype(np.uint32) << 16).view(np.float32)
    inputs = [("f32", singles), ("f64", doubles), ("f16", HALVES.view(np.float16)), ("bf16", HALVES),
              ("i32", integers.astype(np.int32)), (f.name, f.codes)]
    casts = [(f"arith.truncf %0 {mode} : <f32>", singles, mode) for mode in MODES]
    casts += [("arith.truncf %1 : <f64>", doubles, MODES[0]), ("arith.truncf %1 upward : <f64>", doubles, "upward"),
              ("arith.truncf %2 : <f16>", inputs[2][1], MODES[0]), ("arith.truncf %3 : <bf16>", brains, MODES[0]),
              ("arith.sitofp %4 : <i32>", integers.astype(float), MODES[0])]
    steps = [(f"{op} to <{f}>", f.name) for op, _, _ in casts]
    steps += [(f"arith.extf %5 : <{f}> to <{wide}>", wide) for wide in ("f16", "f32", "f64")]
    steps += [(f"arith.bitcast %5 : <{f}> to <i{f.bits}>", f"i{f.bits}")] * (f.bits != 6)
    results = run(level, inputs, steps)
    for got, (op, source, mode) in zip(results, casts):
        np.testing.assert_array_equal(got.view(np.uint8), f.encode(source, mode), op)
    for got in results[len(casts):len(casts) + 3]:
        assert_same_floats(got, f.values.astype(got.dtype))
    assert f.bits == 6 or results[-1].tobytes() == f.codes.tobytes()


@each_format
def test_every_cast_is_exact_or_rounds_once(f):
    every_cast(f, 0)


@pytest.mark.parametrize("name", ["f8E4M3FNUZ", "f4E2M1FN"])
def test_vector_code_casts_alike(name):
    every_cast(Format(name, BIASES[name]), 2)


@each_format
def test_arithmetic_rounds_after_each_op(f):
    a, b = (each.ravel() for each in np.meshgrid(f.codes, f.codes))
    x, y = f.values[a].astype(np.float32), f.values[b].astype(np.float32)
    ops = {"arith.mulf %0, %1": x * y, "arith.negf %0": -x, "math.absf %0": abs(x),
           "arith.addf %r0, %1": f.values[f.encode(x * y)].astype(np.float32) + y}
    tests = {"arith.cmpf olt, %0, %1": x < y, "math.isnan %0": np.isnan(x), "math.isinf %0": np.isinf(x),
             "math.isnormal %0": np.isfinite(x) & (abs(x) >= f.least_normal)}
    steps = [(f"{op} : <{f}>", f.name if op in ops else "i1") for op in ops | tests]
    results = run(0, [(f.name, a), (f.name, b)], steps)
    for got, wanted in zip(results, ops.values()):
        assert_same_floats(f.values[got.view(np.uint8)], f.values[f.encode(wanted)])
    for got, wanted in zip(results[len(ops):], tests.values()):
        np.testing.assert_array_equal(got, wanted)


@each_format
def test_constants_convert_as_compiled_code_does(f):
    lib = kiln._library.lib
    element = next(e for e in range(17, 32)
                   if ctypes.c_char_p.from_address(lib.kiln_describe_element(e)).value == f.name.encode())
    edges = f.edges(np.float64)
    assert [lib.kiln_float_to_bits(element, x) for x in edges] == list(f.encode(edges))
    assert_same_floats(np.array([lib.kiln_float_from_bits(element, int(code)) for code in f.codes]), f.values)


@needs_ml_dtypes
@each_format
def test_the_reference_agrees_with_ml_dtypes(f):
    dtype = getattr(importlib.import_module("ml_dtypes"), f.dtype_name)
    assert_same_floats(f.codes.view(dtype).astype(np.float64), f.values)
    for x in f.edges(np.float32), HALVES.view(np.float16).astype(np.float32):
        np.testing.assert_array_equal(x.astype(dtype).view(np.uint8), f.encode(x))


def identity(engine, type):
    return engine.load(f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}", name=type).f


@needs_ml_dtypes
def test_arrays_of_ml_dtypes_keep_their_type(engine):
    ml_dtypes = importlib.import_module("ml_dtypes")
    for name, dtype in ("f8E5M2", "float8_e5m2"), ("f6E2M3FN", "float6_e2m3fn"), ("i4", "int4"), ("ui2", "uint2"):
        given = np.arange(4).astype(getattr(ml_dtypes, dtype))[::-1]
        result = identity(engine, f"memref<?x{name}, strided<[?], offset: ?>>")(given)
        assert result.dtype == given.dtype and np.shares_memory(result, given)
    with pytest.raises(kiln.Error, match="f8E4M3FN.*ui2"):
        identity(engine, "tensor<?xf8E4M3FN>")(given)


@pytest.mark.parametrize("type, least, greatest", [("i2", -2, 1), ("si4", -8, 7), ("ui2", 0, 3), ("ui4", 0, 15)])
def test_a_narrow_integer_takes_the_low_bits_of_a_byte(engine, type, least, greatest):
    scalar, numbers = identity(engine, type), list(range(least, greatest + 1))
    assert [scalar(number) for number in numbers] == numbers
    assert list(identity(engine, f"tensor<?x{type}>")(numbers).view(np.uint8)) == [n % len(numbers) for n in numbers]
    with pytest.raises(kiln.Error, match=f"got {least - 1}"):
        scalar(least - 1)


def test_a_narrow_float_scalar_is_rounded(engine):
    assert [identity(engine, "f4E2M1FN")(x) for x in (0.7, -2.5, 100)] == [0.5, -2, 6]


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_unsigned_integers_come_back_unsigned(engine, bits):
    assert identity(engine, f"ui{bits}")(2**bits - 1) == 2**bits - 1
    result = identity(engine, f"tensor<?xui{bits}>")([2**bits - 1])
    assert result.dtype == f"uint{bits}" and result[0] == 2**bits - 1
