/* A simulation that keeps running while its kernel is edited. Press Enter to end it.
 *
 *     build/samples/simulation samples/wave.mlir */
#include "check.h"

#include <poll.h>
#include <unistd.h>

enum { FRAME_MS = 30 };

/* On the engine's own thread. */
static void on_load(void *user, kiln_module *module, const kiln_error *error) {
    (void)user;
    fputs(module ? "reloaded\n" : kiln_error_report(error), stderr);
}

static void draw(const kiln_value *heights) {
    static const char shades[] = " .:-=+*#%@";
    if (heights->element != KILN_F32 || heights->rank != 1)
        return;
    for (int64_t i = 0; i < heights->sizes[0]; i++) {
        float height = ((const float *)heights->data)[i * heights->strides[0]];
        float size = height < 0 ? -height : height;
        putchar(shades[size < 1 ? (int)(size * 9) : 9]);
    }
    putchar('\n');
    fflush(stdout);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "wave.mlir";
    kiln_engine *engine;
    kiln_module *module;
    kiln_function *step;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_load_file(engine, path, NULL, &module));
    check(kiln_lookup(module, "step", &step));
    check(kiln_watch_file(engine, path, NULL, on_load, NULL, NULL));

    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    for (int64_t frame = 0; poll(&keyboard, 1, FRAME_MS) == 0; frame++) {
        kiln_value argument = kiln_index(frame), heights = {0};
        kiln_error *error = kiln_call(step, &argument, 1, &heights, 1);
        if (error) /* an edit that traps costs only frames, until it is mended */
            fputs(kiln_error_report(error), stderr);
        else
            draw(&heights);
        kiln_error_free(error);
        kiln_value_release(&heights);
    }
    kiln_engine_destroy(engine);
    return 0;
}
