/* Writes the function around an op. Its own names start with `$`. */
#include "api/cli/repl/session.h"

#include <ctype.h>

static bool is_vector_text(const char *type) { return starts_with(type, "vector<"); }

/* tensor<4xf32> for vector<4xf32>. */
static const char *passed_type(Arena *arena, const char *type, bool for_host) {
    return for_host && is_vector_text(type)
               ? arena_printf(arena, "tensor%s", type + strlen("vector"))
               : type;
}

/* Appends `[%$zero, %$zero]`, and gives the element's type. */
static Text put_indices(Buffer *out, const char *vector) {
    const char *first = strchr(vector, '<') + 1, *at = first;
    buffer_putc(out, '[');
    for (; isdigit((unsigned char)*at); at = strchr(at, 'x') + 1)
        buffer_puts(out, at == first ? "%$zero" : ", %$zero");
    buffer_putc(out, ']');
    return (Text){at, strlen(at) - 1};
}

static void put_vector_read(Buffer *out, size_t i, const char *type) {
    Buffer indices = {.arena = out->arena};
    Text element = put_indices(&indices, type);
    buffer_printf(out, "%%$pad%zu = ub.poison : %.*s\n", i, TEXT_ARG(element));
    buffer_printf(out, "%%$vector%zu = vector.transfer_read %%$in%zu%s, %%$pad%zu : %s, %s\n", i, i,
                  buffer_text(&indices).data, i, passed_type(out->arena, type, true), type);
}

static void put_vector_write(Buffer *out, size_t i, const char *type) {
    const char *tensor = passed_type(out->arena, type, true);
    buffer_printf(out, "%%$empty%zu = tensor.empty() : %s\n", i, tensor);
    buffer_printf(out, "%%$tensor%zu = vector.transfer_write %%$out#%zu, %%$empty%zu", i, i, i);
    put_indices(out, type);
    buffer_printf(out, " : %s, %s\n", type, tensor);
}

/* An argument can have the name of a variable with one value that is passed as it is. */
static bool is_argument(const Variable *input, const StepResult *first, bool for_host) {
    return input->count == 1 && !(for_host && is_vector_text(first->type));
}

/* A cast that changes nothing gives any other its name. */
static void put_naming(Buffer *out, const Step *step, const Variable *input, size_t first,
                       bool for_host) {
    Buffer values = {.arena = out->arena}, types = {.arena = out->arena};
    for (size_t i = first; i < first + input->count; i++) {
        const char *type = step->operands.items[i].type, *comma = i > first ? ", " : "";
        bool is_read = for_host && is_vector_text(type);
        if (is_read)
            put_vector_read(out, i, type);
        buffer_printf(&values, "%s%%$%s%zu", comma, is_read ? "vector" : "in", i);
        buffer_printf(&types, "%s%s", comma, type);
    }
    buffer_printf(out, "%s:%zu = builtin.unrealized_conversion_cast %s : %s to %s\n", input->name,
                  input->count, buffer_text(&values).data, buffer_text(&types).data,
                  buffer_text(&types).data);
}

static const char *head_of(Arena *arena, const Step *step, const char *name, const char *results,
                           bool for_host) {
    Buffer head = {.arena = arena}, body = {.arena = arena};
    buffer_printf(&head, "func.func @\"%s\"(", name);
    buffer_puts(&body, for_host ? "%$zero = arith.constant 0 : index\n" : "");
    size_t i = 0;
    for (size_t v = 0; v < step->inputs.count; v++) {
        const Variable *input = &step->inputs.items[v];
        bool has_name = is_argument(input, &step->operands.items[i], for_host);
        if (!has_name)
            put_naming(&body, step, input, i, for_host);
        for (size_t end = i + input->count; i < end; i++)
            buffer_printf(&head, "%s%s: %s", i ? ", " : "",
                          has_name ? input->name : arena_printf(arena, "%%$in%zu", i),
                          passed_type(arena, step->operands.items[i].type, for_host));
    }
    buffer_printf(&head, ") -> (%s) {\n%s", results, buffer_text(&body).data);
    return buffer_text(&head).data;
}

Surroundings frame_for_reading(Arena *arena, const Step *step) {
    return (Surroundings){head_of(arena, step, STEP_NAME, "", false), "}"};
}

Surroundings frame_for_calling(Arena *arena, const Step *step, const char *name, bool for_host) {
    Buffer tail = {.arena = arena}, values = {.arena = arena}, types = {.arena = arena};
    size_t count = step->result_types.count;
    for (size_t i = 0; i < count; i++) {
        const char *type = step->result_types.items[i], *comma = i ? ", " : "";
        bool is_written = for_host && is_vector_text(type);
        if (is_written)
            put_vector_write(&tail, i, type);
        buffer_printf(&values, "%s%%$%s%zu", comma, is_written ? "tensor" : "out#", i);
        buffer_printf(&types, "%s%s", comma, passed_type(arena, type, for_host));
    }
    const char *results = buffer_text(&types).data;
    buffer_printf(&tail, "func.return %s%s%s }", buffer_text(&values).data, count ? " : " : "",
                  results);
    const char *head = head_of(arena, step, name, results, for_host);
    return (Surroundings){count ? arena_printf(arena, "%s%%$out:%zu =", head, count) : head,
                          buffer_text(&tail).data};
}
