#include "engine/stored/export.h"

#include "engine/file.h"
#include "engine/load/compile.h"
#include "engine/load/globals.h"
#include "engine/stored/c_header.h"
#include "engine/stored/elf_file.h"
#include "engine/stored/format.h"
#include "engine/stored/open.h"
#include "jit/link/elf.h"
#include "jit/link/relocations.h"

enum { MAX_LEVELS = 16 };

typedef struct Exporter {
    kiln_engine *engine;
    const Source *source;
    const char *path;
    Guard *guard;
    Arena arena;
    const char *cpu_names[MAX_LEVELS];
    Cpu cpus[MAX_LEVELS];
    Version *drafts[MAX_LEVELS];
    Manifest manifest;
    Table constants, presets; /* of Constant, and of Preset */
    kiln_error *error;
    Pieces file, header;
    const char *header_path;
} Exporter;

/* Its key is its contents. */
typedef struct Constant {
    Named key;
    Allocation *storage;
} Constant;

/* Most constants are the same at every level, and so are kept and stored once. */
static void share_constants(Exporter *e, Version *draft) {
    for (Global *g = draft->globals.items; g < draft->globals.items + draft->globals.count; g++) {
        if (g->contents != CONTENTS_GIVEN)
            continue;
        Constant *own = NEW(&e->arena, Constant);
        *own = (Constant){named(g->initial), g->storage};
        const Constant *earlier = table_find(&e->constants, &own->key);
        if (!earlier) {
            table_add(&e->constants, &own->key);
            continue;
        }
        g->initial = earlier->key.name;
        g->storage = allocation_retain(earlier->storage);
        allocation_release(own->storage);
    }
}

static Text dense_contents(Exporter *e, const kiln_value *array) {
    ArrayView from = view_of_value(array, (int64_t)element_bytes(array->element));
    Text contents = {array->data, (size_t)dense_bytes(from.rank, from.sizes, from.element_size)};
    if (is_dense_array(&from))
        return contents;
    kiln_value dense = dense_value(array->element, arena_allocate_raw(&e->arena, contents.length),
                                   array->rank, array->sizes);
    ArrayView to = view_of_value(&dense, from.element_size);
    copy_array(&(kiln_context){0}, &from, &to);
    return (Text){dense.data, contents.length};
}

static void list_presets(Exporter *e) {
    const kiln_load_options *options = e->source->options;
    Manifest *manifest = &e->manifest;
    for (const Binding *binding = options->bindings; binding; binding = binding->next)
        if (binding->array.element) /* a file may have a dtype that kiln lacks */
            PUSH(&e->arena, &manifest->presets, (Preset){binding->key, .value = binding->array});
    for (const Fixing *fixing = options->fixings; fixing; fixing = fixing->next)
        PUSH(&e->arena, &manifest->presets,
             (Preset){named(fixing->resource), true, fixing->has_value, .value = fixing->value});
    for (size_t i = 0; i < manifest->presets.count; i++)
        table_add(&e->presets, &manifest->presets.items[i].key);
}

/* Only what some level reads is stored. */
static kiln_error *store_presets(Exporter *e, const Version *draft) {
    const kiln_load_options *options = e->source->options;
    for (Global *g = draft->globals.items; g < draft->globals.items + draft->globals.count; g++) {
        Preset *preset =
            g->contents == CONTENTS_BOUND ? table_find_text(&e->presets, g->initial) : NULL;
        if (preset && !preset->is_argument)
            CHECK(check_binding(e->engine->heap, g,
                                table_find_text(&options->bindings_by_name, g->initial)));
        if (preset && !preset->is_stored && !options->leaves_out_weights) {
            preset->contents = dense_contents(e, &preset->value);
            preset->is_stored = true;
        }
    }
    return NULL;
}

/* Each level would say the same, so only the first one warns. */
static kiln_error *add_level(Exporter *e, size_t i) {
    kiln_error *error =
        compile_level(e->engine, e->source, e->cpu_names[i], &e->cpus[i], &e->drafts[i]);
    for (size_t w = 0; i == 0 && e->drafts[0] && w < e->drafts[0]->warnings.count; w++)
        warn_host(e->source->options, e->drafts[0]->warnings.items[w]);
    CHECK(error);
    if (e->cpus[i].architecture != e->cpus[0].architecture)
        return make_error(e->engine->heap, KILN_BAD_ARGUMENT,
                          "one file cannot be for both '%s' and '%s', whose architectures differ",
                          e->cpus[0].name, e->cpus[i].name);
    share_constants(e, e->drafts[i]);
    return store_presets(e, e->drafts[i]);
}

static kiln_error *compile_levels(Exporter *e) {
    const LinkRules *rules = link_rules(HOST_ARCHITECTURE);
    const char *given = e->source->options->cpu;
    given = given ? given : rules ? rules->portable_cpus : "native";
    char *list = (char *)arena_string(&e->arena, text_of(given));
    for (const char *name; (name = strsep(&list, ","));) {
        if (e->manifest.level_count == MAX_LEVELS)
            return make_error(e->engine->heap, KILN_LIMIT,
                              "a module is exported for at most %d CPUs", MAX_LEVELS);
        e->cpu_names[e->manifest.level_count++] = name;
    }
    list_presets(e);
    for (size_t i = 0; i < e->manifest.level_count; i++)
        CHECK(add_level(e, i));
    return NULL;
}

/* Their offsets are still within the code area. */
static void list_functions(Exporter *e, ElfContents *contents, const Prelinked *code, size_t at,
                           const char *cpu) {
    for (size_t i = 0; i < code->functions.count; i++) {
        const PlacedFunction *function = &code->functions.items[i];
        PUSH(&e->arena, &contents->symbols,
             (FileSymbol){arena_printf(&e->arena, "%s.%s", function->symbol, cpu),
                          at + (size_t)function->at, (size_t)function->bytes});
    }
}

static Text preamble_for(Exporter *e, uint16_t machine, Pieces archive) {
    const uint64_t numbers[] = {
        [PREAMBLE_MAGIC] = decode_number(MODULE_MAGIC),
        [PREAMBLE_FORMAT] = FORMAT_VERSION,
        [PREAMBLE_ABI] = ABI_VERSION,
        [PREAMBLE_MACHINE] = machine,
        [PREAMBLE_LENGTH] = bytes_in(archive),
        [PREAMBLE_CHECKSUM] = fingerprint_of_pieces(archive.items, archive.count, 0).low64,
    };
    char *preamble = NEW_ARRAY(&e->arena, char, PREAMBLE_BYTES);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        encode_number(preamble + i * sizeof *numbers, numbers[i]);
    return (Text){preamble, PREAMBLE_BYTES};
}

static Pieces module_file(Exporter *e, uint16_t machine) {
    ElfContents contents = {.machine = machine};
    Archive archive = start_writing(&e->arena);
    move_manifest(&archive, &e->manifest);
    for (size_t i = 0; i < e->manifest.level_count; i++) {
        const Cpu *cpu = &e->cpus[i];
        move_level_heading(&archive, &(CpuLevel){cpu->name, cpu->features});
        size_t mark = begin_section(&archive), offsets[2];
        move_level_body(&archive, e->drafts[i], offsets);
        end_section(&archive, mark);
        list_functions(e, &contents, &e->drafts[i]->code.prelinked, offsets[0], cpu->name);
        list_functions(e, &contents, &e->drafts[i]->load_code.prelinked, offsets[1], cpu->name);
    }
    PUSH(&e->arena, &contents.pieces, text_of("")); /* a place for the preamble */
    finish_writing(&archive, &contents.pieces);
    contents.pieces.items[0] = preamble_for(e, machine, contents.pieces);
    contents.code_at = PREAMBLE_BYTES + area_offset(&archive, AREA_CODE);
    for (size_t i = 0; i < contents.symbols.count; i++)
        contents.symbols.items[i].at += contents.code_at;
    return shared_object_of(&e->arena, &contents);
}

/* The object holds the module's length, and from its second cache line the whole module. */
static void wrap_for_linking(Exporter *e, uint16_t machine, Text stem) {
    Arena *arena = &e->arena;
    const char *slash = memrchr(stem.data, '/', stem.length),
               *start = slash ? slash + 1 : stem.data;
    Text name = {start, stem.length - (size_t)(start - stem.data)};
    const char *prefix = c_prefix_for(arena, name);
    char *length = NEW_ARRAY(arena, char, CACHE_LINE);
    encode_number(length, bytes_in(e->file));
    ElfContents contents = {.machine = machine};
    PUSH(arena, &contents.pieces, (Text){length, CACHE_LINE});
    for (size_t i = 0; i < e->file.count; i++)
        PUSH(arena, &contents.pieces, e->file.items[i]);
    PUSH(arena, &contents.symbols,
         (FileSymbol){arena_printf(arena, "%s" LENGTH_SUFFIX, prefix), 0, sizeof(uint64_t)});
    PUSH(arena, &contents.symbols,
         (FileSymbol){arena_printf(arena, "%s" BYTES_SUFFIX, prefix), CACHE_LINE,
                      bytes_in(e->file)});
    e->file = relocatable_object_of(arena, &contents);
    e->header_path = arena_printf(arena, "%.*s.h", TEXT_ARG(stem));
    PUSH(arena, &e->header, c_header_for(arena, name, e->drafts[0]));
}

static Status make_files(void *data) {
    Exporter *e = data;
    if ((e->error = compile_levels(e)))
        return STATUS_OK;
    uint16_t machine = elf_machine(e->cpus[0].architecture);
    e->file = module_file(e, machine);
    const char *suffix = strrchr(e->path, '.');
    if (bytes_in(e->file) > MAX_TEXT_BYTES)
        e->error = make_error(e->engine->heap, KILN_LIMIT,
                              "the module would be longer than the limit of %zu bytes; leave its "
                              "weights out",
                              MAX_TEXT_BYTES);
    else if (suffix && strcmp(suffix, ".o") == 0)
        wrap_for_linking(e, machine, (Text){e->path, (size_t)(suffix - e->path)});
    return STATUS_OK;
}

static void write_pieces(FILE *out, const void *data) {
    const Pieces *pieces = data;
    for (size_t i = 0; i < pieces->count; i++)
        (void)fwrite(pieces->items[i].data, 1, pieces->items[i].length, out);
}

static kiln_error *make_and_write(Exporter *e) {
    if (arena_guard(&e->guard, make_files, e) != STATUS_OK)
        return out_of_memory();
    CHECK(e->error);
    if (e->header_path)
        CHECK(replace_file(e->engine->heap, e->header_path, write_pieces, &e->header));
    return replace_file(e->engine->heap, e->path, write_pieces, &e->file);
}

kiln_error *export_source(kiln_engine *engine, const Source *source, const char *path) {
    CHECK(check_text_length(engine, source));
    if (is_elf_file(source->text))
        return make_error_at(engine->heap, KILN_BAD_ARGUMENT, (Place){.file = source->name},
                             "this is already compiled, and only text or bytecode is exported");
    Exporter e = {engine,
                  source,
                  path,
                  .manifest.settings = source->options->settings,
                  .constants.heap = engine->heap,
                  .presets.heap = engine->heap};
    e.arena = (Arena){.heap = engine->heap, .guard = &e.guard};
    kiln_error *error = make_and_write(&e);
    table_free(&e.constants, NULL);
    table_free(&e.presets, NULL);
    for (size_t i = 0; i < MAX_LEVELS && e.drafts[i]; i++)
        destroy_draft(e.drafts[i]);
    arena_free(&e.arena);
    return error;
}
