/* A host that does anything at all, and a heap that fails anywhere. KILN_IR_ROUNDS sets how many
 * random hosts there are. */
#include "tests/support/extender.h"

#include <stdlib.h>

EXTENDER_SUITE(ir_hostile);

static const char program[] =
    "func.func private @g(%x: f32, %t: tensor<4xf32>) -> f32 {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %e = tensor.empty() : tensor<4xf32>\n"
    "  %s = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> "
    "tensor<4xf32>\n"
    "  %y = tensor.extract %s[%c0] : tensor<4xf32>\n"
    "  %z = my.twice %y : f32\n"
    "  return %z : f32\n"
    "}\n"
    "func.func @f(%x: f32, %t: tensor<4xf32>, %n: index, %m: memref<4xf32>, %b: i1) -> f32 {\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %r = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x) -> f32 {\n"
    "    %v = memref.load %m[%i] : memref<4xf32>\n"
    "    %w = func.call @g(%v, %t) : (f32, tensor<4xf32>) -> f32\n"
    "    %u = arith.addf %w, %a : f32\n"
    "    scf.yield %u : f32\n"
    "  }\n"
    "  cf.cond_br %b, ^done(%r : f32), ^done(%x : f32)\n"
    "^done(%result: f32):\n"
    "  return %result : f32\n"
    "}\n";

static const char *const op_names[] = {
    "arith.addf",     "arith.constant", "arith.select", "arith.cmpi",
    "scf.for",        "scf.if",         "scf.yield",    "scf.while",
    "cf.br",          "cf.cond_br",     "func.func",    "func.call",
    "func.return",    "builtin.module", "tensor.empty", "tensor.cast",
    "tensor.extract", "linalg.add",     "linalg.fill",  "linalg.transpose",
    "linalg.generic", "linalg.yield",   "memref.load",  "memref.alloc",
    "memref.store",   "my.twice",       "my.scope",     "builtin.unrealized_conversion_cast"};
static const char *const type_texts[] = {
    "f32",           "f64",           "index",    "i1",         "tensor<4xf32>",
    "tensor<*xf32>", "memref<4xf32>", "() -> ()", "!my.number", "none"};
static const char *const attr_names[] = {
    "value",       "callee",    "sym_name",     "function_type", "operandSegmentSizes",
    "permutation", "arg_attrs", "indexing_maps"};
static const char *const attr_texts[] = {"1.0 : f32",     "2 : index", "@g",
                                         "\"h\"",         "() -> ()",  "array<i32: 2, 1>",
                                         "array<i64: 0>", "[{}]",      "unit"};

typedef struct Pool {
    void *items[64];
    size_t count;
} Pool;

typedef struct Monkey {
    unsigned seed;
    Pool ops, blocks, values;
    int edits_left;
} Monkey;

static size_t below(Monkey *m, size_t limit) { return (size_t)rand_r(&m->seed) % limit; }
#define ANY(m, array) array[below(m, COUNT_OF(array))]

static void *any(Monkey *m, const Pool *pool) {
    return pool->count ? pool->items[below(m, pool->count)] : NULL;
}

static void keep(Monkey *m, Pool *pool, void *item) {
    pool->items[pool->count < COUNT_OF(pool->items) ? pool->count++ : below(m, pool->count)] = item;
}

static void keep_all(Monkey *m, Pool *pool, kiln_ir_values values) {
    for (size_t i = 0; i < values.count; i++)
        keep(m, pool, values.items[i]);
}

static void keep_op(Monkey *m, kiln_ir *ir, kiln_ir_op *op) {
    keep(m, &m->ops, op);
    keep_all(m, &m->values, kiln_ir_results(ir, op));
    kiln_ir_block *block;
    for (size_t i = 0; kiln_ir_region_count(ir, op) && (block = kiln_ir_block_at(ir, op, 0, i));
         i++) {
        keep(m, &m->blocks, block);
        keep_all(m, &m->values, kiln_ir_arguments(ir, block));
    }
}

static void do_anything(Monkey *m, kiln_ir *ir) {
    kiln_ir_op *op = any(m, &m->ops);
    kiln_ir_block *block = any(m, &m->blocks);
    kiln_ir_value *items[] = {any(m, &m->values), any(m, &m->values), any(m, &m->values)};
    kiln_ir_values values = {items, below(m, 4)};
    kiln_ir_type *type = kiln_ir_parse_type(ir, "%s", ANY(m, type_texts));
    kiln_ir_named named = {ANY(m, attr_names), kiln_ir_parse_attr(ir, "%s", ANY(m, attr_texts))};
    switch (below(m, 18)) {
    case 0:
        return kiln_ir_before(ir, op);
    case 1:
        return kiln_ir_after(ir, op);
    case 2:
        return kiln_ir_at_end(ir, block);
    case 3:
        return keep(m, &m->blocks,
                    kiln_ir_add_block(ir, op, below(m, 2), (kiln_ir_types){&type, below(m, 2)}));
    case 4:
        return keep_all(m, &m->values, kiln_ir_copy_block(ir, block, kiln_ir_arguments(ir, block)));
    case 5:
        return kiln_ir_move(ir, op);
    case 6:
        return kiln_ir_move_blocks(ir, op, 0, any(m, &m->ops), 0);
    case 7:
        return kiln_ir_erase(ir, op);
    case 8:
        return kiln_ir_replace(ir, op, (kiln_ir_values){items, kiln_ir_results(ir, op).count > 0});
    case 9:
        return kiln_ir_replace_uses(ir, items[0], items[1]);
    case 10:
        return kiln_ir_set_operand(ir, op, below(m, 3), items[0]);
    case 11:
        return kiln_ir_set_attribute(ir, op, named.name, below(m, 4) ? named.value : NULL);
    case 12:
        return kiln_ir_set_type(ir, items[0], type);
    case 13:
        return keep(m, &m->values, kiln_ir_add_argument(ir, block, type));
    case 14:
        return kiln_ir_erase_argument(ir, items[0]);
    default:
        keep_op(m, ir,
                KILN_BUILD(ir, ANY(m, op_names), .operands = values,
                           .results = {&type, below(m, 2)}, .attributes = {&named, below(m, 2)},
                           .successors = {&block, !below(m, 8)}));
    }
}

static kiln_error *meddle(void *monkey, kiln_ir *ir, UNUSED kiln_ir_op *op) {
    Monkey *m = monkey;
    for (; m->edits_left > 0 && !below(m, 3); m->edits_left--) {
        do_anything(m, ir);
        kiln_error_free(kiln_ir_fail(ir, NULL, "takes any pending error"));
    }
    return NULL;
}

static kiln_error *to_f64(UNUSED void *user, const kiln_ir *ir, kiln_ir_type *type,
                          kiln_ir_type **out) {
    *out = type == kiln_ir_parse_type(ir, "f32") ? kiln_ir_parse_type(ir, "f64") : NULL;
    return NULL;
}

static float twice(float x) { return 2 * x; }

static kiln_error *verify_twice(UNUSED void *user, const kiln_ir *ir, kiln_ir_op *op) {
    return *kiln_ir_print(ir, op) ? NULL : kiln_ir_fail(ir, op, "cannot be printed");
}

static kiln_error *define_my(void) {
    return DEFINE(
        "my", WITH_TYPES(HOST_TYPE("my.number", .machine = "f32")),
        WITH_OPS(HOST_OP("my.twice", .traits = KILN_OP_PURE, .operands = "x: any",
                         .results = "y: same(x)", .syntax = "$x attr-dict `:` type($x)",
                         .verify = verify_twice, .function = (kiln_c_function)twice),
                 HOST_OP("my.scope", .traits = KILN_OP_NO_TERMINATOR, .regions = "body")));
}

static unsigned long rounds_or(unsigned long usual) {
    const char *rounds = getenv("KILN_IR_ROUNDS");
    return rounds ? strtoul(rounds, NULL, 10) : usual;
}

static void expect_no_bug(kiln_error *error, unsigned seed) {
    cr_assert_neq(kiln_error_code(error), KILN_INTERNAL_ERROR, "seed %u: %s", seed,
                  kiln_error_report(error));
    kiln_error_free(error);
}

static void meddle_in_a_conversion(Monkey *m, unsigned seed) {
    const char *before = ir_text();
    kiln_error *error = CONVERT(ir, WITH_PATTERNS(HOST_PATTERN(NULL, meddle)), .user = m,
                                .is_partial = true, .convert_type = below(m, 2) ? to_f64 : NULL);
    if (error)
        cr_assert_str_eq(ir_text(), before, "seed %u", seed);
    expect_no_bug(error, seed);
    SUCCEEDS(kiln_ir_verify(ir));
}

Test(ir_hostile, random_edits_give_errors_or_valid_ir) {
    SUCCEEDS(define_my());
    for (unsigned seed = 0; seed < rounds_or(600); seed++) {
        open_ir(program);
        Monkey m = {seed, .edits_left = 1 << seed % 7};
        kiln_ir_ops ops = kiln_ir_walk(ir, kiln_ir_module(ir), NULL);
        keep_op(&m, ir, kiln_ir_module(ir));
        for (size_t i = 0; i < ops.count; i++)
            keep_op(&m, ir, ops.items[i]);
        if (seed % 3 == 0)
            meddle_in_a_conversion(&m, seed);
        else if (seed % 3 == 1)
            expect_no_bug(REWRITE(ir, {sizeof(kiln_pattern), "meddle", NULL, meddle, &m}), seed);
        while (seed % 3 == 2 && m.edits_left)
            expect_no_bug(meddle(&m, ir, NULL), seed);
        cr_assert(*ir_text(), "seed %u", seed);
        kiln_error *error = kiln_ir_verify(ir);
        if (!error && seed % 10 == 0)
            error = kiln_ir_load(ir, load_options, NULL);
        else if (!error)
            error = kiln_ir_run_pass(ir, "canonicalize");
        expect_no_bug(error, seed);
    }
}

static const char *any_words(Monkey *m, const char *const *words, size_t count, char *out) {
    *out = '\0';
    for (size_t left = below(m, 6); left > 0; left--)
        strcat(strcat(out, words[below(m, count)]), " ");
    return out;
}

/* Builds it, and reads what is printed of it. */
static void try_out_op(Monkey *m, unsigned seed) {
    open_ir("func.func @f(%x: f32, %t: tensor<4xf32>) { return }");
    kiln_ir_values arguments =
        kiln_ir_arguments(ir, kiln_ir_block_at(ir, first_op("func.func"), 0, 0));
    kiln_ir_value *items[] = {arguments.items[below(m, 2)], arguments.items[below(m, 2)]};
    kiln_ir_type *type = kiln_ir_type_of(ir, items[0]);
    kiln_ir_named named = {"value", kiln_ir_parse_attr(ir, "%s", ANY(m, attr_texts))};
    kiln_ir_before(ir, first_op("func.return"));
    KILN_BUILD(ir, "my.op", .operands = {items, below(m, 3)}, .results = {&type, below(m, 2)},
               .attributes = {&named, below(m, 2)});
    kiln_error *error = kiln_ir_verify(ir);
    expect_no_bug(error ? error : try_load("m", ir_text()), seed);
    kiln_ir_destroy(ir);
    ir = NULL;
}

Test(ir_hostile, a_random_definition_is_refused_or_is_safe_to_use) {
    static const char *const operands[] = {NULL,
                                           "a: any",
                                           "a: f32?",
                                           "a: any..., b: same(a)",
                                           "a: any?, b: f32...",
                                           "a: element-of(b), b: any",
                                           "a: same(r)",
                                           "a: same(b), b: same(a)",
                                           "a: same(value)"};
    static const char *const results[] = {
        NULL, "r: any", "r: f32", "r: same(a)", "r: any...", "r: element-of(a)?", "r: same(value)"};
    static const char *const attributes[] = {NULL,
                                             "value: any",
                                             "value: unit?",
                                             "value: typed",
                                             "value: i64-array?",
                                             "value: symbol-name...",
                                             "value: index = 2",
                                             "value: fastmath?"};
    static const char *const words[] = {
        "$a",
        "$b",
        "$value",
        "$body",
        "type($a)",
        "type($b)",
        "type($r)",
        "operands",
        "regions",
        "successors",
        "`,`",
        "``",
        "attr-dict",
        "($a^)?",
        "(`x` $value^)?",
        "($body^):(`no`)?",
        "(type($r)^)?",
        "(`y`^)?",
        "(attr-dict^)?",
        "oilist(`k` $value)",
        "qualified($value)",
        "functional-type(operands, results)",
        "functional-type($a, $r)",
        "operands attr-dict `:` functional-type(operands, results)"};
    for (unsigned seed = 0; seed < rounds_or(300); seed++) {
        Monkey m = {.seed = seed};
        char syntax[512];
        kiln_op_def op =
            HOST_OP("my.op", .traits = 1U << below(&m, 12) | 1U << below(&m, 12),
                    .operands = ANY(&m, operands), .results = ANY(&m, results),
                    .attributes = ANY(&m, attributes), .regions = below(&m, 4) ? NULL : "body",
                    .syntax = any_words(&m, words, COUNT_OF(words), syntax),
                    .function = below(&m, 2) ? NULL : (kiln_c_function)twice);
        kiln_error *error = DEFINE("my", .ops = &op, .op_count = 1);
        for (int i = 0; !error && i < 8; i++)
            try_out_op(&m, seed);
        if (!error)
            restart_engine(NULL);
        expect_no_bug(error, seed);
    }
}

typedef struct FaultyHeap {
    size_t fail_at, allocations, live;
} FaultyHeap;

static void *allocate(void *user, size_t bytes, size_t alignment) {
    FaultyHeap *heap = user;
    void *block = NULL;
    if (++heap->allocations != heap->fail_at &&
        posix_memalign(&block, alignment < 16 ? 16 : alignment, bytes) == 0)
        heap->live++;
    return block;
}

static void release(void *user, void *block) {
    ((FaultyHeap *)user)->live -= block != NULL;
    free(block);
}

static kiln_error *expand_twice(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_value *x = kiln_ir_operand(ir, op, 0);
    kiln_ir_replace(
        ir, op, kiln_ir_results(ir, KILN_BUILD(ir, "arith.addf", .operands = KILN_VALUES(x, x))));
    return NULL;
}

static kiln_error *lower_my(UNUSED void *user, kiln_ir *ir) {
    return CONVERT(ir, WITH_PATTERNS(HOST_PATTERN("my.twice", expand_twice)), .is_partial = true);
}

static kiln_error *define_and_convert(kiln_ir **own) {
    kiln_error *error = define_my();
    error =
        error ? error
              : DEFINE("user", .depends = "arith", WITH_PASSES(HOST_PASS(KILN_BY_NAME, lower_my)));
    error = error ? error : kiln_ir_create(engine, "m", program, strlen(program), own);
    return error ? error : kiln_ir_run_pass(*own, "lower_my");
}

Test(ir_hostile, any_failed_allocation_is_reported_and_nothing_leaks) {
    for (size_t nth = 1;; nth++) {
        FaultyHeap heap = {0};
        kiln_engine_options *options;
        SUCCEEDS(kiln_engine_options_create(&options));
        SUCCEEDS(kiln_engine_options_set_allocator(
            options, &(kiln_allocator){sizeof(kiln_allocator), allocate, release, &heap}));
        restart_engine(options);
        heap.fail_at = heap.allocations + nth;
        kiln_ir *own = NULL;
        kiln_error *error = define_and_convert(&own);
        bool has_failed = heap.allocations >= heap.fail_at;
        cr_assert_eq(kiln_error_code(error), has_failed ? KILN_OUT_OF_MEMORY : KILN_OK,
                     "allocation %zu: %s", nth, kiln_error_report(error));
        kiln_error_free(error);
        kiln_ir_destroy(own);
        kiln_engine_destroy(engine);
        engine = NULL;
        cr_assert_eq(heap.live, 0, "allocation %zu", nth);
        if (!has_failed)
            break;
    }
}
