/* Lets Ctrl-C end a call that the main thread is making.
 *
 * Python's handler of SIGINT only takes a note, which nobody reads during a call. So one that also
 * cancels the call stands in for it, for as long as the signal means KeyboardInterrupt. Each use of
 * signal.signal, which a notebook makes for every cell, puts Python's handler back. Looking for
 * that would cost each call a system call, so a sentry thread looks while calls are being made. */
#include "native.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

/* The sentry leaves after this many rounds with no call. */
enum { ROUND_MICROSECONDS = 25 * 1000, IDLE_ROUNDS = 40 };

/* The innermost call of the main thread, unless the handler has taken it. */
static _Atomic(Interruptible *) running;

/* The GIL guards these. */
static unsigned long main_thread;
static bool has_started; /* the sentry that was last posted */
static int rounds_left;  /* 0 when there is no sentry */
static PyObject *get_handler, *default_handler, *start_thread, *sentry;

static void on_interrupt(int signal_number) {
    PyErr_SetInterruptEx(signal_number);
    Interruptible *call = atomic_exchange(&running, NULL);
    if (call) {
        binding.kiln_context_cancel(call->context);
        call->is_cancelled = true;
    }
}

/* The handler of another library is left alone, since it may pass the signal on to this one. */
static bool is_pythons(void (*handler)(int)) {
    Dl_info found, python;
    return dladdr((void *)handler, &found) && dladdr((void *)PyErr_SetInterruptEx, &python) &&
           found.dli_fbase == python.dli_fbase;
}

static void stand_in_for_python(void) {
    struct sigaction action;
    if (sigaction(SIGINT, NULL, &action) != 0 || action.sa_handler == on_interrupt)
        return;
    PyObject *handler = PyObject_CallFunction(get_handler, "i", SIGINT);
    if (handler == default_handler && is_pythons(action.sa_handler)) {
        action.sa_handler = on_interrupt;
        sigaction(SIGINT, &action, NULL);
    }
    Py_XDECREF(handler);
    PyErr_Clear();
}

static PyObject *keep_watch(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing)) {
    sigset_t all;
    has_started = true;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    do {
        PyThreadState *thread = PyEval_SaveThread();
        usleep(ROUND_MICROSECONDS);
        PyEval_RestoreThread(thread);
        if (running)
            stand_in_for_python();
    } while (running || --rounds_left > 0);
    Py_RETURN_NONE;
}

/* The call goes ahead even if there can be no sentry, as when Python is shutting down. It waits for
 * the thread to start, since Python crashes if it shuts down before that. */
static bool post_sentry(void) {
    stand_in_for_python();
    has_started = false;
    PyObject *thread = PyObject_CallFunction(start_thread, "O()", sentry);
    while (thread && !has_started) {
        PyThreadState *own = PyEval_SaveThread();
        sched_yield();
        PyEval_RestoreThread(own);
    }
    Py_XDECREF(thread);
    PyErr_Clear();
    return thread != NULL;
}

bool is_main_thread(void) { return (unsigned long)pthread_self() == main_thread; }

void allow_interrupt(Interruptible *call) {
    if (rounds_left > 0 || post_sentry())
        rounds_left = IDLE_ROUNDS;
    if (atomic_load_explicit(&running, memory_order_relaxed))
        call->outer = atomic_exchange(&running, call);
    else /* only this thread puts a call there, so the quicker store loses none */
        atomic_store_explicit(&running, call, memory_order_release);
}

bool end_interruptible(Interruptible *call) {
    if (atomic_exchange(&running, call->outer) == call)
        return false;
    while (!call->is_cancelled) /* the handler is at work on another thread */
        sched_yield();
    binding.kiln_context_resume(call->context);
    return true;
}

/* The thread that forked is the child's only one, and so its main one. */
static void after_fork(void) {
    if (!is_main_thread())
        running = NULL;
    main_thread = (unsigned long)pthread_self();
    rounds_left = 0;
}

static PyObject *import_from(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

static bool find_main_thread(void) {
    PyObject *find = import_from("threading", "main_thread");
    PyObject *thread = find ? PyObject_CallNoArgs(find) : NULL;
    PyObject *number = thread ? PyObject_GetAttrString(thread, "ident") : NULL;
    main_thread = number ? PyLong_AsUnsignedLong(number) : 0;
    Py_XDECREF(number);
    Py_XDECREF(thread);
    Py_XDECREF(find);
    return !PyErr_Occurred();
}

/* _signal is the part of `signal` that is in C, so no other thread runs between look and change. */
bool prepare_interrupts(void) {
    static PyMethodDef method = {"kiln_sentry", keep_watch, METH_NOARGS, NULL};
    pthread_atfork(NULL, NULL, after_fork);
    get_handler = import_from("_signal", "getsignal");
    default_handler = get_handler ? import_from("_signal", "default_int_handler") : NULL;
    start_thread = default_handler ? import_from("_thread", "start_new_thread") : NULL;
    sentry = start_thread ? PyCFunction_New(&method, NULL) : NULL;
    return sentry && find_main_thread();
}
