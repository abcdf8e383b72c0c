#include "passes/checks/accesses.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/core/ir/effects.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/kiln/require.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/lanes.h"
#include "dialects/vector/vector.h"

/* One op's access, while its spans are collected. */
typedef struct SpanCollector {
    Ranges *ranges;
    Versioning *versioning;
    SpanList *spans;
    Op *op;
    Builder b;
    Ints shape;            /* of its lanes */
    Value *last[MAX_RANK]; /* along each of those dimensions, the last lane that may be active */
    Value *is_active;      /* whether any lane is; NULL if that is not known to vary */
    Value *irregular_mask; /* a mask that `last` and `is_active` do not describe; or NULL */
} SpanCollector;

static Span new_span(const SpanCollector *access, Value *start, Value *size, const char *message) {
    return (Span){.start = start,
                  .size = size,
                  .guard = access->is_active,
                  .trap = TRAP_OUT_OF_BOUNDS,
                  .message = message,
                  .location = access->op->location,
                  .before = access->op};
}

static Span dimension_span(const SpanCollector *access, Value *index, Value *size, size_t dim) {
    const char *message = arena_printf(
        access->b.context->scratch, "index {} is out of bounds for dimension %zu of size {}", dim);
    return new_span(access, index, size, message);
}

static void ask(SpanCollector *access, Span span) {
    if (prove_span(access->ranges, &span))
        return;
    if (!span.precondition)
        find_premise(access->ranges, access->versioning, &span, &span.precondition);
    assume_span(access->ranges, &span);
    PUSH(access->b.context->scratch, access->spans, span);
}

static void ask_for_element(SpanCollector *access, Value *memref, Values indices) {
    for (size_t d = 0; d < indices.count; d++)
        ask(access,
            dimension_span(access, indices.items[d], size_value(access->ranges, memref, d), d));
}

static void ask_for_position(SpanCollector *access, const Type *vector, Values dynamic) {
    Ints position = op_ints(access->op, "static_position");
    for (size_t d = 0, next = 0; d < position.count; d++)
        if (position.items[d] == DYNAMIC)
            ask(access, dimension_span(access, dynamic.items[next++],
                                       arith_index(&access->b, size_of_dim(vector, d)), d));
}

/* The first `count` lanes along dimension `k` are active; `count` may be out of range. */
static void limit_lanes(SpanCollector *access, size_t k, Value *count) {
    Builder *b = &access->b;
    Value *lanes = arith_binary(b, ARITH_MINSI, count, arith_index(b, access->shape.items[k]));
    access->last[k] = arith_subi(b, lanes, arith_index(b, 1));
    Span guarded = {.guard = access->is_active};
    guard_span(b, &guarded, arith_cmpi(b, CMPI_SGT, count, arith_index(b, 0)));
    access->is_active = guarded.guard;
}

static void describe_lanes(SpanCollector *access, Ints shape, Value *mask) {
    access->shape = shape;
    bool is_regular = mask && shape.count && rank_of(type_of(mask)) == shape.count;
    for (size_t k = 0; k < shape.count; k++) {
        Value *length = is_regular ? mask_length(&access->b, mask, k) : NULL;
        is_regular = length != NULL;
        if (length)
            limit_lanes(access, k, length);
        else
            access->last[k] = arith_index(&access->b, shape.items[k] - 1);
    }
    if (mask && !is_regular && mask_state(mask) != MASK_ALL_TRUE)
        access->irregular_mask = mask;
}

static Value *flattened(Builder *b, Value *vector) {
    return vector_shape_cast(b, vector, INTS(element_count(type_of(vector))));
}

static Value *spread(Builder *b, Value *index, const Value *like) {
    return vector_broadcast(b, index,
                            vector_type(INTS(element_count(type_of(like))), type_of(index)));
}

/* Traps if `mask` has a lane active whose position is not within the span's size. */
static void check_lanes(Builder *b, const Span *span, Value *mask, Value *positions) {
    Value *is_outside = arith_cmpi(b, CMPI_UGE, positions, spread(b, span->size, mask));
    Value *is_wrong = all_of(b, flattened(b, mask), is_outside);
    Op *branch = scf_if_begin(b, vector_reduction(b, COMBINE_OR, is_wrong, NULL, 0), NO_TYPES);
    Value *wrong = arith_select(b, is_wrong, positions, arith_int(b, type_of(positions), 0));
    build_check(b, arith_bool(b, false), TRAP_OUT_OF_BOUNDS, span->message,
                VALUES(vector_reduction(b, COMBINE_MAXUI, wrong, NULL, 0), span->size));
    scf_if_end(b, branch, NO_VALUES);
}

/* Each lane's coordinate along dimension `k`, in row-major order. */
static Value *coordinates(Builder *b, Ints shape, size_t k) {
    Strides along = {0};
    along.items[k] = 1;
    Ints lanes = strided_lanes(b->context, shape, &along);
    size_t length = lanes.count * sizeof *lanes.items;
    Text data = {COPY_ARRAY(b->context->arena, char, lanes.items, length), length};
    const Type *type = vector_type(INTS((int64_t)lanes.count), index_type(b->context));
    return arith_constant(b, dense_attr(type, data));
}

static Span over_lanes(SpanCollector *access, Span span, Value *const *strides) {
    for (size_t k = 0; k < access->shape.count; k++)
        if (strides[k])
            widen_span(&access->b, &span, strides[k], access->last[k]);
    return span;
}

/* Asks for the active lanes, which lie `strides` apart; a NULL stride is 0. An irregular mask is
 * read only when the whole vector does not fit. */
static void ask_for_lanes(SpanCollector *access, Span span, Value *const *strides) {
    span = over_lanes(access, span, strides);
    Value *mask = access->irregular_mask;
    if (!mask) {
        ask(access, span);
        return;
    }
    if (prove_span(access->ranges, &span))
        return;
    Builder *b = &access->b;
    Value *overhangs = arith_binary(b, ARITH_XORI, span_fits(b, &span), arith_bool(b, true));
    Op *branch = scf_if_begin(b, overhangs, NO_TYPES);
    Value *positions = spread(b, span.start, mask);
    for (size_t k = 0; k < access->shape.count; k++)
        if (strides[k])
            positions = arith_addi(
                b, positions,
                arith_muli(b, coordinates(b, access->shape, k), spread(b, strides[k], mask)));
    check_lanes(b, &span, mask, positions);
    scf_if_end(b, branch, NO_VALUES);
}

/* Asks each dimension of the memref by itself. Lane dimension k runs along dimension along[k]. */
static Span along_dimension(SpanCollector *access, const IndexedAccess *parts, size_t dim,
                            const size_t *along, Value **strides) {
    for (size_t k = 0; k < access->shape.count; k++)
        strides[k] = along[k] == dim ? arith_index(&access->b, 1) : NULL;
    Value *size = size_value(access->ranges, parts->base, dim);
    return dimension_span(access, parts->indices.items[dim], size, dim);
}

static void ask_for_transfer(SpanCollector *access, const IndexedAccess *parts) {
    AffineMap map = op_attr(access->op, "permutation_map")->map;
    Ints order = transfer_order(access->b.context, map);
    int64_t *shape = NEW_ARRAY(access->b.context->scratch, int64_t, MAX_RANK);
    size_t along[MAX_RANK];
    DimSet padded = 0;
    for (size_t k = 0; k < order.count; k++) {
        size_t lane_dim = (size_t)order.items[k];
        shape[k] = size_of_dim(parts->vector, lane_dim);
        along[k] = (size_t)map.results[lane_dim]->value;
        padded |= (DimSet)!transfer_is_in_bounds(access->op, lane_dim) << along[k];
    }
    describe_lanes(access, (Ints){shape, order.count}, parts->mask);
    for (size_t dim = 0; dim < parts->indices.count; dim++) {
        Value *strides[MAX_RANK];
        Span span = along_dimension(access, parts, dim, along, strides);
        if (has_dim(padded, dim)) {
            span.size = arith_index(&access->b, INT64_MAX);
            span.message = arena_printf(access->b.context->scratch,
                                        "index {} is before the start of dimension %zu", dim);
        }
        if (has_dim(padded, dim) && !access->irregular_mask)
            ask(access, span);
        else
            ask_for_lanes(access, span, strides);
    }
}

/* The span of the element at `indices` among all that lie between the memref's first and last.
 * `strides` gets the memref's. */
static Span extent_span(SpanCollector *access, Value *memref, Values indices, Value **strides) {
    Builder *b = &access->b;
    bool is_dense = is_contiguous(type_of(memref));
    MixedList stated = is_dense ? (MixedList){0} : memref_metadata(b, memref).layout.strides;
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Value *position = zero, *extent = one, *is_filled = arith_bool(b, true);
    for (size_t d = indices.count; d-- > 0;) {
        Value *size = size_value(access->ranges, memref, d);
        strides[d] = is_dense ? extent : mixed_value(b, stated.items[d]);
        position = arith_addi(b, position, arith_muli(b, indices.items[d], strides[d]));
        if (is_dense) {
            extent = arith_muli(b, extent, size);
            continue;
        }
        Value *reach = arith_muli(b, arith_subi(b, size, one), strides[d]);
        Value *backwards = arith_subi(b, zero, reach);
        position = arith_addi(b, position, arith_binary(b, ARITH_MAXSI, backwards, zero));
        extent = arith_addi(b, extent, arith_binary(b, ARITH_MAXSI, reach, backwards));
        is_filled = all_of(b, is_filled, arith_cmpi(b, CMPI_SGT, size, zero));
    }
    return new_span(access, position, arith_select(b, is_filled, extent, zero),
                    "element {} is out of bounds for a memref that spans {} elements");
}

/* Whether that is proved; or else follows from `*precondition`, which is otherwise left NULL. */
static bool stays_in_each_dimension(SpanCollector *access, const IndexedAccess *parts,
                                    const size_t *along, Precondition **precondition) {
    Precondition *so_far = NULL;
    for (size_t dim = 0; dim < parts->indices.count; dim++) {
        Value *strides[MAX_RANK];
        Span span = along_dimension(access, parts, dim, along, strides);
        span = over_lanes(access, span, strides);
        if (!prove_span(access->ranges, &span) &&
            !find_premise(access->ranges, access->versioning, &span, &so_far))
            return false;
    }
    *precondition = so_far;
    return !so_far;
}

static Value *count_active(Builder *b, Value *mask) {
    Value *flags = flattened(b, mask);
    const Type *counts = with_element(type_of(flags), int_type(b->context, 32));
    flags = arith_cast(b, ARITH_EXTUI, flags, counts);
    return cast_to_index(b, vector_reduction(b, COMBINE_ADD, flags, NULL, 0));
}

/* What lies between the rows of a host's array is the host's, so a store must keep out of it. Gives
 * whether there are such gaps; NULL if there surely are none, or the access only reads. */
static Value *may_write_gaps(SpanCollector *access, const IndexedAccess *parts) {
    const Value *buffer = underlying_buffer(parts->base);
    if (!parts->stored || is_contiguous(type_of(parts->base)) ||
        (buffer->op && has_trait(buffer->op, OP_ALLOCATES)) || memory_kind(buffer) == MEMORY_GLOBAL)
        return NULL;
    Builder *b = &access->b;
    Value *strides[MAX_RANK], *count = arith_index(b, 1);
    for (size_t d = 0; d < parts->indices.count; d++)
        count = arith_muli(b, count, size_value(access->ranges, parts->base, d));
    return arith_cmpi(b, CMPI_SGT, extent_span(access, parts->base, parts->indices, strides).size,
                      count);
}

static void ask_for_row(SpanCollector *access, const IndexedAccess *parts, const size_t *along,
                        Value *only_if) {
    Builder *b = &access->b;
    for (size_t dim = 0; dim < parts->indices.count; dim++) {
        Value *strides[MAX_RANK];
        Span span = along_dimension(access, parts, dim, along, strides);
        if (only_if && access->irregular_mask) {
            span.start = arith_select(b, only_if, span.start, arith_index(b, 0));
            span.size = arith_select(b, only_if, span.size, arith_index(b, MAX_SIZE));
        } else if (only_if) {
            guard_span(b, &span, only_if);
        }
        ask_for_lanes(access, span, strides);
    }
}

/* A vector that lies along the last dimensions, and may run on from one row into the next. */
static void ask_for_block(SpanCollector *access, const IndexedAccess *parts) {
    const Type *memref = type_of(parts->base);
    size_t rank = rank_of(memref), along[MAX_RANK];
    size_t lane_rank = rank && !is_vector(memref->element) ? rank_of(parts->vector) : 0;
    if (lane_rank && access_pattern(access->op) == REACHES_COMPRESSED) {
        int64_t count = element_count(parts->vector);
        access->shape = (Ints){COPY_ARRAY(access->b.context->scratch, int64_t, &count, 1), 1};
        limit_lanes(access, 0, count_active(&access->b, parts->mask));
    } else {
        describe_lanes(access, (Ints){parts->vector->shape.items, lane_rank}, parts->mask);
    }
    assert(access->shape.count <= rank);
    for (size_t k = 0; k < access->shape.count; k++)
        along[k] = rank - access->shape.count + k;
    Precondition *precondition = NULL;
    if (stays_in_each_dimension(access, parts, along, &precondition))
        return;
    Value *strides[MAX_RANK];
    if (!strides_of(memref, &(Strides){0})) { /* so one row does not lead to the next */
        ask_for_row(access, parts, along, NULL);
        return;
    }
    Span span = extent_span(access, parts->base, parts->indices, strides);
    span.precondition = precondition;
    ask_for_lanes(access, span, strides + rank - access->shape.count);
    Value *has_gaps = may_write_gaps(access, parts);
    if (has_gaps)
        ask_for_row(access, parts, along, has_gaps);
}

static void check_scattered_in_row(SpanCollector *access, const IndexedAccess *parts,
                                   Value *offsets) {
    Builder *b = &access->b;
    for (size_t dim = 0; dim < parts->indices.count; dim++) {
        Value *size = size_value(access->ranges, parts->base, dim);
        Span span = dimension_span(access, parts->indices.items[dim], size, dim);
        Value *lanes = spread(b, span.start, offsets);
        check_lanes(b, &span, parts->mask,
                    dim + 1 < parts->indices.count ? lanes : arith_addi(b, lanes, offsets));
    }
}

static void ask_for_scattered(SpanCollector *access, const IndexedAccess *parts) {
    Builder *b = &access->b;
    Value *strides[MAX_RANK], *offsets = cast_to_index(b, flattened(b, parts->lane_offsets));
    if (!strides_of(type_of(parts->base), &(Strides){0})) {
        check_scattered_in_row(access, parts, offsets);
        return;
    }
    Value *has_gaps = may_write_gaps(access, parts);
    if (has_gaps) {
        Op *branch = scf_if_begin(b, has_gaps, NO_TYPES);
        check_scattered_in_row(access, parts, offsets);
        scf_if_end(b, branch, NO_VALUES);
    }
    Span span = extent_span(access, parts->base, parts->indices, strides);
    if (parts->indices.count)
        offsets = arith_muli(b, offsets, spread(b, strides[parts->indices.count - 1], offsets));
    check_lanes(b, &span, parts->mask, arith_addi(b, offsets, spread(b, span.start, offsets)));
}

/* The memref that holds all of the memory behind `view`, in order; NULL if that is not known. */
static Value *whole_buffer(Value *view) {
    const Type *element = type_of(view)->element;
    while (view->op && has_trait(view->op, OP_VIEW) && view_kind(view->op) != VIEW_BYTES &&
           view->index == 0)
        view = view->op->operands.items[0];
    const Type *type = type_of(view);
    if (!is_memref(type) || type->is_unranked || type->layout || type->element != element)
        return NULL;
    if (view->op)
        return memory_kind(view) != MEMORY_UNKNOWN ? view : NULL;
    const Op *function = owner_of(view->block);
    bool is_from_host = has_trait(function, OP_FUNCTION) && is_public(function) &&
                        view->block == body_of(function, 0);
    return is_from_host && rank_of(type) ? view : NULL;
}

/* The span of a view's elements among those of a dense memref. */
static Span reinterpreted_span(SpanCollector *access, Value *dense, const Slice *layout) {
    Builder *b = &access->b;
    Value *one = arith_index(b, 1), *capacity = one;
    for (size_t d = 0; d < rank_of(type_of(dense)); d++)
        capacity = arith_muli(b, capacity, size_value(access->ranges, dense, d));
    Span span = new_span(access, mixed_value(b, layout->offsets.items[0]), capacity,
                         "the view reaches element {} of a buffer that has {}");
    for (size_t d = 0; d < layout->sizes.count; d++) {
        Value *size = mixed_value(b, layout->sizes.items[d]);
        guard_span(b, &span, arith_cmpi(b, CMPI_SGE, size, one));
        widen_span(b, &span, mixed_value(b, layout->strides.items[d]), arith_subi(b, size, one));
    }
    return span;
}

static void look_up_result(SpanCollector *access) {
    Builder b = builder_after(access->op);
    require_in_buffer(&b, result_of(access->op), "the view reaches outside its buffer");
}

/* A result with no layout is dense, whatever strides the op gives it. */
static void require_dense(SpanCollector *access, const Slice *layout) {
    Builder *b = &access->b;
    Value *excused = has_no_elements(b, &layout->sizes), *one = arith_index(b, 1), *dense = one;
    for (size_t d = layout->sizes.count; d-- > 0;) {
        Value *size = mixed_value(b, layout->sizes.items[d]);
        Value *stride = mixed_value(b, layout->strides.items[d]);
        Value *is_free = any_of(b, excused, arith_cmpi(b, CMPI_EQ, size, one));
        build_check(b, any_of(b, arith_cmpi(b, CMPI_EQ, stride, dense), is_free),
                    TRAP_SHAPE_MISMATCH, "the view has a stride of {}, where its type implies {}",
                    VALUES(stride, dense));
        dense = arith_muli(b, dense, size);
    }
}

static void ask_for_reinterpretation(SpanCollector *access) {
    Value *source = operand(access->op, SUBVIEW_SOURCE), *whole = whole_buffer(source);
    Slice layout = slice_of(access->op);
    if (!type_of(result_of(access->op))->layout)
        require_dense(access, &layout);
    if (source->op && has_trait(source->op, OP_UNCHECKED))
        return; /* the text says here how much lies at a pointer */
    if (whole) {
        ask(access, reinterpreted_span(access, whole, &layout));
        return;
    }
    if (defined_by_view(source, VIEW_BASE))
        source = operand(source->op, 0);
    if (is_ranked(type_of(source)) && !type_of(source)->layout && rank_of(type_of(source))) {
        Span span = reinterpreted_span(access, source, &layout);
        if (prove_span(access->ranges, &span))
            return;
    }
    look_up_result(access);
}

/* The base of an empty or shifted memref need not be an element. */
static void ask_for_base(SpanCollector *access) {
    FOR_EACH_USE (use, result_of(access->op)) {
        Builder b = builder_before(use->user);
        if (has_trait(use->user, OP_READS | OP_WRITES) && !op_is(use->user, RT_IN_BUFFER))
            require_in_buffer(&b, result_of(access->op),
                              "the base of this memref is not an element");
    }
}

static void ask_for_access(SpanCollector *access, AccessPattern pattern) {
    IndexedAccess parts = indexed_access(access->op);
    if (pattern == REACHES_LANES)
        ask_for_position(access, type_of(parts.base), parts.indices);
    else if (!is_memref(type_of(parts.base)) ||
             (parts.mask && mask_state(parts.mask) == MASK_ALL_FALSE))
        return;
    else if (pattern == REACHES_ELEMENT)
        ask_for_element(access, parts.base, parts.indices);
    else if (pattern == REACHES_TRANSFER)
        ask_for_transfer(access, &parts);
    else if (pattern == REACHES_SCATTERED)
        ask_for_scattered(access, &parts);
    else
        ask_for_block(access, &parts);
}

bool may_have_spans(const Op *op) {
    return (access_pattern(op) || has_trait(op, OP_VIEW)) && !op_attr(op, IN_BOUNDS);
}

void collect_spans(Ranges *ranges, Versioning *versioning, Op *op, SpanList *spans) {
    SpanCollector access = {.ranges = ranges,
                            .versioning = versioning,
                            .spans = spans,
                            .op = op,
                            .b = builder_before(op)};
    ViewKind view = has_trait(op, OP_VIEW) ? view_kind(op) : VIEW_NONE;
    if (access_pattern(op))
        ask_for_access(&access, access_pattern(op));
    else if (view == VIEW_STRIDED)
        ask_for_reinterpretation(&access);
    else if (view == VIEW_RESHAPE && type_of(operand(op, RESHAPE_SOURCE))->is_unranked)
        look_up_result(&access); /* its source need not be dense */
    else if (view == VIEW_BASE)
        ask_for_base(&access);
}
