/* Trains a small network to fit a curve, with no Python. Run it beside train.mlir, which is one
 * step of gradient descent as JAX exported it: see train.py. */
#include "check.h"

enum { POINTS = 32, HIDDEN = 16, WEIGHTS = 3, STEPS = 4000 };

int main(int argc, char **argv) {
    kiln_engine *engine;
    kiln_module *module;
    kiln_function *step;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_load_file(engine, argc > 1 ? argv[1] : "train.mlir", NULL, &module));
    check(kiln_lookup(module, "main", &step));

    float x[POINTS], y[POINTS], loss;
    for (int i = 0; i < POINTS; i++) {
        x[i] = 2.0F * (float)i / (POINTS - 1) - 1;
        y[i] = x[i] * x[i];
    }

    /* Each step reads one set of weights and writes the other. */
    float weights[2][WEIGHTS][HIDDEN];
    for (int i = 0; i < WEIGHTS * HIDDEN; i++)
        weights[0][i / HIDDEN][i % HIDDEN] = (float)(i * i % 23) / 11 - 1;

    for (int i = 0; i <= STEPS; i++) {
        /* JAX flattens tuples, so the function takes the weights, x and y, and returns the new
         * weights and the loss. */
        kiln_value args[WEIGHTS + 2], results[WEIGHTS + 1];
        for (int w = 0; w < WEIGHTS; w++) {
            args[w] = kiln_const_array(KILN_F32, weights[i % 2][w], 1, (int64_t[]){HIDDEN});
            results[w] = kiln_output(KILN_F32, weights[1 - i % 2][w], 1, (int64_t[]){HIDDEN});
        }
        args[WEIGHTS] = kiln_const_array(KILN_F32, x, 1, (int64_t[]){POINTS});
        args[WEIGHTS + 1] = kiln_const_array(KILN_F32, y, 1, (int64_t[]){POINTS});
        results[WEIGHTS] = kiln_output(KILN_F32, &loss, 0, NULL);
        check(kiln_call(step, args, WEIGHTS + 2, results, WEIGHTS + 1));
        if (i % (STEPS / 4) == 0)
            printf("step %4d: loss %.6f\n", i, loss);
    }
    kiln_engine_destroy(engine);
    return 0;
}
