/* The entries that run patterns and passes. */
#include "api/ir/cursor.h"
#include "api/ir/hooks.h"

#include "dialects/core/verify/verifier.h"
#include "passes/generic/convert.h"
#include "passes/generic/dce.h"
#include "passes/generic/greedy.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

#include <fenv.h>

static fenv_t take_default_floats(void) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    return hosts;
}

/* Folding must not depend on the host's rounding, nor raise its exceptions. */
#define WITH_DEFAULT_FLOATS                                                                        \
    UNUSED fenv_t hosts __attribute__((cleanup(fesetenv))) = take_default_floats()

/* Unwinds. */
static Op *module_to_drive(kiln_ir *ir) {
    need_editing(ir);
    if (ir->hook->rw)
        REFUSE(ir, "a pattern cannot start a driver, whose edits would go behind its own driver's "
                   "back");
    must(ir, verify(ir->module));
    return ir->module;
}

static const PassOptions *options_of(const kiln_ir *ir) {
    static const PassOptions defaults = {.opt_level = 2, .bounds_checks = true};
    return ir->hook->pass_options ? ir->hook->pass_options : &defaults;
}

kiln_error *kiln_ir_rewrite(kiln_ir *ir, const kiln_pattern *patterns, size_t count) {
    WITH_DEFAULT_FLOATS;
    ENTER(hand_over(&entry));
    Op *module = module_to_drive(self);
    Pass pass = {self->context, self->context->scratch, .options = options_of(self)};
    Patterns read;
    must(self, read_patterns(self, pass.scratch,
                             (PatternSet){patterns, count, .dialect = self->hook->dialect}, &read));
    self->context->host_edits++;
    erase_unreachable_blocks(module);
    must(self, apply_greedily(&pass, module, read, NULL));
    must(self, verify(module));
    arena_free(pass.scratch);
    return NULL;
}

/* The others count on their place in the pipeline. */
static bool is_offered(const PassDef *def) {
    return def == &canonicalize_pass || def == &cse_pass || def == &inline_pass ||
           def == &symbol_dce_pass || def->on_module == run_host_pass;
}

kiln_error *kiln_ir_run_pass(kiln_ir *ir, const char *name) {
    WITH_DEFAULT_FLOATS;
    ENTER(hand_over(&entry));
    Op *module = module_to_drive(self);
    Context *context = self->context;
    const PassDef *def =
        find_pass(context->registry, text_of(given_string(self, name, "the name")));
    if (!def || !is_offered(def))
        REFUSE(self, "'%s' is not canonicalize, cse, inline, symbol-dce or a dialect's pass", name);
    const char *outer = context->running_pass;
    Status status = run_pass(module, options_of(self), def);
    context->running_pass = outer;
    must(self, status);
    return NULL;
}

typedef struct HostConversion {
    Conversion conversion;
    kiln_ir *ir;
    kiln_conversion given;
    Map targets; /* by OpInfo and by Dialect */
} HostConversion;

static Status judge(void *data, Op *op, Legality *out) {
    HostConversion *host = data;
    const kiln_target *target = map_get(&host->targets, op->info);
    target = target ? target : map_get(&host->targets, op->info->dialect);
    *out = !target                            ? LEGALITY_UNKNOWN
           : target->legality == KILN_LEGAL   ? LEGALITY_LEGAL
           : target->legality == KILN_RETYPED ? LEGALITY_RETYPED
                                              : LEGALITY_ILLEGAL;
    if (!target || !target->is_legal)
        return STATUS_OK;
    kiln_ir *ir = host->ir;
    kiln_ir_op *handle = op_handle(ir, op);
    bool is_legal = *out != LEGALITY_ILLEGAL;
    Hook hook = {"legality predicate", target->name, op->location, .conversion = &host->conversion};
    TRY(begin_hook(ir, &hook, op));
    void *user = target->user ? target->user : host->given.user;
    TRY(end_hook(ir, target->is_legal(user, ir, handle, &is_legal)));
    *out = !is_legal ? LEGALITY_ILLEGAL : *out == LEGALITY_ILLEGAL ? LEGALITY_LEGAL : *out;
    return STATUS_OK;
}

static Status ask_converter(HostConversion *host, const Type *type, Location location,
                            const Type **out) {
    kiln_ir *ir = host->ir;
    kiln_ir_type *handle = type_handle(ir, type), *converted = NULL;
    Hook hook = {"type converter", type_text(type), .location = location};
    TRY(begin_hook(ir, &hook, NULL));
    TRY(end_hook(ir, host->given.convert_type(host->given.user, ir, handle, &converted)));
    *out = NULL;
    return converted && converted != handle ? blame_hook(ir, &hook, find_type(ir, converted, out))
                                            : STATUS_OK;
}

/* Values that are converted already come by again, so a type must be done in one step. */
static Status check_settled(HostConversion *host, const Type *from, const Type *part,
                            Location location) {
    const Type *further;
    TRY(ask_converter(host, part, location, &further));
    if (further)
        return error_at(host->ir->context, STATUS_MISUSE, location,
                        "the type converter makes '%s' of '%s', but then '%s' of that",
                        type_text(part), type_text(from), type_text(further));
    if (part->element)
        TRY(check_settled(host, from, part->element, location));
    for (size_t i = 0; i < part->inputs.count; i++)
        TRY(check_settled(host, from, part->inputs.items[i], location));
    for (size_t i = 0; i < part->results.count; i++)
        TRY(check_settled(host, from, part->results.items[i], location));
    return STATUS_OK;
}

static Status convert_type(void *data, const Type *type, Location location, const Type **out) {
    HostConversion *host = data;
    if (!host->given.convert_type)
        return STATUS_OK;
    TRY(ask_converter(host, type, location, out));
    return *out ? check_settled(host, type, *out, location) : STATUS_OK;
}

static void read_targets(kiln_ir *ir, HostConversion *host) {
    for (size_t i = 0; i < host->given.target_count; i++) {
        const kiln_target *target = ROW_AT(host->given.targets, i);
        if (!target || !target->name || target->legality > KILN_RETYPED ||
            (target->legality < KILN_LEGAL && !target->is_legal))
            REFUSE(ir, "target #%zu needs its size, a name, and a legality or a predicate", i);
        Pick pick;
        must(ir, read_pick(ir, target->name, &pick));
        const void *key = pick.op ? (const void *)pick.op : pick.dialect;
        if (map_get(&host->targets, key))
            REFUSE(ir, "two targets name '%s'", target->name);
        map_put(&host->targets, key, target);
    }
}

kiln_error *kiln_ir_convert(kiln_ir *ir, const kiln_conversion *conversion) {
    ENTER(hand_over(&entry));
    Op *module = module_to_drive(self);
    if (!ROW_AT(conversion, 0))
        REFUSE(self, "the conversion needs its size");
    Arena *scratch = self->context->scratch;
    HostConversion host = {.ir = self, .given = *conversion, .targets.arena = scratch};
    TypeMap types = {convert_type, &host, .known.arena = scratch};
    host.conversion = (Conversion){
        .judge = judge, .data = &host, .types = &types, .is_partial = conversion->is_partial};
    read_targets(self, &host);
    PatternSet patterns = {conversion->patterns, conversion->pattern_count, conversion->user,
                           self->hook->dialect, .is_for_conversion = true};
    must(self, read_patterns(self, scratch, patterns, &host.conversion.patterns));
    self->context->host_edits++;
    must(self, apply_conversion(module, &host.conversion));
    arena_free(scratch);
    return NULL;
}

/* Unwinds. */
static TypeMap *type_map_of(kiln_ir *ir) {
    need_editing(ir);
    if (!ir->hook->conversion)
        REFUSE(ir, "this is only for the patterns of a conversion");
    return ir->hook->conversion->types;
}

kiln_ir_type *kiln_ir_converted_type(kiln_ir *ir, kiln_ir_type *type) {
    ENTER(NULL);
    const Type *converted;
    must(self,
         map_type(type_map_of(self), given_type(self, type), self->hook->location, &converted));
    return type_handle(self, converted);
}

/* A bridge does not count as an edit: it goes again if the pattern declines. */
kiln_ir_value *kiln_ir_converted(kiln_ir *ir, kiln_ir_value *value) {
    ENTER(NULL);
    Value *converted;
    must(self,
         converted_value(type_map_of(self), cursor_of(self), given_value(self, value), &converted));
    return value_handle(self, converted);
}
