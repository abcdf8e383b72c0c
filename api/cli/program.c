#include "api/cli/program.h"

#include "api/cli/values/arguments.h"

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

kiln_error *load_program(Program *program) {
    return load_text(&program->host, program->input.name, program->input.text, program->options,
                     &program->module);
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
