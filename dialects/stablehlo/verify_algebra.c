/* Verifies products, factorizations, Fourier transforms and batch normalization. */
#include "dialects/stablehlo/checks.h"

/* `kind` is "batching" or "contracting". */
static Status verify_paired(const Op *op, const char *kind, const Ints dims[2], DimSet seen[2]) {
    for (size_t side = HLO_LHS; side <= HLO_RHS; side++) {
        const char *name = arena_printf(context_of(op)->scratch, "%s_%s_dimensions",
                                        side == HLO_LHS ? "lhs" : "rhs", kind);
        TRY(verify_length(op, name, dims[side].count, dims[HLO_LHS].count));
        TRY(verify_dims(op, name, dims[side], rank_of(type_at(op, side)), &seen[side]));
    }
    for (size_t i = 0; i < dims[HLO_LHS].count; i++) {
        int64_t left = size_of_dim(type_at(op, HLO_LHS), (size_t)dims[HLO_LHS].items[i]);
        int64_t right = size_of_dim(type_at(op, HLO_RHS), (size_t)dims[HLO_RHS].items[i]);
        if (!sizes_agree(left, right))
            return op_error(op, "has %s dimensions of different sizes, %" PRId64 " and %" PRId64,
                            kind, left, right);
    }
    return STATUS_OK;
}

Status verify_dot_dims(const Op *op, DotDims dims, IntList *out) {
    const Ints batching[] = {dims.lhs_batching_dimensions, dims.rhs_batching_dimensions};
    const Ints contracting[] = {dims.lhs_contracting_dimensions, dims.rhs_contracting_dimensions};
    const Type *lhs = type_at(op, HLO_LHS), *rhs = type_at(op, HLO_RHS);
    Arena *scratch = context_of(op)->scratch;
    DimSet seen[2] = {0};
    TRY(verify_paired(op, "batching", batching, seen));
    TRY(verify_paired(op, "contracting", contracting, seen));
    TRY(verify_dims(op, "rhs_group_dimensions", dims.rhs_group_dimensions, rank_of(rhs),
                    &seen[HLO_RHS]));
    for (size_t i = 0; i < batching[HLO_LHS].count; i++)
        PUSH(scratch, out,
             known_size(size_of_dim(lhs, (size_t)batching[HLO_LHS].items[i]),
                        size_of_dim(rhs, (size_t)batching[HLO_RHS].items[i])));
    for (size_t side = HLO_LHS; side <= HLO_RHS; side++) {
        IntList own = sizes_without(type_at(op, side), seen[side]);
        for (size_t i = 0; i < own.count; i++)
            PUSH(scratch, out, own.items[i]);
    }
    return STATUS_OK;
}

Status verify_hlo_dot(const Op *op) {
    for (size_t side = HLO_LHS; op_is(op, STABLEHLO_DOT) && side <= HLO_RHS; side++)
        if (rank_of(type_at(op, side)) < 1 || rank_of(type_at(op, side)) > 2)
            return op_error(op, "needs vectors or matrices, but has '%s'",
                            type_text(type_at(op, side)));
    DotAlgorithm algorithm = hlo_dot_algorithm(op);
    if (algorithm.accumulation_type) {
        if (!is_float(algorithm.lhs_precision_type) || !is_float(algorithm.rhs_precision_type) ||
            !is_float(algorithm.accumulation_type))
            return op_error(op, "needs an algorithm whose types are floats");
        if (algorithm.lhs_component_count < 1 || algorithm.rhs_component_count < 1 ||
            algorithm.num_primitive_operations < 1)
            return op_error(op, "needs an algorithm whose counts are positive");
    }
    IntList shape = {0};
    TRY(verify_dot_dims(op, hlo_dot_dims(op), &shape));
    return verify_result_shapes(op, INTS_OF(shape));
}

/* What an einsum's formula has said so far. */
typedef struct Formula {
    const Op *op;
    const char *at;
    bool is_known[128], is_in_result[128];
    int64_t sizes[128];
} Formula;

/* Reads the letters of one tensor, and what must follow them. */
static Status verify_term(Formula *it, const Type *type, const char *follower) {
    size_t dim = 0;
    for (; (*it->at | 32) >= 'a' && (*it->at | 32) <= 'z' && dim < rank_of(type); it->at++, dim++) {
        size_t letter = (size_t)*it->at;
        if (!*follower && (!it->is_known[letter] || it->is_in_result[letter]))
            return op_error(it->op, "needs '%c' in an operand, and just once in the result",
                            *it->at);
        int64_t before = it->is_known[letter] ? it->sizes[letter] : DYNAMIC;
        if (!sizes_agree(before, size_of_dim(type, dim)))
            return op_error(it->op, "gives '%c' the sizes %" PRId64 " and %" PRId64, *it->at,
                            before, size_of_dim(type, dim));
        it->sizes[letter] = known_size(before, size_of_dim(type, dim));
        it->is_known[letter] = true;
        it->is_in_result[letter] = !*follower;
    }
    bool is_followed = *follower ? strncmp(it->at, follower, strlen(follower)) == 0 : !*it->at;
    if (dim < rank_of(type) || !is_followed)
        return op_error(it->op, "needs a formula such as \"%s\", with a letter for each dimension",
                        it->op->operands.count > 1 ? "ab,bc->ac" : "ab->a");
    it->at += strlen(follower);
    return STATUS_OK;
}

Status verify_hlo_einsum(const Op *op) {
    Text text = op_attr(op, "einsum_config")->text;
    Formula formula = {.op = op, .at = memchr(text.data, 0, text.length) ? "?" : text.data};
    for (size_t i = 0; i < op->operands.count; i++)
        TRY(verify_term(&formula, type_at(op, i), i + 1 < op->operands.count ? "," : "->"));
    return verify_term(&formula, result_type(op), "");
}

static Status verify_square(const Op *op, const Type *type, int64_t *size) {
    size_t rank = rank_of(type);
    if (rank < 2 || !sizes_agree(size_of_dim(type, rank - 2), size_of_dim(type, rank - 1)))
        return op_error(op, "needs square matrices, but has '%s'", type_text(type));
    *size = known_size(size_of_dim(type, rank - 2), size_of_dim(type, rank - 1));
    return STATUS_OK;
}

Status verify_hlo_cholesky(const Op *op) {
    int64_t size;
    TRY(verify_square(op, type_at(op, 0), &size));
    TRY(verify_hlo_same_types(op));
    return verify_square(op, result_type(op), &size);
}

Status verify_hlo_triangular_solve(const Op *op) {
    const Type *a = type_at(op, HLO_LHS), *b = type_at(op, HLO_RHS);
    int64_t size = 0;
    TRY(verify_square(op, a, &size));
    IntList shape = sizes_without(a, 0);
    bool is_left = op_attr(op, "left_side")->bits;
    shape.items[shape.count - 2] = is_left ? size : DYNAMIC;
    shape.items[shape.count - 1] = is_left ? DYNAMIC : size;
    TRY(verify_shape(op, "a right-hand side", b, INTS_OF(shape)));
    TRY(verify_element(op, "a right-hand side", b, a));
    return verify_result(op, b->shape);
}

/* The signal is what a forward transform takes, and the spectrum is what it gives. The spectrum of
 * a real signal leaves out the redundant half of its last dimension. */
Status verify_hlo_fft(const Op *op) {
    HloFftType type = (HloFftType)op_int(op, "fft_type", 0);
    bool is_inverse = type == HLO_IFFT || type == HLO_IRFFT;
    bool is_real = type == HLO_RFFT || type == HLO_IRFFT;
    const Type *signal = is_inverse ? result_type(op) : type_at(op, 0);
    const Type *spectrum = is_inverse ? type_at(op, 0) : result_type(op);
    const char *const roles[] = {"an operand", "a result"};
    Ints lengths = op_ints(op, "fft_length");
    IntList shape = sizes_without(signal, 0);
    if (lengths.count < 1 || lengths.count > 3 || lengths.count > shape.count)
        return op_error(op, "needs 1 to 3 lengths, and a dimension for each");
    TRY(verify_at_least(op, "fft_length", lengths, 0));
    if (is_complex(signal->element) == is_real)
        return op_error(op, "needs %s of %s, but has '%s'", roles[is_inverse],
                        is_real ? "floats" : "complex numbers", type_text(signal));
    TRY(verify_element(op, roles[!is_inverse], spectrum,
                       is_real ? complex_type(signal->element) : signal->element));
    memcpy(shape.items + shape.count - lengths.count, lengths.items,
           lengths.count * sizeof(int64_t));
    TRY(verify_shape(op, roles[is_inverse], signal, INTS_OF(shape)));
    int64_t *last = &shape.items[shape.count - 1];
    *last = is_real && *last ? *last / 2 + 1 : *last;
    return verify_shape(op, roles[!is_inverse], spectrum, INTS_OF(shape));
}

/* The first operand, the first result and a gradient's grad_output have one shape. Each of the rest
 * has an element for each feature. */
Status verify_hlo_batch_norm(const Op *op) {
    const Type *input = type_at(op, 0);
    size_t dim;
    TRY(verify_dim_attr(op, "feature_index", rank_of(input), &dim));
    Values all = values_join(context_of(op), op->operands, op->results);
    int64_t features = size_of_dim(input, dim);
    for (size_t i = 1; i < all.count; i++) {
        const Type *type = all.items[i]->type;
        const char *what = i < op->operands.count ? "an operand" : "a result";
        bool is_whole = i == op->operands.count ||
                        (op_is(op, STABLEHLO_BATCH_NORM_GRAD) && i == HLO_GRAD_OUTPUT);
        TRY(verify_element(op, what, type, input));
        TRY(verify_shape(op, what, type, is_whole ? input->shape : INTS(features)));
        features = known_size(features, size_of_dim(type, is_whole ? dim : 0));
    }
    return STATUS_OK;
}
