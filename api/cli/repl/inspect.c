/* Shows what the compiler makes of a function. */
#include "api/cli/analysis.h"
#include "api/cli/repl/commands.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "jit/compile.h"
#include "passes/pipeline.h"

typedef struct Inspection {
    Session *session;
    const char *function, *stage;
    Text after_pass; /* the IR after the last run of the pass that `stage` names */
} Inspection;

static bool is_stage(const Inspection *inspection, const char *name) {
    return strcmp(inspection->stage, name) == 0;
}

static Text text_of_module(const Op *module) {
    Buffer text = {.arena = context_of(module)->arena};
    print_ir(&text, module, (PrintOptions){0});
    return buffer_text(&text);
}

static void keep_text(void *user, const char *pass, Op *module, UNUSED double seconds) {
    Inspection *inspection = user;
    if (is_stage(inspection, pass))
        inspection->after_pass = text_of_module(module);
}

/* So that the report of copies names the places where the user wrote the ops. */
static void state_places(const Listing *listing, Op *module) {
    Context *context = context_of(module);
    WALK (op, module) {
        Text line;
        Place place = written_place(listing, op->location.line, op->location.column, &line);
        if (op->location.stated || !place.file)
            continue;
        op->location.stated =
            attr_get(&(Attr){.context = context,
                             .kind = ATTR_LOCATION,
                             .text = text_of("unknown"),
                             .items = ATTRS(string_attr(context, text_of(place.file))),
                             .ints = INTS(place.line, place.column)});
    }
}

static Status print_copies(const Inspection *inspection, Op *module, PassOptions *options) {
    Buffer copies = {.arena = context_of(module)->arena};
    options->copy_report = &copies;
    state_places(&inspection->session->listing, module);
    TRY(run_pipeline(module, options, GOAL_BUFFERIZED));
    printf("%s", copies.length ? buffer_text(&copies).data : "no copies\n");
    return STATUS_OK;
}

static Status inspect_module(Op *module, void *data) {
    Inspection *inspection = data;
    const CommandSettings *settings = &inspection->session->host.settings;
    Context *context = context_of(module);
    TRY(verify(module));
    FOR_EACH_OP (op, body_of(module, 0))
        if (has_trait(op, OP_FUNCTION))
            set_attr(op, "sym_visibility",
                     text_is(symbol_name(op), inspection->function)
                         ? NULL
                         : string_attr(context, text_of("private")));
    CodeOptions code = {.opt_level = settings->opt_level,
                        .form = is_stage(inspection, "llvm") ? CODE_LLVM_IR : CODE_ASSEMBLY,
                        .threads = 1};
    TRY(find_cpu(context, settings->cpu, &code.cpu));
    PassOptions options = pass_options(settings, code.cpu.target);
    options.after_pass = keep_text;
    options.user = inspection;
    if (is_stage(inspection, "copies"))
        return print_copies(inspection, module, &options);
    if (!is_stage(inspection, "mlir"))
        TRY(run_pipeline(module, &options,
                         is_stage(inspection, "bufferized") ? GOAL_BUFFERIZED : GOAL_LOWERED));
    CompiledPieces pieces = {0};
    if (is_stage(inspection, "llvm") || is_stage(inspection, "asm"))
        TRY(compile_module(module, &code, &pieces));
    else if (!find_pass(context_of(module)->registry, text_of(inspection->stage)))
        PUSH(context->arena, &pieces, text_of_module(module));
    else if (inspection->after_pass.data)
        PUSH(context->arena, &pieces, inspection->after_pass);
    else
        return error_at(context, STATUS_INVALID, (Location){0},
                        "the pass '%s' is not run with these settings", inspection->stage);
    for (size_t i = 0; i < pieces.count; i++)
        printf("%.*s", TEXT_ARG(pieces.items[i]));
    return STATUS_OK;
}

static kiln_error *inspect(Session *session, Passage subject, const char *stage) {
    Parser tokens = tokens_of(session, subject);
    Inspection inspection = {.session = session, .stage = stage};
    const Step *last = NULL;
    for (size_t i = session->steps.count; !subject.text.length && !last && i-- > 0;)
        last = session->steps.items[i]->op ? session->steps.items[i] : NULL;
    Definition *root = last ? last->op : NULL;
    Surroundings frame = {0};
    if (last) {
        inspection.function = STEP_NAME;
        frame = frame_for_calling(session->scratch, last, STEP_NAME, false);
    } else {
        CHECK(take_function(session, subject, &tokens, &root));
        CHECK(expect_end(session, subject, &tokens));
        inspection.function = root->name + 1;
    }
    Text text = list_in_frame(session, root, frame, true);
    return with_module(&session->host.settings, LISTING, text, inspect_module, &inspection);
}

Strings stage_names(const Session *session) {
    static const char *const forms[] = {"mlir", "bufferized", "lowered", "llvm", "asm"};
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        PUSH(session->scratch, &names, forms[i]);
    for (size_t i = 0; pass_at(session->host.settings.registry, i); i++)
        PUSH(session->scratch, &names, pass_at(session->host.settings.registry, i)->name);
    return names;
}

kiln_error *show_ir(Session *session, Passage arguments) {
    const char *symbol = memchr(arguments.text.data, '@', arguments.text.length);
    Passage subject = rest_of(arguments, symbol ? symbol : end_of(arguments.text));
    Text stage = part_of_passage(arguments, arguments.text.data, subject.text.data).text;
    Suggestion near = {.wanted = stage.length ? stage : text_of("mlir")};
    Strings names = stage_names(session);
    for (size_t i = 0; i < names.count; i++)
        suggest(&near, text_of(names.items[i]));
    if (near.best.data && !near.distance)
        return inspect(session, subject, near.best.data);
    return refuse_at(session, arguments, stage.data, "unknown stage '%.*s'%s", TEXT_ARG(stage),
                     near.best.data ? hint_text(session->context, "", &near)
                                    : "; name a pass, or mlir, bufferized, lowered or llvm");
}

kiln_error *show_assembly(Session *session, Passage arguments) {
    return inspect(session, arguments, "asm");
}

kiln_error *show_copies(Session *session, Passage arguments) {
    return inspect(session, arguments, "copies");
}
