/* Fails each of the engine's allocations in turn, alone and together with all that follow it. A
 * step then gives its right answer or KILN_OUT_OF_MEMORY, what was loaded still works, and in the
 * end nothing has leaked. */
#include <criterion/criterion.h>
#include <ftw.h>
#include <glob.h>
#include <kiln/ir.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        kiln_error *error_ = (call);                                                               \
        if (error_)                                                                                \
            return error_;                                                                         \
    } while (0)

static struct {
    atomic_long live, countdown; /* the allocation that takes this to 0 fails */
    atomic_bool has_failed, stays_dry;
} heap;

static void *allocate(void *user, size_t bytes, size_t alignment) {
    (void)user;
    if (--heap.countdown == 0 || (heap.has_failed && heap.stays_dry)) {
        heap.has_failed = true;
        return NULL;
    }
    void *block;
    heap.live++;
    return posix_memalign(&block, alignment, bytes) == 0 ? memset(block, 0xa5, bytes) : NULL;
}

static void release(void *user, void *block) {
    (void)user;
    heap.live--;
    free(block);
}

static const char library_text[] = "memref.global @count : memref<i32> = dense<7>\n"
                                   "func.func @twice(%t: tensor<?xf32>) -> tensor<?xf32> {\n"
                                   "  %sum = arith.addf %t, %t : tensor<?xf32>\n"
                                   "  return %sum : tensor<?xf32>\n"
                                   "}\n"
                                   "func.func @seven() -> i32 {\n"
                                   "  %count = memref.get_global @count : memref<i32>\n"
                                   "  %n = memref.load %count[] : memref<i32>\n"
                                   "  return %n : i32\n"
                                   "}\n";

/* Gives 2 * (x * bound + start) + 1, through another module and the host. */
static const char model_text[] =
    "!v = tensor<?xf32>\n"
    "func.func private @twice(!v) -> !v\n"
    "func.func private @add_one(!v) -> !v\n"
    "func.func @model(%x: tensor<?x2xf32>, %start: !v) -> (!v, tensor<2xf32>) {\n"
    "  %bound = arith.constant dense_resource<bound> : tensor<2xf32>\n"
    "  %given = arith.constant dense_resource<given> : tensor<2xf32>\n"
    "  %p = linalg.matvec ins(%x, %bound : tensor<?x2xf32>, tensor<2xf32>) outs(%start : !v) -> "
    "!v\n"
    "  %q = call @twice(%p) : (!v) -> !v\n"
    "  %r = call @add_one(%q) : (!v) -> !v\n"
    "  vector.print str \"done\"\n"
    "  return %r, %given : !v, tensor<2xf32>\n"
    "}\n"
    "{-# dialect_resources: {builtin: {given: \"0x040000000000803F00000040\"}} #-}\n";

enum { ROWS = 1 << 16 }; /* enough for a second thread */

static kiln_engine_options *engine_options;
static kiln_load_options *model_options;
static kiln_context *context;
static kiln_engine *engine;
static kiln_module *library, *model;
static char folder[] = "/tmp/kiln-starved-XXXXXX";
static float matrix[ROWS][2], start = 3, answers[2 * ROWS];

static void must(kiln_error *error) { cr_assert_null(error, "%s", kiln_error_report(error)); }

static void discard(void *user, const char *text, size_t length) {
    (void)user, (void)text, (void)length;
}

static kiln_error *add_one(void *user, kiln_context *caller, const kiln_value *arguments,
                           size_t argument_count, kiln_value *results, size_t result_count) {
    (void)user, (void)argument_count, (void)result_count;
    TRY(kiln_allocate(caller, KILN_F32, 1, arguments->sizes, results));
    for (int64_t i = 0; i < arguments->sizes[0]; i++)
        ((float *)results->data)[i] = ((float *)arguments->data)[i * arguments->strides[0]] + 1;
    return NULL;
}

static kiln_error *create_engine(void) {
    kiln_engine_destroy(engine);
    engine = NULL;
    TRY(kiln_engine_create(engine_options, &engine));
    return kiln_define_callback(engine, "add_one", "(tensor<?xf32>) -> tensor<?xf32>", add_one,
                                NULL);
}

static kiln_error *load_library(void) {
    return kiln_load(engine, "library", library_text, strlen(library_text), NULL, &library);
}

static kiln_error *load_model(void) {
    return kiln_load(engine, "model", model_text, strlen(model_text), model_options, &model);
}

static kiln_error *replace_both(void) {
    kiln_draft *drafts[2];
    TRY(kiln_prepare(engine, "library", library_text, strlen(library_text), NULL, &drafts[0]));
    kiln_error *error =
        kiln_prepare(engine, "model", model_text, strlen(model_text), model_options, &drafts[1]);
    if (error)
        kiln_draft_destroy(drafts[0]);
    return error ? error : kiln_commit(engine, drafts, 2, NULL);
}

/* Frees an error that has the code, and passes any other on. */
static kiln_error *expect(kiln_code code, kiln_error *error) {
    cr_assert_not_null(error);
    if (kiln_error_code(error) != code)
        return error;
    kiln_error_free(error);
    return NULL;
}

static kiln_error *load_bad_texts(void) {
    TRY(expect(KILN_SYNTAX_ERROR, kiln_load(engine, "library", library_text, 20, NULL, NULL)));
    return expect(KILN_LINK_ERROR, kiln_load(engine, "library", "", 0, NULL, NULL));
}

typedef struct Outcome {
    sem_t is_known;
    kiln_code code;
} Outcome;

static void hear(void *user, kiln_module *module, const kiln_error *error) {
    Outcome *outcome = user;
    cr_expect_neq(module == NULL, error == NULL);
    outcome->code = kiln_error_code(error);
    sem_post(&outcome->is_known);
}

static kiln_error *load_in_background(void) {
    Outcome outcome;
    sem_init(&outcome.is_known, 0, 0);
    TRY(kiln_load_in_background(engine, "library", library_text, strlen(library_text), NULL, hear,
                                &outcome));
    sem_wait(&outcome.is_known);
    cr_assert(outcome.code == KILN_OK || (outcome.code == KILN_OUT_OF_MEMORY && heap.has_failed));
    return NULL;
}

static kiln_error *call_with(int64_t start_count, kiln_value first_result) {
    kiln_function *function;
    TRY(kiln_lookup(model, "model", &function));
    kiln_value arguments[] = {kiln_array(KILN_F32, matrix, 2, (int64_t[]){ROWS, 2}),
                              kiln_array(KILN_F32, &start, 1, &start_count)};
    kiln_value results[2] = {first_result};
    arguments[1].strides[0] = 0;
    TRY(context ? kiln_call_in(context, function, arguments, 2, results, 2)
                : kiln_call(function, arguments, 2, results, 2));
    float *last = (float *)results[0].data + (ROWS - 1) * results[0].strides[0];
    cr_assert_eq(*last, 2 * (4 * 10 + 5 * 100 + 3) + 1);
    cr_assert_eq(((float *)results[1].data)[1], 2);
    *last = 0;
    kiln_value_release(&results[0]);
    kiln_value_release(&results[1]);
    return NULL;
}

static kiln_error *call(void) { return call_with(ROWS, (kiln_value){0}); }

static kiln_error *call_into_strided_result(void) {
    kiln_value result = kiln_output(KILN_F32, answers, 1, (int64_t[]){ROWS});
    result.strides[0] = 2;
    return call_with(ROWS, result);
}

static kiln_error *trap_in_new_context(void) {
    TRY(kiln_context_create(engine, &context));
    kiln_error *error = expect(KILN_TRAP_SHAPE_MISMATCH, call_with(ROWS - 1, (kiln_value){0}));
    error = error ? error : call();
    kiln_context_destroy(context);
    context = NULL;
    return error;
}

static kiln_error *read_global(void) {
    kiln_function *seven;
    kiln_value value = {0};
    TRY(kiln_global(library, "count", &value));
    cr_assert_eq(*(int32_t *)value.data, 7);
    kiln_value_release(&value);
    TRY(kiln_lookup(library, "seven", &seven));
    TRY(kiln_call(seven, NULL, 0, &value, 1));
    cr_assert_eq(value.scalar.i32, 7);
    return NULL;
}

/* The array is copied, since it is reversed, and the load function needs a buffer of its own. */
static kiln_error *load_fixed(void) {
    static const char text[] =
        "!v = tensor<4096xf32>\n"
        "func.func @f(%w: !v, %i: index) -> f32 {\n"
        "  %e = tensor.empty() : !v\n"
        "  %s = linalg.softmax dimension(0) ins(%w : !v) outs(%e : !v) -> !v\n"
        "  %x = tensor.extract %s[%i] : !v\n"
        "  return %x : f32\n"
        "}\n";
    kiln_value weights = kiln_array(KILN_F32, matrix[4096], 1, (int64_t[]){4096});
    kiln_value at = kiln_index(5), result = {0};
    weights.strides[0] = -1;
    kiln_load_options *options;
    kiln_module *module;
    kiln_function *f;
    must(kiln_load_options_create(&options));
    must(kiln_load_options_fix(options, "f", 0, &weights, NULL, NULL));
    kiln_error *error = kiln_load(engine, "fixed", text, strlen(text), options, &module);
    kiln_load_options_destroy(options);
    TRY(error);
    TRY(kiln_lookup(module, "f", &f));
    TRY(kiln_call(f, &at, 1, &result, 1));
    cr_assert_eq(result.scalar.f32, 1.0F / 4096);
    return NULL;
}

static kiln_error *unload_model(void) { return kiln_unload(model); }

typedef kiln_error *(*Step)(void);

/* Whether the step came to its nth allocation. */
static bool starve(Step step, long nth, bool stays_dry) {
    heap.stays_dry = stays_dry;
    heap.countdown = nth;
    kiln_error *error = step();
    heap.countdown = 0;
    bool has_failed = atomic_exchange(&heap.has_failed, false);
    cr_assert(!error || (has_failed && kiln_error_code(error) == KILN_OUT_OF_MEMORY),
              "failing allocation %ld gave %s", nth, kiln_error_report(error));
    kiln_error_free(error);
    return has_failed;
}

/* A try may keep memory, such as a table's, so that the next has fewer allocations to come to. The
 * count then goes back by as many. `still_works` may be NULL. */
static void sweep(Step step, Step still_works) {
    long tries = 0, most_live = heap.live;
    for (long nth = 1;; nth++) {
        bool is_reached = starve(step, nth, false);
        if (!starve(step, nth, true) && !is_reached)
            break;
        cr_assert_lt(++tries, 2000, "each try leaks");
        if (still_works)
            must(still_works());
        if (heap.live > most_live)
            nth = nth > heap.live - most_live ? nth - (heap.live - most_live) : 0;
        most_live = heap.live > most_live ? heap.live : most_live;
    }
    must(step());
    cr_log_info("failed each of %ld allocations", tries);
}

static void start_up(void) {
    alarm(600); /* Criterion's own time limit leaks, which fails the sanitized run */
    static float bound[] = {10, 100};
    kiln_allocator allocator = {sizeof allocator, allocate, release, NULL};
    kiln_value weights = kiln_array(KILN_F32, bound, 1, (int64_t[]){2});
    matrix[ROWS - 1][0] = 4;
    matrix[ROWS - 1][1] = 5;
    must(kiln_engine_options_create(&engine_options));
    must(kiln_engine_options_set(engine_options, KILN_THREADS, 2));
    must(kiln_engine_options_set(engine_options, KILN_SPARE_BYTES, 0));
    must(kiln_engine_options_set_allocator(engine_options, &allocator));
    kiln_engine_options_on_print(engine_options, discard, NULL);
    must(kiln_load_options_create(&model_options));
    must(kiln_load_options_bind(model_options, "bound", &weights, NULL, NULL));
}

static void load_all(void) {
    must(create_engine());
    must(load_library());
    must(load_model());
}

static void finish(void) {
    kiln_engine_destroy(engine);
    kiln_engine_options_destroy(engine_options);
    kiln_load_options_destroy(model_options);
    cr_assert_eq(heap.live, 0, "%ld blocks have leaked", (long)heap.live);
}

TestSuite(starvation, .init = start_up);

Test(starvation, first_loads) {
    sweep(create_engine, NULL);
    sweep(load_library, NULL);
    sweep(load_model, read_global);
    must(call());
    finish();
}

Test(starvation, reloads_leave_the_old_code_running) {
    must(kiln_load_options_set(model_options, KILN_OPT_LEVEL, 0));
    load_all();
    sweep(replace_both, call);
    sweep(load_bad_texts, call);
    sweep(load_in_background, read_global);
    sweep(unload_model, read_global);
    finish();
}

Test(starvation, work_at_load) {
    must(create_engine());
    sweep(load_fixed, NULL);
    finish();
}

Test(starvation, calls) {
    load_all();
    sweep(call, NULL);
    sweep(call_into_strided_result, call);
    sweep(trap_in_new_context, call);
    sweep(read_global, NULL);
    finish();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static kiln_error *empty_cache_and_load(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    TRY(create_engine());
    return load_library();
}

Test(starvation, the_cache_is_written_and_read) {
    must(kiln_engine_options_set_cache(engine_options, mkdtemp(folder)));
    sweep(empty_cache_and_load, NULL);
    sweep(load_library, read_global);
    must(load_model());
    sweep(load_model, call);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    finish();
}

static char exported_path[sizeof folder + 8];
static kiln_load_options *export_options;

static kiln_error *export_library(void) {
    return kiln_export(engine, "library", library_text, strlen(library_text), export_options,
                       exported_path);
}

static kiln_error *load_exported_library(void) {
    return kiln_load_file(engine, exported_path, NULL, &library);
}

Test(starvation, a_module_is_exported_and_loaded) {
    (void)snprintf(exported_path, sizeof exported_path, "%s/m.so", mkdtemp(folder));
    must(kiln_load_options_create(&export_options));
    must(kiln_load_options_set(export_options, KILN_OPT_LEVEL, 0));
    must(create_engine());
    sweep(export_library, NULL);
    sweep(load_exported_library, NULL);
    must(load_model());
    sweep(load_exported_library, call);
    kiln_load_options_destroy(export_options);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    finish();
}

/* ---- Other formats and dialects ---- */

static struct {
    char bytes[1 << 16];
    size_t length;
    kiln_stage stage;
} input;

static kiln_error *emit_input(void) {
    return kiln_emit(engine, "input", input.bytes, input.length, model_options, input.stage,
                     discard, NULL);
}

/* Takes each file in the checkout that matches as far as the stage. */
static void sweep_files(const char *pattern, kiln_stage stage) {
    glob_t found;
    cr_assert_eq(chdir(getenv("KILN_SOURCE")), 0, "KILN_SOURCE must name the checkout");
    cr_assert_eq(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "rb");
        input.length = fread(input.bytes, 1, sizeof input.bytes, file);
        input.stage = stage;
        (void)fclose(file);
        sweep(emit_input, NULL);
    }
    globfree(&found);
}

static void start_quick_engine(void) {
    kiln_load_options_destroy(model_options);
    must(kiln_load_options_create(&model_options));
    must(kiln_load_options_set(model_options, KILN_OPT_LEVEL, 0));
    must(create_engine());
}

Test(starvation, bytecode_vhlo_stablehlo_and_tosa) {
    start_quick_engine();
    sweep_files("tests/fuzz/seeds/*.mlirbc", KILN_STAGE_MLIR);
    sweep_files("tests/fuzz/seeds/{row-sums,sorts}.mlirbc", KILN_STAGE_BUFFERIZED);
    sweep_files("tests/cases/ops/tosa/control.mlir", KILN_STAGE_BUFFERIZED);
    finish();
}

/* ---- Weights, in text and in exported modules ---- */

/* Gives 2 * w[i] + fixed[i] + bias[i]. The load function adds up the first two. */
static const char layer_text[] = "!v = tensor<2xf32>\n"
                                 "memref.global @bias : memref<2xf32>\n"
                                 "func.func @layer(%w: !v, %fixed: !v, %i: index) -> f32 {\n"
                                 "  %twice = stablehlo.add %w, %w : !v\n"
                                 "  %sum = tosa.add %twice, %fixed : (!v, !v) -> !v\n"
                                 "  %x = tensor.extract %sum[%i] : !v\n"
                                 "  %bias = memref.get_global @bias : memref<2xf32>\n"
                                 "  %b = memref.load %bias[%i] : memref<2xf32>\n"
                                 "  %y = arith.addf %x, %b : f32\n"
                                 "  return %y : f32\n"
                                 "}\n";

/* The header's odd length leaves the tensors unaligned, so that they are copied. */
static void bind_layer_weights(void) {
    static const char header[] =
        "{\"w\": {\"dtype\": \"F32\", \"shape\": [2], \"data_offsets\": [0, 8]},"
        " \"bias\": {\"dtype\": \"F32\", \"shape\": [2], \"data_offsets\": [8, 16]}}";
    static float weights[] = {1, 2, 10, 20}, fixed[] = {100, 200};
    uint64_t length = strlen(header);
    cr_assert_neq(length % sizeof(float), 0);
    FILE *file = fopen("weights", "wb");
    cr_assert(fwrite(&length, sizeof length, 1, file) && fwrite(header, length, 1, file) &&
              fwrite(weights, sizeof weights, 1, file) && fclose(file) == 0);
    must(kiln_load_options_bind_file(model_options, "weights"));
    kiln_value array = kiln_const_array(KILN_F32, fixed, 1, (int64_t[]){2});
    must(kiln_load_options_fix(model_options, "layer", 0, &array, NULL, NULL));
}

static kiln_error *call_layer(void) {
    kiln_function *layer;
    kiln_value at = kiln_index(1), result = {0};
    TRY(kiln_lookup(model, "layer", &layer));
    TRY(kiln_call(layer, &at, 1, &result, 1));
    cr_assert_eq(result.scalar.f32, 224);
    return NULL;
}

static kiln_error *load_layer(void) {
    return kiln_load(engine, "layer.so", layer_text, strlen(layer_text), model_options, &model);
}

static kiln_error *export_layer(void) {
    return kiln_export(engine, "layer", layer_text, strlen(layer_text), model_options,
                       exported_path);
}

static kiln_error *load_layer_as_exported(void) {
    return kiln_load_file(engine, "layer.so", NULL, &model);
}

static kiln_error *load_layer_with_weights(void) {
    return kiln_load_file(engine, "layer.so", model_options, &model);
}

Test(starvation, weights_and_fixed_arguments_are_loaded_and_exported) {
    cr_assert_eq(chdir(mkdtemp(folder)), 0);
    start_quick_engine();
    bind_layer_weights();
    must(kiln_load_options_set(model_options, KILN_OPT_LEVEL, 2));
    must(kiln_load_options_set_cpu(model_options, "native"));
    sweep(load_layer, NULL);
    must(call_layer());
    strcpy(exported_path, "layer.so");
    must(export_layer());
    sweep(load_layer_as_exported, call_layer);
    sweep(load_layer_with_weights, call_layer);
    must(kiln_load_options_set(model_options, KILN_OPT_LEVEL, 0));
    strcpy(exported_path, "layer.o");
    sweep(export_layer, NULL);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    finish();
}

/* ---- Drafts that carry state ---- */

/* The module carries @mine, the host carries @yours, and @lost is dropped with a warning. */
static const char state_text[] = "!t = memref<%dxi32>\n"
                                 "memref.global @mine : !t = dense<0>\n"
                                 "memref.global @yours : !t = dense<0>\n"
                                 "memref.global @lost%d : !t = dense<0>\n"
                                 "func.func @carry.mine(%%old: memref<?xi32>) {\n"
                                 "  %%new = memref.get_global @mine : !t\n"
                                 "  %%x = affine.load %%old[0] : memref<?xi32>\n"
                                 "  affine.store %%x, %%new[0] : !t\n"
                                 "  affine.store %%x, %%old[0] : memref<?xi32>\n"
                                 "  return\n"
                                 "}\n";

static kiln_error *carry_first(void *user, const char *name, const kiln_value *from,
                               const kiln_value *to) {
    (void)user, (void)name;
    *(int32_t *)to->data = *(int32_t *)from->data;
    return NULL;
}

static void ignore_warning(void *user, const kiln_error *warning) { (void)user, (void)warning; }

static int32_t *first_of(const char *name) {
    kiln_value view;
    must(kiln_global(model, name, &view));
    int32_t *first = view.data; /* which the module keeps */
    kiln_value_release(&view);
    return first;
}

static kiln_error *check_state(void) {
    cr_assert(*first_of("mine") == 3 && *first_of("yours") == 4);
    return NULL;
}

static kiln_error *commit_other_layout(void) {
    static int size = 1;
    char text[sizeof state_text];
    kiln_draft *draft;
    (void)snprintf(text, sizeof text, state_text, size, size);
    TRY(kiln_prepare(engine, "state", text, strlen(text), model_options, &draft));
    TRY(kiln_commit(engine, &draft, 1, &model));
    size = 3 - size;
    return NULL;
}

static kiln_error *revert_layout(void) { return kiln_revert(model, model_options); }

Test(starvation, state_survives_drafts_and_reverts) {
    start_quick_engine();
    kiln_load_options_on_carry(model_options, carry_first, NULL);
    kiln_load_options_on_warning(model_options, ignore_warning, NULL);
    must(commit_other_layout());
    *first_of("mine") = 3;
    *first_of("yours") = 4;
    sweep(commit_other_layout, check_state);
    sweep(revert_layout, check_state);
    finish();
}
