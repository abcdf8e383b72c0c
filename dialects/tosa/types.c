/* The types that TOSA's rows ask for. Quantized types and shapes are opaque, and kept as text. */
#include <stdlib.h>

#include "dialects/tosa/hooks.h"

/* A low and a high edge for each dimension. */
enum { LONGEST_SHAPE = 2 * MAX_RANK };

/* What follows `prefix` in an opaque type's spelling, past any spaces; or NULL. */
static const char *parameters_of(const Type *type, const char *prefix) {
    if (type->kind != TYPE_OPAQUE || strncmp(type->spelling, prefix, strlen(prefix)) != 0)
        return NULL;
    const char *rest = type->spelling + strlen(prefix);
    return rest + strspn(rest, " ");
}

const Type *held_type(const Type *type) {
    const char *length = parameters_of(type, "tosa.shape<");
    char *end;
    if (length) {
        int64_t count = strtoll(length, &end, 10);
        bool is_sound = end != length && end[strspn(end, " ")] == '>';
        return is_sound && count >= 0 && count <= LONGEST_SHAPE
                   ? tensor_type(INTS(count), index_type(type->context))
                   : type;
    }
    const char *storage = parameters_of(element_of(type), "quant.uniform<");
    if (!storage || is_memref(type))
        return type;
    int64_t width = strtoll(storage + strspn(storage, "sui"), &end, 10);
    if (width < 2 || width > 64)
        return type;
    Signedness sign = *storage == 'u' ? UNSIGNED : SIGNLESS;
    return with_element(type, int_type_with_sign(type->context, (uint32_t)width, sign));
}

const Type *tosa_shape_type(Context *context, size_t length) {
    return opaque_type(context, text_of(arena_printf(context->scratch, "tosa.shape<%zu>", length)));
}

Status verify_held_element(const Op *op, const char *what, const Type *given, const Type *wanted) {
    const Type *a = held_element(given), *b = held_element(wanted);
    if (a == b || (is_integer(a) && is_integer(b) && a->width == b->width))
        return STATUS_OK;
    return op_error(op, "needs %s with elements of type '%s', but has '%s'", what, type_text(b),
                    type_text(given));
}

#define TYPE_TEST(name, ...)                                                                       \
    static bool name(const Type *t) { return __VA_ARGS__; }
#define RANK_TEST(n)                                                                               \
    TYPE_TEST(has_rank_##n, has_numbers(t) && (t->is_unranked || rank_of(t) == (n)))

TYPE_TEST(has_integers, is_tensor(t) && is_integer(held_element(t)) && held_element(t)->width <= 64)
TYPE_TEST(has_numbers, has_integers(t) || (is_tensor(t) && is_float(t->element)))
TYPE_TEST(has_bools, is_tensor(t) && is_bool(t->element))
TYPE_TEST(is_single, has_numbers(t) && (t->is_unranked || element_count(t) == 1))
TYPE_TEST(is_shape, t->kind == TYPE_OPAQUE && is_tensor(held_type(t)))
RANK_TEST(1)
RANK_TEST(2)
RANK_TEST(3)
RANK_TEST(4)
RANK_TEST(5)

const Rule tosa_rules[] = {
    {"numbers", "a tensor of integers, floats or quantized values", .admits_type = has_numbers},
    {"integers", "a tensor of integers or quantized values", .admits_type = has_integers},
    {"bools", "a tensor of i1", .admits_type = has_bools},
    {"single", "a tensor of one number", .admits_type = is_single},
    {"shape", "a !tosa.shape of at most 24 sizes", .admits_type = is_shape},
    {"rank-1", "a tensor of numbers of rank 1", .admits_type = has_rank_1},
    {"rank-2", "a tensor of numbers of rank 2", .admits_type = has_rank_2},
    {"rank-3", "a tensor of numbers of rank 3", .admits_type = has_rank_3},
    {"rank-4", "a tensor of numbers of rank 4", .admits_type = has_rank_4},
    {"rank-5", "a tensor of numbers of rank 5", .admits_type = has_rank_5},
    {0},
};
