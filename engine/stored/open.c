#include "engine/stored/open.h"

#include "engine/stored/format.h"
#include "engine/weights/weights.h"
#include "jit/link/elf.h"
#include "jit/runtime/features.h"

typedef struct Opening {
    const Source *source;
    Version *draft;
    Archive archive;
    Manifest manifest;
    Table presets;
    kiln_error *error;
} Opening;

#define REFUSE(o, code, ...)                                                                       \
    make_error_at((o)->draft->engine->heap, code, (Place){.file = (o)->source->name}, __VA_ARGS__)

bool is_elf_file(Text bytes) {
    return bytes.length >= SELFMAG && memcmp(bytes.data, ELFMAG, SELFMAG) == 0;
}

/* ---- The file as a whole ---- */

static uint64_t preamble_number(Text file, size_t which) {
    return decode_number(file.data + PREAMBLE_AT + which * sizeof(uint64_t));
}

static kiln_error *refuse_damaged(const Opening *o) {
    return REFUSE(o, KILN_SYNTAX_ERROR, "the exported module is damaged");
}

/* The section headers come last in the file. */
static bool is_cut_short(Text file) {
    Elf64_Ehdr header;
    if (file.length < PREAMBLE_AT + PREAMBLE_BYTES)
        return true;
    memcpy(&header, file.data, sizeof header);
    return header.e_shoff > file.length ||
           header.e_shnum * sizeof(Elf64_Shdr) > file.length - header.e_shoff;
}

static const char *machine_name(uint64_t machine) {
    return machine == EM_X86_64 ? "x86-64" : machine == EM_AARCH64 ? "AArch64" : "another";
}

static kiln_error *check_preamble(const Opening *o, Text file) {
    if (is_cut_short(file))
        return REFUSE(o, KILN_SYNTAX_ERROR, "the exported module is truncated");
    if (preamble_number(file, PREAMBLE_MAGIC) != decode_number(MODULE_MAGIC))
        return REFUSE(o, KILN_SYNTAX_ERROR,
                      "this is an ELF file, but not a module from 'kiln export FILE -o NAME.so'");
    uint64_t format = preamble_number(file, PREAMBLE_FORMAT);
    uint64_t abi = preamble_number(file, PREAMBLE_ABI);
    if (format > FORMAT_VERSION || abi > ABI_VERSION)
        return REFUSE(o, KILN_UNSUPPORTED,
                      "the module was exported by a later version of kiln: it has format %" PRIu64
                      " and ABI %" PRIu64 ", and kiln " KILN_BUILD_VERSION
                      " reads up to format %d and ABI %d",
                      format, abi, FORMAT_VERSION, ABI_VERSION);
    uint64_t machine = preamble_number(file, PREAMBLE_MACHINE);
    if (machine != elf_machine(HOST_ARCHITECTURE))
        return REFUSE(o, KILN_UNSUPPORTED,
                      "the module was exported for %s CPUs, and this is an %s one",
                      machine_name(machine), machine_name(elf_machine(HOST_ARCHITECTURE)));
    return format && abi ? NULL : refuse_damaged(o);
}

/* No text if the file is too short to hold it. */
static Text archive_in(Text file) {
    size_t start = PREAMBLE_AT + PREAMBLE_BYTES;
    if (is_cut_short(file) || preamble_number(file, PREAMBLE_LENGTH) > file.length - start)
        return (Text){0};
    return (Text){file.data + start, preamble_number(file, PREAMBLE_LENGTH)};
}

Fingerprint fingerprint_of_source(Text source) {
    Text archive = is_elf_file(source) ? archive_in(source) : (Text){0};
    return fingerprint_of(archive.data ? archive : source);
}

/* The caller releases the archive's holder. */
static kiln_error *start_archive(Opening *o) {
    Text file = o->source->text;
    CHECK(check_preamble(o, file));
    Text bytes = archive_in(file);
    if (!bytes.data)
        return REFUSE(o, KILN_SYNTAX_ERROR, "the exported module is truncated");
    o->draft->text_print = fingerprint_of_source(file);
    if (o->draft->text_print.low64 != preamble_number(file, PREAMBLE_CHECKSUM))
        return refuse_damaged(o);
    Allocation *holder = allocation_retain(o->source->holder);
    if (!holder) {
        if (!(holder = allocate_from(o->draft->engine->heap, bytes.length, CACHE_LINE)))
            return out_of_memory();
        bytes.data = memcpy(holder->data, bytes.data, bytes.length);
    }
    o->archive = start_reading(&o->draft->arena, holder, bytes);
    return NULL;
}

/* ---- Its levels ---- */

static size_t count_features(const char *features) {
    size_t count = 0;
    for (; *features; count++)
        take_feature(&features);
    return count;
}

/* The one that the options name, or else the first of those that use the most of this CPU. */
static kiln_error *read_level(Opening *o) {
    const char *wanted = o->source->options->cpu;
    wanted = names_this_cpu(wanted) ? NULL : wanted;
    Archive *archive = &o->archive;
    Buffer passed_over = {.arena = archive->arena};
    size_t best_at = 0, most = 0;
    for (size_t i = 0; i < o->manifest.level_count && !archive->is_damaged; i++) {
        CpuLevel level = {0};
        move_level_heading(archive, &level);
        size_t mark = begin_section(archive);
        Text lacking = cpu_lacks(level.features);
        buffer_printf(&passed_over, "%s%s", i ? ", " : "", level.name);
        if (lacking.data)
            buffer_printf(&passed_over, " (which needs %.*s)", TEXT_ARG(lacking));
        else if ((!wanted || !strcmp(wanted, level.name)) &&
                 (!best_at || count_features(level.features) > most)) {
            best_at = archive->position;
            most = count_features(level.features);
        }
        end_section(archive, mark);
    }
    if (!best_at && !archive->is_damaged)
        return REFUSE(o, KILN_UNSUPPORTED,
                      "the module has no code%s%s that this CPU can run: it was exported for %s",
                      wanted ? " for " : "", wanted ? wanted : "", buffer_text(&passed_over).data);
    archive->position = best_at;
    move_level_body(archive, o->draft, (size_t[2]){0});
    return archive->is_damaged ? refuse_damaged(o) : NULL;
}

/* ---- The load's options, which can no longer change the code ---- */

static kiln_error *check_settings(const Opening *o) {
    Settings asked = o->source->options->settings, has = o->manifest.settings;
    const char *lacking = asked.strict_fp > has.strict_fp ? "--strict-fp"
                          : asked.profile > has.profile   ? "--profile"
                          : asked.refuses_raw_accesses > has.refuses_raw_accesses
                              ? "--no-raw-accesses"
                              : NULL;
    return lacking ? REFUSE(o, KILN_BAD_ARGUMENT,
                            "the load asks for %s, but the module was exported without it", lacking)
                   : NULL;
}

static kiln_error *check_exposed(const Opening *o, Text name) {
    for (size_t i = 0; i < o->draft->exports.count; i++)
        if (text_equal(o->draft->exports.items[i].key.name, name))
            return NULL;
    return REFUSE(o, KILN_NOT_FOUND,
                  "the exported module has no function '%s'; a private one is exported only if -e "
                  "names it",
                  name.data);
}

/* Integers of one width are the same to compiled code. */
static bool is_same_element(kiln_element a, kiln_element b) {
    return a == b || (!is_float_element(a) && !is_float_element(b) &&
                      element_info(a)->bits == element_info(b)->bits);
}

static kiln_error *check_fixing(const Opening *o, const Fixing *fixing) {
    const Preset *preset = table_find_text(&o->presets, fixing->resource);
    if (!preset || !preset->is_argument)
        return REFUSE(o, KILN_BAD_ARGUMENT, "%s was not fixed when the module was exported",
                      fixing->resource.data);
    const kiln_value *was = &preset->value, *is = &fixing->value;
    if (preset->has_value == fixing->has_value && was->kind == is->kind && was->rank == is->rank &&
        is_same_element(was->element, is->element) &&
        text_equal(BYTES_OF(was->sizes), BYTES_OF(is->sizes)) &&
        text_equal(BYTES_OF(was->scalar), BYTES_OF(is->scalar)))
        return NULL;
    if (was->kind == KILN_SCALAR)
        return REFUSE(o, KILN_BAD_ARGUMENT, "%s was fixed to another %s by the export",
                      fixing->resource.data, element_name(was->element));
    char sizes[SIZES_TEXT_ROOM];
    return REFUSE(o, KILN_BAD_ARGUMENT, "%s was fixed to %s%s%ssizes %s by the export",
                  fixing->resource.data, preset->has_value ? "an array of " : "",
                  preset->has_value ? element_name(was->element) : "",
                  preset->has_value ? " of " : "", sizes_text(sizes, was->rank, was->sizes));
}

/* Whether the export left a resource or a global of that name to be bound. */
static kiln_error *check_bound(const Opening *o, Text name) {
    if (table_find_text(&o->presets, name))
        return NULL;
    for (size_t i = 0; i < o->draft->globals.count; i++) {
        const Global *global = &o->draft->globals.items[i];
        if (global->contents == CONTENTS_BOUND && text_equal(global->initial, name))
            return NULL;
    }
    return REFUSE(o, KILN_NOT_FOUND,
                  "the exported module has no resource or global '%s' that can be bound",
                  name.data);
}

/* If the load binds its name. Code never depends on what a mutable global starts as, so any of
 * those can be bound, but a constant's contents may be compiled in. */
static kiln_error *bind_global(const Opening *o, Global *global) {
    Text name = global->key.name;
    if (!global->is_listed || !global->bytes ||
        !table_find_text(&o->source->options->bindings_by_name, name))
        return NULL;
    if (!is_written_type(&global->type))
        return check_bound(o, name);
    allocation_release(global->storage);
    global->storage = NULL;
    global->contents = CONTENTS_BOUND;
    global->initial = name;
    return NULL;
}

/* Unless the host gives its own. */
static kiln_error *use_preset(const Opening *o, Global *global) {
    const kiln_load_options *options = o->source->options;
    const Preset *preset = table_find_text(&o->presets, global->initial);
    if (!preset || table_find_text(&options->bindings_by_name, global->initial))
        return NULL;
    const kiln_value *value = &preset->value;
    if (preset->is_argument && dense_bytes(value->rank, value->sizes,
                                           (int64_t)element_bytes(value->element)) != global->bytes)
        return refuse_damaged(o);
    if (table_find_text(&options->fixed, global->initial))
        return NULL;
    if (!preset->is_stored && !preset->is_argument)
        CHECK(missing_weight(o->draft->engine->heap, global->place, options, global->initial,
                             global->type.info.text));
    if (!preset->is_stored)
        return REFUSE(o, KILN_LINK_ERROR,
                      "%s was left out of the exported module, so the load must %s it",
                      preset->key.name.data, preset->is_argument ? "fix" : "bind");
    if (preset->contents.length != (size_t)global->bytes)
        return refuse_damaged(o);
    global->contents = CONTENTS_GIVEN;
    global->initial = preset->contents;
    global->storage = allocation_retain(o->archive.holder);
    return NULL;
}

static kiln_error *apply_options(Opening *o) {
    const kiln_load_options *options = o->source->options;
    for (size_t i = 0; i < o->manifest.presets.count; i++) {
        Preset *preset = &o->manifest.presets.items[i];
        preset->key = named(preset->key.name);
        table_add(&o->presets, &preset->key);
    }
    CHECK(check_settings(o));
    for (const Binding *exposed = options->exposed; exposed; exposed = exposed->next)
        CHECK(check_exposed(o, exposed->key.name));
    for (const Fixing *fixing = options->fixings; fixing; fixing = fixing->next)
        CHECK(check_fixing(o, fixing));
    for (size_t i = 0; i < o->draft->globals.count; i++)
        CHECK(bind_global(o, &o->draft->globals.items[i]));
    for (const Binding *binding = options->bindings; binding; binding = binding->next)
        if (!binding->file) /* a file may hold tensors that the module has no use for */
            CHECK(check_bound(o, binding->key.name));
    for (size_t i = 0; i < o->draft->globals.count; i++)
        if (o->draft->globals.items[i].contents == CONTENTS_BOUND)
            CHECK(use_preset(o, &o->draft->globals.items[i]));
    return NULL;
}

static Status read_module(void *data) {
    Opening *o = data;
    move_manifest(&o->archive, &o->manifest);
    o->error = read_level(o);
    return STATUS_OK;
}

static kiln_error *open_archive(Opening *o) {
    CHECK(start_archive(o));
    if (arena_guard(&o->draft->guard, read_module, o) != STATUS_OK)
        return out_of_memory();
    return o->error ? o->error : apply_options(o);
}

kiln_error *open_exported(kiln_engine *engine, const Source *source, Version **out) {
    Version *draft = *out = create_version(engine, source->name, source->options->settings);
    if (!draft)
        return out_of_memory();
    draft->is_exported = true;
    Opening opening = {source, draft, .presets.heap = engine->heap};
    kiln_error *error = open_archive(&opening);
    table_free(&opening.presets, NULL);
    allocation_release(opening.archive.holder);
    return error;
}

const kiln_value *find_fixed_argument(Arena *arena, Text file, Text resource) {
    Archive archive = start_reading(arena, &(Allocation){0}, archive_in(file));
    Manifest manifest = {0};
    move_manifest(&archive, &manifest);
    for (size_t i = 0; i < manifest.presets.count && !archive.is_damaged; i++) {
        const Preset *preset = &manifest.presets.items[i];
        if (preset->has_value && text_equal(preset->key.name, resource))
            return &preset->value;
    }
    return NULL;
}
