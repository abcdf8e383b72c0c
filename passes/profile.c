/* Puts kiln.enter_kernel and kiln.leave_kernel around what a profile gives a row to: each public
 * function, and in any function each loop nest, copy and call of the host.
 * Needs buffers, and comes before the scheduler, so a row covers all that a kernel is turned into.
 * Code that kernels share later holds no mark, or else the marks keep it from being shared. */
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/flow.h"
#include "dialects/core/ir/origins.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/kiln/kiln.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/flops.h"
#include "passes/passes.h"

#include <math.h>
#include <stdlib.h>

typedef struct Marker {
    Builder b;
    const Op *kernel;
    Symbols symbols;
    IntList line_starts;
} Marker;

/* Counts that can be had before the kernel runs. `iterations` are those of innermost loops. */
typedef struct Work {
    Value *flops, *iterations;
} Work;

static bool is_loop(const Op *op) { return has_trait(op, OP_LOOP) || op_is(op, LINALG_GENERIC); }

static bool is_generic(const Op *op) { return op_is(op, LINALG_GENERIC); }
static bool does_work(const Op *op) { return is_loop(op) || own_flops(op) != 0; }

/* How often the op runs its body; NULL if that is not known before the kernel. */
static Value *count_trips(Marker *m, Op *op) {
    Builder *b = &m->b;
    Structured nest;
    int64_t step;
    if (op == m->kernel && as_structured(op, &nest)) {
        Value *trips = arith_index(b, 1);
        for (size_t loop = 0; loop < nest.loop_count; loop++)
            trips = arith_muli(b, trips, loop_extent(b, &nest, loop));
        return trips;
    }
    if (!op_is(op, SCF_FOR) || !constant_i64(operand(op, FOR_STEP), &step) || step <= 0)
        return NULL;
    Value *bounds[] = {operand(op, FOR_LOWER), operand(op, FOR_UPPER)};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        int64_t number;
        if (constant_i64(bounds[i], &number))
            bounds[i] = arith_index(b, number);
        else if (is_defined_within(bounds[i], m->kernel))
            return NULL;
        else
            bounds[i] = cast_to_index(b, bounds[i]);
    }
    Value *span = arith_subi(b, bounds[1], bounds[0]);
    span = arith_binary(b, ARITH_MAXSI, span, arith_index(b, 0));
    return arith_binary(b, ARITH_CEILDIVUI, span, arith_index(b, step));
}

/* False if the work depends on the data. */
static bool add_work(Marker *m, Op *op, Work *total) {
    Builder *b = &m->b;
    Work work = {arith_index(b, 0), arith_index(b, 0)};
    if (!is_loop(op)) {
        double flops = own_flops(op);
        if (isnan(flops) || is_call(op) || holds_op(op, does_work))
            return false;
        total->flops = arith_addi(b, total->flops, arith_index(b, (int64_t)flops));
        return true;
    }
    Value *trips = count_trips(m, op);
    if (!trips)
        return false;
    FOR_EACH_OP (inner, body_of(op, 0))
        if (!add_work(m, inner, &work))
            return false;
    work.iterations = arith_binary(b, ARITH_MAXSI, work.iterations, arith_index(b, 1));
    total->flops = arith_addi(b, total->flops, arith_muli(b, trips, work.flops));
    total->iterations = arith_addi(b, total->iterations, arith_muli(b, trips, work.iterations));
    return true;
}

static int ascending(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* The op's own line, and if it is a leaf those of all that it computes, in the same file. */
static const Attr *lines_of(const Op *kernel, bool is_leaf) {
    Context *context = context_of(kernel);
    const char *file = place_of(context, kernel->location).file;
    IntList lines = {0};
    for (const Op *op = kernel; op; op = is_leaf ? walk_next(kernel, op) : NULL) {
        Place place = place_of(context, op->location);
        if (op == kernel || (place.line && place.file == file && !has_trait(op, OP_TERMINATOR)))
            PUSH(context->scratch, &lines, (int64_t)place.line);
    }
    qsort(lines.items, lines.count, sizeof *lines.items, ascending);
    size_t count = 1;
    for (size_t i = 1; i < lines.count; i++)
        if (lines.items[i] != lines.items[count - 1])
            lines.items[count++] = lines.items[i];
    return i64_array_attr(context, (Ints){lines.items, count});
}

/* Returns the row that was running before. */
static Value *enter(Marker *m, Op *op, Op *before, bool is_leaf) {
    m->b = builder_before(before);
    m->b.location = op->location;
    m->kernel = op;
    Builder *b = &m->b;
    Work none = {arith_index(b, 0), arith_index(b, 0)}, work = none;
    if (!is_leaf || !add_work(m, op, &work))
        work = none;
    /* A copy that bufferization made for an op has a row beside that op's. */
    Text text = op_is(op, MEMREF_COPY) ? text_of(op_name(op)) : written_name(op, m->line_starts);
    const Attr *name = string_attr(b->context, text);
    return result_of(BUILD(b, RT_ENTER_KERNEL, .operands = VALUES(work.flops, work.iterations),
                           .result_types = TYPES(index_type(b->context)),
                           .attributes = NAMED({"op", name}, {"lines", lines_of(op, is_leaf)})));
}

static void leave(Builder b, Value *outer) {
    BUILD(&b, RT_LEAVE_KERNEL, .operands = VALUES(outer));
}

/* A loop's parts get rows if they are kernels, or several nests that are each worth timing. */
static bool has_parts(const Op *loop) {
    size_t nests = 0;
    FOR_EACH_OP (op, body_of(loop, 0))
        nests += holds_op(op, is_loop);
    return !is_generic(loop) && (nests > 1 || holds_op(loop, is_generic));
}

static bool calls_host(Marker *m, const Op *op) {
    return has_trait(op, OP_CALL) && is_declaration(callee_of(&m->symbols, op));
}

static void mark_within(Marker *m, Op *owner);

static void mark(Marker *m, Op *op) {
    bool is_leaf = is_loop(op) ? !has_parts(op) : op_is(op, MEMREF_COPY) || calls_host(m, op);
    if (is_leaf || is_loop(op))
        leave(builder_after(op), enter(m, op, op, is_leaf));
    if (!is_leaf)
        mark_within(m, op);
}

static void mark_within(Marker *m, Op *owner) {
    for (size_t r = 0; r < owner->region_count; r++)
        FOR_EACH_BLOCK (block, &owner->regions[r])
            FOR_EACH_OP (op, block)
                mark(m, op);
}

static Status mark_kernels(Pass *pass, Op *module) {
    if (!pass->options->profile)
        return STATUS_OK;
    Marker m = {.line_starts = index_lines(pass->context)};
    FOR_EACH_OP (function, body_of(module, 0)) {
        if (!has_trait(function, OP_FUNCTION) || is_declaration(function))
            continue;
        mark_within(&m, function);
        if (!is_public(function))
            continue;
        Value *outer = enter(&m, function, body_of(function, 0)->first, false);
        FOR_EACH_BLOCK (block, function->regions)
            if (has_trait(block->last, OP_RETURN))
                leave(builder_before(block->last), outer);
    }
    return STATUS_OK;
}

const PassDef mark_kernels_pass = {"mark-kernels",
                                   "Marks where each kernel begins and ends, for a profile.",
                                   .on_module = mark_kernels};
