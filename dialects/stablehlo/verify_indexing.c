/* Verifies the ops that read or replace parts of a tensor. */
#include "dialects/stablehlo/checks.h"

/* Each of `sizes`, which may be DYNAMIC, fits in that dimension of `whole`. */
static Status verify_fits(const Op *op, const char *name, Ints sizes, const Type *whole) {
    TRY(verify_length(op, name, sizes.count, rank_of(whole)));
    for (size_t dim = 0; dim < sizes.count; dim++)
        if (size_of_dim(whole, dim) != DYNAMIC && sizes.items[dim] > size_of_dim(whole, dim))
            return op_error(op, "has %" PRId64 " in '%s', but dimension %zu has size %" PRId64,
                            sizes.items[dim], name, dim, size_of_dim(whole, dim));
    return STATUS_OK;
}

static Status verify_slice_sizes(const Op *op, Ints sizes) {
    TRY(verify_at_least(op, "slice_sizes", sizes, 0));
    return verify_fits(op, "slice_sizes", sizes, type_at(op, 0));
}

Status verify_hlo_slice(const Op *op) {
    Ints starts = op_ints(op, "start_indices"), limits = op_ints(op, "limit_indices");
    Ints strides = op_ints(op, "strides");
    TRY(verify_fits(op, "limit_indices", limits, type_at(op, 0)));
    TRY(verify_length(op, "start_indices", starts.count, limits.count));
    TRY(verify_length(op, "strides", strides.count, limits.count));
    TRY(verify_at_least(op, "start_indices", starts, 0));
    TRY(verify_at_least(op, "strides", strides, 1));
    int64_t sizes[MAX_RANK];
    for (size_t dim = 0; dim < limits.count; dim++) {
        if (starts.items[dim] > limits.items[dim])
            return op_error(op,
                            "starts at %" PRId64 " in dimension %zu, past its limit of %" PRId64,
                            starts.items[dim], dim, limits.items[dim]);
        sizes[dim] = ceil_div_i64(limits.items[dim] - starts.items[dim], strides.items[dim]);
    }
    return verify_result(op, (Ints){sizes, limits.count});
}

static Status verify_starts(const Op *op, size_t group) {
    Values starts = operands(op, group);
    TRY(verify_length(op, "start_indices", starts.count, rank_of(type_at(op, 0))));
    for (size_t i = 1; i < starts.count; i++)
        TRY(verify_element(op, "a start index", starts.items[i]->type, starts.items[0]->type));
    return STATUS_OK;
}

Status verify_hlo_dynamic_slice(const Op *op) {
    TRY(verify_starts(op, HLO_SLICE_STARTS));
    TRY(verify_slice_sizes(op, op_ints(op, "slice_sizes")));
    return verify_result(op, op_ints(op, "slice_sizes"));
}

Status verify_hlo_real_dynamic_slice(const Op *op) {
    return verify_run_time_sizes(op, HLO_SLICE_STARTS);
}

Status verify_hlo_update_slice(const Op *op) {
    const Type *whole = type_at(op, HLO_UPDATE_OPERAND), *update = type_at(op, HLO_UPDATE_UPDATE);
    TRY(verify_starts(op, HLO_UPDATE_STARTS));
    TRY(verify_element(op, "an update", update, whole));
    if (rank_of(update) != rank_of(whole))
        return op_error(op, "needs an update of rank %zu, but has '%s'", rank_of(whole),
                        type_text(update));
    TRY(verify_fits(op, "update", update->shape, whole));
    return verify_result(op, whole->shape);
}

/* A scatter is a gather run backwards, and their records have these fields in the same order. The
 * slices are a gather's result, or a scatter's updates. */
enum { WINDOW, COLLAPSED, OPERAND_BATCH, INDICES_BATCH, INDEX_MAP, INDEX_VECTOR };

typedef struct IndexingCheck {
    const Op *op;
    const Attr *record;
    const Type *operand, *indices, *slices;
    DimSet window;  /* of the slices */
    DimSet dropped; /* of the operand: those that the slices lack */
} IndexingCheck;

static Ints field_of(const IndexingCheck *it, size_t field) {
    return it->record->items.items[field]->ints;
}

static const char *name_of(const IndexingCheck *it, size_t field) {
    return it->record->record_def->fields[field].name;
}

static Status verify_field(const IndexingCheck *it, size_t field, const Type *type, DimSet *seen) {
    Ints dims = field_of(it, field);
    TRY(verify_dims(it->op, name_of(it, field), dims, rank_of(type), seen));
    for (size_t i = 1; field <= OPERAND_BATCH && i < dims.count; i++)
        if (dims.items[i] < dims.items[i - 1])
            return op_error(it->op, "needs '%s' in rising order", name_of(it, field));
    return STATUS_OK;
}

/* Gives the dimension of the indices along which each start lies, if they have one. */
static Status verify_index_vector(const IndexingCheck *it, DimSet *out) {
    int64_t dim = (int64_t)attr_int(it->record->items.items[INDEX_VECTOR]);
    size_t rank = rank_of(it->indices);
    if (dim < 0 || dim > (int64_t)rank)
        return op_error(it->op, "needs an 'index_vector_dim' from 0 to %zu, but has %" PRId64, rank,
                        dim);
    *out = 1u << dim;
    int64_t length = dim < (int64_t)rank ? size_of_dim(it->indices, (size_t)dim) : 1;
    if (length == DYNAMIC)
        return STATUS_OK;
    return verify_length(it->op, name_of(it, INDEX_MAP), field_of(it, INDEX_MAP).count,
                         (size_t)length);
}

static Status verify_batching(const IndexingCheck *it, DimSet index_vector) {
    Ints own = field_of(it, OPERAND_BATCH), of_indices = field_of(it, INDICES_BATCH);
    TRY(verify_field(it, INDICES_BATCH, it->indices, &index_vector));
    TRY(verify_length(it->op, name_of(it, INDICES_BATCH), of_indices.count, own.count));
    for (size_t i = 0; i < own.count; i++)
        if (!sizes_agree(size_of_dim(it->operand, (size_t)own.items[i]),
                         size_of_dim(it->indices, (size_t)of_indices.items[i])))
            return op_error(it->op,
                            "batches dimension %" PRId64 " of '%s' with dimension %" PRId64
                            " of '%s', whose size differs",
                            own.items[i], type_text(it->operand), of_indices.items[i],
                            type_text(it->indices));
    return STATUS_OK;
}

/* `sizes` are those of one slice, with one for each dimension of the operand; or NULL. */
static Status verify_indexing(IndexingCheck *it, const char *what, const int64_t *sizes) {
    DimSet index_vector = 0;
    TRY(verify_index_vector(it, &index_vector));
    TRY(verify_field(it, OPERAND_BATCH, it->operand, &it->dropped));
    TRY(verify_field(it, INDEX_MAP, it->operand, &(DimSet){it->dropped}));
    TRY(verify_field(it, COLLAPSED, it->operand, &it->dropped));
    TRY(verify_batching(it, index_vector));
    IntList batch = sizes_without(it->indices, index_vector), shape = {0};
    size_t window_rank = sizes_without(it->operand, it->dropped).count;
    TRY(verify_length(it->op, name_of(it, WINDOW), field_of(it, WINDOW).count, window_rank));
    if (rank_of(it->slices) != batch.count + window_rank)
        return op_error(it->op, "needs %s of rank %zu, but has '%s'", what,
                        batch.count + window_rank, type_text(it->slices));
    TRY(verify_field(it, WINDOW, it->slices, &it->window));
    for (size_t dim = 0, from = 0, batched = 0; dim < rank_of(it->slices); dim++) {
        while (has_dim(it->dropped, from))
            from++;
        PUSH(context_of(it->op)->scratch, &shape,
             !has_dim(it->window, dim) ? batch.items[batched++]
             : sizes                   ? sizes[from++]
                                       : DYNAMIC);
    }
    return verify_shape(it->op, what, it->slices, INTS_OF(shape));
}

Status verify_hlo_gather(const Op *op) {
    IndexingCheck it = {op, op_attr(op, "dimension_numbers"), type_at(op, HLO_GATHER_OPERAND),
                        type_at(op, HLO_GATHER_INDICES), .slices = result_type(op)};
    bool is_dynamic = op_is(op, STABLEHLO_DYNAMIC_GATHER);
    if (is_dynamic)
        TRY(verify_shape_operand(op, HLO_GATHER_SLICE_SIZES, rank_of(it.operand)));
    Ints sizes =
        is_dynamic ? constant_sizes(op, HLO_GATHER_SLICE_SIZES) : op_ints(op, "slice_sizes");
    if (sizes.count || !is_dynamic)
        TRY(verify_slice_sizes(op, sizes));
    TRY(verify_indexing(&it, "a result", sizes.items));
    for (size_t dim = 0; dim < sizes.count; dim++)
        if (has_dim(it.dropped, dim) && sizes.items[dim] > 1)
            return op_error(op, "drops dimension %zu from each slice, but its size is %" PRId64,
                            dim, sizes.items[dim]);
    return verify_element(op, "a result", it.slices, it.operand);
}

Status verify_hlo_scatter(const Op *op) {
    Values inputs = operands(op, HLO_SCATTER_INPUTS), updates = operands(op, HLO_SCATTER_UPDATES);
    IntList shape, update_shape;
    TRY(verify_one_shape(op, "an input", inputs, &shape));
    TRY(verify_one_shape(op, "an update", updates, &update_shape));
    IndexingCheck it = {op, op_attr(op, "scatter_dimension_numbers"),
                        tensor_type(INTS_OF(shape), inputs.items[0]->type->element),
                        type_at(op, HLO_SCATTER_INDICES),
                        .slices =
                            tensor_type(INTS_OF(update_shape), updates.items[0]->type->element)};
    TRY(verify_indexing(&it, "an update", NULL));
    IntList window = sizes_without(it.slices, ~it.window);
    IntList room = sizes_without(it.operand, it.dropped);
    for (size_t i = 0; i < window.count; i++)
        if (room.items[i] != DYNAMIC && window.items[i] > room.items[i])
            return op_error(op, "has a window of size %" PRId64 " in a dimension of size %" PRId64,
                            window.items[i], room.items[i]);
    for (size_t i = 0; i < inputs.count; i++)
        TRY(verify_element(op, "an update", updates.items[i]->type, inputs.items[i]->type));
    TRY(verify_reducer(op, 0, inputs, NO_VALUES));
    return verify_result_shapes(op, INTS_OF(shape));
}

/* The result has the operand's dimensions, with those of the index that are not batched in place of
 * `dim`. Either number may count from the end. */
Status verify_hlo_index_select(const Op *op) {
    const Type *from = type_at(op, 0), *index = type_at(op, 1);
    int64_t dim = op_int(op, "dim", 0), batched = op_int(op, "batch_dims", 0);
    dim += dim < 0 ? (int64_t)rank_of(from) : 0;
    batched += batched < 0 ? (int64_t)rank_of(index) : 0;
    TRY(verify_dims(op, "dim", INTS(dim), rank_of(from), &(DimSet){0}));
    if (batched < 0 || batched > min_i64(dim, (int64_t)rank_of(index)))
        return op_error(op, "needs 'batch_dims' to be at most 'dim' and the index's rank");
    IntList shape = {0}, index_shape = sizes_without(index, 0);
    for (size_t d = 0; d < rank_of(from); d++) {
        if (d < (size_t)batched)
            index_shape.items[d] = size_of_dim(from, d);
        if (d != (size_t)dim)
            PUSH(context_of(op)->scratch, &shape, size_of_dim(from, d));
        for (size_t i = (size_t)batched; d == (size_t)dim && i < rank_of(index); i++)
            PUSH(context_of(op)->scratch, &shape, size_of_dim(index, i));
    }
    TRY(verify_shape(op, "an index", index, INTS_OF(index_shape)));
    return verify_result(op, INTS_OF(shape));
}
