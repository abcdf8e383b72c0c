"""Weights from safetensors files, through Python and the command."""

import json
import os
import pickle
import struct
import subprocess
import sys
from pathlib import Path

import kiln
import numpy as np
import pytest

KILN = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "kiln"
DTYPES = {"bool": "BOOL", "int8": "I8", "uint8": "U8", "int32": "I32", "float32": "F32", "float64": "F64"}
MODEL = """
memref.global constant @shift : memref<f32>
memref.global @count : memref<i32> = dense<0>
func.func @main(%fc.weight: tensor<?x2xf32>, %x: tensor<2xf32>) -> (tensor<3xf32>, f32, i32) {
  %bias = arith.constant dense_resource<fc.bias> : tensor<3xf32>
  %y = linalg.matvec ins(%fc.weight, %x : tensor<?x2xf32>, tensor<2xf32>) outs(%bias : tensor<3xf32>) -> tensor<3xf32>
  %shift = memref.get_global @shift : memref<f32>
  %s = memref.load %shift[] : memref<f32>
  %count = memref.get_global @count : memref<i32>
  %one = arith.constant 1 : i32
  %n = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
  return %y, %s, %n : tensor<3xf32>, f32, i32
}"""
WEIGHTS = {"fc.weight": np.float32([[1, 2], [3, 4], [5, 6]]), "fc.bias": np.float32([10, 20, 30]),
           "shift": np.float32(0.5), "count": np.int32(7), "unused": np.float64([1])}
X = np.float32([1, -1])
TABLE = "memref.global constant @table : memref<4096xi32>"


def file_of(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + data


def save(path, arrays):
    header, data = {"__metadata__": {"format": "np"}}, b""
    for name, array in arrays.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": DTYPES[array.dtype.name], "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    path.write_bytes(file_of(header, data))
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "w.safetensors"


def results(function):
    y, *numbers = function(X)
    return [y.tolist(), *numbers]


@pytest.mark.parametrize("settings", [{}, {"opt_level": 2, "fix_weights": True}])
@pytest.mark.parametrize("first", [{}, {"odd": np.int8([1])}], ids=["aligned", "unaligned"])
def test_resources_globals_and_arguments_bind_by_name(engine, path, first, settings):
    module = engine.load(MODEL, weights=save(path, first | WEIGHTS), **settings)
    assert [results(module.main) for _ in range(2)] == [[[9, 19, 29], 0.5, n] for n in (7, 8)]
    assert results(pickle.loads(pickle.dumps(module.main))) == [[9, 19, 29], 0.5, 9]


def test_a_later_file_outranks_an_earlier_one_and_positions_count_what_is_left(engine, path):
    files = [save(path, WEIGHTS), save(path.with_name("b"), {"fc.bias": np.float32([0, 0, 1])})]
    assert engine.specialize(MODEL, "main", [X], weights=files)()[0].tolist() == [-1, -1, 0]


def test_the_cache_holds_code_for_the_names_and_shapes_of_a_file(path, tmp_path):
    text = "func.func @main(%w: tensor<?xi32>) -> tensor<?xi32> { return %w : tensor<?xi32> }"
    with kiln.Engine(opt_level=0, cache_dir=tmp_path / "cache") as engine:
        for numbers in [1, 2], [3, 4], [5, 6, 7]:
            assert engine.load(text, "m", weights=save(path, {"w": np.int32(numbers)})).main().tolist() == numbers
    assert len([file for file in (tmp_path / "cache").rglob("*") if file.stat().st_size and file.is_file()]) == 2


def mapped_file(array):
    for line in Path("/proc/self/maps").read_text().splitlines():
        low, high = (int(address, 16) for address in line.split()[0].split("-"))
        if low <= array.ctypes.data < high:
            return line.split()[-1]


@pytest.mark.parametrize("change", [
    lambda path: os.truncate(path, 0),
    lambda path: save(path, {"table": np.zeros(4096, np.int32)}),
    lambda path: save(path.with_name("new"), {"table": np.zeros(4096, np.int32)}).replace(path),
], ids=["truncated", "written over", "replaced"])
def test_a_file_is_mapped_and_the_module_keeps_its_weights_whatever_becomes_of_it(engine, path, change):
    numbers = np.arange(4096, dtype=np.int32)
    table = engine.globals(engine.load(TABLE, weights=save(path, {"table": numbers})))["table"]
    assert mapped_file(table) == str(path) and not table.flags.writeable
    change(path)
    assert (table == numbers).all()


def test_a_file_that_is_still_open_for_writing_is_copied(engine, path):
    with open(save(path, {"table": np.ones(4096, np.int32)}), "r+b") as file:
        table = engine.globals(engine.load(TABLE, weights=path))["table"]
        file.truncate(0)
    assert table.sum() == 4096


GUARDED = f"""
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG, signal.SIGIO])
import kiln
path, engine = sys.argv[1], kiln.Engine(opt_level=0, threads=1)
def load(path): return engine.globals(engine.load("{TABLE}", weights=path))["table"]
def is_mapped(): return path in open("/proc/self/maps").read()
"""


def run_guarded(path, script):
    save(path, {"table": np.ones(4096, np.int32)})
    subprocess.run([sys.executable, "-c", GUARDED + script, path], check=True, timeout=30)


def test_the_child_of_a_fork_keeps_its_weights_too(path):
    run_guarded(path, """
table = load(path)
if not os.fork():
    os.truncate(path, 0)
    os._exit(int(table.sum() != 4096))
assert os.wait()[1] == 0 and table.sum() == 4096
""")


@pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to become another user")
@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_a_file_that_cannot_be_leased_is_mapped_only_if_nobody_may_write_it(path, mode):
    run_guarded(path, f"""
os.chmod(path, {mode})
file = os.open(path, os.O_RDONLY)
os.seteuid(65534)
table = load(f"/proc/self/fd/{{file}}")
os.seteuid(0)
assert is_mapped() == {mode == 0o444} and table.sum() == 4096
""")


def test_the_signal_of_a_lease_neither_reaches_the_host_nor_takes_the_hosts_own(path):
    run_guarded(path, """
first = load(path)
open(path, "r+b").close()
assert not is_mapped() and not signal.sigpending()
second = load(path)
os.kill(os.getpid(), signal.SIGURG)
while is_mapped():  # Until the keeper has taken it.
    os.sched_yield()
assert signal.sigtimedwait([signal.SIGURG], 20) and first.sum() == second.sum() == 4096
""")


def test_unloading_lets_go_of_the_file(engine, path):
    engine.unload(engine.load(TABLE, "m", weights=save(path, {"table": np.ones(4096, np.int32)})))
    assert str(path) not in Path("/proc/self/maps").read_text()


@pytest.mark.parametrize("changes, message", [
    ({"fc.bias": None, "fc.bais": X}, r"no 'fc.bias' of type \w+<3xf32> in .*, which has .*did you mean 'fc.bais'"),
    ({"fc.bias": np.float32([[1, 2, 3]])}, r"'fc.bias' must be \w+<3xf32>, but in .* of f32 of sizes \[1, 3\]"),
    ({"fc.bias": np.zeros(12, np.uint8)}, r"'fc.bias' must be \w+<3xf32>, but in .* of ui8 of sizes \[12\]"),
    ({"shift": np.float32([1])}, r"'shift' must be memref<f32>, but in .* sizes \[1\]"),
    ({"fc.weight": np.zeros((3, 2))}, r"'fc.weight' must be tensor<\?x2xf32>, but in .* of f64 of sizes \[3, 2\]"),
])
def test_a_weight_that_does_not_fit_is_shown_from_both_sides(engine, path, changes, message):
    arrays = {name: array for name, array in (WEIGHTS | changes).items() if array is not None}
    with pytest.raises(kiln.Error, match=message):
        engine.load(MODEL, weights=save(path, arrays))


def entry(dtype="I8", shape=(2,), offsets=(0, 2)):
    return {"w": {"dtype": dtype, "shape": shape, "data_offsets": offsets}}


@pytest.mark.parametrize("contents, message", [
    (b"", "is empty"),
    (b"PK\3\4 a checkpoint of PyTorch's", "is not a safetensors file"),
    (file_of(entry())[:20], "ends within its header"),
    (b"\xff" * 8 + b"{}", "ends within its header"),
    (file_of(entry(), b"\0"), "is truncated: 'w' needs 2 bytes of data, and it has 1"),
    (file_of(entry(offsets=(2**32, 2**32 + 2)), b"\0\0"), "is truncated"),
    (file_of(entry(offsets=(0, 2**64)), b"\0\0"), "too big"),
    (file_of(entry(offsets=(-2, 0)), b"\0\0"), "out of order"),
    (file_of(entry(shape=(2**62 + 1, 2**62 + 2)), b"\0\0"), "does not match"),
    (file_of(entry(shape=(2.0,)), b"\0\0"), "needs a dtype, a shape"),
    (file_of(b'{"w": 1, "w": 2}'), "duplicate"),
    (file_of(b'{"w": ' + b"[" * 100000), "depth"),
    (file_of(b"{" + b" " * 2**24 + b"}"), "longer than the limit"),
    (file_of(entry(shape=(1,) * 12 + (2,)), b"\0\0"), "dtype or a rank that kiln does not read"),
    (file_of(entry("F4", (4,)), b"\0\0"), "dtype or a rank that kiln does not read"),
    (file_of(entry("BOOL"), b"\0\2"), "neither 0 nor 1"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_damaged_file_is_refused(engine, path, contents, message):
    path.write_bytes(contents)
    with pytest.raises(kiln.Error, match=message):
        engine.load("memref.global constant @w : memref<2xi1> = uninitialized", weights=path)


def command(*arguments, status=0):
    done = subprocess.run([KILN, *arguments, "-O0"], input=MODEL, capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("option", ["--arg", "--fix"])
def test_the_command_takes_weights_and_arguments_from_a_file(path, option):
    save(path, WEIGHTS | {"input:0": X})
    given = ["-", "--weights", path, option, f"{path}:input:0"]
    assert command("run", *given).splitlines() == ["[9, 19, 29]", "5.000000e-01", "7"]
    assert json.loads(command("bench", *given, "--seconds=0.01", "--json"))["flops"] == 12


def test_the_command_says_which_tensors_there_are(path):
    given = ["run", "-", "--weights", save(path, WEIGHTS), "--arg"]
    assert "did you mean 'fc.bias'?" in command(*given, f"{path}:fc.bas", status=1)
    assert "expected the name of a tensor" in command(*given, path, status=1)
    assert "expected tensor<2xf32>, but the file has the shape [3]" in command(*given, f"{path}:fc.bias", status=1)


@pytest.mark.parametrize("leaves_out", [False, True])
def test_an_exported_module_holds_its_weights_or_is_given_them(engine, path, leaves_out):
    exported = path.with_name("model.so")
    command("export", "-", "--weights", save(path, WEIGHTS), "-o", exported, "--cpu=native",
            *["--leave-out-weights"] * leaves_out)
    if leaves_out:
        with pytest.raises(kiln.Error, match="left out"):
            engine.load_file(exported)
    else:
        module = engine.load_file(exported)
        assert results(module.main) == [[9, 19, 29], 0.5, 7]
        engine.unload(module)
    other = save(path, WEIGHTS | {"fc.weight": 2 * WEIGHTS["fc.weight"], "more": X})
    assert results(engine.load_file(exported, weights=other).main)[0] == [8, 18, 28]
    with pytest.raises(kiln.Error, match=r"'fc.weight' must be \w+<3x2xf32>, but in .* sizes \[2, 3\]"):
        engine.load_file(exported, weights=save(path, WEIGHTS | {"fc.weight": np.zeros((2, 3), np.float32)}))
