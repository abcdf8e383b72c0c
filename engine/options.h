/* The settings of an engine and of a load. */
#pragma once

#include "engine/table.h"
#include "jit/runtime/error.h"
#include "jit/runtime/memory.h"
#include "passes/generic/trace.h"
#include "passes/load/fix.h"

struct kiln_engine_options {
    int64_t threads, cache_bytes, spare_bytes;
    char *cache_folder;
    Heap heap;
    kiln_print_callback print;
    void *print_user;
};

/* A function to expose, or the host's memory for a resource or global. */
typedef struct Binding {
    Named key;
    Allocation *memory; /* NULL for a function */
    kiln_value array;   /* as the host described it */
    const char *file;   /* of weights that it came from, or NULL; it lasts as long as `memory` */
    struct Binding *next;
} Binding;

/* Its key is the name of its resource. */
typedef struct FixedArgument {
    Named key;
    Fixing fixing;
    Allocation *memory; /* stands for the host's hold on a value; else NULL */
} FixedArgument;

typedef struct Settings {
    uint8_t opt_level;
    bool bounds_checks, refuses_raw_accesses, strict_fp, debug_info, perf_map, profile, verify_each,
        fixes_weights;
} Settings;

/* The host's part in a reload. */
typedef struct Reviewer {
    kiln_review_callback review;
    kiln_carry_callback carry;
    void *review_user, *carry_user;
} Reviewer;

/* Belongs to no engine, so its memory is the C library's. */
struct kiln_load_options {
    Settings settings;
    Reviewer reviewer;
    bool keeps_for_revert, watch_may_break, leaves_out_weights;
    char *cpu, *source_name;
    kiln_warning_callback warn;
    void *warn_user;
    TraceOptions trace;
    Binding *exposed, *bindings;
    Table bindings_by_name;
    const Fixing *fixings; /* those of `fixed` */
    Table fixed;           /* of FixedArgument */
};

extern const kiln_engine_options default_engine_options;
extern const kiln_load_options default_load_options;

static inline const char *source_name_of(const kiln_load_options *options, const char *module) {
    return options->source_name ? options->source_name : module;
}

/* Each is false when there is no memory. `memory` is retained, and replaces an earlier one. */
MUST_USE bool add_exposed(kiln_load_options *options, Text name);
MUST_USE bool add_binding(kiln_load_options *options, Text name, Allocation *memory,
                          const kiln_value *array, const char *file);
MUST_USE bool copy_bindings(kiln_load_options *to, const kiln_load_options *from);
/* Fills in the fixing's `resource` and `next`. */
MUST_USE bool add_fixing(kiln_load_options *options, Fixing fixing, Allocation *memory);
MUST_USE bool replace_string(char **string, const char *by);
MUST_USE bool set_trace(kiln_load_options *options, TraceOptions trace);

/* NULL when there is no memory. */
MUST_USE kiln_load_options *copy_load_options(const kiln_load_options *options);
void destroy_load_options(kiln_load_options *options);
