/* Four threads call while a fifth reloads: race [RELOADS]
 *
 * Each version of two modules holds its number in its code and in a constant. A result that mixes
 * numbers, or goes back in time, has seen a reload happen. Then exports, loads of them and rewrites
 * of their weights race with each other and with calls. */
#include "samples/check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { CALLERS = 4, LENGTH = 32, NAP_US = 2000, CARRIES = 20, RELOADS_PER_EXPORT = 8 };

typedef KILN_DESCRIPTOR(int32_t, 1) Numbers;

typedef struct Race {
    kiln_engine *engine;
    kiln_module *front;
    kiln_function *f;
    kiln_load_options *options;
    int reloads;
    atomic_int callers;
    atomic_long calls;
    atomic_bool is_committing; /* relaxed, so that it hides no race */
} Race;

static const char front[] =
    "!t = tensor<32xi32>\n func.func private @g() -> !t\n"
    "memref.global @calls : memref<i64> = dense<0>\n"
    "func.func @f() -> (!t, i32) {\n"
    "  %%calls = memref.get_global @calls : memref<i64>\n %%one = arith.constant 1 : i64\n"
    "  %%old = memref.atomic_rmw addi %%one, %%calls[] : (i64, memref<i64>) -> i64\n"
    "  %%x = call @g() : () -> !t\n %%y = call @g() : () -> !t\n %%z = arith.addi %%x, %%y : !t\n"
    "  %%n = arith.constant %d : i32\n return %%z, %%n : !t, i32 }";
static const char back[] = "func.func @g() -> tensor<32xi32> {\n"
                           "  %%x = arith.constant dense<%d> : tensor<32xi32>\n"
                           "  return %%x : tensor<32xi32> }";

static void require(bool condition, const char *promise) {
    if (!condition)
        check(kiln_error_create(promise));
}

static void load_version(Race *race, const kiln_load_options *options, int number) {
    char texts[2][sizeof front + 16];
    snprintf(texts[0], sizeof texts[0], front, number);
    snprintf(texts[1], sizeof texts[1], back, number);
    kiln_draft *drafts[2];
    kiln_module *modules[2];
    for (int i = 0; i < 2; i++)
        check(kiln_prepare(race->engine, i ? "back" : "front", texts[i], strlen(texts[i]), options,
                           &drafts[i]));
    atomic_store_explicit(&race->is_committing, true, memory_order_relaxed);
    check(kiln_commit(race->engine, drafts, 2, modules));
    atomic_store_explicit(&race->is_committing, false, memory_order_relaxed);
    if (!race->front)
        race->front = modules[0];
}

static int32_t check_whole(const int32_t *numbers, int32_t version) {
    for (int i = 0; i < LENGTH; i++)
        require(numbers[i] == 2 * version, "a result is wholly that of one version");
    return version;
}

/* With no context, the result is allocated. */
static int32_t call_by_handle(Race *race, kiln_context *context) {
    int32_t numbers[LENGTH];
    kiln_value results[2] = {0};
    if (context)
        results[0] = kiln_output(KILN_I32, numbers, 1, (int64_t[]){LENGTH});
    check(context ? kiln_call_in(context, race->f, NULL, 0, results, 2)
                  : kiln_call(race->f, NULL, 0, results, 2));
    int32_t version = check_whole(results[0].data, results[1].scalar.i32);
    kiln_value_release(&results[0]);
    return version;
}

/* A pin holds its own module alone, so the other may be newer. */
static void call_pinned(Race *race, kiln_context *context) {
    const kiln_version *pinned;
    check(kiln_pin(race->front, &pinned));
    int32_t numbers[LENGTH], version;
    int (*f)(kiln_context *, Numbers *, int32_t *) = (__typeof__(f))pinned->functions[0]->entry;
    if (f(context, &(Numbers){NULL, numbers, 0, {LENGTH}, {1}}, &version) != 0)
        check(kiln_context_error(context));
    require(check_whole(numbers, numbers[0] / 2) >= version, "an import is never older");
    kiln_unpin(pinned);
}

static void *call_until_the_last(void *data) {
    Race *race = data;
    int role = race->callers++;
    kiln_context *context = NULL;
    if (role % 2)
        check(kiln_context_create(race->engine, &context));
    for (int32_t seen = 0; seen < race->reloads;) {
        int32_t version = call_by_handle(race, context);
        require(version >= seen, "a later call reaches no older code");
        seen = version;
        atomic_fetch_add_explicit(&race->calls, role == 1 ? 2 : 1, memory_order_relaxed);
        if (role == 1)
            call_pinned(race, context);
        if (role == 2)
            kiln_collect(race->engine);
        /* Most of a reload is compiling, which needs the cores and shares nothing with a call. */
        if (!atomic_load_explicit(&race->is_committing, memory_order_relaxed))
            usleep(NAP_US);
    }
    kiln_context_destroy(context);
    return NULL;
}

/* Gives the engine's own thread work that overlaps all the rest. */
static void stir_background(kiln_engine *engine, const char *path, int number, kiln_watch **watch) {
    check(kiln_load_in_background(engine, "aside", "", 0, NULL, NULL, NULL));
    FILE *file = fopen(path, "w");
    require(file && fprintf(file, "// %d", number) > 0 && fclose(file) == 0, "the file is saved");
    kiln_watch_stop(*watch);
    check(kiln_watch_file(engine, path, NULL, NULL, NULL, watch));
}

/* The count is the last element of a global whose size changes, and so must be carried. */
static const char tally[] =
    "!t = memref<%dxi64>\n memref.global @tally : !t = dense<0>\n"
    "func.func @add() {\n %%t = memref.get_global @tally : !t\n %%one = arith.constant 1 : i64\n"
    "  %%last = arith.constant %d : index\n"
    "  %%old = memref.atomic_rmw addi %%one, %%t[%%last] : (i64, !t) -> i64\n return }";

static int64_t *last_of(const kiln_value *array) {
    return (int64_t *)array->data + array->sizes[0] - 1;
}

static kiln_error *carry_tally(void *user, const char *name, const kiln_value *from,
                               const kiln_value *to) {
    (void)user, (void)name;
    *last_of(to) = *last_of(from);
    return NULL;
}

static kiln_module *load_tally(kiln_engine *engine, const kiln_load_options *options, int size) {
    char text[sizeof tally + 16];
    snprintf(text, sizeof text, tally, size, size - 1);
    kiln_module *module;
    check(kiln_load(engine, "tally", text, strlen(text), options, &module));
    return module;
}

static void *add_while_committing(void *data) {
    Race *race = data;
    while (atomic_load_explicit(&race->is_committing, memory_order_relaxed)) {
        check(kiln_call(race->f, NULL, 0, NULL, 0));
        atomic_fetch_add_explicit(&race->calls, 1, memory_order_relaxed);
    }
    return NULL;
}

/* Goes back and forth between two layouts, while the callers never rest. */
static void race_with_carries(kiln_engine *engine, kiln_load_options *options) {
    Race race = {.is_committing = true};
    kiln_load_options_on_carry(options, carry_tally, NULL);
    load_tally(engine, options, 1);
    kiln_module *module = load_tally(engine, options, 2);
    check(kiln_lookup(module, "add", &race.f));
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        require(pthread_create(&threads[i], NULL, add_while_committing, &race) == 0, "it starts");
    for (int i = 0; i < CARRIES; i++) {
        for (long before = race.calls; race.calls == before;)
            usleep(100);
        check(kiln_revert(module, options));
    }
    race.is_committing = false;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    kiln_value view;
    check(kiln_global(module, "tally", &view));
    require(*last_of(&view) == race.calls, "a global loses no update to being carried");
    kiln_value_release(&view);
}

/* Gives its number, from the code and from a constant, and a weight that is always 7. */
static const char shipped[] =
    "memref.global constant @weight : memref<i32>\n"
    "func.func @f() -> (tensor<32xi32>, i32, i32) {\n"
    "  %%x = arith.constant dense<%d> : tensor<32xi32>\n %%n = arith.constant %d : i32\n"
    "  %%weight = memref.get_global @weight : memref<i32>\n"
    "  %%w = memref.load %%weight[] : memref<i32>\n"
    "  return %%x, %%n, %%w : tensor<32xi32>, i32, i32 }";

/* In place, so that each mapping of it must be copied. */
static void save_weights(void) {
    static const char header[] =
        "{\"weight\": {\"dtype\": \"I32\", \"shape\": [], \"data_offsets\": [0,4]}}";
    uint64_t length = strlen(header);
    FILE *file = fopen("weights", "w");
    require(file && fwrite(&length, sizeof length, 1, file) && fwrite(header, length, 1, file) &&
                fwrite(&(int32_t){7}, sizeof(int32_t), 1, file) && fclose(file) == 0,
            "the weights are saved");
}

static kiln_load_options *options_with_weights(void) {
    kiln_load_options *options;
    check(kiln_load_options_create(&options));
    check(kiln_load_options_set(options, KILN_OPT_LEVEL, 0));
    check(kiln_load_options_bind_file(options, "weights"));
    return options;
}

/* Both go by the name "shipped". */
static void export_or_load(Race *race, bool exports, int number) {
    char text[sizeof shipped + 16];
    size_t length = (size_t)snprintf(text, sizeof text, shipped, 2 * number, number);
    check(exports ? kiln_export(race->engine, "shipped", text, length, race->options, "shipped")
                  : kiln_load(race->engine, "shipped", text, length, race->options, NULL));
}

static void *export_and_reload(void *data) {
    Race *race = data;
    for (int number = 1; number <= race->reloads; number++)
        export_or_load(race, number % 2, number);
    atomic_fetch_sub_explicit(&race->callers, 1, memory_order_relaxed);
    return NULL;
}

static bool is_exporting(Race *race) {
    return atomic_load_explicit(&race->callers, memory_order_relaxed) > 0;
}

static void *call_what_is_shipped(void *data) {
    Race *race = data;
    while (is_exporting(race)) {
        kiln_value results[3] = {0};
        check(kiln_call(race->f, NULL, 0, results, 3));
        check_whole(results[0].data, results[1].scalar.i32);
        require(results[2].scalar.i32 == 7, "a module keeps its weights");
        kiln_value_release(&results[0]);
        usleep(NAP_US / 10);
    }
    return NULL;
}

/* Two threads export to one file, or reload from text, while this one loads that file. */
static void race_with_exports(kiln_engine *engine, int count) {
    save_weights();
    Race race = {engine, .options = options_with_weights(), .reloads = count, .callers = 2};
    export_or_load(&race, true, 0);
    check(kiln_load_file(engine, "shipped", NULL, &race.front));
    check(kiln_lookup(race.front, "f", &race.f));
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        require(pthread_create(&threads[i], NULL, i < 2 ? export_and_reload : call_what_is_shipped,
                               &race) == 0,
                "it starts");
    while (is_exporting(&race)) {
        kiln_load_options *options = options_with_weights();
        check(kiln_load_file(engine, "shipped", options, NULL));
        kiln_load_options_destroy(options);
        usleep(NAP_US);
        save_weights();
    }
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    kiln_load_options_destroy(race.options);
    require(unlink("shipped") == 0 && unlink("weights") == 0, "the files are there");
}

int main(int argc, char **argv) {
    Race race = {.reloads = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 100};
    kiln_load_options *options;
    check(kiln_load_options_create(&options));
    check(kiln_load_options_set(options, KILN_OPT_LEVEL, 0));
    check(kiln_engine_create(NULL, &race.engine));
    load_version(&race, options, 0);
    check(kiln_lookup(race.front, "f", &race.f));

    char folder[] = "/tmp/kiln-race-XXXXXX";
    kiln_watch *watch = NULL;
    require(mkdtemp(folder) && chdir(folder) == 0, "a folder is made");
    pthread_t threads[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        require(pthread_create(&threads[i], NULL, call_until_the_last, &race) == 0, "it starts");
    for (int number = 1; number <= race.reloads; number++) {
        load_version(&race, options, number);
        if (number % 8 == 0)
            stir_background(race.engine, "watched", number, &watch);
    }
    for (int i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);

    unlink("watched");
    kiln_value calls;
    check(kiln_global(race.front, "calls", &calls));
    require(*(int64_t *)calls.data == race.calls, "a global loses no update to a reload");
    race_with_carries(race.engine, options);
    race_with_exports(race.engine, race.reloads / RELOADS_PER_EXPORT);
    require(rmdir(folder) == 0, "no export leaves a part of itself behind");
    require(kiln_collect(race.engine) == 0, "every old version is freed");
    printf("%ld calls during %d reloads\n", (long)race.calls, race.reloads);
    kiln_value_release(&calls);
    kiln_load_options_destroy(options);
    kiln_engine_destroy(race.engine);
    return 0;
}
