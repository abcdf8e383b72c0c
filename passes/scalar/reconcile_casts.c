/* Settles every builtin.unrealized_conversion_cast. A chain that returns to its first types
 * cancels, and one between arrays becomes a real cast, which later passes can see through and
 * check. By the end of the pipeline only those between types of one machine form may be left, for
 * jit/ to pass their values through. */
#include "dialects/builtin/builtin.h"
#include "dialects/core/text/printer.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/tensor.h"
#include "passes/generic/retype.h"
#include "passes/passes.h"

static bool same_machine_form(const Type *from, const Type *to) {
    if (is_int_or_index(from) && is_int_or_index(to))
        return from->width == to->width;
    if (from->kind != to->kind || !from->element)
        return from == to;
    if (!same_machine_form(from->element, to->element))
        return false;
    if (is_vector(from))
        return element_count(from) == element_count(to);
    if (!is_memref(from))
        return is_complex(from);
    Type viewed = *from;
    viewed.element = to->element;
    viewed.memory_space = to->memory_space;
    return from->is_unranked == to->is_unranked && is_relaxation(type_get(&viewed), to);
}

/* The cast whose results, all and in order, are `cast`'s operands. */
static Op *previous_in_chain(const Op *cast) {
    Op *previous = cast->operands.count ? cast->operands.items[0]->op : NULL;
    bool feeds = op_is(previous, BUILTIN_UNREALIZED_CONVERSION_CAST) &&
                 values_equal(previous->results, cast->operands);
    return feeds ? previous : NULL;
}

static bool is_free(Values from, Values to) {
    return from.count == 1 && to.count == 1 &&
           same_machine_form(type_of(from.items[0]), type_of(to.items[0]));
}

/* Takes its input from as far up its chain as gives the right types, or the right form. */
static void shorten_chain(Op *cast) {
    enum { MAX_LINKS = 64 }; /* unreachable code may hold a cycle */
    const Op *link = cast;
    for (size_t i = 0; link && i < MAX_LINKS && !(i && link == cast); i++) {
        const Op *previous = previous_in_chain(link);
        if (types_equal(types_of(link->operands), types_of(cast->results))) {
            if (!values_equal(link->operands, cast->results))
                op_replace(cast, link->operands);
            return;
        }
        if (link != cast && is_free(link->operands, cast->results))
            set_operands(cast, 0, link->operands);
        link = previous;
    }
}

static Status refuse(const Op *cast) {
    Context *context = context_of(cast);
    const char *origin =
        cast->made_by ? arena_printf(context->scratch, "the pass '%s' made it", cast->made_by)
                      : "it was in the input";
    return op_error(cast,
                    "from '%s' to '%s' is left unresolved, and the two differ in machine form; %s",
                    types_text(context, types_of(cast->operands)),
                    types_text(context, types_of(cast->results)), origin);
}

/* The op that casts one array to the other, or 0. */
static OpCode real_cast(const Type *from, const Type *to) {
    if (from->kind != to->kind || (from->is_unranked && to->is_unranked))
        return 0;
    if (is_memref(from))
        return memrefs_compatible(from, to) ? MEMREF_CAST : 0;
    if (!is_tensor(from) || !shapes_compatible(from, to))
        return 0;
    if (from->element == to->element)
        return TENSOR_CAST;
    bool differ_in_sign = is_integer(from->element) && is_integer(to->element) &&
                          from->element->width == to->element->width;
    return differ_in_sign ? TENSOR_BITCAST : 0;
}

static void make_real(Op *cast) {
    if (cast->is_erased || cast->operands.count != 1 || cast->results.count != 1)
        return;
    OpCode code = real_cast(type_of(operand(cast, 0)), type_of(result_of(cast)));
    Builder b = builder_before(cast);
    if (code)
        op_replace(cast, BUILD(&b, code, .operands = cast->operands,
                               .result_types = types_of(cast->results))
                             ->results);
}

static Status simplify_casts(Pass *pass, Op *function) {
    OpList casts = collect_ops(function, BUILTIN_UNREALIZED_CONVERSION_CAST);
    for (size_t i = 0; i < casts.count; i++)
        shorten_chain(casts.items[i]);
    erase_unused_bridges((OpList){COPY_ARRAY(pass->scratch, Op *, casts.items, casts.count),
                                  casts.count, casts.count});
    for (size_t i = 0; i < casts.count; i++)
        make_real(casts.items[i]);
    return STATUS_OK;
}

static Status reconcile_casts(Pass *pass, Op *function) {
    TRY(simplify_casts(pass, function));
    OpList casts = collect_ops(function, BUILTIN_UNREALIZED_CONVERSION_CAST);
    for (size_t i = 0; i < casts.count; i++) {
        const Op *cast = casts.items[i];
        if (!is_free(cast->operands, cast->results))
            return refuse(cast);
    }
    return STATUS_OK;
}

const PassDef simplify_casts_pass = {
    .name = "simplify-casts",
    .summary = "Cancels unrealized casts, and makes real casts of those between arrays.",
    .on_function = simplify_casts,
};

const PassDef reconcile_casts_pass = {
    .name = "reconcile-casts",
    .summary = "Cancels unrealized casts, and reports those that cannot be carried out.",
    .on_function = reconcile_casts,
};
