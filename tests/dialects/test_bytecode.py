"""Bytecode that mlir-opt writes is read as its text is, and bytecode that is damaged is refused."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KILN = Path(os.environ.get("KILN_BUILD", ROOT / "build"), "kiln")
FORMS = ROOT / "tests/dialects/bytecode"
GENERIC = "--mlir-print-op-generic"


def upstream(data, *options, check=True):
    command = ["mlir-opt-22", "--mlir-disable-threading", "--allow-unregistered-dialect", *options]
    return subprocess.run(command, input=data, capture_output=True, check=check).stdout


def bytecode_of(text, *options, version=6):
    return upstream(text, "--emit-bytecode", f"--emit-bytecode-version={version}", *options)


def kiln(data, *arguments):
    done = subprocess.run([KILN, *arguments], input=data, capture_output=True, timeout=60)
    return done.returncode, done.stdout, done.stderr.decode(errors="replace")


def printed(data, *options):
    status, text, said = kiln(data, "opt", "-", *options)
    assert status == 0, said
    return text


def refusal(data):
    status, _, said = kiln(data, "opt", "-")
    assert status == 1
    return said


def without_flags(text):
    """kiln drops the overflow flags of the llvm dialect."""
    return re.sub(rb" <?{overflowFlags = \d : i32}>?", b"", text)


def test_every_op_is_read_in_every_version():
    """The ops of StableHLO and its kin, which mlir-opt lacks, are tested beside JAX."""
    cases = b"\n// -----\n".join(case.read_bytes() for case in sorted((ROOT / "tests/cases/ops").rglob("*.mlir"))
                                 if not re.search(rb"(hlo|sdy)\.", case.read_bytes()))
    text = upstream(cases, "--split-input-file", "--mlir-print-local-scope", GENERIC, check=False)
    rows = {line.split()[0] for line in kiln(b"", "ops")[1].splitlines() if not re.match(rb"\w*hlo|sdy", line)}
    assert rows - set(re.findall(rb'"([\w.]+)"\(', text)) == set()
    for versions in range(5), range(5, 7):  # The first lose the properties that are not attributes.
        files = [bytecode_of(text, version=version) for version in versions]
        [got] = {printed(file, "--emit=generic") for file in files}
        wanted = printed(upstream(files[0], GENERIC), "--emit=generic")
        assert without_flags(upstream(got, GENERIC)) == without_flags(upstream(wanted, GENERIC))


@pytest.mark.parametrize("name", ["attributes", "structure"])
@pytest.mark.parametrize("version", [0, 6])
def test_every_form_is_read(name, version):
    text = (FORMS / f"{name}.mlir").read_bytes()
    got = printed(bytecode_of(text, version=version), "--allow-unregistered-dialect")
    assert upstream(got, GENERIC) == upstream(printed(text, "--allow-unregistered-dialect"), GENERIC)


def test_properties_of_an_op_that_the_writer_did_not_know_are_read():
    text = b'%a = "stablehlo.iota"() <{iota_dimension = 0}> : () -> tensor<3xf32>\n"my.op"() <{b = 1}> : () -> ()'
    got = printed(bytecode_of(b"func.func @f() {\n" + text + b"\nreturn }"), "--allow-unregistered-dialect")
    assert b"stablehlo.iota dim = 0" in got and b"<{b = 1 : i64}>" in got


def test_the_order_of_uses_is_passed_over():
    text = (FORMS / "structure.mlir").read_bytes()
    ordered = bytecode_of(text, "--cse", "--canonicalize")
    plain = bytecode_of(ordered, version=2)
    assert printed(ordered, "--allow-unregistered-dialect") == printed(plain, "--allow-unregistered-dialect")


@pytest.mark.parametrize("location", [
    '"a.py":1:2', '"a.py":1:2 to :7', '"a.py":1:2 to 3:4', '"name"', '"name"("a.py":1:2)',
    'callsite("f"("a.py":1:2) at "b.py":3:4)', 'fused["a.py":1:2,"b.py":3:4]', 'fused<"why">["a.py":1:2,"g"]'])
def test_a_location_is_kept(location):
    assert f"loc({location})" in printed(bytecode_of(f"module {{}} loc({location})".encode()),
                                         "--print-locations").decode()


def test_a_long_chain_of_call_sites_keeps_its_first_place():
    chain = "".join(f'#l{i + 1} = loc(callsite("a.py":{i + 1}:2 at #l{i}))\n' for i in range(300))
    data = bytecode_of(f'#l0 = loc("b.py":1:1)\n{chain}module {{}} loc(#l300)'.encode())
    assert b'"a.py":300:2' in printed(data, "--print-locations")


DIVIDES = b"""func.func @main(%a: i32) -> i32 {
  %b = arith.divsi %a, %a : i32 loc("model.py":7:3)
  return %b : i32
}"""


@pytest.mark.parametrize("options, place", [((), "model.py:7:3"), (("--strip-debuginfo",), r"<stdin>: byte \d+")])
def test_a_trap_and_a_refusal_name_the_location_or_else_the_byte(options, place):
    status, _, said = kiln(bytecode_of(DIVIDES, *options), "run", "-", "--arg", "0")
    assert status == 1 and re.match(place + ": error: .*by zero", said)
    foreign = DIVIDES.replace(b"arith.divsi %a, %a : i32", b'"my.op"(%a) : (i32) -> i32')
    assert re.match(place + ": error: unknown op 'my.op'", refusal(bytecode_of(foreign, *options)))


def test_a_transform_script_is_skipped():
    script = b"""module attributes {transform.with_named_sequence} {
      transform.named_sequence @s(%h: !transform.any_op {transform.readonly}) {
        %f = transform.structured.match ops{["func.func"]} in %h : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }"""
    status, result, said = kiln(bytecode_of(DIVIDES + script), "run", "-", "--arg", "3")
    assert (status, result) == (0, b"1\n") and said.count("warning: skipping") == 1


def test_an_artifact_of_stablehlo_1_0_runs():
    data = (ROOT / "tests/fuzz/seeds/row-sums.mlirbc").read_bytes()
    assert re.findall(rb"\d\d", kiln(data, "run", "-", "--arg", "[[1,2],[3,4]]")[1]) == [b"17", b"17", b"37", b"37"]


def test_the_repl_loads_it(tmp_path):
    (tmp_path / "m.mlirbc").write_bytes(bytecode_of(DIVIDES.replace(b"main", b"f").replace(b"divsi", b"muli")))
    assert b"49" in kiln(f":load {tmp_path}/m.mlirbc\n@f(7)\n".encode(), "repl")[1]


def number(value):
    return bytes([value << 1 | 1]) if value < 128 else b"\0" + value.to_bytes(8, "little")


def numbers(*values):
    return b"".join(map(number, values))


def section(code, data):
    return bytes([code]) + number(len(data)) + data


UNKNOWN, FIRST = numbers(15), 2


def module_with(attributes=(), regions=numbers(1, 0, 0), version=0):
    """A file with a builtin.module, whose one attribute is the last of `attributes`. They are numbered from FIRST."""
    entries = [UNKNOWN, numbers(2, 2), *(attributes or [numbers(7)])]
    entries.append(numbers(1, 1, 1, len(entries) - 1))
    sizes = numbers(len(entries), 0, 0, len(entries), *(len(each) << 1 | 1 for each in entries))
    op = numbers(1 << 1, 0) + b"\x11" + numbers(0, len(entries) - 1, 1 << 1) + regions
    return (b"ML\xefR" + number(version) + b"test\0" + section(0, numbers(3, 4, 7, 8) + b"builtin\0module\0a.b\0")
            + section(1, numbers(1, 0, 0, 1, 1)) + section(2, b"".join(entries)) + section(3, sizes) + section(4, op))


def arrays(depth, width):
    return [numbers(7)] + [numbers(0, width, *[FIRST + i] * width) for i in range(depth)]


def nested_modules(depth):
    return (numbers(1, 0, 1 << 1, 0) + b"\x10" + numbers(0, 1 << 1)) * depth + numbers(1, 0, 0)


def test_the_hand_made_files_are_sound():
    assert b"a.b = [[unit, unit], [unit, unit]]" in printed(module_with(arrays(2, 2), nested_modules(60)))


REFUSED = {
    "a later version": (module_with(version=7), "version 7"),
    "no sections": (b"ML\xefR\x0dMLIR22\0", "byte 12: error: malformed bytecode: section 0 is missing"),
    "a cut file": (module_with()[:-2], "more bytes are needed"),
    "a huge count": (module_with([numbers(0, 1 << 60)]), "cannot fit"),
    "huge regions": (module_with(regions=numbers(1, 1 << 40)), "cannot fit"),
    "an attribute that is not there": (module_with([numbers(0, 1, 99)]), "no attribute #99"),
    "an attribute within itself": (module_with([numbers(0, 1, FIRST)]), "contains itself"),
    "an unknown kind of attribute": (module_with([numbers(99)]), "numbers 99"),
    "deep attributes": (module_with(arrays(10000, 1)), "more than 64 deep"),
    "attributes that multiply": (module_with(arrays(40, 2)), "multiply"),
    "deep regions": (module_with(regions=nested_modules(10000)), "more than 64 deep"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name):
    data, cause = REFUSED[name]
    assert cause in refusal(data)
