#include "jit/lower/plan.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/cost.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/origins.h"
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/llvm/llvm.h"
#include "dialects/scf/scf.h"
#include "jit/abi.h"
#include "jit/lower/outline.h"
#include "jit/lower/pressure.h"

#include <stdlib.h>

/* Efforts are in plain ops. An object costs a third of the smallest unit; LLVM slows on a large
 * one. */
enum { SMALLEST_UNIT = 150, FAIR_UNIT = 1500, LARGEST_UNIT = 5000, UNITS_PER_THREAD = 4 };
enum { LOOP_EFFORT = 15, WRITTEN_LOOP_EFFORT = 70, QUICK_SPEEDUP = 3 };
enum { MIN_QUICK_WEIGHT = 250 }; /* of glue that is worth an object of its own */
/* LLVM's analyses are quadratic in a function's loops, so past this many they become kernels. */
enum { MAX_LOOPS_TOGETHER = 64 };
enum { LONG_VECTOR_BODY = 48, LONG_VECTOR_LOOP = 600 }; /* in ops that give vectors */
enum { MAX_AGGREGATE_BYTES = 16 << 10 };
enum { SPILL_BYTES_PER_OP = 2, WIDE_VECTOR_BYTES = 256 };

static bool is_scalar(const Type *type) {
    return is_float(type) || is_pointer(type) || (is_int_or_index(type) && type->width > 0);
}

static bool is_storable(const Type *type) {
    if (is_memref(type))
        return is_storable(type->element);
    return is_vector(type) || is_complex(type) ? is_scalar(type->element) : is_scalar(type);
}

static bool has_machine_form(const Type *type) {
    if (!is_memref(type))
        return type->kind == TYPE_FUNCTION || is_aggregate(type) || is_storable(type);
    Strides strides;
    bool has_symbols = attr_is(type->layout, ATTR_AFFINE_MAP) && type->layout->map.symbol_count;
    return is_storable(type->element) && (!has_symbols || strides_of(type, &strides));
}

/* LLVM's time is quadratic in a vector's lanes, and worst if it cannot halve them into registers.
 */
static int64_t most_lanes(const Type *vector) {
    int64_t lanes = element_count(vector);
    if (vector->element->width > 32 && vector->element->width != 64)
        return MAX_WHOLE_WIDE_LANES;
    return lanes & (lanes - 1) ? MAX_WHOLE_ODD_LANES : MAX_WHOLE_LANES;
}

static Status scan_type(Routine *routine, const Op *op, const Type *type) {
    if (!has_machine_form(type))
        return op_unsupported(op, "uses the type %s, which has no form at run time",
                              type_text(type));
    if (is_vector(type) && element_count(type) > most_lanes(type))
        return error_at(context_of(op), STATUS_LIMIT, op->location,
                        "'%s' needs %s as one value, which is past the limit of %" PRId64
                        " elements; pass it to private functions only, or in a memref of scalars",
                        op_name(op), type_text(type), most_lanes(type));
    if (is_aggregate(type) && type->bytes > MAX_AGGREGATE_BYTES)
        return error_at(context_of(op), STATUS_LIMIT, op->location,
                        "'%s' needs %s as one value, which is past the limit of %d bytes; reach "
                        "its members through a pointer",
                        op_name(op), type_text(type), MAX_AGGREGATE_BYTES);
    if (is_aggregate(type) && type->bytes > WIDE_VECTOR_BYTES && !has_trait(op, OP_NO_EFFECTS))
        routine->spill_bytes += 2 * (size_t)type->bytes;
    size_t bytes = is_vector(type) ? (size_t)element_count(type) * storage_size(type->element) : 0;
    if (bytes > WIDE_VECTOR_BYTES)
        routine->spill_bytes += 2 * next_power_of_two(bytes);
    return STATUS_OK;
}

static Status scan_values(Routine *routine, const Op *op, Values values) {
    for (size_t i = 0; i < values.count; i++)
        TRY(scan_type(routine, op, type_of(values.items[i])));
    return STATUS_OK;
}

static Status scan_signature(Routine *routine) {
    const Type *signature = signature_of(routine->op);
    for (size_t i = 0; i < signature->inputs.count; i++)
        TRY(scan_type(routine, routine->op, signature->inputs.items[i]));
    for (size_t i = 0; i < signature->results.count; i++)
        TRY(scan_type(routine, routine->op, signature->results.items[i]));
    return STATUS_OK;
}

static Status scan_blocks(Routine *routine, const Op *op) {
    for (size_t r = 0; r < op->region_count; r++) {
        const Region *region = &op->regions[r];
        if (region->first != region->last)
            routine->has_loops = routine->has_written_loops = true;
        FOR_EACH_BLOCK (block, region)
            TRY(scan_values(routine, op, arguments_of(block)));
    }
    return STATUS_OK;
}

static bool is_loop(const Op *op) {
    return control_of(op) == CONTROL_FOR || control_of(op) == CONTROL_WHILE;
}

bool holds_scheduled_loop(const Op *loop) {
    WALK (op, loop)
        if (is_sequential_loop(op) && op_attr(op, SCHEDULED_LOOP))
            return true;
    return false;
}

/* LLVM can neither vectorize nor unroll a long loop that works on vectors already. */
static bool is_long_vector_loop(const Op *loop) {
    uint64_t count = 0, trips;
    WALK (op, loop)
        count += op->results.count && is_vector(type_of(op->results.items[0]));
    bool is_counted = is_sequential_loop(loop) && constant_trip_count(loop, &trips);
    return count >= LONG_VECTOR_BODY && (!is_counted || trips > LONG_VECTOR_LOOP / count);
}

/* LLVM vectorizes only an innermost loop, and never one that polls each time, as a while does. */
static bool has_open_loop(const Op *root) {
    for (const Op *op = root; op; op = walk_next(root, op))
        if (is_sequential_loop(op) && !op_attr(op, SETTLED_LOOP) && !ops_with(op, OP_LOOP).count)
            return true;
    return false;
}

bool is_written_loop(const Op *op) {
    return is_loop(op) && !op_attr(op, SCHEDULED_LOOP) && !holds_scheduled_loop(op) &&
           has_open_loop(op) && !is_long_vector_loop(op);
}

static bool has_many_loops(const Op *root) {
    size_t count = 0;
    for (const Op *op = root; op && count <= MAX_LOOPS_TOGETHER;
         op = op->code == RT_PARALLEL ? walk_past(root, op) : walk_next(root, op))
        count += is_loop(op);
    return count > MAX_LOOPS_TOGETHER;
}

static bool can_stand_alone(const Op *loop) {
    WALK (op, loop)
        if (has_trait(op, OP_TAKES_STACK) || op->code == RT_ALLOC_RESULT)
            return false;
    return !has_many_loops(loop) && !is_wide_op(loop);
}

/* Whether its lowering may repeat work in each turn of a loop. That of a nest does so for
 * addresses, and that of a while to poll. */
static bool may_be_invariant(const Op *op) {
    const Op *loop = ancestor_with(op, OP_LOOP);
    if (is_loop(op))
        return loop || control_of(op) == CONTROL_WHILE;
    if (!loop || has_trait(op, OP_TERMINATOR))
        return false;
    const Value *stored = access_pattern(op) == REACHES_ANY ? NULL : indexed_access(op).stored;
    for (size_t i = 0; i < op->operands.count; i++)
        if (op->operands.items[i] != stored && is_defined_within(op->operands.items[i], loop))
            return false;
    return true;
}

static Status scan_op(Routine *routine, const Op *op) {
    if (is_loop(op)) {
        routine->has_loops = true;
        bool is_written = is_written_loop(op);
        routine->has_written_loops |= is_written;
        routine->expansion += is_written ? WRITTEN_LOOP_EFFORT : LOOP_EFFORT;
    }
    if (op->info->def->cost == COST_SLOW)
        routine->expansion += SLOW_OP_CYCLES;
    routine->has_invariants = routine->has_invariants || may_be_invariant(op);
    routine->has_calls |= is_call(op) || op->code == LLVM_CALL;
    TRY(scan_values(routine, op, op->results));
    return scan_blocks(routine, op);
}

static bool is_always_kernel(const Op *op) { return op->code == RT_PARALLEL || is_piece(op); }

static bool can_be_kernel(const Op *op) {
    return is_always_kernel(op) || (is_loop(op) && can_stand_alone(op));
}

static Status plan_launch(ModulePlan *plan, const Op *op, KernelTest is_kernel);

static Status scan_body(ModulePlan *plan, Routine *routine, KernelTest is_kernel) {
    const Op *root = routine->op;
    TRY(scan_op(routine, root));
    for (const Op *op = walk_next(root, root); op;) {
        routine->weight++;
        routine->spill_bytes += SPILL_BYTES_PER_OP;
        if (is_kernel(op)) {
            TRY(plan_launch(plan, op, is_piece(op) ? is_kernel : is_always_kernel));
            const Launch *launch = map_get(&plan->launches, op);
            PUSH(plan->arena, &routine->kernels, launch->kernel);
            op = walk_past(root, op);
        } else {
            TRY(scan_op(routine, op));
            op = walk_next(root, op);
        }
    }
    return STATUS_OK;
}

static Routine *new_routine(ModulePlan *plan, RoutineKind kind, const Op *op, const char *symbol) {
    Routine *routine = NEW(plan->arena, Routine);
    *routine = (Routine){.kind = kind, .op = op, .symbol = symbol, .weight = 10};
    routine->is_wide = plan->options->opt_level && is_wide_op(op);
    return routine;
}

typedef struct KnownKernel {
    Ints fingerprint;
    Routine *routine;
} KnownKernel;

static bool has_fingerprint(const void *known, const void *fingerprint) {
    return ints_equal(((const KnownKernel *)known)->fingerprint, *(const Ints *)fingerprint);
}

static Values variable_captures(ModulePlan *plan, const Op *op) {
    Values all = captured_values(op);
    if (is_loop(op))
        all = values_join(context_of(op), op->operands, all);
    ValueList variables = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!defined_by(all.items[i], ARITH_CONSTANT))
            PUSH(plan->arena, &variables, all.items[i]);
    return VALUES_OF(variables);
}

/* Such as kernel.linalg.matmul.line12.3.main. An op's name holds no byte that needs escaping. */
static const char *kernel_symbol(ModulePlan *plan, const Op *op) {
    if (!plan->line_starts.count)
        plan->line_starts = index_lines(context_of(op));
    Text name = written_name(op, plan->line_starts);
    const char *prefix =
        arena_printf(plan->arena, "kernel.%.*s.line%" PRIu32 ".%zu.", TEXT_ARG(name),
                     place_of(context_of(op), op->location).line, plan->launches.count);
    return object_symbol(plan->arena, prefix, symbol_name(ancestor_with(op, OP_FUNCTION)));
}

static Status plan_launch(ModulePlan *plan, const Op *op, KernelTest is_kernel) {
    Launch *launch = NEW(plan->arena, Launch);
    launch->captures = variable_captures(plan, op);
    map_put(&plan->launches, op, launch);

    KnownKernel key = {.fingerprint = kernel_fingerprint(op, launch->captures)};
    uint64_t hash = hash_bytes(0, key.fingerprint.items, key.fingerprint.count * sizeof(int64_t));
    const KnownKernel *known = set_find(&plan->kernels, hash, has_fingerprint, &key.fingerprint);
    if (known) {
        launch->kernel = known->routine;
        launch->kernel->is_shared = true;
        return STATUS_OK;
    }

    key.routine = launch->kernel = new_routine(plan, ROUTINE_KERNEL, op, kernel_symbol(plan, op));
    TRY(scan_body(plan, key.routine, key.routine->is_wide ? can_be_kernel : is_kernel));
    PUSH(plan->arena, &plan->routines, key.routine);
    if (!key.routine->kernels.count && !plan->options->debug_info)
        set_add(&plan->kernels, hash, COPY_ARRAY(plan->arena, KnownKernel, &key, 1));
    return STATUS_OK;
}

/* The functions that code inside the module jumps to. A call of a declaration is made in place. */
static Map find_callees(ModulePlan *plan, const Op *module) {
    Map callees = {.arena = plan->arena};
    WALK (op, module) {
        if (op->code == LLVM_ADDRESSOF) {
            const Op *named = resolve_symbol(&plan->symbols, op, op_attr(op, "global_name"));
            plan->has_c_symbols |= has_trait(named, OP_FUNCTION) || named->code == LLVM_GLOBAL;
            if (!op_attr(named, DIRECT_CALL))
                map_put(&callees, named, named);
        }
        if (!has_trait(op, OP_CALL | OP_TAKES_ADDRESS))
            continue;
        const Attr *name = op_attr(op, has_trait(op, OP_CALL) ? "callee" : "value");
        const Op *callee = resolve_symbol(&plan->symbols, op, name);
        if (has_trait(op, OP_TAKES_ADDRESS) || !is_declaration(callee))
            map_put(&callees, callee, callee);
    }
    return callees;
}

static Status plan_function(ModulePlan *plan, Op *function, bool is_called) {
    bool has_entry = is_public(function) && !is_declaration(function);
    if (!has_entry && !is_called)
        return STATUS_OK;
    Text name = symbol_name(function);
    Routine *body =
        new_routine(plan, ROUTINE_FUNCTION, function, object_symbol(plan->arena, "func.", name));
    TRY(scan_signature(body));
    KernelTest is_kernel =
        body->is_wide || has_many_loops(function) ? can_be_kernel : is_always_kernel;
    outline_long_blocks(function, is_kernel);
    TRY(scan_body(plan, body, is_kernel));
    PUSH(plan->arena, &plan->routines, body);

    const char *entry = object_symbol(plan->arena, ENTRY_PREFIX, name);
    if (!is_called && !plan->options->debug_info) {
        body->kind = ROUTINE_ENTRY;
        body->symbol = entry;
        return STATUS_OK;
    }
    map_put(&plan->functions, function, body);
    if (has_entry)
        PUSH(plan->arena, &plan->routines, new_routine(plan, ROUTINE_ENTRY, function, entry));
    return STATUS_OK;
}

static bool is_glue(const ModulePlan *plan, const Routine *routine) {
    bool runs_once = routine->kind == ROUTINE_ENTRY ||
                     (is_piece(routine->op) && !ancestor_with(routine->op, OP_LOOP));
    return runs_once && !routine->has_loops &&
           (routine->kernels.count || map_get(&plan->functions, routine->op));
}

static bool takes_quick_back_end(const ModulePlan *plan, const Routine *routine) {
    return plan->options->opt_level && plan->options->form == CODE_OBJECT &&
           (routine->is_wide || (routine->is_glue && routine->weight >= MIN_QUICK_WEIGHT));
}

/* LLVM's loop passes make more code of each written loop, and take long over the rest. */
static size_t effort_of(const ModulePlan *plan, const Routine *routine) {
    size_t effort = routine->weight + routine->expansion;
    if (!plan->options->opt_level || takes_quick_back_end(plan, routine))
        return effort / QUICK_SPEEDUP;
    return routine->has_written_loops ? effort * 3 / 2 : effort;
}

/* Text is shown as one module. Otherwise every thread gets as many units as the others. */
static size_t units_for(const ModulePlan *plan, size_t effort) {
    if (plan->options->form != CODE_OBJECT || plan->has_c_symbols)
        return 1;
    int64_t total = (int64_t)effort, threads = max_i64(plan->options->threads, 1);
    int64_t each = threads > 1 ? min_i64(total / threads / FAIR_UNIT + 1, UNITS_PER_THREAD) : 1;
    int64_t wanted = min_i64(each * threads, total / SMALLEST_UNIT);
    return (size_t)max_i64(wanted, total / LARGEST_UNIT + 1);
}

static int hardest_first(const void *a, const void *b) {
    const Routine *x = *(Routine *const *)a, *y = *(Routine *const *)b;
    return x->effort != y->effort ? (x->effort < y->effort ? 1 : -1) : strcmp(x->symbol, y->symbol);
}

/* Deals the routines that are for one of the two back ends into new units: the hardest first, each
 * to the unit that has least. */
static void assign_units(ModulePlan *plan, bool is_quick) {
    LIST(Routine *) dealt = {0};
    size_t total = 0;
    for (size_t i = 0; i < plan->routines.count; i++) {
        Routine *routine = plan->routines.items[i];
        if (is_quick != (takes_quick_back_end(plan, routine) && !plan->has_c_symbols))
            continue;
        total += routine->effort = effort_of(plan, routine);
        PUSH(plan->arena, &dealt, routine);
    }
    if (!dealt.count)
        return;
    qsort(dealt.items, dealt.count, sizeof(Routine *), hardest_first);
    size_t count = (size_t)min_i64((int64_t)units_for(plan, total), (int64_t)dealt.count);
    UnitPlan *units = plan->units + plan->unit_count;
    for (size_t i = 0; i < dealt.count; i++) {
        size_t least = 0;
        for (size_t unit = 1; unit < count; unit++)
            least = units[unit].effort < units[least].effort ? unit : least;
        dealt.items[i]->unit = plan->unit_count + least;
        units[least].effort += dealt.items[i]->effort;
    }
    plan->unit_count += count;
}

Status plan_module(Op *module, const CodeOptions *options, ModulePlan *out) {
    Arena *arena = context_of(module)->scratch;
    *out = (ModulePlan){.arena = arena,
                        .options = options,
                        .functions.arena = arena,
                        .launches.arena = arena,
                        .kernels.arena = arena};
    Map callees = find_callees(out, module);
    FOR_EACH_OP (op, body_of(module, 0))
        if (has_trait(op, OP_FUNCTION))
            TRY(plan_function(out, op, map_get(&callees, op) != NULL));
    for (size_t i = 0; i < out->routines.count; i++)
        out->routines.items[i]->is_glue = is_glue(out, out->routines.items[i]);
    out->units = NEW_ARRAY(arena, UnitPlan, out->routines.count + 1);
    assign_units(out, false);
    out->first_quick_unit = out->unit_count;
    assign_units(out, true);
    out->unit_count += !out->unit_count; /* a module of no code is one empty unit */
    for (size_t i = 0; i < out->routines.count; i++)
        PUSH(arena, &out->units[out->routines.items[i]->unit].routines, out->routines.items[i]);
    return STATUS_OK;
}
