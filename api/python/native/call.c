/* Callable, the base of kiln.Function: converts the arguments, and calls without the GIL. */
#include "native.h"

#include <string.h>

/* See Function._layout. */
typedef struct CallLayout {
    PyObject *owner; /* of `types` */
    size_t argument_count, result_count;
    const uint8_t *types;
    bool has_small_result; /* in the last call, which gave one array of this shape */
    int rank;
    Py_ssize_t sizes[KILN_MAX_RANK];
} CallLayout;

typedef struct CallableObject {
    PyObject_HEAD EngineLifetime *lifetime;
    kiln_module *module;
    kiln_function *function;
    uint64_t generation; /* of the module, when `layout` was read */
    CallLayout layout;
} CallableObject;

enum {
    ARRAY_BIT = 0x80,
    SIGNLESS_BIT = 0x40,
    ELEMENT_BITS = 0x3f,
    FEW_VALUES = 8,
    SMALL_BYTES = 1024
};

typedef struct PythonCall {
    size_t argument_count, result_count;
    PyObject *arguments, *layout;
    const uint8_t *types; /* of the arguments, then the results */
    kiln_value *values;   /* likewise */
    Loan *loans;          /* likewise */
    PyObject *outputs;    /* a tuple, or NULL */
    PyObject *offer;      /* an array for the only result, or NULL */
} PythonCall;

static bool read_arguments(PythonCall *call) {
    for (size_t i = 0; i < call->argument_count; i++) {
        PyObject *object = PyTuple_GetItem(call->arguments, (Py_ssize_t)i);
        kiln_element element = (kiln_element)(call->types[i] & ELEMENT_BITS);
        if (call->types[i] & ARRAY_BIT
                ? !borrow_array(object, element, "argument", i, &call->values[i], &call->loans[i])
                : !encode_scalar(object, element, "argument", i, &call->values[i]))
            return false;
    }
    return true;
}

static bool read_outputs(PythonCall *call, PyObject *out) {
    if (!out || out == Py_None)
        return true;
    call->outputs = PyTuple_Check(out) ? Py_NewRef(out) : PyTuple_Pack(1, out);
    if (!call->outputs)
        return false;
    if ((size_t)PyTuple_Size(call->outputs) != call->result_count) {
        Py_XDECREF(PyObject_CallMethod(binding.values, "refuse_outputs", "nn",
                                       (Py_ssize_t)call->result_count,
                                       PyTuple_Size(call->outputs)));
        return false;
    }
    for (size_t i = 0, slot = call->argument_count; i < call->result_count; i++, slot++) {
        PyObject *object = PyTuple_GetItem(call->outputs, (Py_ssize_t)i);
        kiln_element element = (kiln_element)(call->types[slot] & ELEMENT_BITS);
        if (object == Py_None)
            continue;
        if (!borrow_array(object, element, "output", i, &call->values[slot], &call->loans[slot]))
            return false;
        call->values[slot].flags |= KILN_SUPPLIED;
    }
    return true;
}

/* A result that kiln does not own is a view of some argument. */
static PyObject *wrap_view(const PythonCall *call, kiln_value *value) {
    PyObject *lenders = PyTuple_New((Py_ssize_t)call->argument_count);
    for (size_t i = 0; lenders && i < call->argument_count; i++) {
        PyObject *lender = extend_loan(&call->loans[i]);
        if (!lender || PyTuple_SetItem(lenders, (Py_ssize_t)i, lender) != 0)
            Py_CLEAR(lenders);
    }
    PyObject *result = lenders ? wrap_array(value, lenders) : NULL;
    Py_XDECREF(lenders);
    return result;
}

/* A signless array goes back unsigned if every one of its width came so. A list or a number has no
 * element type of its own, and so has no say. */
static kiln_element returned_element(const PythonCall *call, uint8_t type) {
    kiln_element own = (kiln_element)(type & ELEMENT_BITS), given = own;
    for (size_t i = 0; i < call->argument_count; i++) {
        PyObject *object = PyTuple_GetItem(call->arguments, (Py_ssize_t)i);
        if (call->types[i] != type || PyList_Check(object) || PyTuple_Check(object) ||
            PyLong_Check(object))
            continue;
        if ((given = call->values[i].element) == own)
            break;
    }
    return given;
}

/* NumPy makes a small array sooner than kiln's can be made and wrapped. So a function whose last
 * result was small is offered one of that shape. */
static bool offer_result(const CallableObject *self, PythonCall *call) {
    const CallLayout *layout = &self->layout;
    if (!layout->has_small_result || layout->owner != call->layout || call->outputs)
        return true;
    uint8_t type = call->types[call->argument_count];
    kiln_element element =
        type & SIGNLESS_BIT ? returned_element(call, type) : (kiln_element)(type & ELEMENT_BITS);
    kiln_value *slot = &call->values[call->argument_count];
    call->offer = allocate_ndarray(element, layout->rank, layout->sizes);
    if (call->offer && describe_ndarray(call->offer, element, slot))
        slot->flags = KILN_OFFERED;
    return call->offer;
}

static void note_result(CallableObject *self, const PythonCall *call) {
    CallLayout *layout = &self->layout;
    const kiln_value *result = &call->values[call->argument_count];
    if (layout->owner != call->layout || call->result_count != 1 || result->kind != KILN_ARRAY ||
        result->flags & (KILN_OFFERED | KILN_SUPPLIED))
        return;
    double bytes = binding.kiln_describe_element(result->element)->bytes;
    layout->rank = result->rank;
    for (int d = 0; d < result->rank; d++)
        bytes *= (double)(layout->sizes[d] = result->sizes[d]);
    layout->has_small_result = bytes > 0 && bytes <= SMALL_BYTES;
}

static PyObject *take_result(const PythonCall *call, size_t position) {
    kiln_value *value = &call->values[call->argument_count + position];
    PyObject *output =
        call->outputs ? PyTuple_GetItem(call->outputs, (Py_ssize_t)position) : Py_None;
    if (output != Py_None)
        return Py_NewRef(output);
    if (value->flags & KILN_OFFERED)
        return Py_NewRef(call->offer);
    if (value->kind == KILN_SCALAR)
        return decode_scalar(value);
    uint8_t type = call->types[call->argument_count + position];
    if (type & SIGNLESS_BIT && value->element == (type & ELEMENT_BITS))
        value->element = returned_element(call, type);
    return value->owner ? wrap_array(value, NULL) : wrap_view(call, value);
}

static PyObject *take_results(const PythonCall *call) {
    if (call->result_count <= 1)
        return call->result_count ? take_result(call, 0) : Py_NewRef(Py_None);
    PyObject *results = PyTuple_New((Py_ssize_t)call->result_count);
    for (size_t i = 0; results && i < call->result_count; i++) {
        PyObject *result = take_result(call, i);
        if (!result || PyTuple_SetItem(results, (Py_ssize_t)i, result) != 0)
            Py_CLEAR(results);
    }
    return results;
}

/* Raises `error`, unless that is NULL. */
static bool succeeded(CallableObject *self, kiln_error *error) {
    if (error)
        Py_XDECREF(PyObject_CallMethod((PyObject *)self, "_fail", "K",
                                       (unsigned long long)(uintptr_t)error));
    return !error;
}

static kiln_error *call_unlocked(CallableObject *self, kiln_context *context,
                                 const PythonCall *call) {
    kiln_value *results = call->values + call->argument_count;
    PyThreadState *thread = PyEval_SaveThread();
    kiln_error *error =
        context ? binding.kiln_call_in(context, self->function, call->values, call->argument_count,
                                       results, call->result_count)
                : binding.kiln_call(self->function, call->values, call->argument_count, results,
                                    call->result_count);
    PyEval_RestoreThread(thread);
    return error;
}

static bool call_interruptibly(CallableObject *self, kiln_context *context,
                               const PythonCall *call) {
    Interruptible interruptible = {.context = context};
    allow_interrupt(&interruptible);
    bool may_start = PyErr_CheckSignals() == 0;
    kiln_error *error = may_start ? call_unlocked(self, context, call) : NULL;
    if (!end_interruptible(&interruptible) || !error)
        return may_start && succeeded(self, error);
    binding.kiln_error_free(error);
    if (PyErr_CheckSignals() == 0) /* a callback has already had Python's own exception */
        PyErr_SetNone(PyExc_KeyboardInterrupt);
    return false;
}

/* Only a call in a known context can be cancelled. One from a callback finds none idle. */
static bool call_in_idle_context(CallableObject *self, const PythonCall *call) {
    EngineLifetime *lifetime = self->lifetime;
    kiln_context *context = lifetime->idle_context;
    if (!context && !succeeded(self, binding.kiln_context_create(lifetime->engine, &context)))
        return false;
    lifetime->idle_context = NULL;
    bool has_run = call_interruptibly(self, context, call);
    if (lifetime->idle_context)
        binding.kiln_context_destroy(lifetime->idle_context);
    lifetime->idle_context = context;
    return has_run;
}

static PyObject *run(CallableObject *self, kiln_context *context, const PythonCall *call) {
    bool has_run = !is_main_thread() ? succeeded(self, call_unlocked(self, context, call))
                   : context         ? call_interruptibly(self, context, call)
                                     : call_in_idle_context(self, call);
    if (!has_run)
        return NULL;
    kiln_value *results = call->values + call->argument_count;
    note_result(self, call);
    PyObject *result = take_results(call);
    for (size_t i = 0; i < call->result_count; i++)
        if (results[i].owner)
            binding.kiln_value_release(&results[i]);
    return result;
}

static bool has_layout_for(const CallableObject *self, size_t argument_count) {
    return self->layout.owner && binding.kiln_generation(self->module) == self->generation &&
           self->layout.argument_count == argument_count;
}

/* Reads the signature again after a reload, and to have a wrong number of arguments refused. */
static bool read_layout(CallableObject *self, PythonCall *call) {
    if (!has_layout_for(self, call->argument_count)) {
        uint64_t generation = binding.kiln_generation(self->module);
        PyObject *fresh =
            PyObject_CallMethod((PyObject *)self, "_layout", "n", (Py_ssize_t)call->argument_count);
        if (!fresh)
            return false;
        PyObject *types = PyTuple_GetItem(fresh, 1);
        Py_XDECREF(self->layout.owner);
        self->layout =
            (CallLayout){.owner = fresh,
                         .argument_count = call->argument_count,
                         .result_count = (size_t)PyBytes_Size(types) - call->argument_count,
                         .types = (const uint8_t *)PyBytes_AsString(types)};
        self->generation = generation;
    }
    call->layout = Py_NewRef(self->layout.owner);
    call->types = self->layout.types;
    call->result_count = self->layout.result_count;
    return true;
}

static PyObject *convert_and_run(CallableObject *self, kiln_context *context, PythonCall *call,
                                 PyObject *out) {
    size_t count = call->argument_count + call->result_count;
    size_t bytes = count * (sizeof(kiln_value) + sizeof(Loan));
    kiln_value few[FEW_VALUES];
    call->values = bytes <= sizeof few ? memset(few, 0, bytes) : PyMem_Calloc(1, bytes);
    if (!call->values)
        return PyErr_NoMemory();
    call->loans = (Loan *)(call->values + count);
    bool is_ready =
        read_arguments(call) && read_outputs(call, out) && (context || offer_result(self, call));
    PyObject *result = is_ready ? run(self, context, call) : NULL;
    for (size_t i = 0; i < count; i++)
        end_loan(&call->loans[i]);
    if (call->values != few)
        PyMem_Free(call->values);
    call->values = NULL;
    call->loans = NULL;
    return result;
}

static PyObject *call_in(CallableObject *self, kiln_context *context, PyObject *arguments,
                         PyObject *out) {
    if (!lifetime_enter(self->lifetime))
        return NULL;
    PythonCall call = {.argument_count = (size_t)Py_SIZE(arguments), .arguments = arguments};
    PyObject *result = read_layout(self, &call) ? convert_and_run(self, context, &call, out) : NULL;
    Py_XDECREF(call.offer);
    Py_XDECREF(call.outputs);
    Py_XDECREF(call.layout);
    lifetime_leave(self->lifetime);
    return result;
}

static PyObject *call_object(PyObject *self, PyObject *arguments, PyObject *keywords) {
    PyObject *out = keywords ? PyDict_GetItem(keywords, binding.out_keyword) : NULL;
    if (keywords &&
        (PyDict_Size(keywords) != (out != NULL) || ((CallableObject *)self)->lifetime->is_closed ||
         !has_layout_for((CallableObject *)self, (size_t)PyTuple_Size(arguments))))
        return PyObject_CallMethod(self, "_call_by_name", "iOO", 0, arguments, keywords);
    return call_in((CallableObject *)self, NULL, arguments, out);
}

static PyObject *call_in_context(PyObject *self, PyObject *given) {
    unsigned long long context;
    PyObject *arguments, *out;
    if (!PyArg_ParseTuple(given, "KO!O", &context, &PyTuple_Type, &arguments, &out))
        return NULL;
    return call_in((CallableObject *)self, (kiln_context *)(uintptr_t)context, arguments, out);
}

static PyObject *create_callable(PyTypeObject *type, PyObject *given,
                                 PyObject *Py_UNUSED(keywords)) {
    PyObject *lifetime;
    unsigned long long module, function;
    if (!PyArg_ParseTuple(given, "O!KK", binding.lifetime_type, &lifetime, &module, &function))
        return NULL;
    CallableObject *self = (CallableObject *)PyType_GenericAlloc(type, 0);
    if (self) {
        self->lifetime = (EngineLifetime *)Py_NewRef(lifetime);
        self->module = (kiln_module *)(uintptr_t)module;
        self->function = (kiln_function *)(uintptr_t)function;
    }
    return (PyObject *)self;
}

static void destroy_callable(PyObject *object) {
    CallableObject *self = (CallableObject *)object;
    Py_XDECREF(self->layout.owner);
    Py_XDECREF((PyObject *)self->lifetime);
    free_object(object);
}

PyType_Spec callable_spec = {
    .name = "kiln._native.Callable",
    .basicsize = sizeof(CallableObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots =
        (PyType_Slot[]){
            {Py_tp_new, create_callable},
            {Py_tp_call, call_object},
            {Py_tp_dealloc, destroy_callable},
            {Py_tp_methods,
             (PyMethodDef[]){{"_call_in", call_in_context, METH_VARARGS, NULL}, {0}}},
            {0},
        },
};
