"""kiln as a host gets it: installed, from its archive, and as a subproject.

The tests that compile all of kiln again are in slow_installs.py. KILN_SLOW_TESTS=1 makes the subproject
one of those; otherwise it is only configured."""

import os
import re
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
    """An installed tree that is not where it was configured to be."""
    root = tmp_path_factory.mktemp("root")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root)
    return root


def prefix_in(root):
    return next(root.rglob("bin/kiln")).parents[1]


def pkg_config(root, *options, name="kiln"):
    [description] = root.rglob(f"{name}.pc")
    return run("pkg-config", f"--define-variable=prefix={prefix_in(root)}", *options, name,
               PKG_CONFIG_LIBDIR=str(description.parent)).split()


def link_flags(root, name="kiln", static=False):
    if not static:
        [libdir] = pkg_config(root, "--variable=libdir", name=name)
        return [*pkg_config(root, "--cflags", "--libs", name=name), f"-Wl,-rpath,{libdir}"]
    flags = pkg_config(root, "--cflags", "--libs", "--static", name=name)
    return [f"-l:lib{name}.a" if flag == f"-l{name}" else flag for flag in flags]


def needed(program, start="libkiln"):
    return re.findall(rf"NEEDED.*\[({start}.*)\]", run("readelf", "--dynamic", program))


def cmake(root, source, folder):
    run("cmake", "-GNinja", "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix_in(root)}")
    run("cmake", "--build", folder)


@pytest.fixture(scope="module")
def blur_for(root, tmp_path_factory):
    """The module that each library loads."""
    text, exported = SOURCE / "samples/blur.mlir", tmp_path_factory.mktemp("exported") / "blur.so"
    run(prefix_in(root) / "bin/kiln", "export", "-O0", text, "-o", exported)
    return {"kiln": text, "kiln-runtime": exported}


@pytest.mark.parametrize("name", ["kiln", "kiln-runtime"])
def test_the_sample_builds_through_pkg_config_alone(root, blur_for, name, tmp_path):
    copy_sample(tmp_path)
    run("cc", "embed.c", *link_flags(root, name), "-o", "embed", cwd=tmp_path)
    assert needed(tmp_path / "embed") == [f"lib{name}.so.0"]
    assert run(tmp_path / "embed", blur_for[name]).split() == BLURRED


@pytest.mark.parametrize("name", ["kiln", "kiln-runtime"])
def test_a_host_of_a_static_library_may_use_every_name_that_is_used_inside(root, blur_for, name, tmp_path):
    def globals_of(library):
        return set(re.findall(r"(?m)^\w+$", run("nm", "--extern-only", "--defined-only", "-j", library)))

    public, inside = globals_of(next(root.rglob(f"lib{name}.a"))), globals_of(BUILD / f"lib{name}-internals.a")
    assert public == set(run("nm", "--dynamic", "--defined-only", "-j", BUILD / f"lib{name}.so").split())
    assert len(inside - public) > 100
    copy_sample(tmp_path)
    (tmp_path / "names.c").write_text("".join(f"char {symbol} = 1;\n" for symbol in inside - public))
    run("cc", "-fno-builtin", "embed.c", "names.c", *link_flags(root, name, static=True), "-o", "embed", cwd=tmp_path)
    assert needed(tmp_path / "embed") == []
    assert run(tmp_path / "embed", blur_for[name]).split() == BLURRED


def test_no_function_of_the_command_can_take_the_place_of_a_plugins_own():
    functions = re.findall(r" T ([a-z]\w*)", run("nm", "--dynamic", BUILD / "kiln"))
    assert "kiln_load" in functions and [name for name in functions if not name.startswith("kiln_")] == []


def test_the_sample_builds_with_each_cmake_target(root, blur_for, tmp_path):
    cmake(root, SOURCE / "tests/api/install", tmp_path)
    for target, name in ("kiln", "kiln"), ("runtime", "kiln-runtime"):
        shared, static = tmp_path / f"with-{target}", tmp_path / f"with-{target}-static"
        assert needed(shared) == [f"lib{name}.so.0"] and needed(static) == []
        assert run(shared, blur_for[name]).split() == run(static, blur_for[name]).split() == BLURRED
    assert needed(tmp_path / "with-runtime-static", "libLLVM") == []


def test_the_c_plus_plus_header(root, tmp_path):
    run("c++", "-std=c++20", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror",
        "-fsanitize=address", SOURCE / "tests/api/install/wrapper.cpp", *link_flags(root), cwd=tmp_path)
    run("./a.out", cwd=tmp_path)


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


def build(source, folder, is_dry):
    """A dry run still finds a source that is missing."""
    run("meson", "setup", "-Doptimization=0", "-Ddebug=false", folder, source)
    return run("ninja", "-C", folder, *(["-n"] if is_dry else []))


def test_the_archive_lacks_no_source(unpacked, tmp_path):
    assert "samples/embed" in build(unpacked, tmp_path, is_dry=True)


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
    assert "subprojects/kiln/libkiln.so" in build(tmp_path, tmp_path / "build", is_dry=not IS_SLOW)
    if IS_SLOW:
        assert run("build/embed", cwd=tmp_path).split() == BLURRED
