#include "engine/stored/artifact.h"

static_assert(PASS_INTEGER == 0 && PASS_FLOAT == 1 && PASS_POINTER == 2 && LAYOUT_DENSE == 0 &&
                  LAYOUT_STRIDED == 1 && LAYOUT_OTHER == 2 && DESCRIPTOR_FIELDS == 0 &&
                  DESCRIPTOR_POINTERS == 1 && LOWERED_FIELDS == 2 && CONTENTS_ZERO == 0 &&
                  CONTENTS_SPLAT == 1 && CONTENTS_GIVEN == 2 && CONTENTS_BOUND == 3 &&
                  CONTENTS_COMPUTED == 4 && DYNAMIC == INT64_MIN,
              "exported modules hold these numbers");

static void move_place(Archive *archive, Place *place) {
    move_string(archive, &place->file);
    MOVE(archive, place->line, 0, UINT32_MAX);
    MOVE(archive, place->column, 0, UINT32_MAX);
}

static void move_array_type(Archive *archive, ValueType *type) {
    MOVE(archive, type->info.rank, KILN_UNRANKED, MAX_RANK);
    MOVE(archive, type->layout, LAYOUT_DENSE, LAYOUT_OTHER);
    MOVE_ANY(archive, type->offset);
    for (int d = 0; d < type->info.rank; d++) {
        MOVE_ANY(archive, type->sizes[d]);
        MOVE_ANY(archive, type->strides[d]);
        must_hold(archive, type->sizes[d] >= 0 || type->sizes[d] == DYNAMIC);
    }
    for (int64_t d = max_i64(type->info.rank, 0); d < MAX_RANK; d++)
        type->sizes[d] = type->strides[d] = DYNAMIC;
}

static void move_type(Archive *archive, ValueType *type) {
    move_string(archive, &type->info.text);
    MOVE(archive, type->info.kind, KILN_SCALAR, KILN_ARRAY);
    MOVE(archive, type->info.element, KILN_OTHER, ELEMENT_COUNT - 1);
    MOVE(archive, type->info.flags, 0, KILN_TENSOR | KILN_WRITTEN);
    MOVE(archive, type->element_size, 0, INT64_MAX);
    MOVE(archive, type->alignment, 1, sizeof(int64_t));
    MOVE_FLAG(archive, type->is_signless);
    MOVE(archive, type->passing, PASS_INTEGER, PASS_POINTER);
    MOVE(archive, type->integer_bits, 0, 64);
    MOVE_FLAG(archive, type->extends_sign);
    if (is_array_type(type))
        move_array_type(archive, type);
    must_hold(archive, type->info.element == KILN_OTHER ||
                           (size_t)type->element_size == element_bytes(type->info.element));
    must_hold(archive, !type->integer_bits || (size_t)type->element_size <= sizeof(int64_t));
}

static void move_types(Archive *archive, ValueType **types, size_t *count) {
    *types = move_items(archive, *types, count, sizeof **types);
    for (size_t i = 0; i < *count; i++)
        move_type(archive, &(*types)[i]);
}

static void move_signature(Archive *archive, Signature *signature) {
    move_string(archive, &signature->text);
    signature->hash = named(text_of(signature->text)).hash;
    move_types(archive, &signature->arguments, &signature->argument_count);
    move_types(archive, &signature->results, &signature->result_count);
}

static void move_export(Archive *archive, Export *function) {
    move_text(archive, &function->key.name);
    move_signature(archive, &function->signature);
    size_t count = function->signature.argument_count;
    if (is_reading(archive))
        function->argument_names = NEW_ARRAY(archive->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        move_string(archive, &function->argument_names[i]);
}

static void move_import(Archive *archive, Import *import) {
    move_text(archive, &import->name);
    move_signature(archive, &import->signature);
    move_place(archive, &import->place);
    MOVE(archive, import->convention, DESCRIPTOR_FIELDS, LOWERED_FIELDS);
    MOVE_FLAG(archive, import->has_c_types);
    MOVE_FLAG(archive, import->is_direct);
}

static void move_contents(Archive *archive, Global *global) {
    MOVE(archive, global->contents, CONTENTS_ZERO, CONTENTS_COMPUTED);
    if (global->contents == CONTENTS_BOUND) {
        move_text(archive, &global->initial);
        must_hold(archive, global->bytes > 0);
    }
    if (global->contents != CONTENTS_SPLAT && global->contents != CONTENTS_GIVEN)
        return;
    move_block(archive, AREA_DATA, &global->initial);
    int64_t length = global->contents == CONTENTS_GIVEN ? global->bytes : global->type.element_size;
    must_hold(archive, length > 0 && global->initial.length == (size_t)length);
    if (is_reading(archive))
        global->storage = allocation_retain(archive->holder);
}

static void move_global(Archive *archive, Global *global) {
    const ValueType *type = &global->type;
    move_text(archive, &global->key.name);
    move_type(archive, &global->type);
    move_place(archive, &global->place);
    MOVE_FLAG(archive, global->is_listed);
    MOVE_FLAG(archive, global->is_spent);
    MOVE(archive, global->alignment, 1, INT64_MAX);
    global->bytes = dense_bytes(max_i64(type->info.rank, 0), type->sizes, type->element_size);
    must_hold(archive, is_array_type(type) && !is_unranked_type(type) && global->bytes >= 0);
    must_hold(archive, !(global->alignment & (global->alignment - 1)));
    must_hold(archive, !(global->is_listed && global->is_spent));
    move_contents(archive, global);
}

static void move_code_global(Archive *archive, CodeGlobal *global) {
    move_text(archive, &global->name);
    move_string(archive, &global->type);
    move_place(archive, &global->place);
}

static void move_pointee(Archive *archive, Pointee *pointee) {
    move_text(archive, &pointee->key.name);
    move_text(archive, &pointee->name);
}

void move_description(Archive *archive, Version *draft) {
    MOVE_LIST(archive, draft->exports, move_export);
    MOVE_LIST(archive, draft->imports, move_import);
    MOVE_LIST(archive, draft->globals, move_global);
    MOVE_LIST(archive, draft->code_globals, move_code_global);
    MOVE_LIST(archive, draft->pointees, move_pointee);
}

static void move_fixup(Archive *archive, Fixup *fixup) {
    MOVE(archive, fixup->at, 0, INT64_MAX);
    move_string(archive, &fixup->symbol);
    MOVE_ANY(archive, fixup->addend);
}

static void move_function(Archive *archive, PlacedFunction *function) {
    move_string(archive, &function->symbol);
    MOVE(archive, function->at, 0, INT64_MAX);
    MOVE(archive, function->bytes, 0, INT64_MAX);
    MOVE_FLAG(archive, function->is_global);
}

static void move_debug_source(Archive *archive, DebugSource *source) {
    move_copied_block(archive, AREA_DATA, &source->object);
    MOVE(archive, source->address_at, 0, INT64_MAX);
    MOVE(archive, source->code_at, 0, INT64_MAX);
}

size_t move_prelinked(Archive *archive, Prelinked *code) {
    size_t offset = move_copied_block(archive, AREA_CODE, &code->text);
    move_copied_block(archive, AREA_DATA, &code->data);
    MOVE(archive, code->zeroed_bytes, 0, INT32_MAX);
    MOVE_LIST(archive, code->fixups, move_fixup);
    MOVE_LIST(archive, code->functions, move_function);
    MOVE_LIST(archive, code->debug_sources, move_debug_source);
    must_hold(archive, stays_in_bounds(code));
    return offset;
}

static void move_object(Archive *archive, Text *object) {
    move_copied_block(archive, AREA_CODE, object);
}

static void move_code(Archive *archive, CompiledCode *code) {
    MOVE_LIST(archive, code->objects, move_object);
    move_prelinked(archive, &code->prelinked);
}

static void move_warning(Archive *archive, Warning *warning) {
    move_place(archive, &warning->place);
    move_string(archive, &warning->message);
    move_string(archive, &warning->report);
}

typedef struct Transfer {
    Version *draft;
    Archive archive;
    Pieces *out; /* NULL when reading */
} Transfer;

static Status move_artifact(void *data) {
    Transfer *transfer = data;
    Archive *archive = &transfer->archive;
    Version *draft = transfer->draft;
    move_description(archive, draft);
    MOVE_FLAG(archive, draft->is_exported);
    move_code(archive, &draft->code);
    move_code(archive, &draft->load_code);
    MOVE_LIST(archive, draft->warnings, move_warning);
    if (transfer->out)
        finish_writing(archive, transfer->out);
    return archive->is_damaged ? STATUS_INTERNAL : STATUS_OK;
}

Status write_artifact(Version *draft, Arena *arena, Pieces *out) {
    return arena_guard(arena->guard, move_artifact, &(Transfer){draft, start_writing(arena), out});
}

Status read_artifact(Version *draft, Allocation *file) {
    Archive archive = start_reading(&draft->arena, file, (Text){file->data, file->bytes});
    return arena_guard(&draft->guard, move_artifact, &(Transfer){draft, archive, NULL});
}
