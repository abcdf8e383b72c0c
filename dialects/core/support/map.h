/* Hash tables in an arena. Neither can be iterated, so no output depends on an address. */
#pragma once

#include "dialects/core/support/arena.h"

/* From pointers to pointers. Starts as {.arena = arena}. */
typedef struct Map {
    Arena *arena;
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

/* NULL for an absent key; putting NULL makes a key absent. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, const void *value);
/* For a map that is used as a set. Says whether the key is new. */
bool map_add(Map *map, const void *key);
/* The T that the key leads to, which starts zeroed. */
#define MAP_ENTRY(map, key, T) ((T *)map_entry(map, key, sizeof(T)))
void *map_entry(Map *map, const void *key, size_t size);

/* A set of items that the caller hashes and compares. Starts as {.arena = arena}. */
typedef struct HashSet {
    Arena *arena;
    struct HashSlot *slots;
    size_t count, capacity;
} HashSet;

typedef bool (*Matches)(const void *item, const void *key);

void *set_find(const HashSet *set, uint64_t hash, Matches matches, const void *key);
void set_add(HashSet *set, uint64_t hash, const void *item);

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length);
