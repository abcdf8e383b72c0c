#include "dialects/core/verify/sizes.h"

#include <inttypes.h>

#include "dialects/core/text/printer.h"

IntList sizes_without(const Type *type, DimSet dropped) {
    IntList sizes = {0};
    for (size_t dim = 0; dim < rank_of(type); dim++)
        if (!has_dim(dropped, dim))
            PUSH(type->context->scratch, &sizes, size_of_dim(type, dim));
    return sizes;
}

Status verify_shape(const Op *op, const char *what, const Type *given, Ints wanted) {
    bool agrees = rank_of(given) == wanted.count;
    for (size_t i = 0; agrees && i < wanted.count; i++)
        agrees = sizes_agree(size_of_dim(given, i), wanted.items[i]);
    if (agrees)
        return STATUS_OK;
    Buffer shape = {.arena = context_of(op)->scratch};
    for (size_t i = 0; i < wanted.count; i++) {
        buffer_puts(&shape, i ? ", " : "");
        if (wanted.items[i] == DYNAMIC)
            buffer_putc(&shape, '?');
        else
            buffer_printf(&shape, "%" PRId64, wanted.items[i]);
    }
    return op_error(op, "needs %s of shape [%s], but has '%s'", what, buffer_text(&shape).data,
                    type_text(given));
}

Status verify_result_shapes(const Op *op, Ints wanted) {
    for (size_t i = 0; i < op->results.count; i++)
        TRY(verify_shape(op, "a result", op->results.items[i]->type, wanted));
    return STATUS_OK;
}

Status verify_length(const Op *op, const char *name, size_t given, size_t wanted) {
    if (given == wanted)
        return STATUS_OK;
    return op_error(op, "needs %zu item%s in '%s', but has %zu", wanted, wanted == 1 ? "" : "s",
                    name, given);
}

Status verify_at_least(const Op *op, const char *name, Ints values, int64_t least) {
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] < least)
            return op_error(op, "needs '%s' to be at least %" PRId64 ", but has %" PRId64, name,
                            least, values.items[i]);
    return STATUS_OK;
}

Status verify_dims(const Op *op, const char *name, Ints dims, size_t rank, DimSet *seen) {
    for (size_t i = 0; i < dims.count; i++) {
        int64_t dim = dims.items[i];
        if (dim < 0 || dim >= (int64_t)rank)
            return op_error(op, "has dimension %" PRId64 " in '%s', but the rank is %zu", dim, name,
                            rank);
        if (has_dim(*seen, (size_t)dim))
            return op_error(op, "names dimension %" PRId64 " a second time in '%s'", dim, name);
        *seen |= 1u << dim;
    }
    return STATUS_OK;
}

Status verify_dim_attr(const Op *op, const char *name, size_t rank, size_t *out) {
    int64_t dim = op_int(op, name, 0);
    *out = (size_t)dim;
    return verify_dims(op, name, INTS(dim), rank, &(DimSet){0});
}

Status verify_size(const Op *op, size_t dim, Int128 size) {
    if (size >= 0 && size <= INT64_MAX)
        return STATUS_OK;
    return op_error(op, "gives dimension %zu a size that is %s", dim,
                    size < 0 ? "negative" : "too large");
}
