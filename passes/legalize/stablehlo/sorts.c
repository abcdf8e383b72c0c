/* sort and top_k. */
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "passes/legalize/buffers.h"
#include "passes/legalize/sorting.h"
#include "passes/legalize/stablehlo/lowering.h"

enum { MOST_MATCHED = 1000 }; /* values, in search of a key */

/* Whether `x` is made from argument 0 of the block alone, as `y` is from argument 1. */
static bool are_twins(const Block *block, const Value *x, const Value *y, size_t *budget) {
    if (x == argument(block, 0) || block_of(x) != block)
        return y == (block_of(x) == block ? argument(block, 1) : x);
    const Op *p = x->op, *q = y->op;
    if (!p || !q || !*budget || p->info != q->info || p->region_count || p->results.count != 1 ||
        !has_trait(p, OP_NO_EFFECTS) || type_of(x) != type_of(y) ||
        p->operands.count != q->operands.count || p->attributes.count != q->attributes.count)
        return false;
    --*budget;
    for (size_t i = 0; i < p->attributes.count; i++)
        if (op_attr(q, p->attributes.items[i].name) != p->attributes.items[i].value)
            return false;
    for (size_t i = 0; i < p->operands.count; i++)
        if (!are_twins(block, p->operands.items[i], q->operands.items[i], budget))
            return false;
    return true;
}

/* The comparison, if all that a comparator does is to order one function of the first array's
 * elements, with no NaN to make that order partial. Else NULL. */
static const Op *comparison_of_keys(const Block *block) {
    const Op *compare = defined_by(block->last->operands.items[0], STABLEHLO_COMPARE);
    if (!compare)
        return NULL;
    HloDirection direction = op_int(compare, "comparison_direction", 0);
    const Type *type = operand_element(compare, 0);
    bool is_total = is_integer(type) ||
                    (is_float(type) && op_int(compare, "compare_type", 0) == HLO_TOTALORDER);
    size_t budget = MOST_MATCHED;
    bool is_match =
        is_total && (direction == HLO_LT || direction == HLO_GT) &&
        are_twins(block, compare->operands.items[0], compare->operands.items[1], &budget);
    return is_match ? compare : NULL;
}

typedef struct Key {
    const Type *compared; /* with its sign */
    bool is_descending;
    Legalizer *l;
    const Block *comparator; /* NULL if the elements themselves are compared */
} Key;

static const Type *key_type(const Key *key) {
    uint32_t width = key->compared->width;
    bool is_doubled = is_float(key->compared) && is_power_of_two_format(key->compared->float_kind);
    return int_type(key->compared->context, is_doubled ? 2 * width : width < 8 ? 8 : width);
}

static Values build_key(const void *data, Builder *b, Values elements) {
    const Key *key = data;
    const Type *type = key_type(key);
    Value *x = elements.items[0];
    if (key->comparator) {
        const Op *compare = key->comparator->last->operands.items[0]->op;
        Types types = lowered_types(b->context, types_of(arguments_of(key->comparator)));
        ValueList arguments = {0};
        for (size_t i = 0; i < types.count; i++)
            PUSH(b->context->scratch, &arguments, i ? number(b, types.items[i], 0) : x);
        bind_values(key->l, arguments_of(key->comparator), VALUES_OF(arguments));
        if (!legalize_ops(key->l, key->comparator))
            return one_value(b, number(b, type, 0));
        x = lowered_values(key->l, compare->operands).items[0];
    }
    x = is_float(key->compared) ? convert_to(b, total_order_key(b, x), type)
                                : convert_number(b, x, key->compared, type);
    Uint128 flips = is_unsigned(key->compared) ? (Uint128)1 << (type->width - 1) : 0;
    return one_value(
        b, differ(b, x, arith_int(b, type, (Int128)(key->is_descending ? ~flips : flips))));
}

static Values lower_sort(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    size_t rank = rank_of(type_of(in.items[0]));
    int64_t written = op_int(op, "dimension", -1);
    size_t dim = (size_t)(written < 0 ? written + (int64_t)rank : written);
    if (element_count(type_of(in.items[0])) == 0 || size_of_dim(type_of(in.items[0]), dim) == 1)
        return in;
    Value **rows = NEW_ARRAY(b->context->scratch, Value *, in.count), *model = NULL;
    for (size_t i = 0; i < in.count; i++) {
        for (size_t d = 0; d < rank; d++)
            require_same_size(b, in.items[0], d, in.items[i], d);
        model = swap_dims(b, in.items[i], dim, rank - 1);
        rows[i] = flatten_batch(b, model, 1);
    }
    const Op *compare = comparison_of_keys(body_of(op, 0));
    Value *order;
    if (compare) {
        Key key = {operand_element(compare, 0),
                   op_int(compare, "comparison_direction", 0) == HLO_GT, l, body_of(op, 0)};
        order = order_by_key(b, rows[0], (ScalarBody){build_key, &key}, key_type(&key));
    } else {
        order = order_by_comparing(b, (Values){rows, in.count}, region_kernel(l, op, 0));
    }
    for (size_t i = 0; i < in.count; i++) {
        Value *sorted = restore_batch(b, take_along_rows(b, rows[i], order), model, 1);
        rows[i] = swap_dims(b, sorted, dim, rank - 1);
    }
    return (Values){rows, in.count};
}

/* The first elements of each row in sorted order, and their labels, or for NULL their positions. */
static Values first_k(Legalizer *l, const Op *op, Value *array, Mixed count, Value *labels,
                      bool is_descending) {
    Builder *b = l->b;
    Key key = {.compared = operand_element(op, 0), .is_descending = is_descending};
    if (!is_integer(key.compared) && !is_float(key.compared)) {
        op_unsupported(op, "is not supported for elements of type '%s'", type_text(key.compared));
        return NO_VALUES;
    }
    Value *rows = flatten_batch(b, array, 1), *length = tensor_dim(b, rows, 1);
    Value *k = mixed_value(b, count);
    build_check(b, arith_cmpi(b, CMPI_ULE, k, length), TRAP_SHAPE_MISMATCH,
                "cannot take the top {} of {} elements", VALUES(k, length));
    Value *order = least_by_key(b, rows, (ScalarBody){build_key, &key}, key_type(&key), count);
    Value *values = restore_batch(b, take_along_rows(b, rows, order), array, 1);
    order = labels ? take_along_rows(b, flatten_batch(b, labels, 1), order)
                   : convert_array(b, order, type_of(order)->element,
                                   element_of(type_of(op->results.items[1])));
    return values_join(b->context, VALUES(values), VALUES(restore_batch(b, order, array, 1)));
}

Values top_k(Legalizer *l, const Op *op, Value *array, Mixed count) {
    return first_k(l, op, array, count, NULL, true);
}

static Values lower_top_k(Legalizer *l, const Op *op, Values in) {
    return top_k(l, op, in.items[0], mixed_int(op_int(op, "k", 0)));
}

bool has_top_k_types(const Op *op) {
    if (!op->operands.count || op->results.count != 2)
        return false;
    const Type *array = type_of(op->operands.items[0]), *values = type_of(op->results.items[0]);
    bool fits = is_tensor(array) && is_tensor(values) && rank_of(array) &&
                rank_of(values) == rank_of(array) && values->element == array->element &&
                type_of(op->results.items[1]) == with_element(values, int_type(context_of(op), 32));
    for (size_t d = 0; fits && d + 1 < rank_of(array); d++)
        fits = size_of_dim(array, d) == size_of_dim(values, d);
    return fits;
}

/* The custom call that jax.export writes where k is an operand. */
static Values lower_dynamic_top_k(Legalizer *l, const Op *op, Values in) {
    if (!has_top_k_types(op) || op->operands.count != 2 || in.count != 2 ||
        !is_integer(type_of(in.items[1]))) {
        op_error(op, "needs an array and a count, and gives values and their positions");
        return NO_VALUES;
    }
    const Type *values = type_of(op->results.items[0]);
    int64_t count = size_of_dim(values, rank_of(values) - 1);
    return top_k(l, op, in.items[0],
                 count != DYNAMIC ? mixed_int(count)
                                  : as_size(l->b, sizes_in(l, op, in, 1).items[0]));
}

/* The comparison, if all that the op's one computation does is to order its first two arguments. */
static const Op *called_comparison(Legalizer *l, const Op *op) {
    const Attr *called = op_attr(op, "called_computations");
    const Attr *name =
        attr_is(called, ATTR_ARRAY) && called->items.count == 1 ? called->items.items[0] : NULL;
    const Op *function = attr_is(name, ATTR_SYMBOL) ? resolve_symbol(&l->symbols, op, name) : NULL;
    const Block *body = op_is(function, FUNC_FUNC) ? body_of(function, 0) : NULL;
    const Op *compare = body && body->last->operands.count == 1
                            ? defined_by(body->last->operands.items[0], STABLEHLO_COMPARE)
                            : NULL;
    if (!compare || arguments_of(body).count < 2 || operand(compare, 0) != argument(body, 0) ||
        operand(compare, 1) != argument(body, 1))
        return NULL;
    HloDirection direction = op_int(compare, "comparison_direction", 0);
    return direction == HLO_LT || direction == HLO_GT ? compare : NULL;
}

static bool has_approximate_types(const Op *op, int64_t dim) {
    if (op->operands.count < 4 || op->results.count != 2)
        return false;
    const Type *array = type_of(op->operands.items[0]), *values = type_of(op->results.items[0]);
    const Type *labels = type_of(op->operands.items[1]);
    bool fits = is_tensor(array) && is_tensor(values) && is_tensor(labels) &&
                is_integer(labels->element) && shapes_compatible(array, labels) && dim >= 0 &&
                dim < (int64_t)rank_of(array) && rank_of(values) == rank_of(array) &&
                values->element == array->element &&
                type_of(op->results.items[1]) == with_element(values, labels->element);
    for (size_t d = 0; fits && d < rank_of(array); d++)
        fits = d == (size_t)dim || size_of_dim(array, d) == size_of_dim(values, d);
    return fits;
}

/* The answer is exact. The operands are values, their labels, a start for each, and then k if it is
 * dynamic. */
static Values lower_approximate_top_k(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    const Attr *config = op_attr(op, "mhlo.backend_config");
    const Attr *written = config ? find_named(config->entries, "reduction_dim") : NULL;
    int64_t dim = attr_is(written, ATTR_INTEGER) ? (int64_t)written->bits : -1;
    const Op *compare = called_comparison(l, op);
    bool fits = compare && in.count == op->operands.count && has_approximate_types(op, dim);
    int64_t k = fits ? size_of_dim(type_of(op->results.items[0]), (size_t)dim) : 0;
    if (!fits || (k == DYNAMIC && (in.count < 5 || !is_integer(type_of(in.items[4]))))) {
        op_error(op, "needs values, labels, a 'reduction_dim', a count and a plain comparison");
        return NO_VALUES;
    }
    Mixed count = k == DYNAMIC ? as_size(b, sizes_in(l, op, in, 4).items[0]) : mixed_int(k);
    size_t last = rank_of(type_of(in.items[0])) - 1;
    for (size_t d = 0; d <= last; d++)
        require_same_size(b, in.items[0], d, in.items[1], d);
    Value *labels = swap_dims(b, in.items[1], (size_t)dim, last);
    Values found = first_k(l, op, swap_dims(b, in.items[0], (size_t)dim, last), count, labels,
                           op_int(compare, "comparison_direction", 0) == HLO_GT);
    if (!found.count)
        return found;
    return values_join(b->context, VALUES(swap_dims(b, found.items[0], (size_t)dim, last)),
                       VALUES(swap_dims(b, found.items[1], (size_t)dim, last)));
}

const Legalization sort_lowerings[] = {
    {STABLEHLO_CUSTOM_CALL, "ApproxTopK", .many = lower_approximate_top_k},
    {STABLEHLO_CUSTOM_CALL, "stablehlo.dynamic_approx_top_k", .many = lower_approximate_top_k},
    {STABLEHLO_SORT, .many = lower_sort},
    {CHLO_TOP_K, .many = lower_top_k},
    {STABLEHLO_CUSTOM_CALL, "stablehlo.dynamic_top_k", .many = lower_dynamic_top_k},
    {0},
};
