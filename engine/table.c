#include "engine/table.h"

#include "dialects/core/support/map.h"

Named named(Text name) { return (Named){name, hash_bytes(0, name.data, name.length), NULL}; }

void *new_named(const Heap *heap, size_t size, Text name) {
    char *item = heap_zeroed(heap, 1, size + name.length + 1);
    if (item)
        *(Named *)item = named((Text){memcpy(item + size, name.data, name.length), name.length});
    return item;
}

static Named **bucket_of(const Table *table, uint64_t hash) {
    return table->buckets ? &table->buckets[hash & table->mask] : (Named **)&table->only_bucket;
}

void *table_find(const Table *table, const Named *key) {
    Named *item = *bucket_of(table, key->hash);
    while (item && (item->hash != key->hash || !text_equal(item->name, key->name)))
        item = item->next;
    return item;
}

void *table_find_text(const Table *table, Text name) {
    Named key = named(name);
    return table_find(table, &key);
}

static void chain(Table *table, Named *item) {
    Named **bucket = bucket_of(table, item->hash);
    item->next = *bucket;
    *bucket = item;
}

/* With no memory, the chains just get longer. */
static void try_to_grow(Table *table) {
    Table old = *table;
    size_t count = 8 * (old.mask + 1);
    Named **buckets = (Named **)heap_zeroed(table->heap, count, sizeof *buckets);
    if (!buckets)
        return;
    table->buckets = buckets;
    table->mask = count - 1;
    for (size_t i = 0; i <= old.mask; i++) {
        for (Named *item = *bucket_of(&old, i), *next; item; item = next) {
            next = item->next;
            chain(table, item);
        }
    }
    heap_release(table->heap, (void *)old.buckets);
}

void table_add(Table *table, Named *item) {
    if (++table->count > 2 * (table->mask + 1))
        try_to_grow(table);
    chain(table, item);
}

void table_remove(Table *table, Named *item) {
    Named **link = bucket_of(table, item->hash);
    while (*link != item)
        link = &(*link)->next;
    *link = item->next;
    table->count--;
}

void table_free(Table *table, void (*release)(const Heap *heap, void *item)) {
    for (size_t i = 0; release && i <= table->mask; i++) {
        for (Named *item = *bucket_of(table, i), *next; item; item = next) {
            next = item->next;
            release(table->heap, item);
        }
    }
    heap_release(table->heap, (void *)table->buckets);
    *table = (Table){.heap = table->heap};
}
