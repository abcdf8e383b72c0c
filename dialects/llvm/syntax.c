/* The custom forms that a syntax string cannot say. */
#include "dialects/func/syntax.h"
#include "dialects/cf/switch.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/llvm/hooks.h"

/* Takes a keyword of the enum as the attribute `name`, if one is there. */
static bool consume_case(Parser *p, const EnumDef *def, const char *name) {
    for (const struct EnumCase *it = def->cases; it->keyword; it++)
        if (consume(p, it->keyword)) {
            add_attr(p, name, enum_attr(parser_context(p), def, it->value));
            return true;
        }
    return false;
}

static void print_case(Printer *p, const Op *op, const EnumDef *def, const char *name) {
    if (op_int(op, name, 0))
        print(p, " %s", enum_keyword(def, (uint32_t)op_int(op, name, 0)));
}

static const EnumDef visibility_enum = {
    .width = 64, .cases = (const struct EnumCase[]){{"hidden", 1}, {"protected", 2}, {0}}};
static const EnumDef unnamed_enum = {
    .width = 64,
    .cases = (const struct EnumCase[]){{"local_unnamed_addr", 1}, {"unnamed_addr", 2}, {0}}};

/* The keywords before the name of a function or a global. The last two print as attributes. */
static void parse_linkage(Parser *p) {
    if (!consume_case(p, &linkage_enum, "linkage"))
        add_attr(p, "linkage", enum_attr(parser_context(p), &linkage_enum, 0));
    consume_case(p, &visibility_enum, "visibility_");
    consume_case(p, &unnamed_enum, "unnamed_addr");
}

Status parse_llvm_function(Parser *p, OpState *state) {
    parse_linkage(p);
    consume_case(p, &convention_enum, "CConv");
    bool is_variadic = false;
    TRY(parse_signature_and_body(p, state, &is_variadic));
    const Type *written = added_attr(p, "function_type")->type, *type;
    if (written->results.count > 1)
        return error_at(parser_context(p), STATUS_INVALID, state->location,
                        "'llvm.func' has at most one result; return a struct");
    TRY(llvm_function_type(p, written->inputs, written->results, is_variadic, &type));
    add_attr(p, "function_type", type_attr(type));
    return STATUS_OK;
}

void print_llvm_function(Printer *p, const Op *op) {
    print_case(p, op, &linkage_enum, "linkage");
    print_case(p, op, &convention_enum, "CConv");
    print(p, " ");
    print_signature_and_body(p, op, "sym_name function_type arg_attrs res_attrs linkage CConv");
}

static Status parse_string_type(Parser *p, const Attr *value, const Type **out) {
    if (!attr_is(value, ATTR_STRING))
        return parse_expected(p, "':' and the global's type");
    Context *context = parser_context(p);
    const char *text = arena_printf(context->arena, "!llvm.array<%zu x i8>", value->text.length);
    return type_from_text(context, text_of(text), out);
}

Status parse_llvm_global(Parser *p, OpState *state UNUSED) {
    const Attr *name, *value = NULL, *unit = unit_attr(parser_context(p));
    const Type *type;
    parse_linkage(p);
    add_attr(p, "thread_local_", consume(p, "thread_local") ? unit : NULL);
    add_attr(p, "constant", consume(p, "constant") ? unit : NULL);
    TRY(parse_symbol_name(p, &name));
    TRY(expect(p, "("));
    if (!next_is(p, ")"))
        TRY(parse_attr(p, NULL, &value));
    TRY(expect(p, ")"));
    TRY(parse_attr_dict(p));
    TRY(consume(p, ":") ? parse_type(p, &type) : parse_string_type(p, value, &type));
    add_attr(p, "sym_name", name);
    add_attr(p, "value", value);
    add_attr(p, "global_type", type_attr(type));
    return next_is(p, "{") ? parse_region(p, region_at(p, 0), NULL) : STATUS_OK;
}

void print_llvm_global(Printer *p, const Op *op) {
    print(p, " %s %s", enum_keyword(&linkage_enum, (uint32_t)op_int(op, "linkage", 0)),
          op_attr(op, "constant") ? "constant " : "");
    print_symbol_name(p, symbol_name(op));
    const Attr *value = op_attr(op, "value");
    print(p, value ? "(%a)" : "()", value);
    print_attr_dict(p, op, "linkage constant sym_name value global_type");
    if (attr_is(value, ATTR_STRING))
        return;
    print(p, " : %t", op_attr(op, "global_type")->type);
    if (!body_of(op, 0))
        return;
    print(p, " ");
    print_region(p, &op->regions[0], WITHOUT_ENTRY_LABEL);
}

Status parse_llvm_alloca(Parser *p, OpState *state UNUSED) {
    Operand count;
    const Type *element;
    TRY(parse_operand(p, &count));
    TRY(expect(p, "x"));
    TRY(parse_type(p, &element));
    TRY(parse_attr_dict(p));
    add_attr(p, "elem_type", type_attr(element));
    return parse_op_type(p, (OperandList){&count, 1, 1});
}

void print_llvm_alloca(Printer *p, const Op *op) {
    print(p, " %v x %t", operand(op, 0), op_attr(op, "elem_type")->type);
    print_attr_dict(p, op, "elem_type");
    print(p, " : (%Y) -> %Y", op->operands, op->results);
}

Status parse_llvm_call(Parser *p, OpState *state UNUSED) {
    Context *context = parser_context(p);
    Operand address;
    OperandList arguments = {0};
    const Attr *name = NULL;
    const Type *type;
    consume_case(p, &convention_enum, "CConv");
    consume_case(p, &tail_call_enum, "TailCallKind");
    TRY(next_kind(p) == TOKEN_VALUE ? parse_operand(p, &address) : parse_symbol_name(p, &name));
    TRY(parse_operands(p, PARENS, &arguments));
    if (consume(p, "vararg")) {
        TRY(expect(p, "("));
        TRY(parse_type(p, &type));
        TRY(expect(p, ")"));
        add_attr(p, "var_callee_type", type_attr(type));
    }
    TRY(parse_attr_dict(p));
    TRY(expect(p, ":"));
    if (name) {
        add_attr(p, "callee", symbol_attr(context, name->text));
    } else {
        TRY(parse_type(p, &type));
        TRY(add_operand(p, 0, address, type));
        TRY(expect(p, ","));
    }
    TRY(parse_call_signature(p, &type));
    add_attr(p, "op_bundle_sizes", dense_array_attr(int_type(context, 32), (Ints){0}));
    add_results(p, type->results);
    return add_operands(p, 0, arguments, type->inputs);
}

void print_llvm_call(Printer *p, const Op *op) {
    const Attr *callee = op_attr(op, "callee"), *variadic = op_attr(op, "var_callee_type");
    Values arguments = values_from(op->operands, !callee);
    print_case(p, op, &convention_enum, "CConv");
    print_case(p, op, &tail_call_enum, "TailCallKind");
    if (callee)
        print(p, " %a(%V)", callee, arguments);
    else
        print(p, " %v(%V)", op->operands.items[0], arguments);
    if (variadic)
        print(p, " vararg(%t)", variadic->type);
    print_attr_dict(p, op, "callee var_callee_type CConv TailCallKind op_bundle_sizes");
    print(p, " : ");
    if (!callee)
        print(p, "%y, ", op->operands.items[0]);
    print_function_type(p, types_of(arguments), types_of(op->results));
}

/* `%holds ["align"(%p, %n : !llvm.ptr, i64)] : i1`. What is in the brackets is dropped. */
Status parse_llvm_assume(Parser *p, OpState *state UNUSED) {
    Operand holds;
    const Type *type;
    TRY(parse_operand(p, &holds));
    if (next_is(p, "["))
        TRY(parse_bracketed(p, &(Text){0}));
    TRY(parse_colon_type(p, &type));
    TRY(parse_attr_dict(p));
    add_attr(p, "op_bundle_sizes", dense_array_attr(int_type(parser_context(p), 32), (Ints){0}));
    return add_operand(p, 0, holds, type);
}

void print_llvm_assume(Printer *p, const Op *op) { print(p, " %v : i1", operand(op, 0)); }

/* `%flag : i32, ^default [1: ^a, 2: ^b]` */
Status parse_llvm_switch(Parser *p, OpState *state UNUSED) {
    const Type *flag;
    TRY(parse_switch_flag(p, &flag));
    TRY(parse_switch_target(p, SWITCH_DEFAULT, NULL));
    TRY(expect(p, "["));
    return parse_switch_cases(p, flag, !next_is(p, "]"));
}

void print_llvm_switch(Printer *p, const Op *op) {
    print(p, " %v : %y, ", operand(op, SWITCH_FLAG), operand(op, SWITCH_FLAG));
    print_successor_and_operands(p, op->successors[0], passed_by_switch(op, 0));
    print(p, " [");
    print_switch_cases(p, op, 1);
}

/* Indices($dynamicIndices, $rawConstantIndices): `[%i, 1]` */
static Status parse_indices(Parser *p, Slot *const *slots) {
    Context *context = parser_context(p);
    const Attr *statics;
    TRY(parse_mixed_list(p, SQUARES, &slots[0]->operands, &statics));
    IntList narrow = {0};
    for (size_t i = 0; i < statics->ints.count; i++) {
        int64_t index = statics->ints.items[i];
        if (index != DYNAMIC && (index <= DYNAMIC_INDEX || index > INT32_MAX))
            return parse_error(p, "the constant index %" PRId64 " does not fit in 32 bits", index);
        PUSH(context->scratch, &narrow, index == DYNAMIC ? DYNAMIC_INDEX : index);
    }
    slots[1]->attr = dense_array_attr(int_type(context, 32), INTS_OF(narrow));
    return STATUS_OK;
}

static void print_indices(Printer *p, const Op *op, Slot *const *slots) {
    Ints narrow = slots[1]->attr->ints;
    IntList wide = {0};
    for (size_t i = 0; i < narrow.count; i++)
        PUSH(context_of(op)->scratch, &wide,
             narrow.items[i] == DYNAMIC_INDEX ? DYNAMIC : narrow.items[i]);
    print_mixed_list(p, SQUARES, slots[0]->values, INTS_OF(wide));
}

void print_nothing(Printer *p UNUSED, const Op *op UNUSED, Slot *const *slots UNUSED) {}

static Status derive(Parser *p, Slot *slot, const Type *type, const char *fault) {
    if (!type)
        return parse_error(p, "%s", fault);
    PUSH(parser_context(p)->scratch, &slot->types, type);
    return STATUS_OK;
}

/* Member(type($member), ref(type($container)), ref($position)) */
static Status parse_member(Parser *p, Slot *const *slots) {
    return derive(p, slots[0], nested_member(slots[1]->types.items[0], slots[2]->attr->ints),
                  "the type before this has no member at the position that is given");
}

/* Shuffled(type($res), ref(type($v1)), ref($mask)) */
static Status parse_shuffled(Parser *p, Slot *const *slots) {
    const Type *from = slots[1]->types.items[0];
    int64_t lanes = (int64_t)slots[2]->attr->ints.count;
    return derive(p, slots[0], is_vector(from) && lanes ? with_shape(from, INTS(lanes)) : NULL,
                  "a shuffle needs vectors, and at least one lane");
}

/* WithFlag(type($res), ref(type($cmp))): a struct of the value and an i1 */
static Status parse_with_flag(Parser *p, Slot *const *slots) {
    const Type *value = slots[1]->types.items[0], *pair = NULL;
    Context *context = parser_context(p);
    if (is_integer(value) || is_pointer(value))
        TRY(type_from_text(
            context,
            text_of(arena_printf(context->arena, "!llvm.struct<(%s, i1)>", type_text(value))),
            &pair));
    return derive(p, slots[0], pair, "only integers and pointers can be exchanged");
}

/* Flags(...): keywords such as `exact` and `overflow<nsw>`, which are read and dropped. They are
 * promises that let a compiler assume more, and kiln takes none of them. */
Status parse_flags(Parser *p, Slot *const *slots UNUSED) {
    Text keyword;
    if (consume(p, "overflow"))
        return parse_bracketed(p, &keyword);
    static const char *const flags[] = {"exact", "disjoint", "nneg", "inbounds",
                                        "nusw",  "nsw",      "nuw"};
    bool is_flag;
    do {
        is_flag = false;
        for (size_t i = 0; i < COUNT_OF(flags); i++)
            is_flag |= consume(p, flags[i]);
    } while (is_flag && consume(p, "|"));
    return STATUS_OK;
}

/* Each takes $predicate, which is in quotes. */
static Status parse_int_predicate(Parser *p, Slot *const *slots) {
    return parse_enum(p, &icmp_enum, &slots[0]->attr);
}

static Status parse_float_predicate(Parser *p, Slot *const *slots) {
    return parse_enum(p, &fcmp_enum, &slots[0]->attr);
}

static void print_predicate(Printer *p, const Op *op, Slot *const *slots) {
    const EnumDef *def = op->code == LLVM_ICMP ? &icmp_enum : &fcmp_enum;
    print(p, "\"%s\"", enum_keyword(def, (uint32_t)slots[0]->attr->bits));
}

const Directive llvm_directives[] = {
    {"Indices", parse_indices, print_indices},
    {"Member", parse_member, print_nothing},
    {"Shuffled", parse_shuffled, print_nothing},
    {"WithFlag", parse_with_flag, print_nothing},
    {"Flags", parse_flags, print_nothing},
    {"IntPredicate", parse_int_predicate, print_predicate},
    {"FloatPredicate", parse_float_predicate, print_predicate},
    {0},
};
