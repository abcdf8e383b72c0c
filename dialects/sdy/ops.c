#include "dialects/sdy/sdy.h"

#include "dialects/core/text/syntax.h"
#include "dialects/core/verify/verifier.h"

#include <stdlib.h>

/* One device has no use for what the attributes say, so they stay text. An op's custom form has the
 * part in brackets, and leaves out what is around it. */
typedef struct Wrapping {
    const char *before, *opener, *after;
} Wrapping;

static bool is_wrapped(const Attr *attr, Wrapping wrapping) {
    size_t length = strlen(wrapping.before);
    return attr->kind == ATTR_OPAQUE && strncmp(attr->text.data, wrapping.before, length) == 0 &&
           attr->text.data[length] == *wrapping.opener;
}

static Status parse_wrapped(Parser *parser, Wrapping wrapping, const Attr **out) {
    Context *context = parser_context(parser);
    Text inner;
    if (!next_is(parser, wrapping.opener))
        return expect(parser, wrapping.opener);
    TRY(parse_bracketed(parser, &inner));
    const char *text = arena_printf(context->scratch, "%s%.*s%s", wrapping.before, TEXT_ARG(inner),
                                    wrapping.after);
    *out = attr_get(&(Attr){.context = context, .kind = ATTR_OPAQUE, .text = text_of(text)});
    return STATUS_OK;
}

static void print_wrapped(Printer *printer, Wrapping wrapping, const Attr *attr) {
    size_t before = strlen(wrapping.before), after = strlen(wrapping.after);
    Text inner = {attr->text.data + before, attr->text.length - before - after};
    print(printer, "%s", arena_string(attr->context->scratch, inner));
}

#define WRAPPED(name, ...)                                                                         \
    static bool is_##name(const Attr *attr) { return is_wrapped(attr, (Wrapping){__VA_ARGS__}); }  \
    static Status parse_##name(Parser *parser, Slot *const *slots) {                               \
        return parse_wrapped(parser, (Wrapping){__VA_ARGS__}, &slots[0]->attr);                    \
    }                                                                                              \
    static void print_##name(Printer *printer, UNUSED const Op *op, Slot *const *slots) {          \
        print_wrapped(printer, (Wrapping){__VA_ARGS__}, slots[0]->attr);                           \
    }

WRAPPED(mesh, "sdy.mesh", "<", "")
WRAPPED(sharding, "sdy.sharding", "<", "")
WRAPPED(shardings, "sdy.sharding_per_value<", "[", ">")
WRAPPED(axes, "sdy<manual_axes", "{", ">")

/* `(%a: type) { ... }` */
static Status parse_body(Parser *parser, Slot *const *slots) {
    ArgumentList arguments = {0};
    TRY(parse_arguments(parser, PARENS, NULL, &arguments));
    return parse_region(parser, slots[0]->region, &arguments);
}

static void print_body(Printer *printer, const Op *op, Slot *const *slots) {
    print(printer, "(");
    print_arguments(printer, arguments_of(body_of(op, 0)));
    print(printer, ") ");
    print_region(printer, slots[0]->region, WITHOUT_ENTRY_LABEL);
}

/* The body sees one device's share of each tensor, which on one device is all of it. */
static Status verify_manual_computation(const Op *op) {
    const Block *body = body_of(op, 0);
    if (!body || !op_is(body->last, SDY_RETURN))
        return op_error(op, "needs a body that ends in 'sdy.return'");
    Types outside = types_of(values_join(context_of(op), op->operands, op->results));
    Types inside = types_of(values_join(context_of(op), arguments_of(body), body->last->operands));
    bool is_split = outside.count == inside.count && !types_equal(outside, inside);
    for (size_t i = 0; is_split && i < inside.count; i++)
        is_split = element_of(inside.items[i]) == element_of(outside.items[i]) &&
                   rank_of(inside.items[i]) == rank_of(outside.items[i]);
    if (is_split)
        return op_unsupported(op, "splits its tensors among several devices, and kiln runs on one");
    TRY(verify_types_match(op, "block argument", types_of(arguments_of(body)), "its operand",
                           types_of(op->operands)));
    return verify_types_match(op, "result", types_of(op->results), "'sdy.return'",
                              types_of(body->last->operands));
}

#define RESHARDING                                                                                 \
    .traits = OP_NO_EFFECTS, .operands = "input: any", .results = "result: same(input)",           \
    .attributes = "sharding: sharding",                                                            \
    .syntax = "$input custom<Sharding>($sharding) attr-dict `:` type($result)"

/* clang-format off */
static const OpDef ops[] = {
    [ROW(SDY_MANUAL_COMPUTATION)] = {
        .name = "sdy.manual_computation", .summary = "Runs its body on each device's share.",
        .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_ISOLATED,
        .operands = "tensors: any...", .results = "outputs: any...",
        .attributes = "in_shardings: shardings, out_shardings: shardings, manual_axes: axes",
        .regions = "body",
        .syntax = "`` `(` $tensors `)` `in_shardings` `` `=` `` custom<Shardings>($in_shardings) "
                  "`out_shardings` `` `=` `` custom<Shardings>($out_shardings) "
                  "`manual_axes` `` `=` `` custom<Axes>($manual_axes) custom<Body>($body) "
                  "attr-dict `:` functional-type(operands, results)",
        .verify = verify_manual_computation,
    },
    [ROW(SDY_MESH)] = {
        .name = "sdy.mesh", .summary = "Names a grid of devices.", .traits = OP_SYMBOL,
        .attributes = "sym_name: string, mesh: mesh",
        .syntax = "$sym_name `=` custom<Mesh>($mesh) attr-dict",
    },
    [ROW(SDY_RESHARD)] = {
        .name = "sdy.reshard", .summary = "Spreads a tensor over the devices anew.", RESHARDING,
    },
    [ROW(SDY_RETURN)] = {
        .name = "sdy.return", .summary = "Gives the results of a manual computation.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, .operands = "values: any...",
        .parents = "sdy.manual_computation", .syntax = "attr-dict ($values^ `:` type($values))?",
    },
    [ROW(SDY_SHARDING_CONSTRAINT)] = {
        .name = "sdy.sharding_constraint", .summary = "Says how a tensor is to be spread.",
        RESHARDING,
    },
    [ROW(SDY_SHARDING_GROUP)] = {
        .name = "sdy.sharding_group", .summary = "Says that some tensors are to be spread alike.",
        .operands = "input: ranked-tensor", .attributes = "group_id: i64",
        .syntax = "$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)",
    },
};
/* clang-format on */

static const Rule rules[] = {
    {"mesh", "a #sdy.mesh", .admits_attr = is_mesh},
    {"sharding", "a #sdy.sharding", .admits_attr = is_sharding},
    {"shardings", "a #sdy.sharding_per_value", .admits_attr = is_shardings},
    {"axes", "a #sdy<manual_axes{...}>", .admits_attr = is_axes},
    {0},
};

static const Directive directives[] = {
    {"Mesh", parse_mesh, print_mesh},
    {"Sharding", parse_sharding, print_sharding},
    {"Shardings", parse_shardings, print_shardings},
    {"Axes", parse_axes, print_axes},
    {"Body", parse_body, print_body},
    {0},
};

const Dialect sdy_dialect = {
    .name = "sdy",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .rules = rules,
    .directives = directives,
};
