/* Products and convolutions. */
#include "passes/legalize/products.h"
#include "passes/legalize/stablehlo/lowering.h"

static ProductTypes product_types(const Op *op) {
    return (ProductTypes){operand_element(op, 0), operand_element(op, op->operands.count > 1),
                          result_element(op)};
}

/* Groups take a dimension of their own. */
static bool has_spare_dim(const Op *op) {
    return rank_of(type_of(operand(op, HLO_LHS))) < MAX_RANK ||
           !op_unsupported(op, "needs a rank below %d", MAX_RANK);
}

/* The loops from `first` on are the batch, the left operand's own dimensions, the right's, and the
 * summed ones. A dimension of groups is labelled by the loop after those. */
static Contraction label_dot(const Op *op, const DotDims *dims, int64_t first) {
    Ints batch[] = {dims->lhs_batching_dimensions, dims->rhs_batching_dimensions};
    Ints summed[] = {dims->lhs_contracting_dimensions, dims->rhs_contracting_dimensions};
    size_t rank = rank_of(type_of(result_of(op))), loop_count = rank + summed[0].count;
    int64_t next = first + (int64_t)batch[0].count;
    Ints labels[2];
    for (size_t side = 0; side < 2; side++) {
        int64_t *loops = NEW_ARRAY(context_of(op)->scratch, int64_t, MAX_RANK);
        DimSet groups = side == HLO_RHS ? dim_set(dims->rhs_group_dimensions) : 0;
        labels[side] = (Ints){loops, rank_of(type_of(operand(op, side)))};
        for (size_t d = 0; d < labels[side].count; d++)
            if (!has_dim(dim_set(batch[side]) | dim_set(summed[side]), d))
                loops[d] = has_dim(groups, d) ? (int64_t)loop_count++ : next++;
        for (size_t i = 0; i < batch[side].count; i++)
            loops[batch[side].items[i]] = first + (int64_t)i;
        for (size_t i = 0; i < summed[side].count; i++)
            loops[summed[side].items[i]] = (int64_t)(rank + i);
    }
    return (Contraction){product_types(op), labels[0], labels[1], rank, loop_count};
}

static Value *lower_dot(Legalizer *l, const Op *op, Values in) {
    DotDims dims = hlo_dot_dims(op);
    Contraction contraction = label_dot(op, &dims, 0);
    return build_contraction(l->b, in.items[HLO_LHS], in.items[HLO_RHS], &contraction);
}

/* From the loops over the left operand and then the groups, to a group's size. The sizes may differ
 * along the batch, and along the dimensions of the ragged one's kind that come before it. */
static AffineMap group_size_map(const Op *op, const DotDims *dims) {
    Arena *scratch = context_of(op)->scratch;
    Ints batch = dims->lhs_batching_dimensions, summed = dims->lhs_contracting_dimensions;
    size_t rank = rank_of(type_of(operand(op, CHLO_RAGGED_LHS)));
    bool is_summed = dim_set(summed) & dim_set(dims->lhs_ragged_dimensions);
    IntList picks = {0};
    for (size_t i = 0; i < batch.count; i++)
        PUSH(scratch, &picks, batch.items[i]);
    for (size_t i = 0; is_summed && i < summed.count; i++)
        PUSH(scratch, &picks, summed.items[i]);
    for (size_t d = 0; d < rank; d++)
        if (!has_dim(dim_set(batch) | dim_set(summed), d))
            PUSH(scratch, &picks, (int64_t)d);
    picks.count = rank_of(type_of(operand(op, CHLO_RAGGED_GROUP_SIZES))) - 1;
    PUSH(scratch, &picks, (int64_t)rank);
    return affine_pick_map(context_of(op), rank + 1, INTS_OF(picks));
}

/* The left operand once for each group, along a new last dimension, and zero outside the group. */
static Value *mask_by_group(Builder *b, const Op *op, const DotDims *dims, Values in) {
    Value *lhs = in.items[CHLO_RAGGED_LHS];
    const Type *i64 = int_type(b->context, 64), *element = type_of(lhs)->element;
    Value *counts = convert_array(b, in.items[CHLO_RAGGED_GROUP_SIZES],
                                  operand_element(op, CHLO_RAGGED_GROUP_SIZES), i64);
    size_t last = rank_of(type_of(counts)) - 1, rank = rank_of(type_of(lhs));
    Value *ends = build_scan(b, VALUES(counts), last, false, sum_reducer(b, i64)).items[0];
    MixedList sizes = mixed_sizes(b, lhs);
    append_size(&sizes, mixed_size(b, counts, last));
    AffineMap maps[] = {map_of_loops(b->context, rank + 1, all_loops(rank)),
                        group_size_map(op, dims), group_size_map(op, dims),
                        affine_identity_map(b->context, rank + 1)};
    Op *generic = linalg_generic_begin(
        b, &(Structured){.inputs = VALUES(lhs, ends, counts),
                         .outputs = VALUES(tensor_empty_of(b, &sizes, element)),
                         .maps = maps,
                         .loop_count = rank + 1});
    Value *at = convert_to(b, linalg_index(b, (size_t)dims->lhs_ragged_dimensions.items[0]), i64);
    Value *count = argument(b->block, 2), *start = arith_subi(b, argument(b->block, 1), count);
    Value *is_member = arith_cmpi(b, CMPI_ULT, arith_subi(b, at, start), count);
    return linalg_pointwise_end(
        b, generic, arith_select(b, is_member, argument(b->block, 0), number(b, element, 0)));
}

static Value *lower_ragged_dot(Legalizer *l, const Op *op, Values in) {
    DotDims dims = hlo_dot_dims(op);
    DimSet ragged = dim_set(dims.lhs_ragged_dimensions);
    if (ragged & dim_set(dims.lhs_batching_dimensions))
        return lower_dot(l, op, in);
    if (!has_spare_dim(op))
        return NULL;
    bool is_summed = ragged & dim_set(dims.lhs_contracting_dimensions);
    Contraction c = label_dot(op, &dims, is_summed);
    int64_t loops[MAX_RANK];
    memcpy(loops, c.lhs_loops.items, c.lhs_loops.count * sizeof *loops);
    loops[c.lhs_loops.count] = is_summed ? 0 : (int64_t)c.loop_count - 1;
    c.lhs_loops = (Ints){loops, c.lhs_loops.count + 1};
    return build_contraction(l->b, mask_by_group(l->b, op, &dims, in), in.items[CHLO_RAGGED_RHS],
                             &c);
}

/* The letters of an einsum, in the order of the loops that they stand for. */
typedef struct Letters {
    char items[3 * MAX_RANK];
    size_t count;
} Letters;

/* Labels the dimensions of one term, and steps past it. False if it is not of that rank. */
static bool read_term(const char **text, size_t rank, Letters *letters, int64_t *loops) {
    if (strcspn(*text, ",-") != rank)
        return false;
    for (size_t d = 0; d < rank; d++) {
        const char *seen = memchr(letters->items, (*text)[d], letters->count);
        loops[d] = seen ? seen - letters->items : (int64_t)letters->count;
        if (!seen)
            letters->items[letters->count++] = (*text)[d];
    }
    *text += rank + ((*text)[rank] == ',');
    return true;
}

static Value *lower_einsum(Legalizer *l, const Op *op, Values in) {
    const char *text = op_attr(op, "einsum_config")->text.data, *arrow = strstr(text, "->");
    const char *output = arrow ? arrow + 2 : NULL;
    size_t rank = rank_of(type_of(result_of(op)));
    Letters letters = {0};
    int64_t loops[2][MAX_RANK];
    Ints labels[2] = {{0}};
    bool is_valid = arrow && read_term(&output, rank, &letters, loops[0]) && letters.count == rank;
    for (size_t d = 0; is_valid && d < rank; d++)
        is_valid = memchr(text, letters.items[d], (size_t)(arrow - text));
    for (size_t i = 0; is_valid && i < in.count; i++) {
        labels[i] = (Ints){loops[i], rank_of(type_of(in.items[i]))};
        is_valid = read_term(&text, labels[i].count, &letters, loops[i]);
    }
    if (!is_valid || text != arrow) {
        op_error(op, "needs a letter for each dimension in its 'einsum_config', as in ab,bc->ac");
        return NULL;
    }
    Contraction contraction = {product_types(op), labels[0], labels[1], rank, letters.count};
    Value *rhs = in.count > 1 ? in.items[1] : number(l->b, contraction.types.rhs, 1);
    return build_contraction(l->b, in.items[0], rhs, &contraction);
}

static Value *lower_convolution(Legalizer *l, const Op *op, Values in) {
    if (!has_spare_dim(op))
        return NULL;
    ConvDims dims = hlo_conv_dims(op);
    Ints spatial = dims.input_spatial_dimensions;
    Convolution c = {
        .types = product_types(op),
        .input = {(size_t)dims.input_batch_dimension, (size_t)dims.input_feature_dimension,
                  spatial},
        .kernel = {(size_t)dims.kernel_output_feature_dimension,
                   (size_t)dims.kernel_input_feature_dimension, dims.kernel_spatial_dimensions},
        .output = {(size_t)dims.output_batch_dimension, (size_t)dims.output_feature_dimension,
                   dims.output_spatial_dimensions},
        .window = spatial.count ? window_of(op, spatial) : unit_window(2),
        .feature_groups = op_int(op, "feature_group_count", 1),
        .batch_groups = op_int(op, "batch_group_count", 1),
    };
    MixedList low = {0}, high = {0};
    if (in.count > HLO_CONV_PADDING)
        edges_in(l, op, in, HLO_CONV_PADDING, &low, &high);
    for (size_t s = 0; s < low.count; s++) {
        c.window.padding.low.items[spatial.items[s]] = low.items[s];
        c.window.padding.high.items[spatial.items[s]] = high.items[s];
    }
    for (size_t s = 0; s < spatial.count; s++)
        c.reversed |= (DimSet)hlo_window_dim(op, s).is_reversed << c.kernel.spatial.items[s];
    return build_convolution(l->b, in.items[HLO_LHS], in.items[HLO_RHS], &c);
}

const Legalization contraction_lowerings[] = {
    {STABLEHLO_CONVOLUTION, .one = lower_convolution},
    {STABLEHLO_DOT, .one = lower_dot},
    {STABLEHLO_DOT_GENERAL, .one = lower_dot},
    {STABLEHLO_DYNAMIC_CONV, .one = lower_convolution},
    {STABLEHLO_EINSUM, .one = lower_einsum},
    {STABLEHLO_UNARY_EINSUM, .one = lower_einsum},
    {CHLO_RAGGED_DOT, .one = lower_ragged_dot},
    {0},
};
