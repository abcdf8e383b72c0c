"""What the kernel suites share: a case, seeded inputs, and the timer."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

_random = np.random.default_rng(1)


@dataclass
class Case:
    """`array` is written against the array API, runs on NumPy and XLA, and gives the reference.

    `xla` replaces it where XLA has a better primitive, and Numba compiles `loops`. `text` is the
    MLIR, by default kernels/NAME.mlir. `flops` is given where arithmetic is the limit.
    """

    inputs: list[np.ndarray]
    array: Callable
    xla: Callable | None = None
    loops: Callable | None = None
    text: str | None = None
    flops: int = 0


def normal(*shape: int, dtype: str = "f4") -> np.ndarray:
    return _random.standard_normal(shape).astype(dtype)


def uniform(low: float, high: float, count: int) -> np.ndarray:
    return _random.uniform(low, high, count)


def windows(x: np.ndarray, axes: tuple[int, int], size: int = 3) -> np.ndarray:
    return np.lib.stride_tricks.sliding_window_view(x, (size, size), axes)


def seconds(call: Callable, threads: int, burst: float = 0.03) -> float:
    """The fastest of a short burst of calls: other load on the machine only ever adds time."""
    time.sleep(0.12 if threads > 1 else 0)  # lets the last peer's workers stop spinning
    samples, end = [], time.perf_counter() + burst
    while not samples or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return min(samples)
