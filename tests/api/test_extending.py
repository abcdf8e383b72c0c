"""The Toy sample, plugins and traces through the commands, and the examples of the docs on both."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KILN_BUILD", "build")).resolve()
SOURCES, HEADERS = ROOT / "samples/toy", ROOT / "api/include"
TOY, PLUGIN, KILN = BUILD / "samples/toy/toy", BUILD / "samples/toy/toy.so", BUILD / "kiln"
PROGRAMS = sorted(SOURCES.glob("programs/*.toy"))
CC = ["cc", "-Wall", "-Wextra", "-Werror", f"-I{HEADERS}"]


def run(*command, status=0, **more):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **more)
    assert done.returncode == status, done.stderr
    return done


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_toy_programs_print_what_numpy_computes():
    a = np.array([[1, 2, 3], [4, 5, 6]])
    expected = {"shapes": [a.T @ a, a @ a.T, np.array([4, 6]) ** 2 - 1, np.array(3.5**2)],
                "simplify": [a, a * a - a * a, np.array([7, 8])]}
    for program in PROGRAMS:
        assert run(TOY, program).stdout.splitlines() == [str(x.tolist()) for x in expected[program.stem]]


def test_each_of_toys_patterns_fires():
    sources = "".join(path.read_text() for path in SOURCES.glob("*.c"))
    patterns = {(name, op) for op, name in re.findall(r'PATTERN\("([\w.]+)", (\w+)\)', sources)}
    patterns |= {("lower_elementwise", op) for op in re.findall(r'ELEMENTWISE\("([\w.]+)"', sources)}
    traces = "".join(run(TOY, "--trace-patterns", program).stderr for program in PROGRAMS)
    assert len(patterns) == 14 and set(re.findall(r"'(\w+)' on '([\w.]+)' fired", traces)) == patterns


def test_simplifying_leaves_only_constants():
    left = run(TOY, "--print-ir-after=toy-specialize", SOURCES / "programs/simplify.toy").stderr
    assert set(re.findall(r"toy\.\w+", left)) == {"toy.constant", "toy.print"}
    assert "dense<0.000000e+00> : tensor<2x3xf64>" in left


@pytest.mark.parametrize("text, message", [
    ("print [1, 2] + [1]", "1:14: error: 'toy.add' needs arrays of one shape"),
    ("print [[1], [2, 3]]", "1:13: error: the rows of an array must be of one length"),
    ("print transpose(1, 2)", "1:7: error: 'toy.transpose' needs 1 operand, but has 2"),
    ("let a = 1\nfn f() { return a }", "2:17: error: there is no variable a"),
    ("fn f(x) { return x }\nprint f()", "2:7: error: 'toy.call' gives 'f' 0 arguments"),
    ("fn f(x) { return f(x) }\nprint f(1)", "patterns keep firing: 'inline_call'"),
    ("print " + "(" * 5000, "error: this is nested too deep"),
], ids=range(7))
def test_a_wrong_toy_program_gets_an_error_in_its_own_text(tmp_path, text, message):
    (tmp_path / "wrong.toy").write_text(text)
    assert message in run(TOY, "wrong.toy", cwd=tmp_path, status=1).stderr


def test_toys_ir_goes_through_kiln_with_the_plugin():
    text = run(TOY, "--emit", PROGRAMS[0]).stdout
    assert run(KILN, "opt", "--plugin", PLUGIN, "-", input=text).stdout == text
    assert run(KILN, "--plugin", PLUGIN, "run", "-", input=text).stdout == run(TOY, PROGRAMS[0]).stdout
    staged = run(KILN, "opt", "--passes=toy-specialize,toy-lower", "--print-ir-after-all", "-",
                 "--plugin", PLUGIN, input=text)
    assert re.findall(r"IR after (\S+)", staged.stderr) == ["cse", "canonicalize", "toy-specialize", "toy-lower"]
    assert "linalg.matmul" in staged.stdout
    assert "there is no dialect 'toy'" in run(KILN, "opt", "-", input=text, status=1).stderr


def test_the_repl_knows_a_plugins_ops():
    lines = "%a = toy.constant dense<[[1.0, 2.0]]> : tensor<1x2xf64>\n:help toy.transpose\n"
    shown = run(KILN, "repl", "--plugin", PLUGIN, input=lines).stdout
    assert "tensor<1x2xf64>" in shown and "x: tensor" in shown


def test_the_trace_explains_a_minus_that_was_emitted_as_a_call():
    text = """func.func @main() {
      %a = toy.constant dense<1.0> : tensor<2xf64>
      %b = toy.call @minus(%a, %a) : (tensor<2xf64>, tensor<2xf64>) -> tensor<*xf64>
      toy.print %b : tensor<*xf64>
      return
    }"""
    trace = run(KILN, "opt", "--plugin", PLUGIN, "--passes=canonicalize", "--trace-patterns", "-", input=text).stderr
    assert trace.endswith("'minus_self' never ran: no 'toy.minus' was in the module\n"
                          "<stdin>:3:12: note: this 'toy.call' calls '@minus'; "
                          "did the front end emit a call in place of 'toy.minus'?\n")


def test_with_no_plugin_the_trace_is_of_kilns_own_patterns():
    text = "func.func @f(%g: () -> ()) { call_indirect %g() : () -> ()\n return }"
    trace = run(KILN, "opt", "--passes=canonicalize", "--trace-patterns", "-", input=text).stderr
    assert "'call_directly' on 'func.call_indirect' declined: the callee is not a constant" in trace


@pytest.mark.parametrize("library, message", [("./none.so", "cannot open"), ("libm.so.6", "is no plugin")])
def test_a_library_that_is_no_plugin_is_refused(library, message):
    for command in ("opt", "run"):
        assert message in run(KILN, command, "--plugin", library, "-", input="", status=1).stderr


def test_the_dialect_of_the_reference_runs(tmp_path):
    (tmp_path / "unit.c").write_text(blocks("extending.md", "c")[0])
    (tmp_path / "unit.mlir").write_text(blocks("extending.md", "mlir")[0])
    script = blocks("extending.md", "sh")[0].replace("$(pkg-config --cflags kiln)", " ".join(CC[1:]))
    done = run("sh", "-ec", script, cwd=tmp_path, env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    assert done.stderr + done.stdout == blocks("extending.md", "output")[0]


def test_the_reference_lists_only_rules_that_exist():
    tables = re.findall(r"^\| Rules for .*?\n\n", (ROOT / "docs/extending.md").read_text(), re.MULTILINE | re.DOTALL)
    source = (ROOT / "dialects/core/ops/rules.c").read_text()
    for table, rows in zip(tables, source.split("static const Rule attr_rules"), strict=True):
        assert set(re.findall(r"`([\w-]{2,})[`(]", table)) <= set(re.findall(r'\{"([\w-]+)",', rows))


def apply_steps(folder, name):
    for step in blocks("toy.md", f"diff {name}"):
        lines = step.splitlines(keepends=True)
        old = "".join(line[1:] for line in lines if line[0] == " ")
        text = (folder / name).read_text()
        assert text.count(old) == 1
        (folder / name).write_text(text.replace(old, "".join(line[1:] for line in lines)))


def test_the_tutorial_does_what_it_says(tmp_path):
    programs, outputs, traces = (blocks("toy.md", kind) for kind in ("toy", "output", "trace"))
    (tmp_path / "first.toy").write_text(programs[0])
    assert run(TOY, tmp_path / "first.toy").stdout == outputs[0]

    folder = Path(shutil.copytree(SOURCES, tmp_path / "toy"))
    shutil.copy(SOURCES.parent / "check.h", tmp_path)
    (folder / "negate.toy").write_text(programs[1])
    sanitizers = ["-fsanitize=address"] if b"__asan_init" in TOY.read_bytes() else []
    for changed, status, trace in (("dialect.c specialize.c lower.c", 1, traces[0]), ("parser.c", 0, traces[1])):
        for name in changed.split():
            apply_steps(folder, name)
        run(*CC, *sanitizers, *folder.glob("*.c"), f"-L{BUILD}", "-lkiln", f"-Wl,-rpath,{BUILD}", cwd=folder)
        done = run("./a.out", "--trace-patterns", "negate.toy", cwd=folder, status=status)
        assert set(trace.splitlines()) <= set(done.stderr.splitlines())
    assert done.stdout == outputs[1]


@pytest.mark.parametrize("language, standard", [("c", "c11"), ("c++", "c++11")])
def test_the_header_is_standard_c_and_cpp(language, standard):
    compiler = next(filter(None, map(shutil.which, ("clang-22", "clang-19", "cc"))))
    run(compiler, *CC[1:], "-pedantic", f"-std={standard}", "-fsyntax-only", "-x", language, "-",
        input="#include <kiln/ir.h>\n")
