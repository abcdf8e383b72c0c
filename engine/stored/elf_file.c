#include "engine/stored/elf_file.h"

#include "engine/stored/preamble.h"

#include <elf.h>

/* The symbols are in the second section. The last holds the names of both sections and symbols. */
enum { OTHER_SECTION = 1, MAIN_SECTION, SYMBOL_SECTION, NAME_SECTION, SECTION_COUNT };

typedef struct FileStart {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    char padding[PREAMBLE_AT - sizeof(Elf64_Ehdr) - sizeof(Elf64_Phdr)];
} FileStart;

typedef struct ElfWriter {
    Arena *arena;
    const ElfContents *contents;
    FileStart *start;
    Elf64_Shdr *sections;
    Buffer names;
} ElfWriter;

static uint32_t add_name(ElfWriter *w, const char *name) {
    size_t at = w->names.length;
    buffer_append(&w->names, (Text){name, strlen(name) + 1});
    return (uint32_t)at;
}

static Elf64_Shdr *set_section(ElfWriter *w, size_t index, const char *name, uint32_t type,
                               size_t at, size_t bytes) {
    w->sections[index] =
        (Elf64_Shdr){add_name(w, name), type, .sh_offset = at, .sh_size = bytes, .sh_addralign = 1};
    return &w->sections[index];
}

static void add_contents(ElfWriter *w, size_t index, const char *name, size_t at, size_t bytes) {
    Elf64_Shdr *section = set_section(w, index, name, SHT_PROGBITS, PREAMBLE_AT + at, bytes);
    section->sh_flags = SHF_ALLOC;
    section->sh_addralign = CACHE_LINE;
    section->sh_addr = w->start->header.e_type == ET_DYN ? section->sh_offset : 0;
}

static ElfWriter start_file(Arena *arena, const ElfContents *contents, uint16_t type) {
    ElfWriter w = {arena, contents, NEW(arena, FileStart),
                   NEW_ARRAY(arena, Elf64_Shdr, SECTION_COUNT), .names.arena = arena};
    w.start->header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = type,
        .e_machine = contents->machine,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTION_COUNT,
        .e_shstrndx = NAME_SECTION};
    add_name(&w, "");
    return w;
}

static Text list_symbols(ElfWriter *w) {
    bool is_shared = w->start->header.e_type == ET_DYN;
    size_t count = w->contents->symbols.count;
    Elf64_Sym *symbols = NEW_ARRAY(w->arena, Elf64_Sym, count + 1);
    for (size_t i = 0; i < count; i++) {
        const FileSymbol *symbol = &w->contents->symbols.items[i];
        symbols[i + 1] =
            (Elf64_Sym){.st_name = add_name(w, symbol->name),
                        .st_info = ELF64_ST_INFO(STB_GLOBAL, is_shared ? STT_FUNC : STT_OBJECT),
                        .st_shndx = MAIN_SECTION,
                        .st_value = symbol->at + (is_shared ? PREAMBLE_AT : 0),
                        .st_size = symbol->bytes};
    }
    return (Text){(const char *)symbols, (count + 1) * sizeof *symbols};
}

/* The contents are a whole number of words, and the names are padded to one. */
static Pieces finish_file(ElfWriter *w) {
    Pieces file = {0};
    PUSH(w->arena, &file, (Text){(const char *)w->start, sizeof *w->start});
    for (size_t i = 0; i < w->contents->pieces.count; i++)
        PUSH(w->arena, &file, w->contents->pieces.items[i]);
    Text symbols = list_symbols(w);
    Elf64_Shdr *table =
        set_section(w, SYMBOL_SECTION, ".symtab", SHT_SYMTAB, bytes_in(file), symbols.length);
    table->sh_link = NAME_SECTION;
    table->sh_info = 1;
    table->sh_addralign = sizeof(uint64_t);
    table->sh_entsize = sizeof(Elf64_Sym);
    PUSH(w->arena, &file, symbols);
    Elf64_Shdr *names = set_section(w, NAME_SECTION, ".strtab", SHT_STRTAB, bytes_in(file), 0);
    while (w->names.length % sizeof(uint64_t))
        add_name(w, "");
    names->sh_size = w->names.length;
    PUSH(w->arena, &file, buffer_text(&w->names));
    w->start->header.e_shoff = bytes_in(file);
    PUSH(w->arena, &file, (Text){(const char *)w->sections, SECTION_COUNT * sizeof(Elf64_Shdr)});
    return file;
}

Pieces shared_object_of(Arena *arena, const ElfContents *contents) {
    ElfWriter w = start_file(arena, contents, ET_DYN);
    size_t bytes = bytes_in(contents->pieces);
    w.start->header.e_phoff = offsetof(FileStart, segment);
    w.start->header.e_phentsize = sizeof(Elf64_Phdr);
    w.start->header.e_phnum = 1;
    w.start->segment = (Elf64_Phdr){PT_LOAD, PF_R | PF_X, .p_filesz = PREAMBLE_AT + bytes,
                                    .p_memsz = PREAMBLE_AT + bytes, .p_align = 4096};
    add_contents(&w, OTHER_SECTION, ".kiln", 0, contents->code_at);
    add_contents(&w, MAIN_SECTION, ".text", contents->code_at, bytes - contents->code_at);
    w.sections[MAIN_SECTION].sh_flags |= SHF_EXECINSTR;
    return finish_file(&w);
}

Pieces relocatable_object_of(Arena *arena, const ElfContents *contents) {
    ElfWriter w = start_file(arena, contents, ET_REL);
    /* Without this section, the program that it joins would get an executable stack. */
    set_section(&w, OTHER_SECTION, ".note.GNU-stack", SHT_PROGBITS, PREAMBLE_AT, 0);
    add_contents(&w, MAIN_SECTION, ".rodata", 0, bytes_in(contents->pieces));
    return finish_file(&w);
}
