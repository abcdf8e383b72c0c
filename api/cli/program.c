#include "api/cli/program.h"

#include "api/cli/analysis.h"
#include "api/cli/values/arguments.h"
#include "dialects/core/symbols.h"

static void warn(void *user, const kiln_error *warning) {
    const Input *input = user;
    report_in_file(input->name, input->text, warning);
}

void init_program(Program *program, Arena *arena) {
    *program = (Program){
        .host = {.settings = default_settings(arena), .warn = warn, .user = &program->input},
        .entry = "main"};
}

int take_program_option(const Command *command, int option, char **argv, Program *program) {
    Settings *settings = &program->host.settings;
    if (option == 'e')
        program->entry = optarg + (*optarg == '@');
    else if (option == 'g')
        settings->debug_info = true;
    else if (option == OPTION_ARGUMENT)
        PUSH(settings->arena, &program->arguments, optarg);
    else
        return take_common_option(command, option, argv, settings);
    return GO_ON;
}

kiln_error *open_program(Program *program) {
    CHECK(read_input(program->path, MAX_TEXT_BYTES, &program->input));
    CHECK(start_host(&program->host));
    return create_load_options(&program->host, program->entry, &program->options);
}

static Status list_functions(Op *module, void *names) {
    enum { LONGEST_LIST = 200 };
    Buffer *list = names;
    FOR_EACH_OP (op, body_of(module, 0))
        if (has_trait(op, OP_FUNCTION) && !is_declaration(op) && list->length < LONGEST_LIST)
            buffer_printf(list, "%s%s", list->length ? ", " : "", symbol_name(op).data);
    return STATUS_OK;
}

kiln_error *load_program(Program *program) {
    const Input *input = &program->input;
    kiln_error *error =
        load_text(&program->host, input->name, input->text, program->options, &program->module);
    if (kiln_error_code(error) != KILN_NOT_FOUND || strcmp(program->entry, "main") != 0)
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

kiln_error *prepare_call(Program *program) {
    Callable *callable = &program->callable;
    close_callable(callable);
    CHECK(open_callable(program->module, program->entry, callable));
    CHECK(check_argument_count(callable->info, program->arguments.count));
    Random random = FIRST_RANDOM;
    for (size_t i = 0; i < program->arguments.count; i++) {
        kiln_error *error = make_value(program->arguments.items[i], callable->info->arguments[i],
                                       &random, &callable->arguments[i]);
        if (error)
            return reword(error, NOWHERE,
                          arena_printf(program->host.settings.arena, "argument %zu of '@%s'", i,
                                       program->entry));
    }
    return NULL;
}

int close_program(Program *program, kiln_error *error) {
    int status = error ? EXIT_BAD_INPUT : EXIT_OK;
    if (error)
        report_in_file(program->input.name, program->input.text, error);
    kiln_error_free(error);
    close_callable(&program->callable);
    kiln_load_options_destroy(program->options);
    stop_host(&program->host);
    free_input(&program->input);
    return status;
}
