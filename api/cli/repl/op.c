/* Runs one op, as a function of the variables that it uses.
 *
 * Only the parser knows which names an op uses and which its regions define. So the op is read in a
 * function with no arguments, and each variable that an error then points at becomes one. */
#include "api/cli/analysis.h"
#include "api/cli/repl/session.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ir/dominance.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"
#include "engine/load/host_types.h"

typedef struct Reading {
    Session *session;
    Step *step;
    OpCode code;
    bool lacks_clause, has_new_input;
} Reading;

/* The last clause of these may come on a line of its own. */
static bool lacks_clause(const Op *op) {
    if (op->code == SCF_IF)
        return op->results.count && !body_of(op, IF_ELSE);
    if (!is_structured(op))
        return false;
    Values outputs = operands(op, STRUCTURED_OUTPUTS);
    return !outputs.count || (is_tensor(type_of(outputs.items[0])) && !op->results.count);
}

/* False if it is one already. */
static bool add_input(Session *session, Step *step, const Variable *variable) {
    for (size_t i = 0; i < step->inputs.count; i++)
        if (step->inputs.items[i].name == variable->name)
            return false;
    PUSH(session->arena, &step->inputs, *variable);
    for (size_t i = 0; i < variable->count; i++)
        PUSH(session->arena, &step->operands, variable->items[i].origin);
    return true;
}

/* The use of a variable that a region defines again reads as a use ahead of that definition. Once
 * the variable is an argument, the parser reports the redefinition. */
static bool add_redefined_variable(const Reading *reading, const Op *whole) {
    Dominance dominance = {0};
    WALK (op, parent_of(whole)) {
        for (size_t i = 0; i < op->operands.count; i++) {
            const Value *value = op->operands.items[i];
            if (!value->name || value_dominates(&dominance, value, op))
                continue;
            Session *session = reading->session;
            const char *name = arena_printf(session->scratch, "%%%s", value->name);
            const Variable *variable = find_variable(session, text_of(name));
            if (variable && add_input(session, reading->step, variable))
                return true;
        }
    }
    return false;
}

static Status describe_op(Op *module, void *data) {
    Reading *reading = data;
    Arena *arena = reading->session->arena;
    const Block *body = body_of(body_of(module, 0)->last, 0);
    const Op *op = body ? body->last : NULL;
    if (!op)
        return error_at(context_of(module), STATUS_INVALID, (Location){0}, "expected an op");
    if (has_trait(op, OP_TERMINATOR))
        return op_error(op, "ends a region, and cannot stand alone");
    if ((reading->has_new_input = add_redefined_variable(reading, op)))
        return STATUS_OK;
    reading->code = op->code;
    reading->lacks_clause = lacks_clause(op);
    for (size_t i = 0; i < op->results.count; i++) {
        const Type *type = type_of(op->results.items[i]);
        if (op->results.items[i]->name)
            return op_error(op, "must start a line of its own");
        if (!element_for(element_of(type)))
            return op_unsupported(op, "gives a value of type '%s', which only a function can hold",
                                  type_text(type));
        PUSH(arena, &reading->step->result_types, spell_type(arena, type));
    }
    return STATUS_OK;
}

/* For a name that is no variable's, the nearest: the parser will suggest it. */
static bool add_blamed_variable(Session *session, Step *step, const char *at) {
    if (!at || at == end_of(step->op->passage.text) || *at != '%')
        return false;
    Parser tokens = tokens_of(session, rest_of(step->op->passage, at));
    const Variable *variable = find_variable(session, next_text(&tokens));
    variable = variable ? variable : nearest_variable(session, next_text(&tokens));
    return variable && add_input(session, step, variable);
}

static kiln_error *read_in_frame(Reading *reading, Surroundings frame) {
    Session *session = reading->session;
    Text text = list_in_frame(session, reading->step->op, frame, false);
    return with_module(&session->host.settings, LISTING, text, describe_op, reading);
}

static bool lacks_outputs(Text op) {
    return starts_with(op.data, "linalg.") && memmem(op.data, op.length, "ins", strlen("ins")) &&
           !memmem(op.data, op.length, "outs", strlen("outs"));
}

static kiln_error *read_op(Reading *reading) {
    Session *session = reading->session;
    Passage op = reading->step->op->passage;
    for (;;) {
        Surroundings frame = frame_for_reading(session->scratch, reading->step);
        reading->has_new_input = false;
        kiln_error *error = read_in_frame(reading, frame);
        const char *at = error ? blamed_byte(session, op, error) : NULL;
        if (at == end_of(op.text)) { /* once more, so that the message names no closing brace */
            kiln_error_free(error);
            session->wants_more = true;
            return blame(session, op, at, read_in_frame(reading, (Surroundings){frame.head, NULL}));
        }
        if (!reading->has_new_input && !add_blamed_variable(session, reading->step, at)) {
            session->wants_more =
                error ? at == op.text.data && lacks_outputs(op.text) : reading->lacks_clause;
            return error;
        }
        kiln_error_free(error);
    }
}

/* A stack buffer would end with its line. */
static Passage without_alloca(Session *session, Passage op) {
    Parser tokens = tokens_of(session, op);
    if (next_is(&tokens, "memref.alloca")) {
        char *text = (char *)arena_string(session->arena, op.text);
        text[strlen("memref.alloc")] = ' ';
        op.text.data = text;
    }
    return op;
}

static bool leaves_uninitialised(OpCode code) {
    return code == TENSOR_EMPTY || code == MEMREF_ALLOC || code == BUFFERIZATION_ALLOC_TENSOR;
}

static kiln_error *call_op(Reading *reading, const Statement *statement, Callable *callable) {
    Session *session = reading->session;
    Step *step = reading->step;
    Surroundings frame = frame_for_calling(session->scratch, step, STEP_NAME, true);
    Text text;
    CHECK(open_definition(session, step->op, frame, STEP_NAME, callable, &text));
    kiln_value *argument = callable->arguments;
    for (size_t v = 0; v < step->inputs.count; v++)
        for (size_t i = 0; i < step->inputs.items[v].count; i++)
            *argument++ = share_value(&step->inputs.items[v].items[i].value);
    return perform(session, statement, step, callable, text, !leaves_uninitialised(reading->code));
}

kiln_error *run_op(Session *session, const Statement *statement) {
    Step *step = NEW(session->arena, Step);
    step->op = note_mentions(session, without_alloca(session, statement->rest));
    Reading reading = {.session = session, .step = step};
    CHECK(read_op(&reading));
    if (session->wants_more && session->may_go_on)
        return bad_value("expected the rest of the op");
    session->wants_more = false;
    CHECK(check_result_count(session, statement, step->result_types.count));
    if (reading.code == MEMREF_DEALLOC && step->operands.count == 1 && !session->is_timing) {
        forget(find_variable(session, text_of(step->inputs.items[0].name)));
        return NULL;
    }
    Callable callable = {0};
    kiln_error *error = call_op(&reading, statement, &callable);
    close_callable(&callable);
    return error;
}
