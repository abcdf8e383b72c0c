/* fft, cholesky and triangular_solve, and the LAPACK routines that JAX calls on a CPU. */
#include <math.h>

#include "dialects/core/text/printer.h"
#include "dialects/kiln/kiln.h"
#include "passes/legalize/buffers.h"
#include "passes/legalize/fourier.h"
#include "passes/legalize/matrices.h"
#include "passes/legalize/spectra.h"
#include "passes/legalize/stablehlo/lowering.h"

static Value *as_result(Builder *b, const Op *op, Value *array) {
    return convert_array(b, array, type_of(array)->element, result_element(op));
}

static Value *lower_fft(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    HloFftType kind = (HloFftType)op_int(op, "fft_type", 0);
    Ints lengths = op_ints(op, "fft_length");
    const Type *type = type_of(in.items[0]);
    MixedList sizes = mixed_sizes(b, in.items[0]);
    int64_t shape[MAX_RANK];
    memcpy(shape, type->shape.items, sizes.count * sizeof(int64_t));
    bool is_empty = false;
    for (size_t i = 0, d = sizes.count - lengths.count; i < lengths.count; i++, d++) {
        int64_t n = lengths.items[i], half = n && d + 1 == sizes.count ? n / 2 + 1 : n;
        if (n > LONGEST_TRANSFORM) {
            op_unsupported(op, "has a length past the limit of %d", LONGEST_TRANSFORM);
            return NULL;
        }
        shape[d] = kind == HLO_IRFFT ? half : n;
        sizes.items[d] = mixed_int(kind == HLO_RFFT ? half : n);
        is_empty |= n == 0;
    }
    if (is_empty || element_count(type) == 0)
        return tensor_empty_of(b, &sizes, result_element(op));
    Value *input = tensor_cast(b, in.items[0], with_shape(type, (Ints){shape, sizes.count}));
    return as_result(b, op,
                     fourier_transform(b, input, lengths, kind == HLO_IFFT || kind == HLO_IRFFT,
                                       kind == HLO_RFFT || kind == HLO_IRFFT));
}

/* Matrices. */

static Value *batch_of(Builder *b, Value *array) {
    const Type *element = type_of(array)->element;
    const Type *wide =
        is_complex(element) ? complex_type(at_least_f32(element->element)) : at_least_f32(element);
    return flatten_batch(b, convert_array(b, array, element, wide), 2);
}

static void require_same_batch(Builder *b, Value *matrices, Value *other) {
    for (size_t d = 0; d + 2 < rank_of(type_of(matrices)); d++)
        require_same_size(b, matrices, d, other, d);
}

static Value *square_batch_of(Builder *b, Value *array) {
    Value *batch = batch_of(b, array);
    require_same_size(b, batch, 1, batch, 2);
    return batch;
}

static Value *solve(Builder *b, const Op *op, Values in, Triangle how) {
    require_same_batch(b, in.items[0], in.items[1]);
    Value *triangles = square_batch_of(b, in.items[0]), *sides = batch_of(b, in.items[1]);
    require_same_size(b, triangles, 1, sides, how.is_on_left ? 1 : 2);
    Value *solved = solve_triangular(b, triangles, sides, how);
    return as_result(b, op, restore_batch(b, solved, in.items[1], 2));
}

static Value *lower_triangular_solve(Legalizer *l, const Op *op, Values in) {
    HloTranspose transpose = (HloTranspose)op_int(op, "transpose_a", 0);
    return solve(l->b, op, in,
                 (Triangle){op_int(op, "left_side", 0), op_int(op, "lower", 0),
                            op_int(op, "unit_diagonal", 0), transpose > HLO_NO_TRANSPOSE,
                            transpose == HLO_ADJOINT});
}

/* The other triangle is zero, and the factor of a matrix that is not positive definite is NaN. */
static Value *lower_cholesky(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    bool is_lower = op_int(op, "lower", 0);
    Factors f = factor_cholesky(b, square_batch_of(b, in.items[0]), is_lower);
    MixedList sizes = mixed_sizes(b, f.matrices);
    Values inputs = VALUES(f.matrices, broadcast_array(b, f.failures, INTS(0), &sizes));
    Op *nest = tabulate_begin(b, inputs, &sizes, type_of(f.matrices)->element, 1);
    Value *is_outside = is_less(b, linalg_index(b, 2 - is_lower), linalg_index(b, 1 + is_lower));
    Value *x = replaced(b, argument(b->block, 0), is_outside, 0);
    x = replaced(b, x, is_above(b, argument(b->block, 1), 0), NAN);
    return as_result(b, op, restore_batch(b, linalg_pointwise_end(b, nest, x), in.items[0], 2));
}

/* LAPACK. Nothing has verified a custom call, and operands after those that are named here only
 * repeat the results' shapes. */

/* Each letter stands for an array that has the first operand's batch dimensions. M is a batch of
 * matrices and V of vectors, with the same elements. R is one of vectors of their real parts, P of
 * vectors of i32, and I of i32s. */
static bool are_arrays(const Type *first, Values values, const char *letters) {
    bool fits = values.count >= strlen(letters);
    for (size_t i = 0; fits && letters[i]; i++) {
        const Type *type = type_of(values.items[i]);
        size_t dropped = letters[i] == 'M' ? 0 : letters[i] == 'I' ? 2 : 1;
        const Type *element =
            strchr("MVR", letters[i]) ? first->element : int_type(first->context, 32);
        element = letters[i] == 'R' && is_complex(element) ? element->element : element;
        fits = is_tensor(type) && is_ranked(type) && type->element == element &&
               rank_of(type) + dropped == rank_of(first);
    }
    return fits;
}

static bool is_lapack_number(const Type *type) {
    const Type *part = is_complex(type) ? type->element : type;
    return is_float(part) && part->width >= 32;
}

static bool has_signature(const Op *op, const char *operands, const char *results) {
    const Type *first = op->operands.count ? type_of(op->operands.items[0]) : NULL;
    if (first && is_tensor(first) && rank_of(first) >= 2 && is_lapack_number(first->element) &&
        are_arrays(first, op->operands, operands) && op->results.count == strlen(results) &&
        are_arrays(first, op->results, results))
        return true;
    op_error(op, "has operands or results that '@%s' does not take",
             op_attr(op, "call_target_name")->text.data);
    return false;
}

/* An option is the code of one of `letters`. */
static char option(const Op *op, const char *name, const char *letters) {
    const Attr *config = op_attr(op, "mhlo.backend_config");
    config = config ? config : op_attr(op, "backend_config");
    const Attr *value = config ? find_named(config->entries, name) : NULL;
    for (const char *letter = letters; attr_is(value, ATTR_INTEGER) && *letter; letter++)
        if (value->bits == (Uint128)*letter)
            return *letter;
    op_error(op, "needs the option '%s', as the code of one of the letters %s", name, letters);
    return 0;
}

/* Makes the op's results of the batches that are not NULL. */
static Values give_batches(Builder *b, const Op *op, Values in, Values all) {
    ValueList results = {0};
    for (size_t i = 0; i < all.count; i++) {
        Value *result = all.items[i];
        if (!result)
            continue;
        const Type *wanted = result_types_of(op).items[results.count];
        result = convert_array(b, result, type_of(result)->element,
                               element_of(type_of(op->results.items[results.count])));
        result = restore_batch(b, result, in.items[0], 2);
        if (is_tensor(wanted) && !shapes_compatible(type_of(result), wanted))
            op_error(op, "gives '%s', not '%s'", type_text(type_of(result)), type_text(wanted));
        PUSH(b->context->scratch, &results, result);
    }
    return VALUES_OF(results);
}

static Values give(Builder *b, const Op *op, Values in, Factors f) {
    return give_batches(b, op, in, VALUES(f.matrices, f.steps, f.failures));
}

static Values lower_getrf(Legalizer *l, const Op *op, Values in) {
    if (!has_signature(op, "M", "MPI"))
        return NO_VALUES;
    return give(l->b, op, in, factor_lu(l->b, batch_of(l->b, in.items[0])));
}

static Values lower_potrf(Legalizer *l, const Op *op, Values in) {
    if (!has_signature(op, "M", "MI"))
        return NO_VALUES;
    bool is_lower = option(op, "uplo", "LU") == 'L';
    return give(l->b, op, in, factor_cholesky(l->b, square_batch_of(l->b, in.items[0]), is_lower));
}

static Values lower_geqrf(Legalizer *l, const Op *op, Values in) {
    if (!has_signature(op, "M", "MV"))
        return NO_VALUES;
    return give(l->b, op, in, factor_qr(l->b, batch_of(l->b, in.items[0])));
}

static Values lower_orgqr(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    if (!has_signature(op, "MV", "M"))
        return NO_VALUES;
    require_same_batch(b, in.items[0], in.items[1]);
    Value *matrices = batch_of(b, in.items[0]), *scales = flatten_batch(b, in.items[1], 1);
    Values sizes =
        VALUES(tensor_dim(b, scales, 1), tensor_dim(b, matrices, 2), tensor_dim(b, matrices, 1));
    Value *misfits = either(b, is_less(b, sizes.items[1], sizes.items[0]),
                            is_less(b, sizes.items[2], sizes.items[1]));
    build_check(b, is_false(b, misfits), TRAP_SHAPE_MISMATCH,
                "{} reflectors cannot make {} columns of length {}", sizes);
    return give(b, op, in, (Factors){.matrices = multiply_reflectors(b, matrices, scales)});
}

static Value *lower_trsm(Legalizer *l, const Op *op, Values in) {
    if (!has_signature(op, "MM", "M"))
        return NULL;
    if (!shapes_compatible(type_of(op->operands.items[1]), type_of(result_of(op)))) {
        op_error(op, "needs a result with the shape of its second operand");
        return NULL;
    }
    char transpose = option(op, "trans_x", "NTC");
    return solve(l->b, op, in,
                 (Triangle){option(op, "side", "LR") == 'L', option(op, "uplo", "LU") == 'L',
                            option(op, "diag", "NU") == 'U', transpose != 'N', transpose == 'C'});
}

static Values lower_syevd(Legalizer *l, const Op *op, Values in) {
    if (!has_signature(op, "M", "MRI"))
        return NO_VALUES;
    bool is_lower = option(op, "uplo", "LU") == 'L';
    Spectrum s = decompose_hermitian(l->b, square_batch_of(l->b, in.items[0]), is_lower);
    return give_batches(l->b, op, in, VALUES(s.left, s.values, s.failures));
}

/* Matrices for a result that the routine leaves unspecified. */
static Value *unspecified(Builder *b, Value *matrices, const Value *result) {
    const Type *type = type_of(result);
    MixedList sizes = mixed_sizes(b, matrices);
    for (size_t d = 1; d < 3; d++)
        sizes.items[d] = mixed_int(max_i64(size_of_dim(type, rank_of(type) + d - 3), 0));
    return fill_array(b, number(b, type->element, 0), &sizes);
}

static Values lower_gesdd(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    if (!has_signature(op, "M", "MRMMI"))
        return NO_VALUES;
    char mode = option(op, "mode", "NSA");
    Value *matrices = batch_of(b, in.items[0]);
    Spectrum s = decompose_singular(b, matrices,
                                    mode == 'A'   ? WHOLE_BASES
                                    : mode == 'S' ? ONE_PER_VALUE
                                                  : NO_VECTORS);
    Value *left = s.left ? s.left : unspecified(b, matrices, op->results.items[2]);
    Value *right = s.right ? s.right : unspecified(b, matrices, op->results.items[3]);
    return give_batches(b, op, in, VALUES(matrices, s.values, left, right, s.failures));
}

#define ROUTINE(name, ...) {STABLEHLO_CUSTOM_CALL, "lapack_" name "_ffi", __VA_ARGS__}
#define ROUTINES(real, complex, ...)                                                               \
    ROUTINE("s" real, __VA_ARGS__), ROUTINE("d" real, __VA_ARGS__),                                \
        ROUTINE("c" complex, __VA_ARGS__), ROUTINE("z" complex, __VA_ARGS__)

const Legalization algebra_lowerings[] = {
    {STABLEHLO_CHOLESKY, .one = lower_cholesky},
    {STABLEHLO_FFT, .one = lower_fft},
    {STABLEHLO_TRIANGULAR_SOLVE, .one = lower_triangular_solve},
    ROUTINES("geqrf", "geqrf", .many = lower_geqrf),
    ROUTINES("gesdd", "gesdd", .many = lower_gesdd),
    ROUTINES("gesvd", "gesvd", .many = lower_gesdd),
    ROUTINES("getrf", "getrf", .many = lower_getrf),
    ROUTINES("orgqr", "ungqr", .many = lower_orgqr),
    ROUTINES("potrf", "potrf", .many = lower_potrf),
    ROUTINES("syevd", "heevd", .many = lower_syevd),
    ROUTINES("trsm", "trsm", .one = lower_trsm),
    {0},
};
