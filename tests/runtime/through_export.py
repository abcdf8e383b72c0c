#!/usr/bin/env python3
"""Stands in for `kiln run`: exports the program, and runs that on libkiln-runtime alone.

    through_export.py [--kiln COMMAND] [--runner COMMAND] [--cpu A,B] run FILE [-e NAME] [OPTION]...

Other options go to `kiln export`. For another architecture, give its CPU, and as the runner its
run-exported after an emulator: --runner 'qemu-aarch64 -L /usr/aarch64-linux-gnu BUILD/.../run-exported'.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ.get("KILN_BUILD", Path(__file__).resolve().parents[2] / "build"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--kiln", type=shlex.split, default=[BUILD / "kiln"])
    parser.add_argument("--runner", type=shlex.split, default=[BUILD / "tests/runtime/run-exported"])
    parser.add_argument("--cpu")
    parser.add_argument("command", choices=["run"])
    parser.add_argument("file")
    parser.add_argument("-e", dest="entry", default="main")
    parser.add_argument("--entry-point-result", default="void")
    options, others = parser.parse_known_args()
    others += ["--cpu", options.cpu] if options.cpu else []
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "module.so")
        export = [*options.kiln, "export", options.file, "-o", module, "-e", options.entry, *others]
        return subprocess.call(export) or subprocess.call(
            [*options.runner, module, options.entry, options.entry_point_result])


if __name__ == "__main__":
    sys.exit(main())
