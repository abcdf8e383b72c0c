"""Float sums stay accurate on each path through the scheduler, narrow ones are rounded once, and
products take a bounded amount of scratch memory."""

import kiln
import numpy as np
import pytest

NAMES = {"float16": "f16", "float32": "f32", "float64": "f64", "complex64": "complex<f32>",
         "int8": "i8", "int16": "i16", "int32": "i32"}
ADD = "%r = arith.addf %s, %a : T"
PRODUCT = "%p = arith.mulf %a, %b : T\n%r = arith.addf %s, %p : T"
POSITIVE = "%zero = arith.constant 0.0 : T\n%c = arith.cmpf ogt, %a, %zero : T\n"


def generic(spec, body, arrays, is_dynamic, layout=""):
    """A function that updates the last of `arrays`. `spec` is as einsum's, with commas between
    dimensions and semicolons between operands. The body reads %a, %b and %s, and gives %r."""
    maps = spec.replace("->", ";").split(";")
    loops = sorted({c for c in spec if c in "ijkl"})
    types = ["memref<%s%s%s>" % ("".join(f"{'?' if is_dynamic else n}x" for n in x.shape), NAMES[x.dtype.name],
                                 layout if x is arrays[0] else "") for x in arrays]
    elements = [NAMES[x.dtype.name] for x in arrays]
    names = ["a", "b"][:len(arrays) - 1] + ["s"]
    kinds = ['"parallel"' if loop in maps[-1].split(",") else '"reduction"' for loop in loops]
    return f"""func.func @f({", ".join(f"%m{n}: {t}" for n, t in zip(names, types))}) {{
      linalg.generic {{indexing_maps = [{", ".join(f"affine_map<({','.join(loops)}) -> ({m})>" for m in maps)}],
                      iterator_types = [{", ".join(kinds)}]}}
          ins({", ".join("%m" + n for n in names[:-1])} : {", ".join(types[:-1])}) outs(%ms : {types[-1]}) {{
      ^bb0({", ".join(f"%{n}: {e}" for n, e in zip(names, elements))}):
        {body.replace("T", elements[-1]).replace("A", elements[0])}
        linalg.yield %r : {elements[-1]}
      }}
      return
    }}"""


@pytest.fixture(scope="module")
def engine():
    with kiln.Engine(threads=2) as engine:
        yield engine


def run(engine, spec, body, inputs, out, is_dynamic=True, layout="", **options):
    engine.load(generic(spec, body, [*inputs, out], is_dynamic, layout), name="sum", **options).f(*inputs, out)
    return out


# The spec, the body, the shapes of the operands, and how many terms each result has.
N = 100_003
SUMS = {
    "rows": ("i,j->i", ADD, [(5, N), (5,)], N),
    "short_rows_of_a_whole": ("i,j,k->j", ADD, [(N, 2, 3), (2,)], 3 * N),
    "two_columns": ("i,j->j", ADD, [(N, 2), (2,)], N),
    "streamed_columns": ("i,j->j", ADD, [(701, 4200), (4200,)], 701),
    "product": ("i,k;k,j->i,j", PRODUCT, [(19, 20_001), (20_001, 70), (19, 70)], 20_001),
    "thin_product": ("k,i;k,j->i,j", PRODUCT, [(N, 2), (N, 3), (2, 3)], N),
    "transposed_product": ("i,k;j,k->j,i", PRODUCT, [(70, 5001), (90, 5001), (90, 70)], 5001),
    "convolution": ("i+k,l;k,l,j->i,j", PRODUCT, [(320, 40), (301, 40, 33), (20, 33)], 301 * 40),
    "under_select": ("i->", POSITIVE + "%t = arith.addf %s, %a : T\n%r = arith.select %c, %t, %s : T",
                     [(N,), ()], N),
    "under_if": ("i->", POSITIVE + """%r = scf.if %c -> T {
                   %t = arith.addf %a, %s : T
                   scf.yield %t : T
                 } else { scf.yield %s : T }""", [(N,), ()], N),
    "two_steps": ("i->", "%t = arith.subf %s, %a : T\n%u = arith.addf %a, %a : T\n%r = arith.addf %t, %u : T",
                  [(N,), ()], N),
    "fma": ("i;i->", "%r = math.fma %a, %b, %s : T", [(N,), (N,), ()], N),
    "map_with_mod": ("i,j;i mod 2,j->j", PRODUCT, [(N, 2), (2, 2), (2,)], N),
}


def operands(shapes, dtype, term):
    inputs = [np.full(shape, value, dtype) for shape, value in zip(shapes[:-1], [term, 1])]
    return inputs, np.full(shapes[-1], 3, dtype)


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize("name", SUMS)
def test_a_long_sum_is_accurate(engine, name, is_dynamic):
    spec, body, shapes, count = SUMS[name]
    got = run(engine, spec, body, *operands(shapes, "f4", 0.1), is_dynamic)
    np.testing.assert_allclose(got, 3 + count * float(np.float32(0.1)), rtol=5e-6 if body == PRODUCT else 1e-6)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8"])
@pytest.mark.parametrize("step", [1, 2])
def test_strided_and_complex_sums_are_accurate(engine, dtype, step):
    x = np.full(N * step, 0.1 + 0.3j if dtype == "c8" else 0.1, dtype)[::step]
    body = "%r = complex.add %s, %a : T" if dtype == "c8" else ADD
    got = run(engine, "i->", body, [x], np.zeros((), dtype), layout=", strided<[?], offset: ?>")
    np.testing.assert_allclose(got, N * x[0].item(), rtol=16 * np.finfo(dtype).eps)


def test_a_sum_beside_a_search_is_accurate(engine):
    module = engine.load("""func.func @f(%x: tensor<?xf32>, %z: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
      %r:2 = linalg.reduce ins(%x, %x : tensor<?xf32>, tensor<?xf32>) outs(%z, %z : tensor<f32>, tensor<f32>)
          dimensions = [0] (%a: f32, %b: f32, %s: f32, %m: f32) {
        %t = arith.addf %s, %a : f32
        %c = arith.cmpf ogt, %b, %m : f32
        %u = arith.select %c, %b, %m : f32
        linalg.yield %t, %u : f32, f32
      }
      return %r#0, %r#1 : tensor<f32>, tensor<f32>
    }""", name="sum")
    x = np.full(N, 0.1, "f4")
    x[777] = 5
    np.testing.assert_allclose(module.f(x, np.zeros((), "f4")), [x.sum(dtype="f8"), 5], rtol=2e-6)


@pytest.mark.parametrize("name", ["rows", "two_columns", "product", "under_if"])
def test_an_infinite_term_gives_an_infinite_sum(engine, name):
    spec, body, shapes, _ = SUMS[name]
    inputs, out = operands(shapes, "f4", 1)
    inputs[0].flat[0] = np.inf
    assert run(engine, spec, body, inputs, out).flat[0] == np.inf


@pytest.mark.parametrize("name", SUMS)
def test_a_narrow_sum_is_rounded_once_at_both_levels(engine, name):
    spec, body, shapes, count = SUMS[name]
    wanted = np.float16(3 + count / 8)
    np.testing.assert_array_equal(run(engine, spec, body, *operands(shapes, "f2", 1 / 8)), wanted)
    if count * np.prod(shapes[-1]) < 4e6:
        with kiln.Engine(opt_level=0) as quick:
            np.testing.assert_array_equal(run(quick, spec, body, *operands(shapes, "f2", 1 / 8)), wanted)


def test_a_narrow_sum_may_pass_beyond_its_range(engine):
    x = np.array([60000, 60000, -60000], "f2")
    assert run(engine, "i->", ADD, [x], np.zeros((), "f2")) == 60000


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_strict_fp_keeps_the_order_and_the_type(level, dtype):
    x = np.full(5000, 0.1, dtype)
    with kiln.Engine(opt_level=level, strict_fp=True) as strict:
        assert run(strict, "i->", ADD, [x], np.zeros((), dtype)) == np.cumsum(x)[-1]


def test_a_value_so_far_that_scales_the_term_is_no_sum(engine):
    body = "%p = arith.mulf %a, %s : T\n%r = arith.addf %s, %p : T"
    assert run(engine, "i->", body, [np.ones(10, "f2")], np.ones((), "f2")) == 1024


@pytest.mark.parametrize("name", ["streamed_columns", "product", "transposed_product"])
def test_a_long_sum_does_not_depend_on_the_threads(engine, name):
    spec, body, shapes, _ = SUMS[name]
    inputs = [np.random.default_rng(1).random(shape, "f4") for shape in shapes[:-1]]
    with kiln.Engine(threads=1) as alone:
        results = [run(e, spec, body, inputs, np.zeros(shapes[-1], "f4")) for e in (engine, alone)]
    np.testing.assert_array_equal(*results)


INTEGER_PRODUCT = """%x = arith.extsi %a : A to T
    %y = arith.extsi %b : A to T
    %p = arith.muli %x, %y : T
    %r = arith.addi %s, %p : T"""

# The spec, the operands' shapes and types, and whether the sizes are dynamic.
LARGE = {
    "bytes": ("i,k;k,j->i,j", [(600, 5001), (5001, 3), (600, 3)], "i1", "i4", True),
    "static_shorts": ("i,k;k,j->i,j", [(1300, 5000), (5000, 64), (1300, 64)], "i2", "i4", False),
    "halves": ("i,k;k,j->i,j", [(3, 1_000_001), (1_000_001, 2), (3, 2)], "f2", "f2", True),
    "result_of_halves": ("i,k;k,j->i,j", [(9000, 330), (330, 400), (9000, 400)], "f2", "f2", True),
    "transposed_rows": ("k,i;k,j->i,j", [(5001, 600), (5001, 3), (600, 3)], "f4", "f4", True),
    "transposed_result": ("l,k,i;j,k->l,j,i", [(7001, 64, 5), (64, 64), (7001, 64, 5)], "f4", "f4", False),
    "two_row_loops": ("i,l,k;k,j->l,i,j", [(31, 19, 5001), (5001, 3), (19, 31, 3)], "i1", "i4", True),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_product_stages_a_block_at_a_time(engine, name):
    spec, shapes, given, summed, is_dynamic = LARGE[name]
    inputs = [np.random.default_rng(2).integers(-1, 2, shape, "i1").astype(given) for shape in shapes[:-1]]
    out = np.zeros(shapes[-1], summed)
    text = generic(spec, INTEGER_PRODUCT if summed == "i4" else PRODUCT, [*inputs, out], is_dynamic)
    context = engine.context(threads=1)
    context.call(engine.load(text, name="sum").f, *inputs, out)
    wanted = np.einsum(spec.replace(",", "").replace(";", ","), *(x.astype("f4") for x in inputs), optimize=True)
    np.testing.assert_array_equal(out, wanted.astype(summed))
    assert context.statistics.peak_bytes < 6 << 20


@pytest.mark.parametrize("level", [0, 2])
def test_a_narrow_softmax_may_total_more_than_its_type_holds(level):
    with kiln.Engine(opt_level=level) as engine:
        module = engine.load("""func.func @f(%x: tensor<?xf16>) -> tensor<?xf16> {
          %r = linalg.softmax dimension(0) ins(%x : tensor<?xf16>) outs(%x : tensor<?xf16>) -> tensor<?xf16>
          return %r : tensor<?xf16>
        }""")
        np.testing.assert_array_equal(module.f(np.ones(1 << 17, "f2")), 2.0**-17)
