#include "api/cli/report.h"

#include "api/cli/terminal.h"
#include "api/cli/values/cursor.h"
#include "dialects/core/bytecode/bytecode.h"

enum { LONGEST_EXCERPT = 160 };

void add_passage(Arena *arena, Listing *listing, Passage passage) {
    PUSH(arena, &listing->passages, passage);
}

Text listing_text(Arena *arena, const Listing *listing) {
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < listing->passages.count; i++) {
        const Passage *passage = &listing->passages.items[i];
        buffer_printf(&text, "%*s", (int)max_i64(passage->place.column - 1LL, 0), "");
        buffer_append(&text, passage->text);
        buffer_putc(&text, '\n');
    }
    return buffer_text(&text);
}

/* After the last line, `rest->data` is NULL. */
static Text take_line(Text *rest) {
    const char *end = rest->length ? memchr(rest->data, '\n', rest->length) : NULL;
    Text line = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    *rest = end ? (Text){end + 1, rest->length - line.length - 1} : (Text){0};
    line.length -= line.length && line.data[line.length - 1] == '\r';
    return line;
}

Place written_place(const Listing *listing, uint32_t line, uint32_t column, Text *written) {
    *written = (Text){0};
    for (size_t i = 0; i < listing->passages.count; i++) {
        const Passage *passage = &listing->passages.items[i];
        Place start = passage->place;
        Text rest = passage->text, written_rest = passage->written;
        for (uint32_t n = 0; rest.data; n++) {
            take_line(&rest);
            Text shown = take_line(&written_rest);
            if (--line != 0)
                continue;
            if (!start.file)
                return NOWHERE;
            size_t before = n ? 0 : start.column - 1;
            *written = (Text){shown.data - before, shown.length + before};
            if (!written_rest.data && passage->is_cut)
                written->length += strcspn(shown.data + shown.length, "\r\n");
            return (Place){start.file, start.line + n, column};
        }
    }
    return NOWHERE;
}

static void print_excerpt(Text line, uint32_t column) {
    (void)fprintf(stderr, "%.*s\n", TEXT_ARG(line));
    for (uint32_t i = 0; i + 1 < column && i < line.length; i++)
        if ((line.data[i] & 0xc0) != 0x80)
            (void)fputc(line.data[i] == '\t' ? '\t' : ' ', stderr);
    paint(stderr, RED, "^");
    (void)fputc('\n', stderr);
}

static bool is_fit_to_show(Text line) {
    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)line.data[i] < ' ' && line.data[i] != '\t')
            return false;
    return line.length && line.length <= LONGEST_EXCERPT;
}

/* "error: MESSAGE", with or without a place before it, or any other line. */
static void print_line(Text line) {
    static const char *const severities[][2] = {
        {"error: ", RED}, {"warning: ", MAGENTA}, {"note: ", CYAN}};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        size_t length = strlen(severities[i][0]);
        const char *found = memmem(line.data, line.length, severities[i][0], length);
        if (!found)
            continue;
        paint(stderr, BOLD, "%.*s", (int)(found - line.data), line.data);
        paint(stderr, severities[i][1], "%s", severities[i][0]);
        line = (Text){found + length, (size_t)(line.data + line.length - found) - length};
        break;
    }
    (void)fprintf(stderr, "%.*s\n", TEXT_ARG(line));
}

/* Takes the line and the caret that the compiler put after a heading, if it did. */
static void skip_excerpt(Text *rest) {
    Text after = *rest;
    take_line(&after);
    Cursor caret = cursor_over(after.data ? take_line(&after) : text_of(""));
    if (take_word(&caret, "^") && caret.at == caret.end)
        *rest = after;
}

static void print_entry(const Listing *listing, Text *rest) {
    Text heading = take_line(rest), written = {0};
    Cursor cursor = cursor_over(heading);
    int64_t line = 0, column = 0;
    if (!listing || !take_word(&cursor, listing->name) || !take_word(&cursor, ":")) {
        print_line(heading);
        return;
    }
    bool has_line = take_size(&cursor, &line) && take_word(&cursor, ":") &&
                    take_size(&cursor, &column) && take_word(&cursor, ":");
    Place place = has_line ? written_place(listing, line, column, &written) : NOWHERE;
    if (!place.file && take_word(&(Cursor){cursor.at, cursor.end}, "note:")) {
        skip_excerpt(rest);
        return;
    }
    if (place.file)
        paint(stderr, BOLD, "%s:%" PRIu32 ":%" PRIu32 ": ", place.file, place.line, place.column);
    else if (listing->passages.count && listing->passages.items[0].place.file == listing->name)
        paint(stderr, BOLD, "%s: ", listing->name);
    print_line(skip_spaces(&cursor));
    if (!place.file || is_fit_to_show(written))
        skip_excerpt(rest);
    if (is_fit_to_show(written))
        print_excerpt(written, place.column);
}

void report(const Listing *listing, const kiln_error *error) {
    (void)fflush(stdout);
    if (!*kiln_error_file(error))
        paint(stderr, BOLD, "kiln: ");
    for (Text rest = text_of(kiln_error_report(error)); rest.length;)
        print_entry(listing, &rest);
}

void report_in_file(const char *name, Text text, const kiln_error *error) {
    Passage whole = {.text = text, .written = text, .place = {name, 1, 1}};
    report(text.data && !is_bytecode(text) ? &(Listing){name, {&whole, 1, 1}} : NULL, error);
}

kiln_error *reword(kiln_error *error, Place place, const char *what) {
    if (!error)
        return NULL;
    kiln_error *reworded = make_error_at(NULL, kiln_error_code(error), place, "%s%s%s", what,
                                         *what ? ": " : "", kiln_error_message(error));
    kiln_error_free(error);
    return reworded;
}
