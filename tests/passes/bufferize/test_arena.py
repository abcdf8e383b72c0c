"""Temporaries share memory by size and lifetime, and within the limits that a context sets."""

import random

import kiln
import numpy as np
import pytest
from watched_heap import WatchedHeap

UNIT = 8192  # elements


@pytest.fixture(params=[0, 2], ids=["O0", "O2"])
def engine(request):
    with kiln.Engine(opt_level=request.param, threads=2) as engine:
        yield engine


def steps(sizes, reads, is_static):
    """Step k fills a tensor of sizes[k] with a hash of the tensors in reads[k], by a loop that no pass fuses."""
    types = [f"tensor<{size if is_static else '?'}xi32>" for size in sizes]
    lines = []
    for k, (size, t) in enumerate(zip(sizes, types)):
        taken = "".join(
            f"""%at{j} = arith.remui %i, %n{source} : index
                %x{j} = tensor.extract %t{source}[%at{j}] : {types[source]}
                %m{j} = arith.muli %h{j}, %three : i32  %h{j + 1} = arith.addi %m{j}, %x{j} : i32\n"""
            for j, source in enumerate(reads[k]))
        lines.append(f"""%k{k} = arith.constant {size} : index
            %n{k} = arith.addi %k{k}, {'%c0' if is_static else '%zero'} : index
            %e{k} = tensor.empty({'' if is_static else f'%n{k}'}) : {t}
            %t{k} = scf.for %i = %c0 to %n{k} step %c1 iter_args(%t = %e{k}) -> {t} {{
              %h0 = arith.index_cast %i : index to i32 {taken}
              %put = tensor.insert %h{len(reads[k])} into %t[%i] : {t}  scf.yield %put : {t} }}""")
    return f"""func.func @f(%zero: index) -> {types[-1]} {{
        %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %three = arith.constant 3 : i32
        {' '.join(lines)}  return %t{len(sizes) - 1} : {types[-1]} }}"""


def evaluate(sizes, reads):
    tensors = []
    for size, sources in zip(sizes, reads):
        value = np.arange(size, dtype=np.int32)
        for source in sources:
            value = value * 3 + np.resize(tensors[source], size)
        tensors.append(value)
    return tensors[-1]


def most_live_bytes(sizes, reads):
    ends = [max([k] + [j for j, sources in enumerate(reads) if k in sources]) for k in range(len(sizes))]
    return max(4 * sum(sizes[j] for j in range(k + 1) if ends[j] >= k) for k in range(len(sizes)))


@pytest.mark.parametrize("is_static", [True, False], ids=["static", "dynamic"])
@pytest.mark.parametrize("seed", range(2))
def test_random_lifetimes_need_little_more_than_what_is_live(engine, seed, is_static):
    chance = random.Random(seed)
    sizes = [chance.randint(UNIT, 8 * UNIT) for _ in range(16)]
    reads = [[k - 1, chance.randrange(k)] if k else [] for k in range(len(sizes))]
    function, wanted = engine.load(steps(sizes, reads, is_static)).f, evaluate(sizes, reads)
    context = engine.context(threads=1)
    for out in (None, np.empty_like(wanted)):
        got = context.call(function, 0, out=out)
        assert np.array_equal(got if out is None else out, wanted)
        assert context.statistics.allocations == (out is None)
        assert context.statistics.peak_bytes <= 1.3 * most_live_bytes(sizes, reads)


@pytest.mark.parametrize("is_static", [True, False], ids=["static", "dynamic"])
def test_temporaries_count_towards_the_cap_and_come_from_a_contexts_allocator(engine, is_static):
    sizes, reads = [4 * UNIT, 3 * UNIT, 1], [[], [0], [1]]
    function = engine.load(steps(sizes, reads, is_static)).f
    with pytest.raises(kiln.Error, match="would pass the call's limit"):
        engine.context(memory_limit=4 * 6 * UNIT).call(function, 0)
    context = engine.context(memory_limit=4 * 8 * UNIT)
    heap = WatchedHeap(context)
    context.call(function, 0, out=np.empty(1, np.int32))
    assert heap.count == context.statistics.allocations == (1 if is_static else 2)
    heap.check_all_freed()


def test_a_branch_that_is_not_taken_takes_no_memory(engine):
    t = f"tensor<{1 << 40}xf32>"
    function = engine.load(f"""func.func @f(%c: i1, %x: f32, %i: index, %j: index) -> f32 {{
        %r = scf.if %c -> f32 {{
          %e = tensor.empty() : {t}  %t = tensor.insert %x into %e[%i] : {t}
          %y = tensor.extract %t[%j] : {t}  scf.yield %y : f32
        }} else {{ scf.yield %x : f32 }}
        return %r : f32 }}""").f
    context = engine.context(memory_limit=1 << 20)
    with pytest.raises(kiln.Error, match="would pass the call's limit"):
        context.call(function, True, 2, 0, 0)
    assert context.call(function, False, 2, 0, 0) == 2


@pytest.mark.parametrize("size", [UNIT, "?"])
def test_each_thread_has_the_temporaries_of_its_own_tiles(engine, size):
    row, rows = f"tensor<{size}xi32>", f"tensor<64x{size}xi32>"
    n = UNIT if size == UNIT else "%n"
    function = engine.load(f"""func.func @f(%x: {rows}, %n: index) -> {rows} {{
        %c0 = arith.constant 0 : index  %seven = arith.constant 7 : i32
        %e = tensor.empty({'' if size == UNIT else n}) : {rows}
        %r = scf.forall (%i) in (64) shared_outs(%o = %e) -> {rows} {{
          %a = tensor.extract_slice %x[%i, 0] [1, {n}] [1, 1] : {rows} to {row}
          %b = tensor.insert %seven into %a[%c0] : {row}
          %c = arith.muli %b, %a : {row}
          scf.forall.in_parallel {{
            tensor.parallel_insert_slice %c into %o[%i, 0] [1, {n}] [1, 1] : {row} into {rows} }}
        }}
        return %r : {rows} }}""").f
    x, context = np.arange(64 * UNIT, dtype=np.int32).reshape(64, UNIT), engine.context()
    wanted = x * x
    wanted[:, 0] = 7 * x[:, 0]
    assert np.array_equal(context.call(function, x, UNIT), wanted)
    assert context.statistics.allocations == 1
    assert context.statistics.peak_bytes < x.nbytes + 3 * 4 * UNIT
