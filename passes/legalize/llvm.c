/* Replaces each op of the llvm and ptr dialects that has a twin in kiln's other dialects, so that
 * functions, branches, globals and arithmetic are compiled in one way whoever wrote them.
 * Needs verified IR. Leaves the ops on pointers, structs and lanes, and the intrinsics. */
#include "dialects/llvm/llvm.h"

#include "dialects/arith/arith.h"
#include "dialects/builtin/builtin.h"
#include "dialects/cf/cf.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/ptr/ptr.h"
#include "passes/passes.h"

/* The members of upstream's descriptor of a ranked memref. */
enum { ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES };

enum { COPY_ALIGNMENT = 64 }; /* which meets what any C type asks for */

static void replace_with(Op *op, Value *value) { op_replace(op, VALUES(value)); }

static Value *cast_to(Builder *b, OpCode code, Value *value, const Type *type) {
    return result_of(BUILD(b, code, .operands = VALUES(value), .result_types = TYPES(type)));
}

static Value *address_in(Builder *b, Value *pointer) {
    const Type *words = with_element(type_of(pointer), int_type(b->context, 64));
    return cast_to(b, LLVM_PTRTOINT, pointer, words);
}

/* Between index and any integer, or from one integer to another. */
static Value *resize(Builder *b, Value *number, const Type *type) {
    if (type_of(number) != type && !is_index(type_of(number)))
        number = arith_cast(b, ARITH_INDEX_CAST, number, index_type(b->context));
    return type_of(number) == type ? number : arith_cast(b, ARITH_INDEX_CAST, number, type);
}

static void replace_by_twin(Builder *b, Op *op, OpCode twin) {
    OpState state = state_of(op);
    uint32_t fastmath = twin == ARITH_SELECT ? 0 : (uint32_t)op_int(op, "fastmathFlags", 0);
    const NamedAttr kept[] = {
        {"fastmath", fastmath ? enum_attr(b->context, &fastmath_enum, fastmath) : NULL},
        {"predicate", op_attr(op, "predicate")},
    };
    if (!op->successor_count)
        state.attributes = (NamedAttrs){kept, COUNT_OF(kept)};
    op_replace(op, build_op(b, twin, state)->results);
}

static const Attr *private_unless(Context *context, bool is_public) {
    return is_public ? NULL : string_attr(context, text_of("private"));
}

static bool is_visible(const Op *symbol) {
    int64_t linkage = op_int(symbol, "linkage", 0);
    return is_public(symbol) && linkage != LINKAGE_PRIVATE && linkage != LINKAGE_INTERNAL;
}

static Op *build_intrinsic(Builder *b, const char *name, OpState state) {
    return build_op(b, find_op_info(b->context, text_of(name))->code, state);
}

/* A function works on a copy of what a `byval` argument points at. */
static Status copy_argument(Op *function, size_t index) {
    Context *context = context_of(function);
    const Attr *pointee = argument_attr(function, index, "llvm.byval");
    bool is_aligned = argument_attr(function, index, "llvm.align") != NULL;
    if (pointee->kind != ATTR_TYPE || !is_llvm_value(pointee->type) ||
        !is_pointer(signature_of(function)->inputs.items[index]))
        return op_error(function, "needs a pointer and a type for 'byval' on argument %zu", index);
    if (is_declaration(function))
        return STATUS_OK;
    Value *given = argument(body_of(function, 0), index);
    Builder b = builder_at_start(context, body_of(function, 0), function->location);
    const Type *i64 = int_type(context, 64);
    Value *size = arith_int(&b, i64, storage_size(pointee->type));
    Value *copy = result_of(BUILD(
        &b, LLVM_ALLOCA, .operands = VALUES(arith_int(&b, i64, 1)),
        .result_types = TYPES(type_of(given)),
        .attributes = NAMED({"elem_type", pointee},
                            {"alignment", is_aligned ? i64_attr(context, COPY_ALIGNMENT) : NULL})));
    replace_uses(given, copy);
    build_intrinsic(&b, "llvm.intr.memcpy",
                    (OpState){.operands = VALUES(copy, given, size),
                              .attributes = NAMED({"isVolatile", bool_attr(context, false)})});
    return STATUS_OK;
}

static Status legalize_function(Builder *b, Op *op) {
    const Type *type = signature_of(op);
    const Attr *unit = unit_attr(b->context);
    bool is_declared = is_declaration(op);
    if (type->is_variadic && !is_declared)
        return op_unsupported(op, "is variadic, so it can be declared and called but not defined");
    for (size_t i = 0; i < type->inputs.count; i++)
        if (argument_attr(op, i, "llvm.byval"))
            TRY(copy_argument(op, i));
    Op *function =
        func_func(b, symbol_name(op), function_type(b->context, type->inputs, type->results),
                  is_declared || !is_visible(op));
    static const char *const kept[] = {"arg_attrs", "res_attrs", "no_inline"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        set_attr(function, kept[i], op_attr(op, kept[i]));
    set_attr(function, C_DECLARATION, is_declared ? unit : NULL);
    set_attr(function, VARIADIC, type->is_variadic ? unit : NULL);
    move_blocks(&op->regions[0], &function->regions[0]);
    op_erase(op);
    return STATUS_OK;
}

/* One that holds plain data becomes a memref.global, which the host sees and a reload keeps. Bytes
 * have their own type as their memory space, so that a reload can tell when a struct changes. */
static void legalize_global(Builder *b, Op *op) {
    const Type *type = op_attr(op, "global_type")->type;
    bool is_external = !op_attr(op, "value") && !body_of(op, 0) && op_int(op, "linkage", 0) == 0;
    const Attr *elements = is_external ? NULL : initial_elements(op);
    if (!elements && !is_external) {
        set_attr(op, "sym_visibility", private_unless(b->context, false));
        return;
    }
    const Type *tensor = elements ? elements->type : tensor_for(type), *inner = type;
    Type key = *memref_type(tensor->shape, tensor->element);
    while (inner->element)
        inner = inner->element;
    if (inner != tensor->element && !op_attr(op, "constant"))
        key.memory_space = string_attr(b->context, text_of(spell_type(b->context->scratch, type)));
    const Type *memref = type_get(&key);
    int64_t alignment = max_i64(op_int(op, "alignment", 0), (int64_t)natural_alignment(type));
    BUILD(b, MEMREF_GLOBAL,
          .attributes = NAMED({"sym_name", op_attr(op, "sym_name")}, {"type", type_attr(memref)},
                              {"sym_visibility", private_unless(b->context, is_visible(op))},
                              {"initial_value", elements}, {"constant", op_attr(op, "constant")},
                              {"alignment", i64_attr(b->context, alignment)}));
    op_erase(op);
}

static Status legalize_constant(Builder *b, Op *op) {
    const Attr *value = op_attr(op, "value");
    const Type *type = type_of(result_of(op));
    if (value->kind == ATTR_RESOURCE)
        return op_unsupported(op, "cannot hold a resource; put it in a global");
    if (is_vector(type))
        replace_with(op, arith_constant(b, dense_attr(type, value->data)));
    else if (!is_aggregate(type))
        replace_with(op, arith_constant(b, scalar_as(value, type)));
    return STATUS_OK;
}

static void legalize_by_meaning(Builder *b, Op *op, const Meaning *meaning) {
    if (meaning->twin == CF_ASSERT) {
        BUILD(b, CF_ASSERT, .operands = VALUES(arith_bool(b, false)),
              .attributes = NAMED({"msg", string_attr(b->context, text_of("reached a trap"))}));
        op_erase(op);
    } else if (meaning->twin) {
        replace_by_twin(b, op, meaning->twin);
    } else if (!meaning->intrinsic) {
        op_replace(op, values_slice(op->operands, 0, op->results.count));
    }
}

static Value *pointer_to(Builder *b, Value *memref, const Type *pointer) {
    Value *address =
        BUILD_VALUE(b, MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, .operands = VALUES(memref));
    return cast_to(b, LLVM_INTTOPTR, resize(b, address, int_type(b->context, 64)), pointer);
}

static Value *memref_at(Builder *b, Value *pointer, const Slice *layout, const Type *type) {
    Type base = *type;
    base.shape = (Ints){0};
    base.layout = NULL;
    Value *start = cast_to(b, PTR_FROM_PTR, pointer, type_get(&base));
    return memref_cast(b, memref_reinterpret_cast(b, start, layout), type);
}

static bool is_descriptor_of(const Type *aggregate, const Type *memref) {
    if (!is_aggregate(aggregate) || !is_memref(memref) || memref->is_unranked ||
        !strides_of(memref, &(Strides){0}))
        return false;
    size_t rank = rank_of(memref);
    const char *wanted =
        rank ? arena_printf(memref->context->scratch,
                            "llvm.struct<(ptr, ptr, i64, array<%zu x i64>, array<%zu x i64>)>",
                            rank, rank)
             : "llvm.struct<(ptr, ptr, i64)>";
    return strcmp(aggregate->spelling, wanted) == 0;
}

static Value *get_member(Builder *b, Value *whole, Ints path) {
    return result_of(BUILD(b, LLVM_EXTRACTVALUE, .operands = VALUES(whole),
                           .result_types = TYPES(nested_member(type_of(whole), path)),
                           .attributes = NAMED({"position", i64_array_attr(b->context, path)})));
}

/* What the memref's type says, or else what its descriptor holds. */
static Mixed get_number(Builder *b, Value *descriptor, int64_t known, Ints path) {
    if (known != DYNAMIC)
        return mixed_int(known);
    return mixed_of(resize(b, get_member(b, descriptor, path), index_type(b->context)));
}

static Value *from_descriptor(Builder *b, Value *descriptor, const Type *type) {
    Strides known;
    strides_of(type, &known);
    Slice layout = {
        .offsets.count = 1, .sizes.count = rank_of(type), .strides.count = rank_of(type)};
    layout.offsets.items[0] = get_number(b, descriptor, known.offset, INTS(OFFSET));
    for (int64_t d = 0; d < (int64_t)rank_of(type); d++) {
        layout.sizes.items[d] = get_number(b, descriptor, type->shape.items[d], INTS(SIZES, d));
        layout.strides.items[d] = get_number(b, descriptor, known.items[d], INTS(STRIDES, d));
    }
    return memref_at(b, get_member(b, descriptor, INTS(ALIGNED)), &layout, type);
}

static Value *set_member(Builder *b, Value *whole, Ints path, Value *member) {
    if (is_index(type_of(member)))
        member = resize(b, member, int_type(b->context, 64));
    return result_of(BUILD(b, LLVM_INSERTVALUE, .operands = VALUES(whole, member),
                           .attributes = NAMED({"position", i64_array_attr(b->context, path)})));
}

static Value *to_descriptor(Builder *b, Value *memref, const Type *type) {
    Slice layout = memref_metadata(b, memref).layout;
    Value *data = pointer_to(b, memref, llvm_pointer_type(b->context));
    Value *whole = result_of(BUILD(b, LLVM_ZERO, .result_types = TYPES(type)));
    whole = set_member(b, set_member(b, whole, INTS(ALLOCATED), data), INTS(ALIGNED), data);
    whole = set_member(b, whole, INTS(OFFSET), mixed_value(b, layout.offsets.items[0]));
    for (int64_t d = 0; d < (int64_t)layout.sizes.count; d++) {
        whole = set_member(b, whole, INTS(SIZES, d), mixed_value(b, layout.sizes.items[d]));
        whole = set_member(b, whole, INTS(STRIDES, d), mixed_value(b, layout.strides.items[d]));
    }
    return whole;
}

/* Upstream's partial lowerings go between a memref and its descriptor with these casts. */
static void legalize_bridge(Builder *b, Op *op) {
    if (op->operands.count != 1 || op->results.count != 1)
        return;
    Value *from = op->operands.items[0];
    const Type *to = type_of(result_of(op));
    if (is_descriptor_of(type_of(from), to))
        replace_with(op, from_descriptor(b, from, to));
    else if (is_descriptor_of(to, type_of(from)))
        replace_with(op, to_descriptor(b, from, to));
}

static Status legalize_from_ptr(Builder *b, Op *op) {
    if (!operand(op, 1))
        return STATUS_OK;
    Op *metadata = defined_by(operand(op, 1), PTR_GET_METADATA);
    if (!metadata)
        return op_unsupported(op, "needs its metadata straight from 'ptr.get_metadata'");
    Slice layout = memref_metadata(b, operand(metadata, 0)).layout;
    replace_with(op, memref_at(b, operand(op, 0), &layout, type_of(result_of(op))));
    if (!is_used(result_of(metadata)))
        op_erase(metadata);
    return STATUS_OK;
}

static void legalize_access(Builder *b, Op *op) {
    const Attr *is_volatile = op_attr(op, "volatile_");
    int64_t alignment = stated_alignment(op);
    Op *access = BUILD(
        b, op->code == PTR_LOAD ? LLVM_LOAD : LLVM_STORE, .operands = op->operands,
        .result_types = types_of(op->results),
        .attributes = NAMED({"ordering", i64_attr(b->context, op_int(op, "ordering", 0))},
                            {"alignment", alignment ? i64_attr(b->context, alignment) : NULL},
                            {"volatile_", attr_is(is_volatile, ATTR_UNIT) ? is_volatile : NULL}));
    op_replace(op, access->results);
}

/* Both dialects order the operands alike. */
static void legalize_masked(Builder *b, Op *op, const char *intrinsic) {
    OpState state = {.operands = op->operands,
                     .result_types = types_of(op->results),
                     .attributes = NAMED({"alignment", int_attr(int_type(b->context, 32), 1)})};
    op_replace(op, build_intrinsic(b, intrinsic, state)->results);
}

/* An offset of `ptr.ptr_add`, as llvm.getelementptr takes it. */
static Value *signless_offset(Builder *b, Value *offset) {
    const Type *type = type_of(offset), *i64 = int_type(b->context, 64);
    if (!is_vector(type))
        return resize(b, offset, i64);
    return is_index(type->element) ? cast_to(b, ARITH_INDEX_CAST, offset, with_element(type, i64))
                                   : offset;
}

static Value *pointer_arithmetic(Builder *b, const Op *op) {
    const Type *type = type_of(result_of(op)), *i64 = int_type(b->context, 64);
    Value *const *in = op->operands.items;
    uint64_t address;
    switch (op->code) {
    case PTR_ADD: {
        const Attr *indices = dense_array_attr(int_type(b->context, 32), INTS(DYNAMIC_INDEX));
        return result_of(
            BUILD(b, LLVM_GETELEMENTPTR, .result_types = TYPES(type),
                  .operands = VALUES(in[0], signless_offset(b, in[1])),
                  .attributes = NAMED({"elem_type", type_attr(int_type(b->context, 8))},
                                      {"rawConstantIndices", indices})));
    }
    case PTR_CONSTANT:
        constant_address(op, &address);
        return cast_to(b, LLVM_INTTOPTR, arith_int(b, i64, address), type);
    case PTR_DIFF:
        return resize(b, arith_subi(b, address_in(b, in[0]), address_in(b, in[1])), type);
    case PTR_TO_PTR:
        return pointer_to(b, in[0], type);
    default:
        assert(op->code == PTR_TYPE_OFFSET);
        return arith_int(b, type, storage_size(op_attr(op, "elementType")->type));
    }
}

static Status legalize(Op *op) {
    Builder b = builder_before(op);
    switch (op->code) {
    case BUILTIN_UNREALIZED_CONVERSION_CAST:
        legalize_bridge(&b, op);
        break;
    case LLVM_FUNC:
        return legalize_function(&b, op);
    case LLVM_GLOBAL:
        legalize_global(&b, op);
        break;
    case LLVM_CONSTANT:
        return legalize_constant(&b, op);
    case LLVM_RETURN:
        if (parent_of(op)->code != LLVM_GLOBAL)
            replace_by_twin(&b, op, FUNC_RETURN);
        break;
    case LLVM_CALL:
        if (op_attr(op, "callee") && !op_attr(op, "var_callee_type"))
            op_replace(op, BUILD(&b, FUNC_CALL, .operands = op->operands,
                                 .result_types = types_of(op->results),
                                 .attributes = NAMED({"callee", op_attr(op, "callee")}))
                               ->results);
        break;
    case LLVM_ICMP:
        for (size_t i = 0; i < 2; i++)
            if (is_pointer(element_of(type_of(operand(op, i)))))
                set_operand(op, i, address_in(&b, operand(op, i)));
        replace_by_twin(&b, op, ARITH_CMPI);
        break;
    case PTR_FROM_PTR:
        return legalize_from_ptr(&b, op);
    case PTR_LOAD:
    case PTR_STORE:
        legalize_access(&b, op);
        break;
    case PTR_GET_METADATA:
        break;
    default:
        if (DIALECT_OF(op->code) == DIALECT_PTR && op->info->def->data)
            legalize_masked(&b, op, op->info->def->data);
        else if (DIALECT_OF(op->code) == DIALECT_PTR)
            replace_with(op, pointer_arithmetic(&b, op));
        else if (meaning_of(op))
            legalize_by_meaning(&b, op, meaning_of(op));
    }
    return STATUS_OK;
}

/* Whoever is handed a pointer may follow it, and kiln cannot check that either. */
static Status refuse_unchecked(const Op *module) {
    Symbols symbols = {0};
    WALK (op, module) {
        const Attr *name = has_trait(op, OP_CALL)      ? op_attr(op, "callee")
                           : op->code == FUNC_CONSTANT ? op_attr(op, "value")
                                                       : NULL;
        const Op *callee = name ? resolve_symbol(&symbols, op, name) : NULL;
        if (has_trait(op, OP_UNCHECKED) || op->code == LLVM_CALL ||
            (callee && is_declaration(callee) && passes_pointers(signature_of(callee))))
            return op_unsupported(op,
                                  "uses a raw pointer, and this load refuses unchecked accesses");
    }
    return STATUS_OK;
}

/* Such a call stays as it is, since only LLVM knows where C wants the struct. */
static bool passes_struct_to_c(Symbols *symbols, const Op *op) {
    const Attr *name = op->code == LLVM_CALL ? op_attr(op, "callee") : NULL;
    const Op *callee = name ? resolve_symbol(symbols, op, name) : NULL;
    for (size_t i = 0; callee && is_declaration(callee) && i < signature_of(callee)->inputs.count;
         i++)
        if (argument_attr(callee, i, "llvm.byval") || argument_attr(callee, i, "llvm.sret"))
            return true;
    return false;
}

static Status legalize_llvm(Pass *pass, Op *module) {
    OpList ops = {0};
    Symbols symbols = {0};
    WALK (op, module)
        if ((DIALECT_OF(op->code) == DIALECT_LLVM && !passes_struct_to_c(&symbols, op)) ||
            DIALECT_OF(op->code) == DIALECT_PTR || op->code == BUILTIN_UNREALIZED_CONVERSION_CAST)
            PUSH(pass->scratch, &ops, op);
    for (size_t i = 0; i < ops.count; i++)
        if (!ops.items[i]->is_erased)
            TRY(legalize(ops.items[i]));
    return pass->options->refuses_raw_accesses ? refuse_unchecked(module) : STATUS_OK;
}

const PassDef legalize_llvm_pass = {
    "legalize-llvm", "Replaces the ops of llvm and ptr that other dialects have too.",
    .on_module = legalize_llvm};
