"""Seeded loop nests leave the same bits at -O2, where iterations run side by side, as at -O0: on
arrays that lie apart, overlap, are the same or are strided."""

import itertools
import os
import random

import kiln
import numpy as np
import pytest

SEEDS = range(int(os.environ.get("KILN_SEEDS", 10)))
ELEMENTS = {"f32": "f4", "f64": "f8", "i32": "i4", "i8": "i1"}
MARGIN = 2


class Nest:
    """Each array has one way of being indexed, from which an access now and then strays."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.element = self.random.choice(list(ELEMENTS))
        self.side = self.random.choice([None, None, None, 8, 21, 24, 32, 48, 70])
        self.is_strided = self.random.random() < 0.25
        layout = ", strided<[?, 1], offset: ?>" if self.is_strided else ""
        self.type = f"memref<?x?x{self.element}{layout}>"
        self.lines = [f"%c{i} = arith.constant {i} : index" for i in range(4)]
        self.lines.append(f"%n = arith.constant {self.side} : index" if self.side
                          else "%n = arith.addi %side, %c0 : index")
        along = self.random.randrange(3)
        others = [level for level in range(3) if level != along]
        self.habits = {"a": [self.random.choice(others), along]}
        for array in "bc":
            self.habits[array] = self.random.choice(
                [[others[0], along], [others[1], along], others, self.random.sample(range(3), 2)])
        self.loop([], self.random.choice([2, 3, 3]), None)
        arrays = ", ".join(f"%{name}: {self.type}" for name in "abc")
        self.text = "\n".join([f"func.func @f({arrays}, %side: index) {{", *self.lines, "return }"])

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def place(self, array, scope):
        habit = self.habits[array]
        if self.random.random() < 0.03:
            habit = self.random.choices(range(3), k=2)
        indices = [scope[level] if level < len(scope) else "%c1" for level in habit]
        if self.random.random() < (0.06 if array == "a" else 0.3):
            which = self.random.randrange(2)
            shift = self.random.randint(1, MARGIN)
            indices[which] = self.emit(f"arith.addi {indices[which]}, %c{shift} : index")
        return f"%{array}[{', '.join(indices)}] : {self.type}"

    def binary(self, lhs, rhs):
        ops = ["addf", "subf", "mulf", "minimumf"] if self.element[0] == "f" else ["addi", "muli", "subi"]
        return self.emit(f"arith.{self.random.choice(ops)} {lhs}, {rhs} : {self.element}")

    def condition(self, scope):
        predicate, index = self.random.choice(["ne", "slt"]), self.random.choice(scope)
        return self.emit(f"arith.cmpi {predicate}, {index}, %c2 : index")

    def value(self, scope, depth):
        roll = self.random.random()
        if depth and roll < 0.6:
            return self.binary(self.value(scope, depth - 1), self.value(scope, depth - 1))
        if depth and roll < 0.68:
            name = self.emit(f"scf.if {self.condition(scope)} -> {self.element} {{")
            for end in "} else {", "}":
                self.lines.append(f"scf.yield {self.value(scope, depth - 1)} : {self.element} {end}")
            return name
        if roll < 0.1:
            return self.emit(f"memref.load %a[{scope[0]}, {scope[len(scope) // 2 - 1]}] : {self.type}")
        if roll < 0.93:
            return self.emit(f"memref.load {self.place(self.random.choice('bc'), scope)}")
        whole = self.element if self.element[0] == "i" else "i32"
        index = self.emit(f"arith.index_cast {self.random.choice(scope)} : index to {whole}")
        return index if whole == self.element else self.emit(f"arith.sitofp {index} : i32 to {self.element}")

    def update(self, scope, value):
        place = self.place(self.random.choice("a" * 15 + "b"), scope)
        if self.random.random() < 0.7:
            value = self.binary(self.emit(f"memref.load {place}"), value)
        self.lines.append(f"memref.store {value}, {place}")

    def loop(self, scope, depth, initial):
        lower = self.random.choice(["%c0"] * 6 + ["%c1", *scope])
        upper = self.random.choice(["%n"] * 8 + ["%c3", *scope])
        name = f"%i{len(self.lines)}"
        header = f"scf.for {name} = {lower} to {upper} step %c1"
        if initial:
            header = f"{name}_r = {header} iter_args({name}_s = {initial}) -> {self.element}"
        self.lines.append(header + " {")
        if not initial or self.random.random() < 0.2:
            for _ in range(self.random.choice([1, 1, 2])):
                self.statement([*scope, name], depth - 1)
        if initial:
            total = self.binary(f"{name}_s", self.value([*scope, name], 1))
            self.lines.append(f"scf.yield {total} : {self.element}")
        self.lines.append("}")
        return f"{name}_r"

    def statement(self, scope, depth):
        roll = self.random.random()
        if roll < 0.1:
            self.lines.append(f"scf.if {self.condition(scope)} {{")
            self.statement(scope, depth)
            self.lines.append("}")
        elif depth == 0 or roll < 0.2:
            self.update(scope, self.value(scope, 2))
        elif depth == 1 and roll < 0.5:
            self.update(scope, self.loop(scope, depth, self.value(scope, 0)))
        else:
            self.loop(scope, depth, None)


def run(nest, function, side, starts, row):
    size = max(side, 3) + MARGIN
    row = size + row if nest.is_strided else size
    memory = (np.random.default_rng(side).random(4 * size * (size + 3)) * 2.5 - 1.25)
    memory = (memory * (1 if nest.element[0] == "f" else 100)).astype(ELEMENTS[nest.element])
    strides = (row * memory.itemsize, memory.itemsize)
    arrays = [np.lib.stride_tricks.as_strided(memory[int(start * size * (size + 3)):], (size, size), strides)
              for start in starts]
    function(*arrays, side)
    return memory


@pytest.mark.parametrize("cpu", [None, "x86-64"])
def test_widened_nests_leave_the_same_bits(cpu):
    with kiln.Engine(opt_level=0) as plain, kiln.Engine(cpu=cpu) as tuned:
        for seed in SEEDS:
            nest = Nest(2 * seed + bool(cpu))
            functions = [engine.load(nest.text, name="nest").f for engine in (plain, tuned)]
            for side in [nest.side] if nest.side else [0, 1, 7, 33, 67]:
                for starts, row in [((0, 1, 2), 0), ((2, 1, 0), 3), ((0, 1, 2), -2),
                                    ((0, 0, 1), 0), ((0.1, 0, 0.5), 0), ((0, 2, 0.05), 0)]:
                    expected, actual = (run(nest, f, side, starts, row) for f in functions)
                    np.testing.assert_array_equal(actual, expected, f"{side, starts, row}\n{nest.text}")


PIVOT = """
func.func @f(%y: memref<?xf32>, %k: index, %lower: index, %upper: index, %shift: index) {
  %c1 = arith.constant 1 : index
  scf.for %j = %lower to %upper step %c1 {
    %pivot = memref.load %y[%k] : memref<?xf32>
    %at = arith.addi %j, %shift : index
    %x = memref.load %y[%at] : memref<?xf32>
    %sum = arith.addf %x, %pivot : f32
    memref.store %sum, %y[%at] : memref<?xf32>
  }
  return
}"""


def test_a_pivot_changes_for_the_iterations_after_its_own():
    with kiln.Engine() as engine:
        function = engine.load(PIVOT).f
        cases = itertools.product([0, 4, 5, 30, 49, 50, 59], [0, 5, 55], [0, 6, 50], [0, 7])
        for k, lower, upper, shift in cases:
            expected, actual = np.arange(1, 61, dtype="f4"), np.arange(1, 61, dtype="f4")
            for j in range(lower, upper):
                expected[j + shift] += expected[k]
            function(actual, k, lower, upper, shift)
            np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("cpu, columns", [("x86-64-v3", 12), (None, 24), (None, 48)])
def test_three_vectors_at_a_time_leave_no_column_to_be_done_again(cpu, columns):
    m = f"memref<4x{columns}xf64>"
    function = kiln.Engine(cpu=cpu).load(f"""func.func @f(%y: {m}, %x: {m}) {{
      affine.for %i = 0 to 4 {{ affine.for %j = 0 to {columns} {{
        %old = affine.load %y[%i, %j] : {m}  %twice = arith.addf %old, %old : f64
        affine.store %twice, %y[%i, %j] : {m}
        affine.for %k = 0 to 20 {{
          %a = affine.load %x[%k mod 4, %j] : {m}  %b = affine.load %y[%i, %j] : {m}
          %sum = arith.addf %a, %b : f64  affine.store %sum, %y[%i, %j] : {m} }} }} }}
      return }}""").f
    y, x = np.ones((2, 4, columns))
    function(y, x)
    assert (y == 22).all()
