/* The least that a host does: load, look up, call. Run it beside blur.mlir.
 *
 *     cc embed.c $(pkg-config --cflags --libs kiln) -o embed && ./embed */
#include <kiln/kiln.h>

#include <stdio.h>
#include <stdlib.h>

static void check(kiln_error *error) {
    if (!error)
        return;
    fputs(kiln_error_report(error), stderr);
    kiln_error_free(error);
    exit(1);
}

int main(int argc, char **argv) {
    enum { HEIGHT = 2, WIDTH = 9 };
    float pixels[HEIGHT][WIDTH] = {{0, 0, 0, 0, 420}, {420}};

    kiln_engine *engine;
    kiln_module *module;
    kiln_function *blur;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_load_file(engine, argc > 1 ? argv[1] : "blur.mlir", NULL, &module));
    check(kiln_lookup(module, "blur", &blur));

    const int64_t sizes[] = {HEIGHT, WIDTH};
    kiln_value args[] = {kiln_array(KILN_F32, pixels, 2, sizes), kiln_i32(3)}, result = {0};
    check(kiln_call(blur, args, 2, &result, 1));

    const float *blurred = result.data;
    for (int64_t y = 0; y < result.sizes[0]; y++) {
        for (int64_t x = 0; x < result.sizes[1]; x++)
            printf("%4g", blurred[y * result.strides[0] + x * result.strides[1]]);
        putchar('\n');
    }
    kiln_value_release(&result);
    kiln_engine_destroy(engine);
    return 0;
}
