/* Writes the session as a module: its definitions as they were typed, and a function that does its
 * steps again. Each op is read in a function of its own, whose body then moves into that one. */
#include "api/cli/analysis.h"
#include "api/cli/files.h"
#include "api/cli/repl/commands.h"
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/builtin/builtin.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/tensor.h"

typedef struct Replay {
    Session *session;
    LIST(const Step *) steps; /* those that still make sense */
    const char *name;
    Map results; /* steps, to their values */
    Buffer *out;
} Replay;

static const char *step_function(Arena *arena, size_t index) {
    return arena_printf(arena, "<step %zu>", index);
}

static bool can_be_repeated(const Session *session, const Step *step, const Map *kept) {
    for (size_t i = 0; i < step->operands.count; i++)
        if (!map_get(kept, step->operands.items[i].step))
            return false;
    for (size_t i = 0; step->op && i < step->op->mentions.count; i++) {
        const Definition *then = step->op->mentions.items[i].then;
        const Definition *now = then ? find_definition(session, then->name) : NULL;
        if (then && then->type && (!now || !now->type || strcmp(then->type, now->type) != 0))
            return false;
    }
    return true;
}

static void choose_steps(Replay *replay) {
    const Session *session = replay->session;
    Map kept = {.arena = session->scratch}, needed = {.arena = session->scratch};
    for (size_t i = 0; i < session->steps.count; i++) {
        const Step *step = session->steps.items[i];
        if (!can_be_repeated(session, step, &kept)) {
            paint(stderr, MAGENTA, "warning: ");
            (void)fprintf(stderr,
                          "line %" PRIu32 " is left out: it rests on a function whose type has "
                          "changed, or that is gone\n",
                          step->op->passage.place.line);
            continue;
        }
        map_put(&kept, step, step);
        for (size_t o = 0; o < step->operands.count; o++)
            map_put(&needed, step->operands.items[o].step, step);
    }
    for (size_t i = 0; i < session->steps.count; i++) {
        const Step *step = session->steps.items[i];
        if (map_get(&kept, step) && (step->op || step->outputs.count || map_get(&needed, step)))
            PUSH(session->scratch, &replay->steps, step);
    }
}

static Value *cast_to(Builder *b, Value *value, const Type *type) {
    if (type_of(value) == type)
        return value;
    return result_of(BUILD(b, is_tensor(type) ? TENSOR_CAST : MEMREF_CAST,
                           .operands = VALUES(value), .result_types = TYPES(type)));
}

static Value *build_constant(Builder *b, const kiln_value *value, const Type *type) {
    size_t bytes = (size_t)count_elements(value) * kiln_element_size(value->element);
    char *data = arena_allocate_raw(b->context->arena, bytes);
    copy_elements(value, data);
    Ints shape = {value->sizes, (size_t)value->rank};
    const Type *element = element_of(type);
    const Attr *elements =
        dense_attr(is_vector(type) ? type : tensor_type(shape, element), (Text){data, bytes});
    if (is_complex(type)) {
        Value *tensor = arith_constant(b, elements);
        return result_of(BUILD(b, TENSOR_EXTRACT, .operands = VALUES(tensor)));
    }
    Value *constant = arith_constant(b, is_shaped(type) ? elements : dense_element(elements, 0));
    if (!is_memref(type))
        return cast_to(b, constant, type);
    Value *buffer = memref_alloc(b, memref_type(shape, element), NO_VALUES);
    BUILD(b, BUFFERIZATION_MATERIALIZE_IN_DESTINATION, .operands = VALUES(constant, buffer),
          .attributes = NAMED({"writable", unit_attr(b->context)}));
    return cast_to(b, buffer, type);
}

static Values move_body(Replay *replay, Builder *b, const Step *step, Op *function) {
    Block *body = body_of(function, 0);
    for (size_t i = 0; i < step->operands.count; i++) {
        StepResult origin = step->operands.items[i];
        Value *const *results = map_get(&replay->results, origin.step);
        Value *parameter = argument(body, i);
        replace_uses(parameter, cast_to(b, results[origin.index], type_of(parameter)));
    }
    FOR_EACH_OP (op, body)
        if (op->code == BUILTIN_UNREALIZED_CONVERSION_CAST &&
            types_equal(types_of(op->operands), types_of(op->results)))
            op_replace(op, op->operands);
        else if (op->next)
            op_insert(op, b->block, NULL);
    return body->last->operands;
}

static Status repeat_step(Replay *replay, Builder *b, Symbols *symbols, size_t index, Values *out) {
    Context *context = b->context;
    const Step *step = replay->steps.items[index];
    Value *constant;
    if (step->op) {
        Text name = text_of(step_function(context->scratch, index));
        *out =
            move_body(replay, b, step, find_symbol(symbols, parent_of(owner_of(b->block)), name));
    } else {
        const Type *type;
        TRY(type_from_text(context, text_of(step->result_types.items[0]), &type));
        constant = build_constant(b, &step->value, type);
        *out = (Values){&constant, 1};
    }
    out->items = COPY_ARRAY(context->arena, Value *, out->items, out->count);
    map_put(&replay->results, step, out->items);
    for (size_t i = 0; i < out->count; i++)
        out->items[i]->name = step->outputs.count ? step->outputs.items[0].name + 1 : NULL;
    return STATUS_OK;
}

/* The function returns the last values that `kiln run` can print. */
static Status write_steps(Op *module, void *data) {
    Replay *replay = data;
    Context *context = context_of(module);
    TRY(verify(module));
    Builder b = builder_at_end(context, body_of(module, 0), (Location){0});
    Op *function =
        func_func(&b, text_of(replay->name), function_type(context, NO_TYPES, NO_TYPES), false);
    b = builder_at_end(context, add_block(&function->regions[0], NO_TYPES), (Location){0});
    Symbols symbols = {0};
    Values last = NO_VALUES;
    for (size_t i = 0; i < replay->steps.count; i++) {
        Values results;
        TRY(repeat_step(replay, &b, &symbols, i, &results));
        bool is_printable = results.count > 0;
        for (size_t r = 0; r < results.count; r++)
            is_printable &= !is_vector(type_of(results.items[r]));
        last = is_printable ? results : last;
    }
    func_return(&b, last);
    set_attr(function, "function_type",
             type_attr(function_type(context, NO_TYPES, types_of(last))));
    TRY(verify(function));
    print_ir(replay->out, function, (PrintOptions){0});
    return STATUS_OK;
}

static void write_text(FILE *out, const void *data) {
    const Text *text = data;
    (void)fwrite(text->data, 1, text->length, out);
}

kiln_error *save_session(Session *session, const char *path) {
    Arena *scratch = session->scratch;
    Definitions roots = {0};
    for (size_t i = 0; i < session->definition_names.count; i++)
        PUSH(scratch, &roots, find_definition(session, session->definition_names.items[i]));
    Buffer out = {.arena = scratch};
    buffer_append(&out, list_definitions(session, gather(session, roots, true), NULL));

    Replay replay = {
        .session = session, .name = "main", .results = {.arena = scratch}, .out = &out};
    for (int n = 1; find_definition(
             session, intern(session->context, text_of(arena_printf(scratch, "@%s", replay.name))));
         n++)
        replay.name = arena_printf(scratch, "session%d", n);
    choose_steps(&replay);
    Map frames = {.arena = scratch};
    for (size_t i = 0; i < replay.steps.count; i++) {
        const Step *step = replay.steps.items[i];
        if (!step->op)
            continue;
        Surroundings frame = frame_for_calling(scratch, step, step_function(scratch, i), false);
        map_put(&frames, step->op, COPY_ARRAY(scratch, Surroundings, &frame, 1));
        PUSH(scratch, &roots, step->op);
    }
    Text text = list_definitions(session, gather(session, roots, true), &frames);
    CHECK(with_module(&session->host.settings, LISTING, text, write_steps, &replay));
    Text module = buffer_text(&out);
    CHECK(write_whole_file(path, write_text, &module));
    printf("wrote %s; @%s does the session's steps again\n", path, replay.name);
    return NULL;
}
