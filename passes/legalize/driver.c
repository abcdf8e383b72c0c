/* Reads blocks, finds each op's row, and carries values between the written and lowered types. */
#include "passes/legalize/driver.h"
#include "dialects/complex/complex.h"
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "dialects/sdy/sdy.h"
#include "dialects/ub/ub.h"

static const Legalization *const tables[] = {
    contraction_lowerings, control_lowerings,     custom_call_lowerings,     elementwise_lowerings,
    reducer_lowerings,     shape_lowerings,       slice_lowerings,           sort_lowerings,
    algebra_lowerings,     random_lowerings,      tosa_arithmetic_lowerings, tosa_layout_lowerings,
    tosa_module_lowerings, tosa_window_lowerings,
};

/* Aliases can write a tuple of exponentially many members in a few lines. */
enum { MAX_TUPLE_PARTS = 1 << 16 };

bool is_frontend_op(const Op *op) {
    OpCode dialect = DIALECT_OF(op->code);
    return dialect == DIALECT_STABLEHLO || dialect == DIALECT_CHLO || dialect == DIALECT_SDY ||
           dialect == DIALECT_TOSA;
}

static bool has_failed(const Context *context) { return context->diagnostics.error.status; }

static const Legalization *find_row(OpCode code, const char *target) {
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (const Legalization *row = tables[t]; row->code; row++)
            if (row->code == code &&
                (row->target && target ? strcmp(row->target, target) == 0 : row->target == target))
                return row;
    return target ? find_row(code, NULL) : NULL;
}

static const Legalization *row_of(Legalizer *l, OpCode code, const char *target) {
    const void *key = target ? (const void *)target : op_info(l->b->context, code);
    const Legalization *row = map_get(&l->rows, key);
    if (!row && (row = find_row(code, target)))
        map_put(&l->rows, key, row);
    return row;
}

/* Types. */

static void flatten(Context *context, const Type *type, TypeList *out, size_t *parts_left) {
    if (type->kind == TYPE_TUPLE) {
        for (size_t i = 0; i < type->inputs.count && *parts_left; i++) {
            --*parts_left;
            flatten(context, type->inputs.items[i], out, parts_left);
        }
    } else if (!is_hlo_token(type)) {
        type = held_type(type);
        bool has_bounds = is_tensor(type) && type->encoding;
        PUSH(context->scratch, out, has_bounds ? tensor_type(type->shape, type->element) : type);
    }
}

Types boundary_types(Context *context, Types written) {
    TypeList types = {0};
    for (size_t i = 0; i < written.count; i++) {
        size_t parts_left = MAX_TUPLE_PARTS;
        flatten(context, written.items[i], &types, &parts_left);
        if (!parts_left)
            error_at(context, STATUS_LIMIT, (Location){0},
                     "a tuple is past the limit of %d members", MAX_TUPLE_PARTS - 1);
    }
    return TYPES_OF(types);
}

static const Type *lowered_type(const Type *type) {
    if (!is_tensor(type))
        return type;
    return signless(rank_of(type) || type->is_unranked ? type : type->element);
}

Types lowered_types(Context *context, Types written) {
    Types flat = boundary_types(context, written);
    const Type **types = NEW_ARRAY(context->scratch, const Type *, flat.count);
    for (size_t i = 0; i < flat.count; i++)
        types[i] = lowered_type(flat.items[i]);
    return (Types){types, flat.count};
}

static Value *with_sign_of(Builder *b, Value *tensor, const Type *element) {
    const Type *type = with_element(type_of(tensor), element);
    if (type == type_of(tensor))
        return tensor;
    return BUILD_VALUE(b, TENSOR_BITCAST, .operands = VALUES(tensor), .result_types = TYPES(type));
}

Values from_boundary(Builder *b, Values values) {
    Value **lowered = COPY_ARRAY(b->context->scratch, Value *, values.items, values.count);
    for (size_t i = 0; i < values.count; i++) {
        const Type *type = type_of(lowered[i]);
        if (lowered_type(type) != type)
            lowered[i] = as_scalar(b, with_sign_of(b, lowered[i], signless(type->element)));
    }
    return (Values){lowered, values.count};
}

Values to_boundary(Builder *b, Values lowered, Types boundary) {
    Value **values = COPY_ARRAY(b->context->scratch, Value *, lowered.items, lowered.count);
    for (size_t i = 0; i < lowered.count; i++) {
        const Type *type = boundary.items[i];
        if (is_tensor(type) && type != type_of(values[i]))
            values[i] =
                tensor_cast(b, with_sign_of(b, as_tensor(b, values[i]), type->element), type);
    }
    return (Values){values, lowered.count};
}

/* Values. */

typedef struct LoweredValue {
    Values lowered;
    Value *as_written; /* if an op or a block of another dialect defines it */
} LoweredValue;

static void bind(Legalizer *l, Value *written, LoweredValue binding) {
    map_put(&l->values, written, COPY_ARRAY(l->values.arena, LoweredValue, &binding, 1));
}

/* Sizes that the text leaves dynamic may turn out to be constants, and wrong. */
static Value *as_type(Builder *b, Value *value, const Type *type) {
    if (!is_tensor(type))
        return as_scalar(b, value);
    if (!shapes_compatible(type_of(value), type))
        error_at(b->context, STATUS_INVALID, b->location, "the sizes make a '%s', not a '%s'",
                 type_text(type_of(value)), type_text(type));
    return tensor_cast(b, value, type);
}

void bind_values(Legalizer *l, Values written, Values lowered) {
    Context *context = l->b->context;
    Value **values = COPY_ARRAY(context->scratch, Value *, lowered.items, lowered.count);
    for (size_t i = 0; i < written.count; i++) {
        Types types = lowered_types(context, TYPES(type_of(written.items[i])));
        for (size_t j = 0; j < types.count; j++)
            values[j] = as_type(l->b, values[j], types.items[j]);
        bind(l, written.items[i], (LoweredValue){.lowered = {values, types.count}});
        values += types.count;
    }
}

Values lowered_values(Legalizer *l, Values written) {
    ValueList values = {0};
    for (size_t i = 0; i < written.count; i++) {
        const LoweredValue *binding = map_get(&l->values, written.items[i]);
        push_values(l->values.arena, &values, binding->lowered);
    }
    return VALUES_OF(values);
}

void require_at_least(Legalizer *l, MixedList *sizes, int64_t least, const char *what) {
    Builder *b = l->b;
    for (size_t d = 0; d < sizes->count; d++) {
        if (sizes->items[d].constant >= least)
            continue;
        Value *size = mixed_value(b, sizes->items[d]);
        build_check(b, arith_cmpi(b, CMPI_SGE, size, arith_index(b, least)), TRAP_SHAPE_MISMATCH,
                    arena_printf(b->context->scratch, "%s of {} is below %" PRId64, what, least),
                    VALUES(size));
        sizes->items[d] = sizes->items[d].value ? sizes->items[d] : mixed_int(least);
    }
}

Value *scalar_constant(Builder *b, const Attr *value, const Type *type) {
    if (!is_complex(type))
        return arith_constant(b, bits_attr(signless(type), value->bits));
    return result_of(BUILD(b, COMPLEX_CONSTANT, .result_types = TYPES(type),
                           .attributes = NAMED({"value", value})));
}

Value *constant_array(Builder *b, const Attr *elements) {
    Attr value = *elements;
    const Type *type = signless(tensor_type(value.type->shape, value.type->element));
    if (is_splat(&value) && !(rank_of(type) && is_short_list(type))) {
        Value *scalar = scalar_constant(b, dense_element(&value, 0), type->element);
        MixedList sizes = static_list(type->shape);
        return sizes.count ? fill_array(b, scalar, &sizes) : scalar;
    }
    bool is_retyped = value.type != type;
    value.type = type;
    return arith_constant(b, is_retyped ? attr_get(&value) : elements);
}

/* Ops of other dialects are copied, and go on seeing the types that they saw. */

static void bind_foreign(Legalizer *l, Values written, Values copies) {
    for (size_t i = 0; i < written.count; i++) {
        copies.items[i]->name = written.items[i]->name;
        bind(l, written.items[i],
             (LoweredValue){from_boundary(l->b, values_slice(copies, i, 1)), copies.items[i]});
    }
}

static bool admits_foreign_types(const Op *op, Types types) {
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        if (type->kind == TYPE_FUNCTION &&
            !(admits_foreign_types(op, type->inputs) && admits_foreign_types(op, type->results)))
            return false;
        if (!types_equal(boundary_types(context_of(op), TYPES(type)), TYPES(type)))
            return !op_unsupported(op,
                                   "cannot take '%s', which only its frontend's ops and calls can",
                                   type_text(type));
    }
    return true;
}

static Block *copy_of_block(Legalizer *l, const Block *block) {
    Block *copy = map_get(&l->values, block);
    if (!copy) {
        copy = block_create(l->b->context, types_of(arguments_of(block)));
        map_put(&l->values, block, copy);
    }
    return copy;
}

static void copy_foreign_op(Legalizer *l, const Op *op) {
    Builder *b = l->b;
    if (!admits_foreign_types(op, types_of(op->operands)) ||
        !admits_foreign_types(op, types_of(op->results)))
        return;
    OpState state = state_of(op);
    Op *copy = op_create(&state);
    copy->made_by = op->made_by;
    for (size_t i = 0; i < op->operands.count; i++) {
        const Value *written = op->operands.items[i];
        const LoweredValue *binding = map_get(&l->values, written);
        set_operand(copy, i,
                    binding->as_written
                        ? binding->as_written
                        : to_boundary(b, binding->lowered, TYPES(type_of(written))).items[0]);
    }
    for (size_t i = 0; i < op->successor_count; i++)
        set_successor(copy, i, copy_of_block(l, op->successors[i]));
    op_insert(copy, b->block, b->before);
    keep_named_functions(l, op);
    for (size_t i = 0; i < op->region_count; i++)
        lower_foreign_region(l, &op->regions[i], &copy->regions[i]);
    bind_foreign(l, op->results, copy->results);
}

static void enter_foreign_block(Legalizer *l, const Block *block, Region *to) {
    Context *context = l->b->context;
    const Op *owner = owner_of(block);
    Values arguments = arguments_of(block);
    bool is_entry = op_is(owner, FUNC_FUNC) && !block->previous;
    Types types = types_of(arguments);
    Block *copy =
        is_entry ? block_create(context, boundary_types(context, types)) : copy_of_block(l, block);
    block_insert(copy, to, NULL);
    *l->b = builder_at_end(context, copy, owner->location);
    if (is_entry && !types_equal(types, types_of(arguments_of(copy))))
        bind_values(l, arguments, from_boundary(l->b, arguments_of(copy)));
    else if (admits_foreign_types(owner, types))
        bind_foreign(l, arguments, arguments_of(copy));
}

/* A block is read after one that branches to it, and so after all that dominate it. */
void lower_foreign_region(Legalizer *l, const Region *from, Region *to) {
    Builder outer = *l->b;
    BlockList order = {0};
    if (from->first)
        PUSH(outer.context->scratch, &order, from->first);
    l->depth++;
    for (size_t i = 0; i < order.count; i++) {
        const Block *block = order.items[i];
        for (size_t s = 0; block->last && s < block->last->successor_count; s++)
            if (!map_get(&l->values, block->last->successors[s])) {
                copy_of_block(l, block->last->successors[s]);
                PUSH(outer.context->scratch, &order, block->last->successors[s]);
            }
        enter_foreign_block(l, block, to);
        for (const Op *op = block->first; op; op = op->next)
            legalize_op(l, op);
    }
    for (size_t i = 0; i < order.count; i++) /* The region may be read again. */
        map_put(&l->values, order.items[i], NULL);
    l->depth--;
    *l->b = outer;
}

/* Elementwise ops. */

typedef struct Elementwise {
    const Legalization *row;
    const Op *op;
} Elementwise;

static OpCode scalar_op_for(const Legalization *row, const Type *type) {
    if (is_int_or_index(type))
        return is_unsigned(type) ? row->on_unsigned : row->on_signed;
    return is_float(type) ? row->on_float : row->on_complex;
}

static Values build_element(const void *data, Builder *b, Values operands) {
    const Legalization *row = ((const Elementwise *)data)->row;
    const Op *op = ((const Elementwise *)data)->op;
    const Type *type = operand_element(op, op->operands.count - 1), *result = result_element(op);
    Value *x[3] = {0};
    for (size_t i = 0; i < operands.count; i++) {
        x[i] = operands.items[i];
        x[i] = row->needs_f32 ? convert_to(b, x[i], at_least_f32(type_of(x[i]))) : x[i];
    }
    Element e = {b, op, row->needs_f32 ? at_least_f32(type) : type, result, x[0], x[1], x[2]};
    OpCode code = scalar_op_for(row, type);
    Value *value = code           ? BUILD_VALUE(b, code, .operands = {x, operands.count})
                   : row->element ? row->element(&e)
                                  : NULL;
    if (!value) {
        op_unsupported(op, "is not supported for elements of type '%s'", type_text(type));
        value = number(b, result, 0);
    }
    return one_value(b, convert_to(b, value, result));
}

Value *lower_elementwise(Legalizer *l, OpCode code, const Op *op, Values in) {
    Elementwise elementwise = {row_of(l, code, NULL), op};
    if (elementwise.row && elementwise.row->twin)
        elementwise.row = row_of(l, elementwise.row->twin, NULL);
    if (elementwise.row)
        return map_elements(l->b, in, result_element(op),
                            (ScalarBody){build_element, &elementwise});
    op_unsupported(op, "is not supported");
    return NULL;
}

/* Ops and blocks. */

static bool gives_nothing(const Op *op) {
    const Type *type = op->results.count == 1 ? held_type(type_of(result_of(op))) : NULL;
    return type && is_tensor(type) && has_static_shape(type) && element_count(type) == 0 &&
           has_trait(op, OP_NO_EFFECTS | OP_EQUAL_GROUPS);
}

static Values apply_row(Legalizer *l, const Op *op, Values in) {
    if (op_is(op, FUNC_CALL))
        return legalize_call(l, op, op_attr(op, "callee"), in);
    if (gives_nothing(op))
        return one_value(l->b, tensor_empty(l->b, result_types_of(op).items[0], NO_VALUES));
    const Attr *target = op_is(op, STABLEHLO_CUSTOM_CALL) ? op_attr(op, "call_target_name") : NULL;
    const Legalization *row = row_of(l, op->code, target ? target->text.data : NULL);
    if (row && row->many)
        return row->many(l, op, in);
    return one_value(l->b, row && row->one ? row->one(l, op, in)
                                           : lower_elementwise(l, op->code, op, in));
}

void legalize_op(Legalizer *l, const Op *op) {
    Builder *b = l->b;
    if (!l->steps_left--)
        error_at(b->context, STATUS_LIMIT, op->location,
                 "regions and calls repeat this op too often");
    if (has_failed(b->context))
        return;
    Location outer = b->location;
    b->location = op->location;
    if (op_is(op, FUNC_RETURN) ||
        (op_is(op, STABLEHLO_RETURN) && op_is(parent_of(op), FUNC_FUNC))) {
        Types types = boundary_types(b->context, types_of(op->operands));
        func_return(b, to_boundary(b, lowered_values(l, op->operands), types));
    } else if (is_frontend_op(op) || op_is(op, FUNC_CALL)) {
        Values results = apply_row(l, op, lowered_values(l, op->operands));
        if (!has_failed(b->context))
            bind_values(l, op->results, results);
    } else {
        copy_foreign_op(l, op);
    }
    b->location = outer;
}

bool legalize_ops(Legalizer *l, const Block *block) {
    l->depth++;
    for (const Op *op = block->first; op != block->last; op = op->next)
        legalize_op(l, op);
    l->depth--;
    return !has_failed(l->b->context);
}

Values legalize_block(Legalizer *l, const Block *block, Values arguments) {
    Builder *b = l->b;
    bind_values(l, arguments_of(block), arguments);
    if (legalize_ops(l, block))
        return lowered_values(l, block->last->operands);
    Types types = lowered_types(b->context, types_of(block->last->operands));
    ValueList poison = {0};
    for (size_t i = 0; i < types.count; i++)
        PUSH(b->context->scratch, &poison,
             result_of(BUILD(b, UB_POISON, .result_types = TYPES(types.items[i]))));
    return VALUES_OF(poison);
}

typedef struct BlockKernel {
    Legalizer *l;
    const Block *block;
} BlockKernel;

static Values build_block(const void *data, UNUSED Builder *b, Values elements) {
    const BlockKernel *kernel = data;
    return legalize_block(kernel->l, kernel->block, elements);
}

ScalarBody block_kernel(Legalizer *l, const Block *block) {
    BlockKernel kernel = {l, block};
    return (ScalarBody){build_block, COPY_ARRAY(l->b->context->scratch, BlockKernel, &kernel, 1)};
}

ScalarBody region_kernel(Legalizer *l, const Op *op, size_t region) {
    return block_kernel(l, body_of(op, region));
}
