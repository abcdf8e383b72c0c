"""Counts instructions with Valgrind, so that a figure depends neither on the cache nor on other programs."""

import re
import subprocess


def instructions(command: list[str], within: str, *, after: str = "", text: str = "") -> int:
    """Those in calls of the function `within`, since the last call of `after` if that is given."""
    options = ["--tool=callgrind", "--callgrind-out-file=/dev/stdout", "--log-file=/dev/null",
               f"--toggle-collect={within}", *([f"--zero-before={after}"] if after else [])]
    profile = subprocess.run(["valgrind", *options, *command], input=text, stdout=subprocess.PIPE, text=True,
                             check=True).stdout
    return int(re.findall(r"^totals: (\d+)", profile, re.MULTILINE)[-1])
