/* Folds and canonicalizations of vector ops. */
#include "dialects/core/edit/rewriter.h"
#include "dialects/vector/hooks.h"

static char *constant_storage(const Type *type, int64_t lanes) {
    return arena_allocate_raw(type->context->arena, (size_t)lanes * storage_size(type->element));
}

static Fold fold_to_lanes(const Type *type, const char *data) {
    size_t length = (size_t)lane_count(type) * storage_size(type->element);
    return fold_to_constant(dense_attr(type, (Text){data, length}));
}

static bool is_known(const Attr *constant) {
    return attr_is(constant, ATTR_DENSE) || attr_is(constant, ATTR_INTEGER) ||
           attr_is(constant, ATTR_FLOAT);
}

/* The one number that fills all the operands, or NULL. */
static const Attr *common_splat(const Op *op) {
    const Attr *splat = scalar_or_splat(constant_of(op->operands.items[0]));
    for (size_t i = 1; splat && i < op->operands.count; i++)
        if (scalar_or_splat(constant_of(op->operands.items[i])) != splat)
            return NULL;
    return splat;
}

/* The bytes of each lane of the constant operands, laid end to end. */
static const char **operand_lanes(const Op *op, size_t size) {
    LIST(const char *) lanes = {0};
    for (size_t i = 0; i < op->operands.count; i++) {
        const Attr *constant = constant_of(op->operands.items[i]);
        if (!attr_is(constant, ATTR_DENSE))
            constant = splat_attr(vector_type(INTS(1), constant->type), constant);
        size_t step = is_splat(constant) ? 0 : size, count = (size_t)lane_count(constant->type);
        for (size_t lane = 0; lane < count; lane++)
            PUSH(context_of(op)->scratch, &lanes, constant->data.data + lane * step);
    }
    return lanes.items;
}

static Fold move_constant_lanes(const Op *op) {
    const Type *type = type_of(result_of(op));
    const Attr *splat = common_splat(op);
    if (splat)
        return fold_to_constant(splat_attr(type, splat));
    Ints sources = lane_sources(op, 0);
    if (!is_vector(type))
        return fold_to_constant(dense_element(constant_of(op->operands.items[0]),
                                              (size_t)max_i64(sources.items[0], 0)));
    size_t size = storage_size(type->element);
    const char **lanes = operand_lanes(op, size);
    char *data = constant_storage(type, lane_count(type));
    for (size_t i = 0; i < sources.count; i++)
        memcpy(data + i * size, lanes[max_i64(sources.items[i], 0)], size);
    return fold_to_lanes(type, data);
}

static bool is_identity(Ints lanes) {
    for (size_t i = 0; i < lanes.count; i++)
        if (lanes.items[i] != (int64_t)i)
            return false;
    return true;
}

Fold fold_moved_lanes(const Op *op) {
    if (!only_moves_lanes(op))
        return no_fold();
    Value *first = op->operands.items[0];
    if (type_of(first) == type_of(result_of(op)) && is_identity(lane_sources(op, 0)))
        return fold_to_value(first);
    for (size_t i = 0; i < op->operands.count; i++)
        if (!is_known(constant_of(op->operands.items[i])))
            return no_fold();
    return move_constant_lanes(op);
}

Fold fold_vector_extract(const Op *op) {
    const Op *maker = operand(op, VEXTRACT_SOURCE)->op;
    const Type *type = type_of(result_of(op));
    Value *part = maker && maker->operands.count ? maker->operands.items[0] : NULL;
    if (op_is(maker, VECTOR_BROADCAST) && type_of(part) == type)
        return fold_to_value(part);
    if (op_is(maker, VECTOR_INSERT) && type_of(part) == type &&
        op_attr(maker, "static_position") == op_attr(op, "static_position") &&
        values_equal(operands(maker, VINSERT_POSITION), operands(op, VEXTRACT_POSITION)))
        return fold_to_value(part);
    if (op_is(maker, VECTOR_FROM_ELEMENTS) && !is_vector(type) && only_moves_lanes(op))
        return fold_to_value(maker->operands.items[max_i64(lane_sources(op, 0).items[0], 0)]);
    return fold_moved_lanes(op);
}

/* For a cast that changes nothing, or undoes another. */
static Value *uncast(const Op *op) {
    Value *source = op->operands.items[0];
    if (defined_by(source, op->code) && type_of(source) != type_of(result_of(op)))
        source = source->op->operands.items[0];
    return type_of(source) == type_of(result_of(op)) ? source : NULL;
}

Fold fold_vector_shape_cast(const Op *op) {
    Value *source = uncast(op);
    return source ? fold_to_value(source) : fold_moved_lanes(op);
}

Fold fold_vector_bitcast(const Op *op) { return fold_to_value(uncast(op)); }

Fold fold_vector_step(const Op *op) {
    const Type *type = type_of(result_of(op));
    char *data = constant_storage(type, lane_count(type));
    for (int64_t i = 0; i < lane_count(type); i++)
        memcpy(data + (size_t)i * sizeof i, &i, sizeof i);
    return fold_to_lanes(type, data);
}

/* create_mask and constant_mask are true in a box at the origin. */
Fold fold_vector_mask_bounds(const Op *op) {
    const Type *type = type_of(result_of(op));
    Ints shape = rank_of(type) ? type->shape : (Ints){(const int64_t[]){1}, 1};
    Ints stated = op_ints(op, "mask_dim_sizes");
    int64_t box[MAX_RANK];
    bool is_constant = true;
    for (size_t d = 0; d < shape.count; d++) {
        if (stated.count) {
            box[d] = stated.items[d];
        } else if (!constant_i64(op->operands.items[d], &box[d])) {
            is_constant = false;
            continue;
        }
        if (box[d] <= 0)
            return fold_to_constant(splat_attr(type, bool_attr(type->context, false)));
        box[d] = min_i64(box[d], shape.items[d]);
    }
    if (!is_constant)
        return no_fold();
    Strides layout = lane_strides(shape);
    Ints inside = strided_lanes(type->context, (Ints){box, shape.count}, &layout);
    char *data = memset(constant_storage(type, lane_count(type)), 0, (size_t)lane_count(type));
    for (size_t i = 0; i < inside.count; i++)
        data[inside.items[i]] = 1;
    return fold_to_lanes(type, data);
}

Match make_position_static(Rewriter *rw, Op *op) {
    size_t group = op_is(op, VECTOR_INSERT) ? VINSERT_POSITION : VEXTRACT_POSITION;
    const Type *whole = type_of(operand(op, group - 1));
    Values dynamic = operands(op, group);
    if (dynamic.count == 0)
        return no_match(rw, "the position is static");
    Ints stated = op_ints(op, "static_position");
    int64_t position[MAX_RANK];
    ValueList left = {0};
    for (size_t d = 0, next = 0; d < stated.count; d++) {
        position[d] = stated.items[d];
        if (position[d] != DYNAMIC)
            continue;
        Value *index = dynamic.items[next++];
        int64_t known;
        if (constant_i64(index, &known) && known >= 0 && known < size_of_dim(whole, d))
            position[d] = known;
        else
            PUSH(context_of(op)->scratch, &left, index);
    }
    if (left.count == dynamic.count)
        return no_match(rw, "no index is a constant in bounds");
    set_operands(op, group, VALUES_OF(left));
    set_attr(op, "static_position", i64_array_attr(context_of(op), (Ints){position, stated.count}));
    return MATCH_REWROTE;
}

/* For the ops whose last operand is what masked-off lanes pass through, or is what they store. */
Match drop_masked_off(Rewriter *rw, Op *op) {
    IndexedAccess access;
    if (!vector_access_of(op, &access) || mask_state(access.mask) != MASK_ALL_FALSE)
        return no_match(rw, "the mask may be true somewhere");
    if (op->results.count == 0)
        return erase_op(rw, op);
    return replace_op(rw, op,
                      access.stored ? access.base : op->operands.items[op->operands.count - 1]);
}
