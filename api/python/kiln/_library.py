"""Finds libkiln, and declares what the binding uses of kiln.h."""

import ctypes
import os
import sys
from ctypes import POINTER, c_char_p, c_int, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

MAX_RANK = 12
SCALAR, ARRAY = 1, 2
TENSOR, WRITTEN = 1, 2
DYNAMIC = -(2**63)


class Value(ctypes.Structure):
    _fields_ = [
        ("kind", c_int), ("element", c_int), ("rank", c_int32), ("flags", c_uint32),
        ("scalar", c_uint64 * 2), ("data", c_void_p),
        ("sizes", c_int64 * MAX_RANK), ("strides", c_int64 * MAX_RANK),
        ("owner", c_void_p), ("reserved", c_uint64 * 2),
    ]


class ElementInfo(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p), ("dtype", c_char_p), ("npy", c_char_p), ("format", c_char_p),
        ("dlpack", c_uint32), ("family", c_int), ("bits", c_uint32), ("bytes", c_uint32),
    ]


class TypeInfo(ctypes.Structure):
    _fields_ = [
        ("text", c_char_p), ("kind", c_int), ("element", c_int), ("rank", c_int32),
        ("flags", c_uint32), ("sizes", POINTER(c_int64)),
    ]


class FunctionInfo(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p), ("signature", c_char_p),
        ("argument_count", c_size_t), ("result_count", c_size_t),
        ("arguments", POINTER(POINTER(TypeInfo))), ("results", POINTER(POINTER(TypeInfo))),
    ]


class GlobalInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", POINTER(TypeInfo))]


class StateInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("old_type", c_char_p), ("new_type", c_char_p), ("fate", c_int)]


class Version(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p), ("generation", c_uint64),
        ("function_count", c_size_t), ("global_count", c_size_t),
        ("functions", POINTER(POINTER(FunctionInfo))), ("globals", POINTER(POINTER(GlobalInfo))),
        ("from_cache", ctypes.c_bool), ("state_count", c_size_t), ("states", POINTER(POINTER(StateInfo))),
    ]


class KernelInfo(ctypes.Structure):
    _fields_ = [
        ("next", c_void_p), ("op", c_char_p), ("file", c_char_p), ("line", c_uint32),
        ("line_count", c_size_t), ("lines", POINTER(c_uint32)),
        ("seconds", ctypes.c_double), ("share", ctypes.c_double),
        ("runs", c_int64), ("flops", c_int64), ("iterations", c_int64),
    ]


PrintCallback = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)
WarningCallback = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)
LoadCallback = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)
ReviewCallback = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p)
CarryCallback = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_void_p, c_void_p)

# The result, then the parameters: p is a pointer, s a string, i an int, l an int64_t, z a size_t.
# u is a uint64_t, and d a double.
_CODES: dict[str, Any] = {"u": c_uint64, "d": ctypes.c_double}
_CODES |= {"v": None, "p": c_void_p, "s": c_char_p, "i": c_int, "l": c_int64, "z": c_size_t}
_PROTOTYPES = {
    "library_version": "s",
    "describe_element": "pi", "float_to_bits": "uid", "float_from_bits": "diu",
    "error_code": "ip", "error_message": "sp", "error_file": "sp", "error_line": "ip",
    "error_column": "ip", "error_report": "sp", "error_free": "vp", "error_create": "ps",
    "engine_options_create": "pp", "engine_options_destroy": "vp", "engine_options_set": "ppil",
    "engine_options_set_cache": "pps", "engine_options_on_print": "vppp", "engine_create": "ppp",
    "define_callback": "ppsspp", "add_library_with_abi": "ppsi",
    "load_options_create": "pp", "load_options_destroy": "vp", "load_options_set": "ppil",
    "load_options_set_cpu": "pps", "load_options_on_warning": "vppp", "load_options_bind": "ppsppp",
    "load_options_set_source_name": "pps", "load_options_bind_file": "pps",
    "load_options_expose": "pps", "load_options_fix": "ppszppp", "load_options_fix_sizes": "ppszip",
    "load": "ppsszpp", "load_file": "ppspp", "unload": "pp", "module_release": "pp", "collect": "zp",
    "export": "ppsszps", "prepare": "ppsszpp", "commit": "pppzp", "draft_destroy": "vp",
    "load_options_on_review": "vppp", "load_options_on_carry": "vppp", "revert": "ppp",
    "watch_file": "ppspppp", "watch_stop": "vp", "generation": "up", "add_plugin": "pps", "emit": "ppsszpipp",
    "lookup": "ppsp", "global": "ppsp", "pin": "ppp", "unpin": "vp", "find_function": "pps",
    "argument_name": "spz", "import_name": "spz",
    "context_create": "ppp", "context_destroy": "vp", "context_set": "ppil",
    "context_profile": "pp", "context_clear_profile": "pp",
    "context_statistic": "lpi", "context_cancel": "vp",
}


def _locate() -> str:
    """KILN_LIBRARY; else the one in this package, or in the build or prefix that holds it; else the system's."""
    if os.environ.get("KILN_LIBRARY"):
        return os.environ["KILN_LIBRARY"]
    name = "libkiln.so.0"
    above = list(Path(__file__).resolve().parents)[2:5]
    places = [Path(__file__).parent, *above, *(folder / "build" for folder in above[1:2])]
    places += [folder for lib in above if lib.name == "lib" for folder in lib.glob("*-linux-*")]
    return next((str(place / name) for place in places if (place / name).exists()), name)


def _open(path: str) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"{error}; install kiln, or set KILN_LIBRARY to its library") from None
    for name, codes in _PROTOTYPES.items():
        function = getattr(library, "kiln_" + name)
        function.restype, *function.argtypes = (_CODES[code] for code in codes)
    return library


_path = _locate()
lib = _open(_path)
# Imported from a checkout, the package finds its extension in the library's build folder.
sys.modules[__package__].__path__.append(str(Path(_path).resolve().parent / "api/python/kiln"))


def text_of(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")
