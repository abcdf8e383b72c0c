/* Views: ops whose result shows the elements of an operand, which is a tensor or a memref. */
#pragma once

#include "dialects/core/ir/ir.h"

/* dialects/memref has the functions that read the slice or the groups of such an op. */
typedef enum ViewKind {
    VIEW_NONE,
    VIEW_CAST,     /* the same sizes, of which its type says more or less */
    VIEW_EXPAND,   /* each dimension as a group of them */
    VIEW_COLLAPSE, /* each group of dimensions as one */
    VIEW_RESHAPE,  /* all of them, in order, with a shape that is known at run time */
    VIEW_SLICE,    /* a strided part */
    VIEW_STRIDED,  /* the memory behind it, with an offset, sizes and strides of its own */
    VIEW_BASE,     /* the start of that memory */
    VIEW_BYTES,    /* its bytes, as elements of another type */
    VIEW_OTHER,
} ViewKind;

/* An OP_VIEW that has none is a VIEW_OTHER. */
typedef struct ViewLike {
    ViewKind kind;
    /* What a result shows, or NULL. If unset, the first result shows the first operand. */
    Value *(*source)(const Value *result);
} ViewLike;

#define VIEW_OF_KIND(view_kind) (&(const ViewLike){.kind = (view_kind)})

/* `op` may be NULL. */
ViewKind view_kind(const Op *op);
/* The op that makes `value`, if that is a view of this kind; else NULL. */
static inline Op *defined_by_view(const Value *value, ViewKind kind) {
    return view_kind(value->op) == kind ? value->op : NULL;
}
/* Whether it is a cast, an expansion or a collapse. */
bool only_regroups(const Op *op);
/* The array whose memory `result` shows, whole or in part; or NULL. */
Value *viewed_by(const Value *result);

typedef LIST(Use *) UseList;

/* The uses of a memref and of all its views, but for those that make the views, in scratch memory.
 */
UseList uses_through_views(Value *buffer);
