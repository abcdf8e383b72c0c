/* A host of kiln/ir.h, for the suites that test it. */
#pragma once

#include "kiln/ir.h"
#include "tests/support/host.h"

/* The module that `open_ir` opened last. */
extern kiln_ir *ir;

void stop_extender(void);
#define EXTENDER_SUITE(name)                                                                       \
    TestSuite(name, .init = start_host, .fini = stop_extender, .timeout = 60)

/* As "test.mlir", in place of the one before. */
void open_ir(const char *text);
const char *ir_text(void);
kiln_ir_op *first_op(const char *name);
/* The function @f of `ir`. */
kiln_function *load_ir_f(void);

#define HAS(text, words) cr_assert(strstr(text, words), "no \"%s\" in:\n%s", words, text)
#define LACKS(text, words) cr_assert(!strstr(text, words), "\"%s\" in:\n%s", words, text)
/* Makes the call, whose error must then be pending. */
#define IS_REFUSED(call, words)                                                                    \
    do {                                                                                           \
        call;                                                                                      \
        FAILS(kiln_ir_verify(ir), KILN_BAD_ARGUMENT, words);                                       \
    } while (0)

#define HOST_OP(...) {.size = sizeof(kiln_op_def), .name = __VA_ARGS__}
#define HOST_TYPE(...) {.size = sizeof(kiln_type_def), .name = __VA_ARGS__}
#define HOST_PASS(point, function) {sizeof(kiln_pass_def), #function, point, .run = function}
#define HOST_PATTERN(root, function) {sizeof(kiln_pattern), #function, root, .rewrite = function}
#define TARGET(...) {.size = sizeof(kiln_target), .name = __VA_ARGS__}
/* A field of a definition and its count: WITH_OPS(HOST_OP(...), ...) */
#define ROWS(field, count, Row, ...)                                                               \
    .field = (const Row[]){__VA_ARGS__}, .count = COUNT_OF(((const Row[]){__VA_ARGS__}))
#define WITH_OPS(...) ROWS(ops, op_count, kiln_op_def, __VA_ARGS__)
#define WITH_TYPES(...) ROWS(types, type_count, kiln_type_def, __VA_ARGS__)
#define WITH_PASSES(...) ROWS(passes, pass_count, kiln_pass_def, __VA_ARGS__)
#define WITH_CANONICALIZATIONS(...)                                                                \
    ROWS(canonicalizations, canonicalization_count, kiln_pattern, __VA_ARGS__)
#define WITH_PATTERNS(...) ROWS(patterns, pattern_count, kiln_pattern, __VA_ARGS__)
#define WITH_TARGETS(...) ROWS(targets, target_count, kiln_target, __VA_ARGS__)

#define DEFINE(...)                                                                                \
    kiln_define_dialect(                                                                           \
        engine, &(kiln_dialect_def){.size = sizeof(kiln_dialect_def), .name = __VA_ARGS__})
#define CONVERT(ir, ...)                                                                           \
    kiln_ir_convert(ir, &(kiln_conversion){.size = sizeof(kiln_conversion), __VA_ARGS__})
#define REWRITE(ir, ...)                                                                           \
    kiln_ir_rewrite(ir, (const kiln_pattern[]){__VA_ARGS__},                                       \
                    COUNT_OF(((const kiln_pattern[]){__VA_ARGS__})))

/* All that the traces from `test_trace` have printed. */
extern char traced[1 << 16];
const kiln_trace *test_trace(uint32_t flags, const char *passes);
