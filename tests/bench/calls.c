/* What a call with three arrays costs, by each way of making it: calls [--untimed]
 *
 * It first proves that a warm call allocates nothing and makes no system call. It fails if that is
 * not so, or if kiln_call takes over three times as long as libffi alone. */
#include "samples/check.h"

#include <ffi.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A round is far shorter than a time slice, so that on a busy machine some run undisturbed. */
enum { LENGTH = 4, CALLS = 1000, ROUNDS = 600, MOST_RATIO = 3 };

static const char text[] = "!m = memref<?xf32>\n"
                           "func.func @add(%a: !m, %b: !m, %c: !m) {\n"
                           "  linalg.add ins(%a, %b : !m, !m) outs(%c : !m)\n return }\n"
                           "!t = tensor<?xf32>\n"
                           "func.func @sum(%a: !t, %b: !t) -> !t {\n"
                           "  %c = arith.addf %a, %b : !t\n return %c : !t }";

typedef KILN_DESCRIPTOR(float, 1) Floats;
typedef int (*Entry)(kiln_context *, Floats *, Floats *, Floats *);

typedef struct Bench {
    _Alignas(128) float data[3][LENGTH];
    Floats descriptors[3];
    kiln_value values[3], output;
    kiln_context *context;
    kiln_function *add, *sum;
    Entry entry;
    ffi_cif cif;
    atomic_int *absent; /* threads that have yet to start */
    double began, ended;
} Bench;

static int add_in_c(kiln_context *context, Floats *a, Floats *b, Floats *c) {
    (void)context;
    for (int64_t i = 0; i < c->sizes[0]; i++)
        c->data[i] = a->data[i] + b->data[i];
    return 0;
}

static void through_pointer(Bench *b, volatile Entry entry) {
    for (int i = 0; i < CALLS; i++)
        entry(b->context, &b->descriptors[0], &b->descriptors[1], &b->descriptors[2]);
}

static void plain_c(Bench *b) { through_pointer(b, add_in_c); }
static void pinned(Bench *b) { through_pointer(b, b->entry); }

static void bare_ffi(Bench *b) {
    void *pointers[] = {b->context, &b->descriptors[0], &b->descriptors[1], &b->descriptors[2]};
    void *words[] = {&pointers[0], &pointers[1], &pointers[2], &pointers[3]};
    ffi_arg status;
    for (int i = 0; i < CALLS; i++)
        ffi_call(&b->cif, (kiln_c_function)b->entry, &status, words);
}

static void borrowed(Bench *b) {
    for (int i = 0; i < CALLS; i++)
        check(kiln_call(b->add, b->values, 3, NULL, 0));
}

static void in_context(Bench *b) {
    for (int i = 0; i < CALLS; i++)
        check(kiln_call_in(b->context, b->add, b->values, 3, NULL, 0));
}

static void on_tensors(Bench *b) {
    for (int i = 0; i < CALLS; i++)
        check(kiln_call(b->sum, b->values, 2, &b->output, 1));
}

enum { PLAIN_C, PINNED, BARE_FFI, IN_CONTEXT, BORROWED, ON_TENSORS, WAY_COUNT };

static const struct {
    const char *name;
    void (*run)(Bench *b);
} ways[WAY_COUNT] = {
    [PLAIN_C] = {"a C function", plain_c},
    [PINNED] = {"the pinned entry", pinned},
    [BARE_FFI] = {"ffi_call of the entry", bare_ffi},
    [IN_CONTEXT] = {"kiln_call_in", in_context},
    [BORROWED] = {"kiln_call", borrowed},
    [ON_TENSORS] = {"kiln_call, tensors", on_tensors},
};

static void start_bench(Bench *b, kiln_engine *engine, kiln_module *module) {
    static ffi_type *types[] = {&ffi_type_pointer, &ffi_type_pointer, &ffi_type_pointer,
                                &ffi_type_pointer};
    const kiln_version *version;
    check(kiln_pin(module, &version));
    *b = (Bench){.entry = (Entry)kiln_find_function(version, "add")->entry};
    check(kiln_lookup(module, "add", &b->add));
    check(kiln_lookup(module, "sum", &b->sum));
    check(kiln_context_create(engine, &b->context));
    check(kiln_context_set(b->context, KILN_THREAD_LIMIT, 1));
    ffi_prep_cif(&b->cif, FFI_DEFAULT_ABI, 4, &ffi_type_sint, types);
    for (int i = 0; i < 3; i++) {
        b->descriptors[i] = (Floats){NULL, b->data[i], 0, {LENGTH}, {1}};
        b->values[i] = kiln_array(KILN_F32, b->data[i], 1, (int64_t[]){LENGTH});
    }
    b->output = kiln_output(KILN_F32, b->data[2], 1, (int64_t[]){LENGTH});
}

static void *counted_allocate(void *count, size_t bytes, size_t alignment) {
    ++*(atomic_long *)count;
    return aligned_alloc(alignment, (bytes + alignment - 1) & -alignment);
}

static void release(void *count, void *block) {
    (void)count;
    free(block);
}

/* In a child that the kernel kills at any system call but its exit. */
static bool are_warm_calls_quiet(Bench *b, const atomic_long *allocations) {
    struct sock_filter only_exit[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    for (int way = 0; way < WAY_COUNT; way++)
        ways[way].run(b);
    if (fork() == 0) {
        long before = *allocations;
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, only_exit})) {
            perror("cannot forbid system calls");
            _exit(2);
        }
        for (int way = 0; way < WAY_COUNT; way++)
            ways[way].run(b);
        syscall(SYS_exit_group, *allocations != before);
    }
    int status = -1;
    wait(&status);
    printf("warm calls: %s\n", status == 0                ? "no allocation, no system call"
                               : WIFSIGNALED(status)      ? "made a system call"
                               : WEXITSTATUS(status) == 1 ? "allocated"
                                                          : "not checked");
    return status == 0;
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *call_once_all_start(void *data) {
    Bench *b = data;
    for (--*b->absent; *b->absent > 0;)
        continue;
    b->began = nanoseconds();
    borrowed(b);
    b->ended = nanoseconds();
    return NULL;
}

/* In the best round, in calls for each nanosecond. */
static double throughput(Bench *benches, int threads) {
    double best = 0;
    for (int round = 0; round < ROUNDS / 4; round++) {
        atomic_int absent = threads;
        pthread_t second;
        benches[0].absent = benches[1].absent = &absent;
        if (threads == 2 && pthread_create(&second, NULL, call_once_all_start, &benches[1]) != 0)
            return 0;
        call_once_all_start(benches);
        if (threads == 2)
            pthread_join(second, NULL);
        const Bench *last = &benches[threads - 1];
        double span = fmax(benches->ended, last->ended) - fmin(benches->began, last->began);
        best = fmax(best, threads * CALLS / span);
    }
    return best;
}

/* The ways take turns, and each keeps its best round. */
static bool time_calls(Bench *benches) {
    double best[WAY_COUNT];
    for (int i = 0; i < ROUNDS * WAY_COUNT; i++) {
        double start = nanoseconds();
        ways[i % WAY_COUNT].run(benches);
        double each = (nanoseconds() - start) / CALLS;
        if (i < WAY_COUNT || each < best[i % WAY_COUNT])
            best[i % WAY_COUNT] = each;
    }
    for (int way = 0; way < WAY_COUNT; way++)
        printf("%-24s%6.1f ns  %.2f x ffi_call\n", ways[way].name, best[way],
               best[way] / best[BARE_FFI]);
    double one = throughput(benches, 1), two = throughput(benches, 2);
    printf("kiln_call on two threads: %.2f x the calls of one\n", two / one);
    return best[BORROWED] <= MOST_RATIO * best[BARE_FFI];
}

int main(int argc, char **argv) {
    atomic_long allocations = 0;
    kiln_engine_options *options;
    kiln_engine *engine;
    kiln_module *module;
    check(kiln_engine_options_create(&options));
    check(kiln_engine_options_set_allocator(
        options,
        &(kiln_allocator){sizeof(kiln_allocator), counted_allocate, release, &allocations}));
    check(kiln_engine_create(options, &engine));
    kiln_engine_options_destroy(options);
    check(kiln_load(engine, "calls", text, strlen(text), NULL, &module));
    Bench benches[2];
    start_bench(&benches[0], engine, module);
    start_bench(&benches[1], engine, module);

    bool is_timed = argc < 2 || strcmp(argv[1], "--untimed") != 0;
    bool passes = are_warm_calls_quiet(benches, &allocations) && (!is_timed || time_calls(benches));
    kiln_engine_destroy(engine);
    return !passes;
}
