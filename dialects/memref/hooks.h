/* The hooks that the rows in memref.c name. */
#pragma once

#include "dialects/core/text/syntax.h"
#include "dialects/memref/shared.h"

/* verify.c */
Status verify_alloc(const Op *op);
Status verify_alloca_scope(const Op *op);
Status verify_assume_alignment(const Op *op);
Status verify_atomic_rmw(const Op *op);
Status verify_distinct_objects(const Op *op);
Status verify_generic_atomic_rmw(const Op *op);
Status verify_get_global(const Op *op, const Op *definition);
Status verify_memory_space_cast(const Op *op);
Status verify_memref_cast(const Op *op);
Status verify_memref_collapse(const Op *op);
Status verify_memref_copy(const Op *op);
Status verify_memref_expansion(const Op *op);
Status verify_memref_global(const Op *op);
Status verify_memref_load(const Op *op);
Status verify_memref_store(const Op *op);
Status verify_memref_transpose(const Op *op);
Status verify_metadata(const Op *op);
Status verify_memref_prefetch(const Op *op);
Status verify_realloc(const Op *op);
Status verify_reinterpret_cast(const Op *op);
Status verify_subview(const Op *op);
Status verify_view(const Op *op);

/* syntax.c */
extern const Directive memref_directives[];
Status parse_alloca_scope(Parser *parser, OpState *state);
void print_alloca_scope(Printer *printer, const Op *op);
Status parse_distinct_objects(Parser *parser, OpState *state);
void print_distinct_objects(Printer *printer, const Op *op);

/* folds.c */
enum { MEMREF_PATTERN_COUNT = 12 };
extern const Pattern memref_patterns[MEMREF_PATTERN_COUNT];
Fold fold_memref_dim(const Op *op);
Fold fold_memref_transpose(const Op *op);
