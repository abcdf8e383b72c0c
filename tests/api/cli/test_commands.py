"""kiln run, kiln bench, and what all commands share."""

import json
import os
import re
from pathlib import Path

import pytest

DENSE = str(Path(__file__).resolve().parents[3] / "samples/dense.mlir")
COMMANDS = ["run", "repl", "bench", "export", "opt", "ops"]


def answer(number):
    return f"func.func @main() -> i32 {{\n  %x = arith.constant {number} : i32\n  return %x : i32\n}}\n"


def save(text):
    Path("new").write_text(text)
    os.replace("new", "watched.mlir")


def test_each_command_has_help_with_examples(kiln):
    assert re.findall(r"^  (\w+) ", kiln("--help").stdout, re.MULTILINE) == COMMANDS
    for command in COMMANDS:
        assert f"kiln {command}" in kiln(command, "--help").stdout.split("\nExamples:\n")[1]
    assert kiln("help", "bench").stdout.startswith("usage: kiln bench")
    assert re.fullmatch(r"kiln \d+\.\d+\.\d+ \(LLVM .*\)\n", kiln("--version").stdout)


@pytest.mark.parametrize("arguments, message", [
    ("rnu", "did you mean 'run'?"),
    ("a.mlir", "did you mean 'kiln run a.mlir'?"),
    ("run", "expected a FILE"),
    ("run a.mlir --wacth", "did you mean '--watch'?"),
    ("run a.mlir --arg", "'--arg' needs a value"),
    ("run a.mlir 3", "'3' follows it"),
    ("run - --watch", "needs a file"),
    ("bench a.mlir --json=yes", "'--json' takes no value"),
    ("bench a.mlir --seconds=nan", "--seconds takes a number"),
])
def test_wrong_usage_exits_with_2(kiln, arguments, message):
    assert message in kiln(*arguments.split(), status=2).stderr


def test_arguments_are_counted_and_blamed(kiln):
    def failure(*options):
        return kiln("run", DENSE, "-O0", "-e", "dense", *options, status=1).stderr

    assert "'@dense' takes 3 arguments, but is given 1" in failure("--arg=[[1]]")
    assert "argument 2 of '@dense': tensor<?xf32> has dynamic" in failure("--arg=[[1]]", "--arg=[[1]]", "--arg=random")
    assert "no result left for --out b" in failure("--arg=[[1]]", "--arg=[[1]]", "--arg=[1]", "--out=a", "--out=b")
    assert os.listdir() == []
    assert "no function 'main'; name one with -e: dense\n" in kiln("run", DENSE, status=1).stderr


def test_random_arguments_are_the_same_in_each_run(kiln):
    text = "func.func @main(%x: tensor<?x2xf32>) -> tensor<?x2xf32> { return %x : tensor<?x2xf32> }"
    first, second = (json.loads(kiln("run", "-", "-O0", "--arg=random:50x2", text=text).stdout) for _ in range(2))
    numbers = sum(first, [])
    assert first == second and len(set(numbers)) == 100 and -1 <= min(numbers) < 0 < max(numbers) <= 1


def test_watch_runs_after_each_save_and_outlives_errors(terminal):
    save(answer("oops"))
    shown = terminal("run", "watched.mlir", "-O0", "--watch", NO_COLOR="1")
    shown.expect("watched.mlir:2:23: error:")
    shown.expect("arith.constant oops")
    save(answer(1001))
    shown.expect("1001\n")
    save('func.func @main() { vector.print str "spinning\\n"\n cf.br ^a\n ^a: cf.br ^a }')
    shown.expect("spinning")
    save("func.func @main() { ub.unreachable }")
    shown.expect("watched.mlir:1:21: error:")
    save(answer(1002))
    shown.expect("1002\n")


def test_watch_carries_state_from_a_call_that_never_ends_and_says_what_it_drops(terminal):
    def program(size, body):
        return (f"!t = memref<{size}xi32>\nmemref.global @g : !t = dense<0>\n"
                "func.func @main() -> i32 { %g = memref.get_global @g : !t\n" + body)

    show = "%x = affine.load %g[0] : !t\n return %x : i32 }\n"
    save(program(1, "%x = arith.constant 1003 : i32\n affine.store %x, %g[0] : !t\n"
                    'vector.print str "spinning\\n"\n cf.br ^a\n ^a: cf.br ^a }'))
    shown = terminal("run", "watched.mlir", "-O0", "--watch", NO_COLOR="1")
    shown.expect("spinning")
    for size in (2, 3):
        save(program(size, show) + "func.func @carry.g(%old: memref<?xi32>) { %g = memref.get_global @g : !t\n"
             "%x = affine.load %old[0] : memref<?xi32>\n affine.store %x, %g[0] : !t\n return }")
        shown.expect("1003\n")
    save(program(4, show))
    shown.expect("watched.mlir:2:1: warning: the contents of '@g' are dropped")


@pytest.mark.parametrize("environment, has_colour", [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_a_terminal_gets_colour_unless_it_declines(terminal, environment, has_colour):
    save(answer("oops"))
    assert ("\033[" in terminal("run", "watched.mlir", **environment).expect("^")) == has_colour


def test_a_pipe_gets_no_colour(kiln):
    assert "\033" not in kiln("run", "-", text=answer("oops"), status=1).stderr


def test_a_long_benchmark_shows_progress_on_a_terminal(terminal):
    save(answer(1))
    shown = terminal("bench", "watched.mlir", "-O0", "--seconds", "100")
    assert shown.expect("timing... ").startswith("compile  ")


def test_bench_reports_times_flops_and_allocations(kiln):
    sizes = ["--arg=random:4x6", "--arg=random:6x5", "--arg=random:5"]
    figures = json.loads(kiln("bench", DENSE, "-O0", "-e", "dense", *sizes, "--seconds=0", "--json").stdout)
    assert figures["flops"] == 2 * 4 * 6 * 5 + 4 * 5
    assert figures["gflops"] == pytest.approx(figures["flops"] / figures["median_seconds"] / 1e9, rel=1e-4)
    times = [figures[f"{name}_seconds"] for name in ("least", "lower_quartile", "median", "upper_quartile")]
    assert times == sorted(times) and times[0] > 0 and figures["compile_seconds"] > 0
    assert figures["allocations"] >= 1 and figures["peak_bytes"] >= 4 * 5 * 4


@pytest.mark.parametrize("body, flops", [
    ("affine.for %i = 0 to %n step 2 { affine.for %j = 0 to 3 { WORK } }", 5 * 3),
    ("scf.forall (%i, %j) in (%n, 1) { WORK }", 10),
    ("affine.for %i = 0 to %n { affine.for %j = 0 to affine_map<(i) -> (i)>(%i) { WORK } }", None),
    ("%y = memref.load %m[] : memref<f32>\n %c = arith.cmpf olt, %x, %y : f32\n scf.if %c { WORK }", None),
    ("""%v = vector.broadcast %x : f32 to vector<4x4xf32>
        %w = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
          affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
          %v, %v, %v : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
        vector.print %w : vector<4x4xf32>""", 128),
])
def test_flops_are_counted_where_the_arguments_fix_them(kiln, body, flops):
    work = "%a = memref.load %m[] : memref<f32>\n %b = arith.mulf %a, %x : f32\n memref.store %b, %m[] : memref<f32>"
    text = f"func.func @main(%n: index, %x: f32, %m: memref<f32>) {{ {body.replace('WORK', work)}\n return }}"
    done = kiln("bench", "-", "-O0", "--arg=10", "--arg=1", "--arg=1", "--seconds=0", "--json", text=text)
    assert json.loads(done.stdout)["flops"] == flops


def test_the_perf_map_names_the_functions(terminal):
    save(answer(1001))
    shown = terminal("run", "watched.mlir", "-O0", "--perf-map")
    shown.expect("1001")
    listing = Path(f"/tmp/perf-{shown.process.pid}.map")
    names = listing.read_text()
    listing.unlink()
    assert re.search(r"^[0-9a-f]+ [0-9a-f]+ .*main", names, re.MULTILINE)


def test_fixed_arguments_take_the_values_that_plain_ones_would(kiln):
    text = """func.func private @main(%w: tensor<?xf32>, %n: i32, %x: tensor<?xf32>) -> (tensor<?xf32>, i32) {
      %e = math.exp %w : tensor<?xf32>
      %y = arith.addf %e, %x : tensor<?xf32>
      return %y, %n : tensor<?xf32>, i32
    }"""
    plain = ["--arg", "random:64", "--arg", "random", "--arg", "random:64"]
    fixed = ["--fix", "random:64", "--arg", "random", "--fix-sizes", "random:64"]
    assert kiln("run", "-", "-O0", *fixed, text=text).stdout == kiln("run", "-", "-O0", *plain, text=text).stdout
    for options, flops in (plain, 128), (fixed, 64):
        assert f'"flops": {flops},' in kiln("bench", "-", "--json", "--seconds", "0", *options, text=text).stdout
    for command in "run", "opt":
        assert "argument 1 of '@main'" in kiln(command, "-", *fixed[:2], "--fix", "0.5", text=text, status=1).stderr
