/* kiln._native: the path of a call, and the lifetimes of what it touches. The rest of the binding
 * is Python, which also takes over here wherever a value is unusual or wrong. */
#pragma once

#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include <kiln/kiln.h>
#include <stdatomic.h>

/* The library is opened at run time, and privately, so that its LLVM meets no other. */
#define LIBRARY_FUNCTIONS(X)                                                                       \
    X(kiln_allocate)                                                                               \
    X(kiln_call)                                                                                   \
    X(kiln_call_in)                                                                                \
    X(kiln_context_cancel)                                                                         \
    X(kiln_context_create)                                                                         \
    X(kiln_context_destroy)                                                                        \
    X(kiln_context_resume)                                                                         \
    X(kiln_describe_element)                                                                       \
    X(kiln_engine_destroy)                                                                         \
    X(kiln_error_create)                                                                           \
    X(kiln_error_free)                                                                             \
    X(kiln_float_from_bits)                                                                        \
    X(kiln_float_to_bits)                                                                          \
    X(kiln_generation)                                                                             \
    X(kiln_value_release)

typedef struct LoadedLibrary {
#define POINTER_TO(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    LIBRARY_FUNCTIONS(POINTER_TO)
#undef POINTER_TO
    PyObject *array_type, *lifetime_type;
    PyObject *out_keyword;
    PyObject *values; /* kiln._values */
} LoadedLibrary;

/* Set once, as the package is imported. */
extern LoadedLibrary binding;

/* Puts off destroying an engine until nothing is using it. The GIL guards its fields. */
typedef struct EngineLifetime {
    PyObject_HEAD kiln_engine *engine;
    kiln_context *idle_context; /* for the main thread's next call, or NULL */
    size_t users;
    bool is_closed;
} EngineLifetime;

/* Raises if the engine is closed. */
bool lifetime_enter(EngineLifetime *lifetime);
void lifetime_leave(EngineLifetime *lifetime);

/* A call of the main thread's, which Ctrl-C cancels. It starts with its context and zeros. */
typedef struct Interruptible {
    kiln_context *context;
    struct Interruptible *outer;
    atomic_bool is_cancelled;
} Interruptible;

/* Raises on failure. */
bool prepare_interrupts(void);
bool is_main_thread(void);
void allow_interrupt(Interruptible *call);
/* Returns whether Ctrl-C came. The context is then ready for another call. */
bool end_interruptible(Interruptible *call);

/* What keeps an array's memory in place. All zeros holds nothing. */
typedef struct Loan {
    Py_buffer view;
    PyObject *capsule; /* of a DLPack tensor, or of the view once it is extended; or an ndarray */
} Loan;

/* Describes `object` as an array, with no copy. `wanted` settles what its element type leaves open.
 * `role` and `position` name it in errors. */
bool borrow_array(PyObject *object, kiln_element wanted, const char *role, size_t position,
                  kiln_value *out, Loan *loan);
void end_loan(Loan *loan);
/* An object that keeps the same memory in place for as long as it lives. */
PyObject *extend_loan(Loan *loan);

/* Makes `object` a scalar of that element. `role` and `position` name it in errors. */
bool encode_scalar(PyObject *object, kiln_element element, const char *role, size_t position,
                   kiln_value *out);
PyObject *decode_scalar(const kiln_value *value);

/* The kiln_callback of every Python callable. _native.pyi says what `user` is. */
kiln_error *call_host(void *user, kiln_context *context, const kiln_value *arguments,
                      size_t argument_count, kiln_value *results, size_t result_count);

/* A NumPy array that takes over `value`, even on failure, and keeps `lenders` (or NULL) alive. */
PyObject *wrap_array(kiln_value *value, PyObject *lenders);

/* ndarray.c: NumPy's own arrays, which are read and made faster than through their buffers. */
/* Takes the capsule of NumPy's C interface. Raises on failure. */
bool connect_numpy(PyObject *capsule);
/* Fills in an empty `out`. False for all but a dense row-major ndarray of exactly that element. */
bool describe_ndarray(PyObject *object, kiln_element element, kiln_value *out);
/* False unless both are such arrays, with the same shape and contents. */
bool have_same_bytes(PyObject *first, PyObject *second, kiln_element element);
/* An uninitialised ndarray with memory of its own. */
PyObject *allocate_ndarray(kiln_element element, int rank, const Py_ssize_t *sizes);
/* An ndarray with the view's memory, shape and strides. It takes over the view's object. */
PyObject *create_ndarray(const Py_buffer *view, kiln_element element);

/* Frees an object of one of this module's types. */
void free_object(PyObject *object);

extern PyType_Spec array_spec, callable_spec;
