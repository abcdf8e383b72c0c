/* Python callables as host functions. */
#include "native.h"

#include <string.h>

/* An ndarray that is good only while the array is. */
static PyObject *view_of(const kiln_value *array) {
    kiln_value unowned = *array;
    unowned.owner = NULL;
    return wrap_array(&unowned, NULL);
}

/* Drops what a call returned, and says whether it raised nothing. */
static bool is_done(PyObject *returned) {
    Py_XDECREF(returned);
    return returned != NULL;
}

/* An array is copied, because the callable may keep it after the call has freed it. */
static PyObject *receive(const kiln_value *value) {
    if (value->kind != KILN_ARRAY)
        return decode_scalar(value);
    PyObject *view = view_of(value), *copy = view ? PyObject_CallMethod(view, "copy", NULL) : NULL;
    Py_XDECREF(view);
    if (copy && value->flags & KILN_READ_ONLY &&
        !is_done(PyObject_CallMethod(copy, "setflags", "i", 0)))
        Py_CLEAR(copy);
    return copy;
}

/* Writes only if the callable changed its copy. */
static bool write_back(const kiln_value *value, PyObject *copy) {
    if (value->kind != KILN_ARRAY || value->flags & KILN_READ_ONLY)
        return true;
    PyObject *view = view_of(value);
    bool is_written =
        view && (have_same_bytes(view, copy, value->element) ||
                 is_done(PyObject_CallMethod(binding.values, "write_back", "OO", view, copy)));
    Py_XDECREF(view);
    return is_written;
}

static bool copy_into(const kiln_value *to, const kiln_value *from) {
    PyObject *target = view_of(to), *source = target ? view_of(from) : NULL;
    bool is_copied = source && PyObject_SetItem(target, Py_Ellipsis, source) == 0;
    Py_XDECREF(source);
    Py_XDECREF(target);
    return is_copied;
}

typedef struct HostCall {
    kiln_context *context;
    const kiln_value *arguments;
    kiln_value *results;
    size_t argument_count, result_count;
    kiln_error *error; /* the library's own, where Python has raised nothing */
} HostCall;

static bool give(HostCall *call, PyObject *result, size_t position) {
    kiln_value *slot = &call->results[position], given = {0};
    if (slot->kind != KILN_ARRAY)
        return encode_scalar(result, slot->element, "result", position, slot);
    Loan loan = {0};
    bool is_lent = borrow_array(result, slot->element, "result", position, &given, &loan);
    if (is_lent)
        call->error =
            binding.kiln_allocate(call->context, given.element, given.rank, given.sizes, slot);
    bool is_given = is_lent && !call->error && copy_into(slot, &given);
    end_loan(&loan);
    return is_given;
}

static bool give_all(HostCall *call, PyObject *returned) {
    Py_ssize_t count = (Py_ssize_t)call->result_count;
    if (count > 1 && (!PyTuple_Check(returned) || PyTuple_Size(returned) != count))
        return is_done(PyObject_CallMethod(binding.values, "refuse_results", "n", count));
    for (Py_ssize_t i = 0; i < count; i++)
        if (!give(call, count > 1 ? PyTuple_GetItem(returned, i) : returned, (size_t)i))
            return false;
    return true;
}

static bool run(HostCall *call, PyObject *function) {
    PyObject *received = PyTuple_New((Py_ssize_t)call->argument_count);
    for (size_t i = 0; received && i < call->argument_count; i++) {
        PyObject *argument = receive(&call->arguments[i]);
        if (!argument || PyTuple_SetItem(received, (Py_ssize_t)i, argument) != 0)
            Py_CLEAR(received);
    }
    PyObject *returned = received ? PyObject_CallObject(function, received) : NULL;
    bool has_run = returned != NULL;
    for (size_t i = 0; has_run && i < call->argument_count; i++)
        has_run = write_back(&call->arguments[i], PyTuple_GetItem(received, (Py_ssize_t)i));
    has_run = has_run && give_all(call, returned);
    Py_XDECREF(returned);
    Py_XDECREF(received);
    return has_run;
}

/* Hands the exception that is being raised to `record`. */
static kiln_error *take_exception(PyObject *record) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    PyObject *address = PyObject_CallFunctionObjArgs(record, exception, NULL);
    kiln_error *error = address ? PyLong_AsVoidPtr(address) : NULL;
    PyErr_Clear();
    Py_XDECREF(address);
    Py_XDECREF(traceback);
    Py_XDECREF(exception);
    Py_XDECREF(type);
    return error ? error : binding.kiln_error_create("a host function raised an exception");
}

kiln_error *call_host(void *user, kiln_context *context, const kiln_value *arguments,
                      size_t argument_count, kiln_value *results, size_t result_count) {
    PyGILState_STATE state = PyGILState_Ensure();
    HostCall call = {context, arguments, results, argument_count, result_count, NULL};
    if (!run(&call, PyTuple_GetItem(user, 0)) && !call.error)
        call.error = take_exception(PyTuple_GetItem(user, 1));
    PyGILState_Release(state);
    return call.error;
}
