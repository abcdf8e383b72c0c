#include "api/cli/values/arguments.h"

#include "api/cli/files.h"
#include "api/cli/values/cursor.h"
#include "api/cli/values/literal.h"
#include "api/cli/values/npy.h"
#include "dialects/core/ir/numbers.h"
#include "engine/weights/weights.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define SAFETENSORS ".safetensors"

enum { RANDOM_INTEGERS = 10 };

bool has_shape_of(const kiln_value *value, const kiln_type *type) {
    for (int d = 0; d < type->rank && d < value->rank; d++)
        if (type->sizes[d] != KILN_DYNAMIC && type->sizes[d] != value->sizes[d])
            return false;
    return type->rank == KILN_UNRANKED || type->rank == value->rank;
}

static bool has_fixed_shape(const kiln_type *type) {
    return type->rank != KILN_UNRANKED && !count_dynamic((Ints){type->sizes, (size_t)type->rank});
}

static kiln_error *refuse_shape(const char *what, const kiln_value *value, const kiln_type *type) {
    char sizes[SIZES_TEXT_ROOM];
    if (!value->rank)
        return bad_value("expected %s, but %s is a single number", type->text, what);
    return bad_value("expected %s, but %s has the shape %s", type->text, what,
                     sizes_text(sizes, value->rank, value->sizes));
}

/* Takes an array, and leaves a value of the type or else nothing. */
static kiln_error *conform(const char *what, const kiln_type *wanted, kiln_value *value) {
    kiln_value array = *value;
    kiln_error *error =
        wanted && !has_shape_of(value, wanted) ? refuse_shape(what, value, wanted) : NULL;
    if (!error && (wanted ? wanted->kind == KILN_ARRAY : value->rank > 0))
        return NULL;
    *value = error ? (kiln_value){0} : kiln_scalar(array.element, array.data);
    kiln_value_release(&array);
    return error;
}

static void fill_at_random(kiln_value *array, Random *random) {
    kiln_element part = part_of(array->element);
    size_t size = kiln_element_size(part);
    size_t bytes = (size_t)count_elements(array) * kiln_element_size(array->element);
    int bits = (int)element_info(part)->bits - !is_unsigned_element(part);
    double integers = fmin(ldexp(1, bits), RANDOM_INTEGERS);
    for (char *at = array->data, *end = at + bytes; at < end; at += size) {
        double fraction = erand48(random->state);
        if (is_float_element(part))
            store_float(part, at, float_sign(part) ? 2 * fraction - 1 : 1 - fraction);
        else
            store_integer(part, at, (Int128)(fraction * integers));
    }
}

/* `shape` follows the word "random". */
static kiln_error *make_random(Cursor shape, const kiln_type *wanted, Random *random,
                               kiln_value *out) {
    kiln_value given = {0};
    if (take_word(&shape, ":")) {
        do {
            if (given.rank == KILN_MAX_RANK || !take_size(&shape, &given.sizes[given.rank]))
                return bad_value("expected up to %d sizes, as in random:64x8", KILN_MAX_RANK);
            given.rank++;
        } while (take_word(&shape, "x"));
    } else if (wanted && !has_fixed_shape(wanted)) {
        return bad_value("%s has dynamic sizes; give them all, as in random:%s", wanted->text,
                         wanted->rank == 1 ? "64" : "64x8");
    } else if (wanted) {
        given = kiln_array(wanted->element, NULL, wanted->rank, wanted->sizes);
    }
    if (skip_spaces(&shape).length)
        return bad_value("expected 'random', or 'random' with sizes, as in random:64x8");
    if (wanted && !has_shape_of(&given, wanted))
        return refuse_shape("the value", &given, wanted);
    CHECK(new_array(wanted ? wanted->element : KILN_F64, given.rank, given.sizes, out));
    fill_at_random(out, random);
    return conform("the value", wanted, out);
}

/* A lone number fills an array whose shape is fixed. */
static kiln_error *make_literal(const char *text, const kiln_type *wanted, kiln_value *out) {
    CHECK(read_literal(text_of(text), wanted, out));
    if (!wanted || out->rank || !has_fixed_shape(wanted))
        return conform("the value", wanted, out);
    kiln_value number = *out, repeated = number;
    repeated.rank = wanted->rank;
    for (int d = 0; d < wanted->rank; d++) {
        repeated.sizes[d] = wanted->sizes[d];
        repeated.strides[d] = 0;
    }
    kiln_error *error = copy_value(&repeated, out);
    kiln_value_release(&number);
    return error ? error : conform("the value", wanted, out);
}

/* Whether the array's numbers are converted to `element`, since NumPy lacks that. */
static bool stands_in_for(const kiln_value *array, kiln_element element) {
    if (is_numpy_element(element))
        return false;
    return is_float_element(element) ? array->element == KILN_F32
                                     : array->element == KILN_I8 || array->element == KILN_U8;
}

static kiln_error *narrow(const char *path, kiln_element element, kiln_value *array) {
    kiln_value wide = *array;
    CHECK(new_array(element, wide.rank, wide.sizes, array));
    kiln_error *error = NULL;
    for (int64_t i = 0, count = count_elements(&wide); i < count && !error; i++) {
        char *at = (char *)array->data + i * element_bytes(element);
        double number =
            load_number(wide.element, (char *)wide.data + i * element_bytes(wide.element));
        if (is_float_element(element))
            store_float(element, at, number);
        else
            store_integer(element, at, (Int128)number);
        if (!is_float_element(element) && load_number(element, at) != number)
            error = bad_value("'%s' holds %g, which does not fit %s", path, number,
                              element_name(element));
    }
    kiln_value_release(&wide);
    return error;
}

static kiln_error *take_elements(const char *path, const kiln_type *wanted, kiln_value *array) {
    if (stands_in_for(array, wanted->element))
        return narrow(path, wanted->element, array);
    ValueType type = {.info = *wanted, .is_signless = is_signless(wanted)};
    if (!takes_element(&type, array->element))
        return bad_value("expected %s, but '%s' holds %s; convert it with .astype('%s')",
                         wanted->text, path, element_info(array->element)->dtype,
                         element_info(wanted->element)->dtype);
    array->element = wanted->element;
    return NULL;
}

static kiln_error *read_npy_file(const char *path, const kiln_type *wanted, kiln_value *out) {
    Input input;
    CHECK(read_input(path, SIZE_MAX / 2, &input));
    kiln_error *error =
        read_npy(input.name, input.text, wanted ? wanted->element : KILN_OTHER, out);
    free_input(&input);
    return error;
}

/* In FILE.safetensors:name, the name; NULL in anything else. */
static const char *tensor_name_in(const char *text) {
    const char *extension = strstr(text, SAFETENSORS ":");
    return extension ? extension + strlen(SAFETENSORS ":") : NULL;
}

/* It is copied, since a call may write to it. */
static kiln_error *copy_tensor(kiln_load_options *options, const char *path, Text name,
                               kiln_value *out) {
    CHECK(bind_weights(options, path));
    const Binding *tensor = table_find_text(&options->bindings_by_name, name);
    if (!tensor) {
        CHECK(missing_weight(NULL, NOWHERE, options, name, NULL));
        return bad_value("'%s' holds no tensors", path);
    }
    CHECK(check_weight(NULL, NOWHERE, NULL, tensor));
    CHECK(new_array(tensor->array.element, tensor->array.rank, tensor->array.sizes, out));
    memcpy(out->data, tensor->memory->data, tensor->memory->bytes);
    return NULL;
}

static kiln_error *read_tensor(const char *text, kiln_value *out) {
    const char *name = tensor_name_in(text);
    if (!name)
        return bad_value("expected the name of a tensor too, as in '%s:name'", text);
    char *path = strndup(text, (size_t)(name - 1 - text));
    kiln_load_options *options = copy_load_options(&default_load_options);
    kiln_error *error =
        path && options ? copy_tensor(options, path, text_of(name), out) : out_of_memory();
    destroy_load_options(options);
    free(path);
    return error;
}

static bool has_extension(const char *text, const char *wanted) {
    const char *extension = strrchr(text, '.');
    return extension && strcmp(extension, wanted) == 0;
}

static bool is_safetensors_path(const char *text) {
    return tensor_name_in(text) || has_extension(text, SAFETENSORS);
}

kiln_error *read_value_file(const char *path, const kiln_type *wanted, kiln_value *out) {
    CHECK(is_safetensors_path(path) ? read_tensor(path, out) : read_npy_file(path, wanted, out));
    kiln_error *error = NULL;
    if (wanted && (error = take_elements(path, wanted, out)))
        kiln_value_release(out);
    return error ? error : conform("the file", wanted, out);
}

bool is_value_path(const char *text) {
    return has_extension(text, ".npy") || has_extension(text, ".npz") || is_safetensors_path(text);
}

/* It points at the first element of an array, which it keeps alive. */
static kiln_error *make_pointer(const char *text, Random *random, kiln_value *out) {
    kiln_value array = {0};
    if (strcmp(text, "null") != 0) {
        CHECK(make_value(text, NULL, random, &array));
        if (array.kind != KILN_ARRAY)
            return bad_value("expected 'null', or an array for the pointer to point at");
    }
    *out = kiln_pointer(array.data);
    out->owner = array.owner;
    return NULL;
}

kiln_error *make_value(const char *text, const kiln_type *wanted, Random *random, kiln_value *out) {
    if (wanted && !wanted->element)
        return bad_value("a value of type %s cannot be given from outside", wanted->text);
    if (wanted && wanted->element == KILN_POINTER)
        return wanted->kind == KILN_SCALAR
                   ? make_pointer(text, random, out)
                   : bad_value("a value of type %s cannot be given as text", wanted->text);
    Cursor cursor = cursor_over(text_of(text));
    if (is_value_path(text))
        return read_value_file(text, wanted, out);
    kiln_error *error = take_word(&cursor, "random") ? make_random(cursor, wanted, random, out)
                                                     : make_literal(text, wanted, out);
    if (!error || (access(text, F_OK) != 0 && !strchr(text, '/')))
        return error;
    kiln_error_free(error);
    return read_value_file(text, wanted, out);
}

static void write_value(FILE *out, const void *value) { write_npy(out, value); }

kiln_error *write_value_file(const char *path, const kiln_value *value) {
    return write_whole_file(path, write_value, value);
}

kiln_error *check_argument_count(const kiln_function_info *function, size_t count) {
    if (count == function->argument_count)
        return NULL;
    return bad_value("'@%s' takes %zu argument%s, but is given %zu; its type is %s", function->name,
                     function->argument_count, function->argument_count == 1 ? "" : "s", count,
                     function->signature);
}
