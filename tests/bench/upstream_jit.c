/* upstream_jit PIPELINE OPT_LEVEL FUNCTION RUNS < TEXT
 *
 * Prints the least wall and CPU seconds that upstream's C API takes from text to a callable
 * function. The context is made once, as a host would. */
#include <mlir-c/ExecutionEngine.h>
#include <mlir-c/Pass.h>
#include <mlir-c/RegisterEverything.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void complain(MlirStringRef text, void *stream) {
    fwrite(text.data, 1, text.length, stream);
}

static MlirStringRef ref(const char *text) { return mlirStringRefCreateFromCString(text); }

static MlirContext create_context(void) {
    MlirDialectRegistry registry = mlirDialectRegistryCreate();
    mlirRegisterAllDialects(registry);
    mlirRegisterAllPasses();
    MlirContext context = mlirContextCreateWithRegistry(registry, false);
    mlirRegisterAllLLVMTranslations(context);
    return context;
}

int main(int argc, char **argv) {
    char *text = NULL;
    size_t room = 0;
    if (argc != 5 || getdelim(&text, &room, '\0', stdin) < 0)
        return 2;
    MlirContext context = create_context();
    MlirPassManager passes = mlirPassManagerCreate(context);
    MlirOpPassManager root = mlirPassManagerGetAsOpPassManager(passes);
    if (mlirLogicalResultIsFailure(mlirParsePassPipeline(root, ref(argv[1]), complain, stderr)))
        return 2;

    int level = (int)strtol(argv[2], NULL, 10);
    double wall = INFINITY, cpu = INFINITY;
    for (long runs = strtol(argv[4], NULL, 10); runs > 0; runs--) {
        double wall_start = seconds_on(CLOCK_MONOTONIC);
        double cpu_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        MlirModule module = mlirModuleCreateParse(context, ref(text));
        if (mlirModuleIsNull(module) || mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(
                                            passes, mlirModuleGetOperation(module))))
            return 1;
        MlirExecutionEngine engine = mlirExecutionEngineCreate(module, level, 0, 0, false, false);
        if (mlirExecutionEngineIsNull(engine) || !mlirExecutionEngineLookup(engine, ref(argv[3])))
            return 1;
        wall = fmin(wall, seconds_on(CLOCK_MONOTONIC) - wall_start);
        cpu = fmin(cpu, seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_start);
        mlirExecutionEngineDestroy(engine);
        mlirModuleDestroy(module);
    }
    printf("%f %f\n", wall, cpu);
    free(text);
    return 0;
}
