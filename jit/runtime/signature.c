#include "jit/runtime/signature.h"

typedef struct ElementInfo {
    const char *name;
    size_t bytes;
    kiln_element signless; /* the element that has the same bits */
} ElementInfo;

static const ElementInfo *element_info(kiln_element element) {
    static const ElementInfo elements[] = {
        [KILN_OTHER] = {"?", 0, KILN_OTHER},
        [KILN_I1] = {"i1", 1, KILN_I1},
        [KILN_I8] = {"i8", 1, KILN_I8},
        [KILN_I16] = {"i16", 2, KILN_I16},
        [KILN_I32] = {"i32", 4, KILN_I32},
        [KILN_I64] = {"i64", 8, KILN_I64},
        [KILN_U8] = {"ui8", 1, KILN_I8},
        [KILN_U16] = {"ui16", 2, KILN_I16},
        [KILN_U32] = {"ui32", 4, KILN_I32},
        [KILN_U64] = {"ui64", 8, KILN_I64},
        [KILN_INDEX] = {"index", 8, KILN_I64},
        [KILN_F16] = {"f16", 2, KILN_F16},
        [KILN_BF16] = {"bf16", 2, KILN_BF16},
        [KILN_F32] = {"f32", 4, KILN_F32},
        [KILN_F64] = {"f64", 8, KILN_F64},
        [KILN_COMPLEX_F32] = {"complex<f32>", 8, KILN_COMPLEX_F32},
        [KILN_COMPLEX_F64] = {"complex<f64>", 16, KILN_COMPLEX_F64},
    };
    return &elements[(size_t)element < COUNT_OF(elements) ? element : KILN_OTHER];
}

const char *element_name(kiln_element element) { return element_info(element)->name; }
size_t element_bytes(kiln_element element) { return element_info(element)->bytes; }

bool takes_element(const ValueType *type, kiln_element element) {
    kiln_element wanted = type->info.element;
    return element == wanted ||
           (type->is_signless && element_info(element)->signless == element_info(wanted)->signless);
}

static bool matches_word(const ValueType *type, Text word) {
    bool is_array = word.data[0] == '*';
    Text element = {word.data + is_array, word.length - is_array};
    if (is_array != is_array_type(type))
        return false;
    if (is_array && element.length == 0)
        return true;
    kiln_element signless = element_info(type->info.element)->signless;
    return text_is(element, element_name(signless)) ||
           (signless == KILN_I64 && text_is(element, "index"));
}

static bool matches_words(const ValueType *types, size_t count, const char *words) {
    words = words ? words : "";
    for (size_t i = 0; i < count; i++) {
        Text word = {words, strcspn(words, " ")};
        if (word.length == 0 || !matches_word(&types[i], word))
            return false;
        words += word.length + (words[word.length] == ' ');
    }
    return *words == '\0';
}

bool signature_matches(const Signature *signature, const char *arguments, const char *results) {
    return matches_words(signature->arguments, signature->argument_count, arguments) &&
           matches_words(signature->results, signature->result_count, results);
}
