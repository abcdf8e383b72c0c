/* Both tables probe linearly and stay at most half full. */
#include "dialects/core/support/map.h"

#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

typedef struct MapSlot {
    const void *key, *value;
} MapSlot;

typedef struct HashSlot {
    uint64_t hash;
    const void *item;
} HashSlot;

/* Keys that lie close together get slots that do, since they tend to be looked up together. */
static MapSlot *slot_of(const Map *map, const void *key) {
    uintptr_t address = (uintptr_t)key;
    size_t at = (size_t)(((address >> 11) * 0x9e3779b97f4a7c15U >> 32) + (address >> 7));
    for (;; at++) {
        MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

void *map_get(const Map *map, const void *key) {
    return map->count ? (void *)slot_of(map, key)->value : NULL;
}

static void grow_map(Map *map) {
    Map grown = *map;
    grown.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
    grown.slots = NEW_ARRAY(map->arena, MapSlot, grown.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            *slot_of(&grown, map->slots[i].key) = map->slots[i];
    *map = grown;
}

void map_put(Map *map, const void *key, const void *value) {
    assert(key);
    if (2 * map->count >= map->capacity)
        grow_map(map);
    MapSlot *slot = slot_of(map, key);
    map->count += !slot->key;
    *slot = (MapSlot){key, value};
}

bool map_add(Map *map, const void *key) {
    bool is_new = !map_get(map, key);
    if (is_new)
        map_put(map, key, key);
    return is_new;
}

void *map_entry(Map *map, const void *key, size_t size) {
    void *entry = map_get(map, key);
    if (!entry)
        map_put(map, key, entry = arena_allocate(map->arena, 1, size));
    return entry;
}

void *set_find(const HashSet *set, uint64_t hash, Matches matches, const void *key) {
    for (size_t at = hash; set->count; at++) {
        const HashSlot *slot = &set->slots[at & (set->capacity - 1)];
        if (!slot->item || (slot->hash == hash && matches(slot->item, key)))
            return (void *)slot->item;
    }
    return NULL;
}

static void place(HashSet *set, HashSlot slot) {
    size_t at = slot.hash;
    while (set->slots[at & (set->capacity - 1)].item)
        at++;
    set->slots[at & (set->capacity - 1)] = slot;
}

void set_add(HashSet *set, uint64_t hash, const void *item) {
    if (2 * set->count >= set->capacity) {
        HashSet grown = *set;
        grown.capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
        grown.slots = NEW_ARRAY(set->arena, HashSlot, grown.capacity);
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i].item)
                place(&grown, set->slots[i]);
        *set = grown;
    }
    place(set, (HashSlot){hash, item});
    set->count++;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length) {
    return length ? XXH3_64bits_withSeed(bytes, length, seed) : seed;
}
