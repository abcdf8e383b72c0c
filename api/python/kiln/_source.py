"""What a module is compiled from. It is kept, to show the module's IR and to pickle it."""

import contextlib
import ctypes
import numbers
import os
import re
from dataclasses import dataclass, field
from typing import Any, Iterator, Mapping

from . import _fixed
from ._errors import Code, Error, c_string, check, create
from ._library import PrintCallback, lib, text_of

UNNAMED = re.compile(r"<module \d+>")
_FLAGS = {"bounds_checks": 2, "strict_fp": 3, "debug_info": 4, "perf_map": 5, "verify_each": 6, "profile": 9,
          "fix_weights": 8, "keep_for_revert": 10, "refuse_raw_accesses": 11, "leave_out_weights": 12}
_OPT_LEVEL, _FIX_WEIGHTS = 1, 8
_STAGES = {"mlir": 1, "bufferized": 2, "lowered": 3, "llvm": 4, "asm": 5}


def set_numbers(setter: Any, target: int, settings: Mapping[int, int]) -> None:
    for setting, value in settings.items():
        if not isinstance(value, numbers.Integral) or int(value).bit_length() > 63:
            raise Error(Code.BAD_ARGUMENT, "a setting must be an integer of at most 63 bits")
        check(setter(target, setting, int(value)))


def _apply(options: int, name: str, value: Any) -> None:
    if name == "cpu":
        check(lib.kiln_load_options_set_cpu(options, None if value is None else c_string(value)))
    elif name == "opt_level":
        set_numbers(lib.kiln_load_options_set, options, {_OPT_LEVEL: value})
    elif name in _FLAGS:
        set_numbers(lib.kiln_load_options_set, options, {_FLAGS[name]: bool(value)})
    else:
        raise TypeError(f"a load has no setting {name!r}; it has opt_level, cpu, {', '.join(_FLAGS)}")


def _stamp(path: str) -> tuple[int, ...]:
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()


class File:
    """Stands for a file's text, which may be too large to keep."""

    def __init__(self, path: str) -> None:
        self._path, self._stamp = os.path.abspath(path), _stamp(path)

    def read(self) -> bytes:
        if os.path.isfile(self._path):
            with contextlib.suppress(OSError), open(self._path, "rb") as file:
                text = file.read()
                if _stamp(self._path) == self._stamp:
                    return text
        raise Error(Code.NOT_FOUND, f"'{self._path}' no longer holds the text that was loaded")


class WeightsFile(File):
    def bind(self, options: int) -> None:
        if _stamp(self._path) != self._stamp:
            raise Error(Code.NOT_FOUND, f"'{self._path}' no longer holds the weights that were loaded")
        check(lib.kiln_load_options_bind_file(options, c_string(self._path)))


@dataclass(frozen=True)
class Source:
    name: str
    text: bytes | File
    settings: Mapping[str, object]
    weights: Mapping[str, _fixed.Lent] = field(default_factory=dict)
    weight_files: tuple[WeightsFile, ...] = ()
    function: str | None = None  # that is specialized
    fixed: Mapping[int, _fixed.Lent] = field(default_factory=dict)

    def read(self) -> bytes:
        return self.text.read() if isinstance(self.text, File) else self.text

    def has_only(self, settings: Mapping[str, object]) -> bool:
        has_more = self.weights or self.weight_files or self.function is not None or UNNAMED.fullmatch(self.name)
        return self.settings is settings and not has_more

    def fill_in(self, options: int) -> None:
        for name, value in self.settings.items():
            _apply(options, name, value)
        for file in self.weight_files:
            file.bind(options)
        for name, lent in self.weights.items():
            lent.bind(options, name)
        if self.function is not None:
            set_numbers(lib.kiln_load_options_set, options, {_FIX_WEIGHTS: True})
            check(lib.kiln_load_options_expose(options, c_string(self.function)))
            for position, lent in self.fixed.items():
                lent.fix(options, self.function, position)
        if UNNAMED.fullmatch(self.name):  # Its serial number would make each a miss in the cache.
            check(lib.kiln_load_options_set_source_name(options, b"<module>"))

    @contextlib.contextmanager
    def options(self) -> Iterator[int]:
        """A kiln_load_options."""
        options = create(lib.kiln_load_options_create)
        try:
            self.fill_in(options)
            yield options
        finally:
            lib.kiln_load_options_destroy(options)

    def emit(self, engine: int, stage: str) -> str:
        if stage not in tuple(_STAGES):
            raise Error(Code.BAD_ARGUMENT, f"the stage must be one of {', '.join(_STAGES)}, not {stage!r}")
        pieces: list[bytes] = []
        keep = PrintCallback(lambda _, piece, length: pieces.append(ctypes.string_at(piece, length)))
        text = self.read()
        with self.options() as options:
            check(lib.kiln_emit(engine, c_string(self.name), text, len(text), options, _STAGES[stage], keep, None))
        return text_of(b"".join(pieces))
