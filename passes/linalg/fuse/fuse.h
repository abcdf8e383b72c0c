/* What the steps of fusion share. fuse.c lists them. */
#pragma once

#include "dialects/linalg/linalg.h"
#include "dialects/tensor/tensor.h"

/* Ops that follow each other in a block, none of which changes memory or calls out. A generic can
 * be computed anywhere later in its run. */
typedef struct Run {
    Context *context;
    Block *block;
    Op *before, *after; /* the ops around it, which stay; NULL at either end of the block */
    Map nodes;
} Run;

/* A generic on tensors in the run. */
typedef struct Node {
    size_t size;       /* the ops in its body */
    size_t cost;       /* of one element */
    bool is_irregular; /* it has a map or an op that does not suit vectors */
    /* These three count in the producers that only it uses, since they will join it. */
    size_t total_cost;
    size_t streams; /* the inputs that are as large as its output */
    bool follows_reduction;
    size_t unplaced_uses;
    bool is_placed;
} Node;

static inline Op *first_in_run(const Run *run) {
    return run->before ? run->before->next : run->block->first;
}
static inline Op *last_in_run(const Run *run) {
    return run->after ? run->after->previous : run->block->last;
}
/* NULL for any other op, and for NULL. */
static inline Node *node_of(const Run *run, const Op *op) {
    return op ? map_get(&run->nodes, op) : NULL;
}
static inline void add_node(Run *run, const Op *generic) {
    map_put(&run->nodes, generic, NEW(run->context->scratch, Node));
}

/* Each result is a different loop, or 0. */
bool is_plain_map(AffineMap map);
/* Each operand is a tensor with such a map. */
bool has_plain_maps(const Structured *nest);
/* Whether a nest with this map touches no element twice. */
bool visits_once(AffineMap map);
/* Whether `value` is the one result of a generic in the run that computes each element at one
 * point of its loops. */
bool as_pointwise(const Run *run, const Value *value, Structured *out);
/* Whether a pointwise nest only rearranges, repeats or widens elements. */
bool is_view(const Structured *nest);
/* A size, taken from where it does not keep a generic alive. */
static inline Mixed size_at_origin(Builder *b, Value *tensor, size_t dim) {
    return mixed_size(b, first_destination(tensor), dim);
}

/* Makes the consumer compute what it read from input `position`, the result of `producer`. As with
 * nest_add_input, the consumer's op is left to be updated. */
void absorb(Structured *consumer, size_t position, const Structured *producer);
/* For an input whose elements are unused. Leaves empty tensors for any extents that it alone gave.
 */
void drop_input(Structured *nest, size_t position);

/* Brings a generic to the form that the other steps expect. */
void normalize(Run *run, Op *generic);

/* Makes an input that only adds or drops unit dimensions into the tensor behind it. */
void skip_unit_reshapes(Value **input, AffineMap *map);
/* Where an input is a reshaped result of a generic, gives the consumer the producer's loops and
 * reshapes its results instead. */
void sink_reshapes(Run *run, Op *consumer);
/* Replaces an expand_shape of a pointwise result by the producer with its loops split. */
Op *raise_expansion(Run *run, Op *expand, const Structured *producer);

/* Moves each generic down to its first user, if that is a generic too. */
void order_run(Run *run);
