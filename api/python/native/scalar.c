/* Turns Python's own numbers into scalars and back. _values.py converts all others, and refuses. */
#include "native.h"

#include <string.h>

static bool encode_integer(PyObject *object, const kiln_element_info *info, kiln_value *out) {
    int overflow, unused = 64 - (int)info->bits;
    long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow || unused < 0)
        return false;
    uint64_t high = (uint64_t)number << unused, bits = high >> unused;
    memcpy(&out->scalar, &bits, sizeof bits);
    return info->family == KILN_SIGNED ? (int64_t)high >> unused == number
                                       : number >= 0 && bits == (uint64_t)number;
}

static void store_float(kiln_element element, double number, void *at) {
    uint64_t bits = binding.kiln_float_to_bits(element, number);
    memcpy(at, &bits, binding.kiln_describe_element(element)->bytes);
}

static kiln_element part_of(kiln_element complex) {
    return complex == KILN_COMPLEX_F32 ? KILN_F32 : KILN_F64;
}

/* False for all but a plain number that fits. */
static bool encode_quickly(PyObject *object, const kiln_element_info *info, kiln_value *out) {
    char *at = (char *)&out->scalar;
    if (info->family == KILN_FLOAT && PyFloat_Check(object)) {
        store_float(out->element, PyFloat_AsDouble(object), at);
        return true;
    }
    if (info->family == KILN_COMPLEX && PyComplex_Check(object)) {
        store_float(part_of(out->element), PyComplex_RealAsDouble(object), at);
        store_float(part_of(out->element), PyComplex_ImagAsDouble(object), at + info->bytes / 2);
        return true;
    }
    return (info->family == KILN_SIGNED || info->family == KILN_UNSIGNED) && PyLong_Check(object) &&
           encode_integer(object, info, out);
}

bool encode_scalar(PyObject *object, kiln_element element, const char *role, size_t position,
                   kiln_value *out) {
    const kiln_element_info *info = binding.kiln_describe_element(element);
    out->kind = KILN_SCALAR;
    out->element = element;
    if (info && encode_quickly(object, info, out))
        return true;
    PyObject *done =
        PyObject_CallMethod(binding.values, "encode", "OKsn", object,
                            (unsigned long long)(uintptr_t)out, role, (Py_ssize_t)position);
    Py_XDECREF(done);
    return done != NULL;
}

static double load_float(kiln_element element, const void *at) {
    uint64_t bits = 0;
    memcpy(&bits, at, binding.kiln_describe_element(element)->bytes);
    return binding.kiln_float_from_bits(element, bits);
}

PyObject *decode_scalar(const kiln_value *value) {
    const kiln_element_info *info = binding.kiln_describe_element(value->element);
    const char *at = (const char *)&value->scalar;
    if (info->family == KILN_FLOAT)
        return PyFloat_FromDouble(value->element == KILN_F32 ? value->scalar.f32
                                                             : load_float(value->element, at));
    if (info->family == KILN_COMPLEX)
        return PyComplex_FromDoubles(load_float(part_of(value->element), at),
                                     load_float(part_of(value->element), at + info->bytes / 2));
    if (info->bits > 64)
        return PyObject_CallMethod(binding.values, "decode_wide", "K",
                                   (unsigned long long)(uintptr_t)value);
    int unused = 64 - (int)info->bits;
    uint64_t high = (uint64_t)value->scalar.i64 << unused;
    if (value->element == KILN_I1)
        return PyBool_FromLong(high != 0);
    return info->family == KILN_SIGNED ? PyLong_FromLongLong((int64_t)high >> unused)
                                       : PyLong_FromUnsignedLongLong(high >> unused);
}
