"""Makes a short random chain of linalg ops from a seed: the function `f`, and its arguments' types.

Arguments hold small integers, and each array carries a bound on its elements, so it is known which
results are exact in any order of summation. Only those feed ops that would magnify a rounding.
"""

import math
import random
from dataclasses import dataclass, field, replace
from typing import Optional, Sequence, TypeVar

T = TypeVar("T")
LARGEST_INPUT = 3
EDGES = [edge + step for edge in (4, 6, 8, 16, 32, 64, 256, 512) for step in (-1, 0, 1)]
SIZES = [0, 1, 1, 1, 2, 2, 3, 3, 5, 7, 11, 13, 29, 53, 97, 131, 1031, 8209, *EDGES]
EXACT_BELOW = {"bf16": 2**8, "f16": 2**11, "f32": 2**24, "f64": 2**53}
WIDER = {"bf16": "f32", "f16": "f32", "f32": "f64", "i8": "i32", "i16": "i32", "i32": "i64"}
ELEMENTS = ["f32"] * 8 + ["f64", "f64", "i32", "i32", "i8", "i8", "bf16", "bf16", "f16", "i16", "i64"]


@dataclass(frozen=True)
class Dim:
    size: int
    is_dynamic: bool = False

    def __str__(self) -> str:
        return "?" if self.is_dynamic else str(self.size)


@dataclass(frozen=True)
class Array:
    name: str
    dims: tuple[Dim, ...]
    element: str
    bound: float = LARGEST_INPUT
    is_exact: bool = True
    is_strided: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(dim.size for dim in self.dims)

    @property
    def is_float(self) -> bool:
        return self.element in EXACT_BELOW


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


def volume(dims: Sequence[Dim]) -> int:
    return math.prod(max(dim.size, 1) for dim in dims)


def is_exact(element: str, bound: float, *inputs: Array) -> bool:
    return bound < EXACT_BELOW.get(element, math.inf) and all(x.is_exact for x in inputs)


class Program:
    """On memrefs there are no results: what would be one is an argument that is written."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.on_memrefs = self.chance(0.3)
        self.dynamic_share = self.random.choice([0, 0, 0.4, 1])
        self.work = self.random.choice([300, 5000, 100_000, 3_000_000])
        self.arguments: list[Array] = []
        self.results: list[Array] = []
        self.made: list[Array] = []
        self.lines: list[str] = []

        rank = self.random.choice([0, 1, 1, 2, 2, 2, 2, 3, 3, 4])
        last = self.argument(self.dims(rank, self.work // 8), self.random.choice(ELEMENTS))
        steps = [self.elementwise] * 3 + [self.contraction] * 2
        steps += [self.reduction, self.argmax, self.convolution, self.softmax, self.dense_layer]
        steps += [self.view] + ([] if self.on_memrefs else [self.reshape, self.reshape, self.pad])
        for _ in range(self.random.choice([1, 1, 2, 3, 4, 6])):
            last = self.random.choice(steps)(last)
        if not self.on_memrefs:
            self.results = [last] + [x for x in self.made if x != last and self.chance(0.1)]

    def text(self) -> str:
        arguments = ", ".join(f"{x.name}: {self.type(x)}" for x in self.arguments)
        types = ", ".join(self.type(x) for x in self.results)
        names = ", ".join(x.name for x in self.results)
        ending = f"return {names} : {types}" if types else "return"
        return "\n  ".join([f"func.func @f({arguments}) -> ({types}) {{", *self.lines, ending]) + "\n}\n"

    # Choices.

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def dim(self, size: int) -> Dim:
        return Dim(size, self.chance(self.dynamic_share))

    def dims(self, count: int, most: int) -> list[Dim]:
        dims: list[Dim] = []
        for _ in range(count):
            sizes = [size for size in SIZES if size <= max(most // volume(dims), 2)]
            dims.append(self.dim(max(self.random.choices(sizes, k=self.random.choice([1, 2])))))
        return self.shuffled(dims, 1)

    def shuffled(self, items: list[T], probability: float = 0.3) -> list[T]:
        return self.random.sample(items, len(items)) if self.chance(probability) else items

    def some(self, loops: Sequence[int], probability: float) -> list[int]:
        return [loop for loop in loops if self.chance(probability)]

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

    # Text.

    def type(self, x: Array) -> str:
        shape = "".join(f"{dim}x" for dim in x.dims) + x.element
        layout = f", strided<[{', '.join('?' * len(x.dims))}], offset: ?>" if x.is_strided else ""
        return f"memref<{shape}{layout}>" if self.on_memrefs else f"tensor<{shape}>"

    def typed(self, arrays: Sequence[Array]) -> str:
        return f"{', '.join(x.name for x in arrays)} : {', '.join(map(self.type, arrays))}"

    def emit(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def constant(self, value: float, element: str) -> str:
        number = float(value) if element in EXACT_BELOW else int(value)
        return self.emit(f"arith.constant {number} : {element}")

    def size(self, dim: Dim) -> str:
        """An index that the compiler cannot see through, where an argument has it."""
        for x in self.arguments:
            if dim in x.dims:
                position = self.constant(x.dims.index(dim), "index")
                dialect = "memref" if self.on_memrefs else "tensor"
                return self.emit(f"{dialect}.dim {x.name}, {position} : {self.type(x)}")
        return self.constant(dim.size, "index")

    def argument(self, dims: Sequence[Dim], element: str) -> Array:
        is_strided = self.on_memrefs and self.chance(0.5)
        x = Array(f"%a{len(self.arguments)}", tuple(dims), element, is_strided=is_strided)
        self.arguments.append(x)
        return x

    def empty(self, dims: Sequence[Dim], element: str) -> Array:
        if self.on_memrefs:
            return self.argument(dims, element)
        x = Array("", tuple(dims), element)
        sizes = ", ".join(self.size(dim) for dim in dims if dim.is_dynamic)
        return replace(x, name=self.emit(f"tensor.empty({sizes}) : {self.type(x)}"))

    def filled(self, dims: Sequence[Dim], element: str, value: int) -> Array:
        x = self.empty(dims, element)
        text = f"linalg.fill ins({self.constant(value, element)} : {element}) outs({self.typed([x])})"
        return self.finish(text, [x], abs(value), True)[0]

    def initial(self, dims: list[Dim], element: str) -> Array:
        """What a reduction starts from."""
        if self.chance(0.2):
            return self.argument(dims, element)
        if dims and self.chance(0.2):
            bias = Access(self.argument(dims[-1:], element), loop_names([len(dims) - 1]))
            return self.pointwise(dims, [bias], element, Body(), "%x0", LARGEST_INPUT)
        return self.filled(dims, element, self.random.choice([0, 0, 1, -2]))

    def finish(self, text: str, outputs: list[Array], bound: float, exact: bool) -> list[Array]:
        results = [replace(x, bound=bound, is_exact=exact) for x in outputs]
        if self.on_memrefs:
            self.lines.append(text)
            self.made = [x for x in self.made if x.name not in [y.name for y in outputs]]
            for result in results:
                position = int(result.name[2:])
                self.arguments[position] = result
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

    def softmax(self, x: Array) -> Array:
        if not x.dims or x.element not in ("f32", "f64") or not x.is_exact:
            return x
        dims = list(x.dims)
        loop = self.random.choice([len(dims) - 1, self.random.randrange(len(dims))])
        if self.chance(0.2):
            output = self.empty(dims, x.element)
            arrays = f"ins({self.typed([x])}) outs({self.typed([output])})"
            return self.finish(f"linalg.softmax dimension({loop}) {arrays}", [output], 1, False)[0]
        kept = [other for other in range(len(dims)) if other != loop]
        rows = [dims[other] for other in kept]
        most = self.reduce(x, kept, "max", self.filled(rows, x.element, -math.ceil(x.bound)))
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

    def reshape(self, x: Array) -> Array:
        """Merges two dimensions, or splits one."""
        dims, position = list(x.dims), self.random.randrange(max(len(x.dims), 1))
        if not dims:
            return x
        merges = position + 1 < len(dims) and (len(dims) > 3 or self.chance(0.5))
        if merges:
            a, b = dims[position:position + 2]
            dims[position:position + 2] = [Dim(a.size * b.size, a.is_dynamic or b.is_dynamic)]
        else:
            whole = dims[position]
            factor = self.random.choice([k for k in (1, 2, 2, 3, 4, 8, 16) if whole.size % k == 0])
            parts = [Dim(whole.size // factor, whole.is_dynamic), Dim(factor)]
            dims[position:position + 1] = self.shuffled(parts, 0.5)
        y = replace(x, dims=tuple(dims))
        groups = [[d] for d in range(max(len(dims), len(x.dims)))]
        groups[position:position + 2] = [[position, position + 1]]
        sizes = ", ".join(self.size(dim) if dim.is_dynamic else str(dim) for dim in dims)
        op = f"expand_shape {x.name} {groups} output_shape [{sizes}]"
        op = f"collapse_shape {x.name} {groups}" if merges else op
        return replace(y, name=self.emit(f"tensor.{op} : {self.type(x)} into {self.type(y)}"))

    def pad(self, x: Array) -> Array:
        if not x.dims:
            return x
        low, high = ([self.random.choice([0, 0, 1, 2]) for _ in x.dims] for _ in range(2))
        dims = tuple(Dim(a + dim.size + b, dim.is_dynamic) for a, dim, b in zip(low, x.dims, high))
        y = replace(x, dims=dims, bound=max(x.bound, 1))
        indices = ", ".join(f"%i{d}: index" for d in range(len(dims)))
        body = f"^bb0({indices}): tensor.yield {self.constant(1, x.element)} : {x.element}"
        text = f"tensor.pad {x.name} low{low} high{high} {{ {body} }}"
        return replace(y, name=self.emit(f"{text} : {self.type(x)} to {self.type(y)}"))
