/* What a host's dialect adds to the pipeline. */
#pragma once

#include "dialects/ids.h"
#include "passes/pass.h"

typedef enum PipelinePoint {
    POINT_NONE,
    POINT_START,
    POINT_BEFORE_BUFFERIZATION,
    POINT_AFTER_BUFFERIZATION,
} PipelinePoint;

typedef struct HostPass {
    PassDef def;
    PipelinePoint point;
} HostPass;

/* The `data` of each of its ops begins with this. */
typedef struct Bound {
    bool is_bound;         /* to the host function that has the op's name */
    const char *signature; /* or NULL */
} Bound;

/* Every dialect of a registry after the built-in ones is one of these. */
typedef struct HostDialect {
    Dialect dialect;
    const char *version; /* or NULL */
    LIST(const HostPass *) passes;
} HostDialect;

static inline bool has_host_dialects(Registry registry) {
    return registry.count > BUILT_IN_DIALECT_COUNT;
}
static inline const HostDialect *host_dialect(Registry registry, size_t id) {
    return (const HostDialect *)registry.dialects[id];
}
static inline bool is_hosts(const Op *op) { return op->code >= FIRST_CODE(BUILT_IN_DIALECT_COUNT); }

/* `type` with each host's type in it replaced by its machine form. */
MUST_USE Status machine_form_of(const Type *type, Location location, const Type **out);

/* The first lowers the types and bound ops that bufferization must see through, and the second all
 * the rest. Each refuses any other host's op that can go no further. */
extern const PassDef lower_host_arrays_pass, lower_hosts_pass;
