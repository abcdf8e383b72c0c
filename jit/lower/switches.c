/* Turns a long scf.index_switch into a binary search among short ones, which can go into pieces.
 * Each part of the search yields the switch's results and then whether it found the case, so that
 * the default is needed only once. */
#include "dialects/arith/arith.h"
#include "dialects/scf/scf.h"
#include "dialects/ub/ub.h"
#include "jit/lower/outline.h"

#include <stdlib.h>

enum { LONGEST_SWITCH = 4000, LONGEST_PART = 500 }; /* in ops */

typedef struct SwitchCase {
    int64_t value;
    Region *region;
} SwitchCase;

typedef struct Search {
    Builder b;
    Value *index;
    Types types; /* what each part yields */
} Search;

static int compare_cases(const void *a, const void *b) {
    int64_t x = ((const SwitchCase *)a)->value, y = ((const SwitchCase *)b)->value;
    return (x > y) - (x < y);
}

static bool is_longer_than(size_t most, const SwitchCase *cases, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count && length <= most; i++)
        FOR_EACH_OP (op, cases[i].region->first)
            for (const Op *inner = op; inner; inner = walk_next(op, inner))
                length += !has_trait(inner, OP_CONSTANT);
    return length > most;
}

static void yield_not_found(const Search *search, Region *region) {
    Builder b = builder_at_end(search->b.context, add_block(region, NO_TYPES), search->b.location);
    ValueList yielded = {0};
    for (size_t i = 0; i + 1 < search->types.count; i++)
        PUSH(b.context->scratch, &yielded,
             result_of(BUILD(&b, UB_POISON, .result_types = TYPES(search->types.items[i]))));
    PUSH(b.context->scratch, &yielded, arith_bool(&b, false));
    BUILD(&b, SCF_YIELD, .operands = VALUES_OF(yielded));
}

static Values build_short_switch(Search *search, const SwitchCase *cases, size_t count) {
    Context *context = search->b.context;
    int64_t *values = NEW_ARRAY(context->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = cases[i].value;
    Op *op = BUILD(&search->b, SCF_INDEX_SWITCH, .operands = VALUES(search->index),
                   .result_types = search->types, .region_count = INDEX_SWITCH_FIRST_CASE + count,
                   .attributes = NAMED({"cases", i64_array_attr(context, (Ints){values, count})}));
    yield_not_found(search, &op->regions[INDEX_SWITCH_DEFAULT]);
    for (size_t i = 0; i < count; i++) {
        Op *yield = cases[i].region->first->last;
        Builder b = builder_before(yield);
        set_operands(yield, 0, values_join(context, yield->operands, VALUES(arith_bool(&b, true))));
        move_blocks(cases[i].region, &op->regions[INDEX_SWITCH_FIRST_CASE + i]);
    }
    return op->results;
}

static Values build_search(Search *search, const SwitchCase *cases, size_t count) {
    if (count == 1 || !is_longer_than(LONGEST_PART, cases, count))
        return build_short_switch(search, cases, count);
    Builder *b = &search->b;
    size_t half = count / 2;
    Value *is_low = arith_cmpi(b, CMPI_SLT, search->index, arith_index(b, cases[half].value));
    Op *branch = scf_if_begin(b, is_low, search->types);
    scf_else(b, branch, build_search(search, cases, half));
    return scf_if_end(b, branch, build_search(search, cases + half, count - half));
}

static void split_if_long(Op *op) {
    Context *context = context_of(op);
    Ints values = op_ints(op, "cases");
    SwitchCase *cases = NEW_ARRAY(context->scratch, SwitchCase, values.count);
    for (size_t i = 0; i < values.count; i++)
        cases[i] = (SwitchCase){values.items[i], &op->regions[INDEX_SWITCH_FIRST_CASE + i]};
    if (!is_longer_than(LONGEST_SWITCH, cases, values.count))
        return;
    qsort(cases, values.count, sizeof *cases, compare_cases);

    size_t count = op->results.count;
    const Type **types = NEW_ARRAY(context->scratch, const Type *, count + 1);
    for (size_t i = 0; i < count; i++)
        types[i] = type_of(op->results.items[i]);
    types[count] = bool_type(context);
    Search search = {builder_before(op), op->operands.items[0], {types, count + 1}};
    Values found = build_search(&search, cases, values.count);

    Op *branch = BUILD(&search.b, SCF_IF, .operands = VALUES(found.items[count]),
                       .result_types = types_of(op->results));
    Builder then =
        builder_at_end(context, add_block(&branch->regions[IF_THEN], NO_TYPES), op->location);
    BUILD(&then, SCF_YIELD, .operands = values_slice(found, 0, count));
    move_blocks(&op->regions[INDEX_SWITCH_DEFAULT], &branch->regions[IF_ELSE]);
    op_replace(op, branch->results);
}

void split_long_switches(Op *function) {
    OpList switches = collect_ops(function, SCF_INDEX_SWITCH);
    for (size_t i = 0; i < switches.count; i++)
        split_if_long(switches.items[i]);
}
