/* What the two halves of lifting share: lift.c reads a body, and lift_indices.c its indices. */
#pragma once

#include "dialects/linalg/linalg.h"
#include "passes/schedule/kernel.h"

typedef struct Lifter {
    Builder b;
    Structured nest;
    Kernel *kernel;
    Map layouts;
    /* The op's loops, and then those in its body, in terms of the kernel's. */
    const AffineExpr *point[MAX_KERNEL_LOOPS];
    size_t point_count;
    int64_t extents[MAX_KERNEL_LOOPS], divisors[MAX_KERNEL_LOOPS]; /* as affine_find_split takes */
    size_t split_loop;
    int64_t split_size; /* not 0 once a split has been found that removes a division */
    Map nodes;          /* from a value to its node's number */
    Map exprs;          /* from an index to what it equals */
    ValueList symbols;
    bool is_planned; /* by the kernel graph, so bufferization has kept its reads and writes apart */
} Lifter;

/* Adds one of the op's loops, or one from its body. */
void add_op_loop(Lifter *lifter, size_t loop);
void add_loop(Lifter *lifter, Mixed extent, bool is_reduction);
/* Makes the split that has been found. */
void split_loop(Lifter *lifter);

void set_node(Lifter *lifter, const Value *value, size_t number);
size_t node_of(Lifter *lifter, Value *value);
/* Each says whether it has taken the op: as an affine index, or as a test of one's sign. */
bool lift_index_op(Lifter *lifter, const Op *op);
bool lift_sign_test(Lifter *lifter, const Op *op);

/* An access, and the node of what it lacks, or NO_NODE. */
typedef struct Address {
    Access access;
    size_t further;
} Address;

/* Both are false if the buffer's elements cannot be addressed. */
bool lift_operand(Lifter *lifter, size_t operand, Address *out);
bool lift_element(Lifter *lifter, Value *buffer, Values indices, Address *out);
