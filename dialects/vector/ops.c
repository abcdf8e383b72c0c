/* The vector dialect's table. */
#include "dialects/arith/arith.h"
#include "dialects/vector/hooks.h"

static const struct EnumCase combining_kinds[] = {
    {"add", COMBINE_ADD},           {"mul", COMBINE_MUL},
    {"minui", COMBINE_MINUI},       {"minsi", COMBINE_MINSI},
    {"minnumf", COMBINE_MINNUMF},   {"maxui", COMBINE_MAXUI},
    {"maxsi", COMBINE_MAXSI},       {"maxnumf", COMBINE_MAXNUMF},
    {"and", COMBINE_AND},           {"or", COMBINE_OR},
    {"xor", COMBINE_XOR},           {"minimumf", COMBINE_MINIMUMF},
    {"maximumf", COMBINE_MAXIMUMF}, {0},
};
static const struct EnumCase iterator_types[] = {
    {"parallel", VECTOR_ITERATOR_PARALLEL},
    {"reduction", VECTOR_ITERATOR_REDUCTION},
    {0},
};
static const struct EnumCase punctuation_marks[] = {
    {"no_punctuation", PUNCTUATION_NONE}, {"newline", PUNCTUATION_NEWLINE},
    {"comma", PUNCTUATION_COMMA},         {"open", PUNCTUATION_OPEN},
    {"close", PUNCTUATION_CLOSE},         {0},
};

const EnumDef combining_kind_enum = {
    .name = "combining-kind", .mnemonic = "vector.kind", .cases = combining_kinds};
const EnumDef vector_iterator_enum = {
    .name = "iterator", .mnemonic = "vector.iterator_type", .cases = iterator_types};
const EnumDef punctuation_enum = {
    .name = "punctuation", .mnemonic = "vector.punctuation", .cases = punctuation_marks};

static const EnumDef *const enums[] = {&combining_kind_enum, &vector_iterator_enum,
                                       &punctuation_enum, &fastmath_enum, NULL};

static bool is_ranked_vector(const Type *type) { return is_vector(type) && rank_of(type) > 0; }
static bool is_ranked_mask(const Type *type) {
    return is_ranked_vector(type) && is_bool(type->element);
}
static bool is_float_vector(const Type *type) { return is_vector(type) && is_float(type->element); }
static bool is_integer_vector(const Type *type) {
    return is_vector(type) && is_int_or_index(type->element);
}
static bool is_index_row(const Type *type) {
    return is_vector(type) && rank_of(type) == 1 && is_index(type->element);
}

static const Rule rules[] = {
    {"ranked-vector", "a vector of rank 1 or more", .admits_type = is_ranked_vector},
    {"ranked-mask", "a vector of i1 of rank 1 or more", .admits_type = is_ranked_mask},
    {"float-vector", "a vector of floats", .admits_type = is_float_vector},
    {"integer-vector", "a vector of integers or indices", .admits_type = is_integer_vector},
    {"index-row", "a 1-D vector of indices", .admits_type = is_index_row},
    {0},
};

static const OpDef ops[] = {
    [ROW(VECTOR_BITCAST)] =
        {
            .name = "vector.bitcast",
            .summary = "Reads the bits of each row as elements of another type.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: vector",
            .results = "result: vector",
            .syntax = "$source attr-dict `:` type($source) `to` type($result)",
            .verify = verify_vector_bitcast,
            .fold = fold_vector_bitcast,
        },
    [ROW(VECTOR_BROADCAST)] =
        {
            .name = "vector.broadcast",
            .summary = "Repeats a scalar or vector to fill a larger shape.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: any",
            .results = "result: vector",
            .syntax = "$source attr-dict `:` type($source) `to` type($result)",
            .verify = verify_vector_broadcast,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_COMPRESSSTORE)] =
        {
            .name = "vector.compressstore",
            .summary = "Writes the lanes that a mask selects to consecutive elements.",
            .traits = OP_WRITES | OP_MAY_TRAP,
            .operands = "base: memref, indices: index..., mask: mask, valueToStore: ranked-vector",
            .attributes = "alignment: i64?",
            .syntax = "$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict `:` "
                      "type($base) `,` type($mask) `,` type($valueToStore)",
            .verify = verify_vector_access,
            .memory = &compressstore_access,
        },
    [ROW(VECTOR_CONSTANT_MASK)] =
        {
            .name = "vector.constant_mask",
            .summary = "Makes a mask that is true in a fixed box at the origin.",
            .traits = OP_NO_EFFECTS,
            .results = "result: mask",
            .attributes = "mask_dim_sizes: i64-array",
            .syntax = "$mask_dim_sizes attr-dict `:` type($result)",
            .verify = verify_vector_constant_mask,
            .fold = fold_vector_mask_bounds,
        },
    [ROW(VECTOR_CONTRACT)] =
        {
            .name = "vector.contract",
            .summary = "Accumulates products over the loops that its maps describe.",
            .traits = OP_NO_EFFECTS,
            .operands = "lhs: ranked-vector, rhs: ranked-vector, acc: scalar|ranked-vector",
            .results = "result: same(acc)",
            .attributes =
                "indexing_maps: map-list, iterator_types: list, kind: combining-kind = add",
            .parse = parse_vector_contract,
            .print = print_vector_contract,
            .verify = verify_vector_contract,
        },
    [ROW(VECTOR_CREATE_MASK)] =
        {
            .name = "vector.create_mask",
            .summary = "Makes a mask that is true in a box at the origin.",
            .traits = OP_NO_EFFECTS,
            .operands = "bounds: index...",
            .results = "result: mask",
            .syntax = "$bounds attr-dict `:` type($result)",
            .verify = verify_vector_create_mask,
            .fold = fold_vector_mask_bounds,
        },
    [ROW(VECTOR_DEINTERLEAVE)] =
        {
            .name = "vector.deinterleave",
            .summary = "Separates the even and the odd lanes of each row.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: ranked-vector",
            .results = "res1: ranked-vector, res2: same(res1)",
            .syntax = "$source attr-dict `:` type($source) `->` type($res1)",
            .verify = verify_vector_deinterleave,
        },
    [ROW(VECTOR_EXPANDLOAD)] =
        {
            .name = "vector.expandload",
            .summary = "Reads consecutive elements into the lanes that a mask selects.",
            .traits = OP_READS | OP_MAY_TRAP,
            .operands = "base: memref, indices: index..., mask: mask, pass_thru: same(result)",
            .results = "result: ranked-vector",
            .attributes = "alignment: i64?",
            .syntax = "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) "
                      "`,` type($mask) `,` type($pass_thru) `into` type($result)",
            .verify = verify_vector_access,
            .memory = &expandload_access,
        },
    [ROW(VECTOR_EXTRACT)] =
        {
            .name = "vector.extract",
            .summary = "Reads the element or smaller vector at a position.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: vector, dynamic_position: index...",
            .results = "result: any",
            .attributes = "static_position: i64-array",
            .syntax = "$source `` custom<DynamicIndexList>($dynamic_position, $static_position) "
                      "attr-dict `:` type($result) `from` type($source)",
            .verify = verify_vector_extract,
            .fold = fold_vector_extract,
            .memory = &extract_access,
        },
    [ROW(VECTOR_EXTRACT_STRIDED_SLICE)] =
        {
            .name = "vector.extract_strided_slice",
            .summary = "Reads a block of a vector.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: ranked-vector",
            .results = "result: ranked-vector",
            .attributes = "offsets: i64-list, sizes: i64-list, strides: i64-list",
            .syntax = "$source attr-dict `:` type($source) `to` type($result)",
            .verify = verify_vector_extract_slice,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_FMA)] =
        {
            .name = "vector.fma",
            .summary = "Multiplies and adds, with one rounding where the CPU can.",
            .traits = OP_NO_EFFECTS,
            .operands = "lhs: float-vector, rhs: same(lhs), acc: same(lhs)",
            .results = "result: same(lhs)",
            .syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
        },
    [ROW(VECTOR_FROM_ELEMENTS)] =
        {
            .name = "vector.from_elements",
            .summary = "Makes a vector of scalars, in row-major order.",
            .traits = OP_NO_EFFECTS,
            .operands = "elements: any...",
            .results = "dest: vector",
            .syntax = "$elements attr-dict `:` type($dest)",
            .parse = parse_vector_from_elements,
            .verify = verify_vector_elements,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_GATHER)] =
        {
            .name = "vector.gather",
            .summary = "Reads each lane at its own offset.",
            .traits = OP_READS | OP_MAY_TRAP,
            .operands = "base: memref|tensor, offsets: index..., indices: integer-vector, mask: "
                        "mask, pass_thru: same(result)",
            .results = "result: ranked-vector",
            .attributes = "alignment: i64?",
            .syntax = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
                      "`:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) "
                      "`into` type($result)",
            .verify = verify_vector_access,
            .memory = &gather_access,
            .bufferize = &gather_on_buffers,
        },
    [ROW(VECTOR_INSERT)] =
        {
            .name = "vector.insert",
            .summary = "Replaces the element or smaller vector at a position.",
            .traits = OP_NO_EFFECTS,
            .operands = "valueToStore: any, dest: vector, dynamic_position: index...",
            .results = "result: same(dest)",
            .attributes = "static_position: i64-array",
            .syntax = "$valueToStore `,` $dest custom<DynamicIndexList>($dynamic_position, "
                      "$static_position) attr-dict `:` type($valueToStore) `into` type($dest)",
            .verify = verify_vector_insert,
            .fold = fold_moved_lanes,
            .memory = &insert_access,
        },
    [ROW(VECTOR_INSERT_STRIDED_SLICE)] =
        {
            .name = "vector.insert_strided_slice",
            .summary = "Replaces a block of a vector.",
            .traits = OP_NO_EFFECTS,
            .operands = "valueToStore: ranked-vector, dest: ranked-vector",
            .results = "result: same(dest)",
            .attributes = "offsets: i64-list, strides: i64-list",
            .syntax =
                "$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
            .verify = verify_vector_insert_slice,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_INTERLEAVE)] =
        {
            .name = "vector.interleave",
            .summary = "Takes lanes from two vectors in turn.",
            .traits = OP_NO_EFFECTS,
            .operands = "lhs: vector, rhs: same(lhs)",
            .results = "result: ranked-vector",
            .syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
            .verify = verify_vector_interleave,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_LOAD)] =
        {
            .name = "vector.load",
            .summary = "Reads a block of neighbouring elements.",
            .traits = OP_READS | OP_MAY_TRAP,
            .operands = "base: memref, indices: index...",
            .results = "result: vector",
            .attributes = "nontemporal: bool = false, alignment: i64?",
            .syntax = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
            .verify = verify_vector_access,
            .memory = &load_access,
        },
    [ROW(VECTOR_MASK)] =
        {
            .name = "vector.mask",
            .summary = "Confines the op that it holds to the lanes that a mask selects.",
            .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK,
            .operands = "mask: ranked-mask, passthru: any?",
            .results = "results: any...",
            .regions = "maskRegion",
            .implicit_terminator = VECTOR_YIELD,
            .parse = parse_vector_mask,
            .print = print_vector_mask,
            .verify = verify_vector_mask,
        },
    [ROW(VECTOR_MASKEDLOAD)] =
        {
            .name = "vector.maskedload",
            .summary = "Reads the lanes that a mask selects.",
            .traits = OP_READS | OP_MAY_TRAP,
            .operands = "base: memref, indices: index..., mask: mask, pass_thru: same(result)",
            .results = "result: ranked-vector",
            .attributes = "alignment: i64?",
            .syntax = "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) "
                      "`,` type($mask) `,` type($pass_thru) `into` type($result)",
            .verify = verify_vector_access,
            .memory = &maskedload_access,
        },
    [ROW(VECTOR_MASKEDSTORE)] =
        {
            .name = "vector.maskedstore",
            .summary = "Writes the lanes that a mask selects.",
            .traits = OP_WRITES | OP_MAY_TRAP,
            .operands = "base: memref, indices: index..., mask: mask, valueToStore: ranked-vector",
            .attributes = "alignment: i64?",
            .syntax = "$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict `:` "
                      "type($base) `,` type($mask) `,` type($valueToStore)",
            .verify = verify_vector_access,
            .memory = &maskedstore_access,
        },
    [ROW(VECTOR_MULTI_REDUCTION)] =
        {
            .name = "vector.multi_reduction",
            .summary = "Combines the elements along some dimensions.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: ranked-vector, acc: same(dest)",
            .results = "dest: any",
            .attributes = "kind: combining-kind, reduction_dims: i64-array",
            .syntax = "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` "
                      "type($dest)",
            .verify = verify_vector_multi_reduction,
        },
    [ROW(VECTOR_OUTERPRODUCT)] =
        {
            .name = "vector.outerproduct",
            .summary = "Multiplies each lane of a vector by each of another, or by a scalar.",
            .traits = OP_NO_EFFECTS,
            .operands = "lhs: ranked-vector, rhs: any, acc: same(result)?",
            .results = "result: ranked-vector",
            .attributes = "kind: combining-kind = add",
            .parse = parse_vector_outerproduct,
            .print = print_vector_outerproduct,
            .verify = verify_vector_outerproduct,
        },
    [ROW(VECTOR_PRINT)] =
        {
            .name = "vector.print",
            .summary = "Prints a number, a vector, a string or punctuation.",
            .traits = OP_PRINTS,
            .operands = "source: scalar|vector?",
            .attributes = "punctuation: punctuation = newline, stringLiteral: string?",
            .syntax = "($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` "
                      "$punctuation) attr-dict",
            .verify = verify_vector_print,
        },
    [ROW(VECTOR_REDUCTION)] =
        {
            .name = "vector.reduction",
            .summary = "Combines all the lanes of a 1-D vector.",
            .traits = OP_NO_EFFECTS,
            .operands = "vector: vector, acc: same(dest)?",
            .results = "dest: scalar",
            .attributes = "kind: combining-kind, fastmath: fastmath = none",
            .syntax = "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` "
                      "type($vector) `into` type($dest)",
            .verify = verify_vector_reduction,
        },
    [ROW(VECTOR_SCAN)] =
        {
            .name = "vector.scan",
            .summary = "Gives the running results of a reduction along one dimension.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: ranked-vector, initial_value: vector",
            .results = "dest: same(source), accumulated_value: same(initial_value)",
            .attributes = "kind: combining-kind, reduction_dim: i64, inclusive: bool",
            .syntax = "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` "
                      "type($initial_value)",
            .verify = verify_vector_scan,
        },
    [ROW(VECTOR_SCATTER)] =
        {
            .name = "vector.scatter",
            .summary = "Writes each lane at its own offset.",
            .traits = OP_WRITES | OP_MAY_TRAP,
            .operands = "base: memref|tensor, offsets: index..., indices: integer-vector, mask: "
                        "mask, valueToStore: ranked-vector",
            .results = "result: ranked-tensor?",
            .attributes = "alignment: i64?",
            .syntax = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $valueToStore "
                      "attr-dict `:` type($base) `,` type($indices) `,` type($mask) `,` "
                      "type($valueToStore) (`->` type($result)^)?",
            .verify = verify_vector_access,
            .memory = &scatter_access,
            .bufferize = &scatter_on_buffers,
        },
    [ROW(VECTOR_SHAPE_CAST)] =
        {
            .name = "vector.shape_cast",
            .summary = "Gives the same lanes another shape.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: vector",
            .results = "result: vector",
            .syntax = "$source attr-dict `:` type($source) `to` type($result)",
            .verify = verify_vector_shape_cast,
            .fold = fold_vector_shape_cast,
        },
    [ROW(VECTOR_SHUFFLE)] =
        {
            .name = "vector.shuffle",
            .summary = "Picks from two vectors along their first dimension.",
            .traits = OP_NO_EFFECTS,
            .operands = "v1: vector, v2: vector",
            .results = "vector: vector",
            .attributes = "mask: i64-array",
            .parse = parse_vector_shuffle,
            .print = print_vector_shuffle,
            .verify = verify_vector_shuffle,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_STEP)] =
        {
            .name = "vector.step",
            .summary = "Makes the indices 0, 1, 2 and so on.",
            .traits = OP_NO_EFFECTS,
            .results = "result: index-row",
            .syntax = "attr-dict `:` type($result)",
            .fold = fold_vector_step,
        },
    [ROW(VECTOR_STORE)] =
        {
            .name = "vector.store",
            .summary = "Writes a block of neighbouring elements.",
            .traits = OP_WRITES | OP_MAY_TRAP,
            .operands = "valueToStore: vector, base: memref, indices: index...",
            .attributes = "nontemporal: bool = false, alignment: i64?",
            .syntax = "$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` "
                      "type($valueToStore)",
            .verify = verify_vector_access,
            .memory = &store_access,
        },
    [ROW(VECTOR_TO_ELEMENTS)] =
        {
            .name = "vector.to_elements",
            .summary = "Gives all the lanes as scalars, in row-major order.",
            .traits = OP_NO_EFFECTS,
            .operands = "source: vector",
            .results = "elements: any...",
            .syntax = "$source attr-dict `:` type($source)",
            .parse = parse_vector_to_elements,
            .verify = verify_vector_elements,
        },
    [ROW(VECTOR_TRANSFER_READ)] =
        {
            .name = "vector.transfer_read",
            .summary = "Reads a block in any order of dimensions, with padding past the end.",
            .traits = OP_READS | OP_MAY_TRAP,
            .operands = "base: shaped, indices: index..., padding: any, mask: mask?",
            .results = "vector: vector",
            .attributes = "permutation_map: affine-map, in_bounds: bool-list",
            .parse = parse_vector_transfer_read,
            .print = print_vector_transfer,
            .verify = verify_vector_transfer,
            .memory = &transfer_read_access,
            .bufferize = &transfer_read_on_buffers,
        },
    [ROW(VECTOR_TRANSFER_WRITE)] =
        {
            .name = "vector.transfer_write",
            .summary = "Writes a block in any order of dimensions, but nothing past the end.",
            .traits = OP_WRITES | OP_MAY_TRAP,
            .operands = "valueToStore: vector, base: shaped, indices: index..., mask: mask?",
            .results = "result: ranked-tensor?",
            .attributes = "permutation_map: affine-map, in_bounds: bool-list",
            .parse = parse_vector_transfer_write,
            .print = print_vector_transfer,
            .verify = verify_vector_transfer,
            .memory = &transfer_write_access,
            .bufferize = &transfer_write_on_buffers,
        },
    [ROW(VECTOR_TRANSPOSE)] =
        {
            .name = "vector.transpose",
            .summary = "Reorders the dimensions of a vector.",
            .traits = OP_NO_EFFECTS,
            .operands = "vector: vector",
            .results = "result: vector",
            .attributes = "permutation: i64-array",
            .syntax = "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
            .verify = verify_vector_transpose,
            .fold = fold_moved_lanes,
        },
    [ROW(VECTOR_TYPE_CAST)] =
        {
            .name = "vector.type_cast",
            .summary = "Views the last dimensions of a memref as those of vector elements.",
            .traits = OP_NO_EFFECTS | OP_VIEW,
            .operands = "memref: static-memref",
            .results = "result: static-memref",
            .syntax = "$memref attr-dict `:` type($memref) `to` type($result)",
            .verify = verify_vector_type_cast,
        },
    [ROW(VECTOR_YIELD)] =
        {
            .name = "vector.yield",
            .summary = "Ends a vector.mask with its results.",
            .traits = OP_NO_EFFECTS | OP_TERMINATOR,
            .operands = "values: any...",
            .parents = "vector.mask",
            .syntax = "attr-dict ($values^ `:` type($values))?",
        },
};

static const Pattern canonicalizations[] = {
    PATTERN(VECTOR_EXTRACT, make_position_static), PATTERN(VECTOR_INSERT, make_position_static),
    PATTERN(VECTOR_GATHER, drop_masked_off),       PATTERN(VECTOR_SCATTER, drop_masked_off),
    PATTERN(VECTOR_MASKEDLOAD, drop_masked_off),   PATTERN(VECTOR_MASKEDSTORE, drop_masked_off),
};

const Dialect vector_dialect = {
    .name = "vector",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = enums,
    .rules = rules,
    .canonicalizations = PATTERNS(canonicalizations),
    .creates = "arith",
};
