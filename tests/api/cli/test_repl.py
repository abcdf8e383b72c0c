"""The REPL as a script reads it from a pipe."""

import re
from pathlib import Path

import pytest

SQUARE = "func.func @square(%x: i32) -> i32 {\n  %y = arith.muli %x, %x : i32\n  return %y : i32\n}\n"
CALLER = "func.func @caller(%x: i32) -> i32 {\n  %y = call @square(%x) : (i32) -> i32\n  return %y : i32\n}\n"
COUNTER = """memref.global "private" @count : memref<i32> = dense<10>
func.func @next(%by: i32) -> i32 {
  %count = memref.get_global @count : memref<i32>
  %old = memref.atomic_rmw addi %by, %count[] : (i32, memref<i32>) -> i32
  return %old : i32
}
"""


def values(done):
    """What each value was shown as, on one line."""
    return [re.sub(r"\s+", " ", text).strip() for text in re.findall(r"^%.*? =(.*(?:\n[\[ ].*)*)", done.stdout, re.M)]


def errors(done):
    return re.findall(r"^(\S+): error: (.*)", done.stderr, re.MULTILINE)


def test_an_earlier_line_never_runs_again(repl):
    calls = "%a = @next(1)\n%b = func.call @next(%a) : (i32) -> i32\n%a\n@next(0)\n"
    done = repl(COUNTER + calls + COUNTER + "@next(0)")
    assert values(done) == ["10", "11", "10", "21", "21"]


def test_a_global_that_is_defined_in_other_words_says_that_it_starts_afresh(repl):
    done = repl(COUNTER + "@next(1)\n" + COUNTER + COUNTER.replace("<10>", "<20>") + "@next(0)")
    assert values(done) == ["10", "20"]
    assert done.stderr == "warning: the contents of '@count' are dropped\n"


def test_callers_follow_a_redefinition_and_survive_a_bad_one(repl):
    doubled, broken = SQUARE.replace("muli", "addi"), SQUARE.replace("muli", "mulf")
    done = repl(SQUARE + CALLER + "@caller(5)\n" + doubled + "@caller(5)\n" + broken + "@caller(6)", status=1)
    assert values(done) == ["25", "10", "12"]
    assert [place for place, _ in errors(done)] == ["<stdin>:16:8"]


def test_a_changed_signature_is_taken_and_names_the_stale_callers(repl):
    done = repl(SQUARE + CALLER + SQUARE.replace("i32", "i64") + "@square(4)\n@caller(4)", status=1)
    assert values(done) == ["16"]
    assert "warning: '@caller' still uses '@square' as (i32) -> i32" in done.stderr
    assert [place for place, _ in errors(done)] == ["<stdin>:6:8"]


def test_a_name_may_be_rebound_or_reused_within_a_region(repl):
    done = repl("""%x = 3 : i32
    %x = arith.addi %x, %x : i32
    %t = tensor.generate { ^bb0(%x: index): tensor.yield %x : index } : tensor<2xindex>
    %r:2 = arith.mulsi_extended %x, %x : i32
    %low, %high = arith.mului_extended %r#0, %x : i32
    %y = %r#1
    %x""")
    assert values(done) == ["3", "6", "[0, 1]", "36", "0", "216", "0", "0", "6"]


def test_memrefs_are_shared_and_tensors_are_not(repl):
    done = repl("""%m = memref.alloca() : memref<3xi8>
    %one = 1 : i8
    %part = memref.subview %m[1] [2] [1] : memref<3xi8> to memref<2xi8, strided<[1], offset: 1>>
    linalg.fill ins(%one : i8) outs(%m : memref<3xi8>)
    memref.dealloc %m : memref<3xi8>
    %part
    func.func @fill(%x: i8, %t: tensor<2xi8> {bufferization.writable = true}) -> tensor<2xi8> {
      %r = linalg.fill ins(%x : i8) outs(%t : tensor<2xi8>) -> tensor<2xi8>
      return %r : tensor<2xi8>
    }
    %t = [5, 6] : tensor<2xi8>
    @fill(%one, %t)
    %t
    %m""", status=1)
    assert values(done)[2:] == ["[1, 1]", "[5, 6]", "[1, 1]", "[5, 6]"]
    assert errors(done) == [("<stdin>:14:5", "use of undefined value '%m'")]


def test_vectors_are_kept(repl):
    done = repl("""%v = [[1, 5], [3, 2]] : vector<2x2xindex>
    %w = vector.transpose %v, [1, 0] : vector<2x2xindex> to vector<2x2xindex>
    %less = arith.cmpi slt, %v, %w : vector<2x2xindex>
    arith.select %less, %v, %w : vector<2x2xi1>, vector<2x2xindex>
    %z = arith.constant dense<2.5> : vector<f16>
    vector.extract %z[] : f16 from vector<f16>""")
    assert values(done)[2:] == ["[[False, False], [ True, False]]", "[[1, 3], [3, 2]]", "2.5", "2.5"]


def test_input_goes_on_until_it_is_whole(repl):
    done = repl("""%a = [1,
          2] :
       tensor<2xi32>
    // a comment with a bracket (
    %b =
      linalg.add ins(%a, %a : tensor<2xi32>, tensor<2xi32>)
        outs(%a : tensor<2xi32>)
        -> tensor<2xi32>
    func.func private @same(%x: i1)
        -> i1
    {

      return %x : i1
    }
    %c = @same(
      true)
    scf.if %c -> (tensor<2xi32>) {
      scf.yield %b : tensor<2xi32>
    }
    else {
      scf.yield %a : tensor<2xi32>
    }""")
    assert values(done) == ["[1, 2]", "[2, 4]", "true", "[2, 4]"]


def test_an_unfinished_input_does_not_swallow_the_next(repl):
    done = repl("%a = arith.addi %x,\n%b = 1\n%c = [1, 2\n\n2\nfunc.func @f() {\n:list\n%d = 3\n%e =", status=1)
    assert values(done) == ["1", "2", "1", "2", "3"]
    assert [place.split(":")[1] for place, _ in errors(done)] == ["1", "3", "6", "9"]


LITERALS = {
    "255 : i8": "-1", "-128 : si8": "-128", "0xff : ui8": "255", "18446744073709551615 : ui64": "18446744073709551615",
    "1e3 : f32": "1000.0", "0.1 : bf16": "0.1", "-inf : f16": "-inf", "nan": "nan", "True": "true", "1 : i1": "true",
    "1-2j": "1.0-2.0j", "(1, 2) : complex<f32>": "1.0+2.0j", "[true, 2, 0.5,]": "[1. , 2. , 0.5]", "010": "10",
    "0xFF800000 : f32": "-inf", "dense<[1.5]> : tensor<1xf32>": "[1.5]",
    "7 : tensor<2xi8>": "[7, 7]", "[] : tensor<?x3xf32>": "[]", "[[1]] : tensor<*xf32>": "[[1.]]",
}

MISTAKES = {
    "256 : i8": "256 does not fit i8",
    "128 : si8": "128 does not fit i8",
    "-1 : ui8": "-1 does not fit ui8",
    "1.5 : i32": "1.5 does not fit i32",
    "1e10 : f16": "1e10 does not fit f16",
    "0x10000 : f16": "0x10000 does not fit f16",
    "2j : f32": "2j does not fit f32",
    "[[1, 2], [3]]": "the rows differ in length: 2, then 1",
    "[[1], 2]": "expected '[', found '2]'",
    "[1, [2]]": "expected a number, found '[2]]'",
    "[1 2]": "expected ',' or ']', found '2]'",
    "[" * 13 + "]" * 13: "more than 12 dimensions",
    "[1, 2] : f32": "expected f32, but the value has the shape [2]",
    "random:2x : tensor<?xf32>": "as in random:64x8",
    "random:9999999999x9999999999": "there is no room",
    "1 : i3": "cannot be given from outside",
    "1 : f33": "f33",
    "arith.constant 1 : i96": "only a function can hold",
    "llvm.mlir.global @n() : !llvm.ptr { %n = llvm.mlir.addressof @n : !llvm.ptr llvm.return %n : !llvm.ptr }":
        "in the REPL it must be constant",
    "%a, %b = arith.constant 1 : i8": "there is 1 result, but 2 are named",
    "%a = arith.constant 1 : i8 %b = arith.constant 1 : i8": "must start a line of its own",
    "arith.addi %value, %valeu : i64": "did you mean '%value'?",
    "arith.divsi %value, %value : i64": "division",
    "%value + 1": "expected '=' and an op",
    "%value#1": "has no result #1",
    "return": "cannot stand alone",
    "}": "closes nothing",
    "@sqare(1)": "did you mean '@square'?",
    "@square(1, 2)": "takes 1 argument, but is given 2",
    "@square(%value)": "expected i32, but the value is i64",
    "@square(1) : i32": "expected nothing after",
    ":lod x": "did you mean ':load'?",
    ":load": "expected the name of a file",
    ":ir bufferised @square": "did you mean 'bufferized'?",
    ":help arith.adf": "did you mean 'arith.addf'?",
    ":time 3": "expected an op or a call",
    ":load absent.mlir": "cannot read 'absent.mlir'",
    ":load a.npy": "try :read",
    "^bb0:": "expected an op, a call, a value or a command",
    "exit": "try :quit",
    "%caf\u00e9 = 1": "",
}


def test_literals(repl):
    assert values(repl("\n".join(LITERALS))) == list(LITERALS.values())


def test_each_mistake_is_named_at_its_line_and_loses_nothing(repl):
    done = repl("%value = 0\n" + SQUARE + "\n".join(MISTAKES) + "\n%value\n@square(3)", status=1)
    assert values(done) == ["0", "0", "9"]
    assert len(errors(done)) == len(MISTAKES)
    for line, ((place, message), (text, wanted)) in enumerate(zip(errors(done), MISTAKES.items()), 6):
        assert place.startswith(f"<stdin>:{line}:") and wanted in message and f"\n{text}\n" in done.stderr


def scaling(name, factor):
    return f"""#map = affine_map<(i) -> (i * {factor})>
module attributes {{a.b = 1}} {{
  func.func @{name}(%i: index) -> index {{
    %j = affine.apply #map(%i) loc(#loc)
    %k = arith.divsi %j, %i : index
    return %j : index
  }} loc(#loc)
}} loc(#loc)
#loc = loc(unknown)
"""


def test_each_file_keeps_its_own_aliases(repl, kiln):
    Path("a (1.mlir").write_text(scaling("double", 2))
    Path("b.mlir").write_text(kiln("opt", "-", "--emit=generic", text=scaling("triple", 3)).stdout)
    done = repl("""
    :load a (1.mlir
    :load "b.mlir"
    func.func @both(%i: index) -> index {
      %j = call @double(%i) : (index) -> index
      %k = call @triple(%j) : (index) -> index
      return %k : index
    }
    @both(1)
    :save both.mlir""")
    assert values(done) == ["6"]
    assert kiln("run", "both.mlir", "-O0").stdout == "6\n"


def test_a_fault_in_a_loaded_file_is_shown_in_that_file(repl):
    Path("f.mlir").write_text("// a comment\nmodule {\n" + SQUARE.replace("muli", "divsi") + "}\n")
    done = repl(":load f.mlir\n@square(0)", status=1)
    assert errors(done)[0][0] == "f.mlir:4:8"
    assert done.stderr.splitlines()[1:] == ["  %y = arith.divsi %x, %x : i32", "       ^"]


def test_resources_come_with_their_functions(repl):
    Path("f.mlir").write_text("""func.func @weights() -> tensor<2xi8> {
      %w = arith.constant dense_resource<w> : tensor<2xi8>
      return %w : tensor<2xi8>
    }
    {-# dialect_resources: { builtin: { w: "0x010000000709" } } #-}""")
    assert values(repl(":load f.mlir\n@weights()")) == ["[7, 9]"]


def test_a_saved_session_gives_the_same_values(repl, kiln):
    done = repl(SQUARE + COUNTER + """
    %m = [1, 2] : memref<?xi32>
    %i = 1 : index
    %x = @square(7)
    %x = @next(%x)
    %x = @next(0)
    memref.store %x, %m[%i] : memref<?xi32>
    %fixed = %m : memref<2xi32>
    %z = 1+2j
    %v = [true, false] : vector<2xi1>
    :random %t tensor<0x2xf16>
    %p:2 = arith.mulsi_extended %x, %x : i32
    memref.atomic_rmw addi %p#0, %fixed[%i] : (i32, memref<2xi32>) -> i32
    bufferization.clone %m : memref<?xi32> to memref<?xi32>
    :save saved.mlir""")
    assert values(done)[-1] == "[ 1, 3540]"
    assert kiln("run", "saved.mlir", "-O0").stdout == "[1, 3540]\n"
    assert SQUARE in Path("saved.mlir").read_text()


def test_save_leaves_out_steps_that_no_longer_fit(repl, kiln):
    done = repl("func.func @main() { return }\n" + SQUARE + "%a = @square(2)\narith.addi %a, %a : i32\n"
                + SQUARE.replace("i32", "i64") + "@square(3)\n:save saved.mlir")
    assert re.findall(r"line (\d+) is left out", done.stderr) == ["6", "7"]
    assert "@session1 does" in done.stdout
    assert kiln("run", "saved.mlir", "-O0", "-e", "session1").stdout == "9\n"


@pytest.mark.parametrize("command, pattern", [
    (":list", r"@set : \(tensor<4xi8>.*\n%x : i8 = 1\n"),
    (":list @set", r"\n  %u = tensor.insert"),
    ("@set", r"\n  %u = tensor.insert"),
    (":ir @set", r"tensor.insert"),
    (":ir bufferize @set", r"memref.store"),
    (":ir llvm @set", r"define .*set"),
    (":asm @set", r"\tret"),
    (":copies @set", r"<stdin>:2:8: copy of"),
    ("arith.addi %x, %x : i8\n:ir lowered", r"arith.addi %x, %x"),
    (":time @set(random, %x, 2)", r"run .* calls.*\nmemory +1 allocation a call"),
])
def test_commands_show_a_function(repl, command, pattern):
    done = repl("""func.func @set(%t: tensor<4xi8>, %x: i8, %i: index) -> tensor<4xi8> {
  %u = tensor.insert %x into %t[%i] : tensor<4xi8>
  return %u : tensor<4xi8>
}
%x = 1 : i8
""" + command)
    assert re.search(pattern, done.stdout)


def test_show_draws_means_in_characters(repl):
    done = repl("%a = [[[0, 9], [5, nan]]]\n:show %a\n%b = 1 : tensor<64x80xi8>\n:show %b")
    assert "\n  @@\n++??\n0 [ .:-=+*#%@] 9\n" in done.stdout
    assert ("+" * 80 + "\n") * 32 in done.stdout and "the mean of about 2x2 elements" in done.stdout


def test_help_gives_the_syntax_of_every_op(repl, kiln):
    names = [line.split()[0] for line in kiln("ops").stdout.splitlines()]
    shown = repl("".join(f":help {name}\n" for name in names)).stdout
    assert [name for name in names if not re.search(rf'^  (%.* = )?"?{name}\b', shown, re.MULTILINE)] == []
    assert "%result = stablehlo.add %operands... : type(result)" in shown
    assert "%result = arith.cmpi predicate, %lhs, %rhs : type(lhs)" in shown


def test_a_region_that_defines_a_variable_it_uses_is_told_so(repl):
    done = repl("%a = 1 : index\nscf.for %i = %a to %a step %a {\n  %a = arith.addi %i, %i : index\n}\n", status=1)
    assert "<stdin>:3:3: error: redefinition of '%a'" in done.stderr


def test_statements_share_a_global_of_the_llvm_dialect(repl):
    done = repl("""llvm.mlir.global internal @n(5 : i32) : i32
llvm.func @next() -> i32 {
  %n = llvm.mlir.addressof @n : !llvm.ptr
  %one = llvm.mlir.constant(1 : i32) : i32
  %before = llvm.atomicrmw add %n, %one monotonic : !llvm.ptr, i32
  llvm.return %before : i32
}
@next()
llvm.call @next() : () -> i32
@next()
""")
    assert done.stdout.splitlines()[-3:] == [f"%_ : i32 = {n}" for n in (5, 6, 7)]
