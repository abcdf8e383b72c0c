/* Older forms of functions, modules and loops. */
#include "dialects/core/ir/symbols.h"
#include "dialects/scf/scf.h"
#include "dialects/upgrade/forms.h"

void replace_by(Op *op, OpCode code, OpState state) {
    Builder b = builder_before(op);
    state.result_types = types_of(op->results);
    op_replace(op, build_op(&b, code, state)->results);
}

Status refuse_malformed(const Op *op) {
    Context *context = context_of(op);
    return op_error(op, "cannot be upgraded: it is malformed, with the type (%s) -> (%s)",
                    types_text(context, types_of(op->operands)),
                    types_text(context, types_of(op->results)));
}

/* Its type was called `type`, and a declaration could be public. */
Status upgrade_function(Op *op, UNUSED const char *detail) {
    TRY(rename_attribute(op, "type=function_type"));
    if (op->region_count && is_declaration(op))
        set_attr(op, "sym_visibility", string_attr(context_of(op), text_of("private")));
    return STATUS_OK;
}

Status erase_terminator(Op *op, UNUSED const char *detail) {
    if (op->results.count)
        return refuse_malformed(op);
    op_erase(op);
    return STATUS_OK;
}

/* An scf.parallel had an scf.reduce for each result, anywhere in its body, and an scf.yield. */
Status merge_reductions(Op *op, UNUSED const char *detail) {
    Block *body = op->region_count ? body_of(op, 0) : NULL;
    if (!body)
        return STATUS_OK;
    Context *context = context_of(op);
    OpList parts = {0};
    ValueList values = {0};
    size_t region_count = 0;
    FOR_EACH_OP (inner, body) {
        bool is_bare_yield = op_is(inner, SCF_YIELD) && !inner->operands.count && !inner->next;
        if ((!op_is(inner, SCF_REDUCE) && !is_bare_yield) || inner->results.count)
            continue;
        PUSH(context->scratch, &parts, inner);
        push_values(context->scratch, &values, inner->operands);
        region_count += inner->region_count;
    }
    if (!parts.count || (parts.items[0] == body->last && op_is(body->last, SCF_REDUCE)))
        return STATUS_OK;
    Op *merged = op_create(&(OpState){.info = op_info(context, SCF_REDUCE),
                                      .location = parts.items[0]->location,
                                      .operands = VALUES_OF(values),
                                      .region_count = region_count});
    op_insert(merged, body, NULL);
    for (size_t i = 0, filled = 0; i < parts.count; i++) {
        for (size_t region = 0; region < parts.items[i]->region_count; region++)
            move_blocks(&parts.items[i]->regions[region], &merged->regions[filled++]);
        op_erase(parts.items[i]);
    }
    return STATUS_OK;
}
