"""The binding imports from each place that it may be in."""

import os
import subprocess
import sys
from pathlib import Path

API = Path(__file__).resolve().parents[3] / "api"
LIBRARY = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "libkiln.so"
USE = """
import kiln
text = "func.func @f(%x: i32) -> i32 { return %x : i32 }"
engine = kiln.Engine(opt_level=0)
engine.watch("left running at exit", lambda _: None)
print(engine.load(text).f(42), kiln.__file__)
"""


def use_binding(folder, library):
    environment = {**os.environ, "PYTHONPATH": str(folder), "KILN_LIBRARY": str(library)}
    return subprocess.run([sys.executable, "-B", "-c", USE], env=environment, capture_output=True, text=True)


def test_it_imports_from_the_source_folder():
    assert use_binding(API / "python", LIBRARY).stdout == f"42 {API}/python/kiln/__init__.py\n"


def test_a_missing_library_is_named(tmp_path):
    last_line = use_binding(API / "python", tmp_path / "absent.so").stderr.splitlines()[-1]
    assert last_line.startswith("ImportError") and "absent.so" in last_line and "KILN_LIBRARY" in last_line
