#include "jit/runtime/thread.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    STACK_BYTES = 8 << 20,
    TURNS_PER_LOOK = 32,
    /* Past this the thread that is awaited may be wanting this very core. */
    YIELD_AFTER_NS = 10 * 1000,
    SLEEP_AFTER_NS = 300 * 1000,
};

bool start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *data) {
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t previous;
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int failure = pthread_create(thread, &attributes, run, data);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (!failure)
        pthread_setname_np(*thread, name);
    errno = failure;
    return !failure;
}

void sleep_on(atomic_uint *word, unsigned seen) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
}

void wake_sleeper(atomic_uint *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

static void pause_core(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

bool keep_spinning(Spin *spin) {
    pause_core();
    if (++spin->turns % TURNS_PER_LOOK)
        return true;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    int64_t now = time.tv_sec * 1000000000 + time.tv_nsec;
    spin->started = spin->started ? spin->started : now;
    if (now - spin->started > YIELD_AFTER_NS)
        sched_yield();
    return now - spin->started < SLEEP_AFTER_NS;
}
