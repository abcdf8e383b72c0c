"""A random StableHLO program, written as JAX would write it."""

import math
from dataclasses import replace
from typing import Optional, Sequence

from random_chain import WIDER, Array, Chain, Dim, is_exact, replaced, volume

LEAST = {"f32": "0xFF800000", "f64": "0xFFF0000000000000"}


def listed(values: Sequence[int]) -> str:
    return f"array<i64: {', '.join(map(str, values))}>" if values else "array<i64>"


def without(items: Sequence[Dim], axes: Sequence[int]) -> list[Dim]:
    return [item for axis, item in enumerate(items) if axis not in axes]


class HloProgram(Chain):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        views = [self.slice, self.pad, self.reshape] * 2
        views += [self.transpose, self.reverse, self.concat, self.roll, self.upsample, self.widen, self.dynamic_slice]
        views += [self.detour]
        light = [self.elementwise] * 3 + [self.reduction] * 2
        light += [self.where, self.stencil, self.moments, self.gather, self.scatter, self.update]
        heavy = [self.dot, self.convolution, self.pool] * 2 + [self.softmax, self.argmax, self.cumsum]
        staged = [self.stencils, self.stencils, self.normalize, self.attention, self.attention, self.layers]
        staged += [self.turned]
        self.write(views, light, heavy, staged)

    def op(self, text: str, operands: Sequence[Array], dims: Sequence[Dim], bound: Optional[float] = None,
           element: Optional[str] = None) -> Array:
        """`text` has a $ for the operands. The result is like the first, and bounded as they all are."""
        element, bound = element or operands[0].element, bound or max(x.bound for x in operands)
        y = Array("", tuple(dims), element, bound, is_exact(element, bound, *operands))
        names, types = self.typed(operands).split(" : ")
        return replace(y, name=self.emit(f"{text.replace('$', names)} : ({types}) -> {self.type(y)}"))

    def keep(self, x: Array) -> Array:
        self.made.append(x)
        return x

    def constant(self, value: float, element: str, dims: Sequence[Dim] = ()) -> Array:
        x = Array("", tuple(dims), element, abs(value) if math.isfinite(value) else 0)
        number = LEAST[element] if value == -math.inf else float(value) if x.is_float else int(value)
        return replace(x, name=self.emit(f"stablehlo.constant dense<{number}> : {self.type(x)}"))

    def size(self, dim: Dim) -> Array:
        for x in self.shuffled(self.arguments + self.made):
            if dim.is_dynamic and dim in x.dims:
                size = self.op(f"stablehlo.get_dimension_size $, dim = {x.dims.index(dim)}", [x], [], 1, "i32")
                return replace(self.op("stablehlo.reshape $", [size], [Dim(1)]), is_exact=True)
        return self.constant(dim.size, "i32", [Dim(1)])

    def vector(self, dims: Sequence[Dim]) -> Array:
        sizes = [self.size(dim) for dim in dims]
        return replace(self.op("stablehlo.concatenate $, dim = 0", sizes, [Dim(len(dims))]), bound=0)

    def broadcast(self, x: Array, dims: Sequence[Dim], axes: Sequence[int]) -> Array:
        if not any(dim.is_dynamic for dim in dims):
            return self.op(f"stablehlo.broadcast_in_dim $, dims = {list(axes)}", [x], dims)
        kept = f"{{known_nonexpanding_dimensions = {listed(range(len(axes)))}}}" if self.chance(0.8) else ""
        text = f"stablehlo.dynamic_broadcast_in_dim $, dims = {list(axes)} {kept}"
        return self.op(text, [x, self.vector(dims)], dims)

    def splat(self, value: float, x: Array) -> Array:
        return self.broadcast(self.constant(value, x.element), x.dims, [])

    def binary(self, name: str, x: Array, y: Array) -> Array:
        bound = x.bound * y.bound if name == "multiply" else x.bound + y.bound
        return self.keep(self.op(f"stablehlo.{name} $", [x, y], x.dims, bound))

    def region(self, name: str, element: str) -> str:
        scalar = f"tensor<{element}>"
        return (f"({{ ^bb0(%p: {scalar}, %q: {scalar}): %r = stablehlo.{name} %p, %q : {scalar}\n"
                f"    stablehlo.return %r : {scalar} }})")

    def combiner(self, x: Array) -> str:
        """Sums in narrow floats are rounded at different times at the two levels."""
        return self.random.choice(["maximum", "minimum"] + ["add", "add"] * (x.element not in ("bf16", "f16")))

    # Views.

    def extract(self, x: Array, windows: Sequence[tuple[int, int, int]]) -> Array:
        dims = [dim if size == dim.size else Dim(size, dim.is_dynamic) for dim, (_, size, _) in zip(x.dims, windows)]
        starts, _, strides = zip(*windows)
        ends = [start + max((size - 1) * stride + 1, 0) for start, size, stride in windows]
        if not any(dim.is_dynamic for dim in dims):
            ranges = ", ".join(f"{start}:{end}:{stride}" for start, end, stride in zip(starts, ends, strides))
            return self.keep(self.op(f"stablehlo.slice $ [{ranges}]", [x], dims))
        limits = [[Dim(n) for n in starts], [Dim(n, dim.is_dynamic) for n, dim in zip(ends, dims)], map(Dim, strides)]
        return self.keep(self.op("stablehlo.real_dynamic_slice $", [x, *(self.vector(list(n)) for n in limits)], dims))

    def slice(self, x: Array) -> Array:
        return self.extract(x, [self.window(dim) for dim in x.dims]) if x.dims else x

    def starts(self, x: Array) -> list[Array]:
        """They may be negative or too large, and are then clamped."""
        return [replace(self.argument([], "i32") if self.chance(0.6) else self.constant(1, "i32"), bound=0)
                for _ in x.dims]

    def dynamic_slice(self, x: Array) -> Array:
        sizes = [self.window(dim)[1] for dim in x.dims]
        text = f"stablehlo.dynamic_slice $, sizes = {sizes}"
        return self.keep(self.op(text, [x, *self.starts(x)], list(map(Dim, sizes)))) if sizes else x

    def update(self, x: Array) -> Array:
        part = self.like([Dim(self.window(dim)[1]) for dim in x.dims], x.element)
        return self.keep(self.op("stablehlo.dynamic_update_slice $", [x, part, *self.starts(x)], x.dims))

    def pad(self, x: Array) -> Array:
        low, high = ([self.random.choice([0, 0, 0, 1, 1, 2, 19, -(size > 1)]) for size in x.shape] for _ in range(2))
        between = [self.random.choice([1, 2]) * self.chance(0.08) for _ in x.dims]
        dims = [Dim(a + dim.size + max(dim.size - 1, 0) * gap + b, dim.is_dynamic)
                for dim, a, b, gap in zip(x.dims, low, high, between)]
        text = f"stablehlo.pad $, low = {low}, high = {high}, interior = {between}"
        return self.keep(self.op(text, [x, self.constant(1, x.element)], dims))

    def reshaped(self, x: Array, dims: Sequence[Dim]) -> Array:
        if any(dim.is_dynamic for dim in dims):
            return self.keep(self.op("stablehlo.dynamic_reshape $", [x, self.vector(dims)], dims))
        return self.keep(self.op("stablehlo.reshape $", [x], dims))

    def reshape(self, x: Array) -> Array:
        """Shares out the elements of one or two dimensions anew."""
        if not x.dims:
            return x
        first = self.axis(x)
        old = x.dims[first:first + self.random.choice([1, 2, 2])]
        whole = math.prod(dim.size for dim in old)
        factor = self.random.choice([k for k in (1, 1, 2, 3, 4, 5, 8, 16) if whole % k == 0])
        new = [Dim(whole // factor, any(dim.is_dynamic for dim in old)), Dim(factor)]
        new = new[:1] if factor == 1 and self.chance(0.8) else self.shuffled(new, 0.5)
        return self.reshaped(x, [*x.dims[:first], *new, *x.dims[first + len(old):]])

    def transpose(self, x: Array) -> Array:
        order = self.shuffled(list(range(len(x.dims))), 1)
        return self.keep(self.op(f"stablehlo.transpose $, dims = {order}", [x], [x.dims[axis] for axis in order]))

    def reverse(self, x: Array) -> Array:
        return self.keep(self.op(f"stablehlo.reverse $, dims = {self.some(range(len(x.dims)), 0.6)}", [x], x.dims))

    def widen(self, x: Array) -> Array:
        return self.keep(self.op("stablehlo.convert $", [x], x.dims, element=WIDER.get(x.element))) if x.is_exact else x

    def join(self, axis: int, pieces: list[Array]) -> Array:
        whole = Dim(sum(x.shape[axis] for x in pieces), any(x.dims[axis].is_dynamic for x in pieces))
        dims = replaced(pieces[0].dims, axis, whole)
        return self.keep(self.op(f"stablehlo.concatenate $, dim = {axis}", pieces, dims))

    def concat(self, x: Array) -> Array:
        if not x.dims:
            return x
        axis, pieces = self.axis(x), [x]
        for _ in range(self.random.choice([1, 1, 1, 1, 2, 2, 5])):
            dims = replaced(x.dims, axis, self.random.choice([x.dims[axis], *self.dims(1, 20)]))
            pieces.append(self.splat(2, x) if self.chance(0.2) else self.like(dims, x.element))
        return self.join(axis, self.shuffled(pieces, 0.7))

    def upsample(self, x: Array) -> Array:
        """Repeats each element of a dimension, or all of it."""
        if not x.dims:
            return x
        axis, times = self.axis(x), self.random.choice([2, 2, 3, 4])
        new = axis + self.chance(0.7)
        dims = [*x.dims[:new], Dim(times), *x.dims[new:]]
        y = self.broadcast(x, dims, [other for other in range(len(dims)) if other != new])
        return self.reshaped(y, replaced(x.dims, axis, Dim(x.shape[axis] * times, x.dims[axis].is_dynamic)))

    def detour(self, x: Array) -> Array:
        """Moves elements as truth values or as complex numbers."""
        if not x.is_exact:
            return x
        made, is_complex = list(self.made), x.element == "f32" and self.chance(0.6)
        y = self.op("stablehlo.convert $", [x], x.dims, element="complex<f32>" if is_complex else "i1")
        for step in self.random.sample([self.roll, self.reverse, self.transpose, self.upsample, self.slice], 2):
            y = step(y)
        self.made = made
        return self.keep(self.op(f"stablehlo.{'real' if is_complex else 'convert'} $", [y], y.dims, element=x.element))

    # Work.

    def elementwise(self, x: Array) -> Array:
        axes = self.some(range(len(x.dims)), self.random.choice([0.5, 1]))
        y = self.like([x.dims[axis] for axis in axes], x.element)
        y = y if len(axes) == len(x.dims) else self.broadcast(y, x.dims, axes)
        name = self.random.choice(["add", "subtract", "multiply", "maximum", "minimum"])
        return x if x.is_float and x.bound * y.bound > 1e4 else self.binary(name, *self.shuffled([x, y], 0.5))

    def iota(self, dims: Sequence[Dim], axis: int) -> Array:
        y = Array("", tuple(dims), "i32", dims[axis].size)
        if any(dim.is_dynamic for dim in dims):
            return self.op(f"stablehlo.dynamic_iota $, dim = {axis}", [self.vector(dims)], dims, y.bound)
        return replace(y, name=self.emit(f"stablehlo.iota dim = {axis} : {self.type(y)}"))

    def where(self, x: Array) -> Array:
        """Keeps a triangle, as a causal mask does."""
        if not x.dims:
            return x
        places = [self.iota(x.dims, self.axis(x)) for _ in range(2)]
        mask = replace(self.op("stablehlo.compare GE, $", places, x.dims, element="i1"), bound=0)
        return self.keep(self.op("stablehlo.select $", [mask, x, self.splat(-2, x)], x.dims, element=x.element))

    def stencil(self, x: Array) -> Array:
        reaches = self.reaches(x, [0, 1, 2, 2, 3])
        a, b, c = (self.extract(x, [(self.random.randint(0, reach), size - reach, 1)
                                    for size, reach in zip(x.shape, reaches)]) if x.dims else x for _ in range(3))
        return self.binary("subtract", self.binary("maximum", a, b), c)

    def stencils(self, x: Array) -> Array:
        """The division between them is too slow to repeat."""
        x = self.stencil(x) if self.chance(0.5) else x
        divisors = [self.op(f"stablehlo.{name} $", [x, self.splat(limit, x)], x.dims)
                    for name, limit in (("maximum", 1), ("minimum", -1))]
        quotients = [self.op("stablehlo.divide $", [x, divisor], x.dims) for divisor in divisors]
        return self.stencil(self.binary("add", x, self.binary("add", *quotients)))

    def turned(self, x: Array) -> Array:
        return self.stencils(self.transpose(x))

    def layers(self, x: Array) -> Array:
        return self.random.choice([self.convolution, self.pool, self.dot])(self.convolution(x))

    def reduce(self, x: Array, name: str, axes: Sequence[int], first: float = 0) -> Array:
        dims = without(x.dims, axes)
        bound = x.bound * (volume(x.dims) // volume(dims) if name == "add" else 1)
        start = self.constant(first, x.element)
        text = f"stablehlo.reduce({x.name} init: {start.name}) applies stablehlo.{name} across dimensions = {axes}"
        return self.keep(self.op(text, [x, start], dims, bound))

    def reduction(self, x: Array) -> Array:
        return self.reduce(x, self.combiner(x), self.some(range(len(x.dims)), 0.5))

    def spread(self, x: Array, name: str, axes: list[int], first: float = 0) -> Array:
        """A reduction, broadcast back."""
        kept = [axis for axis in range(len(x.dims)) if axis not in axes]
        y = self.reduce(x, name, axes, first)
        if first == -math.inf and self.chance(0.5):
            y = self.binary("maximum", self.splat(first, y), y)
        return self.broadcast(y, x.dims, kept)

    def normalize(self, x: Array) -> Array:
        return self.binary("subtract", x, self.spread(x, self.combiner(x), [self.axis(x)] if x.dims else []))

    def moments(self, x: Array) -> Array:
        axes, name = self.some(range(len(x.dims)), 0.5), self.combiner(x)
        if x.is_float and x.bound > 100:
            return x
        return self.binary("subtract", *(self.reduce(y, name, axes) for y in (x, self.binary("multiply", x, x))))

    def argmax(self, x: Array) -> Array:
        if not x.dims or not x.is_exact:
            return x
        axis, value, index = self.axis(x), f"tensor<{x.element}>", "tensor<i32>"
        operands = [x, self.iota(x.dims, axis), self.constant(-100, x.element), self.constant(0, "i32")]
        results = [Array("", tuple(without(x.dims, [axis])), element, max(x.bound, 100, x.shape[axis]))
                   for element in (x.element, "i32")]
        names, types = self.typed(operands).split(" : ")
        name = f"%v{len(self.lines)}"
        self.lines.append(f"""{name}:2 = "stablehlo.reduce"({names}) ({{
          ^bb0(%p: {value}, %i: {index}, %q: {value}, %j: {index}):
            %more = stablehlo.compare GT, %p, %q : ({value}, {value}) -> tensor<i1>
            %same = stablehlo.compare EQ, %p, %q : ({value}, {value}) -> tensor<i1>
            %sooner = stablehlo.compare LT, %i, %j : ({index}, {index}) -> tensor<i1>
            %tie = stablehlo.and %same, %sooner : tensor<i1>
            %wins = stablehlo.or %more, %tie : tensor<i1>
            %best = stablehlo.select %more, %p, %q : tensor<i1>, {value}
            %place = stablehlo.select %wins, %i, %j : tensor<i1>, {index}
            stablehlo.return %best, %place : {value}, {index}
          }}) {{dimensions = {listed([axis])}}} : ({types}) -> ({', '.join(map(self.type, results))})""")
        return self.random.choice([self.keep(replace(y, name=f"{name}#{i}")) for i, y in enumerate(results)])

    def slide(self, x: Array, name: str, sizes: list[int], strides: list[int], pads: list[list[int]]) -> Array:
        dims = [Dim(max((dim.size + sum(pad) - size) // stride + 1, 0), dim.is_dynamic)
                for dim, size, stride, pad in zip(x.dims, sizes, strides, pads)]
        text = (f'"stablehlo.reduce_window"($) {self.region(name, x.element)} {{window_dimensions = {listed(sizes)}, '
                f"window_strides = {listed(strides)}, padding = dense<{pads}> : tensor<{len(pads)}x2xi64>}}")
        bound = x.bound * (math.prod(sizes) if name == "add" else 1)
        return self.keep(self.op(text, [x, self.constant(0, x.element)], dims, bound))

    def pool(self, x: Array) -> Array:
        sizes, strides = ([self.random.choice([1, 1, 2, 3]) for _ in x.dims] for _ in range(2))
        pads = [[self.random.randrange(size) for _ in range(2)] for size in sizes]
        return self.slide(x, self.combiner(x), sizes, strides, pads) if x.dims else x

    def cumsum(self, x: Array) -> Array:
        if not x.dims or not 0 < x.shape[axis := self.axis(x)] < 100:
            return x
        ones, pads = [1] * len(x.dims), replaced([[0, 0]] * len(x.dims), axis, [x.shape[axis] - 1, 0])
        return self.slide(x, self.combiner(x), replaced(ones, axis, x.shape[axis]), ones, pads)

    def product(self, x: Array, axis: int, columns: Dim) -> Array:
        batch = self.some([other for other in range(len(x.dims)) if other != axis], 0.25)
        shared, is_transposed = [x.dims[other] for other in batch], self.chance(0.4)
        y = self.like(shared + ([columns, x.dims[axis]] if is_transposed else [x.dims[axis], columns]), x.element)
        text = (f"stablehlo.dot_general $, batching_dims = {batch} x {list(range(len(batch)))}, "
                f"contracting_dims = [{axis}] x [{len(batch) + is_transposed}]")
        dims, bound = [*shared, *without(x.dims, [*batch, axis]), columns], x.bound * y.bound * max(x.shape[axis], 1)
        element = WIDER[x.element] if x.element in ("bf16", "f16", "i8") else x.element
        return self.keep(self.op(text, [x, y], dims, bound, element))

    def dot(self, x: Array) -> Array:
        return self.product(x, self.axis(x), *self.dims(1, self.work // volume(x.dims))) if x.dims else x

    def convolution(self, x: Array) -> Array:
        if len(x.dims) < 3:
            x = self.reshaped(x, [Dim(1)] * (3 - len(x.dims)) + list(x.dims))
        spatial = list(map(str, range(len(x.dims) - 2)))
        layout = self.random.choice([["b", *spatial, "f"], ["b", "f", *spatial]])
        sizes, features = dict(zip(layout, x.dims)), Dim(self.random.choice([1, 3, 8, 16]))
        if volume(x.dims) * features.size > 8 * self.work:
            return x
        taps, strides, dilations = (self.random.choices(choices, k=len(spatial))
                                    for choices in ([1, 2, 3, 3, 3], [1, 1, 1, 2], [1, 1, 1, 2]))
        taps = [count if sizes[name].size > 4 or self.chance(0.2) else 1 for name, count in zip(spatial, taps)]
        pads = [[self.random.randrange(count) for _ in range(2)] for count in taps]
        weights = self.like([*map(Dim, taps), sizes["f"], features], x.element)
        bound = x.bound * weights.bound * volume(weights.dims[:-1])
        for name, count, stride, dilation, pad in zip(spatial, taps, strides, dilations, pads):
            places = sizes[name].size + sum(pad) - (count - 1) * dilation - 1
            sizes[name] = Dim(max(places // stride + 1, 0), sizes[name].is_dynamic)
        order, kernel = ", ".join(layout), ", ".join([*spatial, "i", "o"])
        text = (f"stablehlo.convolution($) dim_numbers = [{order}]x[{kernel}]->[{order}], "
                f"window = {{stride = {strides}, pad = {pads}, rhs_dilate = {dilations}}} "
                "{batch_group_count = 1 : i64, feature_group_count = 1 : i64}")
        element = WIDER[x.element] if x.element in ("bf16", "f16", "i8") else x.element
        dims = [features if name == "f" else sizes[name] for name in layout]
        y = self.op(text, [x, weights], dims, bound, element)
        may_use_winograd = y.is_float and taps.count(3) >= 2 and min(sizes["f"].size, features.size) >= 8
        return self.keep(replace(y, is_exact=y.is_exact and not may_use_winograd))

    def softmax(self, x: Array, axis: Optional[int] = None) -> Array:
        if not x.dims or x.element not in LEAST or not x.is_exact:
            return x
        axes = [self.axis(x) if axis is None else axis]
        shifted = self.op("stablehlo.subtract $", [x, self.spread(x, "maximum", axes, -math.inf)], x.dims)
        powers = replace(self.op("stablehlo.exponential $", [shifted], x.dims, 1), is_exact=False)
        return self.keep(self.op("stablehlo.divide $", [powers, self.spread(powers, "add", axes)], x.dims, 1))

    def attention(self, x: Array) -> Array:
        if not x.dims or x.element not in LEAST or not x.is_exact:
            return x
        x = self.dot(x) if self.chance(0.3) else x
        axis = self.random.choice([len(x.dims) - 1, max(range(len(x.dims)), key=lambda d: x.shape[d])])
        return self.product(self.softmax(x, axis), axis, self.dim(self.random.choice([1, 2, 8, 16])))

    def rows(self, x: Array, axis: int) -> tuple[Array, list[Dim], list[int]]:
        """Indices along `axis`, some out of bounds; the sizes of the rows that they pick; and a row's axes."""
        count = self.dim(self.random.choice([1, 2, 5, 17, 40]))
        dims = replaced([Dim(size) for size in x.shape], axis, count)
        return self.argument([count, Dim(1)], "i32"), dims, [other for other in range(len(dims)) if other != axis]

    def gather(self, x: Array) -> Array:
        if not x.dims or not x.shape[axis := self.axis(x)]:
            return x
        picks, dims, others = self.rows(x, axis)
        numbers = f"offset_dims = {others}, collapsed_slice_dims = [{axis}], start_index_map = [{axis}]"
        text = (f'"stablehlo.gather"($) {{dimension_numbers = #stablehlo.gather<{numbers}, index_vector_dim = 1>, '
                f"slice_sizes = {listed(replaced(x.shape, axis, 1))}}}")
        return self.keep(self.op(text, [x, picks], dims, x.bound))

    def scatter(self, x: Array) -> Array:
        if not x.dims or not x.shape[axis := self.axis(x)]:
            return x
        picks, dims, others = self.rows(x, axis)
        updates = self.like(dims, x.element)
        updates = self.elementwise(updates) if self.chance(0.3) else updates
        numbers = f"update_window_dims = {others}, inserted_window_dims = [{axis}], "
        numbers += f"scatter_dims_to_operand_dims = [{axis}]"
        text = (f'"stablehlo.scatter"($) {self.region(self.combiner(x), x.element)} '
                f"{{scatter_dimension_numbers = #stablehlo.scatter<{numbers}, index_vector_dim = 1>}}")
        return self.keep(self.op(text, [x, picks, updates], x.dims, x.bound + updates.bound * dims[axis].size))
