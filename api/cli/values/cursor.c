#include "api/cli/values/cursor.h"

#include <ctype.h>

Text skip_spaces(Cursor *cursor) {
    while (cursor->at < cursor->end && isspace((unsigned char)*cursor->at))
        cursor->at++;
    return (Text){cursor->at, (size_t)(cursor->end - cursor->at)};
}

bool take_word(Cursor *cursor, const char *word) {
    size_t length = strlen(word);
    if (skip_spaces(cursor).length < length || memcmp(cursor->at, word, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

bool take_size(Cursor *cursor, int64_t *out) {
    Text rest = skip_spaces(cursor);
    size_t length = 0;
    for (*out = 0; length < rest.length && isdigit((unsigned char)rest.data[length]); length++)
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, rest.data[length] - '0', out))
            return false;
    cursor->at += length;
    return length > 0;
}
