/* Puts prelinked code into executable memory. It needs no LLVM, and knows no architecture. */
#pragma once

#include "jit/link/request.h"

/* Sets a word of the data to the address of a symbol, plus the addend. */
typedef struct Fixup {
    int64_t at;         /* from the start of the data */
    const char *symbol; /* "" for the start of the text */
    int64_t addend;
} Fixup;

typedef struct PlacedFunction {
    const char *symbol;
    int64_t at, bytes; /* in the text */
    bool is_global;
} PlacedFunction;

/* One of the objects that were linked, which gdb reads for its debug information. */
typedef struct DebugSource {
    Text object;
    int64_t address_at; /* the word of the object that is to hold the address of its code */
    int64_t code_at;    /* in the text */
} DebugSource;

/* Objects that have been linked to each other (see prelink.h), and that can run at any address. In
 * memory, the data begins at data_offset() from the text, and the zeroed bytes follow it. */
typedef struct Prelinked {
    Text text, data;
    int64_t zeroed_bytes;
    LIST(Fixup) fixups;
    LIST(PlacedFunction) functions;
    LIST(DebugSource) debug_sources;
} Prelinked;

/* A multiple of the largest page that Linux has on either architecture. */
static inline size_t data_offset(size_t text_bytes) { return text_bytes + -text_bytes % 65536; }

/* Whether each of its offsets, of which none is negative, lies within what it is an offset into. */
bool stays_in_bounds(const Prelinked *code);

/* Prelinked code in memory. */
typedef struct LoadedCode LoadedCode;

MUST_USE kiln_error *load_prelinked(const Heap *heap, LinkRequest *request, const Prelinked *code,
                                    LoadedCode **out);
/* Accepts NULL. */
void unload_prelinked(const Heap *heap, LoadedCode *loaded);
