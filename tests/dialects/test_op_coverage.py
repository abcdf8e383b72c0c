"""The op table, the cases that run and refuse its ops, and the op reference keep in step."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KILN = Path(os.environ.get("KILN_BUILD", ROOT / "build"), "kiln")


def kiln(*arguments, text=None):
    return subprocess.run([KILN, *arguments], input=text, capture_output=True, text=True,
                          check=True).stdout


def ops_missing_from(names):
    listed = {line.split()[0] for line in kiln("ops").splitlines()}
    assert len(listed) > 300
    return sorted(listed - set(names))


def test_every_op_is_in_a_case_that_runs():
    cases = [case.read_text() for case in (ROOT / "tests/cases/ops").rglob("*.mlir")]
    text = "\n// -----\n".join(case for case in cases if re.search("RUN: .*kiln run", case))
    generic = kiln("opt", "--split-input-file", "--emit=generic", "-", text=text)
    assert ops_missing_from(re.findall(r'"([\w.-]+)"\(', generic)) == []


def test_every_op_is_refused_in_a_case():
    refused = set()
    for case in (ROOT / "tests/cases/invalid").glob("*.mlir"):
        done = subprocess.run([KILN, "opt", "--split-input-file", case], capture_output=True, text=True)
        refused.update(re.findall(r"error: '([\w.-]+)'", done.stderr))
    assert ops_missing_from(refused) == []


def test_the_op_reference_is_current():
    """To bring it up to date: kiln ops --markdown > docs/ops.md"""
    assert (ROOT / "docs/ops.md").read_text() == kiln("ops", "--markdown")
