/* Fixes arguments of public functions. A fixed value leaves the signature and becomes a constant,
 * and fixed sizes become part of the argument's type. An array becomes a resource with no bytes, so
 * the code cannot depend on its contents. Needs the signatures that the outside would see. */
#include "passes/load/fix.h"

#include "dialects/arith/arith.h"
#include "dialects/builtin/builtin.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/tensor/tensor.h"
#include "passes/load/known.h"
#include "passes/passes.h"

static Ints sizes_of(const kiln_value *value) { return (Ints){value->sizes, (size_t)value->rank}; }

static const Type *type_of_element(Context *context, kiln_element element) {
    const kiln_element_info *info = element_info(element);
    if (info->family == KILN_COMPLEX)
        return complex_type(float_type(context, info->bits == 64 ? FLOAT_F32 : FLOAT_F64));
    return info->family == KILN_FLOAT ? float_type(context, element)
                                      : int_type(context, info->bits);
}

static bool holds_element(const Type *type, kiln_element element) {
    const Type *given = type_of_element(type->context, element);
    /* As in Python's calls, an element that C has no type for may come as its bits. */
    bool is_odd =
        is_emulated_float(type) || (is_integer(type) && type->width > 1 && type->width < 8);
    if (is_odd && (element == KILN_U8 || element == KILN_U16))
        return storage_size(type) == element_bytes(element);
    if (!is_int_or_index(type) || !is_integer(given))
        return type == given;
    if (is_index(type))
        return element == KILN_INDEX || element == KILN_I64;
    return type->width == given->width &&
           (type->signedness == SIGNLESS ||
            (type->signedness == UNSIGNED) == is_unsigned_element(element));
}

static Int128 integer_in(const kiln_value *scalar) {
    uint32_t spare = 64 - element_info(scalar->element)->bits;
    uint64_t high = scalar->scalar.u64 << spare;
    return is_unsigned_element(scalar->element) ? (Int128)(high >> spare) : (int64_t)high >> spare;
}

static bool fits(const Type *type, Int128 number) {
    if (type->width > 64)
        return number >= 0 || type->signedness != UNSIGNED;
    Int128 half = ((Int128)1 << type->width) / 2;
    return number >= (type->signedness == UNSIGNED ? 0 : -half) &&
           number < (type->signedness == SIGNED || is_index(type) ? half : 2 * half);
}

/* `part` is 1 for the imaginary part. */
static const Attr *float_in(const Type *type, const kiln_value *scalar, size_t part) {
    kiln_element element = scalar->element;
    if (is_complex_element(element))
        return float_attr(type, element == KILN_COMPLEX_F32 ? scalar->scalar.complex_f32[part]
                                                            : scalar->scalar.complex_f64[part]);
    if (part || !is_float_element(element))
        return float_attr(type, part ? 0 : (double)integer_in(scalar));
    const Attr *own = bits_attr(float_type(type->context, element), scalar->scalar.u64);
    return own->type == type ? own : float_attr(type, attr_float(own));
}

/* NULL unless the scalar keeps its value in that type, apart from rounding. */
static const Attr *number_in(const Type *type, const kiln_value *scalar) {
    if (is_complex(type) && is_float(type->element))
        return array_attr(type->context, ATTRS(float_in(type->element, scalar, 0),
                                               float_in(type->element, scalar, 1)));
    if (is_float(type) && !is_complex_element(scalar->element))
        return float_in(type, scalar, 0);
    if (is_int_or_index(type) && !is_float_element(scalar->element) &&
        fits(type, integer_in(scalar)))
        return int_attr(type, integer_in(scalar));
    return NULL;
}

/* The parameter's type with the given sizes, or NULL if it does not admit them. A scalar counts as
 * an array of rank 0. */
static const Type *narrowed_type(const Type *type, Ints sizes) {
    if (!is_tensor(type) && !is_memref(type))
        return sizes.count || is_vector(type) ? NULL : type;
    if (!type->is_unranked && rank_of(type) != sizes.count)
        return NULL;
    int64_t merged[MAX_RANK];
    for (size_t d = 0; d < sizes.count; d++) {
        int64_t written = type->is_unranked ? DYNAMIC : size_of_dim(type, d);
        if (written != DYNAMIC && sizes.items[d] != DYNAMIC && written != sizes.items[d])
            return NULL;
        merged[d] = written == DYNAMIC ? sizes.items[d] : written;
    }
    Type key = *type;
    key.is_unranked = false;
    key.shape = (Ints){merged, sizes.count};
    const Type *ranked = type_get(&key);
    return is_memref(type) && type->is_unranked ? with_dynamic_layout(ranked) : ranked;
}

static Status refuse(const Op *function, const Fixing *fixing, const Type *type) {
    Context *context = context_of(function);
    const kiln_value *value = &fixing->value;
    Buffer given = {.arena = context->scratch};
    if (value->kind == KILN_SCALAR) {
        buffer_printf(&given, "a scalar %s that it cannot hold", element_name(value->element));
    } else {
        if (fixing->has_value)
            buffer_printf(&given, "an array of %s of ", element_name(value->element));
        buffer_puts(&given, "sizes [");
        for (int d = 0; d < value->rank; d++) {
            buffer_puts(&given, d ? ", " : "");
            if (value->sizes[d] == DYNAMIC)
                buffer_putc(&given, '?');
            else
                buffer_printf(&given, "%" PRId64, value->sizes[d]);
        }
        buffer_putc(&given, ']');
    }
    if (fixing->file)
        return error_at(context, STATUS_MISUSE, function->location,
                        "'%s' must be %s, but in '%s' it %s%s", fixing->resource.data,
                        type_text(type), fixing->file,
                        value->element ? "is " : "has a dtype or a rank that kiln does not read",
                        value->element ? buffer_text(&given).data : "");
    return error_at(context, STATUS_MISUSE, function->location,
                    "argument %zu of '@%.*s' must be %s, but is fixed to %s", fixing->index,
                    TEXT_ARG(fixing->function), type_text(type), buffer_text(&given).data);
}

/* A tensor; NULL if the value is not of that element type. */
static const Attr *contents_of(const Fixing *fixing, const Type *element) {
    const Type *type = tensor_type(sizes_of(&fixing->value), element);
    if (fixing->value.kind == KILN_SCALAR) {
        const Attr *number = number_in(element, &fixing->value);
        return number ? dense_attr_of(type, ATTRS(number)) : NULL;
    }
    if (!fixing->value.element || !holds_element(element, fixing->value.element))
        return NULL;
    Context *context = type->context;
    const Attr *resource = attr_get(
        &(Attr){.context = context, .kind = ATTR_RESOURCE, .type = type, .text = fixing->resource});
    map_put(&context->resources, resource->text.data, NULL);
    if (!fixing->file)
        promise_unchanging(context, fixing->resource);
    return resource;
}

/* NULL if a dense array cannot be seen with the type's layout. */
static Value *constant_buffer(Builder *b, Symbols *symbols, const Attr *contents,
                              const Type *type) {
    Type dense = *memref_type(contents->type->shape, type->element);
    dense.memory_space = type->memory_space;
    if (!is_relaxation(type_get(&dense), type))
        return NULL;
    Op *global = memref_constant(b, symbols, "__fixed", type_get(&dense), contents);
    set_attr(global, UNLISTED, unit_attr(b->context));
    return memref_cast(b, memref_get_global(b, global), type);
}

static Value *constant_for(Builder *b, Symbols *symbols, const Fixing *fixing, const Type *type) {
    const Attr *contents = contents_of(fixing, element_of(type));
    if (!contents)
        return NULL;
    if (is_memref(type))
        return constant_buffer(b, symbols, contents, type);
    Value *tensor = arith_constant(b, contents);
    return is_tensor(type) ? tensor_cast(b, tensor, type) : tensor_extract(b, tensor, NO_VALUES);
}

static Status fix_argument(Symbols *symbols, Op *function, size_t index, const Fixing *fixing) {
    Block *body = body_of(function, 0);
    Value *parameter = argument(body, index);
    if (!fixing->has_value && fixing->value.kind == KILN_SCALAR)
        return STATUS_OK;
    const Type *type = type_of(parameter),
               *narrowed = narrowed_type(type, sizes_of(&fixing->value));
    Builder b = builder_at_start(type->context, body, function->location);
    Value *constant =
        narrowed && fixing->has_value ? constant_for(&b, symbols, fixing, type) : NULL;
    if (!narrowed || (fixing->has_value && !constant))
        return refuse(function, fixing, type);
    if (constant) {
        replace_uses(parameter, constant);
    } else if (narrowed != type) {
        set_type(parameter, narrowed);
        Op *cast = BUILD(&b, is_tensor(type) ? TENSOR_CAST : MEMREF_CAST,
                         .operands = VALUES(parameter), .result_types = TYPES(type));
        replace_uses_except(parameter, result_of(cast), cast);
    }
    return STATUS_OK;
}

/* The module's own calls go to a private copy, which keeps all of the arguments. */
static void spare_callers(Symbols *symbols, Op *module, Op *function) {
    Context *context = context_of(function);
    SymbolUses all = symbol_uses_in(symbols, module), references = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].symbol == function)
            PUSH(context->scratch, &references, all.items[i]);
    if (!references.count)
        return;
    Text name = unused_symbol_name(symbols, parent_of(function), symbol_name(function));
    for (size_t i = 0; i < references.count; i++) {
        Attr key = *references.items[i].attribute.value;
        if (key.items.count) {
            const Attr **path =
                COPY_ARRAY(context->scratch, const Attr *, key.items.items, key.items.count);
            path[key.items.count - 1] = symbol_attr(context, name);
            key.items.items = path;
        } else {
            key.text = name;
        }
        set_attr(references.items[i].user, references.items[i].attribute.name, attr_get(&key));
    }
    Builder b = builder_after(function);
    Op *copy = build_clone(&b, function, &(Map){.arena = context->scratch});
    set_attr(copy, "sym_name", string_attr(context, name));
    set_attr(copy, "sym_visibility", string_attr(context, text_of("private")));
    add_symbol(symbols, copy);
}

static void drop_parameters(Op *function, const Fixing *const *fixings) {
    Context *context = context_of(function);
    Block *body = body_of(function, 0);
    const Attr *all = op_attr(function, "arg_attrs");
    AttrList kept = {0};
    for (size_t i = 0; all && i < all->items.count; i++)
        if (!fixings[i] || !fixings[i]->has_value)
            PUSH(context->scratch, &kept, all->items.items[i]);
    for (size_t i = body->arguments.count; i-- > 0;)
        if (fixings[i] && fixings[i]->has_value)
            erase_argument(body, i);
    set_attr(function, "arg_attrs", kept.count ? array_attr(context, ATTRS_OF(kept)) : NULL);
    set_attr(function, "function_type",
             type_attr(function_type(context, types_of(arguments_of(body)),
                                     signature_of(function)->results)));
}

/* There is a fixing, or NULL, for each argument. */
static Status apply_fixings(Symbols *symbols, Op *module, Op *function,
                            const Fixing *const *fixings) {
    spare_callers(symbols, module, function);
    for (size_t i = 0; i < signature_of(function)->inputs.count; i++)
        if (fixings[i])
            TRY(fix_argument(symbols, function, i, fixings[i]));
    drop_parameters(function, fixings);
    return STATUS_OK;
}

/* Applies those from `first` on that name the function. */
static Status fix_function(Symbols *symbols, Op *module, Op *function, const Fixing *first) {
    Context *context = context_of(module);
    size_t count = signature_of(function)->inputs.count;
    const Fixing **fixings = NEW_ARRAY(context->scratch, const Fixing *, count);
    for (const Fixing *fixing = first; fixing; fixing = fixing->next) {
        if (fixing->file || !text_equal(fixing->function, first->function))
            continue;
        if (fixing->index >= count)
            return error_at(context, STATUS_MISUSE, function->location,
                            "argument %zu of '@%.*s' is fixed, but it takes %zu argument%s",
                            fixing->index, TEXT_ARG(fixing->function), count,
                            count == 1 ? "" : "s");
        fixings[fixing->index] = fixing;
    }
    return apply_fixings(symbols, module, function, fixings);
}

static Status fix_named_arguments(Pass *pass, Symbols *symbols, Op *module) {
    Map weights = {.arena = pass->scratch};
    for (const Fixing *fixing = pass->options->fixings; fixing; fixing = fixing->next)
        if (fixing->file)
            map_put(&weights, intern(pass->context, fixing->resource), fixing);
    OpList functions = collect_ops(module, FUNC_FUNC);
    for (size_t f = 0; f < functions.count; f++) {
        Op *function = functions.items[f];
        if (!is_public(function) || is_declaration(function))
            continue;
        Values parameters = arguments_of(body_of(function, 0));
        const Fixing **fixings = NEW_ARRAY(pass->scratch, const Fixing *, parameters.count);
        bool has_any = false;
        for (size_t i = 0; i < parameters.count; i++) {
            const char *name = parameters.items[i]->name;
            fixings[i] = name ? map_get(&weights, intern(pass->context, text_of(name))) : NULL;
            has_any |= fixings[i] != NULL;
        }
        if (has_any)
            TRY(apply_fixings(symbols, module, function, fixings));
    }
    return STATUS_OK;
}

Op *find_entry(Symbols *symbols, Op *module, Text name) {
    Op *function = find_symbol(symbols, module, name);
    OpList nested = function ? (OpList){0} : collect_ops(module, BUILTIN_MODULE);
    for (size_t i = 0;
         i < nested.count && (!op_is(function, FUNC_FUNC) || is_declaration(function)); i++)
        function = find_symbol(symbols, nested.items[i], name);
    return op_is(function, FUNC_FUNC) && !is_declaration(function) ? function : NULL;
}

static Status fix_arguments(Pass *pass, Op *module) {
    Symbols symbols = {0};
    Map done = {.arena = pass->scratch};
    TRY(fix_named_arguments(pass, &symbols, module));
    for (const Fixing *fixing = pass->options->fixings; fixing; fixing = fixing->next) {
        if (fixing->file)
            continue;
        Op *function = find_entry(&symbols, module, fixing->function);
        if (!function)
            return error_at(pass->context, STATUS_MISUSE, (Location){0},
                            "there is no function '%.*s'", TEXT_ARG(fixing->function));
        if (map_add(&done, function))
            TRY(fix_function(&symbols, module, function, fixing));
    }
    return STATUS_OK;
}

const PassDef fix_arguments_pass = {
    .name = "fix-arguments",
    .summary = "Turns fixed arguments into constants, and fixed sizes into types.",
    .on_module = fix_arguments,
};
