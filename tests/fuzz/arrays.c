/* Fuzzes the command's readers of arrays: .npy files, and literals. What either accepts is written
 * as a .npy file that reads back the same. */
#include "api/cli/values/literal.h"
#include "api/cli/values/npy.h"
#include "tests/fuzz/fuzz.h"

static bool are_equal(const kiln_value *a, const kiln_value *b) {
    size_t bytes = (size_t)count_elements(a) * kiln_element_size(a->element);
    return a->element == b->element &&
           ints_equal((Ints){a->sizes, a->rank}, (Ints){b->sizes, b->rank}) &&
           text_equal((Text){a->data, bytes}, (Text){b->data, bytes});
}

static void check_round_trip(const kiln_value *value) {
    char *bytes;
    size_t length;
    FILE *file = open_memstream(&bytes, &length);
    write_npy(file, value);
    (void)fclose(file);
    kiln_value again = {0};
    kiln_error *error = read_npy("again", (Text){bytes, length}, value->element, &again);
    if (error || !are_equal(value, &again))
        found("an array is not read as it was written: %s", kiln_error_message(error));
    kiln_value_release(&again);
    free(bytes);
}

static void check(kiln_error *error, kiln_value *value) {
    if (!error)
        check_round_trip(value);
    else if (kiln_error_code(error) != KILN_BAD_ARGUMENT)
        found("%s", kiln_error_report(error));
    kiln_error_free(error);
    kiln_value_release(value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text bytes = {(const char *)data, size};
    kiln_value value = {0};
    check(read_npy("fuzz.npy", bytes, KILN_OTHER, &value), &value);
    check(read_literal(bytes, NULL, &value), &value);
    return 0;
}
