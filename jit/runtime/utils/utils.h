/* Upstream's runner utilities. table.c gives each its names and types. */
#pragma once

#include "jit/runtime/builtin.h"
#include "jit/runtime/context.h"

typedef struct Utility {
    Builtin builtin;
    kiln_element element; /* what it reads its data as, whatever sign was declared */
    const char *text;     /* what it prints first */
} Utility;

static inline const Utility *utility_of(const BuiltinCall *call) {
    return (const Utility *)call->builtin;
}

static inline int64_t integer_argument(const BuiltinCall *call, size_t index) {
    int64_t value;
    memcpy(&value, call->arguments[index], sizeof value);
    return value;
}

static inline int return_integer(const BuiltinCall *call, int64_t value) {
    memcpy(call->results[0], &value, sizeof value);
    return 0;
}

/* print.c */

/* Collects text, so that the host's callback gets it in large pieces. */
typedef struct Writer {
    kiln_context *context;
    bool is_aside; /* no part of the program's results: for stderr, unless there is a callback */
    size_t length;
    char text[1024];
} Writer;

/* For at most a few numbers at a time. */
PRINTF_LIKE(2, 3) void write_format(Writer *writer, const char *format, ...);
void write_element(Writer *writer, kiln_element element, const char *bytes);
void write_layout(Writer *writer, const ArrayView *array);
void flush_writer(Writer *writer);
/* Of an f16, bf16, f32 or f64. */
double float_at(kiln_element element, const char *bytes);

int run_print_text(const BuiltinCall *call);
int run_print_scalar(const BuiltinCall *call);
int run_print_string(const BuiltinCall *call);
int run_print_flops(const BuiltinCall *call);
int run_print_shape(const BuiltinCall *call);
int run_print_array(const BuiltinCall *call);

/* arrays.c */
int run_verify(const BuiltinCall *call);
int run_copy(const BuiltinCall *call);
int run_sort(const BuiltinCall *call);
/* Fails the call unless the argument is a dense array of rank 1. */
int dense_row_argument(const BuiltinCall *call, size_t index, ArrayView *out);

/* random.c */
int run_seed(const BuiltinCall *call);
int run_random(const BuiltinCall *call);
int run_drop_generator(const BuiltinCall *call);
int run_shuffle(const BuiltinCall *call);
