"""How many allocations and copies a call makes, as its context counts them."""

from pathlib import Path

import kiln
import numpy as np
import pytest
from watched_heap import WatchedHeap

TESTS = Path(__file__).parents[2]
LOOPS = (TESTS / "cases/programs/core/loops-update-in-place.mlir").read_text()
N = 4096
ROW = 4 * N  # bytes
PRELUDE = f"""!t = tensor<{N}xf32>
    !d = tensor<?xf32>
"""
CONSTANTS = "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index"


@pytest.fixture(params=[0, 2], ids=["O0", "O2"])
def engine(request):
    with kiln.Engine(opt_level=request.param, threads=1) as engine:
        yield engine


def counts(engine, function, *arguments, out=None):
    """The allocations and the bytes copied."""
    context = engine.context(threads=1)
    context.call(function, *arguments, out=out)
    return context.statistics.allocations, context.statistics.bytes_copied


def row(value=1):
    return np.full(N, value, np.float32)


def kernel(engine, name):
    return engine.load_file(TESTS / f"bench/kernels/{name}.mlir").kernel


def test_loops_update_in_place(engine):
    """The tensors are made too large for the stack."""
    t = f"tensor<{N}xi32>"
    own = f"{t} {{bufferization.writable = true}}"
    functions = LOOPS[: LOOPS.index("func.func @main")].replace("tensor<4xi32>", t)
    module = engine.load(f"""{functions}
        func.func @bumps(%t: {own}) -> {t} {{ %r = call @bump(%t) : ({t}) -> {t} return %r : {t} }}
        func.func @keeps(%t: {own}) -> ({t}, {t}) {{
          %r:2 = call @bump_and_keep(%t) : ({t}) -> ({t}, {t}) return %r#0, %r#1 : {t}, {t} }}
        func.func @swaps(%a: {own}, %b: {own}, %n: index) -> {t} {{
          %r = call @fibonacci(%a, %b, %n) : ({t}, {t}, index) -> {t} return %r : {t} }}""")
    a, b = np.ones(N, np.int32), np.ones(N, np.int32)
    assert counts(engine, module.bumps, a) == (0, 0)
    assert counts(engine, module.keeps, a) == (1, ROW)
    for steps in (0, 1, 50):
        assert counts(engine, module.swaps, a, b, steps) == (0, 0)


def test_jacobi_copies_only_its_two_starting_grids(engine):
    grid = np.ones((514, 514), np.float32)
    assert counts(engine, kernel(engine, "jacobi"), grid, out=np.empty_like(grid)) == (0, 2 * grid.nbytes)


def test_histogram_copies_nothing(engine):
    data = np.zeros(1 << 20, np.int8)
    assert counts(engine, kernel(engine, "histogram"), data, out=np.empty(256, np.int32)) == (0, 0)


def loop(steps):
    return f"""%zeros = tensor.splat %x : !t  %end = arith.constant {steps} : index
        %ones = math.exp %a : !t
        %r, %other = scf.for %i = %c0 to %end step %c1 iter_args(%p = %zeros, %q = %ones) -> (!t, !t) {{
          %sum = linalg.add ins(%p, %q : !t, !t) outs(%p : !t) -> !t
          scf.yield %q, %sum : !t, !t }}"""


# Each defines %r, and is given with its type.
RESULTS = {
    "dynamic": ("!d", "%r = math.exp %d : !d"),
    "reshaped": ("tensor<?x2xf32>", """%e = math.exp %d : !d  %size = tensor.dim %d, %c0 : !d
        %two = arith.constant 2 : index  %half = arith.divui %size, %two : index
        %r = tensor.expand_shape %e [[0, 1]] output_shape [%half, 2] : !d into tensor<?x2xf32>"""),
    "either_branch": ("!d", """%r = scf.if %c -> !d { %e = math.exp %d : !d scf.yield %e : !d }
        else { %e = math.log %d : !d scf.yield %e : !d }"""),
    "perhaps_changed": ("!t", """%e = math.exp %a : !t
        %r = scf.if %c -> !t { scf.yield %e : !t } else { %l = math.log %e : !t scf.yield %l : !t }"""),
    "iterated": ("!d", """%e = math.exp %d : !d
        %r = scf.for %i = %c0 to %n step %c1 iter_args(%now = %e) -> !d {
          %next = math.sqrt %now : !d scf.yield %next : !d }"""),
    "swapped_evenly": ("!t", loop(10)),
    "swapped_oddly": ("!t", loop(11)),
    "from_a_call": ("!d", "%r = call @helper(%d) : (!d) -> !d"),
    "from_a_public_call": ("!t", """%e = math.exp %a : !t
        %first, %r = call @public(%e) : (!t) -> (f32, !t)"""),
    "from_a_recursion": ("!d", """%r = scf.if %c -> !d { %no = arith.constant false
          %e = func.call @f(%a, %d, %x, %n, %no) : (!t, !d, f32, index, i1) -> !d scf.yield %e : !d }
        else { %e = math.log %d : !d scf.yield %e : !d }"""),
    "sized_in_a_later_block": ("!d", """%e = math.exp %d : !d  cf.cond_br %c, ^print, ^end
        ^print: vector.print str ""  cf.br ^end
        ^end: %size = tensor.dim %d, %c0 : !d
        %two = arith.constant 2 : index  %half = arith.divui %size, %two : index
        %wide = tensor.expand_shape %e [[0, 1]] output_shape [%half, 2] : !d into tensor<?x2xf32>
        %put = tensor.insert %x into %wide[%c0, %c0] : tensor<?x2xf32>
        %r = tensor.collapse_shape %put [[0, 1]] : tensor<?x2xf32> into !d"""),
}


def load_result(engine, result, body):
    return engine.load(f"""{PRELUDE}
        func.func private @helper(%d: !d) -> !d attributes {{no_inline}} {{
          %r = math.exp %d : !d return %r : !d }}
        func.func @public(%a: !t) -> (f32, !t) attributes {{no_inline}} {{
          %r = math.log %a : !t  %zero = arith.constant 0.0 : f32 return %zero, %r : f32, !t }}
        func.func @f(%a: !t, %d: !d, %x: f32, %n: index, %c: i1) -> {result} {{
          {CONSTANTS} {body}
          return %r : {result} }}""").f


def check_supplied(engine, function):
    for holds in (False, True):
        arguments = row(), row(2), 0.5, 3, holds
        wanted = function(*arguments)
        out = np.zeros_like(wanted)
        assert counts(engine, function, *arguments, out=out) == (0, 0)
        assert np.array_equal(out, wanted)


@pytest.mark.parametrize("name", RESULTS)
def test_a_supplied_result_is_neither_allocated_nor_copied(engine, name):
    result, body = RESULTS[name]
    check_supplied(engine, load_result(engine, result, body))


def test_pieces_of_dynamic_size_are_computed_in_the_result():
    body = """%e = math.exp %d : !d  %l = math.log %d : !d
        %both = tensor.concat dim(0) %e, %l : (!d, !d) -> !d
        %r = tensor.pad %both low[1] high[%n] { ^bb0(%i: index): tensor.yield %x : f32 } : !d to !d"""
    with kiln.Engine(threads=1) as engine:
        check_supplied(engine, load_result(engine, "!d", body))


def test_a_deep_network_holds_only_a_few_layers_at_once(engine):
    m = "tensor<64x64xf32>"
    layers = "".join(
        f"""%p{n} = linalg.matmul ins(%x{n}, %w : {m}, {m}) outs(%zeros : {m}) -> {m}
            %x{n + 1} = arith.addf %p{n}, %x{n} : {m}\n"""
        for n in range(12)
    )
    function = engine.load(f"""func.func @f(%x0: {m}, %w: {m}) -> {m} {{
        %zeros = arith.constant dense<0.0> : {m} {layers} return %x12 : {m} }}""").f
    x, context = np.zeros((64, 64), np.float32), engine.context(threads=1)
    context.call(function, x, x)
    assert context.statistics.bytes_copied == 0
    assert context.statistics.peak_bytes <= 5 * x.nbytes


def test_a_growing_tensor_holds_only_its_last_two_versions(engine):
    body = """%r = scf.for %i = %c0 to %n step %c1 iter_args(%short = %d) -> !d {
        %long = tensor.concat dim(0) %short, %a : (!d, !t) -> !d scf.yield %long : !d }"""
    context = engine.context(threads=1)
    grown = context.call(load_result(engine, "!d", body), row(), row(), 0, 20, False)
    assert np.array_equal(grown, np.ones(21 * N))
    assert context.statistics.peak_bytes == (20 + 21) * ROW


def test_a_copy_of_an_argument_is_made_when_it_is_first_needed(engine):
    t, one = f"tensor<{N}xf32>", "tensor<1xf32>"
    function = engine.load(f"""func.func @f(%x: {t}, %y: {t}, %new: {one}, %i: index) -> (f32, f32) {{
        %u = tensor.insert_slice %new into %x[%i] [1] [1] : {one} into {t}
        %v = tensor.insert_slice %new into %y[%i] [1] [1] : {one} into {t}
        %a = tensor.extract %u[%i] : {t}  %b = tensor.extract %v[%i] : {t}
        return %a, %b : f32, f32 }}""").f
    context = engine.context(threads=1)
    assert context.call(function, row(), row(), row(7)[:1], 5) == (7, 7)
    assert context.statistics.peak_bytes < 1.5 * ROW


def test_a_swap_copies_no_more_than_it_moves(engine):
    m, r = "tensor<64x64xf32>", "tensor<1x64xf32>"
    swaps = [
        (0, f"""%a = tensor.extract %t[%j, %c0] : {m}  %u = tensor.insert %a into %t[%i, %c0] : {m}
            %b = tensor.extract %t[%i, %c0] : {m}  %v = tensor.insert %b into %u[%j, %c0] : {m}"""),
        (slice(None), f"""%a = tensor.extract_slice %t[%j, 0] [1, 64] [1, 1] : {m} to {r}
            %b = tensor.extract_slice %t[%i, 0] [1, 64] [1, 1] : {m} to {r}
            %u = tensor.insert_slice %a into %t[%i, 0] [1, 64] [1, 1] : {r} into {m}
            %v = tensor.insert_slice %b into %u[%j, 0] [1, 64] [1, 1] : {r} into {m}"""),
        (slice(None), f"""%a = tensor.extract_slice %t[%j, 0] [1, 64] [1, 1] : {m} to {r}
            %differ = arith.cmpi ne, %i, %j : index
            %u = scf.if %differ -> {m} {{
              %w = tensor.insert_slice %a into %t[%i, 0] [1, 64] [1, 1] : {r} into {m}
              scf.yield %w : {m} }} else {{ scf.yield %t : {m} }}
            %b = tensor.extract_slice %t[%i, 0] [1, 64] [1, 1] : {m} to {r}
            %same = math.absf %b : {r}
            %v = tensor.insert_slice %same into %u[%j, 0] [1, 64] [1, 1] : {r} into {m}"""),
    ]
    x, others = np.arange(N, dtype=np.float32).reshape(64, 64), np.arange(64) * 5 % 64
    for columns, swap in swaps:
        function = engine.load(f"""func.func @f(%x: {m}, %others: tensor<64xindex>) -> {m} {{
            {CONSTANTS} %n = arith.constant 64 : index
            %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> {m} {{
              %j = tensor.extract %others[%i] : tensor<64xindex> {swap} scf.yield %v : {m} }}
            return %r : {m} }}""").f
        wanted, out = x.copy(), np.empty_like(x)
        for i, j in enumerate(others):
            wanted[[i, j], columns] = wanted[[j, i], columns]
        allocations, copied = counts(engine, function, x, others, out=out)
        assert np.array_equal(out, wanted) and allocations == 0 and copied <= 5 * x.nbytes


def test_a_loop_that_keeps_a_size_allocates_nothing_in_its_turns(engine):
    body = """%r = scf.for %i = %c0 to %n step %c1 iter_args(%now = %d) -> !d {
        %product = arith.mulf %now, %d : !d  %first = tensor.insert %x into %product[%c0] : !d
        %sum = arith.addf %first, %d : !d  %second = tensor.insert %x into %sum[%c1] : !d
        %rest = arith.subf %second, %first : !d  %next = arith.subf %rest, %now : !d
        scf.yield %next : !d }"""
    function, context = load_result(engine, "!d", body), engine.context(threads=1)
    WatchedHeap(context)
    allocations = []
    for turns in (2, 10):
        assert np.all(context.call(function, row(), row(2), 0, turns, False)[2:] == 2)
        allocations.append(context.statistics.allocations)
    assert allocations[0] == allocations[1]
