"""What the kernel graph reads through, joins and tiles: its plan, its memory, and the values."""

import os
import re
import subprocess
from pathlib import Path

import kiln
import numpy as np
import pytest

KILN = Path(os.environ["KILN_BUILD"], "kiln")
SMALL_PEAK = 2 << 20


class Program:
    """Writes StableHLO on f32, and works out the same in NumPy."""

    def __init__(self, *shapes):
        self.lines, self.values = [], {}
        random = np.random.default_rng(len(shapes))
        self.inputs = [self.name(random.standard_normal(shape, "f4")) for shape in shapes]

    def name(self, value):
        self.values[f"%v{len(self.values)}"] = value
        return f"%v{len(self.values) - 1}"

    def type(self, x):
        return f"tensor<{''.join(f'{size}x' for size in self.values[x].shape)}f32>"

    def op(self, text, compute, *operands):
        result = self.name(np.asarray(compute(*(self.values[x] for x in operands)), "f4"))
        types = ", ".join(map(self.type, operands))
        self.lines.append(f"{result} = stablehlo.{text.format(*operands)} : ({types}) -> {self.type(result)}")
        return result

    def constant(self, value):
        result = self.name(np.float32(value))
        self.lines.append(f"{result} = stablehlo.constant dense<0x{np.float32(value).view('u4'):08X}> : tensor<f32>")
        return result

    def map(self, name, *operands):
        compute = getattr(np, {"exponential": "exp"}.get(name, name))
        return self.op(f"{name} {', '.join(['{}'] * len(operands))}", compute, *operands)

    def slice(self, x, *ranges):
        text = ", ".join(f"{start}:{end}" for start, end in ranges)
        return self.op(f"slice {{}} [{text}]", lambda x: x[tuple(slice(*r) for r in ranges)], x)

    def pad(self, x, widths):
        text = f"pad {{}}, {{}}, low = {widths}, high = {widths}, interior = {[0] * len(widths)}"
        return self.op(text, lambda x, _: np.pad(x, [(w, w) for w in widths]), x, self.constant(0))

    def concat(self, axis, *pieces):
        text = f"concatenate {'{}, ' * len(pieces)}dim = {axis}"
        return self.op(text, lambda *pieces: np.concatenate(pieces, axis), *pieces)

    def roll(self, x, shift, axis):
        whole = [(0, size) for size in self.values[x].shape]
        size = whole[axis][1]
        ends = ([*whole[:axis], part, *whole[axis + 1:]] for part in ((size - shift, size), (0, size - shift)))
        return self.concat(axis, *(self.slice(x, *ranges) for ranges in ends))

    def reshape(self, x, *shape):
        return self.op("reshape {}", lambda x: x.reshape(shape), x)

    def broadcast(self, x, shape, dims):
        others = [dim for dim in range(len(shape)) if dim not in dims]
        return self.op(f"broadcast_in_dim {{}}, dims = {dims}",
                       lambda x: np.broadcast_to(np.expand_dims(x, others), shape), x)

    def reduce(self, x, name, *dims):
        return self.op(f"reduce({{}} init: {{}}) applies stablehlo.{name} across dimensions = {list(dims)}",
                       lambda x, _: getattr(np, name).reduce(x, dims, "f8"), x,
                       self.constant(-np.inf if name == "maximum" else 0))

    def dot(self, a, b, along=0):
        return self.op(f"dot_general {{}}, {{}}, contracting_dims = [1] x [{along}]",
                       lambda a, b: a @ (b.T if along else b), a, b)

    def convolve(self, x, w, stride=1, layout="b, 0, 1, f"):
        def compute(x, w):
            x = x.transpose(0, 2, 3, 1) if layout[3] == "f" else x
            windows = np.lib.stride_tricks.sliding_window_view(x, w.shape[:2], (1, 2))[:, ::stride, ::stride]
            y = np.tensordot(windows, w, ((4, 5, 3), (0, 1, 2)))
            return y.transpose(0, 3, 1, 2) if layout[3] == "f" else y

        return self.op(f"convolution({{}}, {{}}) dim_numbers = [{layout}]x[0, 1, i, o]->[{layout}], "
                       f"window = {{{{stride = [{stride}, {stride}]}}}} "
                       "{{batch_group_count = 1 : i64, feature_group_count = 1 : i64}}", compute, x, w)

    def stencil(self, x):
        rows, columns = self.values[x].shape
        taps = [self.slice(x, (i, rows - 2 + i), (j, columns - 2 + j)) for i, j in ((0, 1), (2, 1), (1, 0), (1, 2))]
        return self.map("tanh", self.map("add", self.map("add", *taps[:2]), self.map("subtract", *taps[2:])))

    def attention(self, q, k, v, mask=None):
        scores = self.dot(q, k, 1) if mask is None else self.map("add", self.dot(q, k, 1), mask)
        shape = self.values[scores].shape
        greatest = self.broadcast(self.reduce(scores, "maximum", 1), shape, [0])
        powers = self.map("exponential", self.map("subtract", scores, greatest))
        return self.dot(self.map("divide", powers, self.broadcast(self.reduce(powers, "add", 1), shape, [0])), v)

    def text(self, results):
        types = ", ".join(map(self.type, results))
        arguments = ", ".join(f"{x}: {self.type(x)}" for x in self.inputs)
        return "\n".join([f"func.func @main({arguments}) -> ({types}) {{", *self.lines,
                          f"return {', '.join(results)} : {types}", "}"])

    def check(self, *results):
        """Gives the plan's kernels, and the memory that a call takes beyond its results."""
        wanted = [self.values[x] for x in results]
        with kiln.Engine(threads=2) as engine:
            context = engine.context()
            got = context.call(engine.load(self.text(results)).main, *(self.values[x] for x in self.inputs))
            peak = context.statistics.peak_bytes - sum(x.nbytes for x in wanted)
        for x, y in zip(got if len(results) > 1 else [got], wanted):
            np.testing.assert_allclose(x, y, rtol=0, atol=2e-5 * abs(y).max())
        plan = subprocess.run([KILN, "opt", "-", "--emit=kernels"], input=self.text(results), text=True,
                              capture_output=True, check=True).stdout
        assert "plain loops" not in plan
        return [kernel for kernel in plan.split("kernel of ") if "stores" in kernel], peak


def test_only_the_slice_of_a_producer_is_computed():
    p = Program((300, 200))
    kernels, peak = p.check(p.slice(p.map("exponential", *p.inputs), (10, 30), (5, 105)))
    assert len(kernels) == 1 and "loops 20x100" in kernels[0] and peak == 0


def test_pads_and_concatenations_are_read_through():
    p = Program((50, 30), (50, 40), (54, 72))
    a, b, c = p.inputs
    kernels, peak = p.check(p.map("multiply", p.pad(p.concat(1, a, b), [2, 1]), c))
    assert len(kernels) == 1 and not re.search(r"\b1 lanes", kernels[0]) and peak == 0


def test_two_stencils_keep_a_few_rows_between_them():
    p = Program((2000, 2000))
    kernels, peak = p.check(p.stencil(p.stencil(*p.inputs)))
    assert len(kernels) == 2 and "for each tile" in kernels[0] and peak < SMALL_PEAK


def test_a_sum_and_a_sum_of_squares_are_one_pass():
    p = Program((100, 700))
    [x] = p.inputs
    kernels, _ = p.check(p.reduce(x, "add", 1), p.reduce(p.map("multiply", x, x), "add", 1))
    assert len(kernels) == 1 and kernels[0].count("stores") == 2


def test_three_products_of_one_input_are_one_pass():
    p = Program((50, 96), (96, 80), (96, 80), (96, 80))
    kernels, _ = p.check(*(p.dot(p.inputs[0], w) for w in p.inputs[1:]))
    assert len(kernels) == 1 and kernels[0].count("stores") == 3


def test_long_attention_takes_its_softmax_by_blocks():
    """NumPy works out only 67 queries, which then repeat."""
    p = Program((67, 64), (8192, 64), (8192, 64))
    result = p.attention(*p.inputs)
    p.lines = [line.replace("<67x", "<8192x") for line in p.lines]
    for x in (p.inputs[0], result):
        p.values[x] = np.resize(p.values[x], (8192, 64))
    kernels, peak = p.check(result)
    assert any("blocks of" in kernel for kernel in kernels) and peak < SMALL_PEAK


def test_a_running_softmax_passes_over_blocks_that_are_masked():
    p = Program((203, 16), (9001, 16), (9001, 24), (203, 9001))
    p.values[p.inputs[3]][::2, :5000] = p.values[p.inputs[3]][1::3, 6000:] = -np.inf
    kernels, _ = p.check(p.attention(*p.inputs))
    assert any("blocks of" in kernel for kernel in kernels)


def test_a_padded_strided_convolution_of_a_concatenation_stages_a_tile():
    p = Program((1, 256, 256, 16), (1, 256, 256, 16), (3, 3, 32, 32))
    a, b, w = p.inputs
    kernels, peak = p.check(p.convolve(p.pad(p.concat(3, a, b), [0, 1, 1, 0]), w, 2))
    assert len(kernels) == 2 and "for each tile" in kernels[0] and peak < SMALL_PEAK


@pytest.mark.parametrize("channels", [1, 16])
def test_a_reduction_reads_through_an_upsampling_and_a_roll(channels):
    p = Program((512, 1024 // channels, channels))
    doubled = p.broadcast(*p.inputs, (512, 2, 1024 // channels, 2, channels), [0, 2, 4])
    image = p.roll(p.roll(p.reshape(doubled, 1024, 2048 // channels, channels), 3, 0), 5, 1)
    kernels, peak = p.check(p.reduce(p.map("multiply", image, image), "add", 0))
    assert len(kernels) == 1 and not re.search(r"\b1 lanes", kernels[0]) and peak < SMALL_PEAK


def test_convolutions_keep_their_channels_last_between_them():
    p = Program((1, 16, 20, 20), (3, 3, 16, 32), (3, 3, 32, 16))
    x, first, second = p.inputs
    middle = p.map("abs", p.convolve(x, first, layout="b, f, 0, 1"))
    kernels, _ = p.check(p.convolve(p.pad(middle, [0, 0, 1, 1]), second, layout="b, f, 0, 1"))
    assert "1x18x18x32xf32 whole, with dimension 1 last" in kernels[0]


def test_a_scatter_computes_its_updates_as_it_goes():
    p = Program((100, 48), (20000,), (48,))
    table, rows, columns = p.inputs
    updates = p.map("multiply", p.broadcast(rows, (20000, 48), [0]), p.broadcast(columns, (20000, 48), [1]))
    p.lines += ["%all = stablehlo.iota dim = 0 : tensor<20000x1xi32>",
                "%hundred = stablehlo.constant dense<100> : tensor<20000x1xi32>",
                "%at = stablehlo.remainder %all, %hundred : tensor<20000x1xi32>"]
    result = p.name(p.values[table] + p.values[updates].reshape(200, 100, 48).sum(0))
    p.lines.append(f"""{result} = "stablehlo.scatter"({table}, %at, {updates}) ({{
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
          %sum = stablehlo.add %a, %b : tensor<f32>
          stablehlo.return %sum : tensor<f32>
        }}) {{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0],
            scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}}
        : ({p.type(table)}, tensor<20000x1xi32>, {p.type(updates)}) -> {p.type(result)}""")
    kernels, peak = p.check(result)
    assert not any("20000x48" in kernel for kernel in kernels) and peak < SMALL_PEAK


def test_a_reshape_before_a_narrow_reduction_keeps_its_source_to_a_tile():
    p = Program((720, 1280, 3))
    squares = p.reshape(p.map("tanh", *p.inputs), 360, 2, 640, 2, 3)
    _, peak = p.check(p.reduce(squares, "add", 1, 3))
    assert peak < SMALL_PEAK


def test_short_rows_are_finished_in_vectors():
    p = Program((1003, 64))
    kernels, _ = p.check(p.map("exponential", p.map("tanh", p.reduce(*p.inputs, "add", 1))))
    assert len(kernels) == 1 and "along the reduction, finished apart" in kernels[0]


def test_a_long_chain_of_rolls_is_stored_now_and_then():
    p = Program((40, 64))
    [x] = p.inputs
    for _ in range(12):
        x = p.roll(x, 3, 1)
    kernels, _ = p.check(p.map("abs", x))
    assert 1 < len(kernels) < 6 and "too many pieces" in kernels[0]


def test_an_index_of_many_nested_divisions_compiles():
    text, places = "i", np.arange(800)
    for depth in range(19):
        text = f"({text} + i) mod {1009 - 2 * depth}"
        places = (places + np.arange(800)) % (1009 - 2 * depth)
    with kiln.Engine() as engine:
        module = engine.load(f"""func.func @f(%x: tensor<1009xi64>, %y: tensor<800xi64>) -> tensor<800xi64> {{
            %r = linalg.generic {{indexing_maps = [affine_map<(i) -> ({text})>, affine_map<(i) -> (i)>],
              iterator_types = ["parallel"]}} ins(%x : tensor<1009xi64>) outs(%y : tensor<800xi64>) {{
              ^bb0(%a: i64, %b: i64): linalg.yield %a : i64 }} -> tensor<800xi64>
            return %r : tensor<800xi64> }}""")
        assert np.array_equal(module.f(np.arange(1009), np.arange(800)), places)


def test_bytes_that_are_spread_into_groups_compile():
    with kiln.Engine() as engine:
        module = engine.load("""func.func @f(%x: tensor<75xi8>) -> tensor<75x3xi8> {
            %spread = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<75xi8>) -> tensor<75x3xi8>
            %zero = stablehlo.constant dense<0> : tensor<75x3xi8>
            %r = stablehlo.maximum %spread, %zero : tensor<75x3xi8>
            return %r : tensor<75x3xi8> }""")
        x = np.arange(-30, 45, dtype="i1")
        assert (module.f(x) == np.maximum(x, 0)[:, None]).all()
