"""Random straight-line tensor code, as MLIR text and as Python that evaluates it by value semantics.

Statements collects both at once: lines of text, and steps that compute into a dict of values by name.
No step ever changes an array, so the evaluation knows nothing of buffers.
"""

from dataclasses import dataclass

import numpy as np

LOG = "memref<1xi32>"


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


class Statements:
    def __init__(self, program, visible, *, depth, may_branch=False, is_quiet=False):
        self.program, self.random = program, program.random
        self.visible, self.depth = list(visible), depth
        self.may_branch, self.is_quiet = may_branch, is_quiet
        self.lines, self.steps = [], []

    def run(self, env):
        for step in self.steps:
            step(env)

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

    # Statements.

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
        backwards = plain.replace("j)>", f"{kind.shape[-1] - 1} - j)>")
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

    def add(self):
        a, b = self.of_kinds([self.pick().kind] * 2)
        self.one(a.kind, f"arith.addi {a}, {b} : {a.kind}", lambda env: env[a.name] + env[b.name])

    def product(self):
        dest = self.pick(lambda each: len(each.shape) == 2)
        if not dest:
            return
        left, right = self.of_kinds([Kind((2, 2)), dest.kind])
        text = f"linalg.matmul ins({typed([left, right])}) outs({typed([dest])}) -> {dest.kind}"
        self.one(dest.kind, text, lambda env: env[dest.name] + env[left.name] @ env[right.name])

    def stack(self):
        first = self.pick(lambda each: len(each.shape) == 1)
        if not first:
            return
        rows, (size,) = [first, self.of_kind(first.kind)], first.shape
        row, kind = (Kind((count, size), first.kind.is_dynamic) for count in (1, 2))
        shape = f"[[0, 1]] output_shape [1, {self.sizes(row) or size}] : {first.kind} into {row}"
        parts = [self.scalar(f"tensor.expand_shape {each} {shape}") for each in rows]
        text = f"tensor.concat dim(0) {commas(parts)} : ({row}, {row}) -> {kind}"
        self.one(kind, text, lambda env: np.stack(fetch(env, rows)))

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
        text = f"arith.select {name}, {a}, {b} : {a.kind}"
        self.one(a.kind, text, lambda env: env[(a if holds(env) else b).name])

    def transfer(self):
        dest = self.pick(lambda each: len(each.shape) == 1 and each.shape[0] <= 8)
        if not dest:
            return
        source, lanes = self.of_kind(dest.kind), self.random.choice([1, dest.shape[0]])
        start, vector = self.index(0), f"vector<{lanes}xi32>"
        _, padding = self.number()
        read = self.scalar(f"vector.transfer_read {source}[{start}], {padding} : {dest.kind}, {vector}")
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
        store = f"bufferization.materialize_in_destination {source} in writable {buffer}"
        self.lines.append(f"{store} : ({kind}, {memref}) -> ()")
        flags = self.random.choice(["", "restrict", "restrict writable"])
        text = f"bufferization.to_tensor {buffer} {flags} : {memref} to {kind}"
        self.one(kind, text, lambda env: env[source.name])
        self.random.choice([self.insert, self.generic, self.observe])()
        (_, number), (_, at) = self.number(), self.position(kind.shape)
        self.lines.append(f"memref.store {number}, {buffer}[{at}] : {memref}")
        self.lines.append(f"memref.dealloc {buffer} : {memref}")

    def through_global(self):
        """Exchanges a tensor with the one in a global."""
        new = self.pick(lambda each: not each.kind.is_dynamic)
        if not new or self.is_quiet:
            return
        first, name = self.of_kind(new.kind), self.program.global_of(new.kind)
        self.lines.append(f"ml_program.global_store {name} = {typed([first])}")
        self.one(new.kind, f"ml_program.global_load {name} : {new.kind}", lambda env: env[first.name])
        self.lines.append(f"ml_program.global_store {name} = {typed([new])}")

    def observe(self, tensor=None):
        tensor = tensor or self.pick()
        if self.is_quiet:
            return
        loose = f"tensor<{'2x' * (len(tensor.shape) - 1)}?xi32>"
        cast = self.scalar(f"tensor.cast {tensor} : {tensor.kind} to {loose}")
        self.lines.append(f"func.call @observe{len(tensor.shape)}({cast}, %log) : ({loose}, {LOG}) -> ()")
        self.steps.append(lambda env: env["%log"].append(checksum(env[tensor.name])))
