#include "dialects/core/support/suggest.h"
#include "tests/support/context.h"

static const char *report(Context *context) {
    size_t size = render_diagnostic(context, &context->diagnostics.error, NULL, 0) + 1;
    char *text = NEW_ARRAY(context->arena, char, size);
    render_diagnostic(context, &context->diagnostics.error, text, size);
    return text;
}

IR_TEST(diagnostics, the_first_error_is_shown_with_its_caret_and_notes) {
    context->source = text_of("one\r\n\t\xc3\xa9 two\n");
    error_at(context, STATUS_INVALID, (Location){2, 5, NULL}, "bad %d", 2);
    note_at(context, (Location){1, 1, NULL}, "see");
    error_at(context, STATUS_SYNTAX, (Location){1, 2, NULL}, "a consequence");
    cr_assert_str_eq(report(context), "test.mlir:2:5: error: bad 2\n\t\xc3\xa9 two\n\t  ^\n"
                                      "test.mlir:1:1: note: see\none\n^\n");
}

IR_TEST(diagnostics, a_long_line_is_cut_around_the_caret) {
    context->source = text_of(arena_printf(context->arena, "%5000s%5000s", "X", ""));
    error_at(context, STATUS_SYNTAX, (Location){1, 5000, NULL}, "bad");
    const char *text = report(context), *line = strchr(text, '\n') + 1,
               *below = strchr(line, '\n') + 1;
    cr_assert_lt(strlen(text), 400);
    cr_assert_eq(strchr(line, 'X') - line, strchr(below, '^') - below);
}

IR_TEST(diagnostics, a_report_is_cut_to_its_room) {
    char room[8];
    error_at(context, STATUS_SYNTAX, (Location){0}, "bad");
    cr_assert_eq(render_diagnostic(context, &context->diagnostics.error, room, sizeof room),
                 strlen("test.mlir: error: bad\n"));
    cr_assert_str_eq(room, "test.ml");
}

static const char *suggested(const char *name) {
    static const char *const known[] = {"addf", "addi", "matmul", "batch_matmul"};
    Suggestion near = {.wanted = text_of(name)};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        suggest(&near, text_of(known[i]));
    return near.best.data ? near.best.data : "nothing";
}

Test(diagnostics, only_a_near_name_is_suggested) {
    cr_assert_str_eq(suggested("matmlu"), "matmul");
    cr_assert_str_eq(suggested("addii"), "addi");
    cr_assert_str_eq(suggested("subf"), "nothing");
}
