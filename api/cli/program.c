#include "api/cli/program.h"

#include "api/cli/analysis.h"
#include "api/cli/values/arguments.h"
#include "dialects/core/ir/symbols.h"

static void warn(void *user, const kiln_error *warning) {
    const Input *input = user;
    report_in_file(input->name, input->text, warning);
}

void init_program(LoadedProgram *program, Arena *arena) {
    *program = (LoadedProgram){
        .host = {.settings = default_settings(arena), .warn = warn, .user = &program->input},
        .invocation.entry = "main"};
}

int take_program_option(const Command *command, int option, char **argv, LoadedProgram *program) {
    CommandSettings *settings = &program->host.settings;
    if (option == 'g')
        settings->debug_info = true;
    else if (!take_argument_option(settings->arena, option, &program->invocation))
        return take_common_option(command, option, argv, settings);
    return GO_ON;
}

static kiln_error *fix_arguments(LoadedProgram *program) {
    Invocation *invocation = &program->invocation;
    CHECK(make_fixings(&program->host.settings, program->input.name, program->input.text,
                       invocation));
    for (const Fixing *fixing = first_fixing(invocation); fixing; fixing = fixing->next) {
        const kiln_value *value = &fixing->value;
        CHECK(fixing->has_value
                  ? kiln_load_options_fix(program->options, invocation->entry, fixing->index, value,
                                          NULL, NULL)
                  : kiln_load_options_fix_sizes(program->options, invocation->entry, fixing->index,
                                                value->rank, value->sizes));
    }
    return NULL;
}

kiln_error *open_program(LoadedProgram *program) {
    CHECK(read_input(program->path, MAX_TEXT_BYTES, &program->input));
    CHECK(start_host(&program->host));
    CHECK(create_load_options(&program->host, program->invocation.entry, &program->options));
    return fix_arguments(program);
}

static Status list_functions(Op *module, void *names) {
    enum { LONGEST_LIST = 200 };
    Buffer *list = names;
    FOR_EACH_OP (op, body_of(module, 0))
        if (has_trait(op, OP_FUNCTION) && !is_declaration(op) && list->length < LONGEST_LIST)
            buffer_printf(list, "%s%s", list->length ? ", " : "", symbol_name(op).data);
    return STATUS_OK;
}

kiln_error *load_program(LoadedProgram *program) {
    const Input *input = &program->input;
    kiln_error *error = load_input(&program->host, input, program->options, &program->module);
    if (kiln_error_code(error) != KILN_NOT_FOUND || strcmp(program->invocation.entry, "main") != 0)
        return error;
    Buffer names = {.arena = program->host.settings.arena};
    kiln_error_free(
        with_module(&program->host.settings, input->name, input->text, list_functions, &names));
    if (!names.length)
        return error;
    kiln_error_free(error);
    return make_error_at(NULL, KILN_NOT_FOUND, (Place){.file = input->name},
                         "there is no function 'main'; name one with -e: %s",
                         buffer_text(&names).data);
}

/* Values that were made before the load are copied, since a call may write to them. */
kiln_error *prepare_call(LoadedProgram *program) {
    Callable *callable = &program->callable;
    const Invocation *invocation = &program->invocation;
    GivenList arguments = invocation->arguments;
    close_callable(callable);
    CHECK(open_callable(program->module, invocation->entry, callable));
    size_t count = 0;
    for (size_t i = 0; i < arguments.count; i++)
        count += arguments.items[i].option != OPTION_FIX;
    CHECK(check_argument_count(callable->info, count));
    Random random = FIRST_RANDOM;
    for (size_t i = 0, at = 0; i < arguments.count; i++) {
        if (arguments.items[i].option == OPTION_FIX)
            continue;
        kiln_error *error =
            invocation->fixings && invocation->fixings[i].value.kind
                ? copy_value(&invocation->fixings[i].value, &callable->arguments[at])
                : make_value(arguments.items[i].text, callable->info->arguments[at], &random,
                             &callable->arguments[at]);
        if (error)
            return reword(error, NOWHERE,
                          arena_printf(program->host.settings.arena, "argument %zu of '@%s'", i,
                                       invocation->entry));
        at++;
    }
    return NULL;
}

int close_program(LoadedProgram *program, kiln_error *error) {
    int status = error ? EXIT_BAD_INPUT : EXIT_OK;
    if (error)
        report_in_file(program->input.name, program->input.text, error);
    kiln_error_free(error);
    close_callable(&program->callable);
    kiln_load_options_destroy(program->options);
    stop_host(&program->host);
    release_fixings(&program->invocation);
    free_input(&program->input);
    return status;
}
