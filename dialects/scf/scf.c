#include "dialects/scf/hooks.h"

enum {
    BRANCHING = OP_REGION_EFFECTS | OP_SINGLE_BLOCK,
    COUNTED_LOOP = BRANCHING | OP_LOOP | OP_STACK_SCOPE | OP_MAY_TRAP,
    PLAIN_TERMINATOR = OP_NO_EFFECTS | OP_TERMINATOR,
};

#define HOOKS(op) .parse = scf_parse_##op, .print = scf_print_##op, .verify = scf_verify_##op

static const OpDef ops[] = {
    [ROW(SCF_CONDITION)] = {
        .name = "scf.condition", .summary = "Decides whether an scf.while goes on.",
        .traits = PLAIN_TERMINATOR, .parents = "scf.while",
        .operands = "condition: i1, args: any...",
        .syntax = "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    },
    [ROW(SCF_EXECUTE_REGION)] = {
        .name = "scf.execute_region", .summary = "Runs a region of any number of blocks once.",
        .traits = OP_REGION_EFFECTS,
        .results = "results: any...", .attributes = "no_inline: unit?", .regions = "region",
        HOOKS(execute_region),
        .flow = &choice_flow,
    },
    [ROW(SCF_FOR)] = {
        .name = "scf.for", .summary = "Counts from a lower to an upper bound, carrying values.",
        .traits = COUNTED_LOOP, .implicit_terminator = SCF_YIELD,
        .operands = "lowerBound: int-or-index, upperBound: same(lowerBound), "
                    "step: same(lowerBound), initArgs: any...",
        .results = "results: any...", .attributes = "unsignedCmp: unit?", .regions = "region",
        HOOKS(for),
        .flow = &for_flow, .loop = &scf_for_loop,
    },
    [ROW(SCF_FORALL)] = {
        .name = "scf.forall", .summary = "Runs independent iterations that fill shared tensors.",
        .traits = COUNTED_LOOP, .implicit_terminator = SCF_FORALL_IN_PARALLEL,
        .operands = "dynamicLowerBound: index..., dynamicUpperBound: index..., "
                    "dynamicStep: index..., outputs: ranked-tensor...",
        .attributes = "staticLowerBound: i64-array, staticUpperBound: i64-array, "
                      "staticStep: i64-array, mapping: list?",
        .results = "results: any...", .regions = "region",
        HOOKS(forall),
        .flow = &scf_forall_flow, .loop = &scf_forall_loop, .bufferize = &scf_forall_on_buffers,
    },
    [ROW(SCF_FORALL_IN_PARALLEL)] = {
        .name = "scf.forall.in_parallel",
        .summary = "Holds what one iteration of an scf.forall writes to the shared tensors.",
        .traits = PLAIN_TERMINATOR | OP_SINGLE_BLOCK | OP_NO_TERMINATOR, .parents = "scf.forall",
        .regions = "region", .syntax = "$region attr-dict", .verify = scf_verify_in_parallel,
    },
    [ROW(SCF_IF)] = {
        .name = "scf.if", .summary = "Runs one of two regions.",
        .traits = BRANCHING, .implicit_terminator = SCF_YIELD,
        .operands = "condition: i1", .results = "results: any...",
        .regions = "thenRegion, elseRegion",
        HOOKS(if),
        .flow = &scf_if_flow,
    },
    [ROW(SCF_INDEX_SWITCH)] = {
        .name = "scf.index_switch", .summary = "Runs the region whose case equals an index.",
        .traits = BRANCHING,
        .operands = "arg: index", .results = "results: any...", .attributes = "cases: i64-array",
        .regions = "defaultRegion, caseRegions...",
        HOOKS(index_switch),
        .flow = &choice_flow,
    },
    [ROW(SCF_PARALLEL)] = {
        .name = "scf.parallel", .summary = "Runs independent iterations, and reduces their values.",
        .traits = COUNTED_LOOP, .implicit_terminator = SCF_REDUCE,
        .operands = "lowerBound: index..., upperBound: index..., step: index..., initVals: any...",
        .results = "results: any...", .regions = "region",
        HOOKS(parallel),
        .flow = &scf_parallel_flow, .loop = &scf_parallel_loop,
    },
    [ROW(SCF_REDUCE)] = {
        .name = "scf.reduce", .summary = "Says how the values of an scf.parallel combine.",
        .traits = BRANCHING | OP_TERMINATOR, .parents = "scf.parallel",
        .operands = "values: any...", .regions = "reductions...",
        .syntax = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict",
        .verify = scf_verify_reduce,
        .flow = &scf_reduce_flow,
    },
    [ROW(SCF_REDUCE_RETURN)] = {
        .name = "scf.reduce.return", .summary = "Gives the combination of two reduced values.",
        .traits = PLAIN_TERMINATOR, .parents = "scf.reduce",
        .operands = "result: any", .syntax = "$result attr-dict `:` type($result)",
    },
    [ROW(SCF_WHILE)] = {
        .name = "scf.while", .summary = "Repeats two regions until the first says to stop.",
        .traits = BRANCHING | OP_LOOP,
        .operands = "inits: any...", .results = "results: any...", .regions = "before, after",
        HOOKS(while),
        .flow = &scf_while_flow,
    },
    [ROW(SCF_YIELD)] = {
        .name = "scf.yield", .summary = "Ends a region with its values.",
        .traits = PLAIN_TERMINATOR,
        .parents = "scf.execute_region|scf.for|scf.if|scf.index_switch|scf.while",
        .operands = "values: any...", .syntax = "attr-dict ($values^ `:` type($values))?",
    },
};

const Dialect scf_dialect = {
    .name = "scf",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(scf_patterns),
    .creates = "arith",
};
