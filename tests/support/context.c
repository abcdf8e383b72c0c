#include "tests/support/context.h"

#include "dialects/core/verify/verifier.h"
#include "dialects/registry.h"

typedef struct Run {
    void (*body)(Context *context);
    Context *context;
} Run;

static Status run_body(void *data) {
    const Run *run = data;
    run->body(run->context);
    return STATUS_OK;
}

void run_in_context(void (*body)(Context *context)) {
    Context *context = context_create(NULL, built_in_registry(), "test.mlir", text_of(""));
    cr_assert_eq(context_guard(context, run_body, &(Run){body, context}), STATUS_OK);
    context_destroy(context);
}

void expect_valid(const Op *op) {
    cr_assert_eq(verify(op), STATUS_OK, "%s", context_of(op)->diagnostics.error.message);
}

static Op *module_from(Context *context, const char *text) {
    Op *module;
    context->source = text_of(text);
    cr_assert_eq(parse_source(context, NULL, &module), STATUS_OK, "%s",
                 context->diagnostics.error.message);
    expect_valid(module);
    return module;
}

Op *first_op_of(Context *context, const char *text) {
    return body_of(module_from(context, text), 0)->first;
}

const Attr *attr_from(Context *context, const char *text) {
    const char *module = arena_printf(context->arena, "module attributes {my.a = %s} {}", text);
    return op_attr(module_from(context, module), "my.a");
}

const Type *type_from(Context *context, const char *text) { return attr_from(context, text)->type; }

static Value *find_value(Values values, const char *name) {
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->name && strcmp(values.items[i]->name, name) == 0)
            return values.items[i];
    return NULL;
}

Value *value_named(const Op *root, const char *name) {
    WALK (op, root) {
        Value *value = find_value(op->results, name);
        value = value ? value : find_value(arguments_of(op->block), name);
        if (value)
            return value;
    }
    cr_assert_fail("nothing is named %%%s", name);
    return NULL;
}
