#include "passes/load/known.h"

#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/linalg/linalg.h"
#include "dialects/math/math.h"
#include "dialects/ml_program/ml_program.h"
#include "dialects/tensor/tensor.h"
#include "passes/load/load_function.h"

enum {
    COSTLY = 16,  /* operations for each element, from which it is not cheap to recompute */
    DIVISION = 4, /* in the same unit */
    FEWEST_KEPT = 16,
    LARGEST_GROWN = 64 << 20, /* in bytes, of a tensor that is much larger than its sources */
};

static const double much_larger = 1.5, most_work = 1e11;

/* About the results of one op. */
typedef struct Fact {
    bool is_known, is_kept;
    /* What a user would read, and do for each element, to have them: */
    double bytes, cost;
} Fact;

static bool is_fixed_extract(const Op *op) {
    const Type *type = type_of(operand(op, EXTRACT_TENSOR));
    Values indices = operands(op, EXTRACT_INDICES);
    for (size_t d = 0; d < indices.count; d++) {
        int64_t index;
        if (!constant_i64(indices.items[d], &index) || index < 0 || index >= size_of_dim(type, d))
            return false;
    }
    return true;
}

/* Apart from the ops within it. Static shapes have been checked by now. */
static bool cannot_fail(const Op *op) {
    switch (op->code) {
    case TENSOR_EXTRACT:
        return is_fixed_extract(op);
    case TENSOR_GATHER:
    case TENSOR_SCATTER:
        return false;
    case TENSOR_FROM_ELEMENTS:
    case LINALG_INDEX:
        return true;
    default:
        break;
    }
    if (DIALECT_OF(op->code) == DIALECT_TENSOR || DIALECT_OF(op->code) == DIALECT_LINALG)
        return has_trait(op, OP_TERMINATOR) || is_structured(op) ||
               !any_value_is(op->operands, is_index);
    return DIALECT_OF(op->code) < BUILT_IN_DIALECT_COUNT && !op->region_count && !can_trap(op) &&
           has_trait(op, OP_NO_EFFECTS) && !has_trait(op, OP_PARENT_BOUND) &&
           !has_trait(op, OP_VIEW);
}

/* Whether no global could hold it. */
static bool is_unstorable(const Type *type) {
    return !storage_size(element_of(type)) || is_memref(type) || type->encoding ||
           (is_tensor(type) && element_count(type) <= 0);
}

static bool can_run_at_load(const Op *op) {
    if (!op->results.count || has_trait(op, OP_CONSTANT | OP_PARENT_BOUND) ||
        op_is(op, LINALG_INDEX))
        return false;
    for (const Op *inner = op; inner; inner = walk_next(op, inner))
        if (!cannot_fail(inner) || attr_is(op_attr(inner, "value"), ATTR_RESOURCE) ||
            has_value_that(inner, is_unstorable))
            return false;
    return true;
}

void promise_unchanging(Context *context, Text resource) {
    map_put(&context->resources, string_attr(context, resource), context);
}

static bool is_unchanging(const Attr *contents) {
    if (!attr_is(contents, ATTR_RESOURCE))
        return contents && contents->kind != ATTR_UNIT;
    Context *context = contents->context;
    return map_get(&context->resources, contents->text.data) ||
           map_get(&context->resources, string_attr(context, contents->text));
}

bool is_unchanging_global(const Op *global) {
    if (op_is(global, ML_PROGRAM_GLOBAL))
        return !op_attr(global, "is_mutable") && is_unchanging(op_attr(global, "value"));
    return op_attr(global, COMPUTED) ||
           (op_attr(global, "constant") && is_unchanging(op_attr(global, "initial_value")));
}

static bool reads_constant(Knowledge *knowledge, const Op *op) {
    if (op_is(op, BUFFERIZATION_TO_TENSOR) && !op_attr(op, "writable")) {
        const Op *get = defined_by(operand(op, 0), MEMREF_GET_GLOBAL);
        return get &&
               is_unchanging_global(resolve_symbol(&knowledge->symbols, get, op_attr(get, "name")));
    }
    if (DIALECT_OF(op->code) == DIALECT_ML_PROGRAM)
        return is_unchanging_global(resolve_symbol(&knowledge->symbols, op, op_attr(op, "global")));
    return has_trait(op, OP_CONSTANT) && is_unchanging(op_attr(op, "value"));
}

static double count_of(const Value *value) {
    return is_shaped(type_of(value)) ? (double)element_count(type_of(value)) : 1;
}

static double bytes_of(Values values) {
    double bytes = 0;
    for (size_t i = 0; i < values.count; i++)
        bytes +=
            count_of(values.items[i]) * (double)storage_size(element_of(type_of(values.items[i])));
    return bytes;
}

static double scalar_cost(const Op *op) {
    if (has_trait(op, OP_CONSTANT | OP_TERMINATOR) || op_is(op, LINALG_INDEX))
        return 0;
    if (DIALECT_OF(op->code) == DIALECT_MATH)
        return op_is(op, MATH_ABSF) || op_is(op, MATH_FMA) ? 1 : COSTLY;
    return op_is(op, ARITH_DIVF) || op_is(op, ARITH_REMF) ? DIVISION : 1;
}

double work_of(Op *op) {
    double cost = op_is(op, LINALG_SOFTMAX) ? COSTLY : 0, points = count_of(result_of(op));
    WALK (inner, op)
        cost += scalar_cost(inner);
    Structured nest;
    if (as_structured(op, &nest)) {
        points = 1;
        for (size_t loop = 0; loop < nest.loop_count; loop++)
            points *= (double)static_loop_extent(&nest, loop);
    }
    return cost * points;
}

/* It shows stored elements where they are, or has no elements that need storing. */
static bool costs_nothing(const Op *op) {
    return view_kind(op) || op_is(op, TENSOR_BITCAST) || defined_as_empty(result_of(op)) ||
           !is_tensor(type_of(result_of(op)));
}

static const Fact *fact_about(const Knowledge *knowledge, const Value *value) {
    static const Fact unknown;
    return value->op ? map_get(&knowledge->facts, value->op) : &unknown;
}

static Fact judge(const Knowledge *knowledge, Op *op, Values inputs) {
    Fact fact = {.is_known = true};
    Structured nest = {0};
    bool is_nest = as_structured(op, &nest);
    for (size_t i = 0; i < inputs.count; i++) {
        const Fact *input = fact_about(knowledge, inputs.items[i]);
        if (!input->is_known)
            return *input;
        bool is_read = !is_nest || i >= op->operands.count || is_used(argument(nest.body, i)) ||
                       (i >= nest.inputs.count && !covers_output(&nest, i - nest.inputs.count));
        if (is_read && is_tensor(type_of(inputs.items[i]))) {
            fact.bytes += input->bytes;
            fact.cost += input->cost;
        }
    }
    double bytes = bytes_of(op->results), count = count_of(result_of(op)), work = work_of(op);
    bool grows = bytes > much_larger * fact.bytes;
    if (work > most_work || (grows && bytes > LARGEST_GROWN && bytes > 4 * fact.bytes))
        return (Fact){0};
    if (costs_nothing(op)) {
        /* A slice needs its share of what the whole is made from. */
        fact.bytes *= op_is(op, TENSOR_EXTRACT_SLICE) ? count / count_of(inputs.items[0]) : 1;
        return fact;
    }
    fact.cost += nest.reductions && work / count < COSTLY ? COSTLY : work / count;
    fact.is_kept =
        fact.cost >= COSTLY ? fact.cost * count > COSTLY * COSTLY : !grows && count >= FEWEST_KEPT;
    return fact.is_kept ? (Fact){true, true, .bytes = bytes} : fact;
}

/* Operands come first. The stack is explicit, since a chain of ops may be very long. */
static const Fact *find_fact(Knowledge *knowledge, const Value *value) {
    Arena *scratch = knowledge->facts.arena = type_of(value)->context->scratch;
    OpList stack = {0};
    if (!fact_about(knowledge, value))
        PUSH(scratch, &stack, value->op);
    while (stack.count) {
        size_t depth = stack.count;
        Op *op = stack.items[depth - 1];
        Fact fact = {0};
        if (map_get(&knowledge->facts, op)) {
            stack.count--;
            continue;
        }
        if (reads_constant(knowledge, op)) {
            fact.is_known = !any_value_is(op->results, is_unstorable);
            fact.bytes = is_splat(op_attr(op, "value")) ? 0 : bytes_of(op->results);
        } else if (can_run_at_load(op)) {
            Values inputs = inputs_of(op);
            for (size_t i = 0; i < inputs.count; i++)
                if (!fact_about(knowledge, inputs.items[i]))
                    PUSH(scratch, &stack, inputs.items[i]->op);
            if (stack.count > depth)
                continue;
            fact = judge(knowledge, op, inputs);
        }
        map_put(&knowledge->facts, op, COPY_ARRAY(scratch, Fact, &fact, 1));
    }
    return fact_about(knowledge, value);
}

bool is_known_at_load(Knowledge *knowledge, const Value *value) {
    return find_fact(knowledge, value)->is_known;
}

bool is_worth_keeping(Knowledge *knowledge, const Value *value) {
    return find_fact(knowledge, value)->is_kept;
}
