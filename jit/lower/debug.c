/* DWARF for the lines of the module's text, and for the scalars and memrefs that have names there.
 */
#include "dialects/core/text/printer.h"
#include "jit/lower/frame.h"

#include <llvm-c/DebugInfo.h>

enum { DWARF_VERSION = 4, DW_BOOLEAN = 2, DW_FLOAT = 4, DW_SIGNED = 5, DW_UNSIGNED = 7 };

static void add_flag(Lowering *l, const char *name, unsigned value) {
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(const_i32(l, (int32_t)value)));
}

void describe_unit(Lowering *l) {
    if (!l->options->debug_info && !l->options->has_lines)
        return;
    Unit *unit = l->unit;
    const char *file = unit->context->source_name;
    unit->debug = LLVMCreateDIBuilder(l->module);
    unit->debug_file = LLVMDIBuilderCreateFile(unit->debug, file, strlen(file), "", 0);
    LLVMDIBuilderCreateCompileUnit(unit->debug, LLVMDWARFSourceLanguageC, unit->debug_file, "kiln",
                                   strlen("kiln"), l->options->opt_level > 0, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    add_flag(l, "Debug Info Version", LLVMDebugMetadataVersion());
    add_flag(l, "Dwarf Version", DWARF_VERSION);
}

/* For a debugger an entry point has no lines, so that a breakpoint on a function is hit once. */
void describe_routine(Lowering *l) {
    Unit *unit = l->unit;
    Frame *frame = l->frame;
    const Routine *routine = frame->routine;
    LLVMSetCurrentDebugLocation2(l->builder, NULL);
    if (!unit->debug || (routine->kind == ROUTINE_ENTRY && l->options->debug_info))
        return;
    Text name =
        routine->kind == ROUTINE_FUNCTION ? symbol_name(routine->op) : text_of(routine->symbol);
    unsigned line = routine->op->location.line;
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(unit->debug, unit->debug_file, NULL, 0, LLVMDIFlagZero);
    frame->debug_scope = LLVMDIBuilderCreateFunction(
        unit->debug, unit->debug_file, name.data, name.length, "", 0, unit->debug_file, line, type,
        false, true, line, LLVMDIFlagZero, l->options->opt_level > 0);
    LLVMSetSubprogram(frame->function, frame->debug_scope);
    describe_location(l);
}

void describe_location(Lowering *l) {
    if (l->frame->debug_scope)
        LLVMSetCurrentDebugLocation2(l->builder,
                                     LLVMDIBuilderCreateDebugLocation(l->llvm, l->op->location.line,
                                                                      l->op->location.column,
                                                                      l->frame->debug_scope, NULL));
}

static LLVMMetadataRef describe_type(Lowering *l, const Type *type) {
    const char *name = type_text(type);
    unsigned encoding = is_bool(type)                  ? DW_BOOLEAN
                        : is_float(type)               ? DW_FLOAT
                        : type->signedness == UNSIGNED ? DW_UNSIGNED
                                                       : DW_SIGNED;
    return LLVMDIBuilderCreateBasicType(l->unit->debug, name, strlen(name), 8 * storage_size(type),
                                        encoding, LLVMDIFlagZero);
}

static bool is_shown_scalar(const Type *type) {
    return is_int_or_index(type) || (is_float(type) && type->width >= 32);
}

static LLVMMetadataRef describe_array(Lowering *l, LLVMMetadataRef element, Ints sizes) {
    LLVMMetadataRef ranges[MAX_RANK];
    uint64_t bits = LLVMDITypeGetSizeInBits(element);
    for (size_t d = 0; d < sizes.count; d++) {
        ranges[d] = LLVMDIBuilderGetOrCreateSubrange(l->unit->debug, 0, sizes.items[d]);
        bits *= (uint64_t)sizes.items[d];
    }
    return sizes.count ? LLVMDIBuilderCreateArrayType(l->unit->debug, bits, 0, element, ranges,
                                                      (unsigned)sizes.count)
                       : element;
}

/* What `data` points at: all of a static, row-major memref, else its first element. An element that
 * gdb has no type for is shown as its bytes. */
static LLVMMetadataRef describe_contents(Lowering *l, const Type *type) {
    const Type *element = type->element;
    LLVMMetadataRef shown =
        is_shown_scalar(element)
            ? describe_type(l, element)
            : describe_array(l,
                             LLVMDIBuilderCreateBasicType(l->unit->debug, "byte", strlen("byte"), 8,
                                                          DW_UNSIGNED, LLVMDIFlagZero),
                             INTS((int64_t)element_size(element)));
    return !type->layout && element_count(type) > 0 ? describe_array(l, shown, type->shape) : shown;
}

/* A struct of `data`, `sizes` and `strides`. */
static LLVMMetadataRef describe_memref(Lowering *l, const Type *type) {
    static const char *const names[] = {"data", "sizes", "strides"};
    Unit *unit = l->unit;
    LLVMMetadataRef list = describe_array(l, describe_type(l, index_type(unit->context)),
                                          INTS((int64_t)rank_of(type)));
    LLVMMetadataRef members[] = {
        LLVMDIBuilderCreatePointerType(unit->debug, describe_contents(l, type), 64, 0, 0, "", 0),
        list, list};
    unsigned count = rank_of(type) ? COUNT_OF(members) : 1;
    uint64_t bits = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t size = LLVMDITypeGetSizeInBits(members[i]);
        members[i] = LLVMDIBuilderCreateMemberType(unit->debug, unit->debug_file, names[i],
                                                   strlen(names[i]), unit->debug_file, 0, size, 0,
                                                   bits, LLVMDIFlagZero, members[i]);
        bits += size;
    }
    const char *name = type_text(type);
    return LLVMDIBuilderCreateStructType(unit->debug, unit->debug_file, name, strlen(name),
                                         unit->debug_file, 0, bits, 0, LLVMDIFlagZero, NULL,
                                         members, count, 0, NULL, "", 0);
}

static void store_memref(Lowering *l, const Memref *memref, LLVMValueRef home) {
    const Type *type = memref->type;
    size_t rank = rank_of(type);
    store_word(l, advance(l, memref->data, type->element, memref->offset), home, 0);
    for (size_t d = 0; d < rank; d++) {
        store_word(l, memref->sizes[d], home, (1 + d) * sizeof(int64_t));
        store_word(l, memref->strides[d], home, (1 + rank + d) * sizeof(int64_t));
    }
}

/* Each gets a home in the frame, where the debugger finds it for the rest of the function. */
void describe_values(Lowering *l, Values values) {
    Unit *unit = l->unit;
    if (!l->options->debug_info)
        return;
    for (size_t i = 0; l->frame->debug_scope && i < values.count; i++) {
        const Value *value = values.items[i];
        const Type *type = type_of(value);
        bool is_array = is_memref(type) && !type->is_unranked && has_strides(type);
        if (!value->name || !(is_array || is_shown_scalar(type)) ||
            l->frame->alloca_bytes > FRAME_ALLOCA_BYTES)
            continue;
        size_t bytes = is_array ? (1 + 2 * rank_of(type)) * sizeof(int64_t) : storage_size(type);
        LLVMValueRef home = frame_alloca(l, bytes, is_array ? sizeof(int64_t) : alignment_of(type));
        l->frame->alloca_bytes += bytes;
        if (is_array)
            store_memref(l, lowered_memref(l, value), home);
        else
            store_value(l, type, lowered(l, value), home);
        LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
            unit->debug, l->frame->debug_scope, value->name, strlen(value->name), unit->debug_file,
            l->op->location.line, is_array ? describe_memref(l, type) : describe_type(l, type),
            false, LLVMDIFlagZero, 0);
        LLVMDIBuilderInsertDeclareRecordAtEnd(
            unit->debug, home, variable, LLVMDIBuilderCreateExpression(unit->debug, NULL, 0),
            LLVMGetCurrentDebugLocation2(l->builder), LLVMGetInsertBlock(l->builder));
    }
}
