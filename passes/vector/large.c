#include "passes/vector/large.h"

#include "dialects/math/math.h"
#include "dialects/memref/memref.h"

ShapeLoops nest_begin(Builder *b, Ints shape) {
    ShapeLoops nest = {.depth = shape.count};
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    for (size_t d = 0; d < shape.count; d++)
        nest.loops[d] = scf_for_begin(b, zero, arith_index(b, shape.items[d]), one, NO_VALUES);
    for (size_t d = 0; d + 1 < shape.count; d++) /* or LLVM would unroll the whole nest */
        set_attr(nest.loops[d].op, SCHEDULED_LOOP, unit_attr(b->context));
    return nest;
}

void nest_end(Builder *b, const ShapeLoops *nest) {
    for (size_t d = nest->depth; d-- > 0;)
        scf_for_end(b, nest->loops[d], NO_VALUES);
}

Value *nest_lane(Builder *b, const ShapeLoops *nest, const Strides *layout) {
    Value *lane = arith_index(b, layout->offset);
    for (size_t d = 0; d < nest->depth; d++)
        lane = arith_addi(b, lane,
                          arith_muli(b, nest->loops[d].index, arith_index(b, layout->items[d])));
    return lane;
}

Value *load_lane(Builder *b, const ShapeLoops *nest, Value *buffer, const Strides *layout) {
    return memref_load(b, buffer, VALUES(nest_lane(b, nest, layout)));
}

void store_lane(Builder *b, const ShapeLoops *nest, Value *item, Value *buffer,
                const Strides *layout) {
    memref_store(b, item, buffer, VALUES(nest_lane(b, nest, layout)));
}

static void copy_lanes(Builder *b, Ints shape, Value *from, const Strides *source, Value *to,
                       const Strides *target) {
    ShapeLoops nest = nest_begin(b, shape);
    store_lane(b, &nest, load_lane(b, &nest, from, source), to, target);
    nest_end(b, &nest);
}

/* One that is made here is filled outside the loops that do not change the value. */
Value *buffer_holding(Splitter *s, Value *value) {
    Value *buffer = map_get(&s->buffers, value);
    if (buffer)
        return buffer;
    Op *outermost = ancestor_in(s->b->before, block_of(value));
    Builder b = outermost ? builder_before(outermost) : *s->b;
    const Attr *splat = scalar_or_splat(constant_of(value));
    if (!splat && is_large(type_of(value)) && !map_get(&s->known, value)) /* in the fewest pieces */
        value = vector_shape_cast(&b, value, INTS(lane_count(type_of(value))));
    if (!splat || !is_large(type_of(value)))
        return spill(&b, pieces_of(s, value));
    buffer = stack_buffer(&b, type_of(value));
    ShapeLoops nest = nest_begin(&b, type_of(buffer)->shape);
    memref_store(&b, arith_constant(&b, splat), buffer, VALUES(nest.loops[0].index));
    nest_end(&b, &nest);
    return buffer;
}

Value *copy_to_buffer(Splitter *s, Value *value) {
    if (!is_large(type_of(value)))
        return spill(s->b, pieces_of(s, value));
    Value *copy = stack_buffer(s->b, type_of(value));
    memref_copy(s->b, buffer_holding(s, value), copy);
    return copy;
}

Value *value_in_buffer(Splitter *s, const Type *type, Value *buffer) {
    if (!is_large(type))
        return join(s, load_pieces(s, type, buffer, arith_index(s->b, 0)));
    Value *value = placeholder_for(s, type, VALUES(buffer));
    map_put(&s->buffers, value, buffer);
    return value;
}

/* The value's own buffer if nothing will read it again, or else a copy. */
static Value *buffer_to_update(Splitter *s, Value *value) {
    Value *own = map_get(&s->buffers, value);
    return own && has_one_use(value) && block_of(value) == s->b->block ? own
                                                                       : copy_to_buffer(s, value);
}

/* An index outside the vector gives an undefined result, but must not reach outside its buffer. */
static Value *lane_offset(Builder *b, const Op *op, const Type *whole, Values dynamic) {
    Ints position = op_ints(op, "static_position");
    Strides layout = lane_strides(whole->shape);
    Value *offset = arith_index(b, 0);
    for (size_t d = 0, next = 0; d < position.count; d++) {
        Value *index = position.items[d] == DYNAMIC ? dynamic.items[next++]
                                                    : arith_index(b, position.items[d]);
        index = arith_binary(b, ARITH_MINUI, index, arith_index(b, size_of_dim(whole, d) - 1));
        offset = arith_addi(b, offset, arith_muli(b, index, arith_index(b, layout.items[d])));
    }
    return offset;
}

/* Copies all of the buffer `part` to `whole` at `offset`, or the other way. */
static void copy_run(Builder *b, Value *part, Value *whole, Value *offset, bool is_insertion) {
    ShapeLoops nest = nest_begin(b, type_of(part)->shape);
    Value *lane = nest.loops[0].index, *place = arith_addi(b, offset, lane);
    if (is_insertion)
        memref_store(b, memref_load(b, part, VALUES(lane)), whole, VALUES(place));
    else
        memref_store(b, memref_load(b, whole, VALUES(place)), part, VALUES(lane));
    nest_end(b, &nest);
}

Value *lower_through_buffer(Splitter *s, const Op *op) {
    const Type *type = type_of(result_of(op));
    Value *first = op->operands.items[0];
    if (op_is(op, VECTOR_INSERT)) {
        Value *whole = buffer_to_update(s, operand(op, VINSERT_DEST));
        Value *offset = lane_offset(s->b, op, type, operands(op, VINSERT_POSITION));
        if (is_large(type_of(first)))
            copy_run(s->b, buffer_holding(s, first), whole, offset, true);
        else
            store_pieces(s->b, pieces_of(s, first), whole, offset);
        return value_in_buffer(s, type, whole);
    }
    Value *whole = buffer_holding(s, first);
    Value *offset = lane_offset(s->b, op, type_of(first), operands(op, VEXTRACT_POSITION));
    if (!is_large(type))
        return join(s, load_pieces(s, type, whole, offset));
    Value *part = stack_buffer(s->b, type);
    copy_run(s->b, part, whole, offset, false);
    return value_in_buffer(s, type, part);
}

/* Each of the rest fills `results`, which has a buffer for each of the op's. */

static void move_regularly(Splitter *s, const Op *op, Value **results) {
    Value *source = buffer_holding(s, op->operands.items[0]);
    Ints shape = type_of(result_of(op))->shape;
    Strides dense = lane_strides(shape);
    for (size_t i = 0; i < op->results.count; i++) {
        Strides layout = source_layout(op, i);
        copy_lanes(s->b, shape, source, &layout, results[i], &dense);
    }
}

static void insert_block(Splitter *s, const Op *op, Value **results) {
    Value *part = operand(op, VINSERT_VALUE);
    Strides dense = lane_strides(type_of(part)->shape), layout = inserted_layout(op);
    results[0] = buffer_to_update(s, operand(op, VINSERT_DEST));
    copy_lanes(s->b, type_of(part)->shape, buffer_holding(s, part), &dense, results[0], &layout);
}

static void interleave(Splitter *s, const Op *op, Value **results) {
    for (int64_t i = 0; i < 2; i++) {
        Value *source = buffer_holding(s, op->operands.items[i]);
        copy_lanes(s->b, type_of(source)->shape, source, &(Strides){.items = {1}}, results[0],
                   &(Strides){.offset = i, .items = {2}});
    }
}

static void map_lanes(Splitter *s, const Op *op, Value **results) {
    Builder *b = s->b;
    size_t inputs = op->operands.count, outputs = op->results.count;
    Value **items = NEW_ARRAY(s->arena, Value *, inputs);
    const Type **types = NEW_ARRAY(s->arena, const Type *, outputs);
    for (size_t i = 0; i < inputs; i++) {
        Value *input = op->operands.items[i];
        items[i] = is_vector(type_of(input)) ? buffer_holding(s, input) : input;
    }
    for (size_t i = 0; i < outputs; i++)
        types[i] = type_of(results[i])->element;
    ShapeLoops nest = nest_begin(b, type_of(results[0])->shape);
    for (size_t i = 0; i < inputs; i++)
        if (is_memref(type_of(items[i])))
            items[i] = memref_load(b, items[i], VALUES(nest.loops[0].index));
    Op *scalar = BUILD(b, op_is(op, VECTOR_FMA) ? MATH_FMA : op->code, .operands = {items, inputs},
                       .result_types = {types, outputs}, .attributes = op->attributes);
    for (size_t i = 0; i < outputs; i++)
        memref_store(b, scalar->results.items[i], results[i], VALUES(nest.loops[0].index));
    nest_end(b, &nest);
}

static void create_mask(Splitter *s, const Op *op, Value **results) {
    Ints shape = type_of(result_of(op))->shape;
    Strides dense = lane_strides(shape);
    Value *is_inside = arith_bool(s->b, true);
    ShapeLoops nest = nest_begin(s->b, shape);
    for (size_t d = 0; d < shape.count; d++)
        is_inside = all_of(s->b, is_inside,
                           arith_cmpi(s->b, CMPI_SLT, nest.loops[d].index, op->operands.items[d]));
    store_lane(s->b, &nest, is_inside, results[0], &dense);
    nest_end(s->b, &nest);
}

static void outer_product(Splitter *s, const Op *op, Value **results) {
    Builder *b = s->b;
    Ints shape = type_of(result_of(op))->shape;
    Strides dense = lane_strides(shape);
    Value *lhs = buffer_holding(s, operand(op, VPRODUCT_LHS)),
          *rhs = buffer_holding(s, operand(op, VPRODUCT_RHS));
    Value *acc = operand(op, VPRODUCT_ACC) ? buffer_holding(s, operand(op, VPRODUCT_ACC)) : NULL;
    ShapeLoops nest = nest_begin(b, shape);
    lhs = load_lane(b, &nest, lhs, &(Strides){.items = {1, 0}});
    rhs = load_lane(b, &nest, rhs, &(Strides){.items = {0, 1}});
    acc = acc ? load_lane(b, &nest, acc, &dense) : NULL;
    store_lane(b, &nest, multiply_into(b, combining_kind_of(op), lhs, rhs, acc), results[0],
               &dense);
    nest_end(b, &nest);
}

/* The layout of what is left without the dimensions `dropped`, for loops over all of `shape`. */
static Strides layout_without(Ints shape, DimSet dropped) {
    Strides layout = {0};
    int64_t stride = 1;
    for (size_t d = shape.count; d-- > 0;) {
        layout.items[d] = has_dim(dropped, d) ? 0 : stride;
        stride *= has_dim(dropped, d) ? 1 : shape.items[d];
    }
    return layout;
}

static void reduce(Splitter *s, const Op *op, Value **results) {
    Builder *b = s->b;
    const Type *type = type_of(operand(op, VREDUCE_SOURCE));
    CombiningKind kind = combining_kind_of(op);
    Value *source = buffer_holding(s, operand(op, VREDUCE_SOURCE)), *acc = operand(op, VREDUCE_ACC);
    results[0] =
        buffer_to_update(s, acc ? acc : arith_constant(b, combining_identity(kind, type->element)));
    Strides dense = lane_strides(type->shape);
    Strides kept = layout_without(type->shape, reduced_dims(op));
    ShapeLoops nest = nest_begin(b, type->shape);
    Value *total = load_lane(b, &nest, results[0], &kept);
    total = combine(b, kind, total, load_lane(b, &nest, source, &dense));
    if (total->op && op_attr(op, "fastmath") && is_float(type->element))
        set_attr(total->op, "fastmath", op_attr(op, "fastmath"));
    store_lane(b, &nest, total, results[0], &kept);
    nest_end(b, &nest);
}

/* See lower_scan. */
static void scan(Splitter *s, const Op *op, Value **results) {
    Builder *b = s->b;
    Ints whole = type_of(result_of(op))->shape;
    int64_t dim = op_int(op, "reduction_dim", 0), is_inclusive = op_int(op, "inclusive", 0) != 0;
    int64_t *sizes = COPY_ARRAY(s->arena, int64_t, whole.items, whole.count);
    Ints shape = {sizes, whole.count};
    Value *source = buffer_holding(s, operand(op, VREDUCE_SOURCE));
    Value *first = is_inclusive ? source : buffer_holding(s, operand(op, VREDUCE_ACC));
    Strides here = lane_strides(whole), next = here, last = here,
            slice = layout_without(whole, 1U << dim);
    next.offset = here.items[dim];
    last.offset = here.items[dim] * (sizes[dim] - 1);

    sizes[dim] = 1;
    copy_lanes(b, shape, first, is_inclusive ? &here : &slice, results[0], &here);
    sizes[dim] = whole.items[dim] - 1;
    ShapeLoops nest = nest_begin(b, shape);
    Value *total = load_lane(b, &nest, results[0], &here);
    total = combine(b, combining_kind_of(op), total,
                    load_lane(b, &nest, source, is_inclusive ? &next : &here));
    store_lane(b, &nest, total, results[0], &next);
    nest_end(b, &nest);
    sizes[dim] = 1;
    copy_lanes(b, shape, results[0], &last, results[1], &slice);
}

typedef void (*Filler)(Splitter *s, const Op *op, Value **results);

static const Filler fillers[] = {
    [ROW(VECTOR_BROADCAST)] = move_regularly,
    [ROW(VECTOR_CREATE_MASK)] = create_mask,
    [ROW(VECTOR_DEINTERLEAVE)] = move_regularly,
    [ROW(VECTOR_EXTRACT_STRIDED_SLICE)] = move_regularly,
    [ROW(VECTOR_FMA)] = map_lanes,
    [ROW(VECTOR_INSERT_STRIDED_SLICE)] = insert_block,
    [ROW(VECTOR_INTERLEAVE)] = interleave,
    [ROW(VECTOR_MULTI_REDUCTION)] = reduce,
    [ROW(VECTOR_OUTERPRODUCT)] = outer_product,
    [ROW(VECTOR_REDUCTION)] = reduce,
    [ROW(VECTOR_SCAN)] = scan,
    [ROW(VECTOR_SHAPE_CAST)] = move_regularly,
    [ROW(VECTOR_TRANSPOSE)] = move_regularly,
};

static Filler filler_for(const Op *op) {
    if (has_trait(op, OP_ELEMENTWISE))
        return map_lanes;
    bool is_listed = DIALECT_OF(op->code) == DIALECT_VECTOR && ROW(op->code) < COUNT_OF(fillers);
    return is_listed ? fillers[ROW(op->code)] : NULL;
}

bool lower_large(Splitter *s, Op *op) {
    if (op_is(op, VECTOR_EXTRACT) || op_is(op, VECTOR_INSERT)) {
        op_replace(op, VALUES(lower_through_buffer(s, op)));
        return true;
    }
    Filler fill = filler_for(op);
    if (!fill)
        return false;
    Value **results = NEW_ARRAY(s->arena, Value *, op->results.count);
    for (size_t i = 0; i < op->results.count; i++)
        results[i] = stack_buffer(s->b, type_of(op->results.items[i]));
    fill(s, op, results);
    for (size_t i = 0; i < op->results.count; i++)
        results[i] = value_in_buffer(s, type_of(op->results.items[i]), results[i]);
    op_replace(op, (Values){results, op->results.count});
    return true;
}
