/* Rewrites the ops that make whole arrays but are not one loop nest as generics, empty tensors,
 * slices and reshapes. Needs their run-time shapes to have been checked. */
#include <math.h>

#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/math/math.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/rearrange.h"
#include "dialects/tensor/tensor.h"
#include "passes/linalg/decompose.h"
#include "passes/passes.h"

/* Up to this many elements, one fill of a padded tensor costs less than one for each border. */
enum { SMALL_PAD_ELEMENTS = 1024 };

typedef struct Decomposer {
    Builder builder;
    bool is_tuned, is_strict;
} Decomposer;

static Mixed mixed_sub(Builder *b, Mixed lhs, Mixed rhs) {
    return mixed_add(b, lhs, mixed_mul(b, rhs, mixed_int(-1)));
}

/* `sizes` may be more or less static than `type`. */
static Value *empty_of_type(Builder *b, const Type *type, const MixedList *sizes) {
    ValueList dynamic = {0};
    for (size_t dim = 0; dim < sizes->count; dim++)
        if (size_of_dim(type, dim) == DYNAMIC)
            PUSH(b->context->scratch, &dynamic, mixed_value(b, sizes->items[dim]));
    return tensor_empty(b, type, VALUES_OF(dynamic));
}

/* Softmax. */

/* Ends a generic of one output, and gives what holds that output now. */
static Value *end_step(Builder *b, Op *generic, Value *yielded) {
    Value *result = linalg_pointwise_end(b, generic, yielded);
    return result ? result : operand(generic, STRUCTURED_OUTPUTS);
}

/* Begins a generic whose operands each have all `rank` dimensions, or all but `dim`. The last is
 * the output. */
static Op *begin_step(Builder *b, Values operands, size_t rank, size_t dim) {
    AffineMap maps[3];
    for (size_t i = 0; i < operands.count; i++) {
        bool is_whole = rank_of(type_of(operands.items[i])) == rank;
        maps[i] = map_of_loops(b->context, rank, all_loops(rank) & ~((uint32_t)!is_whole << dim));
    }
    size_t last = operands.count - 1;
    return linalg_generic_begin(
        b, &(Structured){.inputs = values_slice(operands, 0, last),
                         .outputs = values_from(operands, last),
                         .maps = maps,
                         .loop_count = rank,
                         .reductions = (uint32_t)(maps[last].count < rank) << dim});
}

static Value *element_as(Builder *b, size_t number, const Type *type) {
    return linalg_convert(b, argument(b->block, number), type, false);
}

/* Into a new tensor or memref, whichever `array` is. */
static Value *reduce_along(Builder *b, Value *array, size_t dim, const Type *element,
                           OpCode combine, double initial) {
    const Type *type = type_of(array);
    MixedList sizes = {0};
    for (size_t d = 0; d < rank_of(type); d++)
        if (d != dim)
            sizes.items[sizes.count++] = mixed_size(b, array, d);
    Value *rows = (is_tensor(type) ? tensor_empty_of : memref_alloc_of)(b, &sizes, element);
    Value *filled = linalg_fill(b, arith_float(b, element, initial), rows);
    Op *step = begin_step(b, VALUES(array, filled ? filled : rows), rank_of(type), dim);
    return end_step(b, step,
                    arith_binary(b, combine, element_as(b, 0, element), argument(b->block, 1)));
}

/* A narrow softmax works in f32, and rounds only the powers and the results. */
static Value *decompose_softmax(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Value *input = operand(op, STRUCTURED_INPUTS), *output = operand(op, STRUCTURED_OUTPUTS);
    size_t rank = rank_of(type_of(input)), dim = (size_t)op_int(op, "dimension", 0);

    const Type *given = type_of(input)->element, *wide = given;
    if (given->width < 32 && !d->is_strict)
        wide = float_type(b->context, FLOAT_F32);

    Value *greatest =
        reduce_along(b, input, dim, wide, ARITH_MAXNUMF, least_float(wide->float_kind));
    Op *step = begin_step(b, VALUES(input, greatest, output), rank, dim);
    Value *shifted = arith_binary(b, ARITH_SUBF, element_as(b, 0, wide), argument(b->block, 1));
    Value *power = BUILD_VALUE(b, MATH_EXP, .operands = VALUES(shifted));
    Value *powers = end_step(b, step, linalg_convert(b, power, given, false));
    Value *sum = reduce_along(b, powers, dim, wide, ARITH_ADDF, 0);
    step = begin_step(b, VALUES(sum, powers), rank, dim);
    Value *share = arith_binary(b, ARITH_DIVF, element_as(b, 1, wide), argument(b->block, 0));
    end_step(b, step, linalg_convert(b, share, given, false));
    if (step->results.count)
        return result_of(step);
    BUILD(b, MEMREF_DEALLOC, .operands = VALUES(greatest));
    BUILD(b, MEMREF_DEALLOC, .operands = VALUES(sum));
    return NULL;
}

/* Generate, splat, pad and concat. */

/* Where the elements of a new tensor come from: a scalar, or else a body that takes indices. */
typedef struct Filler {
    Value *scalar;
    const Block *body;
} Filler;

static Filler filler_of(Builder *b, const Op *op) {
    Value *scalar = uniform_yield(op);
    const Block *body = body_of(op, 0);
    bool is_alone = body->first == body->last ||
                    (scalar && body->first == scalar->op && body->first->next == body->last);
    if (!scalar || !is_alone)
        return (Filler){.body = body};
    return (Filler){.scalar = is_defined_within(scalar, op) ? arith_constant(b, constant_of(scalar))
                                                            : scalar};
}

/* `dest` is the part of the whole that starts at `offsets`; or all of it, if that is NULL. */
static Value *fill_with(Builder *b, Filler filler, Value *dest, const MixedList *offsets) {
    if (filler.scalar)
        return linalg_fill(b, filler.scalar, dest);
    Op *generic = linalg_pointwise_begin(b, NO_VALUES, dest);
    Value *indices[MAX_RANK];
    size_t rank = rank_of(type_of(dest));
    for (size_t dim = 0; dim < rank; dim++) {
        indices[dim] = linalg_index(b, dim);
        if (offsets)
            indices[dim] = arith_addi(b, indices[dim], mixed_value(b, offsets->items[dim]));
    }
    Map mapping = {.arena = b->context->scratch};
    Values yielded = build_block_copy(b, filler.body, (Values){indices, rank}, &mapping);
    return linalg_pointwise_end(b, generic, yielded.items[0]);
}

static Value *decompose_generate(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Value *dest = tensor_empty(b, type_of(result_of(op)), op->operands);
    return fill_with(b, filler_of(b, op), dest, NULL);
}

static Value *decompose_splat(Decomposer *d, Op *op) {
    Value *dest = tensor_empty(&d->builder, type_of(result_of(op)), operands(op, SPLAT_SIZES));
    return linalg_fill(&d->builder, operand(op, SPLAT_INPUT), dest);
}

static bool is_empty(const Slice *slice) {
    for (size_t dim = 0; dim < slice->sizes.count; dim++)
        if (mixed_is(slice->sizes.items[dim], 0))
            return true;
    return false;
}

static Value *insert(Builder *b, Value *part, Value *whole, const Slice *slice) {
    return is_empty(slice) ? whole : tensor_insert_slice(b, part, whole, slice);
}

static Value *fill_slice(Builder *b, Filler filler, Value *whole, const Slice *slice) {
    if (is_empty(slice))
        return whole;
    Value *part = fill_with(b, filler, tensor_extract_slice(b, whole, slice, 0), &slice->offsets);
    return tensor_insert_slice(b, part, whole, slice);
}

/* Puts `source` at `low` in `dest`, which has `sizes`, and fills the rest. */
static Value *pad_into(Decomposer *d, Value *source, Value *dest, const MixedList *low,
                       const MixedList *sizes, Filler filler) {
    Builder *b = &d->builder;
    MixedList inner_sizes = mixed_sizes(b, source);
    Slice inner = slice_from_origin(&inner_sizes);
    inner.offsets = *low;
    int64_t count = element_count(type_of(dest));
    if (filler.scalar && (!d->is_tuned || (count != DYNAMIC && count <= SMALL_PAD_ELEMENTS)))
        return insert(b, source, linalg_fill(b, filler.scalar, dest), &inner);

    Value *padded = insert(b, source, dest, &inner);
    Slice border = slice_from_origin(sizes);
    for (size_t dim = 0; dim < sizes->count; dim++) {
        Mixed *offset = &border.offsets.items[dim], *size = &border.sizes.items[dim];
        *size = low->items[dim];
        padded = fill_slice(b, filler, padded, &border);
        *offset = mixed_add(b, low->items[dim], inner_sizes.items[dim]);
        *size = mixed_equal(*offset, sizes->items[dim]) ? mixed_int(0)
                                                        : mixed_sub(b, sizes->items[dim], *offset);
        padded = fill_slice(b, filler, padded, &border);
        *offset = low->items[dim];
        *size = inner_sizes.items[dim];
    }
    return padded;
}

static Value *decompose_pad(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Value *source = operand(op, PAD_SOURCE);
    MixedList low = pad_low(op), high = pad_high(op), sizes = mixed_sizes(b, source);
    for (size_t dim = 0; dim < sizes.count; dim++)
        sizes.items[dim] =
            mixed_add(b, mixed_add(b, low.items[dim], sizes.items[dim]), high.items[dim]);
    Value *dest = empty_of_type(b, type_of(result_of(op)), &sizes);
    return pad_into(d, source, dest, &low, &sizes, filler_of(b, op));
}

static Value *decompose_concat(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    size_t dim = (size_t)op_int(op, "dim", 0), count = op->operands.count;
    Mixed *starts = NEW_ARRAY(b->context->scratch, Mixed, count + 1);
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = mixed_add(b, starts[i], mixed_size(b, op->operands.items[i], dim));
    MixedList sizes = mixed_sizes(b, op->operands.items[0]);
    sizes.items[dim] = starts[count];
    Value *whole = empty_of_type(b, type_of(result_of(op)), &sizes);
    for (size_t i = 0; i < count; i++) {
        sizes = mixed_sizes(b, op->operands.items[i]);
        Slice part = slice_from_origin(&sizes);
        part.offsets.items[dim] = starts[i];
        whole = insert(b, op->operands.items[i], whole, &part);
    }
    return whole;
}

/* Pack and unpack: a reshape that splits each tiled dimension in two, and a transposition. */

typedef struct PackedSplit {
    Reassociation groups;
    MixedList sizes; /* of the split tensor */
    AffineMap map;   /* from the packed tensor's dimensions to the split one's */
    MixedList padded_sizes;
} PackedSplit;

static PackedSplit split_of(Builder *b, const Tiling *tiling) {
    size_t rank = rank_of(type_of(tiling->plain));
    MixedList packed = mixed_sizes(b, tiling->packed);
    PackedSplit split = {.groups.count = rank, .padded_sizes.count = rank};
    int64_t picks[MAX_RANK];
    for (size_t dim = 0; dim < rank; dim++) {
        Mixed padded = mixed_int(1);
        for (size_t p = 0; p < packed.count; p++) {
            if ((size_t)(p < rank ? tiling->outer[p] : tiling->tiled.items[p - rank]) != dim)
                continue;
            picks[split.sizes.count] = (int64_t)p;
            split.sizes.items[split.sizes.count++] = packed.items[p];
            padded = mixed_mul(b, padded, packed.items[p]);
        }
        split.groups.starts[dim + 1] = split.sizes.count;
        split.padded_sizes.items[dim] = padded;
    }
    split.map = affine_pick_map(b->context, packed.count, (Ints){picks, packed.count});
    return split;
}

static Value *transpose_into(Builder *b, Value *source, Value *dest, AffineMap dest_to_source) {
    AffineMap maps[] = {dest_to_source, affine_identity_map(b->context, dest_to_source.count)};
    Op *generic = linalg_generic_begin(b, &(Structured){.inputs = VALUES(source),
                                                        .outputs = VALUES(dest),
                                                        .maps = maps,
                                                        .loop_count = dest_to_source.count});
    return linalg_pointwise_end(b, generic, argument(b->block, 0));
}

static Value *decompose_pack(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Tiling tiling = tiling_of(op);
    PackedSplit split = split_of(b, &tiling);
    Value *plain = tiling.plain, *padding = operand(op, PACK_PADDING);
    Ints shape = collapsed_shape(b->context, static_part(b->context, &split.sizes), &split.groups);
    const Type *padded = tensor_type(shape, type_of(plain)->element);
    if (padding && (padded != type_of(plain) || !has_static_shape(padded))) {
        Value *dest = empty_of_type(b, padded, &split.padded_sizes);
        plain = pad_into(d, plain, dest, &(MixedList){.count = shape.count}, &split.padded_sizes,
                         (Filler){.scalar = padding});
    }
    if (tiling.tiled.count)
        plain = tensor_expand_shape(b, tensor_cast(b, plain, padded), &split.groups, &split.sizes);
    return transpose_into(b, plain, tiling.packed, split.map);
}

static Value *decompose_unpack(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Tiling tiling = tiling_of(op);
    PackedSplit split = split_of(b, &tiling);
    const Type *type = type_of(tiling.plain);
    AffineMap inverse;
    affine_invert(b->context, split.map, &inverse);
    Value *plain =
        transpose_into(b, tiling.packed, tensor_empty_of(b, &split.sizes, type->element), inverse);
    if (tiling.tiled.count)
        plain = tensor_collapse_shape(b, plain, &split.groups);
    MixedList sizes = mixed_sizes(b, tiling.plain);
    Slice kept = slice_from_origin(&sizes);
    return tensor_extract_slice(b, plain, &kept, 0);
}

/* Gather and scatter move slices between a whole tensor and a batch of them. */

typedef struct Batch {
    Value *coordinates; /* its last dimension runs over `dims` */
    Ints dims;
    size_t rank, whole_rank; /* of the batch, without the slices' dimensions; and of the whole */
    bool drops_dims;         /* the slices lack `dims`, rather than have size 1 in them */
} Batch;

static Batch batch_of(Value *coordinates, Ints dims, const Type *whole, const Type *slices) {
    size_t rank = rank_of(type_of(coordinates)) - 1;
    return (Batch){coordinates, dims, rank, rank_of(whole),
                   rank_of(slices) < rank + rank_of(whole)};
}

/* The position of `dim` in the batch's `dims`, or their count. */
static size_t coordinate_for(const Batch *batch, size_t dim) {
    size_t k = 0;
    while (k < batch->dims.count && (size_t)batch->dims.items[k] != dim)
        k++;
    return k;
}

/* The indices in the whole of the element at `point` in the slices. */
static Values place_in_whole(Builder *b, const Batch *batch, Value *const *point) {
    Value **place = NEW_ARRAY(b->context->scratch, Value *, batch->whole_rank);
    for (size_t dim = 0, next = batch->rank; dim < batch->whole_rank; dim++) {
        size_t k = coordinate_for(batch, dim);
        if (k == batch->dims.count) {
            place[dim] = point[next++];
            continue;
        }
        next += !batch->drops_dims;
        Values at = values_join(b->context, (Values){point, batch->rank},
                                VALUES(arith_index(b, (int64_t)k)));
        place[dim] = cast_to_index(b, tensor_extract(b, batch->coordinates, at));
    }
    return (Values){place, batch->whole_rank};
}

static Value *decompose_gather(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Value *source = operand(op, TENSOR_GATHER_SOURCE), *point[MAX_RANK];
    const Type *type = type_of(result_of(op));
    Batch batch = batch_of(operand(op, TENSOR_GATHER_INDICES), op_ints(op, "gather_dims"),
                           type_of(source), type);
    MixedList sizes = mixed_sizes(b, batch.coordinates);
    sizes.count = batch.rank;
    for (size_t dim = 0; dim < batch.whole_rank; dim++) {
        if (coordinate_for(&batch, dim) == batch.dims.count)
            sizes.items[sizes.count++] = mixed_size(b, source, dim);
        else if (!batch.drops_dims)
            sizes.items[sizes.count++] = mixed_int(1);
    }
    Op *generic = linalg_pointwise_begin(b, NO_VALUES, empty_of_type(b, type, &sizes));
    for (size_t dim = 0; dim < sizes.count; dim++)
        point[dim] = linalg_index(b, dim);
    return linalg_pointwise_end(b, generic,
                                tensor_extract(b, source, place_in_whole(b, &batch, point)));
}

static Value *decompose_scatter(Decomposer *d, Op *op) {
    Builder *b = &d->builder;
    Value *source = operand(op, TENSOR_SCATTER_SOURCE), *whole = operand(op, TENSOR_SCATTER_DEST);
    Batch batch = batch_of(operand(op, TENSOR_SCATTER_INDICES), op_ints(op, "scatter_dims"),
                           type_of(whole), type_of(source));
    MixedList sizes = mixed_sizes(b, source);
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1), *point[MAX_RANK];
    Loop loops[MAX_RANK];
    for (size_t dim = 0; dim < sizes.count; dim++) {
        loops[dim] = scf_for_begin(b, zero, mixed_value(b, sizes.items[dim]), one, VALUES(whole));
        point[dim] = loops[dim].index;
        whole = loops[dim].carried.items[0];
    }
    Value *item = tensor_extract(b, source, (Values){point, sizes.count});
    whole = tensor_insert(b, item, whole, place_in_whole(b, &batch, point));
    for (size_t dim = sizes.count; dim-- > 0;)
        whole = scf_for_end(b, loops[dim], VALUES(whole)).items[0];
    return whole;
}

/* Each gives the op's result, in a type that casts to it; or NULL, if it has none. */
static const struct {
    OpCode code;
    Value *(*decompose)(Decomposer *d, Op *op);
} decompositions[] = {
    {LINALG_SOFTMAX, decompose_softmax}, {LINALG_PACK, decompose_pack},
    {LINALG_UNPACK, decompose_unpack},   {TENSOR_CONCAT, decompose_concat},
    {TENSOR_GATHER, decompose_gather},   {TENSOR_GENERATE, decompose_generate},
    {TENSOR_PAD, decompose_pad},         {TENSOR_SCATTER, decompose_scatter},
    {TENSOR_SPLAT, decompose_splat},
};

static void decompose_op(Pass *pass, Op *op) {
    for (size_t i = 0; i < COUNT_OF(decompositions); i++) {
        if (decompositions[i].code != op->code)
            continue;
        Decomposer d = {builder_before(op), pass->options->opt_level > 0, pass->options->strict_fp};
        Value *result = decompositions[i].decompose(&d, op);
        if (result)
            replace_uses(result_of(op), tensor_cast(&d.builder, result, type_of(result_of(op))));
        op_erase(op);
    }
}

void decompose_ops(Pass *pass, Op *function, bool keeps_views) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = ops.count; i-- > 0;) /* what is in a body comes before the body is copied */
        if (!keeps_views || !as_rearrangement(ops.items[i], &(Rearrangement){0}))
            decompose_op(pass, ops.items[i]);
}

static Status decompose(Pass *pass, Op *function) {
    decompose_ops(pass, function, false);
    return STATUS_OK;
}

const PassDef decompose_pass = {
    .name = "decompose",
    .summary = "Rewrites softmax, pack, pad, concat and their kin as generics and slices.",
    .on_function = decompose,
};
