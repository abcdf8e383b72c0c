/* Reads the sections and symbols of an object that kiln compiled. */
#pragma once

#include "jit/cpu.h"

#include <elf.h>

static inline uint16_t elf_machine(Architecture architecture) {
    return architecture == ARCH_X86_64    ? EM_X86_64
           : architecture == ARCH_AARCH64 ? EM_AARCH64
                                          : EM_NONE;
}

typedef struct ElfSymbols {
    const Elf64_Sym *items;
    size_t count;
    const char *names;
} ElfSymbols;

/* `object` is aligned to 8 bytes. */
Elf64_Shdr *elf_sections(Text object, size_t *count);
const char *elf_section_name(Text object, const Elf64_Shdr *section);
ElfSymbols elf_symbols(Text object);

static inline const char *elf_name(ElfSymbols symbols, size_t i) {
    return symbols.names + symbols.items[i].st_name;
}

static inline bool defines_function(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

/* A function whose linked address gives away where the object's code is; or NULL. */
const Elf64_Sym *find_landmark(ElfSymbols symbols);
/* The offset of the word in which an object with a landmark says where its code is. */
size_t code_address_at(Text object);
