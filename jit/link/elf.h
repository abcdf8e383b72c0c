/* Reads the symbols of an object that kiln compiled. */
#pragma once

#include "dialects/core/support/base.h"

#include <elf.h>

typedef struct ElfSymbols {
    const Elf64_Sym *items;
    size_t count;
    const char *names;
} ElfSymbols;

/* `object` is aligned to 8 bytes. */
Elf64_Shdr *elf_sections(Text object, size_t *count);
ElfSymbols elf_symbols(Text object);

static inline const char *elf_name(ElfSymbols symbols, size_t i) {
    return symbols.names + symbols.items[i].st_name;
}
