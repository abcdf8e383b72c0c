#include "passes/legalize/indexing.h"

#include "dialects/kiln/kiln.h"
#include "passes/loops/privatize.h"

Value *clamp_start(Builder *b, Value *start, bool is_unsigned, Mixed size, Mixed length) {
    Mixed last = mixed_binary(b, ARITH_SUBI, size, length);
    if (mixed_is(last, 0))
        return arith_index(b, 0);
    start = to_index(b, start, is_unsigned);
    if (!is_unsigned)
        start = arith_binary(b, ARITH_MAXSI, start, arith_index(b, 0));
    return arith_binary(b, is_unsigned ? ARITH_MINUI : ARITH_MINSI, start, mixed_value(b, last));
}

/* The sizes of the indices without their vector: one slice is named at each place in these. */
static MixedList batch_sizes(Builder *b, const Indexing *indexing) {
    MixedList sizes = {0};
    for (size_t d = 0; d < rank_of(type_of(indexing->indices)); d++)
        if (d != indexing->vector_dim)
            append_size(&sizes, mixed_size(b, indexing->indices, d));
    return sizes;
}

/* Which of those the i-th of the table's batch dimensions runs with. */
static size_t batch_position(const Indexing *indexing, size_t i) {
    size_t dim = (size_t)indexing->index_batch_dims.items[i];
    return dim - (dim > indexing->vector_dim);
}

/* One entry of the vector of indices at a place. */
static Value *read_start(Builder *b, const Indexing *indexing, Values place, size_t entry) {
    size_t rank = rank_of(type_of(indexing->indices));
    if (!rank)
        return indexing->indices;
    Value *at[MAX_RANK];
    for (size_t d = 0, next = 0; d < rank; d++)
        at[d] = d == indexing->vector_dim ? arith_index(b, (int64_t)entry) : place.items[next++];
    return tensor_extract(b, indexing->indices, (Values){at, rank});
}

static Value *gather_one_slice(Builder *b, Value *table, const Indexing *indexing,
                               const MixedList *sizes) {
    Slice slice = slice_from_origin(sizes);
    for (size_t i = 0; i < indexing->indexed_dims.count; i++) {
        size_t d = (size_t)indexing->indexed_dims.items[i];
        Value *start = read_start(b, indexing, NO_VALUES, i);
        slice.offsets.items[d] = mixed_from(
            clamp_start(b, start, indexing->is_unsigned, mixed_size(b, table, d), sizes->items[d]));
    }
    return sizes->count ? tensor_extract_slice(b, table, &slice, indexing->dropped) : table;
}

/* The indices are an input once for each entry of their vector. */
static Op *gather_begin(Builder *b, const Indexing *indexing, Value *dest) {
    Context *context = b->context;
    size_t rank = rank_of(type_of(dest)), count = indexing->indexed_dims.count;
    size_t index_rank = rank_of(type_of(indexing->indices));
    AffineMap maps[MAX_RANK + 1];
    AffineMap batch = map_of_loops(context, rank, all_loops(rank) & ~indexing->window_dims);
    Value *inputs[MAX_RANK];
    for (size_t i = 0; i < count; i++) {
        const AffineExpr **at = NEW_ARRAY(context->scratch, const AffineExpr *, index_rank);
        for (size_t d = 0, next = 0; d < index_rank; d++)
            at[d] = d == indexing->vector_dim ? affine_constant(context, (int64_t)i)
                                              : batch.results[next++];
        maps[i] = (AffineMap){rank, 0, index_rank, at};
        inputs[i] = indexing->indices;
    }
    maps[count] = affine_identity_map(context, rank);
    return linalg_generic_begin(b, &(Structured){.inputs = {inputs, count},
                                                 .outputs = VALUES(dest),
                                                 .maps = maps,
                                                 .loop_count = rank});
}

/* Its loads would not say so, since fusion drops those that nothing reads. */
static void check_slice_fits(Builder *b, Mixed length, Mixed size) {
    if (mixed_equal(length, size) || (!length.value && !size.value))
        return;
    Values both = VALUES(mixed_value(b, length), mixed_value(b, size));
    build_check(b, arith_cmpi(b, CMPI_SLE, both.items[0], both.items[1]), TRAP_SHAPE_MISMATCH,
                "a gather's slice of size {} does not fit a dimension of size {}", both);
}

Value *build_gather(Builder *b, Value *table, const Indexing *indexing, const MixedList *slice) {
    MixedList batch = batch_sizes(b, indexing), whole = mixed_sizes(b, table), sizes = {0};
    MixedList lengths = *slice;
    for (size_t d = 0; d < lengths.count; d++)
        if (has_dim(indexing->dropped, d))
            lengths.items[d] = mixed_int(1);
    if (!batch.count)
        return gather_one_slice(b, table, indexing, &lengths);

    size_t rank = batch.count + (size_t)__builtin_popcount(indexing->window_dims);
    size_t batch_loops[MAX_RANK], window_loops[MAX_RANK];
    for (size_t loop = 0, next = 0, d = 0; loop < rank; loop++) {
        if (!has_dim(indexing->window_dims, loop)) {
            append_size(&sizes, batch.items[next]);
            batch_loops[next++] = loop;
            continue;
        }
        while (has_dim(indexing->dropped, d))
            d++;
        check_slice_fits(b, lengths.items[d], whole.items[d]);
        append_size(&sizes, lengths.items[d]);
        window_loops[d++] = loop;
    }
    Value *dest = tensor_empty_of(b, &sizes, element_of(type_of(table))), *at[MAX_RANK];
    Op *generic = gather_begin(b, indexing, dest);
    for (size_t d = 0; d < whole.count; d++)
        at[d] =
            has_dim(indexing->dropped, d) ? arith_index(b, 0) : linalg_index(b, window_loops[d]);
    for (size_t i = 0; i < indexing->table_batch_dims.count; i++)
        at[indexing->table_batch_dims.items[i]] =
            linalg_index(b, batch_loops[batch_position(indexing, i)]);
    for (size_t i = 0; i < indexing->indexed_dims.count; i++) {
        size_t d = (size_t)indexing->indexed_dims.items[i];
        Value *start = clamp_start(b, argument(b->block, i), indexing->is_unsigned, whole.items[d],
                                   lengths.items[d]);
        at[d] = arith_addi(b, start, at[d]);
    }
    Value *element = whole.count ? tensor_extract(b, table, (Values){at, whole.count}) : table;
    return linalg_pointwise_end(b, generic, element);
}

/* One update of a scatter: where it lies among the updates, and where it goes in the tables. */
typedef struct Update {
    Slice from, to;
    DimSet from_dropped, to_dropped;
} Update;

static Values combine_update(Builder *b, ScalarBody combine, Values arguments) {
    Values combined = combine.build(combine.data, b, arguments);
    for (size_t i = 0; i < combined.count; i++) {
        Op *op = combined.items[i]->op;
        if (op && op->block == b->block && has_trait(op, OP_ELEMENTWISE))
            set_attr(op, UNORDERED_UPDATE, unit_attr(b->context));
    }
    return combined;
}

static Values update_elements(Builder *b, Values tables, Values updates, const Update *update,
                              ScalarBody combine) {
    Values from = mixed_values(b, &update->from.offsets), to = mixed_values(b, &update->to.offsets);
    size_t count = tables.count;
    Value **items = NEW_ARRAY(b->context->scratch, Value *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        items[i] = to.count ? tensor_extract(b, tables.items[i], to) : tables.items[i];
        Value *same = from.count ? splat_value(b, updates.items[i]) : updates.items[i];
        items[count + i] = same ? same : tensor_extract(b, updates.items[i], from);
    }
    Values combined = combine_update(b, combine, (Values){items, 2 * count});
    Value **results = NEW_ARRAY(b->context->scratch, Value *, count);
    for (size_t i = 0; i < count; i++)
        results[i] =
            to.count ? tensor_insert(b, combined.items[i], tables.items[i], to) : combined.items[i];
    return (Values){results, count};
}

static Values update_slices(Builder *b, Values tables, Values updates, const Update *update,
                            ScalarBody combine) {
    size_t count = tables.count;
    Value **old = NEW_ARRAY(b->context->scratch, Value *, 2 * count), **given = old + count;
    for (size_t i = 0; i < count; i++) {
        old[i] = tensor_extract_slice(b, tables.items[i], &update->to, update->to_dropped);
        given[i] = tensor_extract_slice(b, updates.items[i], &update->from, update->from_dropped);
    }
    AffineMap map = affine_identity_map(b->context, rank_of(type_of(old[0])));
    Op *generic = uniform_nest_begin(b, (Values){given, count}, map, (Values){old, count}, map, 0);
    Values arguments = arguments_of(b->block);
    arguments =
        values_join(b->context, values_from(arguments, count), values_slice(arguments, 0, count));
    Values parts = linalg_generic_end(b, generic, combine_update(b, combine, arguments));
    for (size_t i = 0; i < count; i++)
        old[i] = tensor_insert_slice(b, parts.items[i], tables.items[i], &update->to);
    return (Values){old, count};
}

/* All but the starts that the indices give. */
static Update update_at(const Indexing *indexing, Values place, const MixedList *update_sizes,
                        size_t table_rank) {
    MixedList ones = mixed_repeat(table_rank, 1);
    Update update = {slice_from_origin(update_sizes), slice_from_origin(&ones),
                     all_loops(update_sizes->count) & ~indexing->window_dims, indexing->dropped};
    for (size_t u = 0, next = 0, d = 0; u < update_sizes->count; u++) {
        if (!has_dim(indexing->window_dims, u)) {
            update.from.offsets.items[u] = mixed_from(place.items[next++]);
            update.from.sizes.items[u] = mixed_int(1);
            continue;
        }
        while (has_dim(indexing->dropped, d))
            d++;
        update.to.sizes.items[d++] = update_sizes->items[u];
    }
    for (size_t i = 0; i < indexing->table_batch_dims.count; i++)
        update.to.offsets.items[indexing->table_batch_dims.items[i]] =
            mixed_from(place.items[batch_position(indexing, i)]);
    return update;
}

/* Along a batch dimension, each update goes to its own part of the table. */
static void mark_disjoint_loops(const Indexing *indexing, const Loops *loops) {
    for (size_t d = 0; d < loops->indices.count; d++) {
        bool is_disjoint = indexing->is_unique;
        for (size_t i = 0; i < indexing->index_batch_dims.count; i++)
            is_disjoint |= batch_position(indexing, i) == d;
        Op *loop = loop_indexed_by(loops->indices.items[d]);
        if (loop && is_disjoint)
            set_attr(loop, DISJOINT_UPDATES, unit_attr(context_of(loop)));
    }
}

Values build_scatter(Builder *b, Values tables, Values updates, const Indexing *indexing,
                     ScalarBody combine) {
    if (element_count(type_of(updates.items[0])) == 0)
        return tables;
    MixedList batch = batch_sizes(b, indexing), whole = mixed_sizes(b, tables.items[0]);
    MixedList update_sizes = mixed_sizes(b, updates.items[0]);
    Loops loops = loops_begin(b, &batch, tables);
    mark_disjoint_loops(indexing, &loops);
    Update update = update_at(indexing, loops.indices, &update_sizes, whole.count);
    Value *fits = arith_bool(b, true);
    for (size_t i = 0; i < indexing->indexed_dims.count; i++) {
        size_t d = (size_t)indexing->indexed_dims.items[i];
        Value *start =
            to_index(b, read_start(b, indexing, loops.indices, i), indexing->is_unsigned);
        Mixed last = mixed_binary(b, ARITH_SUBI, whole.items[d], update.to.sizes.items[d]);
        fits = arith_binary(b, ARITH_ANDI, fits, arith_cmpi(b, CMPI_SGE, start, arith_index(b, 0)));
        fits =
            arith_binary(b, ARITH_ANDI, fits, arith_cmpi(b, CMPI_SLE, start, mixed_value(b, last)));
        update.to.offsets.items[d] = mixed_from(start);
    }
    int64_t always = 0;
    if (constant_i64(fits, &always) && !always)
        return loops_end(b, &loops, loops.carried);
    bool is_single = true;
    for (size_t d = 0; d < whole.count; d++)
        is_single &= mixed_is(update.to.sizes.items[d], 1);
    Op *branch = always ? NULL : scf_if_begin(b, fits, types_of(tables));
    Values updated =
        (is_single ? update_elements : update_slices)(b, loops.carried, updates, &update, combine);
    if (branch) {
        scf_else(b, branch, updated);
        updated = scf_if_end(b, branch, loops.carried);
    }
    return loops_end(b, &loops, updated);
}
