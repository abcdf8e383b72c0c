"""Seeded tensor programs compute what value semantics says, change no argument, and leak nothing.

KILN_SEEDS=20000 makes it a long run, and KILN_FIRST_SEED says where to start.
"""

import os

import kiln
import numpy as np
import pytest
from tensor_programs import Program, module_of
from watched_heap import WatchedHeap

FIRST = int(os.environ.get("KILN_FIRST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("KILN_SEEDS", 60)))
BATCH = 20


def call(program, function, context, out=None):
    log, inputs = np.zeros(1, np.int32), [array.copy() for array in program.inputs]
    results = context.call(function, 0, log, *inputs, out=out)
    for after, before, is_writable in zip(inputs, program.inputs, program.is_writable):
        assert is_writable or np.array_equal(after, before)
    return results if isinstance(results, tuple) else (results,), log[0]


def check_results(program, function, context):
    wanted, wanted_digest = program.evaluate()
    for supplied in (None, tuple(np.full(array.shape, -7, np.int32) for array in wanted)):
        results, digest = call(program, function, context, supplied)
        assert digest == wanted_digest
        for result, array in zip(supplied or results, wanted, strict=True):
            assert np.array_equal(result, array)


def check_no_leak(program, repeated, context):
    """A call frees whatever is left when it ends, so a leak within it shows as a peak that grows."""
    peaks = set()
    for times in (1, 3):
        context.call(repeated, times, 0, np.zeros(1, np.int32), *program.inputs)
        peaks.add(context.statistics.peak_bytes)
    assert len(peaks) == 1


def trap_part_way(program, function, context, heap):
    before = heap.count
    call(program, function, context)
    if heap.count > before:
        heap.fail_at = heap.count + program.random.randint(1, heap.count - before)
        with pytest.raises(kiln.Error, match="cannot allocate"):
            call(program, function, context)


@pytest.mark.parametrize("level", [0, 2], ids=["O0", "O2"])
@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_programs_keep_value_semantics(first, level):
    programs = [Program(seed) for seed in range(first, min(first + BATCH, SEEDS.stop))]
    with kiln.Engine(opt_level=level, threads=2) as engine:
        module, threaded = engine.load(module_of(programs)), engine.context()
        context = engine.context(threads=1)
        heap = WatchedHeap(context)
        for program in programs:
            print(program.entry)
            function = module[program.entry]
            check_results(program, function, threaded)
            check_results(program, function, context)
            check_no_leak(program, module[f"{program.entry}_repeated"], context)
            trap_part_way(program, function, context, heap)
            heap.check_all_freed()


def test_a_program_in_which_llvm_loads_129_lanes_of_i1():
    program = Program(15786)
    with kiln.Engine(threads=1) as engine:
        check_results(program, engine.load(module_of([program]))[program.entry], engine.context())
