"""Under a 1 GB cap and on a 256 KB stack, a text at a limit compiles and runs, and one past it is
refused with its cause."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

KILN = Path(os.environ.get("KILN_BUILD", Path(__file__).resolve().parents[1] / "build"), "kiln")
MANY = 100_000


def confine(stack):
    resource.setrlimit(resource.RLIMIT_STACK, (stack, stack))
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def kiln(text, *arguments, stack=256 << 10):
    done = subprocess.run([KILN, *arguments], input=text, capture_output=True, text=True,
                          preexec_fn=lambda: confine(stack))
    return done.returncode, done.stdout.strip(), done.stderr


def main(body, around=""):
    """The body sees %n, which is 1, and gives %r."""
    return f"""{around}
        func.func @main() -> index {{
          %one = arith.constant 1 : index
          %r = call @work(%one) : (index) -> index
          return %r : index
        }}
        func.func @work(%n: index) -> index attributes {{no_inline}} {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          {body}
          return %r : index
        }}"""


def steps(count, step):
    return "".join(step.replace("$i", str(i)).replace("$j", str(i + 1)) + "\n" for i in range(count))


def nest(depth, opening, closing="}"):
    return main(f"""%m = memref.alloca() : memref<4xindex>
        {steps(depth, opening)} memref.store %n, %m[%n] : memref<4xindex> {(closing + " ") * depth}
        %r = memref.load %m[%n] : memref<4xindex>""")


def tensor_nest(depth):
    t = "tensor<4xindex>"
    loop = f"%o$i = scf.for %k$i = %c0 to %n step %c1 iter_args(%t$j = %t$i) -> {t} {{"
    closings = "".join(f"scf.yield %o{i} : {t} }}\n" for i in range(depth, 0, -1))
    return main(f"""%t0 = tensor.splat %c0 : {t}
        {steps(depth, loop)} %o{depth} = tensor.insert %n into %t{depth}[%n] : {t} {closings}
        %r = tensor.extract %o0[%n] : {t}""")


def doubling_calls(depth):
    twice = """func.func private @f$j(%x: index) -> index {
        %a = call @f$i(%x) : (index) -> index
        %b = call @f$i(%a) : (index) -> index
        %c = arith.muli %a, %b : index
        return %c : index }"""
    return main(f"""%never = arith.cmpi eq, %n, %c0 : index
        %r = scf.if %never -> index {{
          %x = func.call @f{depth}(%n) : (index) -> index
          scf.yield %x : index
        }} else {{ scf.yield %n : index }}""",
                "func.func private @f0(%x: index) -> index { return %x : index }" + steps(depth, twice))


def of_rank(rank):
    t, at = f"tensor<{'2x' * rank}index>", ", ".join(["%n"] * rank)
    return main(f"""%a = tensor.splat %n : {t}
        %b = linalg.transpose ins(%a : {t}) outs(%a : {t}) permutation = {list(range(rank))[::-1]}
        %r = tensor.extract %b[{at}] : {t}""")


def with_loops(count):
    """A sum over `count` loops, each of one trip, ten to an operand."""
    dims = [f"d{i}" for i in range(count)]
    groups = [dims[i:i + 10] for i in range(0, count, 10)]
    types = [f"tensor<{'1x' * len(group)}index>" for group in groups]
    maps = ", ".join(f"affine_map<({', '.join(dims)}) -> ({', '.join(group)})>" for group in groups + [[]])
    kinds = ", ".join(['"reduction"'] * count)
    return main("".join(f"%a{i} = tensor.splat %n : {t}\n" for i, t in enumerate(types)) + f"""
        %z = tensor.splat %c0 : tensor<index>
        %s = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
            ins({", ".join(f"%a{i}" for i in range(len(types)))} : {", ".join(types)})
            outs(%z : tensor<index>) {{
          ^bb0({steps(len(types), "%x$i: index,")} %sum: index):
            %t = arith.addi %x0, %sum : index
            linalg.yield %t : index
        }} -> tensor<index>
        %r = tensor.extract %s[] : tensor<index>""")


def with_vector(shape, at):
    v = f"vector<{shape}xindex>"
    return main(f"""%v = vector.broadcast %n : index to {v}
        %w = arith.muli %v, %v : {v}
        %r = vector.extract %w[{at}] : index from {v}""")


def affine_sum(depth):
    return main(f"%r = affine.apply affine_map<(d) -> (d{' + d mod 1000 - d' * (depth // 2)})>(%n)")


def chain(count, step, last):
    return main(steps(count, step).replace("%v0", "%n") + last.replace("$j", str(count)))


def tensor_chain(count, step, t="tensor<?xindex>"):
    return main(f"""%v0 = tensor.splat %n[%n] : {t}
        {steps(count, step).replace("$t", t)}
        %r = tensor.extract %v{count}[%c0] : {t}""")


def with_attribute(text):
    return f"module attributes {{my.a = {text}}} {{}}"


HUGE = "tensor<1000000x1000000xindex>"
AT_A_LIMIT = {
    "loops": nest(61, "scf.for %k$i = %c0 to %n step %c1 {"),
    "affine loops": nest(61, "affine.for %k$i = 0 to %n {"),
    "parallel loops": nest(61, "scf.forall (%k$i) in (%n) {"),
    "conditions": nest(61, "%k$i = arith.constant $j : index\n%p$i = arith.cmpi ule, %n, %k$i : index\n"
                           "scf.if %p$i {"),
    "loops on tensors": tensor_nest(61),
    "types": main("%r = arith.addi %n, %c0 {my.a = " + "tuple<" * 60 + ">" * 60 + "} : index"),
    "affine depth": affine_sum(120),
    "rank": of_rank(12),
    "linalg loops": with_loops(32),
    "long vector": with_vector("16384", "%n"),
    "vector of high rank": with_vector("2x" * 11 + "8", "1, " * 11 + "%n"),
    "doubling calls": doubling_calls(60),
    "doubling concats": tensor_chain(18, "%v$j = tensor.concat dim(0) %v$i, %v$i : ($t, $t) -> $t"),
    "huge splat": main(f"""%a = arith.constant dense<1> : {HUGE}
        %r = tensor.extract %a[%n, %n] : {HUGE}"""),
    "huge splat in a loop": main(f"""%a = arith.constant dense<1> : {HUGE}
        %b = scf.for %k = %c0 to %n step %c1 iter_args(%t = %a) -> {HUGE} {{ scf.yield %a : {HUGE} }}
        %s = tensor.extract_slice %b[%n, 5] [1, 4] [1, 1] : {HUGE} to tensor<4xindex>
        %r = tensor.extract %s[%n] : tensor<4xindex>"""),
    # These have no limit, so nothing may recurse along them.
    "chain of values": chain(4000, "%v$j = arith.muli %v$i, %n : index", "%r = arith.addi %v$j, %c0 : index"),
    "chain of blocks": chain(4000, "cf.br ^b$i(%v$i : index)\n^b$i(%v$j: index):",
                             "%r = arith.addi %v$j, %c0 : index"),
    "chain of insertions": tensor_chain(2000, "%v$j = tensor.insert %n into %v$i[%c0] : $t"),
    "chain of slices": tensor_chain(2000, "%v$j = tensor.extract_slice %v$i[0] [%n] [%n] : $t to $t"),
    "chain of calls": main("%r = call @f3000(%n) : (index) -> index",
                           "func.func private @f0(%x: index) -> index { return %x : index }" + steps(
                               3000, """func.func private @f$j(%x: index) -> index {
                                   %y = call @f$i(%x) : (index) -> index
                                   return %y : index }""")),
}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", AT_A_LIMIT)
def test_a_text_at_a_limit_runs(name, level):
    assert kiln(AT_A_LIMIT[name], "run", "-", level, "--threads", "2") == (0, "1", "")


def test_llvm_does_not_recurse_on_a_small_stack():
    """It follows the carried values one by one, at about 1 KB each."""
    types = ", ".join(["index"] * 161)
    text = main(f"""%x:161 = scf.for %k = %c0 to %n step %c1
            iter_args({steps(160, "%v$j = %n,")} %v0 = %n) -> ({types}) {{
          %new = arith.addi %v160, %k : index
          scf.yield {steps(160, "%v$i,")} %new : {types}
        }}
        %r = arith.addi %x#159, %c0 : index""")
    assert kiln(text, "run", "-", "--threads", "1", stack=128 << 10) == (0, "1", "")


PAST_A_LIMIT = {
    "regions": nest(64, "scf.for %k$i = %c0 to %n step %c1 {"),
    "modules": "module {" * MANY,
    "lists": with_attribute("[" * MANY),
    "dictionaries": with_attribute("{a = " * MANY),
    "types": with_attribute("tuple<" * MANY),
    "function types": with_attribute("(" * MANY),
    "locations": with_attribute("loc(" + "callsite(" * MANY),
    "parentheses": with_attribute("affine_map<(d) -> (" + "(" * MANY),
    "negations": with_attribute("affine_map<(d) -> (" + "-" * MANY),
    "sums": affine_sum(MANY),
    "affine dimensions": with_attribute("affine_map<(" + steps(MANY, "d$i,")),
    "pairs": with_attribute("dense<" + "(" * MANY + "> : tensor<2xf32>"),
    "doubling aliases": "#a0 = [1, 1]\n" + steps(60, "#a$j = [#a$i, #a$i]"),
    "deepening aliases": "!t0 = i1\n" + steps(999, "!t$j = tuple<!t$i>"),
    "rank": of_rank(13),
    "linalg loops": with_loops(33),
    "width": with_attribute("i129"),
    "vector": with_vector("16385", "0"),
    "vector passed whole": "func.func @main(%v: vector<8192xf32>) { return }",
    "odd vector passed whole": "func.func @main(%v: vector<1025xf32>) { return }",
    "wide vector passed whole": "func.func @main(%v: vector<512xi128>) { return }",
    "vector that overflows": with_vector("4294967296x4294967296", "0, 0"),
    "size that overflows": with_attribute("tensor<4294967296x4294967296xf32>"),
    "sparse": with_attribute("sparse<0, 1> : tensor<1000000000000xi8>"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_text_past_a_limit_is_refused(name):
    status, _, said = kiln(PAST_A_LIMIT[name], "run", "-")
    assert status == 1 and "limit" in said.splitlines()[0]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "m", "wb") as file:
        file.truncate(2**32 + 1)
    status, _, said = kiln("", "run", tmp_path / "m")
    assert status == 1 and "limit" in said


def test_a_header_of_weights_that_cannot_be_parsed_in_that_memory_is_refused(tmp_path):
    header = b'{"a": [' + b"{}," * 5_000_000 + b"{}]}"
    (tmp_path / "w").write_bytes(len(header).to_bytes(8, "little") + header)
    status, _, said = kiln("", "run", "-", "--weights", tmp_path / "w")
    assert status == 1 and "MB to read" in said


@pytest.mark.parametrize("stride, status", [(2**31 - 1, 0), (2**31, 1)])
def test_the_attributes_of_tosa_have_32_bits(stride, status):
    t = "tensor<1x1x1x1xi32>"
    text = f"""func.func @main(%x: {t}) -> {t} {{
        %y = tosa.max_pool2d %x {{kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
                                 stride = array<i64: {stride}, 1>}} : ({t}) -> {t}
        return %y : {t} }}"""
    ended, printed, said = kiln(text, "run", "-", "--arg", "7")
    assert ended == status and ("fit in 32 bits" in said if status else printed == "[[[[7]]]]")


def test_a_file_that_is_mapped_can_be_split(tmp_path):
    (tmp_path / "m").write_text("module {}\n// -----\nmodule {}\n// " + "x" * 2**20)
    (tmp_path / "m").chmod(0o444)
    status, printed, _ = kiln("", "opt", "--split-input-file", tmp_path / "m")
    assert (status, printed.count("module")) == (0, 2)


def test_warnings_stop_after_a_hundred():
    text = chain(500, "%v$j = arith.muli %v$i, %n {overflowFlag} : index",
                 "%r = arith.addi %v$j, %c0 : index")
    status, _, said = kiln(text, "run", "-")
    assert (status, said.count("warning:")) == (0, 101) and "more warnings" in said.splitlines()[-1]


TOO_LARGE = {
    "allocation": main("""%big = arith.constant 4294967296 : index
        %k = arith.muli %big, %n : index
        %m = memref.alloc(%k, %k) : memref<?x?xindex>
        memref.store %n, %m[%n, %n] : memref<?x?xindex>
        %r = memref.load %m[%n, %c1] : memref<?x?xindex>"""),
    "global": main("%r = arith.addi %n, %c0 : index",
                   "memref.global @g : memref<1000000x1000000xf32> = dense<1.0>"),
    "splat that is written": main(f"""%a = arith.constant dense<1> : {HUGE}
        %b = tensor.insert %n into %a[%n, %c0] : {HUGE}
        %r = tensor.extract %b[%c0, %n] : {HUGE}"""),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_an_array_that_cannot_fit_is_an_error_at_its_place(name):
    status, _, said = kiln(TOO_LARGE[name], "run", "-")
    assert status == 1 and "allocate" in said and said.split(":")[1].isdigit()


def test_a_chain_of_functions_that_are_each_called_once_is_inlined_in_little_memory():
    link = """func.func private @f$j(%x: index) -> index {
        %y = call @f$i(%x) : (index) -> index
        %z = arith.addi %x, %y : index
        return %z : index }"""
    text = main("%r = call @f10000(%n) : (index) -> index",
                "func.func private @f0(%x: index) -> index { return %x : index }" + steps(10_000, link))
    assert kiln(text, "run", "-", "-O0")[:2] == (0, "10001")
