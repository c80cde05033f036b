/* Open addressing with linear probing, at most half full. */
#include "util/map.h"

#include "util/bits.h"

typedef struct util_map_entry {
    const void *key; /* null in a free entry */
    void *value;
    uint32_t length;
    uint32_t hash;
} util_map_entry;

/* Multiplies by 2^64 over the golden ratio, and folds the well-mixed high half into the low one. */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 32);
}

static uint64_t four_bytes(const unsigned char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint32_t hash_bytes(const unsigned char *bytes, size_t length)
{
    uint64_t hash = length;
    for (uint64_t word; length > sizeof word; length -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    /* Eight bytes at most are left. Reads that overlap cover them without a loop. */
    uint64_t rest = 0;
    if (length >= 4)
        rest = four_bytes(bytes) << 32 | four_bytes(bytes + length - 4);
    else if (length > 0)
        rest = bytes[0] << 16 | bytes[length / 2] << 8 | bytes[length - 1];
    return (uint32_t)(mix(hash, rest) >> 32);
}

static inline util_map_entry *probe(const util_map *map, const void *key, size_t length,
                                    uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        util_map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key)
            return entry;
        if (entry->hash == hash && entry->length == length && !memcmp(entry->key, key, length))
            return entry;
    }
}

static void enlarge(util_arena *arena, util_map *map)
{
    util_map old = *map;
    uint32_t capacity = UTIL_MAX(old.capacity * 2, 16);
    map->entries = UTIL_NEW_ARRAY(arena, util_map_entry, capacity);
    map->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        const util_map_entry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, entry->key, entry->length, entry->hash) = *entry;
    }
}

void *gll_map_find(const util_map *map, const void *key, size_t length)
{
    return map->count ? probe(map, key, length, hash_bytes(key, length))->value : NULL;
}

void **gll_map_entry(util_arena *arena, util_map *map, const void *key, size_t length)
{
    if (map->count * 2 >= map->capacity)
        enlarge(arena, map);
    uint32_t hash = hash_bytes(key, length);
    util_map_entry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (util_map_entry){.key = key, .length = (uint32_t)length, .hash = hash};
        map->count++;
    }
    return &entry->value;
}

void **gll_map_copied_entry(util_arena *arena, util_map *map, const void *key, size_t length)
{
    if (!gll_map_find(map, key, length))
        key = util_duplicate(arena, key, length);
    return gll_map_entry(arena, map, key, length);
}
