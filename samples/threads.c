/* Audio threads process blocks while the main thread swaps their kernel. Each has a context of its
 * own and supplies its result, so that a warm call takes no lock and allocates nothing.
 *
 * The kernel counts each voice's blocks in a global. Every version gives that a wider row for each
 * voice, with the count at its end, and carries the counts over while the voices play. */
#include "check.h"

#include <pthread.h>
#include <string.h>

enum { VOICES = 3, BLOCK = 256, LOUDEST = 5 };

typedef struct Voice {
    pthread_t thread;
    kiln_context *context;
    kiln_function *amplify;
    int64_t number, blocks, torn_blocks;
} Voice;

static kiln_module *load_with_gain(kiln_engine *engine, int gain) {
    char text[2048];
    snprintf(text, sizeof text,
             "!block = tensor<%dxf32>\n"
             "!state = memref<%dx%dxi64>\n"
             "memref.global @state : !state = dense<0>\n"
             "func.func @amplify(%%voice: index, %%in: !block) -> !block {\n"
             "  %%state = memref.get_global @state : !state\n"
             "  %%last = arith.constant %d : index\n"
             "  %%one = arith.constant 1 : i64\n"
             "  %%count = memref.load %%state[%%voice, %%last] : !state\n"
             "  %%next = arith.addi %%count, %%one : i64\n"
             "  memref.store %%next, %%state[%%voice, %%last] : !state\n"
             "  %%gain = arith.constant dense<%d.0> : !block\n"
             "  %%out = arith.mulf %%in, %%gain : !block\n"
             "  return %%out : !block\n"
             "}\n"
             "func.func @carry.state(%%old: memref<?x?xi64>) {\n"
             "  %%state = memref.get_global @state : !state\n"
             "  affine.for %%voice = 0 to %d {\n"
             "    %%count = affine.load %%old[%%voice, %d] : memref<?x?xi64>\n"
             "    affine.store %%count, %%state[%%voice, %d] : !state\n"
             "  }\n"
             "  return\n"
             "}\n",
             BLOCK, VOICES, gain + 1, gain, gain, VOICES, gain - 1, gain);
    kiln_module *module;
    check(kiln_load(engine, "effect", text, strlen(text), NULL, &module));
    return module;
}

static void *play_until_loudest(void *data) {
    Voice *voice = data;
    float in[BLOCK], out[BLOCK] = {0};
    for (int i = 0; i < BLOCK; i++)
        in[i] = 1;
    kiln_value inputs[] = {kiln_index(voice->number),
                           kiln_const_array(KILN_F32, in, 1, (int64_t[]){BLOCK})};
    kiln_value output = kiln_output(KILN_F32, out, 1, (int64_t[]){BLOCK});
    while (out[0] != LOUDEST) {
        check(kiln_call_in(voice->context, voice->amplify, inputs, 2, &output, 1));
        voice->blocks++;
        voice->torn_blocks += out[0] != out[BLOCK - 1];
    }
    return NULL;
}

int main(void) {
    kiln_engine *engine;
    kiln_function *amplify;
    check(kiln_engine_create(NULL, &engine));
    kiln_module *effect = load_with_gain(engine, 1);
    check(kiln_lookup(effect, "amplify", &amplify));

    Voice voices[VOICES];
    for (Voice *voice = voices; voice < voices + VOICES; voice++) {
        *voice = (Voice){.amplify = amplify, .number = voice - voices};
        check(kiln_context_create(engine, &voice->context));
        check(kiln_context_set(voice->context, KILN_THREAD_LIMIT, 1));
        if (pthread_create(&voice->thread, NULL, play_until_loudest, voice) != 0)
            check(kiln_error_create("cannot start a thread"));
    }
    for (int gain = 2; gain <= LOUDEST; gain++)
        load_with_gain(engine, gain);
    kiln_value state;
    check(kiln_global(effect, "state", &state));
    for (int i = 0; i < VOICES; i++) {
        pthread_join(voices[i].thread, NULL);
        const int64_t *row = (const int64_t *)state.data + i * state.strides[0];
        printf("voice %d reached gain %d with %ld torn blocks; it played %ld, and its state says "
               "%ld\n",
               i, LOUDEST, (long)voices[i].torn_blocks, (long)voices[i].blocks,
               (long)row[state.sizes[1] - 1]);
    }
    kiln_value_release(&state);
    printf("old versions still in use: %zu\n", kiln_collect(engine));
    kiln_engine_destroy(engine);
    return 0;
}
