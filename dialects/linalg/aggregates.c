/* The ops that are not one loop nest: softmax, pack and unpack. */
#include "dialects/core/text/printer.h"
#include "dialects/linalg/form.h"

Status verify_softmax(const Op *op) {
    const Type *input = type_of(operand(op, STRUCTURED_INPUTS));
    const Type *output = type_of(operand(op, STRUCTURED_OUTPUTS));
    TRY(verify_destinations(op));
    if (!is_float(input->element))
        return op_error(op, "needs floating-point elements, got %s", type_text(input));
    if (input->element != output->element || !shapes_compatible(input, output))
        return op_error(op, "needs an output like its input %s, got %s", type_text(input),
                        type_text(output));
    int64_t dim = op_int(op, "dimension", 0);
    if ((uint64_t)dim >= rank_of(input))
        return op_error(op, "has dimension %" PRId64 ", but the rank is %zu", dim, rank_of(input));
    return STATUS_OK;
}

Tiling tiling_of(const Op *pack_or_unpack) {
    const Op *op = pack_or_unpack;
    bool packs = op->code == LINALG_PACK;
    Tiling tiling = {.plain = operand(op, packs ? PACK_SOURCE : UNPACK_DEST),
                     .packed = operand(op, packs ? PACK_DEST : UNPACK_SOURCE),
                     .tiled = op_ints(op, "inner_dims_pos"),
                     .static_tiles = op_ints(op, "static_inner_tiles"),
                     .dynamic_tiles = operands(op, packs ? PACK_TILES : UNPACK_TILES)};
    Ints permutation = op_ints(op, "outer_dims_perm");
    for (size_t dim = 0; dim < MAX_RANK; dim++)
        tiling.outer[dim] = dim < permutation.count ? permutation.items[dim] : (int64_t)dim;
    return tiling;
}

static Status verify_tile_lists(const Op *op, const Tiling *tiling) {
    size_t rank = rank_of(type_of(tiling->plain)), count = tiling->tiled.count;
    size_t permuted = op_ints(op, "outer_dims_perm").count;
    TRY(verify_dimension_list(op, "inner_dims_pos", rank));
    TRY(verify_dimension_list(op, "outer_dims_perm", rank));
    if (permuted && permuted != rank)
        return op_error(op, "needs all %zu dimensions in 'outer_dims_perm'", rank);
    if (tiling->static_tiles.count != count)
        return op_error(op, "needs %zu tile sizes, got %zu", count, tiling->static_tiles.count);
    if (count_dynamic(tiling->static_tiles) != tiling->dynamic_tiles.count)
        return op_error(op, "needs an operand for each dynamic tile size");
    for (size_t t = 0; t < count; t++)
        if (tiling->static_tiles.items[t] <= 0 && tiling->static_tiles.items[t] != DYNAMIC)
            return op_error(op, "needs positive tile sizes");
    if (rank_of(type_of(tiling->packed)) != rank + count)
        return op_error(op, "needs a packed tensor of rank %zu, got %s", rank + count,
                        type_text(type_of(tiling->packed)));
    return STATUS_OK;
}

static const Type *packed_type(const Tiling *tiling) {
    const Type *plain = type_of(tiling->plain);
    size_t rank = rank_of(plain);
    int64_t counts[MAX_RANK], shape[MAX_RANK];
    for (size_t dim = 0; dim < rank; dim++)
        counts[dim] = size_of_dim(plain, dim);
    for (size_t t = 0; t < tiling->tiled.count; t++) {
        int64_t *count = &counts[tiling->tiled.items[t]], tile = tiling->static_tiles.items[t];
        *count = *count == DYNAMIC || tile == DYNAMIC ? DYNAMIC : ceil_div_i64(*count, tile);
        shape[rank + t] = tile;
    }
    for (size_t dim = 0; dim < rank; dim++)
        shape[dim] = counts[tiling->outer[dim]];
    return tensor_type((Ints){shape, rank + tiling->tiled.count}, plain->element);
}

static Status verify_padding(const Op *op, const Tiling *tiling) {
    const Type *plain = type_of(tiling->plain);
    const Value *padding = operand(op, PACK_PADDING);
    if (padding && type_of(padding) != plain->element)
        return op_error(op, "needs a padding value of type %s, got %s", type_text(plain->element),
                        type_text(type_of(padding)));
    for (size_t t = 0; !padding && t < tiling->tiled.count; t++) {
        int64_t size = size_of_dim(plain, (size_t)tiling->tiled.items[t]);
        int64_t tile = tiling->static_tiles.items[t];
        if (size != DYNAMIC && tile != DYNAMIC && size % tile)
            return op_error(op, "needs a padding value, as %" PRId64 " does not divide %" PRId64,
                            tile, size);
    }
    return STATUS_OK;
}

Status verify_tiling(const Op *op) {
    Tiling tiling = tiling_of(op);
    TRY(verify_tile_lists(op, &tiling));
    const Type *wanted = packed_type(&tiling), *packed = type_of(tiling.packed);
    if (wanted->element != packed->element || !shapes_compatible(wanted, packed))
        return op_error(op, "needs the packed tensor to be %s, got %s", type_text(wanted),
                        type_text(packed));
    return op->code == LINALG_PACK ? verify_padding(op, &tiling) : STATUS_OK;
}
