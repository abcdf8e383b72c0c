#include "dialects/tensor/hooks.h"

#define CHECKED (OP_NO_EFFECTS | OP_MAY_TRAP)
#define WITH_ELEMENT_BODY (OP_REGION_EFFECTS | OP_MAY_TRAP | OP_SINGLE_BLOCK | OP_LOOP)
#define SLICE_INSERTION                                                                            \
    .operands = "source: ranked-tensor, dest: ranked-tensor, " SLICE_OPERANDS,                     \
    .attributes = SLICE_ATTRIBUTES,                                                                \
    .syntax = "$source `into` $dest" SLICE_SYNTAX "`:` type($source) `into` type($dest)",          \
    .verify = verify_insert_slice

static const MemoryAccess element_read = {
    .usage = {USE_READ},
    .pattern = REACHES_ELEMENT,
    .base = IN_GROUP(EXTRACT_TENSOR),
    .indices = IN_GROUP(EXTRACT_INDICES),
};
static const MemoryAccess element_write = {
    .usage = {USE_STORE, USE_WRITE},
    .pattern = REACHES_ELEMENT,
    .base = IN_GROUP(INSERT_DEST),
    .indices = IN_GROUP(INSERT_INDICES),
    .stored = IN_GROUP(INSERT_SCALAR),
};
static const Bufferizable slice_insertion = {
    .destination = IN_GROUP(INSERT_SLICE_DEST),
    .inserts_slice = true,
    .replace = bufferize_insert_slice,
};

/* clang-format off */
static const OpDef ops[] = {
    [ROW(TENSOR_BITCAST)] = {
        .name = "tensor.bitcast", .summary = "Reads each element's bits as another type.",
        .traits = CHECKED, .operands = "source: tensor", .results = "dest: tensor",
        .syntax = CAST_SYNTAX, .verify = verify_tensor_bitcast, .fold = fold_array_cast,
        .check_shapes = check_cast,
    },
    [ROW(TENSOR_CAST)] = {
        .name = "tensor.cast", .summary = "Says more or less about a tensor's shape.",
        .traits = CHECKED, .operands = "source: tensor", .results = "dest: tensor",
        .syntax = CAST_SYNTAX, .verify = verify_tensor_cast, .fold = fold_array_cast,
        .view = VIEW_OF_KIND(VIEW_CAST), .bufferize = BUFFERIZABLE(.replace = bufferize_cast),
        .check_shapes = check_cast,
        .rearrange = rearrange_cast,
    },
    [ROW(TENSOR_COLLAPSE_SHAPE)] = {
        .name = "tensor.collapse_shape", .summary = "Merges groups of dimensions into one each.",
        .traits = OP_NO_EFFECTS, .operands = "src: ranked-tensor",
        .results = "result: ranked-tensor", .attributes = "reassociation: i64-lists",
        .syntax = COLLAPSE_SYNTAX, .verify = verify_collapse, .fold = fold_reassociation,
        .view = VIEW_OF_KIND(VIEW_COLLAPSE),
        .bufferize = BUFFERIZABLE(.replace = bufferize_collapse),
        .rearrange = rearrange_collapse,
    },
    [ROW(TENSOR_CONCAT)] = {
        .name = "tensor.concat", .summary = "Joins tensors along one dimension.",
        .traits = CHECKED, .operands = "inputs: ranked-tensor...",
        .results = "result: ranked-tensor", .attributes = "dim: i64",
        .syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
        .verify = verify_concat, .fold = fold_concat,
        .check_shapes = check_concat,
        .rearrange = rearrange_concat,
    },
    [ROW(TENSOR_DIM)] = {
        .name = "tensor.dim", .summary = "Gives the size of one dimension.",
        .traits = OP_NO_EFFECTS, .operands = "source: tensor, index: index",
        .results = "result: index", .syntax = "attr-dict $source `,` $index `:` type($source)",
        .verify = verify_dim, .fold = fold_tensor_dim,
        .memory = MEMORY_ACCESS(.usage = {USE_SHAPE}),
        .bufferize = BUFFERIZABLE(.replace = bufferize_query), .check_shapes = check_dim,
    },
    [ROW(TENSOR_EMPTY)] = {
        .name = "tensor.empty", .summary = "Makes a tensor whose contents are unspecified.",
        .traits = CHECKED, .operands = "sizes: index...", .results = "result: ranked-tensor",
        .syntax = "`(` $sizes `)` attr-dict `:` type($result)", .verify = verify_empty,
        .bufferize = BUFFERIZABLE(.is_empty = true, .replace = bufferize_empty),
        .check_shapes = check_new_tensor,
    },
    [ROW(TENSOR_EXPAND_SHAPE)] = {
        .name = "tensor.expand_shape", .summary = "Splits each dimension into a group of them.",
        .traits = CHECKED, .operands = "src: ranked-tensor, output_shape: index...",
        .results = "result: ranked-tensor",
        .attributes = "reassociation: i64-lists, static_output_shape: i64-array",
        .syntax = EXPAND_SYNTAX, .verify = verify_expansion, .fold = fold_reassociation,
        .view = VIEW_OF_KIND(VIEW_EXPAND), .bufferize = BUFFERIZABLE(.replace = bufferize_expand),
        .check_shapes = check_expand_shape,
        .rearrange = rearrange_expansion,
    },
    [ROW(TENSOR_EXTRACT)] = {
        .name = "tensor.extract", .summary = "Reads one element.", .traits = CHECKED,
        .operands = "tensor: ranked-tensor, indices: index...",
        .results = "result: element-of(tensor)",
        .syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
        .verify = verify_tensor_extract, .fold = fold_tensor_extract,
        .memory = &element_read, .bufferize = BUFFERIZABLE(.replace = bufferize_query),
    },
    [ROW(TENSOR_EXTRACT_SLICE)] = {
        .name = "tensor.extract_slice", .summary = "Takes a strided part of a tensor.",
        .traits = CHECKED, .operands = "source: ranked-tensor, " SLICE_OPERANDS,
        .results = "result: ranked-tensor", .attributes = SLICE_ATTRIBUTES,
        .syntax = "$source" SLICE_SYNTAX "`:` type($source) `to` type($result)",
        .verify = verify_extract_slice, .fold = fold_extract_slice,
        .view = VIEW_OF_KIND(VIEW_SLICE),
        .bufferize = BUFFERIZABLE(.replace = bufferize_extract_slice), .check_shapes = check_slice,
        .rearrange = rearrange_slice,
    },
    [ROW(TENSOR_FROM_ELEMENTS)] = {
        .name = "tensor.from_elements", .summary = "Makes a tensor of values in row-major order.",
        .traits = OP_NO_EFFECTS, .operands = "elements: element-of(result)...",
        .results = "result: static-tensor", .syntax = "$elements attr-dict `:` type($result)",
        .verify = verify_from_items, .fold = fold_from_items,
        .bufferize = BUFFERIZABLE(.replace = bufferize_from_elements),
    },
    [ROW(TENSOR_GATHER)] = {
        .name = "tensor.gather", .summary = "Collects the pieces at a list of coordinates.",
        .traits = CHECKED, .operands = "source: ranked-tensor, indices: ranked-tensor",
        .results = "result: ranked-tensor", .attributes = "gather_dims: i64-array, unique: unit?",
        .syntax = "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` "
                  "(`unique` $unique^)? attr-dict `:` functional-type(operands, results)",
        .verify = verify_tensor_gather,
    },
    [ROW(TENSOR_GENERATE)] = {
        .name = "tensor.generate", .summary = "Computes each element from its indices.",
        .traits = WITH_ELEMENT_BODY, .operands = "sizes: index...",
        .results = "result: ranked-tensor", .regions = "body",
        .syntax = "$sizes $body attr-dict `:` type($result)", .verify = verify_generate,
        .check_shapes = check_new_tensor,
    },
    [ROW(TENSOR_INSERT)] = {
        .name = "tensor.insert", .summary = "Replaces one element.", .traits = CHECKED,
        .operands = "scalar: element-of(dest), dest: ranked-tensor, indices: index...",
        .results = "result: same(dest)",
        .syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
        .verify = verify_tensor_insert,
        .memory = &element_write,
        .bufferize = BUFFERIZABLE(.destination = IN_GROUP(INSERT_DEST), .replace = bufferize_insert),
    },
    [ROW(TENSOR_INSERT_SLICE)] = {
        .name = "tensor.insert_slice", .summary = "Replaces a strided part of a tensor.",
        .traits = CHECKED, SLICE_INSERTION, .results = "result: same(dest)",
        .fold = fold_insert_slice,
        .bufferize = &slice_insertion, .check_shapes = check_insert_slice,
    },
    [ROW(TENSOR_PAD)] = {
        .name = "tensor.pad", .summary = "Adds elements before and after each dimension.",
        .traits = WITH_ELEMENT_BODY,
        .operands = "source: ranked-tensor, low: index..., high: index...",
        .results = "result: ranked-tensor",
        .attributes = "static_low: i64-array, static_high: i64-array, nofold: unit?",
        .regions = "body",
        .syntax = "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) "
                  "`high` `` custom<DynamicIndexList>($high, $static_high) "
                  "$body attr-dict `:` type($source) `to` type($result)",
        .verify = verify_pad, .fold = fold_pad,
        .check_shapes = check_pad,
        .rearrange = rearrange_pad,
    },
    [ROW(TENSOR_PARALLEL_INSERT_SLICE)] = {
        .name = "tensor.parallel_insert_slice",
        .summary = "Gives one iteration's part of a forall's output.",
        .parents = "scf.forall.in_parallel", SLICE_INSERTION,
        .memory = MEMORY_ACCESS(.usage = {0, USE_SHAPE}), .bufferize = &slice_insertion,
        .check_shapes = check_insert_slice,
    },
    [ROW(TENSOR_RANK)] = {
        .name = "tensor.rank", .summary = "Gives the number of dimensions.",
        .traits = OP_NO_EFFECTS, .operands = "tensor: tensor", .results = "rank: index",
        .syntax = "$tensor attr-dict `:` type($tensor)", .fold = fold_rank,
        .memory = MEMORY_ACCESS(.usage = {USE_SHAPE}),
        .bufferize = BUFFERIZABLE(.replace = bufferize_query),
    },
    [ROW(TENSOR_RESHAPE)] = {
        .name = "tensor.reshape", .summary = "Gives a tensor the shape that another holds.",
        .traits = CHECKED, .operands = "source: tensor, shape: ranked-tensor",
        .results = "result: tensor", .syntax = RESHAPE_SYNTAX, .verify = verify_reshape,
        .view = VIEW_OF_KIND(VIEW_RESHAPE),
        .bufferize = BUFFERIZABLE(.replace = bufferize_reshape), .check_shapes = check_reshape,
    },
    [ROW(TENSOR_SCATTER)] = {
        .name = "tensor.scatter", .summary = "Replaces the pieces at a list of coordinates.",
        .traits = CHECKED,
        .operands = "source: ranked-tensor, dest: ranked-tensor, indices: ranked-tensor",
        .results = "result: same(dest)", .attributes = "scatter_dims: i64-array, unique: unit?",
        .syntax = "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` "
                  "(`unique` $unique^)? attr-dict `:` functional-type(operands, results)",
        .verify = verify_tensor_scatter,
        .bufferize = BUFFERIZABLE(.destination = IN_GROUP(TENSOR_SCATTER_DEST)),
        .check_shapes = check_scatter,
    },
    [ROW(TENSOR_SPLAT)] = {
        .name = "tensor.splat", .summary = "Makes a tensor whose elements are all one value.",
        .traits = CHECKED, .operands = "input: element-of(result), sizes: index...",
        .results = "result: ranked-tensor",
        .syntax = "$input (`[` $sizes^ `]`)? attr-dict `:` type($result)",
        .verify = verify_tensor_splat, .fold = fold_tensor_splat,
        .check_shapes = check_new_tensor,
    },
    [ROW(TENSOR_YIELD)] = {
        .name = "tensor.yield", .summary = "Gives an element to a generate or a pad.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, .operands = "value: any",
        .parents = "tensor.generate|tensor.pad", .syntax = "$value attr-dict `:` type($value)",
    },
};
/* clang-format on */

const Dialect tensor_dialect = {
    .name = "tensor",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(tensor_patterns),
    .creates = "arith complex",
};
