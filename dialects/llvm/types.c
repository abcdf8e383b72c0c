/* The dialect's types. Each holds its parts, and the text that upstream prints for it. */
#include "dialects/core/support/limits.h"
#include "dialects/llvm/hooks.h"

enum { MAX_DEPTH = 64, MAX_SPELLING = 1 << 16, MAX_INTEGER_ALIGNMENT = 16 };
#define MAX_BYTES (INT64_C(1) << 46)

const Type *llvm_pointer_type(Context *context) {
    return pointer_type(context, text_of("llvm.ptr"));
}

bool is_llvm_value(const Type *type) {
    if (is_vector(type))
        return rank_of(type) == 1 && is_llvm_value(type->element);
    return is_pointer(type) || is_aggregate(type) || (is_float(type) && !is_byte_float(type)) ||
           (is_integer(type) && type->signedness == SIGNLESS);
}

const Type *nested_member(const Type *type, Ints path) {
    for (size_t i = 0; i < path.count; i++) {
        if (!is_aggregate(type) || (uint64_t)path.items[i] >= member_count(type))
            return NULL;
        type = member_at(type, (size_t)path.items[i]);
    }
    return type;
}

size_t natural_alignment(const Type *type) {
    if (is_aggregate(type))
        return type->alignment;
    size_t size = storage_size(type);
    return is_vector(type) || size < MAX_INTEGER_ALIGNMENT ? size : MAX_INTEGER_ALIGNMENT;
}

/* Within one of the dialect's types, the others go without their prefix. */
static void spell_part(Buffer *out, const Type *type) {
    if (type->spelling && text_is(opaque_dialect(type), "llvm"))
        buffer_append(out, text_of(type->spelling + strlen("llvm.")));
    else
        print_type_or_attr(out, type, NULL);
}

static void spell_parts(Buffer *out, Types types) {
    for (size_t i = 0; i < types.count && out->length <= MAX_SPELLING; i++) {
        buffer_append(out, text_of(i ? ", " : ""));
        spell_part(out, types.items[i]);
    }
}

static Status finish_type(Parser *p, Type *key, Buffer *spelling, const Type **out) {
    key->context = parser_context(p);
    if (spelling->length > MAX_SPELLING || key->bytes < 0 || key->bytes > MAX_BYTES)
        return error_at(key->context, STATUS_LIMIT, parser_location(p),
                        "this type is past kiln's limit of %d characters or 2^46 bytes",
                        MAX_SPELLING);
    key->spelling = intern(key->context, buffer_text(spelling));
    *out = type_get(key);
    return STATUS_OK;
}

Status llvm_function_type(Parser *p, Types inputs, Types results, bool is_variadic,
                          const Type **out) {
    Buffer spelling = {.arena = parser_context(p)->scratch};
    buffer_append(&spelling, text_of(results.count ? "llvm.func<" : "llvm.func<void"));
    spell_parts(&spelling, results);
    buffer_append(&spelling, text_of(" ("));
    spell_parts(&spelling, inputs);
    buffer_printf(&spelling, "%s)>", !is_variadic ? "" : inputs.count ? ", ..." : "...");
    Type key = {
        .kind = TYPE_OPAQUE, .inputs = inputs, .results = results, .is_variadic = is_variadic};
    return finish_type(p, &key, &spelling, out);
}

static Status parse_body(Parser *p, Text name, int depth, const Type **out);

static Status parse_part(Parser *p, int depth, const Type **out) {
    Location location = parser_location(p);
    Text name;
    if (next_is(p, "ptr") || next_is(p, "struct") || next_is(p, "array")) {
        TRY(parse_keyword(p, &name));
        return parse_body(p, name, depth + 1, out);
    }
    TRY(parse_type(p, out));
    if (is_llvm_value(*out))
        return STATUS_OK;
    return error_at(parser_context(p), STATUS_INVALID, location,
                    "'%s' is not a type of the llvm dialect's values", type_text(*out));
}

/* `(type, type)`. Only if `is_variadic` is given may it end with `...`. */
static Status parse_parts(Parser *p, int depth, TypeList *out, bool *is_variadic) {
    TRY(expect(p, "("));
    if (consume(p, ")"))
        return STATUS_OK;
    do {
        if (is_variadic && (*is_variadic = consume(p, "...")))
            break;
        const Type *part;
        TRY(parse_part(p, depth, &part));
        PUSH(parser_context(p)->scratch, out, part);
    } while (consume(p, ","));
    return expect(p, ")");
}

static int64_t align_up(int64_t bytes, size_t alignment) {
    return (bytes + (int64_t)alignment - 1) & -(int64_t)alignment;
}

static Status parse_struct(Parser *p, int depth, const Type **out) {
    Buffer spelling = {.arena = parser_context(p)->scratch};
    buffer_append(&spelling, text_of("llvm.struct<"));
    if (next_kind(p) == TOKEN_STRING) {
        Text name;
        TRY(parse_string(p, &name));
        print_type_or_attr(&spelling, NULL, string_attr(parser_context(p), name));
        buffer_append(&spelling, text_of(", "));
        TRY(expect(p, ","));
        if (consume(p, "opaque")) {
            buffer_append(&spelling, text_of("opaque>"));
            return finish_type(p, &(Type){.kind = TYPE_OPAQUE}, &spelling, out);
        }
    }
    Type key = {.kind = TYPE_AGGREGATE, .is_packed = consume(p, "packed"), .alignment = 1};
    TypeList members = {0};
    TRY(parse_parts(p, depth, &members, NULL));
    key.inputs = TYPES_OF(members);
    for (size_t i = 0; i < members.count && key.bytes <= MAX_BYTES; i++) {
        size_t alignment = key.is_packed ? 1 : natural_alignment(members.items[i]);
        key.bytes = align_up(key.bytes, alignment) + (int64_t)storage_size(members.items[i]);
        key.alignment = alignment > key.alignment ? (uint32_t)alignment : key.alignment;
    }
    key.bytes = align_up(key.bytes, key.alignment);
    buffer_append(&spelling, text_of(key.is_packed ? "packed (" : "("));
    spell_parts(&spelling, key.inputs);
    buffer_append(&spelling, text_of(")>"));
    return finish_type(p, &key, &spelling, out);
}

static Status parse_array(Parser *p, int depth, const Type **out) {
    int64_t count;
    Type key = {.kind = TYPE_AGGREGATE, .shape = {&count, 1}};
    if (next_kind(p) != TOKEN_INTEGER)
        return parse_expected(p, "the array's length");
    TRY(parse_dimension(p, &count));
    TRY(parse_part(p, depth, &key.element));
    key.bytes = static_mul(count, (int64_t)storage_size(key.element));
    key.alignment = (uint32_t)natural_alignment(key.element);
    Buffer spelling = {.arena = parser_context(p)->scratch};
    buffer_printf(&spelling, "llvm.array<%" PRId64 " x ", count);
    spell_part(&spelling, key.element);
    buffer_putc(&spelling, '>');
    return finish_type(p, &key, &spelling, out);
}

static Status parse_signature_type(Parser *p, int depth, const Type **out) {
    const Type *result = NULL;
    TypeList inputs = {0};
    bool is_variadic = false;
    if (!consume(p, "void"))
        TRY(parse_part(p, depth, &result));
    TRY(parse_parts(p, depth, &inputs, &is_variadic));
    return llvm_function_type(p, TYPES_OF(inputs), (Types){&result, result != NULL}, is_variadic,
                              out);
}

static Status parse_pointer(Parser *p, const Type **out) {
    int64_t space = 0;
    if (consume(p, "<")) {
        if (next_kind(p) != TOKEN_INTEGER)
            return parse_error(p, "a pointer has no element type since LLVM 17; write !llvm.ptr");
        TRY(parse_integer(p, &space));
        TRY(expect(p, ">"));
    }
    Context *context = parser_context(p);
    const char *spelling = arena_printf(context->scratch, "llvm.ptr<%" PRId64 ">", space);
    *out = space ? pointer_type(context, text_of(spelling)) : llvm_pointer_type(context);
    return STATUS_OK;
}

static Status parse_body(Parser *p, Text name, int depth, const Type **out) {
    if (text_is(name, "ptr"))
        return parse_pointer(p, out);
    Status (*parse)(Parser *, int, const Type **) = text_is(name, "struct")  ? parse_struct
                                                    : text_is(name, "array") ? parse_array
                                                    : text_is(name, "func")  ? parse_signature_type
                                                                             : NULL;
    if (!parse)
        return error_at(parser_context(p), STATUS_UNSUPPORTED, parser_location(p),
                        "the type '!llvm.%.*s' is not supported", TEXT_ARG(name));
    if (depth > MAX_DEPTH)
        return error_at(parser_context(p), STATUS_LIMIT, parser_location(p),
                        "this type is nested more than %d deep, which is kiln's limit", MAX_DEPTH);
    TRY(expect(p, "<"));
    TRY(parse(p, depth, out));
    return expect(p, ">");
}

Status parse_llvm_type(Parser *p, Text name, const Type **out) {
    return parse_body(p, name, 0, out);
}

static bool has_pointer(Types types) {
    for (size_t i = 0; i < types.count; i++)
        if (is_pointer(types.items[i]))
            return true;
    return false;
}

bool passes_pointers(const Type *signature) {
    return has_pointer(signature->inputs) || has_pointer(signature->results);
}

const Attr *scalar_as(const Attr *value, const Type *type) {
    return value->kind == ATTR_INTEGER ? int_attr(type, attr_int(value))
                                       : bits_attr(type, value->bits);
}
