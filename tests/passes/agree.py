#!/usr/bin/env python3
"""Runs the random programs of a range of seeds at -O0 and at -O2, and lists those that disagree.

Each is called with the sizes that it was made for, and with one dynamic size or index changed, which
must trap at both levels or at neither. Arguments lie against pages that fault.
"""

import argparse
import ctypes
import functools
import mmap
import multiprocessing
import os
import random
import signal
from dataclasses import replace

import kiln
import numpy as np
from random_chain import LARGEST_INPUT, Dim
from random_stablehlo import HloProgram
from random_tensors import TensorProgram

BATCH = 10  # programs in a module
CPUS = ["native+tiny-caches"] * 7 + ["native"]
CPUS += ["x86-64-v3+tiny-caches", "x86-64+tiny-caches"] if os.uname().machine == "x86_64" else []
DTYPES = {"bf16": "u2", "f16": "f2", "f32": "f4", "f64": "f8", **{f"i{8 * size}": f"i{size}" for size in (1, 2, 4, 8)}}
GAP = 0x55
SLOT_BYTES = 1 << 28
SECONDS_FOR_A_BATCH = 120


def program_for(seed):
    return (HloProgram if seed % 5 < 2 else TensorProgram)(seed)


def cpu_for(seed):
    return CPUS[seed // BATCH % len(CPUS)]


@functools.cache
def engine_for(opt_level, cpu=None):
    return kiln.Engine(opt_level=opt_level, cpu=cpu, threads=3)


@functools.cache
def slot(number):
    """Memory that begins and ends at a page that faults."""
    memory = np.frombuffer(mmap.mmap(-1, SLOT_BYTES + 2 * mmap.PAGESIZE, mmap.MAP_PRIVATE), np.uint8)
    for guard in (0, mmap.PAGESIZE + SLOT_BYTES):
        address = ctypes.c_void_p(memory.ctypes.data + guard)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    return memory[mmap.PAGESIZE:-mmap.PAGESIZE]


@functools.cache
def numbers(element, has_fractions):
    """What arguments are cut from."""
    source = np.random.default_rng(0)
    values = source.integers(-LARGEST_INPUT, LARGEST_INPUT + 1, 100_003)
    values = values * source.random(values.size) if has_fractions else values
    return (values.astype("f4").view("u4") >> 16).astype("u2") if element == "bf16" else values.astype(DTYPES[element])


def decode(array, element):
    return (array.view("u2").astype("u4") << np.uint32(16)).view("f4") if element == "bf16" else array


def make_argument(x, number, choices, has_fractions):
    """The array, and all of the memory that it is a view of."""
    rank, source = len(x.dims), numbers(x.element, has_fractions and x.is_float)
    steps = choices.choices([1, 1, 1, 2, -1] if x.is_strided else [1], k=rank)
    order = choices.sample(range(rank), rank) if x.is_strided and choices.random() < 0.5 else list(range(rank))
    outer = [x.shape[dim] * abs(steps[dim]) for dim in order]
    size = functools.reduce(int.__mul__, outer, source.itemsize)
    memory = slot(number)[SLOT_BYTES - size:] if choices.random() < 0.7 else slot(number)[:size]
    array = memory.view(source.dtype).reshape(outer)
    if x.is_strided:
        memory[:] = GAP
        array = array.transpose(np.argsort(order))[(..., *(slice(None, None, step) for step in steps))]
    values = source[choices.randrange(1000):]
    array[...] = (values[:array.size] if array.size <= values.size else np.resize(values, array.size)).reshape(x.shape)
    return array, memory


def call(function, program, inputs, seed, has_fractions=False):
    """What the call writes and gives, or its trap. Checks that nothing else has changed."""
    choices, (arrays, indices) = random.Random(seed), inputs
    arguments = [make_argument(x, number, choices, has_fractions) for number, x in enumerate(arrays)]
    lent = [(memory, memory.tobytes()) for x, (_, memory) in zip(arrays, arguments) if not x.is_writable]
    try:
        results = function(*(array for array, _ in arguments), *indices)
    except kiln.Error as error:
        return error
    assert all(memory.tobytes() == before for memory, before in lent), "an argument is written"
    if not program.on_memrefs:
        return [np.array(array) for array in (results if isinstance(results, tuple) else [results])]
    results = [np.array(array) for array, _ in arguments]
    for array, memory in arguments:
        array.view(f"u{array.itemsize}")[...] = int.from_bytes(bytes([GAP] * array.itemsize), "big")
        assert (memory == GAP).all(), "a gap in an argument is written"
    return results


def other_inputs(program, seed):
    """One index or dynamic size is off, in one argument or in all that have it. None if there is none."""
    choices, arrays, indices = random.Random(seed), list(program.arguments), list(program.indices)
    places = [(x, dim) for x in arrays for dim in x.dims if dim.is_dynamic] + list(enumerate(indices))
    if not places:
        return None
    owner, old = choices.choice(places)
    if not isinstance(old, Dim):
        indices[owner] = choices.choice([0, -1, old - 1, old + 1, old + 40])
        return arrays, indices
    new, is_alone = Dim(choices.choice([0, 1, max(old.size - 1, 0), old.size + 1]), True), choices.random() < 0.4
    return [replace(x, dims=tuple(new if dim == old else dim for dim in x.dims)) if x is owner or not is_alone else x
            for x in arrays], indices


def compare(program, actual, expected):
    for x, got, wanted in zip(program.results or program.arguments, actual, expected, strict=True):
        assert got.shape == wanted.shape, f"{x.name} has the shape {got.shape}, and not {wanted.shape}"
        if got.tobytes() != wanted.tobytes():
            got, wanted = decode(got, x.element), decode(wanted, x.element)
            tolerance = 0 if x.is_exact else 1e-5 * x.bound
            is_close = np.isclose(got, wanted, 0, tolerance, equal_nan=True) if x.is_float else got == wanted
            assert is_close.all(), f"{x.name} has {got[~is_close][:4]} for {wanted[~is_close][:4]}"


def check(program, seed, plain, tuned, engine):
    inputs = program.arguments, program.indices
    expected, actual = (call(function, program, inputs, seed) for function in (plain, tuned))
    assert isinstance(expected, list), f"-O0 traps: {expected}"
    assert isinstance(actual, list), f"-O2 traps: {actual}"
    assert [x.shape for x in program.results or program.arguments] == [x.shape for x in expected]
    compare(program, actual, expected)
    if program.work > 100_000:
        calls = (functools.partial(engine.context(threads=threads).call, tuned) for threads in (1, 2, 3))
        bits = [[array.tobytes() for array in call(function, program, inputs, seed, True)] for function in calls]
        assert bits[1:] == bits[:1] * 2, "the number of threads matters"
    if inputs := other_inputs(program, seed):
        expected, actual = (call(function, program, inputs, seed) for function in (plain, tuned))
        if isinstance(expected, list) and isinstance(actual, list):
            compare(program, actual, expected)
        else:
            assert type(expected) is type(actual), f"other sizes give {expected!s:.200}, but at -O2 {actual!s:.200}"


def check_batch(seeds):
    """Raises unless all agree. They must be of one batch."""
    programs, engine = [program_for(seed) for seed in seeds], engine_for(2, cpu_for(seeds[0]))
    text = "".join(program.text() for program in programs)
    plain, tuned = engine_for(0).load(text, name="random"), engine.load(text, name="random", verify_each=True)
    for seed, program in zip(seeds, programs):
        check(program, seed, getattr(plain, program.name), getattr(tuned, program.name), engine)


def serve(pipe):
    while True:
        seeds = pipe.recv()
        signal.alarm(SECONDS_FOR_A_BATCH)
        try:
            check_batch(seeds)
            pipe.send(None)
        except (AssertionError, kiln.Error) as error:
            pipe.send(" ".join(str(error).split())[:400] or "a check fails")


class Worker:
    """A process that checks batches, and is replaced when one kills it."""

    def __init__(self):
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("fork").Process(target=serve, args=[far_end], daemon=True)
        self.process.start()
        far_end.close()

    def fault_in(self, seeds):
        self.pipe.send(seeds)
        try:
            return self.pipe.recv()
        except EOFError:
            self.process.join()
            fault = f"the process ends with status {self.process.exitcode}"
            self.__init__()
            return fault


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed; alone, its program is printed")
    parser.add_argument("end", type=int, nargs="?", help="the seed after the last")
    options = parser.parse_args()
    if options.end is None:
        print(f"// --cpu {cpu_for(options.first)}\n{program_for(options.first).text()}")
        return 0
    worker, failed = Worker(), []
    for start in range(options.first - options.first % BATCH, options.end, BATCH):
        seeds = range(max(start, options.first), min(start + BATCH, options.end))
        if fault := worker.fault_in(seeds):
            faults = {seed: own for seed in seeds if (own := worker.fault_in([seed]))}
            for seed, own in (faults or dict.fromkeys(seeds, f"only in its batch: {fault}")).items():
                print(f"seed {seed}: {own}", flush=True)
                failed.append(seed)
    worker.process.terminate()
    worker.process.join()
    count, seconds = options.end - options.first, sum(os.times()[:4])
    print(f"{count - len(failed)} of {count} programs agree, at {1000 * seconds / count:.1f} ms of CPU each")
    if failed:
        print("These seeds do not:", *failed)
    return bool(failed)


if __name__ == "__main__":
    raise SystemExit(main())
