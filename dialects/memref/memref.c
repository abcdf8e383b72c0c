#include "dialects/core/interfaces/flow.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/memref/checks.h"
#include "dialects/memref/hooks.h"

const EnumDef atomic_kind_enum = {
    .name = "atomic-kind",
    .width = 64,
    .cases = (const struct EnumCase[]){{"addf", ATOMIC_ADDF},
                                       {"addi", ATOMIC_ADDI},
                                       {"andi", ATOMIC_ANDI},
                                       {"assign", ATOMIC_ASSIGN},
                                       {"maximumf", ATOMIC_MAXIMUMF},
                                       {"maxnumf", ATOMIC_MAXNUMF},
                                       {"maxs", ATOMIC_MAXS},
                                       {"maxu", ATOMIC_MAXU},
                                       {"minimumf", ATOMIC_MINIMUMF},
                                       {"minnumf", ATOMIC_MINNUMF},
                                       {"mins", ATOMIC_MINS},
                                       {"minu", ATOMIC_MINU},
                                       {"mulf", ATOMIC_MULF},
                                       {"muli", ATOMIC_MULI},
                                       {"ori", ATOMIC_ORI},
                                       {"xori", ATOMIC_XORI},
                                       {0}},
};

#define VIEW (OP_NO_EFFECTS | OP_VIEW)
#define CHECKED_VIEW (VIEW | OP_MAY_TRAP)
#define ACCESS_ATTRIBUTES "nontemporal: bool = false, alignment: i64?"
#define ALLOCATION                                                                                 \
    .operands = "sizes: index..., symbols: index...", .results = "memref: ranked-memref",          \
    .attributes = "alignment: i64?",                                                               \
    .syntax = "`(` $sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",                \
    .verify = verify_alloc

#define ELEMENT_LOAD                                                                               \
    .pattern = REACHES_ELEMENT, .base = IN_GROUP(LOAD_MEMREF), .indices = IN_GROUP(LOAD_INDICES)
#define ELEMENT_STORE                                                                              \
    .pattern = REACHES_ELEMENT, .base = IN_GROUP(STORE_MEMREF),                                    \
    .indices = IN_GROUP(STORE_INDICES), .stored = IN_GROUP(STORE_VALUE)

static Value *same_position(const Value *view) { return view->op->operands.items[view->index]; }

/* clang-format off */
static const OpDef ops[] = {
    [ROW(MEMREF_ALLOC)] = {
        .name = "memref.alloc", .summary = "Allocates a buffer on the heap.",
        .traits = OP_ALLOCATES | OP_MAY_TRAP, ALLOCATION,
        .memory = MEMORY_ACCESS(.gives = MEMORY_HEAP),
    },
    [ROW(MEMREF_ALLOCA)] = {
        .name = "memref.alloca", .summary = "Allocates a buffer that ends with its scope.",
        .traits = OP_ALLOCATES | OP_MAY_TRAP | OP_TAKES_STACK, ALLOCATION,
        .memory = MEMORY_ACCESS(.gives = MEMORY_STACK),
    },
    [ROW(MEMREF_ALLOCA_SCOPE)] = {
        .name = "memref.alloca_scope", .summary = "Runs a region, then frees its stack buffers.",
        .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_STACK_SCOPE,
        .results = "results: any...", .regions = "body",
        .implicit_terminator = MEMREF_ALLOCA_SCOPE_RETURN,
        .parse = parse_alloca_scope, .print = print_alloca_scope, .verify = verify_alloca_scope,
        .flow = &choice_flow,
    },
    [ROW(MEMREF_ALLOCA_SCOPE_RETURN)] = {
        .name = "memref.alloca_scope.return", .summary = "Gives an alloca_scope its results.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, .operands = "values: any...",
        .parents = "memref.alloca_scope", .syntax = "attr-dict ($values^ `:` type($values))?",
    },
    [ROW(MEMREF_ASSUME_ALIGNMENT)] = {
        .name = "memref.assume_alignment", .summary = "Promises that a buffer is aligned.",
        .traits = CHECKED_VIEW, .operands = "memref: ranked-memref",
        .results = "result: same(memref)", .attributes = "alignment: i32",
        .syntax = "$memref `,` $alignment attr-dict `:` type($memref)",
        .verify = verify_assume_alignment,
        .check_shapes = check_alignment,
    },
    [ROW(MEMREF_ATOMIC_RMW)] = {
        .name = "memref.atomic_rmw",
        .summary = "Updates one element atomically, and gives its old value.",
        .traits = OP_READS | OP_WRITES | OP_MAY_TRAP,
        .operands = "value: element-of(memref), memref: ranked-memref, indices: index...",
        .results = "result: element-of(memref)", .attributes = "kind: atomic-kind",
        .syntax = "$kind $value `,` $memref `[` $indices `]` attr-dict "
                  "`:` `(` type($value) `,` type($memref) `)` `->` type($result)",
        .verify = verify_atomic_rmw,
        .memory = MEMORY_ACCESS(ELEMENT_STORE, .usage = {USE_STORE, USE_READ | USE_WRITE}),
    },
    [ROW(MEMREF_ATOMIC_YIELD)] = {
        .name = "memref.atomic_yield", .summary = "Gives the value that an atomic update stores.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, .operands = "value: any",
        .parents = "memref.generic_atomic_rmw", .syntax = "$value attr-dict `:` type($value)",
    },
    [ROW(MEMREF_CAST)] = {
        .name = "memref.cast", .summary = "Says more or less about a buffer's shape and layout.",
        .traits = CHECKED_VIEW, .operands = "source: memref", .results = "dest: memref",
        .syntax = CAST_SYNTAX, .verify = verify_memref_cast, .fold = fold_array_cast,
        .view = VIEW_OF_KIND(VIEW_CAST), .check_shapes = check_cast,
    },
    [ROW(MEMREF_COLLAPSE_SHAPE)] = {
        .name = "memref.collapse_shape", .summary = "Views groups of dimensions as one each.",
        .traits = CHECKED_VIEW, .operands = "src: strided-memref",
        .results = "result: strided-memref", .attributes = "reassociation: i64-lists",
        .syntax = COLLAPSE_SYNTAX, .verify = verify_memref_collapse, .fold = fold_reassociation,
        .view = VIEW_OF_KIND(VIEW_COLLAPSE), .check_shapes = check_collapse_shape,
    },
    [ROW(MEMREF_COPY)] = {
        .name = "memref.copy", .summary = "Copies one buffer into another of its shape.",
        .traits = OP_READS | OP_WRITES | OP_MAY_TRAP, .operands = "source: memref, target: memref",
        .syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        .verify = verify_memref_copy,
        .memory = MEMORY_ACCESS(.usage = {USE_READ, USE_WRITE}), .check_shapes = check_copy,
        .cost = COST_UNBOUNDED,
    },
    [ROW(MEMREF_DEALLOC)] = {
        .name = "memref.dealloc", .summary = "Frees a buffer.", .operands = "memref: memref",
        .syntax = "$memref attr-dict `:` type($memref)",
        .memory = MEMORY_ACCESS(.usage = {USE_FREE}),
    },
    [ROW(MEMREF_DIM)] = {
        .name = "memref.dim", .summary = "Gives the size of one dimension.",
        .traits = OP_NO_EFFECTS, .operands = "source: memref, index: index",
        .results = "result: index", .syntax = "attr-dict $source `,` $index `:` type($source)",
        .verify = verify_dim, .fold = fold_memref_dim,
        .memory = MEMORY_ACCESS(.usage = {USE_SHAPE}), .check_shapes = check_dim,
    },
    [ROW(MEMREF_DISTINCT_OBJECTS)] = {
        .name = "memref.distinct_objects", .summary = "Promises that buffers do not overlap.",
        .traits = VIEW, .operands = "buffers: ranked-memref...",
        .results = "views: ranked-memref...", .parse = parse_distinct_objects,
        .print = print_distinct_objects, .verify = verify_distinct_objects,
        .view = &(const ViewLike){.kind = VIEW_OTHER, .source = same_position},
    },
    [ROW(MEMREF_EXPAND_SHAPE)] = {
        .name = "memref.expand_shape", .summary = "Views each dimension as a group of them.",
        .traits = CHECKED_VIEW, .operands = "src: strided-memref, output_shape: index...",
        .results = "result: strided-memref",
        .attributes = "reassociation: i64-lists, static_output_shape: i64-array",
        .syntax = EXPAND_SYNTAX, .verify = verify_memref_expansion, .fold = fold_reassociation,
        .view = VIEW_OF_KIND(VIEW_EXPAND), .check_shapes = check_expand_shape,
    },
    [ROW(MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX)] = {
        .name = "memref.extract_aligned_pointer_as_index",
        .summary = "Gives the address from which a buffer's offset counts.",
        .traits = OP_NO_EFFECTS, .operands = "source: memref", .results = "address: index",
        .syntax = "$source `:` type($source) `->` type(results) attr-dict",
        .memory = MEMORY_ACCESS(.usage = {USE_ADDRESS}),
    },
    [ROW(MEMREF_EXTRACT_STRIDED_METADATA)] = {
        .name = "memref.extract_strided_metadata",
        .summary = "Gives a buffer's base, offset, sizes and strides.",
        .traits = VIEW, .operands = "source: strided-memref",
        .results = "base: ranked-memref, offset: index, sizes_and_strides: index...",
        .syntax = "$source `:` type($source) `->` type(results) attr-dict",
        .verify = verify_metadata,
        .view = VIEW_OF_KIND(VIEW_BASE),
    },
    [ROW(MEMREF_GENERIC_ATOMIC_RMW)] = {
        .name = "memref.generic_atomic_rmw",
        .summary = "Updates one element atomically by a region, and gives its old value.",
        .traits = OP_READS | OP_WRITES | OP_MAY_TRAP | OP_SINGLE_BLOCK | OP_LOOP,
        .operands = "memref: ranked-memref, indices: index...",
        .results = "result: element-of(memref)", .regions = "body",
        .syntax = "$memref `[` $indices `]` `:` type($memref) $body attr-dict",
        .verify = verify_generic_atomic_rmw,
        .memory = MEMORY_ACCESS(ELEMENT_LOAD, .usage = {USE_READ | USE_WRITE}),
    },
    [ROW(MEMREF_GET_GLOBAL)] = {
        .name = "memref.get_global", .summary = "Gives the buffer of a global.",
        .traits = OP_NO_EFFECTS, .results = "result: static-memref", .attributes = "name: symbol",
        .syntax = "$name `:` type($result) attr-dict", .verify_symbol_use = verify_get_global,
        .memory = MEMORY_ACCESS(.gives = MEMORY_GLOBAL),
    },
    [ROW(MEMREF_GLOBAL)] = {
        .name = "memref.global", .summary = "Defines a buffer that lives as long as the module.",
        .traits = OP_SYMBOL,
        .attributes = "sym_name: symbol-name, sym_visibility: string?, type: type, "
                      "initial_value: elements|unit?, constant: unit?, alignment: i64?",
        .syntax = "($sym_visibility^)? (`constant` $constant^)? $sym_name "
                  "`:` custom<GlobalType>($type, $initial_value) attr-dict",
        .verify = verify_memref_global,
    },
    [ROW(MEMREF_LOAD)] = {
        .name = "memref.load", .summary = "Reads one element.", .traits = OP_READS | OP_MAY_TRAP,
        .operands = "memref: ranked-memref, indices: index...",
        .results = "result: element-of(memref)", .attributes = ACCESS_ATTRIBUTES,
        .syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)",
        .verify = verify_memref_load,
        .memory = MEMORY_ACCESS(ELEMENT_LOAD, .usage = {USE_READ}),
    },
    [ROW(MEMREF_MEMORY_SPACE_CAST)] = {
        .name = "memref.memory_space_cast", .summary = "Views a buffer in another memory space.",
        .traits = VIEW, .operands = "source: memref", .results = "dest: memref",
        .syntax = CAST_SYNTAX, .verify = verify_memory_space_cast, .fold = fold_array_cast,
    },
    [ROW(MEMREF_PREFETCH)] = {
        .name = "memref.prefetch", .summary = "Hints that an element will be used soon.",
        .traits = OP_WRITES, .operands = "memref: ranked-memref, indices: index...",
        .attributes = "isWrite: bool, localityHint: i32, isDataCache: bool",
        .syntax = "$memref `[` $indices `]` `,` custom<Access>($isWrite) `,` "
                  "`locality` `<` $localityHint `>` `,` custom<Cache>($isDataCache) "
                  "attr-dict `:` type($memref)",
        .verify = verify_memref_prefetch,
        .memory = MEMORY_ACCESS(.usage = {0}),
    },
    [ROW(MEMREF_RANK)] = {
        .name = "memref.rank", .summary = "Gives the number of dimensions.",
        .traits = OP_NO_EFFECTS, .operands = "memref: memref", .results = "rank: index",
        .syntax = "$memref attr-dict `:` type($memref)", .fold = fold_rank,
        .memory = MEMORY_ACCESS(.usage = {USE_SHAPE}),
    },
    [ROW(MEMREF_REALLOC)] = {
        .name = "memref.realloc", .summary = "Moves a buffer's contents to one of another size.",
        .operands = "source: ranked-memref, size: index?", .results = "result: ranked-memref",
        .attributes = "alignment: i64?",
        .syntax = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)",
        .verify = verify_realloc,
        .memory = MEMORY_ACCESS(.usage = {USE_FREE}, .gives = MEMORY_HEAP),
    },
    [ROW(MEMREF_REINTERPRET_CAST)] = {
        .name = "memref.reinterpret_cast",
        .summary = "Views a buffer's memory with another offset, sizes and strides.",
        .traits = CHECKED_VIEW, .operands = "source: memref, " SLICE_OPERANDS,
        .results = "result: strided-memref", .attributes = SLICE_ATTRIBUTES,
        .syntax = "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) "
                  "`,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) "
                  "`,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) "
                  "attr-dict `:` type($source) `to` type($result)",
        .verify = verify_reinterpret_cast,
        .view = VIEW_OF_KIND(VIEW_STRIDED), .check_shapes = check_reinterpret_cast,
    },
    [ROW(MEMREF_RESHAPE)] = {
        .name = "memref.reshape", .summary = "Views a buffer with the shape that another holds.",
        .traits = OP_READS | OP_VIEW | OP_MAY_TRAP,
        .operands = "source: memref, shape: ranked-memref", .results = "result: memref",
        .syntax = RESHAPE_SYNTAX, .verify = verify_reshape,
        .view = VIEW_OF_KIND(VIEW_RESHAPE), .check_shapes = check_reshape,
    },
    [ROW(MEMREF_STORE)] = {
        .name = "memref.store", .summary = "Writes one element.", .traits = OP_WRITES | OP_MAY_TRAP,
        .operands = "value: element-of(memref), memref: ranked-memref, indices: index...",
        .attributes = ACCESS_ATTRIBUTES,
        .syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
        .verify = verify_memref_store,
        .memory = MEMORY_ACCESS(ELEMENT_STORE, .usage = {USE_STORE, USE_WRITE}),
    },
    [ROW(MEMREF_SUBVIEW)] = {
        .name = "memref.subview", .summary = "Views a strided part of a buffer.",
        .traits = CHECKED_VIEW, .operands = "source: strided-memref, " SLICE_OPERANDS,
        .results = "result: strided-memref", .attributes = SLICE_ATTRIBUTES,
        .syntax = "$source" SLICE_SYNTAX "`:` type($source) `to` type($result)",
        .verify = verify_subview,
        .view = VIEW_OF_KIND(VIEW_SLICE), .check_shapes = check_slice,
    },
    [ROW(MEMREF_TRANSPOSE)] = {
        .name = "memref.transpose", .summary = "Views a buffer with its dimensions permuted.",
        .traits = VIEW, .operands = "in: strided-memref", .results = "result: strided-memref",
        .attributes = "permutation: affine-map",
        .syntax = "$in custom<Permutation>($permutation) attr-dict "
                  "`:` type($in) `to` type($result)",
        .verify = verify_memref_transpose, .fold = fold_memref_transpose,
    },
    [ROW(MEMREF_VIEW)] = {
        .name = "memref.view", .summary = "Views bytes as an array of any element type.",
        .traits = CHECKED_VIEW,
        .operands = "source: ranked-memref, byte_shift: index, sizes: index...",
        .results = "result: ranked-memref",
        .syntax = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict "
                  "`:` type($source) `to` type($result)",
        .verify = verify_view,
        .view = VIEW_OF_KIND(VIEW_BYTES), .check_shapes = check_byte_view,
    },
};
/* clang-format on */

const Dialect memref_dialect = {
    .name = "memref",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = (const EnumDef *const[]){&atomic_kind_enum, NULL},
    .directives = memref_directives,
    .canonicalizations = PATTERNS(memref_patterns),
    .creates = "arith",
};
