"""Writes a kernel's MLIR from einsum-like index strings and Python bodies."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

import numpy as np

ELEMENTS = {"float16": "f16", "float32": "f32", "float64": "f64", "int8": "i8", "int16": "i16", "int32": "i32"}
INTEGER_OPS = {"addf": "addi", "subf": "subi", "mulf": "muli", "maximumf": "maxsi", "minimumf": "minsi"}


@dataclass
class Scalar:
    """A value in the body of a linalg.generic."""

    graph: Graph
    name: str
    element: str

    def emit(self, text, element=None):
        return Scalar(self.graph, self.graph.emit(text), element or self.element)

    def like(self, other):
        return other if isinstance(other, Scalar) else self.graph.constant(other, self.element)

    def binary(self, op, other):
        op = INTEGER_OPS[op] if self.element[0] == "i" else op
        return self.emit(f"arith.{op} {self.name}, {self.like(other).name} : {self.element}")

    def math(self, op):
        return self.emit(f"math.{op} {self.name} : {self.element}")

    def cast(self, op, element):
        return self.emit(f"arith.{op} {self.name} : {self.element} to {element}", element)

    def select(self, yes, no):
        return yes.emit(f"arith.select {self.name}, {yes.name}, {yes.like(no).name} : {yes.element}")

    def __gt__(self, other):
        return self.emit(f"arith.cmpf ogt, {self.name}, {self.like(other).name} : {self.element}", "i1")

    def __add__(self, other):
        return self.binary("addf", other)

    def __sub__(self, other):
        return self.binary("subf", other)

    def __mul__(self, other):
        return self.binary("mulf", other)

    def __truediv__(self, other):
        return self.binary("divf", other)

    def max(self, other):
        return self.binary("maximumf", other)

    def min(self, other):
        return self.binary("minimumf", other)


@dataclass
class Tensor:
    name: str
    sizes: list[int | str]  # a string names a dynamic size
    element: str

    def __str__(self):
        return f"tensor<{''.join('?x' if isinstance(s, str) else f'{s}x' for s in self.sizes)}{self.element}>"


def typed(values):
    types = (value.element if isinstance(value, Scalar) else str(value) for value in values)
    return f"{', '.join(value.name for value in values)} : {', '.join(types)}"


def subscripts(indices):
    """'ij' is short for 'i j'; longer expressions have spaces between them, and none within."""
    return indices.split() if re.search(r"[ +*]", indices) else list(indices)


class Graph:
    def __init__(self):
        self.lines = []
        self.names = (f"%v{i}" for i in itertools.count())

    def emit(self, text):
        name = next(self.names)
        self.lines.append(f"{name} = {text}")
        return name

    def argument(self, array, is_dynamic):
        x = Tensor(next(self.names), ["?" if is_dynamic else size for size in array.shape], "")
        x.element = ELEMENTS[array.dtype.name]
        for dim in range(array.ndim if is_dynamic else 0):
            x.sizes[dim] = self.emit(f"tensor.dim {x.name}, {self.constant(dim, 'index').name} : {x}")
        return x

    def constant(self, value, element):
        number = int(value) if element[0] == "i" else f"{value:.9e}"
        return Scalar(self, self.emit(f"arith.constant {number} : {element}"), element)

    def index(self, loop):
        return Scalar(self, self.emit(f"linalg.index {loop} : index"), "index")

    def empty(self, sizes, element):
        x = Tensor("", list(sizes), element)
        x.name = self.emit(f"tensor.empty({', '.join(s for s in sizes if isinstance(s, str))}) : {x}")
        return x

    def filled(self, sizes, element, value):
        return self.named("fill", [self.constant(value, element)], self.empty(sizes, element))

    def named(self, op, inputs, output, suffix=None):
        suffix = f"-> {output}" if suffix is None else suffix
        text = f"linalg.{op} ins({typed(inputs)}) outs({typed([output])}) {suffix}"
        return Tensor(self.emit(text), output.sizes, output.element)

    def pad(self, x, widths, value=0):
        y = Tensor("", [size + 2 * width for size, width in zip(x.sizes, widths)], x.element)
        indices = ", ".join(f"%i{dim}: index" for dim in range(len(widths)))
        body = f"^bb0({indices}): tensor.yield {typed([self.constant(value, x.element)])}"
        y.name = self.emit(f"tensor.pad {x.name} low{widths} high{widths} {{ {body} }} : {x} to {y}")
        return y

    def generic(self, spec, body, inputs, outputs):
        """`spec` is like 'ik,kj->ij'. The loops that the result lacks reduce."""
        *given, result = re.split(",|->", spec)
        loops = list(dict.fromkeys(re.findall("[a-z]", result + "".join(given))))
        maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(subscripts(indices))})>"
                for indices in given + [result] * len(outputs)]
        kinds = ['"parallel"' if loop in result else '"reduction"' for loop in loops]
        scalars = [Scalar(self, next(self.names), x.element) for x in (*inputs, *outputs)]
        results = [Tensor(next(self.names), x.sizes, x.element) for x in outputs]
        self.lines.append(f"""{', '.join(x.name for x in results)} = linalg.generic {{
            indexing_maps = [{', '.join(maps)}], iterator_types = [{', '.join(kinds)}]}}
            ins({typed(inputs)}) outs({typed(outputs)}) {{
            ^bb0({', '.join(f'{x.name}: {x.element}' for x in scalars)}):""")
        yielded = body(*scalars)
        self.lines.append(f"linalg.yield {typed(yielded)} }} -> ({', '.join(map(str, outputs))})")
        return results

    def result_sizes(self, spec, inputs):
        *given, result = re.split(",|->", spec)
        known = {i: size for at, x in zip(given, inputs) for i, size in zip(subscripts(at), x.sizes)}
        return [known[index] for index in subscripts(result)]

    def map(self, spec, body, *inputs, element=None):
        output = self.empty(self.result_sizes(spec, inputs), element or inputs[0].element)
        return self.generic(spec, lambda *x: [body(*x[:-1])], inputs, [output])[0]

    def reduce(self, spec, body, *inputs, start=0, sizes=None, element=None):
        """`body` takes the running value last."""
        output = self.filled(sizes or self.result_sizes(spec, inputs), element or inputs[0].element, start)
        return self.generic(spec, lambda *x: [body(*x)], inputs, [output])[0]

    def sum(self, spec, x, **options):
        return self.reduce(spec, lambda x, total: total + x, x, **options)

    def einsum(self, spec, a, b, **options):
        return self.reduce(spec, lambda a, b, total: total + a * b, a, b, **options)


def kernel_text(build, inputs: list[np.ndarray], is_dynamic: bool) -> str:
    """`build` takes a Graph and a Tensor for each input, and returns the result."""
    graph = Graph()
    arguments = [graph.argument(array, is_dynamic) for array in inputs]
    result = build(graph, *arguments)
    head = f"func.func @kernel({', '.join(f'{x.name}: {x}' for x in arguments)}) -> {result} {{"
    return "\n".join([head, *graph.lines, f"return {typed([result])}", "}"])
