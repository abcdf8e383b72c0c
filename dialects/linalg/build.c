/* Builds and edits structured ops. */
#include "dialects/linalg/form.h"

Block *add_body(Context *context, Region *region, Types operands) {
    TypeList elements = {0};
    for (size_t i = 0; i < operands.count; i++)
        PUSH(context->scratch, &elements, body_type(operands.items[i]));
    Block *body = block_create(context, TYPES_OF(elements));
    block_insert(body, region, NULL);
    return body;
}

Types tensor_types(Context *context, Types outputs) {
    TypeList tensors = {0};
    for (size_t i = 0; i < outputs.count; i++)
        if (is_tensor(outputs.items[i]))
            PUSH(context->scratch, &tensors, outputs.items[i]);
    return TYPES_OF(tensors);
}

const Attr *maps_attr(Context *context, const AffineMap *maps, size_t count) {
    AttrList items = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(context->scratch, &items, map_attr(context, maps[i]));
    return array_attr(context, ATTRS_OF(items));
}

static const Attr *iterators_attr(Context *context, const Structured *nest) {
    const Attr *items[MAX_LOOPS];
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        items[loop] = enum_attr(context, &iterator_enum, (nest->reductions >> loop) & 1);
    return array_attr(context, (Attrs){items, nest->loop_count});
}

static Op *build_bodiless(Builder *b, const Structured *nest) {
    Context *context = b->context;
    const Attr *maps = maps_attr(context, nest->maps, nest_operand_count(nest));
    return BUILD(b, LINALG_GENERIC, .groups = GROUPS(nest->inputs, nest->outputs),
                 .result_types = tensor_types(context, types_of(nest->outputs)),
                 .attributes = NAMED({"indexing_maps", maps},
                                     {"iterator_types", iterators_attr(context, nest)}));
}

Op *linalg_generic_begin(Builder *b, const Structured *nest) {
    Op *generic = build_bodiless(b, nest);
    Block *body = add_body(b->context, &generic->regions[0], types_of(generic->operands));
    *b = builder_at_end(b->context, body, b->location);
    return generic;
}

Values linalg_generic_end(Builder *b, Op *generic, Values yielded) {
    BUILD(b, LINALG_YIELD, .operands = yielded);
    *b = builder_after(generic);
    return generic->results;
}

Op *linalg_generic_around(Builder *b, const Structured *nest) {
    Op *generic = build_bodiless(b, nest);
    block_insert(nest->body, &generic->regions[0], NULL);
    return generic;
}

Op *linalg_pointwise_begin(Builder *b, Values inputs, Value *output) {
    size_t rank = rank_of(type_of(output));
    AffineMap *maps = NEW_ARRAY(b->context->scratch, AffineMap, inputs.count + 1);
    for (size_t i = 0; i <= inputs.count; i++)
        maps[i] = affine_identity_map(b->context, rank);
    return linalg_generic_begin(
        b, &(Structured){
               .inputs = inputs, .outputs = VALUES(output), .maps = maps, .loop_count = rank});
}

Value *linalg_pointwise_end(Builder *b, Op *generic, Value *yielded) {
    Values results = linalg_generic_end(b, generic, VALUES(yielded));
    return results.count ? results.items[0] : NULL;
}

Value *linalg_index(Builder *b, size_t loop) {
    return result_of(BUILD(b, LINALG_INDEX, .result_types = TYPES(index_type(b->context)),
                           .attributes = NAMED({"dim", i64_attr(b->context, (int64_t)loop)})));
}

Value *linalg_fill(Builder *b, Value *scalar, Value *dest) {
    Op *fill = linalg_pointwise_begin(b, NO_VALUES, dest);
    return linalg_pointwise_end(b, fill, scalar);
}

Status linalg_named(Builder *b, OpCode code, Values inputs, Values outputs, NamedAttrs attributes,
                    Op **out) {
    Region body = {0};
    OpState state = {.info = op_info(b->context, code),
                     .location = b->location,
                     .groups = GROUPS(inputs, outputs),
                     .result_types = tensor_types(b->context, types_of(outputs)),
                     .attributes = attributes,
                     .region_count = 1,
                     .regions = &body};
    TRY(build_implied_body(&state, types_of(inputs), types_of(outputs), &body));
    *out = build_op(b, code, state);
    if (!op_attr(*out, "indexing_maps"))
        set_attr(*out, "indexing_maps",
                 usual_maps(state.info, inputs.count, type_of(outputs.items[0])));
    return STATUS_OK;
}

void linalg_update(Structured *nest) {
    Op *op = nest->op;
    Context *context = context_of(op);
    size_t input_count = nest->inputs.count;
    Values all = values_join(context, nest->inputs, nest->outputs);
    all.items = COPY_ARRAY(context->scratch, Value *, all.items, all.count);
    set_attr(op, "indexing_maps", maps_attr(context, nest->maps, all.count));
    set_attr(op, "iterator_types", iterators_attr(context, nest));
    set_operands(op, STRUCTURED_INPUTS, values_slice(all, 0, input_count));
    set_operands(op, STRUCTURED_OUTPUTS, values_from(all, input_count));
    nest->inputs = operands(op, STRUCTURED_INPUTS);
    nest->outputs = operands(op, STRUCTURED_OUTPUTS);
}

void nest_remove_operand(Context *context, Structured *nest, size_t position) {
    size_t count = nest_operand_count(nest);
    size_t input_count = nest->inputs.count - (position < nest->inputs.count);
    AffineMap *maps = NEW_ARRAY(context->scratch, AffineMap, count);
    ValueList kept = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == position)
            continue;
        maps[kept.count] = nest->maps[i];
        PUSH(context->scratch, &kept, nest_operand(nest, i));
    }
    nest->maps = maps;
    nest->inputs = values_slice(VALUES_OF(kept), 0, input_count);
    nest->outputs = values_from(VALUES_OF(kept), input_count);
    erase_argument(nest->body, position);
}

bool spans_loops_without(const Structured *nest, size_t position) {
    uint32_t loops = 0;
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        loops |= i == position ? 0 : loops_spanned_by(nest->maps[i]);
    return loops == all_loops(nest->loop_count);
}
