#include "tests/support/extender.h"

EXTENDER_SUITE(ir_building);

#define TYPE(text) kiln_ir_parse_type(ir, text)
#define ATTR(text) kiln_ir_parse_attr(ir, text)

/* Leaves the cursor in its body. */
static kiln_ir_block *begin_f(kiln_ir_types inputs, kiln_ir_type *result) {
    kiln_ir_type *type = kiln_ir_function_type(ir, inputs, KILN_TYPES(result));
    kiln_ir_op *f =
        KILN_BUILD(ir, "func.func",
                   .attributes = KILN_ATTRS({"sym_name", kiln_ir_string_attr(ir, "f")},
                                            {"function_type", kiln_ir_type_attr(ir, type)}));
    kiln_ir_block *body = kiln_ir_add_block(ir, f, 0, inputs);
    kiln_ir_at_end(ir, body);
    return body;
}

static kiln_ir_value *constant_i32(int32_t value) {
    kiln_ir_attr *attr = kiln_ir_data_attr(ir, TYPE("i32"), &value, sizeof value);
    return KILN_BUILD_VALUE(ir, "arith.constant", .attributes = KILN_ATTRS({"value", attr}));
}

Test(ir_building, a_loop_runs_and_can_be_edited_and_loaded_again) {
    open_ir("");
    kiln_ir_type *i32 = TYPE("i32");
    kiln_ir_value *n = kiln_ir_argument(ir, begin_f(KILN_TYPES(i32), i32), 0);
    kiln_ir_value *zero = constant_i32(0), *one = constant_i32(1);
    kiln_ir_op *loop = KILN_BUILD(ir, "scf.for", .operands = KILN_VALUES(zero, n, one, zero),
                                  .results = KILN_TYPES(i32));
    kiln_ir_block *body = kiln_ir_add_block(ir, loop, 0, KILN_TYPES(i32, i32));
    kiln_ir_at_end(ir, body);
    kiln_ir_op *sum = KILN_BUILD(ir, "arith.addi", .operands = kiln_ir_arguments(ir, body));
    KILN_BUILD(ir, "scf.yield", .operands = kiln_ir_results(ir, sum));
    kiln_ir_after(ir, loop);
    KILN_BUILD(ir, "func.return", .operands = kiln_ir_results(ir, loop));
    kiln_function *f = load_ir_f();
    cr_assert_eq(result_of(f, ARGUMENTS(kiln_i32(5))).scalar.i32, 10);

    kiln_ir_set_operand(ir, sum, 0, n);
    cr_assert_eq(load_ir_f(), f);
    cr_assert_eq(result_of(f, ARGUMENTS(kiln_i32(5))).scalar.i32, 25);
}

Test(ir_building, a_named_linalg_op_gets_its_body_and_constants_outlive_the_ir) {
    open_ir("");
    kiln_ir_type *matrix = kiln_ir_shaped_type(ir, KILN_IR_TENSOR, TYPE("f32"), SHAPE(2, 2));
    begin_f((kiln_ir_types){0}, matrix);
    kiln_ir_attr *data = kiln_ir_data_attr(ir, matrix, (float[]){1, 2, 3, 4}, 16);
    kiln_ir_value *a =
        KILN_BUILD_VALUE(ir, "arith.constant", .attributes = KILN_ATTRS({"value", data}));
    kiln_ir_op *product = KILN_BUILD(
        ir, "linalg.matmul", .operands = KILN_VALUES(a, a, a), .results = KILN_TYPES(matrix),
        .attributes = KILN_ATTRS({"operandSegmentSizes", ATTR("array<i32: 2, 1>")}));
    KILN_BUILD(ir, "func.return", .operands = kiln_ir_results(ir, product));
    cr_assert_eq(kiln_ir_operands(ir, product, "inputs").count, 2);
    cr_assert_eq(kiln_ir_attribute(ir, product, "operandSegmentSizes"), ATTR("array<i32: 2, 1>"));
    kiln_function *f = load_ir_f();
    open_ir("");
    kiln_value result = result_of(f, NULL, 0);
    HOLDS(&result, 8, 12, 18, 26);
    kiln_value_release(&result);
}

Test(ir_building, a_use_may_come_before_its_definition_in_the_order_of_blocks) {
    open_ir("");
    kiln_ir_block *entry = begin_f((kiln_ir_types){0}, TYPE("i32"));
    kiln_ir_op *f = kiln_ir_symbol(ir, "f");
    kiln_ir_block *last = kiln_ir_add_block(ir, f, 0, (kiln_ir_types){0});
    kiln_ir_block *middle = kiln_ir_add_block(ir, f, 0, (kiln_ir_types){0});
    kiln_ir_op *branch = KILN_BUILD(ir, "cf.br", .successors = KILN_BLOCKS(middle));
    kiln_ir_at_end(ir, middle);
    kiln_ir_value *value = constant_i32(7);
    KILN_BUILD(ir, "cf.br", .successors = KILN_BLOCKS(last));
    kiln_ir_at_end(ir, last);
    KILN_BUILD(ir, "func.return", .operands = KILN_VALUES(value));
    cr_assert_eq(i32_of(load_ir_f()), 7);
    cr_assert(kiln_ir_successors(ir, branch).items[0] == middle);
    cr_assert(kiln_ir_block_at(ir, f, 0, 0) == entry && !kiln_ir_block_at(ir, f, 0, 3));
}

Test(ir_building, errors_and_traps_point_into_the_hosts_source) {
    open_ir("");
    kiln_ir_value *x = kiln_ir_argument(ir, begin_f(KILN_TYPES(TYPE("i32")), TYPE("i32")), 0);
    kiln_ir_locate(ir, "a \"b\".lang", 3, 9);
    cr_assert_null(KILN_BUILD(ir, "arith.addf", .operands = KILN_VALUES(x, x)));
    FAILS(kiln_ir_verify(ir), KILN_INVALID_IR, "a \"b\".lang:3:9: error: 'arith.addf' operand");
    kiln_ir_op *quotient =
        KILN_BUILD(ir, "arith.divsi", .operands = KILN_VALUES(constant_i32(1), x));
    KILN_BUILD(ir, "func.return", .operands = kiln_ir_results(ir, quotient));
    FAILS(try_call(load_ir_f(), ARGUMENTS(kiln_i32(0))), KILN_TRAP_DIVISION, "a \"b\".lang:3:9:");
}

Test(ir_building, the_cache_tells_built_modules_apart) {
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    SUCCEEDS(kiln_engine_options_set_cache(options, "cache"));
    restart_engine(options);
    static const struct {
        int32_t value;
        bool is_cached;
    } loads[] = {{1, false}, {2, false}, {1, true}};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        open_ir("");
        begin_f((kiln_ir_types){0}, TYPE("i32"));
        KILN_BUILD(ir, "func.return", .operands = KILN_VALUES(constant_i32(loads[i].value)));
        kiln_module *module;
        const kiln_version *version;
        SUCCEEDS(kiln_ir_load(ir, load_options, &module));
        SUCCEEDS(kiln_pin(module, &version));
        cr_assert_eq(version->from_cache, loads[i].is_cached);
        kiln_unpin(version);
        cr_assert_eq(i32_of(function_in(module, "f")), loads[i].value);
    }
}

static const char sample[] =
    "func.func @f(%x: tensor<2x?xf32> {my.first}, %n: i32 {my.second}) -> i32 {\n"
    "  %c = arith.constant {my.list = [1.5, @f], my.dense = dense<[4, 5]> : tensor<2xi8>} -3 : "
    "i32\n"
    "  %sum = arith.addi %n, %c : i32\n"
    "  return %sum : i32\n"
    "}\n";

Test(ir_building, what_was_read_can_be_inspected) {
    open_ir(sample);
    kiln_ir_op *f = kiln_ir_symbol(ir, "f"), *sum = first_op("arith.addi");
    cr_assert(kiln_ir_parent(ir, sum) == f && !kiln_ir_parent(ir, kiln_ir_module(ir)));
    cr_assert(!kiln_ir_symbol(ir, "g") && kiln_ir_region_count(ir, f) == 1);
    cr_assert(kiln_ir_walk(ir, f, "arith").count == 2 && kiln_ir_walk(ir, f, NULL).count == 3);
    cr_assert_str_eq(
        kiln_ir_name(ir, kiln_ir_block_ops(ir, kiln_ir_block_at(ir, f, 0, 0)).items[2]),
        "func.return");

    const kiln_ir_type_info *signature = kiln_ir_describe_type(
        ir, kiln_ir_describe_attr(ir, kiln_ir_attribute(ir, f, "function_type"))->type);
    const kiln_ir_type_info *x = kiln_ir_describe_type(ir, signature->inputs.items[0]);
    cr_assert(x->kind == KILN_IR_TENSOR && x->rank == 2 && x->sizes[1] == KILN_DYNAMIC);
    cr_assert(x->element == TYPE("f32") && strcmp(x->text, "tensor<2x?xf32>") == 0);

    kiln_ir_value *c = kiln_ir_operand(ir, sum, 1);
    cr_assert_eq(kiln_ir_describe_attr(ir, kiln_ir_constant(ir, c))->integer, -3);
    cr_assert(kiln_ir_users(ir, c).items[0] == sum && !kiln_ir_definer(ir, c, "arith.addi"));
    kiln_ir_op *constant = kiln_ir_definer(ir, c, NULL);
    kiln_ir_attr *list = kiln_ir_attribute(ir, constant, "my.list");
    cr_assert_eq(kiln_ir_describe_attr(ir, kiln_ir_element(ir, list, 0))->real, 1.5);
    cr_assert_eq(kiln_ir_element(ir, list, 1), kiln_ir_symbol_attr(ir, "f"));
    cr_assert_eq(kiln_ir_element(ir, kiln_ir_attribute(ir, constant, "my.dense"), 1),
                 ATTR("5 : i8"));
    cr_assert_eq(kiln_ir_attributes(ir, constant).count, 3);
    cr_assert_eq(kiln_ir_attribute(ir, sum, "overflowFlags"), ATTR("#arith.overflow<none>"));
    SUCCEEDS(kiln_ir_verify(ir));
}

Test(ir_building, a_functions_type_follows_its_arguments) {
    open_ir(sample);
    kiln_ir_block *body = kiln_ir_block_at(ir, first_op("func.func"), 0, 0);
    kiln_ir_erase_argument(ir, kiln_ir_argument(ir, body, 0));
    kiln_ir_set_type(ir, kiln_ir_add_argument(ir, body, TYPE("f32")), TYPE("f64"));
    HAS(ir_text(), "@f(%n: i32 {my.second}, %arg0: f64) -> i32");
}

Test(ir_building, invalid_ir_prints_in_the_generic_form_and_does_not_load) {
    open_ir(sample);
    kiln_ir_op *sum = first_op("arith.addi");
    kiln_ir_before(ir, first_op("arith.constant"));
    kiln_ir_move(ir, sum);
    HAS(ir_text(), "\"arith.addi\"(");
    FAILS(kiln_ir_load(ir, NULL, NULL), KILN_INVALID_IR, "test.mlir:3:10: error: 'arith.addi'");
}

Test(ir_building, the_first_error_stays_pending_and_nothing_is_done_meanwhile) {
    open_ir(sample);
    const char *before = ir_text();
    kiln_ir_op *ret = first_op("func.return");
    cr_assert_null(KILN_BUILD_VALUE(ir, "arith.adi"));
    kiln_ir_erase(ir, ret);
    cr_assert_str_eq(kiln_ir_name(ir, ret), "");
    cr_assert_str_eq(kiln_ir_describe_type(ir, NULL)->text, "");
    FAILS(kiln_ir_verify(ir), KILN_BAD_ARGUMENT, "no op 'arith.adi'; did you mean 'arith.addi'?");
    cr_assert_str_eq(ir_text(), before);
}

Test(ir_building, handles_that_are_null_foreign_or_stale_are_refused) {
    open_ir(sample);
    kiln_ir_op *of_a_destroyed_ir = first_op("arith.addi");
    open_ir(sample);
    kiln_ir_op *sum = first_op("arith.addi"), *f = first_op("func.func");
    kiln_ir_value *result = kiln_ir_result(ir, sum, 0), *n = kiln_ir_operand(ir, sum, 0);
    kiln_ir_block *body = kiln_ir_block_at(ir, f, 0, 0);
    IS_REFUSED(kiln_ir_name(ir, NULL), "kiln_ir_name: the op is NULL");
    IS_REFUSED(kiln_ir_name(ir, of_a_destroyed_ir), "the op is not of this module");
    IS_REFUSED(kiln_ir_name(ir, (kiln_ir_op *)&sum), "the op is not of this module");
    IS_REFUSED(kiln_ir_name(ir, (kiln_ir_op *)result), "the op is the handle of some value");
    kiln_ir_replace(ir, sum, KILN_VALUES(n));
    cr_assert(kiln_ir_is_erased(ir, sum));
    IS_REFUSED(kiln_ir_name(ir, sum), "the op is the 'arith.addi' that the host erased");
    IS_REFUSED(kiln_ir_type_of(ir, result), "a result of the 'arith.addi' that the host erased");
    kiln_ir_op *constant = first_op("arith.constant");
    SUCCEEDS(kiln_ir_run_pass(ir, "canonicalize"));
    IS_REFUSED(kiln_ir_erase(ir, constant), "that the pass 'canonicalize' erased");
    kiln_ir_at_end(ir, body);
    kiln_ir_erase(ir, f);
    IS_REFUSED(kiln_ir_arguments(ir, body), "a block that was erased");
    IS_REFUSED(kiln_ir_users(ir, n), "an argument of a block that was erased");
    IS_REFUSED(KILN_BUILD(ir, "func.return"), "the cursor's place has been erased");
    FAILS(kiln_ir_verify(NULL), KILN_BAD_ARGUMENT, "is NULL");
    cr_assert_null(kiln_ir_module(NULL));
}

Test(ir_building, edits_that_would_tear_the_ir_are_refused) {
    open_ir(sample);
    kiln_ir_op *sum = first_op("arith.addi"), *f = first_op("func.func");
    kiln_ir_value *n = kiln_ir_operand(ir, sum, 0);
    kiln_ir_block *body = kiln_ir_block_at(ir, f, 0, 0);
    const char *before = ir_text();
    IS_REFUSED(kiln_ir_operand(ir, sum, 2), "there is no operand #2: 'arith.addi' has 2");
    IS_REFUSED(kiln_ir_erase(ir, sum), "'arith.addi' cannot go while 'func.return' uses");
    IS_REFUSED(kiln_ir_erase(ir, kiln_ir_module(ir)), "the module cannot be erased");
    IS_REFUSED(kiln_ir_erase_argument(ir, n), "'arith.addi' still uses the argument");
    IS_REFUSED(kiln_ir_replace(ir, sum, KILN_VALUES(n, n)), "each of its results: 1, not 2");
    IS_REFUSED(kiln_ir_replace(ir, sum, kiln_ir_results(ir, sum)), "would be erased with");
    IS_REFUSED(kiln_ir_move_blocks(ir, f, 0, f, 0), "a region cannot move into itself");
    kiln_ir_before(ir, sum);
    IS_REFUSED(kiln_ir_move(ir, f), "'func.func' cannot move into itself");
    IS_REFUSED(kiln_ir_copy_block(ir, body, kiln_ir_arguments(ir, body)), "copied into itself");
    IS_REFUSED(KILN_BUILD(ir, "kiln.check"), "internal to kiln");
    IS_REFUSED(KILN_BUILD(ir, "linalg.add", .operands = KILN_VALUES(n)), "'operandSegmentSizes'");
    IS_REFUSED(KILN_BUILD(ir, "func.return", .operands = {NULL, 1}), "NULL for its items");
    IS_REFUSED(kiln_ir_build(ir, &(kiln_ir_state){.name = "func.return"}), "needs its size");
    IS_REFUSED(kiln_ir_data_attr(ir, TYPE("tensor<3xi32>"), "12345", 5), "needs 12 bytes");
    IS_REFUSED(kiln_ir_converted(ir, n), "only for the patterns of a conversion");
    FAILS(kiln_ir_run_pass(ir, "bufferize"), KILN_BAD_ARGUMENT, "'bufferize' is not");
    kiln_ir_shaped_type(ir, KILN_IR_VECTOR, TYPE("f32"), SHAPE(KILN_DYNAMIC));
    FAILS(kiln_ir_verify(ir), KILN_INVALID_IR, "in the type 'vector<?xf32>'");
    cr_assert_str_eq(ir_text(), before);
}

Test(ir_building, a_hosts_type_may_be_a_vector_or_a_memref_to_the_machine) {
    SUCCEEDS(DEFINE("geo", WITH_TYPES(HOST_TYPE("geo.point", .machine = "vector<2xf32>"),
                                      HOST_TYPE("geo.path", .machine = "memref<?xf32>"))));
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
    open_ir("func.func @f(%path: !geo.path, %i: index) -> f32 {\n"
            "  %m = builtin.unrealized_conversion_cast %path : !geo.path to memref<?xf32>\n"
            "  %v = vector.load %m[%i] : memref<?xf32>, vector<2xf32>\n"
            "  %p = builtin.unrealized_conversion_cast %v : vector<2xf32> to !geo.point\n"
            "  %t = tensor.from_elements %p, %p : tensor<2x!geo.point>\n"
            "  %e = tensor.empty() : tensor<2x!geo.point>\n"
            "  %c = linalg.copy ins(%t : tensor<2x!geo.point>) outs(%e : tensor<2x!geo.point>)\n"
            "      -> tensor<2x!geo.point>\n"
            "  %q = tensor.extract %c[%i] : tensor<2x!geo.point>\n"
            "  %w = builtin.unrealized_conversion_cast %q : !geo.point to vector<2xf32>\n"
            "  %y = vector.extract %w[1] : f32 from vector<2xf32>\n"
            "  return %y : f32\n}");
    kiln_value path = kiln_array(KILN_F32, (float[]){1, 2, 3}, SHAPE(3));
    cr_assert_eq(result_of(load_ir_f(), ARGUMENTS(path, kiln_index(1))).scalar.f32, 3);
}

Test(ir_building, regions_nest_only_to_the_limit) {
    open_ir("");
    for (int depth = 0; depth < 1000; depth++)
        kiln_ir_at_end(
            ir, kiln_ir_add_block(ir, KILN_BUILD(ir, "builtin.module"), 0, (kiln_ir_types){0}));
    FAILS(kiln_ir_verify(ir), KILN_LIMIT, "nested more than 64 deep");
    SUCCEEDS(kiln_ir_verify(ir));
}
