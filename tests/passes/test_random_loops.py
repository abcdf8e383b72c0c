"""Seeded loop nests trap exactly when a model of them goes out of bounds, however their checks were
proved or lifted."""

import os
import random

import kiln
import numpy as np
import pytest

SEEDS = range(int(os.environ.get("KILN_SEEDS", 40)))
EDGES = [2**62, -(2**62), 2**63 - 1, -(2**63), 2**32, 2**31 - 1]


class OutOfBounds(Exception):
    pass


class TooLong(Exception):
    pass


def wrap(value, bits=64):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def unsigned(value):
    return value % 2**64


def truncated(a, b):
    return abs(a) // b * (1 if a >= 0 else -1)


ANY_OPERANDS = {
    "addi": lambda a, b: a + b,
    "subi": lambda a, b: a - b,
    "muli": lambda a, b: a * b,
    "minsi": min,
    "maxsi": max,
    "minui": lambda a, b: min(unsigned(a), unsigned(b)),
    "andi": lambda a, b: a & b,
}
BY_CONSTANT = {
    "muli": lambda a, b: a * b,
    "shli": lambda a, b: a << b,
    "shrsi": lambda a, b: a >> b,
    "divsi": truncated,
    "divui": lambda a, b: unsigned(a) // b,
    "floordivsi": lambda a, b: a // b,
    "ceildivsi": lambda a, b: -(-a // b),
    "remsi": lambda a, b: a - truncated(a, b) * b,
    "remui": lambda a, b: unsigned(a) % b,
}
PREDICATES = {
    "slt": lambda a, b: a < b,
    "sge": lambda a, b: a >= b,
    "sgt": lambda a, b: a > b,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "ult": lambda a, b: unsigned(a) < unsigned(b),
    "uge": lambda a, b: unsigned(a) >= unsigned(b),
}


class Program:
    """Writes MLIR, and builds beside it closures that do the same to a dictionary of values."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = ["%zero = arith.constant 0 : index", "%n = memref.dim %m, %zero : memref<?xi64>"]
        self.run = self.loop(["%n", "%n", "%p", "%q"], self.random.randint(1, 3))
        body = "\n".join(self.lines)
        self.text = f"func.func @f(%m: memref<?xi64>, %p: index, %q: index) {{\n{body}\nreturn\n}}"

    def emit(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, low, high):
        value = self.random.randint(low, high)
        return self.emit(f"arith.constant {value} : index"), lambda env: value

    def binary(self, table, op, lhs, rhs):
        name = self.emit(f"arith.{op} {lhs[0]}, {rhs[0]} : index")
        return name, lambda env: wrap(table[op](lhs[1](env), rhs[1](env)))

    def condition(self, scope):
        (a, lhs), (b, rhs) = self.index(scope, 1), self.index(scope, 0)
        predicate = self.random.choice(list(PREDICATES))
        name = self.emit(f"arith.cmpi {predicate}, {a}, {b} : index")
        return name, lambda env: PREDICATES[predicate](lhs(env), rhs(env))

    def in_32_bits(self, scope):
        (a, lhs), (b, rhs) = self.index(scope, 1), self.index(scope, 0)
        op = self.random.choice(["addi", "subi", "muli"])
        a, b = (self.emit(f"arith.index_cast {name} : index to i32") for name in (a, b))
        name = self.emit(f"arith.index_cast {self.emit(f'arith.{op} {a}, {b} : i32')} : i32 to index")
        return name, lambda env: wrap(ANY_OPERANDS[op](lhs(env), rhs(env)), 32)

    def index(self, scope, depth):
        roll = self.random.random()
        if depth == 0 or roll < 0.25:
            if self.random.random() < 0.25:
                return self.constant(-1, 4)
            name = self.random.choice(scope + scope[4:] * 2)
            return name, lambda env: env[name]
        if roll < 0.75:
            op = self.random.choice(["addi", "addi", "subi", "subi", *ANY_OPERANDS])
            lhs, rhs = self.index(scope, depth - 1), self.index(scope, depth - 1)
            return self.binary(ANY_OPERANDS, op, lhs, rhs)
        if roll < 0.9:
            op = self.random.choice(list(BY_CONSTANT))
            return self.binary(BY_CONSTANT, op, self.index(scope, depth - 1), self.constant(1, 4))
        if roll < 0.95:
            return self.in_32_bits(scope)
        c, holds = self.condition(scope)
        (a, first), (b, second) = self.index(scope, 0), self.index(scope, 1)
        name = self.emit(f"arith.select {c}, {a}, {b} : index")
        return name, lambda env: (first if holds(env) else second)(env)

    def access(self, scope):
        name, index = self.index(scope, 2)
        lanes = self.random.choice([1, 1, 1, 3])
        kind, shape = ("memref", "") if lanes == 1 else ("vector", ", vector<3xi64>")
        item = "i64" if lanes == 1 else "vector<3xi64>"
        one = self.emit(f"arith.constant {'1' if lanes == 1 else 'dense<1>'} : {item}")
        old = self.emit(f"{kind}.load %m[{name}] : memref<?xi64>{shape}")
        new = self.emit(f"arith.addi {old}, {one} : {item}")
        self.lines.append(f"{kind}.store {new}, %m[{name}] : memref<?xi64>{shape}")

        def run(env):
            if not 0 <= index(env) <= env["%n"] - lanes:
                raise OutOfBounds
            env["%m"][index(env):index(env) + lanes] += 1

        return run

    def branch(self, scope, depth):
        name, holds = self.condition(scope)
        self.lines.append(f"scf.if {name} {{")
        body = self.statement(scope, depth)
        self.lines.append("}")
        return lambda env: holds(env) and body(env)

    def loop(self, scope, depth):
        a, lower = self.constant(0, 1) if self.random.random() < 0.6 else self.index(scope, 1)
        (b, upper), (c, step) = self.index(scope, 1), self.constant(1, self.random.choice([1, 3]))
        index = f"%i{len(self.lines)}"
        self.lines.append(f"scf.for {index} = {a} to {b} step {c} {{")
        body = [self.statement(scope + [index], depth - 1) for _ in range(self.random.choice([1, 1, 2]))]
        self.lines.append("}")

        def run(env):
            for env[index] in range(lower(env), upper(env), step(env)):
                env["fuel"] -= 1
                if env["fuel"] < 0:
                    raise TooLong
                for statement in body:
                    statement(env)

        return run

    def statement(self, scope, depth):
        if self.random.random() < 0.2:
            return self.branch(scope, depth)
        return self.loop(scope, depth) if depth else self.access(scope)


@pytest.mark.parametrize("level", [0, 2])
def test_a_nest_traps_exactly_when_its_model_does(level):
    outcomes = set()
    with kiln.Engine(opt_level=level, threads=1) as engine:
        for seed in SEEDS:
            program = Program(seed)
            function = engine.load(program.text, name="nest").f
            for _ in range(40):
                size = program.random.choice([0, 1, 4, 5, 7, 12, 30])
                p, q = program.random.choices([*range(-2, 8), size, program.random.choice(EDGES)], k=2)
                env = {"%m": np.zeros(size, np.int64), "%n": size, "%p": p, "%q": q, "fuel": 300}
                actual = np.zeros(size, np.int64)
                try:
                    program.run(env)
                except TooLong:
                    continue
                except OutOfBounds:
                    with pytest.raises(kiln.Error, match="out of bounds"):
                        function(actual, p, q)
                        pytest.fail(f"seed {seed} did not trap on {size, p, q}:\n{program.text}")
                    outcomes.add("trap")
                else:
                    function(actual, p, q)
                    assert (actual == env["%m"]).all(), program.text
                    outcomes.add("work" if actual.any() else "nothing")
    assert outcomes == {"trap", "work", "nothing"}
