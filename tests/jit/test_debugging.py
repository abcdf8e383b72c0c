import os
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


def test_gdb_stops_on_a_line_and_steps_to_the_next(tmp_path):
    (tmp_path / "cube.mlir").write_text(PROGRAM)
    script = ["set breakpoint pending on", "break cube.mlir:2", "run", "next", "print square", "bt"]
    commands = [word for line in script for word in ("-ex", line)]
    run = [KILN, "run", "-O0", "-g", "cube.mlir", "--arg", "5"]
    gdb = ["gdb", "-nx", "-batch", *commands, "--args", *run]
    shown = subprocess.run(gdb, cwd=tmp_path, capture_output=True, text=True, timeout=60).stdout
    assert "Breakpoint 1, cube () at cube.mlir:2" in shown
    assert "3\t  %cube = arith.muli" in shown
    assert "$1 = 25" in shown
    assert "in main () at cube.mlir:7" in shown
