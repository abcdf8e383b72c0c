/* One description of the layout serves both directions. A struct travels as it lies in memory,
 * followed by what it points at; reading sets those pointers again. Nothing is checked here: the
 * bytes have passed their checksum, and the cache's key holds the build that wrote them. */
#include "engine/cache/artifact.h"

typedef struct Archive {
    Version *draft;
    Allocation *file; /* NULL when writing */
    size_t position;
    Arena *arena;
    CompiledPieces *pieces;
} Archive;

/* Returns where the bytes are: in the file, or still at `data`. */
static const void *move_bytes(Archive *archive, const void *data, size_t length) {
    if (archive->file)
        data = archive->file->data + archive->position;
    else if (length)
        PUSH(archive->arena, archive->pieces, (Text){data, length});
    archive->position += length;
    return data;
}

/* The same, but what is read is copied into the draft. */
static void *move_items(Archive *archive, const void *items, size_t count, size_t size) {
    items = move_bytes(archive, items, count * size);
    return archive->file ? arena_copy(&archive->draft->arena, items, count, size) : (void *)items;
}

#define MOVE_LIST(archive, list)                                                                   \
    do {                                                                                           \
        size_t count_;                                                                             \
        memcpy(&count_, move_bytes(archive, &(list).count, sizeof count_), sizeof count_);         \
        (list).items = move_items(archive, (list).items, count_, sizeof *(list).items);            \
        (list).count = (list).capacity = count_;                                                   \
    } while (0)

static void move_string(Archive *archive, const char **string) {
    const char *start = archive->file ? archive->file->data + archive->position : *string;
    *string = move_items(archive, start, strlen(start) + 1, 1);
}

/* It may hold NULs, and has one after it. */
static void move_name(Archive *archive, Text *name) {
    name->data = move_items(archive, name->data, name->length + 1, 1);
}

static void move_types(Archive *archive, ValueType **types, size_t count) {
    *types = move_items(archive, *types, count, sizeof **types);
    for (size_t i = 0; i < count; i++)
        move_string(archive, &(*types)[i].info.text);
}

static void move_signature(Archive *archive, Signature *signature) {
    move_string(archive, &signature->text);
    move_types(archive, &signature->arguments, signature->argument_count);
    move_types(archive, &signature->results, signature->result_count);
}

static void move_export(Archive *archive, Export *function) {
    move_name(archive, &function->key.name);
    move_signature(archive, &function->signature);
    size_t count = function->signature.argument_count;
    if (archive->file)
        function->argument_names = NEW_ARRAY(&archive->draft->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        move_string(archive, &function->argument_names[i]);
}

static void move_global(Archive *archive, Global *global) {
    static const char padding[CACHE_LINE];
    move_name(archive, &global->key.name);
    move_string(archive, &global->type.info.text);
    move_string(archive, &global->place.file);
    if (global->contents == CONTENTS_BOUND)
        move_name(archive, &global->initial);
    if (global->contents != CONTENTS_SPLAT && global->contents != CONTENTS_GIVEN)
        return;
    move_bytes(archive, padding, -archive->position % CACHE_LINE);
    global->initial.data = move_bytes(archive, global->initial.data, global->initial.length);
    if (archive->file)
        global->storage = allocation_retain(archive->file);
}

static void move_objects(Archive *archive, CompiledPieces *objects) {
    MOVE_LIST(archive, *objects);
    for (size_t i = 0; i < objects->count; i++) {
        Text *object = &objects->items[i];
        object->data = move_items(archive, object->data, object->length, 1);
    }
}

static Status move_artifact(void *data) {
    Archive *archive = data;
    Version *draft = archive->draft;
    MOVE_LIST(archive, draft->exports);
    for (size_t i = 0; i < draft->exports.count; i++)
        move_export(archive, &draft->exports.items[i]);
    MOVE_LIST(archive, draft->imports);
    for (size_t i = 0; i < draft->imports.count; i++) {
        move_name(archive, &draft->imports.items[i].name);
        move_signature(archive, &draft->imports.items[i].signature);
        move_string(archive, &draft->imports.items[i].place.file);
    }
    move_objects(archive, &draft->objects);
    move_objects(archive, &draft->load_objects);
    MOVE_LIST(archive, draft->warnings);
    for (size_t i = 0; i < draft->warnings.count; i++) {
        move_string(archive, &draft->warnings.items[i].place.file);
        move_string(archive, &draft->warnings.items[i].message);
        move_string(archive, &draft->warnings.items[i].report);
    }
    MOVE_LIST(archive, draft->globals);
    for (size_t i = 0; archive->file && i < draft->globals.count; i++)
        draft->globals.items[i].storage = NULL; /* before anything can fail, and release it */
    for (size_t i = 0; i < draft->globals.count; i++)
        move_global(archive, &draft->globals.items[i]);
    return STATUS_OK;
}

Status write_artifact(Version *draft, Arena *arena, CompiledPieces *out) {
    Archive archive = {draft, .arena = arena, .pieces = out};
    return arena_guard(arena->guard, move_artifact, &archive);
}

Status read_artifact(Version *draft, Allocation *file) {
    return arena_guard(&draft->guard, move_artifact, &(Archive){draft, .file = file});
}
