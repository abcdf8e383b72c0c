/* Scans, branches, tuples and tokens, and the ops that do nothing on one device. */
#include "dialects/sdy/sdy.h"
#include "passes/legalize/stablehlo/lowering.h"

/* The slice of a scanned array at a position. */
static Slice slice_at(Builder *b, Value *array, size_t dim, Value *position) {
    MixedList sizes = mixed_sizes(b, array);
    Slice slice = slice_from_origin(&sizes);
    slice.offsets.items[dim] = mixed_of(position);
    slice.sizes.items[dim] = mixed_int(1);
    return slice;
}

/* The outputs, still empty, and then the carried values. */
static Values scan_state(Legalizer *l, const Op *op, Values inits, size_t dim, Mixed length) {
    Types types = result_types_of(op);
    ValueList state = {0};
    for (size_t i = 0; i + inits.count < types.count; i++) {
        MixedList sizes = {0};
        for (size_t d = 0; d < rank_of(types.items[i]); d++) {
            append_size(&sizes, d == dim ? length : mixed_int(size_of_dim(types.items[i], d)));
            if (d != dim && sizes.items[d].constant == DYNAMIC) {
                op_unsupported(op, "needs static sizes in the slices of its outputs");
                return NO_VALUES;
            }
        }
        PUSH(l->b->context->scratch, &state,
             tensor_empty_of(l->b, &sizes, types.items[i]->element));
    }
    push_values(l->b->context->scratch, &state, inits);
    return cast_arrays(l->b, VALUES_OF(state), types);
}

static Values lower_scan(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    size_t dim = (size_t)op_int(op, "dimension", 0), count = operands(op, CHLO_SCAN_INPUTS).count;
    size_t output_count = op->results.count - (in.count - count);
    const Type *sized = output_count ? type_of(result_of(op)) : NULL;
    Mixed length = count ? mixed_size(b, in.items[0], dim)
                         : mixed_int(op_int(op, "scan_dim_size", size_of_dim(sized, dim)));
    Values state = scan_state(l, op, values_from(in, count), dim, length);
    if (!state.count)
        return state;
    Value *end = mixed_value(b, length), *one = arith_index(b, 1);
    Loop loop = scf_for_begin(b, arith_index(b, 0), end, one, state);
    Value *at = op_int(op, "is_reverse", 0) ? arith_subi(b, arith_subi(b, end, one), loop.index)
                                            : loop.index;
    ValueList arguments = {0}, next = {0};
    for (size_t i = 0; i < count; i++) {
        Slice slice = slice_at(b, in.items[i], dim, at);
        PUSH(b->context->scratch, &arguments,
             tensor_extract_slice(b, in.items[i], &slice, 1U << dim));
    }
    push_values(b->context->scratch, &arguments, values_from(loop.carried, output_count));
    Values given = legalize_block(l, body_of(op, 0), VALUES_OF(arguments));
    push_values(b->context->scratch, &next, given);
    for (size_t i = 0; i < output_count; i++) {
        Value *output = loop.carried.items[i];
        Slice slice = slice_at(b, output, dim, at);
        next.items[i] =
            update_array(b, output, reshape_array(b, given.items[i], &slice.sizes), &slice.offsets);
    }
    return scf_for_end(b, loop, cast_arrays(b, VALUES_OF(next), types_of(state)));
}

/* Branches. */

static Values lower_if(Legalizer *l, const Op *op, Values in) {
    return branch_on(l, op, in.items[0], NO_VALUES);
}

/* An index that is out of range takes the last branch. */
static Values lower_case(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Value *index = in.items[0];
    size_t last = op->region_count - 1;
    if (last == 0)
        return lower_branch(l, op, 0, NO_VALUES);
    if (last == 1)
        return branch_on(l, op, arith_cmpi(b, CMPI_EQ, index, number(b, type_of(index), 0)),
                         NO_VALUES);
    IntList cases = {0};
    for (size_t i = 0; i < last; i++)
        PUSH(b->context->scratch, &cases, (int64_t)i);
    Op *branch = BUILD(b, SCF_INDEX_SWITCH, .operands = VALUES(to_index(b, index, false)),
                       .result_types = result_types_of(op), .region_count = op->region_count,
                       .attributes = NAMED({"cases", i64_array_attr(b->context, INTS_OF(cases))}));
    for (size_t i = 0; i <= last; i++) {
        size_t region = i == last ? INDEX_SWITCH_DEFAULT : INDEX_SWITCH_FIRST_CASE + i;
        *b = builder_at_end(b->context, add_block(&branch->regions[region], NO_TYPES), b->location);
        BUILD(b, SCF_YIELD, .operands = lower_branch(l, op, i, NO_VALUES));
    }
    *b = builder_after(branch);
    return branch->results;
}

/* jax.export writes chlo.top_k as a composite whose decomposition would sort whole rows. */
static Values lower_composite(Legalizer *l, const Op *op, Values in) {
    if (text_is(op_attr(op, "name")->text, "chlo.top_k") && in.count == 1 && has_top_k_types(op)) {
        const Type *values = type_of(op->results.items[0]);
        int64_t count = size_of_dim(values, rank_of(values) - 1);
        if (count != DYNAMIC)
            return top_k(l, op, in.items[0], mixed_int(count));
    }
    return legalize_call(l, op, op_attr(op, "decomposition"), in);
}

/* Tuples and tokens. */

static Values pass_through(UNUSED Legalizer *l, UNUSED const Op *op, Values in) { return in; }

static Values lower_tuple_element(Legalizer *l, const Op *op, Values in) {
    Types before = {type_of(operand(op, 0))->inputs.items, (size_t)op_int(op, "index", 0)};
    return values_slice(in, boundary_types(l->b->context, before).count, result_types_of(op).count);
}

/* One device. A module for several partitions is still the whole program, so it runs unless an op
 * speaks of the partitions themselves. */

static bool names_only_device_0(const Op *op, const Attr *devices) {
    bool is_listed = attr_is(devices, ATTR_DENSE);
    size_t count = !is_listed ? 0 : is_splat(devices) ? 1 : (size_t)element_count(devices->type);
    for (size_t i = 0; i < count; i++)
        if (attr_int(dense_element(devices, i)) > 0)
            return !op_unsupported(op, "names replica %" PRId64 ", and kiln runs one replica",
                                   (int64_t)attr_int(dense_element(devices, i)));
    return !check_single(op, "mhlo.num_partitions");
}

static Values lower_collective(Legalizer *l, const Op *op, Values in) {
    if (!names_only_device_0(op, op_attr(op, "replica_groups")))
        return NO_VALUES;
    for (size_t i = 0; i < in.count; i++)
        if (!shapes_compatible(type_of(op->operands.items[i]), type_of(op->results.items[i])))
            op_unsupported(op, "changes a shape, which takes several replicas, and kiln runs one");
    return promoted_operands(l, op, in, 0);
}

/* A replica that nothing is sent to gets zeros. */
static Value *lower_permute(Legalizer *l, const Op *op, Values in) {
    const Attr *pairs = op_attr(op, "source_target_pairs");
    if (!names_only_device_0(op, pairs) || element_count(pairs->type))
        return in.items[0];
    MixedList sizes = mixed_sizes(l->b, in.items[0]);
    return fill_array(l->b, number(l->b, result_element(op), 0), &sizes);
}

static Value *lower_device_id(Legalizer *l, const Op *op, UNUSED Values in) {
    if (op_is(op, STABLEHLO_PARTITION_ID) && check_single(op, "mhlo.num_partitions"))
        return NULL;
    return number(l->b, result_element(op), 0);
}

static Values lower_manual_computation(Legalizer *l, const Op *op, Values in) {
    const Block *body = body_of(op, 0);
    if (types_equal(types_of(op->operands), types_of(arguments_of(body))) &&
        types_equal(types_of(op->results), types_of(body->last->operands)))
        return legalize_block(l, body, in);
    op_unsupported(op, "splits arrays among several devices, and kiln runs one");
    return NO_VALUES;
}

const Legalization control_lowerings[] = {
    {STABLEHLO_AFTER_ALL, .many = pass_through},
    {STABLEHLO_ALL_GATHER, .many = lower_collective},
    {STABLEHLO_ALL_REDUCE, .many = lower_collective},
    {STABLEHLO_ALL_TO_ALL, .many = lower_collective},
    {STABLEHLO_CASE, .many = lower_case},
    {STABLEHLO_COLLECTIVE_BROADCAST, .many = lower_collective},
    {STABLEHLO_COLLECTIVE_PERMUTE, .one = lower_permute},
    {STABLEHLO_COMPOSITE, .many = lower_composite},
    {STABLEHLO_CREATE_TOKEN, .many = pass_through},
    {STABLEHLO_CROSS_REPLICA_SUM, .many = lower_collective},
    {STABLEHLO_GET_TUPLE_ELEMENT, .many = lower_tuple_element},
    {STABLEHLO_IF, .many = lower_if},
    {STABLEHLO_OPTIMIZATION_BARRIER, .many = pass_through},
    {STABLEHLO_PARTITION_ID, .one = lower_device_id},
    {STABLEHLO_REDUCE_SCATTER, .many = lower_collective},
    {STABLEHLO_REPLICA_ID, .one = lower_device_id},
    {STABLEHLO_TUPLE, .many = pass_through},
    {STABLEHLO_WHILE, .many = legalize_while},
    {CHLO_SCAN, .many = lower_scan},
    {SDY_MANUAL_COMPUTATION, .many = lower_manual_computation},
    {SDY_RESHARD, .many = pass_through},
    {SDY_SHARDING_CONSTRAINT, .many = pass_through},
    {SDY_SHARDING_GROUP, .many = pass_through},
    {0},
};
