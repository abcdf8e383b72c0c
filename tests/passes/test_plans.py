"""One kernel for each way in which the scheduler can run one: its plan, and its values against NumPy.
Inputs are small whole numbers, so sums are exact in any order."""

import os
import re
import subprocess
import sys
from pathlib import Path

import kiln
import numpy as np
import pytest

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from graph import kernel_text  # noqa: E402

# Plans depend on the CPU, so they are asserted for one.
CPU = "x86-64-v3" if os.uname().machine == "x86_64" else None
VECTORS = r"of (?!1 )\d+ lanes"

CONTRACTIONS = {
    "split_product": ("split into parts", "ki,kj->ij", (2051, 17), (2051, 32)),
    "split_columns": ("split into parts", "k,kj->j", (1100,), (1100, 300)),
    "streamed_rows": ("registers 3x.*streamed", "ik,kj->ij", (3, 21), (21, 2100)),
    "short_side_as_rows": ("registers 4x.*along the reduction", "ik,jk->ij", (4, 300), (41, 300)),
    "staged_results": ("packed panels.*finished apart", "ik,jk->ij", (64, 200), (700, 200)),
    "tail_of_two_vectors": ("packed panels", "ik,kj->ij", (31, 300), (300, 64 + 37)),
    "planes_interleaved": ("8 lanes in groups of 3", "ci,i->ic", (3, 1001), (1001,)),
    "groups_scaled": ("8 lanes in groups of 3", "ic,i->ic", (1001, 3), (1001,)),
    "pairs_shifted": ("4 lanes in groups of 2", "ic,c->ic", (1001, 2), (2,)),
    "groups_reduced": ("8 lanes in groups of 3", "ikc,k->ic", (203, 2, 3), (2,)),
    "transposed": ("transposed", "ij,i->ji", (37, 29), (37,)),
    "transposed_by_lines": ("16 lanes, transposed", "ij,i->ji", (1030, 1024), (1030,)),
    "strided_lanes": (VECTORS, "ijc,i->ji", (37, 9, 5), (37,)),
    "empty_reduction": (VECTORS, "ik,kj->ij", (40, 0), (0, 70)),
}


@pytest.fixture(scope="module")
def load():
    """Asserts that the plan matches, and gives the function."""
    with kiln.Engine(threads=2, cpu=CPU) as engine:
        def load(text, plan):
            if CPU:
                command = [Path(os.environ["KILN_BUILD"], "kiln"), "opt", "-", "--emit=kernels", "--cpu", CPU]
                report = subprocess.check_output(command, input=text, text=True)
                assert re.search(plan, report) and "plain loops" not in report, report
            return engine.load(text, name="plan").kernel

        yield load


@pytest.fixture
def run(load):
    return lambda plan, build, inputs, is_dynamic: load(kernel_text(build, inputs, is_dynamic), plan)(*inputs)


def whole_numbers(shape):
    return np.random.default_rng(len(shape)).integers(-3, 4, shape).astype("f4")


@pytest.mark.parametrize("name", CONTRACTIONS)
def test_a_contraction_is_exact(run, name):
    plan, spec, *shapes = CONTRACTIONS[name]
    inputs = [whole_numbers(shape) for shape in shapes]

    def build(g, a, b):
        is_reduction = set(spec.split("->")[0]) - set(spec.split("->")[1]) != {","}
        return g.einsum(spec, a, b) if is_reduction else g.map(spec, lambda a, b: a * b, a, b)

    np.testing.assert_array_equal(run(plan, build, inputs, name == "tail_of_two_vectors"), np.einsum(spec, *inputs))


@pytest.mark.parametrize("spec, shapes", [("ik,k->i", [(130, 1031), (1031,)]),
                                          ("bik,bk->bi", [(3, 46, 5000), (3, 5000)])])
def test_long_rows_are_read_far_apart_on_zen(spec, shapes):
    inputs = [whole_numbers(shape) for shape in shapes]
    text = kernel_text(lambda g, a, b: g.einsum(spec, a, b), inputs, False)
    command = [Path(os.environ["KILN_BUILD"], "kiln"), "opt", "-", "--emit=kernels", "--cpu", "znver4"]
    assert "rows far apart" in subprocess.check_output(command, input=text, text=True)
    with kiln.Engine(threads=2) as engine:
        np.testing.assert_array_equal(engine.load(text).kernel(*inputs), np.einsum(spec, *inputs))


NARROW_PRODUCTS = {
    "pairs": ("in pairs", "ik,kj->ij", (37, 2500), (2500, 150)),
    "odd_depth": ("summed as floats", "ik,kj->ij", (37, 301), (301, 150)),
    "few_columns": ("in pairs", "ik,kj->ij", (37, 600), (600, 11)),
    "rows_transposed": ("in pairs", "ki,kj->ij", (300, 37), (300, 150)),
    "columns_transposed": ("summed as floats", "ik,jk->ij", (37, 300), (150, 300)),
    "outer_loop_paired": ("in pairs", "ikl,lkj->ij", (37, 50, 7), (7, 50, 150)),
}


def narrow_numbers(shape, dtype):
    """Half of them are the type's extremes."""
    random, limits = np.random.default_rng(shape), np.iinfo(dtype)
    numbers = random.integers(2 * limits.min - limits.max // 2, limits.max * 3 // 2, shape)
    return numbers.clip(limits.min, limits.max).astype(dtype)


def narrow_sum(spec, extension, **options):
    def body(a, b, total):
        return total + a.cast(extension, "i32") * b.cast(extension, "i32")

    return lambda g, a, b: g.reduce(spec, body, a, b, element="i32", **options)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("name", NARROW_PRODUCTS)
def test_narrow_products_wrap_as_32_bit_ones_do(run, name, dtype):
    plan, spec, *shapes = NARROW_PRODUCTS[name]
    if dtype == "u2" or (dtype == "i2" and plan != "in pairs"):
        plan = r"packed panels(?!.*(pairs|floats))"
    inputs = [narrow_numbers(shape, dtype) for shape in shapes]
    build = narrow_sum(spec, "extsi" if dtype[0] == "i" else "extui")
    np.testing.assert_array_equal(run(plan, build, [x.view("i" + dtype[1]) for x in inputs], False),
                                  np.einsum(spec, *(x.astype("i4") for x in inputs)))


@pytest.mark.parametrize("channels", [3, 20])
def test_a_convolution_of_bytes_is_exact(run, channels):
    x, w = narrow_numbers((13, 12, channels), "i1"), narrow_numbers((2, 3, channels, 70), "i1")
    patches = np.lib.stride_tricks.sliding_window_view(x.astype("i4"), (2, 3), (0, 1))
    build = narrow_sum("h+p w+q c,pqcf->hwf", "extsi", sizes=(12, 10, 70))
    np.testing.assert_array_equal(run("in pairs", build, [x, w], False), np.einsum("hwcpq,pqcf->hwf", patches, w))


@pytest.mark.parametrize("size", [5003, 9003])
@pytest.mark.parametrize("is_dynamic", [False, True])
def test_a_search_that_skips_finds_the_first_of_equals_and_passes_over_nans(run, is_dynamic, size):
    x = np.stack([whole_numbers((size,)), np.arange(size, dtype="f4"), np.zeros(size, "f4")])
    x[2, [5, 4000]], x[2, [2500, 2501, size - 1]] = np.nan, 1

    def build(g, x):
        def body(x, most, where):
            wins = x > most
            return [wins.select(x, most), wins.select(g.index(1).cast("index_cast", "i32"), where)]

        return g.generic("ij->i", body, [x], [g.filled(x.sizes[:1], kind, -9) for kind in ("f32", "i32")])[1]

    plan = VECTORS if is_dynamic else "skipping"
    np.testing.assert_array_equal(run(plan, build, [x], is_dynamic), np.nanargmax(x, 1))


@pytest.mark.parametrize("shape", [(0, 5), (5, 0), (300, 3), (7, 9000)])
def test_a_chain_fits_its_tile_to_dynamic_sizes(run, shape):
    def build(g, x):
        squares = g.map("ij,i->ij", lambda x, total: (x - total) * x, x, g.sum("ij->i", x))
        return g.map("ij,i->ij", lambda x, total: x + total, squares, g.sum("ij->i", squares))

    x = whole_numbers(shape)
    squares = (x - x.sum(1, keepdims=True)) * x
    np.testing.assert_array_equal(run("for each tile", build, [x], True), squares + squares.sum(1, keepdims=True))


def generic(maps, kinds, inputs, outputs, body, on="tensor"):
    """A function of one linalg.generic. Its operands are %x0 and so on, and their elements %a, %b and so on.
    An operand that has no map is left for the body."""
    types = [f"{on}<{shape}>" for shape in inputs + outputs]
    used = [i for i, indices in enumerate(maps) if indices is not None]
    loops = ", ".join("ijkl"[:len(kinds)])

    def listed(numbers):
        return f"{', '.join(f'%x{i}' for i in numbers)} : {', '.join(types[i] for i in numbers)}"

    given = used[:-len(outputs)]
    results = ", ".join(types[len(inputs):] if on == "tensor" else [])
    names = ", ".join(f"%r{i}" for i in range(len(outputs)))
    elements = [re.sub(r"^([\d?]+x)*|,.*", "", (inputs + outputs)[i]) for i in used]
    return f"""func.func @kernel({', '.join(f'%x{i}: {t}' for i, t in enumerate(types))}) -> ({results}) {{
        {f'{names} = ' if results else ''}linalg.generic {{
            indexing_maps = [{', '.join(f'affine_map<({loops}) -> ({maps[i]})>' for i in used)}],
            iterator_types = [{', '.join('"parallel"' if kind == 'p' else '"reduction"' for kind in kinds)}]}}
            ins({listed(given)}) outs({listed(used[-len(outputs):])}) {{
        ^bb0({', '.join(f'%{name}: {element}' for name, element in zip('abcd', elements))}):
            {body}
        }} {f'-> ({results}) return {names} : {results}' if results else 'return'}
    }}"""


PICK = "%at = arith.index_cast %a : i32 to index\n"
MULTIPLY_ADD = "%p = arith.mulf %a, %b : f32\n%s = arith.addf %p, %c : f32\nlinalg.yield %s : f32"
LOOKUPS = {
    "elements": (
        "8 lanes, checked,", lambda table, at: table[at, 0], (1003,),
        generic([None, "i", "i"], "p", ["50x270xf32", "1003xi32"], ["1003xf32"], PICK + """
            %zero = arith.constant 0 : index
            %v = tensor.extract %x0[%at, %zero] : tensor<50x270xf32>
            linalg.yield %v : f32""")),
    "rows": (
        "8 lanes, checked ahead", lambda table, at: table[at], (33,),
        generic([None, "i", "i, j"], "pp", ["50x270xf32", "33xi32"], ["33x270xf32"], PICK + """
            %j = linalg.index 1 : index
            %v = tensor.extract %x0[%at, %j] : tensor<50x270xf32>
            linalg.yield %v : f32""")),
    "sum": (
        "8 lanes, split into parts", lambda table, at: table[at, 0].sum(), (150001,),
        generic([None, "i", ""], "r", ["50x270xf32", "150001xi32"], ["f32"], PICK + """
            %zero = arith.constant 0 : index
            %v = tensor.extract %x0[%at, %zero] : tensor<50x270xf32>
            %s = arith.addf %b, %v : f32
            linalg.yield %s : f32""")),
    "product": (
        "packed panels.*checked ahead", lambda table, at: table[:, :64] @ table[at], (64,),
        generic([None, "k", "i, j"], "ppr", ["50x270xf32", "64xi32"], ["50x270xf32"], PICK + """
            %i = linalg.index 0 : index
            %j = linalg.index 1 : index
            %k = linalg.index 2 : index
            %u = tensor.extract %x0[%i, %k] : tensor<50x270xf32>
            %v = tensor.extract %x0[%at, %j] : tensor<50x270xf32>
            %p = arith.mulf %u, %v : f32
            %s = arith.addf %b, %p : f32
            linalg.yield %s : f32""")),
}


@pytest.mark.parametrize("name", LOOKUPS)
def test_a_lookup_is_checked_in_vector_code_and_names_the_index_at_fault(load, name):
    plan, reference, shape, text = LOOKUPS[name]
    kernel, table = load(text, plan), whole_numbers((50, 270))
    at = np.random.default_rng(0).integers(0, 50, shape, "i4")
    want = np.asarray(reference(table, at))
    np.testing.assert_array_equal(kernel(table, at, np.zeros_like(want)), want)
    for place, index in (0, 50), (13, -7), (-1, 2**31 - 1):
        wrong = at.copy()
        wrong[place] = index
        with pytest.raises(kiln.Error, match=f"index {index} "):
            kernel(table, wrong, np.zeros_like(want))


STRIDED = "f32, strided<[?, ?], offset: ?>"


@pytest.mark.parametrize("view", [np.asarray, np.asfortranarray, lambda x: np.repeat(x, 3, 1)[:, ::-1].copy()[:, ::-3]])
@pytest.mark.parametrize("maps, kinds, spec", [(["i, k", "k, j", "i, j"], "ppr", "ik,kj->ij"),
                                               (["i, j", "i, j", "i, j"], "pp", "ij,ij->ij"),
                                               (["i, j", "i, j", "i, 0"], "pr", "ij,ij->i")])
def test_any_innermost_stride_gets_vectors_and_threads(load, view, maps, kinds, spec):
    text = generic(maps, kinds, [f"?x?x{STRIDED}"] * 2, [f"?x?x{STRIDED}"], MULTIPLY_ADD, "memref")
    a, b = whole_numbers((141, 141)), whole_numbers((141, 141)).T.copy()
    want = np.einsum(spec, a, b).reshape(141, -1)
    out = view(np.zeros_like(want))
    load(text, f"for other strides, .*{VECTORS}.*any thread")(view(a), view(b), out)
    np.testing.assert_array_equal(out, want)


@pytest.mark.parametrize("step", [1, 2])
def test_an_output_at_a_sum_of_loops_gets_vectors_along_the_longest(load, step):
    size = 999 * step + 5
    text = generic(["i", "j", f"i * {step} + j"], "pr", ["1000xf32", "5xf32"], [f"{size}xf32"], MULTIPLY_ADD)
    x, w, spread = whole_numbers((1000,)), whole_numbers((5,)), np.zeros(size - 4, "f4")
    spread[::step] = x
    got = load(text, f"{VECTORS}, within ordered loops" if step == 1 else "ordered loops")(x, w, np.ones(size, "f4"))
    np.testing.assert_array_equal(got, np.convolve(spread, w) + 1)


def test_updates_whose_order_shows_keep_it(load):
    body = "%s = arith.subf %a, %b : f32\nlinalg.yield %s : f32"
    x, want = whole_numbers((30, 45)), np.zeros(74, "f4")
    for i, row in enumerate(x):
        want[i:i + 45] = row - want[i:i + 45]
    kernel = load(generic(["i, j", "i + j"], "pp", ["30x45xf32"], ["74xf32"], body), f"{VECTORS}, within ordered")
    np.testing.assert_array_equal(kernel(x, np.zeros(74, "f4")), want)


def test_outputs_over_different_loops_get_a_kernel_each(load):
    body = "%r = arith.addf %a, %b : f32\n%s = arith.addf %a, %c : f32\nlinalg.yield %r, %s : f32, f32"
    text = generic(["i, j", "i", "j"], "rr", ["300x200xf32"], ["300xf32", "200xf32"], body)
    x = whole_numbers((300, 200))
    rows, columns = load(text, f"(?s)along the reduction.*{VECTORS}")(x, np.ones(300, "f4"), np.zeros(200, "f4"))
    np.testing.assert_array_equal(rows, x.sum(1) + 1)
    np.testing.assert_array_equal(columns, x.sum(0))


def test_a_callers_buffers_get_a_kernel_each_only_where_they_lie_apart():
    m, row = "memref<9x200xf32>", "memref<9xf32>"
    text = f"""func.func @f(%x: {m}, %y: {m}, %sums: {row}) {{
      linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>,
                                        affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}}
          ins(%x : {m}) outs(%y, %sums : {m}, {row}) {{
      ^bb0(%a: f32, %b: f32, %c: f32):
        %twice = arith.addf %a, %a : f32  %sum = arith.addf %a, %c : f32
        linalg.yield %twice, %sum : f32, f32 }}
      return }}"""
    command = [Path(os.environ["KILN_BUILD"], "kiln"), "opt", "-", "--emit=kernels"]
    assert "along the reduction" in subprocess.check_output(command, input=text, text=True)
    function, x = kiln.Engine().load(text).f, np.ones((9, 200), "f4")
    for y in (np.zeros_like(x), x):
        sums = np.zeros(9, "f4")
        function(x, y, sums)
        assert (y == 2).all() and (sums == 200).all()


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize("shape, low, high", [((40, 100, 1), (1, 1), (1, 1)), ((20, 131, 1), (0, 9), (3, 0)),
                                              ((30, 100, 3), (2, 2), (2, 2)), ((17, 77, 6), (0, 1), (1, 3))])
def test_the_interior_of_a_padded_operand_has_no_guards(load, is_dynamic, shape, low, high):
    want = np.pad(whole_numbers(shape), [*zip(low, high), (0, 0)], constant_values=7) ** 2
    given, padded = (f"tensor<{'?x?' if is_dynamic else f'{h}x{w}'}x{c}xf32>" for h, w, c in (shape, want.shape))
    text = f"""func.func @kernel(%x: {given}) -> {padded} {{
        %seven = arith.constant 7.0 : f32
        %y = tensor.pad %x low{[*low, 0]} high{[*high, 0]} {{
            ^bb0(%i: index, %j: index, %k: index): tensor.yield %seven : f32
        }} : {given} to {padded}
        %z = arith.mulf %y, %y : {padded}
        return %z : {padded}
    }}"""
    kernel = load(text, "with borders apart")
    np.testing.assert_array_equal(kernel(whole_numbers(shape)), want)
    for small in [(0, 0, shape[2]), (1, 2, shape[2])] if is_dynamic else []:
        want = np.pad(whole_numbers(small), [*zip(low, high), (0, 0)], constant_values=7) ** 2
        np.testing.assert_array_equal(kernel(whole_numbers(small)), want)


@pytest.mark.parametrize("is_unique", [False, True])
def test_a_scatter_has_vectors_along_its_window_and_threads_if_no_updates_meet(load, is_unique):
    text = f"""func.func @kernel(%x: tensor<5000x40xf32>, %at: tensor<3000x1xi32>, %new: tensor<3000x40xf32>)
            -> tensor<5000x40xf32> {{
        %y = "stablehlo.scatter"(%x, %at, %new) <{{unique_indices = {str(is_unique).lower()},
            scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0],
                scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}}> ({{
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
            %c = stablehlo.subtract %b, %a : tensor<f32>
            stablehlo.return %c : tensor<f32>
        }}) : (tensor<5000x40xf32>, tensor<3000x1xi32>, tensor<3000x40xf32>) -> tensor<5000x40xf32>
        return %y : tensor<5000x40xf32>
    }}"""
    x, new = whole_numbers((5000, 40)), whole_numbers((3000, 40))
    at = np.random.default_rng(0).choice(5100, (3000, 1), replace=not is_unique).astype("i4")
    want = x.copy()
    for (row,), update in zip(at, new):
        want[row:row + 1] = update - want[row:row + 1]
    plan = f"{VECTORS}, in a parallel loop" if is_unique else f"{VECTORS}(?!.*parallel loop)"
    np.testing.assert_array_equal(load(text, plan)(x, at, new), want)


def test_the_rows_of_a_sliding_window_make_a_tall_tile(run):
    x, w = whole_numbers((9, 16, 24)), whole_numbers((3, 3, 24))
    patches = np.lib.stride_tricks.sliding_window_view(x, (3, 3), (0, 1))
    got = run("registers 7x1", lambda g, x, w: g.einsum("h+p w+q c,pqc->hwc", x, w, sizes=(7, 14, 24)), [x, w], False)
    np.testing.assert_array_equal(got, np.einsum("hwcpq,pqc->hwc", patches, w))


@pytest.mark.parametrize("part, dtype", [("f32", "c8"), ("f64", "c16")])
@pytest.mark.parametrize("maps, kinds, spec, shape", [(["i, k", "k, j", "i, j"], "ppr", "ik,kj->ij", "37x37"),
                                                      (["i, j", "j, i", "i, j"], "pp", "ij,ji->ij", "37x37"),
                                                      (["i, j", "i, j", "i"], "pr", "ij,ij->i", "37")])
def test_complex_numbers_are_taken_apart_into_vectors(load, part, dtype, maps, kinds, spec, shape):
    z = f"complex<{part}>"
    body = f"""%unit = complex.constant [0.0 : {part}, 1.0 : {part}] : {z}
        %is_unit = complex.eq %a, %unit : {z}
        %negated = complex.neg %a : {z}
        %left = arith.select %is_unit, %negated, %a : {z}
        %right = complex.conj %b : {z}
        %p = complex.mul %left, %right : {z}
        %s = complex.add %c, %p : {z}
        linalg.yield %s : {z}"""
    a = (whole_numbers((37, 37)) + 1j * whole_numbers((37, 37)).T).astype(dtype)
    want = np.einsum(spec, np.where(a == 1j, -a, a), (a + 1).conj())
    kernel = load(generic(maps, kinds, [f"37x37x{z}"] * 2, [f"{shape}x{z}"], body), f"{VECTORS}.*any thread")
    np.testing.assert_array_equal(kernel(a, a + 1, np.full_like(want, 2j)), want + 2j)
