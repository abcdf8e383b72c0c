#!/usr/bin/env python3
"""Runs the `// RUN:` lines of the .mlir files in tests/cases, or in the given files and folders.

A line is a bash command with pipefail, in which %s is the file and %t a scratch path. A line with
%O runs twice, with -O0 and with -O2. `kiln` is the one in $KILN_BUILD (default: build), and LLVM's
FileCheck, not, split-file and mlir-opt are on the path.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("KILN_BUILD", HERE.parent / "build")).resolve()


def llvm_tools():
    found = (shutil.which(f"FileCheck-{version}") for version in (22, 21, 20, 19))
    return [str(Path(tool).resolve().parent) for tool in found if tool][:1]


ENV = {
    **os.environ,
    "PATH": os.pathsep.join([str(BUILD), *llvm_tools(), os.environ["PATH"]]),
    "KILN_VERIFY_EACH": "1",
}


def commands(path, scratch):
    for line in re.findall(r"^\s*// RUN: (.*)$", path.read_text(errors="replace"), re.MULTILINE):
        line = line.replace("%s", shlex.quote(str(path))).replace("%t", f"{scratch}/t")
        yield from dict.fromkeys(line.replace("%O", level) for level in ("-O0", "-O2"))


def failure(path):
    with tempfile.TemporaryDirectory() as scratch:
        todo = list(commands(path, scratch))
        for command in todo:
            bash = ["timeout", "120", "bash", "-o", "pipefail", "-c", command]
            done = subprocess.run(bash, env=ENV, capture_output=True, text=True, errors="replace")
            if done.returncode:
                return f"{path}: exit {done.returncode} from {command}\n{done.stderr[:2000]}"
    return None if todo else f"{path}: no RUN line"


def main():
    roots = [Path(argument) for argument in sys.argv[1:]] or [HERE / "cases"]
    paths = [p for root in roots for p in (sorted(root.rglob("*.mlir")) if root.is_dir() else [root])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [text for text in pool.map(failure, paths) if text]
    print(*failures, f"{len(paths) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
