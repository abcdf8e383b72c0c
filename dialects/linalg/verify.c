/* Verifies the structured ops: first all that as_structured relies on, then the nest it gives. */
#include "dialects/core/text/printer.h"
#include "dialects/linalg/form.h"
#include "dialects/memref/slice.h"

Status verify_dimension_list(const Op *op, const char *name, size_t rank) {
    Ints dims = op_ints(op, name);
    DimSet seen = 0;
    for (size_t i = 0; i < dims.count; i++) {
        int64_t dim = dims.items[i];
        if (dim < 0 || (size_t)dim >= rank)
            return op_error(op, "has %" PRId64 " in '%s', but the rank is %zu", dim, name, rank);
        if (has_dim(seen, (size_t)dim))
            return op_error(op, "has %" PRId64 " twice in '%s'", dim, name);
        seen |= (DimSet)1 << dim;
    }
    return STATUS_OK;
}

Status verify_destinations(const Op *op) {
    bool has_tensor = false, has_memref = false;
    for (size_t i = 0; i < op->operands.count; i++) {
        has_tensor |= is_tensor(type_of(op->operands.items[i]));
        has_memref |= is_memref(type_of(op->operands.items[i]));
    }
    if (has_tensor && has_memref)
        return op_error(op, "cannot mix tensors and memrefs");
    Context *context = context_of(op);
    Types wanted = tensor_types(context, types_of(operands(op, STRUCTURED_OUTPUTS)));
    if (!types_equal(wanted, types_of(op->results)))
        return op_error(op, "needs a result for each tensor output: (%s), got (%s)",
                        types_text(context, wanted), types_text(context, types_of(op->results)));
    return STATUS_OK;
}

static Status verify_body(const Op *op) {
    const Block *body = body_of(op, 0);
    if (!body || !op_is(body->last, LINALG_YIELD))
        return op_error(op, "needs a body that ends in linalg.yield");
    if (body->arguments.count != op->operands.count)
        return op_error(op, "needs %zu arguments in its body, one for each operand, got %zu",
                        op->operands.count, body->arguments.count);
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *wanted = body_type(type_of(op->operands.items[i]));
        if (type_of(argument(body, i)) != wanted)
            return op_error(op, "needs argument #%zu of its body to be %s, got %s", i,
                            type_text(wanted), type_text(type_of(argument(body, i))));
    }
    size_t input_count = operands(op, STRUCTURED_INPUTS).count;
    Types wanted = types_of(values_from(arguments_of(body), input_count));
    Types yielded = types_of(body->last->operands);
    if (!types_equal(wanted, yielded))
        return op_error(op, "must yield its outputs' element types (%s), got (%s)",
                        types_text(context_of(op), wanted), types_text(context_of(op), yielded));
    return STATUS_OK;
}

static Status verify_window_steps(const Op *op, const char *name) {
    const Attr *steps = own_attr(op->info, op->attributes, name);
    int64_t windows = 0;
    for (const char *at = form_of(op->info)->maps; *at; at++)
        windows += *at == '[';
    if (steps && size_of_dim(steps->type, 0) != windows)
        return op_error(op, "needs %" PRId64 " elements in '%s', got %" PRId64, windows, name,
                        size_of_dim(steps->type, 0));
    return STATUS_OK;
}

static Status verify_reduced_dims(const Op *op) {
    if (op->operands.count == 0)
        return op_error(op, "needs at least one input");
    TRY(verify_dimension_list(op, "dimensions", rank_of(type_of(op->operands.items[0]))));
    Ints dims = op_ints(op, "dimensions");
    for (size_t i = 1; i < dims.count; i++)
        if (dims.items[i] < dims.items[i - 1])
            return op_error(op, "needs its 'dimensions' in increasing order");
    return STATUS_OK;
}

static Status verify_family(const Op *op, const Form *form) {
    Values outputs = operands(op, STRUCTURED_OUTPUTS);
    if (form->body != BODY_WRITTEN) {
        OpState state = {.info = op->info, .location = op->location, .attributes = op->attributes};
        TRY(check_operand_counts(&state, op->operands.count - outputs.count, outputs.count));
    }
    size_t rank = outputs.count ? rank_of(type_of(outputs.items[0])) : 0;
    switch (form->family) {
    case FAMILY_SPELT:
        TRY(verify_window_steps(op, "strides"));
        return verify_window_steps(op, "dilations");
    case FAMILY_REDUCE:
        return verify_reduced_dims(op);
    case FAMILY_TRANSPOSE:
        if (op_ints(op, "permutation").count != rank)
            return op_error(op, "needs a permutation of %zu dimensions", rank);
        return verify_dimension_list(op, "permutation", rank);
    case FAMILY_BROADCAST:
        return verify_dimension_list(op, "dimensions", rank);
    default:
        if (op->code == LINALG_FILL && is_array(type_of(op->operands.items[0])))
            return op_error(op, "needs a scalar input");
        return STATUS_OK;
    }
}

static Status too_many_loops(const Op *op) {
    return error_at(context_of(op), STATUS_LIMIT, op->location,
                    "'%s' has more than %d loops, which is kiln's limit", op_name(op), MAX_LOOPS);
}

static Status verify_stated_maps(const Op *op) {
    if (op->code == LINALG_GENERIC && op_attr(op, "iterator_types")->items.count > MAX_LOOPS)
        return too_many_loops(op);
    const Attr *maps = own_attr(op->info, op->attributes, "indexing_maps");
    if (!maps)
        return STATUS_OK;
    if (maps->items.count != op->operands.count)
        return op_error(op, "needs %zu indexing maps, one for each operand, got %zu",
                        op->operands.count, maps->items.count);
    for (size_t i = 0; i < maps->items.count; i++) {
        if (maps->items.items[i]->map.dim_count > MAX_LOOPS)
            return too_many_loops(op);
        if (maps->items.items[i]->map.symbol_count)
            return op_error(op, "cannot have symbols in indexing map #%zu", i);
    }
    return STATUS_OK;
}

static Status verify_maps(const Structured *nest) {
    uint32_t spanned = 0;
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        AffineMap map = nest->maps[i];
        const Type *type = type_of(nest_operand(nest, i));
        if (map.dim_count != nest->loop_count)
            return op_error(nest->op, "has %zu loops, but indexing map #%zu takes %zu",
                            nest->loop_count, i, map.dim_count);
        if (map.count != (is_array(type) ? rank_of(type) : 0))
            return op_error(nest->op, "needs operand #%zu to have rank %zu, got %s", i, map.count,
                            type_text(type));
        spanned |= loops_spanned_by(map);
    }
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        if (!has_dim(spanned, loop))
            return op_error(nest->op, "has no operand dimension that gives the extent of loop d%zu",
                            loop);
    return STATUS_OK;
}

static Status verify_contraction(const Structured *nest) {
    uint32_t lhs = loops_used_by(nest->maps[0]), rhs = loops_used_by(nest->maps[1]);
    if (!nest->reductions)
        return op_error(nest->op, "needs a loop that is in both inputs and not in the output");
    if (nest->reductions & ~(lhs & rhs))
        return op_error(nest->op, "has a loop that is in one input and not in the output");
    return STATUS_OK;
}

/* A product's own maps may transpose any operand, and broadcast an input along all but the last
 * loop. */
static Status verify_product_maps(const Structured *nest, const Form *form) {
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        if (!affine_is_projection(nest->maps[i]))
            return op_error(nest->op, "needs distinct loops as the results of indexing map #%zu",
                            i);
    if (form->family == FAMILY_CONTRACT)
        return verify_contraction(nest);
    const AffineMap *usual = spelt_maps(nest->op->info, nest->op->attributes);
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        uint32_t loops = loops_used_by(nest->maps[i]), allowed = loops_used_by(usual[i]);
        uint32_t needed = i < nest->inputs.count ? UINT32_C(1) << (nest->loop_count - 1) : allowed;
        if ((loops & ~allowed) || (needed & ~loops))
            return op_error(nest->op, "needs indexing map #%zu to transpose or broadcast %s", i,
                            attr_text(map_attr(context_of(nest->op), usual[i])));
    }
    return STATUS_OK;
}

/* What is known of the loops before the op runs. */
typedef struct Bounds {
    int64_t first[MAX_LOOPS], last[MAX_LOOPS];
    uint32_t dynamic;
    bool is_empty;
} Bounds;

static Bounds static_bounds(const Structured *nest) {
    Bounds bounds = {0};
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        int64_t extent = static_loop_extent(nest, loop);
        bounds.last[loop] = extent == DYNAMIC ? 0 : extent - 1;
        bounds.dynamic |= (uint32_t)(extent == DYNAMIC) << loop;
        bounds.is_empty |= extent == 0;
    }
    return bounds;
}

/* Completes "needs dimension D of operand N ..."; NULL if `size` will do. */
static const char *size_fault(const Bounds *bounds, const AffineExpr *expr, int64_t size) {
    Arena *scratch = expr->context->scratch;
    if (size == DYNAMIC || (loops_used_by((AffineMap){0, 0, 1, &expr}) & bounds->dynamic))
        return NULL;
    if (expr->kind == AFFINE_DIM) {
        int64_t extent = bounds->last[expr->value] + 1;
        return size == extent ? NULL : arena_printf(scratch, "to be %" PRId64, extent);
    }
    int64_t first, last;
    if (bounds->is_empty || bounds->dynamic)
        return NULL;
    if (!affine_evaluate(expr, bounds->first, NULL, &first) ||
        !affine_evaluate(expr, bounds->last, NULL, &last) || min_i64(first, last) < 0)
        return "to have an index that is never negative and does not overflow";
    int64_t reach = max_i64(first, last);
    return reach < size ? NULL
                        : arena_printf(scratch, "to be at least %" PRIu64, (uint64_t)reach + 1);
}

static const char *shape_fault(const Structured *nest, const Bounds *bounds) {
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        const Type *type = type_of(nest_operand(nest, i));
        for (size_t dim = 0; dim < nest->maps[i].count; dim++) {
            const char *fault =
                size_fault(bounds, nest->maps[i].results[dim], size_of_dim(type, dim));
            if (fault)
                return arena_printf(type->context->scratch,
                                    "needs dimension %zu of operand #%zu %s, got %s", dim, i, fault,
                                    type_text(type));
        }
    }
    return NULL;
}

bool static_shapes_agree(const Structured *nest) {
    Bounds bounds = static_bounds(nest);
    return !shape_fault(nest, &bounds);
}

/* The primitive ops do not let a dynamic size stand for a static one. */
static Status verify_same_sizes(const Structured *nest) {
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        const Type *type = type_of(nest_operand(nest, i));
        if (nest->op->code == LINALG_MAP && rank_of(type) != nest->loop_count)
            return op_error(nest->op, "needs operand #%zu to have the output's shape", i);
        for (size_t dim = 0; dim < nest->maps[i].count; dim++) {
            int64_t extent = static_loop_extent(nest, (size_t)nest->maps[i].results[dim]->value);
            if (size_of_dim(type, dim) != extent)
                return op_error(nest->op,
                                "needs dimension %zu of operand #%zu to be %" PRId64 ", got %s",
                                dim, i, extent, type_text(type));
        }
    }
    return STATUS_OK;
}

static Status verify_indices(const Structured *nest) {
    for (const Op *op = nest->body->first; op; op = op->next)
        if (op->code == LINALG_INDEX && (uint64_t)op_int(op, "dim", 0) >= nest->loop_count)
            return op_error(op, "names loop %" PRId64 " of an op with %zu loops",
                            op_int(op, "dim", 0), nest->loop_count);
    return STATUS_OK;
}

Status verify_structured(const Op *op) {
    const Form *form = form_of(op->info);
    TRY(verify_family(op, form));
    TRY(verify_destinations(op));
    TRY(verify_stated_maps(op));
    TRY(verify_body(op));

    Structured nest;
    as_structured((Op *)op, &nest);
    TRY(verify_maps(&nest));
    TRY(verify_indices(&nest));
    if (form->body == BODY_PRODUCT && has_part(op->info, "indexing_maps"))
        TRY(verify_product_maps(&nest, form));
    if (op->info->def->parse == parse_primitive)
        return verify_same_sizes(&nest);
    /* Where a loop is dynamic, sizes that disagree are for the run-time checks to report. */
    Bounds bounds = static_bounds(&nest);
    const char *fault = bounds.dynamic ? NULL : shape_fault(&nest, &bounds);
    return fault ? op_error(op, "%s", fault) : STATUS_OK;
}

Status verify_in_structured_body(const Op *op) {
    if (!parent_of(op) || !is_structured(parent_of(op)))
        return op_error(op, "must be directly in the body of a linalg op");
    return STATUS_OK;
}
