"""Seeded loops over columns give the same at -O2, where their iterations are lanes, as at -O0. They
carry inductions, reductions and counters, and read bitmaps, tables and fields of structs."""

import os
import random

import kiln
import numpy as np
import pytest

SEEDS = range(int(os.environ.get("KILN_SEEDS", 16)))
COMBINERS = ["addi", "muli", "xori", "andi", "maxsi", "minui", "subi"]


class Scan:
    """Reads %a, %bits and %rows, and writes %out at the index and %kept at a counter."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.type = self.random.choice(["i32"] * 4 + ["i64", "i64", "i16"])
        self.counter = self.random.choice(["index", "i32"])
        self.fields = self.random.choice([1, 2, 3, 3, 4, 4, 9])
        self.column = f"memref<?x{self.type}>"
        self.rows = f"memref<?x{self.fields}x{self.type}>"
        self.lines, self.pool = [], []
        self.pool = [self.value() for _ in range(3)]
        self.flag = self.bit() if self.random.random() < 0.5 else None
        statements = [self.reduce, self.append, self.step, self.write]
        self.random.shuffle(statements)
        self.next = {"%sum": "%sum", "%count": "%count", "%phase": "%phase"}
        for statement in statements:
            statement()
        types = f"{self.type}, {self.counter}, {self.type}"
        in_nest = self.random.random() < 0.4
        self.text = f"""
func.func @f(%a: {self.column}, %bits: memref<?xi8>, %rows: {self.rows}, %out: {self.column},
             %kept: {self.column}, %results: memref<3xi64>, %lower: index, %upper: index,
             %shift: index, %start: index, %rounds: index) {{
  {" ".join(f"%c{i} = arith.constant {i} : index" for i in range(17))}
  %first = arith.index_cast %shift : index to {self.type}
  %start64 = arith.index_cast %start : index to i64
  %used = arith.{"index_cast" if self.counter == "index" else "trunci"} %start64 : i64 to {self.counter}
  {"scf.for %round = %c0 to %rounds step %c1 {" * in_nest}
  %r:3 = scf.for %i = %lower to %upper step %c1
      iter_args(%sum = %first, %count = %used, %phase = %first) -> ({types}) {{
    {chr(10).join(self.lines)}
    scf.yield {", ".join(self.next.values())} : {types}
  }}
  {self.keep(0, self.type)} {self.keep(1, self.counter)} {self.keep(2, self.type)}
  {"}" * in_nest}
  return
}}"""

    def keep(self, slot, type):
        cast = f"arith.{'index_cast' if type == 'index' else 'bitcast' if type == 'i64' else 'extsi'}"
        return (f"%wide{slot} = {cast} %r#{slot} : {type} to i64 "
                f"memref.store %wide{slot}, %results[%c{slot}] : memref<3xi64>")

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def constant(self, value, type):
        return self.emit(f"arith.constant {value} : {type}")

    def bit(self):
        at = self.random.choice(["%i", self.emit("arith.addi %i, %shift : index")])
        divide = self.random.choice(["shrui", "divui", "divsi"])
        by = self.random.choice([3, 3, 4] if divide == "shrui" else [8, 8, 11])
        byte = self.emit(f"memref.load %bits[{self.emit(f'arith.{divide} {at}, %c{by} : index')}] : memref<?xi8>")
        place = self.emit(f"arith.index_cast {self.emit(f'arith.andi {at}, %c7 : index')} : index to i8")
        return self.emit(f"arith.trunci {self.emit(f'arith.shrui {byte}, {place} : i8')} : i8 to i1")

    def condition(self):
        if self.flag and self.random.random() < 0.4:
            return self.flag
        return self.emit(f"arith.cmpi slt, {self.value()}, {self.constant(20, self.type)} : {self.type}")

    def value(self):
        if self.pool and self.random.random() < 0.85:
            return self.random.choice(self.pool)
        roll = self.random.random()
        if roll < 0.15:
            return self.emit(f"memref.load %rows[%i, %c{self.random.randrange(self.fields)}] : {self.rows}")
        if roll < 0.3:
            low = self.emit(f"arith.andi {self.value()}, {self.constant(15, self.type)} : {self.type}")
            at = self.emit(f"arith.index_cast {low} : {self.type} to index")
            at = self.emit(f"arith.addi {at}, %c{self.random.randrange(3)} : index")
            return self.emit(f"memref.load %a[{at}] : {self.column}")
        if roll < 0.42:
            return self.random.choice(["%phase"] * 6 + ["%sum"])
        if roll < 0.5:
            return self.emit(f"arith.index_cast %i : index to {self.type}")
        return self.emit(f"memref.load %a[%i] : {self.column}")

    def sometimes(self, update, old, type):
        """Gives what `update` builds, or `old` where a condition fails."""
        roll = self.random.random()
        if roll < 0.3:
            return update()
        condition = self.condition()
        if roll < 0.5:
            return self.emit(f"arith.select {condition}, {update()}, {old} : {type}")
        name = self.emit(f"scf.if {condition} -> {type} {{")
        new = self.sometimes(update, old, type)
        self.lines.append(f"scf.yield {new} : {type} }} else {{ scf.yield {old} : {type} }}")
        return name

    def reduce(self):
        op = self.random.choice(COMBINERS)
        for _ in range(self.random.choice([1, 1, 2])):
            old = self.next["%sum"]
            self.next["%sum"] = self.sometimes(
                lambda: self.emit(f"arith.{op} {old}, {self.value()} : {self.type}"), old, self.type)

    def append(self):
        def store():
            at = "%count" if self.counter == "index" else self.emit("arith.index_cast %count : i32 to index")
            self.lines.append(f"memref.store {self.value()}, %kept[{at}] : {self.column}")

        def add():
            if style == "within":
                store()
            if self.random.random() < 0.6:
                gain = self.constant(self.random.choice([1] * 9 + [2]), self.counter)
            else:
                cast = "index_castui" if self.counter == "index" else "extui"
                gain = self.emit(f"arith.{cast} {self.condition()} : i1 to {self.counter}")
            return self.emit(f"arith.addi %count, {gain} : {self.counter}")

        style = self.random.choice(["before", "within", "within", "never"])
        if style == "before":
            store()
        self.next["%count"] = self.sometimes(add, "%count", self.counter)

    def step(self):
        self.next["%phase"] = self.emit(f"arith.addi %phase, %first : {self.type}")

    def write(self):
        self.lines.append(f"memref.store {self.value()}, %out[%i] : {self.column}")


def run(scan, function, length, room, bytes, shared, *scalars):
    numbers = np.random.default_rng(length)
    memory = numbers.integers(-10, 50, 4 * length + 80).astype(f"int{scan.type[1:]}")
    a, out = memory[:length], memory[shared or length:][:length]
    rows = numbers.integers(-10, 50, (length, scan.fields)).astype(memory.dtype)
    bits, results = numbers.integers(-128, 128, bytes).astype("i1"), np.zeros(3, "i8")
    try:
        function(a, bits, rows, out, memory[2 * length:][:room], results, *scalars, 2)
    except kiln.Error as error:
        assert "out of bounds" in str(error)
        return None
    return [*memory, *results]


@pytest.mark.parametrize("cpu", [None, "x86-64"])
def test_widened_scans_agree_and_trap_alike(cpu):
    with kiln.Engine(opt_level=0) as plain, kiln.Engine(cpu=cpu) as tuned:
        for seed in SEEDS:
            scan = Scan(2 * seed + bool(cpu))
            functions = [engine.load(scan.text, name="scan").f for engine in (plain, tuned)]
            for n in 0, 5, 16, 17, 64, 131:
                for case in [(n, 2 * n + 9, n, 0, 0, n, 0, 0), (n, 2 * n + 9, n, 0, 3, n, 5, 2),
                             (n, n, -(-n // 8), 0, 0, n, 0, 0), (n, n // 2, n, 0, 0, n, 1, 0),
                             (n, 2 * n, n // 8, 0, 0, n, 7, 0), (n, 2 * n, n, 1, 0, n, -3, 0),
                             (n, 2 * n, n, 0, 0, n, 1, -1)]:
                    expected, actual = (run(scan, f, *case) for f in functions)
                    assert actual == expected, f"{case}\n{scan.text}"


@pytest.mark.parametrize("op, type", [
    ("maxnumf %s, %x fastmath<fast>", "f32"), ("minimumf %s, %x fastmath<fast>", "f64"),
    ("addf %s, %x fastmath<reassoc>", "f16"), ("maximumf %s, %x", "bf16"), ("xori %s, %x", "i1"),
    ("andi %s, %x", "i1"), ("minsi %s, %x", "index"), ("muli %s, %x", "i8")])
def test_each_type_of_reduction_is_right(op, type):
    load, keep = {"f": ("sitofp", "fptosi"), "b": ("sitofp", "fptosi"), "i": ("trunci", "extui")}[type[0]]
    if type == "index":
        load = keep = "index_cast"
    text = f"""
func.func @f(%a: memref<?xi32>, %start: i32) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %first = arith.{load} %start : i32 to {type}
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %first) -> {type} {{
    %whole = memref.load %a[%i] : memref<?xi32>
    %x = arith.{load} %whole : i32 to {type}
    %next = arith.{op} : {type}
    scf.yield %next : {type}
  }}
  %result = arith.{keep} %r : {type} to i32
  return %result : i32
}}"""
    with kiln.Engine(opt_level=0) as plain, kiln.Engine() as tuned:
        functions = [engine.load(text).f for engine in (plain, tuned)]
        for n in 0, 3, 16, 131:
            items = 2 * np.random.default_rng(n).integers(-4, 5, n, "i4") + 1
            assert functions[1](items, 3) == functions[0](items, 3)
