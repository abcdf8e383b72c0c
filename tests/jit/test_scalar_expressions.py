"""Short random expressions over special values give the same results at both levels.

Each runs on scalars, in a loop that is written by hand, or on vectors, in a linalg.generic.
KILN_EXPRESSIONS=50000 makes it a long run, and KILN_FIRST_SEED says where to start.
"""
import itertools
import os
import random

import numpy as np
import pytest

import kiln

PER_MODULE = 50
FIRST = int(os.environ.get("KILN_FIRST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("KILN_EXPRESSIONS", 150)) // PER_MODULE)
CPUS = [None, "x86-64", "x86-64-v3"] if "avx2" in open("/proc/cpuinfo").read() else [None]
FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split()
UNARY = ["arith.negf", *(f"math.{name}" for name in "absf sqrt floor ceil trunc round roundeven".split())]
BINARY = [f"arith.{name}f" for name in "add sub mul div rem maximum minimum maximum minimum".split()]


def specials(dtype):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, 0.5, 1, 2, 3, info.max, np.inf]
    return np.array([np.nan, *sizes, *(-np.array(sizes, dtype))], dtype)


class Expression:
    """A few ops on %x and %y. None shows what is unspecified, such as the sign of a NaN."""

    def __init__(self, rng, element, name):
        self.rng, self.element, self.name = rng, element, name
        self.lines = []
        self.constants = [self.constant(rng.choice(specials(FLOATS[element]))) for _ in range(2)]
        self.result = rng.choice(["%x", "%x", "%y"])
        self.values = ["%x", "%y"]

    def grown(self):
        steps = [self.unary, self.binary, self.binary, self.bound, self.bound, self.select, self.rare]
        for _ in range(self.rng.randint(2, 5)):
            self.result = self.rng.choice(steps)()
            self.values.append(self.result)
        return self

    def emit(self, text, types=None):
        value = f"%{self.name}_{len(self.lines)}"
        self.lines.append(f"{value} = {text} : {types or self.element}")
        return value

    def constant(self, number):
        bits = np.array(number, FLOATS[self.element]).view(f"u{int(self.element[1:]) // 8}")
        return self.emit(f"arith.constant {int(bits):#x}")

    def other(self):
        return self.rng.choice(self.rng.choice([self.values, self.constants, self.constants[:1]]))

    def pair(self):
        return self.rng.sample([self.result, self.other()], 2)

    def compare(self, a, b):
        return self.emit(f"arith.cmpf {self.rng.choice(PREDICATES)}, {a}, {b}")

    def unary(self):
        return self.emit(f"{self.rng.choice(UNARY)} {self.result}")

    def binary(self):
        return self.emit(f"{self.rng.choice(BINARY)} {', '.join(self.pair())}")

    def bound(self):
        pair = self.pair()
        return self.emit(f"arith.select {self.compare(*pair)}, {', '.join(self.rng.sample(pair, 2))}")

    def select(self):
        holds = self.compare(*self.pair())
        if self.rng.random() < 0.3:
            test = self.rng.choice(["isnan", "isinf", "isfinite", "isnormal"])
            also = self.rng.choice([self.compare(*self.pair()), self.emit(f"math.{test} {self.result}")])
            holds = self.emit(f"arith.{self.rng.choice(['andi', 'ori', 'xori'])} {holds}, {also}", "i1")
        return self.emit(f"arith.select {holds}, {', '.join(self.pair())}")

    def rare(self):
        a, b = self.pair()
        kind = self.rng.choice(["fma", "copysign", "number", "cast", "flag"])
        if kind == "fma":
            return self.emit(f"math.fma {a}, {b}, {self.other()}")
        if kind == "copysign":
            is_nan = self.emit(f"math.isnan {b}")
            sign = self.emit(f"arith.select {is_nan}, {self.constant(1)}, {b}")
            return self.emit(f"math.copysign {a}, {sign}")
        if kind == "number":  # adding +0 hides which zero it chose
            chosen = self.emit(f"arith.{self.rng.choice(['maxnumf', 'minnumf'])} {a}, {b}")
            return self.emit(f"arith.addf {chosen}, {self.constant(0)}")
        if kind == "flag" or self.element == "f16":
            cast = self.rng.choice(["uitofp", "sitofp"])
            return self.emit(f"arith.{cast} {self.compare(a, b)}", f"i1 to {self.element}")
        narrow = self.rng.choice(["f16", "bf16"] + ["f32"] * (self.element == "f64"))
        rounded = self.emit(f"arith.truncf {self.result}", f"{self.element} to {narrow}")
        return self.emit(f"arith.extf {rounded}", f"{narrow} to {self.element}")


def functions(expressions, element, count):
    """@scalars and @vectors, which fill a row of %out for each expression."""
    row, table = f"memref<{count}x{element}>", f"memref<{len(expressions)}x{count}x{element}>"
    signature = f"(%xs: {row}, %ys: {row}, %out: {table})"
    lines = [f"func.func @scalars{signature} {{", f"affine.for %i = 0 to {count} {{"]
    lines += [f"%{name} = affine.load %{name}s[%i] : {row}" for name in "xy"]
    for n, expression in enumerate(expressions):
        lines += [*expression.lines, f"affine.store {expression.result}, %out[{n}, %i] : {table}"]
    lines += ["}", "return", "}", f"func.func @vectors{signature} {{"]
    for n, expression in enumerate(expressions):
        view = f"memref<{count}x{element}, strided<[1], offset: {n * count}>>"
        lines += [
            f"%row{n} = memref.subview %out[{n}, 0] [1, {count}] [1, 1] : {table} to {view}",
            'linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}',
            f"ins(%xs, %ys : {row}, {row}) outs(%row{n} : {view}) {{",
            f"^bb0(%x: {element}, %y: {element}, %old: {element}):",
            *expression.lines, f"linalg.yield {expression.result} : {element}", "}"]
    return "\n".join(["#each = affine_map<(i) -> (i)>", *lines, "return", "}"])


def check(expressions, element, cpu):
    x, y = np.array(list(itertools.product(specials(FLOATS[element]), repeat=2))).T.copy()
    text = functions(expressions, element, len(x))
    wanted, got = np.zeros((2, len(expressions), len(x)), x.dtype)
    with kiln.Engine(opt_level=0, threads=1) as quick, kiln.Engine(cpu=cpu, threads=1) as tuned:
        quick.load(text[:text.index("func.func @vectors")]).scalars(x, y, wanted)
        module = tuned.load(text)
        for form in ["scalars", "vectors"]:
            module[form](x, y, got)
            is_same = (got == wanted) & (np.signbit(got) == np.signbit(wanted))
            for n, i in np.argwhere(~is_same & ~(np.isnan(got) & np.isnan(wanted))):
                pytest.fail(f"{form} for {cpu} give {got[n, i]}, not {wanted[n, i]}, at x = {x[i]}, "
                            f"y = {y[i]}:\n" + "\n".join(expressions[n].lines), pytrace=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_levels_agree(seed):
    rng = random.Random(seed)
    element = rng.choice(["f16", "f32", "f32", "f32", "f64", "f64"])
    expressions = [Expression(rng, element, f"e{n}").grown() for n in range(PER_MODULE)]
    check(expressions, element, CPUS[seed % len(CPUS)])


def written(name, *steps):
    """Each step makes the next value from {0}, the value so far, and {1}, the one before it."""
    expression = Expression(random.Random(0), "f32", name)
    constants = {"two": expression.constant(2), "ten": expression.constant(10), "low": expression.constant(-10)}
    values = ["%x", "%x"]
    for step in steps:
        values.append(expression.emit(step.format(values[-1], values[-2], **constants)))
    expression.result = values[-1]
    return expression


def test_each_of_two_bounds_treats_nan_in_its_own_way():
    bounds = [["arith.minimumf {0}, {two}"], ["arith.maximumf {0}, {two}"]]
    bounds += [[f"arith.cmpf {predicate}, {{0}}, {{two}}", "arith.select {0}, {1}, {two}"]
               for predicate in ["olt", "ult", "ogt", "ugt"]]
    pairs = enumerate(itertools.product(bounds, repeat=2))
    check([written(f"e{n}", *first, *second) for n, (first, second) in pairs], "f32", None)


def test_remainder_of_nan_is_nan():
    bounded = ["arith.maximumf {0}, {low}", "arith.minimumf {0}, {ten}"]
    tested = ["arith.remf {0}, {two}", "arith.cmpf uno, {0}, {0}", "arith.select {0}, {low}, {1}"]
    check([written("e", *bounded, *tested)], "f32", None)
