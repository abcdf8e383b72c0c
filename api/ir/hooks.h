/* Calls out to the host. */
#pragma once

#include "api/ir/handles.h"
#include "passes/hosts/hosts.h"

typedef struct HostOp {
    Bound bound;
    kiln_op_def def; /* for its hooks and its `user`; the strings are in the row */
    const DialectDefinition *dialect;
} HostOp;

typedef struct PassHook {
    HostPass pass;
    kiln_error *(*run)(void *user, kiln_ir *ir);
    void *user;
    const DialectDefinition *dialect;
} PassHook;

struct DialectDefinition {
    HostDialect host;
    LIST(kiln_type_def) types;
    LIST(const Dialect *) visible; /* itself, then those that it depends on */
};

/* Between these two the host runs, and nothing else may allocate: make its handles beforehand.
 * `hook` has its role, name and rights set. `near` is an op of the module, or NULL. The second
 * takes the error that the host returned, and gives that or any other that is pending. */
MUST_USE Status begin_hook(kiln_ir *ir, Hook *hook, const Op *near);
MUST_USE Status end_hook(kiln_ir *ir, kiln_error *returned);
/* Adds to the error a note of whose fault it is, unless `status` is STATUS_OK. */
MUST_USE Status blame_hook(kiln_ir *ir, const Hook *hook, Status status);

/* dialect_hooks.c: what a host's rows hold in place of the host's own functions. */
Status verify_host_op(const Op *op);
Fold fold_host_op(const Op *op);
Value *materialize_for_host(Builder *b, const Attr *constant, const Type *type);
Status find_machine_type(const Type *type, Location location, const Type **out);
Status run_host_pass(Pass *pass, Op *module);

/* patterns.c */
typedef struct PatternSet {
    const kiln_pattern *items;
    size_t count;
    void *user; /* for those that have none */
    const DialectDefinition *dialect;
    bool is_for_conversion;
} PatternSet;

/* In `arena`. */
MUST_USE Status read_patterns(kiln_ir *ir, Arena *arena, PatternSet given, Patterns *out);

/* reading.c: the ops that an op's or a dialect's name picks. */
typedef struct Pick {
    const OpInfo *op;
    const Dialect *dialect;
} Pick;

MUST_USE Status find_op_named(kiln_ir *ir, const char *name, const OpInfo **out);
/* Both are NULL, and so all are picked, if `name` is NULL. */
MUST_USE Status read_pick(kiln_ir *ir, const char *name, Pick *out);
