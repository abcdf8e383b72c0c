/* Mutates MLIR text by putting like in place of like, so that it mostly still parses. */
#include "dialects/core/ops/op_def.h"
#include "tests/fuzz/fuzz.h"

#include <ctype.h>

typedef LIST(Text) Texts;

/* Each is a list of what can stand in for each other, with a bar after each. */
static const char integers[] = "0|1|2|3|4|5|7|8|16|17|33|64|129|1000|4097|?|?|?|-1|-3|65536|"
                               "2147483648|1099511627776|4611686018427387904|"
                               "9223372036854775807|-9223372036854775807|-9223372036854775808|";
static const char floats[] = "0.0|-0.0|1.0|-1.0|0.5|2.0|1.0e38|1.0e-45|1.0e308|0x7F800000|0x7FC0|";
static const char layouts[] = ", strided<[?], offset: ?>|, strided<[?, ?], offset: ?>|, 1|"
                              ", strided<[0]>|, strided<[-1, 2], offset: 9>|, strided<[?, 1]>|"
                              ", affine_map<(d0) -> (d0 floordiv 2)>|"
                              ", affine_map<(d0, d1)[s0] -> (d1 + s0, d0)>|";
static const char kinds[] =
    "f32|i32|i1|index|complex<f32>|complex<f16>|complex<i8>|vector<4xf32>|vector<2x3xi1>|"
    "vector<f32>|vector<40x40xi32>|tensor<?xf32>|tensor<2xi32>|tensor<*xf32>|memref<?xf32>|"
    "memref<*xi8>|none|tuple<i1>|!a.b|";
static const char *const families[] = {
    "f32|f64|f16|bf16|",
    "i32|i64|i1|i3|i8|i16|i33|i128|index|ui8|si32|",
    kinds,
    "tensor|memref|vector|",
    "parallel|reduction|",
    "d0|d1|d2|d3|s0|0|d0 + d1|d0 * 2|d1 floordiv 2|d0 mod 3|3 - d0|",
    "floordiv|ceildiv|mod|*|+|-|",
    "true|false|",
    "private|public|nested|constant|",
    "eq|ne|slt|uge|olt|une|ord|",
    "add|mul|minsi|maxui|minnumf|maximumf|and|xor|",
    "addf|addi|assign|maximumf|maxs|minu|mulf|andi|",
};

static bool is_in_word(char c) { return isalnum((uint8_t)c) || c == '_' || c == '.'; }
static bool has_sigil(Text token) { return token.data[0] && strchr("%#@^!", token.data[0]); }
static bool is_number(Text token) { return isdigit((uint8_t)token.data[0]) || text_is(token, "?"); }

/* Every byte is in a token, and each size of a shape is one. */
static Texts split(Mutation *m, Text text) {
    Texts tokens = {0};
    for (size_t at = 0; at < text.length; at += tokens.items[tokens.count - 1].length) {
        Text token = {text.data + at, 1};
        bool ends_size = token.data[0] == 'x' && at && is_number(tokens.items[tokens.count - 1]);
        bool is_word = !ends_size && (is_in_word(token.data[0]) || has_sigil(token));
        while (is_word && at + token.length < text.length && is_in_word(token.data[token.length]) &&
               !(is_number(token) && token.data[token.length] == 'x'))
            token.length++;
        PUSH(m->context->scratch, &tokens, token);
    }
    return tokens;
}

static Texts members(Mutation *m, const char *family) {
    Texts all = {0};
    for (const char *bar; (bar = strchr(family, '|')); family = bar + 1)
        PUSH(m->context->scratch, &all, (Text){family, (size_t)(bar - family)});
    return all;
}

static Text any_of(Mutation *m, const char *family) {
    Texts all = members(m, family);
    return PICK(m, all);
}

static Texts relatives(Mutation *m, Text token) {
    Texts chosen = {0};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Texts all = members(m, families[i]);
        for (size_t j = 0; j < all.count; j++)
            if (text_equal(all.items[j], token) && (!chosen.count || one_in(m, 3)))
                chosen = all;
    }
    return chosen;
}

/* Rows that lie near each other mostly have one syntax. */
static Text similar_op(Mutation *m, const OpInfo *info) {
    size_t count = info->dialect->op_count, step = below(m, one_in(m, 2) ? count : 7);
    return text_of(info->dialect->ops[(ROW(info->code) + 3 * count - 3 + step) % count].name);
}

static Text stand_in(Mutation *m, Texts tokens, Text token) {
    if (is_number(token) && !one_in(m, 4))
        return any_of(m, memchr(token.data, '.', token.length) ? floats : integers);
    const OpInfo *info = find_op_info(m->context, token);
    if (info)
        return similar_op(m, info);
    Texts like = is_number(token) ? (Texts){0} : relatives(m, token);
    for (size_t i = 0, known = like.count; !known && i < tokens.count; i++) {
        Text other = tokens.items[i];
        if (has_sigil(token) ? other.data[0] == token.data[0]
                             : is_number(token) && is_number(other))
            PUSH(m->context->scratch, &like, other);
    }
    return like.count ? PICK(m, like) : token;
}

static const char *end_of(Text text) { return text.data + text.length; }
static Text between(const char *start, const char *end) { return (Text){start, end - start}; }

static Text splice(Mutation *m, Text text, Text old, Text replacement) {
    Buffer out = {.arena = m->context->arena};
    buffer_append(&out, between(text.data, old.data));
    buffer_append(&out, replacement);
    buffer_append(&out, between(end_of(old), end_of(text)));
    return buffer_text(&out);
}

static Text line_around(Text text, const char *at) {
    const char *start = memrchr(text.data, '\n', at - text.data);
    const char *end = memchr(at, '\n', end_of(text) - at);
    return between(start ? start + 1 : text.data, end ? end + 1 : end_of(text));
}

/* `old` is a run of whole tokens. Replaces it there, in its line, or everywhere. */
static Text substitute(Mutation *m, Text text, Texts tokens, Text old, Text replacement) {
    const Text scopes[] = {old, line_around(text, old.data), text, text};
    Text scope = scopes[below(m, COUNT_OF(scopes))];
    Buffer out = {.arena = m->context->arena};
    const char *done = text.data;
    for (size_t i = 0; i < tokens.count; i++) {
        const char *at = tokens.items[i].data;
        if (at < done || at < scope.data || end_of(scope) - at < (ptrdiff_t)old.length ||
            tokens.items[i].length > old.length || memcmp(at, old.data, old.length) != 0)
            continue;
        buffer_append(&out, between(done, at));
        buffer_append(&out, replacement);
        done = at + old.length;
    }
    buffer_append(&out, between(done, end_of(text)));
    return buffer_text(&out);
}

static Text change_token(Mutation *m, Text text, Texts tokens) {
    for (int tries = 0; tries < 50; tries++) {
        Text token = PICK(m, tokens), other = stand_in(m, tokens, token);
        if (!text_equal(token, other))
            return substitute(m, text, tokens, token, other);
    }
    return text;
}

static Text reshape(Mutation *m, Text type, const char *open) {
    Text first = {open + 1, 0}, last = {end_of(type) - 1, 0};
    const char *cross = memchr(open, 'x', end_of(type) - open);
    switch (below(m, 8)) {
    case 0:
        return splice(m, type, first, any_of(m, "1x|2x|0x|?x|1x1x1x1x1x1x1x1x1x1x|"));
    case 1:
        return cross ? splice(m, type, between(open + 1, cross + 1), any_of(m, "|*x|")) : type;
    case 2:
        return splice(m, type, last, any_of(m, layouts));
    default:
        return change_token(m, type, split(m, type));
    }
}

static Text change_type(Mutation *m, Text text, Texts tokens) {
    for (size_t i = below(m, tokens.count); i + 1 < tokens.count; i++) {
        Text name = tokens.items[i];
        if (!text_is(tokens.items[i + 1], "<") || !isalpha((uint8_t)name.data[0]))
            continue;
        const char *close = memchr(name.data, '>', end_of(text) - name.data);
        if (!close)
            break;
        Text type = between(name.data, close + 1);
        return substitute(m, text, tokens, type, reshape(m, type, end_of(name)));
    }
    return change_token(m, text, tokens);
}

/* Removes or repeats a line, or an item of a list. */
static Text change_count(Mutation *m, Text text, Texts tokens) {
    size_t first = below(m, tokens.count), last = first + below(m, 4);
    Text piece = line_around(text, tokens.items[first].data);
    if (last < tokens.count && !one_in(m, 4))
        piece = between(tokens.items[first].data, end_of(tokens.items[last]));
    if (one_in(m, 2))
        return splice(m, text, piece, text_of(""));
    return splice(m, text, (Text){one_in(m, 2) ? piece.data : PICK(m, tokens).data, 0}, piece);
}

Text mutate_tokens(Mutation *m, Text text) {
    static Text (*const ways[])(Mutation *, Text, Texts) = {change_token, change_token, change_type,
                                                            change_type, change_count};
    Texts tokens = split(m, text);
    return tokens.count ? ways[below(m, COUNT_OF(ways))](m, text, tokens) : text;
}
