/* The text of a convolution's dimension numbers and window. */
#include "dialects/stablehlo/hooks.h"

/* The record has three fields for each of the input, the kernel and the output: the dimensions
 * that these letters mark, and then the spatial ones. */
static const char *const letters[3][2] = {{"b", "f"}, {"i", "o"}, {"b", "f"}};

typedef struct DimensionLetters {
    const char *const *letters;
    int64_t rank;
    int64_t places[2 + MAX_RANK]; /* one more than the dimension of each letter, then each number */
} DimensionLetters;

static Status parse_label(Parser *parser, void *data) {
    DimensionLetters *layout = data;
    Location location = parser_location(parser);
    Context *context = parser_context(parser);
    int64_t label = consume(parser, layout->letters[0])   ? -2
                    : consume(parser, layout->letters[1]) ? -1
                                                          : MAX_RANK;
    if (label == MAX_RANK && next_kind(parser) == TOKEN_INTEGER)
        TRY(parse_integer(parser, &label));
    if (label >= MAX_RANK)
        return error_at(context, STATUS_SYNTAX, location,
                        "expected '%s', '%s' or the number of a spatial dimension",
                        layout->letters[0], layout->letters[1]);
    if (layout->places[label + 2])
        return error_at(context, STATUS_SYNTAX, location, "this dimension is given twice");
    layout->places[label + 2] = ++layout->rank;
    return STATUS_OK;
}

/* `[b, 0, 1, f]` */
static Status parse_layout(Parser *parser, size_t which, const Attr **fields) {
    Context *context = parser_context(parser);
    Location location = parser_location(parser);
    DimensionLetters layout = {.letters = letters[which]};
    TRY(parse_list(parser, SQUARES, parse_label, &layout));
    for (int64_t i = 0; i < max_i64(layout.rank, 2); i++)
        if (!layout.places[i]--)
            return error_at(context, STATUS_SYNTAX, location,
                            "expected '%s', '%s', and spatial dimensions that count up from 0",
                            layout.letters[0], layout.letters[1]);
    fields[0] = i64_attr(context, layout.places[0]);
    fields[1] = i64_attr(context, layout.places[1]);
    fields[2] = i64_array_attr(context, (Ints){layout.places + 2, (size_t)layout.rank - 2});
    return STATUS_OK;
}

/* `[b, 0, f]x[0, i, o]->[b, 0, f]`, or `raw` and the fields by name. */
Status parse_conv_dims(Parser *parser, const Attr **out) {
    const Attr *fields[9];
    if (consume(parser, "raw"))
        return parse_fields(parser, &hlo_conv_record, out);
    for (size_t i = 0; i < 3; i++) {
        if (i)
            TRY(expect(parser, i == 1 ? "x" : "->"));
        TRY(parse_layout(parser, i, fields + 3 * i));
    }
    *out = record_attr(parser_context(parser), &hlo_conv_record, (Attrs){fields, COUNT_OF(fields)});
    return STATUS_OK;
}

/* What marks a dimension: -2 or -1 for a letter, else its number; MAX_RANK if nothing does. */
static int64_t label_of(const Attr *const *fields, int64_t dim) {
    for (int64_t i = 0; i < 2; i++)
        if (attr_int(fields[i]) == dim)
            return i - 2;
    for (size_t i = 0; i < fields[2]->ints.count && i < MAX_RANK; i++)
        if (fields[2]->ints.items[i] == dim)
            return (int64_t)i;
    return MAX_RANK;
}

static int64_t rank_in(const Attr *const *fields) { return (int64_t)fields[2]->ints.count + 2; }

static bool labels_each_dim(const Attr *record) {
    for (const Attr *const *fields = record->items.items; fields < record->items.items + 9;
         fields += 3)
        for (int64_t dim = 0; dim < rank_in(fields); dim++)
            if (label_of(fields, dim) == MAX_RANK)
                return false;
    return true;
}

void print_conv_dims(Printer *printer, const Attr *record) {
    static const char *const openers[] = {"[", "x[", "->["};
    if (!labels_each_dim(record)) {
        print(printer, "raw ");
        return print_fields(printer, record);
    }
    for (size_t i = 0; i < 3; i++) {
        const Attr *const *fields = record->items.items + 3 * i;
        for (int64_t dim = 0; dim < rank_in(fields); dim++) {
            int64_t label = label_of(fields, dim);
            print(printer, "%s", dim ? ", " : openers[i]);
            if (label < 0)
                print(printer, "%s", letters[i][label + 2]);
            else
                print(printer, "%d", label);
        }
        print(printer, "]");
    }
}

/* In the order of the directive's arguments. */
enum { STRIDE, PAD, LHS_DILATE, RHS_DILATE, REVERSE, WINDOW_PARTS };
static const char *const window_names[WINDOW_PARTS] = {"stride", "pad", "lhs_dilate", "rhs_dilate",
                                                       "reverse"};

static Status push_pair(Parser *parser, void *list) {
    Context *context = parser_context(parser);
    Location location = parser_location(parser);
    IntList pair = {0};
    TRY(parse_integers(parser, SQUARES, &pair));
    if (pair.count != 2)
        return error_at(context, STATUS_SYNTAX, location, "expected a pair such as [1, 1]");
    for (size_t i = 0; i < 2; i++)
        PUSH(context->scratch, (AttrList *)list, i64_attr(context, pair.items[i]));
    return STATUS_OK;
}

static Status push_flag(Parser *parser, void *list) {
    int64_t value = consume(parser, "true");
    if (!value && !consume(parser, "false"))
        TRY(parse_integer(parser, &value));
    PUSH(parser_context(parser)->scratch, (IntList *)list, value != 0);
    return STATUS_OK;
}

static Status parse_window_part(Parser *parser, size_t part, const Attr **out) {
    Context *context = parser_context(parser);
    IntList numbers = {0};
    AttrList pairs = {0};
    if (part == PAD) {
        TRY(parse_list(parser, SQUARES, push_pair, &pairs));
        *out = dense_attr_of(tensor_type(INTS((int64_t)pairs.count / 2, 2), int_type(context, 64)),
                             ATTRS_OF(pairs));
        return STATUS_OK;
    }
    TRY(part == REVERSE ? parse_list(parser, SQUARES, push_flag, &numbers)
                        : parse_integers(parser, SQUARES, &numbers));
    *out = dense_array_attr(int_type(context, part == REVERSE ? 1 : 64), INTS_OF(numbers));
    return STATUS_OK;
}

/* `stride = [1], pad = [[0, 0]]`, with any of the parts in any order. */
Status parse_window(Parser *parser, Slot *const *slots) {
    for (bool has_more = true; has_more && !next_is(parser, "}"); has_more = consume(parser, ",")) {
        size_t part = 0;
        while (part < WINDOW_PARTS && (slots[part]->attr || !consume(parser, window_names[part])))
            part++;
        if (part == WINDOW_PARTS)
            return parse_expected(parser,
                                  "one each of stride, pad, lhs_dilate, rhs_dilate, reverse");
        TRY(expect(parser, "="));
        TRY(parse_window_part(parser, part, &slots[part]->attr));
    }
    return STATUS_OK;
}

void print_window(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    for (size_t part = 0, printed = 0; part < WINDOW_PARTS; part++) {
        if (!slots[part]->attr)
            continue;
        Ints numbers = attr_ints(slots[part]->attr);
        print(printer, "%s%s = [", printed++ ? ", " : "", window_names[part]);
        for (size_t i = 0; i < numbers.count; i += part == PAD ? 2 : 1) {
            print(printer, i ? ", " : "");
            if (part == PAD)
                print(printer, "[%D]", (Ints){numbers.items + i, 2});
            else if (part == REVERSE)
                print(printer, numbers.items[i] ? "true" : "false");
            else
                print(printer, "%d", numbers.items[i]);
        }
        print(printer, "]");
    }
}
