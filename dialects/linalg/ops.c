/* The linalg dialect's table. */
#include "dialects/linalg/form.h"

#include "dialects/core/text/printer.h"
#include "dialects/linalg/interfaces.h"

const EnumDef iterator_enum = {
    .name = "iterator-type",
    .mnemonic = "linalg.iterator_type",
    .cases = (const struct EnumCase[]){{"parallel", ITERATOR_PARALLEL},
                                       {"reduction", ITERATOR_REDUCTION},
                                       {0}},
};

static const EnumDef cast_enum = {
    .name = "type-fn",
    .mnemonic = "linalg.type_fn",
    .cases = (const struct EnumCase[]){{"cast_signed", CAST_SIGNED},
                                       {"cast_unsigned", CAST_UNSIGNED},
                                       {0}},
};

static const struct EnumCase functions[] = {
    {"exp", FN_EXP},
    {"log", FN_LOG},
    {"abs", FN_ABS},
    {"ceil", FN_CEIL},
    {"floor", FN_FLOOR},
    {"negf", FN_NEGF},
    {"reciprocal", FN_RECIPROCAL},
    {"round", FN_ROUND},
    {"sqrt", FN_SQRT},
    {"rsqrt", FN_RSQRT},
    {"square", FN_SQUARE},
    {"tanh", FN_TANH},
    {"erf", FN_ERF},
    {"add", FN_ADD},
    {"sub", FN_SUB},
    {"mul", FN_MUL},
    {"div", FN_DIV},
    {"div_unsigned", FN_DIV_UNSIGNED},
    {"max_signed", FN_MAX_SIGNED},
    {"min_signed", FN_MIN_SIGNED},
    {"max_unsigned", FN_MAX_UNSIGNED},
    {"min_unsigned", FN_MIN_UNSIGNED},
    {"powf", FN_POWF},
    {"select", FN_SELECT},
    {0},
};

const EnumDef elementwise_kind_enum = {
    .name = "elementwise-kind", .mnemonic = "linalg.elementwise_kind", .cases = functions};

static bool is_ranked_array(const Type *type) { return is_array(type) && !type->is_unranked; }
static bool is_input(const Type *type) { return !is_array(type) || !type->is_unranked; }

static bool is_iterator_list(const Attr *attr) {
    for (size_t i = 0; i < attr->items.count; i++)
        if (attr->items.items[i]->enum_def != &iterator_enum)
            return false;
    return attr->kind == ATTR_ARRAY;
}

static bool is_window_steps(const Attr *attr) {
    return attr->kind == ATTR_DENSE && rank_of(attr->type) == 1 &&
           attr->type->element == int_type(attr->context, 64);
}

static const Rule rules[] = {
    {"ranked-array", "a ranked tensor or memref", .admits_type = is_ranked_array},
    {"input", "a scalar, or a ranked tensor or memref", .admits_type = is_input},
    {"iterators", "an array of iterator types", .admits_attr = is_iterator_list},
    {"window-steps", "dense i64 elements of rank 1", .admits_attr = is_window_steps},
    {0},
};

static Fold fold_index(const Op *op) {
    Structured nest;
    if (parent_of(op) && as_structured(parent_of(op), &nest) &&
        static_loop_extent(&nest, (size_t)op_int(op, "dim", 0)) == 1)
        return fold_to_constant(index_attr(context_of(op), 0));
    return no_fold();
}

static Status parse_yield(Parser *parser, UNUSED OpState *state) {
    OperandList values = {0};
    TypeList types = {0};
    if (next_kind(parser) == TOKEN_VALUE)
        TRY(parse_operands(parser, BARE, &values));
    TRY(parse_attr_dict(parser));
    if (values.count) {
        TRY(expect(parser, ":"));
        TRY(parse_types(parser, BARE, &types));
    }
    return add_operands(parser, 0, values, TYPES_OF(types));
}

static void print_yield(Printer *printer, const Op *op) {
    if (op->operands.count)
        print(printer, " %V", op->operands);
    print_attr_dict(printer, op, NULL);
    if (op->operands.count)
        print(printer, " : %Y", op->operands);
}

#define ARRAYS "inputs: input..., outputs: ranked-array..."
#define ONE_TO_ONE "input: ranked-array, init: ranked-array"
#define MAPS_AND_CAST "indexing_maps: map-list?, cast: type-fn?"
#define WINDOW "strides: window-steps?, dilations: window-steps?"
#define TILING                                                                                     \
    "outer_dims_perm: i64-array?, inner_dims_pos: i64-array, static_inner_tiles: i64-array"
#define TILING_SYNTAX                                                                              \
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "             \
    "`inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) "               \
    "`into` $dest attr-dict `:` type($source) `->` type($dest)"

/* The last arguments are the fields of its Form. */
#define STRUCTURED(CODE, mnemonic, about, text, more_traits, operand_parts, attribute_parts, ...)  \
    [ROW(LINALG_##CODE)] = {                                                                       \
        .name = "linalg." mnemonic,                                                                \
        .summary = about,                                                                          \
        .traits =                                                                                  \
            OP_READS | OP_WRITES | OP_REGION_EFFECTS | OP_LOOP | OP_SINGLE_BLOCK | (more_traits),  \
        .operands = operand_parts,                                                                 \
        .results = "results: ranked-tensor...",                                                    \
        .attributes = attribute_parts,                                                             \
        .regions = "body",                                                                         \
        .parse = parse_##text,                                                                     \
        .print = print_##text,                                                                     \
        .verify = verify_structured,                                                               \
        .memory = &structured_memory,                                                              \
        .bufferize = &structured_on_buffers,                                                       \
        .check_shapes = check_structured,                                                          \
        .data = &(const Form){.family = __VA_ARGS__},                                              \
    }

#define NAMED_OP(CODE, name, about, attributes, ...)                                               \
    STRUCTURED(CODE, name, about, named, 0, ARRAYS, attributes, __VA_ARGS__)
#define POINTWISE(CODE, name, function, about)                                                     \
    NAMED_OP(CODE, name, about, NULL, FAMILY_POINTWISE, BODY_FUNCTION, function)
#define SPELT(CODE, name, about, attributes, body, function, loops, maps)                          \
    NAMED_OP(CODE, name, about, attributes, FAMILY_SPELT, body, function, loops, maps)
#define PRODUCT(CODE, name, about, attributes, loops, maps)                                        \
    SPELT(CODE, name, about, attributes, BODY_PRODUCT, FN_ADD, loops, maps)
#define QUANTIZED(CODE, name, about, attributes, loops, maps)                                      \
    SPELT(CODE, name, about, attributes, BODY_QUANTIZED, FN_ADD, loops, maps)
#define CONV(CODE, name, loops, maps)                                                              \
    PRODUCT(CODE, name, "Convolves, with strides and dilations.", WINDOW, loops, maps)
#define QUANTIZED_CONV(CODE, name, loops, maps)                                                    \
    QUANTIZED(CODE, name, "Convolves, less a zero point for each input.", WINDOW, loops, maps)
#define POOLING(CODE, name, function, loops, maps)                                                 \
    SPELT(CODE, name, "Reduces each window of the second input's shape.", WINDOW, BODY_POOL,       \
          function, loops, maps)

static const OpDef ops[] = {
    STRUCTURED(
        GENERIC, "generic", "Runs its body at each point of a loop nest.", generic, 0, ARRAYS,
        "indexing_maps: map-list, iterator_types: iterators, doc: string?, library_call: string?",
        FAMILY_GENERIC),
    STRUCTURED(MAP, "map", "Runs its body on each element.", primitive, 0,
               "inputs: ranked-array..., init: ranked-array", NULL, FAMILY_MAP),
    STRUCTURED(REDUCE, "reduce", "Combines the elements along some dimensions.", primitive,
               OP_EQUAL_GROUPS, "inputs: ranked-array..., inits: ranked-array...",
               "dimensions: i64-array", FAMILY_REDUCE),
    STRUCTURED(TRANSPOSE, "transpose", "Copies with the dimensions permuted.", primitive, 0,
               ONE_TO_ONE, "permutation: i64-array", FAMILY_TRANSPOSE, BODY_FORWARD),
    STRUCTURED(BROADCAST, "broadcast", "Repeats along new dimensions.", primitive, 0, ONE_TO_ONE,
               "dimensions: i64-array", FAMILY_BROADCAST, BODY_FORWARD),

    NAMED_OP(FILL, "fill", "Sets each element to a scalar.", NULL, FAMILY_POINTWISE, BODY_FORWARD),
    NAMED_OP(COPY, "copy", "Copies, converting each element.", "cast: type-fn?", FAMILY_POINTWISE,
             BODY_CONVERT),
    SPELT(FILL_RNG_2D, "fill_rng_2d", "Fills with pseudo-random numbers from a range and a seed.",
          NULL, BODY_RANDOM, FN_ADD, "mn", ",,,mn"),
    NAMED_OP(ELEMENTWISE, "elementwise", "Applies the function that `kind` names.",
             "kind: elementwise-kind, indexing_maps: map-list?", FAMILY_POINTWISE, BODY_FUNCTION,
             FN_BY_KIND),
    POINTWISE(ABS, "abs", FN_ABS, "Takes each element's magnitude."),
    POINTWISE(ADD, "add", FN_ADD, "Adds elements."),
    POINTWISE(CEIL, "ceil", FN_CEIL, "Rounds each element up."),
    POINTWISE(DIV, "div", FN_DIV, "Divides elements, as signed if they are integers."),
    POINTWISE(DIV_UNSIGNED, "div_unsigned", FN_DIV_UNSIGNED, "Divides elements as unsigned."),
    POINTWISE(ERF, "erf", FN_ERF, "Takes the error function of each element."),
    POINTWISE(EXP, "exp", FN_EXP, "Raises e to each element."),
    POINTWISE(FLOOR, "floor", FN_FLOOR, "Rounds each element down."),
    POINTWISE(LOG, "log", FN_LOG, "Takes each element's natural logarithm."),
    POINTWISE(MAX, "max", FN_MAX_SIGNED, "Takes the greater of each pair of elements."),
    POINTWISE(MIN, "min", FN_MIN_SIGNED, "Takes the lesser of each pair of elements."),
    POINTWISE(MUL, "mul", FN_MUL, "Multiplies elements."),
    POINTWISE(NEGF, "negf", FN_NEGF, "Negates each element."),
    POINTWISE(POWF, "powf", FN_POWF, "Raises elements to powers."),
    POINTWISE(RECIPROCAL, "reciprocal", FN_RECIPROCAL, "Divides 1 by each element."),
    POINTWISE(ROUND, "round", FN_ROUND, "Rounds each element, with halves away from zero."),
    POINTWISE(RSQRT, "rsqrt", FN_RSQRT, "Divides 1 by each element's square root."),
    POINTWISE(SELECT, "select", FN_SELECT, "Picks each element from one of two inputs."),
    POINTWISE(SQRT, "sqrt", FN_SQRT, "Takes each element's square root."),
    POINTWISE(SQUARE, "square", FN_SQUARE, "Squares each element."),
    POINTWISE(SUB, "sub", FN_SUB, "Subtracts elements."),
    POINTWISE(TANH, "tanh", FN_TANH, "Takes each element's hyperbolic tangent."),

    NAMED_OP(CONTRACT, "contract", "Sums products over the loops that the output lacks.",
             "indexing_maps: map-list, cast: type-fn?", FAMILY_CONTRACT, BODY_PRODUCT),
    PRODUCT(DOT, "dot", "Adds the dot product of two vectors.", NULL, "K", "K,K,"),
    PRODUCT(MATVEC, "matvec", "Adds a matrix times a vector.", NULL, "mK", "mK,K,m"),
    PRODUCT(VECMAT, "vecmat", "Adds a vector times a matrix.", NULL, "nK", "K,Kn,n"),
    PRODUCT(MATMUL, "matmul", "Adds a matrix product.", MAPS_AND_CAST, "mnK", "mK,Kn,mn"),
    PRODUCT(MMT4D, "mmt4d", "Adds a tiled matrix times the transpose of another.", NULL, "mnKijL",
            "mKiL,nKjL,mnij"),
    PRODUCT(BATCH_MATVEC, "batch_matvec", "Does a batch of matvecs.", NULL, "bmK", "bmK,bK,bm"),
    PRODUCT(BATCH_VECMAT, "batch_vecmat", "Does a batch of vecmats.", NULL, "bnK", "bK,bKn,bn"),
    PRODUCT(BATCH_MATMUL, "batch_matmul", "Does a batch of matmuls.", MAPS_AND_CAST, "bmnK",
            "bmK,bKn,bmn"),
    PRODUCT(BATCH_MMT4D, "batch_mmt4d", "Does a batch of mmt4ds.", NULL, "bmnKijL",
            "bmKiL,bnKjL,bmnij"),
    PRODUCT(BATCH_REDUCE_MATMUL, "batch_reduce_matmul", "Adds a batch of products to one matrix.",
            MAPS_AND_CAST, "BmnK", "BmK,BKn,mn"),
    QUANTIZED(QUANTIZED_MATMUL, "quantized_matmul",
              "Adds a matrix product, less a zero point for each input.", NULL, "mnK",
              "mK,Kn,,,mn"),
    QUANTIZED(QUANTIZED_BATCH_MATMUL, "quantized_batch_matmul",
              "Does a batch of quantized matmuls.", NULL, "bmnK", "bmK,bKn,,,bmn"),

    PRODUCT(CONV_1D, "conv_1d", "Convolves with a kernel.", NULL, "wW", "[wW],W,w"),
    CONV(CONV_1D_NCW_FCW, "conv_1d_ncw_fcw", "nfwCW", "nC[wW],fCW,nfw"),
    CONV(CONV_1D_NWC_WCF, "conv_1d_nwc_wcf", "nwfWC", "n[wW]C,WCf,nwf"),
    PRODUCT(CONV_2D, "conv_2d", "Convolves with a kernel.", NULL, "hwHW", "[hH][wW],HW,hw"),
    CONV(CONV_2D_NCHW_FCHW, "conv_2d_nchw_fchw", "nfhwCHW", "nC[hH][wW],fCHW,nfhw"),
    QUANTIZED_CONV(CONV_2D_NCHW_FCHW_Q, "conv_2d_nchw_fchw_q", "nfhwCHW", "nC[hH][wW],fCHW,,,nfhw"),
    CONV(CONV_2D_NGCHW_FGCHW, "conv_2d_ngchw_fgchw", "ngfhwCHW", "ngC[hH][wW],fgCHW,ngfhw"),
    CONV(CONV_2D_NGCHW_GFCHW, "conv_2d_ngchw_gfchw", "ngfhwCHW", "ngC[hH][wW],gfCHW,ngfhw"),
    QUANTIZED_CONV(CONV_2D_NGCHW_GFCHW_Q, "conv_2d_ngchw_gfchw_q", "ngfhwCHW",
                   "ngC[hH][wW],gfCHW,,,ngfhw"),
    CONV(CONV_2D_NHWC_FHWC, "conv_2d_nhwc_fhwc", "nhwfHWC", "n[hH][wW]C,fHWC,nhwf"),
    QUANTIZED_CONV(CONV_2D_NHWC_FHWC_Q, "conv_2d_nhwc_fhwc_q", "nhwfHWC", "n[hH][wW]C,fHWC,,,nhwf"),
    CONV(CONV_2D_NHWC_HWCF, "conv_2d_nhwc_hwcf", "nhwfHWC", "n[hH][wW]C,HWCf,nhwf"),
    QUANTIZED_CONV(CONV_2D_NHWC_HWCF_Q, "conv_2d_nhwc_hwcf_q", "nhwfHWC", "n[hH][wW]C,HWCf,,,nhwf"),
    CONV(CONV_2D_NHWGC_GFHWC, "conv_2d_nhwgc_gfhwc", "nhwgfHWC", "n[hH][wW]gC,gfHWC,nhwgf"),
    QUANTIZED_CONV(CONV_2D_NHWGC_GFHWC_Q, "conv_2d_nhwgc_gfhwc_q", "nhwgfHWC",
                   "n[hH][wW]gC,gfHWC,,,nhwgf"),
    PRODUCT(CONV_3D, "conv_3d", "Convolves with a kernel.", NULL, "dhwDHW", "[dD][hH][wW],DHW,dhw"),
    CONV(CONV_3D_NCDHW_FCDHW, "conv_3d_ncdhw_fcdhw", "nfdhwCDHW", "nC[dD][hH][wW],fCDHW,nfdhw"),
    CONV(CONV_3D_NDHWC_DHWCF, "conv_3d_ndhwc_dhwcf", "ndhwfDHWC", "n[dD][hH][wW]C,DHWCf,ndhwf"),
    QUANTIZED_CONV(CONV_3D_NDHWC_DHWCF_Q, "conv_3d_ndhwc_dhwcf_q", "ndhwfDHWC",
                   "n[dD][hH][wW]C,DHWCf,,,ndhwf"),
    CONV(DEPTHWISE_CONV_1D_NCW_CW, "depthwise_conv_1d_ncw_cw", "nwcW", "nc[wW],cW,ncw"),
    CONV(DEPTHWISE_CONV_1D_NWC_WC, "depthwise_conv_1d_nwc_wc", "nwcW", "n[wW]c,Wc,nwc"),
    CONV(DEPTHWISE_CONV_1D_NWC_WCM, "depthwise_conv_1d_nwc_wcm", "nwcmW", "n[wW]c,Wcm,nwcm"),
    CONV(DEPTHWISE_CONV_2D_NCHW_CHW, "depthwise_conv_2d_nchw_chw", "nhwcHW", "nc[hH][wW],cHW,nchw"),
    CONV(DEPTHWISE_CONV_2D_NHWC_HWC, "depthwise_conv_2d_nhwc_hwc", "nhwcHW", "n[hH][wW]c,HWc,nhwc"),
    QUANTIZED_CONV(DEPTHWISE_CONV_2D_NHWC_HWC_Q, "depthwise_conv_2d_nhwc_hwc_q", "nhwcHW",
                   "n[hH][wW]c,HWc,,,nhwc"),
    CONV(DEPTHWISE_CONV_2D_NHWC_HWCM, "depthwise_conv_2d_nhwc_hwcm", "nhwcmHW",
         "n[hH][wW]c,HWcm,nhwcm"),
    QUANTIZED_CONV(DEPTHWISE_CONV_2D_NHWC_HWCM_Q, "depthwise_conv_2d_nhwc_hwcm_q", "nhwcmHW",
                   "n[hH][wW]c,HWcm,,,nhwcm"),
    CONV(DEPTHWISE_CONV_3D_NCDHW_CDHW, "depthwise_conv_3d_ncdhw_cdhw", "ndhwDHWc",
         "nc[dD][hH][wW],cDHW,ncdhw"),
    CONV(DEPTHWISE_CONV_3D_NDHWC_DHWC, "depthwise_conv_3d_ndhwc_dhwc", "ndhwDHWc",
         "n[dD][hH][wW]c,DHWc,ndhwc"),
    CONV(DEPTHWISE_CONV_3D_NDHWC_DHWCM, "depthwise_conv_3d_ndhwc_dhwcm", "ndhwmDHWc",
         "n[dD][hH][wW]c,DHWcm,ndhwcm"),
    POOLING(POOLING_NCHW_MAX, "pooling_nchw_max", FN_MAX_SIGNED, "nchwHW", "nc[hH][wW],HW,nchw"),
    POOLING(POOLING_NCHW_SUM, "pooling_nchw_sum", FN_ADD, "nchwHW", "nc[hH][wW],HW,nchw"),
    POOLING(POOLING_NCW_MAX, "pooling_ncw_max", FN_MAX_SIGNED, "ncwW", "nc[wW],W,ncw"),
    POOLING(POOLING_NCW_SUM, "pooling_ncw_sum", FN_ADD, "ncwW", "nc[wW],W,ncw"),
    POOLING(POOLING_NDHWC_MAX, "pooling_ndhwc_max", FN_MAX_SIGNED, "ndhwcDHW",
            "n[dD][hH][wW]c,DHW,ndhwc"),
    POOLING(POOLING_NDHWC_MIN, "pooling_ndhwc_min", FN_MIN_SIGNED, "ndhwcDHW",
            "n[dD][hH][wW]c,DHW,ndhwc"),
    POOLING(POOLING_NDHWC_SUM, "pooling_ndhwc_sum", FN_ADD, "ndhwcDHW", "n[dD][hH][wW]c,DHW,ndhwc"),
    POOLING(POOLING_NHWC_MAX, "pooling_nhwc_max", FN_MAX_SIGNED, "nhwcHW", "n[hH][wW]c,HW,nhwc"),
    POOLING(POOLING_NHWC_MAX_UNSIGNED, "pooling_nhwc_max_unsigned", FN_MAX_UNSIGNED, "nhwcHW",
            "n[hH][wW]c,HW,nhwc"),
    POOLING(POOLING_NHWC_MIN, "pooling_nhwc_min", FN_MIN_SIGNED, "nhwcHW", "n[hH][wW]c,HW,nhwc"),
    POOLING(POOLING_NHWC_MIN_UNSIGNED, "pooling_nhwc_min_unsigned", FN_MIN_UNSIGNED, "nhwcHW",
            "n[hH][wW]c,HW,nhwc"),
    POOLING(POOLING_NHWC_SUM, "pooling_nhwc_sum", FN_ADD, "nhwcHW", "n[hH][wW]c,HW,nhwc"),
    POOLING(POOLING_NWC_MAX, "pooling_nwc_max", FN_MAX_SIGNED, "nwcW", "n[wW]c,W,nwc"),
    POOLING(POOLING_NWC_MAX_UNSIGNED, "pooling_nwc_max_unsigned", FN_MAX_UNSIGNED, "nwcW",
            "n[wW]c,W,nwc"),
    POOLING(POOLING_NWC_MIN, "pooling_nwc_min", FN_MIN_SIGNED, "nwcW", "n[wW]c,W,nwc"),
    POOLING(POOLING_NWC_MIN_UNSIGNED, "pooling_nwc_min_unsigned", FN_MIN_UNSIGNED, "nwcW",
            "n[wW]c,W,nwc"),
    POOLING(POOLING_NWC_SUM, "pooling_nwc_sum", FN_ADD, "nwcW", "n[wW]c,W,nwc"),

    [ROW(LINALG_INDEX)] =
        {
            .name = "linalg.index",
            .summary = "The position in one loop of the op that holds it.",
            .traits = OP_NO_EFFECTS | OP_PARENT_BOUND,
            .results = "result: index",
            .attributes = "dim: i64",
            .syntax = "$dim attr-dict `:` type($result)",
            .verify = verify_in_structured_body,
            .fold = fold_index,
            .cost = COST_FREE,
        },
    [ROW(LINALG_YIELD)] =
        {
            .name = "linalg.yield",
            .summary = "Gives an element of each output.",
            .traits = OP_NO_EFFECTS | OP_TERMINATOR,
            .operands = "values: any...",
            .parse = parse_yield,
            .print = print_yield,
            .verify = verify_in_structured_body,
            .memory = &yielded_memory,
        },
    [ROW(LINALG_SOFTMAX)] =
        {
            .name = "linalg.softmax",
            .summary = "Normalizes exponentials along one dimension.",
            .traits = OP_READS | OP_WRITES,
            .operands = "input: ranked-array, output: ranked-array",
            .results = "result: ranked-tensor...",
            .attributes = "dimension: i64",
            .syntax =
                "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` "
                "`outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
            .verify = verify_softmax,
            .memory = MEMORY_ACCESS(.usage = {USE_READ, USE_WRITE}),
            .bufferize = BUFFERIZABLE(.destination = IN_GROUP(STRUCTURED_OUTPUTS)),
            .check_shapes = check_copy,
        },
    [ROW(LINALG_PACK)] =
        {
            .name = "linalg.pack",
            .summary = "Lays a tensor out in tiles, padding the last ones.",
            .traits = OP_NO_EFFECTS | OP_MAY_TRAP,
            .operands = "source: ranked-tensor, dest: ranked-tensor, padding_value: any?, "
                        "inner_tiles: index...",
            .results = "result: same(dest)",
            .attributes = TILING,
            .syntax = "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) "
                      "`)`)? " TILING_SYNTAX,
            .verify = verify_tiling,
            .memory = MEMORY_ACCESS(.usage = {USE_READ, USE_WRITE}),
            .bufferize = BUFFERIZABLE(.destination = IN_GROUP(PACK_DEST)),
            .check_shapes = check_tiling,
        },
    [ROW(LINALG_UNPACK)] =
        {
            .name = "linalg.unpack",
            .summary = "Undoes a pack.",
            .traits = OP_NO_EFFECTS | OP_MAY_TRAP,
            .operands = "source: ranked-tensor, dest: ranked-tensor, inner_tiles: index...",
            .results = "result: same(dest)",
            .attributes = TILING,
            .syntax = "$source " TILING_SYNTAX,
            .verify = verify_tiling,
            .memory = MEMORY_ACCESS(.usage = {USE_READ, USE_WRITE}),
            .bufferize = BUFFERIZABLE(.destination = IN_GROUP(UNPACK_DEST)),
            .check_shapes = check_tiling,
        },
};

const Dialect linalg_dialect = {
    .name = "linalg",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = (const EnumDef *const[]){&iterator_enum, &cast_enum, &elementwise_kind_enum, NULL},
    .rules = rules,
    .canonicalizations = PATTERNS(linalg_patterns),
    .creates = "arith math complex tensor memref",
};
