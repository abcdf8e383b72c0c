/* The run-time checks of the shapes of linalg's ops. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/kiln/span.h"
#include "dialects/linalg/interfaces.h"
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"

/* One dimension of one operand, which a map's result indexes. */
typedef struct IndexedDim {
    const AffineExpr *index;
    Values extents; /* of the loops */
    Span span;      /* with the dimension's size, and the guard that the nest runs at all */
} IndexedDim;

static bool check_linear_window(Builder *b, IndexedDim *window) {
    int64_t strides[MAX_LOOPS] = {0}, start = 0;
    const int64_t origin[MAX_LOOPS] = {0};
    if (!affine_evaluate(window->index, origin, NULL, &start))
        return false;
    for (size_t d = 0; d < window->extents.count; d++) {
        const AffineExpr *stride = affine_stride(window->index, d);
        if (!stride || !affine_evaluate(stride, origin, NULL, &strides[d]))
            return false;
    }
    window->span.start = arith_index(b, start);
    for (size_t d = 0; d < window->extents.count; d++)
        if (strides[d])
            widen_span(b, &window->span, arith_index(b, strides[d]),
                       arith_subi(b, window->extents.items[d], arith_index(b, 1)));
    check_span(&window->span);
    return true;
}

/* An index with a division may peak anywhere, so each is tried, unless check-bounds proves all. */
static void check_each_index(Builder *b, const IndexedDim *window) {
    const Span *span = &window->span;
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1), *point[MAX_LOOPS];
    Op *runs = scf_if_begin(b, span->guard ? span->guard : arith_bool(b, true), NO_TYPES);
    for (size_t d = 0; d < window->extents.count; d++)
        point[d] = affine_uses(window->index, AFFINE_DIM, d)
                       ? scf_for_begin(b, zero, window->extents.items[d], one, NO_VALUES).index
                       : zero;
    Value *index =
        expand_affine_expr(b, window->index, (Values){point, window->extents.count}, NO_VALUES);
    build_check(b, arith_cmpi(b, CMPI_ULT, index, span->size), span->trap, span->message,
                VALUES(index, span->size));
    while (owner_of(b->block) != runs)
        scf_for_end(b, loop_of(owner_of(b->block)), NO_VALUES);
    scf_if_end(b, runs, NO_VALUES);
}

static void check_window(const ShapeCheck *s, IndexedDim window, size_t position, size_t dim) {
    Builder *b = s->b;
    window.span = (Span){
        .size = mixed_value(b, mixed_size(b, s->op->operands.items[position], dim)),
        .trap = TRAP_SHAPE_MISMATCH,
        .message =
            arena_printf(b->context->scratch,
                         "index {} is out of bounds for dimension %zu of operand #%zu, of size {}",
                         dim, position),
        .location = s->op->location,
        .before = s->op,
    };
    for (size_t d = 0; d < window.extents.count; d++)
        guard_span(b, &window.span,
                   arith_cmpi(b, CMPI_SGT, window.extents.items[d], arith_index(b, 0)));
    if (!check_linear_window(b, &window))
        check_each_index(b, &window);
}

static bool is_static_projection(const Structured *nest) {
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        const Type *type = type_of(nest_operand(nest, i));
        if (is_array(type) && !(has_static_shape(type) && affine_is_projection(nest->maps[i])))
            return false;
    }
    return true;
}

void check_structured(const ShapeCheck *s) {
    Structured nest;
    if (!as_structured(s->op, &nest) || (is_static_projection(&nest) && static_shapes_agree(&nest)))
        return;
    Value *extents[MAX_LOOPS];
    Mixed sizes[MAX_LOOPS];
    for (size_t d = 0; d < nest.loop_count; d++)
        sizes[d] = mixed_of(extents[d] = loop_extent(s->b, &nest, d));
    for (size_t i = 0; i < nest_operand_count(&nest); i++) {
        Value *array = nest_operand(&nest, i);
        const char *name = arena_printf(s->b->context->scratch, "operand #%zu", i);
        for (size_t dim = 0; is_array(type_of(array)) && dim < nest.maps[i].count; dim++) {
            const AffineExpr *index = nest.maps[i].results[dim];
            if (index->kind == AFFINE_DIM)
                require_size_of(s, name, array, dim, sizes[index->value]);
            else
                check_window(s, (IndexedDim){.index = index, .extents = {extents, nest.loop_count}},
                             i, dim);
        }
    }
}

void check_tiling(const ShapeCheck *s) {
    Builder *b = s->b;
    Tiling tiling = tiling_of(s->op);
    MixedList tiles = mixed_list(tiling.static_tiles, tiling.dynamic_tiles);
    MixedList counts = mixed_sizes(b, tiling.plain);
    bool needs_whole_tiles = op_is(s->op, LINALG_PACK) && !operand(s->op, PACK_PADDING);
    Value *zero = arith_index(b, 0);
    for (size_t t = 0; t < tiles.count; t++) {
        size_t dim = (size_t)tiling.tiled.items[t];
        Value *tile = mixed_value(b, tiles.items[t]), *size = mixed_value(b, counts.items[dim]);
        require_that(s, arith_cmpi(b, CMPI_SGT, tile, zero), TRAP_SHAPE_MISMATCH, VALUES(tile),
                     "the tile size {} is not positive");
        require_size_of(s, "the packed array", tiling.packed, counts.count + t, tiles.items[t]);
        if (needs_whole_tiles)
            require_that(
                s, arith_cmpi(b, CMPI_EQ, arith_binary(b, ARITH_REMUI, size, tile), zero),
                TRAP_SHAPE_MISMATCH, VALUES(size, tile),
                "dimension %zu has size {}, which tiles of {} cannot cover without padding", dim);
        counts.items[dim] = mixed_of(arith_binary(b, ARITH_CEILDIVUI, size, tile));
    }
    for (size_t d = 0; d < counts.count; d++)
        require_size_of(s, "the packed array", tiling.packed, d, counts.items[tiling.outer[d]]);
}
