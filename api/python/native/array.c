/* Lends the memory of a kiln_value to NumPy, and releases it with the last view. */
#include "native.h"

typedef struct Array {
    PyObject_HEAD kiln_value value;
    PyObject *lenders;
    Py_ssize_t sizes[KILN_MAX_RANK], strides[KILN_MAX_RANK];
} Array;

static const char *const formats[] = {
    [KILN_I1] = "?",  [KILN_I8] = "b",    [KILN_I16] = "h",          [KILN_I32] = "i",
    [KILN_I64] = "l", [KILN_U8] = "B",    [KILN_U16] = "H",          [KILN_U32] = "I",
    [KILN_U64] = "L", [KILN_INDEX] = "l", [KILN_F16] = "e",          [KILN_BF16] = "H",
    [KILN_F32] = "f", [KILN_F64] = "d",   [KILN_COMPLEX_F32] = "Zf", [KILN_COMPLEX_F64] = "Zd",
};

static int get_buffer(PyObject *object, Py_buffer *view, int flags) {
    Array *array = (Array *)object;
    const kiln_value *value = &array->value;
    bool is_read_only = value->flags & KILN_READ_ONLY;
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES || (is_read_only && flags & PyBUF_WRITABLE)) {
        PyErr_SetString(PyExc_BufferError, "the array has strides, and may be read-only");
        view->obj = NULL;
        return -1;
    }
    Py_ssize_t item_size = (Py_ssize_t)binding.kiln_element_size(value->element);
    *view = (Py_buffer){
        .buf = value->data ? value->data : array->sizes, /* NumPy takes NULL for a request */
        .obj = Py_NewRef(object),
        .len = item_size,
        .itemsize = item_size,
        .readonly = is_read_only,
        .ndim = value->rank,
        .format = (char *)formats[value->element],
        .shape = array->sizes,
        .strides = array->strides,
    };
    for (int d = 0; d < value->rank; d++) {
        array->sizes[d] = value->sizes[d];
        array->strides[d] = value->strides[d] * item_size;
        view->len *= value->sizes[d];
    }
    return 0;
}

static void destroy_array(PyObject *object) {
    Array *array = (Array *)object;
    binding.kiln_value_release(&array->value);
    Py_XDECREF(array->lenders);
    free_object(object);
}

PyObject *wrap_array(kiln_value *value, PyObject *lenders) {
    Array *array = PyObject_New(Array, (PyTypeObject *)binding.array_type);
    if (!array) {
        binding.kiln_value_release(value);
        return NULL;
    }
    array->value = *value;
    array->lenders = Py_XNewRef(lenders);
    *value = (kiln_value){0};
    PyObject *result = array->value.element == KILN_BF16
                           ? PyObject_CallMethod(binding.values, "as_bfloat16", "O", array)
                           : PyObject_CallFunctionObjArgs(binding.as_array, array, NULL);
    Py_DECREF((PyObject *)array);
    return result;
}

PyType_Spec array_spec = {
    .name = "kiln._native.Array",
    .basicsize = sizeof(Array),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_bf_getbuffer, get_buffer}, {Py_tp_dealloc, destroy_array}, {0}},
};
