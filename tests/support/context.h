/* For tests of the IR itself. */
#pragma once

#include "dialects/core/edit/builder.h"

#include <criterion/criterion.h>

/* A test whose body runs under the guard of `context`, which has kiln's own dialects. */
#define IR_TEST(suite, name)                                                                       \
    static void suite##_##name##_body(Context *context);                                           \
    Test(suite, name) { run_in_context(suite##_##name##_body); }                                   \
    static void suite##_##name##_body(Context *context)

void run_in_context(void (*body)(Context *context));

/* Each fails the test unless the text is right. The first gives the module's first op. */
Op *first_op_of(Context *context, const char *text);
const Attr *attr_from(Context *context, const char *text);
const Type *type_from(Context *context, const char *text);

/* The result or argument within `root` that the text calls `%name`. */
Value *value_named(const Op *root, const char *name);
void expect_valid(const Op *op);
