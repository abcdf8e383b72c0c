/* The entries that make and describe attributes. */
#include "api/ir/handles.h"
#include "dialects/core/text/printer.h"

kiln_ir_attr *kiln_ir_parse_attr(const kiln_ir *ir, const char *format, ...) {
    ENTER(NULL);
    FORMATTED(self, text);
    const Attr *attr;
    if (attr_from_text(self->context, text, NULL, &attr) != STATUS_OK)
        must(self, note_at(self->context, (Location){0}, "in the attribute '%.200s'", text.data));
    return attr_handle(self, attr);
}

/* Bits above an integer's width must be zero. */
static void clear_padding(char *data, size_t bytes, const Type *number) {
    size_t size = storage_size(number);
    for (char *at = data; number->width < 8 * size && at < data + bytes; at += size) {
        Uint128 bits = 0;
        memcpy(&bits, at, size);
        bits = truncate_bits(bits, number->width);
        memcpy(at, &bits, size);
    }
}

kiln_ir_attr *kiln_ir_data_attr(const kiln_ir *ir, kiln_ir_type *type, const void *data,
                                size_t bytes) {
    ENTER(NULL);
    const Type *whole = given_type(self, type), *element = element_of(whole);
    const Type *number = is_complex(element) && is_shaped(whole) ? element->element : element;
    if ((!is_int_or_index(number) && !is_float(number)) || is_memref(whole) ||
        !has_static_shape(whole))
        REFUSE(self, "'%s' is not a number, or a vector or tensor of them of static shape",
               type_text(whole));
    size_t size = storage_size(element), all = (size_t)element_count(whole) * size;
    if (bytes != size && bytes != all)
        REFUSE(self, "'%s' needs %zu bytes, or %zu for one element, but gets %zu", type_text(whole),
               all, size, bytes);
    need_items(self, data, bytes);
    Text copy = {.length = all ? bytes : 0};
    char *own = arena_allocate_raw(self->context->arena, copy.length);
    copy.data = copy.length ? memcpy(own, data, copy.length) : own;
    clear_padding(own, copy.length, number);
    if (is_shaped(whole))
        return attr_handle(self, dense_attr(whole, copy));
    Uint128 bits = 0;
    memcpy(&bits, own, size);
    return attr_handle(self, bits_attr(whole, bits));
}

kiln_ir_attr *kiln_ir_string_attr(const kiln_ir *ir, const char *string) {
    ENTER(NULL);
    Text text = text_of(given_string(self, string, "the string"));
    return attr_handle(self, string_attr(self->context, text));
}

kiln_ir_attr *kiln_ir_symbol_attr(const kiln_ir *ir, const char *name) {
    ENTER(NULL);
    Text text = text_of(given_string(self, name, "the name"));
    return attr_handle(self, symbol_attr(self->context, text));
}

kiln_ir_attr *kiln_ir_type_attr(const kiln_ir *ir, kiln_ir_type *type) {
    ENTER(NULL);
    return attr_handle(self, type_attr(given_type(self, type)));
}

static size_t count_elements(const Attr *attr) {
    if (attr->kind == ATTR_DENSE)
        return (size_t)element_count(attr->type);
    return attr->kind == ATTR_ARRAY         ? attr->items.count
           : attr->kind == ATTR_DENSE_ARRAY ? attr->ints.count
                                            : 0;
}

static const kiln_ir_attr_info no_attr = {.text = "", .string = ""};

static const kiln_ir_attr_info *describe(kiln_ir *ir, const Attr *attr) {
    static const kiln_ir_kind kinds[ATTR_OPAQUE + 1] = {
        [ATTR_INTEGER] = KILN_IR_INTEGER,  [ATTR_FLOAT] = KILN_IR_FLOAT,
        [ATTR_STRING] = KILN_IR_STRING,    [ATTR_SYMBOL] = KILN_IR_SYMBOL,
        [ATTR_TYPE] = KILN_IR_TYPE,        [ATTR_ARRAY] = KILN_IR_LIST,
        [ATTR_DENSE_ARRAY] = KILN_IR_LIST, [ATTR_DENSE] = KILN_IR_DENSE};
    Buffer text = {.arena = ir->context->arena};
    if (attr->kind == ATTR_DENSE)
        buffer_puts(&text, attr_text(attr));
    else
        print_type_or_attr(&text, NULL, attr);
    bool is_named = attr->kind == ATTR_STRING || attr->kind == ATTR_SYMBOL;
    kiln_ir_attr_info info = {.kind = kinds[attr->kind],
                              .text = buffer_text(&text).data,
                              .type = type_handle(ir, attr->type),
                              .real = attr->kind == ATTR_FLOAT ? attr_float(attr) : 0,
                              .string = is_named ? attr->text.data : "",
                              .count = count_elements(attr),
                              .is_splat = is_splat(attr)};
    if (attr->kind == ATTR_INTEGER)
        info.integer = is_bool(attr->type) ? (int64_t)attr->bits : (int64_t)attr_int(attr);
    return COPY_ARRAY(ir->context->arena, kiln_ir_attr_info, &info, 1);
}

const kiln_ir_attr_info *kiln_ir_describe_attr(const kiln_ir *ir, kiln_ir_attr *attr) {
    ENTER(&no_attr);
    const Attr *described = given_attr(self, attr);
    if (!map_get(&self->descriptions, described))
        map_put(&self->descriptions, described, describe(self, described));
    return map_get(&self->descriptions, described);
}

kiln_ir_attr *kiln_ir_element(const kiln_ir *ir, kiln_ir_attr *attr, size_t index) {
    ENTER(NULL);
    const Attr *list = given_attr(self, attr);
    if (index >= count_elements(list))
        need_index(self, attr_text(list), "element", index, count_elements(list));
    if (list->kind == ATTR_DENSE_ARRAY)
        return attr_handle(self, int_attr(list->type, list->ints.items[index]));
    return attr_handle(self, list->kind == ATTR_DENSE ? dense_element(list, index)
                                                      : list->items.items[index]);
}
