/* Upgrades VHLO's ops, from StableHLO 1.0 on, to those of today.
 *
 * `vhlo.NAME_vN` is `stablehlo.NAME` with every attribute spelt out: a default is stored like any
 * value, a record as an attribute for each field, a symbol as a string, and a list as a tensor. A
 * later version of an op has more attributes, whose defaults mean what the earlier one did. */
#include "dialects/encodings/encodings.h"

#include "dialects/builtin/builtin.h"
#include "dialects/core/ir/records.h"
#include "dialects/core/ops/rules.h"
#include "dialects/func/func.h"
#include "dialects/stablehlo/stablehlo.h"

#define CONV_BEFORE_PADDING                                                                        \
    "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "         \
    "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "     \
    "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "      \
    "output_spatial_dimensions "
#define CONV_AFTER_PADDING "precision_config rhs_dilation window_reversal window_strides"
#define CUSTOM_CALL                                                                                \
    "api_version backend_config call_target_name called_computations has_side_effect "             \
    "operand_layouts output_operand_aliases result_layouts"

/* Every version after the first is here, and so is each first one that its row does not describe.
 */
/* clang-format off */
const PropertyList vhlo_layouts[] = {
    {"all_gather_v1 all_gather_v2",
     .properties = "all_gather_dim channel_id replica_groups use_global_device_ids"},
    {"all_reduce_v1 all_reduce_v2", .properties = "channel_id replica_groups use_global_device_ids"},
    {"all_to_all_v1 all_to_all_v2",
     .properties = "channel_id concat_dimension replica_groups split_count split_dimension"},
    {"call_v1", .properties = "callee"},
    {"cbrt_v2 cosine_v2 exponential_v2 exponential_minus_one_v2 log_v2 log_plus_one_v2 logistic_v2 "
     "rsqrt_v2 sine_v2 sqrt_v2 tan_v2 tanh_v2 composite_v2 recv_v2 send_v2", .properties = NULL},
    {"collective_broadcast_v1", .properties = "channel_id replica_groups"},
    {"collective_broadcast_v2", .properties = "channel_id has_dynamic_root replica_groups"},
    {"collective_permute_v1", .properties = "channel_id source_target_pairs"},
    {"convolution_v1", .properties = CONV_BEFORE_PADDING "padding " CONV_AFTER_PADDING},
    {"custom_call_v1", .properties = CUSTOM_CALL},
    {"custom_call_v2", .properties = CUSTOM_CALL " result_tilings"},
    {"dot_general_v1",
     .properties = "lhs_batching_dimensions lhs_contracting_dimensions precision_config "
                   "rhs_batching_dimensions rhs_contracting_dimensions"},
    {"dot_general_v2",
     .properties = "accumulation_type allow_imprecise_accumulation lhs_batching_dimensions "
                   "lhs_component_count lhs_contracting_dimensions lhs_precision_type "
                   "num_primitive_operations precision_config rhs_batching_dimensions "
                   "rhs_component_count rhs_contracting_dimensions rhs_precision_type"},
    {"dynamic_conv_v2", .properties = CONV_BEFORE_PADDING CONV_AFTER_PADDING},
    {"dynamic_gather_v1",
     .properties = "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                   "start_index_map"},
    {"dynamic_gather_v2",
     .properties = "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                   "operand_batching_dims start_index_map start_indices_batching_dims"},
    {"func_v1", .properties = "arg_attrs function_type res_attrs sym_name sym_visibility"},
    {"gather_v1",
     .properties = "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                   "slice_sizes start_index_map"},
    {"gather_v2",
     .properties = "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                   "operand_batching_dims slice_sizes start_index_map start_indices_batching_dims"},
    {"reduce_scatter_v1",
     .properties = "channel_id replica_groups scatter_dimension use_global_device_ids"},
    {"scatter_v1",
     .properties = "index_vector_dim indices_are_sorted inserted_window_dims "
                   "scatter_dims_to_operand_dims unique_indices update_window_dims"},
    {"scatter_v2",
     .properties = "index_vector_dim indices_are_sorted input_batching_dims inserted_window_dims "
                   "scatter_dims_to_operand_dims scatter_indices_batching_dims unique_indices "
                   "update_window_dims"},
    {0},
};
/* clang-format on */

const char *todays_vhlo_op(Context *context, const char *name) {
    const char *version = strrchr(name, '_');
    if (!version || (strcmp(version, "_v1") != 0 && !find_layout(vhlo_layouts, name)) ||
        strcmp(name, "dynamic_conv_v1") == 0) /* from before 1.0 */
        return NULL;
    Text stem = {name, (size_t)(version - name)};
    bool is_funcs = text_is(stem, "func") || text_is(stem, "call");
    return arena_printf(context->scratch, "%s.%.*s", is_funcs ? "func" : "stablehlo",
                        TEXT_ARG(stem));
}

/* NULL if there is none. */
static const Attr *take(NamedAttrList *attributes, const char *name) {
    for (size_t i = 0; i < attributes->count; i++)
        if (strcmp(attributes->items[i].name, name) == 0) {
            const Attr *value = attributes->items[i].value;
            attributes->items[i] = attributes->items[--attributes->count];
            return value;
        }
    return NULL;
}

/* `attr` itself, unless it is a tensor that is a list of `element`. One that repeats a value is
 * stored as that value alone, so its length is limited. */
static const Attr *as_list(const Attr *attr, const Type *element) {
    if (attr->kind != ATTR_DENSE || attr->type->element != element || rank_of(attr->type) != 1 ||
        element_count(attr->type) > MAX_LOOPS)
        return attr;
    IntList items = {0};
    for (int64_t i = 0; i < element_count(attr->type); i++)
        PUSH(attr->context->scratch, &items, (int64_t)dense_element(attr, (size_t)i)->bits);
    return dense_array_attr(element, INTS_OF(items));
}

static bool suits_field(FieldKind kind, const Attr *value) {
    Context *context = value->context;
    if (kind == FIELD_TYPE)
        return value->kind == ATTR_TYPE ? value->type != none_type(context)
                                        : value == string_attr(context, text_of("tf32"));
    return value->kind == (kind == FIELD_INTEGERS ? ATTR_DENSE_ARRAY : ATTR_INTEGER) &&
           value->type == int_type(context, kind == FIELD_BOOL ? 1 : 64);
}

/* Takes the fields out of `attributes`. NULL if one is unfit, as those of an absent record are. */
static const Attr *take_record(Context *context, const RecordDef *def, NamedAttrList *attributes) {
    const Attr *values[MAX_FIELDS];
    bool is_whole = true;
    for (size_t i = 0; i < field_count(def); i++) {
        const Attr *value = take(attributes, def->fields[i].name);
        values[i] = value ? as_list(value, int_type(context, 64)) : zero_field(context, def, i);
        is_whole &= values[i] && suits_field(def->fields[i].kind, values[i]);
    }
    return is_whole ? record_attr(context, def, (Attrs){values, field_count(def)}) : NULL;
}

static void put(Context *context, NamedAttrList *attributes, const char *name, const Attr *value) {
    take(attributes, name);
    if (value)
        PUSH(context->scratch, attributes, (NamedAttr){intern(context, text_of(name)), value});
}

static void gather_records(const OpInfo *info, NamedAttrList *attributes) {
    static const struct {
        OpCode code;
        const char *name, *mnemonic;
    } records[] = {
        {STABLEHLO_CONVOLUTION, "dimension_numbers", "stablehlo.conv"},
        {STABLEHLO_DYNAMIC_CONV, "dimension_numbers", "stablehlo.conv"},
        {STABLEHLO_DOT_GENERAL, "dot_dimension_numbers", "stablehlo.dot"},
        {STABLEHLO_DOT_GENERAL, "algorithm", "stablehlo.dot_algorithm"},
        {STABLEHLO_GATHER, "dimension_numbers", "stablehlo.gather"},
        {STABLEHLO_DYNAMIC_GATHER, "dimension_numbers", "stablehlo.gather"},
        {STABLEHLO_SCATTER, "scatter_dimension_numbers", "stablehlo.scatter"},
    };
    Context *context = info->context;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (records[i].code == info->code)
            put(context, attributes, records[i].name,
                take_record(context, find_record(context->registry, text_of(records[i].mnemonic)),
                            attributes));
    const Attr *channel =
        find_part(info, text_of("channel_handle")) ? take(attributes, "channel_id") : NULL;
    if (channel && suits_field(FIELD_INTEGER, channel) && channel->bits)
        put(context, attributes, "channel_handle",
            record_attr(context,
                        find_record(context->registry, text_of("stablehlo.channel_handle")),
                        ATTRS(channel, i64_attr(context, 0))));
}

static const Attr *as_symbols(const Attr *attr) {
    if (attr->kind == ATTR_STRING)
        return symbol_attr(attr->context, attr->text);
    AttrList items = {0};
    for (size_t i = 0; attr->kind == ATTR_ARRAY && i < attr->items.count; i++)
        PUSH(attr->context->scratch, &items, as_symbols(attr->items.items[i]));
    return items.count ? array_attr(attr->context, ATTRS_OF(items)) : attr;
}

/* Whether an optional attribute says what its absence would. */
static bool is_default(const char *name, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_INTEGER:
        return is_bool(attr->type) || !strcmp(name, "version")
                   ? !attr->bits
                   : !strcmp(name, "api_version") && attr->bits == 1;
    case ATTR_ENUM:
    case ATTR_FLOAT:
        return !attr->bits;
    case ATTR_DENSE:
        return !element_count(attr->type) ||
               (!strcmp(name, "padding") && is_splat(attr) && !dense_element(attr, 0)->bits);
    case ATTR_ARRAY:
    case ATTR_RECORD:
        if (strcmp(name, "precision_config") != 0 && strcmp(name, "result_accuracy") != 0)
            return !attr->items.count;
        for (size_t i = 0; i < attr->items.count; i++)
            if (attr->items.items[i]->bits)
                return false;
        return true;
    default:
        return attr->kind == ATTR_STRING       ? !attr->text.length
               : attr->kind == ATTR_DICTIONARY ? !attr->entries.count
                                               : false;
    }
}

/* NULL if it is to be left out. */
static const Attr *upgraded(const OpInfo *info, const Part *part, const Attr *attr) {
    if (part->arity != ARITY_ONE && is_default(part->name, attr))
        return NULL;
    if (part_admits_attr(part, attr))
        return attr;
    if (attr == bool_attr(info->context, true))
        return unit_attr(info->context);
    const Type *element = fixed_type_of(info->context, part);
    return element && attr->kind == ATTR_DENSE ? as_list(attr, element) : as_symbols(attr);
}

void upgrade_vhlo_attributes(const OpInfo *info, NamedAttrList *attributes) {
    static const char *const later[] = {"has_dynamic_root", "result_tilings"};
    Context *context = info->context;
    gather_records(info, attributes);
    const Parts *parts = &info->parts[PART_ATTRIBUTE];
    for (const Part *part = parts->items; part != parts->items + parts->count; part++) {
        const Attr *attr = take(attributes, part->name);
        put(context, attributes, part->name, attr ? upgraded(info, part, attr) : NULL);
    }
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        const Attr *attr = take(attributes, later[i]);
        put(context, attributes, later[i], attr && !is_default(later[i], attr) ? attr : NULL);
    }
    /* A custom call has both lists of layouts or neither, even if one is empty. */
    const Attr *of_operands = find_named(NAMED_OF(*attributes), "operand_layouts");
    if (!of_operands != !find_named(NAMED_OF(*attributes), "result_layouts"))
        put(context, attributes, of_operands ? "result_layouts" : "operand_layouts",
            array_attr(context, (Attrs){0}));
}

/* One op ends both functions and other regions. Ops of other dialects take and give builtin types
 * through casts, whose two sides are now alike. */
void upgrade_vhlo_module(Op *root) {
    OpList ops = collect_ops(root, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (op->region_count)
            continue;
        if (op->code == STABLEHLO_RETURN && op_is(parent_of(op), FUNC_FUNC) && !op->results.count) {
            OpState state = state_of(op);
            state.info = op_info(context_of(op), FUNC_RETURN);
            op_insert(op_create(&state), op->block, op);
            op_erase(op);
        } else if (op->code == BUILTIN_UNREALIZED_CONVERSION_CAST && op->operands.count == 1 &&
                   op->results.count == 1 && op->operands.items[0]->op != op &&
                   op->operands.items[0]->type == result_of(op)->type) {
            op_replace(op, op->operands);
        }
    }
}
