"""Calls into a library that a C compiler built, and into the same one as upstream MLIR builds it."""

import os
import subprocess
from pathlib import Path

import kiln
import numpy as np
import pytest

KILN = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "kiln"
C_TYPES = {
    "i1": "_Bool", "i8": "signed char", "i16": "short", "i32": "int", "i64": "long", "f16": "_Float16",
    "f32": "float", "f64": "double", "complex<f32>": "float _Complex", "complex<f64>": "double _Complex",
    "memref<f32>": "Cell",
}
# Each function returns its arguments, the last first. The two ABIs pass the first group alike.
ALIKE = ["i64 i64", "f64 f64", "complex<f64>", "i8 i64 i16 i64 i32 i64 i64 i64 i64", "f64 " * 9]
UNLIKE = [
    "i32 i32", "i32 f32", "i1 i8 i16", "i8 i8 i8 i8", "i64 i64 i64", "i64 f64 i64 f32", "i32 complex<f32>",
    "memref<f32>", "f64 " * 7 + "complex<f64> f64", "f64 " * 8 + "complex<f32> f64", "f16 f32",
]
ALIKE_ON_X86 = ["i32 f64", "i8 i64 i16 i64 i32", "f64 " * 5, "f32 f64"]
ALIKE_ON_ARM = ["f32 f32", "f16 f16", "f16 f16 f16", "f64 f64 f64", "f32 f32 f32 f32", "complex<f32>"]
IS_ARM = os.uname().machine == "aarch64"
ALIKE += ALIKE_ON_ARM if IS_ARM else ALIKE_ON_X86
UNLIKE += ALIKE_ON_X86 if IS_ARM else ALIKE_ON_ARM
SHAPES = {f"g{i}": words.split() for i, words in enumerate(ALIKE + UNLIKE)}


def head(name, types):
    arguments = ", ".join(f"%x{i}: {type}" for i, type in enumerate(types))
    return f"func.func @{name}({arguments}) -> ({', '.join(types[::-1])})"


def in_mlir(name, types):
    values = ", ".join(f"%x{i}" for i in reversed(range(len(types))))
    return f"{head(name, types)} {{ return {values} : {', '.join(types[::-1])} }}\n"


def in_c(name, types):
    members = "".join(f"{C_TYPES[type]} m{i};" for i, type in enumerate(types[::-1]))
    arguments = ", ".join(f"{C_TYPES[type]} x{i}" for i, type in enumerate(types))
    values = ", ".join(f"x{i}" for i in reversed(range(len(types))))
    if types == ["memref<f32>"]:
        return f"Cell {name}(void *owner, void *data, long offset) {{ return (Cell){{owner, data, offset}}; }}\n"
    return f"struct {name} {{ {members} }} {name}({arguments}) {{ return (struct {name}){{{values}}}; }}\n"


def caller(name, types):
    signature = f"({', '.join(types)}) -> ({', '.join(types[::-1])})"
    arguments, results = (", ".join(f"{stem}{i}" for i in range(len(types))) for stem in ("%x", "%r#"))
    return f"""func.func private @{name}{signature}
      {head("call_" + name, types)} {{
        %r:{len(types)} = call @{name}({arguments}) : {signature}
        return {results} : {', '.join(types[::-1])}
      }}\n"""


def value_of(type, i):
    if type == "memref<f32>":
        return np.array(2.5, np.float32)
    return True if type == "i1" else {"i": -3 - i, "f": 1.5 + i, "c": 2 - 4j}[type[0]]


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    (folder / "c.c").write_text(
        "typedef struct { void *owner, *data; long offset; } Cell;\n"
        "int widen(int x) { return x; }\n" + "".join(in_c(*shape) for shape in SHAPES.items()))
    (folder / "m.mlir").write_text("".join(in_mlir(*shape) for shape in SHAPES.items()) + """
      func.func @is_odd(%x: i32) -> i1 { %y = arith.trunci %x : i32 to i1 return %y : i1 }""")
    subprocess.run(
        "mlir-opt-22 --convert-to-llvm m.mlir | mlir-translate-22 --mlir-to-llvmir | "
        "llc-22 -relocation-model=pic -filetype=obj -o m.o && cc -shared m.o -o mlir.so && "
        "cc -shared -fPIC c.c -o c.so", shell=True, cwd=folder, check=True)
    return {abi: folder / f"{abi}.so" for abi in ("c", "mlir")}


def callers(names):
    return "".join(caller(name, SHAPES[name]) for name in names)


def check_calls(engine, names, source=None):
    module = engine.load(source or callers(names))
    for name in names:
        values = [value_of(type, i) for i, type in enumerate(SHAPES[name])]
        results = module["call_" + name](*values)
        assert (list(results) if len(values) > 1 else [results]) == values[::-1], SHAPES[name]


@pytest.mark.parametrize("abi", ["c", "mlir"])
def test_a_library_is_called_by_its_abi_and_never_by_a_guess(engine, libraries, abi):
    names = list(SHAPES)
    engine.add_library(libraries[abi])
    check_calls(engine, names[:len(ALIKE)])
    for name in names[len(ALIKE):]:
        with pytest.raises(kiln.Error, match="kiln_add_library_with_abi"):
            engine.load(caller(name, SHAPES[name]))
    engine.add_library(libraries[abi], abi=abi)
    check_calls(engine, names)


@pytest.mark.parametrize("abi", ["c", "mlir"])
def test_an_exported_module_calls_a_library_that_the_export_never_saw(engine, libraries, abi, tmp_path):
    engine.export(callers(SHAPES), tmp_path / "m.so", cpu="native")
    engine.add_library(libraries[abi], abi=abi)
    check_calls(engine, SHAPES, (tmp_path / "m.so").read_bytes())


@pytest.mark.parametrize("abi, option", [("c", "--c-libs"), ("mlir", "-shared-libs")])
def test_the_commands_option_says_which(libraries, abi, option):
    name = f"g{len(ALIKE)}"
    command = [KILN, "run", "-", "-O0", "-e", f"call_{name}", "--arg=3", "--arg=6", f"{option}={libraries[abi]}"]
    assert subprocess.check_output(command, input=caller(name, SHAPES[name]), text=True).split() == ["6", "3"]


def call_once(engine, name, argument, attribute, result, value):
    return engine.load(f"""func.func private @{name}({argument} {attribute}) -> {result}
      func.func @f(%x: {argument}) -> {result} {{
        %y = call @{name}(%x) : ({argument}) -> {result}
        return %y : {result}
      }}""").f(value)


@pytest.mark.parametrize("type, attribute, value, arrives", [
    ("i8", "{llvm.zeroext}", -56, 200), ("i16", "{llvm.zeroext}", 60000, 60000), ("i8", "", -56, -56),
    ("ui8", "{llvm.signext}", 200, -56), ("ui8", "", 200, 200), ("i1", "{llvm.signext}", True, -1),
    ("i1", "", True, 1), ("i4", "{llvm.signext}", -2, -2), ("i4", "{llvm.zeroext}", -2, 14),
])
def test_a_narrow_integer_is_extended_as_declared(engine, libraries, type, attribute, value, arrives):
    engine.add_library(libraries["c"])
    assert call_once(engine, "widen", type, attribute, "i32", value) == arrives


def test_only_the_low_bit_of_upstreams_i1_counts(engine, libraries):
    engine.add_library(libraries["mlir"])
    assert [call_once(engine, "is_odd", "i32", "", "i1", x) for x in (2, 3)] == [False, True]
