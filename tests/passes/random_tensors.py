"""A random program of linalg ops and of the tensor ops that move elements between them."""

from dataclasses import replace
from typing import Sequence

from random_chain import Array, Dim, replaced
from random_linalg import Body, Linalg


class TensorProgram(Linalg):
    def __init__(self, seed: int) -> None:
        super().__init__(seed, memref_share=0.03)
        views = [self.view, self.resample]
        light = [self.elementwise] * 3 + [self.reduction] * 2
        light += [self.costly, self.stencil, self.pair, self.region, self.siblings]
        heavy = [self.contraction, self.convolution] * 2
        heavy += [self.argmax, self.softmax, self.dense_layer]
        staged = [self.stencils, self.stencils, self.normalize, self.attention, self.turned]
        if not self.on_memrefs:
            views += [self.slice, self.reshape, self.pad] * 2 + [self.concat, self.roll, self.cast, self.reverse]
            light += [self.gather, self.gather, self.scatter, self.update]
            heavy += [self.repeat]
            staged += [self.padded_window]
        last = self.write(views, light, heavy, staged)
        if self.on_memrefs and last not in self.arguments:
            output = self.argument(last.dims, last.element)
            self.generic(len(last.dims), [self.whole(last)], [self.whole(output)], Body(), ["%x0"], last.bound)

    def define(self, text: str, y: Array) -> Array:
        self.made.append(replace(y, name=self.emit(text)))
        return self.made[-1]

    def mixed(self, values: Sequence[int]) -> str:
        return ", ".join(self.index(value) if self.chance(self.dynamic_share / 2) else str(value) for value in values)

    def sizes(self, dims: Sequence[Dim]) -> str:
        return ", ".join(self.size(dim) if dim.is_dynamic else str(dim) for dim in dims)

    def part(self, x: Array, windows: Sequence[tuple[int, int, int]]) -> tuple[str, Array]:
        """The text of a slice, and an array like it."""
        offsets, sizes, strides = zip(*windows)
        dims = tuple(dim if size == dim.size else self.dim(size) for dim, size in zip(x.dims, sizes))
        return f"[{self.mixed(offsets)}] [{self.sizes(dims)}] [{self.mixed(strides)}]", replace(x, dims=dims)

    def extract(self, x: Array, windows: Sequence[tuple[int, int, int]], drops_ones: bool = False) -> Array:
        text, y = self.part(x, windows)
        y = replace(y, dims=tuple(dim for dim in y.dims if not drops_ones or dim != Dim(1)))
        return self.define(f"tensor.extract_slice {x.name}{text} : {self.type(x)} to {self.type(y)}", y)

    def slice(self, x: Array) -> Array:
        return self.extract(x, [self.window(dim) for dim in x.dims], self.chance(0.3)) if x.dims else x

    def reverse(self, x: Array) -> Array:
        if not x.dims or not x.shape[axis := self.axis(x)]:
            return x
        whole = [(0, size, 1) for size in x.shape]
        return self.extract(x, replaced(whole, axis, (x.shape[axis] - 1, x.shape[axis], -1)))

    def update(self, x: Array) -> Array:
        """Replaces a slice, often by something made from it."""
        if not x.dims:
            return x
        text, y = self.part(x, [self.window(dim) for dim in x.dims])
        if self.chance(0.6):
            y = self.define(f"tensor.extract_slice {x.name}{text} : {self.type(x)} to {self.type(y)}", y)
            y = self.elementwise(y)
        else:
            y = self.like(y.dims, x.element)
        text = f"tensor.insert_slice {y.name} into {x.name}{text} : {self.type(y)} into {self.type(x)}"
        return self.define(text, replace(x, bound=max(x.bound, y.bound), is_exact=x.is_exact and y.is_exact))

    def cast(self, x: Array) -> Array:
        y = replace(x, dims=tuple(Dim(size, self.chance(0.5)) for size in x.shape))
        return self.define(f"tensor.cast {x.name} : {self.type(x)} to {self.type(y)}", y)

    def reshape(self, x: Array) -> Array:
        """Merges two dimensions, or splits one."""
        if not x.dims:
            return x
        dims, position = list(x.dims), self.axis(x)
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
        op = f"collapse_shape {x.name} {groups}"
        op = op if merges else f"expand_shape {x.name} {groups} output_shape [{self.sizes(dims)}]"
        return self.define(f"tensor.{op} : {self.type(x)} into {self.type(y)}", y)

    def pad(self, x: Array) -> Array:
        if not x.dims:
            return x
        low, high = ([self.random.choice([0, 0, 0, 1, 1, 2, 19]) for _ in x.dims] for _ in range(2))
        dims = tuple(Dim(a + dim.size + b, dim.is_dynamic) for a, dim, b in zip(low, x.dims, high))
        low_text, high_text = (", ".join(self.mixed([width]) if dim.is_dynamic else str(width)
                                         for dim, width in zip(dims, widths)) for widths in (low, high))
        y = replace(x, dims=dims, bound=max(x.bound, 1))
        indices = ", ".join(f"%i{d}: index" for d in range(len(dims)))
        body = f"^bb0({indices}): tensor.yield {self.constant(1, x.element)} : {x.element}"
        text = f"tensor.pad {x.name} low[{low_text}] high[{high_text}] {{ {body} }}"
        return self.define(f"{text} : {self.type(x)} to {self.type(y)}", y)

    def padded_window(self, x: Array) -> Array:
        return self.convolution(self.pad(self.convolution(x) if self.chance(0.3) else x))

    def turned(self, x: Array) -> Array:
        """A stored transposition, which is free to lie as its input does."""
        return self.stencil(self.costly(self.view(x)))

    def join(self, axis: int, pieces: list[Array]) -> Array:
        whole = Dim(sum(x.shape[axis] for x in pieces), any(x.dims[axis].is_dynamic for x in pieces))
        y = replace(pieces[0], dims=tuple(replaced(pieces[0].dims, axis, whole)),
                    bound=max(x.bound for x in pieces), is_exact=all(x.is_exact for x in pieces))
        names, types = self.typed(pieces).split(" : ")
        return self.define(f"tensor.concat dim({axis}) {names} : ({types}) -> {self.type(y)}", y)

    def concat(self, x: Array) -> Array:
        if not x.dims:
            return x
        axis, pieces = self.axis(x), [x]
        for _ in range(self.random.choice([1, 1, 1, 1, 2, 2, 5])):
            dims = replaced(x.dims, axis, self.random.choice([x.dims[axis], *self.dims(1, 20)]))
            pieces.append(self.filled(dims, x.element, 2) if self.chance(0.2) else self.like(dims, x.element))
        return self.join(axis, self.shuffled(pieces, 0.7))

    def position(self, body: Body, pick: str, size: str) -> str:
        """An index below `size`, from an element of an i32 argument."""
        whole = body.emit(f"arith.index_castui {pick} : i32 to index")
        return body.emit(f"arith.remui {whole}, {size} : index")

    def gather(self, x: Array) -> Array:
        """One index comes from data, or from arithmetic on the loop's own."""
        if not x.dims or not x.shape[axis := self.axis(x)]:
            return x
        dims, body = replaced(x.dims, axis, self.random.choice([x.dims[axis], *self.dims(1, 40)])), Body()
        size, inputs = self.size(x.dims[axis]), []
        if self.chance(0.5):
            inputs = [self.operand(dims, self.random.choice([[axis], list(range(len(dims)))]), "i32")]
            place = self.position(body, "%x0", size)
        else:
            op, by = self.random.choice(["addi", "muli", "divui", "shrui", "andi"]), self.random.choice([1, 2, 3])
            place = body.emit(f"arith.{op} %i{axis} , {self.constant(by, 'index')} : index")
            place = body.emit(f"arith.remui {place}, {size} : index")
        at = ", ".join(replaced([f"%i{loop} " for loop in range(len(dims))], axis, place))
        value = body.emit(f"tensor.extract {x.name}[{at}] : {self.type(x)}")
        return self.pointwise(dims, inputs, x.element, body, value, x.bound, x.is_exact)

    def scatter(self, x: Array) -> Array:
        """A loop that writes single elements, at places that come from data."""
        if not x.dims or not all(x.shape):
            return x
        count, body = self.dim(self.random.choice([1, 5, 40])), Body()
        picks, updates = self.argument([count], "i32"), self.like([count], x.element)
        pick = body.emit(f"tensor.extract {picks.name}[%k] : {self.type(picks)}")
        at = ", ".join(self.position(body, pick, self.size(dim)) for dim in x.dims)
        new = body.emit(f"tensor.extract {updates.name}[%k] : {self.type(updates)}")
        new = body.binary("max", new, body.emit(f"tensor.extract %now[{at}] : {self.type(x)}"), x.element)
        body.lines.append(f"scf.yield {body.emit(f'tensor.insert {new} into %now[{at}] : {self.type(x)}')}")
        bounds = f"{self.constant(0, 'index')} to {self.size(count)} step {self.constant(1, 'index')}"
        text = "\n    ".join([f"scf.for %k = {bounds} iter_args(%now = {x.name}) -> {self.type(x)} {{", *body.lines])
        y = replace(x, bound=max(x.bound, updates.bound), is_exact=x.is_exact and updates.is_exact)
        return self.define(f"{text} : {self.type(x)} }}", y)

    def repeat(self, x: Array) -> Array:
        """A loop that carries the array twice through a few steps, none of which multiplies."""
        bounds = f"{self.constant(0, 'index')} to {self.index(2)} step {self.constant(1, 'index')}"
        serial, made = len(self.lines), list(self.made)
        self.lines.append(f"%v{serial} = scf.for %k{serial} = {bounds} iter_args(%c{serial} = {x.name}) "
                          f"-> {self.type(x)} {{")
        y = replace(x, name=f"%c{serial}", bound=4 * x.bound)
        for step in self.random.sample([self.roll, self.normalize, self.roll], 2):
            y = step(y)
        carried = self.emit(f"tensor.cast {self.typed([y])} to {self.type(x)}")
        self.lines.append(f"scf.yield {carried} : {self.type(x)} }}")
        self.made = made
        return replace(x, name=f"%v{serial}", bound=y.bound, is_exact=y.is_exact)
