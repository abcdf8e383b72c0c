/* Reads any buffer-protocol or DLPack array as a kiln_value. */
#include "native.h"

#include <string.h>

/* DLPack's ABI. */
typedef struct DlTensor {
    char *data;
    int32_t device_type, device_id, rank;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *sizes, *strides;
    uint64_t byte_offset;
} DlTensor;

typedef struct DlVersionedTensor {
    uint32_t major, minor;
    void *manager, *deleter;
    uint64_t flags;
    DlTensor tensor;
} DlVersionedTensor;

enum { DL_READ_ONLY = 1, DL_IS_COPY = 2, DL_IS_PADDED = 4 };
enum { DL_CPU = 1, DL_CUDA_HOST = 3, DL_ROCM_HOST = 11 }; /* the last two are pinned */

/* Numbered as DLPack's type codes are. */
typedef enum TypeCode { SIGNED, UNSIGNED, FLOATING, OPAQUE, COMPLEX = 5, BOOLEAN } TypeCode;

static kiln_element element_for(unsigned family, size_t bits) {
    const kiln_element_info *info;
    for (kiln_element element = KILN_I1; (info = binding.kiln_describe_element(element)); element++)
        if (info->dlpack == family && (family == BOOLEAN ? 8 : info->bits) == bits)
            return element;
    return KILN_OTHER;
}

/* The unsigned integer that holds the bits of an element that the buffer protocol lacks. */
static kiln_element carrier_of(kiln_element element) {
    const kiln_element_info *info = binding.kiln_describe_element(element);
    return !info || info->format ? KILN_OTHER : info->bytes == 1 ? KILN_U8 : KILN_U16;
}

static TypeCode family_of(const char *format) {
    format += strspn(format, "@=<");
    if (format[0] == 'Z' && format[1] && !format[2])
        return COMPLEX;
    if (!format[0] || format[1])
        return OPAQUE;
    if (strchr("efd", *format))
        return FLOATING;
    if (strchr("bhilqn", *format))
        return SIGNED;
    if (strchr("BHILQN", *format))
        return UNSIGNED;
    return *format == '?' ? BOOLEAN : OPAQUE;
}

/* Both return what is wrong with the array, or NULL. */

static const char *describe_buffer(const Py_buffer *view, kiln_element wanted, kiln_value *out) {
    const char *format = view->format ? view->format : "B";
    const kiln_element_info *info = binding.kiln_describe_element(wanted);
    bool is_wanted = info && info->format && info->bytes == view->itemsize &&
                     wanted != KILN_INDEX && strcmp(info->format, format) == 0;
    /* The protocol has no integer of 128 bits, so any record of that size stands for one. */
    is_wanted |= (wanted == KILN_I128 || wanted == KILN_U128) && view->itemsize == 16 &&
                 family_of(format) == OPAQUE;
    out->element = is_wanted ? wanted : element_for(family_of(format), 8 * (size_t)view->itemsize);
    if (out->element == KILN_OTHER)
        return "has an element type or byte order that MLIR lacks";
    if (view->ndim > KILN_MAX_RANK)
        return "has more dimensions than kiln allows";
    out->data = view->buf;
    out->rank = view->ndim;
    out->flags = view->readonly ? KILN_READ_ONLY : 0;
    int64_t dense = 1;
    for (int d = view->ndim; d-- > 0; dense *= view->shape[d]) {
        if (view->strides && view->shape[d] > 1 && view->strides[d] % view->itemsize != 0)
            return "has strides that are not whole elements";
        out->sizes[d] = view->shape[d];
        out->strides[d] = view->strides ? view->strides[d] / view->itemsize : dense;
    }
    return NULL;
}

static const char *describe_capsule(PyObject *capsule, kiln_value *out) {
    const DlTensor *tensor = NULL;
    uint64_t flags = 0;
    if (PyCapsule_IsValid(capsule, "dltensor")) {
        tensor = PyCapsule_GetPointer(capsule, "dltensor");
    } else if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        const DlVersionedTensor *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
        tensor = versioned->major == 1 ? &versioned->tensor : NULL;
        flags = tensor ? versioned->flags : 0;
    }
    if (!tensor)
        return "gave no DLPack tensor of a known version";
    if (tensor->device_type != DL_CPU && tensor->device_type != DL_CUDA_HOST &&
        tensor->device_type != DL_ROCM_HOST)
        return "is not in the CPU's memory";
    if (tensor->bits < 8 && !(flags & DL_IS_PADDED))
        return "has packed elements, where kiln needs a byte for each";
    out->flags = flags & (DL_READ_ONLY | DL_IS_COPY) ? KILN_READ_ONLY : 0;
    out->element = tensor->lanes == 1 ? element_for(tensor->code, tensor->bits) : KILN_OTHER;
    if (out->element == KILN_OTHER)
        return "has an element type that MLIR lacks";
    if (tensor->rank > KILN_MAX_RANK)
        return "has more dimensions than kiln allows";
    out->data = tensor->data ? tensor->data + tensor->byte_offset : NULL;
    out->rank = tensor->rank;
    int64_t dense = 1;
    for (int d = tensor->rank; d-- > 0; dense *= tensor->sizes[d]) {
        out->sizes[d] = tensor->sizes[d];
        out->strides[d] = tensor->strides ? tensor->strides[d] : dense;
    }
    return NULL;
}

static bool get_view(PyObject *object, Loan *loan) {
    if (PyObject_CheckBuffer(object) &&
        PyObject_GetBuffer(object, &loan->view, PyBUF_RECORDS_RO) == 0)
        return true;
    PyErr_Clear();
    loan->view.obj = NULL;
    return false;
}

bool borrow_array(PyObject *object, kiln_element wanted, const char *role, size_t position,
                  kiln_value *out, Loan *loan) {
    if (describe_ndarray(object, wanted, out)) {
        loan->capsule = Py_NewRef(object);
        return true;
    }
    int held = (int)wanted; /* what unsigned integers would be the bits of */
    if (!get_view(object, loan)) {
        PyObject *adapted, *pair = PyObject_CallMethod(binding.values, "adapt", "Oisn", object,
                                                       held, role, (Py_ssize_t)position);
        bool is_adapted = pair && PyArg_ParseTuple(pair, "Oi", &adapted, &held);
        if (is_adapted && !get_view(adapted, loan))
            loan->capsule = Py_NewRef(adapted);
        Py_XDECREF(pair);
        if (!is_adapted)
            return false;
    }
    *out = (kiln_value){.kind = KILN_ARRAY};
    const char *fault = loan->capsule ? describe_capsule(loan->capsule, out)
                                      : describe_buffer(&loan->view, wanted, out);
    if (fault) {
        Py_XDECREF(PyObject_CallMethod(binding.values, "refuse", "sns", role, (Py_ssize_t)position,
                                       fault));
        return false;
    }
    if (out->element == carrier_of((kiln_element)held))
        out->element = (kiln_element)held;
    return true;
}

void end_loan(Loan *loan) {
    if (loan->view.obj)
        PyBuffer_Release(&loan->view);
    Py_CLEAR(loan->capsule);
}

static void release_view(PyObject *capsule) {
    Py_buffer *view = PyCapsule_GetPointer(capsule, NULL);
    PyBuffer_Release(view);
    PyMem_Free(view);
}

/* The view itself is kept, since a second request may be refused, or be given other memory. */
PyObject *extend_loan(Loan *loan) {
    if (loan->view.obj) {
        Py_buffer *view = PyMem_Malloc(sizeof *view);
        if (!view || !(loan->capsule = PyCapsule_New(view, NULL, release_view))) {
            PyMem_Free(view);
            return PyErr_NoMemory();
        }
        *view = loan->view;
        loan->view.obj = NULL;
    }
    return Py_NewRef(loan->capsule ? loan->capsule : Py_None);
}
