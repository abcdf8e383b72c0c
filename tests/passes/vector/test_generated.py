"""Random vector programs print what NumPy computes."""

import os
import subprocess
from pathlib import Path

import pytest
from vector_programs import CASES, Program

KILN = Path(os.environ.get("KILN_BUILD", "build")) / "kiln"


def assert_prints_expected(program, *options):
    done = subprocess.run([KILN, "run", "-", *options], input=program.text(), capture_output=True,
                          text=True, timeout=120, env={**os.environ, "KILN_VERIFY_EACH": "1"})
    assert done.returncode == 0, done.stderr
    assert done.stdout.replace("-0", "0").splitlines() == program.expected


@pytest.mark.parametrize("seed, level", [(0, "-O0"), (1, "-O0"), (2, "-O0"), (3, "-O2")])
def test_every_op_agrees_with_numpy(seed, level):
    program = Program(seed)
    for case in CASES:
        program.add(case)
    assert_prints_expected(program, level)


def test_rows_longer_than_a_piece():
    program = Program(0, sizes=(2, 131), elements=("i16",))
    for case in CASES:
        program.add(case)
    assert_prints_expected(program, "-O0")


def test_large_vectors_live_in_buffers():
    program = Program(0, sizes=(1, 130, 130, 130), elements=("i16",))
    for case in CASES:
        program.add(case)
    assert_prints_expected(program, "-O0")


def test_large_contractions_become_loops():
    program = Program(1)
    for _ in range(2):
        program.case_contract((26, 24, 25))
    assert_prints_expected(program, "-O0")
