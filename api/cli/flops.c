/* The arguments' shapes and integers become constants, and the passes that simplify carry them to
 * the bounds of the loops. NaN is the count of what cannot be counted. */
#include "api/cli/flops.h"

#include "api/cli/analysis.h"
#include "dialects/arith/arith.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"
#include "passes/flops.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

#include <math.h>

typedef struct Counter {
    const CommandSettings *settings;
    const Callable *callable;
    const Fixing *fixed;
    Symbols symbols;
    Map counts; /* functions, to a double */
    double total;
} Counter;

static double value_of(const Value *value) {
    int64_t number;
    return constant_i64(value, &number) ? (double)number : NAN;
}

static double trips(const Value *lower, const Value *upper, const Value *step) {
    double count = ceil((value_of(upper) - value_of(lower)) / value_of(step));
    return count < 0 ? 0 : count;
}

/* How often the op runs its regions. */
static double repeats(Op *op) {
    Builder b = builder_before(op);
    Structured nest;
    double count = 1;
    if (as_structured(op, &nest)) {
        for (size_t loop = 0; loop < nest.loop_count; loop++)
            count *= value_of(loop_extent(&b, &nest, loop));
    } else if (op->code == SCF_PARALLEL || op->code == SCF_FORALL) {
        Space space = space_of(&b, op);
        for (size_t i = 0; i < space.step.count; i++)
            count *= trips(space.lower.items[i], space.upper.items[i], space.step.items[i]);
    } else if (op->code == SCF_FOR) {
        count = trips(operand(op, FOR_LOWER), operand(op, FOR_UPPER), operand(op, FOR_STEP));
    } else if (op->code != SCF_EXECUTE_REGION && op->code != SCF_REDUCE &&
               op->code != MEMREF_ALLOCA_SCOPE && op->code != VECTOR_MASK) {
        count = NAN;
    }
    return count;
}

static double op_flops(Counter *counter, Op *op);

static double region_flops(Counter *counter, const Op *owner) {
    double total = 0;
    for (size_t i = 0; i < owner->region_count; i++)
        FOR_EACH_BLOCK (block, &owner->regions[i])
            FOR_EACH_OP (op, block) {
                double flops = op_flops(counter, op);
                total += flops != 0 && block->previous ? NAN : flops;
            }
    return total;
}

static double function_flops(Counter *counter, const Op *function) {
    double *count = map_get(&counter->counts, function);
    if (count)
        return *count;
    count = NEW(counter->counts.arena, double);
    *count = NAN; /* is what a recursive call sees */
    map_put(&counter->counts, function, count);
    return *count = region_flops(counter, function);
}

static double op_flops(Counter *counter, Op *op) {
    if (has_trait(op, OP_CALL))
        return function_flops(counter, callee_of(&counter->symbols, op));
    double within = region_flops(counter, op);
    return within == 0 ? own_flops(op) : within * repeats(op);
}

/* The call's arguments, and between them those that the load fixed. */
static const Fixing *fixings_for(const Counter *counter, Arena *arena) {
    const Callable *callable = counter->callable;
    const Fixing *earlier = counter->fixed;
    const Fixing *all = counter->settings->weights;
    for (size_t index = 0, passed = 0; earlier || passed < callable->info->argument_count;
         index++) {
        bool is_listed = earlier && earlier->index == index;
        const kiln_value *value =
            is_listed && earlier->has_value ? &earlier->value : &callable->arguments[passed++];
        bool is_count = value->kind == KILN_SCALAR && !is_float_element(value->element);
        Fixing fixing = {text_of(callable->info->name), index, is_count, .value = *value};
        if (is_listed && earlier->has_value)
            fixing = *earlier;
        fixing.next = all;
        all = COPY_ARRAY(arena, Fixing, &fixing, 1);
        earlier = is_listed ? earlier->next : earlier;
    }
    return all;
}

static Status count(Op *module, void *data) {
    static const PassDef *const passes[] = {
        &legalize_frontends_pass, &fix_arguments_pass, &flatten_modules_pass, &lower_affine_pass,
        &generalize_pass,         &inline_pass,        &canonicalize_pass,    &refine_shapes_pass,
        &precompute_pass,         &decompose_pass,     &canonicalize_pass};
    Counter *counter = data;
    Text name = text_of(counter->callable->info->name);
    PassOptions options = pass_options(counter->settings, (Target){0});
    options.fixings = fixings_for(counter, context_of(module)->arena);
    TRY(verify(module));
    set_attr(find_entry(&(Symbols){0}, module, name), "sym_visibility", NULL);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (options.opt_level || passes[i] != &precompute_pass)
            TRY(run_pass(module, &options, passes[i]));
    const Op *entry = find_entry(&(Symbols){0}, module, name);
    counter->counts.arena = context_of(module)->scratch;
    counter->total = function_flops(counter, entry);
    return STATUS_OK;
}

double count_flops(const CommandSettings *settings, Text text, const Fixing *fixed,
                   const Callable *callable) {
    Counter counter = {.settings = settings, .callable = callable, .fixed = fixed};
    kiln_error_free(with_module(settings, "", text, count, &counter));
    return isfinite(counter.total) ? counter.total : 0;
}
