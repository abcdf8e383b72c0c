"""The installs that compile all of kiln: by pip, and from the archive. They take the last commit.

`meson test` leaves this file out; give its path to pytest. Every build here has the same flags and the same
relative paths, so with ccache only the first one compiles. KILN_PEERS is a conda prefix with JAX and Numba."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from test_distribution import BLURRED, SOURCE, cmake, needed, run

QUICK = {"CFLAGS": "-O0"}
DENSE = SOURCE / "samples/dense.mlir"
USE = f"""
import kiln, numpy as np
module = kiln.Engine().load(open({str(DENSE)!r}).read())
print(*module.dense(np.float32([[1, 2]]), np.float32([[1, -1], [1, 0]]), np.float32([0.5, 2]))[0])
print(open("/proc/self/maps").read())
"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", SOURCE, clone)
    return clone


@pytest.fixture(scope="module")
def sdist(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--skip-dependency-check", "-o", folder, clone)
    return next(folder.iterdir())


def pip(python, verb, *arguments):
    run(python, "-m", "pip", verb, "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", *arguments,
        **QUICK)


def install(package, folder):
    """Gives the new environment's package folder."""
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
    pip(folder / "bin/python", "install", "--ignore-installed", package)
    return next(folder.glob("lib/*/site-packages/kiln"))


def command_of(package):
    return package.parents[3] / "bin/kiln"


def use(package):
    """Runs a kernel from Python and from the command, and gives what Python had mapped."""
    command = command_of(package)
    words = run(command.with_name("python"), "-Ic", USE, cwd=package.parents[3]).split()
    assert words[:2] == ["3.5", "1.0"]
    assert {word for word in words if "libkiln" in word} == {str(package / "libkiln.so.0")}
    assert run(command, "run", DENSE, "-e", "dense", "--arg", "[[1, 2]]", "--arg", "[[1, -1], [1, 0]]",
               "--arg", "[0.5, 2]") == "[[3.5, 1]]\n"
    return " ".join(words)


@pytest.fixture(scope="module")
def standalone(sdist, tmp_path_factory):
    """The package from a wheel that has LLVM inside."""
    folder = tmp_path_factory.mktemp("wheel")
    pip(sys.executable, "wheel", "--config-settings=setup-args=-Dstatic_llvm=true", "-w", folder, sdist)
    return install(next(folder.glob("kiln-*.whl")), folder / "environment")


def test_pip_installs_the_sdist(sdist, tmp_path):
    assert "libLLVM" in use(install(sdist, tmp_path))


def test_pip_installs_a_git_url(clone, tmp_path):
    assert "libLLVM" in use(install(f"git+{clone.as_uri()}", tmp_path))


def test_the_wheel_loads_no_llvm_and_shows_none_of_its_own(standalone):
    assert "libLLVM" not in use(standalone)
    library = standalone / "libkiln.so.0"
    assert needed(library, "lib(?:LLVM|z3|xml2|icu)") == []
    exported = run("nm", "--dynamic", "--defined-only", "-j", library).split()
    assert "kiln_load" in exported and [name for name in exported if not name.startswith("kiln_")] == []


def test_the_wheel_exports_for_both_architectures(standalone, tmp_path):
    for cpu, machine in ("x86-64-v3", "X86-64"), ("neoverse-n1", "AArch64"):
        run(command_of(standalone), "export", DENSE, "--cpu", cpu, "-o", tmp_path / "dense.o")
        assert machine in run("readelf", "--file-header", tmp_path / "dense.o")


def test_the_wheel_takes_under_70_mb(standalone):
    assert sum(path.stat().st_size for path in standalone.parent.rglob("*") if path.is_file()) < 70e6


BESIDE = """
import jax, numba, kiln.jax, numpy as np
x = np.arange(4, dtype=np.float32)
for n in 2, 3:
    print(*(float(jit(lambda x: (x * n).sum())(x)) for jit in (numba.njit, kiln.jax.jit, jax.jit)))
"""


@pytest.mark.skipif("KILN_PEERS" not in os.environ, reason="KILN_PEERS is not set")
@pytest.mark.parametrize("first", ["import kiln", "import os, sys; sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)"])
def test_the_wheel_runs_beside_the_llvms_of_numba_and_jax(standalone, first):
    python = Path(os.environ["KILN_PEERS"]) / "bin/python"
    printed = run(python, "-Bc", first + BESIDE + "print(kiln.__path__[0])", PYTHONPATH=str(standalone.parent))
    assert printed.split() == ["12.0"] * 3 + ["18.0"] * 3 + [str(standalone)]


SPIN = """func.func @main() {
  vector.print str "started\\0A"
  cf.br ^again
^again:
  vector.print str "again\\0A"
  cf.br ^again
}
"""


def test_the_command_ends_as_the_c_program_does(standalone, tmp_path):
    command = command_of(standalone)
    assert subprocess.run([command, "run", tmp_path / "absent.mlir"], capture_output=True).returncode == 1
    assert subprocess.run([command, b"\xff"], capture_output=True).returncode == 2
    (tmp_path / "spin.mlir").write_text(SPIN)
    with subprocess.Popen(["timeout", "60", command, "run", tmp_path / "spin.mlir"], stdout=subprocess.PIPE) as spin:
        assert spin.stdout.readline() == b"started\n"
        spin.stdout.close()
    assert spin.returncode == -signal.SIGPIPE


def test_gdb_finds_compiled_code_in_the_stripped_library(standalone, tmp_path):
    (tmp_path / "spin.mlir").write_text(SPIN)
    command = command_of(standalone)
    shown = run("timeout", "60", "gdb", "-nx", "-batch", "-ex", "set breakpoint pending on", "-ex", "break spin.mlir:2",
                "-ex", "run", "--args", command.with_name("python"), command, "run", "-O0", "-g", "spin.mlir",
                cwd=tmp_path)
    assert "Breakpoint 1, main () at spin.mlir:2" in shown


def test_the_archive_installs_for_the_c_plus_plus_sample(sdist, tmp_path):
    shutil.unpack_archive(sdist, tmp_path)
    source = next(tmp_path.iterdir())
    build, root = source / "as-deep-as/pips", tmp_path / "root"
    run("meson", "setup", "-Ddebug=false", "-Doptimization=2", "-Dtests=disabled", build, source, **QUICK)
    run("meson", "install", "-C", build, "--destdir", root)
    cmake(root, source / "samples/cpp", tmp_path / "sample")
    assert run(tmp_path / "sample/blur", cwd=source / "samples").split() == BLURRED
