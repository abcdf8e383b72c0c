"""Seeded tensor programs: the statements of tensor_statements.py, nested in control flow and calls."""

import itertools
import random

import numpy as np
from tensor_statements import (
    LOG, Kind, Statements, Tensor, bind, commas, fetch, parameters, replaced, typed, types, wrap,
)

COMMON = f"%zero: index, %log: {LOG}"
COMMON_TYPES = f"index, {LOG}"
TRIPS = [0, 1, 2, 3, 3]


def pairs(names, values):
    return commas(f"{name} = {value}" for name, value in zip(names, values))


def counted(values, counter):
    """Adds an index to a typed list."""
    return values.replace(" : ", f", {counter} : ") + ", index"


def repeat(turns, env, arrays):
    for turn in turns:
        arrays = turn(env, arrays)
    return arrays


class Block(Statements):
    def inner(self, arguments=(), **changes):
        settings = {"depth": self.depth + 1, "is_quiet": self.is_quiet, **changes}
        return Block(self.program, [*self.visible, *arguments], **settings)

    def fill(self, most=3):
        for _ in range(self.random.randint(0, most)):
            choices = SIMPLE + (NESTED if self.depth < 3 and self.program.spend() else [])
            self.random.choice(choices)(self)
        return self

    def update_slice(self):
        whole = self.pick()
        part = self.slice_of(whole)
        self.extract_slice(whole, part)
        self.depth += 1
        self.fill()
        self.depth -= 1
        self.insert_slice(whole, part)

    def arm(self, kinds, arguments=(), most=3, **changes):
        """Gives a block, what it yields, and a function that runs it on its arguments."""
        block = self.inner(arguments, **changes).fill(most)
        yielded = block.of_kinds(kinds)
        if most == 0 and self.chance(0.8):
            left = list(arguments)
            for slot, kind in enumerate(kinds):
                same = [each for each in left if each.kind == kind]
                yielded[slot] = left.pop(left.index(same[0])) if same else yielded[slot]
        elif [each.kind for each in arguments] == kinds and self.chance(0.3):
            yielded = [
                old if old.kind == new.kind and self.chance(0.7) else new
                for old, new in zip([*arguments[1:], arguments[0]], yielded)
            ]

        def run(env, arrays=()):
            bind(env, arguments, arrays)
            block.run(env)
            return fetch(env, yielded)

        return "\n".join(block.lines), typed(yielded), run

    def choose(self):
        kinds, (name, holds) = self.some_kinds(), self.condition()
        uses_blocks = self.may_branch and self.chance(0.5)
        arms = [self.arm(kinds, may_branch=uses_blocks) for _ in range(2)]

        def compute(env):
            return arms[0 if holds(env) else 1][2](env)

        then, otherwise = (f"{{\n{body}\nscf.yield {values}\n}}" for body, values, _ in arms)
        if uses_blocks:
            self.branch(kinds, name, arms, compute)
        elif self.chance(0.8):
            self.define(kinds, f"scf.if {name} -> ({commas(kinds)}) {then} else {otherwise}", compute)
        else:
            flag = self.scalar(f"arith.index_castui {name} : i1 to index")
            text = f"scf.index_switch {flag} -> {commas(kinds)} case 1 {then} default {otherwise}"
            self.define(kinds, text, compute)

    def choose_affine(self):
        kinds, holds = self.some_kinds(), self.chance(0.5)
        arms = [self.arm(kinds) for _ in range(2)]
        then, otherwise = (f"{{\n{body}\naffine.yield {values}\n}}" for body, values, _ in arms)
        test = f"affine_set<()[s] : (s - {int(not holds)} >= 0)>()[%zero]"
        text = f"affine.if {test} -> ({commas(kinds)}) {then} else {otherwise}"
        self.define(kinds, text, arms[not holds][2])

    def join(self, label, kinds, compute):
        results = self.fresh(kinds)
        self.lines.append(f"{label}({parameters(results)}):")
        self.steps.append(lambda env: bind(env, results, compute(env)))
        self.visible += results

    def branch(self, kinds, name, arms, compute):
        *labels, end = (self.program.name("^b") for _ in range(3))
        targets = [label if body else f"{end}({values})" for label, (body, values, _) in zip(labels, arms)]
        if self.chance(0.7):
            self.lines.append(f"cf.cond_br {name}, {commas(targets)}")
        else:
            flag = self.scalar(f"arith.extui {name} : i1 to i32")
            self.lines.append(f"cf.switch {flag} : i32, [default: {targets[1]}, 1: {targets[0]}]")
        for label, (body, values, _) in zip(labels, arms):
            if body:
                self.lines += [f"{label}:", body, f"cf.br {end}({values})"]
        self.join(end, kinds, compute)

    def bounds(self, trips):
        return f"{self.index(0, False)} to {self.index(trips)} step {self.index(1, False)}"

    def for_loop(self):
        kinds, trips = self.some_kinds(), self.random.choice(TRIPS)
        starts, carried, i = self.of_kinds(kinds), self.fresh(kinds), self.program.name("%s")
        dialect, bounds = ("scf", self.bounds(trips)) if self.chance(0.7) else ("affine", f"0 to {trips}")
        body, values, turn = self.arm(kinds, carried)
        text = f"""{dialect}.for {i} = {bounds} iter_args({pairs(carried, starts)}) -> ({commas(kinds)}) {{
            {body}\n{dialect}.yield {values} }}"""
        self.define(kinds, text, lambda env: repeat([turn] * trips, env, fetch(env, starts)))

    def counter(self, trips):
        """Gives its start, its name, the test of it, its next value, and the lines of those two."""
        i, more, after = (self.program.name("%s") for _ in range(3))
        lines = f"""{more} = arith.cmpi slt, {i}, {self.index(trips, True)} : index
            {after} = arith.addi {i}, {self.index(1, False)} : index"""
        return self.index(0, False), i, more, after, lines

    def while_loop(self):
        """Both regions do work, and they may carry different tensors."""
        kinds, trips = self.some_kinds(), self.random.choice(TRIPS)
        others = self.random.sample(kinds, len(kinds)) if self.chance(0.8) else self.some_kinds()
        starts, tested, carried = self.of_kinds(kinds), self.fresh(kinds), self.fresh(others)
        (first, i, more, after, count), j = self.counter(trips), self.program.name("%s")
        test, forwarded, run_test = self.arm(others, tested, most=self.random.choice([0, 0, 2]))
        body, values, run_body = self.arm(kinds, carried)
        text = f"""scf.while ({pairs([*tested, i], [*starts, first])})
            : ({commas(kinds)}, index) -> ({commas(others)}, index) {{\n{test}\n{count}
            scf.condition({more}) {counted(forwarded, after)}
            }} do {{ ^bb0({parameters(carried)}, {j}: index):\n{body}\nscf.yield {counted(values, j)} }}"""
        turns = [run_test] + [run_body, run_test] * trips
        self.define(others, text, lambda env: repeat(turns, env, fetch(env, starts)))
        self.lines[-1] = self.lines[-1].replace(" = ", f", {self.program.name('%s')} = ", 1)

    def block_loop(self):
        """Has its exit in the middle, and may be entered there too, which makes it irreducible."""
        if not self.may_branch:
            return self.for_loop()
        kinds, trips = self.some_kinds(), self.random.choice(TRIPS)
        starts, tested, carried = self.of_kinds(kinds), self.fresh(kinds), self.fresh(kinds)
        head, inside, done = (self.program.name("^b") for _ in range(3))
        (first, i, more, after, count), j = self.counter(trips), self.program.name("%s")
        entry = f"({counted(typed(starts), first)})"
        name, skips_test = self.condition() if self.chance(0.3) else (None, lambda env: False)
        most = self.random.choice([0, 0, 2])
        test, forwarded, run_test = self.arm(kinds, tested, most=most, may_branch=True)
        body, values, run_body = self.arm(kinds, carried, may_branch=True)
        self.lines += [
            f"cf.cond_br {name}, {inside}{entry}, {head}{entry}" if name else f"cf.br {head}{entry}",
            f"{head}({parameters(tested)}, {i}: index):\n{test}\n{count}",
            f"cf.cond_br {more}, {inside}({counted(forwarded, after)}), {done}({forwarded})",
            f"{inside}({parameters(carried)}, {j}: index):\n{body}\ncf.br {head}({counted(values, j)})",
        ]

        def compute(env):
            turns = [run_body] * skips_test(env) + [run_test] + [run_body, run_test] * trips
            return repeat(turns, env, fetch(env, starts))

        self.join(done, kinds, compute)

    def tile_of(self, kind, i):
        """The `i`th of two rows or halves: its text, its kind, and a function that gives its place."""
        size = kind.shape[-1] if len(kind.shape) == 2 else kind.shape[0] // 2
        tile = Kind((size,), kind.is_dynamic)
        count = self.sizes(tile) or size
        if len(kind.shape) == 2:
            return f"[{i}, 0] [1, {count}] [1, 1]", tile, lambda env: env[i]
        offset = self.scalar(f"affine.apply affine_map<(i) -> (i * {size})>({i})")
        return f"[{offset}] [{count}] [1]", tile, lambda env: slice(env[i] * size, (env[i] + 1) * size)

    def tiled(self):
        """An scf.for or scf.forall that replaces one tile of each of its tensors in each turn."""
        start = self.pick(lambda each: each.shape[0] % 2 == 0)
        if not start:
            return
        kind, i, is_parallel = start.kind, self.program.name("%s"), self.chance(0.6)
        starts = [start, *self.of_kinds([kind] * self.chance(0.3))]
        carried = self.fresh([kind] * len(starts))
        block = self.inner(carried if self.chance(0.3) else [], is_quiet=is_parallel or self.is_quiet)
        part, tile, place = block.tile_of(kind, i)
        for whole in [*starts[: self.chance(0.3)], *carried]:
            text = f"tensor.extract_slice {whole}{part} : {kind} to {tile}"
            block.one(tile, text, lambda env, whole=whole: env[whole.name][place(env)])
        made = block.fill().of_kinds([tile] * len(starts))
        inserts = [f"insert_slice {a} into {b}{part} : {tile} into {kind}" for a, b in zip(made, carried)]
        slots = f"({pairs(carried, starts)}) -> ({types(starts)}) {{\n" + "\n".join(block.lines)
        if is_parallel:
            ends = "\n".join(f"tensor.parallel_{insert}" for insert in inserts)
            text = f"scf.forall ({i}) in (2) shared_outs{slots}\nscf.forall.in_parallel {{ {ends} }} }}"
        else:
            wholes = self.fresh([kind] * len(starts))
            ends = "\n".join(f"{whole} = tensor.{insert}" for whole, insert in zip(wholes, inserts))
            text = f"scf.for {i} = {self.bounds(2)} iter_args{slots}\n{ends}\nscf.yield {typed(wholes)} }}"

        def compute(env):
            arrays = fetch(env, starts)
            for env[i] in range(2):
                bind(env, carried, fetch(env, starts) if is_parallel else arrays)
                block.run(env)
                arrays = [replaced(old, place(env), new) for old, new in zip(arrays, fetch(env, made))]
            return arrays

        self.define([kind] * len(starts), text, compute)

    def grow(self):
        start = self.pick(lambda each: len(each.shape) == 1)
        if not start:
            return
        start, trips = self.of_kind(Kind(start.shape, True)), self.random.randint(0, 2)
        piece, kind = self.of_kind(Kind(start.shape)), Kind((start.shape[0] * (trips + 1),), True)
        text = f"""scf.for %i = {self.bounds(trips)} iter_args(%short = {start}) -> {kind} {{
            %long = tensor.concat dim(0) %short, {piece} : ({kind}, {piece.kind}) -> {kind}
            scf.yield %long : {kind} }}"""
        self.observe(self.one(kind, text, lambda env: np.concatenate(fetch(env, [start] + [piece] * trips))))
        self.visible.pop()

    def region(self):
        kinds = self.some_kinds()
        body, values, run = self.arm(kinds, may_branch=True)
        self.define(kinds, f"scf.execute_region -> ({commas(kinds)}) {{\n{body}\nscf.yield {values} }}", run)

    def call(self, callee=None, levels=None):
        if self.is_quiet:
            return None
        if not callee:
            known = self.program.functions
            callee = self.random.choice(known) if known and self.chance(0.4) else Function(self)
            count = self.random.randint(0, 2)
            levels = (self.index(count), lambda env: count)
        arguments = self.of_kinds(callee.inputs)
        operands = f"(%zero, %log, {levels[0]}, {commas(arguments)}) : {callee.signature}"
        text = f"func.call {callee.name}{operands}"
        if self.chance(0.1):
            pointer = self.scalar(f"func.constant {callee.name} : {callee.signature}")
            text = f"func.call_indirect {pointer}{operands}"
        return self.define(
            callee.outputs, text, lambda env: callee.run(env["%log"], levels[1](env), fetch(env, arguments))
        )


SIMPLE = [Block.insert, Block.generic, Block.observe] * 3
SIMPLE += [Block.extract_slice, Block.insert_slice, Block.add] * 2
SIMPLE += [Block.make, Block.refill, Block.lookup, Block.reshape, Block.widen, Block.select, Block.stack]
SIMPLE += [Block.product, Block.transfer, Block.materialize, Block.through_memory, Block.through_global]
NESTED = [Block.update_slice, Block.choose, Block.call] * 4 + [Block.for_loop, Block.tiled] * 3
NESTED += [Block.while_loop, Block.block_loop] * 2 + [Block.choose_affine, Block.region, Block.grow]


class Function:
    """If it is recursive it calls itself, or a `partner` that called it, until `levels` is 0."""

    def __init__(self, caller, partner=None):
        program = caller.program
        self.name, self.inputs = program.name(f"@{program.entry}_"), caller.some_kinds()
        self.outputs = self.inputs if caller.chance(0.6) else caller.some_kinds()
        self.signature = f"({COMMON_TYPES}, index, {commas(self.inputs)}) -> ({commas(self.outputs)})"
        self.arguments = caller.fresh(self.inputs)
        self.body = Block(program, self.arguments, depth=caller.depth + 1, may_branch=True).fill()
        if partner or caller.chance(0.3):
            self.recurse(self.body, partner)
        self.returned = self.body.fill(2).of_kinds(self.outputs)
        visibility = "private" if caller.chance(0.8) else ""
        attributes = "attributes {no_inline}" if caller.chance(0.8) else ""
        program.texts += [
            f"func.func {visibility} {self.name}({COMMON}, %levels: index, {parameters(self.arguments)})",
            f"-> ({commas(self.outputs)}) {attributes} {{",
            *self.body.lines,
            f"return {typed(self.returned)} }}",
        ]
        if not partner:
            program.functions.append(self)

    def recurse(self, body, partner):
        is_last = body.scalar("arith.cmpi eq, %levels, %zero : index")
        fewer = body.scalar(f"arith.subi %levels, {body.index(1, False)} : index")
        base, values, run_base = body.arm(self.outputs)
        deeper = body.inner().fill(2)
        callee = partner or (Function(deeper, self) if body.chance(0.3) else self)
        deeper.call(callee, (fewer, lambda env: env["%levels"] - 1))
        yielded = deeper.fill(1).of_kinds(self.outputs)
        lines = "\n".join(deeper.lines)
        text = f"""scf.if {is_last} -> ({commas(self.outputs)}) {{\n{base}\nscf.yield {values}
            }} else {{\n{lines}\nscf.yield {typed(yielded)} }}"""

        def compute(env):
            if env["%levels"] == 0:
                return run_base(env)
            deeper.run(env)
            return fetch(env, yielded)

        body.define(self.outputs, text, compute)

    def run(self, log, levels, arrays):
        env = {"%log": log, "%levels": levels}
        bind(env, self.arguments, arrays)
        self.body.run(env)
        return fetch(env, self.returned)


class Program:
    """Defines a function of the name `entry`, and `entry`_repeated, which calls it in a loop."""

    def __init__(self, seed):
        self.random, self.entry = random.Random(seed), f"p{seed}"
        self.size = self.random.choice([2, 4, 4, 1100])  # The last is too large for the stack.
        self.serial, self.budget = itertools.count(), self.random.randint(4, 14)
        self.functions, self.texts = [], []
        kinds = [self.kind() for _ in range(2)]
        self.arguments = [Tensor(self.name("%t"), kind) for kind in kinds]
        self.inputs = [self.array(kind) for kind in kinds]
        self.is_writable = [self.random.random() < 0.3 for _ in kinds]
        self.body = Block(self, self.arguments, depth=0, may_branch=True).fill(5).fill(5)
        self.returned = self.body.of_kinds(self.body.some_kinds())
        self.text = "\n".join([*self.texts, self.entry_text()])

    def name(self, stem):
        return f"{stem}{next(self.serial)}"

    def spend(self):
        self.budget -= 1
        return self.budget > 0

    def global_of(self, kind):
        name = self.name(f"@{self.entry}_")
        self.texts.append(f"ml_program.global private mutable {name}(dense<0> : {kind}) : {kind}")
        return name

    def kind(self):
        size = self.size
        return Kind(self.random.choice([(size,), (2 * size,), (2, size)]), self.random.random() < 0.4)

    def array(self, kind):
        return np.random.default_rng(self.random.getrandbits(32)).integers(0, 99, kind.shape, np.int32)

    def entry_text(self):
        marked = commas(
            f"{tensor}: {tensor.kind} {{bufferization.writable = {str(is_writable).lower()}}}"
            for tensor, is_writable in zip(self.arguments, self.is_writable)
        )
        body = "\n".join(self.body.lines)
        return f"""
            func.func @{self.entry}({COMMON}, {marked}) -> ({types(self.returned)})
                attributes {{no_inline}} {{
            {body}
              return {typed(self.returned)}
            }}
            func.func @{self.entry}_repeated(%times: index, {COMMON}, {parameters(self.arguments)}) {{
              %one = arith.constant 1 : index
              scf.for %i = %zero to %times step %one {{
                %r:{len(self.returned)} = func.call @{self.entry}(%zero, %log, {commas(self.arguments)})
                  : ({COMMON_TYPES}, {types(self.arguments)}) -> ({types(self.returned)})
              }}
              return
            }}"""

    def evaluate(self):
        """The results, and the hash of all that was observed on the way."""
        env, digest = {"%log": []}, 0
        bind(env, self.arguments, self.inputs)
        self.body.run(env)
        for observed in env["%log"]:
            digest = wrap(digest * 31 + observed)
        return fetch(env, self.returned), digest


OBSERVERS = f"""
func.func private @observe1(%t: tensor<?xi32>, %log: {LOG}) attributes {{no_inline}} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %factor = arith.constant 31 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %old = memref.load %log[%c0] : {LOG}
  %start = arith.muli %old, %factor : i32
  %new = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %start) -> i32 {{
    %element = tensor.extract %t[%i] : tensor<?xi32>
    %place = arith.addi %i, %c1 : index
    %weight = arith.index_cast %place : index to i32
    %term = arith.muli %element, %weight : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }}
  memref.store %new, %log[%c0] : {LOG}
  return
}}
func.func private @observe2(%t: tensor<2x?xi32>, %log: {LOG}) attributes {{no_inline}} {{
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  call @observe1(%flat, %log) : (tensor<?xi32>, {LOG}) -> ()
  return
}}
"""


def module_of(programs):
    return "\n".join([OBSERVERS, *(program.text for program in programs)])
