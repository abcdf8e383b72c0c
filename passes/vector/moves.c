/* Moves lanes between pieces, with shuffles of at most two pieces each. */
#include "passes/vector/pieces.h"

typedef struct Lane {
    Value *piece; /* or a scalar */
    int64_t index;
} Lane;

static Lane find_lane(const Pieces *sources, size_t count, int64_t pick) {
    if (count > 2) { /* then they are all of one type */
        int64_t each = lane_count(sources->type);
        sources += pick / each;
        pick %= each;
    }
    for (; pick >= lane_count(sources->type); sources++)
        pick -= lane_count(sources->type);
    size_t piece = piece_at(sources->type, pick);
    return (Lane){sources->items[piece], pick - piece_start(sources->type, piece)};
}

static Value *scalar_at(Builder *b, Lane lane) {
    return is_vector(type_of(lane.piece)) ? vector_extract(b, lane.piece, INTS(lane.index))
                                          : lane.piece;
}

/* NULL if the lanes come from more than two vectors. Scalars are inserted afterwards. */
static Value *shuffle_lanes(Builder *b, const Lane *lanes, size_t count) {
    Value *first = NULL, *second = NULL;
    int64_t mask[MAX_PIECE_LANES];
    for (size_t i = 0; i < count; i++) {
        Value *piece = lanes[i].piece;
        if (!is_vector(type_of(piece)))
            continue;
        first = first ? first : piece;
        second = second || piece == first ? second : piece;
        if (piece != first && piece != second)
            return NULL;
    }
    if (!first)
        return NULL;
    int64_t split = lane_count(type_of(first));
    for (size_t i = 0; i < count; i++) {
        if (is_vector(type_of(lanes[i].piece)))
            mask[i] = lanes[i].index + (lanes[i].piece == first ? 0 : split);
        else
            mask[i] = (int64_t)i % split;
    }
    Value *result = vector_shuffle(b, first, second ? second : first, (Ints){mask, count});
    for (size_t i = 0; i < count; i++)
        if (!is_vector(type_of(lanes[i].piece)))
            result = vector_insert(b, lanes[i].piece, result, INTS((int64_t)i));
    return result;
}

static Value *build_piece(Builder *b, const Lane *lanes, size_t count) {
    const Type *type = vector_type(INTS((int64_t)count), element_of(type_of(lanes[0].piece)));
    bool is_uniform = true, has_vector = false;
    for (size_t i = 0; i < count; i++) {
        is_uniform &= lanes[i].piece == lanes[0].piece && lanes[i].index == lanes[0].index;
        has_vector |= is_vector(type_of(lanes[i].piece));
    }
    if (is_uniform && (count > 1 || !has_vector))
        return vector_broadcast(b, scalar_at(b, lanes[0]), type);
    if (!has_vector) {
        Value **scalars = NEW_ARRAY(b->context->scratch, Value *, count);
        for (size_t i = 0; i < count; i++)
            scalars[i] = lanes[i].piece;
        return vector_from_elements(b, type, (Values){scalars, count});
    }
    Value *shuffled = shuffle_lanes(b, lanes, count);
    if (shuffled)
        return shuffled;
    size_t half = (count + 1) / 2;
    Value *low = build_piece(b, lanes, half);
    return concatenate(b, VALUES(low, build_piece(b, lanes + half, count - half)));
}

static Pieces move_directly(Splitter *s, const Pieces *sources, size_t count, Ints picks,
                            const Type *type) {
    Pieces result = new_pieces(s, type);
    Lane lanes[MAX_PIECE_LANES] = {0};
    for (size_t piece = 0; piece < result.count; piece++) {
        int64_t first = piece_start(type, piece);
        size_t width = (size_t)(piece_start(type, piece + 1) - first);
        for (size_t i = 0; i < width; i++)
            lanes[i] = find_lane(sources, count, max_i64(picks.items[(size_t)first + i], 0));
        result.items[piece] =
            is_vector(type) ? build_piece(s->b, lanes, width) : scalar_at(s->b, lanes[0]);
    }
    return result;
}

static Ints transposing_picks(Context *context, int64_t rows, int64_t columns) {
    return strided_lanes(context, INTS(columns, rows), &(Strides){.items = {1, columns}});
}

/* The number of rows of the matrix that `picks` transposes, or 0 if they do something else. */
static int64_t transposed_rows(Context *context, const Type *source, Ints picks) {
    int64_t lanes = lane_count(source), columns = picks.count > 1 ? picks.items[1] : 0;
    if ((int64_t)picks.count != lanes || columns < 2 || lanes % columns != 0)
        return 0;
    int64_t rows = lanes / columns;
    return ints_equal(picks, transposing_picks(context, rows, columns)) ? rows : 0;
}

/* Interleaving the two halves of a matrix of 2^n rows transposes it in n rounds, each of which
 * takes one shuffle for each piece. */
Pieces move_lanes(Splitter *s, const Pieces *sources, size_t count, Ints picks, const Type *type) {
    Context *context = s->b->context;
    int64_t rows =
        count == 1 && sources->count > 2 ? transposed_rows(context, sources->type, picks) : 0;
    if (rows <= 2 || (rows & (rows - 1)) != 0)
        return move_directly(s, sources, count, picks, type);
    Ints interleaving = transposing_picks(context, 2, lane_count(type) / 2);
    const Type *widest = row_length(type) > row_length(sources->type) ? type : sources->type;
    Pieces result = *sources;
    for (; rows > 1; rows /= 2)
        result = move_directly(s, &result, 1, interleaving, rows == 2 ? type : widest);
    return result;
}

Strides unpermuted_lanes(Ints shape, Ints order) {
    Strides dense = lane_strides(shape), layout = {0};
    for (size_t d = 0; d < order.count; d++)
        layout.items[order.items[d]] = dense.items[d];
    return layout;
}

Pieces view_lanes(Splitter *s, Pieces source, const Strides *layout, const Type *type) {
    return move_lanes(s, &source, 1, strided_lanes(s->b->context, type->shape, layout), type);
}

Pieces take_lanes(Splitter *s, Pieces source, int64_t first, const Type *type) {
    Strides layout = lane_strides(type->shape);
    layout.offset = first;
    return view_lanes(s, source, &layout, type);
}

Pieces transpose_pieces(Splitter *s, Pieces source, Ints permutation) {
    Strides from = lane_strides(source.type->shape), layout = {0};
    for (size_t d = 0; d < permutation.count; d++)
        layout.items[d] = from.items[permutation.items[d]];
    return view_lanes(s, source, &layout, reordered_type(source.type, permutation));
}

Values lower_lane_move(Splitter *s, const Op *op) {
    Pieces *sources = NEW_ARRAY(s->arena, Pieces, op->operands.count);
    for (size_t i = 0; i < op->operands.count; i++)
        sources[i] = pieces_of(s, op->operands.items[i]);
    Value **results = NEW_ARRAY(s->arena, Value *, op->results.count);
    for (size_t i = 0; i < op->results.count; i++)
        results[i] = join(s, move_lanes(s, sources, op->operands.count, lane_sources(op, i),
                                        type_of(op->results.items[i])));
    return (Values){results, op->results.count};
}
