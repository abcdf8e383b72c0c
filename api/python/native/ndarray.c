/* Reads and makes NumPy's arrays through its C interface. The few parts of it that are declared
 * here are the same in NumPy 1 and 2, so one build serves both and needs the headers of neither. */
#include "native.h"

#include <string.h>

typedef struct Ndarray {
    PyObject_HEAD void *data;
    int rank;
    const Py_ssize_t *sizes, *strides;
    PyObject *base, *dtype;
    unsigned flags;
} Ndarray;

enum { ROW_MAJOR = 0x1, WRITEABLE = 0x400 };
#define WARNS_ON_WRITE 0x80000000U /* a broadcast, whose buffer is read-only */

/* Places in NumPy's table. */
enum { ABI_VERSION = 0, ARRAY_TYPE = 2, NEW_FROM_DESCR = 94, SET_BASE_OBJECT = 282 };

static struct {
    PyTypeObject *array_type;
    PyObject *(*create)(PyTypeObject *type, PyObject *dtype, int rank, const Py_ssize_t *sizes,
                        const Py_ssize_t *strides, void *data, int flags, PyObject *parent);
    int (*set_base)(PyObject *array, PyObject *base);
    PyObject *dtypes[UINT8_MAX + 1]; /* by element; each is found at its first use */
} numpy;

bool connect_numpy(PyObject *capsule) {
    void **table = (void **)PyCapsule_GetPointer(capsule, NULL);
    if (!table)
        return false;
    if (((unsigned (*)(void))table[ABI_VERSION])() >> 24 > 2) {
        PyErr_SetString(PyExc_ImportError, "kiln needs NumPy 1 or 2");
        return false;
    }
    numpy.array_type = table[ARRAY_TYPE];
    numpy.create = table[NEW_FROM_DESCR];
    numpy.set_base = table[SET_BASE_OBJECT];
    return true;
}

/* Borrowed; NULL on failure. */
static PyObject *dtype_of(kiln_element element) {
    if (!numpy.dtypes[element])
        numpy.dtypes[element] = PyObject_CallMethod(binding.values, "dtype_of", "i", (int)element);
    return numpy.dtypes[element];
}

bool describe_ndarray(PyObject *object, kiln_element element, kiln_value *out) {
    const Ndarray *array = (const Ndarray *)object;
    if (Py_TYPE(object) != numpy.array_type || !(array->flags & ROW_MAJOR) ||
        array->flags & WARNS_ON_WRITE || array->rank > KILN_MAX_RANK)
        return false;
    if (array->dtype != dtype_of(element)) {
        PyErr_Clear();
        return false;
    }
    out->kind = KILN_ARRAY;
    out->element = element;
    out->rank = array->rank;
    out->flags = array->flags & WRITEABLE ? 0 : KILN_READ_ONLY;
    out->data = array->data;
    int64_t dense = 1;
    for (int d = array->rank; d-- > 0; dense *= array->sizes[d]) {
        out->sizes[d] = array->sizes[d];
        out->strides[d] = dense;
    }
    return true;
}

bool have_same_bytes(PyObject *first, PyObject *second, kiln_element element) {
    kiln_value a = {0}, b = {0};
    if (!describe_ndarray(first, element, &a) || !describe_ndarray(second, element, &b))
        return false;
    size_t count = a.rank ? (size_t)(a.sizes[0] * a.strides[0]) : 1;
    return a.rank == b.rank && memcmp(a.sizes, b.sizes, sizeof a.sizes) == 0 &&
           memcmp(a.data, b.data, count * binding.kiln_describe_element(element)->bytes) == 0;
}

PyObject *allocate_ndarray(kiln_element element, int rank, const Py_ssize_t *sizes) {
    PyObject *dtype = dtype_of(element);
    return dtype
               ? numpy.create(numpy.array_type, Py_NewRef(dtype), rank, sizes, NULL, NULL, 0, NULL)
               : NULL;
}

/* Both of NumPy's functions take over their second argument, even on failure. */
PyObject *create_ndarray(const Py_buffer *view, kiln_element element) {
    PyObject *dtype = dtype_of(element);
    PyObject *array =
        dtype ? numpy.create(numpy.array_type, Py_NewRef(dtype), view->ndim, view->shape,
                             view->strides, view->buf, view->readonly ? 0 : WRITEABLE, NULL)
              : NULL;
    if (!array)
        Py_DECREF(view->obj);
    else if (numpy.set_base(array, view->obj) != 0)
        Py_CLEAR(array);
    return array;
}
