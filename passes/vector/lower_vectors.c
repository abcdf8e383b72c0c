/* Rewrites vector code into primitive ops on short 1-D vectors.
 * Needs memrefs, and no vector.mask. Holds each other vector as pieces or in a buffer, also where
 * an scf op carries it. It is put together again only for an op that needs it whole, such as a
 * call. */
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "passes/passes.h"
#include "passes/vector/large.h"

/* What an scf op carries in place of values of these types: a large vector's buffer, or pieces. */
static Types carried_types(Splitter *s, Types types) {
    TypeList carried = {0};
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        size_t count =
            needs_splitting(type) && !is_large(type) ? piece_at(type, lane_count(type)) : 1;
        for (size_t p = 0; p < count; p++)
            PUSH(s->arena, &carried,
                 is_large(type) ? memref_type(INTS(lane_count(type)), type->element)
                                : piece_type(type, p));
    }
    return TYPES_OF(carried);
}

/* A buffer is copied as it is sent and as it is received, because the next iteration refills the
 * one that it came from. */
static Values send(Splitter *s, Values values) {
    ValueList carried = {0};
    for (size_t i = 0; i < values.count; i++) {
        if (is_large(type_of(values.items[i]))) {
            PUSH(s->arena, &carried, copy_to_buffer(s, values.items[i]));
        } else {
            Pieces pieces = pieces_of(s, values.items[i]);
            push_values(s->arena, &carried, VALUES_OF(pieces));
        }
    }
    return VALUES_OF(carried);
}

static Values receive(Splitter *s, Types types, Values carried) {
    Value **values = NEW_ARRAY(s->arena, Value *, types.count);
    for (size_t i = 0, next = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        if (is_large(type)) {
            Value *buffer = stack_buffer(s->b, type);
            memref_copy(s->b, carried.items[next++], buffer);
            values[i] = value_in_buffer(s, type, buffer);
        } else if (needs_splitting(type)) {
            Pieces pieces = new_pieces(s, type);
            for (size_t p = 0; p < pieces.count; p++)
                pieces.items[p] = carried.items[next++];
            values[i] = join(s, pieces);
        } else {
            values[i] = carried.items[next++];
        }
    }
    return (Values){values, types.count};
}

static void split_arguments(Splitter *s, Block *block) {
    Builder outside = *s->b;
    *s->b = builder_at_start(outside.context, block, outside.location);
    Types types = types_of(arguments_of(block)), carried = carried_types(s, types);
    for (size_t i = 0; i < carried.count; i++)
        add_argument(block, carried.items[i]);
    Values received = receive(s, types, values_from(arguments_of(block), types.count));
    for (size_t i = types.count; i-- > 0;) {
        replace_uses(argument(block, i), received.items[i]);
        erase_argument(block, i);
    }
    *s->b = outside;
}

/* These pass values on by position, so each may stand as its pieces wherever it appears. */
static bool carries_values(const Op *op) {
    return DIALECT_OF(op->code) == DIALECT_SCF &&
           control_of(has_trait(op, OP_TERMINATOR) ? parent_of(op) : op) != CONTROL_OTHER;
}

static Values split_carried(Splitter *s, Op *op) {
    OpState state = state_of(op);
    state.operands = send(s, op->operands);
    state.groups = (Groups){0};
    state.result_types = carried_types(s, types_of(op->results));
    state.regions = op->regions;
    Op *split = build_op(s->b, op->code, state);
    for (size_t r = 0; r < split->region_count; r++)
        if (body_of(split, r))
            split_arguments(s, body_of(split, r));
    return receive(s, types_of(op->results), split->results);
}

static Values split_elementwise(Splitter *s, const Op *op) {
    size_t inputs = op->operands.count, outputs = op->results.count;
    Pieces *results = NEW_ARRAY(s->arena, Pieces, outputs);
    Value **values = NEW_ARRAY(s->arena, Value *, inputs + outputs);
    const Type **types = NEW_ARRAY(s->arena, const Type *, outputs);
    OpState state = {.operands = {values, inputs},
                     .result_types = {types, outputs},
                     .attributes = op->attributes};
    for (size_t i = 0; i < outputs; i++)
        results[i] = new_pieces(s, type_of(op->results.items[i]));
    for (size_t p = 0; p < results[0].count; p++) {
        for (size_t i = 0; i < inputs; i++) {
            Pieces pieces = pieces_of(s, op->operands.items[i]);
            values[i] = pieces.items[is_vector(pieces.type) ? p : 0];
        }
        if (op_is(op, VECTOR_FMA)) {
            results[0].items[p] = multiply_into(s->b, COMBINE_ADD, values[0], values[1], values[2]);
            continue;
        }
        for (size_t i = 0; i < outputs; i++)
            types[i] = piece_type(results[i].type, p);
        Op *part = build_op(s->b, op->code, state);
        for (size_t i = 0; i < outputs; i++)
            results[i].items[p] = part->results.items[i];
    }
    for (size_t i = 0; i < outputs; i++)
        values[i] = join(s, results[i]);
    return (Values){values, outputs};
}

static Value *lower_bitcast(Splitter *s, const Op *op) {
    Pieces source = pieces_of(s, op->operands.items[0]);
    const Type *type = type_of(result_of(op)), *row = with_shape(type, INTS(row_length(type)));
    size_t per_row = pieces_per_row(source.type);
    Pieces result = new_pieces(s, type);
    for (size_t first = 0, next = 0; first < source.count; first += per_row) {
        Value *bits = concatenate(s->b, (Values){source.items + first, per_row});
        Pieces cast = pieces_of(s, BUILD_VALUE(s->b, VECTOR_BITCAST, .operands = VALUES(bits),
                                               .result_types = TYPES(row)));
        for (size_t i = 0; i < cast.count; i++)
            result.items[next++] = cast.items[i];
    }
    return join(s, result);
}

static Value *lower_create_mask(Splitter *s, const Op *op) {
    Builder *b = s->b;
    Pieces mask = new_pieces(s, type_of(result_of(op)));
    size_t last = op->operands.count - 1;
    Value *zero = arith_index(b, 0);
    Value *length = arith_binary(b, ARITH_MAXSI, op->operands.items[last], zero);
    for (size_t i = 0; i < mask.count; i++) {
        int64_t position[MAX_RANK] = {0};
        piece_position(mask.type, i, position);
        Value *count = arith_subi(b, length, arith_index(b, position[last]));
        for (size_t d = 0; d < last; d++) {
            Value *is_inside =
                arith_cmpi(b, CMPI_SGT, op->operands.items[d], arith_index(b, position[d]));
            count = arith_select(b, is_inside, count, zero);
        }
        mask.items[i] = vector_create_mask(b, lane_count(piece_type(mask.type, i)), count);
    }
    return join(s, mask);
}

/* `number` may be NULL. */
static void build_print(Builder *b, Value *number, Punctuation mark) {
    if (number && is_float(type_of(number)) && type_of(number)->width < 32)
        number = arith_cast(b, ARITH_EXTF, number, float_type(b->context, FLOAT_F32));
    BUILD(b, VECTOR_PRINT, .operands = number ? VALUES(number) : NO_VALUES,
          .attributes = NAMED({"punctuation", enum_attr(b->context, &punctuation_enum, mark)}));
}

/* Prints the part of a spilled vector that has `shape`, and is the `ordinal`th of its kind. */
static void print_part(Builder *b, Value *buffer, Ints shape, Value *ordinal, Punctuation mark) {
    if (shape.count == 0) {
        build_print(b, memref_load(b, buffer, VALUES(ordinal)), mark);
        return;
    }
    Value *zero = arith_index(b, 0), *size = arith_index(b, shape.items[0]);
    build_print(b, NULL, PUNCTUATION_OPEN);
    Loop loop = scf_for_begin(b, zero, size, arith_index(b, 1), NO_VALUES);
    set_attr(loop.op, SCHEDULED_LOOP, unit_attr(b->context));
    Op *branch = scf_if_begin(b, arith_cmpi(b, CMPI_NE, loop.index, zero), NO_TYPES);
    build_print(b, NULL, PUNCTUATION_COMMA);
    scf_if_end(b, branch, NO_VALUES);
    print_part(b, buffer, (Ints){shape.items + 1, shape.count - 1},
               arith_addi(b, arith_muli(b, ordinal, size), loop.index), PUNCTUATION_NONE);
    scf_for_end(b, loop, NO_VALUES);
    build_print(b, NULL, PUNCTUATION_CLOSE);
    if (mark != PUNCTUATION_NONE)
        build_print(b, NULL, mark);
}

static void lower_print(Splitter *s, const Op *op) {
    Punctuation mark = (Punctuation)op_int(op, "punctuation", PUNCTUATION_NEWLINE);
    Value *value = op->operands.items[0];
    const Type *type = type_of(value);
    if (!is_vector(type)) {
        build_print(s->b, value, mark);
        return;
    }
    Value *buffer = buffer_holding(s, value);
    print_part(s->b, buffer, rank_of(type) ? type->shape : INTS(1), arith_index(s->b, 0), mark);
}

/* For the ops with one result or none. */
static Status lower_single(Splitter *s, Op *op, Value **out) {
    switch (op->code) {
    case VECTOR_BITCAST:
        *out = lower_bitcast(s, op);
        return STATUS_OK;
    case VECTOR_CONTRACT:
        return lower_contract(s, op, out);
    case VECTOR_CREATE_MASK:
        *out = lower_create_mask(s, op);
        return STATUS_OK;
    case VECTOR_EXTRACT:
    case VECTOR_INSERT:
        *out = lower_through_buffer(s, op);
        return STATUS_OK;
    case VECTOR_MASK:
        return op_unsupported(op, "is lowered only by lower-masks");
    case VECTOR_OUTERPRODUCT:
        *out = lower_outerproduct(s, op);
        return STATUS_OK;
    case VECTOR_PRINT:
        lower_print(s, op);
        return STATUS_OK;
    case VECTOR_MULTI_REDUCTION:
    case VECTOR_REDUCTION:
        *out = lower_reduction(s, op);
        return STATUS_OK;
    default:
        return lower_access(s, op, out);
    }
}

static Status lower_op(Splitter *s, Op *op) {
    Value *result = DIALECT_OF(op->code) == DIALECT_VECTOR && op->results.count == 1
                        ? build_fold(s->b, op)
                        : NULL;
    if (result) {
        op_replace(op, VALUES(result));
    } else if (has_value_that(op, is_large) && (lower_large(s, op) || lower_large_access(s, op))) {
        return STATUS_OK;
    } else if (carries_values(op)) {
        op_replace(op, split_carried(s, op));
    } else if (has_trait(op, OP_ELEMENTWISE) || op_is(op, VECTOR_FMA)) {
        op_replace(op, split_elementwise(s, op));
    } else if (only_moves_lanes(op)) {
        op_replace(op, lower_lane_move(s, op));
    } else if (op_is(op, VECTOR_SCAN)) {
        op_replace(op, lower_scan(s, op));
    } else {
        TRY(lower_single(s, op, &result));
        op_replace(op, result ? VALUES(result) : NO_VALUES);
    }
    return STATUS_OK;
}

static bool needs_lowering(const Op *op) {
    if (DIALECT_OF(op->code) == DIALECT_VECTOR)
        return has_value_that(op, needs_splitting) || !is_primitive_vector_op(op);
    if (op_is(op, MEMREF_LOAD) || op_is(op, MEMREF_STORE))
        return defined_by(indexed_access(op).base, VECTOR_TYPE_CAST) != NULL;
    return (has_trait(op, OP_ELEMENTWISE) || carries_values(op)) &&
           has_value_that(op, needs_splitting);
}

/* The rows of a vector in memory are packed, and padded to a power of two; a memref's are not. */
static Status check_type_cast(const Op *op) {
    const Type *from = type_of(op->operands.items[0]), *to = type_of(result_of(op));
    const Type *vector = is_vector(from->element) ? from->element : to->element;
    int64_t length = row_length(vector);
    bool is_padded = length & (length - 1) && rank_of(from) + rank_of(from->element) > 1;
    if (!is_used(result_of(op)) || (rank_of(from->element) > 0) == (rank_of(to->element) > 0) ||
        !(is_padded || is_packed_vector(vector)))
        return STATUS_OK;
    return op_unsupported(op,
                          "makes a view that can only be loaded and stored, because the rows of %s "
                          "are %s in memory",
                          type_text(vector), is_padded ? "padded" : "packed");
}

static Status lower_function(Pass *pass, Op *function) {
    Builder b;
    Splitter s = {.b = &b,
                  .arena = pass->scratch,
                  .known = {.arena = pass->scratch},
                  .buffers = {.arena = pass->scratch}};
    OpList ops = collect_ops(function, 0);
    for (size_t i = 0; i < ops.count; i++) {
        if (!needs_lowering(ops.items[i]))
            continue;
        b = builder_before(ops.items[i]);
        TRY(lower_op(&s, ops.items[i]));
    }
    finish_placeholders(&s);
    for (size_t i = 0; i < ops.count; i++)
        if (op_is(ops.items[i], VECTOR_TYPE_CAST))
            TRY(check_type_cast(ops.items[i]));
    return STATUS_OK;
}

static Status lower_vectors(Pass *pass, Op *module) {
    keep_large_values_in_memory(module);
    OpList functions = collect_ops(module, FUNC_FUNC);
    for (size_t i = 0; i < functions.count; i++)
        TRY(lower_function(pass, functions.items[i]));
    return STATUS_OK;
}

const PassDef lower_vectors_pass = {
    .name = "lower-vectors",
    .summary = "Rewrites vector code into primitive ops on short 1-D vectors.",
    .on_module = lower_vectors,
};
