#include "tests/support/extender.h"

kiln_ir *ir;
char traced[1 << 16];

void stop_extender(void) {
    kiln_ir_destroy(ir);
    stop_host();
}

void open_ir(const char *text) {
    kiln_ir_destroy(ir);
    SUCCEEDS(kiln_ir_create(engine, "test.mlir", text, strlen(text), &ir));
}

const char *ir_text(void) { return kiln_ir_print(ir, kiln_ir_module(ir)); }

kiln_ir_op *first_op(const char *name) {
    kiln_ir_ops ops = kiln_ir_walk(ir, kiln_ir_module(ir), name);
    cr_assert(ops.count, "there is no '%s'", name);
    return ops.items[0];
}

kiln_function *load_ir_f(void) {
    kiln_module *module;
    SUCCEEDS(kiln_ir_load(ir, load_options, &module));
    return function_in(module, "f");
}

static void keep_trace(UNUSED void *user, const char *text, size_t length) {
    cr_assert(strlen(traced) + length < sizeof traced);
    strncat(traced, text, length);
}

const kiln_trace *test_trace(uint32_t flags, const char *passes) {
    static kiln_trace trace;
    trace = (kiln_trace){sizeof trace, flags, passes, .print = keep_trace};
    return &trace;
}
