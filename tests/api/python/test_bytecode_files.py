"""Bytecode is loaded as text is, and a large file's resources are used where they lie."""

import os
import pickle
import queue
import subprocess
from pathlib import Path

import pytest

import kiln

SMALL, LARGE = 4, 16 << 20  # elements


def number(value):
    return b"\0" + value.to_bytes(8, "little")


def write_module(path, count, last):
    """A table of zeros that ends in `last`. mlir-opt writes the rest, and the table is a hole in the file."""
    text = f"""func.func @at(%i: index) -> i32 {{
      %table = arith.constant dense_resource<table> : tensor<{count}xi32>
      %x = tensor.extract %table[%i] : tensor<{count}xi32>
      return %x : i32
    }}"""
    data = subprocess.check_output(["mlir-opt-22", "--emit-bytecode"], input=text.encode())
    sizes_at = data.index(b"\x06\x0d\x01\x01\x03")  # The section of the resources' sizes, and then their own.
    key, rest = data[sizes_at + 5], data[sizes_at + 10:]
    start = data[:sizes_at] + rest
    blob = number(4) + number(4 * count)
    blob += b"\xcb" * (-(len(start) + 34 + len(blob)) % 4)
    size = number(len(blob) + 4 * count)
    with open(path, "wb") as file:
        file.write(start + b"\x06" + number(14) + b"\x01\x01\x03" + bytes([key]) + size + b"\0\x05" + size + blob)
        file.seek(4 * count - 4, os.SEEK_CUR)
        file.write(last.to_bytes(4, "little"))
    return path


def is_mapped(path):
    return str(path) in Path("/proc/self/maps").read_text()


@pytest.mark.parametrize("count", [SMALL, LARGE])
def test_a_module_needs_nothing_of_the_bytes_that_it_was_given(engine, tmp_path, count):
    data = write_module(tmp_path / "m", count, 7).read_bytes()
    module = engine.load(data)
    other = engine.load(data[:-4] + bytes(4))
    del data
    assert (module.at(count - 1), other.at(count - 1)) == (7, 0)


def test_it_is_cached_and_pickled(tmp_path):
    data = write_module(tmp_path / "m", SMALL, 7).read_bytes()
    for _ in range(2):
        with kiln.Engine(cache_dir=tmp_path / "cache", opt_level=0) as engine:
            assert pickle.loads(pickle.dumps(engine.load(data, name="m").at))(SMALL - 1) == 7
    assert len(list((tmp_path / "cache").iterdir())) == 1


def test_an_error_names_its_byte(engine):
    with pytest.raises(kiln.Error, match="m: byte 7: error: malformed") as caught:
        engine.load(b"ML\xefR\x0da\0", name="m")
    assert (caught.value.line, caught.value.column) == (0, 7)


@pytest.mark.parametrize("change", [lambda path: os.truncate(path, 0), lambda path: write_module(path, LARGE, 8)])
def test_a_large_file_is_mapped_and_what_becomes_of_it_changes_nothing(engine, tmp_path, change):
    path = write_module(tmp_path / "m", LARGE, 7)
    module = engine.load_file(path)
    assert is_mapped(path) and module.at(LARGE - 1) == 7
    change(path)
    assert not is_mapped(path) and module.at(LARGE - 1) == 7


def test_a_file_that_is_open_for_writing_is_read(engine, tmp_path):
    path = write_module(tmp_path / "m", LARGE, 7)
    with open(path, "r+b") as file:
        module = engine.load_file(path)
        file.truncate(0)
    assert module.at(LARGE - 1) == 7


def test_the_mapping_and_its_thread_end_with_the_module(tmp_path):
    path = write_module(tmp_path / "m", LARGE, 7)
    with kiln.Engine(opt_level=0) as engine:
        assert engine.load_file(path).at(0) == 0
    assert not is_mapped(path)
    assert "kiln-weights\n" not in [name.read_text() for name in Path("/proc/self/task").glob("*/comm")]


def test_a_watch_outlasts_a_file_that_is_cut_short(engine, tmp_path):
    path, news = write_module(tmp_path / "m", LARGE, 7), queue.SimpleQueue()
    module = engine.load_file(path)
    with engine.watch(path, news.put):
        with open(path, "r+b") as file:
            file.truncate(1000)
        assert "malformed" in str(news.get(timeout=60)) and module.at(LARGE - 1) == 7
        write_module(tmp_path / "next", LARGE, 8).rename(path)
        assert news.get(timeout=60) is module and module.at(LARGE - 1) == 8
