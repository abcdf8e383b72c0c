"""`kiln export`, and programs that have libkiln-runtime alone."""

import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("KILN_BUILD", "build")).resolve()
RUNTIME = BUILD / "libkiln-runtime.so"


def output(*command, status=0):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def link(*inputs):
    output("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I.", f"-I{SOURCE}/api/include", *inputs,
           "-o", "host", RUNTIME, f"-Wl,-rpath,{BUILD},--fatal-warnings")


def test_the_first_sample_runs_unchanged_on_the_runtime(kiln):
    blur = SOURCE / "samples/blur.mlir"
    kiln("export", blur, "-o", "blur.so")
    link(SOURCE / "samples/embed.c")
    expected = output(BUILD / "samples/embed", blur)
    assert output("./host", "blur.so") == expected
    assert "LLVM" not in output("ldd", "host")
    assert "kiln export FILE -o NAME.so" in output("./host", blur, status=1)
    assert re.search(r"<entry\.blur\.[\w-]+>:", output("objdump", "-d", "blur.so"))
    output("strip", "blur.so")
    assert output("./host", "blur.so") == expected


def test_the_runtime_is_small_and_has_all_of_the_header():
    declared = re.findall(r"KILN_API[^;(]*\b(kiln_\w+)\(", (SOURCE / "api/include/kiln/kiln.h").read_text())
    assert set(declared) <= set(output("nm", "-D", "--defined-only", "-j", RUNTIME).split())
    output("strip", "-o", "stripped.so", RUNTIME)
    assert Path("stripped.so").stat().st_size < 400_000


ODD = r'''
func.func @load(%int: i32, %x: tensor<?xf32>, %x_size0: index) -> (i32, f32) {
  %y = tensor.extract %x[%x_size0] : tensor<?xf32>
  return %int, %y : i32, f32
}
func.func @"a*/\22\0A??/b"(%m: memref<2x3xi8>, %h: f16) -> (tensor<2xi64>, f16) {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i8
  memref.store %seven, %m[%c1, %c1] : memref<2x3xi8>
  %t = arith.constant dense<[5, 6]> : tensor<2xi64>
  return %t, %h : tensor<2xi64>, f16
}
func.func @"x.y"() { return }
func.func @x_2Ey(%r: tensor<f64>) -> tensor<f64> { return %r : tensor<f64> }
'''

HOST = r'''
#include "2-odd.h"
#include "blur.h"
#include "kiln.h"
#include <assert.h>

int main(void) {
    kiln_engine *engine;
    module2_2Dodd_module odd;
    blur_module blur;
    assert(!kiln_engine_create(NULL, &engine));
    assert(!module2_2Dodd_load(engine, NULL, &odd) && !blur_load(engine, NULL, &blur));

    float x[] = {3, 6}, y;
    int32_t n;
    assert(!module2_2Dodd_load_(&odd, 4, x, 2, 1, &n, &y) && n == 4 && y == 6);
    assert(!kiln_context_create(engine, &odd.context));
    assert(kiln_error_line(module2_2Dodd_load_(&odd, 4, x, 2, 2, &n, &y)) == 3);
    int8_t m[6] = {0};
    int64_t t[2];
    kiln_value half = {0}, image = {0};
    assert(!module2_2Dodd_a_2A_2F_22_0A_3F_3F_2Fb(&odd, m, kiln_scalar(KILN_F16, "ab"), t, &half));
    assert(m[4] == 7 && t[1] == 6 && half.scalar.u8 == 'a');
    double in = 2, out;
    assert(!module2_2Dodd_x_2Ey(&odd) && !module2_2Dodd_x_2Ey_(&odd, &in, &out) && out == 2);
    assert(!blur_blur(&blur, x, 1, 2, 1, &image) && ((float *)image.data)[0] == 4.5);
    modulekiln_module namesake;
    assert(!modulekiln_load(engine, NULL, &namesake) && !modulekiln_x_2Ey(&namesake));
    return 0;
}
'''


def test_objects_link_into_one_program_with_typed_functions(kiln):
    kiln("export", "-", "-O0", "-o", "2-odd.o", text=ODD)
    kiln("export", SOURCE / "samples/blur.mlir", "-O0", "-o", "blur.o")
    kiln("export", "-", "-O0", "-o", "kiln.o", text=ODD)
    Path("host.c").write_text(HOST)
    link("host.c", "2-odd.o", "blur.o", "kiln.o")
    output("./host")
    output("c++", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{SOURCE}/api/include", "-include", "2-odd.h",
           "-xc++", "/dev/null")


SIGNATURES = r'''
#include <kiln/kiln.h>
#include <stdio.h>

static float half(float x) { return x / 2; }

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        kiln_engine *engine;
        if (kiln_engine_create(NULL, &engine) || kiln_define_function(engine, "half", argv[i], (kiln_c_function)half))
            return 1;
        printf("%d ", kiln_error_code(kiln_load_file(engine, "m.so", NULL, NULL)) == KILN_OK);
        if (kiln_error_code(kiln_export(engine, "m", "", 0, NULL, "n.so")) != KILN_UNSUPPORTED)
            return 1;
    }
}
'''


def test_the_runtime_checks_the_signatures_of_host_functions(kiln):
    kiln("export", "-", "-O0", "-o", "m.so", text="""
      func.func private @half(f32) -> f32
      func.func @f(%x: f32) -> f32 { %y = call @half(%x) : (f32) -> f32  return %y : f32 }""")
    Path("host.c").write_text(SIGNATURES)
    link("host.c")
    spellings = "(f32) -> f32", " ( f32 )->(f32)", "(f64) -> f32", "(f32) -> (f32, f32)", ""
    assert output("./host", *spellings) == "1 1 0 0 0 "


SCALE = """
func.func private @scale(%w: tensor<2xf32>, %x: tensor<?xf32>) -> tensor<2xf32> {
  %v = tensor.cast %x : tensor<?xf32> to tensor<2xf32>
  %y = arith.mulf %w, %v : tensor<2xf32>
  return %y : tensor<2xf32>
}"""


def test_fixed_arguments_are_inside_or_are_given_again(kiln):
    export = "export", "-", "-O0", "-e", "scale", "--fix", "[2, 3]"
    kiln(*export, "-o", "whole.so", text=SCALE)
    kiln(*export, "--fix-sizes", "[0, 0]", "--leave-out-weights", "-o", "bare.so", text=SCALE)
    assert kiln("run", "whole.so", "-e", "scale", "--arg", "[1, 2]").stdout == "[2, 6]\n"
    assert "was left out" in kiln("run", "bare.so", "-e", "scale", "--arg", "[1, 2]", status=1).stderr
    for module, option in ("whole.so", "--arg"), ("bare.so", "--fix-sizes"):
        assert kiln("run", module, "-e", "scale", "--fix", "[5, 6]", option, "[1, 2]").stdout == "[5, 12]\n"
    assert "was not fixed" in kiln("run", "whole.so", "-e", "scale", "--fix", "1", "--fix", "1", status=1).stderr


def test_mistakes_are_explained_and_leave_the_old_file(kiln):
    assert "-o NAME.so" in kiln("export", "-", status=2).stderr
    kiln("export", "-", "-o", "m.so")
    before = Path("m.so").read_bytes()
    assert "<stdin>:1:1: error:" in kiln("export", "-", "-o", "m.so", text="nonsense", status=1).stderr
    assert "already compiled" in kiln("export", "m.so", "-o", "n.so", status=1).stderr
    assert "already compiled" in kiln("opt", "m.so", status=1).stderr
    Path("m.mlir").touch()
    assert "is the input" in kiln("export", "m.mlir", "-o", "./m.mlir", status=2).stderr
    os.remove("m.mlir")
    assert "cannot write" in kiln("export", "-", "-o", "absent/m.o", status=1).stderr
    assert Path("m.so").read_bytes() == before and os.listdir() == ["m.so"]
