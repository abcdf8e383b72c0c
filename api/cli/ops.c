/* kiln ops: lists the op table. */
#include "api/cli/cli.h"
#include "dialects/core/ops/op_info.h"
#include "dialects/registry.h"

static bool is_listed(const OpDef *def) { return def->name && !(def->traits & OP_INTERNAL); }

static void print_list(const Dialect *dialect) {
    for (size_t i = 0; i < dialect->op_count; i++)
        if (is_listed(&dialect->ops[i]))
            printf("%-44s %s\n", dialect->ops[i].name, dialect->ops[i].summary);
}

static void print_cell(const char *parts) {
    printf(parts && *parts ? " `" : "");
    for (const char *at = parts; at && *at; at++)
        printf(*at == '|' ? "\\%c" : "%c", *at);
    printf(parts && *parts ? "` |" : " |");
}

static void print_table(const Dialect *dialect) {
    bool has_heading = false;
    for (size_t i = 0; i < dialect->op_count; i++) {
        const OpDef *def = &dialect->ops[i];
        if (!is_listed(def))
            continue;
        if (!has_heading)
            printf("\n## %s\n\n| Op | Meaning | Operands | Results | Attributes |\n"
                   "|---|---|---|---|---|\n",
                   dialect->name);
        has_heading = true;
        printf("| `%s` | %s |", def->name, def->summary);
        print_cell(def->operands);
        print_cell(def->results);
        print_cell(def->attributes);
        putchar('\n');
    }
}

static const struct option options[] = {
    IS_FLAG("help", 'h'), IS_FLAG("markdown", FIRST_OWN_OPTION), {0}};

static int take_option(void *is_markdown, int option, char **argv) {
    if (option != FIRST_OWN_OPTION)
        return take_common_option(&ops_command, option, argv, &(CommandSettings){0});
    *(bool *)is_markdown = true;
    return GO_ON;
}

static int ops(UNUSED Arena *arena, int argc, char **argv) {
    bool is_markdown = false;
    int status = take_options(&ops_command, argc, argv, take_option, &is_markdown);
    if (status != GO_ON)
        return status;
    if (optind < argc)
        return usage_error(&ops_command, "unexpected argument '%s'", argv[optind]);
    if (is_markdown)
        puts(
            "# Ops\n\n"
            "These are the ops that kiln compiles. Their syntax and meaning are those of MLIR 22.\n"
            "`kiln ops --markdown` writes this page from the op table.\n\n"
            "Each part is `name: what it must be`. `...` marks any number, `?` none or one, and\n"
            "`= value` a default. `same(x)` and its like give a type in terms of another part's.");
    Registry registry = built_in_registry();
    for (size_t i = 0; i < registry.count; i++)
        (is_markdown ? print_table : print_list)(registry.dialects[i]);
    return EXIT_OK;
}

const Command ops_command = {
    .name = "ops",
    .arguments = "[--markdown]",
    .summary = "Lists the ops that kiln compiles.",
    .letters = ":h",
    .options = options,
    .help = "  --markdown            write the op reference, with each op's parts\n",
    .examples = "  kiln ops | grep conv\n",
    .run = ops,
};
