#include "passes/vector/pieces.h"

#include "dialects/builtin/builtin.h"
#include "dialects/memref/memref.h"

int64_t piece_start(const Type *type, size_t piece) {
    size_t per_row = pieces_per_row(type);
    return (int64_t)(piece / per_row) * row_length(type) +
           (int64_t)(piece % per_row) * MAX_PIECE_LANES;
}

size_t piece_at(const Type *type, int64_t lane) {
    int64_t length = row_length(type);
    return (size_t)(lane / length) * pieces_per_row(type) +
           (size_t)(lane % length / MAX_PIECE_LANES);
}

const Type *piece_type(const Type *type, size_t piece) {
    if (!needs_splitting(type))
        return type;
    return with_shape(type, INTS(piece_start(type, piece + 1) - piece_start(type, piece)));
}

void piece_position(const Type *type, size_t piece, int64_t position[MAX_RANK]) {
    int64_t lane = piece_start(type, piece);
    for (size_t d = rank_of(type); d-- > 0; lane /= size_of_dim(type, d))
        position[d] = lane % size_of_dim(type, d);
}

Pieces new_pieces(Splitter *s, const Type *type) {
    size_t count = piece_at(type, lane_count(type));
    return (Pieces){type, NEW_ARRAY(s->arena, Value *, count), count};
}

static void remember(Splitter *s, const Value *value, Pieces pieces) {
    map_put(&s->known, value, COPY_ARRAY(s->arena, Pieces, &pieces, 1));
}

static Value *constant_piece(Builder *b, const Attr *dense, size_t piece) {
    const Type *type = piece_type(dense->type, piece);
    size_t size = storage_size(type->element);
    Text data = dense->data;
    if (!is_splat(dense))
        data = (Text){data.data + (size_t)piece_start(dense->type, piece) * size,
                      (size_t)lane_count(type) * size};
    return arith_constant(b, dense_attr(type, data));
}

/* Builds right after the definition, so that the pieces serve every use. */
static Pieces split(Splitter *s, Value *value) {
    Pieces pieces = new_pieces(s, type_of(value));
    Builder b = value->op ? builder_after(value->op)
                          : builder_at_start(s->b->context, value->block, s->b->location);
    Value *buffer = map_get(&s->buffers, value);
    if (buffer) {
        Splitter at_definition = {.b = &b, .arena = s->arena};
        return load_pieces(&at_definition, pieces.type, buffer, arith_index(&b, 0));
    }
    const Attr *constant = constant_of(value);
    if (attr_is(constant, ATTR_DENSE)) {
        for (size_t i = 0; i < pieces.count; i++)
            pieces.items[i] = constant_piece(&b, constant, i);
        return pieces;
    }
    Value *flat = vector_shape_cast(&b, value, INTS(lane_count(pieces.type)));
    for (size_t i = 0; i < pieces.count; i++) {
        Strides run = {.offset = piece_start(pieces.type, i), .items = {1}};
        pieces.items[i] = vector_shuffle(
            &b, flat, flat, strided_lanes(b.context, piece_type(pieces.type, i)->shape, &run));
    }
    return pieces;
}

Pieces pieces_of(Splitter *s, Value *value) {
    if (!needs_splitting(type_of(value)))
        return (Pieces){type_of(value), COPY_ARRAY(s->arena, Value *, (const void *)&value, 1), 1};
    if (!map_get(&s->known, value))
        remember(s, value, split(s, value));
    return *(const Pieces *)map_get(&s->known, value);
}

Value *placeholder_for(Splitter *s, const Type *type, Values parts) {
    Op *op = BUILD(s->b, BUILTIN_UNREALIZED_CONVERSION_CAST, .operands = parts,
                   .result_types = TYPES(type));
    PUSH(s->arena, &s->placeholders, op);
    return result_of(op);
}

Value *join(Splitter *s, Pieces pieces) {
    if (!needs_splitting(pieces.type))
        return pieces.items[0];
    Value *whole = placeholder_for(s, pieces.type, VALUES_OF(pieces));
    /* The operands stay right if a piece is replaced later. */
    pieces.items = (Value **)whole->op->operands.items;
    remember(s, whole, pieces);
    return whole;
}

Value *concatenate(Builder *b, Values rows) {
    if (rows.count == 1)
        return rows.items[0];
    size_t half = (rows.count + 1) / 2;
    Value *low = concatenate(b, values_slice(rows, 0, half));
    Value *high = concatenate(b, values_from(rows, half));
    Ints length = INTS(lane_count(type_of(low)) + lane_count(type_of(high)));
    return vector_shuffle(b, low, high,
                          strided_lanes(b->context, length, &(Strides){.items = {1}}));
}

void finish_placeholders(Splitter *s) {
    for (size_t i = 0; i < s->placeholders.count; i++) {
        Op *placeholder = s->placeholders.items[i];
        Value *whole = result_of(placeholder);
        if (is_used(whole)) {
            Builder b = builder_before(placeholder);
            Value *buffer = map_get(&s->buffers, whole);
            Splitter here = {.b = &b, .arena = s->arena};
            const Type *flat = with_shape(type_of(whole), INTS(lane_count(type_of(whole))));
            Pieces pieces =
                buffer ? load_pieces(&here, flat, buffer, arith_index(&b, 0)) : pieces_of(s, whole);
            replace_uses(whole, vector_shape_cast(&b, concatenate(&b, VALUES_OF(pieces)),
                                                  type_of(whole)->shape));
        }
        op_erase(placeholder);
    }
}

static Value *piece_index(Builder *b, const Type *type, size_t piece, Value *offset) {
    return arith_addi(b, offset, arith_index(b, piece_start(type, piece)));
}

void store_pieces(Builder *b, Pieces pieces, Value *buffer, Value *offset) {
    if (!is_vector(pieces.type)) {
        memref_store(b, pieces.items[0], buffer, VALUES(offset));
        return;
    }
    for (size_t i = 0; i < pieces.count; i++)
        vector_store(b, pieces.items[i], buffer, VALUES(piece_index(b, pieces.type, i, offset)));
}

Pieces load_pieces(Splitter *s, const Type *type, Value *buffer, Value *offset) {
    Pieces pieces = new_pieces(s, type);
    for (size_t i = 0; i < pieces.count; i++) {
        Value *index = piece_index(s->b, type, i, offset);
        pieces.items[i] = is_vector(type)
                              ? vector_load(s->b, piece_type(type, i), buffer, VALUES(index))
                              : memref_load(s->b, buffer, VALUES(index));
    }
    return pieces;
}

Value *stack_array(Builder *b, const Type *memref) {
    Op *scope = owner_of(b->block);
    if (!has_trait(scope, OP_STACK_SCOPE | OP_FUNCTION))
        scope = ancestor_with(scope, OP_STACK_SCOPE | OP_FUNCTION);
    Builder entry = builder_at_start(b->context, body_of(scope, 0), b->location);
    return memref_alloca(&entry, memref, NO_VALUES);
}

Value *stack_buffer(Builder *b, const Type *type) {
    return stack_array(b, memref_type(INTS(lane_count(type)), element_of(type)));
}

Value *spill(Builder *b, Pieces pieces) {
    Value *buffer = stack_buffer(b, pieces.type);
    store_pieces(b, pieces, buffer, arith_index(b, 0));
    return buffer;
}
