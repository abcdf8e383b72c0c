"""NumPy itself writes the files that kiln reads, and reads those that it writes."""

import io
import json
import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
SHAPES = [(), (0,), (5,), (2, 0, 3), (3, 4), (2, 3, 4), (1,) * 12]


def sample(random, dtype, shape):
    numbers = random.normal(size=shape) * 40
    if np.dtype(dtype).kind == "c":
        numbers = numbers + 1j * random.normal(size=shape)
    return np.asarray(numbers > 0 if dtype == "?" else np.abs(numbers) if "u" in dtype else numbers).astype(dtype)


def identity(type):
    return f"func.func @main(%x: {type}) -> {type} {{ return %x : {type} }}"


def saved(array):
    data = io.BytesIO()
    np.save(data, array)
    return data.getvalue()


def test_every_dtype_version_order_and_shape_makes_the_round_trip(repl):
    random = np.random.default_rng(1)
    arrays = [sample(random, dtype, shape) for dtype in DTYPES for shape in SHAPES]
    forms = [(version, endian, order) for version in (1, 2, 3) for endian in "<>" for order in "CF"]
    cases = [(array, form) for array in arrays for form in forms]
    for i, (array, (version, endian, order)) in enumerate(cases):
        with open(f"in{i}.npy", "wb") as file:
            np.lib.format.write_array(file, array.astype(array.dtype.newbyteorder(endian), order=order), (version, 0))
    repl("".join(f":read %a in{i}.npy\n:write %a out{i}.npy\n" for i in range(len(cases))))
    for i, (array, form) in enumerate(cases):
        back = np.load(f"out{i}.npy")
        assert (back.dtype, back.shape, back.tobytes()) == (array.dtype, array.shape, array.tobytes()), form


def test_run_passes_files_in_and_out(kiln):
    types = ["tensor<?x3xf16>", "f32", "tensor<*xcomplex<f64>>", "memref<2xi8>", "tensor<2xindex>", "tensor<bf16>"]
    arrays = [np.asfortranarray(np.arange(6, dtype=">f2").reshape(2, 3)), np.float32(2.5), np.array([1 + 2j]),
              np.array([1, 100], "u1"), np.array([-1, 7]), np.float32(1.5)]
    names = ", ".join(f"%{i}" for i in range(len(types)))
    parameters = ", ".join(f"%{i}: {type}" for i, type in enumerate(types))
    text = f"func.func @main({parameters}) -> ({', '.join(types)}) {{ return {names} : {', '.join(types)} }}"
    for i, array in enumerate(arrays):
        np.save(f"in{i}.npy", array)
    options = [word for i in range(len(types)) for word in ("--arg", f"in{i}.npy", "--out", f"out{i}.npy")]
    assert kiln("run", "-", "-O0", *options, text=text).stdout == ""
    for i, array in enumerate(arrays):
        back = np.load(f"out{i}.npy")
        assert back.shape == array.shape and (back == array).all()


def test_a_strided_result_and_a_written_argument_are_saved(kiln):
    text = """func.func @main(%m: memref<2x3xi32>, %x: i32) -> memref<3x2xi32, strided<[1, 3]>> {
      %c0 = arith.constant 0 : index
      memref.store %x, %m[%c0, %c0] : memref<2x3xi32>
      %t = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
      return %t : memref<3x2xi32, strided<[1, 3]>> }"""
    kiln("run", "-", "-O0", "--arg=[[1,2,3],[4,5,6]]", "--arg=9", "--out=t.npy", "--out=m.npy", text=text)
    assert np.load("m.npy").tolist() == np.load("t.npy").T.tolist() == [[9, 2, 3], [4, 5, 6]]


def test_a_bad_file_gets_a_message_that_names_the_cause(repl):
    good = saved(np.zeros((2, 3), "f4"))
    archive = io.BytesIO()
    np.savez(archive, np.zeros(2))
    cases = [(good[:length], "truncated") for length in range(1, len(good))] + [
        (b"", "is empty"),
        (b"1, 2, 3, 4", "not a .npy file"),
        (archive.getvalue(), ".npz archive"),
        (good[:6] + b"\4" + good[7:], "version 4"),
        (good.replace(b"False", b"Maybe"), "damaged header"),
        (good.replace(b"(2, 3)", b"(-2,3)"), "damaged header"),
        (good.replace(b"(2, 3), }" + b" " * 22, b"(9999999999999, 999999999999),}"), "too large"),
        (saved(np.zeros((1,) * 13)), "more than 12 dimensions"),
        (saved(np.array(["text"])), "dtype '<U4'"),
        (saved(np.array([None])), "dtype '|O'"),
        (saved(np.zeros(2, [("x", "f4")])), "records"),
        (saved(np.zeros((2, 3))), "holds float64; convert it with .astype('float32')"),
        (saved(np.zeros((3, 2), "f4")), "expected tensor<2x3xf32>, but the file has the shape [3, 2]"),
    ]
    for i, (data, _) in enumerate(cases):
        Path(f"{i}.npy").write_bytes(data)
    done = repl("".join(f":read %a {i}.npy : tensor<2x3xf32>\n" for i in range(len(cases))), status=1)
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    assert len(errors) == len(cases) and done.stdout == ""
    for error, (_, cause) in zip(errors, cases):
        assert cause in error


@pytest.mark.parametrize("old", [None, b"what was there"])
def test_a_write_that_fails_leaves_things_as_they_were(kiln, old):
    if old:
        Path("out.npy").write_bytes(old)
    done = kiln("run", "-", "-O0", "--arg=random", "--out=out.npy", text=identity("tensor<99999xf32>"), status=1,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)))
    assert "cannot write 'out.npy': File too large" in done.stderr
    assert {name: Path(name).read_bytes() for name in os.listdir()} == ({"out.npy": old} if old else {})


def test_out_follows_a_link_and_keeps_the_mode(kiln):
    Path("real.npy").touch(0o600)
    os.symlink("real.npy", "link.npy")
    kiln("run", "-", "-O0", "--arg=7", "--out=link.npy", text=identity("i16"))
    assert os.path.islink("link.npy") and os.stat("real.npy").st_mode & 0o777 == 0o600
    assert np.load("real.npy") == np.int16(7)


def test_an_array_passes_through_a_pipe():
    Path("f.mlir").write_text(identity("tensor<?xf64>"))
    command = ["kiln", "run", "f.mlir", "-O0", "--arg=/dev/stdin", "--out=-"]
    data = saved(np.arange(9999.0))
    assert subprocess.run(command, input=data, capture_output=True, timeout=120).stdout == data


def test_arrays_print_as_numpy_prints_them(repl):
    random = np.random.default_rng(2)
    shapes = [(3,), (40,), (2, 3), (3, 30), (2, 2, 9), (1001,), (40, 40), (7, 2, 100), (1, 1)]
    arrays = [sample(random, dtype, shape) for dtype in "? i1 u8 f2 f4 f8 c8".split() for shape in shapes]
    arrays += [(random.normal(size=5) * 10.0 ** random.integers(-9, 9, size)).astype(dtype)
               for dtype in ("f4", "f8") for size in (1, 5) for _ in range(20)]
    arrays += [np.array(numbers) for numbers in (
        [0.5, np.nan, -np.inf], [1e-120, np.inf, 1], [np.nan], [0.0, -0.0], [100.0, 2.25], [1.5j, np.nan - 10j],
        [True, True], [2**63 - 1, -(2**63)], [1e8, 2e8], [99999999.0])]
    for i, array in enumerate(arrays):
        np.save(f"{i}.npy", array)
    shown = repl("".join(f":read %a {i}.npy\n" for i in range(len(arrays)))).stdout.split("%a : ")[1:]
    assert [text.split("=\n")[1] for text in shown] == [np.array2string(a, separator=", ") + "\n" for a in arrays]


@pytest.mark.parametrize("type, wide, numbers, stored", [
    ("f8E4M3FN", "f4", [1.5, -448], b"\x3c\xfe"), ("f4E2M1FN", "f4", [0.5, -6], b"\x01\x0f"),
    ("i4", "i1", [-8, 7], b"\x08\x07"), ("ui2", "u1", [0, 3], b"\x00\x03"),
])
def test_a_narrow_type_is_stored_as_ml_dtypes_stores_it(kiln, type, wide, numbers, stored):
    np.save("wide.npy", np.array(numbers, wide))
    np.save("bytes.npy", np.frombuffer(stored, "V1"))
    run, text = ("run", "-O0", "-", "--arg"), identity(f"tensor<2x{type}>")
    for value in "wide.npy", "bytes.npy", str(numbers):
        kiln(*run, value, "--out", "out.npy", text=text)
        assert np.load("out.npy").tobytes() == stored
    assert json.loads(kiln(*run, "bytes.npy", text=text).stdout) == numbers


def test_a_number_that_does_not_fit_a_narrow_integer_is_refused(kiln):
    np.save("wide.npy", np.array([9], "i1"))
    done = kiln("run", "-O0", "-", "--arg", "wide.npy", text=identity("tensor<1xi4>"), status=1)
    assert "holds 9, which does not fit i4" in done.stderr


def test_an_array_of_i128_is_read_as_it_was_written(kiln):
    numbers, text = f"[-2, {2**100}]", identity("tensor<2xi128>")
    kiln("run", "-O0", "-", "--arg", numbers, "--out", "wide.npy", text=text)
    assert kiln("run", "-O0", "-", "--arg", "wide.npy", text=text).stdout.strip() == numbers


@pytest.mark.parametrize("type, dtype", [("f16", "f2"), ("f32", "f4"), ("f64", "f8")])
def test_a_result_prints_with_the_fewest_digits_that_read_back(kiln, type, dtype):
    numbers = np.frombuffer(np.random.default_rng(1).bytes(2000), dtype)
    least = np.finfo(dtype).smallest_subnormal
    numbers = np.array([*numbers[np.isfinite(numbers)], 0.1, 1200, 1e-4, least, 3 * least], dtype)
    np.save("x.npy", numbers)
    printed = kiln("run", "-", "--arg", "x.npy", text=identity(f"tensor<?x{type}>")).stdout
    assert json.loads(printed, parse_int=float) == [float(np.format_float_scientific(each)) for each in numbers]
