/* A table by name, of items that begin with a Named. Adding to it cannot fail. */
#pragma once

#include "dialects/core/support/heap.h"

typedef struct Named {
    Text name; /* ends in NUL */
    uint64_t hash;
    struct Named *next;
} Named;

/* Starts as {.heap = heap}. */
typedef struct Table {
    const Heap *heap;
    Named **buckets, *only_bucket;
    size_t mask, count;
} Table;

Named named(Text name);
/* A zeroed item of `size` bytes with its own copy of the name, for heap_release; or NULL. */
MUST_USE void *new_named(const Heap *heap, size_t size, Text name);

void *table_find(const Table *table, const Named *key);
void *table_find_text(const Table *table, Text name);
void table_add(Table *table, Named *item);
void table_remove(Table *table, Named *item);
/* Gives each item to `release`, if that is not NULL. */
void table_free(Table *table, void (*release)(const Heap *heap, void *item));
