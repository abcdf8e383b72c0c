"""Seeded tensor programs, each as MLIR text and as Python that evaluates it by value semantics.

A Block collects both at once: lines of text, and steps that compute into a dict of values by name.
No step ever changes an array, so the evaluation knows nothing of buffers.
"""

import itertools
import random
from dataclasses import dataclass

import numpy as np

LOG = "memref<1xi32>"
COMMON = f"%zero: index, %log: {LOG}"
COMMON_TYPES = f"index, {LOG}"


@dataclass(frozen=True)
class Kind:
    """A tensor's shape at run time, and whether its type hides the last size."""

    shape: tuple
    is_dynamic: bool = False

    def spell(self, container="tensor"):
        sizes = [*self.shape[:-1], "?" if self.is_dynamic else self.shape[-1]]
        return f"{container}<{'x'.join(map(str, sizes))}xi32>"

    def __str__(self):
        return self.spell()


@dataclass(frozen=True)
class Tensor:
    name: str
    kind: Kind

    def __str__(self):
        return self.name

    @property
    def shape(self):
        return self.kind.shape


@dataclass(frozen=True)
class Slice:
    """Along the last dimension of a tensor, or of one of its two rows."""

    text: str
    kind: Kind
    where: tuple


def commas(items):
    return ", ".join(map(str, items))


def types(tensors):
    return commas(tensor.kind for tensor in tensors)


def typed(tensors):
    return f"{commas(tensors)} : {types(tensors)}"


def parameters(tensors):
    return commas(f"{tensor}: {tensor.kind}" for tensor in tensors)


def replaced(array, where, part):
    changed = array.copy()
    changed[where] = part
    return changed


def checksum(array):
    weights = np.arange(1, array.size + 1, dtype=np.int64)
    return int((array.ravel().astype(np.int64) * weights).sum())


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def bind(env, tensors, arrays):
    env.update(zip((tensor.name for tensor in tensors), list(arrays), strict=True))


def fetch(env, tensors):
    return [env[tensor.name] for tensor in tensors]


class Block:
    def __init__(self, program, visible, *, depth, may_branch=False, is_quiet=False):
        self.program, self.random = program, program.random
        self.visible, self.depth = list(visible), depth
        self.may_branch, self.is_quiet = may_branch, is_quiet
        self.lines, self.steps = [], []

    def run(self, env):
        for step in self.steps:
            step(env)

    def inner(self, arguments=(), **changes):
        settings = {"depth": self.depth + 1, "is_quiet": self.is_quiet, **changes}
        return Block(self.program, [*self.visible, *arguments], **settings)

    def fill(self, most=3):
        for _ in range(self.random.randint(0, most)):
            choices = SIMPLE + (NESTED if self.depth < 3 and self.program.spend() else [])
            self.random.choice(choices)(self)
        return self

    def chance(self, probability):
        return self.random.random() < probability

    # Values.

    def scalar(self, text):
        name = self.program.name("%s")
        self.lines.append(f"{name} = {text}")
        return name

    def fresh(self, kinds):
        return [Tensor(self.program.name("%t"), kind) for kind in kinds]

    def define(self, kinds, text, compute):
        tensors = self.fresh(kinds)
        self.lines.append(f"{commas(tensors)} = {text}")
        self.steps.append(lambda env: bind(env, tensors, compute(env)))
        self.visible += tensors
        return tensors

    def one(self, kind, text, compute):
        return self.define([kind], text, lambda env: [compute(env)])[0]

    def index(self, value, is_hidden=None):
        name = self.scalar(f"arith.constant {value} : index")
        if self.chance(0.5) if is_hidden is None else is_hidden:
            return self.scalar(f"arith.addi %zero, {name} : index")
        return name

    def number(self):
        value = self.random.randint(1, 9)
        return value, self.scalar(f"arith.constant {value} : i32")

    def position(self, shape):
        where = tuple(self.random.randrange(size) for size in shape)
        return where, commas([self.index(each) for each in where])

    def sizes(self, kind):
        return self.index(kind.shape[-1], True) if kind.is_dynamic else ""

    def empty(self, kind):
        return Tensor(self.scalar(f"tensor.empty({self.sizes(kind)}) : {kind}"), kind)

    def pick(self, test=lambda tensor: True):
        """Prefers what is recent, which makes chains of updates."""
        fitting = [tensor for tensor in self.visible if test(tensor)]
        return self.random.choice(fitting[-2:] if self.chance(0.6) else fitting) if fitting else None

    def of_kind(self, kind):
        tensor = self.pick(lambda each: each.shape == kind.shape)
        if not tensor or self.chance(0.08):
            return self.make(kind)
        if tensor.kind == kind:
            return tensor
        return self.one(kind, f"tensor.cast {tensor} : {tensor.kind} to {kind}", lambda e: e[tensor.name])

    def of_kinds(self, kinds):
        return [self.of_kind(kind) for kind in kinds]

    def some_kinds(self):
        kinds = [self.pick().kind for _ in range(self.random.randint(1, 3))]
        return [kinds[0]] * len(kinds) if self.chance(0.5) else kinds

    def element(self):
        tensor = self.pick()
        where, at = self.position(tensor.shape)
        name = self.scalar(f"tensor.extract {tensor}[{at}] : {tensor.kind}")
        self.steps.append(lambda env: env.update({name: int(env[tensor.name][where])}))
        return name

    def condition(self):
        element = self.element()
        name = self.scalar(f"arith.trunci {element} : i32 to i1")
        return name, lambda env: env[element] & 1

    def slice_of(self, tensor):
        *rows, size = tensor.shape
        count = self.random.choice([max(size // 2, 1), max(size // 2, 1), size])
        stride = 2 if 2 * count <= size and self.chance(0.2) else 1
        offset = self.random.choice([0, size - (count - 1) * stride - 1])
        is_dynamic = self.chance(0.3)
        lists = [
            [self.index(offset, True) if self.chance(0.3) else offset],
            [self.index(count, True) if is_dynamic else count],
            [self.index(stride, True) if self.chance(0.05) else stride],
        ]
        where, shape = (slice(offset, offset + (count - 1) * stride + 1, stride),), (count,)
        if rows:
            row = self.random.choice([0, 1, None])
            for each, first in zip(lists, (0, 2, 1) if row is None else (row, 1, 1)):
                each.insert(0, first)
            where = (slice(None) if row is None else row, *where)
            shape = (2, count) if row is None else shape
        return Slice(" ".join(f"[{commas(each)}]" for each in lists), Kind(shape, is_dynamic), where)

    # Statements with no regions of statements.

    def make(self, kind=None):
        kind = kind or self.program.kind()
        value, number = self.number()
        way = self.random.randrange(5)
        if way == 0 and not kind.is_dynamic and np.prod(kind.shape) <= 16:
            array = self.program.array(kind)
            return self.one(kind, f"arith.constant dense<{array.tolist()}> : {kind}", lambda env: array)
        if way == 1:
            indices = commas(f"%i{d}: index" for d in range(len(kind.shape)))
            text = f"""tensor.generate {self.sizes(kind)} {{ ^bb0({indices}):
                %k = arith.index_cast %i{len(kind.shape) - 1} : index to i32
                %v = arith.addi %k, {number} : i32
                tensor.yield %v : i32 }} : {kind}"""
            ramp = np.zeros(kind.shape, np.int32) + np.arange(kind.shape[-1], dtype=np.int32)
            return self.one(kind, text, lambda env: ramp + value)
        if way == 2 and not kind.is_dynamic:
            text = f"arith.constant dense<{value}> : {kind}"
        else:
            text = f"linalg.fill ins({number} : i32) outs({self.empty(kind)} : {kind}) -> {kind}"
        return self.one(kind, text, lambda env: np.full(kind.shape, value, np.int32))

    def refill(self):
        dest, (value, number) = self.pick(), self.number()
        text = f"linalg.fill ins({number} : i32) outs({typed([dest])}) -> {dest.kind}"
        self.one(dest.kind, text, lambda env: np.full(dest.shape, value, np.int32))

    def insert(self):
        element, dest = self.element(), self.pick()
        value, number = self.number()
        total = self.scalar(f"arith.addi {element}, {number} : i32")
        where, at = self.position(dest.shape)
        text = f"tensor.insert {total} into {dest}[{at}] : {dest.kind}"
        self.one(dest.kind, text, lambda env: replaced(env[dest.name], where, wrap(env[element] + value)))

    def generic(self):
        kind = self.pick().kind
        inputs, is_reversed = self.of_kinds([kind, kind]), self.chance(0.25) and not kind.is_dynamic
        reads = [self.chance(0.4) for _ in range(self.random.choice([1, 1, 1, 2]))]
        outputs = [self.of_kind(kind) if read or self.chance(0.6) else self.empty(kind) for read in reads]
        dims = ["i", "j"][-len(kind.shape) :]
        plain = f"affine_map<({commas(dims)}) -> ({commas(dims)})>"
        backwards = f"affine_map<({commas(dims)}) -> ({commas([*dims[:-1], f'{kind.shape[-1] - 1} - j'])})>"
        maps = [plain, backwards if is_reversed else plain] + [plain] * len(outputs)
        sums = [f"%r{i} = arith.addi %d, {f'%o{i}' if read else '%a'} : i32" for i, read in enumerate(reads)]
        text = f"""linalg.generic {{indexing_maps = [{commas(maps)}],
            iterator_types = [{commas(['"parallel"'] * len(dims))}]}}
            ins({typed(inputs)}) outs({typed(outputs)}) {{
            ^bb0(%a: i32, %b: i32, {commas(f"%o{i}: i32" for i in range(len(reads)))}):
              %d = arith.subi %a, %b : i32
              {" ".join(sums)}
              linalg.yield {commas(f"%r{i}" for i in range(len(reads)))} : {commas(["i32"] * len(reads))}
            }} -> ({types(outputs)})"""

        def compute(env):
            a, b = fetch(env, inputs)
            difference = a - (b[..., ::-1] if is_reversed else b)
            return [difference + (env[out.name] if read else a) for out, read in zip(outputs, reads)]

        self.define([kind] * len(outputs), text, compute)

    def lookup(self):
        """A body that reads a tensor which it captures."""
        dest = self.pick(lambda each: len(each.shape) == 1)
        if not dest:
            return
        table, first = self.of_kind(dest.kind), self.index(0)
        text = f"""linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}}
            outs({typed([dest])}) {{ ^bb0(%o: i32):
              %e = tensor.extract {table}[{first}] : {table.kind}
              %r = arith.addi %o, %e : i32
              linalg.yield %r : i32 }} -> {dest.kind}"""
        self.one(dest.kind, text, lambda env: env[dest.name] + env[table.name][:1])

    def extract_slice(self, source=None, part=None):
        source = source or self.pick()
        part = part or self.slice_of(source)
        text = f"tensor.extract_slice {source}{part.text} : {source.kind} to {part.kind}"
        return self.one(part.kind, text, lambda env: env[source.name][part.where])

    def insert_slice(self, dest=None, part=None):
        dest = dest or self.pick()
        part = part or self.slice_of(dest)
        source = self.of_kind(part.kind)
        text = f"tensor.insert_slice {source} into {dest}{part.text} : {part.kind} into {dest.kind}"
        return self.one(dest.kind, text, lambda env: replaced(env[dest.name], part.where, env[source.name]))

    def reshape(self):
        source = self.pick()
        size, is_dynamic = int(np.prod(source.shape)), source.kind.is_dynamic
        if len(source.shape) == 2:
            kind, text = Kind((size,), is_dynamic), f"tensor.collapse_shape {source} [[0, 1]]"
        elif size % 2 == 0:
            kind = Kind((2, size // 2), is_dynamic)
            text = f"tensor.expand_shape {source} [[0, 1]] output_shape [2, {self.sizes(kind) or size // 2}]"
        else:
            return
        self.one(kind, f"{text} : {source.kind} into {kind}", lambda e: e[source.name].reshape(kind.shape))

    def widen(self):
        first = self.pick(lambda each: each.shape[-1] <= self.program.size)
        if not first:
            return
        *rows, size = first.shape
        kind = Kind((*rows, 2 * size), first.kind.is_dynamic)
        if self.chance(0.5):
            both = [first, self.of_kind(first.kind)]
            text = f"tensor.concat dim({len(rows)}) {commas(both)} : ({types(both)}) -> {kind}"
            self.one(kind, text, lambda env: np.concatenate(fetch(env, both), -1))
            return
        value, number = self.number()
        widths = [(0, 0)] * len(rows) + [(1, size - 1)]
        text = f"""tensor.pad {first} low[{commas(w[0] for w in widths)}] high[{commas(w[1] for w in widths)}]
            {{ ^bb0({commas(f"%i{d}: index" for d in range(len(widths)))}): tensor.yield {number} : i32 }}
            : {first.kind} to {kind}"""
        self.one(kind, text, lambda env: np.pad(env[first.name], widths, constant_values=value))

    def select(self):
        name, holds = self.condition()
        a, b = self.of_kinds([self.pick().kind] * 2)
        self.one(a.kind, f"arith.select {name}, {a}, {b} : {a.kind}", lambda e: e[(a if holds(e) else b).name])

    def transfer(self):
        dest = self.pick(lambda each: len(each.shape) == 1 and each.shape[0] <= 8)
        if not dest:
            return
        source, lanes = self.of_kind(dest.kind), self.random.choice([1, dest.shape[0]])
        start, vector = self.index(0), f"vector<{lanes}xi32>"
        read = self.scalar(f"vector.transfer_read {source}[{start}], {self.number()[1]} : {dest.kind}, {vector}")
        doubled = self.scalar(f"arith.addi {read}, {read} : {vector}")
        text = f"vector.transfer_write {doubled}, {dest}[{start}] : {vector}, {dest.kind}"
        self.one(dest.kind, text, lambda e: replaced(e[dest.name], slice(lanes), 2 * e[source.name][:lanes]))

    def materialize(self):
        source, dest = self.of_kinds([self.pick().kind] * 2)
        text = f"bufferization.materialize_in_destination {source} in {dest}"
        self.one(dest.kind, f"{text} : ({types([source, dest])}) -> {dest.kind}", lambda e: e[source.name])

    def through_memory(self):
        """The tensor must keep its value when the buffer that it came from changes and goes."""
        source = self.pick()
        kind, memref = source.kind, source.kind.spell("memref")
        buffer = self.scalar(f"memref.alloc({self.sizes(kind)}) : {memref}")
        self.lines.append(
            f"bufferization.materialize_in_destination {source} in writable {buffer} : ({kind}, {memref}) -> ()"
        )
        flags = self.random.choice(["", "restrict", "restrict writable"])
        self.one(kind, f"bufferization.to_tensor {buffer} {flags} : {memref} to {kind}", lambda e: e[source.name])
        self.random.choice([Block.insert, Block.generic, Block.observe])(self)
        self.lines.append(f"memref.store {self.number()[1]}, {buffer}[{self.position(kind.shape)[1]}] : {memref}")
        self.lines.append(f"memref.dealloc {buffer} : {memref}")

    def observe(self, tensor=None):
        tensor = tensor or self.pick()
        if self.is_quiet:
            return
        loose = f"tensor<{'2x' * (len(tensor.shape) - 1)}?xi32>"
        cast = self.scalar(f"tensor.cast {tensor} : {tensor.kind} to {loose}")
        self.lines.append(f"func.call @observe{len(tensor.shape)}({cast}, %log) : ({loose}, {LOG}) -> ()")
        self.steps.append(lambda env: env["%log"].append(checksum(env[tensor.name])))

    # Statements with regions.

    def update_slice(self):
        whole = self.pick()
        part = self.slice_of(whole)
        self.extract_slice(whole, part)
        self.depth += 1
        self.fill()
        self.depth -= 1
        self.insert_slice(whole, part)

    def arm(self, kinds, arguments=(), **changes):
        """Gives a block, what it yields, and a function that runs it on its arguments."""
        block = self.inner(arguments, **changes).fill()
        yielded = block.of_kinds(kinds)
        if [each.kind for each in arguments] == kinds and self.chance(0.3):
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
            self.define(kinds, f"scf.index_switch {flag} -> {commas(kinds)} case 1 {then} default {otherwise}", compute)

    def join(self, label, kinds, compute):
        results = self.fresh(kinds)
        self.lines.append(f"{label}({parameters(results)}):")
        self.steps.append(lambda env: bind(env, results, compute(env)))
        self.visible += results

    def branch(self, kinds, name, arms, compute):
        *labels, end = (self.program.name("^b") for _ in range(3))
        targets = [label if body else f"{end}({values})" for label, (body, values, _) in zip(labels, arms)]
        self.lines.append(f"cf.cond_br {name}, {commas(targets)}")
        for label, (body, values, _) in zip(labels, arms):
            if body:
                self.lines += [f"{label}:", body, f"cf.br {end}({values})"]
        self.join(end, kinds, compute)

    def loop(self):
        kinds, trips = self.some_kinds(), self.random.choice([0, 1, 2, 3, 3])
        starts, carried = self.of_kinds(kinds), self.fresh(kinds)
        way = self.random.choice(["for", "for", "affine", "while"] + ["blocks"] * 2 * self.may_branch)
        first, step, end = self.index(0, False), self.index(1, False), self.index(trips, True)
        body, values, turn = self.arm(kinds, carried, may_branch=way == "blocks")
        i, more, after = (self.program.name("%s") for _ in range(3))
        test = f"{more} = arith.cmpi slt, {i}, {end} : index"
        advance = f"{after} = arith.addi {i}, {step} : index"
        initial = commas(f"{a} = {b}" for a, b in zip(carried, starts))

        def compute(env):
            arrays = fetch(env, starts)
            for _ in range(trips):
                arrays = turn(env, arrays)
            return arrays

        def counted(values, counter):
            return values.replace(" : ", f", {counter} : ") + ", index"

        if way == "blocks":
            head, inside, done = (self.program.name("^b") for _ in range(3))
            self.lines += [
                f"cf.br {head}({counted(typed(starts), first)})",
                f"{head}({parameters(carried)}, {i}: index):\n{test}",
                f"cf.cond_br {more}, {inside}, {done}({typed(carried)})",
                f"{inside}:\n{body}\n{advance}\ncf.br {head}({counted(values, after)})",
            ]
            self.join(done, kinds, compute)
        elif way == "while":
            seen, order = self.fresh(kinds), self.random.sample(range(len(kinds)), len(kinds))
            shuffled = [kinds[k] for k in order]
            text = f"""scf.while ({commas(f"{a} = {b}" for a, b in zip(seen, starts))}, {i} = {first})
                : ({commas(kinds)}, index) -> ({commas(shuffled)}, index) {{ {test}
                scf.condition({more}) {counted(typed([seen[k] for k in order]), i)}
                }} do {{ ^bb0({parameters([carried[k] for k in order])}, {i}: index):
                {body}\n{advance}\nscf.yield {counted(values, after)} }}"""
            self.define(shuffled, text, lambda env: [arrays[k] for arrays in [compute(env)] for k in order])
            self.lines[-1] = self.lines[-1].replace(" = ", f", {self.program.name('%s')} = ", 1)
        else:
            head = f"scf.for {i} = {first} to {end} step {step}" if way == "for" else f"affine.for {i} = 0 to {trips}"
            text = f"{head} iter_args({initial}) -> ({commas(kinds)}) {{\n{body}\n{head.split('.')[0]}.yield {values} }}"
            self.define(kinds, text, compute)

    def grow(self):
        start = self.pick(lambda each: len(each.shape) == 1)
        if not start:
            return
        start, trips = self.of_kind(Kind(start.shape, True)), self.random.randint(0, 2)
        piece, kind = self.of_kind(Kind(start.shape)), Kind((start.shape[0] * (trips + 1),), True)
        bounds = f"{self.index(0, False)} to {self.index(trips, True)} step {self.index(1, False)}"
        text = f"""scf.for %i = {bounds} iter_args(%short = {start}) -> {kind} {{
            %long = tensor.concat dim(0) %short, {piece} : ({kind}, {piece.kind}) -> {kind}
            scf.yield %long : {kind} }}"""
        self.observe(self.one(kind, text, lambda env: np.concatenate(fetch(env, [start] + [piece] * trips))))
        self.visible.pop()

    def forall(self):
        start = self.pick(lambda each: len(each.shape) == 2)
        if not start:
            return
        (shared,), row = self.fresh([start.kind]), self.program.name("%s")
        kind = Kind(start.shape[1:], start.kind.is_dynamic)
        part = f"[{row}, 0] [1, {self.sizes(kind) or kind.shape[0]}] [1, 1]"
        block = self.inner([shared] if self.chance(0.2) else [], is_quiet=True)
        text = f"tensor.extract_slice {shared}{part} : {start.kind} to {kind}"
        block.one(kind, text, lambda env: env[shared.name][env[row]])
        made = block.fill().of_kind(kind)
        body = "\n".join(block.lines)
        text = f"""scf.forall ({row}) in (2) shared_outs({shared} = {start}) -> ({start.kind}) {{\n{body}
            scf.forall.in_parallel {{
              tensor.parallel_insert_slice {made} into {shared}{part} : {kind} into {start.kind} }} }}"""

        def compute_row(env, index):
            env.update({row: index, shared.name: env[start.name]})
            block.run(env)
            return env[made.name]

        self.one(start.kind, text, lambda env: np.stack([compute_row(env, index) for index in range(2)]))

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
            text = f"func.call_indirect {self.scalar(f'func.constant {callee.name} : {callee.signature}')}{operands}"
        return self.define(
            callee.outputs, text, lambda env: callee.run(env["%log"], levels[1](env), fetch(env, arguments))
        )


SIMPLE = [Block.insert, Block.generic, Block.observe] * 3 + [Block.extract_slice, Block.insert_slice] * 2
SIMPLE += [Block.make, Block.refill, Block.lookup, Block.reshape, Block.widen, Block.select]
SIMPLE += [Block.transfer, Block.materialize, Block.through_memory]
NESTED = [Block.update_slice, Block.choose, Block.loop, Block.call] * 4
NESTED += [Block.forall, Block.forall, Block.region, Block.grow]


class Function:
    """Calls itself, if it is recursive, until its argument `levels` is 0."""

    def __init__(self, caller):
        program = caller.program
        self.name, self.inputs = program.name(f"@{program.entry}_"), caller.some_kinds()
        self.outputs = self.inputs if caller.chance(0.6) else caller.some_kinds()
        self.signature = f"({COMMON_TYPES}, index, {commas(self.inputs)}) -> ({commas(self.outputs)})"
        self.arguments = caller.fresh(self.inputs)
        self.body = Block(program, self.arguments, depth=caller.depth + 1, may_branch=True).fill()
        if caller.chance(0.3):
            self.recurse(self.body)
        self.returned = self.body.fill(2).of_kinds(self.outputs)
        visibility = "private" if caller.chance(0.8) else ""
        attributes = "attributes {no_inline}" if caller.chance(0.8) else ""
        program.texts += [
            f"func.func {visibility} {self.name}({COMMON}, %levels: index, {parameters(self.arguments)})",
            f"-> ({commas(self.outputs)}) {attributes} {{",
            *self.body.lines,
            f"return {typed(self.returned)} }}",
        ]
        program.functions.append(self)

    def recurse(self, body):
        is_last = body.scalar("arith.cmpi eq, %levels, %zero : index")
        fewer = body.scalar(f"arith.subi %levels, {body.index(1, False)} : index")
        base, values, run_base = body.arm(self.outputs)
        deeper = body.inner().fill(2)
        deeper.call(self, (fewer, lambda env: env["%levels"] - 1))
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
            func.func @{self.entry}({COMMON}, {marked}) -> ({types(self.returned)}) attributes {{no_inline}} {{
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
