"""Makes seeded random vector programs, together with what NumPy says that they print."""

import functools
import math
import random

import numpy as np

INTEGERS = {"i5": 5, "i8": 8, "i16": 16, "i24": 24, "i32": 32, "i64": 64, "index": 64}
MOST_LANES = 2500
FLOATS = ["f16", "f32", "f64"]
INTEGER_KINDS = {
    "add": np.add, "mul": np.multiply, "minsi": np.minimum, "maxsi": np.maximum,
    "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor,
    "minui": lambda a, b: np.where(np.uint64(a) < np.uint64(b), a, b),
    "maxui": lambda a, b: np.where(np.uint64(a) > np.uint64(b), a, b),
}
FLOAT_KINDS = {
    "add": np.add, "minnumf": np.minimum, "maxnumf": np.maximum,
    "minimumf": np.minimum, "maximumf": np.maximum,
}


def commas(items):
    return ", ".join(str(item) for item in items)


def shaped(kind, shape, element):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def affine_map(count, results):
    return f"affine_map<({commas(f'd{d}' for d in range(count))}) -> ({commas(results)})>"


class Value:
    """A scalar or vector. Floats hold small integers, so that the order of a sum changes nothing."""

    def __init__(self, name, data, element, is_scalar=False):
        self.name, self.element = name, element
        spare = 64 - INTEGERS.get(element, 64)
        self.data = np.array(np.asarray(data).astype(np.int64) << spare >> spare)
        self.type = element if is_scalar else shaped("vector", self.data.shape, element)
        self.is_scalar = is_scalar

    def __str__(self):
        return self.name

    def printed(self):
        def text(part):
            if part.ndim:
                return f"( {commas(text(item) for item in part)} )"
            return str(int(part) % 2**64 if self.element == "index" else int(part))

        return text(self.data if self.is_scalar else np.atleast_1d(self.data))


class Buffer:
    def __init__(self, name, type, data, whole):
        self.name, self.type, self.data, self.whole = name, type, data, whole

    def __str__(self):
        return self.name


class Program:
    """Each `case_` method adds one op on new operands, and prints its results."""

    def __init__(self, seed, sizes=(1, 2, 3, 4, 5, 8), elements=(*INTEGERS, *FLOATS)):
        self.random, self.sizes, self.elements = random.Random(seed), sizes, elements
        self.lines, self.expected, self.hiders = [], [], {}
        self.element = "f32"

    def add(self, case):
        self.element = self.random.choice(self.elements)
        getattr(self, "case_" + case)()

    def text(self):
        hiders = [
            f"func.func private @hide{n}(%x: {type}) -> {type} attributes {{no_inline}} "
            f"{{ return %x : {type} }}" for type, n in self.hiders.items()
        ]
        return "\n".join([*hiders, "func.func @main() {", *self.lines, "return }\n"])

    def emit(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def hide(self, name, type):
        """Usually puts the value where folding cannot see it."""
        if self.random.random() < 0.25:
            return name
        number = self.hiders.setdefault(type, len(self.hiders))
        return self.emit(f"func.call @hide{number}({name}) : ({type}) -> {type}")

    def known(self, data, element, is_scalar=False):
        value = Value("", data, element, is_scalar)
        form = {"i1": bool, **dict.fromkeys(INTEGERS, int)}.get(element, float)
        literal = str(value.data.astype(form).tolist()).lower()
        constant = f"arith.constant {literal if is_scalar else f'dense<{literal}>'} : {value.type}"
        value.name = self.hide(self.emit(constant), value.type)
        return value

    def numbers(self, shape, low=-3, high=3):
        items = [self.random.randint(low, high) for _ in range(math.prod(shape))]
        return np.array(items, np.int64).reshape(shape)

    def vector(self, shape):
        return self.known(self.numbers(shape), self.element)

    def part(self, shape):
        return self.known(self.numbers(shape), self.element, is_scalar=not shape)

    def mask(self, shape):
        return self.known(self.numbers(shape, 0, 3) > 0, "i1")

    def indices(self, numbers):
        return commas(self.known(number, "index", is_scalar=True) for number in numbers)

    def shape(self, least=1, most=3):
        while True:
            shape = tuple(self.random.choice(self.sizes) for _ in range(self.random.randint(least, most)))
            if math.prod(shape) <= MOST_LANES:
                return shape

    def order(self, rank):
        return self.random.sample(range(rank), rank)

    def kind(self):
        return self.random.choice(list((INTEGER_KINDS if self.element in INTEGERS else FLOAT_KINDS).items()))

    def show(self, value):
        self.lines.append(f"vector.print {value} : {value.type}")
        self.expected.append(value.printed())

    def check(self, text, data, is_scalar=False, element=None, mask=None):
        """`{}` in the text stands for the result's type."""
        value = Value("", data, element or self.element, is_scalar)
        text = text.replace("{}", value.type)
        if mask:
            text = f"vector.mask {mask} {{ {text} }} : {mask.type} -> {value.type}"
        value.name = self.emit(text)
        self.show(value)

    def maybe_mask(self, shape):
        mask = self.mask(shape) if shape and self.random.random() < 0.3 else None
        return mask, mask.data if mask else np.ones(shape, bool)

    # Ops that move lanes.

    def case_broadcast(self):
        shape = self.shape(0)
        kept = shape[self.random.randint(0, len(shape)):]
        source = self.part(tuple(self.random.choice([1, size]) for size in kept))
        self.check(f"vector.broadcast {source} : {source.type} to {{}}", np.broadcast_to(source.data, shape))

    def case_transpose(self):
        source = self.vector(self.shape(1, 4))
        order = self.order(source.data.ndim)
        self.check(f"vector.transpose {source}, {order} : {source.type} to {{}}",
                   source.data.transpose(order))

    def case_shape_cast(self):
        source = self.vector(self.shape())
        shape = self.random.choice([source.data.shape[::-1], (source.data.size,)])
        self.check(f"vector.shape_cast {source} : {source.type} to {{}}", source.data.reshape(shape))

    def position(self, shape):
        position = tuple(self.random.randrange(size) for size in shape[:self.random.randint(0, len(shape))])
        return position, commas(self.random.choice([i, self.indices([i])]) for i in position)

    def case_extract(self):
        source = self.vector(self.shape(0))
        position, text = self.position(source.data.shape)
        part = source.data[position]
        self.check(f"vector.extract {source}[{text}] : {{}} from {source.type}", part, not part.ndim)

    def case_insert(self):
        dest = self.vector(self.shape(0))
        position, text = self.position(dest.data.shape)
        part = self.part(dest.data.shape[len(position):])
        dest.data[position] = part.data
        self.check(f"vector.insert {part}, {dest}[{text}] : {part.type} into {{}}", dest.data)

    def block(self, shape):
        offsets = [self.random.randrange(size) for size in shape]
        sizes = [self.random.randint(1, size - offset) for size, offset in zip(shape, offsets)]
        return offsets, sizes, tuple(slice(o, o + s) for o, s in zip(offsets, sizes))

    def case_extract_slice(self):
        source = self.vector(self.shape())
        offsets, sizes, block = self.block(source.data.shape[:self.random.randint(1, 3)])
        attributes = f"{{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(sizes)}}}"
        self.check(f"vector.extract_strided_slice {source} {attributes} : {source.type} to {{}}",
                   source.data[block])

    def case_insert_slice(self):
        dest = self.vector(self.shape())
        offsets, sizes, block = self.block(dest.data.shape)
        dropped = self.random.randrange(len(sizes))
        part = self.vector(tuple(sizes[dropped:]))
        dest.data[(*offsets[:dropped], *block[dropped:])] = part.data
        attributes = f"{{offsets = {offsets}, strides = {[1] * part.data.ndim}}}"
        self.check(f"vector.insert_strided_slice {part}, {dest} {attributes} : {part.type} into {{}}",
                   dest.data)

    def case_shuffle(self):
        first = self.vector(self.shape(1, 2))
        second = self.vector((self.random.randint(1, 5), *first.data.shape[1:]))
        both = np.concatenate([first.data, second.data])
        picks = [self.random.randrange(len(both)) for _ in range(self.random.randint(1, 9))]
        self.check(f"vector.shuffle {first}, {second} {picks} : {first.type}, {second.type}", both[picks])

    def case_interleave(self):
        shape = self.shape(0)
        even, odd = self.vector(shape), self.vector(shape)
        woven = np.stack([even.data, odd.data], -1).reshape(*shape[:-1], -1)
        self.check(f"vector.interleave {even}, {odd} : {even.type} -> {{}}", woven)

    def case_deinterleave(self):
        *rows, length = self.shape()
        source = self.vector((*rows, 2 * length))
        halves = [Value(f"{source}_{i}", source.data[..., i::2], self.element) for i in range(2)]
        self.lines.append(f"{commas(halves)} = vector.deinterleave {source} "
                          f": {source.type} -> {halves[0].type}")
        for half in halves:
            self.show(half)

    def case_elements(self):
        source = self.vector(self.shape(0))
        names = [f"{source}_{i}" for i in range(source.data.size)]
        self.lines.append(f"{commas(names)} = vector.to_elements {source} : {source.type}")
        self.check(f"vector.from_elements {commas(names[::-1])} : {{}}", np.flip(source.data))

    def case_bitcast(self):
        source = self.known(self.numbers(self.shape(), -2**20, 2**20), "i32")
        self.check(f"vector.bitcast {source} : {source.type} to {{}}",
                   source.data.astype(np.int32).view(np.int16), element="i16")

    def case_create_mask(self):
        shape = self.shape(0)
        bounds = [self.random.randint(-1, size + 1) for size in shape or (1,)]
        mask = np.zeros(shape or (1,), bool)
        mask[tuple(slice(max(bound, 0)) for bound in bounds)] = True
        self.check(f"vector.create_mask {self.indices(bounds)} : {{}}", mask.reshape(shape), element="i1")

    # Ops that compute.

    def case_loop(self):
        shape = self.shape(0)
        start, step, mask = self.vector(shape), self.vector(shape), self.mask(shape)
        lower, upper, one = self.indices([0, 3, 1]).split(", ")
        add = "arith.addi" if self.element in INTEGERS else "arith.addf"
        self.check(
            f"scf.for %i = {lower} to {upper} step {one} iter_args(%sum = {start}) -> {{}} {{\n"
            f"  %more = {add} %sum, {step} : {{}}\n"
            f"  %next = arith.select {mask}, %more, %sum : {mask.type}, {{}}\n"
            "  scf.yield %next : {} }", start.data + 3 * step.data * mask.data)

    def case_reduction(self):
        source, acc, (kind, combine) = self.vector(self.shape(1, 1)), self.part(()), self.kind()
        mask, selected = self.maybe_mask(source.data.shape)
        total = functools.reduce(combine, source.data[selected > 0], acc.data)
        self.check(f"vector.reduction <{kind}>, {source}, {acc} : {source.type} into {{}}",
                   total, is_scalar=True, mask=mask)

    def reduce(self, combine, acc, data, selected, dims):
        rest = [d for d in range(data.ndim) if d not in dims]
        slices, flags = (x.transpose(dims + rest).reshape(-1, *acc.shape) for x in (data, selected))
        for part, flag in zip(slices, flags):
            acc = np.where(flag, combine(acc, part), acc)
        return acc

    def case_multi_reduction(self):
        source, (kind, combine) = self.vector(self.shape()), self.kind()
        shape = source.data.shape
        dims = sorted(self.order(len(shape))[:self.random.randint(1, len(shape))])
        acc = self.part(tuple(size for d, size in enumerate(shape) if d not in dims))
        mask, selected = self.maybe_mask(shape)
        self.check(f"vector.multi_reduction <{kind}>, {source}, {acc} {dims} : {source.type} to {{}}",
                   self.reduce(combine, acc.data, source.data, selected, dims), acc.is_scalar, mask=mask)

    def case_scan(self):
        source, (kind, combine) = self.vector(self.shape()), self.kind()
        dim, is_inclusive = self.random.randrange(source.data.ndim), self.random.random() < 0.5
        slices = list(np.moveaxis(source.data, dim, 0))
        initial = self.vector(slices[0].shape)
        running = [slices[0] if is_inclusive else initial.data]
        for part in slices[1:] if is_inclusive else slices[:-1]:
            running.append(combine(running[-1], part))
        results = [Value(f"{source}_all", np.stack(running, dim), self.element),
                   Value(f"{source}_last", running[-1], self.element)]
        attributes = f"{{inclusive = {str(is_inclusive).lower()}, reduction_dim = {dim} : i64}}"
        self.lines.append(f"{commas(results)} = vector.scan <{kind}>, {source}, {initial} {attributes} "
                          f": {source.type}, {initial.type}")
        for result in results:
            self.show(result)

    def case_outerproduct(self):
        shape, (kind, combine) = self.shape(1, 2), self.kind()
        lhs, rhs, acc = self.vector(shape[:1]), self.part(shape[1:]), self.vector(shape)
        mask, selected = self.maybe_mask(shape)
        result = np.where(selected, combine(np.multiply.outer(lhs.data, rhs.data), acc.data), acc.data)
        self.check(f"vector.outerproduct {lhs}, {rhs}, {acc} {{kind = #vector.kind<{kind}>}} "
                   f": {lhs.type}, {rhs.type}", result, mask=mask)

    def case_contract(self, shape=None):
        shape, (kind, combine) = shape or self.shape(1, 4), self.kind()
        roles = ["lr"] + [self.random.choice(["la", "ra", "la", "ra", "lra", "lr"]) for _ in shape[1:]]
        self.random.shuffle(roles)
        dims = [[d for d in self.order(len(shape)) if who in roles[d]] for who in "lra"]
        lhs, rhs, acc = (self.part(tuple(shape[d] for d in each)) for each in dims)
        mask, selected = self.maybe_mask(shape if math.prod(shape) <= MOST_LANES else ())
        reduced = [d for d in range(len(shape)) if d not in dims[2]]
        products = np.einsum(lhs.data, dims[0], rhs.data, dims[1], reduced + dims[2])
        selected = np.broadcast_to(selected, shape).transpose(reduced + dims[2])
        result = self.reduce(combine, acc.data, products, selected, list(range(len(reduced))))
        maps = commas(affine_map(len(shape), [f"d{d}" for d in each]) for each in dims)
        iterators = commas('"parallel"' if "a" in role else '"reduction"' for role in roles)
        self.check(
            f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{iterators}], "
            f"kind = #vector.kind<{kind}>}} {lhs}, {rhs}, {acc} : {lhs.type}, {rhs.type} into {{}}",
            result, acc.is_scalar, mask=mask)

    # Ops on memory.

    def buffer(self, shape, may_skip=True):
        """A view of a flat buffer, whose sizes and strides may be dynamic."""
        strides = [self.random.choice([1, 1, 2]) if may_skip else 1]
        for size in shape[::-1]:
            strides.insert(0, strides[0] * size + self.random.randint(0, 1))
        length, strides = strides[0] + 1, strides[1:]
        flat = self.vector((length,))
        whole = self.emit(f"memref.alloca() : memref<{length}x{self.element}>")
        zero = self.indices([0])
        self.lines.append(f"vector.store {flat}, {whole}[{zero}] "
                          f": memref<{length}x{self.element}>, {flat.type}")
        type = shaped("memref", shape, f"{self.element}, strided<{strides}, offset: 1>")
        name = self.emit(f"memref.reinterpret_cast {whole} to offset: [1], sizes: {list(shape)}, "
                         f"strides: {strides} : memref<{length}x{self.element}> to {type}")
        if shape and self.random.random() < 0.5:
            layout = commas(["?"] * (len(shape) - 1) + ["?" if may_skip else 1])
            loose = shaped("memref", "?" * len(shape), f"{self.element}, strided<[{layout}], offset: ?>")
            name, type = self.hide(self.emit(f"memref.cast {name} : {type} to {loose}"), loose), loose
        data = np.lib.stride_tricks.as_strided(flat.data[1:], shape, [8 * stride for stride in strides])
        reread = f"vector.load {whole}[{zero}] : memref<{length}x{self.element}>, {{}}"
        return Buffer(name, type, data, lambda: self.check(reread, flat.data))

    def transfer(self, is_read):
        """The buffer, the text of its indices and attributes, the mask, and what each lane reaches."""
        buffer = self.buffer(self.shape(0))
        bounds = buffer.data.shape
        dims = self.order(len(bounds))[:self.random.randint(0, len(bounds))]
        while is_read and self.random.random() < 0.3 and len(dims) < 3:
            dims.insert(self.random.randint(0, len(dims)), None)
        shape = self.shape(len(dims), len(dims))
        start = [self.random.randrange(size) for size in bounds]
        fits = [d is None or start[d] + size <= bounds[d] for d, size in zip(dims, shape)]
        promises = commas(str(fit and self.random.random() < 0.7).lower() for fit in fits)
        results = [0 if d is None else f"d{d}" for d in dims]
        attributes = f"{{in_bounds = [{promises}], permutation_map = {affine_map(len(bounds), results)}}}"
        in_memory = [dims.index(d) for d in range(len(bounds)) if d in dims]
        mask, selected = self.maybe_mask(tuple(shape[i] for i in in_memory))
        reached = {}
        for lane in np.ndindex(shape):
            place = tuple(start[d] + (lane[dims.index(d)] if d in dims else 0) for d in range(len(bounds)))
            if selected[tuple(lane[i] for i in in_memory)] and all(np.less(place, bounds)):
                reached[lane] = place
        return buffer, f"{buffer}[{self.indices(start)}]", attributes, mask, shape, reached

    def case_transfer_read(self):
        buffer, access, attributes, mask, shape, reached = self.transfer(is_read=True)
        padding = self.known(9, self.element, is_scalar=True)
        result = np.full(shape, 9)
        for lane, place in reached.items():
            result[lane] = buffer.data[place]
        own, outer = self.random.choice([(mask, None), (None, mask)])
        self.check(f"vector.transfer_read {access}, {padding}{f', {own}' if own else ''} {attributes} "
                   f": {buffer.type}, {{}}", result, mask=outer)

    def case_transfer_write(self):
        buffer, access, attributes, mask, shape, reached = self.transfer(is_read=False)
        value = self.vector(shape)
        for lane, place in reached.items():
            buffer.data[place] = value.data[lane]
        self.lines.append(f"vector.transfer_write {value}, {access}{f', {mask}' if mask else ''} "
                          f"{attributes} : {value.type}, {buffer.type}")
        buffer.whole()

    def case_load_and_store(self):
        buffer = self.buffer(self.shape(0), may_skip=False)
        offsets, sizes, block = self.block(buffer.data.shape)
        dropped = self.random.randint(0, len(sizes))
        block, access = (*offsets[:dropped], *block[dropped:]), f"{buffer}[{self.indices(offsets)}]"
        self.check(f"vector.load {access} : {buffer.type}, {{}}", buffer.data[block])
        value = self.vector(tuple(sizes[dropped:]))
        buffer.data[block] = value.data
        self.lines.append(f"vector.store {value}, {access} : {buffer.type}, {value.type}")
        buffer.whole()

    def read_then_write(self, names, buffer, start, mask, offsets, lanes="", lanes_type=""):
        """The lanes that `mask` selects are at `offsets` along the last dimension."""
        selected, row = mask.data > 0, buffer.data[tuple(start[:-1])]
        places, value = start[-1] + offsets[selected], self.vector(selected.shape)
        rest = (f"{buffer}[{self.indices(start)}]{lanes}, {mask}, {value} "
                f": {buffer.type}, {lanes_type}{mask.type}, {value.type}")
        result = value.data.copy()
        result[selected] = row[places]
        self.check(f"vector.{names[0]} {rest} into {{}}", result)
        for place, item in zip(places, value.data[selected]):
            row[place] = item
        self.lines.append(f"vector.{names[1]} {rest}")
        buffer.whole()

    def row_access(self):
        buffer = self.buffer(self.shape())
        start = [self.random.randrange(size) for size in buffer.data.shape]
        return buffer, start, buffer.data.shape[-1] - start[-1]

    def case_masked(self):
        buffer, start, room = self.row_access()
        offsets = np.arange(self.random.choice(self.sizes))
        mask = self.known((self.numbers(offsets.shape) != 0) & (offsets < room), "i1")
        self.read_then_write(("maskedload", "maskedstore"), buffer, start, mask, offsets)

    def case_compressed(self):
        buffer, start, room = self.row_access()
        selected = self.numbers(self.shape(1, 1)) > 0
        offsets = np.cumsum(selected) - selected
        mask = self.known(selected & (offsets < room), "i1")
        self.read_then_write(("expandload", "compressstore"), buffer, start, mask, offsets)

    def case_gather(self):
        buffer, start, room = self.row_access()
        shape = self.shape(1, 2)
        lanes = self.known(self.numbers(shape, -start[-1], room - 1), self.random.choice(["i32", "index"]))
        self.read_then_write(("gather", "scatter"), buffer, start, self.mask(shape), lanes.data,
                             f"[{lanes}]", f"{lanes.type}, ")


CASES = [name.removeprefix("case_") for name in vars(Program) if name.startswith("case_")]
