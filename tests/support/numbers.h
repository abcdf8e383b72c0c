/* What the tests of arithmetic share. */
#pragma once

#include <kiln/kiln.h>

#ifdef __x86_64__
#define OLDEST_CPU "x86-64"
#else
#define OLDEST_CPU NULL
#endif

uint64_t next_random(uint64_t *seed);
void must_succeed(kiln_error *error);
/* Loads `text` in place of whatever this loaded before. A NULL `cpu` is the host. */
kiln_module *load_for_cpu(kiln_engine *engine, const char *text, const char *cpu, int opt_level);
