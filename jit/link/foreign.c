#include "jit/link/foreign.h"

#include "jit/runtime/context.h"

struct Interface {
    ffi_cif cif;
    const Signature *signature;
    Convention convention;
    kiln_abi abi;
    Architecture architecture;
    Bridge bridge;
    bool returns_through_pointer;
    size_t result_bytes, *result_offsets;
};

typedef LIST(ffi_type *) FfiTypes;

static ffi_type *integer_type(const ValueType *type) {
    kiln_element element = type->info.element;
    bool is_unsigned = is_unsigned_element(element);
    switch (type->element_size) {
    case 1:
        return is_unsigned ? &ffi_type_uint8 : &ffi_type_sint8;
    case 2:
        return is_unsigned ? &ffi_type_uint16 : &ffi_type_sint16;
    case 4:
        return is_unsigned ? &ffi_type_uint32 : &ffi_type_sint32;
    default:
        return &ffi_type_sint64;
    }
}

static ffi_type *entry_type(const ValueType *type) {
    if (type->passing == PASS_FLOAT)
        return type->element_size == 4 ? &ffi_type_float : &ffi_type_double;
    return type->passing == PASS_INTEGER ? integer_type(type) : &ffi_type_pointer;
}

static Interface *prepare(Interface *interface, ffi_type *result, FfiTypes types) {
    ffi_status status =
        ffi_prep_cif(&interface->cif, FFI_DEFAULT_ABI, (unsigned)types.count, result, types.items);
    return status == FFI_OK ? interface : NULL;
}

Interface *entry_interface(Arena *arena, const Signature *signature) {
    FfiTypes types = {0};
    for (size_t i = 0; i <= signature->result_count; i++)
        PUSH(arena, &types, &ffi_type_pointer);
    for (size_t i = 0; i < signature->argument_count; i++)
        PUSH(arena, &types, entry_type(&signature->arguments[i]));
    return prepare(NEW(arena, Interface), &ffi_type_sint32, types);
}

int call_entry_point(const Interface *interface, kiln_c_function entry, void **words) {
    ffi_arg status;
    ffi_call((ffi_cif *)&interface->cif, entry, &status, words);
    return (int)status;
}

static bool is_narrow_float(const ValueType *type) {
    return !is_array_type(type) && is_float_element(type->info.element) && type->element_size < 4;
}

static bool is_half(const ValueType *type) {
    return is_narrow_float(type) && type->element_size == 2;
}

static bool is_complex_scalar(const ValueType *type) {
    return !is_array_type(type) && is_complex_element(type->info.element);
}

/* A 16-bit float travels in the low bits of a float's register, and a narrower one as a byte. */
static ffi_type *c_scalar_type(const ValueType *type) {
    if (is_complex_scalar(type))
        return type->element_size == 8 ? &ffi_type_complex_float : &ffi_type_complex_double;
    if (is_narrow_float(type))
        return is_half(type) ? &ffi_type_float : &ffi_type_uint8;
    return entry_type(type);
}

static size_t field_count(const ValueType *array) {
    return is_unranked_type(array) ? 2 : 3 + 2 * (size_t)array->info.rank;
}

static void push_fields(Arena *arena, FfiTypes *types, const ValueType *array) {
    for (size_t i = 0; i < field_count(array); i++)
        PUSH(arena, types, &ffi_type_sint64);
}

static ffi_type *struct_of(Arena *arena, FfiTypes members) {
    PUSH(arena, &members, NULL);
    ffi_type *type = NEW(arena, ffi_type);
    *type = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = members.items};
    return type;
}

/* AArch64 returns each of a few halves in the low bits of a register, as it does a lone one. */
static bool returns_halves_apart(const Interface *interface) {
    const Signature *signature = interface->signature;
    bool does = interface->architecture == ARCH_AARCH64 && !interface->returns_through_pointer &&
                signature->result_count <= MOST_FLOATS_RETURNED;
    for (size_t i = 0; i < signature->result_count; i++)
        does &= is_half(&signature->results[i]);
    return does;
}

static ffi_type *member_type(Arena *arena, const Interface *interface, const ValueType *type) {
    if (is_half(type) && !returns_halves_apart(interface))
        return (ffi_type *)&half_member;
    if (!is_array_type(type))
        return c_scalar_type(type);
    FfiTypes fields = {0};
    push_fields(arena, &fields, type);
    return struct_of(arena, fields);
}

static ffi_type *lay_out_results(Arena *arena, Interface *interface) {
    const Signature *signature = interface->signature;
    const ValueType *first = signature->results;
    interface->result_offsets = NEW_ARRAY(arena, size_t, signature->result_count);
    interface->result_bytes = sizeof(double[2]);
    if (signature->result_count == 0)
        return &ffi_type_void;
    bool is_lone_scalar = signature->result_count == 1 && !is_array_type(first);
    interface->returns_through_pointer = interface->convention == DESCRIPTOR_POINTERS &&
                                         (!is_lone_scalar || is_complex_scalar(first));
    if (is_lone_scalar && !interface->returns_through_pointer)
        return c_scalar_type(first);

    FfiTypes members = {0};
    for (size_t i = 0; i < signature->result_count; i++)
        PUSH(arena, &members, member_type(arena, interface, &signature->results[i]));
    ffi_type *all = struct_of(arena, members);
    ffi_get_struct_offsets(FFI_DEFAULT_ABI, all, interface->result_offsets);
    interface->result_bytes += all->size;
    return interface->returns_through_pointer ? &ffi_type_void : all;
}

static bool c_can_pass(const ValueType *types, size_t count) {
    for (const ValueType *type = types; type < types + count; type++)
        if (!is_array_type(type) && type->passing == PASS_POINTER &&
            (type->info.element == KILN_OTHER || is_wide_element(type->info.element)))
            return false;
    return true;
}

Interface *c_interface(Arena *arena, const Signature *signature, Convention convention,
                       kiln_abi abi, Architecture architecture) {
    if (!c_can_pass(signature->arguments, signature->argument_count) ||
        !c_can_pass(signature->results, signature->result_count))
        return NULL;
    Interface *interface = NEW(arena, Interface);
    *interface = (Interface){
        .signature = signature, .convention = convention, .abi = abi, .architecture = architecture};
    ffi_type *result = lay_out_results(arena, interface);
    FfiTypes types = {0};
    if (interface->returns_through_pointer)
        PUSH(arena, &types, &ffi_type_pointer);
    for (size_t i = 0; i < signature->argument_count; i++) {
        const ValueType *type = &signature->arguments[i];
        if (is_array_type(type) && convention != DESCRIPTOR_POINTERS)
            push_fields(arena, &types, type);
        else if (type->integer_bits)
            PUSH(arena, &types, &ffi_type_sint64);
        else
            PUSH(arena, &types, is_array_type(type) ? &ffi_type_pointer : c_scalar_type(type));
    }
    return prepare(interface, result, types);
}

const ffi_cif *ffi_type_of(const Interface *interface) { return &interface->cif; }

void use_bridge(Interface *interface, Bridge bridge) { interface->bridge = bridge; }

/* An argument as C gets it. */
typedef struct Passed {
    UnrankedDescriptor unranked;
    void *address;
    uint32_t half;
    uint64_t integer;
    AnyDescriptor descriptor;
} Passed;

/* An integer fills its register, or its word on the stack. */
static uint64_t extend(const ValueType *type, const void *slot) {
    uint64_t bits = 0;
    memcpy(&bits, slot, (size_t)type->element_size);
    int unused = 64 - type->integer_bits;
    bits <<= unused;
    return type->extends_sign ? (uint64_t)((int64_t)bits >> unused) : bits >> unused;
}

/* Returns the word after those that it adds. */
static void **pass(const ValueType *type, Convention convention, void *slot, Passed *passed,
                   void **word) {
    if (type->integer_bits) {
        passed->integer = extend(type, slot);
        *word = &passed->integer;
        return word + 1;
    }
    if (!is_array_type(type)) {
        passed->half = is_half(type) ? *(uint16_t *)slot : 0;
        *word = is_half(type) ? &passed->half : slot;
        return word + 1;
    }
    int64_t rank;
    const Descriptor *array = descriptor_in(type, slot, &rank);
    Descriptor *copy = memcpy(&passed->descriptor, array, descriptor_size(rank));
    copy->owner = copy->owner ? copy->owner : copy->data; /* upstream's is never NULL */
    passed->unranked = (UnrankedDescriptor){rank, copy};
    passed->address = is_unranked_type(type) ? (void *)&passed->unranked : copy;
    if (convention == DESCRIPTOR_POINTERS)
        *word++ = (void *)&passed->address;
    else
        for (size_t i = 0; i < field_count(type); i++)
            *word++ = (int64_t *)passed->address + i;
    return word;
}

int call_c_function(kiln_context *context, const Site *site, const Interface *interface,
                    kiln_c_function function, void *const *arguments, void **results) {
    const Signature *signature = interface->signature;
    void **words = (void **)scratch_take(context, site, interface->cif.nargs * sizeof *words);
    Passed *passed = scratch_take(context, site, signature->argument_count * sizeof *passed);
    char *returned = scratch_take(context, site, interface->result_bytes);
    if (!words || !passed || !returned)
        return STATUS_TRAPPED;
    memset(returned, 0, interface->result_bytes);
    void **word = words;
    if (interface->returns_through_pointer)
        *word++ = (void *)&returned;
    for (size_t i = 0; i < signature->argument_count; i++)
        word =
            pass(&signature->arguments[i], interface->convention, arguments[i], &passed[i], word);
    if (interface->bridge)
        interface->bridge(function, returned, words);
    else
        ffi_call((ffi_cif *)&interface->cif, function, returned, words);
    for (size_t i = 0; i < signature->result_count; i++) {
        results[i] = returned + interface->result_offsets[i];
        if (signature->results[i].integer_bits == 1 && interface->abi != KILN_ABI_C)
            *(uint8_t *)results[i] &= 1; /* LLVM leaves anything in the other bits */
    }
    return 0;
}
