"""Which kernels ran and what they did is exact, so no test here depends on a time."""

import json
import re
from pathlib import Path

import pytest

# The two kernels are equal, so they share their code. The second runs five times.
TWINS = """\
!t = memref<256x256xf32>
func.func @main(%a: !t, %b: !t, %n: index) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  linalg.exp ins(%a : !t) outs(%a : !t)
  scf.for %i = %c0 to %n step %c1 {
    linalg.exp ins(%b : !t) outs(%b : !t)
  }
  return %a : !t
}
"""

ROWS = """\
func.func @main(%m: memref<256x4096xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (256) {
    %row = memref.subview %m[%i, 0] [1, 4096] [1, 1] : memref<256x4096xf32> to !row
    linalg.abs ins(%row : !row) outs(%row : !row)
    linalg.add ins(%row, %row : !row, !row) outs(%row : !row)
  }
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %m[%i, %i] : memref<256x4096xf32>
    %y = arith.mulf %x, %x : f32
    memref.store %y, %m[%i, %i] : memref<256x4096xf32>
  }
  return
}
""".replace("!row", "memref<4096xf32, strided<[1], offset: ?>>")


def profile(kiln, text, *arguments):
    name = 'a "b".mlir'
    Path(name).write_text(text)
    done = kiln("bench", name, "--profile", "--json", "--seconds=0", "--threads=2", *arguments)
    kernels = json.loads(done.stdout)["kernels"]
    shares = [kernel["share"] for kernel in kernels]
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=1e-4)
    assert {kernel["file"] for kernel in kernels} == {name}
    return {(k["op"], k["line"]): (k["runs"], k["flops"], k["iterations"]) for k in kernels if k["flops"]}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_equal_kernels_have_a_row_each(kiln, level):
    assert profile(kiln, TWINS, level, "--arg=random", "--arg=random", "--arg=5") == {
        ("linalg.exp", 5): (1, 256**2, 256**2),
        ("linalg.exp", 7): (5, 5 * 256**2, 5 * 256**2),
    }


def test_work_on_every_thread_and_in_written_loops_is_counted(kiln):
    assert profile(kiln, ROWS, "--arg=random", "--arg=100") == {
        ("linalg.abs", 6): (256, 1 << 20, 1 << 20),
        ("linalg.add", 7): (256, 1 << 20, 1 << 20),
        ("scf.for", 9): (1, 100, 100),
    }


def test_plain_code_has_no_marks_and_kernels_are_named_for_their_op(kiln):
    shown = kiln("opt", "-", "--emit=llvm", text=TWINS).stdout
    assert "rt_enter_kernel" not in shown
    assert re.findall(r"define .*@(kernel.*)\(", shown) == ["kernel.linalg.exp.line5.1.main"]


def test_the_repl_shows_the_lines_as_they_were_written(repl):
    Path("rows.mlir").write_text("// Two lines\n// before it.\n" + ROWS)
    shown = repl(":load rows.mlir\n:profile @main(random, 3)\n").stdout
    assert re.search(r"% +[\d.]+ +256 +[\d.]+ +[\d.]+  linalg.add rows.mlir:9\n", shown)
    assert " scf.for rows.mlir:11-14\n" in shown


CALLERS = """\
func.func private @divide(%a: i32, %b: i32) -> i32 attributes {INNER} {
  %q = arith.divsi %a, %b : i32
  return %q : i32
}
func.func private @invert(%x: i32) -> i32 attributes {OUTER} {
  %one = arith.constant 1 : i32
  %q = func.call @divide(%one, %x) : (i32, i32) -> i32
  return %q : i32
}
func.func @main(%a: i32, %b: i32) -> (i32, i32) {
  %x = func.call @invert(%a) : (i32) -> i32
  %y = func.call @invert(%b) : (i32) -> i32
  return %x, %y : i32, i32
}
"""


def stack(kiln, text, *arguments):
    Path("t.mlir").write_text(text)
    report = kiln("run", "t.mlir", *arguments, status=1).stderr
    return [int(line) for line in re.findall(r"t.mlir:(\d+):\d+: (?:error|note: called from here)", report)]


@pytest.mark.parametrize("inner", ["", "no_inline"])
@pytest.mark.parametrize("outer", ["", "no_inline"])
def test_a_trap_names_the_calls_that_led_to_it(kiln, inner, outer):
    text = CALLERS.replace("INNER", inner).replace("OUTER", outer)
    assert stack(kiln, text, "-O0", "--arg=0", "--arg=1") == [2, 7, 11]
    assert stack(kiln, text, "--arg=1", "--arg=0") == [2, 7, 12]


SHARED = """\
!t = tensor<100000xi32>
func.func private @divide(%a: !t, %b: !t) -> !t {
  %q = arith.divsi %a, %b : !t
  return %q : !t
}
func.func @first(%a: !t, %b: !t) -> !t {
  %q = func.call @divide(%a, %b) : (!t, !t) -> !t
  return %q : !t
}
func.func @main(%a: !t, %b: !t) -> !t {
  %q = func.call @divide(%a, %b) : (!t, !t) -> !t
  return %q : !t
}
"""


def test_a_trap_in_shared_code_names_its_own_caller(kiln):
    import numpy

    numpy.save("zeros.npy", numpy.zeros(100000, numpy.int32))
    assert stack(kiln, SHARED, "--threads=2", "--arg=zeros.npy", "--arg=zeros.npy") == [3, 11]


def test_an_endless_recursion_has_a_short_report(kiln):
    text = """\
func.func @main() {
  func.call @main() {no_inline} : () -> ()
  func.call @main() {no_inline} : () -> ()
  return
}
"""
    assert stack(kiln, text) == [1, 2]
