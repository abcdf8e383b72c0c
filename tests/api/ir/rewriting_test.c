#include "tests/support/extender.h"

EXTENDER_SUITE(ir_rewriting);

#define PARTIALLY .is_partial = true
#define NO(name) TARGET(name, .legality = KILN_ILLEGAL)

/* A function is legal once it holds no tensor.empty. */

static kiln_error *holds_no_empty(UNUSED void *user, const kiln_ir *ir, kiln_ir_op *function,
                                  bool *is_legal) {
    *is_legal = kiln_ir_walk(ir, function, "tensor.empty").count == 0;
    return NULL;
}

/* Erases the op before its users are given the argument. */
static kiln_error *empty_to_argument(UNUSED void *user, kiln_ir *ir, kiln_ir_op *function) {
    kiln_ir_op *empty = kiln_ir_walk(ir, function, "tensor.empty").items[0];
    kiln_ir_value *old = kiln_ir_result(ir, empty, 0);
    kiln_ir_erase(ir, empty);
    kiln_ir_block *body = kiln_ir_block_at(ir, function, 0, 0);
    kiln_ir_replace_uses(ir, old, kiln_ir_add_argument(ir, body, kiln_ir_type_of(ir, old)));
    return NULL;
}

static kiln_error *pass_empties_in(UNUSED void *user, kiln_ir *ir) {
    return CONVERT(ir, WITH_TARGETS(TARGET("func.func", .is_legal = holds_no_empty)),
                   WITH_PATTERNS(HOST_PATTERN("func.func", empty_to_argument)), PARTIALLY);
}

static const char two_empties[] =
    "!t = tensor<2xf32>\n"
    "func.func @f(%x: !t) -> !t {\n"
    "  %a = tensor.empty() : !t\n"
    "  %twice = linalg.add ins(%x, %x : !t, !t) outs(%a : !t) -> !t\n"
    "  %b = tensor.empty() : !t\n"
    "  %product = linalg.mul ins(%twice, %x : !t, !t) outs(%b : !t) -> !t\n"
    "  return %product : !t\n"
    "}\n";

Test(ir_rewriting, a_pass_moves_empty_tensors_into_arguments_by_way_of_a_predicate) {
    SUCCEEDS(DEFINE("host", WITH_PASSES(HOST_PASS(KILN_AT_START, pass_empties_in))));
    SUCCEEDS(kiln_load_options_set_trace(load_options, test_trace(0, "pass_empties_in")));
    kiln_function *f = load_f(two_empties);
    HAS(traced, "@f(%x: tensor<2xf32>, %arg0: tensor<2xf32>, %arg1: tensor<2xf32>)");
    LACKS(traced, "tensor.empty");
    kiln_value x = kiln_array(KILN_F32, (float[]){3, 4}, SHAPE(2));
    kiln_value result = result_of(f, ARGUMENTS(x, x, x));
    HOLDS(&result, 18, 32);
    kiln_value_release(&result);
}

static kiln_error *just_erase(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_erase(ir, op);
    return NULL;
}

static kiln_error *forward_input(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    cr_assert_null(kiln_ir_definer(ir, kiln_ir_operands(ir, op, "outputs").items[0], NULL));
    kiln_ir_replace(ir, op, KILN_VALUES(kiln_ir_operand(ir, op, 0)));
    return NULL;
}

Test(ir_rewriting, an_op_may_be_erased_before_its_users_are_converted) {
    open_ir(two_empties);
    SUCCEEDS(CONVERT(ir, WITH_TARGETS(TARGET("func", .legality = KILN_LEGAL)),
                     WITH_PATTERNS(HOST_PATTERN("tensor.empty", just_erase),
                                   HOST_PATTERN("linalg.add", forward_input),
                                   HOST_PATTERN("linalg.mul", forward_input))));
    HAS(ir_text(), "{\n    return %x");
}

Test(ir_rewriting, a_use_that_remains_names_the_erased_op_the_user_and_the_pattern) {
    open_ir(two_empties);
    const char *before = ir_text();
    kiln_ir_op *empty = first_op("tensor.empty");
    FAILS(CONVERT(ir, WITH_TARGETS(NO("tensor")),
                  WITH_PATTERNS(HOST_PATTERN("tensor.empty", just_erase)), PARTIALLY),
          KILN_BAD_ARGUMENT,
          "test.mlir:4:12: error: 'linalg.add' still uses a result of the 'tensor.empty' that the "
          "pattern 'just_erase' erased");
    cr_assert_str_eq(ir_text(), before);
    cr_assert_str_eq(kiln_ir_name(ir, empty), "tensor.empty");
}

/* Types. */

static kiln_error *widen(UNUSED void *user, const kiln_ir *ir, kiln_ir_type *type,
                         kiln_ir_type **out) {
    if (type == kiln_ir_parse_type(ir, "i8"))
        *out = kiln_ir_parse_type(ir, "i32");
    return NULL;
}

static kiln_error *is_wide(UNUSED void *user, const kiln_ir *ir, kiln_ir_op *op, bool *is_legal) {
    *is_legal = kiln_ir_type_of(ir, kiln_ir_result(ir, op, 0)) != kiln_ir_parse_type(ir, "i8");
    return NULL;
}

static kiln_ir_op *last_built;

static kiln_error *widen_op(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_value *x = kiln_ir_converted(ir, kiln_ir_operand(ir, op, 0));
    kiln_ir_value *y = kiln_ir_converted(ir, kiln_ir_operand(ir, op, 1));
    kiln_ir_type *type = kiln_ir_converted_type(ir, kiln_ir_type_of(ir, kiln_ir_result(ir, op, 0)));
    last_built = KILN_BUILD(ir, kiln_ir_name(ir, op), .operands = KILN_VALUES(x, y),
                            .results = KILN_TYPES(type));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, last_built));
    return NULL;
}

static const char narrow[] = "func.func private @square(%x: i8) -> i8 {\n"
                             "  %y = arith.muli %x, %x : i8\n"
                             "  return %y : i8\n"
                             "}\n"
                             "func.func @f(%x: i8, %n: index) -> i8 {\n"
                             "  %c0 = arith.constant 0 : index\n"
                             "  %c1 = arith.constant 1 : index\n"
                             "  %s = call @square(%x) : (i8) -> i8\n"
                             "  cf.br ^next(%s : i8)\n"
                             "^next(%t: i8):\n"
                             "  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> i8 {\n"
                             "    %b = arith.addi %a, %t : i8\n"
                             "    scf.yield %b : i8\n"
                             "  }\n"
                             "  return %sum : i8\n"
                             "}\n";

#define WIDE_TARGETS                                                                               \
    WITH_TARGETS(TARGET("func", .legality = KILN_LEGAL), TARGET("cf", .legality = KILN_LEGAL),     \
                 TARGET("scf", .legality = KILN_RETYPED), TARGET("arith", .is_legal = is_wide))

Test(ir_rewriting, signatures_calls_and_block_arguments_are_converted_and_casts_cancel) {
    open_ir(narrow);
    SUCCEEDS(CONVERT(ir, WIDE_TARGETS, WITH_PATTERNS(HOST_PATTERN(NULL, widen_op)),
                     .convert_type = widen));
    LACKS(ir_text(), "i8");
    LACKS(ir_text(), "unrealized");
    cr_assert_eq(result_of(load_ir_f(), ARGUMENTS(kiln_i32(100), kiln_index(3))).scalar.i32, 30100);
}

Test(ir_rewriting, a_partial_conversion_leaves_other_ops_behind_casts) {
    open_ir(narrow);
    SUCCEEDS(CONVERT(ir, WITH_TARGETS(TARGET("arith.muli", .is_legal = is_wide)),
                     WITH_PATTERNS(HOST_PATTERN("arith.muli", widen_op)), .convert_type = widen,
                     PARTIALLY));
    HAS(ir_text(), "arith.muli %x, %x : i32");
    HAS(ir_text(), "builtin.unrealized_conversion_cast %sum : i8 to i32");
}

static kiln_error *decline(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_converted(ir, kiln_ir_operand(ir, op, 0));
    return kiln_ir_decline(ir, "not %s", "today");
}

static kiln_error *give_up(UNUSED void *user, UNUSED kiln_ir *ir, UNUSED kiln_ir_op *op) {
    return kiln_error_create("no more");
}

static kiln_error *widen_for_ever(UNUSED void *user, const kiln_ir *ir, kiln_ir_type *type,
                                  kiln_ir_type **out) {
    const kiln_ir_type_info *info = kiln_ir_describe_type(ir, type);
    if (info->kind == KILN_IR_INTEGER)
        *out = kiln_ir_parse_type(ir, "i%u", 2 * info->width);
    return NULL;
}

Test(ir_rewriting, a_failure_leaves_the_module_as_it_was) {
    open_ir(narrow);
    const char *before = ir_text();
    kiln_ir_op *product = first_op("arith.muli");
#define UNDONE(code, words, ...)                                                                   \
    FAILS(CONVERT(ir, __VA_ARGS__), code, words);                                                  \
    cr_assert_str_eq(ir_text(), before)
#define WIDENING(...)                                                                              \
    .convert_type = widen, WITH_PATTERNS(HOST_PATTERN("arith.muli", widen_op), __VA_ARGS__)
    UNDONE(KILN_INVALID_IR,
           "test.mlir:12:10: error: 'arith.addi' is not legal, and no pattern is for it",
           WIDE_TARGETS, WIDENING());
    UNDONE(KILN_INVALID_IR, "note: 'decline' declined: not today", WIDE_TARGETS,
           WIDENING(HOST_PATTERN("arith.addi", decline)));
    UNDONE(KILN_HOST_ERROR, "test.mlir:12:10: error: no more", WIDE_TARGETS,
           WIDENING(HOST_PATTERN("arith.addi", give_up)));
    UNDONE(KILN_INVALID_IR, "'arith.addi' still needs 'i8' where the conversion leaves 'i32'",
           WITH_TARGETS(
               TARGET("func", .legality = KILN_LEGAL), TARGET("cf", .legality = KILN_LEGAL),
               TARGET("scf", .legality = KILN_RETYPED), TARGET("arith", .legality = KILN_LEGAL),
               TARGET("arith.muli", .is_legal = is_wide)),
           WIDENING());
    UNDONE(KILN_INVALID_IR, "the conversion left this invalid IR",
           WITH_TARGETS(TARGET("scf.for", .legality = KILN_RETYPED)), .convert_type = widen,
           PARTIALLY);
    UNDONE(KILN_BAD_ARGUMENT, "makes 'i16' of 'i8', but then 'i32' of that",
           .convert_type = widen_for_ever);
    UNDONE(KILN_BAD_ARGUMENT, "there is no dialect 'arithmetic'", WITH_TARGETS(NO("arithmetic")));
    IS_REFUSED(kiln_ir_name(ir, last_built), "that the undoing of a failed conversion erased");
    cr_assert_eq(kiln_ir_users(ir, kiln_ir_operand(ir, product, 0)).count, 2);
    cr_assert_eq(result_of(load_ir_f(), ARGUMENTS(kiln_i8(3), kiln_index(2))).scalar.i8, 21);
}

/* Misuse. */

static const char arithmetic[] = "func.func @f(%x: i32, %y: i32) -> i32 {\n"
                                 "  %sum = arith.addi %x, %y : i32\n"
                                 "  %product = arith.muli %sum, %y : i32\n"
                                 "  return %product : i32\n"
                                 "}\n";

static kiln_error *become(void *name, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_op *other = KILN_BUILD(ir, name, .operands = kiln_ir_operands(ir, op, NULL));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, other));
    return NULL;
}

#define BECOME(name, from, to) {sizeof(kiln_pattern), name, from, become, to}
#define RIVALS                                                                                     \
    BECOME("there", "arith.addi", "arith.xori"), BECOME("back", "arith.xori", "arith.addi")

Test(ir_rewriting, patterns_that_undo_each_other_are_stopped_and_named) {
    open_ir(arithmetic);
    const char *before = ir_text();
    FAILS(CONVERT(ir, WITH_TARGETS(NO("arith.addi"), NO("arith.xori")), WITH_PATTERNS(RIVALS),
                  PARTIALLY),
          KILN_LIMIT, "these patterns keep firing: 'there', 'back'");
    cr_assert_str_eq(ir_text(), before);
    FAILS(REWRITE(ir, RIVALS), KILN_LIMIT, "these patterns keep firing: 'there', 'back'");
}

static kiln_ir_op *remembered;

static kiln_error *erase_and_remember(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_replace(ir, remembered = op, KILN_VALUES(kiln_ir_operand(ir, op, 0)));
    return NULL;
}

static kiln_error *use_remembered(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_set_operand(ir, op, 0, kiln_ir_result(ir, remembered, 0));
    return NULL;
}

Test(ir_rewriting, a_handle_to_an_erased_op_names_who_erased_it) {
#define FORGETFUL                                                                                  \
    HOST_PATTERN("arith.addi", erase_and_remember), HOST_PATTERN("arith.muli", use_remembered)
    open_ir(arithmetic);
    FAILS(CONVERT(ir, WITH_PATTERNS(FORGETFUL), PARTIALLY), KILN_BAD_ARGUMENT,
          "test.mlir:3:14: error: kiln_ir_result: the op is the 'arith.addi' that the pattern "
          "'erase_and_remember' erased");
    FAILS(REWRITE(ir, FORGETFUL), KILN_BAD_ARGUMENT, "note: in the pattern 'use_remembered'");
}

/* These three reach for the test's own `ir`, in place of the one that they are given. */

static kiln_error *judge_and_erase(UNUSED void *user, UNUSED const kiln_ir *given, kiln_ir_op *op,
                                   UNUSED bool *is_legal) {
    kiln_ir_erase(ir, op);
    return NULL;
}

static kiln_error *verify_and_mark(UNUSED void *user, UNUSED const kiln_ir *given, kiln_ir_op *op) {
    kiln_ir_set_attribute(ir, op, "seen", kiln_ir_parse_attr(ir, "unit"));
    return NULL;
}

static kiln_error *sneak(UNUSED void *user, UNUSED kiln_ir *given, kiln_ir_op *op) {
    return become("arith.subi", ir, op);
}

static kiln_error *canonicalize_within(UNUSED void *user, kiln_ir *ir, UNUSED kiln_ir_op *op) {
    return kiln_ir_run_pass(ir, "canonicalize");
}

static kiln_error *edit_and_decline(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_set_operand(ir, op, 0, kiln_ir_operand(ir, op, 1));
    return kiln_ir_decline(ir, "second thoughts");
}

Test(ir_rewriting, no_edit_goes_behind_the_drivers_back) {
    SUCCEEDS(DEFINE("host", WITH_OPS(HOST_OP("host.op", .verify = verify_and_mark))));
    open_ir(arithmetic);
    FAILS(CONVERT(ir, WITH_TARGETS(TARGET("arith", .is_legal = judge_and_erase)), PARTIALLY),
          KILN_BAD_ARGUMENT, "kiln_ir_erase: a legality predicate may only read");
    FAILS(CONVERT(ir, WITH_TARGETS(NO("arith.subi")),
                  WITH_PATTERNS(HOST_PATTERN("arith.addi", sneak)), PARTIALLY),
          KILN_INVALID_IR, "'arith.subi' is not legal");
    FAILS(REWRITE(ir, HOST_PATTERN("arith.addi", canonicalize_within)), KILN_BAD_ARGUMENT,
          "a pattern cannot start a driver");
    FAILS(REWRITE(ir, HOST_PATTERN("arith.addi", edit_and_decline)), KILN_BAD_ARGUMENT,
          "the pattern 'edit_and_decline' edited the module, but declined: second thoughts");
    IS_REFUSED(KILN_BUILD(ir, "host.op"), "kiln_ir_set_attribute: a verifier may only read");
}

static kiln_error *use_own_result(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_set_operand(ir, op, 0, kiln_ir_result(ir, op, 0));
    return NULL;
}

static kiln_error *make_float(UNUSED void *user, kiln_ir *ir, kiln_ir_op *op) {
    kiln_ir_set_type(ir, kiln_ir_result(ir, op, 0), kiln_ir_parse_type(ir, "f32"));
    return NULL;
}

Test(ir_rewriting, the_greedy_driver_names_the_pattern_that_left_invalid_ir) {
    static const kiln_pattern patterns[] = {HOST_PATTERN("arith.addi", use_own_result),
                                            HOST_PATTERN("arith.muli", make_float),
                                            HOST_PATTERN("func.return", just_erase)};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        open_ir(arithmetic);
        FAILS(kiln_ir_rewrite(ir, &patterns[i], 1), KILN_INVALID_IR,
              formatted("the pattern '%s' left this invalid IR", patterns[i].name));
    }
    open_ir(arithmetic);
    FAILS(REWRITE(ir, HOST_PATTERN("arith.addi", just_erase)), KILN_BAD_ARGUMENT,
          "'arith.addi' cannot go while 'arith.muli' uses");
}

Test(ir_rewriting, the_trace_ends_with_why_each_pattern_never_ran) {
    open_ir("func.func private @subi(i32) -> i32\n"
            "func.func @f(%x: i32) -> i32 {\n"
            "  %y = call @subi(%x) : (i32) -> i32\n"
            "  %z = arith.addi %y, %y : i32\n"
            "  return %z : i32\n}");
    SUCCEEDS(kiln_ir_set_trace(ir, test_trace(KILN_TRACE_HOST_PATTERNS, NULL)));
    SUCCEEDS(CONVERT(ir, WITH_TARGETS(TARGET("func", .legality = KILN_LEGAL)), PARTIALLY,
                     WITH_PATTERNS(HOST_PATTERN("arith.addi", decline),
                                   HOST_PATTERN("arith.subi", give_up),
                                   HOST_PATTERN("func.call", just_erase))));
    SUCCEEDS(kiln_ir_set_trace(ir, NULL));
    cr_assert_str_eq(traced, "test.mlir:4:8: 'decline' on 'arith.addi' declined: not today\n"
                             "'decline' never fired, in 1 attempt\n"
                             "'give_up' never ran: no 'arith.subi' was in the module\n"
                             "test.mlir:3:8: note: this 'func.call' calls '@subi'; did the front "
                             "end emit a call in place of 'arith.subi'?\n"
                             "'just_erase' never ran: each 'func.call' was legal, or was erased, "
                             "folded or rewritten before its turn\n");
    FAILS(kiln_ir_set_trace(ir, test_trace(0, "cse,inlin")), KILN_BAD_ARGUMENT,
          "did you mean 'inline'?");
}
