/* Puts objects into executable memory, through LLVM's ORC. One thread at a time uses a linker. */
#pragma once

#include "jit/runtime/error.h"

typedef struct Linker Linker;
/* The linked code of one version of a module. */
typedef struct Image Image;

typedef struct LinkSymbol {
    const char *name;
    void *address;
} LinkSymbol;

typedef LIST(LinkSymbol) LinkSymbols;

typedef struct LinkRequest {
    const char *name;    /* of the module */
    const Text *objects; /* each aligned to 8 bytes */
    size_t object_count;
    LinkSymbols given;  /* beside the support routines */
    LinkSymbols wanted; /* by name; linking sorts both lists */
    bool for_debugger, for_profiler;
} LinkRequest;

MUST_USE kiln_error *linker_create(const Heap *heap, Linker **out);
void linker_destroy(Linker *linker);

/* A function of libm's, or NULL. Any thread may ask. */
void *libm_function(const Linker *linker, const char *name);

MUST_USE kiln_error *link_image(Linker *linker, LinkRequest *request, Image **out);
/* Of a symbol that the request wanted. */
void *linked_address(const LinkRequest *request, const char *name);
void unlink_image(Linker *linker, Image *image);
