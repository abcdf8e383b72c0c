/* A host that opens libkiln with RTLD_LOCAL, and checks that kiln neither minds nor changes the
 * state of the process. Each check has a process to itself. Usage: guest LIBRARY */
#include <dirent.h>
#include <dlfcn.h>
#include <fenv.h>
#include <kiln/kiln.h>
#include <libgen.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define MUST(call) must(__LINE__, call)
#define KILN(name) ((__typeof__(&kiln_##name))dlsym(library, "kiln_" #name))

enum { LENGTH = 1 << 18, ENGINES = 3 };

static const char *library_path;
static void *library;

static _Noreturn void fail(int line, const char *what) {
    (void)fprintf(stderr, "guest.c:%d: %s\n", line, what);
    _exit(1);
}

static void must(int line, kiln_error *error) {
    if (error)
        fail(line, KILN(error_report)(error));
}

/* Needs threads, libm and the compiler's own library. Gives `factor` + 0.5 in each element. */
static const char program[] =
    "func.func @f(%%x: tensor<?xf32>, %%n: i64) -> tensor<?xf32> {\n"
    "  %%half = arith.constant 0.5 : f32\n"
    "  %%factor = arith.constant %d : i128\n"
    "  %%wide = arith.extsi %%n : i64 to i128\n"
    "  %%quotient = arith.divsi %%factor, %%wide : i128\n"
    "  %%k = arith.sitofp %%quotient : i128 to f32\n"
    "  %%y = linalg.map ins(%%x : tensor<?xf32>) outs(%%x : tensor<?xf32>) (%%a: f32, %%o: f32) {\n"
    "    %%e = math.exp %%a : f32\n"
    "    %%r = arith.remf %%half, %%e : f32\n"
    "    %%s = arith.addf %%r, %%k : f32\n"
    "    linalg.yield %%s : f32\n"
    "  }\n"
    "  vector.print %%half : f32\n"
    "  return %%y : tensor<?xf32>\n"
    "}\n";

typedef struct Guest {
    kiln_engine *engine;
    kiln_function *function;
    int factor;
    char text[sizeof program + 16], printed[16];
    char watched[64]; /* a file in a folder of its own */
} Guest;

static void keep_output(void *user, const char *text, size_t length) {
    Guest *guest = user;
    size_t used = strlen(guest->printed);
    (void)snprintf(guest->printed + used, sizeof guest->printed - used, "%.*s", (int)length, text);
}

static void load(Guest *guest, int factor) {
    kiln_module *module;
    size_t length = (size_t)snprintf(guest->text, sizeof guest->text, program, factor);
    MUST(KILN(load)(guest->engine, "m", guest->text, length, NULL, &module));
    MUST(KILN(lookup)(module, "f", &guest->function));
    guest->factor = factor;
}

static void call(Guest *guest) {
    static float zeros[LENGTH];
    kiln_value result = {0}, arguments[] = {KILN(array)(KILN_F32, zeros, 1, (int64_t[]){LENGTH}),
                                            KILN(scalar)(KILN_I64, &(int64_t){1})};
    guest->printed[0] = '\0';
    MUST(KILN(call)(guest->function, arguments, 2, &result, 1));
    for (size_t i = 0; i < LENGTH; i++)
        EXPECT(((float *)result.data)[i] == (float)guest->factor + 0.5F);
    EXPECT(strcmp(guest->printed, "0.5\n") == 0);
    KILN(value_release)(&result);
}

static void create(Guest *guest) {
    kiln_engine_options *options;
    MUST(KILN(engine_options_create)(&options));
    MUST(KILN(engine_options_set)(options, KILN_THREADS, 3));
    KILN(engine_options_on_print)(options, keep_output, guest);
    MUST(KILN(engine_create)(options, &guest->engine));
    KILN(engine_options_destroy)(options);
}

static void open_library(void) {
    library = dlopen(library_path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail(__LINE__, dlerror());
}

static void start(Guest *guest) {
    open_library();
    create(guest);
    load(guest, 1);
    call(guest);
}

static void post(void *loaded, kiln_module *module, const kiln_error *error) {
    EXPECT(module && !error);
    sem_post(loaded);
}

/* Leaves the engine with every kind of thread that it has. */
static void watch_a_file(Guest *guest) {
    static sem_t loaded;
    char folder[] = "/tmp/kiln-guest-XXXXXX", *path = guest->watched;
    (void)snprintf(path, sizeof guest->watched, "%s/empty.mlir", mkdtemp(folder));
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs("module {}", file) >= 0 && fclose(file) == 0);
    sem_init(&loaded, 0, 0);
    MUST(KILN(watch_file)(guest->engine, path, NULL, post, &loaded, NULL));
    sem_wait(&loaded);
}

static void finish(Guest *guest) {
    KILN(engine_destroy)(guest->engine);
    unlink(guest->watched);
    rmdir(dirname(guest->watched));
}

static bool passes(void (*check)(void)) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(200);
        check();
        _exit(0);
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

static Guest guest;

static void works_with_a_decimal_comma(void) {
    EXPECT(setlocale(LC_ALL, "tr_TR") && *localeconv()->decimal_point == ',');
    start(&guest);
    const char *text = "module attributes {sym_name = 2.5} {}";
    kiln_error *error = KILN(load)(guest.engine, "bad", text, strlen(text), NULL, NULL);
    EXPECT(strstr(KILN(error_message)(error), "2.5"));
    EXPECT(*localeconv()->decimal_point == ',' && uselocale(0) == LC_GLOBAL_LOCALE);
}

static void use_inherited_engine(void) {
    call(&guest);
    load(&guest, 2);
    call(&guest);
    watch_a_file(&guest);
    finish(&guest);
}

static void works_after_fork(void) {
    start(&guest);
    watch_a_file(&guest);
    EXPECT(passes(use_inherited_engine));
    call(&guest);
    finish(&guest);
}

static void *run_engine(void *data) {
    Guest *own = data;
    create(own);
    for (int round = 0; round < 2; round++) {
        load(own, own->factor + 1);
        call(own);
    }
    KILN(engine_destroy)(own->engine);
    return NULL;
}

static void keeps_engines_apart(void) {
    Guest guests[ENGINES];
    pthread_t threads[ENGINES];
    start(&guest);
    for (int i = 0; i < ENGINES; i++) {
        guests[i] = (Guest){.factor = 100 * i};
        EXPECT(pthread_create(&threads[i], NULL, run_engine, &guests[i]) == 0);
    }
    for (int i = 0; i < ENGINES; i++)
        pthread_join(threads[i], NULL);
    call(&guest);
}

static void leaves_signals_to_the_host(void) {
    struct sigaction before[NSIG] = {0}, after;
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &before[number]);
    start(&guest);
    watch_a_file(&guest);
    for (int number = 1; number < NSIG; number++)
        EXPECT(sigaction(number, NULL, &after) || after.sa_handler == before[number].sa_handler);
    sigset_t user, blocked;
    sigemptyset(&user);
    sigaddset(&user, SIGUSR1);
    EXPECT(pthread_sigmask(SIG_BLOCK, &user, &blocked) == 0 && !sigismember(&blocked, SIGINT));
    kill(getpid(), SIGUSR1); /* fatal, if a thread of kiln's takes it */
    EXPECT(sigwaitinfo(&user, NULL) == SIGUSR1);
    finish(&guest);
}

static void leaves_the_floating_point_mode_alone(void) {
    const int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    open_library();
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    bool can_trap = feenableexcept(trapped) != -1;
    create(&guest);
    load(&guest, 1);
    EXPECT(fetestexcept(FE_ALL_EXCEPT) == 0);
    call(&guest);
    KILN(engine_destroy)(guest.engine);
    EXPECT(fegetround() == FE_UPWARD && (!can_trap || fegetexcept() == trapped));
}

static int64_t nanoseconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Waits for a third of a second in which the other threads do not run. */
static void uses_no_cpu_when_idle(void) {
    enum { CLOCK_ERROR = 20000 };
    start(&guest);
    watch_a_file(&guest);
    for (int64_t before = -CLOCK_ERROR, tries = 0;; usleep(333000)) {
        int64_t others =
            nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        if (llabs(others - before) < CLOCK_ERROR)
            break;
        EXPECT(++tries < 60);
        before = others;
    }
    finish(&guest);
}

static int count_entries(const char *path) {
    int count = 0;
    DIR *folder = opendir(path);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void leaves_no_thread_or_file_and_can_be_opened_again(void) {
    int files = count_entries("/proc/self/fd"), threads = count_entries("/proc/self/task");
    for (int round = 0; round < 2; round++) {
        start(&guest);
        watch_a_file(&guest);
        finish(&guest);
        EXPECT(dlclose(library) == 0);
    }
    EXPECT(count_entries("/proc/self/fd") == files);
    for (int tries = 0; count_entries("/proc/self/task") != threads; usleep(10000))
        EXPECT(++tries < 1000); /* a thread is listed for a moment after it is joined */
}

int main(int argc, char **argv) {
#define CHECK(name)                                                                                \
    {                                                                                              \
        #name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } checks[] = {
        CHECK(works_with_a_decimal_comma),
        CHECK(works_after_fork),
        CHECK(keeps_engines_apart),
        CHECK(leaves_signals_to_the_host),
        CHECK(leaves_the_floating_point_mode_alone),
        CHECK(uses_no_cpu_when_idle),
        CHECK(leaves_no_thread_or_file_and_can_be_opened_again),
    };
    EXPECT(argc == 2);
    library_path = argv[1];
    int failures = 0;
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        bool has_passed = passes(checks[i].run);
        (void)fprintf(stderr, "%s %s\n", has_passed ? "ok    " : "FAILED", checks[i].name);
        failures += !has_passed;
    }
    return failures != 0;
}
