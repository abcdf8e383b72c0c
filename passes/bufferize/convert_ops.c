/* Rewrites each op that makes, views, reads or updates a tensor as one on buffers, in place: the
 * analysis has made that safe. The op's row says how, and this file lends it what it needs. */
#include "dialects/arith/arith.h"
#include "dialects/core/ir/effects.h"
#include "dialects/core/text/printer.h"
#include "passes/bufferize/converter.h"

typedef struct OpConversion {
    Bufferizer bufferizer; /* first, so that its callbacks can find the rest */
    Converter *converter;
} OpConversion;

static Converter *converter_of(Bufferizer *z) { return ((OpConversion *)z)->converter; }

static void explain_copy(Converter *c, const Value *tensor, const char *reason) {
    if (c->program->pass->options->copy_report)
        explain(c->program->pass, c->plan, c->op, "%s: %s %s", value_text(c->plan, tensor),
                op_text(c->plan, c->op), reason);
}

Value *fit(Converter *c, const Value *tensor, const Type *type) {
    Value *buffer = buffer_of(c, tensor);
    Value *fitted = buffer_as(&c->builder, buffer, type, false, true);
    if (!fitted) {
        c->status = op_unsupported(c->op, "cannot make a buffer of type %s", type_text(type));
        return buffer;
    }
    if (underlying_buffer(fitted) != underlying_buffer(buffer))
        explain_copy(c, tensor, "needs it in another layout");
    return fitted;
}

static Value *fit_for_row(Bufferizer *z, const Value *tensor, const Type *type) {
    return fit(converter_of(z), tensor, type);
}

static Value *dense_for_row(Bufferizer *z, const Value *tensor) {
    Converter *c = converter_of(z);
    Value *buffer = buffer_of(c, tensor);
    if (is_ranked(type_of(buffer)))
        return fit(c, tensor, with_layout(type_of(buffer), NULL));
    if (!map_get(&c->layouts.is_strided, tensor))
        return buffer;
    explain_copy(c, tensor, "needs it in another layout");
    return copy_of(&c->builder, buffer, true);
}

static const Type *type_for_row(Bufferizer *z, const Value *tensor) {
    return buffer_type_of(&converter_of(z)->layouts, tensor);
}

static void explain_for_row(Bufferizer *z, const Value *tensor, const char *reason) {
    explain_copy(converter_of(z), tensor, reason);
}

static Value *convert_constant(Converter *c) {
    Value *buffer = memref_get_global(&c->builder, global_for(c->program, &c->globals, c->op));
    if (!is_huge_splat(c->op))
        return buffer;
    Slice layout = {.offsets.count = 1,
                    .sizes = mixed_list(type_of(result_of(c->op))->shape, NO_VALUES)};
    layout.strides.count = layout.sizes.count;
    return memref_reinterpret_cast(&c->builder, buffer, &layout);
}

/* `made` stands for the op's one result, if it has one. */
static void replace_by(Bufferizer *z, Value *made) {
    Op *op = z->op;
    if (op->results.count && !is_tensor(type_of(result_of(op)))) {
        op_replace(op, VALUES(made));
        return;
    }
    if (op->results.count)
        set_buffer(z, result_of(op), made);
    op_erase(op);
}

bool convert_data_op(Converter *c) {
    Op *op = c->op;
    OpConversion conversion = {.converter = c};
    Bufferizer *z = &conversion.bufferizer;
    *z = (Bufferizer){
        .op = op,
        .b = &c->builder,
        .buffers = &c->buffers,
        .is_done = map_get(&c->plan->is_done, op) != NULL,
        .must_copy = map_get(&c->plan->snapshots, op) != NULL,
        .fit = fit_for_row,
        .dense = dense_for_row,
        .buffer_type = type_for_row,
        .explain_copy = explain_for_row,
    };
    const Bufferizable *row = op->info->def->bufferize;
    const Value *same = view_kind(op) ? map_get(&c->plan->same_as, result_of(op)) : NULL;
    if (same)
        replace_by(z, buffer_of(c, same));
    else if (op_is(op, ARITH_CONSTANT))
        replace_by(z, convert_constant(c));
    else if (row && row->replace)
        replace_by(z, row->replace(z));
    else if (row && row->adapt)
        row->adapt(z);
    else
        return false;
    return true;
}
