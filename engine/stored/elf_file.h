/* Wraps bytes as an ELF file that the usual tools understand. They begin at PREAMBLE_AT. */
#pragma once

#include "engine/stored/archive.h"

typedef struct FileSymbol {
    const char *name;
    size_t at, bytes; /* within the contents */
} FileSymbol;

typedef struct ElfContents {
    uint16_t machine;
    Pieces pieces;
    size_t code_at; /* of a shared object, whose contents from here on are instructions */
    LIST(FileSymbol) symbols;
} ElfContents;

/* One segment holds the headers and the contents, so that `strip` moves nothing. */
Pieces shared_object_of(Arena *arena, const ElfContents *contents);
/* The contents are read-only data. */
Pieces relocatable_object_of(Arena *arena, const ElfContents *contents);
