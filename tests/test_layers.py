"""The folders include only what lies below them."""

import graphlib
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["api", "engine", "jit", "passes", "dialects"]


def includes(folder):
    found = [
        (path.relative_to(ROOT).as_posix(), header)
        for path in (ROOT / folder).rglob("*.[ch]")
        for header in re.findall(r'^#\s*include [<"](.+)[>"]', path.read_text(), re.MULTILINE)
    ]
    assert found
    return found


def test_no_include_points_up():
    for depth, layer in enumerate(LAYERS):
        above = tuple(f"{name}/" for name in LAYERS[:depth]) + ("../", "tests/", "samples/")
        assert [pair for pair in includes(layer) if pair[1].startswith(above)] == []


def test_only_jit_sees_llvm():
    for layer in set(LAYERS) - {"jit"}:
        assert [pair for pair in includes(layer) if pair[1].startswith("llvm")] == []


def test_the_core_and_the_generic_passes_know_no_dialect():
    for folder in ("dialects/core", "passes/generic"):
        dialect = re.compile(r"dialects/(?!core/)")
        assert [pair for pair in includes(folder) if dialect.match(pair[1])] == []


def test_no_includes_form_a_cycle():
    """A source file and its header count as one."""
    for folder in ("passes/analysis", "passes/checks", "passes/loops"):
        order = graphlib.TopologicalSorter()
        for path, header in includes(folder):
            if path[:-2] != header[:-2]:
                order.add(path[:-2], header[:-2])
        order.prepare()


def test_the_analyses_know_no_pass():
    other = re.compile(r"passes/(?!analysis/)")
    assert [pair for pair in includes("passes/analysis") if other.match(pair[1])] == []


def test_samples_use_only_the_public_headers():
    internal = tuple(f"{name}/" for name in LAYERS)
    assert [pair for pair in includes("samples") if pair[1].startswith(internal)] == []
