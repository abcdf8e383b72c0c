import os
import struct
import subprocess
from pathlib import Path

KILN = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "kiln"

PROGRAM = """\
func.func private @cube(%x: i32) -> i32 attributes {no_inline} {
  %square = arith.muli %x, %x : i32
  %cube = arith.muli %square, %x : i32
  return %cube : i32
}
func.func @main(%n: i32) -> i32 {
  %result = call @cube(%n) : (i32) -> i32
  return %result : i32
}
"""


def debug(folder, script, *arguments):
    commands = [word for line in ["set breakpoint pending on", *script] for word in ("-ex", line)]
    gdb = ["gdb", "-nx", "-batch", *commands, "--args", KILN, "run", "-O0", "-g", *arguments]
    return subprocess.run(gdb, cwd=folder, capture_output=True, text=True, timeout=60).stdout


def test_gdb_stops_on_a_line_and_steps_to_the_next(tmp_path):
    (tmp_path / "cube.mlir").write_text(PROGRAM)
    script = ["break cube.mlir:2", "run", "next", "print square", "bt"]
    shown = debug(tmp_path, script, "cube.mlir", "--arg", "5")
    assert "Breakpoint 1, cube () at cube.mlir:2" in shown
    assert "3\t  %cube = arith.muli" in shown
    assert "$1 = 25" in shown
    assert "in main () at cube.mlir:7" in shown


VIEWS = """\
func.func @main(%grid: memref<2x3xi32>, %row: memref<?xf32>, %i: index) -> i32 {
  %column = memref.subview %grid[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  %item = memref.load %column[%i] : memref<2xi32, strided<[3], offset: 1>>
  return %item : i32
}
"""


def test_gdb_shows_memrefs_and_their_views(tmp_path):
    (tmp_path / "views.mlir").write_text(VIEWS)
    script = ["break views.mlir:4", "run", "print *grid.data", "print *row.data@row.sizes[0]"]
    script += ["print column.data[column.strides[0]]", "whatis row"]
    shown = debug(tmp_path, script, "views.mlir", "--arg=[[1,2,3],[4,5,6]]", "--arg=[0.5,8]", "--arg=1")
    assert "$1 = {{1, 2, 3}, {4, 5, 6}}" in shown
    assert "$2 = {0.5, 8}" in shown
    assert "$3 = 5" in shown
    assert "memref<?xf32>" in shown


EXP = """\
func.func @main(%x: tensor<512x512xf32>) -> tensor<512x512xf32> {
  %y = linalg.exp ins(%x : tensor<512x512xf32>) outs(%x : tensor<512x512xf32>) -> tensor<512x512xf32>
  return %y : tensor<512x512xf32>
}
"""


def test_perf_is_given_each_functions_name_code_and_lines(tmp_path):
    name = "a\n1 1 $(b).mlir"
    (tmp_path / name).write_text(EXP)
    run = [KILN, "run", name, "--perf-map", "--arg", "random", "--out", "y.npy"]
    with subprocess.Popen(run, cwd=tmp_path) as process:
        assert process.wait(60) == 0
    paths = Path(f"/tmp/perf-{process.pid}.map"), Path(f"/tmp/jit-{process.pid}.dump")
    listed, dump = (path.read_bytes() for path in paths)
    for path in paths:
        path.unlink()
    magic, version, at = struct.unpack_from("III", dump)
    assert (magic, version) == (0x4A695444, 1)
    dumped, lines = [], set()
    while at < len(dump):
        kind, size, _, start, count = struct.unpack_from("IIQQQ", dump, at)
        if kind == 2:
            entries = list(struct.iter_unpack(f"<QII{len(name) + 1}s", dump[at + 32:at + size]))
            at += size
            code_size = struct.unpack_from("Q", dump, at + 40)[0]
            assert len(entries) == count and {entry[3] for entry in entries} == {name.encode() + b"\0"}
            addresses = [start] + [entry[0] for entry in entries]
            assert addresses == sorted(addresses) and addresses[-1] == start + code_size
            lines |= {EXP.splitlines()[entry[1] - 1] for entry in entries}
        kind, size, _, pid, _, _, address, code_size, _ = struct.unpack_from("IIQIIQQQQ", dump, at)
        symbol, _, code = dump[at + 56:at + size].partition(b"\0")
        assert (kind, pid, len(code)) == (0, process.pid, code_size)
        dumped.append(b"%x %x %s" % (address, code_size, symbol))
        at += size
    assert any("linalg.exp" in line for line in lines)
    assert dumped == listed.splitlines()
    assert b" entry.main [a?1 1 $(b).mlir]" in listed
