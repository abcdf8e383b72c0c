"""Holds what compiled hosts rely on: the exported functions, the layout of structs, and the constants.

A release may only add lines to abi.txt, and grow the structs that the headers say may grow.
To record an addition: python3 tests/api/test_abi.py > tests/api/abi.txt
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = HERE.parents[1] / "api/include/kiln/ir.h"  # which includes kiln.h
LIBRARY = os.environ.get("KILN_LIBRARY", HERE.parents[1] / "build/libkiln.so")

DESCRIBE = """
def describe(name, kind, start):
    for field in kind.fields():
        place = start + field.bitpos // 8
        if field.type.code == gdb.TYPE_CODE_UNION:
            describe(f"{name}.{field.name}", field.type, place)
        else:
            print(f"field {name}.{field.name} at {place}: {field.type}")

for name in types:
    kind = gdb.lookup_type(name).strip_typedefs()
    if kind.code != gdb.TYPE_CODE_STRUCT:
        print(f"type {name}: {kind}")
    elif kind.fields():
        print(f"struct {name}: {kind.sizeof} bytes")
        describe(name, kind, 0)
for name in enumerators:
    print(f"constant {name} = {int(gdb.parse_and_eval(name))}")
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def interface():
    text = run("gcc", "-E", "-P", "-dD", HEADER)
    code = re.sub(r"(?m)^#.*", "", text)
    types = re.findall(r"typedef (?:struct|enum) (kiln_\w+)", code) + re.findall(r"\(\*(kiln_\w+)\)", code)
    enumerators = dict.fromkeys(re.findall(r"\bKILN_\w+", code))
    with tempfile.TemporaryDirectory() as folder:
        run("gcc", "-g", "-fno-eliminate-unused-debug-types", "-aux-info", f"{folder}/prototypes",
            "-xc", "-c", HEADER, "-o", f"{folder}/types.o")
        script = Path(folder, "describe.py")
        script.write_text(f"types, enumerators = {types}, {list(enumerators)}\n{DESCRIBE}")
        lines = run("gdb", "-nx", "-batch", "-x", script, f"{folder}/types.o").splitlines()
        prototypes = re.findall(r"extern (.*\bkiln_\w+ \(.*);", Path(folder, "prototypes").read_text())
    macros = re.findall(r"#define (KILN_(?!VERSION)\w+) (\(?-?\d+\)?|INT64_MIN)\n", text)
    return lines + [f"constant {name} = {value}" for name, value in macros] + [
        f"function {prototype}" for prototype in prototypes]


def test_the_headers_declare_what_is_recorded():
    assert sorted(interface()) == sorted((HERE / "abi.txt").read_text().splitlines())


def test_the_library_exports_those_functions_and_nothing_else():
    recorded = re.findall(r"(?m)^function .*?\b(kiln_\w+) \(", (HERE / "abi.txt").read_text())
    recorded.remove("kiln_plugin_init")  # which a plugin defines
    assert sorted(run("nm", "-D", "--defined-only", "-j", LIBRARY).split()) == sorted(recorded)


if __name__ == "__main__":
    print(*interface(), sep="\n")
