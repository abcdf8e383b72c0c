"""kiln: MLIR text in, fast native calls out.

    with kiln.Engine() as engine:
        module = engine.load(text, name="blur")
        image = module.blur(pixels, 3)
"""

import importlib as _importlib
from typing import Any as _Any

from . import _pickling  # noqa: F401 (it tells pickle about modules)
from ._engine import Context, Engine, KernelProfile, Statistics
from ._errors import Code, CompileWarning, Error
from ._fixed import Sizes
from ._library import lib as _lib
from ._module import Function, Module, Signature, Type
from ._reload import Draft, Fate
from ._watch import Watch

__all__ = [
    "Code", "CompileWarning", "Context", "Draft", "Engine", "Error", "Fate", "Function", "KernelProfile", "Module",
    "Signature", "Sizes", "Statistics", "Type", "Watch",
]
__version__: str = _lib.kiln_library_version().decode()

for _name in __all__:
    globals()[_name].__module__ = __name__


def __getattr__(name: str) -> _Any:
    """kiln.jax, and with it JAX, is imported at its first use."""
    if name != "jax":
        raise AttributeError(f"module 'kiln' has no attribute {name!r}")
    return _importlib.import_module("kiln.jax")
