#include "dialects/arith/arith.h"
#include "dialects/core/ir/effects.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/printer.h"
#include "tests/support/context.h"

#include <stdlib.h>

static const char loop_text[] =
    "func.func @f(%n: index, %m: memref<?xindex>) -> index {\n"
    "  %one = arith.constant 1 : index\n"
    "  %sum = scf.for %i = %one to %n step %one iter_args(%s = %n) -> index {\n"
    "    %x = memref.load %m[%i] : memref<?xindex>\n"
    "    %t = arith.addi %x, %one : index\n"
    "    scf.yield %t : index\n"
    "  }\n"
    "  return %sum : index\n"
    "}";

#define NAMED_VALUE(name) value_named(function, name)

static size_t count_uses(const Value *value) {
    size_t count = 0;
    FOR_EACH_USE (use, value) {
        cr_assert_eq(use->user->operands.items[use_index(use)], value);
        count++;
    }
    return count;
}

IR_TEST(edit, uses_follow_replacing_and_erasing) {
    Op *function = first_op_of(context, loop_text), *loop = NAMED_VALUE("sum")->op;
    Value *one = NAMED_VALUE("one"), *n = NAMED_VALUE("n");
    replace_uses_except(one, n, loop);
    cr_assert(count_uses(one) == 2 && count_uses(n) == 3);
    op_replace(loop, VALUES(one));
    cr_assert(count_uses(one) == 1 && count_uses(n) == 0 && !is_used(NAMED_VALUE("m")));
    expect_valid(function);
}

IR_TEST(edit, a_loop_knows_what_it_captures_and_does) {
    Op *function = first_op_of(context, loop_text), *loop = NAMED_VALUE("sum")->op;
    cr_assert(values_equal(captured_values(loop), VALUES(NAMED_VALUE("m"), NAMED_VALUE("one"))));
    cr_assert_eq(effects_of(loop) & ~(unsigned)EFFECT_TRAP, EFFECT_READ);
    cr_assert_not(is_dead(loop));
    replace_uses(result_of(loop), NAMED_VALUE("n"));
    cr_assert(is_dead(loop));
}

typedef struct Counter {
    Observer observer;
    int inserted, changed, erased;
} Counter;

static void count_inserted(Observer *self, UNUSED Op *op) { ((Counter *)self)->inserted++; }
static void count_changed(Observer *self, UNUSED Op *op) { ((Counter *)self)->changed++; }
static void count_erased(Observer *self, UNUSED Op *op) { ((Counter *)self)->erased++; }

IR_TEST(edit, the_observer_hears_of_nested_ops_too) {
    Op *function = first_op_of(context, loop_text), *loop = NAMED_VALUE("sum")->op;
    Counter counter = {.observer = {count_inserted, count_changed, count_erased, NULL}};
    context->observer = &counter.observer;
    Builder b = builder_before(loop);
    replace_uses(result_of(loop), arith_index(&b, 5));
    cr_assert(counter.inserted == 1 && counter.changed == 1);
    op_erase(loop);
    cr_assert_eq(counter.erased, 4);
}

static const char *text_of_op(const Op *op) {
    Buffer text = {.arena = context_of(op)->arena};
    print_ir(&text, op, (PrintOptions){0});
    return buffer_text(&text).data;
}

IR_TEST(edit, a_copy_maps_uses_that_come_before_their_definitions) {
    Op *function = first_op_of(context, "func.func @f() -> i1 { cf.br ^define\n"
                                        "^use: return %late : i1\n"
                                        "^define: %late = arith.constant true\n cf.br ^use }");
    Op *copy = op_clone(function, &(Map){.arena = context->arena});
    cr_assert_eq(count_uses(NAMED_VALUE("late")), 1);
    cr_assert_str_eq(text_of_op(copy), text_of_op(function));
    op_erase(function);
    expect_valid(copy);
}

IR_TEST(edit, order_holds_when_the_gaps_run_out) {
    Op *function = first_op_of(context, loop_text), *anchor = NAMED_VALUE("sum")->op;
    for (unsigned i = 0, seed = 1; i < 500; i++) {
        Builder b = rand_r(&seed) % 2 ? builder_before(anchor) : builder_after(anchor);
        anchor = arith_index(&b, i)->op;
        if (!is_before(anchor->previous, anchor) || !is_before(anchor, anchor->next))
            cr_assert_fail("after %u insertions", i);
    }
    for (const Op *op = body_of(function, 0)->first; op->next; op = op->next)
        cr_assert(is_before(op, op->next) && !is_before(op->next, op));
}

IR_TEST(symbols, names_resolve_through_nested_tables_and_stay_unique) {
    Op *inner =
        first_op_of(context, "module @inner { func.func private @f() }\nfunc.func private @f()");
    Op *outer_f = inner->next, *inner_f = body_of(inner, 0)->first, *module = parent_of(inner);
    Symbols symbols = {0};
    cr_assert_eq(resolve_symbol(&symbols, outer_f, attr_from(context, "@f")), outer_f);
    cr_assert_eq(resolve_symbol(&symbols, outer_f, attr_from(context, "@inner::@f")), inner_f);
    cr_assert_null(resolve_symbol(&symbols, outer_f, attr_from(context, "@f::@f")));
    cr_assert_null(resolve_symbol(&symbols, inner_f, attr_from(context, "@inner")));
    cr_assert_not(text_is(unused_symbol_name(&symbols, module, text_of("f")), "f"));
    op_erase(outer_f);
    cr_assert(text_is(unused_symbol_name(&symbols, module, text_of("f")), "f"));
}
