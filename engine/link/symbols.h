/* The names through which modules call each other. The engine's lock guards all but `home`. */
#pragma once

#include "engine/version.h"

typedef struct Symbol {
    Named key;
    size_t references;               /* from the exports and imports of every version */
    LIST_HEAD(, Export) definitions; /* in current versions */
    LIST_HEAD(, Import) importers;   /* likewise, and bound to a module */
    Timeline home;                   /* the module that importers reach */
} Symbol;

bool is_exported(const kiln_engine *engine, Text name);

MUST_USE bool acquire_symbols(Version *version);
void release_symbols(Version *version);

/* A change of modules is tried by withdrawing the old versions and entering the new, and undone by
 * the reverse. No call sees either. Each accepts NULL. */
void enter_exports(Version *version);
void enter_imports(Version *version);
void withdraw_exports(Version *version);
void withdraw_imports(Version *version);

/* Decides which imports are another module's, and checks the others. */
MUST_USE kiln_error *bind_imports(Version *version);
/* Checks each call between modules that concerns the version, and reserves what publishing needs.
 */
MUST_USE kiln_error *check_symbols(const Version *version);
void publish_symbols(const Version *version, uint64_t since, uint64_t oldest);
