#include "dialects/tensor/rearrange.h"

#include "dialects/tensor/hooks.h"

typedef LIST(const AffineExpr *) ExprList;

typedef struct Describer {
    Context *context;
    const Op *op;
    size_t rank; /* of the result */
    Rearrangement *out;
} Describer;

static const Describer *describer_for(const Op *op, Rearrangement *out) {
    Describer *d = NEW(context_of(op)->scratch, Describer);
    *d = (Describer){context_of(op), op, rank_of(type_of(result_of(op))), out};
    return d;
}

static const AffineExpr *symbol_for(const Describer *d, Parameter parameter) {
    PUSH(d->context->scratch, &d->out->symbols, parameter);
    return affine_symbol(d->context, d->out->symbols.count - 1);
}

static const AffineExpr *index_expr(const Describer *d, Mixed index) {
    return index.value ? symbol_for(d, (Parameter){.value = index.value})
                       : affine_constant(d->context, index.constant);
}

static const AffineExpr *size_expr(const Describer *d, Value *tensor, size_t dim) {
    int64_t size = size_of_dim(type_of(tensor), dim);
    return size == DYNAMIC ? symbol_for(d, (Parameter){tensor, dim})
                           : affine_constant(d->context, size);
}

static const AffineExpr **new_index(const Describer *d, const Value *source) {
    return NEW_ARRAY(d->context->scratch, const AffineExpr *, rank_of(type_of(source)));
}

static void add_origin(const Describer *d, Value *source, const AffineExpr **index,
                       ExprList guard) {
    PUSH(d->context->scratch, &d->out->origins,
         (Origin){source,
                  {d->rank, 0, rank_of(type_of(source)), index},
                  {d->rank, 0, guard.count, guard.items}});
}

bool rearrange_slice(const Op *op, Rearrangement *out) {
    const Describer *d = describer_for(op, out);
    Value *source = operand(d->op, EXTRACT_SLICE_SOURCE);
    Slice slice = slice_of(d->op);
    DimSet dropped = dropped_dims(d->op);
    const AffineExpr **index = new_index(d, source);
    for (size_t dim = 0, kept = 0; dim < slice.sizes.count; dim++) {
        index[dim] = index_expr(d, slice.offsets.items[dim]);
        if (has_dim(dropped, dim))
            continue;
        d->out->sizes[kept] = index_expr(d, slice.sizes.items[dim]);
        index[dim] =
            affine_add(index[dim], affine_binary(AFFINE_MUL, affine_dim(d->context, kept++),
                                                 index_expr(d, slice.strides.items[dim])));
    }
    add_origin(d, source, index, (ExprList){0});
    return true;
}

bool rearrange_expansion(const Op *op, Rearrangement *out) {
    const Describer *d = describer_for(op, out);
    Value *source = operand(d->op, RESHAPE_SOURCE);
    Reassociation groups = reassociation_of(d->op);
    MixedList sizes = expanded_sizes(d->op);
    const AffineExpr **index = new_index(d, source);
    for (size_t dim = 0; dim < d->rank; dim++)
        d->out->sizes[dim] = index_expr(d, sizes.items[dim]);
    for (size_t g = 0; g < groups.count; g++) {
        index[g] = affine_constant(d->context, 0);
        for (size_t dim = groups.starts[g]; dim < groups.starts[g + 1]; dim++)
            index[g] = affine_add(affine_binary(AFFINE_MUL, index[g], d->out->sizes[dim]),
                                  affine_dim(d->context, dim));
    }
    add_origin(d, source, index, (ExprList){0});
    return true;
}

bool rearrange_collapse(const Op *op, Rearrangement *out) {
    const Describer *d = describer_for(op, out);
    Value *source = operand(d->op, RESHAPE_SOURCE);
    Reassociation groups = reassociation_of(d->op);
    const AffineExpr **index = new_index(d, source);
    for (size_t dim = 0; dim < rank_of(type_of(source)); dim++)
        index[dim] = affine_constant(d->context, 0);
    for (size_t g = 0; g < groups.count; g++) {
        const AffineExpr *rest = affine_dim(d->context, g);
        size_t first = groups.starts[g];
        while (first + 1 < groups.starts[g + 1] && size_of_dim(type_of(source), first) == 1)
            first++;
        d->out->sizes[g] = size_expr(d, source, first);
        for (size_t dim = groups.starts[g + 1] - 1; dim > first; dim--) {
            const AffineExpr *size = size_expr(d, source, dim);
            index[dim] = affine_binary(AFFINE_MOD, rest, size);
            rest = affine_binary(AFFINE_FLOORDIV, rest, size);
            d->out->sizes[g] = affine_binary(AFFINE_MUL, d->out->sizes[g], size);
        }
        index[first] = rest;
    }
    add_origin(d, source, index, (ExprList){0});
    return true;
}

/* An origin that has all of `source`, starting at `offsets`, which are NULL where it fills the
 * dimension. Sets the sizes to where it ends. */
static void place(const Describer *d, Value *source, const AffineExpr *const *offsets) {
    const AffineExpr **index = new_index(d, source);
    ExprList guard = {0};
    for (size_t dim = 0; dim < d->rank; dim++) {
        const AffineExpr *size = size_expr(d, source, dim);
        index[dim] = affine_dim(d->context, dim);
        d->out->sizes[dim] = offsets[dim] ? affine_add(size, offsets[dim]) : size;
        if (!offsets[dim])
            continue;
        index[dim] = affine_add(index[dim], affine_scale(offsets[dim], -1));
        const AffineExpr *last = affine_add(size, affine_constant(d->context, -1));
        PUSH(d->context->scratch, &guard, index[dim]);
        PUSH(d->context->scratch, &guard, affine_add(last, affine_scale(index[dim], -1)));
    }
    add_origin(d, source, index, guard);
}

bool rearrange_cast(const Op *op, Rearrangement *out) {
    const Describer *d = describer_for(op, out);
    place(d, d->op->operands.items[0], (const AffineExpr *[MAX_RANK]){0});
    return true;
}

bool rearrange_pad(const Op *op, Rearrangement *out) {
    const Describer *d = describer_for(op, out);
    MixedList low = pad_low(d->op), high = pad_high(d->op);
    const AffineExpr *offsets[MAX_RANK] = {0};
    for (size_t dim = 0; dim < d->rank; dim++)
        if (!mixed_is(low.items[dim], 0) || !mixed_is(high.items[dim], 0))
            offsets[dim] = index_expr(d, low.items[dim]);
    place(d, operand(d->op, PAD_SOURCE), offsets);
    for (size_t dim = 0; dim < d->rank; dim++)
        d->out->sizes[dim] = affine_add(d->out->sizes[dim], index_expr(d, high.items[dim]));
    const Block *body = body_of(d->op, 0);
    d->out->outside = body->first == body->last ? uniform_yield(d->op) : NULL;
    return d->out->outside != NULL;
}

bool rearrange_concat(const Op *op, Rearrangement *out) {
    const Describer *d = describer_for(op, out);
    size_t dim = (size_t)op_int(d->op, "dim", 0);
    const AffineExpr *offsets[MAX_RANK] = {0};
    d->out->sizes[dim] = affine_constant(d->context, 0);
    for (size_t i = 0; i < d->op->operands.count; i++) {
        offsets[dim] = d->out->sizes[dim];
        place(d, d->op->operands.items[i], offsets);
    }
    return true;
}

bool as_rearrangement(const Op *op, Rearrangement *out) {
    if (!op->info->def->rearrange)
        return false;
    *out = (Rearrangement){0};
    return is_ranked(type_of(result_of(op))) && is_ranked(type_of(op->operands.items[0])) &&
           op->info->def->rearrange(op, out);
}
