""":reset, :del and :edit, and the examples of :help."""

import re
from pathlib import Path

SQUARE = "func.func @square(%x: i32) -> i32 {\n  %y = arith.muli %x, %x : i32\n  return %y : i32\n}\n"
CALLER = "func.func @caller(%x: i32) -> i32 {\n  %y = call @square(%x) : (i32) -> i32\n  return %y : i32\n}\n"


def messages(done):
    return re.findall(r"error: (.*)", done.stderr)


def test_reset_forgets_values_definitions_and_code(repl):
    declared = "func.func private @square(i32) -> i32\n"
    done = repl(SQUARE + "%a = @square(3)\n:reset\n:list\n%a\n" + declared + CALLER + "@caller(2)\n:save s.mlir", 1)
    assert "the session is empty\ndefined @square" in done.stdout
    assert "undefined value '%a'" in messages(done)[0] and "square" in messages(done)[1]
    assert "muli" not in Path("s.mlir").read_text()


def test_del_takes_all_of_its_names_or_none(repl):
    lines = "%a = @caller(3)\n:del %a @square\n:del %a %b\n%a\n:del %a, @square @caller\n:list\n:save s.mlir\n"
    done = repl(SQUARE + CALLER + lines + SQUARE + "@square(4)", 1)
    assert messages(done) == ["'@square' is used by '@caller'; name both to delete them", "use of undefined value '%b'"]
    assert "%a : i32 = 9\ndeleted %a\ndeleted @square\ndeleted @caller\nwrote" in done.stdout
    assert done.stdout.endswith("\ndefined @square : (i32) -> i32\n%_ : i32 = 16\n")


def test_edit_redefines_and_keeps_a_refused_text_for_another_try(repl, monkeypatch, tmp_path):
    monkeypatch.delenv("VISUAL", raising=False)
    (folder := tmp_path / "a $b;").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("EDITOR", "sed -i -e s/addf/addi/ -e s/muli/addf/")
    done = repl(SQUARE + ":edit @square\n@square(5)\n:edit\n@square(5)\n:edit @square\n:edit @squar", 1)
    assert re.findall(r"i32 = (\d+)", done.stdout) == ["25", "10"] and "nothing has changed" in done.stdout
    assert done.stderr.startswith("<edit>:2:") and "did you mean '@square'" in done.stderr
    assert not list(folder.iterdir())
    monkeypatch.setenv("EDITOR", "false")
    assert "the editor failed" in repl(":edit", 1).stderr


def test_every_op_has_an_example_that_runs(kiln, repl):
    ops = [line.split()[0] for line in kiln("ops").stdout.splitlines()]
    pages = repl("".join(f":help {op}\n:reset\n" for op in ops)).stdout.split("the session is empty\n")
    examples = {op: page.partition("\nexample\n")[2] for op, page in zip(ops, pages)}
    assert [op for op in ops if op not in examples[op].replace("module {", "builtin.module").replace(
        " return", "func.return")] == []
    assert repl(":reset\n".join(dict.fromkeys(examples.values()))).stderr == ""


def test_an_i128_is_a_value_like_any_other(repl):
    shown = repl(f"%a = arith.constant {2**100} : i128\narith.addi %a, %a : i128\n").stdout
    assert shown.splitlines()[-1] == f"%_ : i128 = {2**101}"
