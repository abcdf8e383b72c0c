#!/usr/bin/env python3
"""Fits the polynomials behind the inline math functions. Needs NumPy and mpmath.

    tests/jit/math/fit.py | clang-format > jit/lower/scalar/approximate/coefficients.c

Each is a weighted minimax fit. Its coefficients are rounded one at a time, lowest first, and the
rest are fitted again to make up for the rounding.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp  # type: ignore
import numpy as np

mp.mp.dps = 80
Function = Callable[[mp.mpf], mp.mpf]
POINTS = 300


@dataclass
class Fit:
    """It approximates `target`; its error times `weight` is the relative error of the result."""

    name: str
    target: Function
    weight: Function
    low: float
    high: float
    count: int


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def lawson(columns: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The combination of the columns whose greatest distance from `wanted` is least."""
    basis, triangle = np.linalg.qr(columns)
    emphasis = np.ones(len(wanted))
    for _ in range(60):
        root = np.sqrt(emphasis)
        solution = np.linalg.lstsq(basis * root[:, None], wanted * root, rcond=None)[0]
        emphasis *= np.abs(basis @ solution - wanted) + 1e-300
        emphasis = emphasis / emphasis.max() + 1e-9
    return np.linalg.solve(triangle, solution)


def chebyshev_basis(fit: Fit) -> list[np.ndarray]:
    """The Chebyshev polynomials of the interval, as exact coefficients of the powers."""
    slope = 2 / (mp.mpf(fit.high) - fit.low)
    shift = -1 - slope * fit.low
    one = np.array([mp.mpf(1)] + [mp.mpf(0)] * (fit.count - 1))
    basis = [one, np.roll(one, 1) * slope + one * shift]
    while len(basis) < fit.count:
        basis.append((np.roll(basis[-1], 1) * slope + basis[-1] * shift) * 2 - basis[-2])
    return basis


def solve(fit: Fit, bits: int) -> tuple[np.ndarray, float]:
    nodes = np.cos(np.pi * (np.arange(POINTS) + 0.5) / POINTS)
    xs = np.array([mp.mpf(x) for x in fit.low + (nodes + 1) / 2 * (fit.high - fit.low)])
    targets = np.array([fit.target(x) for x in xs])
    weights = np.array([abs(fit.weight(x)) for x in xs])
    basis, values = chebyshev_basis(fit), np.polynomial.chebyshev.chebvander(nodes, fit.count - 1)
    coefficients = basis[0] * 0

    def errors() -> np.ndarray:
        return ((targets - np.polyval(coefficients[::-1], xs)) * weights).astype(float)

    for fixed in range(fit.count):
        columns = values[:, :fit.count - fixed] * (weights * xs**fixed).astype(float)[:, None]
        for _ in range(1 if fixed else 3):
            for amount, polynomial in zip(lawson(columns, errors()), basis):
                coefficients = coefficients + np.roll(polynomial, fixed) * mp.mpf(amount)
        coefficients[fixed] = rounded(coefficients[fixed], bits)
    return coefficients, float(np.abs(errors()).max())


def exponential_fits(wide: bool) -> list[Fit]:
    def size(for_f32: int, for_f64: int) -> int:
        return for_f64 if wide else for_f32

    def erfc_argument(v: mp.mpf) -> mp.mpf:
        return 3 * (v + 0.5) / (0.5 - v)

    def erfc_scaled(v: mp.mpf) -> mp.mpf:
        a = erfc_argument(v)
        return mp.erfc(a) * mp.exp(a * a) * (1 + 2 * a)

    r = 0.3467
    # Without a floor under its weight, erf might stop short of 1.
    floor = 2.0**-size(23, 52)
    return [
        Fit("exp", lambda x: mp.expm1(x) / x, lambda x: x / mp.exp(x), -r, r, size(5, 11)),
        Fit("exp2", lambda x: (2**x - 1) / x, lambda x: x / 2**x, -0.5, 0.5, size(5, 11)),
        Fit("expm1", lambda x: (mp.expm1(x) - x) / x**2, lambda x: x * x / mp.expm1(x), -r, r,
            size(5, 10)),
        Fit("tanh", lambda x: (mp.expm1(2 * x) / 2 - x) / x**2, lambda x: 2 * x * x / mp.expm1(2 * x),
            -r / 2, r / 2, size(5, 10)),
        Fit("erf", lambda x: mp.log(mp.erfc(x)) / x + 1,
            lambda x: x * max(mp.erfc(x), floor) / mp.erf(x), 0, size(4, 6), size(8, 23)),
        Fit("erfc", lambda v: (erfc_scaled(v) - 1) / (v + 0.5), lambda v: (v + 0.5) / erfc_scaled(v),
            -0.5, 0.402 if wide else 0.272, size(10, 22)),
    ]


def odd_series(name: str, function: Function, reach: float, count: int, scale: int = 1) -> Fit:
    """For function(x) = scale x + x^3 P(x^2)."""
    return Fit(name, lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - scale) / z,
               lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)), 0, reach**2, count)


def other_fits(wide: bool) -> list[Fit]:
    log = odd_series("log", lambda s: 2 * mp.atanh(s), 0.2, 7, scale=2)
    precise_log = Fit("precise_log", lambda z: (log.target(z) - mp.mpf(2) / 3) / z,
                      lambda z: z * log.weight(z), 0, 0.04, 8)
    direct_log = Fit("log", lambda f: (mp.log1p(f) - f) / f**2, lambda f: f * f / mp.log1p(f),
                     -0.25, 0.5, 8)
    reach = 0.79
    return ([log, precise_log] if wide else [direct_log]) + [
        odd_series("sin", mp.sin, reach, 6 if wide else 3),
        Fit("cos", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z / mp.cos(mp.sqrt(z)),
            0, reach**2, 7 if wide else 4),
        odd_series("atan", mp.atan, 1, 20 if wide else 8),
    ]


def pieces(value: mp.mpf, widths: list[int]) -> list[mp.mpf]:
    """Numbers of those widths in bits that add up to `value`."""
    parts: list[mp.mpf] = []
    for width in widths:
        parts.append(rounded(value - sum(parts), width))
    return parts


def entry(name: str, values: list[mp.mpf], wide: bool) -> str:
    digits = [repr(float(value)) if wide else f"{float(value):.9g}" for value in values]
    return f".{name} = SERIES({', '.join(digits)}),"


def table(wide: bool) -> None:
    bits = 53 if wide else 24
    print(f"\nconst Coefficients f{64 if wide else 32}_coefficients = {{")
    for fit in exponential_fits(wide) + other_fits(wide):
        coefficients, error = solve(fit, bits)
        print(f"/* relative error {error:.1e} */\n{entry(fit.name, list(coefficients), wide)}")
    for name, value, widths in [
        ("ln2", mp.ln2, [bits - (12 if wide else 9), bits]),
        ("log10_of_2", mp.log10(2), [bits - (12 if wide else 9), bits]),
        ("half_pi", mp.pi / 2, [bits] * 3),
        ("short_half_pi", mp.pi / 2, [31 if wide else 13] * 3 + [bits]),
    ]:
        print(entry(name, pieces(value, widths), wide))
    print("};")


def main() -> int:
    print("/* Written by tests/jit/math/fit.py. */")
    print('#include "jit/lower/scalar/approximate/coefficients.h"\n')
    print("#define SERIES(...) {(const double[]){__VA_ARGS__}, "
          "COUNT_OF(((const double[]){__VA_ARGS__}))}")
    table(wide=False)
    table(wide=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
