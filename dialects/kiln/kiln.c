#include "dialects/kiln/kiln.h"

#include "dialects/core/edit/rewriter.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/verify/verifier.h"

static Status verify_sizes(const Op *op) {
    const Type *type = type_of(result_of(op));
    if (type->layout)
        return op_error(op, "needs a memref with no layout");
    if (op->operands.count != count_dynamic(type->shape))
        return op_error(op, "needs %zu sizes, got %zu", count_dynamic(type->shape),
                        op->operands.count);
    return STATUS_OK;
}

static Status verify_place(const Op *op) {
    const Type *type = type_of(result_of(op));
    if (type->layout || !has_static_shape(type))
        return op_error(op, "needs a memref of static shape with no layout");
    return STATUS_OK;
}

static Status verify_check(const Op *op) {
    if (operands(op, CHECK_DETAILS).count > MAX_TRAP_DETAILS)
        return op_error(op, "takes at most %d details", MAX_TRAP_DETAILS);
    return STATUS_OK;
}

static Status verify_parallel(const Op *op) {
    const Block *body = body_of(op, 0);
    if (!body || !op_is(body->last, RT_YIELD))
        return op_error(op, "needs a body that ends in 'kiln.yield'");
    const Type *index = index_type(context_of(op));
    return verify_types_match(op, "body argument", types_of(arguments_of(body)), "a range",
                              TYPES(index, index));
}

static const OpDef ops[] = {
    [ROW(RT_ALLOC_RESULT)] =
        {
            .name = "kiln.alloc_result",
            .summary = "The buffer that the caller supplied for a result, or a new one.",
            .traits = OP_INTERNAL | OP_ALLOCATES | OP_MAY_TRAP,
            .operands = "sizes: index...",
            .results = "buffer: ranked-memref",
            .attributes = "position: i64",
            .syntax = "$position `(` $sizes `)` attr-dict `:` type($buffer)",
            .verify = verify_sizes,
        },
    [ROW(RT_BYTE_DOT)] =
        {
            .name = "kiln.byte_dot",
            .summary = "Multiplies the four bytes of each i32 by those of another, and adds them "
                       "to a third.",
            .traits = OP_INTERNAL | OP_NO_EFFECTS | OP_ELEMENTWISE,
            .operands = "lhs: vector, rhs: same(lhs), addend: same(lhs)",
            .results = "sums: same(lhs)",
            .attributes = "lhs_is_signed: bool, rhs_is_signed: bool",
            .syntax = "$lhs `,` $rhs `,` $addend attr-dict `:` type($lhs)",
        },
    [ROW(RT_CHECK)] =
        {
            .name = "kiln.check",
            .summary = "Traps unless a condition holds.",
            .traits = OP_INTERNAL,
            .operands = "holds: i1, details: index...",
            .attributes = "trap: i32, message: string",
            .syntax = "$holds `,` $trap `,` $message (`(` $details^ `)`)? attr-dict",
            .verify = verify_check,
        },
    [ROW(RT_COMPLEX_PART)] =
        {
            .name = "kiln.complex_part",
            .summary =
                "One part of what the complex op with that code makes of its operands' parts.",
            .traits = OP_INTERNAL | OP_NO_EFFECTS | OP_ELEMENTWISE,
            .operands = "parts: float-like...",
            .results = "result: float-like",
            .attributes = "function: i64, part: i64",
            .syntax = "$parts attr-dict `:` functional-type($parts, $result)",
            .cost = COST_SLOW,
        },
    [ROW(RT_ENTER_KERNEL)] =
        {
            .name = "kiln.enter_kernel",
            .summary = "Starts to count time for a row of the profile, and gives the row before.",
            .traits = OP_INTERNAL,
            .operands = "flops: index, iterations: index",
            .results = "outer: index",
            .attributes = "op: string, lines: i64-array",
            .syntax = "$op $lines `(` $flops `,` $iterations `)` attr-dict",
        },
    [ROW(RT_IN_BUFFER)] =
        {
            .name = "kiln.in_buffer",
            .summary = "Whether a view lies within a buffer that the call owns or was told of.",
            .traits = OP_INTERNAL | OP_READS,
            .operands = "view: memref",
            .results = "holds: i1",
            .syntax = "$view attr-dict `:` type($view)",
        },
    [ROW(RT_IS_WRITABLE)] =
        {
            .name = "kiln.is_writable",
            .summary = "Whether a buffer is anything but a constant.",
            .traits = OP_INTERNAL | OP_NO_EFFECTS,
            .operands = "buffer: memref",
            .results = "holds: i1",
            .syntax = "$buffer attr-dict `:` type($buffer)",
        },
    [ROW(RT_LEAVE_KERNEL)] =
        {
            .name = "kiln.leave_kernel",
            .summary = "Goes back to counting time for an earlier row of the profile.",
            .traits = OP_INTERNAL,
            .operands = "outer: index",
            .syntax = "$outer attr-dict",
        },
    [ROW(RT_PARALLEL)] =
        {
            .name = "kiln.parallel",
            .summary = "Runs ranges of independent tasks on the thread pool.",
            .traits = OP_INTERNAL | OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP | OP_STACK_SCOPE,
            .operands = "count: index, cost: index",
            .regions = "body",
            .implicit_terminator = RT_YIELD,
            .syntax = "$count `cost` $cost $body attr-dict",
            .verify = verify_parallel,
        },
    [ROW(RT_PARTS)] =
        {
            .name = "kiln.parts",
            .summary = "Views the memory of complex numbers as that of their parts.",
            .traits = OP_INTERNAL | OP_NO_EFFECTS | OP_VIEW,
            .operands = "numbers: ranked-memref",
            .results = "parts: static-memref",
            .syntax = "$numbers attr-dict `:` type($numbers) `to` type($parts)",
        },
    [ROW(RT_PLACE)] =
        {
            .name = "kiln.place",
            .summary = "Begins a buffer in a part of another that is not in use.",
            .traits = OP_INTERNAL | OP_ALLOCATES | OP_VIEW,
            .operands = "host: ranked-memref",
            .results = "buffer: ranked-memref",
            .attributes = "offset: i64",
            .syntax = "$host `at` $offset attr-dict `:` type($host) `to` type($buffer)",
            .verify = verify_place,
        },
    [ROW(RT_RELEASE)] =
        {
            .name = "kiln.release",
            .summary = "Drops a reference to a buffer.",
            .traits = OP_INTERNAL,
            .operands = "buffer: memref",
            .syntax = "$buffer attr-dict `:` type($buffer)",
            .memory = MEMORY_ACCESS(.usage = {0}),
        },
    [ROW(RT_REPORT_BUFFER)] =
        {
            .name = "kiln.report_buffer",
            .summary = "Tells the runtime of a buffer that the call may use and does not own.",
            .traits = OP_INTERNAL,
            .operands = "buffer: memref",
            .syntax = "$buffer attr-dict `:` type($buffer)",
        },
    [ROW(RT_RETAIN)] =
        {
            .name = "kiln.retain",
            .summary = "Adds a reference to a buffer.",
            .traits = OP_INTERNAL,
            .operands = "buffer: memref",
            .syntax = "$buffer attr-dict `:` type($buffer)",
            .memory = MEMORY_ACCESS(.usage = {0}),
        },
    [ROW(RT_SCRATCH)] =
        {
            .name = "kiln.scratch",
            .summary = "Takes memory from the running thread's scratch space.",
            .traits = OP_INTERNAL | OP_ALLOCATES | OP_MAY_TRAP | OP_TAKES_STACK,
            .operands = "sizes: index...",
            .results = "buffer: ranked-memref",
            .syntax = "`(` $sizes `)` attr-dict `:` type($buffer)",
            .verify = verify_sizes,
        },
    [ROW(RT_YIELD)] =
        {
            .name = "kiln.yield",
            .summary = "Ends a range of tasks.",
            .traits = OP_INTERNAL | OP_TERMINATOR | OP_NO_EFFECTS,
            .parents = "kiln.parallel",
            .syntax = "attr-dict",
        },
};

static bool is_true(const Value *condition) {
    const Attr *constant = constant_of(condition);
    return attr_is(constant, ATTR_INTEGER) && constant->bits;
}

static Match drop_proved_check(Rewriter *rw, Op *check) {
    if (!is_true(operand(check, CHECK_HOLDS)))
        return no_match(rw, "the condition is not known to hold");
    return erase_op(rw, check);
}

static const Pattern canonicalizations[] = {PATTERN(RT_CHECK, drop_proved_check)};

const Dialect runtime_dialect = {
    .name = "kiln",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(canonicalizations),
};

void build_check(Builder *b, Value *holds, Trap trap, const char *message, Values details) {
    if (is_true(holds))
        return;
    BUILD(b, RT_CHECK, .groups = GROUPS(VALUES(holds), details),
          .attributes = NAMED({"trap", int_attr(int_type(b->context, 32), trap)},
                              {"message", string_attr(b->context, text_of(message))}));
}

void require_in_buffer(Builder *b, Value *memref, const char *message) {
    build_check(b, BUILD_VALUE(b, RT_IN_BUFFER, .operands = VALUES(memref)), TRAP_OUT_OF_BOUNDS,
                message, NO_VALUES);
}

Value *result_buffer(Builder *b, size_t position, const Type *type, Values dynamic_sizes) {
    return BUILD_VALUE(b, RT_ALLOC_RESULT, .operands = dynamic_sizes, .result_types = TYPES(type),
                       .attributes = NAMED({"position", i64_attr(b->context, (int64_t)position)}));
}

Value *scratch_buffer(Builder *b, const Type *type, Values dynamic_sizes) {
    return BUILD_VALUE(b, RT_SCRATCH, .operands = dynamic_sizes, .result_types = TYPES(type));
}

Value *complex_parts(Builder *b, Value *buffer) {
    const Type *parts = memref_type(INTS(0), type_of(buffer)->element->element);
    return BUILD_VALUE(b, RT_PARTS, .operands = VALUES(buffer), .result_types = TYPES(parts));
}

Value *place_buffer(Builder *b, const Type *type, Value *host, int64_t offset) {
    return BUILD_VALUE(b, RT_PLACE, .operands = VALUES(host), .result_types = TYPES(type),
                       .attributes = NAMED({"offset", i64_attr(b->context, offset)}));
}

Tasks parallel_begin(Builder *b, Value *count, Value *cost) {
    Op *op = BUILD(b, RT_PARALLEL, .operands = VALUES(count, cost));
    Block *body = add_block(&op->regions[0], TYPES(type_of(count), type_of(count)));
    *b = builder_at_end(b->context, body, b->location);
    return (Tasks){op, argument(body, 0), argument(body, 1)};
}

void parallel_end(Builder *b, Tasks tasks) {
    build_op(b, RT_YIELD, (OpState){0});
    *b = builder_after(tasks.op);
}
