"""The folders include only what lies below them."""

import collections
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
    for folder in ("passes/analysis", "passes/checks", "passes/graph", "passes/loops", "passes/schedule"):
        order = graphlib.TopologicalSorter()
        for path, header in includes(folder):
            if path[:-2] != header[:-2]:
                order.add(path[:-2], header[:-2])
        order.prepare()


def test_a_type_in_a_header_has_a_name_of_its_own():
    places = collections.defaultdict(set)
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*.[ch]")):
        for name in re.findall(r"^(?:typedef )?(?:struct|enum|union) ([A-Z]\w+) \{", path.read_text(), re.MULTILINE):
            places[name].add(path)
    assert len(places["Node"]) == 1
    assert [name for name, paths in places.items() if len(paths) > 1 and any(p.suffix == ".h" for p in paths)] == []


def test_the_analyses_know_no_pass():
    other = re.compile(r"passes/(?!analysis/)")
    assert [pair for pair in includes("passes/analysis") if other.match(pair[1])] == []


def test_samples_use_only_the_public_headers():
    internal = tuple(f"{name}/" for name in LAYERS)
    assert [pair for pair in includes("samples") if pair[1].startswith(internal)] == []


# Arithmetic is matched for what it computes, which no interface says, and the `kiln` dialect is
# the passes' own. Every structured op reaches the general passes as a linalg.generic.
DESCRIBED_DIALECTS = "affine bufferization cf func linalg memref scf tensor ub vector".split()
NORMAL_FORM = {"LINALG_GENERIC", "LINALG_INDEX"}

GENERAL_PASSES = [
    "passes/analysis", "passes/bufferize", "passes/checks", "passes/generic", "passes/graph",
    "passes/loops", "passes/schedule", "jit/lower/aliases.c", "jit/lower/plan.c",
    "jit/lower/pressure.c",
]

# The ops that a file or folder looks for by name, because it makes, rewrites or lowers them, or
# because no interface says what it needs of them.
OWN_OPS = {
    "passes/bufferize/": r"BUFFERIZATION_\w+|MEMREF_ALLOC",
    "passes/bufferize/prepare.c": "VECTOR_MASK",
    "passes/checks/hold_buffers.c": "MEMREF_ALLOC|MEMREF_GET_GLOBAL",
    "passes/loops/lower_affine.c": r"AFFINE_\w+|SCF_FOR|SCF_IF|SCF_PARALLEL",
    "passes/loops/promote.c": "SCF_FOR",
    "passes/loops/unroll_and_jam.c": "SCF_FOR",
    "passes/loops/widen.c": "SCF_FOR",
    "passes/schedule/tile_memory.c": "MEMREF_REINTERPRET_CAST|VECTOR_BROADCAST",
}


def described_ops():
    tables = [path for name in DESCRIBED_DIALECTS for path in ROOT.glob(f"dialects/{name}/*.c")]
    codes = {code for path in tables for code in re.findall(r"\[ROW\((\w+)\)\]", path.read_text())}
    assert {"SCF_FOR", "MEMREF_LOAD", "TENSOR_EXTRACT_SLICE"} <= codes
    return codes - NORMAL_FORM


def ops_looked_for(path, codes):
    text = re.sub(r"\b(BUILD|BUILD_VALUE|build_op|build_value)\([^,]*,\s*\w+", "", path.read_text())
    return codes & set(re.findall(r"\w+", text))


def test_the_general_passes_ask_interfaces_and_name_no_op():
    codes = described_ops()
    named = [
        (path.relative_to(ROOT).as_posix(), code)
        for place in GENERAL_PASSES
        for path in [ROOT / place, *(ROOT / place).rglob("*.[ch]")]
        if path.is_file()
        for code in sorted(ops_looked_for(path, codes))
    ]

    def is_covered(pair, place):
        return pair[0].startswith(place) and re.fullmatch(OWN_OPS[place], pair[1])

    assert [pair for pair in named if not any(is_covered(pair, place) for place in OWN_OPS)] == []
    assert [place for place in OWN_OPS if not any(is_covered(pair, place) for pair in named)] == []
