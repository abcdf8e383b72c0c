"""kiln as a host gets it: installed, from its archive, and as a subproject.

KILN_SLOW_TESTS=1 also compiles the last two, which otherwise are only configured."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KILN_BUILD", "build")).resolve()
IS_SLOW = bool(os.environ.get("KILN_SLOW_TESTS"))
BLURRED = "0 84 70 60 60 60 70 84 0 105 84 70 60 0 0 0 0 0".split()


def run(*command, cwd=None, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KILN_")}
    done = subprocess.run(command, cwd=cwd, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_sample(folder):
    for name in "embed.c", "blur.mlir":
        shutil.copy(SOURCE / "samples" / name, folder)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root)
    return root


def pkg_config(root, *options):
    [description] = root.rglob("kiln.pc")
    where = {"PKG_CONFIG_LIBDIR": str(description.parent), "PKG_CONFIG_SYSROOT_DIR": str(root)}
    return run("pkg-config", *options, "kiln", **where).split()


def test_the_sample_builds_through_pkg_config_alone(root, tmp_path):
    copy_sample(tmp_path)
    run("cc", "embed.c", *pkg_config(root, "--cflags", "--libs"), "-o", "embed", cwd=tmp_path)
    [library] = root.rglob("libkiln.so.0")
    assert "[libkiln.so.0]" in run("readelf", "--dynamic", tmp_path / "embed")
    assert run("./embed", cwd=tmp_path, LD_LIBRARY_PATH=str(library.parent)).split() == BLURRED


@pytest.mark.parametrize("compiler, language, standard", [("cc", "c", "c99"), ("c++", "c++", "c++11")])
def test_each_header_compiles_by_itself(root, compiler, language, standard):
    headers = list(root.rglob("include/kiln/*.h"))
    assert "kiln.h" in [header.name for header in headers]
    includes = [word for header in headers for word in ("-x", language, header)]
    run(compiler, f"-std={standard}", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror",
        "-fsyntax-only", *pkg_config(root, "--cflags"), *includes)


def test_the_installed_binding_finds_the_installed_library(root, tmp_path):
    [package], [library] = root.rglob("kiln/__init__.py"), root.rglob("libkiln.so.0")
    script = """import kiln
print(kiln.Engine().load("func.func @f(%x: i32) -> i32 { return %x : i32 }").f(42), kiln.__version__)
print(open("/proc/self/maps").read())"""
    words = run(sys.executable, "-Bc", script, cwd=tmp_path, PYTHONPATH=str(package.parents[1])).split()
    assert words[:2] == ["42", *pkg_config(root, "--modversion")] and str(library.resolve()) in words


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    if not (SOURCE / ".git").exists():
        pytest.skip("meson dist needs a git checkout")
    run("meson", "dist", "-C", BUILD, "--no-tests", "--allow-dirty", "--formats", "gztar")
    folder = tmp_path_factory.mktemp("archive")
    shutil.unpack_archive(max(BUILD.glob("meson-dist/*.tar.gz"), key=os.path.getmtime), folder)
    return next(folder.iterdir())


def build(source, folder):
    """A dry run still finds a source that is missing."""
    run("meson", "setup", "-Doptimization=0", "-Ddebug=false", folder, source)
    return run("ninja", "-C", folder, *([] if IS_SLOW else ["-n"]))


def test_the_archive_builds(unpacked, tmp_path):
    assert "samples/embed" in build(unpacked, tmp_path)
    if IS_SLOW:
        assert run(tmp_path / "samples/embed", cwd=unpacked / "samples").split() == BLURRED


def test_it_is_a_subproject_from_a_git_url(unpacked, tmp_path):
    git = ["git", "-C", unpacked, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ["init"], ["add", "."], ["commit", "-m", "kiln"]:
        run(*git, *command)
    copy_sample(tmp_path)
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/kiln.wrap").write_text(
        f"[wrap-git]\nurl = {unpacked.as_uri()}\nrevision = HEAD\n\n[provide]\ndependency_names = kiln\n")
    (tmp_path / "meson.build").write_text(
        "project('host', 'c', default_options: 'force_fallback_for=kiln')\n"
        "executable('embed', 'embed.c', dependencies: dependency('kiln'))\n")
    assert "subprojects/kiln/libkiln.so" in build(tmp_path, tmp_path / "build")
    if IS_SLOW:
        assert run("build/embed", cwd=tmp_path).split() == BLURRED
