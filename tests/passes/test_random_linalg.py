"""Random linalg programs agree between -O0 and the tuned path, touch nothing outside their buffers,
and give the same bits on any number of threads.

KILN_RANDOM_SEEDS=first:end runs those seeds, each for every CPU.
"""

import ctypes
import mmap
import os

import kiln
import numpy as np
import pytest
from random_linalg import LARGEST_INPUT, Program

CPUS = [None, "x86-64-v3", "x86-64"] if os.uname().machine == "x86_64" else [None]
DTYPES = {"bf16": "u2", "f16": "f2", "f32": "f4", "f64": "f8"}
DTYPES |= {f"i{8 * size}": f"i{size}" for size in (1, 2, 4, 8)}
GAP = 0x55

if chosen := os.environ.get("KILN_RANDOM_SEEDS"):
    CASES = [(seed, CPUS) for seed in range(*map(int, chosen.split(":")))]
else:
    CASES = [(seed, [CPUS[seed % len(CPUS)]]) for seed in range(30)]


def guarded_bytes(size, touches_end):
    """Memory that begins or ends at a page that faults."""
    page = mmap.PAGESIZE
    usable = -(-size // page) * page
    memory = np.frombuffer(mmap.mmap(-1, usable + 2 * page), np.uint8)
    memory[:] = GAP
    for guard in (0, page + usable):
        address = ctypes.c_void_p(memory.ctypes.data + guard)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
    start = page + (usable - size if touches_end else 0)
    return memory[start:start + size]


def encode(numbers, element):
    if element == "bf16":
        return (numbers.astype("f4").view("u4") >> 16).astype("u2")
    return numbers.astype(DTYPES[element])


def decode(array, element):
    if element == "bf16":
        return (array.view("u2").astype("u4") << np.uint32(16)).view("f4")
    return array


def make_argument(x, random, has_fractions):
    """The array, and all of the memory that it is a view of."""
    rank, dtype = len(x.dims), np.dtype(DTYPES[x.element])
    steps = random.choice([1, 1, 1, 2, -1], rank) if x.is_strided else np.ones(rank, int)
    order = random.permutation(rank) if x.is_strided and random.random() < 0.5 else np.arange(rank)
    outer = [x.shape[dim] * abs(steps[dim]) for dim in order]
    memory = guarded_bytes(int(np.prod(outer)) * dtype.itemsize, random.random() < 0.7)
    whole = memory.view(dtype).reshape(outer).transpose(np.argsort(order))
    array = whole[(..., *(slice(None, None, step) for step in steps))]
    numbers = np.asarray(random.integers(-LARGEST_INPUT, LARGEST_INPUT + 1, x.shape))
    if has_fractions and x.is_float:
        numbers = np.asarray(numbers * random.random(x.shape))
    array[...] = encode(numbers, x.element)
    return array, memory


def run(function, program, seed, has_fractions=False):
    """Each argument after the call, and each result. Checks that nothing else has changed."""
    random = np.random.default_rng(seed)
    arguments = [make_argument(x, random, has_fractions) for x in program.arguments]
    before = [memory.copy() for _, memory in arguments]
    results = function(*(array for array, _ in arguments))
    results = () if results is None else results if isinstance(results, tuple) else (results,)
    arrays = [np.array(array) for array in (*(array for array, _ in arguments), *results)]
    for (array, memory), old in zip(arguments, before):
        if program.on_memrefs:
            array.view(f"u{array.itemsize}")[...] = int.from_bytes(bytes([GAP] * array.itemsize), "big")
        assert (memory == (GAP if program.on_memrefs else old)).all()
    return arrays


@pytest.fixture(scope="module")
def compile_with():
    engines = {}

    def compile_with(program, **options):
        key = tuple(options.items())
        if key not in engines:
            engines[key] = kiln.Engine(**options)
        return engines[key].load(program.text(), name="random").f

    yield compile_with
    for engine in engines.values():
        engine.close()


@pytest.mark.parametrize("seed, cpus", CASES, ids=[str(seed) for seed, _ in CASES])
def test_the_tuned_path_agrees_with_the_plain_one(compile_with, seed, cpus):
    program = Program(seed)
    print(program.text())
    expected = run(compile_with(program, opt_level=0), program, seed)
    for cpu in cpus:
        tuned = [compile_with(program, cpu=cpu, threads=threads) for threads in (1, 2, 7)]
        actual = run(tuned[0], program, seed)
        for x, got, wanted in zip(program.arguments + program.results, actual, expected, strict=True):
            got, wanted, place = decode(got, x.element), decode(wanted, x.element), f"{x.name} on {cpu}"
            assert got.shape == x.shape, place
            if x.is_exact:
                np.testing.assert_array_equal(got, wanted, place)
            else:
                np.testing.assert_allclose(got, wanted, 0, 1e-5 * x.bound, err_msg=place)

        bits = [[array.tobytes() for array in run(f, program, seed, True)] for f in tuned]
        assert bits[1:] == bits[:1] * 2, f"the number of threads matters on {cpu}"
