#include "jit/link/request.h"

#include "jit/link/support.h"

#include <stdlib.h>

static int by_name(const void *a, const void *b) {
    return strcmp(((const LinkSymbol *)a)->name, ((const LinkSymbol *)b)->name);
}

void sort_symbols(LinkSymbols symbols) {
    if (symbols.count)
        qsort(symbols.items, symbols.count, sizeof *symbols.items, by_name);
}

LinkSymbol *find_sorted(LinkSymbols symbols, const char *name) {
    LinkSymbol key = {.name = name};
    return symbols.count ? bsearch(&key, symbols.items, symbols.count, sizeof key, by_name) : NULL;
}

void *address_outside(const LinkRequest *request, const char *name) {
    const LinkSymbol *given = find_sorted(request->given, name);
    return given ? given->address : find_support_routine(request->libm, name);
}

void *linked_address(const LinkRequest *request, const char *name) {
    return find_sorted(request->wanted, name)->address;
}
