/* A hash map from byte strings to pointers. It cannot be iterated, so its order never shows. */
#ifndef GLL_UTIL_MAP_H
#define GLL_UTIL_MAP_H

#include "util/arena.h"

#include <stdint.h>

/* A zeroed map is empty. Keys are not copied: they must outlive the map. */
typedef struct util_map {
    struct util_map_entry *entries;
    uint32_t count;
    uint32_t capacity;
} util_map;

/* The value of a key, or null. */
void *gll_map_find(const util_map *map, const void *key, size_t length);

/* Where a key's value is kept, which holds null for a new key. Valid until the next call. */
void **gll_map_entry(util_arena *arena, util_map *map, const void *key, size_t length);

/* The same for a key that does not last, such as an address in a local: a new one is copied. */
void **gll_map_copied_entry(util_arena *arena, util_map *map, const void *key, size_t length);

#endif
