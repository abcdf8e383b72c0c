/* The module's functions, and EngineLifetime. _native.pyi describes them. */
#include "native.h"

#include <dlfcn.h>

LoadedLibrary binding;

void free_object(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF((PyObject *)type);
}

static void destroy_if_unused(EngineLifetime *lifetime) {
    kiln_engine *engine = lifetime->engine;
    if (!lifetime->is_closed || lifetime->users > 0 || !engine)
        return;
    lifetime->engine = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    binding.kiln_engine_destroy(engine);
    PyEval_RestoreThread(thread);
}

bool lifetime_enter(EngineLifetime *lifetime) {
    if (lifetime->is_closed) {
        Py_XDECREF(PyObject_CallMethod(binding.values, "refuse_closed", NULL));
        return false;
    }
    lifetime->users++;
    return true;
}

void lifetime_leave(EngineLifetime *lifetime) {
    lifetime->users--;
    destroy_if_unused(lifetime);
}

static PyObject *enter_block(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return lifetime_enter((EngineLifetime *)self)
               ? PyLong_FromVoidPtr(((EngineLifetime *)self)->engine)
               : NULL;
}

static PyObject *leave_block(PyObject *self, PyObject *Py_UNUSED(exception)) {
    lifetime_leave((EngineLifetime *)self);
    Py_RETURN_NONE;
}

static PyObject *close_lifetime(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    ((EngineLifetime *)self)->is_closed = true;
    destroy_if_unused((EngineLifetime *)self);
    Py_RETURN_NONE;
}

static PyObject *create_lifetime(PyTypeObject *type, PyObject *given,
                                 PyObject *Py_UNUSED(keywords)) {
    unsigned long long engine;
    PyObject *self = PyArg_ParseTuple(given, "K", &engine) ? PyType_GenericAlloc(type, 0) : NULL;
    if (self)
        ((EngineLifetime *)self)->engine = (kiln_engine *)(uintptr_t)engine;
    return self;
}

static void destroy_lifetime(PyObject *self) {
    ((EngineLifetime *)self)->is_closed = true;
    destroy_if_unused((EngineLifetime *)self);
    free_object(self);
}

static PyMethodDef lifetime_methods[] = {
    {"__enter__", enter_block, METH_NOARGS, NULL},
    {"__exit__", leave_block, METH_VARARGS, NULL},
    {"close", close_lifetime, METH_NOARGS, NULL},
    {0},
};

static PyType_Spec lifetime_spec = {
    .name = "kiln._native.Lifetime",
    .basicsize = sizeof(EngineLifetime),
    .flags = Py_TPFLAGS_DEFAULT,
    .slots =
        (PyType_Slot[]){
            {Py_tp_new, create_lifetime},
            {Py_tp_dealloc, destroy_lifetime},
            {Py_tp_methods, lifetime_methods},
            {0},
        },
};

/* A `__getattr__` in Python would slow down finding what is already there. */
static PyObject *get_attribute(PyObject *self, PyObject *name) {
    PyObject *known = PyObject_GenericGetDict(self, NULL);
    PyObject *found = known ? Py_XNewRef(PyDict_GetItemWithError(known, name)) : NULL;
    Py_XDECREF(known);
    if (found || PyErr_Occurred() || (found = PyObject_GenericGetAttr(self, name)) ||
        !PyErr_ExceptionMatches(PyExc_AttributeError))
        return found;
    PyErr_Clear();
    return PyObject_CallMethod((PyObject *)Py_TYPE(self), "__find__", "OO", self, name);
}

static PyType_Spec namespace_spec = {
    .name = "kiln._native.Namespace",
    .basicsize = sizeof(PyObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = (PyType_Slot[]){{Py_tp_getattro, get_attribute}, {0}},
};

static PyObject *connect_library(PyObject *Py_UNUSED(module), PyObject *given) {
    unsigned long long library;
    PyObject *numpy, *values;
    if (!PyArg_ParseTuple(given, "KOO", &library, &numpy, &values) || !connect_numpy(numpy))
        return NULL;
    binding.values = Py_NewRef(values);
    if (!(binding.out_keyword = PyUnicode_InternFromString("out")))
        return NULL;
#define LOOK_UP(name)                                                                              \
    binding.name = dlsym((void *)(uintptr_t)library, #name);                                       \
    if (!binding.name)                                                                             \
        return PyErr_Format(PyExc_ImportError, "the kiln library lacks %s", #name);
    LIBRARY_FUNCTIONS(LOOK_UP)
#undef LOOK_UP
    Py_RETURN_NONE;
}

static PyObject *wrap(PyObject *Py_UNUSED(module), PyObject *address) {
    kiln_value *value = PyLong_AsVoidPtr(address);
    return value ? wrap_array(value, NULL) : NULL;
}

static PyObject *borrow(PyObject *Py_UNUSED(module), PyObject *given) {
    PyObject *object;
    int wanted;
    unsigned long long address;
    const char *role;
    if (!PyArg_ParseTuple(given, "OiKs", &object, &wanted, &address, &role))
        return NULL;
    Loan loan = {0};
    kiln_value *value = (kiln_value *)(uintptr_t)address;
    bool is_lent = borrow_array(object, (kiln_element)wanted, role, (size_t)-1, value, &loan);
    PyObject *lender = is_lent ? extend_loan(&loan) : NULL;
    end_loan(&loan);
    return lender;
}

/* The library may call this on any thread, and while Python is shutting down. */
static void drop_reference(void *object) {
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)object);
    PyGILState_Release(state);
}

static PyObject *hand_over(PyObject *Py_UNUSED(module), PyObject *object) {
    return Py_BuildValue("NN", PyLong_FromVoidPtr(drop_reference),
                         PyLong_FromVoidPtr(Py_NewRef(object)));
}

static PyObject *host_callback(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    return PyLong_FromVoidPtr(call_host);
}

static PyMethodDef functions[] = {
    {"connect", connect_library, METH_VARARGS, NULL},
    {"wrap", wrap, METH_O, NULL},
    {"borrow", borrow, METH_VARARGS, NULL},
    {"hand_over", hand_over, METH_O, NULL},
    {"host_callback", host_callback, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "kiln._native", .m_size = -1,
                                 .m_methods = functions};

/* The type lives as long as the process. */
static PyObject *add_type(PyObject *module, PyType_Spec *spec) {
    PyObject *type = PyType_FromSpec(spec);
    return type && PyModule_AddType(module, (PyTypeObject *)type) == 0 ? type : NULL;
}

__attribute__((visibility("default"))) PyObject *PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    binding.array_type = module ? add_type(module, &array_spec) : NULL;
    binding.lifetime_type = binding.array_type ? add_type(module, &lifetime_spec) : NULL;
    if (!binding.lifetime_type || !add_type(module, &callable_spec) ||
        !add_type(module, &namespace_spec) || !prepare_interrupts())
        Py_CLEAR(module);
    return module;
}
