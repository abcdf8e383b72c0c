/* DWARF for the lines of the module's text, and for the scalars that have names there. */
#include "dialects/core/text/printer.h"
#include "jit/lower/frame.h"

#include <llvm-c/DebugInfo.h>

enum { DWARF_VERSION = 4, DW_BOOLEAN = 2, DW_FLOAT = 4, DW_SIGNED = 5, DW_UNSIGNED = 7 };

static void add_flag(Lowering *l, const char *name, unsigned value) {
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(const_i32(l, (int32_t)value)));
}

void describe_unit(Lowering *l) {
    if (!l->options->debug_info)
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

/* An entry point has no lines, so that a breakpoint on a function is hit once. */
void describe_routine(Lowering *l) {
    Unit *unit = l->unit;
    Frame *frame = l->frame;
    const Routine *routine = frame->routine;
    LLVMSetCurrentDebugLocation2(l->builder, NULL);
    if (!unit->debug || routine->kind == ROUTINE_ENTRY)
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

/* Each gets a home in the frame, where the debugger finds it for the rest of the function. */
void describe_values(Lowering *l, Values values) {
    Unit *unit = l->unit;
    for (size_t i = 0; l->frame->debug_scope && i < values.count; i++) {
        const Value *value = values.items[i];
        const Type *type = type_of(value);
        if (!value->name || !(is_int_or_index(type) || (is_float(type) && type->width >= 32)) ||
            l->frame->alloca_bytes > FRAME_ALLOCA_BYTES)
            continue;
        LLVMValueRef home = frame_alloca(l, storage_size(type), alignment_of(type));
        l->frame->alloca_bytes += storage_size(type);
        store_value(l, type, lowered(l, value), home);
        LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
            unit->debug, l->frame->debug_scope, value->name, strlen(value->name), unit->debug_file,
            l->op->location.line, describe_type(l, type), false, LLVMDIFlagZero, 0);
        LLVMDIBuilderInsertDeclareRecordAtEnd(
            unit->debug, home, variable, LLVMDIBuilderCreateExpression(unit->debug, NULL, 0),
            LLVMGetCurrentDebugLocation2(l->builder), LLVMGetInsertBlock(l->builder));
    }
}
