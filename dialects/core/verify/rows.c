/* Checks one op against its row. */
#include "dialects/core/ops/rules.h"
#include "dialects/core/support/suggest.h"
#include "dialects/core/verify/checks.h"

static const char *const nouns[PART_KIND_COUNT] = {"operand", "result", "attribute", "region",
                                                   "successor"};

static Status verify_count(const Op *op, PartKind kind, size_t total) {
    const Parts *parts = &op->info->parts[kind];
    const uint32_t *segments = kind == PART_OPERAND ? op->segments : NULL;
    size_t fixed = parts->count - parts->variable_count;
    if (total < fixed || (total > fixed && !parts->variable_count))
        return op_error(op, "needs %s%zu %s%s, but has %zu",
                        parts->variable_count ? "at least " : "", fixed, nouns[kind], plural(fixed),
                        total);
    if (!parts->variable_count)
        return STATUS_OK;
    if (!segments && (total - fixed) % parts->variable_count)
        return op_error(op, "needs lists of %ss that are all of one length", nouns[kind]);
    for (size_t group = 0; group < parts->count; group++) {
        const Part *part = &parts->items[group];
        size_t count = group_range(parts, segments, total, group).count;
        if (part->arity == ARITY_ONE ? count != 1 : part->arity == ARITY_OPTIONAL && count > 1)
            return op_error(op, "needs %s one %s '%s', but has %zu",
                            part->arity == ARITY_ONE ? "exactly" : "at most", nouns[kind],
                            part->name, count);
    }
    return STATUS_OK;
}

static Status refuse_missing(const Op *op, const Part *part) {
    Suggestion suggestion = {.wanted = text_of(part->name)};
    for (size_t i = 0; i < op->attributes.count; i++)
        if (!find_part(op->info, text_of(op->attributes.items[i].name)))
            suggest(&suggestion, text_of(op->attributes.items[i].name));
    if (!suggestion.best.data)
        return op_error(op, "needs the attribute '%s'", part->name);
    return op_error(op, "needs the attribute '%s', and has '%.*s'; did you mean '%s'?", part->name,
                    TEXT_ARG(suggestion.best), part->name);
}

static Status verify_attributes(const Op *op) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        const Attr *attr = op_attr(op, part->name);
        if (!attr && part->arity == ARITY_ONE)
            return refuse_missing(op, part);
        if (attr && !part_admits_attr(part, attr))
            return op_error(op, "attribute '%s' must be %s, but is %s", part->name,
                            wanted_by(context_of(op), part), attr_text(attr));
    }
    return STATUS_OK;
}

static Values values_of(const Op *op, const Part *part) {
    return part->kind == PART_OPERAND ? operands(op, part->position) : results(op, part->position);
}

/* What the type of the value at `index` derives from; NULL if that part is absent. */
static const Type *source_type(const Op *op, const Part *part, size_t index) {
    if (part->source->kind == PART_ATTRIBUTE)
        return type_in_attr(op_attr(op, part->source->name));
    Values sources = values_of(op, part->source);
    return sources.count ? sources.items[index < sources.count ? index : 0]->type : NULL;
}

static Status verify_types(const Op *op, const Part *part) {
    Values values = values_of(op, part);
    for (size_t i = 0; i < values.count; i++) {
        const Type *type = values.items[i]->type;
        const Type *source = part->source ? source_type(op, part, i) : NULL;
        const Type *derived = source ? part->rules.items[0]->derive(source) : NULL;
        if (part->source ? !source || derived == type : part_admits_type(part, type))
            continue;
        Context *context = context_of(op);
        const char *wanted = wanted_by(context, part);
        if (derived)
            wanted =
                arena_printf(context->scratch, "%s, which is '%s'", wanted, type_text(derived));
        return op_error(op, "%s '%s' must be %s, but is '%s'", nouns[part->kind], part->name,
                        wanted, type_text(type));
    }
    return STATUS_OK;
}

/* Scalar operands may stand beside shaped ones, as the condition of a select does. */
static Status verify_elementwise(const Op *op) {
    const Type *model = NULL;
    for (size_t i = 0; i < op->operands.count + op->results.count; i++) {
        bool is_result = i >= op->operands.count;
        const Type *type = is_result ? op->results.items[i - op->operands.count]->type
                                     : op->operands.items[i]->type;
        bool has_lanes = is_vector(type) || is_tensor(type);
        if (!is_result && (!has_lanes || !model)) {
            model = has_lanes ? type : model;
        } else if (model ? type->kind != model->kind || !shapes_compatible(type, model)
                         : has_lanes) {
            return op_error(op, "needs operands and results of one shape, but has (%s) -> (%s)",
                            types_text(context_of(op), types_of(op->operands)),
                            types_text(context_of(op), types_of(op->results)));
        }
    }
    return STATUS_OK;
}

Status verify_row(const Op *op) {
    const OpInfo *info = op->info;
    if (!op->code)
        return STATUS_OK;
    if (info->row_error)
        return error_at(info->context, STATUS_INTERNAL, op->location,
                        "the row of '%s' is faulty: %s", info->name, info->row_error);
    if (info->dialect->refuse_unsupported)
        TRY(info->dialect->refuse_unsupported(op));
    TRY(verify_count(op, PART_OPERAND, op->operands.count));
    TRY(verify_count(op, PART_RESULT, op->results.count));
    TRY(verify_count(op, PART_REGION, op->region_count));
    TRY(verify_count(op, PART_SUCCESSOR, op->successor_count));
    TRY(verify_attributes(op));
    for (int are_derived = 0; are_derived < 2; are_derived++)
        for (PartKind kind = PART_OPERAND; kind <= PART_RESULT; kind++)
            for (size_t i = 0; i < info->parts[kind].count; i++)
                if ((info->parts[kind].items[i].source != NULL) == are_derived)
                    TRY(verify_types(op, &info->parts[kind].items[i]));
    return has_trait(op, OP_ELEMENTWISE) ? verify_elementwise(op) : STATUS_OK;
}
