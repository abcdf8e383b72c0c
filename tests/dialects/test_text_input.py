"""Files as people save them, and constants that must be read exactly."""

import os
import random
import struct
import subprocess
from pathlib import Path

import pytest

KILN = Path(os.environ.get("KILN_BUILD", Path(__file__).resolve().parents[2] / "build"), "kiln")
PLAIN = """\
// A comment.
func.func @f(%a: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %b = arith.addf %a, %a : tensor<2x?xf32> // Another.
  return %b : tensor<2x?xf32>
}
"""


def opt(text, *options):
    data = text if isinstance(text, bytes) else text.encode()
    done = subprocess.run([KILN, "opt", "-", *options], input=data, capture_output=True, timeout=60)
    return done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace")


def with_attribute(text):
    return f"module attributes {{my.a = {text}}} {{}}"


SAVED = {
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + PLAIN,
    "tabs": PLAIN.replace(" ", "\t"),
    "no final newline": PLAIN.rstrip(),
    "final NUL": PLAIN + "\0",
    "utf-8 comment": PLAIN.replace("comment", "注释 é"),
    "latin-1 comment": PLAIN.replace("comment", "café").encode("latin-1"),
}


@pytest.mark.parametrize("name", SAVED)
def test_how_a_file_is_saved_changes_nothing(name):
    status, printed, said = opt(SAVED[name])
    assert (status, said) == (0, "")
    assert printed == opt(PLAIN)[1] and "arith.addf" in printed


REFUSED = {
    "utf-16": (PLAIN.encode("utf-16"), "UTF-16"),
    "utf-16 with no mark": (PLAIN.encode("utf-16-be"), "UTF-16"),
    "utf-32": (PLAIN.encode("utf-32"), "UTF-32"),
    "no-break space": (PLAIN.replace("  %b", "\u00a0%b"), ":3:1: error: unexpected non-ASCII"),
    "short list": (with_attribute("dense<[1]> : tensor<1000000000000xi8>"), "too few"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name):
    text, cause = REFUSED[name]
    status, _, said = opt(text)
    assert status == 1 and cause in said.splitlines()[0]


def test_a_huge_splat_is_not_expanded():
    splat = "dense<1> : tensor<1000000000000xi8>"
    assert splat in opt(with_attribute(splat))[1]


def test_a_long_chain_of_location_aliases_stays_small():
    chain = "".join(f"#l{i + 1} = loc(callsite(#l{i} at #l{i}))\n" for i in range(2000))
    status, printed, _ = opt('module {} loc(#l2000)\n#l0 = loc("a.py":1:2)\n' + chain, "--print-locations")
    assert status == 0 and '"a.py":1:2' in printed and len(printed) < 1000


def test_doubles_are_printed_and_read_exactly():
    generator = random.Random(1)
    numbers = [struct.unpack("d", struct.pack("Q", generator.getrandbits(62)))[0] for _ in range(500)]
    numbers += [5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 0.1, 1 / 3]
    printed = opt(with_attribute("array<f64: " + ", ".join(f"{x:.25e}" for x in numbers) + ">"))[1]
    assert [float(x) for x in printed.split(":")[1].split(">")[0].split(",")] == numbers
