"""The steps of a random program that are linalg ops, on tensors or on memrefs."""

import math
from dataclasses import dataclass, field, replace
from typing import Optional, Sequence

from random_chain import EXACT_BELOW, LARGEST_INPUT, WIDER, Array, Chain, Dim, is_exact, replaced, volume


@dataclass
class Access:
    """An operand of a generic, with an affine expression for each dimension."""

    array: Array
    at: list[str]


@dataclass
class Body:
    """The lines of a generic's body. It has inputs %x0, outputs %y0, indices %i0, and so on."""

    lines: list[str] = field(default_factory=list)

    def emit(self, text: str) -> str:
        self.lines.append(f"%t{len(self.lines)} = {text}")
        return f"%t{len(self.lines) - 1}"

    def binary(self, op: str, lhs: str, rhs: str, element: str) -> str:
        floats = {"max": "maximumf", "min": "minimumf"}.get(op, op + "f")
        integers = {"max": "maxsi", "min": "minsi"}.get(op, op + "i")
        name = floats if element in EXACT_BELOW else integers
        return self.emit(f"arith.{name} {lhs}, {rhs} : {element}")

    def greater(self, lhs: str, rhs: str, element: str) -> str:
        test = "cmpf ogt" if element in EXACT_BELOW else "cmpi sgt"
        return self.emit(f"arith.{test}, {lhs}, {rhs} : {element}")

    def widen(self, value: str, element: str, to: str) -> str:
        op = "extf" if element in EXACT_BELOW else "extsi"
        return value if element == to else self.emit(f"arith.{op} {value} : {element} to {to}")

    def index(self, loop: int, element: str) -> str:
        whole = "i32" if element in EXACT_BELOW else element
        value = self.emit(f"arith.index_cast %i{loop} : index to {whole}")
        return value if whole == element else self.emit(f"arith.sitofp {value} : i32 to {element}")


def loop_names(loops: Sequence[int]) -> list[str]:
    return [f"d{loop}" for loop in loops]


class Linalg(Chain):
    def operand(self, dims: list[Dim], loops: list[int], element: str) -> Access:
        """An array that spans `loops`: an earlier result if one fits, or else a new argument."""
        at, own = loop_names(loops), [dims[loop] for loop in loops]
        earlier = [x for x in self.made if list(x.dims) == own and x.element == element]
        if earlier and self.chance(0.6):
            return Access(self.random.choice(earlier), at)
        if self.chance(0.15):
            position = self.random.randint(0, len(at))
            at.insert(position, "0")
            own.insert(position, Dim(1))
        return Access(self.argument(own, element), at)

    def constant(self, value: float, element: str) -> str:
        number = float(value) if element in EXACT_BELOW else int(value)
        number = {"f32": "0xFF800000", "f64": "0xFFF0000000000000"}[element] if value == -math.inf else number
        return self.emit(f"arith.constant {number} : {element}")

    def index(self, value: int) -> str:
        """Mostly one that the compiler cannot see through."""
        if self.chance(0.15):
            return self.constant(value, "index")
        self.indices.append(value)
        return f"%n{len(self.indices) - 1}"

    def size(self, dim: Dim) -> str:
        for x in self.shuffled(self.arguments + self.made):
            if dim in x.dims:
                position = self.constant(x.dims.index(dim), "index")
                dialect = "memref" if self.on_memrefs else "tensor"
                return self.emit(f"{dialect}.dim {x.name}, {position} : {self.type(x)}")
        return self.index(dim.size)

    def empty(self, dims: Sequence[Dim], element: str) -> Array:
        """A destination whose elements are not read."""
        if self.on_memrefs and self.chance(0.5):
            return self.argument(dims, element)
        if not self.on_memrefs and self.chance(0.08):
            return replace(self.like(dims, element), bound=0, is_exact=True)
        x = Array("", tuple(dims), element)
        sizes = ", ".join(self.size(dim) for dim in dims if dim.is_dynamic)
        op = "memref.alloc" if self.on_memrefs else "tensor.empty"
        return replace(x, name=self.emit(f"{op}({sizes}) : {self.type(x)}"))

    def filled(self, dims: Sequence[Dim], element: str, value: float) -> Array:
        x = self.empty(dims, element)
        text = f"linalg.fill ins({self.constant(value, element)} : {element}) outs({self.typed([x])})"
        return self.finish(text, [x], abs(value) if math.isfinite(value) else 0, True)[0]

    def initial(self, dims: list[Dim], element: str) -> Array:
        """What a reduction starts from."""
        if self.chance(0.2):
            return self.argument(dims, element) if self.on_memrefs else self.like(dims, element)
        if dims and self.chance(0.2):
            bias = Access(self.argument(dims[-1:], element), loop_names([len(dims) - 1]))
            return self.pointwise(dims, [bias], element, Body(), "%x0", LARGEST_INPUT)
        return self.filled(dims, element, self.random.choice([0, 0, 1, -2]))

    def finish(self, text: str, outputs: list[Array], bound: float, exact: bool) -> list[Array]:
        results = [replace(x, bound=bound, is_exact=exact) for x in outputs]
        if self.on_memrefs:
            self.lines.append(text)
            self.made = [x for x in self.made if x.name not in [y.name for y in outputs]]
            written = {x.name: x for x in results}
            self.arguments = [written.get(x.name, x) for x in self.arguments]
            return results
        name, types = f"%v{len(self.lines)}", ", ".join(map(self.type, outputs))
        types = f"({types})" if len(outputs) > 1 else types
        self.lines.append(f"{name}:{len(outputs)} = {text} -> {types}")
        return [replace(x, name=f"{name}#{i}") for i, x in enumerate(results)]

    def generic(self, loop_count: int, inputs: list[Access], outputs: list[Access], body: Body,
                yielded: list[str], bound: float, exact: Optional[bool] = None) -> list[Array]:
        """The loops are nested in a random order."""
        accesses, names = inputs + outputs, loop_names(range(loop_count))
        order = self.shuffled(list(range(loop_count)))
        loops = ", ".join(names[loop] for loop in order)
        maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(x.at)})>" for x in accesses)
        kinds = ", ".join('"parallel"' if names[i] in outputs[0].at else '"reduction"' for i in order)
        used = [loop for loop in order if any(f"%i{loop} " in line for line in body.lines)]
        arrays = [x.array for x in outputs]
        elements = [f"%x{i}: {x.array.element}" for i, x in enumerate(inputs)]
        elements += [f"%y{i}: {y.element}" for i, y in enumerate(arrays)]
        ins = f"ins({self.typed([x.array for x in inputs])}) " if inputs else ""
        text = "\n    ".join([
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
            f"{ins}outs({self.typed(arrays)}) {{",
            f"^bb0({', '.join(elements)}):",
            *(f"%i{loop} = linalg.index {order.index(loop)} : index" for loop in used),
            *body.lines,
            f"linalg.yield {', '.join(yielded)} : {', '.join(x.element for x in arrays)}\n  }}"])
        if exact is None:
            exact = is_exact(arrays[0].element, bound, *(x.array for x in accesses))
        results = self.finish(text, arrays, bound, exact)
        self.made += results
        return results

    def pointwise(self, dims: list[Dim], inputs: list[Access], element: str, body: Body, value: str,
                  bound: float, exact: Optional[bool] = None) -> Array:
        output = Access(self.empty(dims, element), loop_names(range(len(dims))))
        return self.generic(len(dims), inputs, [output], body, [value], bound, exact)[0]

    # Steps. Each takes the last result, and gives the next.

    def whole(self, x: Array) -> Access:
        return Access(x, loop_names(range(len(x.dims))))

    def accumulator_type(self, x: Array) -> str:
        """Sums in narrow floats are never reordered, so they are worth little time."""
        is_narrow = x.element in ("bf16", "f16", "i8", "i16")
        return WIDER.get(x.element, x.element) if self.chance(0.9 if is_narrow else 0.1) else x.element

    def view(self, x: Array) -> Array:
        """Transposes, broadcasts or widens."""
        extra = self.dims(int(len(x.dims) < 4 and self.chance(0.4)), self.work // volume(x.dims))
        dims, body = [*x.dims, *extra], Body()
        order = self.shuffled(list(range(len(dims))), 0.8)
        element = WIDER.get(x.element, x.element) if self.chance(0.2) else x.element
        output = Access(self.empty([dims[loop] for loop in order], element), loop_names(order))
        value = body.widen("%x0", x.element, element)
        return self.generic(len(dims), [self.whole(x)], [output], body, [value], x.bound)[0]

    def elementwise(self, x: Array) -> Array:
        dims, body, bound, is_in_place = list(x.dims), Body(), x.bound, self.chance(0.2)
        inputs, value = ([], "%y0") if is_in_place else ([self.whole(x)], "%x0")
        for _ in range(self.random.randint(1, 3)):
            if dims and self.chance(0.2):
                loop = self.random.randrange(len(dims))
                other, other_bound = body.index(loop, x.element), float(dims[loop].size)
            elif self.chance(0.2):
                other, other_bound = self.constant(2, x.element), 2
            else:
                loops = self.shuffled(self.some(range(len(dims)), self.random.choice([0.5, 1])))
                inputs.append(self.operand(dims, loops, x.element))
                other, other_bound = f"%x{len(inputs) - 1}", inputs[-1].array.bound
            op = self.random.choice(["add", "sub", "mul", "max", "min"])
            value = body.binary(op, value, other, x.element)
            bound = max(bound * other_bound, 1) if op == "mul" else bound + other_bound
        if x.is_float and bound > 1e4:
            return x
        if is_in_place and not (self.on_memrefs and any(y.array.name == x.name for y in inputs)):
            return self.generic(len(dims), inputs, [self.whole(x)], body, [value], bound)[0]
        return x if is_in_place else self.pointwise(dims, inputs, x.element, body, value, bound)

    def reduce(self, x: Array, kept: list[int], op: str, initial: Array) -> Array:
        body = Body()
        value = body.binary(op, "%y0", body.widen("%x0", x.element, initial.element), initial.element)
        count = volume(x.dims) // volume(initial.dims) if op == "add" else 1
        output = Access(initial, loop_names(kept))
        bound = x.bound * count + initial.bound
        return self.generic(len(x.dims), [self.whole(x)], [output], body, [value], bound)[0]

    def reduction(self, x: Array) -> Array:
        kept = self.shuffled(self.some(range(len(x.dims)), 0.5))
        element = self.accumulator_type(x)
        op = self.random.choice(["add", "add", "max", "min"] if element != "f16" else ["max"])
        return self.reduce(x, kept, op, self.initial([x.dims[loop] for loop in kept], element))

    def argmax(self, x: Array) -> Array:
        if not x.dims or not x.is_exact:
            return x
        loop, body = self.random.randrange(len(x.dims)), Body()
        kept = [other for other in range(len(x.dims)) if other != loop]
        dims, index = [x.dims[other] for other in kept], self.random.choice(["i32", "i64"])
        outputs = [Access(self.filled(dims, x.element, -100), loop_names(kept)),
                   Access(self.filled(dims, index, -1), loop_names(kept))]
        wins = body.greater("%x0", "%y0", x.element)
        best = (body.binary("max", "%x0", "%y0", x.element) if self.chance(0.5) else
                body.emit(f"arith.select {wins}, %x0, %y0 : {x.element}"))
        place = body.emit(f"arith.select {wins}, {body.index(loop, index)}, %y1 : {index}")
        bound = max(x.bound, 100, x.dims[loop].size)
        results = self.generic(len(x.dims), [self.whole(x)], outputs, body, [best, place], bound, True)
        return self.random.choice(results)

    def accumulate(self, dims: list[Dim], lhs: Access, rhs: Access, kept: list[int],
                   kinds: list[str]) -> Array:
        x, y, body = lhs.array, rhs.array, Body()
        element = self.accumulator_type(x)
        kind = self.random.choice(kinds) if element != "f16" else "min-plus"
        a, b = body.widen("%x0", x.element, element), body.widen("%x1", y.element, element)
        if kind == "distance":
            a = b = body.binary("sub", a, b, element)
        combine, pair = {"min-plus": ("min", "add"), "max-pool": ("max", "")}.get(kind, ("add", "mul"))
        operands = self.shuffled(["%y0", body.binary(pair, a, b, element) if pair else a], 0.5)
        value = body.binary(combine, operands[0], operands[1], element)
        output = Access(self.initial([dims[loop] for loop in kept], element), loop_names(kept))
        count = volume(dims) // volume(output.array.dims) if combine == "add" else 1
        term = {"product": x.bound * y.bound, "distance": (x.bound + y.bound) ** 2}
        bound = term.get(kind, x.bound + y.bound) * count + output.array.bound
        return self.generic(len(dims), [lhs, rhs], [output], body, [value], bound)[0]

    def contraction(self, x: Array) -> Array:
        rank = len(x.dims)
        count = self.random.choice([0, 1, 1, 1, 2]) if rank < 4 else 1
        dims = [*x.dims, *self.dims(count, self.work // volume(x.dims))]
        summed = self.some(range(rank), 0.3) or self.random.sample(range(rank), min(rank, 1))
        own = list(range(rank, len(dims)))
        batch = self.some([loop for loop in range(rank) if loop not in summed], 0.3)
        other = self.operand(dims, self.shuffled(batch + summed + own, 0.5), x.element)
        kept = self.shuffled([loop for loop in range(len(dims)) if loop not in summed])
        lhs, rhs = self.shuffled([self.whole(x), other])
        return self.accumulate(dims, lhs, rhs, kept, ["product"] * 4 + ["min-plus", "distance"])

    def convolution(self, x: Array) -> Array:
        """Each dimension is a window, a channel that is summed, or one that is kept."""
        dims: list[Dim] = []
        at, kept, kernel = [], [], []
        for dim in x.dims:
            loop, role = len(dims), self.random.choice(["window", "window", "summed", "kept", "batch"])
            taps, stride = self.random.choice([1, 2, 3, 3, 5]), self.random.choice([1, 1, 2, 3])
            dilation = self.random.choice([1, 1, 2])
            reach = (taps - 1) * dilation + 1
            if role == "window" and reach <= dim.size:
                dims += [Dim((dim.size - reach) // stride + 1, dim.is_dynamic), Dim(taps)]
                at.append(f"d{loop} * {stride} + d{loop + 1} * {dilation}")
                kept.append(loop)
                kernel.append(loop + 1)
            else:
                dims.append(dim)
                at.append(f"d{loop}")
                kept += [loop] * (role != "summed")
                kernel += [loop] * (role in ("summed", "kept"))
        if len(kept) < 4 and self.chance(0.6):
            dims += self.dims(1, self.work // volume(dims))
            kept.insert(self.random.choice([len(kept), min(len(kept), 1)]), len(dims) - 1)
            kernel.insert(self.random.choice([len(kernel), 0]), len(dims) - 1)
        weights = self.operand(dims, kernel, x.element)
        return self.accumulate(dims, Access(x, at), weights, kept, ["product"] * 3 + ["max-pool"])

    def softmax(self, x: Array, loop: Optional[int] = None) -> Array:
        if not x.dims or x.element not in ("f32", "f64") or not x.is_exact:
            return x
        dims = list(x.dims)
        loop = self.random.choice([len(dims) - 1, self.axis(x)]) if loop is None else loop
        if self.chance(0.2):
            output = self.empty(dims, x.element)
            arrays = f"ins({self.typed([x])}) outs({self.typed([output])})"
            return self.finish(f"linalg.softmax dimension({loop}) {arrays}", [output], 1, False)[0]
        kept = [other for other in range(len(dims)) if other != loop]
        rows = [dims[other] for other in kept]
        least = -math.inf if self.chance(0.9) else -math.ceil(x.bound)
        most = self.reduce(x, kept, "max", self.filled(rows, x.element, least))
        body = Body()
        power = body.emit(f"math.exp {body.binary('sub', '%x0', '%x1', x.element)} : {x.element}")
        inputs = [self.whole(x), Access(most, loop_names(kept))]
        powers = self.pointwise(dims, inputs, x.element, body, power, 1, False)
        total = self.reduce(powers, kept, "add", self.filled(rows, x.element, 0))
        body = Body()
        inputs = [self.whole(powers), Access(total, loop_names(kept))]
        share = body.binary("div", "%x0", "%x1", x.element)
        return self.pointwise(dims, inputs, x.element, body, share, 1, False)

    def dense_layer(self, x: Array) -> Array:
        """A product along the last dimension, a bias and a rectifier, each an op of its own."""
        if not x.dims:
            return x
        rank = len(x.dims)
        dims = [*x.dims, *self.dims(1, self.work // volume(x.dims))]
        weights = self.operand(dims, self.shuffled([rank - 1, rank]), x.element)
        y = self.accumulate(dims, self.whole(x), weights, [*range(rank - 1), rank], ["product"])
        bias, body = self.operand(list(y.dims), [rank - 1], y.element), Body()
        total = body.binary("add", "%x0", "%x1", y.element)
        bound = y.bound + bias.array.bound
        y = self.pointwise(list(y.dims), [self.whole(y), bias], y.element, body, total, bound)
        body = Body()
        rectified = body.binary("max", "%x0", self.constant(0, y.element), y.element)
        return self.pointwise(list(y.dims), [self.whole(y)], y.element, body, rectified, y.bound)

    def product(self, x: Array, loop: int, columns: Dim) -> Array:
        """Sums along `loop`, and puts the columns last."""
        rank, dims = len(x.dims), [*x.dims, columns]
        weights = self.operand(dims, self.shuffled([loop, rank]), x.element)
        kept, body = [other for other in range(rank + 1) if other != loop], Body()
        total = body.binary("add", "%y0", body.binary("mul", "%x0", "%x1", x.element), x.element)
        output = Access(self.filled([dims[other] for other in kept], x.element, 0), loop_names(kept))
        bound = x.bound * weights.array.bound * max(x.dims[loop].size, 1)
        return self.generic(rank + 1, [self.whole(x), weights], [output], body, [total], bound)[0]

    def attention(self, x: Array) -> Array:
        if not x.dims or x.element not in ("f32", "f64") or not x.is_exact:
            return x
        if self.chance(0.3):
            x = self.product(x, len(x.dims) - 1, *self.dims(1, self.work // volume(x.dims)))
        loop = self.random.choice([len(x.dims) - 1, max(range(len(x.dims)), key=lambda d: x.shape[d])])
        shares = self.softmax(x, loop)
        y = self.product(shares, loop, self.dim(self.random.choice([1, 2, 8, 16]))) if shares is not x else x
        return y if y is x else replace(y, bound=y.bound / max(x.shape[loop], 1) ** 0.5)

    def siblings(self, x: Array) -> Array:
        """Two reductions of one input, and their difference."""
        if x.element == "f16":
            return x
        kept, element, body = self.some(range(len(x.dims)), 0.5), self.accumulator_type(x), Body()
        dims = [x.dims[loop] for loop in kept]
        a, b = (self.reduce(x, kept, op, self.initial(dims, element))
                for op in self.random.sample(["add", "max", "min"], 2))
        value = body.binary("sub", "%x0", "%x1", element)
        return self.pointwise(dims, [self.whole(a), self.whole(b)], element, body, value, a.bound + b.bound)

    def pair(self, x: Array) -> Array:
        """One op with two results, which may lie differently."""
        dims, loops, body = list(x.dims), list(range(len(x.dims))), Body()
        other = self.operand(dims, self.some(loops, 0.7), x.element)
        outputs = [Access(self.empty([dims[loop] for loop in order], x.element), loop_names(order))
                   for order in (loops, self.shuffled(loops))]
        values = [body.binary(op, "%x0", "%x1", x.element) for op in ("add", "min")]
        bound = x.bound + other.array.bound
        return self.random.choice(self.generic(len(dims), [self.whole(x), other], outputs, body, values, bound))

    def resample(self, x: Array) -> Array:
        """Reverses, repeats, tiles or rolls one dimension, by its map."""
        if not x.dims or not x.shape[loop := self.axis(x)]:
            return x
        size, times = x.shape[loop], self.random.choice([2, 2, 3, 4])
        index, extent = self.random.choice([
            (f"{size - 1} - d{loop}", size), (f"d{loop} floordiv {times}", size * times),
            (f"d{loop} mod {size}", size * times), (f"(d{loop} + {times}) mod {size}", size),
            (f"(d{loop} + 1) floordiv {times}", size * times - 1), (f"(d{loop} * {times}) mod {size}", size + 1)])
        source = Access(x, replaced(self.whole(x).at, loop, index))
        dims = replaced(x.dims, loop, Dim(extent, x.dims[loop].is_dynamic))
        return self.pointwise(dims, [source], x.element, Body(), "%x0", x.bound)

    def stencil(self, x: Array) -> Array:
        reaches = self.reaches(x, [0, 2, 3, 3, 4])
        dims, body = [Dim(dim.size - reach, dim.is_dynamic) for dim, reach in zip(x.dims, reaches)], Body()
        offsets = [[self.random.randint(min(reach, 1), reach) for reach in reaches] for _ in range(3)]
        taps = [Access(x, [f"d{loop} + {offset}" for loop, offset in enumerate(tap)]) for tap in offsets]
        value = body.binary("sub", body.binary("max", "%x0", "%x1", x.element), "%x2", x.element)
        return self.pointwise(dims, taps, x.element, body, value, 2 * x.bound)

    def costly(self, x: Array) -> Array:
        """Work that is too slow to repeat, and for integers may trap."""
        if not x.is_float and x.bound > 100:
            return x
        body, dims = Body(), list(x.dims)
        value = "%x0"
        for op, limit in ("max", 1), ("min", -1):
            divisor = body.binary(op, "%x0", self.constant(limit, x.element), x.element)
            quotient = body.emit(f"arith.{'divf' if x.is_float else 'divsi'} %x0, {divisor} : {x.element}")
            value = body.binary("add", value, quotient, x.element)
        return self.pointwise(dims, [self.whole(x)], x.element, body, value, 3 * x.bound)

    def stencils(self, x: Array) -> Array:
        return self.stencil(self.costly(self.stencil(x) if self.chance(0.5) else x))

    def normalize(self, x: Array) -> Array:
        """Subtracts a reduction from what it was taken of."""
        kept, body = [loop for loop in range(len(x.dims)) if loop != self.axis(x)], Body()
        most = self.reduce(x, kept, "max", self.filled([x.dims[loop] for loop in kept], x.element, 0))
        value, inputs = body.binary("sub", "%x0", "%x1", x.element), [self.whole(x), Access(most, loop_names(kept))]
        return self.pointwise(list(x.dims), inputs, x.element, body, value, 2 * x.bound)

    def region(self, x: Array) -> Array:
        """A body with a branch or a loop."""
        if not x.dims or not x.is_exact:
            return x
        body, element, loop = Body(), x.element, self.axis(x)
        add = f"arith.add{'f' if x.is_float else 'i'} {body.index(loop, element)}"
        within = f"%next = {add}, {{}} : {element}  scf.yield %next : {element}"
        if self.chance(0.6):
            test = body.greater("%x0", self.constant(0, element), element)
            text = f"{within.format('%x0')} }} else {{ scf.yield %x0 : {element}"
            value = body.emit(f"scf.if {test} -> {element} {{ {text} }}")
        else:
            zero, one = self.constant(0, "index"), self.constant(1, "index")
            bounds = f"{zero} to {self.index(self.random.randint(0, 3))} step {one}"
            value = body.emit(f"scf.for %k = {bounds} iter_args(%sum = %x0) -> {element} {{ {within.format('%sum')} }}")
        return self.pointwise(list(x.dims), [self.whole(x)], element, body, value, x.bound + 4 * max(x.shape))
