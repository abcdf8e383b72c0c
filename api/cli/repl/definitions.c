/* Cuts a text into definitions, by its tokens alone, and has the verifier judge them. */
#include "api/cli/analysis.h"
#include "api/cli/repl/session.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/llvm/llvm.h"
#include "dialects/memref/memref.h"
#include "dialects/ml_program/ml_program.h"
#include "engine/load/host_types.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

/* The definitions of one text, on their way into the session. */
typedef struct Batch {
    Session *session;
    Passage passage;
    Definitions added, replaced; /* in step; the second has NULL for a new name */
    kiln_error *error;
} Batch;

static bool is_alias_token(const Parser *tokens) {
    return next_kind(tokens) == TOKEN_HASH || next_kind(tokens) == TOKEN_BANG;
}

/* In the custom form or the generic one. */
static bool is_op(const Parser *tokens, const char *name) {
    Text token = next_text(tokens);
    return next_is(tokens, name) || (next_kind(tokens) == TOKEN_STRING &&
                                     text_is((Text){token.data + 1, token.length - 2}, name));
}

static bool is_module(const Parser *tokens) {
    return next_is(tokens, "module") || is_op(tokens, "builtin.module");
}

bool starts_definition(const Parser *tokens) {
    return is_alias_token(tokens) || is_module(tokens) || next_is(tokens, "{-#") ||
           next_is(tokens, "func") || is_op(tokens, "func.func") ||
           is_op(tokens, "memref.global") || is_op(tokens, "ml_program.global") ||
           is_op(tokens, "llvm.func") || is_op(tokens, "llvm.mlir.global") ||
           is_op(tokens, "sdy.mesh") || is_op(tokens, "tosa.variable");
}

/* Of a module's body, outside any bracket. */
static bool starts_item(const Parser *tokens) {
    Text token = next_text(tokens);
    if (is_alias_token(tokens))
        return precedes(tokens, "=");
    if (next_kind(tokens) == TOKEN_STRING)
        return precedes(tokens, "(");
    return starts_definition(tokens) || next_kind(tokens) == TOKEN_VALUE ||
           (next_kind(tokens) == TOKEN_KEYWORD && memchr(token.data, '.', token.length));
}

/* The next token is a symbol, a string that names one, or an alias. */
static const char *name_of_token(const Session *session, Parser *tokens) {
    Text token = next_text(tokens), name = token;
    if (is_alias_token(tokens))
        return intern(session->context, token);
    if (next_kind(tokens) == TOKEN_SYMBOL)
        name = (Text){token.data + 1, token.length - 1};
    name = name.data[0] == '"' ? unquote(tokens, name) : name;
    return intern(session->context,
                  text_of(arena_printf(session->scratch, "@%.*s", TEXT_ARG(name))));
}

static kiln_error *refuse_unknown(Session *session, Passage passage, const char *at,
                                  const char *what, const char *name) {
    Suggestion near = {.wanted = text_of(name + 1)};
    for (size_t i = 0; i < session->definition_names.count; i++)
        if (session->definition_names.items[i][0] == name[0])
            suggest(&near, text_of(session->definition_names.items[i] + 1));
    return refuse_at(session, passage, at, "there is no %s '%s'%s", what, name,
                     hint_text(session->context, (char[]){name[0], 0}, &near));
}

kiln_error *take_definition(Session *session, Passage passage, Parser *tokens, Definition **out) {
    const char *at = next_text(tokens).data;
    if (next_kind(tokens) != TOKEN_SYMBOL && !is_alias_token(tokens))
        return refuse_at(session, passage, at, "expected a name, such as '@name'");
    const char *name = name_of_token(session, tokens);
    take_token(tokens);
    *out = find_definition(session, name);
    return *out ? NULL : refuse_unknown(session, passage, at, "definition", name);
}

kiln_error *take_function(Session *session, Passage passage, Parser *tokens, Definition **out) {
    const char *at = next_text(tokens).data;
    if (next_kind(tokens) != TOKEN_SYMBOL)
        return refuse_at(session, passage, at, "expected a function, such as '@name'");
    const char *name = name_of_token(session, tokens);
    take_token(tokens);
    if (!(*out = find_definition(session, name)))
        return refuse_unknown(session, passage, at, "function", name);
    if ((*out)->is_function && (*out)->has_body)
        return NULL;
    return refuse_at(session, passage, at, "'%s' is %s", name,
                     (*out)->is_function ? "only declared; call it with func.call"
                                         : "not a function");
}

/* The first symbol of the custom form, or the first `sym_name` of the generic one. */
static const char *defined_name(const Session *session, Passage passage) {
    Parser tokens = tokens_of(session, passage);
    if (is_alias_token(&tokens))
        return name_of_token(session, &tokens);
    bool is_generic = next_kind(&tokens) == TOKEN_STRING;
    for (; next_kind(&tokens) != TOKEN_END; take_token(&tokens))
        if (is_generic ? consume(&tokens, "sym_name") && consume(&tokens, "=") &&
                             next_kind(&tokens) == TOKEN_STRING
                       : next_kind(&tokens) == TOKEN_SYMBOL)
            return name_of_token(session, &tokens);
    return NULL;
}

static void find_mentions(Session *session, Definition *definition) {
    for (Parser tokens = tokens_of(session, definition->passage); next_kind(&tokens) != TOKEN_END;
         take_token(&tokens)) {
        definition->uses_resources |= next_is(&tokens, "dense_resource");
        if (!is_alias_token(&tokens) && next_kind(&tokens) != TOKEN_SYMBOL)
            continue;
        const char *name = name_of_token(session, &tokens);
        PUSH(session->arena, &definition->mentions,
             (Mention){next_text(&tokens), name, find_definition(session, name)});
    }
}

static Definition *new_definition(Session *session, Passage passage) {
    Definition *definition = NEW(session->arena, Definition);
    *definition = (Definition){.serial = ++session->serial, .passage = passage};
    return definition;
}

Definition *note_mentions(Session *session, Passage passage) {
    Definition *definition = new_definition(session, passage);
    find_mentions(session, definition);
    return definition;
}

/* Takes one item, up to the next or to the brace that ends its module. */
static const char *skip_item(Parser *tokens) {
    const char *end;
    int depth = 0;
    do {
        depth = (int)max_i64(depth + nesting_of(tokens), 0);
        end = end_of(next_text(tokens));
        take_token(tokens);
    } while (next_kind(tokens) != TOKEN_END &&
             (depth > 0 || !(starts_item(tokens) || next_is(tokens, "}"))));
    return end;
}

/* Takes all up to and with the brace that opens a module's body. */
static void enter_module(Parser *tokens) {
    while (next_kind(tokens) != TOKEN_END && !consume(tokens, "{")) {
        bool precedes_dictionary = next_is(tokens, "attributes") || next_is(tokens, "<");
        take_token(tokens);
        for (int depth = 0; precedes_dictionary && next_kind(tokens) != TOKEN_END;
             take_token(tokens))
            precedes_dictionary = (depth += nesting_of(tokens)) > 0;
    }
}

/* The outermost modules are only wrapping. */
static void split(Batch *batch) {
    Session *session = batch->session;
    Passage rest = batch->passage;
    Parser tokens = tokens_of(session, rest);
    for (bool is_in_module = false; next_kind(&tokens) != TOKEN_END;) {
        const char *start = next_text(&tokens).data;
        if (!is_in_module && is_module(&tokens)) {
            enter_module(&tokens);
            is_in_module = true;
        } else if (is_in_module && next_is(&tokens, "}")) {
            skip_item(&tokens);
            is_in_module = false;
        } else {
            rest = rest_of(rest, start);
            Definition *definition =
                new_definition(session, part_of_passage(rest, start, skip_item(&tokens)));
            definition->name = defined_name(session, definition->passage);
            PUSH(session->scratch, &batch->added, definition);
        }
    }
}

static void enter(Batch *batch) {
    Session *session = batch->session;
    const Definition *resources = NULL;
    for (size_t i = 0; i < batch->added.count; i++) {
        Definition *added = batch->added.items[i];
        PUSH(session->scratch, &batch->replaced,
             added->name ? find_definition(session, added->name) : NULL);
        PUSH(session->arena, &session->all_definitions, added);
        if (added->name)
            map_put(&session->definitions, added->name, added);
        else if (added->passage.text.data[0] == '{')
            resources = added;
    }
    for (size_t i = 0; i < batch->added.count; i++) {
        Definition *added = batch->added.items[i];
        find_mentions(session, added);
        added->resources = added->uses_resources ? resources : NULL;
    }
}

static void withdraw(const Batch *batch) {
    for (size_t i = batch->added.count; i-- > 0;)
        if (batch->added.items[i]->name)
            map_put(&batch->session->definitions, batch->added.items[i]->name,
                    batch->replaced.items[i]);
}

static bool is_mutable_global(const Op *op) {
    return op->code == MEMREF_GLOBAL ? !op_attr(op, "constant")
                                     : op->code == ML_PROGRAM_GLOBAL && op_attr(op, "is_mutable");
}

static kiln_error *create_storage(const Op *global, const Type *type, kiln_value *out) {
    const Attr *initial =
        op_attr(global, global->code == MEMREF_GLOBAL ? "initial_value" : "value");
    const Text *resource = attr_is(initial, ATTR_RESOURCE)
                               ? map_get(&context_of(global)->resources, initial->text.data)
                               : NULL;
    Text pattern = resource ? *resource : attr_is(initial, ATTR_DENSE) ? initial->data : (Text){0};
    int64_t bytes = static_mul(element_count(type), (int64_t)storage_size(type->element));
    CHECK(new_array(KILN_U8, 1, &bytes, out));
    memset(out->data, 0, (size_t)bytes);
    for (size_t at = 0; pattern.length && at + pattern.length <= (size_t)bytes;
         at += pattern.length)
        memcpy((char *)out->data + at, pattern.data, pattern.length);
    return NULL;
}

static Status verify_and_describe(Op *module, void *data) {
    Batch *batch = data;
    Session *session = batch->session;
    Context *context = context_of(module);
    FOR_EACH_OP (op, body_of(module, 0))
        session->wants_more = has_trait(op, OP_FUNCTION) && is_declaration(op) && is_public(op);
    TRY(verify(module));
    TRY(run_pass(module, &(PassOptions){0}, &legalize_llvm_pass));
    FOR_EACH_OP (op, body_of(module, 0)) {
        if (op->code == LLVM_GLOBAL && !op_attr(op, "constant"))
            return op_error(op, "starts with an address in it, so in the REPL it must be constant: "
                                "each statement is a module with addresses of its own");
        const Attr *type = op_attr(op, has_trait(op, OP_FUNCTION) ? "function_type" : "type");
        if (!has_trait(op, OP_SYMBOL) || !attr_is(type, ATTR_TYPE))
            continue;
        const char *name = arena_printf(context->scratch, "@%s", symbol_name(op).data);
        Definition *definition = find_definition(session, intern(session->context, text_of(name)));
        if (!definition || definition->type)
            continue;
        definition->type = spell_type(session->arena, type->type);
        definition->is_function = has_trait(op, OP_FUNCTION);
        definition->has_body = definition->is_function && !is_declaration(op);
        if (!batch->error && is_mutable_global(op) && is_ranked(type->type))
            batch->error = create_storage(op, type->type, &definition->storage);
    }
    return STATUS_OK;
}

static Status accept(UNUSED Op *module, UNUSED void *data) { return STATUS_OK; }

/* The text as it stands, after the session's aliases: splitting takes it to be well formed. */
static kiln_error *check_syntax(Batch *batch) {
    Session *session = batch->session;
    Definition whole = {.serial = SIZE_MAX, .passage = batch->passage};
    Map own = {.arena = session->scratch};
    for (size_t i = 0; i < batch->added.count; i++)
        if (batch->added.items[i]->name)
            map_put(&own, batch->added.items[i]->name, &own);
    Parser tokens = tokens_of(session, batch->passage);
    for (; next_kind(&tokens) != TOKEN_END; take_token(&tokens)) {
        const char *name = is_alias_token(&tokens) ? name_of_token(session, &tokens) : NULL;
        if (name && !map_get(&own, name))
            PUSH(session->scratch, &whole.mentions,
                 (Mention){next_text(&tokens), name, find_definition(session, name)});
    }
    Text text = list_in_frame(session, &whole, (Surroundings){0}, false);
    kiln_error *error = with_module(&session->host.settings, LISTING, text, accept, NULL);
    const char *end = end_of(batch->passage.text);
    session->wants_more = error && blamed_byte(session, batch->passage, error) == end;
    return session->wants_more ? blame(session, batch->passage, end, error) : error;
}

/* A signature with names for its arguments is the start of a function with a body. */
static bool awaits_body(const Batch *batch) {
    Text text = batch->passage.text;
    return batch->session->may_go_on && batch->added.count == 1 && batch->added.items[0]->type &&
           batch->added.items[0]->is_function && !batch->added.items[0]->has_body &&
           memchr(text.data, '%', text.length);
}

static kiln_error *check_meaning(Batch *batch) {
    Session *session = batch->session;
    Text text = list_definitions(session, gather(session, batch->added, true), NULL);
    CHECK(with_module(&session->host.settings, LISTING, text, verify_and_describe, batch));
    CHECK(batch->error);
    session->wants_more = awaits_body(batch);
    return session->wants_more ? bad_value("expected the function's body") : NULL;
}

static void warn_of_users(const Session *session, const Definition *changed) {
    for (size_t i = 0; i < session->definition_names.count; i++) {
        const Definition *user = find_definition(session, session->definition_names.items[i]);
        for (size_t m = 0; m < user->mentions.count; m++) {
            const Definition *then = user->mentions.items[m].then;
            if (!then || then->name != changed->name || !then->type ||
                strcmp(then->type, changed->type) == 0)
                continue;
            (void)fflush(stdout);
            paint(stderr, MAGENTA, "warning: ");
            (void)fprintf(stderr, "'%s' still uses '%s' as %s\n", user->name, changed->name,
                          then->type);
            break;
        }
    }
}

/* A global that is defined again word for word, as by a reload, keeps its contents. */
static void take_over(const Session *session, Definition *added, const Definition *replaced) {
    if (!replaced->type || !added->type)
        return;
    bool is_retyped = strcmp(replaced->type, added->type) != 0;
    if (is_retyped)
        warn_of_users(session, added);
    if (!replaced->storage.kind)
        return;
    if (!is_retyped && text_equal(replaced->passage.text, added->passage.text)) {
        kiln_value_release(&added->storage);
        added->storage = share_value(&replaced->storage);
        return;
    }
    (void)fflush(stdout);
    paint(stderr, MAGENTA, "warning: ");
    (void)fprintf(stderr, "the contents of '%s' are dropped\n", added->name);
}

static void announce(const Batch *batch, bool is_file) {
    enum { MOST_NAMES = 12 };
    size_t named = 0;
    if (is_file)
        printf("loaded %s", batch->passage.place.file);
    for (size_t i = 0; i < batch->added.count; i++) {
        const Definition *added = batch->added.items[i];
        if (added->type && !is_file) {
            printf("%s ", batch->replaced.items[i] ? "redefined" : "defined");
            paint(stdout, CYAN, "%s", added->name);
            paint(stdout, FAINT, " : %s", added->type);
            putchar('\n');
        } else if (added->type && named++ < MOST_NAMES) {
            printf(named == 1 ? ": " : ", ");
            paint(stdout, CYAN, "%s", added->name);
        }
    }
    if (named > MOST_NAMES)
        printf(" and %zu more", named - MOST_NAMES);
    if (is_file)
        putchar('\n');
}

kiln_error *add_definitions(Session *session, Passage passage, bool is_file) {
    Batch batch = {.session = session, .passage = passage};
    split(&batch);
    CHECK(check_syntax(&batch));
    enter(&batch);
    kiln_error *error = check_meaning(&batch);
    if (error) {
        withdraw(&batch);
        return error;
    }
    announce(&batch, is_file);
    for (size_t i = 0; i < batch.added.count; i++)
        if (batch.added.items[i]->name && !batch.replaced.items[i])
            PUSH(session->arena, &session->definition_names, batch.added.items[i]->name);
    for (size_t i = 0; i < batch.added.count; i++)
        if (batch.replaced.items[i])
            take_over(session, batch.added.items[i], batch.replaced.items[i]);
    return NULL;
}
