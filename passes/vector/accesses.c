/* Reads and writes of memory become one 1-D access for each piece. Whatever is out of bounds or
 * masked off is left out by the piece's mask, so there is no branch. */
#include "dialects/core/text/printer.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/vector/pieces.h"

/* A block of a memref, and the vector whose dimensions run along some of the memref's. */
typedef struct MemrefBlock {
    Value *base;
    Values indices;
    const Type *type;
    size_t dims[MAX_RANK];     /* the memref's, for each of the vector's; in increasing order */
    bool is_clipped[MAX_RANK]; /* it may reach past the end */
    Pieces mask;               /* with no items if there is none */
} MemrefBlock;

/* What one 1-D access needs. */
typedef struct Reach {
    Value *indices[MAX_RANK];
    Value *mask;      /* NULL if all true */
    Value *is_inside; /* the row; NULL if it always is */
} Reach;

/* Moves to `position`, and tests the bounds of its first `tested` dimensions. */
static Reach reach_to(Builder *b, const MemrefBlock *w, Ints position, size_t tested) {
    Reach reach = {0};
    for (size_t d = 0; d < w->indices.count; d++)
        reach.indices[d] = w->indices.items[d];
    for (size_t d = 0; d < position.count; d++) {
        Value **index = &reach.indices[w->dims[d]];
        Value *start = *index, *distance = arith_index(b, position.items[d]);
        *index = arith_addi(b, start, distance);
        if (d < tested && w->is_clipped[d]) {
            Value *room = arith_subi(b, memref_dim(b, w->base, w->dims[d]), start);
            reach.is_inside = all_of(b, reach.is_inside, arith_cmpi(b, CMPI_SLT, distance, room));
        }
    }
    return reach;
}

static Reach reach_piece(Builder *b, const MemrefBlock *w, size_t piece) {
    size_t rank = rank_of(w->type);
    int64_t position[MAX_RANK], lanes = lane_count(piece_type(w->type, piece));
    piece_position(w->type, piece, position);
    Reach reach = reach_to(b, w, (Ints){position, rank}, rank ? rank - 1 : 0);
    reach.mask = w->mask.items ? w->mask.items[piece] : NULL;
    if (rank == 0)
        return reach;
    size_t dim = w->dims[rank - 1], last = w->indices.count - 1;
    Value *count = arith_index(b, lanes), *along = reach.indices[dim];
    if (w->is_clipped[rank - 1])
        count = arith_subi(b, memref_dim(b, w->base, dim), along);
    if (reach.is_inside)
        count = arith_select(b, reach.is_inside, count, arith_index(b, 0));
    reach.mask = all_of(b, reach.mask, vector_create_mask(b, lanes, count));
    reach.indices[dim] = reach.indices[last];
    reach.indices[last] = along;
    return reach;
}

/* The base, with the dimension that the rows run along swapped into last place. */
static Status row_major_view(Builder *b, const Op *op, const MemrefBlock *w, Value **out) {
    const Type *type = type_of(w->base);
    size_t rank = rank_of(type), dim = rank_of(w->type) ? w->dims[rank_of(w->type) - 1] : rank;
    *out = w->base;
    if (dim + 1 >= rank)
        return STATUS_OK;
    Strides from, layout;
    if (!strides_of(type, &from))
        return op_unsupported(op, "needs a strided layout to run along dimension %zu of %s", dim,
                              type_text(type));
    int64_t order[MAX_RANK], shape[MAX_RANK];
    layout.offset = from.offset;
    for (size_t d = 0; d < rank; d++) {
        size_t swapped = d == dim ? rank - 1 : d;
        order[d] = (int64_t)(d == rank - 1 ? dim : swapped);
        shape[d] = size_of_dim(type, (size_t)order[d]);
        layout.items[d] = from.items[order[d]];
    }
    AffineMap map = affine_pick_map(b->context, rank, (Ints){order, rank});
    *out = BUILD_VALUE(b, MEMREF_TRANSPOSE, .operands = VALUES(w->base),
                       .result_types = TYPES(strided_type(type, (Ints){shape, rank}, &layout)),
                       .attributes = NAMED({"permutation", map_attr(b->context, map)}));
    return STATUS_OK;
}

/* Reads or writes `data`. A read replaces its items, which are what passes through, or NULL. */
static Status access_window(Builder *b, const Op *op, const MemrefBlock *w, Pieces data,
                            bool is_write) {
    Value *view;
    TRY(row_major_view(b, op, w, &view));
    for (size_t i = 0; i < data.count; i++) {
        Reach reach = reach_piece(b, w, i);
        Values indices = {reach.indices, w->indices.count};
        if (is_write)
            vector_maskedstore(b, data.items[i], view, indices, reach.mask);
        else
            data.items[i] = vector_maskedload(b, piece_type(w->type, i), view, indices, reach.mask,
                                              data.items[i]);
    }
    return STATUS_OK;
}

/* For a memref of vectors, whose elements are moved whole. `padding` is NULL for a write. */
static void access_elements(Splitter *s, const MemrefBlock *w, Pieces data, Value *padding) {
    Builder *b = s->b;
    const Type *element = type_of(w->base)->element;
    size_t outer = rank_of(w->type) - rank_of(element);
    size_t count = (size_t)(lane_count(w->type) / lane_count(element));
    Pieces *loaded = NEW_ARRAY(s->arena, Pieces, count);
    for (size_t i = 0; i < count; i++) {
        int64_t position[MAX_RANK], rest = (int64_t)i;
        for (size_t d = outer; d-- > 0; rest /= size_of_dim(w->type, d))
            position[d] = rest % size_of_dim(w->type, d);
        Reach reach = reach_to(b, w, (Ints){position, outer}, outer);
        Values indices = {reach.indices, w->indices.count};
        Value *is_inside = reach.is_inside ? reach.is_inside : arith_bool(b, true);
        Op *branch = scf_if_begin(b, is_inside, padding ? TYPES(element) : NO_TYPES);
        if (padding) {
            scf_else(b, branch, VALUES(memref_load(b, w->base, indices)));
            loaded[i] = pieces_of(s, scf_if_end(b, branch, VALUES(padding)).items[0]);
        } else {
            Value *item = join(s, take_lanes(s, data, (int64_t)i * lane_count(element), element));
            memref_store(b, item, w->base, indices);
            scf_if_end(b, branch, NO_VALUES);
        }
    }
    if (padding) {
        Strides layout = lane_strides(w->type->shape);
        Pieces whole = move_lanes(s, loaded, count,
                                  strided_lanes(b->context, w->type->shape, &layout), w->type);
        memcpy((void *)data.items, (const void *)whole.items, data.count * sizeof(Value *));
    }
}

/* Whether the vector is made of whole elements of the memref. */
static bool holds_elements(const Type *vector, const Type *element) {
    for (size_t d = 1; d <= rank_of(element); d++)
        if (size_of_dim(element, rank_of(element) - d) != size_of_dim(vector, rank_of(vector) - d))
            return false;
    return element_of(element) == vector->element;
}

/* The vector is moved in the order of the memory's dimensions, without those that are broadcast. */
static Status lower_transfer(Splitter *s, const Op *op, const IndexedAccess *access, MemrefBlock *w,
                             Value **out) {
    const Type *element = type_of(w->base)->element, *vector = access->vector;
    if (!holds_elements(vector, element))
        return op_unsupported(op, "cannot move %s to or from elements of type %s",
                              type_text(vector), type_text(element));
    AffineMap map = op_attr(op, "permutation_map")->map;
    Ints outer = transfer_order(s->b->context, map);
    int64_t items[MAX_RANK];
    Ints order = {items, outer.count + rank_of(element)};
    for (size_t d = 0; d < order.count; d++)
        items[d] = d < outer.count ? outer.items[d] : (int64_t)(map.count + d - outer.count);
    for (size_t d = 0; d < outer.count; d++) {
        w->dims[d] = (size_t)map.results[items[d]]->value;
        w->is_clipped[d] = !transfer_is_in_bounds(op, (size_t)items[d]);
    }
    w->type = reordered_type(vector, order);

    Value *padding = access->stored ? NULL : operand(op, VREAD_PADDING);
    Pieces data = new_pieces(s, w->type);
    if (access->stored)
        data = transpose_pieces(s, pieces_of(s, access->stored), order);
    else if (!is_vector(element))
        data = view_lanes(s, pieces_of(s, padding), &(Strides){0}, w->type);
    if (is_vector(element))
        access_elements(s, w, data, padding);
    else
        TRY(access_window(s->b, op, w, data, !padding));
    if (access->stored)
        return STATUS_OK;
    Strides layout = unpermuted_lanes(w->type->shape, order);
    *out = join(s, view_lanes(s, data, &layout, vector));
    return STATUS_OK;
}

/* A lane's offset is the number of true lanes before it; `*count` runs on from piece to piece. */
static Value *compressed_offsets(Builder *b, Value *mask, Value **count) {
    const Type *type = with_element(type_of(mask), index_type(b->context));
    int64_t lanes = lane_count(type);
    Value *zeros = arith_int(b, type, 0),
          *flags = arith_select(b, mask, arith_int(b, type, 1), zeros);
    Value *sums = flags;
    for (int64_t shift = 1; shift < lanes; shift *= 2) {
        Strides shifted = {.offset = lanes - shift, .items = {1}};
        sums = arith_addi(
            b, sums,
            vector_shuffle(b, zeros, sums, strided_lanes(b->context, type->shape, &shifted)));
    }
    sums = arith_addi(b, sums, vector_broadcast(b, *count, type));
    *count = vector_extract(b, sums, INTS(lanes - 1));
    return arith_subi(b, sums, flags);
}

/* Gathers, scatters, expanding loads and compressing stores. */
static void access_lanes(Splitter *s, const IndexedAccess *access, const MemrefBlock *w,
                         Pieces data) {
    Builder *b = s->b;
    Value *count = arith_index(b, 0);
    for (size_t i = 0; i < data.count; i++) {
        Value *mask = w->mask.items[i];
        Value *offsets = access->lane_offsets ? pieces_of(s, access->lane_offsets).items[i]
                                              : compressed_offsets(b, mask, &count);
        if (access->stored)
            vector_scatter(b, data.items[i], w->base, w->indices, offsets, mask);
        else
            data.items[i] = vector_gather(b, w->base, w->indices, offsets, mask, data.items[i]);
    }
}

/* Every access but a transfer, of a memref of scalars. */
static Status lower_block_access(Splitter *s, const Op *op, const IndexedAccess *access,
                                 MemrefBlock *w, Value **out) {
    Pieces data = new_pieces(s, w->type);
    if (rank_of(w->type) > w->indices.count) /* then it has one lane, unless it is a gather */
        w->type = with_shape(w->type, (Ints){0});
    Value *given = access->mask ? op->operands.items[op->operands.count - 1] : access->stored;
    if (given)
        memcpy((void *)data.items, (const void *)pieces_of(s, given).items,
               data.count * sizeof(Value *));
    size_t rank = rank_of(w->type);
    if (access->lane_offsets || access_pattern(op) == REACHES_COMPRESSED) {
        access_lanes(s, access, w, data);
    } else {
        for (size_t d = 0; d < rank; d++)
            w->dims[d] = w->indices.count - rank + d;
        TRY(access_window(s->b, op, w, data, access->stored != NULL));
    }
    *out = access->stored ? NULL : join(s, data);
    return STATUS_OK;
}

/* Makes it an access to the scalars that a vector.type_cast views, if it is one. */
static bool look_through_cast(Builder *b, IndexedAccess *access) {
    const Op *cast = defined_by(access->base, VECTOR_TYPE_CAST);
    if (!cast || is_vector(type_of(cast->operands.items[0])->element))
        return false;
    access->base = cast->operands.items[0];
    for (size_t d = 0; d < rank_of(access->vector); d++)
        access->indices = values_join(b->context, access->indices, VALUES(arith_index(b, 0)));
    return true;
}

Status lower_access(Splitter *s, Op *op, Value **out) {
    IndexedAccess access = indexed_access(op);
    bool is_whole_element = type_of(access.base)->element == access.vector && !access.mask &&
                            access_pattern(op) != REACHES_TRANSFER;
    if (is_whole_element && !look_through_cast(s->b, &access)) {
        if (access.stored)
            memref_store(s->b, access.stored, access.base, access.indices);
        else
            *out = memref_load(s->b, access.base, access.indices);
        return STATUS_OK;
    }
    if (!is_memref(type_of(access.base)))
        return op_unsupported(op, "is lowered only after bufferization");
    MemrefBlock w = {.base = access.base, .indices = access.indices, .type = access.vector};
    if (access.mask)
        w.mask = pieces_of(s, access.mask);
    if (access_pattern(op) == REACHES_TRANSFER)
        return lower_transfer(s, op, &access, &w, out);
    return lower_block_access(s, op, &access, &w, out);
}
