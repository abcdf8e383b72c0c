/* What is asked of either linker: ORC (orc.h), or the loader of prelinked code (loader.h). */
#pragma once

#include "jit/runtime/error.h"

typedef struct LinkSymbol {
    const char *name;
    void *address;
} LinkSymbol;

typedef LIST(LinkSymbol) LinkSymbols;

typedef struct LinkRequest {
    const char *name;   /* of the module */
    void *libm;         /* from dlopen */
    LinkSymbols given;  /* beside the support routines */
    LinkSymbols wanted; /* by name; a linker needs both lists sorted */
    bool for_debugger, for_profiler;
} LinkRequest;

void sort_symbols(LinkSymbols symbols);
/* NULL if there is none. */
LinkSymbol *find_sorted(LinkSymbols symbols, const char *name);

/* Of a symbol that the request gives, or else of a support routine; or NULL. */
void *address_outside(const LinkRequest *request, const char *name);
/* Of a symbol that the request wanted. */
void *linked_address(const LinkRequest *request, const char *name);
