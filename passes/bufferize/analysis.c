/* The in-place analysis: one walk of each function, callees first. See aliases.h for its rules. */
#include "passes/bufferize/analysis.h"

#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"

static void analyse_regions(Analysis *analysis, Op *parent);

static void hold_unknown(Analysis *analysis, Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (is_tensor(type_of(values.items[i])))
            let_escape(&hold_new(&analysis->aliases, values.items[i], NULL)->storages);
}

static void let_operands_escape(Analysis *analysis, const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (takes_tensor(&op->uses[i]))
            let_escape(&tensor_at(analysis, &op->uses[i])->storages);
}

/* Views. */

/* A stride of 0 shows one element many times. */
static bool may_repeat_elements(const Slice *slice) {
    for (size_t d = 0; d < slice->strides.count; d++) {
        int64_t stride = slice->strides.items[d].constant;
        const Value *value = slice->strides.items[d].value;
        if ((value && !constant_i64(value, &stride)) || stride == 0)
            if (!mixed_is(slice->sizes.items[d], 1))
                return true;
    }
    return false;
}

/* The expansion that `op` undoes, if it is a collapse that does; else NULL. */
static Op *undone_by(const Op *op, const Tensor *source) {
    const Type *type = type_of(result_of(op));
    Op *expand = source->window->value ? source->window->value->op : NULL;
    bool is_undone = view_kind(op) == VIEW_COLLAPSE && view_kind(expand) == VIEW_EXPAND &&
                     type_of(operand(expand, RESHAPE_SOURCE)) == type && has_static_shape(type);
    return is_undone ? expand : NULL;
}

static void analyse_view(Analysis *analysis, Op *op) {
    Aliases *aliases = &analysis->aliases;
    const Tensor *source = tensor_at(analysis, op->uses);
    Value *result = result_of(op);
    if (undone_by(op, source)) {
        hold_same(analysis, result, tensor_at(analysis, undone_by(op, source)->uses));
        return;
    }
    Storages storages = source->storages;
    const Window *window = source->window;
    if (view_kind(op) == VIEW_SLICE) {
        window = slice_window(aliases, op, window);
        if (may_repeat_elements(window->slice))
            add_storage(&storages, new_storage(aliases, "it is a slice whose stride may be 0"));
    } else if (view_kind(op) != VIEW_CAST || !is_ranked(type_of(result)) ||
               !is_ranked(type_of(source->value))) {
        window = new_window(aliases, result, window);
    }
    hold(aliases, result, window, &storages);
}

/* Updates. */

static void set_source_aside(Analysis *analysis, Op *insert) {
    copy_operand(analysis, insert->uses,
                 arena_printf(analysis->aliases.arena, "it may overlap what %s writes",
                              op_text(analysis->plan, insert)));
}

static void analyse_insertion(Analysis *analysis, Op *op) {
    Aliases *aliases = &analysis->aliases;
    Use *use = &op->uses[INSERT_SLICE_DEST];
    const Tensor *source = tensor_at(analysis, op->uses), *dest = tensor_at(analysis, use);
    bool is_slice = inserts_slice(op);
    const Window *part = is_slice ? slice_window(aliases, op, dest->window) : dest->window;
    bool is_done = same_window(source->window, part);
    if (!is_slice && (is_done || conflict_of(analysis, use, part).obstacle)) {
        /* The result of a materialization is its source, wherever that is. */
        is_done = true;
        dest = source;
    } else if (!is_done) {
        dest = claim(analysis, use, part, &(Storages){0});
        if (may_share_elements(source, &dest->storages, part))
            set_source_aside(analysis, op);
    }
    if (is_done)
        map_add(&analysis->plan->is_done, op);
    hold(aliases, result_of(op), dest->window, &dest->storages);
}

static void analyse_parallel_insertion(Analysis *analysis, Op *op) {
    const Tensor *source = tensor_at(analysis, op->uses);
    const Tensor *dest = tensor_at(analysis, &op->uses[INSERT_SLICE_DEST]);
    if (same_window(source->window, slice_window(&analysis->aliases, op, dest->window))) {
        map_add(&analysis->plan->is_done, op);
        return;
    }
    for (size_t i = 0; i < source->storages.count; i++)
        if (source->storages.items[i]->is_shared || source->storages.items[i]->is_escaped) {
            set_source_aside(analysis, op);
            return;
        }
}

/* For ops that read tensors, update them, or make new ones. */
static void analyse_plain(Analysis *analysis, Op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        Use *use = updated_use(op->results.items[i]);
        if (use)
            claim(analysis, use, NULL, &(Storages){0});
    }
    analyse_regions(analysis, op);
    for (size_t i = 0; i < op->results.count; i++) {
        Value *result = op->results.items[i];
        const Tensor *dest = updated_use(result) ? tensor_at(analysis, updated_use(result)) : NULL;
        if (dest)
            hold(&analysis->aliases, result, dest->window, &dest->storages);
        else if (is_tensor(type_of(result)))
            hold_new(&analysis->aliases, result, NULL);
    }
}

static void analyse_to_buffer(Analysis *analysis, Op *op) {
    if (!op_attr(op, "read_only"))
        claim(analysis, op->uses, NULL, NULL);
    let_operands_escape(analysis, op);
}

/* Control flow. */

static void finish_joins(Analysis *analysis, Values targets, Time inner) {
    for (size_t i = 0; i < targets.count; i++)
        if (is_tensor(type_of(targets.items[i])))
            finish_join(analysis, targets.items[i], inner);
}

static void analyse_choice(Analysis *analysis, Op *op) {
    Time start = analysis->aliases.now;
    for (size_t i = 0; i < op->operands.count; i++)
        if (takes_tensor(&op->uses[i]))
            arrive_at_join(analysis, &op->uses[i], result_of(op));
    analyse_regions(analysis, op);
    finish_joins(analysis, op->results, start);
    if (has_trait(op, OP_STACK_SCOPE))
        end_stack_loans(analysis, op);
}

static bool share_window(Analysis *analysis, Value *a, Value *b) {
    Aliases *aliases = &analysis->aliases;
    return is_tensor(type_of(a)) && is_tensor(type_of(b)) &&
           tensor_of(aliases, a)->window == tensor_of(aliases, b)->window;
}

/* The result that ends up with a slot's first buffer because the slot never changes; or NULL. */
static Value *steady_result(Analysis *analysis, const Op *loop, size_t slot) {
    if (control_of(loop) == CONTROL_FOR) {
        Value *yielded = yielded_by(loop, 0).items[slot];
        bool is_steady = share_window(analysis, yielded, carried_by(loop).items[slot]);
        return is_steady ? loop->results.items[slot] : NULL;
    }
    const Block *after = body_of(loop, WHILE_AFTER);
    Value *second = tensor_at(analysis, &after->last->uses[slot])->window->value;
    if (!second || second->block != after)
        return NULL;
    Value *forwarded = yielded_by(loop, WHILE_BEFORE).items[1 + second->index];
    Value *first = argument(body_of(loop, WHILE_BEFORE), slot);
    bool is_steady = type_of(first) == type_of(second) && share_window(analysis, forwarded, first);
    return is_steady ? loop->results.items[second->index] : NULL;
}

static void analyse_loop(Analysis *analysis, Op *loop) {
    bool is_for = control_of(loop) == CONTROL_FOR;
    Values carried = is_for ? carried_by(loop) : arguments_of(body_of(loop, WHILE_BEFORE));
    Use *starts = loop->uses + (loop->operands.count - carried.count);
    Storages lent = {0};
    for (size_t i = 0; i < carried.count; i++)
        if (takes_tensor(&starts[i]))
            claim(analysis, &starts[i], NULL, &lent);
    analyse_regions(analysis, loop);

    for (size_t i = 0; i < carried.count; i++) {
        if (!takes_tensor(&starts[i]))
            continue;
        const Tensor *start = tensor_at(analysis, &starts[i]);
        Value *result = steady_result(analysis, loop, i);
        if (!result) {
            give_away(start);
            continue;
        }
        hold_same(analysis, result, start);
        map_put(&analysis->plan->same_as, carried.items[i], start->value);
        if (!is_for)
            map_put(&analysis->plan->same_as, argument(body_of(loop, WHILE_AFTER), result->index),
                    start->value);
    }
    for (size_t i = 0; i < loop->results.count; i++) {
        Value *result = loop->results.items[i];
        if (is_tensor(type_of(result)) && !tensor_of(&analysis->aliases, result)->window)
            hold_any(analysis, result, &lent);
    }
}

static bool stays_in_its_slot(Analysis *analysis, const Use *use) {
    const Value *origin = tensor_at(analysis, use)->window->value;
    return origin && !origin->op && origin == targets_of(use).items[0];
}

/* Of two operands that want one buffer the first is copied, so one that stays put goes last. */
static void hand_to_loop(Analysis *analysis, Op *op) {
    for (int stays = 0; stays <= 1; stays++)
        for (size_t i = 0; i < op->operands.count; i++) {
            Use *use = &op->uses[i];
            if (takes_tensor(use) && stays_in_its_slot(analysis, use) == stays &&
                access_of(use) != ACCESS_SHAPE)
                give_away(claim(analysis, use, NULL, NULL));
        }
}

static void analyse_terminator(Analysis *analysis, Op *op) {
    Control control = control_of(parent_of(op));
    if (op->successor_count
            ? op->successor_count == 1 && map_get(&analysis->is_header, op->successors[0])
            : control == CONTROL_FOR || control == CONTROL_WHILE) {
        hand_to_loop(analysis, op);
    } else if (op->successor_count || control == CONTROL_CHOICE) {
        for (size_t i = 0; i < op->operands.count; i++)
            if (takes_tensor(&op->uses[i]) && access_of(&op->uses[i]) != ACCESS_SHAPE)
                arrive_at_join(analysis, &op->uses[i], targets_of(&op->uses[i]).items[0]);
    } else {
        let_operands_escape(analysis, op);
        analyse_regions(analysis, op);
    }
}

/* The walk. */

static void analyse_opaque(Analysis *analysis, Op *op) {
    let_operands_escape(analysis, op);
    analyse_regions(analysis, op);
    hold_unknown(analysis, op->results);
}

static void analyse_modelled(Analysis *analysis, Op *op) {
    Aliases *aliases = &analysis->aliases;
    bool makes_tensor = op->results.count && is_tensor(type_of(result_of(op)));
    if (has_trait(op, OP_RETURN))
        analyse_return(analysis, op);
    else if (is_call(op))
        analyse_call(analysis, op);
    else if (has_trait(op, OP_TERMINATOR))
        analyse_terminator(analysis, op);
    else if (control_of(op) == CONTROL_CHOICE)
        analyse_choice(analysis, op);
    else if (control_of(op) != CONTROL_OTHER)
        analyse_loop(analysis, op);
    else if (is_parallel_loop(op) && !shares_outputs(op))
        analyse_opaque(analysis, op);
    else if (op_is(op, ARITH_CONSTANT))
        hold(aliases, result_of(op), new_window(aliases, result_of(op), NULL),
             &(Storages){{analysis->constants}, 1});
    else if (op_is(op, BUFFERIZATION_TO_TENSOR))
        analyse_to_tensor(analysis, op);
    else if (op_is(op, BUFFERIZATION_TO_BUFFER))
        analyse_to_buffer(analysis, op);
    else if (inserts_slice(op) && !makes_tensor)
        analyse_parallel_insertion(analysis, op);
    else if (inserts_slice(op) ||
             (makes_tensor && op_is(op, BUFFERIZATION_MATERIALIZE_IN_DESTINATION)))
        analyse_insertion(analysis, op);
    else if (makes_tensor && viewed_by(result_of(op)))
        analyse_view(analysis, op);
    else
        analyse_plain(analysis, op);
}

static void analyse_op(Analysis *analysis, Op *op) {
    protect_loans(analysis, op);
    if (!has_value_that(op, is_tensor)) {
        analyse_regions(analysis, op);
    } else if (has_model(op)) {
        analyse_modelled(analysis, op);
    } else {
        map_add(&analysis->plan->is_opaque, op);
        analyse_opaque(analysis, op);
    }
}

static void hold_arguments(Analysis *analysis, const Block *block) {
    const Op *parent = owner_of(block);
    Values arguments = arguments_of(block);
    bool is_entry = block == block->parent->first;
    bool is_carried = is_entry ? control_of(parent) != CONTROL_OTHER || shares_outputs(parent)
                               : map_get(&analysis->is_header, block) != NULL;
    if (is_carried) {
        for (size_t i = 0; i < arguments.count; i++)
            if (is_tensor(type_of(arguments.items[i])))
                hold_new(&analysis->aliases, arguments.items[i], NULL)
                    ->storages.items[0]
                    ->is_shared = is_entry && shares_outputs(parent);
    } else if (!is_entry) {
        finish_joins(analysis, arguments, SIZE_MAX);
    } else if (parent == analysis->function->op) {
        enter_function(analysis);
    } else {
        hold_unknown(analysis, arguments);
    }
}

static void find_headers(Analysis *analysis, BlockList blocks) {
    for (size_t i = 0; i < blocks.count; i++) {
        const Op *last = blocks.items[i]->last;
        Time start = span_of(&analysis->aliases, blocks.items[i]).start;
        for (size_t s = 0; last && s < last->successor_count; s++)
            if (span_of(&analysis->aliases, last->successors[s]).start <= start)
                map_add(&analysis->is_header, last->successors[s]);
    }
}

static void analyse_regions(Analysis *analysis, Op *parent) {
    Aliases *aliases = &analysis->aliases;
    const OpenBlock *outer = aliases->frame;
    if (!parent->region_count || (outer && has_trait(parent, OP_ISOLATED)))
        return;
    TimeSpan span = span_of(aliases, parent);
    for (size_t r = 0; r < parent->region_count; r++) {
        BlockList blocks = blocks_in_order(&parent->regions[r]);
        find_headers(analysis, blocks);
        OpenBlock frame = {.outer = outer, .resume = span.end};
        if (outer)
            frame.barrier = control_of(parent) == CONTROL_CHOICE && blocks.count == 1
                                ? outer->barrier
                                : span.start + 1;
        aliases->frame = &frame;
        for (size_t i = 0; i < blocks.count; i++) {
            frame.block = blocks.items[i];
            frame.end = span_of(aliases, frame.block).end;
            aliases->now++;
            hold_arguments(analysis, frame.block);
            FOR_EACH_OP (op, frame.block) {
                aliases->now++;
                analyse_op(analysis, op);
            }
        }
        aliases->frame = outer;
    }
}

void analyse(Program *program, BufferPlan *plan) {
    Map empty = {.arena = program->scratch};
    summarize_reentered(program);
    for (size_t i = 0; i < program->functions.count; i++) {
        Function *function = program->functions.items[i];
        if (!function->has_tensors)
            continue;
        Analysis analysis = {
            .aliases = {empty.arena, program, .tensors = empty, .spans = empty, .edges = {empty}},
            .program = program,
            .plan = plan,
            .function = function,
            .joins = empty,
            .is_header = empty,
            .restricted = empty,
        };
        survey(&analysis.aliases, function->op);
        analysis.constants = new_storage(&analysis.aliases, "it is a constant");
        analyse_regions(&analysis, function->op);
        leave_function(&analysis);
    }
}
