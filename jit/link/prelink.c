/* The text holds each section that is never written, then the stubs. The data holds the slots, then
 * the other sections, of which those that start as zeros come last. */
#include "jit/link/prelink.h"

#include "jit/link/elf.h"
#include "jit/link/relocations.h"
#include "jit/runtime/features.h"

enum { MAX_ALIGNMENT = 4096, STUB_ALIGNMENT = 16, SLOT_BYTES = 8, NOT_PLACED = -1 };

Status make_portable(Context *context, Arena *arena, Cpu *cpu) {
    if (!link_rules(cpu->architecture))
        return error_at(context, STATUS_UNSUPPORTED, (Location){0},
                        "modules are exported only for x86-64 and AArch64");
    Buffer kept = {.arena = arena};
    for (const char *rest = cpu->features; *rest;) {
        Text feature = take_feature(&rest);
        if (cpu->architecture != HOST_ARCHITECTURE || can_detect(feature))
            buffer_printf(&kept, "%s%.*s", kept.length ? "," : "", TEXT_ARG(feature));
    }
    cpu->features = buffer_text(&kept).data;
    cpu->name = arena_string(arena, text_of(cpu->name));
    cpu->lacking = NULL;
    return STATUS_OK;
}

/* Every address here counts from the start of the text. */
typedef struct Referent {
    const char *name;
    const int64_t *section; /* the address of the one that defines it; NULL if it is outside */
    int64_t offset;         /* within that */
    int64_t slot, stub;     /* indices from 1; 0 if it has none */
} Referent;

typedef struct LinkInput {
    Text object;
    const Elf64_Shdr *sections;
    size_t section_count;
    int64_t *addresses;   /* of each section, or NOT_PLACED */
    Referent **referents; /* of each symbol */
} LinkInput;

typedef LIST(Referent *) Referents;

typedef struct Prelinker {
    Context *context;
    const LinkRules *rules;
    LIST(LinkInput) inputs;
    Map globals; /* from an interned name to its Referent */
    Referents slots, stubs;
    int64_t stubs_at, data_at;
    Arena *arena;
    Prelinked *out;
} Prelinker;

typedef enum Segment { IN_TEXT, IN_DATA, IN_ZEROS, LEFT_OUT } Segment;

/* No exception passes through kiln's code, so it needs no tables for unwinding. */
static Segment segment_of(const LinkInput *input, const Elf64_Shdr *section) {
    if (!(section->sh_flags & SHF_ALLOC) ||
        strcmp(elf_section_name(input->object, section), ".eh_frame") == 0)
        return LEFT_OUT;
    if (section->sh_type == SHT_NOBITS)
        return IN_ZEROS;
    return section->sh_flags & SHF_WRITE ? IN_DATA : IN_TEXT;
}

static void add_input(Prelinker *p, Text object) {
    Arena *scratch = p->context->scratch;
    ElfSymbols symbols = elf_symbols(object);
    LinkInput input = {object, .referents = NEW_ARRAY(scratch, Referent *, symbols.count)};
    input.sections = elf_sections(object, &input.section_count);
    input.addresses = NEW_ARRAY(scratch, int64_t, input.section_count);
    for (size_t i = 0; i < input.section_count; i++)
        input.addresses[i] = NOT_PLACED;
    for (size_t i = 0; i < symbols.count; i++) {
        const Elf64_Sym *symbol = &symbols.items[i];
        const char *name = intern(p->context, text_of(elf_name(symbols, i)));
        bool is_local = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
        Referent *referent = is_local ? NULL : map_get(&p->globals, name);
        if (!referent)
            referent = NEW(scratch, Referent);
        if (!is_local)
            map_put(&p->globals, name, referent);
        referent->name = name;
        if (symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < input.section_count) {
            referent->section = &input.addresses[symbol->st_shndx];
            referent->offset = (int64_t)symbol->st_value;
        }
        input.referents[i] = referent;
    }
    PUSH(scratch, &p->inputs, input);
}

typedef Status (*RelocationVisitor)(Prelinker *p, const RelocationKind *kind, int64_t place,
                                    Referent *referent, int64_t addend);

static Status visit_relocations_of(Prelinker *p, const LinkInput *input, const Elf64_Shdr *table,
                                   RelocationVisitor visit) {
    const Elf64_Rela *first = (const Elf64_Rela *)(input->object.data + table->sh_offset);
    for (const Elf64_Rela *r = first; r < first + table->sh_size / sizeof *r; r++) {
        const RelocationKind *kind = find_relocation(p->rules, ELF64_R_TYPE(r->r_info));
        if (!kind)
            return error_at(p->context, STATUS_INTERNAL, (Location){0},
                            "cannot link a relocation of type %d", (int)ELF64_R_TYPE(r->r_info));
        TRY(visit(p, kind, input->addresses[table->sh_info] + (int64_t)r->r_offset,
                  input->referents[ELF64_R_SYM(r->r_info)], r->r_addend));
    }
    return STATUS_OK;
}

static Status visit_relocations(Prelinker *p, RelocationVisitor visit) {
    for (const LinkInput *in = p->inputs.items; in < p->inputs.items + p->inputs.count; in++)
        for (const Elf64_Shdr *s = in->sections; s < in->sections + in->section_count; s++)
            if (s->sh_type == SHT_RELA && segment_of(in, &in->sections[s->sh_info]) != LEFT_OUT)
                TRY(visit_relocations_of(p, in, s, visit));
    return STATUS_OK;
}

static Status reserve_indirections(Prelinker *p, const RelocationKind *kind, int64_t place UNUSED,
                                   Referent *referent, int64_t addend UNUSED) {
    bool needs_stub = kind->route == TO_FUNCTION && !referent->section;
    if (needs_stub && !referent->stub) {
        PUSH(p->context->scratch, &p->stubs, referent);
        referent->stub = (int64_t)p->stubs.count;
    }
    if ((needs_stub || kind->route == TO_SLOT) && !referent->slot) {
        PUSH(p->context->scratch, &p->slots, referent);
        referent->slot = (int64_t)p->slots.count;
    }
    return STATUS_OK;
}

static int64_t aligned(int64_t address, int64_t alignment) {
    return ceil_div_i64(address, alignment) * alignment;
}

static Status place_sections(Prelinker *p, Segment segment, int64_t *end) {
    for (const LinkInput *in = p->inputs.items; in < p->inputs.items + p->inputs.count; in++) {
        for (size_t i = 0; i < in->section_count; i++) {
            const Elf64_Shdr *section = &in->sections[i];
            if (segment_of(in, section) != segment)
                continue;
            if (section->sh_addralign > MAX_ALIGNMENT || *end + section->sh_size > INT32_MAX)
                return error_at(p->context, STATUS_LIMIT, (Location){0},
                                "an exported module's code and llvm globals are limited to 2 GB, "
                                "and to an alignment of %d bytes",
                                MAX_ALIGNMENT);
            in->addresses[i] = aligned(*end, max_i64((int64_t)section->sh_addralign, 1));
            *end = in->addresses[i] + (int64_t)section->sh_size;
        }
    }
    return STATUS_OK;
}

static int64_t stub_address(const Prelinker *p, int64_t index) {
    return p->stubs_at + (index - 1) * (int64_t)p->rules->stub.length;
}

static int64_t slot_address(const Prelinker *p, int64_t index) {
    return p->data_at + (index - 1) * SLOT_BYTES;
}

static Status lay_out(Prelinker *p) {
    int64_t end = 0;
    TRY(place_sections(p, IN_TEXT, &end));
    p->stubs_at = aligned(end, STUB_ALIGNMENT);
    size_t text_bytes = (size_t)stub_address(p, (int64_t)p->stubs.count + 1);
    p->data_at = (int64_t)data_offset(text_bytes);
    end = slot_address(p, (int64_t)p->slots.count + 1);
    TRY(place_sections(p, IN_DATA, &end));
    size_t data_bytes = (size_t)(end - p->data_at);
    TRY(place_sections(p, IN_ZEROS, &end));
    *p->out = (Prelinked){{NEW_ARRAY(p->arena, char, text_bytes), text_bytes},
                          {NEW_ARRAY(p->arena, char, data_bytes), data_bytes},
                          .zeroed_bytes = end - p->data_at - (int64_t)data_bytes};
    return STATUS_OK;
}

static char *bytes_at(const Prelinker *p, int64_t address) {
    return address < p->data_at ? (char *)p->out->text.data + address
                                : (char *)p->out->data.data + (address - p->data_at);
}

static void add_fixup(Prelinker *p, int64_t place, const Referent *referent, int64_t addend) {
    Fixup fixup = {place - p->data_at, "", addend};
    if (referent->section)
        fixup.addend += *referent->section + referent->offset;
    else
        fixup.symbol = arena_string(p->arena, text_of(referent->name));
    PUSH(p->arena, &p->out->fixups, fixup);
}

static Status apply_relocation(Prelinker *p, const RelocationKind *kind, int64_t place,
                               Referent *referent, int64_t addend) {
    if (kind->measure == AS_ADDRESS && place >= p->data_at) {
        add_fixup(p, place, referent, addend);
        return STATUS_OK;
    }
    int64_t target = kind->route == TO_SLOT       ? slot_address(p, referent->slot)
                     : referent->section          ? *referent->section + referent->offset
                     : kind->route == TO_FUNCTION ? stub_address(p, referent->stub)
                                                  : NOT_PLACED;
    if (kind->measure == AS_ADDRESS || target == NOT_PLACED ||
        !relocate(kind, bytes_at(p, place), place, target + addend))
        return error_at(p->context, STATUS_INTERNAL, (Location){0},
                        "a relocation of type %" PRIu32 " cannot reach '%s'", kind->type,
                        referent->name);
    return STATUS_OK;
}

static Status write_indirections(Prelinker *p) {
    const LinkRules *rules = p->rules;
    for (size_t i = 0; i < p->slots.count; i++)
        add_fixup(p, slot_address(p, p->slots.items[i]->slot), p->slots.items[i], 0);
    for (size_t i = 0; i < p->stubs.count; i++) {
        int64_t at = stub_address(p, p->stubs.items[i]->stub);
        memcpy(bytes_at(p, at), rules->stub.data, rules->stub.length);
        for (size_t k = 0; k < COUNT_OF(rules->patches) && rules->patches[k].type; k++)
            TRY(apply_relocation(p, find_relocation(rules, rules->patches[k].type),
                                 at + rules->patches[k].at, p->stubs.items[i],
                                 rules->patches[k].addend));
    }
    return STATUS_OK;
}

static void take_in(Prelinker *p, const LinkInput *input, bool for_debugger) {
    for (size_t i = 0; i < input->section_count; i++) {
        const Elf64_Shdr *section = &input->sections[i];
        if (segment_of(input, section) <= IN_DATA && section->sh_size)
            memcpy(bytes_at(p, input->addresses[i]), input->object.data + section->sh_offset,
                   section->sh_size);
    }
    ElfSymbols symbols = elf_symbols(input->object);
    for (size_t i = 0; i < symbols.count; i++) {
        const Elf64_Sym *symbol = &symbols.items[i];
        if (defines_function(symbol))
            PUSH(p->arena, &p->out->functions,
                 (PlacedFunction){arena_string(p->arena, text_of(elf_name(symbols, i))),
                                  input->addresses[symbol->st_shndx] + (int64_t)symbol->st_value,
                                  (int64_t)symbol->st_size,
                                  ELF64_ST_BIND(symbol->st_info) != STB_LOCAL});
    }
    const Elf64_Sym *landmark = find_landmark(symbols);
    if (for_debugger && landmark)
        PUSH(p->arena, &p->out->debug_sources,
             (DebugSource){input->object, (int64_t)code_address_at(input->object),
                           input->addresses[landmark->st_shndx]});
}

Status prelink(Context *context, Arena *arena, Architecture architecture, CompiledPieces objects,
               bool for_debugger, Prelinked *out) {
    if (!objects.count)
        return STATUS_OK;
    Prelinker p = {context, link_rules(architecture), .globals.arena = context->scratch,
                   .arena = arena, .out = out};
    for (size_t i = 0; i < objects.count; i++)
        add_input(&p, objects.items[i]);
    TRY(visit_relocations(&p, reserve_indirections));
    TRY(lay_out(&p));
    for (size_t i = 0; i < p.inputs.count; i++)
        take_in(&p, &p.inputs.items[i], for_debugger);
    TRY(write_indirections(&p));
    return visit_relocations(&p, apply_relocation);
}
