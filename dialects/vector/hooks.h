/* What the rows in ops.c refer to. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/core/text/syntax.h"
#include "dialects/vector/lanes.h"

/* syntax.c */
Status parse_vector_contract(Parser *parser, OpState *state);
void print_vector_contract(Printer *printer, const Op *op);
Status parse_vector_mask(Parser *parser, OpState *state);
void print_vector_mask(Printer *printer, const Op *op);
Status parse_vector_outerproduct(Parser *parser, OpState *state);
void print_vector_outerproduct(Printer *printer, const Op *op);
Status parse_vector_shuffle(Parser *parser, OpState *state);
void print_vector_shuffle(Printer *printer, const Op *op);
Status parse_vector_to_elements(Parser *parser, OpState *state);
Status parse_vector_from_elements(Parser *parser, OpState *state);
Status parse_vector_transfer_read(Parser *parser, OpState *state);
Status parse_vector_transfer_write(Parser *parser, OpState *state);
void print_vector_transfer(Printer *printer, const Op *op);

/* verify_lanes.c */
Status verify_vector_bitcast(const Op *op);
Status verify_vector_broadcast(const Op *op);
Status verify_vector_constant_mask(const Op *op);
Status verify_vector_create_mask(const Op *op);
Status verify_vector_deinterleave(const Op *op);
Status verify_vector_elements(const Op *op);
Status verify_vector_extract(const Op *op);
Status verify_vector_extract_slice(const Op *op);
Status verify_vector_insert(const Op *op);
Status verify_vector_insert_slice(const Op *op);
Status verify_vector_interleave(const Op *op);
Status verify_vector_print(const Op *op);
Status verify_vector_shape_cast(const Op *op);
Status verify_vector_shuffle(const Op *op);
Status verify_vector_transpose(const Op *op);
/* An error unless `value`, which the message calls `what`, has the type `wanted`. */
Status expect_value_type(const Op *op, const char *what, const Value *value, const Type *wanted);

/* verify_combining.c */
Status verify_vector_contract(const Op *op);
Status verify_vector_mask(const Op *op);
Status verify_vector_multi_reduction(const Op *op);
Status verify_vector_outerproduct(const Op *op);
Status verify_vector_reduction(const Op *op);
Status verify_vector_scan(const Op *op);

/* verify_memory.c */
Status verify_vector_access(const Op *op);
Status verify_vector_transfer(const Op *op);
Status verify_vector_type_cast(const Op *op);

/* folds.c */
Fold fold_moved_lanes(const Op *op);
Fold fold_vector_bitcast(const Op *op);
Fold fold_vector_extract(const Op *op);
Fold fold_vector_mask_bounds(const Op *op);
Fold fold_vector_shape_cast(const Op *op);
Fold fold_vector_step(const Op *op);
Match make_position_static(Rewriter *rw, Op *op);
Match drop_masked_off(Rewriter *rw, Op *op);

/* queries.c. The types are NULL where the operands admit none. */
const Type *shuffle_type(const Type *first, size_t count);
const Type *outerproduct_type(const Type *lhs, const Type *rhs);
/* Whether its last dimension has the stride 1. */
bool has_adjacent_lanes(const Type *memref);
/* A vector of that shape, or `element` itself for an empty one. */
const Type *vector_or_scalar(Ints shape, const Type *element);
/* The permutation map that a transfer's text may leave out; NULL if the ranks admit none. */
const Attr *default_transfer_map(const Type *base, const Type *vector);

/* interfaces.c */
extern const MemoryAccess load_access, maskedload_access, expandload_access, transfer_read_access,
    gather_access, store_access, maskedstore_access, compressstore_access, transfer_write_access,
    scatter_access, extract_access, insert_access;
extern const Bufferizable gather_on_buffers, scatter_on_buffers, transfer_read_on_buffers,
    transfer_write_on_buffers;
