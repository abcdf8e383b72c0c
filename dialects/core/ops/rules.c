#include "dialects/core/ops/rules.h"

#define TYPE_TEST(name, ...)                                                                       \
    static bool name(UNUSED const Type *t) { return __VA_ARGS__; }
#define ATTR_TEST(name, ...)                                                                       \
    static bool name(UNUSED const Attr *a) { return __VA_ARGS__; }

/* What an elementwise op works on: a scalar, or the elements of a vector or tensor. */
static const Type *lane_of(const Type *type) { return is_memref(type) ? type : element_of(type); }

TYPE_TEST(any_type, true)
TYPE_TEST(is_signless, is_integer(t) && t->signedness == SIGNLESS)
TYPE_TEST(is_signless_or_index, is_signless(t) || is_index(t))
TYPE_TEST(is_scalar, is_int_or_index(t) || is_float(t))
TYPE_TEST(is_float_complex, is_complex(t) && is_float(t->element))
TYPE_TEST(is_int_like, is_signless_or_index(lane_of(t)))
TYPE_TEST(is_fixed_int_like, is_signless(lane_of(t)))
TYPE_TEST(is_float_like, is_float(lane_of(t)))
TYPE_TEST(is_bool_like, is_bool(lane_of(t)) && is_signless(lane_of(t)))
TYPE_TEST(is_ranked_tensor, is_tensor(t) && !t->is_unranked)
TYPE_TEST(is_static_tensor, is_tensor(t) && has_static_shape(t))
TYPE_TEST(is_ranked_memref, is_memref(t) && !t->is_unranked)
TYPE_TEST(is_static_memref, is_memref(t) && has_static_shape(t))
TYPE_TEST(is_strided_memref, is_ranked_memref(t) && strides_of(t, &(Strides){0}))
TYPE_TEST(is_mask, is_vector(t) && is_bool_like(t))
TYPE_TEST(is_function, t->kind == TYPE_FUNCTION)

static const Type *i8_type(Context *context) { return int_type(context, 8); }
static const Type *i16_type(Context *context) { return int_type(context, 16); }
static const Type *i32_type(Context *context) { return int_type(context, 32); }
static const Type *i64_type(Context *context) { return int_type(context, 64); }
static const Type *f16_type(Context *context) { return float_type(context, FLOAT_F16); }
static const Type *bf16_type(Context *context) { return float_type(context, FLOAT_BF16); }
static const Type *f32_type(Context *context) { return float_type(context, FLOAT_F32); }
static const Type *f64_type(Context *context) { return float_type(context, FLOAT_F64); }

static const Type *same(const Type *from) { return from; }
static const Type *element(const Type *from) { return from->element; }
static const Type *bool_shaped(const Type *from) {
    return with_element(from, bool_type(from->context));
}
static const Type *complex_of(const Type *from) {
    return is_float(from) ? complex_type(from) : NULL;
}
static const Type *tensor_of(const Type *from) {
    if (!is_memref(from))
        return NULL;
    return from->is_unranked ? unranked_type(TYPE_TENSOR, from->element)
                             : tensor_type(from->shape, from->element);
}

static const Rule type_rules[] = {
    {"any", "any type", .admits_type = any_type},
    {"index", "index", .make = index_type},
    {"i1", "i1", .make = bool_type},
    {"i8", "i8", .make = i8_type},
    {"i16", "i16", .make = i16_type},
    {"i32", "i32", .make = i32_type},
    {"i64", "i64", .make = i64_type},
    {"f16", "f16", .make = f16_type},
    {"bf16", "bf16", .make = bf16_type},
    {"f32", "f32", .make = f32_type},
    {"f64", "f64", .make = f64_type},
    {"integer", "an integer", .admits_type = is_integer},
    {"signless", "a signless integer", .admits_type = is_signless},
    {"int-or-index", "a signless integer or index", .admits_type = is_signless_or_index},
    {"float", "a float", .admits_type = is_float},
    {"scalar", "an integer, index or float", .admits_type = is_scalar},
    {"complex", "a complex of floats", .admits_type = is_float_complex},
    {"int-like", "a signless integer or index, or a vector or tensor of them",
     .admits_type = is_int_like},
    {"fixed-int-like", "a signless integer, or a vector or tensor of them",
     .admits_type = is_fixed_int_like},
    {"float-like", "a float, or a vector or tensor of them", .admits_type = is_float_like},
    {"bool-like", "i1, or a vector or tensor of it", .admits_type = is_bool_like},
    {"vector", "a vector", .admits_type = is_vector},
    {"mask", "a vector of i1", .admits_type = is_mask},
    {"tensor", "a tensor", .admits_type = is_tensor},
    {"ranked-tensor", "a ranked tensor", .admits_type = is_ranked_tensor},
    {"static-tensor", "a tensor of static shape", .admits_type = is_static_tensor},
    {"memref", "a memref", .admits_type = is_memref},
    {"ranked-memref", "a ranked memref", .admits_type = is_ranked_memref},
    {"static-memref", "a memref of static shape", .admits_type = is_static_memref},
    {"strided-memref", "a memref with strides", .admits_type = is_strided_memref},
    {"shaped", "a vector, tensor or memref", .admits_type = is_shaped},
    {"function", "a function", .admits_type = is_function},
    {"same", "the type of", .derive = same},
    {"element-of", "the element type of", .derive = element},
    {"bool-like-of", "i1 in the shape of", .derive = bool_shaped},
    {"complex-of", "a complex of the type of", .derive = complex_of},
    {"tensor-of", "the tensor that matches", .derive = tensor_of},
    {0},
};

static bool all_items(const Attr *attr, bool (*admits)(const Attr *item)) {
    for (size_t i = 0; i < attr->items.count; i++)
        if (!admits(attr->items.items[i]))
            return false;
    return attr->kind == ATTR_ARRAY;
}

static bool has_width(const Type *type, uint32_t width) {
    return is_signless(type) && type->width == width;
}

ATTR_TEST(any_attr, true)
ATTR_TEST(is_unit, a->kind == ATTR_UNIT)
ATTR_TEST(is_int, a->kind == ATTR_INTEGER)
ATTR_TEST(is_flag, is_int(a) && has_width(a->type, 1))
ATTR_TEST(is_i32, is_int(a) && has_width(a->type, 32))
ATTR_TEST(is_i64, is_int(a) && has_width(a->type, 64))
ATTR_TEST(is_index_attr, is_int(a) && is_index(a->type))
ATTR_TEST(is_float_attr, a->kind == ATTR_FLOAT)
ATTR_TEST(is_elements, a->kind == ATTR_DENSE || a->kind == ATTR_RESOURCE)
ATTR_TEST(is_int_elements, a->kind == ATTR_DENSE && is_int_or_index(a->type->element))
ATTR_TEST(is_typed, is_int(a) || is_float_attr(a) || is_elements(a))
ATTR_TEST(is_string, a->kind == ATTR_STRING)
ATTR_TEST(is_symbol, a->kind == ATTR_SYMBOL)
ATTR_TEST(is_flat_symbol, is_symbol(a) && a->items.count == 0)
ATTR_TEST(is_type, a->kind == ATTR_TYPE)
ATTR_TEST(is_function_type, is_type(a) && is_function(a->type))
ATTR_TEST(is_map, a->kind == ATTR_AFFINE_MAP)
ATTR_TEST(is_set, a->kind == ATTR_INTEGER_SET)
ATTR_TEST(is_dictionary, a->kind == ATTR_DICTIONARY)
ATTR_TEST(is_i64_array, a->kind == ATTR_DENSE_ARRAY && has_width(a->type, 64))
ATTR_TEST(is_i32_array, a->kind == ATTR_DENSE_ARRAY && has_width(a->type, 32))
ATTR_TEST(is_bool_array, a->kind == ATTR_DENSE_ARRAY && has_width(a->type, 1))
ATTR_TEST(is_list, a->kind == ATTR_ARRAY)
ATTR_TEST(is_i64_list, all_items(a, is_i64))
ATTR_TEST(is_i64_lists, all_items(a, is_i64_list))
ATTR_TEST(is_bool_list, all_items(a, is_flag))
ATTR_TEST(is_map_list, all_items(a, is_map))
ATTR_TEST(is_dictionary_list, all_items(a, is_dictionary))

static const Rule attr_rules[] = {
    {"any", "any attribute", .admits_attr = any_attr},
    {"unit", "a unit attribute", .admits_attr = is_unit},
    {"bool", "true or false", .admits_attr = is_flag, .make = bool_type},
    {"i32", "an i32", .admits_attr = is_i32, .make = i32_type},
    {"i64", "an i64", .admits_attr = is_i64, .make = i64_type},
    {"index", "an index", .admits_attr = is_index_attr, .make = index_type},
    {"integer", "an integer", .admits_attr = is_int},
    {"float", "a float", .admits_attr = is_float_attr},
    {"typed", "a number or an array of numbers", .admits_attr = is_typed},
    {"elements", "dense elements", .admits_attr = is_elements},
    {"int-elements", "dense integers", .admits_attr = is_int_elements},
    {"string", "a string", .admits_attr = is_string},
    {"symbol-name", "a string", .admits_attr = is_string},
    {"symbol", "a symbol", .admits_attr = is_flat_symbol},
    {"nested-symbol", "a symbol", .admits_attr = is_symbol},
    {"type", "a type", .admits_attr = is_type},
    {"function-type", "a function type", .admits_attr = is_function_type},
    {"affine-map", "an affine map", .admits_attr = is_map},
    {"integer-set", "an integer set", .admits_attr = is_set},
    {"dictionary", "a dictionary", .admits_attr = is_dictionary},
    {"i64-array", "an array<i64>", .admits_attr = is_i64_array, .make = i64_type},
    {"i32-array", "an array<i32>", .admits_attr = is_i32_array, .make = i32_type},
    {"bool-array", "an array<i1>", .admits_attr = is_bool_array, .make = bool_type},
    {"list", "a list", .admits_attr = is_list},
    {"i64-list", "a list of i64", .admits_attr = is_i64_list},
    {"i64-lists", "a list of lists of i64", .admits_attr = is_i64_lists},
    {"bool-list", "a list of true and false", .admits_attr = is_bool_list},
    {"map-list", "a list of affine maps", .admits_attr = is_map_list},
    {"dictionary-list", "a list of dictionaries", .admits_attr = is_dictionary_list},
    {0},
};

static const Rule *find_in(const Rule *rules, PartKind kind, Text name) {
    for (const Rule *rule = rules; rule && rule->name; rule++)
        if (text_is(name, rule->name) && (kind == PART_ATTRIBUTE) == (rule->admits_attr != NULL))
            return rule;
    return NULL;
}

const Rule *find_rule(const Dialect *dialect, PartKind kind, Text name) {
    const Rule *own = find_in(dialect->rules, kind, name);
    return own ? own : find_in(kind == PART_ATTRIBUTE ? attr_rules : type_rules, kind, name);
}

const Type *type_in_attr(const Attr *attr) {
    return attr && (is_typed(attr) || is_type(attr)) ? attr->type : NULL;
}

const Type *fixed_type_of(Context *context, const Part *part) {
    const Rule *rule = part->rules.count == 1 ? part->rules.items[0] : NULL;
    if (rule && rule->opaque && !rule->has_parameters)
        return opaque_type(context, text_of(rule->opaque));
    return rule && rule->make ? rule->make(context) : NULL;
}

static bool rule_admits_type(const Rule *rule, const Type *type) {
    if (rule->opaque)
        return type->kind == TYPE_OPAQUE && text_is(opaque_name(type), rule->opaque);
    return rule->make ? rule->make(type->context) == type : rule->admits_type(type);
}

bool part_admits_type(const Part *part, const Type *type) {
    for (size_t i = 0; i < part->rules.count; i++)
        if (rule_admits_type(part->rules.items[i], type))
            return true;
    return false;
}

static bool is_case_of(const EnumDef *def, const Attr *attr) {
    if (def->mnemonic)
        return attr->enum_def == def;
    return is_int(attr) && has_width(attr->type, def->width) && attr->bits <= UINT32_MAX &&
           (def->is_bit_set || enum_keyword(def, (uint32_t)attr->bits));
}

bool part_admits_attr(const Part *part, const Attr *attr) {
    for (size_t i = 0; i < part->rules.count; i++)
        if (part->rules.items[i]->admits_attr(attr))
            return true;
    return part->enum_def && is_case_of(part->enum_def, attr);
}

const char *wanted_by(Context *context, const Part *part) {
    Buffer wanted = {.arena = context->scratch};
    for (size_t i = 0; i < part->rules.count; i++)
        buffer_printf(&wanted, "%s%s", i ? " or " : "", part->rules.items[i]->wanted);
    if (part->source)
        buffer_printf(&wanted, " '%s'", part->source->name);
    const struct EnumCase *cases = part->enum_def ? part->enum_def->cases : NULL;
    for (size_t i = 0; cases && cases[i].keyword; i++)
        buffer_printf(&wanted, "%s%s", i ? ", " : "one of ", cases[i].keyword);
    return buffer_text(&wanted).data;
}
