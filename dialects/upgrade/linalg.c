/* Older forms of the linalg ops. */
#include "dialects/linalg/linalg.h"

#include "dialects/upgrade/forms.h"

/* `(%a, %b) : type, type -> type`. The value of a fill once came second. */
Status parse_operands_in_parens(Parser *parser, OpState *state) {
    OperandList both = {0};
    TypeList types = {0}, results = {0};
    TRY(parse_operands(parser, PARENS, &both));
    TRY(parse_attr_dict(parser));
    TRY(expect(parser, ":"));
    TRY(parse_types(parser, BARE, &types));
    TRY(parse_arrow_types(parser, &results));
    if (both.count != 2 || types.count != 2)
        return parse_expected(parser, "two operands and their types before this");
    if (added_attr(parser, "inputPermutation") || added_attr(parser, "outputPermutation"))
        return error_at(parser_context(parser), STATUS_UNSUPPORTED, state->location,
                        "'linalg.copy' no longer permutes; use linalg.transpose");
    size_t output = is_array(types.items[1]);
    add_results(parser, TYPES_OF(results));
    TRY(add_operand(parser, STRUCTURED_INPUTS, both.items[!output], types.items[!output]));
    return add_operand(parser, STRUCTURED_OUTPUTS, both.items[output], types.items[output]);
}

Status parse_older_ins_and_outs(Parser *parser, UNUSED OpState *state) {
    OperandList all = {0};
    TypeList types = {0}, results = {0};
    TRY(parse_attr_dict(parser));
    for (size_t i = 0; i < 2; i++) {
        TRY(expect(parser, i ? "outs" : "ins"));
        TRY(expect(parser, "("));
        TRY(parse_typed_operands(parser, &all, &types));
        TRY(expect(parser, ")"));
    }
    TRY(parse_attr_dict(parser));
    TRY(parse_arrow_types(parser, &results));
    add_results(parser, TYPES_OF(results));
    return add_operands(parser, 0, all, TYPES_OF(types));
}

static Status replace_by_named(Op *op, Values inputs, Values outputs) {
    Builder b = builder_before(op);
    Op *named;
    TRY(linalg_named(&b, op->code, inputs, outputs, op->attributes, &named));
    if (!types_equal(types_of(named->results), types_of(op->results)))
        return refuse_malformed(op);
    op_replace(op, named->results);
    return STATUS_OK;
}

/* The body is built again, since the attributes may bear on it. */
Status add_attributes(Op *op, const char *detail) {
    const Attr *added;
    TRY(attr_from_text(context_of(op), text_of(detail), NULL, &added));
    for (size_t i = 0; i < added->entries.count; i++)
        set_attr(op, added->entries.items[i].name, added->entries.items[i].value);
    set_attr(op, "linalg.memoized_indexing_maps", NULL);
    return replace_by_named(op, operands(op, STRUCTURED_INPUTS), operands(op, STRUCTURED_OUTPUTS));
}

/* The older syntax has no body, and until LLVM 22 a fill converted its value. */
Status upgrade_fill_or_copy(Op *op, UNUSED const char *detail) {
    Values inputs = operands(op, STRUCTURED_INPUTS), outputs = operands(op, STRUCTURED_OUTPUTS);
    if (inputs.count != 1 || outputs.count != 1 || op->region_count != 1)
        return STATUS_OK;
    Value *input = inputs.items[0];
    const Type *element = element_of(outputs.items[0]->type);
    if (op_is(op, LINALG_FILL) && !is_shaped(input->type) && input->type != element) {
        Builder b = builder_before(op);
        input = linalg_convert(&b, input, element, false);
    }
    if (!input || (input == inputs.items[0] && body_of(op, 0)))
        return STATUS_OK;
    return replace_by_named(op, VALUES(input), outputs);
}

/* Until LLVM 22, the body of a linalg.map took no element of the output. */
Status add_init_argument(Op *op, UNUSED const char *detail) {
    Block *body = op->region_count ? body_of(op, 0) : NULL;
    if (body && body->arguments.count + 1 == op->operands.count)
        add_argument(body, element_of(op->operands.items[op->operands.count - 1]->type));
    return STATUS_OK;
}

/* The body of a linalg.indexed_generic took the loops' indices first. */
Status replace_index_arguments(Op *op, UNUSED const char *detail) {
    Block *body = op->region_count ? body_of(op, 0) : NULL;
    if (!body || body->arguments.count > op->operands.count + MAX_LOOPS)
        return STATUS_OK;
    Builder b = builder_at_start(context_of(op), body, op->location);
    for (int64_t dim = 0; body->arguments.count > op->operands.count; dim++) {
        if (!is_index(argument(body, 0)->type))
            break;
        Op *index = BUILD(&b, LINALG_INDEX, .attributes = NAMED({"dim", i64_attr(b.context, dim)}));
        replace_uses(argument(body, 0), result_of(index));
        erase_argument(body, 0);
    }
    return STATUS_OK;
}

/* The `add` of #linalg.binary_fn<add>, which no dialect defines any more. */
static Text keyword_in(const Attr *function) {
    const char *open = function->text.length ? strchr(function->text.data, '<') : NULL;
    if (!open)
        return function->text;
    open += 1 + strspn(open + 1, " ");
    return (Text){open, strcspn(open, " >")};
}

/* A linalg.elementwise over the output alone, for the sake of its body. */
static Status build_model(Builder *b, const Op *op, const char *default_function, Op **out) {
    const EnumDef *def =
        find_enum_by_mnemonic(b->context->registry, text_of("linalg.elementwise_kind"));
    const Attr *function = op_attr(op, "fun");
    uint32_t kind;
    if (!enum_value(def, function ? keyword_in(function) : text_of(default_function), &kind))
        return op_error(op, "has the unknown function %s", attr_text(function));
    Value *output = op->operands.items[op->operands.count - 1];
    return linalg_named(b, LINALG_ELEMENTWISE,
                        values_from(VALUES(output, output), 3 - op->operands.count), VALUES(output),
                        NAMED({"kind", enum_attr(b->context, def, kind)}), out);
}

/* These converted their inputs, and broadcast those of rank 0, as no named op does now. */
Status generalize_elemwise(Op *op, const char *detail) {
    size_t count = strstr(op_name(op), "binary") ? 2 : 1;
    Value *output = op->operands.count == count + 1 ? op->operands.items[count] : NULL;
    if (!output || !is_array(output->type) || !is_ranked(output->type) ||
        !types_equal(types_of(op->results), (Types){&output->type, is_tensor(output->type)}))
        return refuse_malformed(op);
    Builder b = builder_before(op);
    Op *model = NULL;
    TRY(build_model(&b, op, detail, &model));
    size_t rank = rank_of(output->type);
    AffineMap maps[3];
    for (size_t i = 0; i <= count; i++) {
        const Type *type = op->operands.items[i]->type;
        maps[i] = is_array(type) && rank_of(type) ? affine_identity_map(b.context, rank)
                                                  : (AffineMap){.dim_count = rank};
    }
    Op *generic =
        linalg_generic_begin(&b, &(Structured){.inputs = values_slice(op->operands, 0, count),
                                               .outputs = VALUES(output),
                                               .maps = maps,
                                               .loop_count = rank});
    const Attr *cast = op_attr(op, "cast");
    bool is_unsigned = attr_is(cast, ATTR_ENUM) && strstr(attr_text(cast), "unsigned");
    Value *elements[3];
    for (size_t i = 0; i <= count; i++)
        if (!(elements[i] =
                  linalg_convert(&b, argument(b.block, i), output->type->element, is_unsigned)))
            return refuse_malformed(op);
    Values yielded = build_block_copy(&b, body_of(model, 0), (Values){elements, count + 1},
                                      &(Map){.arena = b.context->scratch});
    op_replace(op, linalg_generic_end(&b, generic, yielded));
    op_erase(model);
    return STATUS_OK;
}
