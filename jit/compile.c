#include "jit/compile.h"

#include "dialects/core/support/clock.h"
#include "jit/lower/unit.h"
#include "jit/queue.h"

#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

enum { MAX_EMBEDDED_BYTES = 1024 };

/* Holds all of LLVM's objects, outside the guard under which they are used. */
typedef struct Compilation {
    Context *context;
    const CodeOptions *options;
    ModulePlan plan;
    char *triple, *layout;
    Unit *units;
    CompileJob *jobs;
    CompiledPieces *out;
} Compilation;

const char *llvm_version(void) { return LLVM_VERSION_STRING; }

bool is_embedded_global(const Op *global) {
    const Type *type = op_attr(global, "type")->type;
    int64_t bytes = static_mul(element_count(type), (int64_t)storage_size(type->element));
    return !is_public(global) && op_attr(global, "constant") &&
           attr_is(op_attr(global, "initial_value"), ATTR_DENSE) && bytes > 0 &&
           bytes <= MAX_EMBEDDED_BYTES && op_int(global, "alignment", 0) <= EMBEDDED_ALIGNMENT;
}

static void report(const CodeOptions *options, const char *stage, double seconds) {
    if (options->after_stage)
        options->after_stage(options->user, stage, seconds);
}

/* Where several threads work, these are sums over them. */
static void report_jobs(const Compilation *c) {
    static const char *const names[] = {[STAGE_VERIFY] = "llvm-verify",
                                        [STAGE_OPTIMIZE] = "llvm-optimize",
                                        [STAGE_EMIT] = "llvm-emit"};
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        double seconds = 0;
        for (size_t i = 0; i < c->plan.unit_count; i++)
            seconds += c->jobs[i].seconds[stage];
        report(c->options, names[stage], seconds);
    }
}

static Status describe_target(Compilation *c) {
    const CodeOptions *options = c->options;
    bool optimizes = options->opt_level > 0;
    LLVMTargetMachineRef machine = borrow_machine(options->machines, &options->cpu, optimizes);
    if (!machine)
        return error_at(c->context, STATUS_UNSUPPORTED, (Location){0},
                        "this LLVM has no code generator for this machine");
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    c->layout = LLVMCopyStringRepOfTargetData(layout);
    c->triple = LLVMGetTargetMachineTriple(machine);
    LLVMDisposeTargetData(layout);
    return_machine(options->machines, machine, optimizes);
    return STATUS_OK;
}

static void hand_over(Compilation *c, size_t index) {
    Unit *unit = &c->units[index];
    if (!unit->lowering.module)
        return;
    close_unit(unit);
    c->jobs[index] =
        (CompileJob){.module = unit->lowering.module,
                     .optimizes = c->options->opt_level && index < c->plan.first_quick_unit,
                     .effort = c->plan.units[index].effort};
    unit->lowering.module = NULL;
}

/* A launch needs the trap sites of its kernel, which are known once that is lowered. */
static Status lower_once(Compilation *c, Routine *routine) {
    if (routine->is_lowered)
        return STATUS_OK;
    routine->is_lowered = true;
    for (size_t i = 0; i < routine->kernels.count; i++)
        if (routine->kernels.items[i]->is_shared)
            TRY(lower_once(c, routine->kernels.items[i]));
    Unit *unit = &c->units[routine->unit];
    if (!unit->lowering.module)
        open_unit(unit, c->context, &c->plan, c->triple, c->layout);
    return lower_routine(unit, routine);
}

/* Each unit goes to LLVM as soon as it is whole. */
static Status lower_units(Compilation *c, JobQueue *queue) {
    double seconds = 0;
    TRY(describe_target(c));
    for (size_t i = 0; i < c->plan.unit_count; i++) {
        double start = seconds_now();
        const UnitPlan *planned = &c->plan.units[i];
        if (!planned->routines.count)
            open_unit(&c->units[i], c->context, &c->plan, c->triple, c->layout);
        for (size_t r = 0; r < planned->routines.count; r++)
            TRY(lower_once(c, planned->routines.items[r]));
        hand_over(c, i);
        seconds += seconds_now() - start;
        submit_job(queue, &c->jobs[i]);
    }
    report(c->options, "lower-to-llvm", seconds);
    return STATUS_OK;
}

static Status take_outputs(Compilation *c) {
    report_jobs(c);
    for (size_t i = 0; i < c->plan.unit_count; i++) {
        const CompileJob *job = &c->jobs[i];
        if (job->error[0])
            return error_at(c->context, STATUS_INTERNAL, (Location){0},
                            "LLVM refused the generated code: %s", job->error);
        Text output = {LLVMGetBufferStart(job->output), LLVMGetBufferSize(job->output)};
        output.data = arena_string(c->context->arena, output);
        PUSH(c->context->arena, c->out, output);
    }
    return STATUS_OK;
}

typedef struct Compilations {
    Compilation *items;
    size_t count;
    JobQueue queue;
} Compilations;

static Status lower_all(void *data) {
    Compilations *all = data;
    for (size_t i = 0; i < all->count; i++)
        TRY(lower_units(&all->items[i], &all->queue));
    return STATUS_OK;
}

static Status take_all(void *data) {
    Compilations *all = data;
    for (size_t i = 0; i < all->count; i++)
        TRY(take_outputs(&all->items[i]));
    return STATUS_OK;
}

static Status plan_compilation(CodeRequest *request, Compilation *c) {
    const CodeOptions *options = &request->options;
    *c = (Compilation){context_of(request->module), options, .out = &request->pieces};
    request->pieces = (CompiledPieces){0};
    if (options->form == CODE_OBJECT && options->cpu.lacking)
        return error_at(c->context, STATUS_UNSUPPORTED, (Location){0},
                        "code for CPU '%s' cannot run on this machine, which lacks %s",
                        options->cpu.name, options->cpu.lacking);
    double start = seconds_now();
    TRY(plan_module(request->module, options, &c->plan));
    report(options, "plan-objects", seconds_now() - start);
    c->units = NEW_ARRAY(c->plan.arena, Unit, c->plan.unit_count);
    c->jobs = NEW_ARRAY(c->plan.arena, CompileJob, c->plan.unit_count);
    return STATUS_OK;
}

static void dispose_compilation(Compilation *c) {
    for (size_t i = 0; i < c->plan.unit_count; i++) {
        hand_over(c, i);
        dispose_job(&c->jobs[i]);
    }
    LLVMDisposeMessage(c->triple);
    LLVMDisposeMessage(c->layout);
}

/* A wide vector counts once for each register, and its routine's spill_bytes tell how many. */
static int64_t ops_in(const UnitPlan *unit) {
    enum { SPILL_PER_REGISTER = 32 };
    size_t ops = 0;
    for (size_t i = 0; i < unit->routines.count; i++) {
        const Routine *routine = unit->routines.items[i];
        ops += routine->weight + routine->expansion + routine->spill_bytes / SPILL_PER_REGISTER;
    }
    return (int64_t)ops;
}

static Workload workload_of(const Compilations *all) {
    Workload work = {0};
    for (const Compilation *c = all->items; c < all->items + all->count; c++) {
        for (size_t i = 0; i < c->plan.unit_count; i++) {
            int64_t ops = ops_in(&c->plan.units[i]);
            work = (Workload){work.jobs + 1, work.ops + ops, max_i64(work.largest, ops)};
        }
    }
    return work;
}

Status compile_modules(CodeRequest *requests, size_t count) {
    Context *context = context_of(requests->module);
    Compilations all = {NEW_ARRAY(context->scratch, Compilation, count), .count = count};
    for (size_t i = 0; i < count; i++)
        TRY(plan_compilation(&requests[i], &all.items[i]));
    Shortfall lack = open_queue(&all.queue, &requests->options, workload_of(&all));
    if (lack.needed)
        return error_at(context, STATUS_NO_MEMORY, (Location){0},
                        "compiling this module may take %" PRId64 " MB, and the process's memory "
                        "limit leaves %" PRId64 " MB",
                        ceil_div_i64(lack.needed, 1 << 20), max_i64(lack.left, 0) >> 20);
    Status status = context_guard(context, lower_all, &all);
    close_queue(&all.queue, status != STATUS_OK);
    status = status ? status : context_guard(context, take_all, &all);
    for (size_t i = 0; i < count; i++)
        dispose_compilation(&all.items[i]);
    return status;
}

Status compile_module(Op *module, const CodeOptions *options, CompiledPieces *out) {
    CodeRequest request = {module, .options = *options};
    Status status = compile_modules(&request, 1);
    *out = request.pieces;
    return status;
}
