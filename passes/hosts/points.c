#include "passes/hosts/points.h"

#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/printer.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

static Status run_host_passes(Op *module, const PassOptions *options, PipelinePoint point) {
    Registry registry = context_of(module)->registry;
    for (size_t id = registry.count; id-- > BUILT_IN_DIALECT_COUNT;) {
        const HostDialect *dialect = host_dialect(registry, id);
        for (size_t i = 0; i < dialect->passes.count; i++)
            if (dialect->passes.items[i]->point == point)
                TRY(run_pass(module, options, &dialect->passes.items[i]->def));
    }
    return STATUS_OK;
}

static Status note_symbol(const PassOptions *options, Op *op) {
    return options->note_symbol ? options->note_symbol(options->user, op) : STATUS_OK;
}

static Status run_start(Op *module, const PassOptions *options) {
    TRY(run_host_passes(module, options, POINT_START));
    if (options->fixings)
        TRY(run_pass(module, options, &fix_arguments_pass));
    for (Op *op = walk_next(module, module); op;) {
        if (has_trait(op, OP_SYMBOL))
            TRY(note_symbol(options, op));
        op = has_trait(op, OP_FUNCTION) ? walk_past(module, op) : walk_next(module, op);
    }
    return STATUS_OK;
}

/* What the outside sees of a symbol: its type, or for a private function only that it is there. */
static const void *interface_of(const Op *op) {
    if (!has_trait(op, OP_FUNCTION))
        return op_attr(op, "type");
    return is_public(op) || is_declaration(op) ? (const void *)signature_of(op) : op->info;
}

/* By op and by name, since a pass may change either. */
static Map interfaces_in(const Op *module) {
    Map interfaces = {.arena = context_of(module)->arena};
    FOR_EACH_OP (op, body_of(module, 0))
        if (has_trait(op, OP_SYMBOL)) {
            map_put(&interfaces, op, interface_of(op));
            map_put(&interfaces, symbol_name(op).data, interface_of(op));
        }
    return interfaces;
}

static const void *earlier_interface(const Map *interfaces, const Op *op) {
    const void *own = map_get(interfaces, op);
    return own ? own : map_get(interfaces, symbol_name(op).data);
}

static Status check_interfaces(const Op *module, const Map *interfaces) {
    FOR_EACH_OP (op, body_of(module, 0)) {
        const void *earlier = has_trait(op, OP_SYMBOL) ? earlier_interface(interfaces, op) : NULL;
        if (earlier && earlier != interface_of(op))
            return error_at(context_of(op), STATUS_MISUSE, op->location,
                            "a pass changed what the outside sees of '@%s', which only one at the "
                            "start may do",
                            symbol_name(op).data);
    }
    return STATUS_OK;
}

static Status check_no_tensors(const Op *module) {
    WALK (op, module) {
        Types types = has_trait(op, OP_FUNCTION) ? signature_of(op)->inputs : types_of(op->results);
        for (size_t i = 0; i < types.count; i++)
            if (is_tensor(types.items[i]))
                return error_at(context_of(op), STATUS_MISUSE, op->location,
                                "a pass made a '%s' of '%s', but bufferization is over",
                                op_name(op), type_text(types.items[i]));
    }
    return STATUS_OK;
}

Status run_point(Op *module, const PassOptions *options, PipelinePoint point) {
    if (point == POINT_START)
        return run_start(module, options);
    if (!has_host_dialects(context_of(module)->registry))
        return STATUS_OK;
    Map interfaces = interfaces_in(module);
    TRY(run_host_passes(module, options, point));
    TRY(check_interfaces(module, &interfaces));
    bool is_last = point == POINT_AFTER_BUFFERIZATION;
    TRY(run_pass(module, options, is_last ? &lower_hosts_pass : &lower_host_arrays_pass));
    if (is_last)
        TRY(check_no_tensors(module));
    FOR_EACH_OP (op, body_of(module, 0))
        if (has_trait(op, OP_FUNCTION) && !earlier_interface(&interfaces, op))
            TRY(note_symbol(options, op));
    return STATUS_OK;
}
