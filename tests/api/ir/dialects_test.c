#include "tests/support/extender.h"

#include <stdlib.h>

EXTENDER_SUITE(ir_dialects);

/* fix: numbers with 16 bits after the point. */

static int32_t multiply_fixed(int32_t a, int32_t b) { return (int32_t)((int64_t)a * b >> 16); }

static kiln_error *lower_add(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_value *x = kiln_ir_converted(ir, kiln_ir_operand(ir, op, 0));
    kiln_ir_value *y = kiln_ir_converted(ir, kiln_ir_operand(ir, op, 1));
    kiln_ir_replace(ir, op,
                    KILN_VALUES(KILN_BUILD_VALUE(ir, "arith.addi", .operands = KILN_VALUES(x, y))));
    return NULL;
}

static kiln_error *to_i32(UNUSED void *user, const kiln_ir *ir, kiln_ir_type *type,
                          kiln_ir_type **out) {
    if (strcmp(kiln_ir_describe_type(ir, type)->name, "fix.q16") == 0)
        *out = kiln_ir_parse_type(ir, "i32");
    return NULL;
}

static kiln_error *lower_fixed_sums(UNUSED void *user, kiln_ir *ir) {
    kiln_ir_ops sums = kiln_ir_walk(ir, kiln_ir_module(ir), "fix.add");
    for (size_t i = 0; i < sums.count; i++) {
        kiln_ir_before(ir, sums.items[i]);
        kiln_ir_value *bits[2];
        for (size_t j = 0; j < 2; j++)
            bits[j] =
                KILN_BUILD_VALUE(ir, "builtin.unrealized_conversion_cast",
                                 .operands = KILN_VALUES(kiln_ir_operand(ir, sums.items[i], j)),
                                 .results = KILN_TYPES(kiln_ir_parse_type(ir, "i32")));
        kiln_ir_op *sum = KILN_BUILD(ir, "arith.addi", .operands = {bits, 2});
        kiln_ir_op *back = KILN_BUILD(ir, "builtin.unrealized_conversion_cast",
                                      .operands = kiln_ir_results(ir, sum),
                                      .results = KILN_TYPES(kiln_ir_parse_type(ir, "!fix.q16")));
        kiln_ir_replace(ir, sums.items[i], kiln_ir_results(ir, back));
    }
    return NULL;
}

static void define_fix(void) {
    SUCCEEDS(DEFINE(
        "fix", .version = "1", .depends = "arith",
        WITH_TYPES(HOST_TYPE("fix.q16", .machine = "i32")),
        WITH_OPS(HOST_OP("fix.mul", .traits = KILN_OP_PURE, .operands = "x: !fix.q16, y: !fix.q16",
                         .results = "product: !fix.q16", .syntax = "$x `,` $y attr-dict",
                         .function = (kiln_c_function)multiply_fixed),
                 HOST_OP("fix.add", .traits = KILN_OP_PURE | KILN_OP_ELEMENTWISE,
                         .operands = "x: !fix.q16|tensor, y: same(x)", .results = "sum: same(x)",
                         .syntax = "$x `,` $y attr-dict `:` type($x)"),
                 HOST_OP("fix.const", .traits = KILN_OP_CONSTANT, .attributes = "value: i32",
                         .results = "result: !fix.q16", .syntax = "$value attr-dict")),
        WITH_PASSES(HOST_PASS(KILN_AFTER_BUFFERIZATION, lower_fixed_sums))));
}

static const char fixed_kernel[] =
    "!t = tensor<?x!fix.q16>\n"
    "#each = affine_map<(i) -> (i)>\n"
    "func.func @f(%x: !t, %scale: !fix.q16) -> !t {\n"
    "  %scaled = linalg.generic {indexing_maps = [#each, #each], iterator_types = [\"parallel\"]}\n"
    "      ins(%x : !t) outs(%x : !t) {\n"
    "  ^bb0(%in: !fix.q16, %out: !fix.q16):\n"
    "    %product = fix.mul %in, %scale\n"
    "    linalg.yield %product : !fix.q16\n"
    "  } -> !t\n"
    "  %sum = fix.add %scaled, %x : !t\n"
    "  return %sum : !t\n"
    "}\n";

Test(ir_dialects, an_op_and_a_type_survive_bufferization_in_a_generic_and_run) {
    define_fix();
    SUCCEEDS(kiln_load_options_set(load_options, KILN_VERIFY_EACH, 1));
    SUCCEEDS(kiln_load_options_set_trace(load_options, test_trace(0, "bufferize")));
    for (int level = 0; level <= 2; level += 2) {
        SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, level));
        traced[0] = '\0';
        kiln_function *f = load_f(fixed_kernel);
        const char *generic = strstr(traced, "linalg.generic");
        cr_assert(generic && !strstr(traced, "tensor<"), "%s", traced);
        HAS(generic, "memref<?x!fix.q16");
        HAS(generic, "fix.mul");
        HAS(generic, "fix.add");
        int32_t x[100];
        for (int i = 0; i < 100; i++)
            x[i] = (i - 50) * 65536;
        kiln_value result =
            result_of(f, ARGUMENTS(kiln_array(KILN_I32, x, SHAPE(100)), kiln_i32(3 << 15)));
        for (int i = 0; i < 100; i++)
            cr_assert_eq(((int32_t *)result.data)[i], x[i] / 2 * 5);
        kiln_value_release(&result);
    }
}

static kiln_error *lower_constant(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_op *constant =
        KILN_BUILD(ir, "arith.constant", .attributes = kiln_ir_attributes(ir, op));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, constant));
    return NULL;
}

Test(ir_dialects, kilns_folds_leave_a_constant_of_a_hosts_type_alone) {
    define_fix();
    open_ir("func.func @f() -> tensor<2x!fix.q16> {\n"
            "  %c = fix.const 5\n"
            "  %pair = tensor.from_elements %c, %c : tensor<2x!fix.q16>\n"
            "  %sum = fix.add %pair, %pair : tensor<2x!fix.q16>\n"
            "  return %sum : tensor<2x!fix.q16>\n}");
    SUCCEEDS(kiln_ir_run_pass(ir, "canonicalize"));
    FAILS(kiln_ir_load(ir, load_options, NULL), KILN_UNSUPPORTED,
          "test.mlir:2:8: error: 'fix.const' is bound to no function, and no pass has lowered it");
    SUCCEEDS(CONVERT(ir,
                     WITH_TARGETS(TARGET("fix", .legality = KILN_ILLEGAL),
                                  TARGET("tensor", .legality = KILN_RETYPED)),
                     WITH_PATTERNS(HOST_PATTERN("fix.add", lower_add),
                                   HOST_PATTERN("fix.const", lower_constant)),
                     .convert_type = to_i32, .is_partial = true));
    kiln_value result = result_of(load_ir_f(), NULL, 0);
    cr_assert_eq(((int32_t *)result.data)[1], 10);
    kiln_value_release(&result);
}

typedef KILN_DESCRIPTOR(int32_t, 1) FixedArray;

static int32_t last_of(const FixedArray *array) {
    return array->data[array->offset + (array->sizes[0] - 1) * array->strides[0]];
}

Test(ir_dialects, a_bound_op_takes_a_tensor_of_a_hosts_type) {
    define_fix();
    SUCCEEDS(
        DEFINE("list", .depends = "fix",
               WITH_OPS(HOST_OP("list.last", .operands = "of: tensor", .results = "last: !fix.q16",
                                .syntax = "$of attr-dict `:` type($of)",
                                .function = (kiln_c_function)last_of,
                                .signature = "(tensor<?x!fix.q16>) -> !fix.q16"))));
    kiln_function *f = load_f("func.func @f(%x: tensor<2x!fix.q16>) -> !fix.q16 {\n"
                              "  %sum = fix.add %x, %x : tensor<2x!fix.q16>\n"
                              "  %last = list.last %sum : tensor<2x!fix.q16>\n"
                              "  return %last : !fix.q16\n}");
    cr_assert_eq(
        result_of(f, ARGUMENTS(kiln_array(KILN_I32, (int32_t[]){1, 21}, SHAPE(2)))).scalar.i32, 42);
}

Test(ir_dialects, a_hosts_type_goes_through_loops_slices_and_buffers) {
    define_fix();
    SUCCEEDS(kiln_load_options_set(load_options, KILN_VERIFY_EACH, 1));
    for (int level = 0; level <= 2; level += 2) {
        SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, level));
        kiln_function *f = load_f(
            "!q = !fix.q16\n"
            "func.func @f(%x: !q, %n: index) -> !q {\n"
            "  %c0 = arith.constant 0 : index\n"
            "  %c1 = arith.constant 1 : index\n"
            "  %cell = memref.alloca() : memref<!q>\n"
            "  memref.store %x, %cell[] : memref<!q>\n"
            "  %start = tensor.splat %x : tensor<8x8x!q>\n"
            "  %end = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> tensor<8x8x!q> {\n"
            "    %e = tensor.empty() : tensor<8x8x!q>\n"
            "    %u = linalg.transpose ins(%t : tensor<8x8x!q>) outs(%e : tensor<8x8x!q>) "
            "permutation = [1, 0]\n"
            "    %v = fix.add %t, %u : tensor<8x8x!q>\n"
            "    scf.yield %v : tensor<8x8x!q>\n"
            "  }\n"
            "  %row = tensor.extract_slice %end[1, 0] [1, 8] [1, 1] : tensor<8x8x!q> to "
            "tensor<8x!q>\n"
            "  %two = tensor.concat dim(0) %row, %row : (tensor<8x!q>, tensor<8x!q>) -> "
            "tensor<16x!q>\n"
            "  %a = tensor.extract %two[%n] : tensor<16x!q>\n"
            "  %b = memref.load %cell[] : memref<!q>\n"
            "  %sum = fix.add %a, %b : !q\n"
            "  return %sum : !q\n}");
        cr_assert_eq(result_of(f, ARGUMENTS(kiln_i32(5), kiln_index(3))).scalar.i32, 45);
    }
}

/* grid: arrays whose shape is a parameter of their type. */

static kiln_error *lower_grid(UNUSED void *user, const kiln_ir *ir, kiln_ir_type *type,
                              kiln_ir_type **machine) {
    long side = strtol(kiln_ir_describe_type(ir, type)->parameters, NULL, 10);
    if (side < 1)
        return kiln_ir_fail(ir, NULL, "a grid's side must be positive");
    *machine = kiln_ir_parse_type(ir, "tensor<%ldx%ldxf32>", side, side);
    return NULL;
}

typedef KILN_DESCRIPTOR(float, 2) Grid;

static float trace_of_grid(const Grid *grid) {
    float sum = 0;
    for (int64_t i = 0; i < grid->sizes[0]; i++)
        sum += grid->data[grid->offset + i * (grid->strides[0] + grid->strides[1])];
    return sum;
}

static kiln_error *define_grid(const char *signature) {
    return DEFINE(
        "grid", WITH_TYPES(HOST_TYPE("grid.square", .lower = lower_grid)),
        WITH_OPS(HOST_OP("grid.trace", .traits = KILN_OP_PURE, .operands = "of: !grid.square",
                         .results = "sum: f32", .syntax = "$of attr-dict `:` type($of)",
                         .function = (kiln_c_function)trace_of_grid, .signature = signature)));
}

static const char two_grids[] = "func.func @f(%a: !grid.square<2>, %b: !grid.square<3>) -> f32 {\n"
                                "  %x = grid.trace %a : !grid.square<2>\n"
                                "  %y = grid.trace %b : !grid.square<3>\n"
                                "  %sum = arith.addf %x, %y : f32\n"
                                "  return %sum : f32\n}";

Test(ir_dialects, types_are_cast_to_a_common_one_for_a_call_of_one_c_function) {
    SUCCEEDS(define_grid("(tensor<?x?xf32>) -> f32"));
    float a[] = {1, 2, 3, 4}, b[] = {10, 0, 0, 0, 20, 0, 0, 0, 30};
    kiln_value sum = result_of(load_f(two_grids), ARGUMENTS(kiln_array(KILN_F32, a, SHAPE(2, 2)),
                                                            kiln_array(KILN_F32, b, SHAPE(3, 3))));
    cr_assert_eq(sum.scalar.f32, 65);
}

Test(ir_dialects, a_bound_op_at_two_types_needs_a_signature) {
    SUCCEEDS(define_grid(NULL));
    FAILS(try_load("m", two_grids), KILN_INVALID_IR, "give the op a signature");
}

Test(ir_dialects, a_wrong_type_is_refused_where_it_is_written) {
    define_fix();
    SUCCEEDS(define_grid(NULL));
    FAILS(try_load("m", "func.func private @f(!fix.q8)"), KILN_INVALID_IR,
          "m:1:22: error: the dialect 'fix' has no type '!fix.q8'");
    FAILS(try_load("m", "func.func private @f(!fix.q16<1>)"), KILN_INVALID_IR,
          "takes no parameters");
    FAILS(try_load("m", "func.func private @f(!grid.square<0>)"), KILN_INVALID_IR,
          "m:1:22: error: a grid's side must be positive");
    FAILS(
        try_load("m",
                 "func.func @f(%x: i32) { \"fix.mul\"(%x, %x) : (i32, i32) -> !fix.q16\n return }"),
        KILN_INVALID_IR, "operand 'x' must be !fix.q16, but is 'i32'");
}

/* calc: ops with folds, patterns and verifiers. */

static kiln_error *fold_negation(UNUSED void *user, const kiln_ir *ir, kiln_ir_op *op,
                                 UNUSED kiln_ir_value **value, kiln_ir_attr **constant) {
    kiln_ir_attr *known = kiln_ir_constant(ir, kiln_ir_operand(ir, op, 0));
    if (known && kiln_ir_describe_attr(ir, known)->integer == 13)
        return kiln_error_create("that is unlucky");
    if (known)
        *constant =
            kiln_ir_parse_attr(ir, "%" PRId64 " : i32", -kiln_ir_describe_attr(ir, known)->integer);
    return NULL;
}

static kiln_error *cancel_negations(void *count, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_op *inner = kiln_ir_definer(ir, kiln_ir_operand(ir, op, 0), "calc.neg");
    if (!inner)
        return kiln_ir_decline(ir, "it is single");
    ++*(int *)count;
    kiln_ir_replace(ir, op, kiln_ir_operands(ir, inner, "x"));
    return NULL;
}

static kiln_error *verify_port(UNUSED void *user, const kiln_ir *ir, kiln_ir_op *op) {
    int64_t port = kiln_ir_describe_attr(ir, kiln_ir_attribute(ir, op, "port"))->integer;
    return port < 8 ? NULL : kiln_ir_fail(ir, op, "has no port %" PRId64, port);
}

static kiln_error *negate(void *count, UNUSED kiln_context *context, const kiln_value *arguments,
                          UNUSED size_t argument_count, kiln_value *results,
                          UNUSED size_t result_count) {
    if (arguments[0].scalar.i32 == INT32_MIN)
        return kiln_error_create("too negative");
    ++*(int *)count;
    results[0].scalar.i32 = -arguments[0].scalar.i32;
    return NULL;
}

#define NEGATION                                                                                   \
    HOST_OP("calc.neg", .traits = KILN_OP_PURE | KILN_OP_MAY_FAIL, .operands = "x: i32",           \
            .results = "y: i32", .syntax = "$x attr-dict", .fold = fold_negation,                  \
            .callback = negate)

static int hook_count;

static void define_calc(void) {
    SUCCEEDS(DEFINE(
        "calc", .user = &hook_count,
        WITH_OPS(NEGATION,
                 HOST_OP("calc.number", .traits = KILN_OP_CONSTANT, .attributes = "value: typed",
                         .results = "y: same(value)", .syntax = "attr-dict $value"),
                 HOST_OP("calc.in", .results = "x: i32", .syntax = "attr-dict"),
                 HOST_OP("calc.out", .operands = "xs: i32...", .attributes = "port: i64 = 1",
                         .syntax = "$xs (`to` $port^)? attr-dict", .verify = verify_port)),
        WITH_CANONICALIZATIONS(HOST_PATTERN("calc.neg", cancel_negations))));
}

Test(ir_dialects, canonicalizing_only_a_hosts_ops_touches_no_other_dialect) {
    define_calc();
    open_ir("%x = calc.in\n %a = calc.neg %x\n %b = calc.neg %a\n"
            "%c = calc.number 2 : i32\n %d = calc.neg %c\n calc.out %b, %d to 3");
    SUCCEEDS(kiln_ir_set_trace(
        ir, test_trace(KILN_TRACE_HOST_PATTERNS | KILN_TRACE_OWN_PATTERNS, NULL)));
    SUCCEEDS(kiln_ir_run_pass(ir, "canonicalize"));
    cr_assert_str_eq(ir_text(), "module {\n"
                                "  %d = calc.number -2 : i32\n"
                                "  %x = calc.in\n"
                                "  calc.out %x, %d to 3\n"
                                "}\n");
    cr_assert_str_eq(
        traced,
        "test.mlir:2:7: [canonicalize] 'cancel_negations' on 'calc.neg' declined: it is single\n"
        "test.mlir:3:7: [canonicalize] 'cancel_negations' on 'calc.neg' fired\n");
    cr_assert_eq(hook_count, 1);
}

Test(ir_dialects, every_hook_can_fail) {
    define_calc();
    FAILS(try_load("m", "calc.out to 9"), KILN_INVALID_IR,
          "m:1:1: error: 'calc.out' has no port 9");
    FAILS(try_load("m", "func.func @f() -> i32 { %c = calc.number 13 : i32\n %d = calc.neg %c\n "
                        "return %d : i32 }"),
          KILN_HOST_ERROR, "in the folder 'calc.neg'");
    kiln_function *f =
        load_f("func.func @f(%x: i32) -> i32 { %y = calc.neg %x\n return %y : i32 }");
    cr_assert(result_of(f, ARGUMENTS(kiln_i32(4))).scalar.i32 == -4 && hook_count == 1);
    FAILS(try_call(f, ARGUMENTS(kiln_i32(INT32_MIN))), KILN_HOST_ERROR, "too negative");
}

static const char negated_constant[] =
    "func.func @f() -> i32 { %c = arith.constant 2 : i32\n %d = calc.neg %c\n return %d : i32 }";

Test(ir_dialects, a_fold_takes_its_constant_from_a_dependency) {
    SUCCEEDS(DEFINE("calc", .depends = "arith", WITH_OPS(NEGATION)));
    cr_assert_eq(i32_of(load_f(negated_constant)), -2);
    restart_engine(NULL);
    SUCCEEDS(DEFINE("calc", WITH_OPS(NEGATION)));
    FAILS(try_load("m", negated_constant), KILN_BAD_ARGUMENT, "has a constant op that gives that");
}

/* Passes. */

static char order[16];

static kiln_error *sign(void *letter, UNUSED kiln_ir *ir) {
    strncat(order, letter, 1);
    return NULL;
}

#define SIGN(letter, point) {sizeof(kiln_pass_def), "sign-" letter, point, sign, letter}

Test(ir_dialects, passes_run_by_point_with_newer_dialects_first) {
    SUCCEEDS(DEFINE("low", WITH_PASSES(SIGN("e", KILN_AFTER_BUFFERIZATION),
                                       SIGN("c", KILN_AT_START), SIGN("x", KILN_BY_NAME))));
    SUCCEEDS(DEFINE("high", .depends = "low",
                    WITH_PASSES(SIGN("d", KILN_BEFORE_BUFFERIZATION), SIGN("a", KILN_AT_START),
                                SIGN("b", KILN_AT_START))));
    open_ir(constant_module("f", 1));
    load_ir_f();
    SUCCEEDS(kiln_ir_run_pass(ir, "sign-x"));
    cr_assert_str_eq(order, "abcdex");
}

static kiln_error *double_results(UNUSED void *user, kiln_ir *ir) {
    kiln_ir_op *ret = kiln_ir_walk(ir, kiln_ir_module(ir), "func.return").items[0];
    kiln_ir_value *x = kiln_ir_operand(ir, ret, 0);
    kiln_ir_before(ir, ret);
    kiln_ir_set_operand(ir, ret, 0,
                        KILN_BUILD_VALUE(ir, "arith.addf", .operands = KILN_VALUES(x, x)));
    return NULL;
}

static const char identity[] =
    "func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }";

Test(ir_dialects, a_late_pass_may_build_ops_that_the_pipeline_has_lowered_by_then) {
    SUCCEEDS(DEFINE("late", .depends = "arith",
                    WITH_PASSES(HOST_PASS(KILN_BEFORE_BUFFERIZATION, double_results))));
    kiln_value result =
        result_of(load_f(identity), ARGUMENTS(kiln_array(KILN_F32, (float[]){1, 2}, SHAPE(2))));
    HOLDS(&result, 2, 4);
    kiln_value_release(&result);
}

static kiln_error *add_parameter(UNUSED void *user, kiln_ir *ir) {
    kiln_ir_add_argument(ir, kiln_ir_block_at(ir, kiln_ir_symbol(ir, "f"), 0, 0),
                         kiln_ir_parse_type(ir, "i32"));
    return NULL;
}

static kiln_error *add_tensor(UNUSED void *user, kiln_ir *ir) {
    kiln_ir_before(ir, kiln_ir_walk(ir, kiln_ir_module(ir), "func.return").items[0]);
    KILN_BUILD(ir, "tensor.empty", .results = KILN_TYPES(kiln_ir_parse_type(ir, "tensor<1xi8>")));
    return NULL;
}

static kiln_error *drop_return(UNUSED void *user, kiln_ir *ir) {
    kiln_ir_erase(ir, kiln_ir_walk(ir, kiln_ir_module(ir), "func.return").items[0]);
    return NULL;
}

static kiln_error *recurse(UNUSED void *user, kiln_ir *ir) {
    return kiln_ir_run_pass(ir, "recurse");
}

static kiln_error *destroy(UNUSED void *user, kiln_ir *ir) {
    kiln_ir_destroy(ir);
    return NULL;
}

Test(ir_dialects, a_pass_that_breaks_a_rule_is_named) {
    static const struct {
        kiln_pass_def pass;
        kiln_code code;
        const char *words;
    } cases[] = {
        {HOST_PASS(KILN_AT_START, double_results), KILN_BAD_ARGUMENT,
         "'bad' does not list in `depends`"},
        {HOST_PASS(KILN_BEFORE_BUFFERIZATION, add_parameter), KILN_BAD_ARGUMENT,
         "what the outside sees of '@f'"},
        {HOST_PASS(KILN_AFTER_BUFFERIZATION, add_tensor), KILN_BAD_ARGUMENT,
         "bufferization is over"},
        {HOST_PASS(KILN_AT_START, drop_return), KILN_INVALID_IR,
         "the pass 'drop_return' left this invalid"},
        {HOST_PASS(KILN_AT_START, recurse), KILN_LIMIT, "the pass 'recurse' leads back to itself"},
        {HOST_PASS(KILN_AT_START, destroy), KILN_BAD_ARGUMENT,
         "kiln_ir_destroy: this is not for a hook"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        restart_engine(NULL);
        SUCCEEDS(DEFINE("bad", .depends = "tensor", .passes = &cases[i].pass, .pass_count = 1));
        FAILS(try_load("m", identity), cases[i].code, cases[i].words);
    }
}

/* Definitions. */

static bool loads_from_cache(const char *version) {
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    SUCCEEDS(kiln_engine_options_set_cache(options, "cache"));
    restart_engine(options);
    SUCCEEDS(DEFINE("calc", .version = version, .user = &hook_count, WITH_OPS(NEGATION)));
    kiln_module *module =
        load("m", "func.func @f(%x: i32) -> i32 { %y = calc.neg %x\n return %y : i32 }");
    cr_assert_eq(result_of(function_in(module, "f"), ARGUMENTS(kiln_i32(1))).scalar.i32, -1);
    const kiln_version *loaded;
    SUCCEEDS(kiln_pin(module, &loaded));
    bool is_cached = loaded->from_cache;
    kiln_unpin(loaded);
    return is_cached;
}

Test(ir_dialects, the_version_joins_the_cache_key_and_with_none_there_is_no_cache) {
    cr_assert(!loads_from_cache("1") && loads_from_cache("1"));
    cr_assert(!loads_from_cache("2") && loads_from_cache("2") && loads_from_cache("1"));
    cr_assert(!loads_from_cache(NULL) && !loads_from_cache(NULL));
    SUCCEEDS(kiln_load_options_set_trace(load_options, test_trace(0, "cse")));
    cr_assert(!loads_from_cache("1"));
    HAS(traced, "IR after cse");
}

Test(ir_dialects, a_faulty_definition_is_refused_and_leaves_no_trace) {
#define FAULT(words, ...) FAILS(DEFINE(__VA_ARGS__), KILN_BAD_ARGUMENT, words)
    FAULT("needs a name of letters", "a.b");
    FAULT("there is a dialect 'arith' already", "arith");
    FAULT("it depends on 'gpu', which is not defined", "my", .depends = "arith gpu");
    FAULT("op #0 needs its size, and a name such as 'my.name'", "my", WITH_OPS(HOST_OP("other.a")));
    FAULT("op #1 needs its size", "my", WITH_OPS(HOST_OP("my.a"), {.name = "my.b"}));
    FAULT("op #0 needs its size", "my", .op_count = 1);
    FAULT("the op 'my.a' is defined twice", "my", WITH_OPS(HOST_OP("my.a"), HOST_OP("my.a")));
    FAULT("no rule is called '!my.t'", "my", WITH_OPS(HOST_OP("my.a", .operands = "x: !my.t")));
    FAULT("the row has no part 'y'", "my", WITH_OPS(HOST_OP("my.a", .syntax = "$y")));
    FAULT("gives the type of 'x'", "my",
          WITH_OPS(HOST_OP("my.a", .operands = "x: any", .syntax = "$x")));
    FAULT("a constant has the attribute", "my",
          WITH_OPS(HOST_OP("my.a", .traits = KILN_OP_CONSTANT)));
    FAULT("only an op with one result", "my", WITH_OPS(HOST_OP("my.a", .fold = fold_negation)));
    FAULT("traits that this release", "my", WITH_OPS(HOST_OP("my.a", .traits = 1U << 31)));
    FAULT("needs one of `machine` and `lower`", "my", WITH_TYPES(HOST_TYPE("my.t")));
    FAULT("must be for an op of 'my'", "my",
          WITH_CANONICALIZATIONS(HOST_PATTERN("arith.addi", cancel_negations)));
    FAULT("there is a pass 'cse' already", "my",
          WITH_PASSES({sizeof(kiln_pass_def), "cse", .run = sign}));
    FAILS(DEFINE("my", WITH_TYPES(HOST_TYPE("my.t", .machine = "tensor<2x!my.t>"))), KILN_LIMIT,
          "the type 'my.t' leads back to itself");
    FAILS(DEFINE("my", WITH_OPS(HOST_OP("my.a", .attributes = "n: i64 = many"))), KILN_SYNTAX_ERROR,
          "in the default of 'n' in 'my.a'");
    SUCCEEDS(DEFINE("my"));
    for (int i = 1; i < 64; i++)
        SUCCEEDS(DEFINE(formatted("my%d", i)));
    FAILS(DEFINE("last"), KILN_LIMIT, "at most 64 dialects");
}
