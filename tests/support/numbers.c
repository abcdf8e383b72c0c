#include "tests/support/numbers.h"

#include <criterion/criterion.h>
#include <string.h>
#include <xxhash.h>

uint64_t next_random(uint64_t *seed) { return *seed = XXH3_64bits(seed, sizeof *seed); }

void must_succeed(kiln_error *error) {
    if (error)
        cr_assert_fail("%s", kiln_error_report(error));
}

kiln_module *load_for_cpu(kiln_engine *engine, const char *text, const char *cpu, int opt_level) {
    kiln_load_options *options;
    kiln_module *module;
    must_succeed(kiln_load_options_create(&options));
    must_succeed(kiln_load_options_set(options, KILN_OPT_LEVEL, opt_level));
    if (cpu)
        must_succeed(kiln_load_options_set_cpu(options, cpu));
    must_succeed(kiln_load(engine, "numbers", text, strlen(text), options, &module));
    kiln_load_options_destroy(options);
    return module;
}
