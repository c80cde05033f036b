/* The growth policy of arrays. */
#include "util/array.h"

void *gll_array_grow(util_arena *arena, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size)
{
    size_t larger = UTIL_MAX(needed, UTIL_MAX((size_t)*capacity * 2, 8));
    items =
        gll_arena_grow(arena, items, *capacity * item_size, util_array_bytes(item_size, larger));
    *capacity = (uint32_t)larger; /* the arena refuses any size that would not fit */
    return items;
}
