/* Guards each op whose operands' sizes might not suit it at run time.
 * Runs on tensors and buffers before any rewrite, so that later passes may take sizes to agree. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/tensor.h"
#include "passes/checks/shapes.h"
#include "passes/passes.h"

/* For an op whose first two operands are a source and a destination. */
static void check_copy(const Shapes *s) {
    require_same_shape(s, "the destination", s->op->operands.items[1], s->op->operands.items[0]);
}

static void check_dim(const Shapes *s) {
    Value *source = operand(s->op, DIM_SOURCE), *dim = operand(s->op, DIM_INDEX);
    int64_t constant;
    if (constant_i64(dim, &constant) && (uint64_t)constant < rank_of(type_of(source)))
        return;
    Value *rank = rank_value(s->b, source);
    require_that(s, arith_cmpi(s->b, CMPI_ULT, dim, rank), TRAP_OUT_OF_BOUNDS, VALUES(dim, rank),
                 "dimension {} is out of bounds for an array of rank {}");
}

static void check_new_tensor(const Shapes *s) {
    Values sizes = operands(s->op, op_is(s->op, TENSOR_SPLAT) ? SPLAT_SIZES : 0);
    for (size_t i = 0; i < sizes.count; i++)
        require_that(s, arith_cmpi(s->b, CMPI_SGE, sizes.items[i], arith_index(s->b, 0)),
                     TRAP_ALLOCATION, VALUES(sizes.items[i]), "the size {} is negative");
}

static void check_concat(const Shapes *s) {
    Values inputs = s->op->operands;
    size_t joined = (size_t)op_int(s->op, "dim", 0);
    MixedList sizes = mixed_sizes(s->b, inputs.items[0]);
    for (size_t i = 1; i < inputs.count; i++) {
        const char *name = arena_printf(s->b->context->scratch, "operand #%zu", i);
        for (size_t d = 0; d < sizes.count; d++) {
            Mixed size = mixed_size(s->b, inputs.items[i], d);
            if (d == joined)
                sizes.items[d] = mixed_add(s->b, sizes.items[d], size);
            else
                require_size(s, name, d, size, sizes.items[d]);
        }
    }
    for (size_t d = 0; d < sizes.count; d++)
        require_result_size(s, d, sizes.items[d]);
}

static void check_pad(const Shapes *s) {
    MixedList low = pad_low(s->op), high = pad_high(s->op);
    for (size_t d = 0; d < low.count; d++) {
        require_natural(s, "padding", low.items[d]);
        require_natural(s, "padding", high.items[d]);
        Mixed added = mixed_add(s->b, low.items[d], high.items[d]);
        Mixed size = mixed_add(s->b, mixed_size(s->b, operand(s->op, PAD_SOURCE), d), added);
        require_natural(s, "overflowed padding", added);
        require_natural(s, "overflowed size", size);
        require_result_size(s, d, size);
    }
}

/* The source has a piece for each coordinate, of the destination's sizes where it is not indexed.
 */
static void check_scatter(const Shapes *s) {
    Value *source = operand(s->op, TENSOR_SCATTER_SOURCE);
    Value *dest = operand(s->op, TENSOR_SCATTER_DEST);
    Value *indices = operand(s->op, TENSOR_SCATTER_INDICES);
    size_t dim = 0, leading = rank_of(type_of(indices)) - 1, rank = rank_of(type_of(dest));
    for (; dim < leading; dim++)
        require_size_of(s, "the source", source, dim, mixed_size(s->b, indices, dim));
    Ints indexed = op_ints(s->op, "scatter_dims");
    bool keeps_units = rank_of(type_of(source)) == leading + rank;
    for (size_t d = 0, next = 0; d < rank; d++) {
        if (next < indexed.count && (size_t)indexed.items[next] == d) {
            next++;
            dim += keeps_units;
        } else {
            require_size_of(s, "the source", source, dim++, mixed_size(s->b, dest, d));
        }
    }
}

typedef void (*ShapeRule)(const Shapes *s);

static ShapeRule rule_for(const Op *op) {
    static const struct {
        OpCode code;
        ShapeRule rule;
    } rules[] = {
        {BUFFERIZATION_ALLOC_TENSOR, check_new_tensor},
        {BUFFERIZATION_CLONE, check_cast},
        {BUFFERIZATION_MATERIALIZE_IN_DESTINATION, check_copy},
        {LINALG_GENERIC, check_structured},
        {LINALG_PACK, check_tiling},
        {LINALG_SOFTMAX, check_copy},
        {LINALG_UNPACK, check_tiling},
        {MEMREF_ASSUME_ALIGNMENT, check_alignment},
        {MEMREF_CAST, check_cast},
        {MEMREF_COLLAPSE_SHAPE, check_collapse_shape},
        {MEMREF_COPY, check_copy},
        {MEMREF_DIM, check_dim},
        {MEMREF_EXPAND_SHAPE, check_expand_shape},
        {MEMREF_REINTERPRET_CAST, check_reinterpret_cast},
        {MEMREF_RESHAPE, check_reshape},
        {MEMREF_SUBVIEW, check_slice},
        {MEMREF_VIEW, check_byte_view},
        {TENSOR_BITCAST, check_cast},
        {TENSOR_CAST, check_cast},
        {TENSOR_CONCAT, check_concat},
        {TENSOR_DIM, check_dim},
        {TENSOR_EMPTY, check_new_tensor},
        {TENSOR_EXPAND_SHAPE, check_expand_shape},
        {TENSOR_EXTRACT_SLICE, check_slice},
        {TENSOR_GENERATE, check_new_tensor},
        {TENSOR_INSERT_SLICE, check_insert_slice},
        {TENSOR_PAD, check_pad},
        {TENSOR_PARALLEL_INSERT_SLICE, check_insert_slice},
        {TENSOR_RESHAPE, check_reshape},
        {TENSOR_SCATTER, check_scatter},
        {TENSOR_SPLAT, check_new_tensor},
    };
    for (size_t i = 0; DIALECT_OF(op->code) >= DIALECT_MEMREF && i < COUNT_OF(rules); i++)
        if (rules[i].code == op->code)
            return rules[i].rule;
    return NULL;
}

static Status check_shapes(Pass *pass, Op *function) {
    WALK (op, function) {
        ShapeRule rule = rule_for(op);
        if (!rule)
            continue;
        Op *place = op_is(op, TENSOR_PARALLEL_INSERT_SLICE) ? parent_of(op) : op;
        Builder b = builder_before(place);
        b.location = op->location;
        rule(&(Shapes){&b, op, pass->options->bounds_checks});
    }
    return STATUS_OK;
}

const PassDef check_shapes_pass = {
    .name = "check-shapes",
    .summary = "Guards the ops whose operands' sizes might not suit them.",
    .on_function = check_shapes,
};
