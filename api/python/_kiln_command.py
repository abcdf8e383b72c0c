"""The `kiln` command of a pip install. Its code is in the package's library, so that LLVM is stored once.

This module is outside the package, because importing that loads NumPy, which the command does not need."""

import ctypes
import os
import signal
import sys


def main() -> int:
    # Python takes over these two signals, which end a C program.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    path = os.path.join(os.path.dirname(__file__), "kiln", "libkiln.so.0")
    library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)  # for the command's plugins
    argv = (ctypes.c_char_p * (len(sys.argv) + 1))(*map(os.fsencode, sys.argv))
    return int(library.kiln_main(len(sys.argv), argv))
