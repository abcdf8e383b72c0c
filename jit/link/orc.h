/* Puts objects into executable memory, through LLVM's ORC. One thread at a time uses a linker. */
#pragma once

#include "jit/link/request.h"

typedef struct Linker Linker;
/* The linked code of one version of a module. */
typedef struct Image Image;

MUST_USE kiln_error *linker_create(const Heap *heap, Linker **out);
void linker_destroy(Linker *linker);

/* Each object is aligned to 8 bytes. */
MUST_USE kiln_error *link_image(Linker *linker, LinkRequest *request, const Text *objects,
                                size_t object_count, Image **out);
void unlink_image(Linker *linker, Image *image);
