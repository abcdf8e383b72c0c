"""What the kernel suites share: a case, and seeded inputs."""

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
