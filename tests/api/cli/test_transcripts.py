"""Runs the transcripts in the manual's pages on the command line and the REPL."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PROMPT = re.compile(r"^(?:kiln> |  \.\.\. )(.*\n)", re.MULTILINE)


def without_timings(text):
    return re.sub(r"^(compile|run|speed)  .*", lambda line: re.sub(r"[\d.]+ \S+", "_", line[0]), text, flags=re.M)


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md", "docs/memory.md", "docs/repl.md"])
def test_the_transcripts_are_real(page):
    text = (ROOT / page).read_text()
    os.symlink(ROOT / "samples", "samples")
    for contents, name in re.findall(r"```mlir\n(// (\S+\.mlir)\n.*?)```", text, re.DOTALL):
        Path(name).write_text(contents)
    transcripts = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    runs = re.split(r"^\$ ", transcripts, flags=re.MULTILINE)[1:]
    assert runs
    for command, _, shown in (run.partition("\n") for run in runs):
        done = subprocess.run(command, shell=True, input="".join(PROMPT.findall(shown)), text=True, timeout=120,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert without_timings(done.stdout) == without_timings(PROMPT.sub("", shown))
