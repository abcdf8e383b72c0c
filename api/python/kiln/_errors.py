"""kiln.Error, and how the library's errors become one."""

import enum
import os
from ctypes import byref, c_void_p
from typing import Any

from ._library import lib


class Code(enum.IntEnum):
    """Why something failed. Each code from TRAP_ASSERTION up is a fault of the running program."""

    SYNTAX_ERROR = 1
    INVALID_IR = 2
    UNSUPPORTED = 3
    LIMIT = 4
    OUT_OF_MEMORY = 5
    HOST_ERROR = 6
    INTERNAL_ERROR = 7
    BAD_ARGUMENT = 8
    NOT_FOUND = 9
    LINK_ERROR = 10
    SYSTEM_ERROR = 11
    CANCELLED = 12
    BUSY = 13
    TRAP_ASSERTION = 100
    TRAP_UNREACHABLE = 101
    TRAP_OUT_OF_BOUNDS = 102
    TRAP_SHAPE_MISMATCH = 103
    TRAP_DIVISION = 104
    TRAP_LOOP_STEP = 105
    TRAP_MISALIGNED = 106
    TRAP_ALLOCATION = 107
    TRAP_BAD_FREE = 108
    TRAP_STACK_OVERFLOW = 109


class Error(Exception):
    """Any failure. `file` is empty, and `line` and `column` are 0, if it has no place in the text.

    In bytecode that states no location, `line` is 0 and `column` is the byte's offset."""

    def __init__(
        self, code: int, message: str, file: str = "", line: int = 0, column: int = 0, report: str = ""
    ) -> None:
        super().__init__(code, message, file, line, column, report)
        self.code: int = next((known for known in Code if known == code), code)
        self.message, self.file, self.line, self.column = message, file, line, column

    def __str__(self) -> str:
        return str(self.args[-1]).rstrip("\n") if (self.line or self.column) and self.args[-1] else self.message


class MissingFunction(Error, AttributeError, KeyError):
    """So that hasattr and `except KeyError` work on a module."""


class CompileWarning(UserWarning):
    """Something in a module's text was skipped, or is likely a mistake."""


def read_error(error: int, kind: type[Error] = Error) -> Error:
    message, file, report = (
        read(error).decode(errors="replace")
        for read in (lib.kiln_error_message, lib.kiln_error_file, lib.kiln_error_report)
    )
    line, column = lib.kiln_error_line(error), lib.kiln_error_column(error)
    return kind(lib.kiln_error_code(error), message, file, line, column, report)


def check(error: int | None, kind: type[Error] = Error) -> None:
    """Frees and raises what a function of the library returned, unless that is NULL."""
    if error:
        try:
            raise read_error(error, kind)
        finally:
            lib.kiln_error_free(error)


def create(function: Any, *arguments: object, kind: type[Error] = Error) -> int:
    """Calls a function whose last parameter is where it puts a handle."""
    handle = c_void_p()
    check(function(*arguments, byref(handle)), kind)
    return handle.value or 0


def c_string(text: "str | os.PathLike[str]") -> bytes:
    try:
        raw = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    except (TypeError, UnicodeEncodeError):
        raise Error(Code.BAD_ARGUMENT, f"{text!r} is not a name or a path") from None
    if b"\0" in raw:
        raise Error(Code.BAD_ARGUMENT, f"{text!r} holds a NUL character")
    return raw
