/* The header's functions are inline, and pass their arguments to kiln_call, which checks them. */
#include "engine/stored/c_header.h"

#include "dialects/core/support/map.h"

typedef struct HeaderWriter {
    Buffer text;
    const char *prefix;
    HashSet names; /* that are taken at the top level */
} HeaderWriter;

/* One function, whose parts grow side by side. */
typedef struct Wrapper {
    Arena *arena;
    HashSet names;
    Buffer parameters, before, after;
} Wrapper;

/* The types of the elements that C has. A scalar of any other is passed as a kiln_value. */
static const char *const c_types[ELEMENT_COUNT] = {
    [KILN_I1] = "bool",        [KILN_I8] = "int8_t",    [KILN_I16] = "int16_t",
    [KILN_I32] = "int32_t",    [KILN_I64] = "int64_t",  [KILN_U8] = "uint8_t",
    [KILN_U16] = "uint16_t",   [KILN_U32] = "uint32_t", [KILN_U64] = "uint64_t",
    [KILN_INDEX] = "int64_t",  [KILN_F32] = "float",    [KILN_F64] = "double",
    [KILN_POINTER] = "void *",
};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

/* As the name's symbol, but with _XX for each byte that C does not allow. */
static const char *identifier(Arena *arena, const char *start, Text name) {
    char *out = (char *)object_symbol(arena, start, name);
    for (char *dollar = out; (dollar = strchr(dollar, '$'));)
        *dollar = '_';
    return out;
}

const char *c_prefix_for(Arena *arena, Text name) {
    const char *plain = identifier(arena, "", name);
    bool is_ours = strncasecmp(plain, "kiln", 4) == 0 && (!plain[4] || plain[4] == '_');
    return !*plain || is_digit(*plain) || is_ours ? identifier(arena, "module", name) : plain;
}

static bool is_same_string(const void *item, const void *key) { return strcmp(item, key) == 0; }

/* Adds underscores until the name is a new one. */
static const char *claim_name(HashSet *taken, const char *name) {
    uint64_t hash = hash_bytes(0, name, strlen(name));
    if (set_find(taken, hash, is_same_string, name))
        return claim_name(taken, arena_printf(taken->arena, "%s_", name));
    set_add(taken, hash, name);
    return name;
}

static void put_string(Buffer *out, Text text) {
    buffer_putc(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        buffer_printf(out, is_word_character(c) || c == '.' || c == '-' ? "%c" : "\\%03o",
                      (unsigned char)c);
    }
    buffer_putc(out, '"');
}

/* With no slash or backslash, nothing can end the comment. */
static void put_comment(Buffer *out, Text text) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        buffer_putc(out, c < ' ' || c > '~' || c == '/' || c == '\\' ? '_' : c);
    }
}

static bool has_static_sizes(const ValueType *type) {
    return dense_bytes(type->info.rank, type->sizes, 1) >= 0;
}

/* NULL unless it is a scalar, or a dense array of known rank, of an element that C has. */
static const char *c_type_of(const ValueType *type) {
    if (is_array_type(type) && (is_unranked_type(type) || type->layout != LAYOUT_DENSE ||
                                type->info.element == KILN_POINTER))
        return NULL;
    return c_types[type->info.element];
}

/* Each size that is dynamic is a parameter of its own. */
static void wrap_array(Wrapper *w, const ValueType *type, const char *name, const char *slot,
                       const char *maker) {
    Buffer sizes = {.arena = w->arena};
    for (int d = 0; d < type->info.rank; d++) {
        const char *size = arena_printf(w->arena, "%" PRId64, type->sizes[d]);
        if (type->sizes[d] == DYNAMIC) {
            size = claim_name(&w->names, arena_printf(w->arena, "%s_size%d", name, d));
            buffer_printf(&w->parameters, ", int64_t %s", size);
        }
        buffer_printf(&sizes, "%s%s", d ? ", " : "", size);
    }
    buffer_printf(&w->before,
                  "    {\n        const int64_t sizes[] = {%s};\n"
                  "        %s = %s((kiln_element)%d, %s, %d, sizes);\n    }\n",
                  sizes.length ? buffer_text(&sizes).data : "0", slot, maker, type->info.element,
                  name, type->info.rank);
}

static void wrap_argument(Wrapper *w, const ValueType *type, size_t index, const char *written) {
    const char *name =
        claim_name(&w->names, *written ? identifier(w->arena, "in_", text_of(written))
                                       : arena_printf(w->arena, "in_%zu", index));
    const char *c_type = c_type_of(type), *slot = arena_printf(w->arena, "arguments[%zu]", index);
    if (!c_type) {
        buffer_printf(&w->parameters, ",\n    kiln_value %s", name);
        buffer_printf(&w->before, "    %s = %s;\n", slot, name);
    } else if (!is_array_type(type)) {
        buffer_printf(&w->parameters, ",\n    %s %s", c_type, name);
        buffer_printf(&w->before, "    %s = kiln_scalar((kiln_element)%d, &%s);\n", slot,
                      type->info.element, name);
    } else {
        bool is_written = is_written_type(type);
        buffer_printf(&w->parameters, ",\n    %s%s *%s", is_written ? "" : "const ", c_type, name);
        wrap_array(w, type, name, slot, is_written ? "kiln_array" : "kiln_const_array");
    }
}

static void wrap_result(Wrapper *w, const ValueType *type, size_t index) {
    const char *name = arena_printf(w->arena, "out_%zu", index), *c_type = c_type_of(type);
    const char *slot = arena_printf(w->arena, "results[%zu]", index);
    if (!c_type || (is_array_type(type) && !(is_tensor_type(type) && has_static_sizes(type)))) {
        buffer_printf(&w->parameters, ",\n    kiln_value *%s", name);
        buffer_printf(&w->before, "    %s = *%s;\n", slot, name);
        buffer_printf(&w->after, "    *%s = %s;\n", name, slot);
        return;
    }
    buffer_printf(&w->parameters, ",\n    %s *%s", c_type, name);
    if (is_array_type(type)) {
        wrap_array(w, type, name, slot, "kiln_output");
        return;
    }
    buffer_printf(&w->before, "    memset(&%s, 0, sizeof(kiln_value));\n", slot);
    buffer_printf(&w->after, "    memcpy(%s, &%s.scalar, sizeof *%s);\n", name, slot, name);
}

static const char *declare_values(Wrapper *w, const char *name, size_t count) {
    if (count)
        buffer_printf(&w->before, "    kiln_value %s[%zu];\n", name, count);
    return arena_printf(w->arena, "%s, %zu", count ? name : "NULL", count);
}

static void put_function(HeaderWriter *h, const Export *function, size_t index) {
    Arena *arena = h->text.arena;
    const Signature *signature = &function->signature;
    Wrapper w = {arena, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    const char *arguments = declare_values(&w, "arguments", signature->argument_count);
    const char *results = declare_values(&w, "results", signature->result_count);
    for (size_t i = 0; i < signature->argument_count; i++)
        wrap_argument(&w, &signature->arguments[i], i, function->argument_names[i]);
    for (size_t i = 0; i < signature->result_count; i++)
        wrap_result(&w, &signature->results[i], i);
    const char *start = arena_printf(arena, "%s_", h->prefix);
    buffer_puts(&h->text, "/* @");
    put_comment(&h->text, function->key.name);
    buffer_puts(&h->text, ": ");
    put_comment(&h->text, text_of(signature->text));
    buffer_printf(
        &h->text,
        " */\nstatic inline KILN_MUST_USE kiln_error *%s(\n    const %s_module *self%s) {\n"
        "%s    kiln_function *function = self->functions[%zu];\n"
        "    kiln_error *error = self->context\n"
        "        ? kiln_call_in(self->context, function, %s, %s)\n"
        "        : kiln_call(function, %s, %s);\n"
        "    if (error)\n        return error;\n%s    return NULL;\n}\n\n",
        claim_name(&h->names, identifier(arena, start, function->key.name)), h->prefix,
        buffer_text(&w.parameters).data, buffer_text(&w.before).data, index, arguments, results,
        arguments, results, buffer_text(&w.after).data);
}

/* Each $ stands for the prefix. */
static void put_template(HeaderWriter *h, const char *text) {
    for (; *text; text++)
        buffer_append(&h->text, *text == '$' ? text_of(h->prefix) : (Text){text, 1});
}

static void put_loader(HeaderWriter *h, Text name, const Version *draft) {
    size_t count = draft->exports.count;
    put_template(h,
                 "typedef struct $_module {\n    kiln_module *module;\n"
                 "    kiln_context *context; /* NULL, or set it to one for calls to run in */\n");
    buffer_printf(&h->text, "    kiln_function *functions[%zu];\n", count ? count : 1);
    put_template(h, "} $_module;\n\n/* `options` may be NULL. */\n"
                    "static inline KILN_MUST_USE kiln_error *$_load(\n"
                    "    kiln_engine *engine, const kiln_load_options *options, $_module *out) {\n"
                    "    out->context = NULL;\n"
                    "    kiln_error *error = kiln_load_static(engine, ");
    put_string(&h->text, name);
    put_template(h, ", $" BYTES_SUFFIX ",\n        $" LENGTH_SUFFIX ", options, &out->module);\n");
    for (size_t i = 0; i < count; i++) {
        buffer_puts(&h->text, "    if (!error)\n        error = kiln_lookup(out->module, ");
        put_string(&h->text, draft->exports.items[i].key.name);
        buffer_printf(&h->text, ", &out->functions[%zu]);\n", i);
    }
    buffer_puts(&h->text, "    return error;\n}\n\n");
}

Text c_header_for(Arena *arena, Text name, const Version *draft) {
    static const char *const own_names[] = {"_module", "_load", "_KILN_H", BYTES_SUFFIX,
                                            LENGTH_SUFFIX};
    HeaderWriter h = {{.arena = arena}, c_prefix_for(arena, name), {.arena = arena}};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        claim_name(&h.names, arena_printf(arena, "%s%s", h.prefix, own_names[i]));
    put_template(
        &h,
        "/* Written by kiln export. Link with the object of this name, and with kiln-runtime.\n"
        " *\n"
        " * An array that is a pointer is dense and row-major, and its dynamic sizes follow it.\n"
        " * A result that is a kiln_value starts empty or from kiln_output, as for kiln_call. */\n"
        "#ifndef $_KILN_H\n#define $_KILN_H\n\n#include <kiln/kiln.h>\n#include <string.h>\n\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
        "extern const char $" BYTES_SUFFIX "[];\nextern const size_t $" LENGTH_SUFFIX ";\n\n");
    put_loader(&h, name, draft);
    for (size_t i = 0; i < draft->exports.count; i++)
        put_function(&h, &draft->exports.items[i], i);
    buffer_puts(&h.text, "#ifdef __cplusplus\n}\n#endif\n#endif\n");
    return buffer_text(&h.text);
}
