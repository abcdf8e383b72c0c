/* Lends the memory of a kiln_value to NumPy, and releases it with the last view. */
#include "native.h"

typedef struct ArrayObject {
    PyObject_HEAD kiln_value value;
    PyObject *lenders;
    Py_ssize_t sizes[KILN_MAX_RANK], strides[KILN_MAX_RANK];
} ArrayObject;

/* Whether the elements lie in the order that a request needs. One that takes no strides needs C's.
 */
static bool has_wanted_order(const Py_buffer *view, int flags) {
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES ||
        (flags & PyBUF_C_CONTIGUOUS) == PyBUF_C_CONTIGUOUS)
        return PyBuffer_IsContiguous(view, 'C');
    if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS)
        return PyBuffer_IsContiguous(view, 'F');
    return (flags & PyBUF_ANY_CONTIGUOUS) != PyBUF_ANY_CONTIGUOUS ||
           PyBuffer_IsContiguous(view, 'A');
}

static int get_buffer(PyObject *object, Py_buffer *view, int flags) {
    ArrayObject *array = (ArrayObject *)object;
    const kiln_value *value = &array->value;
    bool is_read_only = value->flags & KILN_READ_ONLY;
    const kiln_element_info *element = binding.kiln_describe_element(value->element);
    Py_ssize_t item_size = element->bytes;
    const char *bits = item_size == 1 ? "B" : item_size == 2 ? "H" : "16s";
    *view = (Py_buffer){
        .buf = value->data ? value->data : array->sizes, /* NumPy takes NULL for a request */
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
    bool is_in_order = has_wanted_order(view, flags);
    if (!is_in_order || (is_read_only && flags & PyBUF_WRITABLE)) {
        PyErr_SetString(PyExc_BufferError,
                        is_in_order ? "the array is read-only" : "the array is not contiguous");
        return -1;
    }
    view->obj = Py_NewRef(object);
    return 0;
}

static void destroy_array(PyObject *object) {
    ArrayObject *array = (ArrayObject *)object;
    binding.kiln_value_release(&array->value);
    Py_XDECREF(array->lenders);
    free_object(object);
}

PyObject *wrap_array(kiln_value *value, PyObject *lenders) {
    ArrayObject *array = PyObject_New(ArrayObject, (PyTypeObject *)binding.array_type);
    if (!array) {
        binding.kiln_value_release(value);
        return NULL;
    }
    array->value = *value;
    array->lenders = Py_XNewRef(lenders);
    *value = (kiln_value){0};
    Py_buffer view;
    bool has_view = get_buffer((PyObject *)array, &view, PyBUF_STRIDES) == 0;
    PyObject *result = has_view ? create_ndarray(&view, array->value.element) : NULL;
    Py_DECREF((PyObject *)array);
    return result;
}

PyType_Spec array_spec = {
    .name = "kiln._native.Array",
    .basicsize = sizeof(ArrayObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_bf_getbuffer, get_buffer}, {Py_tp_dealloc, destroy_array}, {0}},
};
