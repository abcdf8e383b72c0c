/* Lends the memory of a kiln_value to NumPy, and releases it with the last view. */
#include "native.h"

typedef struct Array {
    PyObject_HEAD kiln_value value;
    PyObject *lenders;
    Py_ssize_t sizes[KILN_MAX_RANK], strides[KILN_MAX_RANK];
} Array;

static int get_buffer(PyObject *object, Py_buffer *view, int flags) {
    Array *array = (Array *)object;
    const kiln_value *value = &array->value;
    bool is_read_only = value->flags & KILN_READ_ONLY;
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES || (is_read_only && flags & PyBUF_WRITABLE)) {
        PyErr_SetString(PyExc_BufferError, "the array has strides, and may be read-only");
        view->obj = NULL;
        return -1;
    }
    const kiln_element_info *element = binding.kiln_describe_element(value->element);
    Py_ssize_t item_size = element->bytes;
    const char *bits = item_size == 1 ? "B" : "H";
    *view = (Py_buffer){
        .buf = value->data ? value->data : array->sizes, /* NumPy takes NULL for a request */
        .obj = Py_NewRef(object),
        .len = item_size,
        .itemsize = item_size,
        .readonly = is_read_only,
        .ndim = value->rank,
        .format = (char *)(element->format ? element->format : bits),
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
    kiln_element element = array->value.element;
    PyObject *result =
        binding.kiln_describe_element(element)->format
            ? PyObject_CallFunctionObjArgs(binding.as_array, array, NULL)
            : PyObject_CallMethod(binding.values, "from_bits", "Oi", array, (int)element);
    Py_DECREF((PyObject *)array);
    return result;
}

PyType_Spec array_spec = {
    .name = "kiln._native.Array",
    .basicsize = sizeof(Array),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_bf_getbuffer, get_buffer}, {Py_tp_dealloc, destroy_array}, {0}},
};
