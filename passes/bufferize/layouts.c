#include "passes/bufferize/layouts.h"

#include "dialects/bufferization/bufferization.h"

typedef struct Seeds {
    Arena *arena;
    ValueList strided, scattered, collapsed;
} Seeds;

static void add_seed(Seeds *seeds, Value *tensor, bool has_unit_rows) {
    PUSH(seeds->arena, &seeds->strided, tensor);
    if (!has_unit_rows)
        PUSH(seeds->arena, &seeds->scattered, tensor);
}

/* The type of an unranked buffer from elsewhere says nothing of its layout. */
static void add_unranked(Seeds *seeds, Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (is_tensor(type_of(values.items[i])) && type_of(values.items[i])->is_unranked)
            add_seed(seeds, values.items[i], false);
}

static void seed_slice(Seeds *seeds, const Op *op) {
    Ints strides = op_ints(op, "static_strides");
    size_t last = strides.count - 1;
    add_seed(seeds, result_of(op),
             !strides.count || (strides.items[last] == 1 && !has_dim(dropped_dims(op), last)));
}

static void seed_loan(Seeds *seeds, const Op *op) {
    const Type *type = type_of(operand(op, 0));
    Strides layout;
    add_unranked(seeds, op->results);
    if (type->layout && strides_of(type, &layout))
        add_seed(seeds, result_of(op), !rank_of(type) || layout.items[rank_of(type) - 1] == 1);
}

static void seed_op(Seeds *seeds, Program *program, const BufferPlan *plan, const Op *op) {
    ViewKind kind = any_value_is(op->results, is_tensor) ? view_kind(op) : VIEW_NONE;
    if (kind == VIEW_SLICE)
        seed_slice(seeds, op);
    else if (is_huge_splat(op))
        add_seed(seeds, result_of(op), false);
    else if (kind == VIEW_COLLAPSE)
        PUSH(seeds->arena, &seeds->collapsed, result_of(op));
    else if (op_is(op, BUFFERIZATION_TO_TENSOR) && !map_get(&plan->snapshots, op))
        seed_loan(seeds, op);
    else if (may_call_import(program, op))
        add_unranked(seeds, op->results);
}

Layouts infer_layouts(Program *program, const BufferPlan *plan) {
    Seeds seeds = {.arena = program->scratch};
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (!function->has_tensors)
            continue;
        if (!is_flexible(function))
            add_unranked(&seeds, arguments_of(body_of(function->op, 0)));
        WALK (op, function->op)
            seed_op(&seeds, program, plan, op);
    }
    Layouts layouts = {0};
    if (!seeds.strided.count)
        return layouts;
    Flow flow = flow_across(program);
    layouts.is_strided = spread(&flow, VALUES_OF(seeds.strided), FORWARD);
    for (size_t i = 0; i < seeds.collapsed.count; i++)
        if (map_get(&layouts.is_strided, seeds.collapsed.items[i]))
            PUSH(seeds.arena, &seeds.scattered, seeds.collapsed.items[i]);
    layouts.is_scattered = spread(&flow, VALUES_OF(seeds.scattered), FORWARD);
    return layouts;
}

static Types dense_buffer_types(Context *context, Types types) {
    TypeList converted = {0};
    for (size_t i = 0; i < types.count; i++)
        PUSH(context->scratch, &converted, dense_buffer_type(types.items[i]));
    return TYPES_OF(converted);
}

const Type *dense_buffer_type(const Type *type) {
    Context *context = type->context;
    if (type->kind == TYPE_FUNCTION)
        return function_type(context, dense_buffer_types(context, type->inputs),
                             dense_buffer_types(context, type->results));
    return is_tensor(type) ? dense_memref(type) : type;
}

const Type *buffer_type_of(const Layouts *layouts, const Value *tensor) {
    const Type *dense = dense_memref(type_of(tensor));
    size_t rank = rank_of(dense);
    if (dense->is_unranked || !map_get(&layouts->is_strided, tensor))
        return dense;
    Strides layout = {.offset = DYNAMIC};
    for (size_t d = 0; d < rank; d++)
        layout.items[d] = d + 1 < rank || map_get(&layouts->is_scattered, tensor) ? DYNAMIC : 1;
    return strided_type(dense, dense->shape, &layout);
}
