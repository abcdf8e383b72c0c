from types import ModuleType
from typing import Any

from numpy.typing import NDArray

class Lifetime:
    """Owns an engine. `with` gives its address, and puts off its destruction until the block ends."""

    def __new__(cls, engine: int) -> Lifetime: ...
    def __enter__(self) -> int: ...
    def __exit__(self, *exception: object) -> None: ...
    def close(self) -> None: ...

class Callable:
    """Calls a function. A subclass supplies `_layout`, `_call_by_name` and `_fail`."""

    def __new__(cls, lifetime: Lifetime, module: int, function: int) -> Any: ...
    def __call__(self, *arguments: Any, out: Any = None) -> Any: ...
    def _call_in(self, context: int, arguments: tuple[Any, ...], out: Any) -> Any: ...

class Namespace:
    """Gives what is in its `__dict__` quickly. A subclass supplies `__find__`, for a name that it lacks."""

    def __getattr__(self, name: str) -> Any: ...

def connect(library: int, numpy: object, values: ModuleType) -> None:
    """Finds the library's functions, through the handle that dlopen gave, and NumPy's, through their capsule."""

def wrap(value: int) -> NDArray[Any]:
    """Takes over the array in the kiln_value at that address."""

def borrow(array: object, element: int, value: int, role: str) -> object:
    """Fills in the kiln_value at that address, which is good while the returned object lives."""

def hand_over(owner: object) -> tuple[int, int]:
    """A C function and its argument, which keep `owner` alive until the one is called on the other."""

def host_callback() -> int:
    """A kiln_callback whose `user` is a pair of callables.

    The first is the host function. The second gets what that raised, and gives a kiln_error.
    """
