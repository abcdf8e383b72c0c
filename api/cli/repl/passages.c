/* Finds places in what the user wrote. */
#include "api/cli/repl/session.h"

#include <ctype.h>

static Place place_in(Passage passage, const char *at) {
    Place place = passage.place;
    const char *line = passage.text.data;
    for (const char *end; (end = memchr(line, '\n', (size_t)(at - line))); line = end + 1) {
        place.line++;
        place.column = 1;
    }
    place.column += (uint32_t)(at - line);
    return place;
}

Passage part_of_passage(Passage whole, const char *start, const char *end) {
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    while (start < end && isspace((unsigned char)*start))
        start++;
    size_t length = (size_t)(end - start);
    return (Passage){{start, length},
                     {whole.written.data + (start - whole.text.data), length},
                     place_in(whole, start),
                     true};
}

Parser tokens_of(const Session *session, Passage passage) {
    return parser_for(session->context, passage.text);
}

bool precedes(const Parser *tokens, const char *spelling) {
    Parser ahead = *tokens;
    take_token(&ahead);
    return next_is(&ahead, spelling);
}

int nesting_of(const Parser *tokens) {
    Text token = next_text(tokens);
    if (next_kind(tokens) != TOKEN_PUNCTUATION)
        return 0;
    return strchr("([{", token.data[0]) ? 1 : strchr(")]}#", token.data[0]) ? -1 : 0;
}

kiln_error *blame(Session *session, Passage passage, const char *at, kiln_error *error) {
    if (!error)
        return NULL;
    session->listing = (Listing){.name = LISTING};
    add_passage(session->scratch, &session->listing, passage);
    Place place = place_in(passage, passage.text.length ? at : passage.text.data);
    return reword(error, (Place){LISTING, place.line - passage.place.line + 1, place.column}, "");
}

kiln_error *with_place(Session *session, Passage passage, kiln_error *error) {
    Text line;
    uint32_t number = kiln_error_line(error);
    bool is_in_listing = strcmp(kiln_error_file(error), session->listing.name) == 0;
    if (number && (!is_in_listing || written_place(&session->listing, number, 1, &line).file))
        return error;
    return blame(session, passage, passage.text.data, error);
}

const char *blamed_byte(const Session *session, Passage passage, const kiln_error *error) {
    if (!kiln_error_line(error) || strcmp(kiln_error_file(error), LISTING) != 0)
        return NULL;
    Text line;
    Place place =
        written_place(&session->listing, kiln_error_line(error), kiln_error_column(error), &line);
    if (!place.file) { /* what the parser misses, it misses just after the token before */
        bool is_before =
            written_place(&session->listing, kiln_error_line(error) + 1, 1, &line).file;
        return kiln_error_code(error) != KILN_SYNTAX_ERROR ? NULL
               : is_before                                 ? passage.text.data
                                                           : end_of(passage.text);
    }
    uintptr_t offset = (uintptr_t)line.data + place.column - 1 - (uintptr_t)passage.written.data;
    return offset <= passage.text.length ? passage.text.data + offset : NULL;
}
