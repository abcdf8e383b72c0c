#include "passes/load/load_function.h"

#include "dialects/func/func.h"
#include "dialects/memref/memref.h"

static Op *find_load_function(const Op *module) {
    Op *op = body_of(module, 0)->last;
    while (op && !(op_is(op, FUNC_FUNC) && runs_at_load(op)))
        op = op->previous;
    return op;
}

Builder builder_at_load(Symbols *symbols, Op *module, Location location, double work) {
    Context *context = context_of(module);
    Op *function = find_load_function(module);
    if (!function) {
        Builder b = builder_at_end(context, body_of(module, 0), location);
        function = func_func(&b, unused_symbol_name(symbols, module, text_of(LOAD_FUNCTION)),
                             function_type(context, NO_TYPES, NO_TYPES), false);
        add_symbol(symbols, function);
        b = builder_at_end(context, add_block(&function->regions[0], NO_TYPES), location);
        func_return(&b, NO_VALUES);
    }
    set_attr(function, ON_LOAD, i64_attr(context, op_int(function, ON_LOAD, 0) + (int64_t)work));
    Builder b = builder_before(body_of(function, 0)->last);
    b.location = location;
    return b;
}

Op *add_computed_global(Builder *b, Symbols *symbols, const char *stem, const Type *type) {
    Op *global = memref_constant(b, symbols, stem, type, unit_attr(b->context));
    set_attr(global, "constant", NULL); /* until the load function is split off */
    set_attr(global, "alignment", i64_attr(b->context, 64));
    set_attr(global, COMPUTED, unit_attr(b->context));
    return global;
}

Op *split_off_load_function(Op *module, int64_t *work) {
    Op *function = find_load_function(module);
    if (!function)
        return NULL;
    *work = op_int(function, ON_LOAD, 0);
    OpState state = state_of(module);
    Op *own = op_create(&state);
    Block *body = add_block(&own->regions[0], NO_TYPES);
    op_insert(function, body, NULL);
    set_attr(function, "sym_name", string_attr(context_of(module), text_of(LOAD_FUNCTION)));
    Symbols symbols = {0};
    Map copies = {.arena = context_of(module)->scratch};
    /* The walk goes on into the copies. */
    WALK (op, own) {
        for (size_t i = 0; i < op->attributes.count; i++) {
            const Attr *name = op->attributes.items[i].value;
            Op *symbol =
                attr_is(name, ATTR_SYMBOL) ? find_symbol(&symbols, module, name->text) : NULL;
            if (!symbol || !map_add(&copies, symbol))
                continue;
            if (op_attr(symbol, COMPUTED))
                set_attr(symbol, "constant", unit_attr(context_of(module)));
            op_insert(op_clone(symbol, &copies), body, NULL);
        }
    }
    return own;
}
