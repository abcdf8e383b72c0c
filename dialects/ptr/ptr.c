#include "dialects/ptr/ptr.h"

#include "dialects/core/interfaces/memory.h"
#include "dialects/llvm/hooks.h"

#include <stdlib.h>

static Status parse_ptr_type(Parser *p, Text name, const Type **out) {
    Context *context = parser_context(p);
    bool is_metadata = text_is(name, "ptr_metadata");
    if (!is_metadata && !text_is(name, "ptr"))
        return parse_error(p, "unknown type '!ptr.%.*s'", TEXT_ARG(name));
    const Type *described = NULL;
    const Attr *space = NULL;
    TRY(expect(p, "<"));
    TRY(is_metadata ? parse_type(p, &described) : parse_attr(p, NULL, &space));
    Buffer spelling = {.arena = context->scratch};
    buffer_printf(&spelling, "ptr.%.*s<", TEXT_ARG(name));
    print_type_or_attr(&spelling, described, space);
    buffer_putc(&spelling, '>');
    *out = (is_metadata ? opaque_type : pointer_type)(context, buffer_text(&spelling));
    return expect(p, ">");
}

static const Type *metadata_of(const Type *memref) {
    Buffer spelling = {.arena = memref->context->scratch};
    buffer_append(&spelling, text_of("ptr.ptr_metadata<"));
    print_type_or_attr(&spelling, memref, NULL);
    buffer_putc(&spelling, '>');
    return opaque_type(memref->context, buffer_text(&spelling));
}

bool constant_address(const Op *op, uint64_t *out) {
    static const char prefix[] = "ptr.address<";
    const Attr *value = op_attr(op, "value");
    *out = 0;
    if (value->kind != ATTR_OPAQUE || strncmp(value->text.data, prefix, strlen(prefix)) != 0)
        return value->kind == ATTR_OPAQUE && text_is(value->text, "ptr.null");
    char *end;
    *out = strtoull(value->text.data + strlen(prefix), &end, 0);
    return strcmp(end, ">") == 0;
}

static Status verify_constant(const Op *op) {
    if (constant_address(op, &(uint64_t){0}))
        return STATUS_OK;
    return op_error(op, "needs #ptr.null or #ptr.address<...>");
}

static Status parse_constant(Parser *p, OpState *state UNUSED) {
    const Attr *value;
    TRY(parse_attr_dict(p));
    TRY(parse_attr(p, NULL, &value));
    if (!value->type)
        return parse_expected(p, "':' and the pointer's type");
    add_attr(p, "value", value);
    add_result(p, value->type);
    return STATUS_OK;
}

static void print_constant(Printer *p, const Op *op) {
    print_attr_dict(p, op, "value");
    print(p, " %a", op_attr(op, "value"));
}

static Status verify_type_offset(const Op *op) {
    const Type *type = op_attr(op, "elementType")->type;
    return storage_size(type) ? STATUS_OK : op_error(op, "knows no size for %s", type_text(type));
}

static Status verify_from_ptr(const Op *op) {
    const Type *type = type_of(result_of(op));
    Strides layout;
    bool is_whole = has_static_shape(type) && strides_of(type, &layout) &&
                    layout.offset != DYNAMIC && !count_dynamic((Ints){layout.items, rank_of(type)});
    if (operand(op, 1) || is_whole)
        return STATUS_OK;
    return op_error(op,
                    "needs metadata to make %s; or make a memref of rank 0, and give it its "
                    "sizes with 'memref.reinterpret_cast'",
                    type_text(type));
}

/* Either operand may be a vector, and the result then is one. */
static const Type *sum_type(const Type *base, const Type *offset) {
    return is_vector(offset) && !is_vector(base) ? with_element(offset, base) : base;
}

static Status verify_add(const Op *op) {
    const Type *wanted = sum_type(type_of(operand(op, 0)), type_of(operand(op, 1)));
    if (type_of(result_of(op)) != wanted)
        return op_error(op, "needs the result type %s", type_text(wanted));
    return verify_llvm_lanes(op);
}

static bool is_row(const Type *type) { return is_vector(type) && is_llvm_value(type); }
static bool is_pointer_row(const Type *type) { return is_row(type) && is_pointer(type->element); }
static bool is_pointers(const Type *type) { return is_pointer(type) || is_pointer_row(type); }

static bool is_offsets(const Type *type) {
    const Type *lane = is_vector(type) && rank_of(type) == 1 ? type->element : type;
    return is_int_or_index(lane) && (lane == type || lane->signedness == SIGNLESS);
}

static const EnumDef ordering_enum = {.name = "ordering", .width = 32, .cases = ordering_cases};

static const Rule rules[] = {
    {"pointer", "a pointer", .admits_type = is_pointer},
    {"value", "a number, a pointer or a vector of rank 1", .admits_type = is_llvm_value},
    {"pointers", "a pointer or a vector of them", .admits_type = is_pointers},
    {"pointer-row", "a vector of pointers", .admits_type = is_pointer_row},
    {"offsets", "an integer, an index or a vector of them", .admits_type = is_offsets},
    {"row", "a vector of rank 1", .admits_type = is_row},
    {"metadata-of", "the metadata of", .derive = metadata_of},
    {0},
};

/* A flag is a unit attribute if it is set, and may be `false` if it is not. */
#define ACCESS                                                                                     \
    "ordering: ordering = not_atomic, alignment: i64-list?, syncscope: string?, "                  \
    "volatile_: unit|bool?, nontemporal: unit|bool?, invariantGroup: unit|bool?"
#define ATOMIC                                                                                     \
    "(`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)? "                                   \
    "custom<Hints>($alignment, $nontemporal, $invariantGroup"

/* clang-format off */
#define MASKED(INTRINSIC) .traits = OP_UNCHECKED, .attributes = "alignment: i64-list?", \
    .verify = verify_llvm_lanes, .data = "llvm.intr.masked." INTRINSIC
#define MASKED_READ(INTRINSIC, RULE) MASKED(INTRINSIC), .results = "result: row", \
    .operands = "ptr: " RULE ", mask: bool-like-of(result), passthrough: same(result)", \
    .syntax = "$ptr `,` $mask `,` $passthrough custom<Hints>($alignment) attr-dict " \
              "`:` type($ptr) `->` type($result)"
#define MASKED_WRITE(INTRINSIC, RULE) MASKED(INTRINSIC), \
    .operands = "value: row, ptr: " RULE ", mask: bool-like-of(value)", \
    .syntax = "$value `,` $ptr `,` $mask custom<Hints>($alignment) attr-dict " \
              "`:` type($value) `,` type($ptr)"

static const OpDef ops[] = {
    [ROW(PTR_ADD)] = {
        .name = "ptr.ptr_add", .summary = "A pointer some bytes further on.",
        .traits = OP_NO_EFFECTS, .operands = "base: pointers, offset: offsets",
        .results = "result: pointers", .attributes = "flags: i32 = 0", .verify = verify_add,
        .syntax = "custom<Flags>($flags) $base `,` $offset attr-dict `:` type($base) `,` type($offset) "
                  "custom<Sum>(type($result), ref(type($base)), ref(type($offset)))",
    },
    [ROW(PTR_CONSTANT)] = {
        .name = "ptr.constant", .summary = "The null pointer, or a fixed address.",
        .traits = OP_NO_EFFECTS, .results = "result: pointer", .attributes = "value: any",
        .parse = parse_constant, .print = print_constant, .verify = verify_constant,
    },
    [ROW(PTR_DIFF)] = {
        .name = "ptr.ptr_diff", .summary = "The bytes between two pointers.",
        .traits = OP_NO_EFFECTS, .operands = "lhs: pointer, rhs: same(lhs)", .attributes = "flags: integer?",
        .results = "result: int-or-index",
        .syntax = "custom<Flags>($flags) $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
    },
    [ROW(PTR_FROM_PTR)] = {
        .name = "ptr.from_ptr", .summary = "The memref at a pointer.",
        .traits = OP_NO_EFFECTS | OP_UNCHECKED, .results = "result: strided-memref",
        .operands = "ptr: pointer, metadata: metadata-of(result)?",
        .syntax = "$ptr (`metadata` $metadata^)? attr-dict `:` custom<PointerType>(type($ptr)) "
                  "`->` type($result)",
        .verify = verify_from_ptr, .cost = COST_FREE,
    },
    [ROW(PTR_GATHER)] = {
        .name = "ptr.gather", .summary = "Reads through the pointers that a mask picks, unchecked.",
        MASKED_READ("gather", "pointer-row"),
    },
    [ROW(PTR_GET_METADATA)] = {
        .name = "ptr.get_metadata", .summary = "The offset, sizes and strides of a memref.",
        .traits = OP_NO_EFFECTS, .operands = "ptr: strided-memref",
        .results = "result: metadata-of(ptr)", .syntax = "$ptr attr-dict `:` type($ptr)",
    },
    [ROW(PTR_LOAD)] = {
        .name = "ptr.load", .summary = "Reads through a pointer, unchecked.",
        .traits = OP_UNCHECKED, .operands = "ptr: pointer", .results = "value: value",
        .attributes = ACCESS ", invariant: unit|bool?",
        .syntax = "custom<Volatile>($volatile_) $ptr " ATOMIC ", $invariant) attr-dict "
                  "`:` type($ptr) `->` type($value)",
        .verify = verify_llvm_access,
    },
    [ROW(PTR_MASKED_LOAD)] = {
        .name = "ptr.masked_load", .summary = "Reads the lanes that a mask picks, unchecked.",
        MASKED_READ("load", "pointer"),
    },
    [ROW(PTR_MASKED_STORE)] = {
        .name = "ptr.masked_store", .summary = "Writes the lanes that a mask picks, unchecked.",
        MASKED_WRITE("store", "pointer"),
    },
    [ROW(PTR_SCATTER)] = {
        .name = "ptr.scatter", .summary = "Writes through the pointers that a mask picks, unchecked.",
        MASKED_WRITE("scatter", "pointer-row"),
    },
    [ROW(PTR_STORE)] = {
        .name = "ptr.store", .summary = "Writes through a pointer, unchecked.",
        .traits = OP_UNCHECKED, .operands = "value: value, ptr: pointer", .attributes = ACCESS,
        .syntax = "custom<Volatile>($volatile_) $value `,` $ptr " ATOMIC ") attr-dict "
                  "`:` type($value) `,` type($ptr)",
        .verify = verify_llvm_access,
    },
    [ROW(PTR_TO_PTR)] = {
        .name = "ptr.to_ptr", .summary = "The pointer to a memref's memory, before its offset.",
        .traits = OP_NO_EFFECTS, .operands = "ptr: memref", .results = "result: pointer",
        .syntax = "$ptr attr-dict `:` type($ptr) `->` custom<PointerType>(type($result))",
        .memory = MEMORY_ACCESS(.usage = {USE_ADDRESS}),
    },
    [ROW(PTR_TYPE_OFFSET)] = {
        .name = "ptr.type_offset", .summary = "The bytes from one value of a type to the next.",
        .traits = OP_NO_EFFECTS, .results = "result: int-or-index",
        .attributes = "elementType: type", .syntax = "$elementType attr-dict `:` type($result)",
        .verify = verify_type_offset,
    },
};
/* clang-format on */

/* PointerType(type($result)): upstream prints it as `<#ptr.generic_space>`, without its name. */
static Status parse_pointer_type(Parser *p, Slot *const *slots) {
    const Type *type;
    TRY(next_is(p, "<") ? parse_ptr_type(p, text_of("ptr"), &type) : parse_type(p, &type));
    PUSH(parser_context(p)->scratch, &slots[0]->types, type);
    return STATUS_OK;
}

static void print_pointer_type(Printer *p, const Op *op UNUSED, Slot *const *slots) {
    print(p, "%t", slots[0]->types.items[0]);
}

/* Sum(type($result), ref(type($base)), ref(type($offset))): it goes without saying. */
static Status parse_sum(Parser *p, Slot *const *slots) {
    const Type *base = slots[1]->types.items[0], *offset = slots[2]->types.items[0];
    PUSH(parser_context(p)->scratch, &slots[0]->types,
         is_pointer(base) ? sum_type(base, offset) : base);
    return STATUS_OK;
}

/* Volatile($volatile_) */
static Status parse_volatile(Parser *p, Slot *const *slots) {
    slots[0]->attr = consume(p, "volatile") ? unit_attr(parser_context(p)) : NULL;
    return STATUS_OK;
}

static void print_volatile(Printer *p, const Op *op UNUSED, Slot *const *slots) {
    if (attr_is(slots[0]->attr, ATTR_UNIT))
        print(p, "volatile");
}

/* Hints($alignment, ...): of these only the alignment is kept. */
static Status parse_hints(Parser *p, Slot *const *slots) {
    Context *context = parser_context(p);
    for (;;) {
        if (consume(p, "invariant") || consume(p, "invariant_group") || consume(p, "nontemporal"))
            continue;
        if (!consume(p, "alignment"))
            return STATUS_OK;
        int64_t alignment;
        TRY(expect(p, "="));
        TRY(parse_integer(p, &alignment));
        slots[0]->attr = array_attr(context, ATTRS(i64_attr(context, alignment)));
    }
}

static void print_hints(Printer *p, const Op *op, Slot *const *slots UNUSED) {
    if (stated_alignment(op))
        print(p, "alignment = %d", stated_alignment(op));
}

static const Directive directives[] = {
    {"Volatile", parse_volatile, print_volatile},
    {"Sum", parse_sum, print_nothing},
    {"Hints", parse_hints, print_hints},
    {"Flags", parse_flags, print_nothing},
    {"PointerType", parse_pointer_type, print_pointer_type},
    {0},
};

const Dialect ptr_dialect = {
    .name = "ptr",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = (const EnumDef *const[]){&ordering_enum, NULL},
    .rules = rules,
    .directives = directives,
    .parse_type = parse_ptr_type,
    .refuse_unsupported = refuse_llvm_op,
};
