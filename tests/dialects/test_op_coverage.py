"""The op table, the cases that run its ops and the op reference keep in step."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KILN = Path(os.environ.get("KILN_BUILD", ROOT / "build"), "kiln")


def kiln(*arguments):
    return subprocess.run([KILN, *arguments], capture_output=True, text=True, check=True).stdout


def test_every_op_is_used_in_a_case():
    listed = {line.split()[0] for line in kiln("ops").splitlines()}
    used = set()
    for case in (ROOT / "tests/cases/ops").rglob("*.mlir"):
        generic = kiln("opt", "--split-input-file", "--emit=generic", case)
        used.update(re.findall(r'"([\w.]+)"\(', generic))
    assert len(listed) > 300
    assert sorted(listed - used) == []


def test_every_op_is_refused_in_a_case():
    refused = set()
    for case in (ROOT / "tests/cases/invalid").glob("*.mlir"):
        done = subprocess.run([KILN, "opt", "--split-input-file", case], capture_output=True, text=True)
        refused.update(re.findall(r"error: '([\w.]+)'", done.stderr))
    assert sorted({line.split()[0] for line in kiln("ops").splitlines()} - refused) == []


def test_the_op_reference_is_current():
    """To bring it up to date: kiln ops --markdown > docs/ops.md"""
    assert (ROOT / "docs/ops.md").read_text() == kiln("ops", "--markdown")
