/* Audio threads process blocks while the main thread swaps their kernel. Each has a context of its
 * own and supplies its result, so that a warm call takes no lock and allocates nothing. */
#include "check.h"

#include <pthread.h>
#include <string.h>

enum { VOICES = 3, BLOCK = 256, LOUDEST = 5 };

typedef struct Voice {
    pthread_t thread;
    kiln_context *context;
    kiln_function *amplify;
    int torn_blocks;
} Voice;

static kiln_module *load_with_gain(kiln_engine *engine, int gain) {
    char text[512];
    snprintf(text, sizeof text,
             "!block = tensor<%dxf32>\n"
             "func.func @amplify(%%in: !block) -> !block {\n"
             "  %%gain = arith.constant dense<%d.0> : !block\n"
             "  %%out = arith.mulf %%in, %%gain : !block\n"
             "  return %%out : !block\n"
             "}\n",
             BLOCK, gain);
    kiln_module *module;
    check(kiln_load(engine, "effect", text, strlen(text), NULL, &module));
    return module;
}

static void *play_until_loudest(void *data) {
    Voice *voice = data;
    float in[BLOCK], out[BLOCK] = {0};
    for (int i = 0; i < BLOCK; i++)
        in[i] = 1;
    kiln_value input = kiln_const_array(KILN_F32, in, 1, (int64_t[]){BLOCK});
    kiln_value output = kiln_output(KILN_F32, out, 1, (int64_t[]){BLOCK});
    while (out[0] != LOUDEST) {
        check(kiln_call_in(voice->context, voice->amplify, &input, 1, &output, 1));
        voice->torn_blocks += out[0] != out[BLOCK - 1];
    }
    return NULL;
}

int main(void) {
    kiln_engine *engine;
    kiln_function *amplify;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_lookup(load_with_gain(engine, 1), "amplify", &amplify));

    Voice voices[VOICES];
    for (Voice *voice = voices; voice < voices + VOICES; voice++) {
        *voice = (Voice){.amplify = amplify};
        check(kiln_context_create(engine, &voice->context));
        check(kiln_context_set(voice->context, KILN_THREAD_LIMIT, 1));
        if (pthread_create(&voice->thread, NULL, play_until_loudest, voice) != 0)
            check(kiln_error_create("cannot start a thread"));
    }
    for (int gain = 2; gain <= LOUDEST; gain++)
        load_with_gain(engine, gain);
    for (int i = 0; i < VOICES; i++) {
        pthread_join(voices[i].thread, NULL);
        printf("voice %d reached gain %d with %d torn blocks\n", i, LOUDEST, voices[i].torn_blocks);
    }
    printf("old versions still in use: %zu\n", kiln_collect(engine));
    kiln_engine_destroy(engine);
    return 0;
}
