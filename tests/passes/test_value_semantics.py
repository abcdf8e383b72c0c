"""Seeded tensor programs compute what value semantics says, change no argument, and leak nothing.

For a longer run: KILN_SEEDS=20000 pytest tests/passes/test_value_semantics.py
"""

import os

import kiln
import numpy as np
import pytest
from tensor_programs import Program, module_of

FIRST = int(os.environ.get("KILN_FIRST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("KILN_SEEDS", 40)))
BATCH = 20


def check_results(program, function, supplies_results):
    wanted, digest = program.evaluate()
    log, inputs = np.zeros(1, np.int32), [array.copy() for array in program.inputs]
    supplied = tuple(np.full(array.shape, -7, np.int32) for array in wanted)
    results = function(0, log, *inputs, out=supplied if supplies_results else None)
    results = results if isinstance(results, tuple) else (results,)
    assert log[0] == digest
    for result, array in zip(supplied if supplies_results else results, wanted, strict=True):
        assert np.array_equal(result, array)
    for after, before, is_writable in zip(inputs, program.inputs, program.is_writable):
        assert is_writable or np.array_equal(after, before)


def check_no_leak(program, repeated, context):
    """A call frees whatever is left when it ends, so a leak shows only as a peak that grows."""
    peaks = set()
    for times in (1, 3):
        context.call(repeated, times, 0, np.zeros(1, np.int32), *program.inputs)
        peaks.add(context.statistics.peak_bytes)
    assert len(peaks) == 1


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_programs_keep_value_semantics(first, level):
    programs = [Program(seed) for seed in range(first, min(first + BATCH, SEEDS.stop))]
    with kiln.Engine(opt_level=level, threads=2) as engine:
        module, context = engine.load(module_of(programs)), engine.context(threads=1)
        for program in programs:
            print(program.entry)
            check_results(program, module[program.entry], supplies_results=False)
            check_results(program, module[program.entry], supplies_results=True)
            check_no_leak(program, module[f"{program.entry}_repeated"], context)
