#include "engine/load/describe.h"

#include "dialects/core/ir/symbols.h"
#include "dialects/func/func.h"
#include "dialects/llvm/llvm.h"
#include "dialects/memref/memref.h"
#include "jit/link/elf.h"
#include "passes/load/load_function.h"

enum { SMALLEST_DETACHED = 1 << 20 };

typedef struct Describer {
    Version *draft;
    Arena *arena;
    Context *context;
    const Map *written;
    Map used; /* the interned names that ops refer to */
    Map used_at_load;
    Map detached; /* from a constant's bytes to the Allocation that now holds them */
    Map thunks;   /* the interned symbol of each thunk that the objects define */
} Describer;

kiln_element element_for(const Type *type) {
    if (is_integer(type)) {
        bool is_unsigned = type->signedness == UNSIGNED || is_bool(type);
        return find_element(is_unsigned ? KILN_UNSIGNED : KILN_SIGNED, type->width);
    }
    if (is_pointer(type))
        return KILN_POINTER;
    if (is_complex(type) && is_float(type->element))
        return find_element(KILN_COMPLEX, 2 * type->element->width);
    return is_index(type) ? KILN_INDEX : is_float(type) ? type->float_kind : KILN_OTHER;
}

static Passing passing_of(const Type *type) {
    if (is_float(type))
        return type->width >= 32 ? PASS_FLOAT : PASS_POINTER;
    bool is_word = type->kind == TYPE_FUNCTION || is_pointer(type) ||
                   (is_int_or_index(type) && type->width <= 64);
    return is_word ? PASS_INTEGER : PASS_POINTER;
}

static void describe_layout(const Type *memref, ValueType *out) {
    for (size_t d = 0; d < MAX_RANK; d++) {
        out->sizes[d] = d < rank_of(memref) ? size_of_dim(memref, d) : DYNAMIC;
        out->strides[d] = DYNAMIC;
    }
    Strides strides;
    if (memref->is_unranked) {
        out->layout = LAYOUT_STRIDED;
    } else if (memref->layout && strides_of(memref, &strides)) {
        out->layout = LAYOUT_STRIDED;
        out->offset = strides.offset;
        memcpy(out->strides, strides.items, rank_of(memref) * sizeof(int64_t));
    } else if (memref->layout) {
        out->layout = LAYOUT_OTHER;
    }
}

static size_t bytes_of(const Type *element) {
    if (element->is_unranked)
        return sizeof(UnrankedDescriptor) + descriptor_size(MAX_RANK);
    if (is_memref(element))
        return descriptor_size((int64_t)rank_of(element));
    return element->kind == TYPE_FUNCTION ? sizeof(void *) : storage_size(element);
}

static ValueType describe_type(Arena *arena, const Type *written, const Type *lowered) {
    bool is_array = is_memref(lowered);
    const Type *element = is_array ? element_of(written) : written;
    const Type *part = element_of(element);
    part = is_complex(part) ? part->element : part;
    ValueType type = {
        .info = {.text = spell_type(arena, written),
                 .kind = is_array ? KILN_ARRAY : KILN_SCALAR,
                 .element = element_for(element),
                 .flags = is_tensor(written) ? KILN_TENSOR : 0},
        .element_size = (int64_t)bytes_of(element),
        .alignment = min_i64(max_i64((int64_t)storage_size(part), 1), 8),
        .is_signless = is_int_or_index(element) && element->signedness == SIGNLESS,
        .passing = passing_of(lowered),
    };
    if (is_integer(written) && type.passing == PASS_INTEGER) {
        type.integer_bits = (uint8_t)written->width;
        type.extends_sign = !is_bool(written) && written->signedness != UNSIGNED;
    }
    if (is_array) {
        type.info.rank = lowered->is_unranked ? KILN_UNRANKED : (int32_t)rank_of(lowered);
        describe_layout(lowered, &type);
    }
    return type;
}

static ValueType *describe_types(Arena *arena, Types written, Types lowered) {
    assert(written.count == lowered.count && "a pass changed a signature that is seen outside");
    ValueType *types = NEW_ARRAY(arena, ValueType, lowered.count);
    for (size_t i = 0; i < lowered.count; i++)
        types[i] = describe_type(arena, written.items[i], lowered.items[i]);
    return types;
}

static const Written *written_of(const Describer *d, const Op *op) {
    const Written *written = map_get(d->written, op);
    return written ? written : map_get(d->written, symbol_name(op).data);
}

static Signature describe_signature(const Describer *d, const Op *function) {
    const Written *written = written_of(d, function);
    const Type *lowered = signature_of(function), *type = written ? written->type : lowered;
    Signature signature = {.text = spell_type(d->arena, type),
                           .argument_count = lowered->inputs.count,
                           .result_count = lowered->results.count};
    signature.hash = named(text_of(signature.text)).hash;
    signature.arguments = describe_types(d->arena, type->inputs, lowered->inputs);
    signature.results = describe_types(d->arena, type->results, lowered->results);
    for (size_t i = 0; i < signature.argument_count; i++) {
        ValueType *argument = &signature.arguments[i];
        bool is_declared_memref = is_declaration(function) && is_memref(type->inputs.items[i]);
        if (is_declared_memref || argument_attr(function, i, MAY_BE_WRITTEN))
            argument->info.flags |= KILN_WRITTEN;
        if (argument_attr(function, i, "llvm.zeroext") ||
            argument_attr(function, i, "llvm.signext"))
            argument->extends_sign = !argument_attr(function, i, "llvm.zeroext");
    }
    return signature;
}

static Text copy_text(const Describer *d, Text text) {
    return (Text){arena_string(d->arena, text), text.length};
}

static Place copy_place(const Describer *d, const Op *op) {
    Place place = place_of(d->context, op->location);
    place.file = arena_string(d->arena, text_of(place.file));
    return place;
}

static const char **copy_argument_names(const Describer *d, const Op *function) {
    const Written *written = written_of(d, function);
    size_t count = signature_of(function)->inputs.count;
    const char **names = NEW_ARRAY(d->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = written && written->argument_names ? written->argument_names[i] : NULL;
        names[i] = arena_string(d->arena, text_of(name ? name : ""));
    }
    return names;
}

static void describe_pointee(const Describer *d, const Op *function) {
    const Type *type = signature_of(function);
    Buffer key = {.arena = d->context->scratch};
    buffer_printf(&key, "'@%s' : %s", symbol_name(function).data, spell_type(key.arena, type));
    static const char *const ways[] = {"llvm.byval", "llvm.sret"};
    for (size_t i = 0; i < type->inputs.count; i++)
        for (size_t w = 0; w < COUNT_OF(ways); w++) {
            const Attr *pointee = argument_attr(function, i, ways[w]);
            if (attr_is(pointee, ATTR_TYPE))
                buffer_printf(&key, " {%zu: %s = %s}", i, ways[w],
                              spell_type(key.arena, pointee->type));
        }
    PUSH(d->arena, &d->draft->pointees,
         (Pointee){.key.name = copy_text(d, buffer_text(&key)),
                   .name = copy_text(d, symbol_name(function))});
}

static bool has_thunk(const Describer *d, Text function) {
    if (!d->thunks.count)
        return false;
    const char *symbol = object_symbol(d->context->scratch, THUNK_PREFIX, function);
    return map_get(&d->thunks, intern(d->context, text_of(symbol))) != NULL;
}

static void describe_function(const Describer *d, const Op *function) {
    Text name = symbol_name(function);
    if (has_thunk(d, name))
        describe_pointee(d, function);
    if (is_declaration(function) && map_get(&d->used, name.data)) {
        const Written *written = written_of(d, function);
        PUSH(d->arena, &d->draft->imports,
             (Import){.name = copy_text(d, name),
                      .signature = describe_signature(d, function),
                      .place = copy_place(d, function),
                      .convention = written ? written->convention : DESCRIPTOR_FIELDS,
                      .has_c_types = written && written->has_c_types,
                      .is_direct = op_attr(function, DIRECT_CALL) != NULL});
    } else if (!is_declaration(function) && is_public(function)) {
        PUSH(d->arena, &d->draft->exports,
             (Export){.key.name = copy_text(d, name),
                      .signature = describe_signature(d, function),
                      .argument_names = copy_argument_names(d, function)});
    }
}

/* A large constant's block leaves the context, and so is never copied. */
static Status keep_bytes(Describer *d, Global *global, Text bytes) {
    global->storage = allocation_retain(map_get(&d->detached, bytes.data));
    global->initial = bytes;
    if (global->storage)
        return STATUS_OK;
    Allocation *storage = global->storage =
        bytes.length >= SMALLEST_DETACHED
            ? allocation_around(d->arena->heap, (void *)bytes.data, bytes.length)
            : allocate_from(d->arena->heap, bytes.length, CACHE_LINE);
    if (storage && bytes.length >= SMALLEST_DETACHED) {
        storage->block = arena_detach(d->context->arena, bytes.data, bytes.length);
        if (storage->block) {
            map_put(&d->detached, bytes.data, storage);
            return STATUS_OK;
        }
        allocation_release(storage);
        storage = global->storage = allocate_from(d->arena->heap, bytes.length, CACHE_LINE);
    }
    if (!storage)
        return STATUS_NO_MEMORY;
    global->initial.data = memcpy(storage->data, bytes.data, bytes.length);
    return STATUS_OK;
}

/* A constant resource of a large file of bytecode stays there. Like memory that a host binds, it
 * may be aligned no further than its elements are, unless the text asks for more. */
static bool keep_in_source(Describer *d, const Op *op, Global *global, Text bytes) {
    Allocation *holder = d->draft->source_holder;
    int64_t alignment =
        max_i64(global->is_listed ? op_int(op, "alignment", 0) : 0, global->type.alignment);
    if (!holder || (uintptr_t)bytes.data - (uintptr_t)holder->data >= holder->bytes ||
        !op_attr(op, "constant") || (uintptr_t)bytes.data % (uintptr_t)alignment)
        return false;
    global->storage = allocation_retain(holder);
    global->initial = bytes;
    global->alignment = alignment;
    return true;
}

static Status describe_contents(Describer *d, const Op *op, Global *global) {
    const Attr *value = op_attr(op, "initial_value");
    bool is_resource = attr_is(value, ATTR_RESOURCE);
    const Text *bytes = is_resource ? map_get(&d->context->resources, value->text.data) : NULL;
    bytes = attr_is(value, ATTR_DENSE) ? &value->data : bytes;
    if (op_attr(op, COMPUTED))
        global->contents = CONTENTS_COMPUTED;
    if (global->bytes == 0 || attr_is(value, ATTR_UNIT))
        return STATUS_OK;
    if (!bytes) {
        global->contents = CONTENTS_BOUND;
        global->initial = is_resource ? copy_text(d, value->text) : global->key.name;
        return STATUS_OK;
    }
    bool is_whole = (int64_t)bytes->length == global->bytes;
    if (!is_whole && (is_resource || (int64_t)bytes->length != global->type.element_size))
        return op_error(op, "needs %" PRId64 " bytes, but its contents have %zu", global->bytes,
                        bytes->length);
    global->contents = is_whole ? CONTENTS_GIVEN : CONTENTS_SPLAT;
    return keep_in_source(d, op, global, *bytes) ? STATUS_OK : keep_bytes(d, global, *bytes);
}

static Status describe_global(Describer *d, const Op *op) {
    const Written *written = written_of(d, op);
    bool is_used =
        map_get(&d->used, symbol_name(op).data) || map_get(&d->used_at_load, symbol_name(op).data);
    bool is_external = !op_attr(op, "initial_value");
    if ((!written && is_embedded_global(op)) || (is_external && !is_used))
        return STATUS_OK;
    const Type *type = op_attr(op, "type")->type;
    bool keeps_type = written && is_shaped(written->type);
    Global global = {.key.name = copy_text(d, symbol_name(op)),
                     .type = describe_type(d->arena, keeps_type ? written->type : type, type),
                     .place = copy_place(d, op),
                     .is_listed = written != NULL,
                     .is_spent = !written && !map_get(&d->used, symbol_name(op).data),
                     .alignment = max_i64(op_int(op, "alignment", 0), CACHE_LINE)};
    global.type.info.flags |= op_attr(op, "constant") ? 0 : KILN_WRITTEN;
    global.bytes = dense_bytes(global.type.info.rank, global.type.sizes, global.type.element_size);
    if (global.bytes < 0)
        return error_at(d->context, STATUS_LIMIT, op->location, "the global is too large");
    if (type->layout && !is_contiguous(type))
        return op_unsupported(op, "must have a row-major layout");
    if (global.type.offset != 0 && global.type.offset != DYNAMIC)
        return op_unsupported(op, "must have no offset");
    PUSH(d->arena, &d->draft->globals, global);
    return describe_contents(d, op, &d->draft->globals.items[d->draft->globals.count - 1]);
}

static void describe_code_global(const Describer *d, const Op *op) {
    PUSH(d->arena, &d->draft->code_globals,
         (CodeGlobal){copy_text(d, symbol_name(op)),
                      spell_type(d->arena, op_attr(op, "global_type")->type), copy_place(d, op)});
}

static Map names_used_in(Context *context, const Op *module) {
    Map used = {.arena = context->scratch};
    for (const Op *op = module; op; op = walk_next(module, op))
        for (size_t i = 0; i < op->attributes.count; i++)
            if (attr_is(op->attributes.items[i].value, ATTR_SYMBOL))
                map_put(&used, op->attributes.items[i].value->text.data, op);
    return used;
}

static Map thunks_in(Context *context, CompiledPieces objects) {
    Map thunks = {.arena = context->scratch};
    for (size_t i = 0; i < objects.count; i++) {
        ElfSymbols symbols = elf_symbols(objects.items[i]);
        for (size_t s = 0; s < symbols.count; s++)
            if (strncmp(elf_name(symbols, s), THUNK_PREFIX, strlen(THUNK_PREFIX)) == 0)
                map_put(&thunks, intern(context, text_of(elf_name(symbols, s))), context);
    }
    return thunks;
}

Status describe_module(Version *draft, const Op *module, const Op *at_load, const Map *written) {
    Context *context = context_of(module);
    Describer d = {draft,
                   &draft->arena,
                   context,
                   written,
                   names_used_in(context, module),
                   names_used_in(context, at_load),
                   .detached.arena = context->scratch,
                   .thunks = thunks_in(context, draft->code.objects)};
    FOR_EACH_OP (op, body_of(module, 0)) {
        if (op->code == FUNC_FUNC)
            describe_function(&d, op);
        else if (op->code == MEMREF_GLOBAL)
            TRY(describe_global(&d, op));
        else if (op->code == LLVM_GLOBAL && !op_attr(op, "constant"))
            describe_code_global(&d, op);
    }
    return STATUS_OK;
}
