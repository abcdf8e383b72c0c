"""Counts instructions with Valgrind, so that a figure depends neither on the cache nor on other programs."""

import re
import subprocess


def instructions(command: list[str], within: str = "", text: str = "") -> int:
    """All that the command runs, or only those in calls of the function `within`, which is slower."""
    tool, option = ("callgrind", f"--toggle-collect={within}") if within else ("cachegrind", "--cache-sim=no")
    valgrind = ["valgrind", f"--tool={tool}", option, f"--{tool}-out-file=/dev/stdout", "--log-file=/dev/null"]
    done = subprocess.run(valgrind + command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return int(re.findall(r"^summary: (\d+)", done.stdout, re.MULTILINE)[-1])
