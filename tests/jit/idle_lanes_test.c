/* Lanes that hold no element raise no exception. Every element here is 2, on which no op raises
 * one, and the calls run with exceptions unmasked: a lane that held 0 would end the test. */
#include "dialects/core/support/base.h"
#include "tests/support/numbers.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIZE = 64, ROOM = MAX_SIZE * MAX_SIZE };

/* Each makes %r of %x and %one, all of type !T. !I is the same shape of integers. */
typedef struct Formula {
    const char *ops;
    double result;
} Formula;

static const Formula formulas[] = {
    {"%r = arith.divf %x, %x : !T", 1},
    {"%p = arith.addf %x, %x : !T\n%r = math.rsqrt %p : !T", 0.5},
    {"%p = arith.subf %x, %one : !T\n%q = math.sqrt %p : !T\n"
     "%r = math.log1p %q : !T",
     M_LN2},
    {"%p = arith.divf %one, %x : !T\n"
     "%q = arith.fptosi %p : !T to !I\n%s = arith.sitofp %q : !I to !T\n"
     "%t = arith.remf %p, %x : !T\n%r = arith.maximumf %s, %t : !T",
     0.5},
};

/* The body of a function from %in to %out, which are square. The first element of %out gets the
 * result of FORMULA, or the sum of a row of them. */
typedef struct Form {
    const char *name, *body;
    bool is_sum, is_vector;
} Form;

#define GENERIC(from, to, rows, columns)                                                           \
    "linalg.generic {indexing_maps = [affine_map<(i, j) -> (" from ")>, affine_map<(i, j) -> (" to \
    ")>],\n"                                                                                       \
    "iterator_types = [\"" rows "\", \"" columns "\"]}\n"                                          \
    "ins(%in : !M) outs(%out : !M) {\n^bb0(%x: !T, %old: !T):\nFORMULA\n"                          \
    "%new = arith.addf %old, %r : !T\nlinalg.yield %new : !T\n}"
#define LOOPS(body)                                                                                \
    "scf.for %j = %c0 to %size step %c1 {\nscf.for %i = %c0 to %size step %c1 {\n" body "}\n}"

static const Form forms[] = {
    {"row sums", GENERIC("i, j", "i, 0", "parallel", "reduction"), .is_sum = true},
    {"elementwise", GENERIC("i, j", "i, j", "parallel", "parallel"), .is_sum = false},
    {"transposed", GENERIC("j, i", "i, j", "parallel", "parallel"), .is_sum = false},
    {"column sums", GENERIC("i, j", "0, j", "reduction", "parallel"), .is_sum = true},
    {"softmax",
     "linalg.softmax dimension(1) ins(%in : !M) outs(%out : !M)\n"
     "%x = memref.load %in[%c0, %c0] : !M\nFORMULA\nmemref.store %r, %out[%c0, %c0] : !M",
     .is_sum = false},
    {"product",
     "linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> "
     "(k, j)>,\n"
     "affine_map<(i, j, k) -> (i, j)>], iterator_types = [\"parallel\", \"parallel\", "
     "\"reduction\"]}\n"
     "ins(%in, %in : !M, !M) outs(%out : !M) {\n^bb0(%a: !T, %b: !T, %old: !T):\n"
     "%ratio = arith.divf %a, %b : !T\n%x = arith.mulf %ratio, %b : !T\nFORMULA\n"
     "%new = arith.addf %old, %r : !T\nlinalg.yield %new : !T\n}",
     .is_sum = true},
    {"inner loop",
     LOOPS("%x = memref.load %in[%j, %i] : !M\nFORMULA\nmemref.store %r, %out[%j, %i] : !M\n"),
     .is_sum = false},
    {"branch",
     LOOPS("%two = memref.load %in[%j, %i] : !M\n%zero = memref.load %out[%j, %i] : !M\n"
           "%never = arith.cmpf ogt, %zero, %two : !T\n%x = scf.if %never -> !T {\n"
           "%wild = arith.divf %two, %zero : !T\nscf.yield %wild : !T\n"
           "} else {\nscf.yield %two : !T\n}\nFORMULA\nmemref.store %r, %out[%j, %i] : !M\n"),
     .is_sum = false},
    {"branch in a generic",
     "linalg.map ins(%in, %out : !M, !M) outs(%out : !M) (%two: !T, %zero: !T, %old: !T) {\n"
     "%never = arith.cmpf ogt, %zero, %two : !T\n%x = scf.if %never -> !T {\n"
     "%wild = arith.divf %two, %zero : !T\n%wilder = math.atanh %wild : !T\n"
     "%none = arith.fptosi %zero : !T to !I\n%some = arith.fptosi %wilder : !T to !I\n"
     "%ratio = arith.divsi %some, %none : !I\n%wildest = arith.sitofp %ratio : !I to !T\n"
     "scf.yield %wildest : !T\n} else {\nscf.yield %two : !T\n}\nFORMULA\nlinalg.yield %r : !T\n}",
     .is_sum = false},
    {"outer loop",
     LOOPS("%x = memref.load %in[%i, %j] : !M\nFORMULA\n%old = memref.load %out[%c0, %j] : !M\n"
           "%new = arith.addf %old, %r : !T\nmemref.store %new, %out[%c0, %j] : !M\n"),
     .is_sum = true},
    {"short vector",
     "%x = vector.load %in[%c0, %c0] : !M, !T\nFORMULA\nvector.store %r, %out[%c0, %c0] : !M, !T",
     .is_vector = true},
};

static void write_function(FILE *text, size_t number, const Form *form, const Formula *formula) {
    const char *hole = strstr(form->body, "FORMULA");
    fprintf(text,
            "func.func @f%zu(%%in: !M, %%out: !M) {\n%%c0 = arith.constant 0 : index\n"
            "%%c1 = arith.constant 1 : index\n%%size = memref.dim %%in, %%c0 : !M\n"
            "%%one = arith.constant %s : !T\n%.*s%s%s\nreturn\n}\n",
            number, form->is_vector ? "dense<1.0>" : "1.0", (int)(hole - form->body), form->body,
            formula->ops, hole + strlen("FORMULA"));
}

/* Returns the first element of the output. */
static float call_unmasked(kiln_module *module, const char *name, int64_t size) {
    static float in[ROOM], out[ROOM];
    for (size_t i = 0; i < ROOM; i++) {
        in[i] = 2;
        out[i] = 0;
    }
    kiln_function *function;
    const int64_t sizes[] = {size, size};
    kiln_value arguments[] = {kiln_array(KILN_F32, in, 2, sizes),
                              kiln_array(KILN_F32, out, 2, sizes)};
    must_succeed(kiln_lookup(module, name, &function));
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    kiln_error *error = kiln_call(function, arguments, COUNT_OF(arguments), NULL, 0);
    fedisableexcept(FE_ALL_EXCEPT);
    must_succeed(error);
    return out[0];
}

static void check_form(kiln_engine *engine, const char *cpu, const Form *form, int size,
                       bool is_static) {
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    fprintf(stream, is_static ? "!M = memref<%1$dx%1$dxf32>\n" : "!M = memref<?x?xf32>\n", size);
    fprintf(stream,
            form->is_vector ? "!T = vector<%1$dxf32>\n!I = vector<%1$dxi32>\n"
                            : "!T = f32\n!I = i32\n",
            size);
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        write_function(stream, i, form, &formulas[i]);
    fclose(stream);
    kiln_module *module = load_for_cpu(engine, text, cpu, 2);
    free(text);
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        float got = call_unmasked(module, (char[]){'f', (char)('0' + i), 0}, size);
        cr_expect_float_eq(got, formulas[i].result * (form->is_sum ? size : 1), 1e-4,
                           "%s of size %d, formula %zu, gives %g", form->name, size, i, got);
    }
}

/* KILN_SEEDS tries every size up to its value. */
static void check_forms(const char *cpu) {
    const char *seeds = getenv("KILN_SEEDS");
    kiln_engine *engine;
    must_succeed(kiln_engine_create(NULL, &engine));
    check_form(engine, cpu, &forms[0], 2, true); /* few lanes, picked from a wider load */
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
        check_form(engine, cpu, form, form->is_sum ? 9 : 5, true);
        check_form(engine, cpu, form, 19, false);
        for (int size = 1; seeds && size <= min_i64(strtol(seeds, NULL, 10), MAX_SIZE); size++) {
            check_form(engine, cpu, form, size, true);
            check_form(engine, cpu, form, size, false);
        }
    }
    kiln_engine_destroy(engine);
}

/* The infinity would meet a zero, but only where the mask is off. */
static void check_masked_products(const char *cpu) {
    static const char text[] =
        "!M = memref<?x?xf32>\n!V = vector<4xf32>\n"
        "func.func @f(%in: !M, %out: !M) {\n%c0 = arith.constant 0 : index\n"
        "%size = memref.dim %in, %c0 : !M\n%mask = vector.create_mask %size : vector<4xi1>\n"
        "%square = vector.create_mask %size, %size : vector<4x4xi1>\n"
        "%zero = arith.constant 0.0 : f32\n%inf = arith.constant 0x7F800000 : f32\n"
        "%a = vector.transfer_read %in[%c0, %c0], %zero : !M, !V\n"
        "%b = vector.transfer_read %in[%c0, %c0], %inf : !M, !V\n"
        "%dot = vector.mask %mask { vector.contract {indexing_maps = [affine_map<(k) -> (k)>,\n"
        "affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [\"reduction\"]}\n"
        "%a, %b, %zero : !V, !V into f32 } : vector<4xi1> -> f32\n"
        "%acc = vector.broadcast %dot : f32 to vector<4x4xf32>\n"
        "%all = vector.mask %square { vector.outerproduct %a, %b, %acc : !V, !V }\n"
        ": vector<4x4xi1> -> vector<4x4xf32>\n"
        "vector.transfer_write %all, %out[%c0, %c0] : vector<4x4xf32>, !M\nreturn\n}";
    kiln_engine *engine;
    must_succeed(kiln_engine_create(NULL, &engine));
    for (int opt_level = 0; opt_level <= 2; opt_level += 2)
        cr_expect_eq(call_unmasked(load_for_cpu(engine, text, cpu, opt_level), "f", 3), 16);
    kiln_engine_destroy(engine);
}

static void check_cpu(const char *cpu) {
    check_forms(cpu);
    check_masked_products(cpu);
}

Test(idle_lanes, raise_nothing_on_the_host) { check_cpu(NULL); }

#ifdef __x86_64__
Test(idle_lanes, raise_nothing_with_sse2) { check_cpu("x86-64"); }

Test(idle_lanes, raise_nothing_with_avx2) {
    if (!__builtin_cpu_supports("x86-64-v3"))
        cr_skip_test("the host has no AVX2");
    check_cpu("x86-64-v3");
}
#endif
