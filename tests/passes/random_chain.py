"""What the generators of random programs share: arrays, the choice of sizes, and the function's text.

Arguments hold small integers, and each array carries a bound on its elements, so it is known which
results are exact in any order of summation. Only those feed ops that would magnify a rounding.
"""

import math
import random
from dataclasses import dataclass
from typing import Callable, Sequence, TypeVar

T = TypeVar("T")
LARGEST_INPUT = 3
STAGED_SHARE = 0.16
STAGED_SIZES = [[3000], [12, 260], [5, 500], [50, 50], [50, 50], [200, 12], [12, 13, 17], [1, 16, 12, 16]]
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
    is_writable: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(dim.size for dim in self.dims)

    @property
    def is_float(self) -> bool:
        return self.element in EXACT_BELOW


def volume(dims: Sequence[Dim]) -> int:
    return math.prod(max(dim.size, 1) for dim in dims)


def is_exact(element: str, bound: float, *inputs: Array) -> bool:
    return bound < EXACT_BELOW.get(element, math.inf) and all(x.is_exact for x in inputs)


def replaced(items: Sequence[T], position: int, item: T) -> list[T]:
    return [*items[:position], item, *items[position + 1:]]


Step = Callable[[Array], Array]


class Chain:
    """A function that takes `arguments` and then `indices`, and in which each step feeds the next.

    On memrefs there are no results: what would be one is a buffer that is written.
    """

    def __init__(self, seed: int, memref_share: float = 0) -> None:
        self.random, self.name = random.Random(seed), f"f{seed}"
        self.on_memrefs = self.chance(memref_share)
        self.dynamic_share = self.random.choice([0] * 8 + [0.4] * 3 + [1])
        [self.work] = self.random.choices([300, 10_000, 40_000, 300_000, 3_000_000], [70, 70, 56, 3, 1])
        self.arguments: list[Array] = []
        self.indices: list[int] = []
        self.results: list[Array] = []
        self.made: list[Array] = []
        self.lines: list[str] = []

    def write(self, views: list[Step], light: list[Step], heavy: list[Step], staged: list[Step]) -> Array:
        """Loop nests take nearly all of the time to compile, so most programs have few. Some have a step
        of several stages, on an array that is worth tiling."""
        if self.chance(STAGED_SHARE):
            self.work = max(self.work, 100_000)
            sizes = self.random.choice(STAGED_SIZES)
            dims = [self.dim(self.random.choice([size, self.random.randint(size, 2 * size)])) for size in sizes]
            last = self.argument(dims, self.random.choice(["f32"] * 30 + ELEMENTS))
            kinds = self.shuffled([staged, *self.random.choices([views, light, staged, []], [8, 3, 1, 8], k=2)], 1)
        else:
            rank = self.random.choice([0] + [1] * 6 + [2] * 12 + [3] * 4 + [4] * 2)
            last = self.argument(self.dims(rank, self.work // 4), self.random.choice(ELEMENTS))
            [length] = self.random.choices([1, 2, 3, 4, 6, 12], [15, 45, 28, 9, 2.5, 0.5])
            kinds = self.random.choices([views, light, heavy], [58, 36, 6], k=length)
        for steps in filter(None, kinds):
            step = self.random.choice(steps)
            last = step(self.random.choice(self.made) if self.made and self.chance(0.1) else last)
            if volume(last.dims) > 4 * self.work:
                break
        if not self.on_memrefs:
            self.results += [last] + [x for x in self.made if x != last and self.chance(0.04)]
        return last

    def text(self) -> str:
        mark = "" if self.on_memrefs else " {bufferization.writable = true}"
        arguments = [f"{x.name}: {self.type(x)}{mark * x.is_writable}" for x in self.arguments]
        arguments += [f"%n{i}: index" for i in range(len(self.indices))]
        types = ", ".join(self.type(x) for x in self.results)
        start = f"func.func @{self.name}({', '.join(arguments)}) -> ({types}) {{"
        return "\n  ".join([start, *self.lines, f"return {self.typed(self.results) if types else ''}"]) + "\n}\n"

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

    def axis(self, x: Array) -> int:
        return self.random.randrange(len(x.dims))

    def window(self, dim: Dim) -> tuple[int, int, int]:
        """The offset, size and stride of a slice."""
        if not dim.size or self.chance(0.4):
            return 0, dim.size, 1
        offset, stride = self.random.randint(0, min(dim.size - 1, 5)), self.random.choice([1, 1, 1, 2, 3])
        most = (dim.size - offset - 1) // stride + 1
        return offset, self.random.choice([most, most, max(most - 2, 1), self.random.randint(1, most)]), stride

    def reaches(self, x: Array, choices: list[int]) -> list[int]:
        """How much shorter a stencil's result is. It is seldom empty."""
        return [min(self.random.choice(choices), max(size - self.chance(0.9), 0)) for size in x.shape]

    def like(self, dims: Sequence[Dim], element: str) -> Array:
        """An earlier result if one fits, or else a new argument."""
        earlier = [x for x in self.made if x.dims == tuple(dims) and x.element == element]
        return self.random.choice(earlier) if earlier and self.chance(0.6) else self.argument(dims, element)

    # Steps that are the same in every dialect.

    def extract(self, x: Array, windows: Sequence[tuple[int, int, int]]) -> Array:
        raise NotImplementedError

    def join(self, axis: int, pieces: list[Array]) -> Array:
        raise NotImplementedError

    def roll(self, x: Array) -> Array:
        if not x.dims or x.shape[axis := self.axis(x)] < 2:
            return x
        whole, cut = [(0, size, 1) for size in x.shape], self.random.randrange(1, x.shape[axis])
        ends = (cut, x.shape[axis] - cut, 1), (0, cut, 1)
        return self.join(axis, [self.extract(x, replaced(whole, axis, end)) for end in ends])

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

    def argument(self, dims: Sequence[Dim], element: str) -> Array:
        is_strided = self.on_memrefs and self.chance(0.5)
        is_writable = self.on_memrefs or self.chance(0.15)
        x = Array(f"%a{len(self.arguments)}", tuple(dims), element, is_strided=is_strided, is_writable=is_writable)
        self.arguments.append(x)
        return x
