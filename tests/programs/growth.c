/* Resident memory stays flat over reloads, released modules, engines and trapped calls: growth
 * [full]
 *
 * Growth is measured from a tenth of the way in. `full` runs ten times as long. */
#include "samples/check.h"

#include <string.h>
#include <unistd.h>

typedef struct Host {
    kiln_engine *engine;
    kiln_load_options *options;
    kiln_module *module;
} Host;

static long resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        exit(2);
    fclose(file);
    return strtol(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

/* Names, types and constants all differ from one number to the next. */
static void load_as(Host *host, const char *name, int number) {
    char text[1024];
    snprintf(text, sizeof text,
             "!g = memref<%dxf32>\n memref.global @g%d : !g = dense<%d.0>\n"
             "func.func private @expf(f32) -> f32\n"
             "func.func @f(%%i: index) -> memref<?xf32> {\n"
             "  %%g = memref.get_global @g%d : !g\n %%m = memref.alloc(%%i) : memref<?xf32>\n"
             "  %%x = memref.load %%g[%%i] : !g\n %%y = call @expf(%%x) : (f32) -> f32\n"
             "  memref.store %%y, %%g[%%i] : !g\n return %%m : memref<?xf32> }\n"
             "func.func @named%d() { return }",
             2 + number % 500, number, number, number, number);
    check(kiln_load_options_set(host->options, KILN_OPT_LEVEL, number % 16 ? 0 : 2));
    check(kiln_load(host->engine, name, text, strlen(text), host->options, &host->module));
}

static kiln_error *call(Host *host, int64_t index) {
    kiln_function *f;
    kiln_value argument = kiln_index(index), result = {0};
    check(kiln_lookup(host->module, "f", &f));
    kiln_error *error = kiln_call(f, &argument, 1, &result, 1);
    kiln_value_release(&result);
    return error;
}

static void reload_and_call(Host *host, int number) {
    load_as(host, "m", number);
    check(call(host, 1));
}

static void answer_a_query(Host *host, int number) {
    Host own = *host;
    char name[32];
    snprintf(name, sizeof name, "query %d", number);
    load_as(&own, name, number);
    check(call(&own, 1));
    check(kiln_module_release(own.module));
}

static void use_an_engine(Host *host, int number) {
    Host own = {.options = host->options};
    check(kiln_engine_create(NULL, &own.engine));
    reload_and_call(&own, number);
    check(kiln_load_in_background(own.engine, "aside", "", 0, host->options, NULL, NULL));
    kiln_engine_destroy(own.engine);
}

static void trap(Host *host, int number) {
    kiln_error *error = call(host, 1000 + number % 10000);
    if (kiln_error_code(error) != KILN_TRAP_OUT_OF_BOUNDS)
        exit(2);
    kiln_error_free(error);
}

int main(int argc, char **argv) {
    enum { MOST_GROWTH = 1000 * 1000 };
    static const struct {
        const char *name;
        void (*run)(Host *host, int number);
        int count;
    } trials[] = {{"reloads", reload_and_call, 1000},
                  {"released modules", answer_a_query, 400},
                  {"engines", use_an_engine, 50},
                  {"trapped calls", trap, 10000}};
    int scale = argc > 1 && strcmp(argv[1], "full") == 0 ? 10 : 1, status = 0;
    Host host;
    check(kiln_load_options_create(&host.options));
    check(kiln_engine_create(NULL, &host.engine));
    for (size_t t = 0; t < sizeof trials / sizeof *trials; t++) {
        int count = trials[t].count * scale;
        long before = 0;
        for (int number = 0; number < count; number++) {
            before = number == count / 10 ? resident_bytes() : before;
            trials[t].run(&host, number);
        }
        long growth = resident_bytes() - before;
        printf("%d %s: grew by %ld KB\n", count, trials[t].name, growth / 1000);
        status |= growth >= MOST_GROWTH;
    }
    kiln_load_options_destroy(host.options);
    kiln_engine_destroy(host.engine);
    return status;
}
