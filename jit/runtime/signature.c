#include "jit/runtime/signature.h"

#include "jit/runtime/builtin.h"
#include "jit/runtime/context.h"

/* The signless element that has the same bits. */
static kiln_element signless_of(kiln_element element) {
    if (element == KILN_I1 || element == KILN_POINTER || is_float_element(element))
        return element;
    return find_element(KILN_SIGNED, element_info(element)->bits);
}

bool takes_element(const ValueType *type, kiln_element element) {
    kiln_element wanted = type->info.element;
    return element == wanted || (wanted == KILN_POINTER && element == KILN_U64) ||
           (type->is_signless && signless_of(element) == signless_of(wanted));
}

static bool matches_word(const ValueType *type, Text word) {
    bool is_array = word.data[0] == '*';
    Text element = {word.data + is_array, word.length - is_array};
    if (is_array != is_array_type(type))
        return false;
    if (is_array && element.length == 0)
        return true;
    FOR_EACH_ELEMENT (other)
        if (is_array && text_is(element, element_name(other)))
            return element_bytes(other) == (size_t)type->element_size;
    kiln_element signless = signless_of(type->info.element);
    return text_is(element, element_name(signless)) ||
           (signless == KILN_I64 && text_is(element, "index"));
}

static bool matches_words(const ValueType *types, size_t count, const char *words) {
    words = words ? words : "";
    for (size_t i = 0; i < count; i++) {
        Text word = {words, strcspn(words, " ?")};
        if (word.length == 0 || !matches_word(&types[i], word))
            return false;
        words += word.length + (words[word.length] != '\0');
    }
    return *words == '\0' || strchr(words, '?');
}

bool signature_matches(const Signature *signature, const char *arguments, const char *results) {
    return matches_words(signature->arguments, signature->argument_count, arguments) &&
           matches_words(signature->results, signature->result_count, results);
}

bool takes_sizes(const ValueType *type, const kiln_value *array) {
    if (is_unranked_type(type) ? (uint32_t)array->rank > MAX_RANK : array->rank != type->info.rank)
        return false;
    for (int d = 0; d < type->info.rank; d++)
        if (type->sizes[d] != DYNAMIC && type->sizes[d] != array->sizes[d])
            return false;
    return true;
}

bool takes_strides(const ValueType *type, const kiln_value *array) {
    ArrayView view = view_of_value(array, type->element_size);
    if (type->layout == LAYOUT_DENSE)
        return is_dense_array(&view);
    for (int d = 0; d < type->info.rank; d++)
        if (type->strides[d] != DYNAMIC && type->strides[d] != array->strides[d] &&
            array->sizes[d] != 1)
            return is_empty_array(&view);
    return true;
}

void describe_array(const ValueType *type, const kiln_value *array, Descriptor *out) {
    int64_t offset = type->offset == DYNAMIC ? 0 : type->offset;
    *out = (Descriptor){NULL, offset_by(array->data, -offset, type->element_size), offset};
    uint64_t dense = 1;
    for (int d = array->rank; d-- > 0; dense *= (uint64_t)array->sizes[d]) {
        out->shape[d] = array->sizes[d];
        out->shape[array->rank + d] = type->layout == LAYOUT_DENSE  ? (int64_t)dense
                                      : type->strides[d] == DYNAMIC ? array->strides[d]
                                                                    : type->strides[d];
    }
}

void read_descriptor(const ValueType *type, const Descriptor *array, int64_t rank,
                     kiln_value *out) {
    *out = (kiln_value){.kind = KILN_ARRAY, .element = type->info.element, .rank = (int)rank};
    out->data = offset_by(array->data, array->offset, type->element_size);
    for (int64_t d = 0; d < rank; d++) {
        out->sizes[d] = array->shape[d];
        out->strides[d] = array->shape[rank + d];
    }
}

ArrayView array_argument(const BuiltinCall *call, size_t index) {
    const ValueType *type = &call->signature->arguments[index];
    int64_t rank;
    const Descriptor *array = descriptor_in(type, call->arguments[index], &rank);
    ArrayView view = view_of_descriptor(array, rank, type->element_size);
    view.element = type->info.element;
    return view;
}

int check_writable(const BuiltinCall *call, size_t index) {
    int64_t rank;
    const Descriptor *array =
        descriptor_in(&call->signature->arguments[index], call->arguments[index], &rank);
    if (rt_is_writable(call->context, array->owner))
        return 0;
    return fail_call(call->context, KILN_TRAP_OUT_OF_BOUNDS, call->site, "%s writes to a constant",
                     call->builtin->name);
}
