#include "jit/link/elf.h"

Elf64_Shdr *elf_sections(Text object, size_t *count) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.data;
    *count = header->e_shnum;
    return (Elf64_Shdr *)(object.data + header->e_shoff);
}

const char *elf_section_name(Text object, const Elf64_Shdr *section) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.data;
    const Elf64_Shdr *names = &elf_sections(object, &(size_t){0})[header->e_shstrndx];
    return object.data + names->sh_offset + section->sh_name;
}

ElfSymbols elf_symbols(Text object) {
    size_t count;
    const Elf64_Shdr *sections = elf_sections(object, &count);
    for (const Elf64_Shdr *table = sections; table < sections + count; table++)
        if (table->sh_type == SHT_SYMTAB)
            return (ElfSymbols){(const Elf64_Sym *)(object.data + table->sh_offset),
                                table->sh_size / sizeof(Elf64_Sym),
                                object.data + sections[table->sh_link].sh_offset};
    return (ElfSymbols){0};
}

const Elf64_Sym *find_landmark(ElfSymbols symbols) {
    for (const Elf64_Sym *symbol = symbols.items; symbol < symbols.items + symbols.count; symbol++)
        if (defines_function(symbol) && ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL)
            return symbol;
    return NULL;
}

size_t code_address_at(Text object) {
    const Elf64_Shdr *sections = elf_sections(object, &(size_t){0});
    const Elf64_Shdr *code = &sections[find_landmark(elf_symbols(object))->st_shndx];
    return (size_t)((const char *)&code->sh_addr - object.data);
}
