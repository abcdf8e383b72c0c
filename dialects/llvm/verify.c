/* What the rows' rules cannot say. LLVM's builder checks nothing, so all of it is checked here. */
#include "dialects/arith/arith.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/func/syntax.h"
#include "dialects/llvm/hooks.h"
#include "dialects/memref/memref.h"

enum { NOT_ATOMIC, UNORDERED, MONOTONIC, ACQUIRE = 4, RELEASE, ACQ_REL };
enum { RMW_EXCHANGE, RMW_FIRST_FLOAT = 11, RMW_LAST_FLOAT = 14 };
enum { MAX_ALIGNMENT = 1 << 20 };

static const Type *operand_type(const Op *op, size_t i) { return type_of(op->operands.items[i]); }

static bool is_signature(const Type *type) {
    return type->kind == TYPE_OPAQUE && text_is(opaque_name(type), "llvm.func");
}

int64_t stated_alignment(const Op *op) {
    const Attr *alignment = op_attr(op, "alignment");
    if (attr_is(alignment, ATTR_ARRAY)) /* the ptr dialect has a list of none or one */
        alignment = alignment->items.count ? alignment->items.items[0] : NULL;
    return attr_is(alignment, ATTR_INTEGER) ? (int64_t)attr_int(alignment) : 0;
}

Status refuse_llvm_op(const Op *op) {
    if (op_attr(op, "personality"))
        return op_unsupported(op, "has a personality, but exceptions are not supported");
    if (op_attr(op, "thread_local_"))
        return op_unsupported(op, "is thread_local, which is not supported");
    int64_t alignment = stated_alignment(op);
    if (alignment < 0 || alignment > MAX_ALIGNMENT || (alignment & (alignment - 1)))
        return op_error(op, "needs an alignment that is a power of two, up to %d", MAX_ALIGNMENT);
    return STATUS_OK;
}

static bool have_same_lanes(const Type *a, const Type *b) {
    return is_vector(a) ? is_vector(b) && ints_equal(a->shape, b->shape) : !is_vector(b);
}

Status verify_llvm_cast(const Op *op) {
    const Type *from = operand_type(op, 0), *to = type_of(result_of(op));
    OpCode twin = meaning_of(op) ? meaning_of(op)->twin : 0;
    int64_t growth = (int64_t)element_of(to)->width - (int64_t)element_of(from)->width;
    bool widens = twin == ARITH_EXTF || twin == ARITH_EXTSI || twin == ARITH_EXTUI;
    bool narrows = twin == ARITH_TRUNCF || twin == ARITH_TRUNCI;
    if (!have_same_lanes(from, to) || (widens && growth <= 0) || (narrows && growth >= 0))
        return op_error(op, "cannot turn %s into %s", type_text(from), type_text(to));
    return STATUS_OK;
}

static int64_t bits_in(const Type *type) {
    return (is_vector(type) ? element_count(type) : 1) * element_of(type)->width;
}

Status verify_llvm_bitcast(const Op *op) {
    const Type *from = operand_type(op, 0), *to = type_of(result_of(op));
    if (is_aggregate(from) || is_aggregate(to) || bits_in(from) != bits_in(to) ||
        is_pointer(element_of(from)) != is_pointer(element_of(to)))
        return op_error(op, "cannot turn %s into %s", type_text(from), type_text(to));
    return STATUS_OK;
}

Status verify_llvm_lanes(const Op *op) {
    const Type *first = op->results.count ? type_of(result_of(op)) : operand_type(op, 0);
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_vector(operand_type(op, i)) && !have_same_lanes(first, operand_type(op, i)))
            return op_error(op, "needs as many lanes in %s as in %s",
                            type_text(operand_type(op, i)), type_text(first));
    return STATUS_OK;
}

static Status verify_sized(const Op *op, const Type *type) {
    return is_llvm_value(type) ? STATUS_OK : op_error(op, "cannot hold %s", type_text(type));
}

Status verify_llvm_alloca(const Op *op) { return verify_sized(op, op_attr(op, "elem_type")->type); }

Status verify_llvm_getelementptr(const Op *op) {
    const Type *type = op_attr(op, "elem_type")->type;
    Ints indices = op_ints(op, "rawConstantIndices");
    TRY(verify_sized(op, type));
    size_t dynamic = 0;
    for (size_t i = 0; i < indices.count; i++) {
        dynamic += indices.items[i] == DYNAMIC_INDEX;
        if (i == 0)
            continue;
        if (!is_aggregate(type) ||
            (!type->element && (uint64_t)indices.items[i] >= member_count(type)))
            return op_error(op, "needs index %zu to name a member of %s", i, type_text(type));
        type = member_at(type, (size_t)indices.items[i]);
    }
    if (dynamic + 1 != op->operands.count)
        return op_error(op, "needs %zu dynamic indices, got %zu", dynamic, op->operands.count - 1);
    bool has_lanes = false;
    for (size_t i = 0; i < op->operands.count; i++)
        has_lanes |= is_vector(operand_type(op, i));
    if (is_vector(type_of(result_of(op))) && !has_lanes)
        return op_error(op, "gives a vector only if it takes one");
    return verify_llvm_lanes(op);
}

Status verify_llvm_member(const Op *op) {
    Ints position = op_ints(op, "position");
    const Type *member = position.count ? nested_member(operand_type(op, 0), position) : NULL;
    const Type *given = op->code == LLVM_INSERTVALUE ? operand_type(op, 1) : type_of(result_of(op));
    if (member != given)
        return op_error(op, "finds no %s at that position of %s", type_text(given),
                        type_text(operand_type(op, 0)));
    return STATUS_OK;
}

Status verify_llvm_shuffle(const Op *op) {
    Ints mask = op_ints(op, "mask");
    const Type *from = operand_type(op, 0), *to = type_of(result_of(op));
    if (to->element != from->element || element_count(to) != (int64_t)mask.count)
        return op_error(op, "needs a result of %zu lanes of its operands' elements", mask.count);
    for (size_t i = 0; i < mask.count; i++)
        if (mask.items[i] < -1 || mask.items[i] >= 2 * element_count(from))
            return op_error(op, "has no lane %" PRId64, mask.items[i]);
    return STATUS_OK;
}

static Status verify_pair(const Op *op, const Type *value) {
    const Type *pair = type_of(result_of(op));
    const Type *flag = with_element(value, bool_type(context_of(op)));
    if (pair->is_packed || pair->element || !types_equal(pair->inputs, TYPES(value, flag)))
        return op_error(op, "gives a struct of %s and %s", type_text(value), type_text(flag));
    return STATUS_OK;
}

Status verify_llvm_overflow(const Op *op) { return verify_pair(op, operand_type(op, 0)); }

/* Anything wider or less aligned would need a library of locks. */
static Status verify_atomic(const Op *op, const Type *type) {
    size_t bytes = storage_size(type);
    if (is_vector(type) || is_aggregate(type) || 8 * bytes != type->width || bytes > 8)
        return op_unsupported(op, "is atomic only on 8, 16, 32 or 64 bits, not on %s",
                              type_text(type));
    if (stated_alignment(op) && stated_alignment(op) < (int64_t)bytes)
        return op_unsupported(op, "is atomic only if it is aligned to its %zu bytes", bytes);
    return STATUS_OK;
}

static Status refuse_ordering(const Op *op, int64_t ordering) {
    return op_error(op, "cannot have the ordering '%s'",
                    enum_keyword(&atomic_ordering_enum, (uint32_t)ordering));
}

Status verify_llvm_access(const Op *op) {
    int64_t ordering = op_int(op, "ordering", NOT_ATOMIC);
    bool is_load = op->results.count > 0;
    if (ordering == ACQ_REL || ordering == (is_load ? RELEASE : ACQUIRE))
        return refuse_ordering(op, ordering);
    const Type *type = is_load ? type_of(result_of(op)) : operand_type(op, 0);
    return ordering == NOT_ATOMIC ? STATUS_OK : verify_atomic(op, type);
}

Status verify_llvm_atomicrmw(const Op *op) {
    int64_t kind = op_int(op, "bin_op", 0), ordering = op_int(op, "ordering", 0);
    const Type *type = operand_type(op, 1);
    bool is_on_floats = kind >= RMW_FIRST_FLOAT && kind <= RMW_LAST_FLOAT;
    if (kind != RMW_EXCHANGE &&
        (is_on_floats ? !is_float(type) || is_emulated_float(type) : !is_integer(type)))
        return op_error(op, "cannot do that operation on %s", type_text(type));
    return ordering < MONOTONIC ? refuse_ordering(op, ordering) : verify_atomic(op, type);
}

Status verify_llvm_cmpxchg(const Op *op) {
    int64_t success = op_int(op, "success_ordering", 0);
    int64_t failure = op_int(op, "failure_ordering", 0);
    if (success < MONOTONIC)
        return refuse_ordering(op, success);
    if (failure < MONOTONIC || failure == RELEASE || failure == ACQ_REL)
        return refuse_ordering(op, failure);
    TRY(verify_pair(op, operand_type(op, 1)));
    return verify_atomic(op, operand_type(op, 1));
}

Status verify_llvm_fence(const Op *op) {
    int64_t ordering = op_int(op, "ordering", 0);
    return ordering < ACQUIRE ? refuse_ordering(op, ordering) : STATUS_OK;
}

/* Upstream writes the value of an integer in any width, and that of a float may fill an integer. */
static bool suits_scalar(const Type *given, const Type *type) {
    return given == type ||
           (is_integer(type) &&
            (is_int_or_index(given) || (is_float(given) && given->width == type->width)));
}

static bool suits(const Attr *value, const Type *type) {
    if (value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT)
        return suits_scalar(value->type, type);
    if (value->kind == ATTR_STRING)
        return is_aggregate(type) && type->element == int_type(type->context, 8) &&
               member_count(type) == value->text.length;
    if (value->kind == ATTR_ARRAY) {
        bool holds = is_aggregate(type) && member_count(type) == value->items.count;
        for (size_t i = 0; holds && i < value->items.count; i++)
            holds = suits(value->items.items[i], member_at(type, i));
        return holds;
    }
    if ((value->kind != ATTR_DENSE && value->kind != ATTR_RESOURCE) || !type->element)
        return false;
    int64_t count = 1;
    for (; type->element; type = type->element)
        count = static_mul(count, type->shape.items[0]);
    const Type *given = value->type->element;
    return count == element_count(value->type) &&
           (is_complex(given) ? types_equal(type->inputs, TYPES(given->element, given->element))
                              : suits_scalar(given, type) && given->width == type->width);
}

static Status verify_value(const Op *op, const Attr *value, const Type *type) {
    if (suits(value, type))
        return STATUS_OK;
    return op_error(op, "has the value %s, which is not one of %s", attr_text(value),
                    type_text(type));
}

Status verify_llvm_constant(const Op *op) {
    return verify_value(op, op_attr(op, "value"), type_of(result_of(op)));
}

Status verify_llvm_global(const Op *op) {
    const Type *type = op_attr(op, "global_type")->type;
    const Attr *value = op_attr(op, "value");
    const Block *body = body_of(op, 0);
    TRY(verify_sized(op, type));
    if (!body)
        return value ? verify_value(op, value, type) : STATUS_OK;
    if (value || body->arguments.count || !op_is(body->last, LLVM_RETURN))
        return op_error(op, "needs either a value, or a block that ends with 'llvm.return'");
    FOR_EACH_OP (inner, body)
        if (!has_trait(inner, OP_NO_EFFECTS) || inner->region_count)
            return op_error(inner, "cannot be part of a global's initial value");
    return STATUS_OK;
}

Status verify_llvm_function(const Op *op) {
    const Type *type = signature_of(op);
    if (!is_signature(type))
        return op_error(op, "needs an !llvm.func as its 'function_type'");
    for (size_t i = 0; i < type->inputs.count; i++)
        TRY(verify_sized(op, type->inputs.items[i]));
    if (type->results.count)
        TRY(verify_sized(op, type->results.items[0]));
    return verify_signature_attributes(op);
}

Status verify_llvm_return(const Op *op) {
    const Op *parent = parent_of(op);
    Types wanted = parent->code == LLVM_GLOBAL ? TYPES(op_attr(parent, "global_type")->type)
                                               : signature_of(parent)->results;
    return verify_types_match(op, "operand", types_of(op->operands), "what holds it", wanted);
}

Status verify_llvm_address(const Op *op, const Op *symbol) {
    if (has_trait(symbol, OP_FUNCTION) || symbol->code == LLVM_GLOBAL ||
        symbol->code == MEMREF_GLOBAL)
        return STATUS_OK;
    return op_error(op, "needs a function or a global, but names a '%s'", op_name(symbol));
}

static Status verify_call_against(const Op *op, const Type *type, bool is_variadic) {
    Types given = types_of(values_from(op->operands, !op_attr(op, "callee")));
    if (is_variadic && given.count > type->inputs.count)
        given.count = type->inputs.count;
    TRY(verify_types_match(op, "argument", given, "the callee", type->inputs));
    return verify_types_match(op, "result", types_of(op->results), "the callee", type->results);
}

Status verify_llvm_call(const Op *op) {
    if (operands(op, 1).count)
        return op_unsupported(op, "has operand bundles, which are not supported");
    if (!op_attr(op, "callee") && (!op->operands.count || !is_pointer(operand_type(op, 0))))
        return op_error(op, "needs a function's name or a pointer to call");
    const Attr *variadic = op_attr(op, "var_callee_type");
    if (variadic && !variadic->type->is_variadic)
        return op_error(op, "needs the type of a variadic function in 'vararg'");
    return variadic ? verify_call_against(op, variadic->type, true) : STATUS_OK;
}

Status verify_llvm_callee(const Op *op, const Op *callee) {
    if (!has_trait(callee, OP_FUNCTION))
        return op_error(op, "needs a function, but names a '%s'", op_name(callee));
    const Type *type = signature_of(callee);
    bool is_variadic = type->is_variadic || op_attr(callee, VARIADIC);
    if (is_variadic != (op_attr(op, "var_callee_type") != NULL))
        return op_error(op, "needs 'vararg(...)' if, and only if, its callee is variadic");
    return verify_call_against(op, type, is_variadic);
}
