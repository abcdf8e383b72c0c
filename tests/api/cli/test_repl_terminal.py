"""The REPL through a pseudo-terminal, key by key."""

import os
from pathlib import Path

import pytest

UP, LEFT, BACKSPACE, CTRL_A, CTRL_C, CTRL_D = "\033[A", "\033[D", "\x7f", "\1", "\3", "\4"
MORE = "  ... "


@pytest.fixture
def start(terminal):
    def started(**environment):
        screen = terminal("repl", "-O0", **{"NO_COLOR": "1", **environment})
        screen.expect("kiln> ")
        return screen

    return started


def test_a_line_can_be_edited_and_recalled(start):
    screen = start()
    assert screen.enter(f"139{BACKSPACE}{LEFT}2{CTRL_A}%a = ") == "%a : i64 = 123\n"
    assert screen.enter(f"{UP}4") == "%a : i64 = 1234\n"
    screen.type(CTRL_D)
    assert screen.process.wait() == 0
    assert Path(".kiln_history").read_text() == "%a = 123\n%a = 1234\n"
    assert start().enter(UP + UP) == "%a : i64 = 123\n"


def test_tab_completes_commands_files_functions_values_ops_and_types(start):
    Path("library.mlir").write_text("func.func @identity(%x: f32) -> f32 { return %x : f32 }")
    screen = start()
    assert screen.enter(":lo\tlib\t") == "loaded library.mlir: @identity\n"
    assert screen.enter("%number = @id\t(16)") == "%number : f32 = 16.0\n"
    assert screen.enter("%root = mat\tsqr\t %n\t :\t") == "%root : f32 = 4.0\n"
    screen.enter("%t = 0 : tensor<1xf32>")
    assert screen.enter("linalg.fill ins(%r\t : \t) outs(%t :\t) -> \t") == "%_ : tensor<1xf32> =\n[4.]\n"
    screen.type("arith.mul\t")
    assert screen.expect("kiln> ").split()[-5:-1] == ["arith.mulf", "arith.muli", "arith.mulsi_extended",
                                                      "arith.mului_extended"]


def test_a_function_is_typed_over_lines_and_comes_back_whole_to_be_redefined(start):
    screen = start()
    screen.enter("func.func @f() -> i8 { // the answer", MORE)
    screen.enter("\t%x = arith.constant 42 : i8", MORE)
    assert screen.enter("return %x : i8 }") == "defined @f : () -> i8\n"
    screen.enter("func.func @g() -> i8 { %x = call @f() : () -> i8 return %x : i8 }")
    assert screen.enter("@g()") == "%_ : i8 = 42\n"
    edit = UP * 3 + LEFT * len(" : i8 return %x : i8 }") + BACKSPACE + "3"
    assert screen.enter(edit) == "redefined @f : () -> i8\n"
    assert screen.enter("@g()") == "%_ : i8 = 43\n"


def test_a_long_paste_arrives_whole(start):
    screen = start()
    lines = [f"\t%{i + 1} = arith.addi %{i}, %0 : i32  // caf\u00e9 {'.' * 40}\r" for i in range(80)]
    screen.type("func.func @f(%0: i32) -> i32 {\r" + "".join(lines) + "return %80 : i32 }\r@f(2)\r")
    screen.expect("%_ : i32 = 162\n")


def test_an_error_loses_nothing_and_does_not_change_the_exit_status(start):
    screen = start()
    screen.enter("%a = 0 : i32")
    shown = screen.enter("%a = arith.divsi %a, %a : i32").splitlines()
    assert shown[0].startswith("<stdin>:2:6: error: ") and shown[1:] == ["%a = arith.divsi %a, %a : i32", "     ^"]
    assert screen.enter("%a") == "%a : i32 = 0\n"
    screen.type(":quit\r")
    assert screen.process.wait() == 0


def test_ctrl_c_ends_an_endless_loop_or_drops_the_input_and_keeps_the_state(start):
    screen = start()
    screen.enter("%kept = 7 : i32")
    screen.enter('func.func @spin() { vector.print str "\\53pinning\\n" cf.br ^again ^again: cf.br ^again }')
    screen.enter("@spin()", "Spinning")
    screen.type(CTRL_C)
    assert "cancelled" in screen.expect("kiln> ")
    screen.enter("func.func @unfinished() {", MORE)
    screen.type("half a line")
    screen.expect("half a line")
    screen.type(CTRL_C)
    screen.expect("kiln> ")
    assert screen.enter("arith.addi %kept, %kept : i32") == "%_ : i32 = 14\n"


def test_a_watched_file_is_loaded_while_the_prompt_waits(start):
    def save(number):
        Path("new").write_text(f"func.func @f() -> i8 {{\n%x = arith.constant {number} : i8\nreturn %x : i8 }}")
        os.replace("new", "f.mlir")

    save(1)
    screen = start()
    screen.enter(":watch f.mlir")
    for number, notice, answer in ((2, "loaded f.mlir: @f", 2), ("oops", "f.mlir:2:21: error:", 2), (3, "loaded", 3)):
        save(number)
        screen.expect(notice)
        screen.expect("kiln> ")
        assert screen.enter("@f()") == f"%_ : i8 = {answer}\n"


def test_the_heat_map_is_in_colour(start):
    screen = start(NO_COLOR="")
    screen.enter("%a = [0, 1]")
    assert screen.enter(":show %a").startswith("\033[48;5;53m  \033[0m\033[48;5;226m  \033[0m\n")
