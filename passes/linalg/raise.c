/* Raises each run of generics on memrefs to tensors, so that the kernel graph can fuse them.
 * Nothing else in a run may overlap a buffer that it writes. One that is used outside the run
 * stays, and its last contents are computed in it. Needs generalized IR whose shapes have been
 * checked. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/cf/cf.h"
#include "dialects/core/ir/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "passes/analysis/aliases.h"
#include "passes/bufferize/model.h"
#include "passes/linalg/decompose.h"
#include "passes/passes.h"

typedef struct Run {
    OpList generics, deallocs;
    Map only_name; /* by alias class: the one memref by which it is reached; the run if several */
    Map is_written, is_freed; /* by alias class too */
    Map tensors;              /* what each buffer holds by now */
    ValueList homes;          /* the tensors that show the written buffers */
    /* The graph works in place only element by element, so these two together would need a copy. */
    bool needs_old_contents, mixes_elements;
} Run;

/* Whether `memref` is `buffer`, or a view that can be made of its tensor too. */
static bool is_tensor_view(const Value *memref, const Value *buffer) {
    ViewKind kind = view_kind(memref->op);
    return memref == buffer ||
           ((kind == VIEW_EXPAND || kind == VIEW_COLLAPSE || kind == VIEW_SLICE) &&
            is_tensor_view(memref->op->operands.items[0], buffer));
}

static bool can_write(const Run *run, const Structured *nest, size_t output) {
    const Value *buffer = nest->outputs.items[output];
    const void *class = alias_class(buffer), *name = map_get(&run->only_name, class);
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        bool is_in_step = i < nest->inputs.count && nest_operand(nest, i) == buffer &&
                          affine_maps_equal(nest->maps[i], output_map(nest, output)) &&
                          covers_output(nest, output);
        if (i != nest->inputs.count + output && !is_in_step &&
            alias_class(nest_operand(nest, i)) == class)
            return false;
    }
    return (!name || name == buffer) && !type_of(buffer)->layout;
}

static bool can_raise(const Run *run, const Structured *nest) {
    bool fits = !nest->op->results.count && nest->outputs.count;
    FOR_EACH_OP (op, nest->body)
        fits &= !(effects_of(op) & ~EFFECT_TRAP);
    for (size_t i = 0; i < nest_operand_count(nest) && fits; i++) {
        const Type *type = type_of(nest_operand(nest, i));
        const void *class = is_memref(type) ? alias_class(nest_operand(nest, i)) : NULL;
        fits = class && !map_get(&run->is_freed, class) && !is_memref(type->element) &&
               strides_of(type, &(Strides){0}) &&
               (!map_get(&run->is_written, class) ||
                is_tensor_view(nest_operand(nest, i), map_get(&run->only_name, class)));
    }
    for (size_t i = 0; i < nest->outputs.count && fits; i++)
        fits = can_write(run, nest, i);
    return fits;
}

/* A run ends at the first op that it cannot take, so what is noted of that one does no harm. */
static bool add_generic(Run *run, const Structured *nest) {
    if (!can_raise(run, nest))
        return false;
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        const Value *memref = nest_operand(nest, i);
        const void *class = alias_class(memref), *name = map_get(&run->only_name, class);
        run->mixes_elements |= nest->reductions || !affine_maps_equal(nest->maps[i], nest->maps[0]);
        if (map_get(&run->is_written, class))
            continue;
        map_put(&run->only_name, class, name && name != memref ? (const void *)run : memref);
        run->needs_old_contents |=
            i >= nest->inputs.count && (name || !overwrites_output(nest, i - nest->inputs.count));
        map_put(&run->is_written, class, i >= nest->inputs.count ? run : NULL);
    }
    if (run->needs_old_contents && run->mixes_elements)
        return false;
    PUSH(run->tensors.arena, &run->generics, nest->op);
    return true;
}

/* Whether the run can go on past `op`. */
static bool add_op(Run *run, Op *op) {
    Structured nest;
    if (op_is(op, LINALG_GENERIC) && as_structured(op, &nest))
        return add_generic(run, &nest);
    if (op_is(op, MEMREF_DEALLOC) && alias_class(operand(op, 0))) {
        map_put(&run->is_freed, alias_class(operand(op, 0)), op);
        PUSH(run->tensors.arena, &run->deallocs, op);
        return true;
    }
    return op_is(op, RT_CHECK) || op_is(op, CF_ASSERT) ||
           (!op->region_count && !has_trait(op, OP_TERMINATOR) &&
            !any_value_is(op->operands, is_tensor) &&
            !(effects_of(op) & ~(EFFECT_ALLOCATE | EFFECT_TRAP)));
}

static Value *to_tensor(Builder *b, Value *memref, bool is_writable) {
    const Type *type = tensor_type(type_of(memref)->shape, type_of(memref)->element);
    const Attr *unit = unit_attr(b->context);
    return BUILD_VALUE(
        b, BUFFERIZATION_TO_TENSOR, .operands = VALUES(memref), .result_types = TYPES(type),
        .attributes = NAMED({"restrict", unit}, {"writable", is_writable ? unit : NULL}));
}

static Value *tensor_for(Run *run, Builder *b, Value *memref) {
    const Op *view = memref->op;
    if (map_get(&run->tensors, memref))
        return map_get(&run->tensors, memref);
    bool is_written = map_get(&run->is_written, alias_class(memref));
    if (!is_written || map_get(&run->only_name, alias_class(memref)) == memref) {
        Value *tensor = to_tensor(b, memref, is_written);
        map_put(&run->tensors, memref, tensor);
        if (is_written)
            PUSH(run->tensors.arena, &run->homes, tensor);
        return tensor;
    }
    Value *source = tensor_for(run, b, view->operands.items[0]);
    if (view_kind(view) == VIEW_SLICE) {
        Slice slice = slice_of(view);
        return tensor_extract_slice(b, source, &slice, dropped_dims(view));
    }
    Reassociation groups = reassociation_of(view);
    if (view_kind(view) == VIEW_COLLAPSE)
        return tensor_collapse_shape(b, source, &groups);
    MixedList sizes = expanded_sizes(view);
    return tensor_expand_shape(b, source, &groups, &sizes);
}

static void raise_generic(Run *run, Op *op) {
    Builder b = builder_before(op);
    Structured nest;
    as_structured(op, &nest);
    ValueList tensors = {0};
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *memref = op->operands.items[i];
        bool is_new = !map_get(&run->tensors, memref);
        Value *tensor = tensor_for(run, &b, memref);
        if (is_new && i >= nest.inputs.count && overwrites_output(&nest, i - nest.inputs.count)) {
            MixedList sizes =
                memref->op && is_allocation(memref->op)
                    ? mixed_list(type_of(memref)->shape, operands(memref->op, ALLOC_SIZES))
                    : mixed_sizes(&b, tensor);
            tensor = tensor_empty_of(&b, &sizes, type_of(memref)->element);
        }
        PUSH(run->tensors.arena, &tensors, tensor);
    }
    Values buffers = nest.outputs;
    nest.outputs = values_from(VALUES_OF(tensors), nest.inputs.count);
    nest.inputs = values_slice(VALUES_OF(tensors), 0, nest.inputs.count);
    map_values(&run->tensors, buffers, linalg_generic_around(&b, &nest)->results);
    op_erase(op);
}

/* Erases the buffer that `home` shows, if all that is left of it is to be freed after the run. */
static bool erase_if_unused(Value *home, const Op *end) {
    const Op *alloc = operand(home->op, 0)->op;
    if (is_used(home) || !alloc || !is_allocation(alloc))
        return false;
    Op *dealloc = NULL;
    UseList uses = uses_through_views(result_of(alloc));
    for (size_t i = 0; i < uses.count; i++) {
        Op *user = uses.items[i]->user;
        if (!dealloc && op_is(user, MEMREF_DEALLOC) && op_is(alloc, MEMREF_ALLOC) &&
            user->block == alloc->block && ancestor_in(end, user->block) &&
            is_before(ancestor_in(end, user->block), user))
            dealloc = user;
        else if (user != home->op)
            return false;
    }
    if (dealloc)
        op_erase(dealloc);
    op_erase(home->op);
    return true;
}

/* Every tensor is tied to its buffer before any op writes to memory. */
static void raise_run(Run *run) {
    Op *last = run->generics.items[run->generics.count - 1];
    Builder b = builder_after(last);
    Op *end = arith_index(&b, 0)->op;
    for (size_t i = run->deallocs.count; i-- > 0;)
        if (!run->deallocs.items[i]->is_erased && is_before(run->deallocs.items[i], end))
            op_insert(run->deallocs.items[i], end->block, end->next);
    for (size_t i = 0; i < run->generics.count; i++)
        raise_generic(run, run->generics.items[i]);
    for (size_t i = 0; i < run->homes.count; i++) {
        Value *home = run->homes.items[i], *buffer = operand(home->op, 0);
        if (map_get(&run->tensors, buffer) == home || erase_if_unused(home, end))
            continue;
        b = builder_before(end);
        Value *held = BUILD_VALUE(&b, BUFFERIZATION_MATERIALIZE_IN_DESTINATION,
                                  .operands = VALUES(map_get(&run->tensors, buffer), home),
                                  .result_types = TYPES(type_of(home)));
        b = builder_after(end);
        BUILD(&b, BUFFERIZATION_MATERIALIZE_IN_DESTINATION, .operands = VALUES(held, buffer),
              .attributes = NAMED({"writable", unit_attr(b.context)}));
    }
    op_erase(end);
}

static Status raise_to_tensors(Pass *pass, Op *function) {
    decompose_ops(pass, function, true);
    Map empty = {.arena = pass->scratch};
    LIST(Run) runs = {0};
    WALK (first, function) {
        const Run *before = runs.count ? &runs.items[runs.count - 1] : NULL;
        const Op *taken = before ? before->generics.items[before->generics.count - 1] : NULL;
        if (!op_is(first, LINALG_GENERIC) ||
            (taken && taken->block == first->block && !is_before(taken, first)))
            continue;
        Run run = {.only_name = empty, .is_written = empty, .is_freed = empty, .tensors = empty};
        for (Op *op = first; op && add_op(&run, op);)
            op = op->next;
        if (run.generics.count > 1)
            PUSH(pass->scratch, &runs, run);
    }
    for (size_t i = 0; i < runs.count; i++)
        raise_run(&runs.items[i]);
    return STATUS_OK;
}

const PassDef raise_pass = {
    .name = "raise",
    .summary = "Turns linalg ops on memrefs into ops on tensors.",
    .on_function = raise_to_tensors,
};
