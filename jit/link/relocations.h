/* All that linking knows of an architecture: position-independent code in the small code model. */
#pragma once

#include "jit/cpu.h"

/* What a relocation leads to: its symbol; the same, or a stub if the symbol is outside the code;
 * or a word of the data that holds the symbol's address. */
typedef enum Route { TO_SYMBOL, TO_FUNCTION, TO_SLOT } Route;

typedef enum Measure {
    AS_ADDRESS,  /* a whole word, which only the loader can fill in */
    AS_DISTANCE, /* from the place itself */
    AS_PAGES,    /* the distance between their 4 KB pages */
    AS_LOW_BITS, /* the offset within its page */
} Measure;

typedef struct RelocationKind {
    uint32_t type;
    Route route;
    Measure measure;
    uint8_t shift, bits; /* the value loses `shift` low bits, and takes `bits` */
    uint8_t first_bit;   /* of its field in a little-endian word */
    bool is_split;       /* its two low bits go to bit 29, as in ADR and ADRP */
} RelocationKind;

typedef struct StubPatch {
    uint32_t type;
    int64_t at, addend;
} StubPatch;

typedef struct LinkRules {
    const char *portable_cpus; /* the levels that are exported by default */
    const RelocationKind *kinds;
    size_t kind_count;
    Text stub;            /* jumps through a slot */
    StubPatch patches[2]; /* that make it do so; a type of 0 is none */
} LinkRules;

/* NULL for ARCH_OTHER. */
const LinkRules *link_rules(Architecture architecture);
/* NULL if there is none. */
const RelocationKind *find_relocation(const LinkRules *rules, uint32_t type);
/* Makes the field at `bytes`, whose address is `place`, lead to `target`. False if it cannot. */
MUST_USE bool relocate(const RelocationKind *kind, char *bytes, int64_t place, int64_t target);
