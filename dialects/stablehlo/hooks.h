/* What the rows of StableHLO call on. CHLO shares much of it. */
#pragma once

#include "dialects/core/text/records.h"
#include "dialects/core/text/syntax.h"
#include "dialects/stablehlo/stablehlo.h"

/* attributes.c */
extern const struct EnumCase hlo_directions[], hlo_compare_types[], hlo_precisions[];
extern const EnumDef hlo_precision, hlo_accuracy_mode;
extern const EnumDef *const hlo_enums[];
extern const RecordDef hlo_dot_record, hlo_algorithm_record, hlo_gather_record, hlo_scatter_record,
    hlo_conv_record, hlo_channel_record, hlo_accuracy_record, hlo_alias_record;
extern const RecordDef *const hlo_records[];

#define BARE_ENUM(rule, mnemonic_, cases_)                                                         \
    {.name = (rule), .mnemonic = (mnemonic_), .cases = (cases_), .is_bare = true}
#define DOT_FIELDS                                                                                 \
    FIELD(DotDims, lhs_batching_dimensions, FIELD_INTEGERS),                                       \
        FIELD(DotDims, rhs_batching_dimensions, FIELD_INTEGERS),                                   \
        FIELD(DotDims, lhs_contracting_dimensions, FIELD_INTEGERS),                                \
        FIELD(DotDims, rhs_contracting_dimensions, FIELD_INTEGERS)

typedef struct ResultAccuracy {
    double atol, rtol;
    int64_t ulps;
    const Attr *mode;
} ResultAccuracy;

/* rules.c */
extern const Rule hlo_rules[];
bool is_hlo_tensor(const Type *type);
Status refuse_quantized_or_unranked(const Op *op);

/* syntax.c */
extern const Directive hlo_directives[];
Status parse_hlo_constant(Parser *parser, OpState *state);

/* syntax_regions.c */
Status parse_hlo_reduce(Parser *parser, OpState *state);
void print_hlo_reduce(Printer *printer, const Op *op);
Status parse_hlo_while(Parser *parser, OpState *state);
void print_hlo_while(Printer *printer, const Op *op);
bool hlo_while_changes_types(const Op *op);

/* syntax_convolution.c */
Status parse_conv_dims(Parser *parser, const Attr **out);
void print_conv_dims(Printer *printer, const Attr *record);
Status parse_window(Parser *parser, Slot *const *slots);
void print_window(Printer *printer, const Op *op, Slot *const *slots);

/* verify_elementwise.c */
Status verify_hlo_same_types(const Op *op);
Status verify_hlo_same_shapes(const Op *op);
Status verify_hlo_approximation(const Op *op);
Status verify_hlo_real_part(const Op *op);
Status verify_hlo_complex(const Op *op);
Status verify_hlo_compare(const Op *op);
Status verify_hlo_select(const Op *op);
Status verify_hlo_clamp(const Op *op);
Status verify_hlo_bitcast(const Op *op);
Status verify_hlo_reduce_precision(const Op *op);
Status verify_hlo_rng(const Op *op);
Status verify_hlo_rng_bits(const Op *op);

/* verify_shapes.c */
Status verify_hlo_constant(const Op *op);
Status verify_hlo_iota(const Op *op);
Status verify_hlo_broadcast(const Op *op);
Status verify_hlo_broadcast_in_dim(const Op *op);
Status verify_hlo_reshape(const Op *op);
Status verify_hlo_transpose(const Op *op);
Status verify_hlo_reverse(const Op *op);
Status verify_hlo_concatenate(const Op *op);
Status verify_hlo_pad(const Op *op);
Status verify_hlo_dynamic_pad(const Op *op);
Status verify_hlo_get_size(const Op *op);
Status verify_hlo_set_size(const Op *op);

/* verify_indexing.c */
Status verify_hlo_slice(const Op *op);
Status verify_hlo_dynamic_slice(const Op *op);
Status verify_hlo_real_dynamic_slice(const Op *op);
Status verify_hlo_update_slice(const Op *op);
Status verify_hlo_gather(const Op *op);
Status verify_hlo_scatter(const Op *op);
Status verify_hlo_index_select(const Op *op);

/* verify_algebra.c */
Status verify_hlo_dot(const Op *op);
Status verify_hlo_einsum(const Op *op);
Status verify_hlo_cholesky(const Op *op);
Status verify_hlo_triangular_solve(const Op *op);
Status verify_hlo_fft(const Op *op);
Status verify_hlo_batch_norm(const Op *op);

/* verify_windows.c */
Status verify_hlo_convolution(const Op *op);
Status verify_hlo_reduce_window(const Op *op);
Status verify_hlo_select_and_scatter(const Op *op);

/* verify_regions.c */
Status verify_hlo_reduce(const Op *op);
Status verify_hlo_map(const Op *op);
Status verify_hlo_sort(const Op *op);
Status verify_hlo_branches(const Op *op);
Status verify_hlo_while(const Op *op);

/* verify_calls.c */
Status verify_hlo_tuple(const Op *op);
Status verify_hlo_tuple_element(const Op *op);
Status verify_hlo_barrier(const Op *op);
Status verify_hlo_custom_call(const Op *op);
Status verify_hlo_decomposition(const Op *op, const Op *definition);

/* verify_collectives.c */
Status verify_hlo_all_gather(const Op *op);
Status verify_hlo_all_reduce(const Op *op);
Status verify_hlo_all_to_all(const Op *op);
Status verify_hlo_reduce_scatter(const Op *op);
Status verify_hlo_exchange(const Op *op);
