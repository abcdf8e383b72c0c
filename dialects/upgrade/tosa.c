/* TOSA before version 1.0, as LLVM 18 to 20 print it. Much that is an operand today was an
 * attribute, of the same name or within `quantization_info`. */
#include <stdlib.h>

#include "dialects/tosa/hooks.h"
#include "dialects/upgrade/forms.h"

static const Attr *take_attr(Op *op, const char *name) {
    const Attr *attr = op_attr(op, name);
    set_attr(op, name, NULL);
    return attr;
}

static void set_default(Op *op, const char *name, const Attr *value) {
    if (find_part(op->info, text_of(name)) && !op_attr(op, name))
        set_attr(op, name, value);
}

static const Attr *list_of(const Type *element, Ints values) {
    AttrList items = {0};
    for (size_t i = 0; i < values.count; i++)
        PUSH(element->context->scratch, &items,
             is_float(element) ? float_attr(element, (double)values.items[i])
                               : int_attr(element, values.items[i]));
    return dense_attr_of(tensor_type(INTS((int64_t)values.count), element), ATTRS_OF(items));
}

static Value *constant_list(Builder *b, const Type *element, Ints values) {
    const Attr *list = list_of(element, values);
    bool is_shape = is_index(element);
    return result_of(BUILD(
        b, is_shape ? TOSA_CONST_SHAPE : TOSA_CONST, .attributes = NAMED({"values", list}),
        .result_types = TYPES(is_shape ? tosa_shape_type(b->context, values.count) : list->type)));
}

/* A short list of integers that an operand holds, or NULL. */
static const Attr *constant_in(const Value *value) {
    const Op *op = value->op;
    const Attr *list = op_is(op, TOSA_CONST) ? op_attr(op, "values") : constant_of(value);
    return attr_is(list, ATTR_DENSE) && is_int_or_index(list->type->element) &&
                   element_count(list->type) <= 2 * (int64_t)MAX_RANK
               ? list
               : NULL;
}

/* From the op's attribute, or from #tosa.conv_quant<input_zp = 1, weight_zp = 2> and its kin. */
static int64_t take_number(Op *op, const char *name) {
    const Attr *own = take_attr(op, name), *info = op_attr(op, "quantization_info");
    for (size_t i = 0; info && i < info->entries.count; i++)
        if (strcmp(info->entries.items[i].name, name) == 0)
            own = info->entries.items[i].value;
    if (attr_is(own, ATTR_INTEGER))
        return (int64_t)attr_int(own);
    const char *field = attr_is(info, ATTR_OPAQUE) ? strstr(info->text.data, name) : NULL;
    return field ? strtoll(field + strlen(name) + strspn(field + strlen(name), " ="), NULL, 10) : 0;
}

/* The element type of the tensor that a zero point belongs to, or NULL if it has none. */
static const Type *zero_point_type(const Op *op, const char *name) {
    bool is_second = !strcmp(name, "weight_zp") || !strcmp(name, "b_zp");
    const Value *owner = !strcmp(name, "output_zp") ? result_of(op) : op->operands.items[is_second];
    const Type *element = held_element(type_of(owner));
    return is_integer(element) || is_float(element) ? element : NULL;
}

/* The operand of that name, from the attribute that it was; NULL if there is none. */
static Value *operand_from_attr(Builder *b, Op *op, const char *name) {
    Context *context = b->context;
    if (strstr(name, "_zp") || !strcmp(name, "pad_const")) {
        const Type *element = zero_point_type(op, name);
        bool is_renamed = !op_attr(op, name) && (name[0] == 'p' || !strcmp(name, "input1_zp"));
        int64_t zero = take_number(op, is_renamed ? "input_zp" : name);
        return element ? constant_list(b, element, INTS(zero)) : NULL;
    }
    if (op_is(op, TOSA_MUL) && !strcmp(name, "shift"))
        return constant_list(b, int_type(context, 8), INTS(take_number(op, name)));
    const Attr *list = take_attr(op, op_is(op, TOSA_RESHAPE) ? "new_shape" : name);
    if (!attr_is(list, ATTR_DENSE_ARRAY) && !attr_is(list, ATTR_ARRAY))
        return NULL;
    if (!op_is(op, TOSA_RESCALE))
        return constant_list(b, index_type(context), attr_ints(list));
    const Attr *scale32 = op_attr(op, "scale32");
    uint32_t width = !strcmp(name, "shift") ? 8 : scale32 && scale32->bits ? 32 : 16;
    return constant_list(b, int_type(context, width), attr_ints(list));
}

/* The limits were an i64 and an f32 each, whatever the elements. */
static void upgrade_limit(Op *op, const char *today, const char *integer, const char *real) {
    const Attr *whole = take_attr(op, integer), *fraction = take_attr(op, real);
    const Type *type = held_element(type_of(op->operands.items[0]));
    if (is_float(type) && attr_is(fraction, ATTR_FLOAT))
        set_default(op, today, float_attr(type, attr_float(fraction)));
    if (!is_integer(type) || type->width > 64 || !attr_is(whole, ATTR_INTEGER))
        return;
    Int128 span = (Int128)1 << type->width, value = attr_int(whole);
    Int128 least = type->signedness == UNSIGNED ? 0 : -span / 2, most = least + span - 1;
    set_default(op, today, int_attr(type, value < least ? least : value > most ? most : value));
}

static void upgrade_attributes(Op *op, bool lacks_operands) {
    Context *context = context_of(op);
    const Type *input = held_element(type_of(op->operands.items[0]));
    const Type *output = held_element(type_of(result_of(op)));
    if (op_is(op, TOSA_CLAMP)) {
        upgrade_limit(op, "min_val", "min_int", "min_fp");
        upgrade_limit(op, "max_val", "max_int", "max_fp");
    }
    const Attr *twice = op_is(op, TOSA_RESCALE) ? take_attr(op, "double_round") : NULL;
    if (twice)
        set_default(op, "rounding_mode",
                    enum_attr(context, find_part(op->info, text_of("rounding_mode"))->enum_def,
                              twice->bits ? TOSA_DOUBLE_ROUND : TOSA_SINGLE_ROUND));
    if (!lacks_operands && !twice)
        return;
    set_default(op, "input_unsigned", bool_attr(context, input->signedness == UNSIGNED));
    set_default(op, "output_unsigned", bool_attr(context, output->signedness == UNSIGNED));
    set_default(op, "acc_type",
                type_attr(is_float(output) ? float_type(context, FLOAT_F32)
                                           : int_type(context, output->width > 32 ? 48 : 32)));
    set_attr(op, "out_shape", NULL);
}

Status upgrade_tosa_op(Op *op, UNUSED const char *detail) {
    const Parts *parts = &op->info->parts[PART_OPERAND];
    if (op->results.count != 1 || !op->operands.count)
        return STATUS_OK;
    Builder b = builder_before(op);
    ValueList all = {0};
    push_values(b.context->scratch, &all, op->operands);
    upgrade_attributes(op, all.count < parts->count);
    const Attr *second = all.count > 1 ? constant_in(all.items[1]) : NULL;
    if (second && op_is(op, TOSA_TRANSPOSE)) {
        set_attr(op, "perms", dense_array_attr(int_type(b.context, 32), attr_ints(second)));
        all.count--;
    } else if (second && (op_is(op, TOSA_PAD) || op_is(op, TOSA_TILE))) {
        all.items[1] = constant_list(&b, index_type(b.context), attr_ints(second));
    }
    for (Value *next; all.count < parts->count &&
                      (next = operand_from_attr(&b, op, parts->items[all.count].name));)
        PUSH(b.context->scratch, &all, next);
    if (values_equal(VALUES_OF(all), op->operands))
        return STATUS_OK;
    set_attr(op, "quantization_info", NULL);
    replace_by(op, op->code, (OpState){.operands = VALUES_OF(all), .attributes = op->attributes});
    return STATUS_OK;
}

static Value *reshaped(Builder *b, Value *value, Ints sizes, const Type *type) {
    Value *shape = constant_list(b, index_type(b->context), sizes);
    return result_of(
        BUILD(b, TOSA_RESHAPE, .operands = VALUES(value, shape), .result_types = TYPES(type)));
}

/* It is a convolution of images of one pixel. */
Status upgrade_fully_connected(Op *op, const char *detail) {
    if (op->operands.count != 3 || op->results.count != 1)
        return refuse_malformed(op);
    Builder b = builder_before(op);
    Value *const *in = op->operands.items;
    const Type *weight = type_of(in[1]), *result = type_of(result_of(op));
    if (!is_tensor(type_of(in[0])) || !is_tensor(result) || rank_of(weight) != 2 ||
        !has_static_shape(weight))
        return refuse_malformed(op);
    int64_t outputs = size_of_dim(weight, 0), inputs = size_of_dim(weight, 1);
    Value *image = reshaped(&b, in[0], INTS(-1, 1, 1, inputs),
                            tensor_type(INTS(DYNAMIC, 1, 1, inputs), type_of(in[0])->element));
    Ints taps = INTS(outputs, 1, 1, inputs);
    Value *filter = reshaped(&b, in[1], taps, with_shape(weight, taps));
    Op *conv =
        BUILD(&b, TOSA_CONV2D, .operands = VALUES(image, filter, in[2]),
              .result_types = TYPES(tensor_type(INTS(DYNAMIC, 1, 1, outputs), result->element)),
              .attributes = op->attributes);
    set_attr(conv, "pad", i64_array_attr(b.context, INTS(0, 0, 0, 0)));
    set_attr(conv, "stride", i64_array_attr(b.context, INTS(1, 1)));
    set_attr(conv, "dilation", i64_array_attr(b.context, INTS(1, 1)));
    op_replace(op, VALUES(reshaped(&b, result_of(conv), INTS(-1, outputs), result)));
    return upgrade_tosa_op(conv, detail);
}
