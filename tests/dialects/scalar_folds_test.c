/* Every fold of arith, index, math and complex gives what the compiled op does, on edge values.
 * Each op is compiled in one seeded form: scalar or vector, quick or tuned, for the host or the
 * oldest CPU. KILN_FOLD_SEED picks other forms. */
#include "dialects/arith/evaluate.h"
#include "dialects/core/text/printer.h"
#include "dialects/math/math.h"
#include "dialects/registry.h"
#include "tests/support/numbers.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LANES = 16,
    SLOT = LANES * sizeof(Uint128),
    MAX_INPUTS = 3,
    MAX_EDGES = 32,
    MAX_TUPLES = 1024
};

/* An op, and the names of its scalar types. In its text, $0 to $2 are the types of the operands %0
 * to %2, and $3 is that of the result. */
typedef struct Subject {
    const char *text;
    const char *types[MAX_INPUTS + 1];
} Subject;

typedef struct Check {
    kiln_engine *engine;
    uint64_t seed;
    Subject subject;
    bool is_vector;
    int opt_level;
    kiln_function *compiled;
    Op *op;
    Value *unknown[MAX_INPUTS];
    size_t fold_count;
} Check;

static void write_type(FILE *out, const Check *check, size_t which, bool is_vector) {
    fprintf(out, is_vector ? "vector<%2$dx%1$s>" : "%1$s", check->subject.types[which], LANES);
}

static void write_access(FILE *out, const Check *check, size_t which, bool is_vector) {
    const char *type = check->subject.types[which], *dialect = is_vector ? "vector" : "memref";
    fprintf(out,
            "%%at%1$zu = arith.constant %2$zu : index\n"
            "%%view%1$zu = memref.view %%bytes[%%at%1$zu][] : memref<?xi8> to memref<%3$dx%4$s>\n",
            which, which * SLOT, LANES, type);
    if (which == MAX_INPUTS)
        fprintf(out, "%s.store %%result, ", dialect);
    else
        fprintf(out, "%%%zu = %s.load ", which, dialect);
    fprintf(out, "%%view%zu[%%at0] : memref<%dx%s>", which, LANES, type);
    if (is_vector) {
        fputs(", ", out);
        write_type(out, check, which, true);
    }
    fputc('\n', out);
}

/* A function that applies the op to the slots of its one buffer. The caller frees it. */
static char *program_for(const Check *check, bool is_vector) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("func.func @apply(%bytes: memref<?xi8>) {\n", out);
    for (size_t i = 0; i < MAX_INPUTS && check->subject.types[i]; i++)
        write_access(out, check, i, is_vector);
    fputs("%result = ", out);
    for (const char *c = check->subject.text; *c; c++) {
        if (*c == '$')
            write_type(out, check, (size_t)(*++c - '0'), is_vector);
        else
            fputc(*c, out);
    }
    fputc('\n', out);
    write_access(out, check, MAX_INPUTS, is_vector);
    fputs("return\n}\n", out);
    fclose(out);
    return text;
}

static const Attr *edge_value(const Type *type, size_t which, uint64_t *seed) {
    static const double floats[] = {0, 1, 0.5, 2.5, 3, 0.1, 255.9, 0x1p31, 0x1p63, INFINITY, NAN};
    if (is_complex(type))
        return array_attr(type->context,
                          ATTRS(edge_value(type->element, which, seed),
                                edge_value(type->element, which * 7 % MAX_EDGES, seed)));
    Uint128 sign = sign_bit(type->width), random = (Uint128)next_random(seed) << 64;
    Uint128 infinity = is_float(type) ? float_attr(type, INFINITY)->bits : sign;
    const Uint128 patterns[] = {1, sign + 1, infinity - 1, random | next_random(seed)};
    const Uint128 integers[] = {0,
                                1,
                                2,
                                3,
                                7,
                                type->width - 1,
                                type->width,
                                sign,
                                sign / 2,
                                0x1010001,
                                (sign >> 1) + (sign >> 9) + 1};
    if (which >= 2 * COUNT_OF(floats))
        return bits_attr(
            type, truncate_bits(patterns[min_i64(which - 2 * COUNT_OF(floats), 3)], type->width));
    if (is_float(type))
        return float_attr(type, which % 2 ? -floats[which / 2] : floats[which / 2]);
    return int_attr(type, (Int128)(which % 2 ? -integers[which / 2] : integers[which / 2]));
}

static void store_attr(char *at, const Attr *value) {
    if (value->kind != ATTR_ARRAY) {
        memcpy(at, &value->bits, storage_size(value->type));
        return;
    }
    store_attr(at, value->items.items[0]);
    store_attr(at + storage_size(value->items.items[0]->type), value->items.items[1]);
}

static const Attr *load_attr(const char *at, const Type *type) {
    if (is_complex(type))
        return array_attr(type->context,
                          ATTRS(load_attr(at, type->element),
                                load_attr(at + storage_size(type->element), type->element)));
    Uint128 bits = 0;
    memcpy(&bits, at, storage_size(type));
    return bits_attr(type, truncate_bits(bits, type->width));
}

/* NULL if the op traps. */
static const Attr *run_compiled(const Check *check, const Attr *const *inputs) {
    _Alignas(64) char bytes[(MAX_INPUTS + 1) * SLOT] = {0};
    for (size_t i = 0; i < check->op->operands.count; i++)
        for (size_t lane = 0; lane < LANES; lane++)
            store_attr(bytes + i * SLOT + lane * storage_size(type_of(check->unknown[i])),
                       inputs[i]);
    kiln_value buffer = kiln_array(KILN_I8, bytes, 1, &(int64_t){sizeof bytes});
    kiln_error *error = kiln_call(check->compiled, &buffer, 1, NULL, 0);
    if (!error)
        return load_attr(bytes + MAX_INPUTS * SLOT, type_of(result_of(check->op)));
    cr_assert_eq(kiln_error_code(error), KILN_TRAP_DIVISION, "%s", kiln_error_report(error));
    kiln_error_free(error);
    return NULL;
}

/* What the op folds to when the operands in the set `known` are constants; NULL if it does not. */
static const Attr *run_fold(const Check *check, const Attr *const *inputs, unsigned known) {
    Op *op = check->op;
    Builder b = builder_before(op);
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *value = check->unknown[i];
        if (known >> i & 1)
            value = result_of(BUILD(&b, ARITH_CONSTANT, .result_types = TYPES(value->type),
                                    .attributes = NAMED({"value", inputs[i]})));
        set_operand(op, i, value);
    }
    Fold fold = op->info->def->fold(op);
    for (size_t i = 0; i < op->operands.count; i++)
        if (fold.value == op->operands.items[i])
            return inputs[i];
    return fold.constant;
}

/* The tuned path has its own math functions, and those of libm are as far from the truth. */
static bool agree(const Check *check, const Attr *folded, const Attr *computed) {
    OpCode code = check->op->code;
    if (folded == computed || !computed || folded->kind == ATTR_INTEGER)
        return folded == computed;
    if (folded->kind == ATTR_ARRAY)
        return agree(check, folded->items.items[0], computed->items.items[0]) &&
               agree(check, folded->items.items[1], computed->items.items[1]);
    double a = attr_float(folded), b = attr_float(computed);
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    if (code == ARITH_MAXNUMF || code == ARITH_MINNUMF) /* which may give either zero */
        return a == b;
    bool is_inexact =
        DIALECT_OF(code) == DIALECT_MATH && (libm_function(code) || code == MATH_FPOWI);
    Uint128 distance = folded->bits > computed->bits ? folded->bits - computed->bits
                                                     : computed->bits - folded->bits;
    return is_inexact && check->opt_level && distance <= (folded->type->width < 32 ? 1U : 6U);
}

static bool check_tuple(Check *check, const Attr *const *inputs) {
    const Attr *computed = run_compiled(check, inputs);
    size_t count = check->op->operands.count;
    for (unsigned known = 1; known < 1U << count; known++) {
        const Attr *folded = run_fold(check, inputs, known);
        check->fold_count += folded != NULL;
        if (!folded || agree(check, folded, computed))
            continue;
        cr_expect_fail("%s of %s to %s, %s at -O%d, with constants %u: folds to %s but gives %s",
                       check->subject.text,
                       attr_text(array_attr(context_of(check->op), (Attrs){inputs, count})),
                       check->subject.types[MAX_INPUTS], check->is_vector ? "vector" : "scalar",
                       check->opt_level, known, attr_text(folded),
                       computed ? attr_text(computed) : "a trap");
        return false;
    }
    return true;
}

static Status check_tuples(Context *context, Check *check) {
    Op *module;
    TRY(parse_source(context, NULL, &module));
    WALK (op, module) {
        if (op->results.count && result_of(op)->name &&
            text_is(text_of(result_of(op)->name), "result"))
            check->op = op;
    }
    size_t count = check->op->operands.count;
    memcpy((void *)check->unknown, (const void *)check->op->operands.items,
           count * sizeof(Value *));
    for (size_t tuple = 0; tuple < (count == 1 ? MAX_EDGES : MAX_TUPLES); tuple++) {
        const size_t edges[MAX_INPUTS] = {tuple % MAX_EDGES, tuple / MAX_EDGES,
                                          next_random(&check->seed) % MAX_EDGES};
        const Attr *inputs[MAX_INPUTS];
        for (size_t i = 0; i < count; i++)
            inputs[i] = edge_value(type_of(check->unknown[i]), edges[i], &check->seed);
        if (!check_tuple(check, inputs))
            break;
    }
    return STATUS_OK;
}

typedef struct Job {
    Context *context;
    Check *check;
} Job;

static Status run_job(void *data) {
    return check_tuples(((Job *)data)->context, ((Job *)data)->check);
}

static Check check;

static void start(void) {
    const char *seed = getenv("KILN_FOLD_SEED");
    check.seed = seed ? strtoull(seed, NULL, 10) : 1;
    must_succeed(kiln_engine_create(NULL, &check.engine));
}

static void finish(void) { kiln_engine_destroy(check.engine); }

static void check_subject(Subject subject) {
    uint64_t form = next_random(&check.seed);
    bool has_vectors =
        strncmp(subject.text, "arith.", 6) == 0 || strncmp(subject.text, "math.", 5) == 0;
    check.subject = subject;
    check.is_vector = has_vectors && form & 1;
    check.opt_level = form & 2 ? 2 : 0;
    check.fold_count = 0;
    char *text = program_for(&check, check.is_vector);
    kiln_module *module =
        load_for_cpu(check.engine, text, form & 4 ? OLDEST_CPU : NULL, check.opt_level);
    must_succeed(kiln_lookup(module, "apply", &check.compiled));
    free(text);

    text = program_for(&check, false);
    Job job = {context_create(NULL, built_in_registry(), "fold", text_of(text)), &check};
    cr_assert_eq(context_guard(job.context, run_job, &job), STATUS_OK);
    cr_expect_gt(check.fold_count, 0, "%s never folds", subject.text);
    context_destroy(job.context);
    free(text);
}

/* Checks `form` with each of the words of `names` for its %s. */
static void check_each(const char *form, const char *names, Subject types) {
    for (const char *name = names; *name; name += strspn(name, " ")) {
        char word[32], text[128];
        size_t length = strcspn(name, " ");
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        snprintf(text, sizeof text, form, word);
        types.text = text;
        check_subject(types);
        name += length;
    }
}

#define UNARY(from, to) ((Subject){.types = {from, NULL, NULL, to}})
#define BINARY(lhs, rhs, to) ((Subject){.types = {lhs, rhs, NULL, to}})
#define TERNARY(first, rest) ((Subject){.types = {first, rest, rest, rest}})
#define PREDICATES "eq ne slt sle sgt sge ult ule ugt uge"

static const char *const integers[] = {"i1", "i7", "i32", "i64", "i100", "i128"};
static const char *const floats[] = {"bf16", "f16", "f32", "f64"};

TestSuite(scalar_folds, .init = start, .fini = finish);

Test(scalar_folds, agree_on_integers) {
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        const char *t = integers[i];
        check_each("arith.%s %%0, %%1 : $0",
                   "addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui "
                   "andi ori xori shli shrsi shrui maxsi maxui minsi minui",
                   BINARY(t, t, t));
        check_each("math.%s %%0, %%1 : $0", "ipowi", BINARY(t, t, t));
        check_each("math.%s %%0 : $0", "absi ctlz ctpop cttz", UNARY(t, t));
        check_each("arith.%s %%0, %%1, %%2 : $0, $1", "select", TERNARY("i1", t));
        if (i % 2 == 0)
            check_each("arith.cmpi %s, %%0, %%1 : $0", PREDICATES, BINARY(t, t, "i1"));
    }
}

Test(scalar_folds, agree_on_indices) {
    check_each("index.%s %%0, %%1",
               "add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu "
               "shl shrs shru and or xor",
               BINARY("index", "index", "index"));
    check_each("index.cmp %s(%%0, %%1)", PREDICATES, BINARY("index", "index", "i1"));
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        const char *casts = "index.casts index.castu arith.index_cast arith.index_castui";
        check_each("%s %%0 : $0 to $3", casts,
                   i % 2 ? UNARY("index", integers[i]) : UNARY(integers[i], "index"));
    }
}

Test(scalar_folds, agree_on_floats) {
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        const char *t = floats[i];
        check_each("arith.%s %%0, %%1 : $0",
                   "addf subf mulf divf remf maximumf minimumf maxnumf minnumf", BINARY(t, t, t));
        check_each("arith.%s %%0 : $0", "negf", UNARY(t, t));
        check_each("arith.cmpf %s, %%0, %%1 : $0",
                   i % 2 ? "false oeq ogt oge ult ule une uno" : "true ueq ugt uge olt ole one ord",
                   BINARY(t, t, "i1"));
        check_each("math.%s %%0 : $0", "absf ceil floor round roundeven trunc sqrt rsqrt",
                   UNARY(t, t));
        check_each("math.%s %%0 : $0",
                   i % 2 ? "acos asinh atan cbrt cosh erf exp expm1 log10 log2 sinh tanh"
                         : "acosh asin atanh cos erfc exp2 log log1p sin tan",
                   UNARY(t, t));
        check_each("math.%s %%0 : $0", "isfinite isinf isnan isnormal", UNARY(t, "i1"));
        check_each("math.%s %%0, %%1 : $0", "atan2 copysign powf", BINARY(t, t, t));
        check_each("math.%s %%0, %%1 : $0, $1", "fpowi", BINARY(t, integers[i], t));
        check_each("math.%s %%0, %%1, %%2 : $0", "fma", TERNARY(t, t));
        check_each("math.%s %%0 to [%%1, %%2] : $0", "clampf", TERNARY(t, t));
    }
}

Test(scalar_folds, agree_on_casts) {
    const char *form = "arith.%s %%0 : $0 to $3";
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        for (size_t j = 0; j < COUNT_OF(floats); j++) {
            check_each(form, "sitofp uitofp", UNARY(integers[i], floats[j]));
            check_each(form, (i + j) % 2 ? "fptosi" : "fptoui", UNARY(floats[j], integers[i]));
        }
        if (i > 0) {
            check_each(form, "extsi extui", UNARY(integers[i - 1], integers[i]));
            check_each(form, "trunci", UNARY(integers[i], integers[i - 1]));
        }
    }
    for (size_t wide = 2; wide < COUNT_OF(floats); wide++) {
        for (size_t narrow = 0; narrow < wide; narrow++) {
            check_each(form, "extf", UNARY(floats[narrow], floats[wide]));
            check_each(form, "truncf", UNARY(floats[wide], floats[narrow]));
        }
    }
    check_each(form, "bitcast", UNARY("bf16", "f16"));
    check_each(form, "bitcast", UNARY("f32", "i32"));
    check_each(form, "bitcast", UNARY("i64", "f64"));
}

Test(scalar_folds, agree_on_complex_numbers) {
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        char t[16];
        snprintf(t, sizeof t, "complex<%s>", floats[i]);
        check_each("complex.%s %%0, %%1 : $0", "add sub mul div pow atan2", BINARY(t, t, t));
        check_each("complex.%s %%0, %%1 : $0", "eq neq", BINARY(t, t, "i1"));
        check_each("complex.%s %%0 : $0",
                   "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh", UNARY(t, t));
        check_each("complex.%s %%0 : $0", "abs angle re im", UNARY(t, floats[i]));
        check_each("complex.%s %%0, %%1 : $0, $1", "powi", BINARY(t, "i32", t));
        check_each("complex.%s %%0, %%1 : $3", "create", BINARY(floats[i], floats[i], t));
    }
}
